"""A moment as lines of text: two maps, a table and the news."""

import math
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from sparklight._state.vectors import Vec3
from sparklight.arena.viewer import words
from sparklight.arena.viewer.camera import middle_of, sights
from sparklight.arena.viewer.moments import Craft, Moment
from sparklight.arena.viewer.remote import HELP, Remote
from sparklight.arena.viewer.words import FAINT, FIRE, GAUGES, TEAM_COLORS
from sparklight.words import printable
from sparklight.world.drawing import Size

SMALLEST, LARGEST = (40, 16), (1000, 500)
_LEGEND = "A ship  a missile  ' round  -|/\\ beam  ( ) ping  * blast  . trail  x wreck"
_KNOWN_LEGEND = "@ track  ? fix  ! missile  : bearing  -|/\\ beam  ( ) ping  . trail"
_BLAST_SECONDS, _PING_SECONDS, _BAR, _MOST_NEWS = 0.6, 0.12, 6, 20
_WIDE = 66  # With fewer columns, gauges have no bars.


def _style(color: int) -> str:
    return f"#{color:06x}"


class _Map:
    """It has x to the right, and `down` down. A cell is twice as tall as it is wide."""

    def __init__(self, size: Size, centre: Vec3, meters: float, down: Vec3) -> None:
        (self.width, self.height), self.centre, self.meters, self.down = size, centre, meters, down
        self.cells: dict[tuple[int, int], tuple[str, str]] = {}

    def _place(self, point: Vec3) -> tuple[float, float]:
        offset = (point - self.centre) / self.meters
        return offset.x + self.width / 2, offset.dot(self.down) / 2 + self.height / 2

    def put(self, point: Vec3, sign: str, style: str, shift: int = 0) -> None:
        x, y = self._place(point)
        self.cells[math.floor(x) + shift, math.floor(y)] = sign, style

    def put_apart(self, point: Vec3, sign: str, style: str) -> None:
        """Beside any other ship in its cell."""
        x, y = map(math.floor, self._place(point))
        while self.cells.get((x, y), " ")[0] in "ABCDEFGH@":
            x += 1
        self.cells[x, y] = sign, style

    def line(self, start: Vec3, along: Vec3, style: str, sign: str = "") -> None:
        across, down = along.x / self.meters, along.dot(self.down) / self.meters / 2
        sign = sign or "-\\|/"[round(math.atan2(2 * down, across) / (math.pi / 4)) % 4]
        steps = max(abs(across), abs(down), 1)
        for step in range(min(int(steps), self.width + self.height) + 1):
            self.put(start + along * (step / steps), sign, style)

    def row(self, y: int) -> Text:
        return Text.assemble(*(self.cells.get((x, y), " ") for x in range(self.width)))

    def draw(self, moment: Moment) -> None:
        now = moment.now
        for name, craft in now.crafts.items():
            for (_, start), (_, end) in pairwise(moment.trail(name) if craft.is_ship else ()):
                self.line(start, end - start, f"dim {_style(TEAM_COLORS[craft.team])}", ".")
        for contact in now.contacts:
            if contact.position is None:
                ray = contact.bearing * (self.meters * self.width / 2)
                self.line(moment.sensed_from(contact), ray, _style(words.color_of(contact)), ":")
        for team, position, _ in now.rounds:
            self.put(position, "'", _style(TEAM_COLORS[team]))
        for craft in now.crafts.values():
            if craft.beam is not None:
                self.line(craft.position, craft.beam, f"bold {_style(TEAM_COLORS[craft.team])}")
            if craft.is_alive and craft.pinged is not None and moment.age(craft.pinged) < _PING_SECONDS:
                self.put(craft.position, "(", _style(TEAM_COLORS[craft.team]), -1)
                self.put(craft.position, ")", _style(TEAM_COLORS[craft.team]), 1)
        for tick, kind, craft, _ in moment.happenings:
            if kind in ("detonated", "destroyed") and moment.age(tick) < _BLAST_SECONDS:
                for shift in (-1, 0, 1):
                    self.put(craft.position, "*", f"bold {_style(FIRE)}", shift)
        for craft in sorted(now.crafts.values(), key=lambda each: (each.is_alive, each.is_ship)):
            put = self.put_apart if craft.is_ship else self.put
            put(craft.position, _sign_of(craft), f"bold {_style(TEAM_COLORS[craft.team])}")
        for contact in now.contacts:
            if contact.position is not None:
                sign = "!" if contact.kind == "missile" else "@" if contact.tier == "track" else "?"
                self.put_apart(contact.position, sign, f"bold {_style(words.color_of(contact))}")


def _sign_of(craft: Craft) -> str:
    return ("ABCDEFGH" if craft.is_ship else "abcdefgh")[craft.player] if craft.is_alive else "x"


def _round_up(meters: float) -> float:
    power = 10.0 ** math.floor(math.log10(meters))
    return next(each * power for each in (1, 2, 3, 4, 6, 8, 10, 20) if each * power >= meters)


