"""Tiled's files as trees in the shape of its JSON format, whichever format they are in."""

import math
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn

from sparklight._state.problems import Problem, coded, shown
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.game.tiles.tiled.markup import LINE, read_xml
from sparklight.jsonfile import pointer, read_json

_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
_TRUTHS = {"1": True, "true": True, "0": False, "false": False}
_LARGEST = 2**53


def truth(value: Any) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower())


class Node:
    """An object in a file. XML has only strings, so a string serves for a number or a flag."""

    def __init__(self, values: Any, file: Path, path: str = "") -> None:
        self.values: dict[str, Any] = values if type(values) is dict else {}
        self.file, self.path = file, path
        if type(values) is not dict:
            self.fail(f"expected an object, not {shown(values)}")

    @classmethod
    def read(cls, file: Path, kind: str) -> "Node":
        """The root of a file, which must be a `kind`."""
        is_json = file.suffix.lower() in _JSON_SUFFIXES
        root = cls(read_json(file, "E_SCENE_IO", "E_SCENE_SCHEMA") if is_json else read_xml(file), file)
        if (found := root.text("type", kind)) != kind:
            root.fail(f"expected a Tiled {kind}, not {shown(found)}")
        return root

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def fail(self, message: str, key: str | None = None, is_limit: bool = False) -> NoReturn:
        if LINE in self.values:
            problem = Problem(
                "", f"{key}: {message}" if key else message, is_limit, f"{self.file}, line {self.values[LINE]}"
            )
        else:
            problem = Problem(self.path + (pointer(key) if key else ""), message, is_limit, str(self.file))
        raise coded("E_SCENE_SCHEMA", [problem])

    def _given(self, key: str, default: Any) -> Any:
        if key not in self and default is None:
            self.fail("it is required", key)
        return self.values[key] if key in self else default

    def number(self, key: str, default: float | None = None) -> float:
        value = self._given(key, default)
        try:
            number = math.nan if type(value) is bool else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not abs(number) <= _LARGEST:
            self.fail(f"expected a number, not {shown(value)}", key)
        return number

    def integer(self, key: str, default: int | None = None, least: int = 0, most: int = 2**32 - 1) -> int:
        number = self.number(key, default)
        if not (number.is_integer() and least <= number <= most):
            self.fail(f"expected a whole number from {least} to {most}, not {shown(self.values[key])}", key)
        return int(number)

    def flag(self, key: str, default: bool = False) -> bool:
        if (value := truth(self._given(key, default))) is None:
            self.fail(f"expected true or false, not {shown(self.values[key])}", key)
        return value

    def text(self, key: str, default: str | None = None) -> str:
        if type(value := self._given(key, default)) is not str:
            self.fail(f"expected a string, not {shown(value)}", key)
        return value

    def choice(self, key: str, known: Collection[str], default: str | None = None) -> str:
        if (value := self.text(key, default)) not in known:
            self.fail(f"expected one of {', '.join(map(shown, known))}, not {shown(value)}", key)
        return value

    def color(self, key: str) -> str | None:
        """As `#rrggbbaa`. Tiled puts the alpha first."""
        if not (digits := self.text(key, "").removeprefix("#").lower()):
            return None
        if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8}", digits):
            self.fail(f'expected a colour such as "#ff8800", not {shown(self.values[key])}', key)
        digits = "".join(digit * 2 for digit in digits) if len(digits) == 3 else digits
        return f"#{digits[-6:]}{digits[:-6] or 'ff'}"

    def child(self, key: str) -> "Node":
        """An empty one if there is none."""
        return Node(self._given(key, {}), self.file, self.path + pointer(key))

    def children(self, key: str) -> list["Node"]:
        if type(values := self._given(key, [])) is not list:
            self.fail(f"expected a list, not {shown(values)}", key)
        return [Node(each, self.file, self.path + pointer(key, index)) for index, each in enumerate(values)]

    def class_name(self) -> str:
        """Tiled 1.9 alone wrote an object's or a tile's as `class`."""
        return self.text("type", "") or self.text("class", "")

    def linked_file(self, key: str) -> Path:
        return resolve(self.file.parent, self.text(key))

    def linked(self, key: str, kind: str) -> "Node":
        try:
            return Node.read(self.linked_file(key), kind)
        except SparklightError as error:
            if error.code != "E_SCENE_IO":
                raise
            raise SparklightError(error.code, f"{self.file} needs a {kind}: {error.message}") from None

    def path_from(self, folder: Path, key: str) -> str:
        """The file that it names, from the map's folder. It is hashed, so it does not depend on what is on the disk."""
        text = self.text(key).replace("\\", "/")
        if not text or re.match(r"/|\w+:", text):
            return text
        return Path(os.path.relpath(self.file.parent / text, folder)).as_posix()
