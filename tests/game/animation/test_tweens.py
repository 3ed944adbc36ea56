import math
from dataclasses import field

import pytest
from game.animation.animation_support import heard, steps_of, trace, world_of

import sparklight as sl
from sparklight.game.animation.terms import EASES

X = "/entities/Box/Transform/position/0"


@sl.component
class Stats:
    heat: float = 0.0
    coins: int = 0
    aim: sl.Vec2 = sl.Vec2(0, 0)
    turn: sl.Quat = sl.Quat()
    counts: list[int] = field(default_factory=lambda: [0, 0])


@sl.resource
class Score:
    shown: int = 0


def box(dimensions=2, **components):
    entities = {"Box": {"Transform": {}, "Stats": {}, **({"Sprite": {}} if dimensions == 2 else {}), **components}}
    return world_of(entities, dimensions, components=[Stats, Score], step_hz=4, resources={"fog": {"depth": 0}})


@pytest.mark.parametrize(
    ("target", "name", "to", "halfway"),
    [
        ("Box", "Transform/position", [4, -8], [2, -4]),
        ("Box", "Transform/position/1", 3, 1.5),
        ("Box", "Sprite/color", "#01ff7f01", "#80ffbf80"),
        ("Box", "Sprite/layer", -5, -2),
        ("Box", "Stats/heat", 0.1, 0.05),
        ("Box", "Stats/coins", 7, 4),
        ("Box", "Stats/aim", [1, 2], [0.5, 1]),
        ("Box", "Stats/counts/1", 7, 4),
        ("/entities/Box/Sprite", "size", [3, 5], [2, 3]),
        ("/camera", "zoom", 40, 30),
        ("/resources", "Score/shown", 100, 50),
        ("/resources/fog", "depth", 1, 0.5),
        ("/gravity", "", [2, 0], [1, -5]),
        ("/background", "", "#0d0f14", "#0c0e13"),
    ],
)
def test_any_numeric_field_is_tweened_and_arrives_exactly(target, name, to, halfway):
    world = box()
    world.tween(target, name, to, 1)
    path = f"{target if target[0] == '/' else '/entities/' + target}/{name}".rstrip("/")
    values = trace(world, path, 4)
    assert (values[1], values[3]) == (halfway, to)
    assert [event.kind for event in world.events("tween_end")] == ["tween_end"]
    assert not list(world.query(sl.Tween))
    assert list(world.get("/entities")) == ["Box"]


def test_fields_of_lists_and_of_objects():
    colliders = [{"shape": "circle", "radius": 1}] * 2
    joint = {"Joint": {"type": "revolute", "a": "Box", "motor": {"speed": 0, "max_force": 1}}}
    world = world_of({"Box": {"Body": {}, "Collider": colliders}, "Hinge": joint})
    world.tween("Box", "Collider/1/radius", 2, 0.1)
    world.tween("Hinge", "Joint/motor/speed", 3, 0.1)
    world.step(6)
    assert world.get("/entities/Box/Body/mass") == pytest.approx(5 * math.pi)
    assert world.get("/entities/Hinge/Joint/motor/speed") == 3


def test_an_angle_goes_the_short_way_unless_it_is_relative():
    world = box(Transform={"rotation": 3})
    world.tween("Box", "Transform/rotation", -2.8, 1)
    gap = 2 * math.pi - 5.8
    expected = [math.remainder(3 + gap * step / 4, 2 * math.pi) for step in range(1, 5)]
    assert trace(world, "/entities/Box/Transform/rotation", 4) == pytest.approx(expected)
    world.tween("Box", "Transform/rotation", 8, 1, relative=True)
    expected = [math.remainder(-2.8 + 2 * step, 2 * math.pi) for step in range(1, 5)]
    assert trace(world, "/entities/Box/Transform/rotation", 4) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["Transform/rotation", "Stats/turn"])
def test_a_quaternion_turns_steadily_by_the_short_way(name):
    world, axis = box(3), (1, 2, 2)
    world.tween("Box", name, sl.Quat.from_axis_angle(axis, 2 * math.pi - 2), 1)
    for step, turn in enumerate(trace(world, f"/entities/Box/{name}", 4), 1):
        assert sl.Quat(*turn).angle_to(sl.Quat.from_axis_angle(axis, -step / 2)) < 1e-5


