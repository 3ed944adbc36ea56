"""Columns of random numbers, and generators made from a seed."""

import copy
import gc
import math

import pytest
from crowds.crowd_support import Ant, line
from world.world_support import fails

import sparklight as sl
from sparklight import dmath

DRAWS = [
    ("random",),
    ("range", -3, 0.7),
    ("below", 6),
    ("below", 3 << 61),  # A quarter of these need a second word.
    ("chance", 0.4),
    ("angle",),
    ("unit_vec2",),
    ("unit_vec3",),
    ("u64",),
]


def singly(world, entities, method, *arguments):
    values = [getattr(world.random.of(each), method)(*arguments) for each in entities]
    return [list(each) if method.startswith("unit") else each for each in values]


def at_once(world, entities, method, *arguments):
    return getattr(world.random.of_each(entities), method)(*arguments).tolist()


def played(ways):
    """What a system draws, when it takes these ways in turn."""
    drawn = []

    @sl.system
    def draw(world):
        ants = world.entities(Ant)
        for index, arguments in enumerate(DRAWS):
            drawn.append(ways[index % len(ways)](world, ants[index % 3 :: 1 + index % 2] + ants[:1], *arguments))
            world.remove(ants.pop(3))
            ants.append(world.spawn(None, [Ant()]))

    line(30, systems=[draw], seed=5).step(2)
    return drawn


@pytest.mark.parametrize("ways", [[at_once], [singly, at_once], [at_once, singly], [singly, singly, at_once]])
def test_a_column_and_an_entitys_stream_carry_each_other_on(ways):
    assert played(ways) == played([singly])


@pytest.mark.parametrize("draw", DRAWS)
def test_outside_a_system_each_request_starts_anew(draw):
    world = line(20)
    assert at_once(world, Ant, *draw) == at_once(world, Ant, *draw) == singly(world, world.entities(Ant), *draw)
    assert at_once(world, [], *draw) == []


def test_generators_can_be_held_across_requests_and_past_the_system():
    def run(in_a_column):
        held = []

        @sl.system
        def hold(world):
            held.append(world.random.of("Ant0"))
            held.append(world.random.of_each(Ant) if in_a_column else None)
            held.append(world.random.of("Ant1"))

        line(2, systems=[hold]).step()
        gc.collect()
        first, column, second = held
        return [column.u64().tolist() if in_a_column else [first.u64(), second.u64()], first.u64(), second.u64()]

    assert run(True) == run(False)


def splitmix64(state):
    while True:
        state = word = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


@pytest.mark.parametrize("seed", [0, 1234567, 2**64 - 1])
def test_a_seeded_generator_is_splitmix64(seed):
    dice, words = sl.Random(seed), splitmix64(seed)
    units = ((word >> 11) / 2**53 for word in words)
    for _ in range(50):
        assert copy.deepcopy(dice).u64() == dice.u64() == next(words)
        assert dice.random() == next(units)
        assert dice.range(-3, 5) == -3 + 8 * next(units)
        assert dice.chance(0.3) == (next(units) < 0.3)
        assert dice.angle() == math.tau * next(units)
        for n in (6, 3 << 62):
            assert dice.below(n) == next(word for word in words if word >= 2**64 % n) % n
        turn = math.tau * next(units)
        assert dice.unit_vec2() == (dmath.cos(turn), dmath.sin(turn))
        z, turn = 2 * next(units) - 1, math.tau * next(units)
        radius = math.sqrt(1 - z * z)
        assert dice.unit_vec3() == (radius * dmath.cos(turn), radius * dmath.sin(turn), z)


def test_an_entitys_numbers_follow_the_seed_and_the_frame_and_not_its_company():
    world, before = line(6), line(6).snapshot()
    first = at_once(world, Ant, "u64")
    assert at_once(world, ["Ant4", "Ant1"], "u64") == [first[4], first[1]]
    world.step()
    assert len({*first, *at_once(world, Ant, "u64"), *at_once(line(6, seed=1), Ant, "u64")}) == 18
    world.restore(before)
    assert at_once(world, Ant, "u64") == first


def test_bad_arguments_are_refused():
    column = line(1).random.of_each(Ant)
    for ask, bad in [(sl.Random, -1), (sl.Random, "a"), (column.below, 0), (column.below, 2**63), (column.chance, "")]:
        with fails("E_BAD_VALUE"):
            ask(bad)
