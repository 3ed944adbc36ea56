"""Shorthand for scenario files, and a game that is no `World`, to show that the runner needs only the protocol."""

import copy
import json
import zlib
from dataclasses import asdict, dataclass, field
from fractions import Fraction

import numpy as np

from sparklight.errors import SparklightError
from sparklight.scenario.document import load_scenario
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.runner import run_scenario


def do(verb, /, **fields):
    return {"do": verb, **fields}


def frames(count):
    return do("step", frames=count)


def kind(name, /, **fields):
    return {"kind": name, **fields}


def expect(name, /, **fields):
    return do("assert", that=kind(name, **fields))


def at(path, op, value=None, **fields):
    given = {} if op in ("exists", "missing") else {"value": value}
    return kind("world", path=path, op=op, **given, **fields)


def save_scenario(folder, steps, name="trial", stem=None, **keys):
    path = folder / f"{stem or name}.scenario.json"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"version": 1, "name": name, "scene": {"version": 1}, "steps": steps} | keys))
    return path


def play(folder, steps, game=None, listener=None, **options):
    """Runs the steps on a `Cart`, or on the game given."""
    file = save_scenario(folder, steps)
    settings = Options(out=folder / "out", **options)
    return run_scenario(load_scenario(file), file, settings, listener or Listener(), lambda *_: game or Cart())


def counts(report):
    return report.assertions_passed, report.assertions_failed, report.assertions_skipped


@dataclass
class Note:
    kind: str = "note"
    level: str = "info"
    target: str | None = None
    code: str | None = None
    message: str | None = None
    fields: dict = field(default_factory=dict)

    def involves(self, entity):
        return entity == self.target

    def as_dict(self):
        return asdict(self)


class Cart:
    """Moves by the action `push` in each of its ten frames a second. `each_frame(cart)` may return events."""

    def __init__(self, each_frame=lambda cart: (), **state):
        self.state = {"frame": 0, "x": 0, "actions": {}, "entities": {}, "camera": {"zoom": 1}} | state
        self._first_state, self._each_frame = copy.deepcopy(self.state), each_frame
        self._events, self._banked = [], Fraction(0)

    @property
    def frame(self):
        return self.state["frame"]

    def step(self, frames=1, hashes=None):
        for index in range(frames):
            self.state["x"] += self.state["actions"].get("push", 0)
            self.state["frame"] += 1
            self._events = list(self._each_frame(self) or ())
            if hashes is not None:
                hashes[index] = int(self.hash(), 16)

    def hash(self):
        return f"{0xABCD << 48 | zlib.crc32(json.dumps(self.state).encode()):016x}"

    def bank_time(self, seconds):
        due, self._banked = divmod(self._banked + Fraction(str(seconds)) * 10, 1)
        return due

    def set_action(self, name, value):
        self.state["actions"][name] = value

    def get(self, path):
        value = self.state
        try:
            for key in path.split("/")[1:]:
                value = value[key]
        except KeyError:
            raise SparklightError("E_PATH_NOT_FOUND", f"the cart has no {path}", path) from None
        return value

    def set(self, path, value):
        parent, _, key = path.rpartition("/")
        self.get(parent)[key] = value

    def patch(self, path, merge_patch):
        self.get(path).update(merge_patch)

    def remove(self, path):
        parent, _, key = path.rpartition("/")
        del self.get(parent)[key]

    def spawn(self, name, components):
        self.state["entities"][name] = components

    def entity_names(self):
        return list(self.state["entities"])

    def events(self):
        return self._events

    def reset(self):
        self.restore(self._first_state)

    def snapshot(self):
        return copy.deepcopy(self.state)

    dump = snapshot

    def restore(self, snapshot):
        self.state = copy.deepcopy(snapshot)

    def render(self, width, height):
        """Black, with the column at `x` white."""
        pixels = np.zeros((height, width, 3), np.uint8)
        pixels[:, int(self.state["x"]) % width] = 255
        return pixels
