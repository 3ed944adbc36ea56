"""A* and flow fields on grids of costs."""

import math
import pickle
import random

import numpy as np
import pytest
from crowds import path_oracle
from world.world_support import fails

import sparklight as sl
from sparklight.game.crowds.memo import Memo


def middle(cell):
    return cell[0] + 0.5, -cell[1] - 0.5


@pytest.mark.parametrize("seed", range(40))
def test_routes_and_fields_have_the_oracles_costs_and_ties(seed):
    dice, diagonal = random.Random(seed), seed % 2 == 0
    kinds = dice.choice([[0, 1, 1, 1], [0, 1, 1, 2, 9, 255], [0, 3, 3, 3, 4], [1]])
    width, height = dice.randint(1, 11), dice.randint(1, 9)
    rows = [[dice.choice(kinds) for _ in range(width)] for _ in range(height)]
    cells = [(x, y) for y in range(height) for x in range(width)]
    goals = dice.choices(cells, k=dice.randint(1, 3))
    grid = sl.NavGrid(rows, diagonal=diagonal)
    assert [grid.center(cell) for cell in cells] == [middle(cell) for cell in cells]
    path_oracle.check(grid, rows, goals, diagonal)


def test_a_column_of_points_reads_as_each_one_does():
    grid = sl.NavGrid(["..#5", ".3#.", "...#"], origin=(-2, 1), cell_size=(1, 0.5), rotation=0.3)
    field = grid.flow_field(grid.center((0, 0)))
    points = np.random.default_rng(1).uniform(-3, 3, (400, 2)).astype(np.float32)
    assert set(grid.costs_at(points).tolist()) == {0, 1, 3, 5}
    assert grid.costs_at(points).tolist() == [grid.cost_at(each) for each in points]
    assert field.directions(points).tolist() == [list(field.direction(each)) for each in points]
    assert field.distances(points).tolist() == [-1 if (d := field.distance(each)) is None else d for each in points]
    assert field.directions([]).shape == (0, 2)


def test_no_corner_is_cut():
    assert sl.NavGrid([".#", "#."]).route(middle((0, 0)), middle((1, 1))) is None
    assert sl.NavGrid([".#", ".."]).route(middle((0, 0)), middle((1, 1))).cells == [(0, 0), (0, 1), (1, 1)]


def test_ties_go_to_the_cell_nearer_the_goal_and_then_to_the_first():
    assert sl.NavGrid(["...", "..."]).route(middle((0, 0)), middle((2, 1))).cells == [(0, 0), (1, 1), (2, 1)]
    ring = sl.NavGrid(["...", ".#.", "..."])
    assert (1, 0) in ring.route(middle((0, 1)), middle((2, 1))).cells
    ends = [middle((0, 0)), middle((2, 0))]
    assert ring.route(middle((1, 0)), ends).cells == ring.route(middle((1, 0)), ends[::-1]).cells == [(1, 0), (0, 0)]


def test_goals_that_are_blocked_or_outside_are_never_reached():
    grid = sl.NavGrid(["..#"])
    for goals in ([], middle((2, 0)), (9, 9)):
        assert grid.route(middle((0, 0)), goals) is None
        assert grid.flow_field(goals).distances([middle((0, 0)), middle((2, 0))]).tolist() == [-1, -1]
    assert grid.route((-1, 0), middle((0, 0))) is None
    assert grid.route(middle((0, 0)), [middle((2, 0)), middle((1, 0))]).cost == 10


def test_walking_along_a_field_reaches_the_goal_and_enters_no_wall():
    grid = sl.NavGrid(["....#...", ".##.#.#.", ".9#...#.", "..#9###.", "..#....."], cell_size=(2, 1))
    field = grid.flow_field(grid.center((5, 0)))
    points = np.random.default_rng(2).uniform((0, -5), (16, 0), (300, 2))
    points = points[grid.costs_at(points) > 0]
    for _ in range(400):
        points += 0.1 * field.directions(points)
        assert grid.costs_at(points).all()
    assert not field.distances(points).any()


def test_a_grid_can_be_placed_turned_and_laid_flat():
    turned = sl.NavGrid(["..", ".."], origin=(10, 0), cell_size=2, rotation=math.pi / 2)
    assert turned.center((1, 0)) == pytest.approx((11, 3))
    assert [turned.cell_at(each) for each in [(13, 1), (9, 1)]] == [(0, 1), None]
    flat = sl.NavGrid(["..", ".."], origin=(0, 5, 0))
    assert flat.route((0.5, 99, 0.5), (0.5, 0, 1.5)).points == [sl.Vec3(0.5, 5, 0.5), sl.Vec3(0.5, 5, 1.5)]
    assert flat.flow_field((0.5, 0, 1.5)).directions([(0.5, 0, 0.5)]).tolist() == [[0, 0, 1]]
    center = sl.NavGrid([".."], origin=(0, 0, 0), rotation=1).center((1, 0))
    assert center == pytest.approx(sl.Quat.from_axis_angle((0, 1, 0), 1) * sl.Vec3(1.5, 0, 0.5))


