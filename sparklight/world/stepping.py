"""Running many steps: turning seconds into whole steps, and stopping between two of them for Ctrl-C."""

import signal
import threading
from numbers import Integral
from types import FrameType
from typing import Any

from sparklight._core import Core
from sparklight._state.values import to_number
from sparklight.errors import SparklightError
from sparklight.world import arguments
from sparklight.world.layouts import BANKED_TIME
from sparklight.world.loading import write_single

_WHOLE_STEP = 1e-9  # Time this close to a whole step, in steps, is taken for one: 1/60 of a second is no float.
_FEW_FRAMES = 16  # Fewer are over before anyone reaches for Ctrl-C, and are not worth two system calls.


def bank_time(core: Core, seconds: float) -> int:
    added = arguments.checked("seconds", to_number, seconds) * core.step_hz
    if not 0 <= added < 2**53:
        cause = "must be 0 or more" if added < 0 else "is more than any run could last"
        raise SparklightError("E_BAD_VALUE", f"seconds {cause}: {seconds}")
    steps = core.singles[BANKED_TIME.name].read(core)["steps"] + added
    due = int(steps + _WHOLE_STEP)
    is_whole = due > 0 and steps - due < _WHOLE_STEP  # Dropping the rounding error keeps it from adding up.
    write_single(core, BANKED_TIME.name, {"steps": 0 if is_whole else steps - due})
    return due


def step_many(core: Core, world: object, frames: int, hashes: Any) -> None:
    """Python would raise KeyboardInterrupt half way through a frame, in a system or a feature. A second Ctrl-C does."""
    if not (
        isinstance(frames, (int, Integral))  # `int` first, since it is far quicker to ask for.
        and frames >= _FEW_FRAMES
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    ):
        core.step(world, frames, hashes)
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        if core.is_interrupted:
            raise KeyboardInterrupt
        core.is_interrupted = True

    signal.signal(signal.SIGINT, interrupt)
    try:
        core.step(world, frames, hashes)
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        was_interrupted, core.is_interrupted = core.is_interrupted, False
    if was_interrupted:
        raise KeyboardInterrupt
