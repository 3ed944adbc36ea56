"""Watches the Python state that lives outside a simulation: in modules, classes, closures and default arguments."""

import inspect
import os
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import sparklight
from sparklight.harness.causes.fingerprints import Kept, fingerprint, is_code
from sparklight.storage import factories
from sparklight.world.declarations import System

_ABSENT: Any = object()
_LIBRARIES = (sysconfig.get_path("stdlib"), str(Path(sparklight.__file__).parent))


class Slot(NamedTuple):
    """A place that holds a value. `put` takes _ABSENT to remove it."""

    name: str
    value: Any
    put: Callable[[Any], object]


def _set_attribute(owner: Any, name: str, value: Any) -> None:
    if value is _ABSENT:
        delattr(owner, name)
    elif getattr(owner, name, _ABSENT) is not value:
        setattr(owner, name, value)


def _attributes(prefix: str, owner: Any) -> Iterator[Slot]:
    for key, value in list(vars(owner).items()):
        if not key.startswith("__") and key != "_abc_impl":
            yield Slot(f"{prefix}.{key}", value, partial(_set_attribute, owner, key))


def _slots(prefix: str, owner: Any, module: str, seen: set[int]) -> Iterator[Slot]:
    """Those of a module or a class, and of the classes and functions that it defines."""
    for slot in _attributes(prefix, owner):
        yield slot
        yield from _inside(slot.name, slot.value, module, seen)
    for key, value in list(vars(owner).items()):
        if key.startswith("__") and isinstance(value, FunctionType):
            yield from _inside(f"{prefix}.{key}", value, module, seen)


def _inside(name: str, value: Any, module: str, seen: set[int]) -> Iterator[Slot]:
    if inspect.isroutine(value) and not is_code(owner := getattr(value, "__self__", None)) and owner is not None:
        yield Slot(f"{name}.__self__", owner, lambda _: None)  # As in `roll = Random(3).random`.
    if id(value) in seen or isinstance(value, ModuleType) or not (callable(value) or is_code(value)):
        return
    seen.add(id(value))
    if isinstance(value, type):
        if value.__module__ == module and not hasattr(value, "_member_map_"):
            yield from _slots(name, value, module, seen)
        for key, each in getattr(value, "__members__", {}).items() if value.__module__ == module else ():
            yield from (slot for slot in _attributes(f"{name}.{key}", each) if slot.name[-1] != "_")
        return
    if isinstance(value, System):
        yield from _attributes(name, value)
    if getattr(value, "__module__", module) != module:
        return
    if hasattr(value, "cache_clear") and hasattr(value, "cache_info"):
        yield Slot(f"{name}.cache", value.cache_info().currsize, lambda _: value.cache_clear())
    if isinstance(value, FunctionType):
        for slot in _of_function(name, value):
            yield slot
            yield from _inside(slot.name, slot.value, module, seen)
    if (inner := getattr(value, "__wrapped__", None) or getattr(value, "__func__", None)) is not None:
        yield from _inside(name, inner, module, seen)


def _of_function(name: str, function: FunctionType) -> Iterator[Slot]:
    code, defaults = function.__code__, function.__defaults__ or ()
    yield from _attributes(name, function)
    for key, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            yield Slot(f"{name}.{key}", cell.cell_contents, partial(setattr, cell, "cell_contents"))

    def put_default(index: int, value: Any) -> None:
        now = function.__defaults__ or ()
        function.__defaults__ = (*now[:index], value, *now[index + 1 :])

    for index, value in enumerate(defaults):
        yield Slot(
            f"{name}.{code.co_varnames[code.co_argcount - len(defaults) + index]}", value, partial(put_default, index)
        )
    for key, value in (function.__kwdefaults__ or {}).items():
        yield Slot(f"{name}.{key}", value, partial((function.__kwdefaults__ or {}).__setitem__, key))


