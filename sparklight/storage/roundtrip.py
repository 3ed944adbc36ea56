"""What a replay that did not verify leaves: this run beside the recording, line by line, and a bundle of states."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.storage.snapshot_files import write_snapshot
from sparklight.storage.states import State
from sparklight.storage.verification import Rerun
from sparklight.world import World
from sparklight.world.guard import coded_errors
from sparklight.writing import write_atomic, write_or_refuse

BUNDLE, SUFFIX = "bundle", ".roundtrip"
OWN_FILES = (f"*{SUFFIX}", f"{BUNDLE}/actual-*", f"{BUNDLE}/recorded-*")
_NOTHING = "(nothing)"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)


def _results(frame: int, events: dict[int, list[Any]], digits: str | None, pictures: dict[int, str]) -> list[list[str]]:
    """The lines of a step, in groups that are matched one by one."""
    return [
        [f"event {_json(row)}" for row in events.get(frame, ())],
        [f"hash {digits}"] if digits else [],
        [f"picture {pictures[frame]}"] if frame in pictures else [],
    ]


def _matched(frame: int, ours: str | None, recorded: str | None) -> str:
    return f"{frame} {ours}" if ours == recorded else f"{frame} {ours or _NOTHING} « {recorded or _NOTHING}"


def lines_of(run: Rerun) -> Iterator[str]:
    replay, inputs = run.replay, defaultdict[int, list[str]](list)
    for _, (frame, name, *values) in replay._commands():
        inputs[frame].append(" ".join([name, *map(_json, values)]))
    recorded_pictures = run.recorded_pictures if run.pictures else {}
    yield f"# {replay.settings.name}: this run, by frame. After « comes what was recorded, where that differs."
    yield _matched(replay.first_frame, f"hash {run.first_hash}", f"hash {replay.first_hash}")
    for frame in range(replay.first_frame, replay.last_frame + 1):
        recorded = _results(frame, run.recorded_events, run.recorded_hashes.get(frame), recorded_pictures)
        if frame > run.frame:
            yield from (f"{frame} {line}" for group in recorded for line in group)
        elif frame > replay.first_frame:
            digits = f"{run.hashes[frame - replay.first_frame - 1]:016x}" if frame in run.recorded_hashes else None
            for ours, theirs in zip(_results(frame, run.events, digits, run.pictures), recorded, strict=True):
                yield from (_matched(frame, *pair) for pair in zip_longest(ours, theirs))
        yield from (f"{frame} {line}" for line in inputs.get(frame, ()))
        if frame == run.frame and run.error:
            yield _matched(frame, f"error {_json(str(run.error))}", None)
            yield "# Recorded, but never reached:"
    if replay.complete:
        yield _matched(replay.last_frame, f"end {run.final_hash or replay.final_hash}", f"end {replay.final_hash}")


def write_evidence(run: Rerun, folder: Path, warnings: list[str]) -> list[str]:
    file = folder / (run.replay.path.stem + SUFFIX)
    write_or_refuse(file, "".join(f"{line}\n" for line in lines_of(run)).encode(errors="backslashreplace"))
    states = {f"actual-{frame}": state for frame, state in sorted(run.states.items())}
    if stored := run.next_stored_states():
        states |= {f"actual-{stored[0]}": stored[2], f"recorded-{stored[0]}": stored[1]}
    written = [str(file)]
    for name, state in states.items():
        try:
            with coded_errors():
                written += map(str, _write_state(run, state, folder / BUNDLE / name))
        except SparklightError as error:
            warnings.append(f"{name} was not written whole: {error.message}")
    return written


def _write_state(run: Rerun, state: State, stem: Path) -> Iterator[Path]:
    if not state.is_of_a_world and state.dump is not None:
        write_atomic(stem.with_suffix(".json"), json.dumps(state.dump, indent=2).encode())
        yield stem.with_suffix(".json")
    if not state.is_exact:
        return
    from sparklight.render.pictures import save_picture, take_failure_picture

    simulation = run.replay.game.blank()
    state.pour_into(simulation)
    write_snapshot(simulation, run.replay.game, stem.with_suffix(".snapshot"))
    yield stem.with_suffix(".snapshot")
    if isinstance(simulation, World) or hasattr(simulation, "render"):
        save_picture(take_failure_picture(simulation, 640, 360), stem.with_suffix(".png"))
        yield stem.with_suffix(".png")
