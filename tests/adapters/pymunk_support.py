"""Builds pymunk spaces, and runs each beside the world that it converts to."""

import json
import math

import numpy as np
import pymunk

import sparklight as sl
from sparklight.adapters import from_pymunk


def new_space(gravity=(0, -10)):
    space = pymunk.Space()
    space.gravity, space.iterations, space.collision_slop = gravity, 50, 0.001
    return space


def given(thing, **attributes):
    for name, value in attributes.items():
        setattr(thing, name, value)
    return thing


def add_body(space, position, make_shape, friction=0.0, elasticity=0.0, **attributes):
    body = given(pymunk.Body(), position=position)
    space.add(body, given(make_shape(body), density=1, friction=friction, elasticity=elasticity))
    return given(body, **attributes)


def add_ball(space, position, radius=0.5, **attributes):
    return add_body(space, position, lambda body: pymunk.Circle(body, radius), **attributes)


def add_box(space, position, size=(1, 1), **attributes):
    return add_body(space, position, lambda body: pymunk.Poly.create_box(body, size), **attributes)


def add_ground(space, slope=0.0, radius=0.5, **attributes):
    """Its top passes through the origin."""
    ends = (pymunk.Vec2d(x, -radius).rotated(slope) for x in (-50, 50))
    space.add(shape := given(pymunk.Segment(space.static_body, *ends, radius), **attributes))
    return shape


def largest_gaps(space, seconds, step_hz=60, flip_y=False):
    """How far apart any body gets in the two engines: in place, and in angle. pymunk takes finer steps."""
    names = {body: f"B{index}" for index, body in enumerate(space.bodies)}
    scene, left_out = from_pymunk(space, names=names, units_per_meter=1, step_hz=step_hz, flip_y=flip_y)
    assert left_out == []
    world, up = sl.World(json.loads(json.dumps(scene, allow_nan=False))), -1 if flip_y else 1
    start, gaps, moved = {body: (*body.position, body.angle) for body in names}, [], 0
    for _ in range(round(seconds * step_hz)):
        world.step()
        for _ in range(1200 // step_hz):
            space.step(1 / 1200)
        for body, name in names.items():
            pose = world.entity(name)[sl.Transform]
            turn = math.remainder(up * pose.rotation - body.angle, math.tau)
            gaps.append((body.position.get_distance((pose.position.x, up * pose.position.y)), abs(turn)))
            moved = max(moved, math.dist((*body.position, body.angle), start[body]))
    assert moved > 0.3, "nothing happens in this space"
    return np.max(gaps, axis=0)
