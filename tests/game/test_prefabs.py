"""What an instance of a prefab is made of, and where it goes."""

import json
import shutil
from contextlib import nullcontext
from math import pi, sqrt
from random import Random

import pytest
from game.prefab_support import CART, Guard, Stop, near, world_with
from world.world_support import DISC, SQUARE, floor, future, level, save, thing

import sparklight as sl

QUARTER_ABOUT_Y = [0, sqrt(0.5), 0, sqrt(0.5)]  # It takes +x to −z, and +z to +x.


def test_poses_velocities_anchors_and_unwritten_axes_follow_the_instance(tmp_path):
    world = world_with(tmp_path, {"prefab": "cart.json", "name": "Cart", "position": [10, 20], "rotation": pi / 2})
    assert world.entity_names() == ["Cart.hull", "Cart.wheel", "Cart.axle"]
    hull, axle = world.get("/entities/Cart.hull"), world.get("/entities/Cart.axle/Joint")
    assert hull["Transform"] == {"position": near([9, 20]), "rotation": near(pi / 2)}
    assert hull["Body"]["velocity"] == near([0, 2])
    assert (axle["a"], axle["b"]) == ("Cart.hull", "Cart.wheel")
    assert (axle["anchor"], axle["axis"]) == (near([10, 21]), near([-1, 0]))
    assert world.get("/entities/#3/Parent") == {"entity": "Cart.hull", "position": [0, 2], "rotation": 0}
    assert world.get("/entities/#3/Transform/position") == near([7, 20])


def test_the_same_in_three_dimensions(tmp_path):
    ball = {"shape": "sphere", "radius": 0.2}
    door = level(
        thing("leaf", (1, 0, 0), Body={"velocity": [0, 0, 3], "angular_velocity": [1, 0, 0]}, Collider=ball),
        thing("hinge", Joint={"type": "revolute", "a": "leaf", "anchor": [2, 0, 0]}),
        thing("rope", Joint={"type": "distance", "a": "leaf", "anchor_b": [0, 4, 1]}),
        {"name": "sign", "components": {"Transform": {"rotation": [1, 0, 0, 0]}}},
        thing("lamp", Light={"type": "point"}),
        dimensions=3,
    )
    world = world_with(tmp_path, files={"door.json": door}, dimensions=3)
    world.instantiate("door.json", "D", sl.Vec3(0, 5, 0), sl.Quat(*QUARTER_ABOUT_Y))
    assert world.get("/entities/D.leaf/Transform") == {"position": near([0, 5, -1]), "rotation": near(QUARTER_ABOUT_Y)}
    assert world.get("/entities/D.leaf/Body/velocity") == near([3, 0, 0])
    assert world.get("/entities/D.leaf/Body/angular_velocity") == near([0, 0, -1])
    assert world.get("/entities/D.hinge/Joint/anchor") == near([0, 5, -2])
    assert world.get("/entities/D.hinge/Joint/axis") == near([1, 0, 0])
    assert world.get("/entities/D.rope/Joint/anchor_b") == near([1, 9, 0])
    assert world.get("/entities/D.lamp/Transform/position") == [0, 5, 0]
    assert list(world.entity("D.sign")[sl.Transform].rotation.rotate((0, 0, 1))) == near([-1, 0, 0])


def test_a_turned_instance_under_turned_gravity_moves_as_the_plain_one_does(tmp_path):
    slide = level(
        thing("block", (0, 0), Body={}, Collider=SQUARE),
        thing("rail", Joint={"type": "prismatic", "a": "block", "motor": {"speed": 1, "max_force": 99}}),
    )
    plain = world_with(tmp_path, {"prefab": "s.json", "name": "S"}, files={"s.json": slide})
    turned = world_with(tmp_path, {"prefab": "s.json", "name": "S", "rotation": pi / 2}, gravity=[10, 0])
    plain.step(60)
    turned.step(60)
    x, y = plain.get("/entities/S.block/Transform/position")
    assert x > 0.9 and turned.get("/entities/S.block/Transform/position") == pytest.approx([-y, x], abs=1e-3)


