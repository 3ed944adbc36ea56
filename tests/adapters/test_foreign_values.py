"""Games whose state and `step` are as pygame and NumPy users write them."""

import json
from array import array
from collections import deque
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import sparklight as sl
from sparklight.adapters import value_at
from sparklight.storage.states import State
from sparklight.world.simulation import state_hash, stepper

Facing = Enum("Facing", {"LEFT": "left"})


@dataclass
class Hero:
    place: pygame.Vector2
    facing: Facing = Facing.LEFT


def holding(value):
    return SimpleNamespace(dump=lambda: {"it": value})


@pytest.mark.parametrize(
    "make",
    [
        lambda nudge: np.insert(np.zeros(5000), 2500, nudge),
        lambda nudge: np.ones(1) + nudge,
        lambda nudge: pygame.Vector2(1 + nudge, 0),
        lambda nudge: {(1, 2): deque([Hero(pygame.Vector2(1 + nudge, 0))])},
    ],
)
def test_a_difference_that_a_repr_hides_is_in_the_hash_and_the_state(make):
    for measure in (state_hash, lambda game: State.of(game).dump):
        assert measure(holding(make(0))) == measure(holding(make(0))) != measure(holding(make(1e-12)))


def test_equal_sets_hash_alike_in_any_order():
    one, other = set(range(0, 9, 8)), set(range(8, -1, -8))
    assert list(one) != list(other) and state_hash(holding(one)) == state_hash(holding(other))


def test_paths_lead_into_them():
    state = {"hero": Hero(pygame.Vector2(3, 4)), "box": pygame.Rect(1, 2, 3, 4), "n": np.int64(3), "keys": {10, 2}}
    assert value_at(state, "/hero/place/1") == 4
    expected = {"hero": {"place": [3, 4], "facing": "left"}, "box": [1, 2, 3, 4], "n": 3, "keys": [2, 10]}
    assert json.loads(json.dumps(value_at(state, ""))) == expected


def test_a_failure_leaves_them_in_the_dump_and_a_time_step_is_no_buffer(tmp_path):
    (tmp_path / "grid.py").write_text(
        "import numpy\nclass Grid:\n    time = 0\n    def step(self, frames=1, dt=0.5): self.time += frames * dt\n"
        "    def dump(self): return {(1, 2): numpy.full(2, self.time)}"
    )
    steps = [{"do": "step", "frames": 3}, {"do": "assert", "that": {"kind": "frame", "op": "eq", "value": 1}}]
    scenario = {"version": 1, "name": "grid", "simulation": "grid.py:Grid", "steps": steps}
    (tmp_path / "grid.scenario.json").write_text(json.dumps(scenario))
    assert not sl.run_file(tmp_path / "grid.scenario.json", out=tmp_path).passed
    assert json.loads((tmp_path / "grid/world.json").read_text()) == {"(1, 2)": [1.5, 1.5]}


def test_a_step_with_no_count_is_told_what_it_lacks():
    with pytest.raises(sl.SparklightError, match="takes a count"):
        stepper(SimpleNamespace(step=lambda: None, dump=dict))(1, array("Q", [0]))
