"""How a world came to its state: where it started, and the commands since. The journal keeps them."""

import marshal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sparklight._core import Core
from sparklight._state.journal import ARRAY, Journal, Unrecordable
from sparklight.jsonfile import pointer
from sparklight.world._views import Entity

Command = list[Any]
"""[frame, name, *arguments], in JSON values. The arguments are in the order of the table of commands."""

FAILED_STEP = "failed_step"  # A step that a system's exception stopped. It is in histories alone, with the message.


class Start(NamedTuple):
    """A scene as it was loaded. `scene` is its file's name, or its packed content, or None if that is not JSON."""

    scene: str | bytes | None
    seed: int

    @classmethod
    def of_content(cls, core: Core, content: Mapping[str, Any], seed: int) -> "Start":
        entities = content.get("entities", ())
        if any(type(each) is not dict or type(each.get("components", {})) is not dict for each in entities):
            content = {**content, "entities": [_with_named_components(each) for each in entities]}
        with suppress(Unrecordable):
            return cls(marshal.dumps(Journal().copy(core, content)), seed)
        return cls(None, seed)

    @classmethod
    def of_json(cls, scene: Any, seed: int) -> "Start":
        return cls(marshal.dumps(scene) if isinstance(scene, dict) else scene, seed)

    def scene_json(self) -> Any:
        return _expanded(marshal.loads(self.scene)) if isinstance(self.scene, bytes) else self.scene


def _with_named_components(entity: Any) -> Any:
    return {**entity, "components": named(entity.get("components", {}))} if isinstance(entity, Mapping) else entity


def named(components: Any) -> Any:
    """A list of component objects as a dict by name. Anything else stays as it is, to be refused by the edit."""
    if not isinstance(components, list | tuple):
        return components
    by_name: dict[str, Any] = {}
    for item in components:
        is_compound = not hasattr(item, "__sparklight__") and isinstance(item, Sequence) and len(item) > 0
        name = (item[0] if is_compound else item).__class__.__name__
        earlier = by_name.get(name)
        by_name[name] = (
            item if earlier is None else [*earlier, item] if isinstance(earlier, Sequence) else [earlier, item]
        )
    return by_name


def as_set(path: Any, value: Any) -> Any:
    """A whole entity may be given as a list of components."""
    is_entity = type(value) in (list, tuple) and isinstance(path, str) and path.count("/") == 2
    return named(value) if is_entity and path.startswith("/entities/") else value


def as_removed(what: Any) -> Any:
    """The path of what `remove` was given."""
    if isinstance(what, Entity):
        return pointer("entities", name) if (name := what.name) else f"/entities/#{what.id}"
    return pointer("entities", what) if isinstance(what, str) and what[:1] != "/" else what


def as_command(entry: tuple[Any, ...]) -> Command:
    return [_expanded(each) for each in entry]


def as_json(core: Core, value: Any) -> Any:
    """An argument as a replay will give it, so that both mean the same. One that cannot be recorded stays as it is."""
    try:
        return _expanded(Journal().copy(core, value))
    except Unrecordable:
        return value


def _expanded(value: Any) -> Any:
    kind = type(value)
    if kind is tuple and value[0] == ARRAY:
        import numpy as np

        return np.frombuffer(value[3], value[1]).reshape(value[2]).tolist()
    if kind is tuple:
        return pointer(*value[1:])
    if kind is list:
        return [_expanded(each) for each in value]
    return {key: _expanded(each) for key, each in value.items()} if kind is dict else value