def test_a_relative_turn_follows_the_present_one():
    tilt, yaw = sl.Quat.from_axis_angle((1, 0, 0), 1), sl.Quat.from_axis_angle((0, 1, 0), 2)
    world = box(3, Transform={"rotation": list(tilt)})
    world.tween("Box", "Transform/rotation", yaw, 1, relative=True)
    world.step(4)
    assert world.entity("Box")[sl.Transform].rotation.angle_to(yaw * tilt) < 1e-5


CURVES_AT_A_HALF = {
    "quad": 0.25,
    "cubic": 0.125,
    "quart": 0.0625,
    "sine": 1 - math.cos(math.pi / 4),
    "expo": 31 / 1023,
    "circ": 1 - math.sqrt(0.75),
    "back": 2.70158 / 8 - 1.70158 / 4,
    "elastic": -math.sin(-5.75 * 2 * math.pi / 3) / 32,
    "bounce": 1 - (7.5625 * (0.5 - 1.5 / 2.75) ** 2 + 0.75),
}


@pytest.mark.parametrize("ease", EASES[2:])
def test_each_ease_has_its_curve(ease):
    way, _, curve = ease.rpartition("_")
    world, half = box(), CURVES_AT_A_HALF[curve]
    world.tween("Box", "Stats/heat", 1, 1, ease=ease)
    values = trace(world, "/entities/Box/Stats/heat", 4)
    if way == "in_out":
        assert values == pytest.approx([half / 2, 0.5, 1 - half / 2, 1])
    else:
        assert (values[1], values[3]) == pytest.approx((half if way == "in" else 1 - half, 1))


@pytest.mark.parametrize(
    ("options", "values", "ends"),
    [
        ({"ease": "step"}, [0, 4, 4, 4, 4, 4], [2]),
        ({"start": 2}, [3, 4, 4, 4, 4, 4], [2]),
        ({"delay": 0.5}, [0, 0, 2, 4, 4, 4], [4]),
        ({"delay": 0.375}, [0, 1, 3, 4, 4, 4], [4]),
        ({"mode": "loop"}, [2, 0, 2, 0, 2, 0], [2, 4, 6]),
        ({"mode": "ping_pong", "delay": 0.25}, [0, 2, 4, 2, 0, 2], [5]),
        ({"duration": 0}, [4] * 6, [1]),
        ({"duration": 0, "delay": 0.5}, [0, 4, 4, 4, 4, 4], [2]),
    ],
)
def test_timing(options, values, ends):
    world = box(Tween={"path": "Transform/position/0", "to": 4, "duration": 0.5, "end_event": "there", **options})
    assert trace(world.clone(), X, 6) == values
    assert steps_of(world, 6, "there") == ends


def test_a_new_tween_replaces_the_fields_own_and_a_delayed_one_follows_it():
    world = box()
    world.tween("Box", "Transform/position/0", 100, 1)
    world.tween("Box", "Stats/heat", 8, 2)
    world.tween("Box", "Transform/position/0", 2, 0.5)
    world.tween("Box", "Transform/position/0", 10, 0.5, delay=0.5, relative=True)
    assert trace(world, X, 5) == [1, 2, 7, 12, 12]
    assert world.get("/entities/Box/Stats/heat") == 5


def test_a_tween_of_a_whole_path_is_replaced_and_stopped_through_its_holder():
    world = box()
    first = world.tween("/camera", "zoom", 100, 9, mode="loop")
    second = world.tween("/camera", "zoom", 24, 1)
    assert not first.alive
    world.step()
    world.remove(second)
    assert trace(world, "/camera/zoom", 2) == [21, 21]


def test_an_entity_shrinks_to_nothing_and_is_removed():
    world = box()
    world.tween("Box", "Sprite/size", (0, 0), 1, ease="out_back", remove=True)
    assert all(min(size) > 0 for size in trace(world, "/entities/Box/Sprite/size", 3))
    assert [(event.kind, event.target) for _, event in heard(world, 1)] == [("tween_end", "Box"), ("despawn", "Box")]


