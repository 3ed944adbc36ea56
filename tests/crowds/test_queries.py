"""Shares and orders of a query's entities."""

from collections import Counter

import numpy as np
import pytest
from crowds.crowd_support import Ant, crowd, line, numbers
from world.world_support import fails, future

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


@pytest.mark.parametrize("n", [1, 2, 3, 60, 997, 1_000_000])
def test_a_share_follows_from_the_slot_and_the_frame(n):
    world = line(800)
    shares = {each: (each + (each // n * 0x9E3779B9 % 2**32 * n >> 32)) % n for each in world.ids(Ant).tolist()}
    for frames in (0, 1, 58, 941):
        world.step(frames)
        due = [each for each, share in shares.items() if share == world.frame % n]
        assert world.query(Ant).staggered(n).ids().tolist() == due


@pytest.mark.parametrize(("n", "group"), [(2, 2), (2, 8), (3, 2), (3, 27), (4, 5), (4, 64)])
def test_shares_are_even_where_entities_were_spawned_in_groups(n, group):
    world = sl.World(components=[Ant])
    for index in range(120 * group):
        world.spawn(None, [] if index % group else [Ant()])
    sizes = [world.step() or len(world.query(Ant).staggered(n)) for _ in range(n)]
    assert sizes == pytest.approx([120 / n] * n, rel=0.25)


def test_a_restored_world_takes_up_the_round_where_it_was():
    @sl.system
    def feed(world):
        for _, ant in world.query(Ant).staggered(7):
            ant.food = 2 * ant.food + world.frame

    world, other = line(30, systems=[feed]), line(30, systems=[feed])
    world.step(3)
    other.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    assert future(other, 10) == future(world, 10)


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
