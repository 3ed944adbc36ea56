"""Small scenes for the physics tests, which can be built in metres or in pixels."""

import sparklight as sl

LENGTHS = ("position", "velocity", "size", "radius", "length", "offset", "points", "anchor", "anchor_b")
LENGTHS += ("surface_velocity", "center_of_mass", "gravity")


def box(width, height, **fields):
    return {"shape": "box", "size": [width, height], **fields}


def circle(radius, **fields):
    return {"shape": "circle", "radius": radius, **fields}


def capsule(radius, length, **fields):
    return {"shape": "capsule", "radius": radius, "length": length, **fields}


def polygon(*points, **fields):
    return {"shape": "polygon", "points": [list(point) for point in points], **fields}


def chain(*points, **fields):
    return {"shape": "chain", "points": [list(point) for point in points], **fields}


def fixed(name, position, collider, rotation=0):
    return {
        "name": name,
        "components": {"Transform": {"position": list(position), "rotation": rotation}, "Collider": collider},
    }


def body(name, position, collider, rotation=0, **fields):
    entity = fixed(name, position, collider, rotation)
    entity["components"]["Body"] = fields
    return entity


def joint(name, kind, a, b=None, **fields):
    return {"name": name, "components": {"Joint": {"type": kind, "a": a, "b": b, **fields}}}


def floor(**fields):
    return fixed("Floor", (0, -1), box(200, 2, **fields))


def _scaled(value, unit, is_length=False):
    if isinstance(value, dict):
        return {key: _scaled(item, unit, key in LENGTHS) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scaled(item, unit, is_length) for item in value]
    return value * unit if is_length else value


class Bench:
    """A world written and read in metres, whatever unit it runs in."""

    def __init__(self, *entities, unit=1, threads=1, **settings):
        scene = _scaled({"version": 1, "gravity": [0, -10], "entities": entities, **settings}, unit)
        self.world, self.unit = sl.World(scene | {"units_per_meter": unit}, threads=threads), unit
        self.events = []

    def step(self, frames=1):
        for _ in range(frames):
            self.world.step()
            self.events += self.world.events()
        return self

    def get(self, name, path):
        return self.world.get(f"/entities/{name}/{path}")

    def set(self, name, path, value):
        self.world.set(f"/entities/{name}/{path}", value)

    def position(self, name):
        return [part / self.unit for part in self.get(name, "Transform/position")]

    def velocity(self, name):
        return [part / self.unit for part in self.get(name, "Body/velocity")]

    def count(self, kind):
        return sum(event.kind == kind for event in self.events)
