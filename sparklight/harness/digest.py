"""The table of built-in cases, choosing cases, and taking their digests."""

import os
import re
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from typing import NamedTuple

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._state.problems import shown
from sparklight._state.values import to_integer, to_text
from sparklight.errors import SparklightError
from sparklight.harness import fuzz as fuzzing
from sparklight.harness import game, matches, maths, pictures, racing, stages, toys
from sparklight.harness.case import Case, EndlessCase, Hashed, Observer
from sparklight.seals import chain_digest
from sparklight.words import suggest
from sparklight.world import arguments

MAX_FUZZ = 100_000

BUILT_IN = (
    EndlessCase("2d", partial(stages.pile, 2), 600),
    EndlessCase("3d", partial(stages.pile, 3), 400),
    EndlessCase("crowd-2d", partial(stages.crowd, 2), 200),
    EndlessCase("crowd-3d", partial(stages.crowd, 3), 150),
    EndlessCase("ragdoll", stages.ragdolls, 400),
    EndlessCase("vehicle", stages.vehicle, 600),
    EndlessCase("scripts", game.sparks, 500),
    EndlessCase("dmath", maths.results, 3000),
    EndlessCase("pixels-2d", partial(pictures.plain, 2), pictures.FRAMES),
    EndlessCase("pixels-3d", partial(pictures.plain, 3), pictures.FRAMES),
    EndlessCase("textures-2d", partial(pictures.textured, 2), pictures.FRAMES, needs=("numpy", "PIL.Image")),
    EndlessCase("textures-3d", partial(pictures.textured, 3), pictures.FRAMES, needs=("numpy", "PIL.Image")),
    EndlessCase("animation-2d", partial(toys.animated, 2), pictures.FRAMES),
    EndlessCase("animation-3d", partial(toys.animated, 3), pictures.FRAMES),
    EndlessCase("tiles", toys.maze, 300),
    EndlessCase("ui", toys.menu, pictures.FRAMES, needs=("numpy", "PIL.Image")),
    *matches.CASES,
    # Its hashes follow the protocol's timing too, which may change with no new `sim_version`.
    EndlessCase("racing", racing.race, 240, pinned=False),
)


class Digest(NamedTuple):
    """A case's chain digest, or why it was skipped. `str` gives its line."""

    label: str
    chain: str | None
    skipped: str | None = None

    def __str__(self) -> str:
        return f"{self.label} {self.chain or f'skipped ({self.skipped})'}"


class _Unreadable(NamedTuple):
    """Stands for the scenarios where the runner's packages are missing."""

    label: str = "scenarios"
    needs: tuple[str, ...] = ("blake3", "msgspec", "numpy")

    def play(self, observe: Observer, threads: int) -> None:
        raise SparklightError("E_SCENARIO_IO", f"reading scenarios {obstacle(self)}")


def find_cases(
    labels: Iterable[str] = (), *, fuzz: int = 0, scenarios: Iterable[str | os.PathLike[str]] = ()
) -> list[Case]:
    """The built-in cases, `fuzz` generated scenes and the scenarios in some paths; or only those with these labels.

    A label may end in `*`. A generated scene can be named whatever `fuzz` is, and a scenario by its bare name.
    """
    fuzz = arguments.checked("fuzz", to_integer, fuzz, -(2**63), 2**63)
    if not 0 <= fuzz <= MAX_FUZZ:
        raise SparklightError("E_LIMIT" if fuzz > 0 else "E_BAD_VALUE", f"fuzz must be from 0 to {MAX_FUZZ:,}")
    cases: list[Case] = [*BUILT_IN, *map(_fuzz_case, range(fuzz))]
    paths = (scenarios,) if isinstance(scenarios, (str, os.PathLike)) else arguments.sequence(scenarios, "scenarios")
    if paths and obstacle(_Unreadable()):
        cases.append(_Unreadable())
    elif paths:
        from sparklight.harness.scenarios import scenario_cases

        with DefaultFloatMode():
            cases += scenario_cases(paths)
    listed = [labels] if isinstance(labels, str) else arguments.sequence(labels, "labels")
    wanted = [arguments.checked("labels", to_text, each) for each in listed]
    return list({case.label: case for label in wanted for case in _matching(label, cases)}.values()) or cases


def _fuzz_case(seed: int) -> Case:
    return EndlessCase(f"fuzz-{seed}", partial(fuzzing.generated, seed), fuzzing.FRAMES, pinned=False)


def _matching(label: str, cases: list[Case]) -> list[Case]:
    if seed := re.fullmatch(r"fuzz-([0-9]{1,18})", label):
        return [_fuzz_case(int(seed[1]))]
    for name in (label, f"scenario/{label}"):
        if found := [c for c in cases if c.label == name or (name.endswith("*") and c.label.startswith(name[:-1]))]:
            return found
    if _Unreadable() in cases:  # The label may be a scenario's.
        return [_Unreadable()]
    hint = suggest(label, [case.label for case in cases]) or "; a scenario's label needs its path too"
    raise SparklightError("E_BAD_VALUE", f'no case has the label "{label}"{hint}')


def obstacle(case: Case) -> str | None:
    """Why the case cannot run here, if it cannot."""
    if not hasattr(case, "needs"):
        raise SparklightError("E_BAD_VALUE", f"a case is one of those that find_cases gives, not {shown(case)}")
    missing = []
    for module in case.needs:
        try:
            import_module(module)
        except ImportError:
            missing.append(module.partition(".")[0])
    return f"needs {', '.join(missing)}" if missing else None


def run_case(case: Case, *, threads: int = 1, observe: Observer | None = None) -> Digest:
    """Plays a case from its start. `observe` is given its state after each frame."""
    if reason := obstacle(case):
        return Digest(case.label, None, reason)
    if observe is not None:
        arguments.function(observe, "observe")
    hashes: list[int] = []

    def record(state: Hashed) -> None:
        hashes.append(int(state.hash(), 16))
        if observe:
            observe(state)

    with DefaultFloatMode():
        case.play(record, threads)
    return Digest(case.label, chain_digest(hashes))
