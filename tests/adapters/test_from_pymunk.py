"""What `from_pymunk` carries over, and what it says it did not. tests/physics compares the motion."""

import json
import math
import pickle

import numpy as np
import pymunk
import pytest
from adapters.pymunk_support import add_ball, add_box, add_ground, given, new_space
from pymunk import Body, ShapeFilter

import sparklight as sl
from sparklight.adapters import from_pymunk


def tied(make, hinged=False):
    def change(space, a, b):
        space.add(make(a, b), *[pymunk.PivotJoint(a, b, (1, 0))] * hinged)

    return change


def spring(a, b):
    return pymunk.DampedSpring(a, b, (0, 0), (0, 0), 1, 1, 1)


def nothing(*_):
    pass


LOSSES = {
    "collision types 1 and 2": lambda space, a, b: space.on_collision(1, 2, begin=nothing),
    "damping above 1": lambda space, a, b: given(space, damping=2),
    "Body1: its velocity_func": lambda space, a, b: given(a, velocity_func=nothing),
    "Body2: its position_func": lambda space, a, b: given(b, position_func=nothing),
    "its spin is lost": lambda space, a, b: given(a, moment=math.inf, angular_velocity=1),
    "no mass": lambda space, a, b: space.add(Body()),
    "past the cap": lambda space, a, b: given(a, velocity=(500, 0)),
    "Body1: it is left out": lambda space, a, b: given(a, position=(math.nan, 0)),
    "Body1: a circle is left out": lambda space, a, b: space.add(pymunk.Circle(a, 0)),
    "bounce less": lambda space, a, b: [add_ball(space, (x, 5), elasticity=0.9) for x in (0, 2)],
    "RatchetJoint has no counterpart": tied(lambda a, b: pymunk.RatchetJoint(a, b, 0, 1), hinged=True),
    "GearJoint is left out": tied(lambda a, b: pymunk.GearJoint(a, b, 0, 2), hinged=True),
    "SimpleMotor is left out": tied(lambda a, b: pymunk.SimpleMotor(a, b, 1)),
    "never gives": tied(lambda a, b: given(pymunk.PinJoint(a, b), max_force=5)),
    "holds nothing in place": tied(lambda a, b: given(pymunk.PivotJoint(a, b, (1, 0)), max_bias=0)),
    "anchors are 2 apart": tied(lambda a, b: pymunk.PivotJoint(a, b, (0, 0), (0, 0))),
    "1 off its groove": tied(lambda a, b: pymunk.GrooveJoint(a, b, (0, 1), (5, 1), (0, 0))),
    "force_func": tied(lambda a, b: given(spring(a, b), force_func=nothing)),
    "Spring's max_force": tied(lambda a, b: given(spring(a, b), max_force=1)),
    "negative stiffness": tied(lambda a, b: given(spring(a, b), stiffness=-1)),
    "cap of 33.6 Hz": tied(lambda a, b: given(spring(a, b), stiffness=1e5)),
    "cap of 188 rad/s": lambda space, a, b: given(a, angular_velocity=-200),
    "starts awake": lambda space, a, b: [given(space, sleep_time_threshold=1), a.sleep()],
    "use surface_velocity": lambda space, a, b: given(add_ground(space).body, velocity=(1, 0)),
    "Body2: it is left out": lambda space, a, b: given(b, angle=math.inf),
    "a polygon is left out": lambda space, a, b: space.add(pymunk.Poly.create_box(a, (1, 1), math.inf)),
    "post_solve": tied(lambda a, b: given(spring(a, b), post_solve=nothing)),
}


@pytest.mark.parametrize("words", LOSSES)
def test_each_loss_is_listed_and_the_scene_still_runs(words):
    space = new_space()
    LOSSES[words](space, add_ball(space, (0, 0)), add_ball(space, (2, 0)))
    scene, [loss] = from_pymunk(space, units_per_meter=1)
    assert words in loss and "\n" not in loss
    sl.World(json.loads(json.dumps(scene, allow_nan=False))).step(5)


def test_a_pair_that_loses_its_only_constraint_is_said_to_collide():
    space = new_space()
    space.add(given(pymunk.SimpleMotor(add_ball(space, (0, 0)), add_ball(space, (0.5, 0)), 1), collide_bodies=False))
    assert "they collide" in from_pymunk(space).left_out[1]


