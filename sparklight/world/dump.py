"""The world as JSON values: what paths show, and under `internal`, the little else that a save file needs."""

from typing import Any

from sparklight._core import Core
from sparklight._state import packing
from sparklight._state.fields import Access, Field, Layout
from sparklight._state.layouts import ACTIONS, CLOCK, ENTITIES, RESOURCES
from sparklight._state.rows import SLOT_BITS, Rows
from sparklight.build import SIM_VERSION
from sparklight.game import features
from sparklight.world import paths
from sparklight.world._views import living_entities
from sparklight.world.entity_places import components_of
from sparklight.world.layouts import BANKED_TIME, LEVEL

VERSION = 1

# The fields of the regions of one row that go under `internal`.
INTERNAL = {
    CLOCK.name: ("unpaused_frames", "has_started"),
    LEVEL.name: ("assets", "inherited_assets", "input"),
    BANKED_TIME.name: ("steps",),
}
_OF_KEYS = [name for key in features.KEYS.values() for name in key.regions]
_SAVED_WHOLE = (ENTITIES.name, ACTIONS.name, RESOURCES.name, *_OF_KEYS)
_IMPLIED = ("_owner", "_next", "_index", "_in_list", "_unused")  # By the shape of the JSON.
_OF_THE_SOLVER = ("_color", "_idle_checks", "awake")  # They mean nothing without the contacts.


def hidden_fields(layout: Layout) -> list[Field]:
    """Those of a component that a dump keeps under `internal`."""
    implied = {*_IMPLIED, *_OF_THE_SOLVER, *(each.given for each in layout.fields.values() if not each.computed)}
    return [each for each in layout.fields.values() if each.access is Access.HIDDEN and each.name not in implied]


def dump(core: Core) -> dict[str, Any]:
    layouts = core.program.layouts
    state = packing.spread(core.freeze(), layouts, core.frame)

    def rows_of(name: str) -> Rows:
        return Rows(layouts[name], state.rows[name], state.texts)

    entities = {
        core.slot(entity): {
            "id": entity.id,
            "name": entity.name,
            "components": components_of(core, core.slot(entity)),
            "internal": {},
        }
        for entity in living_entities(core)
    }
    for name, component in core.components.items():
        _add_hidden(entities, name, rows_of(component.region.name))
    slots, actions = rows_of(ENTITIES.name), rows_of(ACTIONS.name)
    internal = {name: {key: rows_of(name).get(0, key) for key in keys} for name, keys in INTERNAL.items()}
    held = {actions.get(row, "name"): actions.get(row, "previous") for row in range(len(actions))}
    free_ids = [slots.get(slot, "generation") << SLOT_BITS | slot for slot in range(len(slots)) if slot not in entities]
    return {
        "version": VERSION,
        "sim_version": SIM_VERSION,
        **{key: paths.get(core, f"/{key}") for key in paths.TOP if key != "entities"},
        "entities": list(entities.values()),
        "internal": {**internal, "last_input": dict(sorted(held.items())), "free_ids": free_ids},
        "not_saved": [name for _, layout in sorted(layouts.items()) for name in _left_out(layout)],
    }


def _add_hidden(entities: dict[int, Any], name: str, rows: Rows) -> None:
    """A list, with an object for each of the component's rows. Fields that are zero are left out."""
    fields = hidden_fields(rows.layout)
    for (slot, index), row in rows.owners().items() if fields else ():
        if values := {each.name: rows.get(row, each.name) for each in fields if any(rows.raw(row, each.name))}:
            kept = entities[slot]["internal"].setdefault(name, [])
            kept += [{} for _ in range(index + 1 - len(kept))]
            kept[index] = values


def _left_out(layout: Layout) -> list[str]:
    """The region's name if a dump has nothing of it, or else each of its fields that a dump lacks."""
    if layout.name in _SAVED_WHOLE:
        return []
    if "_owner" in layout.fields:
        return [f"{layout.name}/{name}" for name in layout.fields if name in _OF_THE_SOLVER]
    hidden = [name for name, field in layout.fields.items() if field.access is Access.HIDDEN and name not in _IMPLIED]
    if layout.name == "next_level" or len(hidden) == len(layout.fields):
        return [layout.name]
    return [f"{layout.name}/{name}" for name in hidden if name not in INTERNAL.get(layout.name, ())]
