"""Small scenes for the physics tests, which can be built in metres or in pixels."""

import numpy as np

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


def turned(turns, vectors):
    """By angles in 2D, and quaternions in 3D."""
    if turns.ndim == 1:
        x, y = vectors.T
        return np.stack([np.cos(turns) * x - np.sin(turns) * y, np.sin(turns) * x + np.cos(turns) * y], axis=1)
    twice = 2 * np.cross(turns[:, :3], vectors)
    return vectors + turns[:, 3:] * twice + np.cross(turns[:, :3], twice)


def energies(world):
    """Of each body, under the default gravity, in a world whose first entity is its only one with no Body."""
    mass, inertia = world.column("Body", "mass"), world.column("Body", "inertia")
    velocity, spin = world.column("Body", "velocity"), world.column("Body", "angular_velocity")
    turns = world.column("Transform", "rotation")[1:]
    centers = world.column("Transform", "position")[1:] + turned(turns, world.column("Body", "center_of_mass"))
    if turns.ndim == 2:
        back = np.array([-1, -1, -1, 1])
        spin = turned(world.column("Body", "inertia_rotation") * back, turned(turns * back, spin))
    spinning = (inertia * spin**2).reshape(len(mass), -1).sum(axis=1) / 2
    return mass * ((velocity**2).sum(axis=1) / 2 + 10 * centers[:, 1]) + spinning


def scaled(value, unit, lengths=LENGTHS, is_length=False):
    """With all that lies under those keys in another unit."""
    if isinstance(value, dict):
        return {key: scaled(item, unit, lengths, key in lengths) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [scaled(item, unit, lengths, is_length) for item in value]
    return value * unit if is_length else value


class Bench:
    """A world written and read in metres, whatever unit it runs in."""

    def __init__(self, *entities, unit=1, threads=1, **settings):
        scene = scaled({"version": 1, "gravity": [0, -10], "entities": entities, **settings}, unit)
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
