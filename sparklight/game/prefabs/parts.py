"""A prefab as a flat list of its entities, and what an entry's `components` and pose make of that list."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.fields import Checked
from sparklight._state.problems import Invalid, Problem, gathered, respellings, unknown
from sparklight._state.values import json_value, to_dict
from sparklight.game.prefabs.contents import Components, Inner, with_references
from sparklight.game.prefabs.placement import Placement
from sparklight.jsonfile import pointer, unescaped
from sparklight.world.entity_places import patched


class Origin(NamedTuple):
    """A place that gave an entity's components, or a patch of them."""

    file: str | None
    path: str
    given: Components | None = None

    def locate(self, problem: Problem) -> Problem:
        return problem._replace(file=self.file, path=self.path + problem.path)

    def problems(self, bad: Invalid, *parts: str) -> list[Problem]:
        return list(map(self.locate, bad.under(*parts)))

    def gives(self, path: str) -> bool:
        value: Any = self.given or {}
        for key in path.split("/")[1:]:
            if not isinstance(value, Mapping):
                break
            if (key := unescaped(key)) not in value:
                return False
            value = value[key]
        return True


class Part(NamedTuple):
    """One entity. The first of a prefab's is its root."""

    suffix: str | None  # Of its name, after the instance's: "" for the root that bears that itself, or ".inner".
    group: str  # The same for the innermost instance that it is in.
    components: Components
    origins: tuple[Origin, ...]  # The latest patch is last.
    looks_inward: bool = False  # It may hold an Inner.

    def blamed(self, problem: Problem) -> Problem:
        """A problem with its components, in the last place that gave the value, or else its component."""
        paths = problem.path, "/".join(problem.path.split("/")[:2])
        givers = (each for path in paths for each in reversed(self.origins) if each.gives(path))
        return next(givers, self.origins[0]).locate(problem)


class Prefab(NamedTuple):
    parts: list[Part]
    places: dict[str, int]  # Of the parts that have names, by suffix.

    def find(self, name: str) -> int | None:
        """The place of the part that the prefab's own file calls so."""
        spellings = (name,) if name.isascii() else (name, *respellings(name))
        return next((self.places[f".{each}"] for each in spellings if f".{each}" in self.places), None)

    def placed(self, core: Core, placement: Placement, patch: Components, origin: Origin) -> list[Part]:
        """Raises Invalid, with paths from the patch."""
        parts = self._patched(core, patch, origin) if patch else self.parts
        return [
            Part(suffix, group, placement.applied(components, index == 0), origins, looks_inward)
            for index, (suffix, group, components, origins, looks_inward) in enumerate(parts)
        ]

    def _patched(self, core: Core, patch: Components, origin: Origin) -> list[Part]:
        parts, problems, of_root = list(self.parts), list[Problem](), {}
        for key, change in patch.items():
            index = self.find(key) if type(key) is str and not _is_component(core, key, change) else None
            if index is None and (key in core.components or core.program.is_foreign(key) or len(self.places) < 2):
                of_root[key] = change
                continue
            try:
                if index is None:
                    names = [*core.components, *(suffix[1:] for suffix in self.places if suffix)]
                    raise Invalid(unknown("component or inner entity", key, names))
                if change is None:
                    raise Invalid("a patch cannot leave out an inner entity; set its components to null instead")
                inner = origin._replace(path=origin.path + pointer(key))
                parts[index] = self._with_patch(core, parts[index], to_dict(change), inner)
            except Invalid as bad:
                problems += bad.under(key)
        try:
            parts[0] = self._with_patch(core, parts[0], of_root, origin)
        except Invalid as bad:
            problems += bad.problems
        if problems:
            raise gathered(problems)
        return parts

    def _with_patch(self, core: Core, part: Part, patch: Components, origin: Origin) -> Part:
        components, looks_inward = dict(part.components), part.looks_inward

        def inward(name: Any) -> Any:
            nonlocal looks_inward
            if (index := self.find(name[1:]) if name[:1] == "." else None) is None:
                return name
            looks_inward = True
            return Inner(index)

        for name, change in with_references(core, patch, inward).items():
            old = components.get(name)
            try:
                if name not in core.components:
                    raise Invalid(core.program.no_component(name, core.components))
                if change is None:
                    components.pop(name, None)
                else:
                    old = _opened(old) if type(old) is dict else old if type(old) is list else None
                    components[name] = patched(core.components[name], old, change)
            except Invalid as bad:
                raise gathered(bad.under(name)) from None
        return Part(part.suffix, part.group, components, (*part.origins, Origin(*origin[:2], patch)), looks_inward)


def _opened(fields: dict[str, Any]) -> dict[str, Any]:
    """A copy that a patch can merge into."""
    return {key: json_value(each.text) if type(each) is Checked else each for key, each in fields.items()}


def _is_component(core: Core, key: str, change: Any) -> bool:
    """An entity is often called after its component. Its patch holds components, where the component's holds fields."""
    if key not in core.components:
        return False
    fields = core.components[key].codec.keys
    return not (type(change) is dict and change and all(each in core.components.keys() - fields for each in change))
