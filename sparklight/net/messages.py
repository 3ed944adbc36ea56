"""What a host and a guest say to each other. A message is its kind, and then the parts that its comment lists."""

import struct
import zlib
from collections.abc import Iterable
from enum import IntEnum

from sparklight._state.hashing import hash_bytes
from sparklight.errors import CODES, SparklightError
from sparklight.net import wire
from sparklight.net.wire import Malformed, Reader
from sparklight.storage import container
from sparklight.storage.states import State
from sparklight.words import printable_lines

MOST_STATE_BYTES, _MOST_UNPACKED_BYTES = 32 << 20, 256 << 20
LONGEST_WITH_STATE = MOST_STATE_BYTES + 1024
MOST_CHECKED = 256  # Frames in one check.
HASH = struct.Struct("<Q")


class Kind(IntEnum):
    INPUT = 0  # Either way: an entry, as InputCodec writes it.
    BYE = 1  # Either way: JSON with a code and a message.
    # From a guest.
    HELLO = 2  # JSON: its identity, its hash, and the seat that it wants.
    READY = 3  # It has caught up, and can take its seat.
    CHECK = 4  # A frame, and a hash of the hashes after the last check up to that frame.
    EVIDENCE = 5  # The first frame that differs, and its state there.
    # From the host.
    WELCOME = 6  # JSON: the seat and the match's rules. A STATE follows.
    STATE = 7  # A confirmed frame, its hash, and its state unless the guest has it.
    SEAT = 8  # The first frame whose input is the guest's to give.
    START = 9
    AGREED = 10  # The frame of a check that held.
    DIFFERS = 11  # The host's hashes of a check that did not.
    VERDICT = 12  # The host's state at the frame of the evidence.


def packed_hashes(hashes: Iterable[int]) -> bytes:
    return b"".join(map(HASH.pack, hashes))


def summary(hashes: Iterable[int]) -> bytes:
    return HASH.pack(hash_bytes(packed_hashes(hashes)))


def packed_state(state: State | None) -> bytes | None:
    """None if it is past the limit."""
    if state is None:
        return b""
    data = bytes(state)
    packed = container.deflated(data) if len(data) <= _MOST_UNPACKED_BYTES else None
    return packed if packed and len(packed) <= MOST_STATE_BYTES else None


def read_state(reader: Reader) -> State | None:
    """Its content is checked by whoever pours or compares it."""
    if reader.is_done:
        return None
    try:
        return State(container.inflated(reader.rest(), most=_MOST_UNPACKED_BYTES))
    except (ValueError, zlib.error):
        raise Malformed("its snapshot cannot be unpacked") from None


def farewell(error: SparklightError) -> bytes:
    return wire.as_json({"code": error.code, "message": error.message[:4000]})


def read_farewell(reader: Reader) -> SparklightError:
    said = reader.json(code=str, message=str)
    return SparklightError(
        said["code"] if said["code"] in CODES else "E_NET_IO", printable_lines(said["message"][:4000])
    )
