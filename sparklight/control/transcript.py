"""The requests that changed the game, as steps that repeat them."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sparklight.errors import SparklightError
from sparklight.scenario.assertions.state import FrameAssertion
from sparklight.scenario.exporting import UNREPEATABLE
from sparklight.scenario.keys import KeysStep
from sparklight.scenario.ops import Op, Reply, Tell
from sparklight.scenario.requests import CommandStep
from sparklight.scenario.steps import PLAIN_STEPS, FollowStep, Step

MOST_STEPS = 1_000_000

_PLAIN = {each.__struct_config__.tag: each for each in PLAIN_STEPS}
_SAVES = ("save_snapshot", "save_world")
_JUMPS = ("restore", "reset", "load_snapshot", "load_world")


class Transcript:
    def __init__(self, is_from_start: bool = True) -> None:
        self._steps: list[Step] = []
        self._is_from_start = is_from_start
        self._is_full = False
        self._unspoilt: tuple[int, list[Step]] | None = None  # How it would end without the frames that raised.
        self._saved: dict[str, tuple[str, int]] = {}  # By file: its name in the scenario, and when it was written.
        self._borrowed: set[tuple[str, int]] = set()  # The files from elsewhere that were loaded.

    def steps(self) -> list[Step]:
        if not self._is_from_start:
            advice = "serve a factory that does that, such as game.py:make"
            raise SparklightError("E_BAD_VALUE", f"a scenario cannot repeat what Python did to this world; {advice}")
        if self._is_full:
            raise SparklightError("E_LIMIT", f"more than {MOST_STEPS:,} steps have been driven, too many to export")
        return self._steps

    def add_step(self, step: Step, frames: int, has_passed: bool, frame: int) -> None:
        """`frames` were run by it, up to `frame`. A check that failed is left out, and only its frames are kept."""
        if self._unspoilt and step.do == "assert":  # The scenario would not get here.
            return
        is_repeatable = has_passed and not any(each.kind in UNREPEATABLE for each in step.assertions())
        for each in [step] if is_repeatable else _frames_of(step, frames, frame):
            self._add(each)

    def add_broken(self, step: Step, frames: int, frame: int) -> None:
        """The frame after these raised. The scenario fails there too, unless the driver goes back before it."""
        self._unspoilt = self._unspoilt or (len(self._steps), _frames_of(step, frames, frame))
        self._steps += _frames_of(step, frames + 1, frame + 1)

    def add_op(self, name: str, op: Op, reply: Reply) -> None:
        if isinstance(op, Tell):
            self._add(CommandStep(name, {"message": op.message} | ({"target": op.target} if op.target else {})))
        elif name in _SAVES and self._unspoilt:
            self._saved.pop(reply["path"], None)
        elif name in _SAVES:  # The scenario saves its own copy, so it needs no file.
            own = f"{len(self._steps)}-{Path(reply['path']).name}"
            self._saved[reply["path"]] = own, _written_at(reply["path"])
            self._add(CommandStep(name, {"path": own}))
        elif op.changes_state:
            own, written_at = self._saved.get(reply["path"], ("", -1))
            if written_at != _written_at(reply["path"]):
                self._borrowed.add((own := reply["path"], _written_at(reply["path"])))
            self._add(CommandStep(name, {"path": own}))

    def changed_files(self) -> list[str]:
        """Those that the scenario loads, and that are no longer what was loaded."""
        return sorted({path for path, then in self._borrowed if not Path(path).is_file() or _written_at(path) != then})

    def _add(self, step: Step) -> None:
        if self._unspoilt and getattr(step, "op", step.do) in _JUMPS:
            self._steps[self._unspoilt[0] :] = self._unspoilt[1]
        self._unspoilt = None
        if self._steps and (both := _joined(self._steps[-1], step)):
            self._steps[-1] = both
        elif len(self._steps) < MOST_STEPS:
            self._steps.append(step)
        else:
            self._is_full = True


def only_frames(frames: int) -> Step:
    step: Step = _PLAIN["step"](frames=frames)
    return step


def _written_at(path: str) -> int:
    return Path(path).stat().st_mtime_ns


def _frames_of(step: Step, frames: int, frame: int) -> list[Step]:
    if isinstance(step, KeysStep):
        return [replace(step, n=frames, frames=None, until=None)] if frames else []
    if isinstance(step, FollowStep):
        return [replace(step, until=FrameAssertion("ge", frame), max_frames=frames)]
    pressed: Any = step
    held = (
        [_PLAIN["input"](action=pressed.action, value=pressed.value, player=pressed.player)]
        if step.do == "press"
        else []
    )
    return held + [only_frames(frames)] * bool(frames)


def _joined(first: Step, second: Step) -> Step | None:
    if not (isinstance(first, KeysStep) and isinstance(second, KeysStep)) or second.has_moment:
        return None
    same = (first.held, first.gamepads, first.actions) == (second.held, second.gamepads, second.actions)
    # Each request sets its actions again, so only idle frames are sure to be the same in one step as in two.
    if not same or first.held or first.gamepads or first.actions or first.until or second.until:
        return None
    return replace(first, n=first.most_frames() + second.most_frames(), frames=None)