def _maps(moment: Moment, remote: Remote, width: int, height: int) -> list[Text]:
    points, subject = sights(moment, moment.now) or [Vec3()], remote.subject(moment)
    centre = moment.now.crafts[subject].position if subject else middle_of(points)
    size = ((width - 3) // 2, height - 2)
    reach = [max(abs(each[axis] - centre[axis]) for each in points) for axis in range(3)]
    meters = max(2 * reach[0] / (size[0] - 4), max(reach[1:]) / max(size[1] - 1, 0.5), moment.rules.ship_radius)
    meters = _round_up(meters / remote.zoom)
    above, beside = (_Map(size, centre, meters, down) for down in (Vec3(0, 0, 1), Vec3(0, -1, 0)))
    above.draw(moment)
    beside.draw(moment)

    def edge(*captions: tuple[str, str]) -> Text:
        """Each has a long form and a short. A cut number would mislead."""
        fitting = (next((f"- {each} " for each in forms if len(each) + 3 <= size[0]), "") for forms in captions)
        return Text("+".join(["", *(each.ljust(size[0], "-") for each in fitting), ""]), _style(FAINT))

    wall = ("|", _style(FAINT))
    rows = [Text.assemble(wall, above.row(y), wall, beside.row(y), wall) for y in range(size[1])]
    top = edge(("from above: x right, z down", "from above"), ("from the side: x right, y up", "from the side"))
    column, place = words.length(meters), "{:z.0f} {:z.0f} {:z.0f}".format(*centre)
    return [top, *rows, edge((f"a column is {column}", f"{column} each"), (f"centre {place}", place))]


def _table(crafts: list[Craft], width: int) -> list[Text]:
    room = min(max([4, *(cell_len(printable(each.name)) for each in crafts)]), max(width - _WIDE, 8))
    bar = _BAR * (width >= _WIDE)
    gauges = "".join(f" {each:<{bar + 4}}" for each in GAUGES)
    rows = [Text(f"  {'':<{room}}{gauges}  m/s burn ammo msl", _style(FAINT))]
    for craft in crafts:
        name = set_cell_size(words.shortened(printable(craft.name), room, cell_len, 4), room)
        row = Text.assemble((f"{_sign_of(craft._replace(is_alive=True))} {name}", _style(TEAM_COLORS[craft.team])))
        if craft.is_alive:
            for color, share in zip(GAUGES.values(), craft.gauges, strict=True):
                row.append(f" {'#' * math.ceil(share * bar):.<{bar}}{math.ceil(share * 100):>4}", _style(color))
            row.append(
                f" {craft.velocity.length():>4.0f} {craft.thrust.length():>4.0%} {craft.rounds:>4} {craft.missiles:>3}"
            )
        rows.append(row.append(f" {words.condition(craft)}", _style(FIRE)))
    return rows


def _timeline(remote: Remote, width: int) -> Text:
    last, room = max(remote.reel.last, 1), width - 3
    cells = [("=" if column * last < remote.tick * room else "-", _style(FAINT)) for column in range(room + 1)]
    for tick, _, name in remote.marks:
        cells[tick * room // last] = "+", _style(TEAM_COLORS[remote.reel.teams[name]])
    cells[remote.tick * room // last] = "O", "bold"
    return Text.assemble("[", *cells, "]")


def lines_of(remote: Remote, size: Size, is_live: bool = False) -> list[Text]:
    """A live frame fills the size, and has the timeline. Another has as many more lines as what was known needs."""
    moment, (width, height) = remote.moment(), size
    status = remote.status if is_live else f"tick {remote.tick} of {remote.reel.last}  {words.clock(remote.tick)}"
    headline = words.headline(moment)
    is_crowded = headline and cell_len(f"{status}  {headline}") > width
    head = Text.assemble(f"tick {remote.tick}" if is_crowded else status, "  ", (headline, "bold"))
    table = _table([each for each in moment.now.crafts.values() if each.is_ship or moment.knower], width)
    room = max((height - len(table)) // (4 if moment.knower else 7), 1)
    news, legend = (
        words.news(moment, _MOST_NEWS if moment.knower and not is_live else room),
        Text(_KNOWN_LEGEND if moment.knower else _LEGEND, _style(FAINT)),
    )
    foot = [_timeline(remote, width), Text("H lists the keys, and Q closes", _style(FAINT))] if is_live else []
    maps = _maps(moment, remote, width, max(height - 2 - len(table) - room - len(foot), 3))
    if is_live:
        news = [*news, *[("", FAINT)] * room][:room]
    lines = [head, *maps, legend, *table, *(Text(line, _style(color)) for line, color in news)]
    if remote.shows_help:
        lines = [head, *(Text.assemble((f"{keys:>14}  ", _style(FIRE)), meaning) for keys, meaning in HELP.items())]
    lines = [*lines[: height - len(foot)], *foot] if is_live else lines
    for line in lines:
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
    return lines


def plain(remote: Remote, size: Size) -> str:
    return "".join(f"{line.plain}\n" for line in lines_of(remote, size))
