"""Joins simulations to renderers: a `World` knows nothing of pictures, and another game draws its own."""

from pathlib import Path
from typing import Any, TypeGuard

from sparklight.errors import SparklightError
from sparklight.render.tolerance import GL_IN_3D
from sparklight.seals import seal
from sparklight.world import World
from sparklight.world.simulation import Simulation, member, unwrapped


def take_picture(
    simulation: Simulation, width: int, height: int, debug: bool = False, ui: bool = False, renderer: str = "software"
) -> Any:
    """A frame, or whatever image the simulation's own `render` gives."""
    if _is_drawn_here(simulation := unwrapped(simulation)):
        from sparklight.render import render_frame

        return render_frame(simulation, width, height, renderer=renderer, debug=debug, ui=ui)
    if debug:
        message = f'"debug" draws the physics of a World, but {type(simulation).__name__} makes its own pictures'
        raise SparklightError("E_SCENARIO_STEP", message)
    return member(simulation, "render")(width, height)


def tolerance_for(simulation: Simulation, renderer: str, asked: Any) -> Any:
    """Goldens are the software renderer's, and no GPU is held to their very bytes."""
    if renderer == "software" or not _is_drawn_here(simulation := unwrapped(simulation)):
        return asked
    limits = asked if isinstance(asked, dict) else {}
    return GL_IN_3D | limits if simulation._core.dimensions == 3 else limits


def take_failure_picture(simulation: Simulation, width: int, height: int) -> Any:
    if _is_drawn_here(simulation := unwrapped(simulation)):
        from sparklight.render.capture import render_evidence

        return render_evidence(simulation, width, height)
    return take_picture(simulation, width, height)


def _is_drawn_here(simulation: Simulation) -> TypeGuard[World]:
    return isinstance(simulation, World) and not hasattr(simulation, "render")


def size_and_hash(picture: Any) -> tuple[int, int, str]:
    from sparklight.render.images import as_pixels

    pixels = as_pixels(picture)
    height, width = pixels.shape[:2]
    digits = getattr(picture, "hash", None) or seal(f"{width}x{height}".encode() + pixels.tobytes())[:8].hex()
    return width, height, digits


def save_picture(picture: Any, path: Path) -> None:
    from sparklight.render.images import as_pixels, write_image

    write_image(path, as_pixels(picture))
