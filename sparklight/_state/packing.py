"""A state as bytes that mean the same on every machine.

The bytes are: the magic word, the format's version and the header's size (each a little-endian uint32), the header
(JSON: each region's size and field descriptions, and the texts in use), each region's little-endian rows, and
the XXH3 of all that.
"""

import json
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from sparklight._state.fields import Layout
from sparklight._state.hashing import hash_bytes
from sparklight._state.region import Region, encoded_rows
from sparklight._state.store import Frozen, Heap, handle_of, used_texts
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError

_MAGIC, _VERSION = b"SPARKSNP", 1
_PREFIX, _SEAL = struct.Struct("<8sII"), struct.Struct("<Q")
_COMPACT: dict[str, Any] = {"separators": (",", ":")}
_json = json.JSONEncoder(ensure_ascii=False, **_COMPACT).encode
_quoted = json.encoder.encode_basestring  # What `_json` makes of a string, with less ado.


class Unpacked(NamedTuple):
    """Bytes that are whole and well framed. Their rows are yet to be checked."""

    frame: int
    descriptions: dict[str, str]
    rows: dict[str, bytes]
    texts: dict[int, str]
    sim_version: int = SIM_VERSION

    def frozen(self, regions: Mapping[str, Region]) -> Frozen:
        """The state, for regions of the same descriptions."""
        try:
            blobs = {name: regions[name].decode(data) for name, data in self.rows.items() if data}
        except ValueError as error:
            damaged(str(error))
        return Frozen(blobs, Heap(dict(self.texts)))


def damaged(cause: str) -> NoReturn:
    raise SparklightError("E_SNAPSHOT_FILE", f"the snapshot is damaged: {cause}") from None


def spread(frozen: Frozen, layouts: Mapping[str, Layout], frame: int) -> Unpacked:
    """What `unpack` would make of the state's bytes."""
    rows = {name: encoded_rows(blob, layouts[name]) for name, blob in frozen.blobs.items() if blob.size}
    descriptions = {name: layouts[name].description for name in sorted(layouts)}
    return Unpacked(
        frame, descriptions, {name: rows.get(name, b"") for name in descriptions}, used_texts(frozen, layouts)
    )


def pack(frozen: Frozen, layouts: Mapping[str, Layout], frame: int) -> bytes:
    _, descriptions, rows, texts, _ = spread(frozen, layouts, frame)
    regions = ",".join(f"{_quoted(name)}:[{len(rows[name])},{fields}]" for name, fields in descriptions.items())
    members = f'"sim_version":{SIM_VERSION},"frame":{frame},"regions":{{{regions}}}'
    header = f'{{{members},"texts":{_json(sorted(texts.values()))}}}'.encode()
    return seal(b"".join([_PREFIX.pack(_MAGIC, _VERSION, len(header)), header, *rows.values()]))


def seal(body: bytes) -> bytes:
    return body + _SEAL.pack(hash_bytes(body))


def unpack(data: bytes) -> Unpacked:
    if not data.startswith(_MAGIC):
        cause = "they are empty" if not data else "they do not begin as one does"
        raise SparklightError("E_SNAPSHOT_FILE", f"these bytes are not a snapshot: {cause}")
    end = len(data) - _SEAL.size
    if end < _PREFIX.size or _SEAL.unpack_from(data, end)[0] != hash_bytes(memoryview(data)[:end]):
        damaged("it is cut short, or its bytes were changed")
    _, version, size = _PREFIX.unpack_from(data)
    if version != _VERSION:
        raise SparklightError("E_SNAPSHOT_FILE", f"the snapshot has format {version}; this engine reads {_VERSION}")
    at, descriptions, rows = _PREFIX.size + size, {}, {}
    try:
        header = json.loads(data[_PREFIX.size : at].decode())
        for name, (size, fields) in header["regions"].items():
            if size < 0:
                raise ValueError(size)
            descriptions[name], rows[name], at = json.dumps(fields, **_COMPACT), data[at : at + size], at + size
        texts = {handle_of(str.__str__(text)): text for text in header["texts"]}
        frame, sim_version = int(header["frame"]), int(header["sim_version"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError, SparklightError):
        damaged("its header is malformed")
    if at != end:
        damaged("its regions do not fill it")
    return Unpacked(frame, descriptions, rows, texts, sim_version)