def test_an_instance_of_one_entity_is_that_entity_and_no_more(tmp_path):
    world = world_with(tmp_path, {"prefab": "bullet.json", "name": "B", "position": [1, 2]})
    by_hand = world_with(tmp_path, thing("B", (1, 2), Body={"velocity": [10, 0]}, Collider=DISC))
    assert world.hash() == by_hand.hash()


def test_references_follow_in_scripts_lists_dicts_and_dataclasses_but_texts_do_not(tmp_path):
    guard = {"foe": "Hero", "word": "post", "route": [{"at": "post", "note": "post"}], "posts": {"a": ["post", "#0"]}}
    files = {"guard.json": level({"components": {"Guard": guard}}, thing("post", (0, 0)))}
    world = world_with(tmp_path, {"prefab": "guard.json", "name": "G"}, thing("post"), thing("Hero"), files=files)
    assert world.get("/entities/G/Guard") == {
        "foe": "Hero",
        "word": "post",
        "route": [{"at": "G.post", "note": "post"}],
        "posts": {"a": ["G.post", "G"]},
    }
    root = world.instantiate("guard.json")
    assert [each.name for each in world.instance(root)] == [None, None]
    assert root[Guard].route[0].at == world.instance(root)[1] and root[Guard].posts["a"][1] == root


def test_components_is_a_merge_patch_of_the_root_and_of_inner_entities(tmp_path):
    patch = {
        "Collider": {"shape": "circle", "radius": 2},
        "Body": {"gravity_scale": 0},
        "Sprite": None,
        "Guard": {"foe": "wheel", "route": [{"at": ".wheel"}]},
        "wheel": {"Collider": {"friction": 2}, "Transform": {"position": [3, 0]}},
    }
    entry = {"prefab": "cart.json", "name": "A", "position": [10, 0], "components": patch}
    world = world_with(tmp_path, entry, {"prefab": "cart.json", "name": "B"}, thing("wheel"))
    hull, wheel = world.get("/entities/A.hull"), world.get("/entities/A.wheel")
    assert (hull["Collider"]["radius"], hull["Body"]["velocity"], hull["Body"]["gravity_scale"]) == (2, [2, 0], 0)
    assert "Sprite" not in hull and (hull["Guard"]["foe"], hull["Guard"]["route"][0]["at"]) == ("wheel", "A.wheel")
    assert (wheel["Collider"]["radius"], wheel["Collider"]["friction"]) == (0.5, 2)
    assert wheel["Transform"]["position"] == [13, 0]
    assert world.get("/entities/B.hull/Collider/shape") == "box"


def test_an_inner_entity_may_be_called_after_a_component(tmp_path):
    world = world_with(tmp_path, files={"p.json": level(thing("top", Guard={}), thing("Guard", Guard={}))})
    world.instantiate("p.json", "A", components={"Guard": {"word": "root"}})
    world.instantiate("p.json", "B", components={"Guard": {"Guard": {"word": "inner"}}})
    assert [guard.word for _, guard in world.query(Guard)] == ["root", "", "", "inner"]


