"""Where to look from. It follows from the moment alone, so a tick looks the same however it was reached."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sparklight._state.vectors import Vec3
from sparklight.arena.ruleset import TICK_HZ
from sparklight.arena.viewer.moments import Glimpse, Moment
from sparklight.arena.viewer.pen import em_of
from sparklight.arena.viewer.remote import Remote
from sparklight.world.drawing import Size

FOV_Y = 0.7
STEEPEST = 1.45
_UP = Vec3(0, 1, 0)
_PITCH, _ORBIT_RADIANS_A_SECOND = 0.42, 0.3
_EASE_SECONDS, _WRECK_SECONDS = 3, 2.5
_ROOMY, _TIGHT = 0.56, 0.7  # The shares of the picture that the fight fills on the whole, and at the most.
_NEAREST, _CHASE = 50, 15  # In ships' radii.
_CARDS_EMS = 15


class Lens(NamedTuple):
    target: Vec3
    distance: float
    right: Vec3
    up: Vec3
    ahead: Vec3
    size: Size

    @property
    def eye(self) -> Vec3:
        return self.target - self.ahead * self.distance

    @property
    def focal(self) -> float:
        return self.size[1] / 2 / math.tan(FOV_Y / 2)

    def meters_a_pixel(self, point: Vec3) -> float:
        return max((point - self.eye).dot(self.ahead), self.distance / 1000) / self.focal

    def place(self, point: Vec3) -> tuple[float, float]:
        """In pixels from the top left. What is behind the eye lies far outside the picture."""
        offset, scale = point - self.eye, 1 / self.meters_a_pixel(point)
        x, y = offset.dot(self.right) * scale, -offset.dot(self.up) * scale
        if offset.dot(self.ahead) <= self.distance / 1000 and math.hypot(x, y) < sum(self.size):
            y += 2 * sum(self.size)
        return self.size[0] / 2 + x, self.size[1] / 2 + y

    def shows(self, point: Vec3) -> bool:
        x, y = self.place(point)
        return 0 <= x <= self.size[0] and 0 <= y <= self.size[1]


def sights(moment: Moment, glimpse: Glimpse, but: str | None = None) -> list[Vec3]:
    """The points to keep in view, moved on by their common drift since then."""
    crafts = [each for each in glimpse.crafts.values() if each.is_ship or moment.knower]
    ends = (each for each in moment.happenings if each.kind == "destroyed" and each.craft.is_ship)
    lately = {each.craft.name for each in ends if glimpse.tick - each.tick < _WRECK_SECONDS * TICK_HZ}
    crafts = [each for each in crafts if each.is_alive or each.name in lately] or crafts
    moving = [(each.position, each.velocity * each.is_alive) for each in crafts if each.name != but]
    for contact in glimpse.contacts:
        if contact.position is not None and contact.kind == "ship":
            moving.append((contact.position, contact.velocity))
    drift = sum((each[1] for each in moving), Vec3()) / max(len(moving), 1)
    return [position + drift * ((moment.now.tick - glimpse.tick) / TICK_HZ) for position, _ in moving]


def _eased(moment: Moment, but: str | None = None) -> Iterator[tuple[float, list[Vec3]]]:
    """The sights of the last seconds, with weights that rise from nothing and fall to it, so that nothing jerks."""
    for glimpse in (*moment.past, moment.now):
        share = (moment.now.tick - glimpse.tick) / TICK_HZ / _EASE_SECONDS
        if share < 1 and (points := sights(moment, glimpse, but)):
            yield math.sin(math.pi * share) ** 2 + 1e-6, points


def middle_of(points: list[Vec3]) -> Vec3:
    return Vec3(*((min(parts) + max(parts)) / 2 for parts in zip(*points, strict=True)))


def _turned(remote: Remote, yaw: float, pitch: float, size: Size) -> Lens:
    yaw += remote.yaw + remote.is_orbiting * _ORBIT_RADIANS_A_SECOND * remote.time / TICK_HZ
    pitch = min(max(pitch + remote.pitch, -STEEPEST), STEEPEST)
    ahead = -Vec3(math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch))
    right = ahead.cross(_UP).normalized()
    return Lens(Vec3(), 1, right, right.cross(ahead), ahead, size)


def _covered(moment: Moment, size: Size) -> float:
    """The pixels at the left that are lost to the ships' cards. Two cards take only a corner."""
    return min(_CARDS_EMS * em_of(size), size[0] / 2) * (len(moment.now.ships) > 2)


def _distance_to_fit(lens: Lens, covered: float, centre: Vec3, points: list[Vec3], share: float) -> float:
    """For an eye that has the centre in the middle of what is not covered."""
    across, down = (lens.focal / (share * side / 2) for side in (lens.size[0] - covered, lens.size[1]))
    aside, offsets = lens.right - lens.ahead * (covered / 2 / lens.focal), (each - centre for each in points)
    return max(max(abs(at.dot(aside)) * across, abs(at.dot(lens.up)) * down) - at.dot(lens.ahead) for at in offsets)


def lens_for(moment: Moment, remote: Remote, size: Size) -> Lens:
    if name := remote.subject(moment):
        return _over_shoulder(moment, remote, name, size)
    home = remote.reel.start_of(moment.knower)  # Teams start on opposite sides, so this sees them side by side.
    lens, least = _turned(remote, math.atan2(home.z, -home.x), _PITCH, size), _NEAREST * moment.rules.ship_radius
    if not (eased := [(weight, middle_of(points), points) for weight, points in _eased(moment)]):
        return lens._replace(distance=3 * moment.rules.arena_radius / remote.zoom)
    whole, covered = sum(each[0] for each in eased), _covered(moment, size)
    to_fit = partial(_distance_to_fit, lens, covered)
    centre = sum((middle * weight for weight, middle, _ in eased), Vec3()) / whole
    distance = sum(weight * to_fit(middle, points, _ROOMY) for weight, middle, points in eased) / whole
    distance = max(distance, least, to_fit(centre, eased[-1][2], _TIGHT)) / remote.zoom
    return lens._replace(target=centre - lens.right * (distance * covered / 2 / lens.focal), distance=distance)


def _over_shoulder(moment: Moment, remote: Remote, name: str, size: Size) -> Lens:
    """It looks past the craft, at the others."""
    own = moment.now.crafts[name].position
    away = sum(((own - middle_of(points)).normalized() * weight for weight, points in _eased(moment, name)), Vec3())
    away = away.normalized() if away.length() else own.normalized()
    pitch = math.asin(min(max(away.y, -0.9), 0.9))
    lens = _turned(remote, math.atan2(away.x, away.z) + 0.25, pitch + 0.17, size)
    return lens._replace(target=own, distance=_CHASE * moment.rules.ship_radius / remote.zoom)
