"""Pictures between two steps."""

import math
import struct

import pytest

import sparklight as sl
from sparklight.window.pace import Pace
from sparklight.window.smoothing import Smoother


def world_of(components, **keys):
    world, smoother = (
        sl.World({"version": 1, "entities": [{"name": "X", "components": components}], **keys}),
        Smoother(),
    )
    smoother.cut_to(world)
    return world, smoother


def move(world, smoother, **fields):
    world.patch("/entities/X/Transform", fields)
    smoother.note(world)


def sprite_at(world, smoother, share):
    return struct.unpack_from("3f", smoother.drawing(world, share, (64, 36)).sprites)


def test_a_sprite_is_part_of_the_way_and_the_world_is_untouched():
    world, smoother = world_of({"Sprite": {}})
    move(world, smoother, position=[0.4, -0.2], rotation=0.2)
    before = world.hash()
    assert sprite_at(world, smoother, 0.25) == pytest.approx((0.1, -0.05, 0.05))
    assert sprite_at(world, smoother, 0) == pytest.approx((0, 0, 0))
    assert sprite_at(world, smoother, 1) == pytest.approx((0.4, -0.2, 0.2))
    assert world.hash() == before


def test_a_turn_through_half_a_circle_goes_the_short_way():
    world, smoother = world_of({"Sprite": {}, "Transform": {"rotation": 3}})
    move(world, smoother, rotation=-3)
    assert abs(sprite_at(world, smoother, 0.5)[2]) == pytest.approx(math.pi)


def test_a_teleport_is_not_smeared_but_steady_speed_is():
    world, smoother = world_of({"Sprite": {}})
    move(world, smoother, position=[5, 0])
    assert sprite_at(world, smoother, 0.5)[0] == 5
    move(world, smoother, position=[10, 0])
    assert sprite_at(world, smoother, 0.5)[0] == 7.5
    move(world, smoother, position=[-50, 0])
    assert sprite_at(world, smoother, 0.5)[0] == -50


def test_a_stride_is_in_metres():
    world, smoother = world_of({"Sprite": {}}, units_per_meter=64)
    move(world, smoother, position=[20, 0])
    assert sprite_at(world, smoother, 0.5)[0] == 10


def test_a_new_entity_does_not_glide_from_the_one_whose_slot_it_took():
    world, smoother = world_of({"Sprite": {}})
    world.remove("X")
    world.spawn("X", {"Sprite": {}, "Transform": {"position": [0.25, 0]}})
    smoother.note(world)
    assert sprite_at(world, smoother, 0.5)[0] == 0.25


def test_a_mesh_moves_and_turns_part_of_the_way():
    world, smoother = world_of({"Mesh": {"shape": "sphere", "radius": 1}}, dimensions=3)
    move(world, smoother, position=[0, 0.2, 0.4], rotation=[0, -math.sin(0.2), 0, -math.cos(0.2)])
    pose = struct.unpack_from("7f", smoother.drawing(world, 0.5, (64, 36)).instances)
    assert pose[:3] == pytest.approx((0, 0.1, 0.2))
    assert sl.Quat(*pose[3:]).angle_to(sl.Quat.from_axis_angle((0, 1, 0), 0.2)) < 1e-3


def test_the_camera_glides_and_cuts():
    world, smoother = world_of({})
    for fields, halfway in (
        ({"position": [0.4, 0], "zoom": 22}, {"position": [0.2, 0], "zoom": 21}),
        ({"position": [30, 0]}, {"position": [30, 0], "zoom": 22}),
        ({"zoom": 80}, {"position": [30, 0], "zoom": 80}),
    ):
        world.patch("/camera", fields)
        smoother.note(world)
        assert smoother.drawing(world, 0.5, (64, 36)).camera == halfway


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def steps_after(pace, clock, seconds, cost=0.0):
    clock.now += seconds
    pace.tick(64)
    steps = 0
    while pace.take_step():
        steps, clock.now = steps + 1, clock.now + cost
    return steps


@pytest.mark.parametrize("refresh", [8, 64, 256])
def test_a_second_has_its_steps_at_any_refresh_rate(refresh):
    pace = Pace(clock := Clock())
    assert sum(steps_after(pace, clock, 1 / refresh) for _ in range(refresh)) == 64
    assert (steps_after(pace, clock, 1.25 / 64), pace.share) == (1, 0.25)


def test_a_stall_is_not_made_up_for_and_a_slow_game_still_draws():
    pace = Pace(clock := Clock())
    assert steps_after(pace, clock, 60) == 16
    assert [steps_after(pace, clock, 1, cost=0.2) for _ in range(3)] == [2, 2, 2]
