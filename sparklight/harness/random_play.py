"""`fuzz`: plays seeded random inputs against assertions that must always hold, and shrinks what fails to a scenario."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sparklight.errors import SparklightError
from sparklight.harness import random_runs
from sparklight.harness.causes.runs import SAME_HASH_SEED
from sparklight.harness.random_runs import Fault, Json, Plan, write_failure
from sparklight.jobs import Lost, Spread, Task, Workers, workers_for
from sparklight.scenario.discovery import locate
from sparklight.scenario.document import load_scenario, scenario_from
from sparklight.scenario.entries import Entry, folders_of_scene, outermost
from sparklight.scenario.runner import game_of, open_world
from sparklight.scenario.steps import AlwaysStep
from sparklight.storage.exports import scenario_heading
from sparklight.storage.game import Game
from sparklight.world import World
from sparklight.world.game_folder import scene_at
from sparklight.world.scene import read_content

MAX_SEEDS, MAX_FRAMES = 1_000_000, 1_000_000
_SEEDS_A_PROCESS = 10  # Whatever the workers, so that state which leaks gives the same report.
_NO_ERRORS = {"kind": "no_errors"}


def _plan_of(file: Path, plan: Plan) -> tuple[Plan, tuple[Path, ...]]:
    """For a scene; or for a scenario up to its first `always`, which says what must hold."""
    content, that = read_content(file), plan.that
    if isinstance(content, dict) and "steps" in content:
        scenario, folders = load_scenario(file), Entry(file).folders()
        simulation: Any = open_world(scenario, file.parent)
        game = game_of(simulation, scenario, file.parent)
        for index, step in enumerate(scenario.steps):
            if isinstance(step, AlwaysStep):
                that = [*that, *map(msgspec.to_builtins, step.assertions())]
                plan = plan._replace(setup=[each for each in content["steps"][:index] if each["do"] != "assert"])
                break
    else:
        simulation = World.load(file)
        game, folders = Game.of_world(simulation), outermost(folders_of_scene(file.name, file.parent))
    if not hasattr(simulation, "events"):
        that = [each for each in that if each != _NO_ERRORS] or [{"kind": "frame", "op": "ge", "value": 0}]
    bindings = simulation.dump()["internal"]["level"]["input"] if isinstance(simulation, World) else {}
    actions = plan.actions or {name: bool(each.get("negative") or each.get("axis")) for name, each in bindings.items()}
    actions = {
        name: is_axis and bool(bindings.get(name, {"axis": 1}).keys() & {"negative", "axis"})
        for name, is_axis in actions.items()
    }
    return plan._replace(heading=scenario_heading(game, plan.out / "fuzz"), actions=actions, that=that), folders


class _Search(NamedTuple):
    workers: Workers
    plan: Plan
    reads: tuple[Path, ...]

    def run(self, function: str, calls: Sequence[tuple[Any, ...]], *files: Path) -> list[Any]:
        name, reads, writes = f"{random_runs.__name__}:{function}", self.reads + files, (self.plan.out,)
        return list(self.workers.map([Task(name, each, reads, writes, SAME_HASH_SEED) for each in calls]))

    def faults(self, seeds: Sequence[int], size: int = _SEEDS_A_PROCESS) -> list[Fault | None]:
        groups, found = [seeds[start : start + size] for start in range(0, len(seeds), size)], []
        for group, result in zip(groups, self.run("try_seeds", [(self.plan, each) for each in groups]), strict=True):
            if not isinstance(result, Lost):
                found += result
            else:
                found += self.faults(group, 1) if len(group) > 1 else [Fault(result.code, 0, *result)]
        return found

    def failure(self, seed: int, fault: Fault) -> Json:
        """Shrunk, if the shorter scenario fails in a fresh process too; and else whole."""
        failure: Json = {}
        for shrinks in (True, False) if fault.frame else (False,):  # With no frame, its process was lost.
            [result] = self.run("write_failure", [(self.plan, seed, fault, shrinks)])
            if not isinstance(result, Lost):
                file = Path(result["scenario"])
                failure = result | {"repeats": self.run("fails", [(file,)], file)[0] is not False}
                if failure["repeats"]:
                    break
        return failure or write_failure(self.plan, seed, fault, False) | {"repeats": False}


def fuzz(
    path: str | Path | None = None,
    *,
    that: Sequence[Json] = (),
    actions: Sequence[str] = (),
    seed: int = 0,
    seeds: int = 50,
    frames: int = 600,
    out: str | Path = "sparklight-out",
    jobs: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
) -> Json:
    """The command's report. Failures of one kind are reported once, for the first seed that has one."""
    for name, value, most in (("seeds", seeds, MAX_SEEDS), ("frames", frames, MAX_FRAMES)):
        if not 1 <= value <= most:
            raise SparklightError("E_LIMIT" if value > 0 else "E_BAD_VALUE", f"{name} must be from 1 to {most:,}")
    plan = Plan({}, dict.fromkeys(actions, True), [*that, _NO_ERRORS], frames, Path(out).absolute())
    scenario_from(
        {"version": 1, "name": "-", "scene": {}, "steps": [{"do": "always", "frames": 1, "that": plan.that}]},
        Path("--that"),
    )
    plan, reads = (plan, ()) if path is None else _plan_of(scene_at(locate(path)), plan)
    chosen = [(seed + each) % 2**64 for each in range(seeds)]
    with workers_for(Spread(jobs, cluster, timeout)) as workers:
        search = _Search(workers, plan, reads)
        if path is not None:
            search.run("refuse_what_cannot_hold", [(plan,)])
        results = search.faults(chosen)
        firsts = {
            fault.kind: (each, fault) for each, fault in reversed(list(zip(chosen, results, strict=True))) if fault
        }
        failures = [search.failure(*each) for each in sorted(firsts.values(), key=lambda each: chosen.index(each[0]))]
    failed = sum(each is not None for each in results)
    return {
        "passed": not failures,
        "runs": seeds,
        "failed": failed,
        "actions": list(plan.actions),
        "failures": failures,
    }