def test_a_tween_whose_target_goes_ends_quietly():
    tween = {"Tween": {"path": "/entities/Box/Transform/position/0", "to": 5, "duration": 1}}
    world = world_of({"Box": {"Transform": {}}, "Director": tween})
    world.step(2)
    world.remove("/entities/Box")
    assert [event.kind for _, event in heard(world, 70)] == ["despawn"]
    assert world.get("/entities/Director") == {}


@pytest.mark.parametrize(
    ("path", "to", "level"),
    [
        ("Body/velocity", [1, 1], "warn"),
        ("/resources/none", 1, "warn"),
        ("Sprite/size", 2, "error"),
        ("/resources/fog", 1, "error"),
    ],
)
def test_a_scenes_tween_that_cannot_begin_is_logged_and_dropped(path, to, level):
    world = box(Tween={"path": path, "to": to, "duration": 1})
    [(_, event)] = heard(world, 4)
    assert (event.kind, event.level, path in event.message) == ("log", level, True)
    assert sl.Tween not in world.entity("Box")


@pytest.mark.parametrize(
    ("arguments", "options", "code", "words"),
    [
        (("Bx", "Sprite/size", (1, 1), 1), {}, "E_PATH_NOT_FOUND", 'did you mean "Box"'),
        (("Box", "Body/velocity", (1, 1), 1), {}, "E_PATH_NOT_FOUND", "has no Body"),
        (("Box", "Sprite/sise", (1, 1), 1), {}, "E_BAD_VALUE", 'did you mean "size"'),
        (("Box", "Sprite/size", 2, 1), {}, "E_BAD_VALUE", "takes a list of 2 numbers"),
        (("Box", "Sprite/texture", 2, 1), {}, "E_BAD_VALUE", "cannot be animated"),
        (("Box", "Sprite/color", "red", 1), {}, "E_BAD_VALUE", "a colour"),
        (("Box", "Sprite/color", "#fff", 1), {"relative": True}, "E_BAD_VALUE", "relative"),
        (("Box", "Stats/heat", math.nan, 1), {}, "E_BAD_VALUE", "/to"),
        (("Box", "Stats/heat", 1e31, 1), {}, "E_LIMIT", "/to"),
        (("Box", "Stats/heat", 1, -1), {}, "E_BAD_VALUE", "/duration"),
        (("Box", "Stats/heat", 1, 0), {"mode": "loop"}, "E_BAD_VALUE", "/duration"),
        (("Box", "Stats/heat", 1, 1), {"ease": "out_qaud"}, "E_BAD_VALUE", 'did you mean "out_quad"'),
        (("Box", "Stats/turn", (0, 0, 0, 0), 1), {}, "E_BAD_VALUE", "length near 1"),
        (("/frame", "", 1, 1), {}, "E_BAD_VALUE", "cannot be animated"),
        (("/resources/fog", "depth", "#fff", 1), {}, "E_BAD_VALUE", "holds a number"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(arguments, options, code, words):
    world = box()
    before = world.hash()
    with pytest.raises(sl.SparklightError, match=words) as error:
        world.tween(*arguments, **options)
    assert (error.value.code, world.hash()) == (code, before)


@pytest.mark.parametrize(
    ("target", "key", "to", "ease"),
    [
        ("/ui/Toast", "width", 0, "out_back"),
        ("/ui/0", "size", 0, "linear"),
        ("/entities/Smoke", "Emitter/variety", 1, "out_back"),
        ("/entities/Smoke", "Emitter/speed", [2, 3], "in_back"),
    ],
)
def test_a_tween_outlasts_the_bounds_of_its_field(target, key, to, ease):
    world = world_of({"Smoke": {"Emitter": {}}}, ui=[{"name": "Toast", "text": "Hi", "width": 400}])
    world.tween(target, key, to, 0.5, ease=ease)
    assert steps_of(world, 30, "tween_end") == [30]
    assert world.get(f"{target}/{key}") == pytest.approx(to, abs=1e-5)


def test_a_tile_maps_colliders_follow_its_tweened_cells():
    world = world_of({"Map": {"TileMap": {"rows": ["##"], "tiles": {"#": {"solid": True}}}}})
    world.tween("Map", "TileMap/cell_size", (2, 3), 0.05)
    world.step(3)
    world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    assert world.get("/entities/Map/Collider/0/size") == [4, 3]
