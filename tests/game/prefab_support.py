"""Prefab files, and a script whose components refer to entities in every way."""

from dataclasses import dataclass, field

import pytest
from world.world_support import DISC, SQUARE, level, save, thing

import sparklight as sl

CART = level(
    thing("hull", (0, 1), Body={"velocity": [2, 0]}, Collider=SQUARE, Sprite={"texture": "hull.png"}),
    thing("wheel", (1, 0), Body={}, Collider=DISC),
    thing("axle", Joint={"type": "wheel", "a": "hull", "b": "wheel", "anchor": [1, 0]}),
    {"components": {"Parent": {"entity": "hull", "position": [0, 2]}, "Sprite": {}}},
)
BULLET = level({"components": {"Body": {"velocity": [10, 0]}, "Collider": DISC}})


@dataclass
class Stop:
    at: sl.Entity | None = None
    note: str = ""


@sl.component
class Guard:
    foe: sl.Entity | None = None
    word: str = ""
    route: list[Stop] = field(default_factory=list)
    posts: dict[str, list[sl.Entity | None]] = field(default_factory=dict)


def world_with(folder, *entities, files=None, systems=(), **keys):
    for name, content in {"cart.json": CART, "bullet.json": BULLET, **(files or {})}.items():
        save(folder / name, content)
    return sl.World.load(save(folder / "main.json", level(*entities, **keys)), components=[Guard], systems=systems)


def near(value):
    return pytest.approx(value, abs=1e-5)
