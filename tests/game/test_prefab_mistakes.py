"""A mistake names the file and the path that hold it, and leaves the world as it was."""

import pytest
from game.prefab_support import world_with
from world.world_support import DISC, fails, level, thing, unchanged

BAD = level(thing("a", (0, 0)), thing("b", Collider={"shape": "circle", "radius": -1}))


def test_a_prefabs_mistake_is_listed_once_in_its_file_and_a_patchs_in_the_file_that_gives_it(tmp_path):
    patch = {"Body": {"velocity": "fast"}, "wheel": {"Sprite": {"size": [0, 1]}}}
    files = {"bad.json": BAD, "outer.json": level(thing("x"), {"prefab": "cart.json", "components": patch})}
    entries = [{"prefab": "bad.json", "name": f"N{index}"} for index in range(3)]
    entries += [
        {"prefab": "outer.json", "rotation": 1},
        {"prefab": "cart.json", "components": {"Collider": {"mas": 1}}},
    ]
    with fails("E_SCENE_SCHEMA") as caught:
        world_with(tmp_path, *entries, files=files)
    lines = [line.strip().removeprefix(str(tmp_path))[1:].split(": ")[:2] for line in caught.value.message.splitlines()]
    assert lines[1:] == [
        ["bad.json", "/entities/1/components/Collider/radius"],
        ["outer.json", "/entities/1/components/Body/velocity"],
        ["outer.json", "/entities/1/components/wheel/Sprite/size/0"],
        ["main.json", "/entities/4/components/Collider/mas"],
    ]


@pytest.mark.parametrize(
    ("keys", "path", "phrase"),
    [
        ({"prefab": 5}, "/prefab", "string"),
        ({"name": "#4"}, "/name", "an id"),
        ({"position": [1, 2, 3]}, "/position", "2D"),
        ({"rotation": "left"}, "/rotation", "number"),
        ({"scale": 2}, "/scale", "unknown key"),
        ({"components": [1]}, "/components", "object"),
        ({"components": 3}, "/components", "object"),
        ({"components": {"whel": {}}}, "/components/whel", 'did you mean "wheel"'),
        ({"components": {"wheel": None}}, "/components/wheel", "cannot leave out"),
        ({"components": {"wheel": {"Bdy": {}}}}, "/components/wheel/Bdy", 'did you mean "Body"'),
        ({"components": {"Guard": {"foe": ".nobody"}}}, "/components/Guard/foe", "no entity"),
        ({"components": {"Guard": {"foe": ""}}}, "/components/Guard/foe", "no entity"),
        ({"components": {"Collider": {"shape": "circle"}}}, "/components/Collider/radius", "required"),
        ({"name": "Taken"}, "/name", '"Taken.wheel"'),
    ],
)
def test_a_bad_entry(tmp_path, keys, path, phrase):
    entry = {"prefab": "cart.json", **keys}
    with fails("E_SCENE_SCHEMA", "main.json", phrase, path=f"/entities/1{path}"):
        world_with(tmp_path, thing("Taken.wheel", (0, 0)), entry)
    if "scale" not in keys and keys.get("prefab") is None:
        world = world_with(tmp_path, thing("Taken.wheel", (0, 0)))
        with unchanged(world), fails("E_BAD_VALUE", phrase, path=path):
            world.instantiate(**entry)


@pytest.mark.parametrize(
    ("content", "path", "phrase"),
    [
        (BAD, "/entities/1/components/Collider/radius", "positive"),
        (
            level({"components": {"Collider": DISC | {"radius": 0}}}),
            "/entities/0/components/Collider/radius",
            "positive",
        ),
        (level(thing("a"), thing("a")), "/entities/1/name", "already"),
        (level(thing("a", Guard={"foe": "ghost"})), "/entities/0/components/Guard/foe", "ghost"),
        (level(thing("a", Guard={"foe": "#1"})), "/entities/0/components", '"#1" in this prefab'),
        (level(thing("a", Transform={"position": [1]})), "/entities/0/components/Transform/position", "2 numbers"),
        (level(thing("a", Parent={"entity": "b"}), thing("b", Parent={"entity": "a"})), None, "cycle"),
        (level({"components": 1}), "/entities/0/components", "object"),
        (level(7), "/entities/0", "object"),
        (level(dimensions=3), "/dimensions", "3D"),
        ({"entities": []}, "/version", "required"),
    ],
)
def test_a_bad_prefab(tmp_path, content, path, phrase):
    world = world_with(tmp_path, thing("x"), thing("y"), files={"p.json": content})
    with unchanged(world), fails("E_SCENE_SCHEMA", "p.json", phrase, path=path):
        world.instantiate("p.json", "P", (1, 1), 1)
    assert world.pending_events() == [] and world.spawn(None).id == 2


def test_a_missing_file_is_reported_where_it_is_named(tmp_path):
    with fails("E_SCENE_IO", "outer.json", "gone.json", path="/entities/1/prefab"):
        world_with(tmp_path, {"prefab": "outer.json"}, files={"outer.json": level(thing("a"), {"prefab": "gone.json"})})


def test_a_circle_is_named(tmp_path):
    files = {"a.json": level({"prefab": "b.json"}), "b.json": level({"prefab": "./a.json"})}
    with fails("E_SCENE_SCHEMA", "a.json > b.json > a.json"):
        world_with(tmp_path, {"prefab": "a.json"}, files=files)


def chain(length, width):
    files = {f"{index}.json": level(*[{"prefab": f"{index + 1}.json"}] * width) for index in range(length - 1)}
    return files | {f"{length - 1}.json": level({})}


def test_the_limits_are_met_before_anything_is_built(tmp_path):
    assert len(world_with(tmp_path, {"prefab": "0.json"}, files=chain(16, 1)).get("/entities")) == 1
    with fails("E_LIMIT", "16 deep"):
        world_with(tmp_path, {"prefab": "1.json"}, {"prefab": "0.json"}, files=chain(17, 1))
    with fails("E_LIMIT", "100,000"):
        world_with(tmp_path, {"prefab": "0.json"}, files=chain(12, 10))
    with fails("E_LIMIT", "2,000,000"):
        world_with(tmp_path, *[{"prefab": "0.json"}] * 200, files=chain(5, 10))
