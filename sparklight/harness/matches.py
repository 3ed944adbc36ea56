"""The arena's cases. A match's hash covers all of its past, so a digest need not look at every tick."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from sparklight import arena
from sparklight.harness.case import EndlessCase

PINS = Path(arena.__file__).with_name("pins.json")


def played(fixture: str, stride: int, threads: int) -> Iterator[arena.Match]:
    match = arena.Match(arena.fixture(fixture))
    while True:
        match.step(1 if match.is_over else stride)
        yield match


def generated(threads: int) -> Iterator[arena.Match]:
    for seed in count():
        match = arena.Match(arena.random_config(seed))
        while not match.is_over:
            match.step(25)
            yield match


def digests_of(seeds: Iterable[int]) -> dict[int, str]:
    return {seed: arena.Match(arena.random_config(seed)).play() for seed in seeds}


def disagreements(matches: int) -> list[str]:
    """Plays so many generated matches here, and then in two processes at once, one of which goes backwards."""
    from sparklight.jobs import Lost, Spread, Task, workers_for

    seeds, faults = range(matches), []
    ours = digests_of(seeds)
    with workers_for(Spread(jobs=2)) as workers:
        for theirs in workers.map([Task(f"{__name__}:digests_of", (each,)) for each in (seeds, seeds[::-1])]):
            if isinstance(theirs, Lost):
                faults.append(theirs.message)
            else:
                faults += [f"random_config({k}): {ours[k]} against {theirs[k]}" for k in seeds if ours[k] != theirs[k]]
    return faults


def tick_by_tick() -> Iterator[EndlessCase]:
    """The fixtures as `arena test` pins them: a frame is a tick, and each ends where its match does."""
    for name in arena.FIXTURES:
        match = arena.Match(arena.fixture(name))
        match.play()
        yield EndlessCase(name, partial(played, name, 1), match.tick)


CASES = (
    *(EndlessCase(f"arena-{name}", partial(played, name, 500), 240) for name in arena.FIXTURES),
    EndlessCase("arena-generated", generated, 1500),
)
