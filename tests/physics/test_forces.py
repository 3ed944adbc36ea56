import math

import numpy as np
import pytest
from physics.query_support import box, circle, in_both_units, refused, thing, world_of

import sparklight as sl


def plank(meter=1, rotation=0, **body):
    """Its mass is 3, its inertia 3 × (4² + 2²) / 12 = 5, and its centre of mass lies 1 along x from its origin."""
    collider = box(4 * meter, 2 * meter, mass=3, offset=[meter, 0])
    world = world_of(thing("A", (10 * meter, 0), collider, rotation, type="dynamic", **body), units_per_meter=meter)
    return world, world.entity("A")[sl.Body]


def motion(body):
    return [*body.velocity, body.angular_velocity]


@in_both_units
def test_impulses_add_up_about_the_centre_of_mass(meter):
    world, body = plank(meter, math.pi / 2)
    world.apply_impulse("A", (6 * meter, 0), (10 * meter, meter))
    assert motion(body) == pytest.approx([2 * meter, 0, 0], abs=1e-5)
    world.apply_impulse("A", (0, 3 * meter), (15 * meter, 7 * meter))
    assert motion(body) == pytest.approx([2 * meter, meter, 3], rel=1e-5)
    world.apply_angular_impulse(world.entity("A"), -10 * meter**2)
    world.apply_impulse("A", sl.Vec2(-6 * meter, 0))
    assert motion(body) == pytest.approx([0, meter, 1], abs=1e-4)


@in_both_units
def test_forces_add_up_and_last_one_step(meter):
    world, body = plank(meter)
    world.apply_force("A", (180 * meter, 0))
    world.apply_force("A", (0, 360 * meter), (12 * meter, 0))
    world.apply_torque("A", 240 * meter**2)
    assert motion(body) == [0, 0, 0]
    for _ in range(2):
        world.step()
        assert motion(body) == pytest.approx([meter, 2 * meter, 2], rel=1e-5)


def test_fixed_rotation_takes_only_the_linear_part():
    world, body = plank(fixed_rotation=True)
    world.apply_impulse("A", (0, 3), (20, 0))
    world.apply_angular_impulse("A", 9)
    world.apply_torque("A", 9)
    assert (motion(body), body.torque) == ([0, 1, 0], 0)


@pytest.mark.parametrize(
    ("method", "nothing", "something"),
    [
        ("apply_force", ["A", (0, 0)], ["A", (1, 0)]),
        ("apply_torque", ["A", 0], ["A", 1]),
        ("apply_impulse", ["A", (0, 0), (5, 5)], ["A", (1, 0)]),
        ("apply_angular_impulse", ["A", 0], ["A", 1]),
        ("apply_forces", [[[0, 0]]], [[[1, 0]]]),
        ("apply_angular_impulses", [[0]], [[1]]),
    ],
)
def test_any_push_but_zero_wakes_a_sleeper(method, nothing, something):
    world, body = plank()
    world.step(90)
    getattr(world, method)(*nothing)
    assert not body.awake
    getattr(world, method)(*something)
    world.step()
    assert body.awake and any(motion(body))


@pytest.mark.parametrize("body", [{}, {"type": "static"}, {"type": "kinematic"}, {"enabled": False}])
def test_what_is_not_dynamic_is_left_alone(body):
    world = world_of(thing("A", (0, 0), box(1, 1), **body))
    before = world.hash()
    world.apply_force("A", (1, 2), (3, 4)), world.apply_impulse("A", (1, 2)), world.apply_torque("A", 1)
    world.apply_impulses((1, 2)), world.apply_torques(1)
    assert world.hash() == before


def test_columns_do_what_single_calls_do():
    kinds = ["dynamic", "static", "dynamic", "kinematic", "dynamic", "dynamic"]
    bodies = [thing(f"E{i}", (3 * i, 0), circle(1, offset=[0.2, 0]), i, type=kind) for i, kind in enumerate(kinds)]
    world = world_of(thing("Wall", (0, 9), box(1, 1)), *bodies)
    world.remove("/entities/E2")
    world.set("/entities/Wall/Body", {})
    twin, rng = world.clone(), np.random.default_rng(0)
    forces, impulses, points = rng.normal(size=(3, 6, 2))
    torques, spins = rng.normal(size=(2, 6))
    world.apply_forces(forces, points), world.apply_torques(torques)
    world.apply_impulses(impulses, points[0]), world.apply_angular_impulses(spins)
    for row, name in enumerate(f"#{each}" for each in twin.ids(sl.Body)):
        twin.apply_force(name, forces[row], points[row]), twin.apply_torque(name, torques[row])
        twin.apply_impulse(name, impulses[row], points[0]), twin.apply_angular_impulse(name, spins[row])
    assert world.hash() == twin.hash()
    assert np.count_nonzero(world.column(sl.Body, "torque")) == 4


def test_the_largest_pushes_that_are_taken_lose_no_body():
    world = world_of(thing("A", (0, 0.5), box(1, 1), type="dynamic"), thing("Floor", (0, -1), box(40, 2)))
    world.apply_force("A", (4e14, -4e14)), world.apply_torque("A", 1e14), world.apply_impulse("A", (0, -9e14))
    world.step(3)
    assert world.get("/entities/A/Body/enabled")


@pytest.mark.parametrize(
    ("method", "arguments", "code", "words"),
    [
        ("apply_force", ["A", (math.nan, 0)], "E_BAD_VALUE", "force"),
        ("apply_force", ["A", (1e39, 0)], "E_BAD_VALUE", "too large"),
        ("apply_force", ["A", (1, 0), (0, 1e7)], "E_LIMIT", "point"),
        ("apply_force", ["A", 5], "E_BAD_VALUE", "force"),
        ("apply_force", ["Marker", (1, 0)], "E_PATH_NOT_FOUND", "has no Body"),
        ("apply_force", [(1, 0), "A"], "E_BAD_VALUE", "force"),
        ("apply_torque", ["C", 1], "E_PATH_NOT_FOUND", '"C"'),
        ("apply_torque", ["A", (1, 0)], "E_BAD_VALUE", "torque"),
        ("apply_impulse", ["A", (1e308, 1e308), (9, 9)], "E_BAD_VALUE", "too large"),
        ("apply_angular_impulse", ["A", math.inf], "E_BAD_VALUE", "impulse"),
        ("apply_forces", [[[1, 0]] * 3], "E_BAD_VALUE", "expected 2 rows"),
        ("apply_forces", [[[1, 0], [0, math.nan]]], "E_BAD_VALUE", "forces[1][1]"),
        ("apply_forces", [(1, 0), [[0, 0], [1e7, 0]]], "E_LIMIT", "points[1][0]"),
        ("apply_impulses", [[[1, 0], [1e30, 0]]], "E_BAD_VALUE", 'row 1 is too large for "B"'),
        ("apply_torques", [[[1, 0]] * 2], "E_BAD_VALUE", "shape"),
        ("apply_angular_impulses", [None], "E_BAD_VALUE", "numbers"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(method, arguments, code, words):
    bodies = [thing(name, (x, 0), box(1, 1), type="dynamic") for name, x in [("A", 0), ("B", 5)]]
    world = world_of(*bodies, thing("Marker", (0, 0)))
    refused(world, lambda: getattr(world, method)(*arguments), code, words)
