from collections.abc import Callable

from sparklight._raster.canvas import Canvas

def draw_sprites(
    canvas: Canvas, sprites: bytes, texture_count: int, load_texture: Callable[[int], tuple[bytes, int, int] | None]
) -> dict[int, list[int]]: ...
