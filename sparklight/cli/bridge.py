"""`sparklight bridge`."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

import click

from sparklight.cli.serve import port_flag, token_flag

# The fields that may be given without their flags, in order.
_POSITIONAL = {
    "step": "n",
    "spawn": "name components",
    "screenshot": "path size",
    "assert": "that",
    "until": "that max_frames",
    "tell": "message",
    "ask": "question arguments",
    "listen": "filter",
    "input": "action value",
    **dict.fromkeys(("press", "release"), "action"),
    **dict.fromkeys(("set", "patch"), "path value"),
    **dict.fromkeys(("scene", "snapshot", "restore", "compare"), "name"),
    **dict.fromkeys(("get", "remove", "load_scene"), "path"),
    **dict.fromkeys(("save_snapshot", "load_snapshot", "save_world", "load_world", "export"), "path"),
}
_WITH_FILES = ("screenshot", "save_snapshot", "load_snapshot", "save_world", "load_world", "export")
_TEXTS = ("path", "name", "question", "action", "target", "entity", "kind", "prefab", "source")
_LISTS = {"held": "held", "tap": "tap", "gamepad": "gamepads", "gamepads": "gamepads"}
_PAIRS = ("mouse", "pointer", "size")


@click.command("bridge", context_settings={"ignore_unknown_options": True})
@click.argument("op")
@click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[VALUE]... [--FIELD VALUE]...")
@port_flag
@click.option("--wait", type=click.FloatRange(0), default=0, metavar="SECONDS", help="Keep trying while it starts.")
@token_flag
def command(op: str, words: tuple[str, ...], port: int | None, wait: float, token: str | None) -> None:
    """Send one request to `sparklight serve` or `play --port`, and print its reply.

    \b
      sparklight bridge step 30 --held W,LeftShift --tap Space --mouse 4,0
      sparklight bridge step 5 --action move_x=1 --gamepad '{"left_stick": [1, 0]}'
      sparklight bridge get /entities/Hero/Transform/position
      sparklight bridge set /resources/score 10
      sparklight bridge screenshot now.png 320x180

    Any field of an op is a flag. A value is read as JSON, or else as text.

    Exit 0: done. 1: refused. 2: no server, or bad usage.
    """
    from sparklight.control import Bridge, BridgeError
    from sparklight.errors import SparklightError

    op = op.replace("-", "_")
    fields = _fields(op, iter(words))
    try:
        with Bridge.connect(port, wait, token=token) as bridge:
            reply, code = bridge.request(op, **fields), 0
    except SparklightError as error:
        refusal = error.reply if isinstance(error, BridgeError) else None
        reply, code = refusal or {"ok": False, "code": error.code, "error": error.message}, 1 if refusal else 2
        click.echo(json.dumps(str(error), ensure_ascii=False)[1:-1].replace('\\"', '"'), err=True)
    click.echo(json.dumps(reply))
    raise SystemExit(code)


def _fields(op: str, words: Iterator[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    unnamed = iter(_POSITIONAL.get(op, "").split())
    for word in words:
        if word.startswith("--"):
            flag, equals, given = word[2:].partition("=")
            name, text = flag.replace("-", "_"), given if equals else next(words, None)
        else:
            name, text = next(unnamed, ""), word
        if not name or text is None:
            raise click.UsageError(f"{word} needs a value." if name else f'{op} has no place for "{word}".')
        if name in _LISTS:
            items = _value(text) if text.lstrip().startswith(("[", "{")) else text.replace(",", " ").split()
            fields.setdefault(_LISTS[name], []).extend(items if isinstance(items, list) else [items])
        elif (op, name) == ("step", "action"):
            action, equals, value = text.rpartition("=")
            fields.setdefault("actions", {})[action if equals else text] = _value(value) if equals else 1
        elif name == "pointer" and not re.fullmatch(r"[-\d\s.,xX\[\]]+", text):
            fields[name] = text
        elif name in _PAIRS:
            fields[name] = _value(f"[{text.strip('[]').lower().replace('x', ',')}]")
        else:
            fields[name] = text if name in _TEXTS else _value(text)
    if op in _WITH_FILES and fields.get("path"):
        fields["path"] = os.path.abspath(fields["path"])  # noqa: PTH100 (it also folds "..")
    return fields


def _value(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
