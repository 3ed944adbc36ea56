"""Scenarios, batch files and the bridge's requests, which all run the same steps."""

import json
import shutil
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from random import Random
from typing import Any
from unittest import mock

import sparklight as sl
from fuzzers.mutations import Vocabulary, as_saved, changed_bytes, changed_text, example_of, how_many
from fuzzers.reader import Reader, examples_in_docs, json_files, own_fault, put_to_work
from sparklight.control import server
from sparklight.control.session import Session
from sparklight.scenario.document import scenario_schema
from sparklight.scenario.entries import Entry
from sparklight.scenario.options import Listener, Options
from sparklight.scenario.requests import REQUESTS, schema_of
from sparklight.scenario.suite import find_entries, run_entries
from sparklight.scenario.suite_files import write_suite_files
from sparklight.storage import record

MOST_FRAMES = 30  # A step may rightly ask for any number.
BALL = {"Transform": {"position": [0, 1]}, "Body": {}, "Collider": {"shape": "circle", "radius": 0.5}, "Sprite": {}}
SCENE = {
    "version": 1,
    "input": {"x": {"positive": ["D"], "axis": "left_stick_x"}},
    "resources": {"x": {"list": [1, 2]}},
    "ui": [{"name": "x", "text": "Go", "action": "x"}],
    "entities": [{"components": {"Collider": {"shape": "box", "size": [9, 1]}}}, {"name": "x", "components": BALL}],
}
PATHS = ["", "/entities", "/entities/x", "/entities/x/Body", "/entities/x/Body/velocity/0", "/entities/x/Collider/0"]
PATHS += ["/entities/x/Transform/position", "/resources/x/list/-", "/gravity", "/camera", "/ui/x/text", "/input/x"]


def invented_request(dice: Random) -> dict[str, Any]:
    """From the op's schema, with names that the scene has."""
    op = dice.choice(sorted(REQUESTS))
    return {"op": op, **_fitted(dice, example_of(dice, SCHEMAS[op], SCHEMAS[op]), "snapshot" in op or "world" in op)}


def _fitted(dice: Random, value: Any, is_of_files: bool) -> Any:
    if isinstance(value, list):
        return [_fitted(dice, each, is_of_files) for each in value]
    if not isinstance(value, dict):
        return value
    paths = {key: dice.choice(PATHS) for key in ("path", "source") if key in value and not is_of_files}
    return {key: _fitted(dice, each, is_of_files) for key, each in value.items()} | paths


@contextmanager
def watching_for_own_faults() -> Iterator[None]:
    """The runner and the bridge turn errors into reports, so those are looked at as they are made."""
    made: list[sl.SparklightError] = []
    usual = sl.SparklightError.__init__

    def noting(self: sl.SparklightError, *arguments: Any, **keywords: Any) -> None:
        usual(self, *arguments, **keywords)
        made.append(self)

    with mock.patch.object(sl.SparklightError, "__init__", noting):
        yield
    for fault in filter(None, map(own_fault, made)):
        raise fault


class Scenarios(Reader):
    file_name = "samples/platformer/scenarios/fuzzed.scenario.json"

    @cached_property
    def scenarios(self) -> list[Any]:
        found = list(json_files(self.file.parent, "[!f]*.scenario.json").values())
        return found + [each for each in examples_in_docs() if isinstance(each, dict) and "steps" in each]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        dice = Random(0)
        others = json_files(self.samples, "*/scenarios/[!f]*.scenario.json").values()
        return Vocabulary([*self.scenarios, *others, *(self._invented(dice) for _ in range(100))])

    def _invented(self, dice: Random) -> dict[str, Any]:
        steps = [{"do": "command"} | invented_request(dice) for _ in range(dice.randint(1, 3))]
        network = {"network": example_of(dice, SCHEMA["properties"]["network"], SCHEMA)} if dice.random() < 0.1 else {}
        return {"version": 1, "name": "x", "scene": SCENE, "steps": steps, **network}

    def make(self, dice: Random) -> bytes:
        scenario = dice.choice(self.scenarios) if dice.random() < 0.25 else self._invented(dice)
        start = dice.randrange(len(scenario["steps"]))
        shortened = scenario | {"steps": scenario["steps"][start : start + 4], "scene": "kept"}
        changed = self.vocabulary.changed(dice, shortened)
        if isinstance(changed, dict) and changed.get("scene") == "kept":  # Scenes have a fuzzer of their own.
            changed["scene"] = scenario.get("scene")
        return as_saved(dice, json.dumps(changed))

    def entries(self, options: Options) -> list[Any]:
        return [Entry(self.file)]

    def use(self) -> None:
        shutil.rmtree(out := self.folder / "out", ignore_errors=True)
        options = Options(out=out, junit=self.folder / "junit.xml", html=True, keep_going=True)
        limited = [
            each._replace(frame_limit=min(each.frame_limit or MOST_FRAMES, MOST_FRAMES))
            if isinstance(each, Entry)
            else each
            for each in self.entries(options)
        ]
        with watching_for_own_faults():
            write_suite_files(suite := run_entries(limited, options, Listener()), options)
        if not suite.scenarios:
            raise sl.SparklightError(suite.load_errors[0].code, suite.load_errors[0].message)


