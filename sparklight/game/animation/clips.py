"""Checks an Animation's `clips`, and lays each out in time for the kernel."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from sparklight._state.problems import Invalid, Problem, gathered, shown, unknown
from sparklight._state.values import json_text, json_value, to_dict, to_integer, to_list, to_number, to_text
from sparklight.game.animation.schema import CLIP, EVENT
from sparklight.game.animation.terms import EASES, INSTANT, LARGEST_TEXEL, LONGEST, MODES, MOST_ITEMS, SHORTEST
from sparklight.game.animation.values import Parsed, parsed

_T = TypeVar("_T")

Picture = int | tuple[int, ...]  # A cell of the grid, or a region.


class Key(NamedTuple):
    time: float
    value: Parsed
    ease: int  # Of the way to this key.


class Frame(NamedTuple):
    end: float
    number: int  # Its place in `frames`.
    picture: Picture


class Mark(NamedTuple):
    """An event, with when it is met going forwards, and going backwards."""

    forwards: float
    backwards: float
    detail: str


class Plan(NamedTuple):
    """A clip. Ping-pong is a loop whose frames and marks go there and back, and whose tracks turn at `length`."""

    length: float
    period: float
    loops: bool
    frames: list[Frame]
    marks: list[Mark]
    tracks: dict[str, list[Key]]
    fade: float | None
    next: str | None


def event_detail(kind: str, fields: dict[str, Any]) -> str:
    """As an event's row holds it."""
    return json_text([kind, None, None, fields])


@lru_cache(maxsize=256)
def plans_in(text: str) -> dict[str, Plan]:
    """From the JSON of `clips`. Raises Invalid, with every clip's first fault."""
    clips, plans, problems = to_dict(json_value(text)), {}, list[Problem]()
    for name, clip in clips.items():
        try:
            plans[name] = _plan(name, _object(clip, CLIP["properties"]), clips)
        except Invalid as bad:
            problems += bad.under(name)
    if problems:
        raise gathered(problems)
    return plans


def _plan(name: str, clip: dict[str, Any], names: Collection[str]) -> Plan:
    mode = _get(clip, "mode", partial(_choice, "mode", MODES), "loop")
    ease = _get(clip, "ease", partial(_choice, "ease", EASES), "linear")
    pictures = _get(clip, "frames", partial(_each, _picture), list[Picture]())
    durations = _durations(clip, len(pictures))
    tracks = _get(clip, "tracks", partial(_tracks, ease), dict[str, list[Key]]())
    least = max(sum(durations), *(keys[-1].time for keys in tracks.values()), SHORTEST)
    length = _get(clip, "duration", _span, least)
    if not least - INSTANT <= length <= LONGEST:
        raise Invalid(f"its frames and keys take {least:g} seconds, so it cannot last {length:g}", "duration")
    if not (pictures or tracks or "duration" in clip):
        raise Invalid('a clip needs "frames", "tracks" or a "duration"')
    if pictures:
        durations[-1] += length - sum(durations)

    order = list(range(len(pictures)))
    holds_ends = bool(tracks) or not pictures  # Frames alone turn back without showing the last one twice.
    if mode == "ping_pong":
        order += order[::-1] if holds_ends else order[-2:0:-1]
    ends = accumulate(durations[number] for number in order)
    frames = [Frame(end, number, pictures[number]) for end, number in zip(ends, order, strict=True)]
    period = frames[-1].end if frames else length * (2 if mode == "ping_pong" else 1)

    following = _get(clip, "next", partial(_choice, "clip", names), None)
    if following is not None and mode != "once":
        raise Invalid('only a clip whose "mode" is "once" comes to an end', "next")
    plan = Plan(length, period, mode != "once", frames, [], tracks, _get(clip, "fade", _moment, None), following)
    return plan._replace(marks=_marks(name, clip, plan, mode == "ping_pong" and holds_ends))


def _durations(clip: dict[str, Any], count: int) -> list[float]:
    if "durations" not in clip:
        return [1 / _get(clip, "fps", partial(_within, 1 / LONGEST, 1 / SHORTEST), 10.0)] * count
    if "fps" in clip:
        raise Invalid('give "fps" or "durations", not both', "fps")
    durations = _at("durations", partial(_each, _span), clip["durations"])
    if len(durations) != count:
        raise Invalid(f"there must be one for each of the {count} frames, not {len(durations)}", "durations")
    return durations


