"""`diff`: where two replays, snapshots, dumps or logs of hashes first differ."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from sparklight.errors import SparklightError
from sparklight.jsonfile import read_json
from sparklight.net.desyncs import BUNDLE_NAMES
from sparklight.reading import read_lines
from sparklight.storage import Replay
from sparklight.storage.container import REPLAY, SNAPSHOT, format_of
from sparklight.storage.differences import Difference, differences, rank_of_region
from sparklight.storage.snapshot_files import SnapshotFile
from sparklight.storage.states import State
from sparklight.world import arguments
from sparklight.world.scene import KEYS as SCENE_KEYS
from sparklight.world.simulation import state_hash


class Line(NamedTuple):
    """Of a log of hashes."""

    scenario: str
    frame: int
    hash: str
    regions: dict[str, str]


Side = Replay | SnapshotFile | dict[str, Any] | list[Line]


def _open(path: Path, base_dir: Any) -> Side:
    kind = format_of(path) or path.suffix.lower()[1:]
    if kind in (REPLAY.name, SNAPSHOT.name):
        return Replay(path, base_dir=base_dir) if kind == REPLAY.name else SnapshotFile(path, base_dir)
    if not path.is_file():
        raise SparklightError("E_BAD_VALUE", f"cannot read {path}: there is no such file")
    lines = read_lines(path)
    if lines and lines[0][1].startswith('{"scenario":') and '"regions":' in lines[0][1]:
        return [_line(path, number, text) for number, text in lines]
    if not lines or not lines[0][1].startswith(("{", "/")):
        raise SparklightError("E_BAD_VALUE", f"{path} is no replay, snapshot, dump or log of hashes")
    dump: dict[str, Any] = read_json(path, "E_BAD_VALUE", "E_BAD_VALUE")
    if not isinstance(dump, dict) or {"steps", "version", "name"} <= dump.keys():
        raise SparklightError("E_BAD_VALUE", f"{path} is no dump; to compare runs of a scenario, use `run --record`")
    if "version" in dump and dump.keys() <= set(SCENE_KEYS):
        raise SparklightError("E_BAD_VALUE", f"{path} is a scene, and no dump")
    return dump


def _line(path: Path, number: int, text: str) -> Line:
    try:
        line = Line(**json.loads(text))
        return line._replace(frame=int(line.frame), regions=dict(line.regions))
    except (TypeError, ValueError, RecursionError, OverflowError):
        raise SparklightError("E_BAD_VALUE", f"{path}, line {number}: it is cut short, or no line of hashes") from None


def _bundled(folder: Path) -> tuple[Path, Path]:
    for kind in ("snapshot", "json"):
        host, peer = (folder / f"{name}.{kind}" for name in BUNDLE_NAMES)
        if host.is_file() and peer.is_file():
            return host, peer
    raise SparklightError("E_BAD_VALUE", f"{folder} is no bundle of a desync; give two files to compare")


def diff(first: Any, second: Any = None, *, base_dir: Any = None) -> list[Difference]:
    """The first fields that differ, with the earliest cause first. Empty, if nothing does. A bundle stands alone."""
    if second is None:
        first, second = _bundled(arguments.absolute(first))
    a, b = (_open(arguments.absolute(each), base_dir) for each in (first, second))
    try:
        if isinstance(a, Replay) and isinstance(b, Replay):
            return _of_replays(a, b)
        if isinstance(a, list) or isinstance(b, list):
            return _of_logs(_as_log(a, b), _as_log(b, a))
        replay, saved = (a, b) if isinstance(a, Replay) else (b, a)
        if isinstance(replay, Replay) and isinstance(saved, SnapshotFile) and _has_passed_through(replay, saved):
            return []
        frames = [_frame_of(each) for each in (a, b) if not isinstance(each, Replay)]
        states = [_state_of(each, frames[0], isinstance(a, dict) or isinstance(b, dict)) for each in (a, b)]
        found = differences(states[0], states[1], frames[0])
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise SparklightError("E_BAD_VALUE", f"{first} or {second} is malformed: {error!r}") from None
    note = f"the second is of frame {frames[-1]}" if frames[0] != frames[-1] else None
    if isinstance(replay, Replay):
        note = "the replay's state is from just after that step, and its frames count on through a restore"
    return [replace(each, note=note) for each in found[:1]] + found[1:]


def _has_passed_through(replay: Replay, saved: SnapshotFile) -> bool:
    return saved.hash in (replay.first_hash, replay.final_hash, *replay.hashes().values())


def _frame_of(side: SnapshotFile | dict[str, Any]) -> int | None:
    frame = side.get("frame") if isinstance(side, dict) else side.frame
    return frame if isinstance(frame, int) else None


def _state_of(side: Replay | SnapshotFile | dict[str, Any], frame: int | None, as_dump: bool) -> State:
    """Only a dump of a World, or a frame between keyframes, needs the game."""
    if isinstance(side, dict):
        return State.of_dump(side)
    if isinstance(side, Replay):
        if frame is None:
            raise SparklightError("E_BAD_VALUE", "the dump names no frame to compare the replay at")
        state = side._keyframe(frame) if frame in side.keyframes else State.of(side.seek(frame))
    else:
        state = side.state
    if as_dump and state.is_of_a_world:
        world: Any = side.game.blank()
        state.pour_into(world)
        return State.of_dump(world.dump())
    return state


def _as_log(side: Side, other: Side) -> list[Line]:
    if isinstance(side, list):
        own = [each for each in side if isinstance(other, Replay) and each.scenario == other.settings.name]
        return own or side
    if not isinstance(side, Replay) or not isinstance(other, list):
        raise SparklightError("E_BAD_VALUE", "a log of hashes compares only with another, or with a replay")
    return [Line(other[0].scenario, frame - side.first_frame, digits, {}) for frame, digits in side.hashes().items()]


def _of_logs(first: list[Line], second: list[Line]) -> list[Difference]:
    has_several = len({each.scenario for each in (*first, *second)}) > 2 or first[0].scenario != first[-1].scenario
    for a, b in zip_longest(first, second):
        if a is None or b is None or a.frame != b.frame:
            longer, which = (b, "first") if a is None or (b and b.frame > a.frame) else (a, "second")
            return [Difference(longer.frame, note=f"the {which} run of {longer.scenario} has ended before it")]
        if a.hash != b.hash or (a.regions and b.regions and a.regions != b.regions):
            names = [
                n for n in a.regions | b.regions if a.regions.get(n) != b.regions.get(n) and a.regions and b.regions
            ]
            note = f"in {a.scenario}" if has_several else None
            found = [
                Difference(a.frame, n, None, a.regions.get(n), b.regions.get(n), note=note)
                for n in sorted(names, key=rank_of_region)
            ]
            return found or [Difference(a.frame, a=a.hash, b=b.hash, note=note)]
    return []


def _of_replays(a: Replay, b: Replay) -> list[Difference]:
    ours, theirs = ({each.first_frame: each.first_hash} | each.hashes() for each in (a, b))
    if not (common := [frame for frame in ours if frame in theirs]):
        raise SparklightError("E_BAD_VALUE", f"{a.path} and {b.path} have the hash of no frame in common")
    frame = next((each for each in common if ours[each] != theirs[each]), None)
    with a._parsing(), b._parsing():
        pictures = [{at: each for span in side.spans for at, each in span.pictures.items()} for side in (a, b)]
    for at, digits in pictures[0].items():
        if pictures[1].get(at, digits) != digits and (frame is None or at < frame):
            return [Difference(at, "pixels", None, digits, pictures[1][at], note="only the pixels differ")]
    if frame is not None:
        for at, states in _states_from(a, b, frame, (ours[frame], theirs[frame])):
            if found := differences(*states, at):
                note = None if at == frame else f"the field is named from the next keyframe, at frame {at}"
                return [replace(found[0], frame=frame, note=note), *found[1:]]
        return [Difference(frame, a=ours[frame], b=theirs[frame], note="no keyframe of both shows the field")]
    if a.last_frame != b.last_frame:
        return [
            Difference(
                min(a.last_frame, b.last_frame) + 1,
                note=f"{min(a, b, key=lambda each: each.last_frame).path} has ended before it",
            )
        ]
    finals = a._final_state(), b._final_state()
    return differences(finals[0], finals[1], a.last_frame) if finals[0] and finals[1] else []


def _states_from(
    a: Replay, b: Replay, frame: int, hashes: tuple[str, str]
) -> Iterator[tuple[int, tuple[State, State]]]:
    """At the frame itself, if today's game still plays both to it. Then those that both files hold."""
    if frame not in a.keyframes or frame not in b.keyframes:
        try:
            sides = a.seek(frame), b.seek(frame)
            if tuple(map(state_hash, sides)) == hashes:
                yield frame, (State.of(sides[0]), State.of(sides[1]))
        except SparklightError as error:
            if error.code == "E_REPLAY_FILE":
                raise
    for at in a.keyframes:
        if at >= frame and at in b.keyframes:
            yield at, (a._keyframe(at), b._keyframe(at))
    if a.last_frame == b.last_frame and (ours := a._final_state()) and (theirs := b._final_state()):
        yield a.last_frame, (ours, theirs)
