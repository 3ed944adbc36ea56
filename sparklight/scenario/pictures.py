"""Joins simulations to renderers: a `World` knows nothing of pictures, and another game draws its own."""

from pathlib import Path
from typing import Any

from blake3 import blake3

from sparklight.world.simulation import Simulation, member


def take_picture(simulation: Simulation, width: int, height: int) -> Any:
    """A frame, or whatever image the simulation's own `render` gives."""
    if not hasattr(simulation, "render"):
        from sparklight.world import World

        if isinstance(simulation, World):
            from sparklight.render import render_frame

            return render_frame(simulation, width, height, renderer="software")
    return member(simulation, "render")(width, height)


def size_and_hash(picture: Any) -> tuple[int, int, str]:
    from sparklight.render.images import as_pixels

    pixels = as_pixels(picture)
    height, width = pixels.shape[:2]
    digits = getattr(picture, "hash", None) or blake3(f"{width}x{height}".encode() + pixels.tobytes()).hexdigest(8)
    return width, height, digits


def save_picture(picture: Any, path: Path) -> None:
    from sparklight.render.images import as_pixels, write_image

    write_image(path, as_pixels(picture))