def test_prefabs_nest_and_a_file_of_one_unnamed_instance_is_a_variant(tmp_path):
    files = {
        "parts/red.json": level({"prefab": "../cart.json", "components": {"Sprite": {"color": "#f00"}}}),
        "train.json": level(
            {"prefab": "parts/red.json", "name": "front", "position": [4, 0], "rotation": pi / 2},
            {"prefab": "cart.json", "name": "back", "components": {"Guard": {"foe": "front.wheel"}}},
            {"prefab": "cart.json"},
            thing("link", Joint={"type": "distance", "a": "front.hull", "b": "back.hull"}),
        ),
    }
    world = world_with(tmp_path, files=files)
    patch = {"back.wheel": {"Body": {"bullet": True}}}
    root = world.instantiate("train.json", "T", (0, 10), pi / 2, patch)
    assert root.name == "T" and len(world.instance("T")) == 1 + 3 * 4 + 1
    assert world.get("/entities/T.front.hull/Transform/position") == near([0, 13])
    assert world.get("/entities/T.front.hull/Sprite/color") == "#ff0000"
    assert world.get("/entities/T.front.axle/Joint/axis") == near([0, -1])
    assert world.get("/entities/T.back.axle/Joint/b") == "T.back.wheel"
    assert world.get("/entities/T.back.hull/Guard/foe") == "T.front.wheel"
    assert world.get("/entities/T.link/Joint/a") == "T.front.hull" and world.get("/entities/T.back.wheel/Body/bullet")
    world.remove_instance(world.entity("T.back.wheel"))
    assert world.entity_names() == ["T", "T.front.hull", "T.front.wheel", "T.front.axle"]
    world.remove_instance(root)
    assert world.get("/entities") == {}


def test_an_instance_is_removed_whole_even_after_its_root_and_after_a_dump(tmp_path):
    saved = world_with(tmp_path, *({"prefab": "cart.json", "name": name} for name in ("A", "AB", None)))
    world = world_with(tmp_path)
    world.load_dump(saved.dump())
    world.remove("A.hull")
    world.remove_instance("A")
    world.remove_instance("#9")
    assert list(world.get("/entities")) == ["AB.hull", "AB.wheel", "AB.axle", "#7"]
    with pytest.raises(sl.SparklightError, match='no instance or entity "A"'):
        world.remove_instance("A")


