"""Makes the classes of live objects, which stand in for a game's own dataclasses."""

import copy
import types
from collections.abc import Mapping
from typing import Any

_NOT_BORROWED = {"__dict__", "__weakref__", "__slots__", "__new__", "__init__", "__init_subclass__", "__del__"}
_NOT_BORROWED |= {"_given", "_given_fields"}


def impersonate(cls: type, base: type, fields: Mapping[str, Any], **overrides: Any) -> type:
    """A class on `base` with the methods of `cls` and these descriptors for its fields, whose objects pass for `cls`.

    It does not inherit from `cls`, so its objects have no `__dict__`, and assigning to a misspelt field is an error.
    A copy or pickle of one is a plain `cls`.
    """
    namespace: dict[str, Any] = {}
    for ancestor in reversed(cls.__mro__[:-1]):
        for name, value in vars(ancestor).items():
            if name not in _NOT_BORROWED and not isinstance(value, types.MemberDescriptorType):
                namespace[name] = staticmethod(getattr(cls, name)) if isinstance(value, classmethod) else value

    def reduce(self: Any, protocol: int) -> tuple[Any, ...]:
        return _rebuild, (cls, {name: copy.deepcopy(getattr(self, name)) for name in fields})

    namespace |= {"__slots__": (), "__class__": property(lambda self: cls), "__reduce_ex__": reduce}
    return type(cls.__name__, (base,), namespace | dict(fields) | overrides)


def _rebuild(cls: type, values: dict[str, Any]) -> Any:
    instance: Any = object.__new__(cls)
    for name, value in values.items():
        object.__setattr__(instance, name, value)
    return instance
