"""Small scenes, and checks that the world's tests share."""

import json
import random
from contextlib import contextmanager
from textwrap import dedent

import pytest

import sparklight as sl
from sparklight._state import packing

SQUARE = {"shape": "box", "size": [1, 1]}
DISC = {"shape": "circle", "radius": 0.5}


def thing(name, at=None, **components):
    placed = {} if at is None else {"Transform": {"position": list(at)}}
    return {"name": name, "components": placed | components}


def floor():
    return thing("Floor", (0, -0.5), Collider={"shape": "box", "size": [50, 1]})


def level(*entities, **keys):
    return {"version": 1, **keys, "entities": list(entities)}


def world_of(*entities, systems=(), components=(), **keys):
    return sl.World(level(*entities, **keys), systems=systems, components=components)


def save(path, content):
    """Writes a scene, or a script, which gets `sl` as its first line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = "import sparklight as sl\n" + dedent(content) if isinstance(content, str) else json.dumps(content)
    path.write_text(text, "utf-8")
    return path


def future(world, frames=20):
    return [world.step() or world.hash() for _ in range(frames)]


def damaged_yet_taken(world, regions, values, tries):
    """Changes one byte of these regions at a time, and yields each time that the world takes the result."""
    dice, start, refusals = random.Random(1), bytes(world.snapshot()), 0
    rows = packing.unpack(start).rows
    places = [start.index(rows[name]) + i for name in regions for i in range(len(rows[name]))]
    for _ in range(tries):
        damaged = bytearray(start[:-8])
        damaged[dice.choice(places)] = dice.choice(values)
        try:
            world.restore(sl.Snapshot.from_bytes(packing.seal(bytes(damaged))))
        except sl.SparklightError as error:
            assert error.code == "E_SNAPSHOT_FILE"
            refusals += 1
        else:
            yield
    assert 0 < refusals < tries


@contextmanager
def fails(code, *phrases, path=None):
    with pytest.raises(sl.SparklightError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert [phrase for phrase in phrases if phrase not in caught.value.message] == [], caught.value
    assert path is None or caught.value.path == path


@contextmanager
def unchanged(world):
    before = world.hash(), world.dump()
    yield
    assert (world.hash(), world.dump()) == before