def _is_games(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    return bool(file) and not str(file).startswith(_LIBRARIES) and "-packages" not in str(file)


def _set_environment(values: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(values)


def _of_the_process() -> Iterator[Slot]:
    yield Slot("os.environ", dict(os.environ), _set_environment)
    with suppress(OSError):
        yield Slot("os.getcwd()", str(Path.cwd()), os.chdir)


class Watch:
    """One for a process, made before any game is loaded. It notes each module's state as its import ends."""

    def __init__(self) -> None:
        self._sources: list[tuple[Callable[[], Iterable[Slot]], dict[str, tuple[Slot, Kept]], bool]] = []
        self._libraries = {name: dict(getattr(module, "__dict__", {})) for name, module in sys.modules.copy().items()}
        self._text = ""  # The game's code. A library's attribute is a suspect only if this names it.
        self._imported: list[str] = []
        self._search_path = list(sys.path)
        self._note(_of_the_process)
        for module in list(sys.modules.values()):
            self._note_generator(module)
        execute = SourceFileLoader.exec_module

        def execute_and_note(loader: SourceFileLoader, module: ModuleType) -> None:
            execute(loader, module)
            if _is_games(module):
                self.add(module, module.__name__.rstrip("_"), is_shared=True)
                self._imported.append(module.__name__)
            else:
                self._libraries[module.__name__] = dict(vars(module))
                self._note_generator(module)

        SourceFileLoader.exec_module = execute_and_note  # type: ignore[method-assign, assignment]

    def _note(self, source: Callable[[], Iterable[Slot]], is_shared: bool = True) -> None:
        self._sources.append((source, {slot.name: (slot, Kept(slot.value)) for slot in source()}, is_shared))

    def _note_generator(self, module: Any) -> None:
        name = getattr(module, "__name__", None) if isinstance(module, ModuleType) else None
        if name in ("random", "numpy.random"):
            generator = module._inst if name == "random" else module.mtrand._rand
            self._note(lambda: [Slot(f"{name}.state", generator, lambda _: None)])

    def add(self, module: ModuleType, name: str, *, is_shared: bool) -> None:
        """A world's own scripts are not shared: the next world loads them afresh."""
        with suppress(OSError, TypeError, ValueError):
            self._text += (
                inspect.getsource(module) if is_shared else Path(module.__file__ or "").read_text("utf-8", "replace")
            )
        self._note(lambda: _slots(name, module, module.__name__, set()), is_shared)

    def _changes(self, *, only_shared: bool) -> Iterator[tuple[str, Callable[[], object]]]:
        """Each name, with what undoes its change. One object under several names counts once."""
        reported: set[int] = set()
        for source, before, is_shared in self._sources:
            now = {slot.name: slot for slot in source()} if is_shared or not only_shared else None
            for name in () if now is None else now | before:
                assert now is not None
                if name not in before:
                    if not isinstance(now[name].value, ModuleType):
                        yield name, partial(now[name].put, _ABSENT)
                    continue
                slot, kept = before[name]
                if name in now and (
                    id(now[name].value) in reported or fingerprint(now[name].value) == kept.fingerprint
                ):
                    continue
                if name in now and now[name].value is kept.original:
                    reported.add(id(kept.original))
                yield name, partial(lambda put, kept: put(kept.value()), slot.put, kept)
        yield from self._changes_to_libraries()

    def _changes_to_libraries(self) -> Iterator[tuple[str, Callable[[], object]]]:
        for name, before in self._libraries.items():
            module = sys.modules.get(name)
            if isinstance(module, ModuleType) and name.rpartition(".")[2] in self._text:
                for key, value in list(vars(module).items()):
                    old = before.get(key, _ABSENT)
                    is_lazy = isinstance(value, ModuleType) or str(getattr(value, "__module__", "")).startswith(name)
                    is_stream = name == "sys" and key in ("stdout", "stderr")
                    if value is not old and not is_lazy and not is_stream and key in self._text and key[:2] != "__":
                        yield f"{name}.{key}", partial(_set_attribute, module, key, old)

    def changed(self, *, only_shared: bool = False) -> list[str]:
        return sorted({name for name, _ in self._changes(only_shared=only_shared)})

    def imported(self) -> list[str]:
        """The game's shared modules, as suspects of last resort. Resetting one has it imported anew."""
        return [f"sys.modules[{name!r}]" for name in self._imported]

    def reset(self, names: Iterable[str]) -> None:
        wanted = set(names)
        for name, suspect in zip(self._imported, self.imported(), strict=True):
            if suspect in wanted:
                sys.modules.pop(name, None)
                sys.path[:] = [each for each in sys.path if each in self._search_path]
                factories.forget_games()
        for name, undo in list(self._changes(only_shared=True)):
            if name in wanted:
                with suppress(Exception):  # Then the failure stays, and the suspect is not confirmed.
                    undo()
