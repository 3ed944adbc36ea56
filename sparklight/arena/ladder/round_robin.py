"""Admits the bots, plays the matches that have no record yet, and writes the table and the page."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

from sparklight._state.problems import shown
from sparklight._state.values import to_integer
from sparklight.arena.config import refuse
from sparklight.arena.ladder import errands, store
from sparklight.arena.ladder.entrants import SUFFIXES, Entrant, find_entrants, passed_over
from sparklight.arena.ladder.page import ladder_page
from sparklight.arena.ladder.standings import standings
from sparklight.arena.ladder.store import Bout
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import Ruleset
from sparklight.arena.wasm import oversized
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.jobs import Lost, Spread, Workers, workers_for
from sparklight.reading import read_bytes, size_of
from sparklight.scenario.report import to_json
from sparklight.words import printable
from sparklight.world.arguments import absolute, checked, function, sequence

MOST_MATCHES = 100_000
_AT_ONCE = 2000  # A cluster keeps every replay in memory until it is fetched.
Tell = Callable[[str, Json], object]


def play_ladder(
    folder: str | os.PathLike[str],
    *,
    builtins: Sequence[str] = (),
    seed: int = 0,
    seeds: int = 3,
    ruleset: Ruleset | None = None,
    out: str | os.PathLike[str] = "sparklight-out",
    replays: bool = True,
    prune: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    tell: Tell = lambda kind, item: None,
) -> Json:
    """The command's report. `tell(kind, item)` hears each `refused`, the `plan`, and each `match` or `unfinished`."""
    ruleset, source, (home, page) = Ruleset() if ruleset is None else ruleset, absolute(folder), _places(absolute(out))
    if not isinstance(ruleset, Ruleset):
        refuse(f"ruleset must be a Ruleset, and not {shown(ruleset)}")
    function(tell, "tell")
    found = find_entrants(source, sequence(builtins, "builtins"))
    if os.path.realpath(source) == os.path.realpath(home / store.MODULES):
        refuse(f"{source} holds this ladder's own copies of its bots; choose another folder for the output")
    chosen = _seeds(seed, seeds, len(found))
    warnings = [f"{each} does not play, since it is in a sub-folder" for each in passed_over(source)]
    with workers_for(Spread(jobs, cluster, timeout)) as workers:
        entrants, refused = _admit(found, ruleset, home, workers)
        _need_two(source, entrants, refused, warnings)
        for each in refused:
            tell("refused", each)
        bouts = [Bout.of(sides, each, ruleset, home) for each in chosen for sides in _pairings(entrants)]
        results = {bout.key: kept for bout in bouts if (kept := bout.load())}
        due = [bout for bout in bouts if bout.key not in results or (replays and not results[bout.key]["replay"])]
        tell("plan", {"bots": len(entrants), "matches": len(bouts), "due": len(due)})
        unfinished: list[Json] = []
        for bout, result in _play(due, replays, workers):
            if isinstance(result, Lost):
                unfinished.append(bout.described() | result._asdict())
                tell("unfinished", unfinished[-1])
            else:
                results[bout.key] = result
                tell("match", bout.described() | result)

    matches = [bout.described() | results[bout.key] for bout in bouts if bout.key in results]
    ladder = {"passed": not refused and not unfinished, "standings": standings(entrants, matches), "refused": refused}
    ladder |= {"unfinished": unfinished, "sim_version": SIM_VERSION, "seeds": chosen, "ruleset": asdict(ruleset)}
    ladder |= {"matches": matches}
    store.write(home / "ladder.json", to_json(ladder, indent=2))
    store.write(page, ladder_page(ladder, "" if page.parent == home else f"{home.name}/"))
    this_run: Json = {"played": len(due) - len(unfinished), "reused": len(bouts) - len(due)}
    this_run["pruned"] = store.prune(home, _files_of(bouts)) if prune else 0
    return ladder | this_run | {"folder": str(home), "page": str(page), "warnings": warnings}


def _places(out: Path) -> tuple[Path, Path]:
    """The ladder's folder, and its page."""
    if out.suffix.lower() in (".html", ".htm") and not os.path.isdir(out):  # noqa: PTH112 - it never raises
        return out.parent / "ladder", out
    return out / "ladder", out / "ladder" / "ladder.html"


def _seeds(first: int, count: int, bots: int) -> list[int]:
    first, count = checked("seed", to_integer, first, 0, 2**64 - 1), checked("seeds", to_integer, count, 1, 2**64 - 1)
    if (matches := max(bots * (bots - 1), 2) * count) > MOST_MATCHES:
        message = f"a ladder has at most {MOST_MATCHES:,} matches, and these bots and seeds make {matches:,}"
        raise SparklightError("E_LIMIT", message)
    return [(first + each) % 2**64 for each in range(count)]


def _admit(found: list[Entrant], ruleset: Ruleset, home: Path, workers: Workers) -> tuple[list[Entrant], list[Json]]:
    entrants, reasons = [], dict[str, list[str]]()
    for entrant in found:
        try:
            data = _module_in(entrant.file) if entrant.file else None
        except SparklightError as error:
            data, reasons[entrant.name] = None, [error.message.replace(str(entrant.file), "it")]
        entrants.append(entrant if data is None else store.with_module(entrant, home, data))
    bots = [each for each in entrants if each.module]
    for bot, answer in zip(bots, workers.map([errands.inspection(each, ruleset) for each in bots]), strict=True):
        reasons[bot.name] = [f"it was not inspected: {answer.message}"] if isinstance(answer, Lost) else answer
    refused: list[Json] = [
        {**each.described(), "reasons": reasons[each.name]} for each in entrants if reasons.get(each.name)
    ]
    return [each for each in entrants if not reasons.get(each.name)], refused


def _module_in(file: Path) -> bytes:
    """One that is too large is neither read nor copied."""
    if reasons := oversized(size_of(file)):
        raise SparklightError("E_BOT", reasons[0])
    return read_bytes(file, "E_MATCH_IO")


def _need_two(source: Path, entrants: list[Entrant], refused: list[Json], warnings: list[str]) -> None:
    if len(entrants) < 2:
        hint = f"its bots are the built {' and '.join(SUFFIXES)} files directly in it, and --builtin adds more"
        lines = [f"a ladder needs two bots that may play, and has {len(entrants)} from {source}; {hint}"]
        lines += [printable(f"{each['file']} is refused: {reason}") for each in refused for reason in each["reasons"]]
        refuse("\n  ".join(lines + warnings))


def _pairings(entrants: list[Entrant]) -> Iterator[tuple[Entrant, Entrant]]:
    for first, second in combinations(entrants, 2):
        yield from ((first, second), (second, first))


def _play(bouts: list[Bout], replays: bool, workers: Workers) -> Iterator[tuple[Bout, Json | Lost]]:
    for start in range(0, len(bouts), _AT_ONCE):
        batch = bouts[start : start + _AT_ONCE]
        for bout, lost in zip(batch, workers.map([errands.playing(each, replays) for each in batch]), strict=True):
            yield bout, lost or bout.load() or Lost("E_MATCH_IO", "its record cannot be read back")


def _files_of(bouts: list[Bout]) -> Iterator[Path]:
    for bout in bouts:
        yield from (bout.record, bout.replay, *(each.module for each in bout.sides if each.module))
