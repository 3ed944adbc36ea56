"""The words and colours that text and pictures share. Names become printable here."""

import math

from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer.moments import Contact, Craft, Moment
from sparklight.textfile import printable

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


def round_up(meters: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(meters))
    return next(each * power for each in (1, 2, 5, 10, 20) if each * power >= meters)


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


def news(moment: Moment) -> list[tuple[str, int]]:
    """Lines with their colours, the most telling first: a knower's contacts and messages, or else the latest events."""
    now, lines = moment.now, []
    for contact in now.contacts:
        what = f"{contact.label} {'friend' if contact.is_friend else 'foe'} {contact.kind or ''}".strip()
        if contact.position is None:
            where = "bearing {:+.2f} {:+.2f} {:+.2f}".format(*contact.bearing)
        else:
            away = length(contact.position.distance_to(moment.sensed_from(contact)))
            where = f"{contact.tier} at {away} +/- {length(contact.error)}"
        hull = "" if contact.hull is None else f", hull {math.ceil(contact.hull)}"
        lines.append((f"{what}: {where}{hull}, {now.tick - contact.tick} ms old", color_of(contact)))
    for message in now.messages:
        words = " ".join(f"{each:x}" for each in message["words"])
        lines.append((f"player {message['player']}, {now.tick - message['tick']} ms ago: {words}", FAINT))
    if moment.knower is not None:
        return lines or [("no contacts", FAINT)]
    for tick, kind, craft, by in reversed(moment.happenings):
        if kind in _VERBS:
            detail = {"collision": by, "fault": craft.fault}.get(kind) or ""
            lines.append((printable(f"{clock(tick)} {craft.name} {_VERBS[kind]} {detail}".rstrip()), TEAM_COLORS[craft.team]))
    return lines


def at_most(lines: list[tuple[str, int]], room: int, moment: Moment) -> list[tuple[str, int]]:
    """Old events may just go, but a list of what was known says that it is cut."""
    if len(lines) <= room or moment.knower is None or room < 1:
        return lines[: max(room, 0)]
    return [*lines[: room - 1], (f"and {len(lines) - room + 1} more", FAINT)]