class Batches(Scenarios):
    file_name = "fuzzed.txt"
    TEXT = '# All of them.\nx.scenario.json\n"with space.scenario.json" 3\n.\\x.replay 2\nx.replay\n'

    def make(self, dice: Random) -> bytes:
        text = self.TEXT
        for _ in range(how_many(dice)):
            text = changed_text(dice, text, ["samples", "fuzzed.txt", '"', "\t", "\r", "\u2028"])
        return as_saved(dice, text)

    def entries(self, options: Options) -> list[Any]:
        if not (replay := self.folder / "x.replay").exists():
            for name in ("x", "with space"):
                steps = [{"do": "advance", "seconds": 0.1}]
                scenario = {"version": 1, "name": name.replace(" ", "-"), "scene": SCENE, "steps": steps}
                (self.folder / f"{name}.scenario.json").write_text(json.dumps(scenario))
            with record(world := sl.World(SCENE), replay):
                world.step(4)
        return find_entries((), self.file, options)


class Requests(Reader):
    """All that one driver sends. It reaches the server's own code through a pair of sockets."""

    file_name = "fuzzed.jsonl"

    @cached_property
    def vocabulary(self) -> Vocabulary:
        dice = Random(0)
        return Vocabulary(
            [{"value": BALL, "patch": BALL, "components": BALL}, *(invented_request(dice) for _ in range(400))]
        )

    def make(self, dice: Random) -> bytes:
        lines = []
        for number in range(8):
            request = invented_request(dice) | {"id": number, "token": "x"}
            line = json.dumps(self.vocabulary.changed(dice, request) if dice.random() < 0.7 else request).encode()
            lines.append(changed_bytes(dice, line) if dice.random() < 0.05 else line)
        return b"\n".join(lines)

    def use(self) -> None:
        shutil.rmtree(self.folder / "x", ignore_errors=True)
        (self.folder / "x").unlink(missing_ok=True)
        session = Session(world := sl.World(SCENE))
        frames = iter(range(3 * MOST_FRAMES, -1, -1))
        session.each_frame = lambda: None if next(frames, 0) else session.stop()
        ours, theirs = socket.socketpair()
        with ThreadPoolExecutor(1) as pool, ours, closing(server.Server(0, "x")) as bridge:
            replies = pool.submit(_drive, ours, self.file.read_bytes())
            with theirs, watching_for_own_faults():
                bridge._converse(server._Line(theirs, None), session)
            answered = [json.loads(line) for line in replies.result().splitlines()]
        assert all(reply["ok"] or reply["code"] for reply in answered)
        put_to_work(world)
        if not any(reply["ok"] for reply in answered):
            raise sl.SparklightError("E_BRIDGE_REQUEST", "every request was refused")


def _drive(connection: socket.socket, requests: bytes) -> bytes:
    replies = b""
    with suppress(OSError):  # The server hangs up after `quit`.
        connection.sendall(requests)
        connection.shutdown(socket.SHUT_WR)
        while data := connection.recv(1 << 16):
            replies += data
    return replies


SCHEMA = scenario_schema()
SCHEMAS = {op: schema_of(op) for op in REQUESTS}
