"""The bridge's ops, and the runner, as tools for an agent. Replies are cut down to what fits its context."""

import json
import subprocess
import sys
from collections import Counter
from importlib import invalidate_caches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from sparklight.control.client import Bridge, BridgeError
from sparklight.control.session import Folders, Session, refusal
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.scenario.document import MAX_SEED
from sparklight.scenario.fields import Model
from sparklight.scenario.ops import Reply
from sparklight.scenario.report import to_json
from sparklight.scenario.requests import schema_of
from sparklight.words import suggest

MOST_CHARACTERS = 6_000  # Of a reply that was not asked for in full.
_MOST_EVENTS = _MOST_ENTITIES = 20
_MOST_PICTURES = 2
_MOST_SECONDS = 1800  # Of a run of scenarios.

READING_OPS = ("hello", "scene", "get", "compare", "ask", "assert")
_OPS = (
    *READING_OPS,
    *("step", "until", "screenshot", "set", "patch", "remove", "spawn", "load_scene", "tell", "listen", "reset"),
    *("snapshot", "restore", "save_snapshot", "load_snapshot", "save_world", "load_world", "export"),
)
_FULL = {"full": {"type": "boolean", "default": False, "description": "Gives the whole reply, however long."}}

_Paths = Annotated[list[str], Meta(min_length=1, description="Scenario files, or folders of them.")]


class OpenGame(Model):
    """Starts a game afresh, paused, and says which keys it has."""

    path: Annotated[str, Meta(description="A scene, a game's folder, or a factory such as game.py:make.")]
    seed: Annotated[int, Meta(ge=0, extra_json_schema={"maximum": MAX_SEED})] = 0


class RunScenarios(Model):
    """Plays scenario files, and reports what failed, with a picture of it."""

    paths: _Paths
    update_goldens: bool = False


class CheckScenarios(Model):
    """Shows that scenarios are deterministic, or names the frame, the field and the cause."""

    paths: _Paths
    frames: Annotated[int, Meta(ge=0, description="Plays at most so many of each.")] | None = None


_OWN: dict[str, type[Model]] = {"open_game": OpenGame, "run_scenarios": RunScenarios, "check_scenarios": CheckScenarios}


class Result(NamedTuple):
    reply: Reply
    pictures: list[bytes]  # PNG files.


def schemas() -> dict[str, dict[str, Any]]:
    """Each tool's, with its `description`."""
    found = {name: msgspec.json.schema_components([model])[1][model.__name__] for name, model in _OWN.items()}
    found |= {op: schema_of(op) for op in _OPS}
    found["screenshot"] |= {"required": [], "description": "Gives a picture of the game. With a path, it is saved too."}
    return {name: each | {"properties": each["properties"] | _FULL} for name, each in found.items()}


class Tools:
    """It plays a game of its own; or with a `port`, the one that is being served there."""

    def __init__(self, allowed: Folders = (), port: int | None = None, token: str | None = None) -> None:
        self._allowed, self._port, self._token = allowed, port, token
        self._session: Session | None = None

    def call(self, name: str, arguments: dict[str, Any]) -> Result:
        fields = {key: value for key, value in arguments.items() if key != "full"}
        is_full = arguments.get("full") is True
        try:
            reply, pictures = self._call(name, fields, is_full)
        except SparklightError as error:
            reply, pictures = refusal(error), []
        plain = json.loads(to_json(reply))
        return Result(plain if is_full else _shortened(plain), pictures)

    def _call(self, name: str, fields: dict[str, Any], is_full: bool) -> Result:
        if name in _OWN:
            try:
                request = msgspec.convert(fields, _OWN[name])
            except msgspec.ValidationError as error:
                raise SparklightError("E_BRIDGE_REQUEST", f"{name}: {error}") from None
            if isinstance(request, OpenGame):
                _forget_modules(request.path)
                self._session = Session.open(request.path, request.seed, self._allowed)
                return Result(self._answer("hello", {}), [])
            return _ran(request, is_full)
        if name not in _OPS:
            raise SparklightError("E_BRIDGE_REQUEST", f'no tool is called "{name}"{suggest(name, [*_OWN, *_OPS])}')
        if name == "screenshot":
            return self._screenshot(fields)
        if name == "scene" and not is_full:
            few = {} if "name" in fields else {"components": ["Transform"]}
            fields = {"limit": _MOST_ENTITIES, **few, **fields}
        return Result(self._answer(name, fields), [])

    def _answer(self, op: str, fields: dict[str, Any]) -> Reply:
        if self._session is not None:
            return self._session.answer(op, fields)
        if self._port is None:
            raise SparklightError("E_BRIDGE_REQUEST", "no game is open; call open_game")
        if op in ("screenshot", "export") or op.startswith(("save_", "load_snapshot", "load_world")):
            fields |= {"path": str(Path(fields["path"]).absolute())} if isinstance(fields.get("path"), str) else {}
        try:
            with Bridge.connect(self._port, token=self._token) as bridge:
                return bridge.request(op, **fields)
        except BridgeError as error:
            return error.reply or refusal(error)

    def _screenshot(self, fields: dict[str, Any]) -> Result:
        with TemporaryDirectory() as folder:
            reply = self._answer("screenshot", {"path": str(Path(folder, "now.png"))} | fields)
            pictures = [_png(reply["path"])] if reply["ok"] else []
        return Result({key: each for key, each in reply.items() if key != "path" or key in fields}, pictures)


