"""The JSON Schema of clips and of animated values, for editors. Its keys are those that `clips.py` accepts."""

from typing import Any

from sparklight.game.animation.terms import EASES, MODES


def _list(items: Any, least: int = 1, most: int | None = None) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": least} | ({"maxItems": most} if most else {})


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


_TEXT, _EASE = {"type": "string"}, {"enum": list(EASES)}
_COUNT, _MOMENT = {"type": "integer", "minimum": 0}, {"type": "number", "minimum": 0}
_POSITIVE = {"type": "number", "exclusiveMinimum": 0}

VALUE = _list({"type": "number"}, 2, 4) | {"type": ["number", "array", "string", "boolean"]}
EVENT = _object(kind=_TEXT, frame=_COUNT, time=_MOMENT, fields={"type": "object"}) | {"required": ["kind"]}
_KEY = _list(False, 2, 3) | {"prefixItems": [_MOMENT, VALUE, _EASE]}
CLIP = _object(
    frames=_list({"anyOf": [_COUNT, _list(_COUNT, 4, 4)]}),
    fps=_POSITIVE,
    durations=_list(_POSITIVE),
    tracks={"type": "object", "additionalProperties": _list(_KEY)},
    ease=_EASE,
    duration=_POSITIVE,
    mode={"enum": list(MODES)},
    fade=_MOMENT,
    events=_list(EVENT, 0),
    end_event=_TEXT,
    next=_TEXT,
)
CLIPS = {"type": "object", "additionalProperties": CLIP}
