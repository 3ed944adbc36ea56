"""Lets `sys.modules` lead to a script's module without keeping it, or a world that it refers to, alive."""

import sys
import weakref
from types import ModuleType
from typing import Any


def enter(module: ModuleType) -> None:
    """Dataclasses and annotations look a class's module up by name. The entry goes when the module does."""
    name, modules = module.__name__, sys.modules
    modules[name] = _Entry(name, weakref.ref(module, lambda _: modules.pop(name, None)))


class _Entry(ModuleType):
    """A weak proxy would raise in a tool that is still walking a copy of `sys.modules`. This reads as empty."""

    __slots__ = ("_target",)

    def __init__(self, name: str, target: weakref.ref[ModuleType]) -> None:
        super().__init__(name)
        super().__setattr__("_target", target)

    def __getattribute__(self, name: str) -> Any:
        module = super().__getattribute__("_target")()
        return super().__getattribute__(name) if module is None else getattr(module, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if (module := super().__getattribute__("_target")()) is not None:
            setattr(module, name, value)
