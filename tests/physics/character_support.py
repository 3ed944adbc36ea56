"""Levels for a character, written in metres and built in any unit."""

import math
from typing import Any

import sparklight as sl

SKIN = 0.005
HEIGHT = 1.6
SHAPES: dict[str, dict[str, Any]] = {
    "box": {"shape": "box", "size": [0.8, HEIGHT], "offset": [0, HEIGHT / 2]},
    "capsule": {"shape": "capsule", "radius": 0.4, "length": 0.8, "offset": [0, HEIGHT / 2]},
    "circle": {"shape": "circle", "radius": 0.4, "offset": [0, 0.4]},
}

# The power of the unit of length in each field. Mass is density × area.
_POWERS = {
    **dict.fromkeys(("position", "size", "radius", "length", "offset", "points", "velocity", "surface_velocity"), 1),
    **dict.fromkeys(("step_height", "snap_distance", "anchor", "speed"), 1),
    "mass": 2,
    "push_force": 3,
    "max_force": 3,
}


def in_units(value: Any, meter: float, power: int = 0) -> Any:
    if isinstance(value, dict):
        return {key: in_units(each, meter, _POWERS.get(key, 0)) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [in_units(each, meter, power) for each in value]
    return value * meter**power if power and value is not None else value


class Level:
    """A world whose character, "Hero", has its origin at its feet and is 0.8 m wide."""

    def __init__(self, shape: str = "capsule", meter: float = 1, gravity: tuple[float, float] = (0, -10)) -> None:
        self.shape, self.meter = shape, meter
        self.world = sl.World({"version": 1, "units_per_meter": meter, "gravity": in_units(gravity, meter, 1)})
        self.events: list[sl.Event] = []

    def add(self, name: str | None, x: float, y: float, rotation: float = 0, **components: Any) -> None:
        placed = {"Transform": {"position": [x, y], "rotation": rotation}, **components}
        self.world.spawn(name, in_units(placed, self.meter))

    def block(
        self, name: str | None, left: float, right: float, bottom: float, top: float, body: Any = None, **collider: Any
    ) -> None:
        shape = {"shape": "box", "size": [right - left, top - bottom], **collider}
        self.add(name, (left + right) / 2, (bottom + top) / 2, Collider=shape, **{} if body is None else {"Body": body})

    def floor(self, **collider: Any) -> None:
        self.block("Floor", -50, 50, -1, 0, **collider)

    def ramp(self, degrees: float, start: float = 1, run: float = 10) -> None:
        points = [[0, 0], [run, 0], [run, run * math.tan(math.radians(degrees))]]
        self.add("Ramp", start, 0, Collider={"shape": "polygon", "points": points})

    def hero(self, x: float = 0, y: float = SKIN, collider: Any = None, name: str = "Hero", **fields: Any) -> None:
        self.add(name, x, y, Collider=SHAPES[self.shape] | (collider or {}), Character=fields)

    def run(self, frames: int, x: float | None = None, y: float | None = None) -> None:
        """Steps, and before each step sets the parts of the velocity that are given."""
        for _ in range(frames):
            for axis, speed in enumerate((x, y)):
                if speed is not None:
                    self.world.set(f"/entities/Hero/Character/velocity/{axis}", speed * self.meter)
            self.world.step()
            self.events += self.world.events()

    def jump(self, speed: float) -> None:
        self.world.set("/entities/Hero/Character/velocity/1", speed * self.meter)

    def meters(self, path: str) -> Any:
        return in_units(self.world.get(f"/entities/{path}"), 1 / self.meter, 1)

    def position(self, name: str = "Hero") -> Any:
        return self.meters(f"{name}/Transform/position")

    def get(self, field: str) -> Any:
        return self.world.get(f"/entities/Hero/Character/{field}")

    def kinds(self, target: str) -> list[str]:
        """Of the events so far between the hero and the target."""
        pair = {"Hero", target}
        return [event.kind for event in self.events if {event.fields.get("a"), event.fields.get("b")} == pair]

    @property
    def x(self) -> Any:
        return self.position()[0]

    @property
    def y(self) -> Any:
        return self.position()[1]

    @property
    def velocity(self) -> Any:
        return self.meters("Hero/Character/velocity")

    @property
    def height(self) -> float:
        return 0.8 if self.shape == "circle" else HEIGHT
