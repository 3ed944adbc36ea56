"""The decorators with which a game declares its components, resources and systems. They register nothing globally."""

import dataclasses
import sys
from collections.abc import Callable
from functools import cached_property, update_wrapper
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from numbers import Integral
from types import FrameType
from typing import Any, Generic, TypeVar, dataclass_transform, overload

from sparklight._state import fields
from sparklight._state.codec import Codec
from sparklight._state.fields import Field, Kind, Layout
from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError
from sparklight.world import field_types
from sparklight.world.field_types import Choice, FieldType, Record, TypeReader, VectorOf
from sparklight.world.scripts import announce, script_error

_T = TypeVar("_T")
_World = TypeVar("_World")

_INLINE_KINDS = {
    field_types.BOOL: Kind.BOOL,
    field_types.INT: Kind.I64,
    field_types.FLOAT: Kind.F64,
    field_types.TEXT: Kind.TEXT,
    field_types.ENTITY: Kind.ENTITY,
}
_MOST_INLINE_CHOICES = 256


class Declaration:
    """What the engine knows of a component's or a resource's class. It is the class's `__sparklight__`."""

    is_resource = False
    layout: Layout

    def __init__(self, cls: type) -> None:
        self.cls, self.name = cls, cls.__name__
        self.view_class: type | None = None

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.layout)

    def typed(self, field: Field) -> Any:
        """What a field's accessor needs beyond its cell: an enum's members, or a JSON field's type."""
        return field.form

    def matches(self, other: "Declaration") -> bool:
        return (self.layout.name, self.layout.description) == (other.layout.name, other.layout.description)


class ScriptDeclaration(Declaration):
    def __init__(self, cls: type, is_resource: bool, caller: FrameType) -> None:
        super().__init__(cls)
        self.is_resource = is_resource
        self.field_names = [field.name for field in dataclasses.fields(cls)]
        self.origin = (caller.f_code.co_filename, caller.f_lineno)
        self._scope = caller.f_globals
        self._local_names = {} if caller.f_locals is caller.f_globals else dict(caller.f_locals)

    @cached_property
    def _record(self) -> Record:
        """Read at first need, since an annotation may name a class that is declared further down."""
        reader = TypeReader(self._scope, self._local_names)
        try:
            record = reader.record(self.cls)
            for each in reader.records.values():
                _check_defaults(each)
        except Exception as error:
            raise SparklightError("E_SCRIPT", f"{self.origin[0]}, line {self.origin[1]}: {error}") from error
        self._local_names = {}
        return record

    @cached_property
    def layout(self) -> Layout:  # type: ignore[override]
        own = [_field(name, each, self._record.defaults) for name, each in self._record.fields.items()]
        if self.is_resource:
            return Layout(f"resource {self.name}", own or [fields.hidden("_unused", Kind.U32)])
        return fields.component(f"component {self.name}", own)

    def typed(self, field: Field) -> Any:
        field_type = self._record.fields[field.name]
        is_inline_enum = field.kind is Kind.ENUM and isinstance(field_type, Choice)
        return tuple(field_type.members.values()) if is_inline_enum else field.form  # type: ignore[attr-defined]


def _check_defaults(record: Record) -> None:
    for name, default in record.defaults.items():
        try:
            record.fields[name].store(default, field_types.STORED_IDS, 1)
        except Invalid as bad:
            raise TypeError(f"the default of {record.cls.__name__}.{name}: {bad.problems[0].message}") from None
    if clash := record.fields.keys() & {"_owner", "_node", "_tree", "_item", "_depth"}:
        raise TypeError(f"{record.cls.__name__} has a field called {min(clash)}, a name that the engine uses")


def _field(name: str, field_type: FieldType, defaults: dict[str, Any]) -> Field:
    options: dict[str, Any] = {"default": defaults.get(name), "required": name not in defaults}
    if field_type in _INLINE_KINDS:
        return Field(name, _INLINE_KINDS[field_type], **options)
    if isinstance(field_type, VectorOf):
        return Field(name, Kind.F64, count=field_type.size, **options)
    if isinstance(field_type, Choice) and len(field_type.members) <= _MOST_INLINE_CHOICES:
        return Field(name, Kind.ENUM, choices=tuple(field_type.members), **options)
    return Field(name, Kind.JSON, form=field_type, **options)


def declaration_of(cls: object) -> Declaration | None:
    """The class's own declaration; a subclass does not inherit one."""
    return vars(cls).get("__sparklight__") if isinstance(cls, type) else None


