"""pymunk as an oracle. It shares no code with the engine, and solves by another method, in doubles."""

import math
import random

import pymunk
import pytest
from adapters.pymunk_support import add_ball, add_body, add_box, add_ground, given, largest_gaps, new_space
from pymunk import Vec2d

import sparklight as sl

COURSES = []


def course(seconds, distance=0.03, angle=0.03, step_hz=60):
    def add(build):
        COURSES.append(pytest.param(build, seconds, distance, angle, step_hz, id=build.__name__))

    return add


@course(2, distance=0.07)  # Each integrator is off by g × time × its step ÷ 2, and they err on opposite sides.
def a_lopsided_body_is_thrown_through_thick_air(space):
    space.damping = 0.6
    wedge = [(0, 0), (2, 0), (0, 1)]
    add_body(space, (0, 0), lambda body: pymunk.Poly(body, wedge), velocity=(3, 8), angular_velocity=4)


@course(2)
def a_box_slides_to_a_halt(space):
    add_ground(space, friction=0.8)
    add_box(space, (0, 0.5), friction=0.5, velocity=(5, 0))


@course(2)
def a_box_slides_down_a_slope(space):
    add_ground(space, slope=-0.5, radius=0, friction=0.6)
    add_box(space, Vec2d(0, 0.5).rotated(-0.5), friction=0.5, angle=-0.5)


@course(2, angle=0.05)
def a_skidding_ball_starts_to_roll(space):
    add_ground(space, friction=0.6)
    add_ball(space, (0, 0.5), friction=0.6, velocity=(6, 0))


@course(2)
def a_belt_takes_a_box_along(space):
    add_ground(space, slope=0.1, friction=1, surface_velocity=Vec2d(2, 0).rotated(0.1))
    add_box(space, Vec2d(0, 0.5).rotated(0.1), friction=0.7, angle=0.1)


@course(2, distance=0.05, step_hz=600)  # A bounce comes at the end of a step.
def a_ball_bounces(space):
    add_ground(space, elasticity=0.8)
    add_ball(space, (0, 3), elasticity=0.9, velocity=(1, 0))


@course(1)
def unequal_balls_glance_off_each_other(space):
    space.gravity = (0, 0)
    add_ball(space, (0, 0), elasticity=0.9, velocity=(3, 0))
    add_ball(space, (2, 0.5), 0.8, elasticity=0.9)


@course(0.8, angle=0.05)
def a_rounded_post_topples(space):
    add_ground(space, friction=1)
    post = lambda body: pymunk.Poly.create_box(body, (0.2, 1.8), 0.1)  # noqa: E731
    add_body(space, (0, 1.0), post, friction=1, angle=-0.3)


@course(2)
def a_platform_lifts_a_log(space):
    lift = given(pymunk.Body(body_type=pymunk.Body.KINEMATIC), velocity=(0.5, 0.5))
    space.add(lift, given(pymunk.Poly.create_box(lift, (6, 1)), friction=1))
    add_body(space, (0, 0.7), lambda body: pymunk.Segment(body, (-1, 0), (1, 0), 0.2), friction=0.8)


@course(3)
def a_pendulum_swings(space):
    space.add(pymunk.PinJoint(space.static_body, add_ball(space, (2, -1), 0.2)))


@course(1.2, angle=0.06)
def a_double_pendulum_swings(space):
    upper, lower = (add_box(space, (x, 0), (1.8, 0.2)) for x in (1, 3))
    space.add(pymunk.PivotJoint(space.static_body, upper, (0, 0)), pymunk.PivotJoint(upper, lower, (2, 0)))


@course(1.5, distance=0.05)
def a_rope_snaps_taut(space):
    space.add(pymunk.SlideJoint(space.static_body, add_ball(space, (1, 0), 0.2), (0, 0), (0, 0), 0, 2))


@course(2, distance=0.05)
def unequal_masses_ring_on_a_spring(space):
    space.gravity = (0, 0)
    light, heavy = add_ball(space, (0, 0), 0.4), add_ball(space, (3, 0), 0.7)
    space.add(pymunk.DampedSpring(light, heavy, (0, 0), (0, 0), 2, 8, 0.4))


@course(2)
def a_ball_drops_from_the_very_anchor_of_its_spring(space):
    space.add(pymunk.DampedSpring(space.static_body, add_ball(space, (0, 0)), (0, 0), (0, 0), 0, 10, 2))


@course(2)
def a_damper_slows_a_fall(space):
    space.add(pymunk.DampedSpring(space.static_body, add_ball(space, (0, -1)), (0, 0), (0, 0), 0, 0, 4))


@course(2, angle=0.01)  # They fold only a little, since a spring here keeps its frequency as their inertia changes.
def two_arms_close_on_a_sprung_hinge(space):
    space.gravity = (0, 0)
    left, right = add_box(space, (-1, 0), (1.8, 0.2)), add_box(space, (0.6, 0), (1, 0.4), angle=0.2)
    left.velocity = right.velocity = (0, 1)
    space.add(pymunk.PivotJoint(left, right, (0, 0)), pymunk.DampedRotarySpring(right, left, 0.35, 0.3, 0.05))