def _picture(value: Any) -> Picture:
    if not isinstance(value, list):
        return int(to_integer(value, 0, LARGEST_TEXEL))
    if len(value) != 4:
        raise Invalid(f"expected a cell's number or a region [x, y, w, h], not {shown(value)}")
    return tuple(_at(index, partial(_texels, index // 2), part) for index, part in enumerate(value))


def _texels(least: int, value: Any) -> int:
    return int(to_integer(value, least, LARGEST_TEXEL))


def _tracks(ease: str, value: Any) -> dict[str, list[Key]]:
    return {path: _at(path, partial(_keys, ease), keys) for path, keys in to_dict(value).items()}


def _keys(ease: str, value: Any) -> list[Key]:
    keys = _each(partial(_key, ease), value)
    for index in range(1, len(keys)):
        if keys[index].time <= keys[index - 1].time:
            raise Invalid("each key must be later than the one before", index, 0)
        if (shape := keys[index].value.shape) is not keys[0].value.shape:
            raise Invalid(f"the first key has {keys[0].value.shape.words}, and this one {shape.words}", index, 1)
    return keys


def _key(ease: str, value: Any) -> Key:
    if not isinstance(value, list) or len(value) not in (2, 3):
        raise Invalid(f"expected a key, [time, value] or [time, value, ease], not {shown(value)}")
    name = _at(2, partial(_choice, "ease", EASES), value[2]) if len(value) == 3 else ease
    return Key(_at(0, _moment, value[0]), _at(1, parsed, value[1]), EASES.index(name))


def _marks(name: str, clip: dict[str, Any], plan: Plan, is_mirrored: bool) -> list[Mark]:
    events: list[list[Mark]] = _get(
        clip, "events", partial(_each, partial(_event_marks, name, plan, is_mirrored), least=0), []
    )
    marks = sorted((mark for each in events for mark in each), key=lambda mark: mark.forwards)
    if kind := _get(clip, "end_event", to_text, None if plan.loops else "animation_end"):
        marks.append(Mark(plan.period - 2 * INSTANT, 2 * INSTANT, event_detail(kind, {"clip": name})))
    return marks


def _event_marks(name: str, plan: Plan, is_mirrored: bool, value: Any) -> list[Mark]:
    """A frame's event comes with the first step that shows it, and a time's with the step that reaches it."""
    event = _object(value, EVENT["properties"])
    if ("frame" in event) == ("time" in event):
        raise Invalid('an event has either a "frame" or a "time"')
    kind, fields = _at("kind", _kind, event.get("kind")), {"clip": name} | _get(event, "fields", to_dict, {})
    if "time" in event:
        time = _at("time", partial(_within, 0, plan.length + INSTANT), event["time"])
        returns = is_mirrored and INSTANT < time < plan.length - INSTANT
        times = [min(time, plan.period), *[plan.period - time] * returns]
        detail = event_detail(kind, fields)
        return [Mark(max(each - 2 * INSTANT, 0), min(each + 2 * INSTANT, plan.period), detail) for each in times]
    if not plan.frames:
        raise Invalid('the clip has no "frames"; give a "time"', "frame")
    last = max(frame.number for frame in plan.frames)
    number = _at("frame", lambda given: to_integer(given, 0, last), event["frame"])
    places = [number, *[len(plan.frames) - number - is_mirrored] * (len(plan.frames) > last + 1 and 0 < number < last)]
    detail = event_detail(kind, {"frame": number} | fields)
    return [Mark(plan.frames[at - 1].end if at else 0, plan.frames[at].end, detail) for at in places]


# Conversions


def _at(key: object, convert: Callable[[Any], _T], value: Any) -> _T:
    try:
        return convert(value)
    except Invalid as bad:
        raise gathered(bad.under(key)) from None


def _get(values: dict[str, Any], key: str, convert: Callable[[Any], _T], default: _T) -> _T:
    return _at(key, convert, values[key]) if key in values else default


def _object(value: Any, known: Collection[str]) -> dict[str, Any]:
    values = to_dict(value)
    for key in values:
        if key not in known:
            raise Invalid(unknown("key", key, known), key)
    return {key: each for key, each in values.items() if each is not None}


def _each(convert: Callable[[Any], _T], value: Any, least: int = 1) -> list[_T]:
    items = to_list(value)
    if not least <= len(items) <= MOST_ITEMS:
        raise Invalid(f"expected {least} to {MOST_ITEMS:,} items, not {len(items):,}", is_limit=bool(items))
    return [_at(index, convert, item) for index, item in enumerate(items)]


def _choice(what: str, known: Collection[str], value: Any) -> str:
    if not isinstance(value, str) or value not in known:
        raise Invalid(unknown(what, value, known))
    return value


def _kind(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise Invalid(f"expected an event's kind, which is a string, not {shown(value)}")
    return to_text(value)


def _within(low: float, high: float, value: Any) -> float:
    if not low <= (number := to_number(value)) <= high:
        raise Invalid(f"it must be from {low:g} to {high:g}, not {number:g}", is_limit=number > LONGEST)
    return number


_moment, _span = partial(_within, 0, LONGEST), partial(_within, SHORTEST, LONGEST)