def _forget_modules(factory: str) -> None:
    """So that a factory's file and its neighbours are read anew, as a scene's scripts are. An agent edits them."""
    if not (file := factory.rpartition(":")[0]).endswith(".py"):
        return
    folder = resolve(Path.cwd(), file).parent
    for name, module in sys.modules.copy().items():
        top, source = name.partition(".")[0], Path(getattr(module, "__dict__", {}).get("__file__") or "")
        if top not in ("__main__", "sparklight") and (source.parent == folder or source.is_relative_to(folder / top)):
            sys.modules.pop(name, None)
    invalidate_caches()


def _png(path: str) -> bytes:
    from io import BytesIO

    from PIL import Image

    with Image.open(path) as image:
        image.thumbnail((1280, 1280))
        image.save(data := BytesIO(), "PNG")
    return data.getvalue()


def _ran(request: Any, is_full: bool) -> Result:
    """In a process of its own, so that it sees the scripts as they are now, and leaves the open game alone."""
    if isinstance(request, RunScenarios):
        words = ["run", *["--update-goldens"] * request.update_goldens]
    else:
        words = ["check", *([] if request.frames is None else ["--frames", str(request.frames)])]
    command = [sys.executable, "-m", "sparklight", *words, "--json", "--", *request.paths]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_MOST_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise SparklightError("E_LIMIT", f"the scenarios were stopped after {_MOST_SECONDS} seconds") from None
    except ValueError as error:
        raise SparklightError("E_BRIDGE_REQUEST", f"a path is no valid file name: {error}") from None
    account = done.stderr.decode(errors="replace")
    try:
        report = json.loads(done.stdout)
    except ValueError:
        raise SparklightError("E_SCRIPT", f"the run ended with the code {done.returncode}: {account[-2000:]}") from None
    lines = [line for line in account.splitlines() if not line.startswith("PASS") or account.count("\n") < 30]
    reply = {"ok": done.returncode == 0, "passed": report["passed"], "account": "\n".join(lines)}
    evidence = [
        path for each in report.get("scenarios", ()) for path in each.get("artifacts", ()) if path.endswith(".png")
    ]
    return Result(reply | ({"report": report} if is_full else {}), list(map(_png, evidence[:_MOST_PICTURES])))


def _shortened(reply: Reply) -> Reply:
    if events := reply.get("events"):
        reply["events"] = [
            {key: each for key, each in event.items() if each not in (None, {}, "info")} for event in events
        ]
        if len(events) > _MOST_EVENTS:
            reply |= {
                "event_counts": Counter(each["kind"] for each in events),
                "events": reply["events"][-_MOST_EVENTS:],
            }
    if isinstance(scene := reply.get("scene"), dict) and isinstance(scene.get("ui"), list):
        scene["ui"] = _visible(scene["ui"])
    short = reply
    for most in (200, 50, 20, 12, 8, 3, 1):
        if len(json.dumps(short)) <= MOST_CHARACTERS:
            break
        short = {key: _cut(each, most) for key, each in reply.items()} | {"shortened": 'give "full": true for all'}
    return short


def _visible(nodes: list[Any]) -> list[Any]:
    """Those that show and say or do something, as a flat list."""
    found = []
    for node in (each for each in nodes if isinstance(each, dict) and each.get("rect")):
        if own := {key: node[key] for key in ("name", "text", "action", "focused") if node.get(key)}:
            found.append(own | {"rect": node["rect"]})
        found += _visible(node.get("children") or [])
    return found


def _cut(value: Any, most: int) -> Any:
    """Lists keep `most` items, but never fewer than a vector's."""
    if isinstance(value, str):
        return value if len(value) <= 250 * most else f"{value[: 250 * most]}..."
    if isinstance(value, list):
        kept = [_cut(each, most) for each in value[: max(most, 4)]]
        return kept + ([f"... of {len(value)}"] if len(kept) < len(value) else [])
    if isinstance(value, dict):
        items = {key: _cut(each, most) for key, each in list(value.items())[: max(most, 8)]}
        return items | ({"...": f"of {len(value)}"} if len(items) < len(value) else {})
    return value
