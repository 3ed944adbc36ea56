import math
from random import Random

import pytest
from mechanics import Bench, body, box, capsule, chain, circle, fixed, floor, polygon
from pytest import approx

import sparklight as sl
from sparklight._physics.d2.outline import convex_parts, polygon_ring

ELL = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
# Mass, centre and inertia, from the textbook.
SOLIDS = {
    "box": (box(2, 3, density=2), 12, [0, 0], 13),
    "disc": (circle(2, offset=[1, 0]), 4 * math.pi, [1, 0], 8 * math.pi),
    "capsule": (capsule(1, 2), 4 + math.pi, [0, 0], 8 / 3 + 1.5 * math.pi + 8 / 3),
    "triangle": (polygon((0, 0), (0, 3), (3, 0)), 4.5, [1, 1], 4.5),
    "concave": (polygon(*ELL), 3, [5 / 6, 5 / 6], 11 / 6),
    "closed-twice": (polygon(*ELL, ELL[0]), 3, [5 / 6, 5 / 6], 11 / 6),
    "compound": ([box(2, 1, offset=[1, 0.5]), box(1, 1, offset=[0.5, 1.5])], 3, [5 / 6, 5 / 6], 11 / 6),
    "given-mass": (box(2, 2, mass=3, rotation=1), 3, [0, 0], 2),
    "rod": (chain((0, 0), (2, 0), (6, 0), mass=4), 4, [3, 0], 12),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_mass_centre_and_inertia(name):
    shape, mass, center, inertia = SOLIDS[name]
    found = Bench(body("It", (5, 5), shape, 0.3)).get("It", "Body")
    assert [found["mass"], *found["center_of_mass"], found["inertia"]] == approx([mass, *center, inertia], abs=1e-5)


def test_a_body_turns_about_the_centre_that_it_is_given():
    bench = Bench(body("It", (0, 0), box(1, 1), center_of_mass=[2, 0], angular_velocity=math.pi), gravity=[0, 0])
    assert bench.step(60).position("It") == approx([4, 0], abs=1e-4)
    bench.set("It", "Body/center_of_mass", None)
    assert bench.get("It", "Body/center_of_mass") == [0, 0]


def area(points):
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(points, [*points[1:], points[0]], strict=True)) / 2


@pytest.mark.parametrize("seed", range(30))
def test_a_concave_outline_is_cut_into_convex_parts_of_the_same_area(seed):
    dice = Random(seed)
    if seed % 2:  # A skyline on a grid, where many corners line up.
        heights = [dice.randint(1, 4) for _ in range(dice.randint(2, 25))]
        points = [(0, 0), *[(x + k, h) for x, h in enumerate(heights) for k in (0, 1)], (len(heights), 0)]
    else:
        count = dice.randint(4, 120)
        spokes = [(dice.uniform(1, 5) if seed % 4 else 5, math.tau * i / count) for i in range(count)]
        points = [(r * math.cos(a), r * math.sin(a)) for r, a in spokes]
    parts = convex_parts(polygon_ring(points))
    assert sum(map(area, parts)) == approx(abs(area(points)))
    for part in parts:
        assert len(part) <= 32
        assert all(area([part[i - 2], part[i - 1], part[i]]) > 0 for i in range(len(part)))


RESTING = [(box(1, 0.6), 0.3), (circle(0.4), 0.4), (capsule(0.2, 1, rotation=math.pi / 2), 0.2), (polygon(*ELL), 0)]


@pytest.mark.parametrize(("shape", "height"), RESTING)
@pytest.mark.parametrize(
    "ground",
    [box(8, 2, offset=[0, -1]), chain((4, 0), (-4, 0)), capsule(0.5, 8, offset=[0, -0.5], rotation=math.pi / 2)],
    ids=["box", "chain", "capsule"],
)
def test_every_shape_rests_on_every_other_and_sleeps(ground, shape, height, unit):
    bench = Bench(fixed("Ground", (0, 0), ground), body("It", (0, 2), shape), unit=unit).step(120)
    assert bench.position("It") == approx([0, height], abs=0.006)
    assert not bench.get("It", "Body/awake")
    assert bench.count("collision_begin") == 1


def test_a_chain_is_solid_from_below_too(unit):
    bench = Bench(
        fixed("Roof", (0, 2), chain((-2, 0), (2, 0))), body("It", (0, 0), box(1, 1)), unit=unit, gravity=[0, 9]
    )
    assert bench.step(90).position("It") == approx([0, 1.5], abs=0.005)


