"""Rewrites the `hash` assertions in a scenario's file, and leaves every other byte as it was."""

import codecs
import json
import os
import re
from pathlib import Path

from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.scenario.document import Scenario, load_scenario
from sparklight.scenario.report import StepResult
from sparklight.writing import write_atomic

_TOKEN = re.compile(r'//[^\r\n]*|/\*[\s\S]*?\*/|("(?:[^"\\]|\\.)*+"|[{}\[\],:]|[\w.+-]+)')
_Place = tuple[str | int, ...]


def update_hashes(scenario: Scenario, file: Path, steps: list[StepResult]) -> int:
    """Writes the hashes that the `assert` steps found, and returns how many assertions changed."""
    hashes: dict[_Place, str] = {}
    for step, result in zip(scenario.steps, steps, strict=True):
        for index, outcome in enumerate(result.all_assertions if step.do == "assert" else ()):
            if outcome.kind == "hash":
                in_list = (index,) if isinstance(getattr(step, "that", None), list) else ()
                hashes["steps", result.index, "that", *in_list] = outcome.actual
    if not hashes:
        return 0
    if load_scenario(file) != scenario:
        raise SparklightError("E_SCENARIO_IO", f"{file} was edited during the run, so its hashes were not updated")
    try:
        data = file.read_bytes()
        encoding = _exact_encoding(data)
        text, changed = _rewritten(data.decode(encoding), hashes)
        if changed:
            if not os.access(file, os.W_OK):
                raise OSError("it is read-only")
            write_atomic(file, text.encode(encoding), durable=True)
    except OSError as error:
        raise SparklightError("E_SCENARIO_IO", f"cannot update {file}: {error.strerror or error}") from None
    return changed


def _exact_encoding(data: bytes) -> str:
    """A codec that keeps the byte order, and reads a byte-order mark as a character."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if data.startswith(codecs.BOM_UTF16_LE) else 'be'}"
    return encoding


def _rewritten(text: str, hashes: dict[_Place, str]) -> tuple[str, int]:
    values = _scalars(text)
    edits: list[tuple[int, int, str]] = []
    changed = 0
    for place, digits in hashes.items():
        equals, version, before = values[*place, "equals"], values.get((*place, "sim_version")), len(edits)
        if json.loads(equals[0]).lower() != digits:
            edits.append((*equals.span(), f'"{digits}"'))
        if version is None:
            edits.append((equals.end(), equals.end(), f', "sim_version": {SIM_VERSION}'))
        elif json.loads(version[0]) != SIM_VERSION:
            edits.append((*version.span(), str(SIM_VERSION)))
        changed += len(edits) > before
    pieces, done = list[str](), 0
    for start, end, replacement in sorted(edits):
        pieces += text[done:start], replacement
        done = end
    return "".join(pieces) + text[done:], changed


def _scalars(text: str) -> dict[_Place, re.Match[str]]:
    """Where each string, number and constant is, in text that is known to parse."""
    found: dict[_Place, re.Match[str]] = {}
    place: list[str | int] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token = match[1]
        if token is None:
            continue
        if token in ("{", "["):
            place.append("" if token == "{" else 0)
        elif token in ("}", "]"):
            place.pop()
        elif token == ",":
            if isinstance(place[-1], int):
                place[-1] += 1
        elif previous in ("{", ",") and isinstance(place[-1], str):
            place[-1] = json.loads(token)
        elif token != ":":
            found[tuple(place)] = match
        previous = token
    return found
