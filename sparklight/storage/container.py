"""The frame of a snapshot file and of a replay: a line that names the format, and then sealed blocks.

A block is its kind (one letter), its content's size (uint32), the CRC-32 of those five bytes, the content, and 16 bytes
of BLAKE3 over the previous seal and all of that. So blocks cannot be changed, dropped or swapped unnoticed, and a
damaged size is told from a file that was cut short.
"""

import json
import re
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from sparklight._state.problems import Invalid
from sparklight.errors import SparklightError
from sparklight.seals import seal

MAX_FILE_BYTES, MAX_BLOCK_BYTES = 4 << 30, 1 << 30
MANIFEST, END = b"M", b"E"

_HEAD, _CHECK, _SEAL_BYTES = struct.Struct("<cI"), struct.Struct("<I"), 16
_SHORT_BYTES = 12_000
_UNMEASURED_BYTES, _PIECE_BYTES = 64 << 20, 1 << 12  # A piece inflates to 4 MiB at most.
_FIRST_LINE = re.compile(rb"sparklight-([a-z]{1,20}) ([0-9]{1,9})\n")
_MALFORMED = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    struct.error,
    zlib.error,
)


class Format(NamedTuple):
    name: str
    version: int
    error_code: str

    @property
    def first_line(self) -> bytes:
        return f"sparklight-{self.name} {self.version}\n".encode()

    def refuse(self, path: Path, cause: str) -> NoReturn:
        raise SparklightError(self.error_code, f"{path} {cause}") from None

    @contextmanager
    def parsing(self, path: Path) -> Iterator[None]:
        """A seal shows that a file is whole, and not that whoever wrote it kept to the format."""
        try:
            yield
        except (*_MALFORMED, Invalid) as error:
            self.refuse(path, f"is damaged: its content is malformed ({type(error).__name__}: {error})")
        except SparklightError as error:
            if error.code != "E_SNAPSHOT_FILE" or error.message.startswith(str(path)):
                raise
            self.refuse(path, f"is damaged: {error.message.removeprefix('the snapshot is damaged: ')}")


SNAPSHOT, REPLAY = Format("snapshot", 1, "E_SNAPSHOT_FILE"), Format("replay", 1, "E_REPLAY_FILE")


class Sealer:
    """Turns contents into the blocks of one file, in order."""

    def __init__(self, file_format: Format) -> None:
        self._seal = file_format.first_line

    def block(self, kind: bytes, content: bytes) -> bytes:
        if len(content) > MAX_BLOCK_BYTES:
            raise SparklightError("E_LIMIT", "a block of a file holds at most 1 GiB")
        head = _HEAD.pack(kind, len(content))
        body = head + _CHECK.pack(zlib.crc32(head)) + content
        self._seal = seal(self._seal + body)[:_SEAL_BYTES]
        return body + self._seal


def unfinished(replay: Path) -> Path:
    """Where a recording grows while an earlier one has its name."""
    return replay.with_stem(f"{replay.stem}.unfinished")


def format_of(path: Path) -> str | None:
    """The name of the format that a file claims, if it is one of these."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            found = _FIRST_LINE.match(file.read(64))
    except (OSError, ValueError):
        return None
    return found[1].decode() if found else None


def read_blocks(path: Path, file_format: Format) -> list[tuple[bytes, bytes]]:
    """Each whole block's kind and content. If the last is no END, the file was cut short."""
    data, blocks, sealer = _read(path, file_format), [], Sealer(file_format)
    at, written = len(file_format.first_line), len(data.rstrip(b"\0"))  # A crash can leave zeros at the end.
    while at + _HEAD.size + _CHECK.size <= written:
        kind, size = _HEAD.unpack_from(data, at)
        start, is_sound = at + _HEAD.size + _CHECK.size, zlib.crc32(data[at : at + _HEAD.size])
        end = start + size + _SEAL_BYTES
        is_sound = is_sound == _CHECK.unpack_from(data, at + _HEAD.size)[0] and size <= MAX_BLOCK_BYTES
        if is_sound and end > len(data):
            break
        content = data[start : start + size] if is_sound else b""
        if not data.startswith(block := sealer.block(kind, content), at):
            if is_sound and (written <= start + size or (written < end and block.startswith(data[at:written]))):
                break
            file_format.refuse(path, f"is damaged: the bytes of its block at {at:,} were changed")
        blocks.append((kind, content))
        at = end
        if kind == END and at < len(data):
            file_format.refuse(path, "is damaged: it goes on after its end")
    if not blocks or blocks[0][0] != MANIFEST:
        file_format.refuse(path, "is cut short, before the end of its manifest")
    return blocks


def _read(path: Path, file_format: Format) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            file_format.refuse(path, "is not a file")
        if status.st_size > MAX_FILE_BYTES:
            raise SparklightError("E_LIMIT", f"{path} is past the limit of 4 GiB")
        with path.open("rb") as file:
            start = file.read(64)
            _check_first_line(path, start, file_format)
            return start + file.read()
    except (OSError, ValueError) as error:
        file_format.refuse(path, f"cannot be read: {getattr(error, 'strerror', None) or error}")


def _check_first_line(path: Path, start: bytes, file_format: Format) -> None:
    found, wanted = _FIRST_LINE.match(start), file_format.name
    if start.startswith(file_format.first_line[:-1] + b"\r\n"):
        file_format.refuse(path, "is damaged: its line ends were changed, as for text; mark such files binary in git")
    if not found:
        file_format.refuse(path, f"is not a {wanted}" if start else "is empty")
    if found[1].decode() != wanted:
        file_format.refuse(path, f"is a {found[1].decode()}, and not a {wanted}")
    if int(found[2]) != file_format.version:
        file_format.refuse(path, f"has format {int(found[2])}, and this engine reads {file_format.version}")


def deflated(data: bytes, like: bytes = b"") -> bytes:
    """`like` is data that both sides know, and that this resembles."""
    # In a short span, which is mostly digits, looking for repeats takes three times as long and gains little.
    strategy = zlib.Z_HUFFMAN_ONLY if len(data) < _SHORT_BYTES and not like else zlib.Z_DEFAULT_STRATEGY
    packer = zlib.compressobj(1, zlib.DEFLATED, zlib.MAX_WBITS, 5, strategy, *[like] * bool(like))
    return packer.compress(data) + packer.flush()


def inflated(data: bytes, like: bytes = b"", most: int = MAX_BLOCK_BYTES, *, has_tail: bool = False) -> bytes:
    """Raises ValueError or zlib.error. What is long is measured first, so that too much never fills the memory."""
    unpacker = zlib.decompressobj(zdict=like) if like else zlib.decompressobj()
    result = unpacker.decompress(data, min(most, _UNMEASURED_BYTES))
    if not unpacker.eof and _ends_within(most - len(result), unpacker.copy()):
        result += unpacker.decompress(unpacker.unconsumed_tail)
    if not unpacker.eof:
        raise ValueError(f"its compressed data is cut short, or past {most >> 20:,} MiB")
    if unpacker.unused_data and not has_tail:
        raise ValueError("its compressed data goes on after its end")
    return result


def _ends_within(room: int, unpacker: Any) -> bool:
    rest = unpacker.unconsumed_tail
    for start in range(0, len(rest) + 1, _PIECE_BYTES):
        room -= len(unpacker.decompress(rest[start : start + _PIECE_BYTES]))
        if room < 0 or unpacker.eof:
            break
    return bool(room >= 0 and unpacker.eof)


def to_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=repr).encode()
