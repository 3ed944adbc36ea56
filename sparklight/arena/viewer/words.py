"""The words and colours that text and pictures share. Names become printable here."""

import math
from collections.abc import Callable

from sparklight.arena import abi
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer.moments import Contact, Craft, Happening, Moment
from sparklight.words import printable

Line = tuple[str, int]  # With its colour.

TEAM_COLORS = (0x45B4FF, 0xFF7A45, 0x62E08A, 0xE87BFF, 0xFFDB4D, 0x4DE8DD, 0xFF6B9A, 0xA79BFF)
GAUGES = {"hull": 0x6FE39A, "heat": 0xFFA53D, "fuel": 0x7FB0FF}
INK, FAINT, FOE, FIRE = 0xE6EDF8, 0x8796B3, 0xFF5A66, 0xFFC46B
_VERBS = {
    "launched": "is launched",
    "detonated": "explodes",
    "destroyed": "is destroyed",
    "expired": "burns out",
    "collision": "collides with",
    "fault": "has a fault:",
}


def color_of(contact: Contact) -> int:
    return GAUGES["hull"] if contact.is_friend else FOE


def clock(tick: int) -> str:
    minutes, rest = divmod(tick, 60 * TICK_HZ)
    return f"{minutes}:{rest / TICK_HZ:06.3f}"


def length(meters: float) -> str:
    return f"{meters / 1000:,.1f} km" if meters >= 1000 else f"{meters:.0f} m" if meters >= 10 else f"{meters:.2g} m"


def shortened(text: str, room: float, width_of: Callable[[str], float], tail: int = 0) -> str:
    """Names often differ only at the end, so they keep a `tail`."""
    if width_of(text) <= max(room, 0):
        return text
    end = "…" + text[len(text) - min(tail, len(text) // 2) :]
    kept = int(len(text) * max(room - width_of(end), 0) / width_of(text)) + 1
    while kept and width_of(text[:kept] + end) > room:
        kept -= 1
    return text[:kept] + end


def condition(craft: Craft) -> str:
    if not craft.is_alive:
        return "destroyed"
    return f"fault: {craft.fault}" if craft.fault else ""


def headline(moment: Moment) -> str:
    """The result, or whose knowledge this is."""
    if moment.knower is not None:
        return f"What {printable(moment.knower)} knew" + " (not yet launched)" * (not moment.now.crafts)
    if moment.result is None:
        return ""
    return f"Won by {' and '.join(map(printable, moment.result.winners))}" if moment.result.winners else "Drawn"


def news(moment: Moment, room: int) -> list[Line]:
    """At most so many lines: a knower's contacts and messages, or else the latest events."""
    if moment.knower is None:
        return [_event(each) for each in reversed(moment.happenings) if each.kind in _VERBS][:room]
    now = moment.now
    by_worth = sorted(now.contacts, key=lambda each: (each.kind == "missile", each.kind == "missile" and -each.tick))
    contacts = [_contact(each, moment) for each in by_worth] or [("no contacts", FAINT)]
    messages = [_message(each, now.tick) for each in now.messages]
    if len(contacts) + len(messages) <= room:
        return contacts + messages
    kept = messages[: max(room - 1 - len(contacts), room // 4)]
    kept[:0] = contacts[: max(room - 1 - len(kept), 0)]
    return [*kept, (f"and {len(contacts) + len(messages) - len(kept)} more", FAINT)]


def _event(happening: Happening) -> Line:
    tick, kind, craft, by = happening
    detail = {"collision": by, "fault": craft.fault}.get(kind) or ""
    return printable(f"{clock(tick)} {craft.name} {_VERBS[kind]} {detail}".rstrip()), TEAM_COLORS[craft.team]


def _contact(contact: Contact, moment: Moment) -> Line:
    what = f"{contact.label} {'friend' if contact.is_friend else 'foe'} {contact.kind or ''}".strip()
    if contact.position is None:
        where = "bearing {:+.2f} {:+.2f} {:+.2f}".format(*contact.bearing)
    else:
        away = length(contact.position.distance_to(moment.sensed_from(contact)))
        where = f"{contact.tier} at {away} +/- {length(contact.error)}"
    hull = "" if contact.hull is None else f", hull {math.ceil(contact.hull)}"
    return f"{what}: {where}{hull}, {moment.now.tick - contact.tick} ms old", color_of(contact)


def _message(message: Json, tick: int) -> Line:
    sender = f"player {message['player']}" + " missile" * (message["kind"] == abi.MISSILE)
    return f"{sender}, {tick - message['tick']} ms old: {' '.join(f'{each:x}' for each in message['words'])}", FAINT