@course(1.5)
def a_weak_motor_lifts_an_arm_to_its_stop(space):
    arm = add_box(space, (1, 0), (2, 0.2), angle=0.1)
    motor = given(pymunk.SimpleMotor(space.static_body, arm, -1.5), max_force=5)
    stop = pymunk.RotaryLimitJoint(arm, space.static_body, -0.9, 0.2)
    space.add(motor, pymunk.PivotJoint(space.static_body, arm, (0, 0)), stop)


@course(1.5, distance=0.05)
def a_spinning_bead_runs_down_a_wire(space):
    bead = add_ball(space, (1, -0.5), angular_velocity=2)
    space.add(pymunk.GrooveJoint(space.static_body, bead, (0, 0), (4, -2), (0, 0)))


@course(1)
def a_drawer_slides_without_turning(space):
    drawer = add_box(space, (1, -0.5), angular_velocity=3)
    rail = pymunk.GrooveJoint(space.static_body, drawer, (0, 0), (8, -4), (0, 0))
    space.add(rail, pymunk.GearJoint(space.static_body, drawer, 0, 1))


@course(2, distance=0.05, angle=0.1)
def a_sprung_car_drives_off(space):
    add_ground(space, friction=1)
    chassis = add_box(space, (0, 1.3), (3, 0.4))
    for x in (-1, 1):
        wheel = add_ball(space, (x, 0.4), 0.4, friction=1)
        space.add(pymunk.GrooveJoint(chassis, wheel, (x, -0.6), (x, -1.2), (0, 0)))
        space.add(pymunk.DampedSpring(chassis, wheel, (x, 0), (0, 0), 0.9, 60, 4))
        space.add(given(pymunk.SimpleMotor(chassis, wheel, 6), max_force=1))


@pytest.mark.parametrize("flip_y", [False, True], ids=["upright", "mirrored"])
@pytest.mark.parametrize(("build", "seconds", "distance", "angle", "step_hz"), COURSES)
def test_every_body_keeps_to_pymunks_path(build, seconds, distance, angle, step_hz, flip_y):
    build(space := new_space())
    gaps = largest_gaps(space, seconds, step_hz, flip_y)
    assert gaps[0] < distance and gaps[1] < angle


def random_shape(body, dice):
    """A shape on the body, and the same as a collider, written without the converter."""
    radius, kind = dice.uniform(0.2, 1), dice.choice(["circle", "polygon", "capsule"])
    centre = Vec2d(dice.uniform(-1, 1), dice.uniform(-1, 1))
    if kind == "circle":
        return pymunk.Circle(body, radius, centre), {"shape": kind, "radius": radius, "offset": [*centre]}
    if kind == "capsule":
        shape = pymunk.Segment(body, centre - (0, 1), centre + (0, 1), radius)  # noqa: RUF005
        return shape, {"shape": kind, "radius": radius, "length": 2, "offset": [*centre]}
    points = [centre + Vec2d(radius, 0).rotated(turn + dice.random()) for turn in (0, 1.5, 3, 4.5)]
    return pymunk.Poly(body, points), {"shape": kind, "points": [[*point] for point in points]}


@pytest.mark.parametrize("seed", range(20))
def test_a_compound_has_pymunks_mass_centre_and_moment(seed):
    dice, space, body, colliders = random.Random(seed), new_space(), pymunk.Body(), []
    space.add(body)
    while len(colliders) < 3:
        shape, collider = random_shape(body, dice)
        if collider["shape"] != "capsule":  # pymunk takes a segment's moment for a box's.
            space.add(given(shape, density=dice.uniform(0.5, 5)))
            colliders.append(collider | {"density": shape.density})
    ours = sl.World().spawn(None, {"Body": {}, "Collider": colliders})[sl.Body]
    assert (ours.mass, ours.inertia) == pytest.approx((body.mass, body.moment), rel=1e-4)
    assert list(ours.center_of_mass) == pytest.approx(list(body.center_of_gravity), abs=1e-5)


def test_rays_hit_what_they_hit_in_pymunk():
    dice, space, world, names = random.Random(1), new_space(), sl.World(), {}
    for index in range(60):
        position, angle = (dice.uniform(-20, 20), dice.uniform(-20, 20)), dice.uniform(-3, 3)
        body = given(pymunk.Body(body_type=pymunk.Body.STATIC), position=position, angle=angle)
        shape, collider = random_shape(body, dice)
        space.add(body, shape)
        names[shape] = f"S{index}"
        world.spawn(names[shape], {"Transform": {"position": position, "rotation": angle}, "Collider": collider})
    hits = 0
    for _ in range(500):
        start = Vec2d(40, 0).rotated(dice.uniform(0, math.tau))
        along = -start.normalized().rotated(dice.uniform(-0.5, 0.5))
        theirs = space.segment_query_first(start, start + along * 80, 0, pymunk.ShapeFilter())
        ours = world.raycast(tuple(start), tuple(along), 80)
        assert (ours and ours.entity.name) == (theirs and names[theirs.shape])
        if ours:
            hits += 1
            assert [*ours.point, *ours.normal] == pytest.approx([*theirs.point, *theirs.normal], abs=5e-3)
    assert hits > 300