def test_instances_are_found_whatever_has_changed_since_the_last_search(tmp_path):
    world, dice = world_with(tmp_path), Random(0)
    names = ["A", "A.b", "A.bc", "AB", "B", "B" + ".c" * 9, "B" + ".c" * 8 + ".d"]
    earlier = world.snapshot()
    for _ in range(120):
        living, name = [each for each, _ in world.query(sl.Instance)], dice.choice(names)
        match dice.randrange(7):
            case 0 | 1:  # Enough for several chunks.
                for _ in range(dice.randrange(200)):
                    world.spawn(None, {"Instance": {"name": name}})
            case 2:
                for each in dice.sample(living, len(living) // 3):
                    world.remove(each)
            case 3 if living:
                dice.choice(living)[sl.Instance].name = name
            case 4 if living:
                world.remove_instance(dice.choice(living))
            case 5:
                earlier = world.snapshot()
            case 6:
                world.restore(earlier)
        wanted = [each for each, mark in world.query(sl.Instance) if f"{mark.name}.".startswith(f"{name}.")]
        with nullcontext() if wanted else pytest.raises(sl.SparklightError, match="no instance"):
            assert world.instance(name) == wanted


def test_paths_start_from_the_file_that_gives_them_and_no_hash_knows_the_games_folder(tmp_path):
    game = tmp_path / "game"
    save(game / "things/cart.json", CART)
    save(game / "things/art.json", level(thing("a", Sound={"file": "hum.wav"}), assets="../art"))
    save(
        game / "things/big/red.json", level({"prefab": "..\\cart.json", "components": {"Sprite": {"texture": "r.png"}}})
    )
    entries = [
        {"prefab": "../things/cart.json", "name": "A"},
        {"prefab": "../things/big/red.json", "name": "B"},
        {"prefab": "../things/cart.json", "name": "C", "components": {"Sprite": {"texture": "own.png"}}},
        {"prefab": "../things/art.json", "name": "D"},
    ]
    world = sl.World.load(save(game / "scenes/main.json", level(*entries, assets="../art")))
    textures = [world.get(f"/entities/{name}.hull/Sprite/texture") for name in "ABC"]
    assert textures == ["../things/hull.png", "../things/big/r.png", "own.png"]
    assert world.get("/entities/D.a/Sound/file") == "hum.wav"
    moved = shutil.copytree(game, tmp_path / "far/away")
    assert sl.World.load(moved / "scenes/main.json").hash() == world.hash()
    world.instantiate("../things/cart.json", "E")
    world.load_scene(save(game / "things/next.json", level()))
    assert world.instantiate("../things/cart.json", "E")[sl.Sprite].texture == "hull.png"


def test_an_instances_entity_can_be_kept_across_levels(tmp_path):
    world = world_with(tmp_path, {"prefab": "cart.json", "name": "Cart"})
    hull = world.entity("Cart.hull")
    world.load_scene("main.json", keep=[hull])
    assert world.entity("Cart.axle")[sl.Joint].a == hull and len(world.instance("Cart")) == 4


@sl.system(every=5)
def fire(world):
    world.instantiate("cart.json" if world.frame % 2 else "bullet.json", position=(world.frame, 5), rotation=0.3)


def test_instances_from_systems_and_from_outside_roll_back_and_replay(tmp_path):
    world = world_with(tmp_path, floor(), systems=[fire])
    with sl.record(world, tmp_path / "run.replay"):
        world.step(7)
        before, ahead = world.snapshot(), future(world)
        world.restore(before)
        assert future(world) == ahead
        patch = [sl.Body(gravity_scale=2), Guard(foe=world.entity("Floor"), route=[Stop(world.entity("#1"))])]
        root = world.instantiate(tmp_path / "cart.json", None, sl.Vec2(1, 2), 1, patch)
        assert root[sl.Body].velocity.length() == near(2)
        world.step()
        assert len(world.events("spawn")) == 4
        world.remove_instance(root)
        world.step(3)
    assert sl.verify_replay(sl.Replay(tmp_path / "run.replay", systems=[fire], components=[Guard])).passed


def test_a_scenario_places_and_removes_instances_and_its_recording_becomes_one_elsewhere(tmp_path):
    from sparklight.scenario.entries import Entry
    from sparklight.storage.exports import to_scenario

    def count(value):
        return {"do": "assert", "that": {"kind": "count", "name": "*.hull", "op": "eq", "value": value}}

    save(tmp_path / "things/cart.json", CART)
    save(tmp_path / "groups/one.json", level({"prefab": "../things/cart.json"}))
    steps = [
        {"do": "instantiate", "prefab": "../things/cart.json", "name": "B", "position": [5, 0], "rotation": 1},
        count(2),
        {"do": "step", "frames": 3},
        {"do": "remove_instance", "name": "A"},
        count(1),
    ]
    scenario = {
        "version": 1,
        "name": "a",
        "scene": level({"prefab": "../groups/one.json", "name": "A"}),
        "steps": steps,
    }
    file = save(tmp_path / "tests/a.scenario.json", scenario)
    assert sl.run_file(file, out=tmp_path / "out", record=True).passed
    assert {tmp_path / "things", tmp_path / "groups"} <= set(Entry(file).folders())
    to_scenario(sl.Replay(tmp_path / "out/a/run.replay"), tmp_path / "out/a/b.scenario.json")
    assert sl.run_file(tmp_path / "out/a/b.scenario.json", out=tmp_path / "out").passed


def test_the_editors_schema_takes_instances_and_partial_patches():
    from jsonschema import Draft202012Validator

    from sparklight.world.schema import scene_schema

    is_valid = Draft202012Validator(json.loads(json.dumps(scene_schema()))).is_valid
    assert is_valid(level({"prefab": "a.json", "position": [1, 2], "components": {"Collider": {"friction": 1}}}))
    assert not is_valid(level({"prefab": "a.json", "position": [1, 2, 3]}))
    assert not is_valid(level({"position": [1, 2]}))


def moving(path, first, last, kind):
    if kind == "track":
        return {"Animation": {"clip": "go", "clips": {"go": {"tracks": {path: [[0, first], [1, last]]}}}}}
    return {"Tween": {"path": path, "start": first, "to": last, "duration": 1, "relative": kind == "relative"}}


@pytest.mark.parametrize("kind", ["track", "tween", "relative"])
@pytest.mark.parametrize(
    ("dimensions", "rotation", "key", "first", "last"),
    [
        (2, 0.7, "position", [1, 0], [3, 2]),
        (2, 0, "position/1", 1, 3),
        (2, pi / 2, "position/1", 1, 3),
        (2, 0.7, "rotation", 0.2, 1),
        (3, QUARTER_ABOUT_Y, "position/0", 1, 3),
        (3, QUARTER_ABOUT_Y, "rotation", [0, 0, 0.6, 0.8], [0.6, 0, 0, 0.8]),
    ],
)
def test_an_animated_pose_follows_the_instance(tmp_path, kind, dimensions, rotation, key, first, last):
    """A moving instance is where a still one would be that was written with the prefab's present pose."""
    lift = level(thing("deck", Transform={}, **moving(f"Transform/{key}", first, last, kind)), dimensions=dimensions)
    world = world_with(tmp_path, files={"lift.json": lift}, dimensions=dimensions)
    place = [10, 20, 30][:dimensions], rotation
    world.instantiate("lift.json", "Plain")
    world.instantiate("lift.json", "Placed", *place)
    world.step(20)
    still = {"Transform": world.get("/entities/Plain.deck/Transform"), "Tween": None, "Animation": None}
    world.instantiate("lift.json", "Still", *place, still)
    for field, value in world.get("/entities/Still.deck/Transform").items():
        assert world.get(f"/entities/Placed.deck/Transform/{field}") == near(value)


def test_one_animated_coordinate_cannot_be_turned_off_the_axes(tmp_path):
    lift = level(thing("deck", Transform={}, **moving("Transform/position/1", 0, 1, "track")))
    with pytest.raises(sl.SparklightError, match=r"E_BAD_VALUE.*animate Transform/position whole"):
        world_with(tmp_path, files={"lift.json": lift}).instantiate("lift.json", rotation=0.5)


@pytest.mark.parametrize("kind", ["track", "tween"])
@pytest.mark.parametrize("name", ["a/b", None])
def test_an_animated_path_finds_the_instances_own_entity(tmp_path, kind, name):
    switch = thing("switch", **moving("/entities/door/Transform/position/0", 0, 2, kind))
    files = {
        "gate.json": level(switch, thing("door", Sprite={})),
        "wall.json": level(thing("post"), {"prefab": "gate.json", "name": "gate", "position": [5, 0]}),
    }
    world = world_with(tmp_path, thing("door", Sprite={}), files=files)
    *_, door = world.instance(world.instantiate("wall.json", name, (10, 0)))
    world.step(30)
    assert (door[sl.Transform].position.x, world.get("/entities/door/Transform/position/0")) == (16, 0)


def test_a_cameras_path_follows_the_instance(tmp_path):
    tour = level(thing("tour", CameraPath={"points": [[0, 0], [2, 0]], "speed": 1}))
    world = world_with(tmp_path, files={"tour.json": tour})
    world.instantiate("tour.json", None, (10, 0), pi / 2)
    world.step(60)
    assert world.get("/camera/position") == near([10, 1])


def test_a_games_own_value_is_not_taken_for_a_file(tmp_path):
    own = {"texture": "rough"}
    tile_map = {"rows": ["#"], "tiles": {"#": {"texture": "rock.png", "properties": own}}}
    (tmp_path / "parts").mkdir()
    rock = level(thing("rock", TileMap=tile_map, Timer={"duration": 1, "fields": own}))
    world = world_with(tmp_path, {"prefab": "parts/rock.json", "name": "A"}, files={"parts/rock.json": rock})
    assert world.get("/entities/A.rock/TileMap/tiles/#") == {"texture": "parts/rock.png", "properties": own}
    assert world.get("/entities/A.rock/Timer/fields") == own
