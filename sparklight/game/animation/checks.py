"""What the components' values must keep to, beyond their kinds."""

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state.problems import Invalid, gathered, unknown
from sparklight.game.animation.addresses import address_of
from sparklight.game.animation.clips import plans_in
from sparklight.game.animation.terms import FASTEST, LARGEST_TEXEL, LONGEST, MOST_POINTS, SHORTEST
from sparklight.game.animation.values import Shape, parsed

Values = Mapping[str, Any]
Fault = tuple[str, str] | None


def require_fitting_clips(core: Core, text: str) -> None:
    """Raises Invalid unless the clips are sound, and are about fields that this game has."""
    approved = core.caches.setdefault("approved clips", set())
    if text in approved:
        return
    for name, plan in plans_in(text).items():
        if plan.frames and core.dimensions == 3:
            raise Invalid('"frames" are for a Sprite, which only 2D has; use "tracks"', name, "frames")
        for path, keys in plan.tracks.items():
            where: tuple[object, ...] = ()
            try:
                address = address_of(core, path)
                for index, key in enumerate(keys):
                    where = (index, 1)
                    address.require(key.value)
            except Invalid as bad:
                raise gathered(bad.under(name, "tracks", path, *where)) from None
    if len(approved) >= 256:
        approved.clear()
    approved.add(text)


def _refuse_too_long(values: Values, *keys: str) -> None:
    for key in keys:
        if values[key] > LONGEST:
            raise Invalid(f"it is at most {LONGEST:g} seconds", key, is_limit=True)


def _too_short(values: Values) -> Fault:
    return ("duration", f"what repeats lasts at least {SHORTEST} seconds") if values["duration"] < SHORTEST else None


def animation(values: Values) -> Fault:
    clips = values["clips"]
    if values["clip"] is not None and values["clip"] not in clips:
        return "clip", unknown("clip", values["clip"], clips)
    if abs(values["speed"]) > FASTEST:
        raise Invalid(f"it is within ±{FASTEST}", "speed", is_limit=True)
    for key in ("frame_size", "origin", "spacing"):
        if max(values.get(key) or [0]) > LARGEST_TEXEL:
            return key, f"each is at most {LARGEST_TEXEL:,} texels"
    frames = (frame for clip in clips.values() for frame in clip.get("frames") or ())
    if values.get("frame_size") is None and not all(isinstance(frame, list) for frame in frames):
        return "frame_size", "it is required, since a clip numbers its frames"
    _refuse_too_long(values, "fade")
    return None


def tween(values: Values) -> Fault:
    shapes = {}
    for key in ("to", "start") if values["start"] is not None else ("to",):
        try:
            shapes[key] = parsed(values[key]).shape
        except Invalid as bad:
            raise gathered(bad.under(key)) from None
    if shapes.get("start", shapes["to"]) is not shapes["to"]:
        return "start", f'"to" is {shapes["to"].words}, and this is {shapes["start"].words}'
    if values["relative"] and shapes["to"] > Shape.FOUR:
        return "relative", f"nothing can be added to {shapes['to'].words}"
    _refuse_too_long(values, "duration", "delay")
    return None if values["mode"] == "once" else _too_short(values)


def timer(values: Values) -> Fault:
    if not isinstance(values["fields"], dict):
        return "fields", "expected an object"
    _refuse_too_long(values, "duration")
    return _too_short(values) if values["repeat"] else None


def camera_follow(values: Values) -> Fault:
    left, bottom, right, top = values.get("bounds") or (0, 0, 0, 0)
    return ("bounds", "expected [left, bottom, right, top]") if left > right or bottom > top else None


def camera_path(values: Values) -> Fault:
    points = values["points"]
    if len(points) > MOST_POINTS:
        raise Invalid(f"a path has at most {MOST_POINTS:,} points, not {len(points):,}", "points", is_limit=True)
    return None if any(point != points[0] for point in points) else ("points", "a path needs two different points")
