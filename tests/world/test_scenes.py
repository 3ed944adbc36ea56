import json
import unicodedata

import jsonschema
import pytest
from world.world_support import DISC, SQUARE, fails, floor, level, save, thing, world_of

import sparklight as sl
from sparklight.world.schema import scene_schema

PAIR = (thing("A", (0, 0), Body={}), thing("B", (1, 0), Body={}))


def joint(**fields):
    return level(*PAIR, thing("J", Joint={"type": "revolute", "a": "A", "b": "B"} | fields))


def one(**components):
    return level(thing("X", **components))


AT = "/entities/0/components"
JOINT = "/entities/2/components/Joint"
# The scene, the path at fault, words of the message, and whether the JSON Schema can see the fault too.
BAD = [
    ({}, "/version", "required", True),
    ({"version": 2}, "/version", "version 1", True),
    ({"version": True}, "/version", "version 1", True),
    (level(gravty=[0, 1]), "/gravty", 'did you mean "gravity"', True),
    (level(dimensions=4), "/dimensions", "from 2 to 3", True),
    (level(step_hz=0), "/step_hz", "positive", True),
    (level(substeps=1.5), "/substeps", "integer", True),
    (level(sleep=1), "/sleep", "true or false", True),
    (level(background="navy"), "/background", "colour", True),
    (level(camera={"zoom": -1}), "/camera/zoom", "positive", True),
    (level(camera=[]), "/camera", "object", True),
    (level(scripts="game.py"), "/scripts", "list", True),
    (level(extends=3), "/extends", "string", True),
    (level(input={"jump": {"postive": []}}), "/input/jump/postive", '"positive"', True),
    (level(input={"jump": {"positive": [32]}}), "/input/jump/positive/0", "string", True),
    (level(resources={"x": [float("inf")]}), "/resources/x/0", "finite", False),
    (level(resources={"x": {1, 2}}), "/resources/x", "JSON value", False),
    (level(7), "/entities/0", "object", True),
    (level({"name": "#4"}), "/entities/0/name", "id", True),
    (level({"name": ""}), "/entities/0/name", "empty", True),
    (level({"Body": {}}), "/entities/0/Body", 'inside "components"', True),
    (level({"components": [{"Body": {}}]}), AT, "by name", True),
    (level(thing("X"), thing("X")), "/entities/1/name", "unique", False),
    (one(Bdy={}), f"{AT}/Bdy", 'did you mean "Body"', False),
    (one(Body=None), f"{AT}/Body", "object", True),
    (one(Body={"type": "dinamic"}), f"{AT}/Body/type", 'did you mean "dynamic"', True),
    (one(Body={"mass": 3}), f"{AT}/Body/mass", "read-only", True),
    (one(Body={"velocity": [1, True]}), f"{AT}/Body/velocity/1", "number", True),
    (one(Body={"gravity_scale": 1e39}), f"{AT}/Body/gravity_scale", "too large", False),
    (one(Collider={}), f"{AT}/Collider/shape", "required", True),
    (one(Collider={"shape": "circle"}), f"{AT}/Collider/radius", "required", True),
    (one(Collider=SQUARE | {"radius": 1}), f"{AT}/Collider/radius", 'a box has no "radius"', True),
    (one(Collider=DISC | {"radius": 1e-50}), f"{AT}/Collider/radius", "too small", False),
    (one(Collider=DISC | {"mask": -1}), f"{AT}/Collider/mask", "from 0", True),
    (one(Collider=[]), f"{AT}/Collider", "empty", True),
    (one(Collider=[DISC, DISC | {"friction": -1}]), f"{AT}/Collider/1/friction", "0 or more", True),
    (one(Collider={"shape": "polygon", "points": [[0, 0], [1]]}), f"{AT}/Collider/points/1", "[x, y]", True),
    (one(Collider={"shape": "polygon", "points": [[0, 0], [1, 1], [2, 2]]}), f"{AT}/Collider/points", "", False),
    (one(Sprite={"region": [0, 0, 0, 4]}), f"{AT}/Sprite/region/2", "positive", False),
    (joint(b="A"), f"{JOINT}/b", "different", False),
    (joint(a="Aa"), f"{JOINT}/a", 'did you mean "A"', False),
    (joint(a=None), f"{JOINT}/a", "must name", True),
    (joint(b="J"), f"{JOINT}/b", "no Transform", False),
    (joint(limits=[1, 0]), f"{JOINT}/limits", "order", False),
    (joint(motor={"speed": 1}), f"{JOINT}/motor/max_force", "required", True),
    (joint(spring={"hertz": 1, "dampng": 1}), f"{JOINT}/spring/dampng", '"damping"', True),
    (joint(type="weld", motor={"max_force": 1}), f"{JOINT}/motor", "a weld has no", True),
    (joint(type="wheel", axis=[0, 0]), f"{JOINT}/axis", "zero", False),
    (joint(type="distance", b=None), f"{JOINT}/anchor_b", "anchor_b", False),
    (level(*PAIR, thing("J", (0, 0), Joint={"type": "weld", "a": "A"})), JOINT, "of its own", False),
]


