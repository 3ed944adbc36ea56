"""Draws the fight. Crafts are drawn larger than life wherever they would be specks."""

import math
from itertools import pairwise, product
from random import Random

from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec3
from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer import words
from sparklight.arena.viewer.camera import Lens
from sparklight.arena.viewer.moments import Contact, Craft, Happening, Moment
from sparklight.arena.viewer.pen import Pen
from sparklight.arena.viewer.reel import PAST_TICKS
from sparklight.arena.viewer.stage import CONE, FUSELAGE, WINGS, Stage, mixed
from sparklight.arena.viewer.words import FIRE, TEAM_COLORS

_WHITE, _GRID, _EDGE, _WRECK = 0xFFFFFF, 0x2F4678, 0x7A2A3C, 0x555B6B
_X, _Y, _Z = Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)
_PING_SECONDS, _MISSILE_TRAIL_SECONDS, _LONGEST_BURST, _DASHES = 0.45, 2.5, 1.5, 24
_MOST_CELLS = 16  # Of the grid, in the camera's distance.


def radius_of(craft: Craft, moment: Moment, lens: Lens, em: float) -> float:
    """As it is drawn, in metres."""
    true, least = (moment.rules.ship_radius, 1.15) if craft.is_ship else (moment.rules.missile_radius, 0.55)
    own, targets = lens.meters_a_pixel(craft.position), lens.meters_a_pixel(lens.target)
    return math.hypot(true, least * em * own * max(min(targets / own, 1) ** 0.4, 0.55))  # The far still look smaller.


def grid_spacing(lens: Lens) -> float:
    """It doubles, so that each grid's lines are among those of the next finer."""
    return 100 * 2.0 ** math.ceil(math.log2(lens.distance / _MOST_CELLS / 100))


