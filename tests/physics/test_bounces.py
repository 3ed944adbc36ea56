"""Bounces that involve more than one contact, or a joint."""

import math
from random import Random

import pytest
from mechanics import Bench, body, box, chain, circle, fixed, floor, joint
from pytest import approx

WEIGHTLESS = {"gravity": [0, 0]}


def ball(name, position, restitution=1, mass=1, **fields):
    return body(name, position, circle(0.5, restitution=restitution, friction=0, mass=mass), **fields)


@pytest.mark.parametrize("gap", [0, 0.001, 0.01, 0.1])
def test_a_row_of_balls_passes_a_blow_to_the_last(gap, unit):
    row = [ball(f"B{i}", (i * (1 + gap), 0)) for i in range(1, 6)]
    bench = Bench(ball("B0", (-1, 0), velocity=[5, 0]), *row, unit=unit, **WEIGHTLESS).step(60)
    assert [bench.velocity(f"B{i}")[0] for i in range(6)] == approx([0, 0, 0, 0, 0, 5], abs=0.02)


@pytest.mark.parametrize("lifted", [1, 2])
@pytest.mark.parametrize(("kind", "end"), [("revolute", "anchor"), ("distance", "anchor_b")])
def test_a_cradle_sends_out_as_many_balls_as_came_in(kind, end, lifted):
    entities = []
    for i in range(5):
        angle = 0.8 if i < lifted else 0
        entities += [
            ball(f"B{i}", (i - 4 * math.sin(angle), -4 * math.cos(angle))),
            joint(f"J{i}", kind, f"B{i}", **{end: [i, 0]}),
        ]
    bench = Bench(*entities).step(110)
    swings = [bench.position(f"B{i}")[0] - i for i in range(5)]
    assert swings == approx([0] * (5 - lifted) + [2.71] * lifted, abs=0.05)


def test_a_light_ball_on_a_heavy_one_leaves_at_three_times_the_speed(unit):
    bench = Bench(floor(), ball("Heavy", (0, 2.5), mass=100), ball("Light", (0, 3.5)), unit=unit)
    assert max(bench.step().velocity("Light")[1] for _ in range(60)) == approx(2.96 * math.sqrt(40), rel=0.01)


@pytest.mark.parametrize("mass", [0.1, 1, 10])
def test_a_crate_on_the_floor_is_as_good_as_the_floor(mass, unit):
    bench = Bench(floor(), body("Crate", (0, 0.5), box(2, 1, mass=1)), ball("Ball", (0, 3.5), 0.8, mass), unit=unit)
    assert max(bench.step().velocity("Ball")[1] for _ in range(60)) == approx(0.8 * math.sqrt(40), rel=0.01)


@pytest.mark.parametrize(
    ("kind", "fields", "rebound"),
    [
        ("weld", {}, 5),
        ("prismatic", {}, 5),
        ("revolute", {"limits": [0, 1]}, 5),
        ("revolute", {"motor": {"speed": 0, "max_force": 1e5}}, 5),
        ("revolute", {}, 0),  # Where it is hit, the rod answers like a mass of 1.
    ],
)
def test_a_joint_takes_its_share_of_a_bounce(kind, fields, rebound):
    rod = body("Rod", (1.5, 0), box(3, 0.1, mass=4 / 3))
    blow = ball("Ball", (2, 0.7), velocity=[0, -5])
    bench = Bench(rod, joint("J", kind, "Rod", anchor=[0, 0], **fields), blow, **WEIGHTLESS).step(8)
    assert bench.velocity("Ball") == approx([0, rebound], abs=0.05)


@pytest.mark.parametrize("slope", [0.1, 0.3, 1.5])
def test_a_ball_comes_straight_back_out_of_a_valley(slope, unit):
    valley = fixed("Valley", (0, 0), chain((-9, 9 * slope), (0, 0), (9, 9 * slope)))
    bench = Bench(valley, ball("Ball", (0, 3), velocity=[0, -5]), unit=unit, **WEIGHTLESS).step(45)
    assert bench.velocity("Ball") == approx([0, 5], abs=0.02)


def test_a_dense_gas_keeps_its_energy():
    dice, pen = Random(1), fixed("Pen", (0, 0), chain((-1, -1), (12, -1), (12, 12), (-1, 12), loop=True))
    balls = [
        ball(None, (i % 10 * 1.25, i // 10 * 1.25), velocity=[dice.uniform(-9, 9), dice.uniform(-9, 9)])
        for i in range(100)
    ]
    world = Bench(pen, *balls, **WEIGHTLESS).world
    before = (world.column("Body", "velocity") ** 2).sum()
    world.step(300)
    assert 0.9 < (world.column("Body", "velocity") ** 2).sum() / before < 1.01
