from collections.abc import Callable, Mapping, Sequence
from typing import Any

JOINS_ACROSS: int
JOINS_DOWN: int
SPRITE_BYTES: int
ENTITY_WORD: int

def sprite_rows(
    cells: Sequence[bytes], width: int, look_of: Callable[[int], tuple[int, bytes] | None], view: Mapping[str, Any]
) -> bytes: ...
def merged_blocks(cells: Sequence[bytes], width: int, kind_of: Callable[[int], int], most: int) -> bytes | None: ...
def collider_rows(
    blocks: bytes, pieces: Mapping[int, Sequence[bytes]], cell_width: float, cell_height: float, most: int
) -> list[bytes] | None: ...
def translated(cells: Sequence[bytes], width: int, byte_of: Callable[[int], int]) -> bytes: ...
