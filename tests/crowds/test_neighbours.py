"""The spatial grid, against looking at every pair."""

import math

import numpy as np
import pytest
from crowds.crowd_support import Ant, crowd, line
from world.world_support import DISC, fails, unchanged

import sparklight as sl

LAYOUTS = {
    "even": lambda dice, shape: dice.uniform(-8, 8, shape),
    "lattice": lambda dice, shape: dice.integers(-3, 4, shape),
    "strays": lambda dice, shape: dice.normal(0, 1, shape) * np.where(dice.random((shape[0], 1)) < 0.05, 2e5, 1),
    "two camps": lambda dice, shape: dice.normal(0, 1, shape) + 5e5 * dice.integers(0, 2, (shape[0], 1)),
    "a line": lambda dice, shape: dice.uniform(-50, 50, shape) * np.eye(shape[1])[1],
    "one spot": lambda dice, shape: np.ones(shape),
}


def squares(centers, positions):
    gaps = positions[None].astype(np.float64) - centers.astype(np.float32)[:, None]
    return sum(gaps[..., axis] * gaps[..., axis] for axis in range(gaps.shape[2]))


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_answer_equals_brute_force(layout, dimensions):
    dice = np.random.default_rng(3)
    world = crowd(LAYOUTS[layout](dice, (120, dimensions)), dimensions)
    grid = world.spatial_grid(Ant)
    ants, own = world.entities(grid.ids), squares(grid.positions, grid.positions)
    assert grid.positions.tolist() == world.column(sl.Transform, "position", Ant).tolist()
    np.fill_diagonal(own, np.nan)
    points = np.concatenate([LAYOUTS[layout](dice, (20, dimensions)), dice.normal(0, 30, (20, dimensions))])
    askers = [(None, ants, own), (grid.ids[::-7], ants[::-7], own[::-7])]
    for around, centers, table in [*askers, (points, points, squares(points, grid.positions))]:
        for radius in (0, 0.01, 1, 2.5, 40, math.inf):
            near = table <= radius * radius
            ranked = [sorted(np.flatnonzero(hits), key=row.__getitem__) for row, hits in zip(table, near, strict=True)]
            assert grid.counts(radius, around).tolist() == near.sum(axis=1).tolist()
            assert np.array_equal(grid.pairs(radius, around), np.nonzero(near))
            assert grid.nearest_rows(radius, around).tolist() == [rows[0] if rows else -1 for rows in ranked]
            for center, rows in list(zip(centers, ranked, strict=True))[::9]:
                assert grid.within(center, radius) == [ants[row] for row in rows]
                assert grid.nearest(center, radius) == (ants[rows[0]] if rows else None)


@pytest.mark.parametrize("count", [0, 1])
def test_a_grid_of_none_or_one(count):
    grid = line(count).spatial_grid(Ant)
    assert (len(grid), grid.counts(5).tolist(), grid.nearest_rows().tolist()) == (count, [0] * count, [-1] * count)
    assert grid.nearest_rows(around=[(3, 4)]).tolist() == [count - 1]
    assert len(grid.within((3, 4), 5)) == count


def test_one_crowd_can_ask_about_another():
    world = line(6)
    ants = world.ids(Ant)
    grid = world.spatial_grid(ants[:2])
    assert grid.counts(1, around=Ant).tolist() == [1, 1, 1, 0, 0, 0]
    assert grid.nearest_rows(around=world.query(Ant).by_position("-x")).tolist() == [1, 1, 1, 1, 0, 1]


def test_a_grid_keeps_its_moment_and_a_new_one_follows_the_world():
    world = line(4)
    before, old = world.snapshot(), world.spatial_grid(Ant)
    with unchanged(world):
        assert world.spatial_grid(Ant)._points is old._points
    world.entity("Ant3")[sl.Transform].position = (0, 0.5)
    assert world.spatial_grid(Ant).nearest("Ant0").name == "Ant3"
    assert old.nearest("Ant0").name == "Ant1"
    world.remove("Ant1")
    world.spawn("Heir", [sl.Transform(position=(2, 0))])
    assert old.nearest("Ant0").name == "Ant2"
    assert [each.name for each in old.within("Heir", 1)] == ["Ant2", "Ant3"]
    world.restore(before)
    assert world.spatial_grid(Ant).nearest("Ant0").name == "Ant1"


def test_an_entity_with_a_list_of_colliders_is_there_once():
    world = sl.World()
    world.spawn(None, {"Collider": [DISC, DISC]})
    assert len(world.spatial_grid(sl.Collider)) == 1


def test_bad_questions_are_refused():
    world = line(2)
    grid = world.spatial_grid(Ant)
    for ask in (
        lambda: grid.within((0, 0), -1),
        lambda: grid.counts(math.nan),
        lambda: grid.nearest((0, 0, 0)),
        lambda: grid.counts(1, [(0, math.inf)]),
        lambda: grid.counts(1, np.zeros(2)),
        lambda: world.spatial_grid(["Ant0", "Ant0"]),
    ):
        with fails("E_BAD_VALUE"):
            ask()
    world.spawn("Idea", [Ant()])
    with fails("E_PATH_NOT_FOUND", "Idea", "no Transform"):
        world.spatial_grid(Ant)
