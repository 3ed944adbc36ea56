"""Fits a stored state to a game that has changed since. New things get their defaults, and nothing is ever dropped."""

from collections.abc import Mapping
from typing import NoReturn

from sparklight._state import packing
from sparklight._state.fields import Access, Field, Kind, Layout
from sparklight._state.layouts import EVENTS
from sparklight._state.problems import Invalid
from sparklight._state.rows import Rows, layout_from
from sparklight._state.values import json_value
from sparklight.errors import SparklightError
from sparklight.game import features
from sparklight.world.built_in import BUILT_IN
from sparklight.world.dimensions import SETTINGS_REGION
from sparklight.world.field_types import STORED_IDS

_SYSTEMS = "systems"


def fitted(old: packing.Unpacked, layouts: Mapping[str, Layout], *, is_same_game: bool) -> packing.Unpacked:
    """Fields may always be new. Components, resources and systems may be only if it `is_same_game`."""
    _check_dimensions(old, layouts[SETTINGS_REGION])
    if not is_same_game:
        _check_names(old, layouts)
    if lost := [name for name, data in old.rows.items() if name not in (*layouts, _SYSTEMS) and data]:
        _refuse(f'only the snapshot has "{lost[0]}"')
    texts, rows = dict(old.texts), {}
    for name, layout in layouts.items():
        if old.descriptions.get(name) == layout.description:
            rows[name] = old.rows[name]
            continue
        try:
            before = Rows(
                layout_from(name, old.descriptions.get(name, layout.description)), old.rows.get(name, b""), texts
            )
        except ValueError as error:
            packing.damaged(str(error))
        try:
            rows[name] = _cursors(before, layout, old) if name == _SYSTEMS else _converted(before, layout)
        except (Invalid, ValueError, LookupError) as error:
            cause = error.problems[0].message if isinstance(error, Invalid) else error
            _refuse(f'"{name}" is not the same in both: {cause}')
    descriptions = {name: layout.description for name, layout in layouts.items()}
    return old._replace(descriptions=descriptions, rows=rows, texts=texts)


def _refuse(differences: str) -> NoReturn:
    message = f"the snapshot is of a world with other components, resources or systems: {differences}"
    raise SparklightError("E_SNAPSHOT_MISMATCH", message) from None


def _check_dimensions(old: packing.Unpacked, settings: Layout) -> None:
    other = settings.counterpart
    if other is not None and old.descriptions.get(SETTINGS_REGION) == other.description:
        message = f"the snapshot is of a {other.dimensions}D world, and this one is {settings.dimensions}D"
        raise SparklightError("E_SNAPSHOT_MISMATCH", message)


def _check_names(old: packing.Unpacked, layouts: Mapping[str, Layout]) -> None:
    # A snapshot may be older than one of these.
    built_in = (*BUILT_IN[layouts[SETTINGS_REGION].dimensions], *features.SINGLES, *features.LISTS)
    differences = [f'only the snapshot has "{name}"' for name in old.descriptions if name not in layouts]
    differences += [f'only this world has "{name}"' for name in layouts if name not in (*old.descriptions, *built_in)]
    if not differences and _SYSTEMS in layouts and old.descriptions[_SYSTEMS] != layouts[_SYSTEMS].description:
        differences.append(f'"{_SYSTEMS}" is not the same in both')
    if differences:
        _refuse("; ".join(differences))


def _cursors(before: Rows, layout: Layout, old: packing.Unpacked) -> bytes:
    """A new system sees the events from now on."""
    after, events = Rows(layout, bytes(layout.row_size), {}), len(old.rows.get(EVENTS.name, b"")) // EVENTS.row_size
    for name in layout.fields:
        after.put(0, name, before.get(0, name) if len(before) and name in before.layout.fields else events)
    return bytes(after.data)


def _converted(before: Rows, layout: Layout) -> bytes:
    after, known = Rows(layout, b"", before.texts), before.layout.fields
    if not len(before) and layout.name.startswith("resource "):
        known = {}
    after.grow(len(before) if known else 1)
    used = before.owners().values() if "_owner" in known else range(len(after))
    if used and (gone := [name for name in known if name not in layout.fields and name != "_unused"]):
        raise ValueError(f'only the snapshot has its field "{gone[0]}"')
    for name, field in layout.fields.items():
        if name not in known and field.required and used:
            raise ValueError(f'its new field "{name}" has no default')
        for row in used:
            if name in known:
                _carry(before, after, row, field)
            elif field.access is not Access.HIDDEN and (field.default is not None or field.kind is Kind.JSON):
                _write(after, row, field, field.default)
    return bytes(after.data)


def _carry(before: Rows, after: Rows, row: int, field: Field) -> None:
    old = before.layout.fields[field.name]
    if (old.kind, old.count, old.choices) == (field.kind, field.count, field.choices) and field.form is None:
        after.put_raw(row, field.name, before.raw(row, field.name))
    else:
        _write(after, row, field, before.get(row, field.name))


def _write(rows: Rows, row: int, field: Field, value: object) -> None:
    """A dataclass inside a JSON field gets its own new fields as it is packed."""
    rows.put(row, field.name, json_value(field.form.pack(value, STORED_IDS)) if field.form else value)