@pytest.mark.parametrize(
    ("first", "second", "meet"),
    [
        ({"group": 3}, {"group": 3}, False),
        ({"group": -3}, {"group": -3}, False),
        ({"group": 3}, {"group": 4}, True),
        ({"layer": 2}, {"mask": 1}, False),
        ({"layer": 6}, {"mask": 4}, True),
        ({"enabled": False}, {}, False),
        ({"sensor": True}, {}, False),
    ],
)
def test_filters(first, second, meet):
    bench = Bench(floor(**first), body("It", (0, 1), box(1, 1, **second))).step(60)
    assert (bench.position("It")[1] > 0.49) == meet


@pytest.mark.parametrize("speed", [2, 0.02])
def test_a_belt_carries_what_lies_on_it(speed, unit):
    bench = Bench(floor(surface_velocity=[speed, 0]), body("It", (0, 0.5), box(1, 1)), unit=unit).step(180)
    assert bench.velocity("It") == approx([speed, 0], abs=1e-3)


def test_a_turned_one_way_collider_is_solid_on_its_own_upper_side(unit):
    gate = fixed("Gate", (0, 0), box(4, 0.2, one_way=True), math.pi / 2)  # Its +y side faces left.
    balls = body("Left", (-2, 1), circle(0.3), velocity=[3, 0]), body("Right", (2, -1), circle(0.3), velocity=[-3, 0])
    bench = Bench(gate, *balls, unit=unit, gravity=[0, 0]).step(80)
    assert [bench.position("Left")[0], bench.position("Right")[0]] == approx([-0.4, -2], abs=0.01)
    assert [event.fields["b"] for event in bench.events] == ["Left"]


BAD_OUTLINES = {
    "3 different points": polygon((0, 0), (1, 1), (1, 1)),
    "one line": polygon((0, 0), (1, 1), (3, 3)),
    "crosses": polygon((0, 0), (2, 2), (2, 0), (0, 2)),
    "touches": polygon((0, 0), (4, 0), (4, 4), (2, 0), (0, 4)),
    "doubles back": polygon((0, 0), (4, 0), (2, 0), (2, 2)),
    "2 different points": chain((1, 1), (1, 1)),
    "looped": chain((0, 0), (1, 1), loop=True),
}


@pytest.mark.parametrize("words", BAD_OUTLINES)
def test_a_bad_outline_is_refused_with_its_path_and_cause(words):
    world = Bench(floor()).world
    before = world.hash()
    with pytest.raises(sl.SparklightError, match=words) as caught:
        world.set("/entities/Floor/Collider", BAD_OUTLINES[words])
    assert (caught.value.code, caught.value.path) == ("E_BAD_VALUE", "/entities/Floor/Collider/points")
    assert world.hash() == before


def test_a_polygon_with_too_many_points_is_refused():
    ring = [(math.cos(i / 200), math.sin(i / 200)) for i in range(1025)]
    with pytest.raises(sl.SparklightError) as caught:
        Bench(fixed("It", (0, 0), polygon(*ring)))
    assert caught.value.code == "E_LIMIT"


@pytest.mark.parametrize(("speed", "height"), [(5.5, 1), (7, 3.1)], ids=["half", "whole"])
def test_a_compound_passes_a_one_way_shelf_as_a_whole(speed, height, unit):
    halves = [box(1, 1, offset=[0, 0.5]), box(1, 1, offset=[0, -0.5])]
    jumper = body("It", (0, 1), halves, velocity=[0, speed], fixed_rotation=True)
    bench = Bench(floor(), fixed("Shelf", (0, 2), box(10, 0.2, one_way=True)), jumper, unit=unit).step(200)
    assert bench.position("It")[1] == approx(height, abs=0.01)


def test_the_cuts_in_a_concave_one_way_polygon_hold_nothing(unit):
    cup = polygon((-2, 0), (2, 0), (2, 2), (1, 2), (1, 1), (-1, 1), (-1, 2), (-2, 2), one_way=True)
    jumper = body("It", (1.5, 0.2), circle(0.2), velocity=[0, 8.3])
    bench = Bench(floor(), fixed("Cup", (0, 2), cup), jumper, unit=unit).step(200)
    assert bench.position("It") == approx([1.5, 0.2], abs=0.01)
