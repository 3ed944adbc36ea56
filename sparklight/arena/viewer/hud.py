"""The words and bars over the fight."""

import math

from sparklight._state.vectors import Vec3
from sparklight.arena.viewer import words
from sparklight.arena.viewer.camera import Lens
from sparklight.arena.viewer.moments import Craft, Moment
from sparklight.arena.viewer.pen import Pen, em_of
from sparklight.arena.viewer.remote import HELP, Remote
from sparklight.arena.viewer.space import grid_spacing, radius_of
from sparklight.arena.viewer.words import FAINT, FIRE, GAUGES, INK, TEAM_COLORS
from sparklight.words import printable
from sparklight.world.drawing import Size

_PANEL, _SMALL, _MOST_EVENTS = 0x0C1226, 0.8, 4
_WINDOW_HELP = {
    "W A S D, drag": "turn the camera; the wheel zooms",
    "O": "orbit",
    "C": "frame the whole fight",
    "F11 F12": "full screen, screenshot",
}


def timeline_of(size: Size) -> tuple[float, float, float]:
    """Its left and its width, and the top of the strip in which a click seeks."""
    em = em_of(size)
    return em, max(size[0] - 2 * em, 1), size[1] - 2 * em


class Hud:
    def __init__(self, moment: Moment, remote: Remote, lens: Lens, pen: Pen) -> None:
        self.moment, self.remote, self.lens, self.pen = moment, remote, lens, pen
        self.em, (self.width, self.height) = pen.em, pen.size
        self._taken: list[tuple[float, float, float]] = []  # Each label's middle and width.

    def draw(self, hint: str) -> None:
        self._labels()
        self._roster()
        self._news()
        self._timeline(hint)
        self._headline()
        if self.remote.shows_help:
            self._help()

    def _labels(self) -> None:
        moment, lens = self.moment, self.lens
        for craft in moment.now.crafts.values():
            if (craft.is_ship or moment.knower) and (craft.is_alive or lens.shows(craft.position)):
                clear = radius_of(craft, moment, lens, self.em) / lens.meters_a_pixel(craft.position)
                color, hull = (TEAM_COLORS[craft.team], craft.gauges[0]) if craft.is_alive else (FAINT, None)
                self._label(craft.position, min(clear, self.height / 4), printable(craft.name), color, hull)
        for contact in moment.now.contacts:
            if contact.position is None:
                tip = moment.sensed_from(contact) + contact.bearing * (lens.distance / 2.5)
                self._label(tip, 0, f"{contact.label} ?", words.color_of(contact))
            elif contact.kind == "ship":
                self._label(contact.position, 0.6 * self.em, contact.label, words.color_of(contact))

    def _label(self, point: Vec3, clear: float, text: str, color: int, hull: float | None = None) -> None:
        """Over its point and any earlier label. What is out of sight gets an arrow at the edge."""
        pen, em, (x, y) = self.pen, self.em, self.lens.place(point)
        if not self.lens.shows(point):
            x, y = self._arrow(x - self.width / 2, y - self.height / 2, color)
            clear = 0.5 * em
        text = pen.fitted(text, 10 * em, tail=4)
        width, y = max(pen.width_of(text), 3 * em), max(y - clear - 1.3 * em, em)
        x = min(max(x, width / 2), self.width - width / 2)
        for other_x, other_y, other_width in sorted(self._taken, key=lambda each: -each[1]):
            if abs(x - other_x) < (width + other_width) / 2 and abs(y - other_y) < 1.6 * em:
                y = other_y - 1.6 * em
        self._taken.append((x, y, width))
        pen.text(x, y, text, color, "center")
        if hull is not None:
            pen.bar(x - 1.5 * em, y + 0.7 * em, 3 * em, em / 6, hull, color)

    def _arrow(self, x: float, y: float, color: int) -> tuple[float, float]:
        em, angle = self.em, math.atan2(y, x)
        share = min(abs(self.width / 2 - em) / max(abs(x), 1), abs(self.height / 2 - 3.5 * em) / max(abs(y), 1))
        x, y = self.width / 2 + x * share, self.height / 2 + y * share
        for side in (angle - 0.6, angle + 0.6):
            self.pen.line(x, y, x - 0.8 * em * math.cos(side), y - 0.8 * em * math.sin(side), em / 6, color)
        return x, y

    def _roster(self) -> None:
        crafts = [each for each in self.moment.now.crafts.values() if each.is_ship or self.moment.knower]
        is_roomy = len(crafts) * 3.7 * self.em < self.height / 2.5
        for row, craft in enumerate(crafts):
            self._card(craft, self.em * (0.7 + row * (3.7 if is_roomy else 2.4)), is_roomy)

    def _card(self, craft: Craft, top: float, is_roomy: bool) -> None:
        pen, em = self.pen, self.em
        color, left, height = TEAM_COLORS[craft.team], 1.4 * em, (3.4 if is_roomy else 2.2) * em
        pen.box(0.7 * em, top, 14.2 * em, height, _PANEL, 0.75)
        pen.box(0.7 * em, top, em / 5, height, color)
        stock = words.condition(craft) or f"{craft.rounds} •  {craft.missiles} ▲" * craft.is_ship
        pen.text(left + 13 * em, top + 0.8 * em, stock, FIRE if craft.fault else FAINT, "right", _SMALL)
        name = pen.fitted(printable(craft.name), 12.5 * em - pen.width_of(stock, _SMALL), tail=4)
        pen.text(left, top + 0.8 * em, name, color if craft.is_alive else FAINT)
        for column, ((word, tint), share) in enumerate(zip(GAUGES.items(), craft.gauges, strict=True)):
            x, tint = left + column * 4.45 * em, tint if craft.is_alive else FAINT
            pen.bar(
                x, top + 1.55 * em, 4.1 * em, 0.35 * em, share, words.FOE if word == "heat" and share > 0.95 else tint
            )
            if is_roomy:
                pen.text(x, top + 2.65 * em, f"{word} {math.ceil(100 * share)}", FAINT, scale=_SMALL)

    def _news(self) -> None:
        most = int(self.height / 3.3 / (1.1 * self.em)) if self.moment.knower else _MOST_EVENTS
        for row, (line, color) in enumerate(words.news(self.moment, most)):
            line = self.pen.fitted(line, self.width - 17 * self.em, _SMALL)
            self.pen.text(self.width - self.em, self.em * (1.4 + 1.1 * row), line, color, "right", _SMALL)

    def _timeline(self, hint: str) -> None:
        pen, em, remote = self.pen, self.em, self.remote
        left, width, top = timeline_of(pen.size)
        y, last = top + em, max(remote.reel.last, 1)
        pen.bar(left, y - em / 8, width, em / 4, remote.tick / last, FAINT)
        for tick, kind, name in remote.marks:
            reach = em * (0.6 if kind == "destroyed" and name in remote.reel.ships else 0.3)
            pen.box(left + width * tick / last, y - reach, em / 10, 2 * reach, TEAM_COLORS[remote.reel.teams[name]])
        pen.disc(left + width * remote.tick / last, y, 0.4 * em, INK)
        pen.text(left, top - 0.4 * em, remote.status, INK, scale=_SMALL)
        subject = remote.subject(self.moment)
        notes = [subject and f"following {printable(subject)}", f"grid {words.length(grid_spacing(self.lens))}", hint]
        line = pen.fitted("   ".join(filter(None, notes)), width - pen.width_of(remote.status, _SMALL) - em, _SMALL)
        pen.text(left + width, top - 0.4 * em, line, FAINT, "right", _SMALL)

    def _headline(self) -> None:
        pen, em, result = self.pen, self.em, self.moment.result
        scale = 1.8 if result else 1.15
        if text := pen.fitted(words.headline(self.moment), self.width - 4 * em, scale):
            y, width = self.height - (3.4 + scale) * em, pen.width_of(text, scale) + 2 * em
            color = INK if result is None or result.winner is None else TEAM_COLORS[result.winner]
            pen.box((self.width - width) / 2, y - 0.85 * scale * em, width, 1.7 * scale * em, _PANEL, 0.85)
            pen.text(self.width / 2, y, text, color, "center", scale)

    def _help(self) -> None:
        rows, em = HELP | _WINDOW_HELP, self.em
        x, top = self.width / 2 - 4 * em, self.height / 2 - 0.65 * em * len(rows)
        self.pen.box(x - 10 * em, top - 0.6 * em, 29 * em, em * (1.3 * len(rows) + 1.2), _PANEL, 0.94)
        for row, (keys, meaning) in enumerate(rows.items()):
            self.pen.text(x - em, top + em * (0.65 + 1.3 * row), keys, FIRE, "right")
            self.pen.text(x, top + em * (0.65 + 1.3 * row), meaning, INK)
