"""Small scenes, and checks that the world's tests share."""

import json
from contextlib import contextmanager
from textwrap import dedent

import pytest

import sparklight as sl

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
