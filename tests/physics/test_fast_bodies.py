import math
from random import Random

import pytest
from mechanics import Bench, body, box, capsule, chain, circle, fixed, floor, joint, polygon
from pytest import approx

SHOTS = {
    "circle": circle(0.05),
    "box": box(0.1, 0.1),
    "needle": box(1, 0.02),
    "capsule": capsule(0.04, 0.5),
    "triangle": polygon((-0.1, -0.1), (0.1, -0.1), (0, 0.2)),
    "compound": [circle(0.05, offset=[-0.2, 0]), box(0.1, 0.1, offset=[0.2, 0])],
}
STAR = [
    ((5 + 2 * (i % 2)) * math.cos(i * math.tau / 10), (5 + 2 * (i % 2)) * math.sin(i * math.tau / 10))
    for i in range(10)
]
SQUARE = [(-5, -5), (5, -5), (5, 5), (-5, 5)]
PENS = {
    "star-chain": ([fixed("Pen", (0, 0), chain(*STAR, loop=True))], STAR),
    "thin-walls": (
        [
            fixed(f"Wall{i}", place, box(10.02, 0.02), i * math.pi / 2)
            for i, place in enumerate([(0, 5), (5, 0), (0, -5), (-5, 0)])
        ],
        SQUARE,
    ),
    "kinematic": ([body("Pen", (0, 0), chain(*SQUARE, loop=True), type="kinematic")], SQUARE),
}


def is_inside(point, outline):
    crossings = 0
    for (x0, y0), (x1, y1) in zip(outline, [*outline[1:], outline[0]], strict=True):
        crossings += (y0 > point[1]) != (y1 > point[1]) and point[0] < x0 + (point[1] - y0) * (x1 - x0) / (y1 - y0)
    return crossings % 2 == 1


@pytest.mark.parametrize("shot", SHOTS)
@pytest.mark.parametrize("pen", PENS)
def test_nothing_gets_out_of_a_pen(pen, shot, unit):
    (walls, outline), dice, shots = PENS[pen], Random(1), []
    for i in range(60):
        start = (dice.uniform(-2, 2), dice.uniform(-2, 2))
        aim = outline[i % len(outline)] if i % 2 else (dice.uniform(-9, 9), dice.uniform(-9, 9))  # Half at corners.
        speed = dice.uniform(10, 400) / math.dist(start, aim)
        material = {"group": 1, "restitution": dice.choice([0, 0.5, 1]), "friction": dice.choice([0, 0.6])}
        shape = [part | material for part in SHOTS[shot]] if shot == "compound" else SHOTS[shot] | material
        motion = {"velocity": [(aim[k] - start[k]) * speed for k in (0, 1)], "angular_velocity": dice.uniform(-60, 60)}
        shots.append(body(f"S{i}", start, shape, dice.uniform(-3, 3), **motion))
    bench = Bench(*walls, *shots, unit=unit)
    bench.world.step(240)
    assert [i for i in range(60) if not is_inside(bench.position(f"S{i}"), outline)] == []


def test_a_fast_thin_paddle_hits_a_sleeping_ball(unit):
    paddle = body("Paddle", (-3.3, 0), box(0.05, 2), type="kinematic")
    bench = Bench(paddle, body("Ball", (0, 0), circle(0.1)), unit=unit, gravity=[0, 0]).step(60)
    assert not bench.get("Ball", "Body/awake")
    bench.set("Paddle", "Body/velocity", [90 * unit, 0])
    bench.step(10)
    assert bench.position("Ball")[0] > bench.position("Paddle")[0]
    assert bench.velocity("Ball")[0] == approx(90, rel=0.05)


@pytest.mark.parametrize(("bullet", "is_stopped"), [(True, True), (False, False)])
def test_only_a_bullet_is_swept_against_dynamic_bodies(bullet, is_stopped, unit):
    shot = body("Shot", (0, 0), circle(0.05), bullet=bullet, velocity=[300, 0])
    bench = Bench(shot, body("Plate", (7, 0), box(0.05, 2, mass=1000)), unit=unit, gravity=[0, 0]).step(10)
    assert (bench.position("Shot")[0] < bench.position("Plate")[0]) == is_stopped


def test_two_bullets_meet_head_on(unit):
    shots = [body(f"S{x}", (x, 0), circle(0.05, restitution=1), bullet=True, velocity=[-20 * x, 0]) for x in (-7, 7)]
    bench = Bench(*shots, unit=unit, gravity=[0, 0]).step(10)
    assert [*bench.velocity("S-7"), *bench.velocity("S7")] == approx([-140, 0, 140, 0], abs=0.1)


