"""Snapshots: a copy of the regions in memory, or their bytes, which are checked in full before a world takes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sparklight._core import Core
from sparklight._state import packing
from sparklight._state.component import Component
from sparklight._state.fields import Layout
from sparklight._state.layouts import NEXT_LEVEL
from sparklight._state.problems import Invalid, gathered, shown
from sparklight._state.store import Frozen
from sparklight._state.validate import validate
from sparklight._state.values import json_value, to_dict, to_integer, to_json, to_list, to_text
from sparklight.errors import SparklightError
from sparklight.game import features
from sparklight.game.feature import named
from sparklight.world import _events, migration, resources, settings
from sparklight.world._columns import Column
from sparklight.world._edits import check_ends, keep_surfaces_still
from sparklight.world.layouts import BANKED_TIME, LEVEL
from sparklight.world.levels import transaction


class Snapshot:
    """A world's whole state at one moment. It never changes, and can be restored any number of times."""

    __slots__ = ("_data", "_frame", "_frozen", "_layouts", "_mark", "_unpacked")

    def __init__(self, frozen: Frozen | None, layouts: Mapping[str, Layout], frame: int, mark: Any = None) -> None:
        self._frozen, self._layouts, self._frame = frozen, layouts, frame
        self._mark = mark  # The journal's. Bytes leave it out.
        self._data: bytes | None = None
        self._unpacked: packing.Unpacked | None = None  # Until a world has found the rows sound.

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Snapshot:
        """The reverse of `bytes(snapshot)`. Damaged bytes are E_SNAPSHOT_FILE, here or when they are restored."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise SparklightError("E_BAD_VALUE", f"expected a snapshot's bytes, not {shown(data)}")
        data = bytes(data)
        unpacked = packing.unpack(data)
        snapshot = cls(None, {}, unpacked.frame)
        snapshot._data, snapshot._unpacked = data, unpacked
        return snapshot

    @property
    def frame(self) -> int:
        return self._frame

    def __bytes__(self) -> bytes:
        if self._data is not None:
            return self._data
        assert self._frozen is not None
        return packing.pack(self._frozen, self._layouts, self._frame)

    def _size(self) -> int:
        return sum(map(len, self._frozen.blobs.values())) if self._frozen else len(self._data or b"")

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot.from_bytes, (bytes(self),)

    def __deepcopy__(self, memo: Any) -> Snapshot:
        return self

    def __repr__(self) -> str:
        return f"<Snapshot of frame {self._frame}>"


def take(core: Core) -> Snapshot:
    return Snapshot(core.freeze(), core.program.layouts, core.frame, core.mark())


def restore(core: Core, snapshot: Snapshot, *, is_same_game: bool = False) -> None:
    """If it `is_same_game`, that may have gained components, resources and systems since."""
    if not isinstance(snapshot, Snapshot):
        advice = "; use Snapshot.from_bytes" if isinstance(snapshot, bytes | bytearray) else ""
        raise SparklightError("E_BAD_VALUE", f"expected a Snapshot, not {shown(snapshot)}{advice}")
    core.settle()
    layouts = core.program.layouts
    if snapshot._frozen is not None and (snapshot._layouts is layouts or _are_alike(snapshot._layouts, layouts)):
        core.thaw(snapshot._frozen)
        if snapshot._mark is None:
            restart_journal(core, True)
            return
        core.journal.go_back(snapshot._mark)
        if core.journal.listener is not None:
            core.journal.listener.jumped(snapshot._mark[-1])
        return
    unpacked = snapshot._unpacked or packing.unpack(bytes(snapshot))
    frozen = admit(core, migration.fitted(unpacked, layouts, is_same_game=is_same_game))
    if snapshot._unpacked is not None:
        snapshot._frozen, snapshot._layouts, snapshot._unpacked = frozen, layouts, None
    restart_journal(core, True)


def restart_journal(core: Core, has_jumped: bool) -> None:
    """Makes the present state the journal's origin. It `has_jumped` if no command leads to that state."""
    core.journal.begin(Snapshot(core.freeze(), core.program.layouts, core.frame))
    if has_jumped and core.journal.listener is not None:
        core.journal.listener.jumped(None)


def _are_alike(first: Mapping[str, Layout], second: Mapping[str, Layout]) -> bool:
    return first.keys() == second.keys() and all(first[name].description == second[name].description for name in first)


def admit(core: Core, unpacked: packing.Unpacked) -> Frozen:
    """Restores rows from outside, or leaves the world as it was."""
    frozen = unpacked.frozen(core.store.regions)
    try:
        for name in (*core.singles, *(["systems"] if core.program.systems else [])):
            count = len(unpacked.rows[name]) // core.store.regions[name].layout.row_size
            if count > 1 or (count == 0 and name not in (NEXT_LEVEL.name, *features.SINGLES)):
                raise Invalid(f"it has {count} rows instead of one", name)
        validate(core.store, frozen)
        with core, transaction(core):
            core.thaw(frozen, _check)
    except Invalid as bad:
        packing.damaged(bad.error().message)
    except (ValueError, RecursionError):
        packing.damaged("one of its texts is not the JSON that it should be")
    return frozen


def _check(core: Core) -> None:
    """What the rows must keep to beyond their kinds: all that an edit would have been held to."""
    if problems := settings.check_bounds(settings.read(core)):
        raise gathered(problems)
    for component in core.all_components:
        try:
            component.codec.verify_all(core, rows := component.distinct_rows())
            for row in rows:
                component.approve(core, row)
        except Invalid as bad:
            raise gathered(bad.under(component.name)) from None
    _check_structure(core)
    _check_loose_values(core)
    for audit in features.AUDITS:
        if core.has_rows(audit.regions):
            named(audit.function)(core)
    if problem := _events.find_problem(core) or core.physics.check_state():
        raise Invalid(problem)


def _owners(core: Core, component: Component) -> set[int]:
    return set(memoryview(Column(core, component).ids()).cast("q"))


def _check_structure(core: Core) -> None:
    placed = _owners(core, core.transform)
    for component in core.all_components:
        if component.needs_transform and not _owners(core, component) <= placed:
            raise Invalid("one of its entities has no Transform", component.name)
    if _owners(core, core.joint) & placed:
        raise Invalid("one of its entities has a Transform", core.joint.name)
    for slot, _ in Column(core, core.joint).places():
        check_ends(core, slot, core.joint.copy_rows(slot)[0])
    for slot, _ in Column(core, core.components["Body"]).places() if core.dimensions == 3 else ():
        keep_surfaces_still(core, slot, {})


def _check_loose_values(core: Core) -> None:
    """The values whose fields say only that they are JSON, or a number."""
    for name in resources.names(core):
        if core.program.resource(core, name) is None:
            to_json(json_value(resources.text_of(core, name) or ""))
    level = core.singles[LEVEL.name].read(core)
    to_dict(level["input"])
    for folder in to_list(level["inherited_assets"]):
        to_text(folder)
    for entity_id in to_list((core.singles[NEXT_LEVEL.name].read(core) or {"keep": []})["keep"]):
        to_integer(entity_id, 0, 2**53)
    to_integer(core.frame, core.unpaused_frames, 2**62)
    if not -1 < core.singles[BANKED_TIME.name].read(core)["steps"] < 1:
        raise Invalid("it is a step or more", BANKED_TIME.name)
