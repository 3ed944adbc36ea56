"""A car on a wide floor, written and read in metres whatever unit it runs in."""

import numpy as np
from mechanics import scaled
from physics3d.query_support_3d import UPRIGHT, box, thing, turned, world_of

MASS, GRAVITY, GRIP = 1000, 10, 1.6 * 0.6
PARKED_HEIGHT = 0.824  # Of the usual chassis's centre.

_LENGTHS = {"position", "size", "velocity", "gravity", "radius", "travel", "rest_length", "center_of_mass", "offset"}
_LENGTHS |= {"engine_force", "brake_force", "top_speed", "surface_velocity"}


def floor(rotation=UPRIGHT, **fields):
    return thing("Floor", (0, 0, 0), box(2000, 2, 2000, offset=[0, -1, 0], **fields), rotation)


def car(name="Car", position=(0, PARKED_HEIGHT, 0), rotation=UPRIGHT, size=(4, 1, 2), wheels=None, body=(), **fields):
    entity = thing(name, position, box(*size, mass=MASS), rotation, **{"type": "dynamic", **dict(body)})
    entity["components"] |= {"Vehicle": fields} | ({"Wheel": wheels} if wheels else {})
    return entity


class Track:
    def __init__(self, *entities, meter=1, gravity=(0, -GRAVITY, 0), **settings):
        self.meter, self.rate = meter, settings.get("step_hz", 60)
        gravity = np.multiply(gravity, meter).tolist()
        self.world = world_of(*scaled(entities, meter, _LENGTHS), gravity=gravity, units_per_meter=meter, **settings)

    def drive(self, seconds, **actions):
        for name, value in actions.items():
            self.world.set_action(name, value)
        self.world.step(round(seconds * self.rate))
        return self

    def watch(self, seconds, reading, **actions):
        """A reading after each step."""
        return np.array([reading(self.drive(1 / self.rate, **actions)) for _ in range(round(seconds * self.rate))])

    def get(self, path, name="Car"):
        return self.world.get(f"/entities/{name}/{path}")

    def set(self, path, value, name="Car"):
        self.world.set(f"/entities/{name}/{path}", value)

    def wheels(self, field, name="Car"):
        return np.array([wheel[field] for wheel in self.get("Wheel", name)])

    def position(self, name="Car"):
        return np.divide(self.get("Transform/position", name), self.meter)

    def velocity(self, name="Car"):
        return np.divide(self.get("Body/velocity", name), self.meter)

    def speed(self, name="Car"):
        return self.get("Vehicle/speed", name) / self.meter

    def axis(self, index, name="Car"):
        return turned(self.get("Transform/rotation", name), np.eye(3)[index])

    def is_awake(self, name="Car"):
        return self.get("Body/awake", name)