class Space:
    def __init__(self, moment: Moment, stage: Stage, pen: Pen) -> None:
        self.moment, self.stage, self.pen, self.lens = moment, stage, pen, stage.lens
        self.thin = pen.em / 12  # In pixels.
        self.floor = self.lens.target.y - 0.2 * self.lens.distance

    def draw(self) -> None:
        moment, now = self.moment, self.moment.now
        self._grid()
        for axes in ((_X, _Y), (_Y, _Z), (_Z, _X)):
            self._circle(Vec3(), moment.rules.arena_radius, _EDGE, 0.6, axes, 72)
        for name in dict.fromkeys([*now.crafts, *(each.craft.name for each in moment.happenings)]):
            self._trail(name)
        for team, position, velocity in now.rounds:
            tail = velocity.normalized() * (0.7 * self.pen.em * self.lens.meters_a_pixel(position))
            self.stage.rod(position - tail, position, 1.5 * self.thin, mixed(TEAM_COLORS[team], _WHITE, 0.6))
        for craft in now.crafts.values():
            self._craft(craft)
        for contact in now.contacts:
            self._contact(contact)
        for happening in moment.happenings:
            if moment.age(happening.tick) < _LONGEST_BURST:
                self._happening(happening)

    def _grid(self) -> None:
        """It stands still in space, under the fight, and so shows both depth and speed."""
        target, spacing, reach = self.lens.target, grid_spacing(self.lens), 0.8 * self.lens.distance
        odd = min(3 * math.log2(spacing * _MOST_CELLS / self.lens.distance), 1)  # They fade before they go.
        columns, rows = (
            range(math.floor((at - reach) / spacing), math.ceil((at + reach) / spacing)) for at in (target.x, target.z)
        )
        for column, row in product(columns, rows):
            x, z = column * spacing, row * spacing
            for to_x, to_z, line in ((x + spacing, z, row), (x, z + spacing, column)):
                out = math.hypot((x + to_x) / 2 - target.x, (z + to_z) / 2 - target.z) / reach
                strength = 0.75 * (1 - out) * (odd if line % 2 else 1)
                self.stage.rod((x, self.floor, z), (to_x, self.floor, to_z), self.thin, _GRID, strength)

    def _circle(
        self, centre: Vec3, radius: float, color: int, strength: float, axes: tuple[Vec3, Vec3] | None, sides: int = 24
    ) -> None:
        """With no axes, it faces the camera."""
        a, b = (each * radius for each in axes or (self.lens.right, self.lens.up))
        points = (
            centre + a * math.cos(k * math.tau / sides) + b * math.sin(k * math.tau / sides) for k in range(sides + 1)
        )
        for start, end in pairwise(points):
            self.stage.rod(start, end, self.thin, color, strength)

    def _stalk(self, position: Vec3, color: int) -> None:
        foot = Vec3(position.x, self.floor, position.z)
        self.stage.rod(position, foot, self.thin, color, 0.3)
        self._circle(foot, self.lens.distance / 70, color, 0.5, (_X, _Z), 16)

    def _trail(self, name: str) -> None:
        moment = self.moment
        craft = moment.now.crafts.get(name) or next(each.craft for each in moment.happenings if each.craft.name == name)
        seconds, width = (PAST_TICKS / TICK_HZ, 1.8) if craft.is_ship else (_MISSILE_TRAIL_SECONDS, 1)
        for (tick, start), (_, end) in pairwise(moment.trail(name)):
            self.stage.rod(
                start, end, width * self.thin, TEAM_COLORS[craft.team], 0.8 * (1 - moment.age(tick) / seconds)
            )

    def _glow(self, position: Vec3, meters: float, color: int, opacity: float) -> None:
        self.pen.glow(*self.lens.place(position), meters / self.lens.meters_a_pixel(position), color, opacity)

    def _craft(self, craft: Craft) -> None:
        at, radius = craft.position, radius_of(craft, self.moment, self.lens, self.pen.em)
        color, size = TEAM_COLORS[craft.team] if craft.is_alive else _WRECK, Vec3(radius, radius, radius)
        self.stage.model(FUSELAGE, at, craft.rotation, size, mixed(color, _WHITE, 0.7 * craft.is_alive))
        self.stage.model(WINGS, at, craft.rotation, size if craft.is_ship else Vec3(1, 0.6, 0.6) * radius, color)
        if not craft.is_alive:
            return
        if craft.is_ship:
            self._stalk(at, color)
        if (throttle := craft.thrust.length()) > 0.02:
            back = -craft.thrust / throttle
            nozzle = at + back * radius * (0.2 + 0.55 * abs(back.dot(craft.rotation.rotate(_X))))
            flicker = 1 + 0.12 * math.sin(self.moment.now.tick / 11 + craft.player)
            flame = Vec3((0.4 + 1.7 * throttle) * flicker, 1.2, 1.2) * radius
            self.stage.model(CONE, nozzle, Quat.between(_X, back), flame, FIRE, glows=True)
            self._glow(nozzle + back * 0.45 * radius, radius * (0.4 + 0.5 * throttle), 0xFFD9A0, 0.55)
        if craft.beam is not None:
            self._beam(craft, craft.beam)
        if craft.pinged is not None and (share := self.moment.age(craft.pinged) / _PING_SECONDS) < 1:
            self._circle(
                at, radius * (1.4 + 2.4 * share), color, (0.6 if craft.is_ship else 0.3) * (1 - share), None, 32
            )

    def _beam(self, craft: Craft, beam: Vec3) -> None:
        color, end = mixed(TEAM_COLORS[craft.team], _WHITE, 0.5), craft.position + beam
        for step in range(8):
            start, stop = (craft.position.lerp(end, each / 8) for each in (step, step + 1))
            self.stage.rod(start, stop, 2.6 * self.thin, color, 1 - step / 20)
        if beam.length() < 0.999 * self.moment.rules.beam_range:
            self._glow(end, 1.2 * self.pen.em * self.lens.meters_a_pixel(end), color, 1.2)

    def _contact(self, contact: Contact) -> None:
        """A bearing is a dashed ray. A fix is a diamond in a ring of its error, with half a second of its velocity."""
        color, at = words.color_of(contact), contact.position
        strength = 1 - 0.7 * (self.moment.now.tick - contact.tick) / self.moment.rules.contact_ticks
        if at is None:
            start, dash = self.moment.sensed_from(contact), contact.bearing * (self.lens.distance / 2.5 / _DASHES)
            for step in range(2, _DASHES):
                self.stage.rod(start + dash * step, start + dash * (step + 0.6), 1.4 * self.thin, color, strength)
            return
        radius = (0.9 if contact.kind == "ship" else 0.45) * self.pen.em * self.lens.meters_a_pixel(at)
        corners = [at + way * radius for way in (self.lens.right, self.lens.up, -self.lens.right, -self.lens.up)]
        for start, end in pairwise([*corners, corners[0]]):
            self.stage.rod(start, end, (2.2 if contact.tier == "track" else 1.1) * self.thin, color, strength)
        self._circle(at, contact.error, color, 0.5 * strength, None)
        self.stage.rod(at, at + contact.velocity / 2, self.thin, color, 0.7 * strength)
        if contact.kind == "ship":
            self._stalk(at, color)

    def _happening(self, happening: Happening) -> None:
        tick, kind, craft, _ = happening
        age, radius = self.moment.age(tick), radius_of(craft, self.moment, self.lens, self.pen.em)
        if kind == "destroyed":
            self._burst(
                happening, radius * (6 if craft.is_ship else 3), age / (_LONGEST_BURST if craft.is_ship else 0.6)
            )
        elif kind == "detonated":
            self._burst(happening, max(self.moment.rules.blast_radius, 4 * radius), age / 0.9)
        elif kind in ("hit", "collision"):
            self._burst(
                happening._replace(craft=self.moment.now.crafts.get(craft.name, craft)), 1.8 * radius, age / 0.3
            )

    def _burst(self, happening: Happening, radius: float, share: float) -> None:
        if share >= 1:
            return
        at, grown, left = happening.craft.position, radius * (1 - 0.7 * (1 - share) ** 3), 1 - share
        self._glow(at, grown, mixed(0xFF4A1C, FIRE, left), 1.5 * left)
        self._glow(at, grown * 0.55 * left, _WHITE, 1.8 * left)
        if happening.kind != "hit":
            self._circle(at, 1.1 * grown, FIRE, left, None, 32)
        random = Random(happening.tick)
        for _ in range(6 if happening.kind == "hit" else 22):
            way = Vec3(*(random.gauss() for _ in range(3))).normalized() * radius * random.uniform(0.6, 1.6)
            self.stage.rod(
                at + way * share**0.6, at + way * (share**0.6 + 0.15 * left), 1.2 * self.thin, FIRE, 1.5 * left
            )