def _declare(cls: type[_T], is_resource: bool) -> type[_T]:
    if not isinstance(cls, type):
        raise SparklightError("E_SCRIPT", f"@sl.component and @sl.resource decorate a class, not {shown(cls)}")
    if (earlier := declaration_of(cls)) is not None and earlier.cls is cls:
        what = "resource" if earlier.is_resource else "component"
        raise SparklightError("E_SCRIPT", f"{cls.__name__} is a {what} already")
    if "__dataclass_fields__" not in vars(cls):
        try:
            dataclasses.dataclass(cls)
        except (TypeError, ValueError) as error:
            raise SparklightError("E_SCRIPT", f"{cls.__name__} cannot be made a dataclass: {error}") from error
    caller = sys._getframe(2)
    declaration = cls.__sparklight__ = ScriptDeclaration(cls, is_resource, caller)  # type: ignore[attr-defined]
    try:
        _ = declaration.layout  # So that a mistake is reported where it was made.
    except SparklightError as error:
        if not isinstance(error.__cause__, NameError):
            raise
    announce(caller, cls)
    return cls


@dataclass_transform(field_specifiers=(dataclasses.field,))
def component(cls: type[_T]) -> type[_T]:
    """Makes the class a dataclass that entities can have, in scenes, in paths and through typed access."""
    return _declare(cls, is_resource=False)


@dataclass_transform(field_specifiers=(dataclasses.field,))
def resource(cls: type[_T]) -> type[_T]:
    """Makes the class a dataclass of which a world has one, at `/resources/<its name>`."""
    return _declare(cls, is_resource=True)


class System(Generic[_World]):
    """A function that a world runs each frame. Calling it calls the function."""

    def __init__(self, function: Callable[[_World], object], options: dict[str, Any]) -> None:
        if isinstance(function, System):
            function = function.function
        name, every = options["name"], options["every"]
        if not callable(function) or isinstance(function, type):
            raise SparklightError("E_SCRIPT", f"@sl.system decorates a function, not {shown(function)}")
        self.name: str = getattr(function, "__name__", type(function).__name__) if name is None else name
        if not isinstance(self.name, str) or not self.name:
            raise SparklightError("E_SCRIPT", f"a system's name must be a string, not {shown(name)}")
        if any(is_lazy(function) for is_lazy in (isgeneratorfunction, iscoroutinefunction, isasyncgenfunction)):
            raise SparklightError("E_SCRIPT", f"the system {self.name} must be a plain function, not async or yielding")
        if isinstance(every, bool) or not isinstance(every, Integral) or not 1 <= int(every) < 2**63:
            raise SparklightError("E_SCRIPT", f"{self.name}: every must be an integer, 1 or more, not {shown(every)}")
        update_wrapper(self, function, updated=())
        self.function: Callable[[_World], object] = function
        self.options, self.every = options, int(every)
        self.after_physics, self.on_start = bool(options["after_physics"]), bool(options["on_start"])
        self.while_paused = bool(options["while_paused"])

    def __call__(self, world: _World) -> None:
        self.function(world)

    def __repr__(self) -> str:
        return f"<system {self.name}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        name: str = getattr(self, "__qualname__", "")
        is_importable = getattr(sys.modules.get(self.__module__), name, None) is self
        return name if is_importable else (type(self), (self.function, self.options))

    @property
    def origin(self) -> tuple[str, int]:
        code = getattr(self.function, "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else (repr(self.function), 0)

    def failure(self, error: BaseException) -> SparklightError:
        return script_error(f"the system {self.name} raised", error, self.origin[0])


class Answer(System[Any]):
    """A function that a world runs when it is asked, and never in a step. It is declared and given as a system is."""

    def __call__(self, world: Any, **arguments: Any) -> Any:
        return self.function(world, **arguments)

    def __repr__(self) -> str:
        return f"<answer {self.name}>"

    def failure(self, error: BaseException) -> SparklightError:
        return script_error(f"the answer {self.name} raised", error, self.origin[0])


def answer(function: Callable[..., object], /) -> Answer:
    """Makes a function of the world, and of any keywords, the answer to `world.ask` with its name."""
    declared = Answer(
        function, {"name": None, "every": 1} | dict.fromkeys(("after_physics", "on_start", "while_paused"))
    )
    announce(sys._getframe(1), declared)
    return declared


@overload
def system(function: Callable[[_World], object], /) -> System[_World]: ...
@overload
def system(
    *,
    every: int = 1,
    after_physics: bool = False,
    on_start: bool = False,
    while_paused: bool = False,
    name: str | None = None,
) -> Callable[[Callable[[_World], object]], System[_World]]: ...
def system(
    function: Any = None,
    /,
    *,
    every: int = 1,
    after_physics: bool = False,
    on_start: bool = False,
    while_paused: bool = False,
    name: str | None = None,
) -> Any:
    """Makes a function of one argument, the world, a system. Use it bare, or with options."""
    options = {"every": every, "after_physics": after_physics, "on_start": on_start, "while_paused": while_paused}

    def declare(function: Any, calls_up: int = 1) -> System[Any]:
        declared = System[Any](function, {**options, "name": name})
        announce(sys._getframe(calls_up), declared)
        return declared

    return declare if function is None else declare(function, calls_up=2)
