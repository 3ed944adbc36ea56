"""Shares and orders of a query's entities."""

from collections import Counter

import numpy as np
import pytest
from crowds.crowd_support import Ant, crowd, line, numbers
from world.world_support import fails

import sparklight as sl


def visits(world_with, n, frames, **options):
    runs = []

    @sl.system(**options)
    def think(world):
        runs.append([entity.id for entity, _ in world.query(Ant).staggered(n)])

    world = world_with(systems=[think])
    for frame in range(frames):
        world.set("/paused", frame == 1)
        world.step()
    return runs, world.ids(Ant).tolist()


@pytest.mark.parametrize(("n", "options"), [(1, {}), (4, {}), (7, {}), (4, {"every": 2}), (3, {"while_paused": True})])
def test_each_round_visits_every_entity_once_and_in_even_shares(n, options):
    runs, ids = visits(lambda **more: line(200, **more), n, 20, **options)
    assert sorted(each for run in runs[:n] for each in run) == ids
    assert runs[n:] == runs[:-n]
    assert all(run == sorted(run) and len(run) == pytest.approx(200 / n, rel=0.2) for run in runs)


def test_births_and_deaths_do_not_move_the_others_turns():
    world, seen = line(60), Counter()
    lasting = set(world.ids(Ant).tolist()[30:])
    for frame in range(10):
        world.remove(f"Ant{frame}")
        if frame % 3 == 0:
            world.spawn(None, [Ant()])
        seen.update(world.query(Ant).staggered(5).ids().tolist())
        world.step()
    assert {seen[each] for each in lasting} == {2}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_orders_of_position_equal_a_stable_sort(dimensions):
    points = np.random.default_rng(0).choice([-1e5, -1.5, -0.0, 0.0, 1e-20, 1.5, 7], (150, dimensions))
    world, points = crowd(points, dimensions), points.astype(np.float32).astype(float).tolist()
    center = (0.3, -1, 2)[:dimensions]

    def ranked(key):
        return sorted(range(150), key=lambda index: key(points[index]))

    assert numbers(world.query(Ant).by_position()) == ranked(tuple)
    assert numbers(world.query(Ant).by_position("y")) == ranked(lambda at: at[1])
    assert numbers(world.query(Ant).by_position("-y", "x")) == ranked(lambda at: (-at[1], at[0]))
    by_distance = ranked(lambda at: sum((a - b) * (a - b) for a, b in zip(at, center, strict=True)))
    assert numbers(world.query(Ant).by_distance(center)) == by_distance


def test_a_derived_query_has_what_was_left_and_uses_nothing_up():
    world = line(5)
    query = world.query(Ant, sl.Transform)
    next(query)
    world.remove("Ant2")
    backward = query.by_position("-x")
    world.remove("Ant4")
    assert backward.ids().tolist() == [world.entity(name).id for name in ("Ant3", "Ant1")]
    assert [(ant.food, transform.position.x) for _, ant, transform in backward] == [(3, 3), (1, 1)]
    assert numbers(query) == [1, 3]


def test_bad_shares_and_orders_are_refused():
    world = line(1)
    query = world.query(Ant)
    for ask, bad in [(query.staggered, 0), (query.staggered, 1.5), (query.by_position, "z"), (query.by_distance, (1,))]:
        with fails("E_BAD_VALUE", ask.__name__):
            ask(bad)
    world.spawn("Idea", [Ant()])
    with fails("E_PATH_NOT_FOUND", "Idea"):
        world.query(Ant).by_position()
