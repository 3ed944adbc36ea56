"""A wrong type, as any argument of a public function or method, draws a coded error or does no harm."""

import inspect
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pymunk
import pytest

import sparklight as sl
from sparklight import adapters, arena, gym, harness, net
from sparklight.arena import ladder
from sparklight.harness import lint

WRONG = [None, 1.5, b"x", object(), [object()], {"x": object()}]
SCENE = {"version": 1, "entities": [{"name": "x", "components": {"Transform": {}, "Body": {}}}]}
IDLE = [arena.Player(builtin="idle")] * 2
TASK = {"observations": ["/entities/x/Transform/position"], "actions": {"/entities/x/Body/velocity/0": (-1, 1)}}


def saved(write, name):
    write(sl.World(SCENE), name)
    return name


def replay():
    return saved(lambda world, name: sl.record(world, name).close(), "x.replay")


def written(name, text):
    Path(name).write_text(text)
    return name


def scenario():
    return written("x.scenario.json", '{"version": 1, "name": "x", "scene": {"version": 1}, "steps": []}')


def case():
    return replace(harness.find_cases("2d")[0], frames=1)


def trace():
    lines = []
    harness.write_trace(case(), lines.append)
    return written("x.trace", "\n".join(lines))


def hosted():
    link = net.Link()
    return {"simulation": sl.World(SCENE), "address": net.host(sl.World(SCENE), link=link).address, "link": link}


RIGHT = {
    sl.World: dict,
    sl.World.load: lambda: {"path": written("x.scene.json", '{"version": 1}')},
    sl.NavGrid: lambda: {"costs": [[1]]},
    sl.Replay: lambda: {"path": replay()},
    sl.answer: lambda: {"function": lambda world: 1},
    sl.check_golden: lambda: {"image": sl.render_frame(sl.World(), 4, 4), "path": "x.png", "update": True},
    sl.load_snapshot: lambda: {"path": saved(sl.save_snapshot, "x.snapshot")},
    sl.ragdoll: lambda: {"world": sl.World({"version": 1, "dimensions": 3}), "name": "x"},
    sl.record: lambda: {"world": sl.World(), "path": "x.replay"},
    sl.render_frame: lambda: {"world": sl.World(), "width": 4, "height": 4},
    sl.run_file: lambda: {"path": scenario()},
    sl.run_suite: lambda: {"paths": [scenario()]},
    sl.save_snapshot: lambda: {"world": sl.World(), "path": "x.snapshot"},
    sl.system: lambda: {"function": lambda world: None},
    sl.verify_replay: lambda: {"replay": replay()},
    sl.verify_snapshot: lambda: {"path": saved(sl.save_snapshot, "x.snapshot")},
    adapters.from_pymunk: lambda: {"space": pymunk.Space()},
    adapters.value_at: lambda: {"document": {"x": 1}, "path": "/x"},
    arena.Match: lambda: {"config": arena.MatchConfig(IDLE)},
    arena.MatchConfig: lambda: {"players": IDLE},
    arena.Player: lambda: {"builtin": "idle"},
    arena.Ruleset: dict,
    arena.Start: dict,
    arena.fixture: lambda: {"name": "duel"},
    arena.load_config: lambda: {"path": written("x.toml", '[[player]]\nbuiltin = "idle"\n' * 2)},
    arena.random_config: lambda: {"seed": 1},
    ladder.play_ladder: lambda: {
        "folder": ".",
        "builtins": ["idle", "gunner"],
        "seeds": 1,
        "ruleset": arena.Ruleset(tick_cap=1),
    },
    gym.Env: lambda: {"scene": SCENE, **TASK},
    gym.VectorEnv: lambda: {"scene": SCENE, "num_envs": 1, **TASK},
    harness.compare_traces: lambda: dict.fromkeys(("first", "second"), trace()),
    harness.find_cases: dict,
    harness.run_case: lambda: {"case": case()},
    harness.write_trace: lambda: {"case": case(), "write": len},
    lint.lint_function: lambda: {"file": written("x.py", "def x(): pass"), "name": "x"},
    lint.lint_paths: lambda: {"paths": written("x.py", "")},
    net.Link: dict,
    net.LocalMatch: lambda: {"make": sl.World},
    net.host: lambda: {"simulation": sl.World(), "link": net.Link()},
    net.join: hosted,
}


def call(function, arguments):
    parameters = inspect.signature(function).parameters
    is_positional = {name for name, each in parameters.items() if each.kind == each.POSITIONAL_ONLY}
    by_name = {name: value for name, value in arguments.items() if name not in is_positional}
    result = function(*(arguments[name] for name in is_positional), **by_name)
    if hasattr(result, "close"):
        result.close()


@pytest.mark.parametrize("function", RIGHT, ids=lambda function: function.__qualname__)
def test_a_wrong_type_draws_a_coded_error(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call(function, RIGHT[function]())
    named = [name for name, each in inspect.signature(function).parameters.items() if each.kind != each.VAR_KEYWORD]
    uncoded = {}
    for name in dict.fromkeys([*named, *RIGHT[function]()]):
        for wrong in WRONG[name == "link" :]:  # With no link, a session would open a socket.
            try:
                with suppress(sl.SparklightError):
                    call(function, RIGHT[function]() | {name: wrong})
            except Exception as error:
                uncoded.setdefault(name, f"{wrong!r}: {error!r}")
    assert uncoded == {}


OWNERS = {
    "World": lambda: sl.World(SCENE),
    "World in 3D": lambda: sl.World(SCENE | {"dimensions": 3}),
    "NavGrid": lambda: sl.NavGrid([[1, 1], [1, 0]]),
    "Replay": lambda: sl.Replay(replay()),
    "Match": lambda: arena.Match(arena.MatchConfig(IDLE, ruleset=arena.Ruleset(tick_cap=3))),
    "Link": net.Link,
    "Session": lambda: net.host(sl.World(SCENE), link=net.Link()),
}
LIKELY = [0, 1, "x", "Body", "velocity", (0, 1), (1, 0, 0), [[0, 1]], {}, "\ud800"]
LEFT_OUT = {"drawing", "record"}  # One is for renderers alone, and the other would leave recordings open.


@pytest.mark.parametrize("owner", OWNERS)
def test_any_mix_of_arguments_to_a_method_draws_a_coded_error(owner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dice, uncoded = Random(1), {}
    for name, _ in inspect.getmembers(type(OWNERS[owner]()), inspect.isfunction):
        if name[0] == "_" or name in LEFT_OUT:
            continue
        method = getattr(OWNERS[owner](), name)
        parameters = [
            each for each in inspect.signature(method).parameters.values() if each.kind != each.VAR_POSITIONAL
        ]
        for _ in range(20 * len(parameters)):
            given = [each.name for each in parameters if each.default is each.empty or dice.random() < 0.4]
            arguments = {each: dice.choice(LIKELY + WRONG) for each in given}
            try:
                with suppress(sl.SparklightError):
                    call(method, arguments)
            except Exception as error:
                uncoded.setdefault(name, f"{arguments}: {error!r}")
    assert uncoded == {}