def test_costs_come_as_text_lists_or_arrays():
    spellings = [["# 2"], [[0, 1, 2]], [(0.0, 1, 2)], np.array([[0, 1, 2]]), [np.arange(3)]]
    for costs in (*spellings, np.array([[0.0, 1, 2]]), [b"\0\1\2"]):
        assert sl.NavGrid(costs).costs_at([middle((x, 0)) for x in range(3)]).tolist() == [0, 1, 2]


def test_a_changed_grid_finds_other_ways_and_leaves_the_first_alone():
    grid, ends = sl.NavGrid(["...", "..."]), (middle((0, 0)), middle((2, 0)))
    grid.route(*ends).cells.clear()
    assert grid.with_costs({(1, 0): 0}).route(*ends).cost == 40
    assert grid.route(*ends) == pickle.loads(pickle.dumps(grid)).route(*ends)
    assert grid.route(*ends).cells == [(0, 0), (1, 0), (2, 0)]


def test_equal_grids_share_what_they_have_found():
    first, second = (sl.NavGrid(["...", ".#."]).flow_field((0.2 + shift, -0.5)) for shift in (0, 0.5))
    assert first._distances is second._distances


def test_many_routes_push_out_no_field():
    grid = sl.NavGrid(np.ones((1024, 1024), np.uint8)).with_costs({(0, 1): 0, (1, 0): 0})
    field = grid.flow_field(middle((0, 0)))
    for column in range(2, 150):
        assert grid.route(middle((column, 0)), middle((column + 1, 0))).cost == 10
    assert grid.flow_field(middle((0, 0)))._distances is field._distances


def test_goals_come_in_any_collection():
    grid, ends = sl.NavGrid(["....."]), [middle((0, 0)), middle((4, 0))]
    for goals in (ends, set(ends), iter(ends), np.array(ends), [sl.Vec2(*end) for end in ends]):
        assert grid.flow_field(goals).distances([middle((x, 0)) for x in range(5)]).tolist() == [0, 10, 20, 10, 0]


def test_a_winding_way_costs_more_than_32_bits_hold():
    rows = np.full((1999, 1700), 255)
    rows[1::4, :-1] = rows[3::4, 1:] = 0
    grid, ends = sl.NavGrid(rows), (middle((0, 0)), middle((0, 1998)))
    assert grid.flow_field(ends[1]).distance(ends[0]) == 2550 * (1000 * 1699 + 1998) > 2**32


def test_the_memo_forgets_what_was_asked_longest_ago():
    memo, asked = Memo(20), []
    record = asked.append
    for key in "abacab":
        memo.call(record, (key,), lambda _: 10)
    assert asked == list("abcb")


@pytest.mark.parametrize(
    ("costs", "options", "code", "phrase"),
    [
        ([], {}, "E_BAD_VALUE", "at least one cell"),
        ("..#", {}, "E_BAD_VALUE", "expected a list"),
        (["..", "."], {}, "E_BAD_VALUE", "row 1 has 1"),
        (["..", ".é"], {}, "E_BAD_VALUE", "é"),
        ([[1, 256]], {}, "E_BAD_VALUE", "0 to 255"),
        (np.array([[1, -1]]), {}, "E_BAD_VALUE", "0 to 255"),
        (np.array([[1, 1], [1, math.inf]]), {}, "E_BAD_VALUE", "in row 1, expected a finite number"),
        (np.array([[math.nan]]), {}, "E_BAD_VALUE", "finite"),
        (np.array([[1], [1], [0.5]]), {}, "E_BAD_VALUE", "in row 2, expected an integer"),
        (np.broadcast_to(1.0, (10**5, 10**5)), {}, "E_LIMIT", "16,777,216"),
        ([[1.5]], {}, "E_BAD_VALUE", "integer"),
        ([3, 4], {}, "E_BAD_VALUE", "row 0"),
        (["." * 5000] * 5000, {}, "E_LIMIT", "16,777,216"),
        (["."], {"cell_size": 0}, "E_BAD_VALUE", "cell_size"),
        (["."], {"origin": (0, math.nan)}, "E_BAD_VALUE", "origin"),
        (["."], {"diagonal": "yes"}, "E_BAD_VALUE", "diagonal"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_grid_is_refused(costs, options, code, phrase):
    with fails(code, phrase):
        sl.NavGrid(costs, **options)


def test_bad_questions_are_refused():
    grid = sl.NavGrid([".."])
    for ask in (
        lambda: grid.route((0, 0, 0), (0, 0)),
        lambda: grid.flow_field(None),
        lambda: grid.center((2, 0)),
        lambda: grid.with_costs({(0, 0): 300}),
        lambda: grid.costs_at([1, 2]),
        lambda: grid.costs_at([(0, 0), (math.nan, 0)]),
    ):
        with fails("E_BAD_VALUE"):
            ask()
