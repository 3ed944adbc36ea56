import math
from itertools import pairwise

import pytest
from game.animation.animation_support import steps_of, trace, world_of

import sparklight as sl

HERO, CAMERA = "/entities/Hero/Transform", "/camera/position"


def following(dimensions=2, **fields):
    entities = {"Hero": {"Transform": {}}, "Camera": {"CameraFollow": {"target": "Hero", **fields}}}
    return world_of(entities, dimensions, view=[200, 100])


def after_moving(world, position, steps=1):
    world.set(f"{HERO}/position", position)
    return trace(world, CAMERA, steps)[-1]


def test_it_snaps_at_first_and_then_lags():
    world = following(offset=[0, 2], smoothing=0.5)
    assert after_moving(world, [10, 0]) == [10, 2]
    assert after_moving(world, [20, 0], 30) == pytest.approx([20 - 10 / math.e, 2])
    world.entity("Camera")[sl.CameraFollow].snap = True
    assert after_moving(world, [-5, 0]) == [-5, 2]


def test_the_target_moves_freely_in_the_dead_zone():
    world = following(dead_zone=[4, 2])
    moves = [[0, 0], [2, -1], [3, -4], [-0.5, -4], [-2, 0]]
    assert [after_moving(world, each) for each in moves] == [[0, 0], [0, 0], [1, -3], [1, -3], [0, -1]]


def test_the_view_stays_in_bounds_and_is_centred_on_those_too_small():
    world = following(bounds=[0, 0, 30, 4])  # It shows 10 by 5 units.
    assert [after_moving(world, [x, 9]) for x in (-7, 12, 99)] == [[5, 2], [12, 2], [25, 2]]
    world.set("/camera/zoom", 50)
    assert trace(world, CAMERA, 1) == [[28, 3]]


def test_the_camera_stays_when_its_target_goes():
    world = following()
    after_moving(world, [3, 4])
    world.remove("/entities/Hero")
    assert trace(world, CAMERA, 2) == [[3, 4]] * 2


def test_a_chase_keeps_behind_and_level():
    world = following(3, offset=[0, 2, 6], look_offset=[0, 1, 0], chase=True, turn_smoothing=0.5)
    world.set(f"{HERO}/rotation", sl.Quat.from_euler(yaw=math.pi / 2, pitch=0.4, roll=3))
    assert after_moving(world, [10, 0, 0]) == pytest.approx([16, 2, 0], abs=1e-5)
    assert world.get("/camera/target") == pytest.approx([10, 1, 0])
    world.set(f"{HERO}/rotation", sl.Quat.from_euler(yaw=math.pi / 2 + 1))
    assert trace(world, "/entities/Camera/CameraFollow/heading", 30)[-1] == pytest.approx(math.pi / 2 + 1 - 1 / math.e)


def test_without_chase_the_target_turns_alone():
    world = following(3)
    world.set(f"{HERO}/rotation", sl.Quat.from_euler(yaw=2))
    assert after_moving(world, [1, 1, 1]) == [1, 4, 9]


POINTS = [[0, 0, 0], [1, 0, 0], [1, 0, 0], [12, 4, 3], [12, 9, -6], [10, 9, -7]]


def flying(dimensions=3, points=POINTS, **fields):
    path = {"points": [point[:dimensions] for point in points], "speed": 6, **fields}
    return world_of({"Hero": {"Transform": {"position": [5] * dimensions}}, "Rail": {"CameraPath": path}}, dimensions)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_path_goes_smoothly_and_steadily_through_its_points(dimensions):
    world, places = flying(dimensions), [[0] * dimensions]
    while world.get("/entities/Rail/CameraPath/active"):
        places += trace(world, CAMERA, 1)
    strides = [[b - a for a, b in zip(*pair, strict=True)] for pair in pairwise(places)][:-1]
    assert [math.hypot(*stride) for stride in strides] == pytest.approx([0.1] * len(strides), rel=0.01)
    assert max(math.dist(*pair) for pair in pairwise(strides)) < 0.03
    assert all(min(math.dist(point[:dimensions], place) for place in places) < 0.051 for point in POINTS)
    assert places[-1] == pytest.approx(POINTS[-1][:dimensions])
    assert [event.target for event in world.events("camera_path_end")] == ["Rail"]


def test_it_looks_ahead_or_at_a_point_or_at_an_entity():
    line = [[0, 0, 0], [0.5, 0, 0]]
    ahead = trace(flying(points=line, mode="ping_pong"), "/camera/target/0", 7)
    assert ahead[:4] + ahead[5:] == pytest.approx([1.1, 1.2, 1.3, 1.4, -0.6, -0.7])
    world = flying(points=line, look_at=[1, 2, 3], target="Hero")
    assert trace(world, "/camera/target", 1) == [[5, 5, 5]]
    world.remove("/entities/Hero")
    assert trace(world, "/camera/target", 1) == [[1, 2, 3]]


def test_a_loop_through_points_of_a_circle_is_that_circle():
    ring = [[math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)] for turn in range(16)]
    world = flying(2, ring, mode="loop", end_event="lap")
    assert [math.hypot(*place) for place in trace(world.clone(), CAMERA, 130)] == pytest.approx([1] * 130, abs=1e-3)
    assert steps_of(world, 130, "lap") == [63, 126]


def test_following_waits_for_a_path():
    world = flying(2, [[0, 0], [0.2, 0]])
    world.spawn(None, [sl.CameraFollow(target="Hero")])
    assert [x for x, _ in trace(world, CAMERA, 3)] == pytest.approx([0.1, 0.2, 5])


@pytest.mark.parametrize(
    ("points", "code"), [([[1, 1]] * 2, "E_SCENE_SCHEMA"), ([[x, 0] for x in range(1001)], "E_LIMIT")]
)
def test_a_bad_path_is_refused(points, code):
    with pytest.raises(sl.SparklightError) as error:
        flying(2, points)
    assert (error.value.code, error.value.path) == (code, "/entities/1/components/CameraPath/points")
