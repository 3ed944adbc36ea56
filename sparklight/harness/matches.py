"""The arena's cases. A match's hash covers all of its past, so a digest need not look at every tick."""

from collections.abc import Iterator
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
