"""The fields of a `sound` event: checked when a game asks for one, and again when a host reads one."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_list, to_number, to_text
from sparklight.errors import SparklightError
from sparklight.game.sound.layouts import SOUND_EVENT, find_problem
from sparklight.world import _events
from sparklight.world.arguments import checked, path_text


class Cue(NamedTuple):
    file: str
    gain: float
    pitch: float
    position: list[float] | None

    @classmethod
    def of(cls, core: Core, fields: Mapping[str, Any]) -> "Cue":
        """Raises SparklightError, which names the field."""
        cue = cls(
            checked("file", to_text, fields.get("file")).replace("\\", "/"),
            checked("gain", _to_gain, fields.get("gain", 1)),
            checked("pitch", _to_pitch, fields.get("pitch", 1)),
            checked("position", _to_point, fields.get("position"), core.dimensions),
        )
        if problem := find_problem(SOUND_EVENT, cue._asdict(), 1):
            raise SparklightError("E_BAD_VALUE", ": ".join(problem))
        return cue


def emit_sound(core: Core, file: Any, gain: Any, pitch: Any, position: Any, target: Any) -> None:
    if position is None and target is not None:
        position = position_of(core, checked("target", core.find, target))
    cue = Cue.of(core, {"file": path_text(file), "gain": gain, "pitch": pitch, "position": position})
    if cue.file[0] == "/" or (":" in cue.file and PureWindowsPath(cue.file).drive):
        advice = "an absolute path would make the hash depend on the game's folder"
        raise SparklightError("E_BAD_VALUE", f"file: give it from the scene's assets folder; {advice}")
    fields = cue._asdict()
    core.edit("emit", (SOUND_EVENT, target, fields), _events.emit, core, SOUND_EVENT, target, fields)


def position_of(core: Core, slot: int) -> list[float] | None:
    return core.transform.read_key(core, slot, 0, "position") if core.transform.has(slot) else None


def _to_gain(value: object) -> float:
    if (gain := to_number(value)) < 0:
        raise Invalid(f"it must be 0 or more, not {shown(value)}")
    return gain


def _to_pitch(value: object) -> float:
    if (pitch := to_number(value)) <= 0:
        raise Invalid(f"it must be positive, not {shown(value)}")
    return pitch


def _to_point(value: object, dimensions: int) -> list[float] | None:
    if value is None:
        return None
    if len(parts := to_list(value)) != dimensions:
        raise Invalid(f"expected {dimensions} numbers, not {len(parts)}")
    return [to_number(part) for part in parts]