@pytest.mark.parametrize(("scene", "path", "words", "schema_sees_it"), BAD, ids=lambda each: str(each)[-30:])
def test_a_bad_value_is_refused_at_its_path(scene, path, words, schema_sees_it):
    with fails("E_SCENE_SCHEMA", words, path=path):
        sl.World(scene)
    if schema_sees_it:
        assert not jsonschema.Draft202012Validator(scene_schema()).is_valid(scene)


@pytest.mark.parametrize(
    "scene",
    [
        level(substeps=10**6),
        level(step_hz=1e9),
        level(units_per_meter=1e-9),
        level(camera={"position": [2e6, 0]}),
        one(Collider={"shape": "chain", "points": [[0, 0], [1e40, 0]]}),
        one(Transform={"position": [1e300, 0]}),
    ],
)
def test_a_value_past_a_limit_is_e_limit(scene):
    with fails("E_LIMIT"):
        sl.World(scene)


def test_a_value_that_contains_itself_is_refused_at_once():
    loop = []
    loop += [loop, loop]
    with fails("E_LIMIT", "contains itself"):
        world_of(resources={"loop": loop})


def test_every_fault_is_listed_with_its_own_file(tmp_path):
    save(tmp_path / "base.scene.json", level(thing("Old", Sprite={"size": 3}), gravity="down"))
    child = level(thing("New", Body={"bulet": True, "type": 4}), extends="base.scene.json", camera={"zom": 1})
    with fails("E_SCENE_SCHEMA", "5 problems") as caught:
        sl.World.load(save(tmp_path / "child.scene.json", child))
    places = [line.strip().removeprefix(str(tmp_path))[1:].split(": ")[:2] for line in caught.value.message.split("\n")]
    assert places[1:] == [
        ["base.scene.json", "/gravity"],
        ["child.scene.json", "/camera/zom"],
        ["base.scene.json", f"{AT}/Sprite/size"],
        ["child.scene.json", f"{AT}/Body/bulet"],
        ["child.scene.json", f"{AT}/Body/type"],
    ]


def test_a_bad_body_does_not_make_its_joint_look_bad_too():
    with fails("E_SCENE_SCHEMA") as caught:
        world_of(thing("A", Body={"x": 1}), thing("J", Joint={"type": "weld", "a": "A"}))
    assert "Joint" not in caught.value.message


def test_a_joint_may_come_before_its_bodies():
    world = world_of(
        thing("Pin", Joint={"type": "revolute", "a": "Arm", "anchor": [0, 0]}), thing("Arm", (2, 0), Body={})
    )
    world.step(30)
    assert world.entity_names() == ["Pin", "Arm"]
    assert world.entity("Arm")[sl.Transform].position.length() == pytest.approx(2, abs=0.02)


def test_extending_merges_three_keys_and_replaces_the_rest(tmp_path):
    keys = {
        "input": {"a": {"axis": "left_stick_x"}},
        "camera": {"zoom": 5},
        "resources": {"r": {"x": 1}},
        "assets": "art",
    }
    save(tmp_path / "shared" / "base.scene.json", level(floor(), substeps=2, sleep=False, **keys))
    keys = {"input": {"b": {}}, "camera": {"position": [1, 2]}, "resources": {"r": {"y": 2}}, "substeps": 8}
    world = sl.World.load(
        save(tmp_path / "one.scene.json", level(thing("X"), extends="shared\\base.scene.json", **keys))
    )
    assert world.entity_names() == ["Floor", "X"]
    assert world.get("/input") == {"a": 0, "b": 0}
    assert world.get("/camera") == {"position": [1, 2], "zoom": 5}
    assert [world.get(path) for path in ("/resources/r", "/substeps", "/sleep")] == [{"y": 2}, 8, False]
    assert world.drawing().assets == tmp_path / "shared" / "art"


