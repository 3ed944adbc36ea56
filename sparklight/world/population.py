"""Makes many entities that may refer to one another, and lists every value that does not fit."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.problems import Invalid, Problem
from sparklight.world import parents
from sparklight.world._edits import commit, create, create_run, fill_run, stage

Blame = Callable[[Problem], Problem]
"""Gives a problem with an entity its file, and its whole path there."""


class _Entry(NamedTuple):
    number: int  # Problems are listed in this order.
    slot: int  # With −1 it is checked, but not made.
    components: Any
    name: Any
    blame: Blame


class _Run(NamedTuple):
    """Entities that follow one another in a list of a scene's, from `start` on."""

    number: int
    slots: list[int]
    components: list[Any]
    entries: Sequence[Any]
    start: int
    blame: Callable[[int, Problem], Problem]  # It also takes the index in the list.

    def entry(self, place: int) -> _Entry:
        index = self.start + place
        name, blame = self.entries[index].get("name"), partial(self.blame, index)
        return _Entry(self.number + place, self.slots[place], self.components[place], name, blame)


class Population:
    """Every entity exists before any gets its components, so references may point forward.

    Children come after their parents, and joints last. `stand_ins` names entities that are there already.
    """

    def __init__(self, core: Core, stand_ins: Collection[str] = (), make: Callable[[Core, Any], int] = create) -> None:
        self.core, self._stand_ins, self._make = core, set(stand_ins), make
        self._entries: list[_Entry | _Run] = []
        self._count = 0
        self._problems: list[tuple[int, Problem, Any]] = []
        self._refused: set[int] = set()

    def create(self, name: Any, blame: Blame) -> int:
        """The new entity's slot, or −1."""
        if self._stand_ins and isinstance(name, str) and name in self._stand_ins:
            self._stand_ins.remove(name)
            return -1
        try:
            return self._make(self.core, name)
        except Invalid as bad:
            self.refuse([blame(problem) for problem in bad.under("name")])
            return -1

    def give(self, slot: int, components: Any, name: Any, blame: Blame) -> None:
        self._entries.append(tuple.__new__(_Entry, (self._count, slot, components, name, blame)))
        self._count += 1

    def add_run(
        self, entries: Sequence[Any], start: int, keys: frozenset[str], blame: Callable[[int, Problem], Problem]
    ) -> int:
        """`create` and `give` for a scene's entities, until one is wrong or has other keys. Returns how many."""
        slots, components = ([], []) if self._stand_ins else create_run(self.core, entries, start, keys)
        if slots:
            self._entries.append(_Run(self._count, slots, components, entries, start, blame))
            self._count += len(slots)
        return len(slots)

    def refuse(self, problems: list[Problem], name: Any = None) -> None:
        self._problems += [(self._count, problem, name) for problem in problems]

    def fill(self) -> list[Problem]:
        """Gives each entity its components. If there are problems, only some have them."""
        core, cars, joints, joint_name = self.core, [], [], self.core.joint.name
        children: list[tuple[_Entry, int]] = []
        has_parents = core.components[core.parent.name] is core.parent  # A script may shadow it.
        parent_keys = (core.parent.name, core.program.built_in[core.parent.name].cls)
        waiting_keys = {joint_name, "Vehicle", *parent_keys}
        for entry in self._fill_ordinary():
            components = entry.components
            if type(components) is dict and waiting_keys.isdisjoint(components):
                self._fill(entry)
            elif _names(components, joint_name):
                joints.append(entry)
            elif has_parents and (parent := parents.named_in(core, components, parent_keys)) is not None:
                children.append((entry, parent))
            elif core.dimensions == 3 and _names(components, "Vehicle"):
                cars.append(entry)
            else:
                self._fill(entry)
        for car in cars:
            self._fill(car)
        if children:
            self._fill_children(children)
            for slot in (car.slot for car in cars if car.slot >= 0):
                core.physics.edited(slot, 0)  # Its wheels' entities may be among the children.
        for joint in joints:
            self._fill(joint)
        return self._listed_problems() if self._problems else []

    def _fill_ordinary(self) -> Iterator[_Entry]:
        """Fills those that the short cut can, and yields each of the others in its turn."""
        for each in self._entries:
            if isinstance(each, _Run):
                place = -1
                while (place := fill_run(self.core, each.slots, each.components, place + 1)) < len(each.slots):
                    yield each.entry(place)
            elif not fill_run(self.core, [each.slot], [each.components], 0):
                yield each

    def _fill_children(self, children: list[tuple[_Entry, int]]) -> None:
        made = {entry.slot: entry for entry, _ in children if entry.slot >= 0}
        order, cycles = parents.parents_first({entry.slot: parent for entry, parent in children if entry.slot >= 0})
        for cycle in cycles:
            self._note(made[cycle[0]], parents.cycle_of(self.core, cycle))
            self._refused.update(cycle)
        for entry in (*map(made.__getitem__, order), *(entry for entry, _ in children if entry.slot < 0)):
            self._fill(entry)

    def _fill(self, entry: _Entry) -> None:
        core, slot = self.core, entry.slot
        try:
            staged = stage(core, slot, entry.components, False, self._refused)
        except Invalid as bad:
            self._note(entry, bad)
            self._refused.add(slot)
            return
        if self._refused and (core.joint in staged or core.parent in staged):
            self._refused.add(slot)  # Physics must not meet a loose end.
        elif slot >= 0:
            commit(core, slot, staged)

    def _note(self, entry: _Entry, bad: Invalid) -> None:
        self._problems += [(entry.number, entry.blame(problem), entry.name) for problem in bad.under("components")]

    def _listed_problems(self) -> list[Problem]:
        """A prefab's mistake is listed once, however many instances have it."""
        names: dict[Problem, Any] = {}
        for _, problem, name in sorted(self._problems, key=lambda each: each[0]):
            names.setdefault(problem, name)
        return [
            problem._replace(message=f'{problem.message} (in "{name}")')
            if isinstance(name, str) and name.isprintable()
            else problem
            for problem, name in names.items()
        ]


def _names(components: Any, name: str) -> bool:
    """Whether a dict has this component, or a list of component objects, which a scene built in Python may have."""
    if type(components) is dict:
        return name in components
    return isinstance(components, list | tuple) and any(each.__class__.__name__ == name for each in components)
