"""Reads Tiled's XML into the shape of its JSON format. What is not known is left out, as Tiled advises."""

import json
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from xml.parsers import expat

from sparklight.errors import SparklightError
from sparklight.jsonfile import MAX_DEPTH
from sparklight.reading import read_bytes

LINE = "@line"  # The key of an element's line.

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("data", "chunk"): "chunks",
    ("animation", "frame"): "frames",
    ("properties", "property"): "items",
    ("property", "item"): "items",
    ("item", "item"): "items",
}
_IMAGE_KEYS = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}
_MOST_ELEMENTS = 4_000_000  # Besides the cells of layers, which are kept as mere numbers.


class _Element(NamedTuple):
    tag: str
    values: dict[str, Any]
    text: list[str]


def read_xml(file: Path) -> dict[str, Any]:
    """The root, with its tag as its `type`."""
    data, reader = read_bytes(file, "E_SCENE_IO"), _Reader(file)
    try:
        # Editors save as UTF-16 without changing the declaration, which a decoded text overrides.
        encoding = json.detect_encoding(data)
        text = data if encoding == "utf-8" else data.decode(encoding).lstrip("\ufeff")
        reader.parser.Parse(text, True)
    except expat.ExpatError as error:
        place, cause = f"line {error.lineno}, column {error.offset + 1}", expat.ErrorString(error.code)
        raise SparklightError("E_SCENE_SCHEMA", f"{file}, {place}: this is not XML: {cause}") from None
    except (ValueError, LookupError) as error:
        raise SparklightError("E_SCENE_SCHEMA", f"{file}: {error}; save it as UTF-8") from None
    return reader.root


class _Reader:
    def __init__(self, file: Path) -> None:
        self.file, self.count = file, 0
        self.root: dict[str, Any] = {}
        self.open: list[_Element] = []
        parser = self.parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = lambda text: self.open[-1].text.append(text)
        # Either could make a small file into a vast one. Tiled writes neither.
        parser.EntityDeclHandler = lambda *_: self.refuse("a Tiled file may declare no XML entities")
        parser.AttlistDeclHandler = lambda *_: self.refuse("a Tiled file may declare no XML attributes")

    def refuse(self, message: str) -> NoReturn:
        raise SparklightError("E_LIMIT", f"{self.file}, line {self.parser.CurrentLineNumber}: {message}")

    def start(self, tag: str, attributes: dict[str, Any]) -> None:
        if len(self.open) == MAX_DEPTH:
            self.refuse(f"it is nested more than {MAX_DEPTH} levels deep")
        attributes[LINE] = self.parser.CurrentLineNumber
        self.open.append(_Element(tag, attributes, []))

    def end(self, _: str) -> None:
        element = self.open.pop()
        if not self.open:
            self.root = element.values | {"type": element.tag}
        elif element.tag == "tile" and self.open[-1].tag in ("data", "chunk"):
            _append(self.open[-1].values, "data", element.values.get("gid", "0"))
        else:
            self.count += 1
            if self.count > _MOST_ELEMENTS:
                self.refuse(f"it has more than {_MOST_ELEMENTS:,} elements")
            _complete(element)
            _attach(element, self.open[-1])


def _append(values: dict[str, Any], key: str, item: Any) -> None:
    if type(values.get(key)) is not list:
        values[key] = []
    values[key].append(item)


def _complete(element: _Element) -> None:
    """Moves what lies between an element's tags to its key."""
    tag, values, text = element.tag, element.values, "".join(element.text)
    if tag in ("data", "chunk"):
        values.setdefault("data", text)
    elif tag == "text":
        values["text"] = text
    elif tag in ("property", "item"):
        is_compound = values.get("type") in ("class", "list")
        values.setdefault("value", values.get("properties", values.get("items", [])) if is_compound else text)


def _attach(element: _Element, parent: _Element) -> None:
    tag, values, outer = element.tag, element.values, parent.values
    if tag in _LAYERS and parent.tag in ("map", "group"):
        _append(outer, "layers", values | {"type": _LAYERS[tag]})
    elif (parent.tag, tag) in _LISTS:
        _append(outer, _LISTS[parent.tag, tag], values)
    elif tag in ("properties", "animation"):
        outer[tag] = values.get("items" if tag == "properties" else "frames", [])
    elif tag == "data":
        outer |= {key: values[key] for key in ("encoding", "compression", "data", "chunks") if key in values}
    elif tag == "image":
        outer |= {key: values[name] for name, key in _IMAGE_KEYS.items() if name in values}
        if "data" in values:
            outer["image"] = "data:"
    elif tag in ("polygon", "polyline"):
        pairs = (pair.partition(",") for pair in str(values.get("points", "")).split())
        outer[tag] = [{"x": x, "y": y, LINE: values[LINE]} for x, _, y in pairs]
    elif tag in ("ellipse", "point", "capsule"):
        outer[tag] = True
    elif tag in ("tileset", "object", "objectgroup", "tileoffset", "text"):
        outer[tag] = values