def test_the_camera_finds_a_body_that_was_moved_since_the_last_step():
    space = new_space()
    add_box(space, (0, 0)).position = (500, 70)
    scene = from_pymunk(space, step_hz=np.int64(30)).scene
    assert json.loads(json.dumps(scene))["camera"]["position"] == [500, 70]


def test_a_loss_that_many_share_is_listed_once():
    space = new_space()
    for x in range(50):
        add_ball(space, (x, 0), velocity_func=nothing)
    [loss] = from_pymunk(space).left_out
    assert loss.startswith("Body1, Body2, Body3, Body4 and 46 more: ")


def test_a_game_in_pixels_keeps_its_speed_and_is_turned_upright_and_framed():
    space = new_space(gravity=(0, 900))
    ball = add_ball(space, (300, 100), 15, velocity=(600, 0))
    before = pickle.dumps(space)
    world = sl.World(from_pymunk(space, names={ball: "Ball"}, flip_y=True).scene)
    assert pickle.dumps(space) == before
    assert world.get("/camera/position") == [300, -100]
    world.step(60)
    assert world.get("/entities/Ball/Body/velocity") == pytest.approx([600, -900], rel=1e-4)


def test_filters_and_a_named_sensor_act_as_they_did():
    space = new_space()
    add_ground(space, filter=ShapeFilter(group=2**40, categories=1))
    space.add(goal := given(pymunk.Circle(space.static_body, 0.5, (0, 2)), sensor=True))
    filters = {"Lands": ShapeFilter(group=2**41), "Grouped": ShapeFilter(group=2**40), "Masked": ShapeFilter(mask=2)}
    names = {goal: "Goal"}
    for index, (name, shape_filter) in enumerate(filters.items()):
        names[ball := add_ball(space, (3 * index, 4))] = name
        given(*ball.shapes, filter=shape_filter)
    world, entered = sl.World(from_pymunk(space, names=names).scene), []
    for _ in range(90):
        world.step()
        entered += world.events("sensor_enter", "Goal")
    assert [event.other("Goal").name for event in entered] == ["Lands"]
    assert [world.entity(name)[sl.Transform].position.y > 0 for name in filters] == [True, False, False]


def test_a_body_keeps_its_own_mass_with_many_shapes_or_none_and_may_hang_from_one_outside_the_space():
    space, hook = new_space(), given(Body(body_type=Body.KINEMATIC), position=(0, 5), velocity=(9, 0))
    bare, pair = Body(3, 7), given(Body(5, math.inf), position=(4, 0))
    space.add(bare, pair, pymunk.Circle(pair, 1), pymunk.Segment(pair, (0, 0), (2, 0), 0), pymunk.PinJoint(hook, bare))
    scene, left_out = from_pymunk(space, names={bare: "Body2"}, units_per_meter=1)
    world = sl.World(scene)
    world.step(30)
    assert left_out == [] and world.column("Body", "mass").tolist() == [3, 5]
    assert world.get("/entities/Body2/Body/inertia") == 7 and world.get("/entities/Body1/Body/fixed_rotation")
    assert world.get("/entities/Body2/Transform/position") == pytest.approx([0, 0], abs=0.01)


def test_an_empty_space_is_an_empty_scene():
    scene, left_out = from_pymunk(pymunk.Space())
    assert (sl.World(scene).entity_names(), left_out) == ([], [])


@pytest.mark.parametrize(
    "arguments",
    [
        lambda a, b: {"space": "space"},
        lambda a, b: {"units_per_meter": 0},
        lambda a, b: {"step_hz": "fast"},
        lambda a, b: {"names": ["A"]},
        lambda a, b: {"names": {"A": a}},
        lambda a, b: {"names": {a: "A", b: "A"}},
        lambda a, b: {"names": {Body(): "A"}},
        lambda a, b: {"names": dict.fromkeys(a.shapes, "A")},
    ],
)
def test_bad_arguments_are_coded(arguments):
    space = new_space()
    with pytest.raises(sl.SparklightError, match="E_BAD_VALUE"):
        from_pymunk(**{"space": space} | arguments(add_box(space, (0, 0)), add_box(space, (2, 0))))
