"""Finds where to put the pointer, so that a scenario need not know a layout's pixels."""

from sparklight._state.problems import shown
from sparklight._state.vectors import Vec2
from sparklight.errors import SparklightError
from sparklight.world import World
from sparklight.world.built_in import Transform
from sparklight.world.simulation import unwrapped


def pixel_on(simulation: object, name: str) -> Vec2:
    """The middle of a UI node, or else an entity's origin."""
    if not isinstance(world := unwrapped(simulation), World):
        raise SparklightError("E_SCENARIO_STEP", "only a World has names to point at; give the pointer as [x, y]")
    if name in world.ui:
        rect = world.ui[name].rect
        pixel = rect and Vec2(rect.x + rect.width / 2, rect.y + rect.height / 2)
    elif name in world:
        pixel = world.to_view(world.entity(name)[Transform].position)
    else:
        raise SparklightError("E_PATH_NOT_FOUND", f"there is no UI node or entity {shown(name)} to point at")
    if pixel is None:
        raise SparklightError("E_SCENARIO_STEP", f"{shown(name)} is hidden, so the pointer cannot be put on it")
    return pixel