@pytest.mark.parametrize("sensor", ["gate", "shot"])
def test_a_sensor_that_is_crossed_within_a_step_is_entered_and_left(sensor, unit):
    gate = fixed("Gate", (7, 0), box(0.05, 2, sensor=sensor == "gate"))
    shot = body("Shot", (0, 0), circle(0.05, sensor=sensor == "shot"), velocity=[300, 0])
    bench = Bench(gate, shot, unit=unit, gravity=[0, 0]).step(5)
    assert [event.kind for event in bench.events] == ["sensor_enter", "sensor_exit"]
    assert bench.position("Shot")[0] == approx(25, abs=0.01)


def test_a_sensor_behind_a_wall_is_not_entered(unit):
    behind = fixed("Gate", (8, 0), box(0.05, 2, sensor=True))
    bench = Bench(
        behind, fixed("Wall", (7, 0), box(0.05, 2)), body("Shot", (0, 0), circle(0.05), velocity=[300, 0]), unit=unit
    )
    assert [event.kind for event in bench.step(3).events] == ["collision_begin"]
    assert bench.events[0].fields["speed"] == approx(300 * unit, rel=1e-3)


def test_speed_is_capped(unit):
    bench = Bench(body("It", (0, 0), circle(1), velocity=[3000, 4000]), unit=unit, gravity=[0, 0]).step(60)
    assert [*bench.velocity("It"), *bench.position("It")] == approx([240, 320, 240, 320], rel=1e-4)


@pytest.mark.parametrize("shape", [circle(0.5), circle(0.05), box(0.5, 0.5)], ids=["slow", "swept", "box"])
def test_a_perfect_bounce_never_climbs(shape, unit):
    bench = Bench(floor(), body("It", (0, 8), shape | {"restitution": 1}), unit=unit)
    heights = [bench.step().position("It")[1] for _ in range(1500)]
    assert max(heights) < 8.02
    assert max(heights[-200:]) > 7
    assert bench.get("It", "Transform/rotation") == approx(0, abs=1e-3)


def test_a_fast_body_passes_a_one_way_shelf_upwards_and_lands_on_it(unit):
    shelf = fixed("Shelf", (0, 3), chain((-2, 0), (2, 0), one_way=True))
    bench = Bench(shelf, body("It", (0, 0), circle(0.05), velocity=[0, 40]), unit=unit).step(60)
    assert (bench.velocity("It")[1], bench.events) == (approx(30, abs=0.01), [])
    assert bench.step(500).position("It") == approx([0, 3.05], abs=0.01)


@pytest.mark.parametrize("spin", [20, 60])
def test_a_driven_flipper_hits_a_bullet_that_is_at_rest(spin, unit):
    flipper = body("Flipper", (0, 0), box(2, 0.2, offset=[1, 0], density=25), -0.5)
    motor = {"speed": spin, "max_force": 1e5 * unit**4}
    hinge = joint("Hinge", "revolute", "Flipper", anchor=[0, 0], limits=[0, 1], motor=motor)
    ball = body("Ball", (1.5, 0.2), circle(0.1), bullet=True)
    assert Bench(flipper, hinge, ball, unit=unit, gravity=[0, 0]).step(10).velocity("Ball")[1] > 25


@pytest.mark.parametrize("motion", [{"angular_velocity": 3.8}, {"velocity": [25, -20]}], ids=["turning", "sliding"])
@pytest.mark.parametrize("bullet", [False, True])
def test_nothing_gets_out_of_a_moving_pen(motion, bullet, unit):
    pen = body("Pen", (0, 0), chain((-5, -5), (5, -5), (5, 5), (-5, 5), loop=True), type="kinematic", **motion)
    shapes = [box(0.1, 0.5), circle(0.15), capsule(0.08, 0.4)]
    shots = [
        body(f"B{i}", (i * 0.6 - 3.5, 0), shapes[i % 3], velocity=[50 * math.cos(i), 50 * math.sin(i)], bullet=bullet)
        for i in range(12)
    ]
    bench = Bench(pen, *shots, unit=unit).step(240)
    assert max(math.dist(bench.position("Pen"), bench.position(f"B{i}")) for i in range(12)) < math.hypot(5, 5)


def test_welded_bodies_keep_their_shape_in_a_hard_hit(unit):
    ends = [body(name, (x, 0), circle(0.2), velocity=[100, 0]) for name, x in [("Front", 1), ("Back", 0)]]
    parts = fixed("Wall", (8, 0), box(0.1, 9)), *ends, joint("Bar", "weld", "Front", "Back")
    bench = Bench(*parts, unit=unit, gravity=[0, 0])
    lengths = [math.dist(bench.step().position("Front"), bench.position("Back")) for _ in range(30)]
    assert lengths == approx([1] * 30, abs=0.15)
    assert bench.position("Front")[0] < 7.76
