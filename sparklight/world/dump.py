"""The world as JSON values."""

from typing import Any

from sparklight._core import Core
from sparklight._state.fields import Access, Layout
from sparklight._state.layouts import ACTIONS, ENTITIES, RESOURCES
from sparklight.build import SIM_VERSION
from sparklight.world import paths
from sparklight.world._views import living_entities
from sparklight.world.entity_places import components_of

# What paths show of the regions that are not components.
_SHOWN = {
    ENTITIES.name: {"alive", "name"},
    ACTIONS.name: {"name", "value"},
    RESOURCES.name: {"name", "value"},
    "clock": {"frame", "unpaused_frames", "seed", "paused"},
    "level": {"scene"},
    "next_level": set[str](),
    "banked_time": set[str](),
}


def dump(core: Core) -> dict[str, Any]:
    entities = [
        {"id": entity.id, "name": entity.name, "components": components_of(core, core.slot(entity))}
        for entity in living_entities(core)
    ]
    return {
        "version": 1,
        "sim_version": SIM_VERSION,
        **{key: paths.get(core, f"/{key}") for key in paths.TOP if key != "entities"},
        "entities": entities,
        "not_saved": [name for _, layout in sorted(core.program.layouts.items()) for name in _left_out(layout)],
    }


def _left_out(layout: Layout) -> list[str]:
    """The region's name if a dump has nothing of it, or else each of its fields that a dump lacks."""
    fields = layout.fields.values()
    shown = _SHOWN.get(layout.name, {field.name for field in fields if field.access is not Access.HIDDEN})
    # The shape of the JSON tells these: whose a row is, where in which list, and what is null.
    implied = {"_owner", "_next", "_index", "_in_list", "_unused", *(f.given for f in fields if not f.computed)}
    missing = [name for name in layout.fields if name not in shown and name not in implied]
    return [f"{layout.name}/{name}" for name in missing] if shown or not missing else [layout.name]