def test_scenes_that_extend_each_other_are_refused(tmp_path):
    save(tmp_path / "a.scene.json", level(extends="b.scene.json"))
    with fails("E_SCENE_SCHEMA", "circle"):
        sl.World.load(save(tmp_path / "b.scene.json", level(extends="a.scene.json")))


def test_spelling_a_value_another_way_changes_no_hash():
    def build(color, texture, number):
        sprite = {"color": color, "texture": texture, "layer": number}
        return world_of(thing("X", Sprite=sprite), resources={"n": [number]}).hash()

    assert build("#ff8800", "a/b.png", 15) == build("#F80", "a\\b.png", 15.0) == build("#ff8800FF", "a/b.png", 15)


def test_what_get_gives_is_a_scene_that_the_schema_accepts():
    motor = {"motor": {"max_force": 2}, "spring": {"hertz": 3}}
    compound = thing("C", Body={}, Sprite={}, Collider=[DISC, {"shape": "chain", "points": [[0, 0], [0.1, 1]]}])
    world = world_of(*PAIR, compound, thing("J", Joint={"type": "wheel", "a": "A", "b": "B"} | motor))
    again = level(*({"name": name, "components": parts} for name, parts in world.get("/entities").items()))
    jsonschema.validate(again, scene_schema())
    assert sl.World(again).get("/entities") == world.get("/entities")


@pytest.mark.parametrize(
    "options", [{"seed": -1}, {"seed": 2**64}, {"seed": "1"}, {"threads": 0}, {"base_dir": 5}, {"systems": 3}], ids=str
)
def test_bad_options_are_refused(options):
    with fails("E_BAD_VALUE"):
        sl.World(**options)


def test_the_scene_is_copied_and_paths_are_resolved_when_given(tmp_path, monkeypatch):
    scene = level(resources={"bag": [1]})
    save(tmp_path / "next.scene.json", level(thing("Later")))
    monkeypatch.chdir(tmp_path)
    world = sl.World(scene, seed=2**64 - 1)
    monkeypatch.chdir(tmp_path.parent)
    scene["resources"]["bag"].append(2)
    world.load_scene("next.scene.json")
    assert (world.get("/resources/bag"), world.get("/seed"), world.entity_names()) == ([1], 2**64 - 1, ["Later"])


@pytest.mark.parametrize("name", ["\u095bरा", "م\u0651\u064e", "e\u0301pe\u0301e", "\ufa19"])
def test_a_name_that_unicode_could_respell_is_found_as_it_was_typed(tmp_path, name):
    content = level(thing(name), resources={name: name})
    (tmp_path / "a.scene.json").write_text(json.dumps(content, ensure_ascii=False), "utf-8")
    world = sl.World.load(tmp_path / "a.scene.json")
    assert world.entity(name).name == world.get(f"/resources/{name}") == name
    assert world.hash() == sl.World(content).hash()
    with fails("E_PATH_NOT_FOUND", "looks the same", json.dumps(name)):
        world.get(f"/resources/{unicodedata.normalize('NFC', name)}")


@pytest.mark.parametrize(("stored", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_entity_is_found_however_an_editor_saved_its_accents(stored, typed):
    stored, typed = (unicodedata.normalize(form, "Héros") for form in (stored, typed))
    world = sl.World()
    hero = world.spawn(stored, {"Sprite": {}})
    world.step()
    assert (world.entity(typed), world.get(f"/entities/{typed}/Sprite/layer")) == (hero, 0)
    assert [event.target for event in world.events("spawn", typed)] == [stored]
    twin = world.spawn(typed, {})
    assert (world.entity(typed), world.entity(stored)) == (twin, hero)


def test_a_games_folder_loads_as_its_first_scene(tmp_path):
    with pytest.raises(sl.SparklightError, match=r"E_SCENE_IO.*found no"):
        sl.World.load(tmp_path)
    save(tmp_path / "scenes/two.scene.json", level())
    file = save(tmp_path / "scenes/main.scene.json", level(thing("Hero")))
    world = sl.World.load(tmp_path)
    assert (world.get("/scene"), world.hash()) == ("main.scene.json", sl.World.load(file).hash())
    world.load_scene("two.scene.json")
    assert world.entity_names() == []
