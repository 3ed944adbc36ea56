"""What physics makes of an animated Transform."""

import math

import pytest
from game.animation.animation_support import trace, world_of

import sparklight as sl


def vector(dimensions, x, y, z=0):
    return [x, y, z][:dimensions]


def stage(dimensions, rider, systems=(), **platform):
    slab = {"Body": {"type": "kinematic"}, "Collider": {"shape": "box", "size": vector(dimensions, 6, 1, 6)}}
    riders = {
        "crate": {"Body": {}, "Collider": {"shape": "box", "size": [1] * dimensions, "friction": 2}},
        "walker": {"Character": {}, "Collider": {"shape": "capsule", "radius": 0.3, "length": 0.4}},
    }
    standing = {"Transform": {"position": vector(dimensions, 1, 1.01)}, **riders[rider]}
    return world_of({"Lift": slab | platform, "Rider": standing}, dimensions, systems)


def position(world, name):
    return world.get(f"/entities/{name}/Transform/position")


@pytest.mark.parametrize("rider", ["crate", "walker"])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_platform_carries_its_rider_and_stops_exactly(dimensions, rider):
    world, goal = stage(dimensions, rider), vector(dimensions, 5, 2, -1)
    world.step(90)  # The crate is asleep.
    world.tween("Lift", "Transform/position", goal, 3, ease="in_out_sine")
    world.step(200)
    assert position(world, "Lift") == goal
    assert position(world, "Rider") == pytest.approx(vector(dimensions, 6, 3, -1), abs=0.03)


def test_a_tween_that_a_system_starts_carries_from_its_first_step():
    @sl.system
    def start(world):
        if world.frame == 10:
            world.tween("Lift", "Transform/position/0", 3, 0.5)

    world = stage(2, "walker", [start])
    world.step(50)
    assert position(world, "Rider")[0] == pytest.approx(4, abs=1e-3)


@pytest.mark.parametrize("fade", [0, 0.5])
def test_keyframes_carry_there_and_back(fade):
    clips = {
        "rest": {"duration": 1},
        "go": {"tracks": {"Transform/position/0": [[0, 0], [0.5, 2], [1, 3]]}, "mode": "ping_pong", "fade": fade},
    }
    world = stage(2, "walker", Animation={"clips": clips, "clip": "rest"})
    world.step(10)
    world.set("/entities/Lift/Animation/clip", "go")
    for expected in (3, 0, 3):
        world.step(60)
        assert (position(world, "Lift")[0], position(world, "Rider")[0]) == pytest.approx(
            (expected, expected + 1), abs=1e-3
        )


def test_a_turntable_carries_round():
    world = stage(3, "walker")
    world.step(10)
    world.tween("Lift", "Transform/rotation", sl.Quat.from_axis_angle((0, 1, 0), math.pi / 2), 2)
    world.step(120)
    assert position(world, "Rider") == pytest.approx([0, 1, -1], abs=0.03)


def test_systems_see_the_velocity_and_a_body_stops_with_its_tween():
    seen = []

    @sl.system(after_physics=True)
    def watch(world):
        seen.append(world.entity("Lift")[sl.Body].angular_velocity)

    world = stage(2, "crate", [watch], Tween={"path": "Transform/rotation", "to": 0.5, "duration": 1})
    world.step(6)
    del world.entity("Lift")[sl.Tween]
    assert trace(world, "/entities/Lift/Transform/rotation", 2) == pytest.approx([0.05, 0.05])
    assert seen == pytest.approx([0.5] * 6 + [0, 0])


def test_the_jump_back_of_a_loop_flings_nothing():
    world = stage(2, "crate", Tween={"path": "Transform/position/0", "to": 0.5, "duration": 0.51, "mode": "loop"})
    assert trace(world, "/entities/Rider/Body/velocity/0", 100)[25:] == pytest.approx([0.5 / 0.51] * 75, abs=0.01)


def test_a_static_body_and_its_children_move_as_by_an_edit():
    flag = {"Parent": {"entity": "Wall", "position": [0, 2]}}
    world = world_of({"Wall": {"Collider": {"shape": "box", "size": [1, 1]}}, "Flag": flag})
    world.tween("Wall", "Transform/position/0", 5, 0.1)
    world.tween("Flag", "Parent/position/1", 3, 0.1)
    world.step(6)
    assert world.raycast((0, 0), (1, 0), 9).distance == pytest.approx(4.5)
    assert position(world, "Flag") == [5, 3]
