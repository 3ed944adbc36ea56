"""Loads a world's scripts afresh, as a private package, with whatever they import relatively."""

import builtins
import codecs
import importlib
import itertools
import os
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from sparklight.errors import SparklightError
from sparklight.words import suggest
from sparklight.world import module_entries

_PACKAGE_KEY = "__sparklight_package__"
_serial_numbers = itertools.count()
_being_loaded: ContextVar[tuple[Path, ...]] = ContextVar("being_loaded", default=())


def announce(caller: FrameType, declared: object) -> None:
    """Tells the package that is loading the caller's module, if any, of a class or system that it has declared."""
    if package := caller.f_globals.get(_PACKAGE_KEY):
        package.collect(caller.f_globals.values())
        package.collect([declared])


def script_error(what: str, error: BaseException, file: str) -> SparklightError:
    """E_SCRIPT, at the innermost line of game code that the exception passed through."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [each for each in frames if _is_of_a_script(each[0]) or each[0].f_code.co_filename == file]
    place, said = file, str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place, said = f"{error.filename}, line {error.lineno}", error.msg
    elif own:
        place = f"{own[-1][0].f_code.co_filename}, line {own[-1][1]}"
    if isinstance(error, SparklightError):
        if error.code == "E_SCRIPT":
            said = error.message.removeprefix(f"{place}: ")
        return SparklightError("E_SCRIPT", f"{place}: {what} {said}", error.path)
    if isinstance(error, ModuleNotFoundError) and error.name and _find(Path(file).parent, error.name):
        said += f"; to import a file beside the script, write `from . import {error.name}`"
    return SparklightError("E_SCRIPT", f"{place}: {what} {type(error).__name__}: {said}".removesuffix(": "))


def _is_of_a_script(frame: FrameType) -> bool:
    """A dataclass's generated methods have their module's globals, but no line in its file."""
    return _PACKAGE_KEY in frame.f_globals and frame.f_code.co_filename == frame.f_globals.get("__file__")


@lru_cache(maxsize=256)
def _compiled(source: bytes, file: str) -> CodeType:
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return compile(source.decode("utf-16"), file, "exec", dont_inherit=True)
    return compile(source, file, "exec", dont_inherit=True)


class ScriptPackage:
    """The modules of one world, by file. Their own `__import__` and `importlib` follow dots through folders."""

    def __init__(self, is_declared: Callable[[object], bool]) -> None:
        self.declared: dict[int, Any] = {}  # By id, in the order of declaring.
        self.sources: dict[Path, bytes] = {}  # As they were when they ran.
        self._is_declared, self._is_loading = is_declared, False
        self._name = f"sparklight._scripts_{next(_serial_numbers)}"
        self._modules: dict[str, ModuleType] = {}
        self._folders: dict[str, Path] = {}  # By the `__package__` of their modules.
        self._lock = threading.RLock()  # Clones on other threads must not see a module that is half run.
        self._builtins = {**vars(builtins), "__import__": self._import}
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(import_module=self._import_module, __getattr__=partial(getattr, importlib))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Only what is declared in this time belongs to the world."""
        self._is_loading = True
        try:
            yield
        finally:
            self._is_loading = False

    def load(self, file: Path) -> None:
        if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for some names)
            names = [] if "\0" in str(file) else sorted(each.name for each in file.parent.glob("*.py"))
            near = suggest(file.name, names)
            raise SparklightError("E_SCRIPT", f"cannot read the script {file}: there is no such file{near}")
        if file in _being_loaded.get():
            advice = 'put that line under `if __name__ == "__main__":`'
            raise SparklightError("E_SCRIPT", f"it loads a scene that has {file.name} as a script; {advice}")
        token = _being_loaded.set((*_being_loaded.get(), file))
        try:
            self._module(file)
        except (Exception, SystemExit) as error:
            raise script_error("the script failed to load:", error, str(file)) from error
        finally:
            _being_loaded.reset(token)

    @property
    def modules(self) -> list[ModuleType]:
        return list(self._modules.values())

    def collect(self, values: Iterable[object]) -> None:
        if self._is_loading:
            # sparklight: ignore[id] it only drops repeats, and the dict keeps the order of declaration
            self.declared.update({id(value): value for value in list(values) if self._is_declared(value)})

    def _module(self, file: Path) -> ModuleType:
        """The module of a file, run once. A package's `__init__.py` need not exist."""
        key = os.path.normcase(os.path.realpath(file))
        with self._lock:
            if key in self._modules:
                return self._modules[key]
            module = self._modules[key] = self._new_module(file)
            if file.name == "__init__.py" and not file.is_file():
                return module
            try:
                self.sources[file] = file.read_bytes()
                exec(_compiled(self.sources[file], str(file)), vars(module))
            except BaseException:
                del self._modules[key]
                raise
        self.collect(vars(module).values())
        return module

    def _new_module(self, file: Path) -> ModuleType:
        known = (name for name, folder in self._folders.items() if folder == file.parent)
        package = next(known, f"{self._name}_{len(self._folders)}")
        self._folders[package] = file.parent
        module = ModuleType(package if file.name == "__init__.py" else f"{package}.{file.stem}")
        vars(module).update({"__file__": str(file), "__package__": package})
        vars(module).update({"__builtins__": self._builtins, _PACKAGE_KEY: self})
        if file.name == "__init__.py":
            module.__path__ = [str(file.parent)]
        module_entries.enter(module)
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level > 0:
            self.collect(globals.values())  # What the importer has so far comes before what it imports.
            return self._relative(Path(globals["__file__"]).parent, level, name, fromlist or ())
        package, rest = _split(name)
        if package in self._folders:
            module = self._relative(self._folders[package], 1, rest, fromlist or ())
            return module if fromlist else self._module(self._folders[package] / "__init__.py")
        module = builtins.__import__(name, globals, locals, fromlist, level)
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        rest = name.lstrip(".")
        level = len(name) - len(rest)
        top, below = _split((package or "") if level else name)
        if top not in self._folders:
            return importlib.import_module(name, package)
        if level:
            return self._relative(self._folders[top].joinpath(*below.split(".")), level, rest, ())
        return self._relative(self._folders[top], 1, below, ())

    def _relative(self, folder: Path, level: int, name: str, names: Sequence[str]) -> ModuleType:
        for _ in range(level - 1):
            folder = folder.parent
        file, module = folder / "__init__.py", None
        for part in filter(None, name.split(".")):
            found = _find(file.parent, part) if file.name == "__init__.py" else None
            if found is None:
                raise ModuleNotFoundError(f"No module named {'.' * level + name!r} in {folder}")
            parent, file, module = module, found, self._module(found)
            if parent is not None:
                vars(parent).setdefault(part, module)
        module = module or self._module(file)
        for each in names if file.name == "__init__.py" else ():
            if not hasattr(module, each) and (found := _find(file.parent, each)):
                setattr(module, each, self._module(found))
        return module


def _split(name: str) -> tuple[str, str]:
    """A dotted name's first two parts, which for a script's module are its folder's name, and the rest."""
    parts = name.split(".")
    return ".".join(parts[:2]), ".".join(parts[2:])


def _find(folder: Path, name: str) -> Path | None:
    """The file of a module or package, by Python's own precedence."""
    package, module = folder / name / "__init__.py", folder / f"{name}.py"
    if not package.is_file() and module.is_file():
        return module
    return package if package.parent.is_dir() else None
