from collections.abc import Mapping
from typing import Any

from sparklight._state.fields import Field, Kind, Layout, Rule, component
from sparklight.game.feature import Feature

SOUND_EVENT = "sound"
MOST = 16  # Of a gain or a pitch. More is a mistake, such as a percentage or a frequency.


def _sound() -> Layout:
    return component(
        "Sound",
        [
            Field("file", Kind.TEXT, rule=Rule.PATH, required=True, doc="WAV, OGG, FLAC or MP3, from `assets`."),
            Field("gain", Kind.F32, 1, rule=Rule.NOT_NEGATIVE, doc=f"Multiplies its samples. At most {MOST}."),
            Field("pitch", Kind.F32, 1, rule=Rule.POSITIVE, doc=f"Multiplies its speed. At most {MOST}."),
            Field("fade", Kind.F32, 0, rule=Rule.NOT_NEGATIVE, doc="The seconds in which it fades in, and out."),
            Field("playing", Kind.BOOL, True, doc="False stops it, and true starts it from its beginning."),
            Field("loop", Kind.BOOL, True, doc="It starts again at its end."),
            Field("spatial", Kind.BOOL, False, doc="It comes from the entity's Transform."),
            Field("while_paused", Kind.BOOL, True, doc="False holds it while `/paused` is true."),
        ],
        doc="Music or another lasting sound, which a window plays for as long as the entity has it.",
    )


def find_problem(name: str, values: Mapping[str, Any], units_per_meter: float) -> tuple[str, str] | None:
    if not values["file"]:
        return "file", "it cannot be empty"
    for key in ("gain", "pitch"):
        if values[key] > MOST:
            return key, f"it is a factor of at most {MOST}, not {values[key]:g}"
    return None


FEATURE = Feature(components={2: (_sound(),), 3: (_sound(),)}, placeless=("Sound",), checks={"Sound": find_problem})
