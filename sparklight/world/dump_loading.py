"""Loads a dump: as a scene, into a spare core, and then with what only the engine writes laid over it."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sparklight._core import Core
from sparklight._state import packing
from sparklight._state.fields import Access, Field, Kind, Layout
from sparklight._state.layouts import ACTIONS, CLOCK, ENTITIES, MAX_ENTITIES
from sparklight._state.problems import Invalid, gathered, shown, unknown
from sparklight._state.rows import SLOT_BITS, Rows
from sparklight._state.store import handle_of
from sparklight._state.values import to_dict, to_integer, to_list, to_number, to_text
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError, SparklightWarning
from sparklight.game import features
from sparklight.jsonfile import pointer
from sparklight.world import loading, paths, snapshots
from sparklight.world.dimensions import SETTING_KEYS
from sparklight.world.dump import INTERNAL, VERSION, hidden_fields
from sparklight.world.layouts import LEVEL
from sparklight.world.scene import scene_from

_KEYS = ("version", "sim_version", *paths.TOP, "internal", "not_saved")
_SCENE_KEYS = ("dimensions", *SETTING_KEYS, "camera", "background", "resources", *features.KEYS)
_FROM_COLLIDERS = ("Body", "Collider")  # What the engine works out for these is worked out again.
_SLOT_MASK, _PLACEHOLDER = (1 << SLOT_BITS) - 1, 2**32 - 1


def warn_of_other_version(what: str, sim_version: object) -> None:
    if sim_version != SIM_VERSION:
        message = f"{what} is from sim_version {sim_version}, and this engine has {SIM_VERSION}: its future may differ"
        warnings.warn(message, SparklightWarning, stacklevel=4)


def load_dump(core: Core, given: Any) -> None:
    try:
        dump = to_dict(given)
        _check_heading(core, dump)
        state = _Loader(core.program.new_core(), dump).state()
        core.settle()
        snapshots.admit(core, state)
    except Invalid as bad:
        raise bad.error() from None
    except SparklightError as error:
        if error.code not in ("E_SCENE_SCHEMA", "E_SNAPSHOT_FILE"):
            raise
        message = error.message.replace("the snapshot is damaged", "the dump's values do not fit together")
        raise SparklightError("E_BAD_VALUE", message, error.path) from None
    snapshots.restart_journal(core, True)
    warn_of_other_version("the dump", dump.get("sim_version", SIM_VERSION))


def _check_heading(core: Core, dump: dict[str, Any]) -> None:
    if "not_saved" not in dump:
        raise Invalid('this is not a dump, which has "not_saved"; for a scene, use load_scene')
    if dump.get("version") != VERSION:
        raise Invalid(f"this engine reads dumps of version {VERSION}, not {shown(dump.get('version'))}", "version")
    for key in dump:
        if key not in _KEYS:
            raise Invalid(unknown("key", key, _KEYS), key)
    if dump.get("dimensions", 2) != core.dimensions:
        raise Invalid(f"this world is {core.dimensions}D, and the dump is not", "dimensions")


@contextmanager
def _at(*parts: object) -> Iterator[None]:
    try:
        yield
    except Invalid as bad:
        raise gathered(bad.under(*parts)) from None
    except ValueError as error:
        raise Invalid(str(error), *parts) from None


class _Loader:
    def __init__(self, core: Core, dump: dict[str, Any]) -> None:
        self.core, self.dump = core, dump
        with _at("internal"):
            self.internal = to_dict(dump.get("internal", {}))
        with _at("entities"):
            self.entities = [to_dict(each) for each in to_list(dump.get("entities", []))]
        self.generations: dict[int, int] = {}  # Of every slot that is in use, or has been.
        self.living = dict(sorted(self._slots()))  # The index of each slot's entity.
        self.texts: dict[int, str] = {}
        self.regions: dict[str, Rows] = {}

    def _slots(self) -> Iterator[tuple[int, int]]:
        for index, entity in enumerate(self.entities):
            if "id" in entity:
                with _at("entities", index, "id"):
                    yield self._claim(entity["id"]), index
        with _at("internal", "free_ids"):
            for free in to_list(self.internal.get("free_ids", [])):
                self._claim(free)
        added = (index for index, entity in enumerate(self.entities) if "id" not in entity)
        for slot, index in enumerate(added, max(self.generations, default=-1) + 1):
            yield self._claim(slot), index

    def _claim(self, given: Any) -> int:
        entity_id: int = to_integer(given, 0, 2**53 - 1)
        if (slot := entity_id & _SLOT_MASK) in self.generations or slot >= MAX_ENTITIES:
            raise Invalid(f"the id {entity_id} is impossible, or shares its place with another")
        self.generations[slot] = entity_id >> SLOT_BITS
        return slot

    def state(self) -> packing.Unpacked:
        core, dump = self.core, self.dump
        self._reserve_slots()
        content = {"version": 1, **{key: dump[key] for key in _SCENE_KEYS if key in dump}}
        content["entities"] = [self._as_in_a_scene(index) for index in self.living.values()]
        with _at("seed"):
            seed = to_integer(dump.get("seed", 0), 0, 2**64 - 1)
        loading.first_state(core, scene_from(content, core.program.recipe.folder), None, seed)
        self._put_wheels_back()
        loaded = packing.spread(core.freeze(), core.program.layouts, 0)
        self.texts = loaded.texts
        self.regions = {
            name: Rows(layout, loaded.rows[name], self.texts) for name, layout in core.program.layouts.items()
        }
        self._free_placeholders()
        self._lay_over_components()
        self._lay_over_singles()
        self._hold_actions()
        return loaded._replace(rows={name: bytes(rows.data) for name, rows in self.regions.items()})

    def _reserve_slots(self) -> None:
        """A new entity takes the lowest free slot, so only those of the dump's entities are left free."""
        rows, store = Rows(ENTITIES, b"", {}), self.core.store
        rows.grow(max(self.generations, default=-1) + 1)
        for slot in range(len(rows)):
            rows.put(slot, "alive", int(slot not in self.living))
            rows.put(slot, "generation", self.generations[slot] if slot in self.living else _PLACEHOLDER)
        empty = packing.spread(self.core.freeze(), self.core.program.layouts, 0)
        store.thaw(empty._replace(rows=empty.rows | {ENTITIES.name: bytes(rows.data)}).frozen(store.regions))

    def _put_wheels_back(self) -> None:
        """A new vehicle poses its wheels' entities as at rest."""
        core, wheels = self.core, self.core.components.get("Wheel")
        if wheels is None or wheels is not core.built_in.get("Wheel"):
            return
        with core:
            rows = [row for slot in self.living if wheels.has(slot) for row in _listed(wheels.read(core, slot))]
            for label in filter(None, (row["entity"] for row in rows)):
                given = self._as_in_a_scene(self.living[core.find(label)])["components"]
                for name in filter(given.__contains__, ("Transform", "Parent")):
                    paths.put(core, pointer("entities", label, name), given[name])

    def _free_placeholders(self) -> None:
        rows = self.regions[ENTITIES.name]
        for slot in range(len(rows)):
            if slot not in self.living:
                rows.put(slot, "alive", 0)
                rows.put(slot, "generation", self.generations.get(slot, 1))  # 1, if an entity was taken out by hand.

    def _as_in_a_scene(self, index: int) -> dict[str, Any]:
        entity = {key: value for key, value in self.entities[index].items() if key not in ("id", "internal")}
        with _at("entities", index):
            if "prefab" in entity:
                raise Invalid("a dump holds plain entities; use instantiate after loading it", "prefab")
            components = entity["components"] = dict(to_dict(entity.get("components", {})))
            for name, value in components.items():
                if name in self.core.components:
                    layout = self.core.components[name].codec.layout
                    rows = [self._given(layout, *each) for each in self._rows_of(index, name)]
                    components[name] = rows if isinstance(value, list | tuple) else rows[0]
        return entity

    def _rows_of(self, index: int, name: str) -> list[tuple[dict[str, Any], dict[str, Any] | None]]:
        """The values of each of a component's rows, and its hidden ones. None, for an entity that has no `internal`."""
        entity = self.entities[index]
        value = entity["components"][name]
        with _at("components", name):
            shown_rows = [to_dict(each) for each in _listed(value)]
        if "internal" not in entity:
            return [(each, None) for each in shown_rows]
        with _at("internal", name):
            hidden = [to_dict(each) for each in to_list(to_dict(entity["internal"]).get(name, []))]
        return [(each, hidden[place] if place < len(hidden) else {}) for place, each in enumerate(shown_rows)]

    def _given(self, layout: Layout, values: dict[str, Any], hidden: dict[str, Any] | None) -> dict[str, Any]:
        given = {key: value for key, value in values.items() if not _is_engines(layout.fields.get(key), hidden)}
        if layout.name == "Transform" and hidden is not None and isinstance(given.get("position"), list):
            given["position"] = list(map(self._within_limit, given["position"]))
        return given

    def _within_limit(self, coordinate: Any) -> Any:
        """A body that was frozen lies just past it."""
        scale = self.dump.get("units_per_meter", 1)
        if type(coordinate) not in (int, float) or type(scale) not in (int, float):
            return coordinate
        limit = 1e6 * scale
        return math.copysign(limit * (1 - 1e-6), coordinate) if limit < abs(coordinate) < 2 * limit else coordinate

    def _lay_over_components(self) -> None:
        for name, component in self.core.components.items():
            rows = self.regions[component.region.name]
            if not hidden_fields(rows.layout) or rows.layout.name in _FROM_COLLIDERS:
                continue
            for (slot, place), row in rows.owners().items():
                index = self.living[slot]
                listed = self._rows_of(index, name) if name in self.entities[index].get("components", ()) else []
                values, hidden = listed[place] if place < len(listed) else ({}, None)
                if hidden is not None:
                    with _at("entities", index, "internal", name):
                        _put_hidden(rows, row, hidden)
                    with _at("entities", index, "components", name):
                        self._put_engines_values(rows, row, values, hidden)

    def _put_engines_values(self, rows: Rows, row: int, values: dict[str, Any], hidden: dict[str, Any]) -> None:
        for key, field in rows.layout.fields.items():
            if values.get(key) is not None and _is_engines(field, hidden):
                with _at(key):
                    rows.put(row, key, self.core.reference(values[key]) if field.kind is Kind.ENTITY else values[key])

    def _lay_over_singles(self) -> None:
        clock, level = self.regions[CLOCK.name], self.regions[LEVEL.name]
        for rows, key in ((clock, "frame"), (clock, "paused"), (level, "scene")):
            with _at(key):
                if key in self.dump:
                    rows.put(0, key, self.dump[key])
        for name, keys in INTERNAL.items():
            with _at("internal", name):
                for key, value in to_dict(self.internal.get(name, {})).items():
                    if key not in keys:
                        raise Invalid(unknown("field", key, keys), key)
                    self.regions[name].put(0, key, value)

    def _hold_actions(self) -> None:
        with _at("input"):
            now = {to_text(name): to_number(value) for name, value in to_dict(self.dump.get("input", {})).items()}
        with _at("internal", "last_input"):
            before = {to_text(name): to_number(e) for name, e in to_dict(self.internal.get("last_input", {})).items()}
        rows, names = self.regions[ACTIONS.name], [name for name in now | before if now.get(name) or before.get(name)]
        rows.grow(len(names))
        for row, name in enumerate(sorted(names, key=handle_of)):
            for key, value in (("name", name), ("value", now.get(name) or 0), ("previous", before.get(name) or 0)):
                rows.put(row, key, value)


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _put_hidden(rows: Rows, row: int, hidden: dict[str, Any]) -> None:
    fields = {each.name: each for each in hidden_fields(rows.layout)}
    for key, field in fields.items():
        rows.put_raw(row, key, [0] * field.count)
    for key, value in hidden.items():
        if key not in fields:
            raise Invalid(unknown("field", key, fields), key)
        rows.put(row, key, value)


def _is_engines(field: Field | None, hidden: dict[str, Any] | None) -> bool:
    """Whether the engine worked this value out, and nobody gave it."""
    if field is None:
        return False
    return field.access is Access.READ or (field.computed and hidden is not None and not hidden.get(field.given or ""))
