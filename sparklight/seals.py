"""BLAKE3, which chains frames and seals files, with or without the `blake3` package, which WebAssembly lacks."""

import struct
from collections.abc import Sequence

_IV = (0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19)
_PERMUTATION = (2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8)
_COLUMNS = ((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15))
_DIAGONALS = ((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14))
_CHUNK_START, _CHUNK_END, _PARENT, _ROOT = 1, 2, 4, 8
_BLOCK, _CHUNK, _WORD = 64, 1024, 0xFFFFFFFF


def chain_digest(hashes: Sequence[int]) -> str:
    """64 hex digits over a run's frame hashes, as in a scenario's report."""
    return seal(struct.pack(f"<{len(hashes)}Q", *hashes)).hex()


def seal(data: bytes) -> bytes:
    try:
        from blake3 import blake3
    except ImportError:
        return plain_blake3(data)
    return blake3(data).digest()


def plain_blake3(data: bytes) -> bytes:
    """The unkeyed hash of O'Connor, Aumasson, Neves and Wilcox-O'Hearn, in Python alone."""
    return struct.pack("<8I", *_subtree(data, 0, _ROOT))


def _subtree(data: bytes, first_chunk: int, root: int) -> Sequence[int]:
    if len(data) > _CHUNK:
        left_chunks = 1 << (((len(data) - 1) // _CHUNK).bit_length() - 1)
        left = _subtree(data[: left_chunks * _CHUNK], first_chunk, 0)
        right = _subtree(data[left_chunks * _CHUNK :], first_chunk + left_chunks, 0)
        return _compress(_IV, struct.pack("<16I", *left, *right), 0, _PARENT | root)
    value: Sequence[int] = _IV
    for start in range(0, len(data) or 1, _BLOCK):
        flags = (_CHUNK_START if start == 0 else 0) | (_CHUNK_END | root if start + _BLOCK >= len(data) else 0)
        value = _compress(value, data[start : start + _BLOCK], first_chunk, flags)
    return value


def _compress(value: Sequence[int], block: bytes, counter: int, flags: int) -> list[int]:
    words = list(struct.unpack("<16I", block.ljust(_BLOCK, b"\0")))
    state = [*value, *_IV[:4], counter & _WORD, counter >> 32, len(block), flags]
    for _ in range(7):
        for index, (a, b, c, d) in enumerate(_COLUMNS + _DIAGONALS):
            for word, d_turn, b_turn in ((words[2 * index], 16, 12), (words[2 * index + 1], 8, 7)):
                state[a] = (state[a] + state[b] + word) & _WORD
                state[d] = _rotated(state[d] ^ state[a], d_turn)
                state[c] = (state[c] + state[d]) & _WORD
                state[b] = _rotated(state[b] ^ state[c], b_turn)
        words = [words[index] for index in _PERMUTATION]
    return [state[index] ^ state[index + 8] for index in range(8)]


def _rotated(word: int, bits: int) -> int:
    return (word >> bits | word << (32 - bits)) & _WORD
