"""Scenes for the tests of queries, and geometry in float64 that shares nothing with the engine's."""

import math
from dataclasses import dataclass
from itertools import pairwise

import pytest
from mechanics import box, circle

import sparklight as sl

ELL = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]
COMB = [[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]

in_both_units = pytest.mark.parametrize("meter", [1, 64])


def thing(name, position, collider=None, rotation=0, **body):
    """Any field of a Body gives it one."""
    components = {"Transform": {"position": list(position), "rotation": rotation}}
    components |= ({"Collider": collider} if collider else {}) | ({"Body": body} if body else {})
    return {"name": name, "components": components}


def world_of(*entities, **settings):
    return sl.World({"version": 1, "gravity": [0, 0], "entities": list(entities), **settings})


def refused(world, call, code, words):
    before = world.hash()
    with pytest.raises(sl.SparklightError) as caught:
        call()
    assert (caught.value.code, words in caught.value.message, world.hash()) == (code, True, before), caught.value


def check_answers_are_pure(answers, world, untouched):
    """Asking changes nothing, and the answers owe nothing to caches."""
    expected = list(answers(world))
    assert bytes(world.snapshot()) == bytes(untouched.snapshot())
    rebuilt = world.clone()
    rebuilt._core.physics.drop_caches(7)
    assert list(answers(rebuilt)) == expected
    world.step(20), untouched.step(20)
    assert world.hash() == untouched.hash()


def random_collider(rng, meter):
    size = lambda: rng.uniform(0.2, 2) * meter  # noqa: E731
    corners = rng.randint(4, 9)
    turns = [2 * math.pi * (i + rng.uniform(0, 0.8)) / corners for i in range(corners)]
    star = [[reach * math.cos(turn), reach * math.sin(turn)] for turn in turns for reach in [size()]]
    shape = rng.choice(
        [
            box(size(), size()),
            circle(size() / 2),
            {"shape": "capsule", "radius": size() / 3, "length": size()},
            {"shape": "polygon", "points": star},
            {"shape": "chain", "points": star, "loop": rng.random() < 0.5},
        ]
    )
    return shape | {"offset": [size() - meter, size() - meter], "rotation": rng.choice([0, rng.uniform(-3, 3)])}


def random_world(rng, meter):
    """Stepped a little, so that its boxes and trees have a history."""
    entities = []
    for index in range(25):
        colliders = [
            random_collider(rng, meter) | {"layer": rng.choice([1, 2]), "sensor": rng.random() < 0.15}
            for _ in range(rng.choice([1, 1, 3]))
        ]
        moving = {"type": "kinematic", "velocity": list(random_point(rng, meter)), "angular_velocity": 1}
        body = rng.choice([{}, moving, {"type": "dynamic"}])
        entities.append(thing(f"E{index}", random_point(rng, meter), colliders, rng.uniform(-3, 3), **body))
    world = world_of(*entities, units_per_meter=meter)
    world.step(12)
    return world


def random_point(rng, meter):
    return rng.uniform(-12, 12) * meter, rng.uniform(-12, 12) * meter


@dataclass
class Figure:
    """Segments with a round skin, and if `is_solid` what they enclose. Points are complex numbers."""

    edges: list
    radius: float
    is_solid: bool

    def moved(self, step):
        return Figure([(a + step, b + step) for a, b in self.edges], self.radius, self.is_solid)

    def encloses(self, point):
        crossings = sum(
            (a.imag > point.imag) != (b.imag > point.imag) and (cross(b - a, point - a) > 0) == (b.imag > a.imag)
            for a, b in self.edges
        )
        return self.is_solid and crossings % 2 == 1

    def distance(self, point):
        """Negative inside."""
        nearest = min(to_segment(point, *edge) for edge in self.edges)
        return (-nearest if self.encloses(point) else nearest) - self.radius

    def gap(self, other):
        """The distance between two figures, or something not above 0 if they overlap."""
        if self.encloses(other.edges[0][0]) or other.encloses(self.edges[0][0]):
            return -math.inf
        return min(between(*own, *theirs) for own in self.edges for theirs in other.edges) - self.radius - other.radius

    def entry(self, origin, direction):
        """How far the ray goes before it first meets the surface, unless it starts inside."""
        found = [math.inf]
        for a, b in self.edges if self.distance(origin) >= 0 else ():
            for centre in (a, b) if self.radius else ():
                seen = (centre - origin) / direction
                if abs(seen.imag) <= self.radius:
                    found.append(seen.real - math.sqrt(self.radius**2 - seen.imag**2))
            for side in (1j, -1j) if a != b else ():
                start, end = (
                    (each + side * (b - a) / abs(b - a) * self.radius - origin) / direction for each in (a, b)
                )
                if start.imag * end.imag <= 0 and start.imag != end.imag:
                    found.append(start.real + (end.real - start.real) * start.imag / (start.imag - end.imag))
        return min(each for each in found if each >= 0)


def cross(a, b):
    return a.real * b.imag - a.imag * b.real


def to_segment(point, a, b):
    return abs(point - a - (b - a) * (min(max(((point - a) / (b - a)).real, 0), 1) if a != b else 0))


def between(a, b, c, d):
    if cross(b - a, c - a) * cross(b - a, d - a) < 0 and cross(d - c, a - c) * cross(d - c, b - c) < 0:
        return -math.inf
    return min(to_segment(a, c, d), to_segment(b, c, d), to_segment(c, a, b), to_segment(d, a, b))


def turn(angle):
    return complex(math.cos(angle), math.sin(angle))


def figure_of(collider, position, rotation):
    shape = collider["shape"]
    if shape == "box":
        x, y = (side / 2 for side in collider["size"])
        corners = [complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y)]
    elif shape in ("circle", "capsule"):
        corners = [side * collider.get("length", 0) for side in (-0.5j, 0.5j)]
    else:
        corners = [complex(*point) for point in collider["points"]]
    is_solid = shape in ("box", "polygon")
    offset, own_turn = complex(*collider.get("offset", (0, 0))), turn(collider.get("rotation", 0))
    corners = [complex(*position) + turn(rotation) * (offset + own_turn * corner) for corner in corners]
    edges = list(pairwise(corners + corners[:1] * (is_solid or collider.get("loop", False))))
    return Figure(edges, collider.get("radius", 0), is_solid)


def figures_of(world, mask=3, ignore=(), sensors=False):
    """By entity's name and collider's index, in entity order, those that pass a filter."""
    found = {}
    for name in world.entity_names():
        components = world.get(f"/entities/{name}")
        for index, collider in enumerate(components["Collider"]):
            if collider["layer"] & mask and name not in ignore and (sensors or not collider["sensor"]):
                found[name, index] = figure_of(collider, **components["Transform"])
    return found


def key(finding):
    return finding.entity.name, finding.collider
