"""`check`: plays a scenario in every way that must not matter, and explains the first difference of each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from sparklight import simd
from sparklight.errors import SparklightError
from sparklight.harness.causes.contrast import Reference, Variant, described
from sparklight.harness.causes.probe import Way
from sparklight.harness.causes.runs import SAME_HASH_SEED
from sparklight.jobs import Lost, Spread, Task, workers_for
from sparklight.scenario.assertions.determinism import Mode
from sparklight.scenario.entries import Entry
from sparklight.scenario.options import Options
from sparklight.scenario.report import LoadError
from sparklight.scenario.suite import FilePath, Named, find_entries, with_names
from sparklight.storage.differences import Difference
from sparklight.words import suggest
from sparklight.world import World

Json = dict[str, Any]
MODES: tuple[str, ...] = get_args(Mode)
_HASH_SEEDS, _THREADS, _COPIES = (1, 2, 3, 4), (2, 3), 4


def _variants(mode: str, entry: Entry, simulation: Any) -> list[Variant] | str:
    """Or else why there are none."""
    if mode in ("threads", "simd") and not isinstance(simulation, World):
        return f"a {type(simulation).__name__} is no World"
    if mode == "rollback" and (lacked := [each for each in ("snapshot", "restore") if not hasattr(simulation, each)]):
        return f"{type(simulation).__name__} lacks `{lacked[0]}`"
    paths = [each for each in simd.AVAILABLE if each != simd.SELECTED]
    return {
        "twice": [Variant(mode, "the second run in one process", before=(entry,))],
        "hash_seed": [
            Variant(mode, f"PYTHONHASHSEED={n}", environment={"PYTHONHASHSEED": str(n)}) for n in _HASH_SEEDS
        ],
        "threads": [Variant(mode, f"{count} threads", Way(threads=count)) for count in _THREADS],
        "simd": [Variant(mode, f"the {path} kernels", environment={"SPARKLIGHT_SIMD": path}) for path in paths],
        "concurrent": [Variant(mode, f"{_COPIES} at once, on threads", Way(copies=_COPIES))],
        "rollback": [Variant(mode, "each frame run, taken back and run again", Way(rolls_back=True))],
    }[mode] or "this build has one SIMD path"


def check_here(entry: Entry, modes: Sequence[str], folder: Path) -> Json:
    """In a fresh process."""
    try:
        reference = Reference(entry, None)
    except SparklightError as error:
        return {"error": [error.code, error.message]}
    result: Json = {"frames": len(reference.moments) - 2, "findings": [], "skipped": []}
    for mode in modes:
        variants = _variants(mode, entry, reference.simulation)
        if isinstance(variants, str):
            result["skipped"].append({"mode": mode, "reason": variants})
        elif finding := next(filter(None, (reference.contrast(each, folder / mode) for each in variants)), None):
            result["findings"].append(
                {key: value for key, value in finding.items() if key not in ("inherited", "causes")}
            )
    if (stop := reference.moments[-1].ending) and not result["findings"]:
        return {
            "error": [
                stop.split()[0].rstrip(":"),
                f"every run stops after {result['frames']} frames, so it is not checked: {stop}",
            ]
        }
    return result


def _task(entry: Entry, modes: Sequence[str], folder: Path, is_far: bool = False) -> Task:
    reads = entry.folders() if is_far else ()
    return Task(f"{__name__}:check_here", (entry, tuple(modes), folder), reads, (folder.parent,), SAME_HASH_SEED)


def _of_loss(lost: Lost) -> Json:
    finding = {"mode": "plain", "detail": "a plain run", "divergence": Difference(None, note=lost.message).as_json()}
    return {"frames": 0, "findings": [finding | {"system": None, "cause": None, "globals": []}], "skipped": []}


def check_steps(file: Path, steps: int, modes: Sequence[str] | None, folder: Path) -> tuple[list[Json], list[Json]]:
    """For the `deterministic` assertion: the findings, and the modes that were skipped."""
    with workers_for(Spread()) as workers:
        [result] = workers.map([_task(Entry(file, step_limit=steps), modes or MODES, folder)])
    result = _of_loss(result) if isinstance(result, Lost) else result
    if "error" in result:
        raise SparklightError(*result["error"])
    return result["findings"], result["skipped"]


def check(
    paths: FilePath | Iterable[FilePath],
    *,
    modes: Sequence[str] = (),
    frames: int | None = None,
    out: FilePath = "sparklight-out",
    jobs: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    tell: Callable[[Json | LoadError], object] = lambda each: None,
) -> Json:
    """The command's report. `tell` hears of each scenario as it ends."""
    for mode in modes:
        if mode not in MODES:
            raise SparklightError(
                "E_BAD_VALUE", f'there is no mode "{mode}"{suggest(mode, MODES)}; there are {", ".join(MODES)}'
            )
    options = Options(out=out)
    named = with_names(find_entries(paths, None, options))
    runnable = [each for each in named if isinstance(each, Named)]
    chosen = [each for each in MODES if each in modes or not modes]
    tasks = [
        _task(entry._replace(frame_limit=frames), chosen, options.out / name, bool(cluster)) for entry, name in runnable
    ]
    report: Json = {"passed": True, "findings": [], "scenarios": [], "load_errors": []}
    with workers_for(Spread(jobs, cluster, timeout)) as workers:
        results = workers.map(tasks)
        for each in named:
            result = each if isinstance(each, LoadError) else _summary(each, next(results))
            tell(result)
            if isinstance(result, LoadError):
                report["load_errors"].append(result)
            else:
                report["findings"] += result.pop("findings")
                report["scenarios"].append(result)
    return report | {"passed": not report["findings"] and not report["load_errors"]}


def _summary(named: Named, result: Any) -> Json | LoadError:
    result = _of_loss(result) if isinstance(result, Lost) else result
    if "error" in result:
        return LoadError(str(named.entry.file), *result["error"])
    findings = [{"scenario": named.name, **each} for each in result["findings"]]
    return {
        "scenario": named.name,
        "file": str(named.entry.file),
        "passed": not findings,
        **result,
        "findings": findings,
    }


def explained(findings: Sequence[Json]) -> Iterator[str]:
    """Modes that found the same field share one account."""
    groups: dict[Any, list[Json]] = {}
    for each in findings:
        groups.setdefault((each["divergence"]["region"], each["divergence"]["path"], each["system"]), []).append(each)
    for group in groups.values():
        yield "; ".join(f"{each['mode']} ({each['detail']})" for each in group) + ":"
        yield from (f"  {line}" for line in described(group[0]))
