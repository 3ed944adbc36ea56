"""One instance of a bot. The kernel calls it through wasmtime's C API, found by the package's private names."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import wasmtime
from wasmtime import _ffi

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.arena import abi
from sparklight.arena._kernel import FastPilot
from sparklight.arena.ruleset import Ruleset
from sparklight.arena.tables import FAULTS
from sparklight.arena.wasm import engines, instrument
from sparklight.arena.wasm.verdicts import INITIALIZE_EXPORT, Bot
from sparklight.errors import SparklightError

ffi: Any = _ffi
_PAGE, _MOST_CALLERS = 1 << 16, 5
_FAULTS: dict[Any, str] = {wasmtime.TrapCode.OUT_OF_FUEL: "cycles", wasmtime.TrapCode.STACK_OVERFLOW: "stack"}


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


@cache
def _entry_points() -> list[int]:
    names = ("func_call_unchecked", "context_set_fuel", "context_get_fuel", "memory_data")
    return [_address(getattr(ffi.dll, f"wasmtime_{name}")) for name in names]


class WasmPilot(FastPilot):
    def __init__(self, bot: Bot, rules: Ruleset, setup: bytes, tell: Callable[[str], object] | None) -> None:
        self._bot, self._rules, self._setup, self._tell = bot, rules, setup, tell
        self.wants_notes = tell is not None
        self._exports: Any = None

    def start(self) -> int:
        """Returns its fault. All of its start-up shares one decision's limit of cycles."""
        store = self._store = wasmtime.Store(engines.bots_engine())
        store.set_limits(memory_size=self._rules.memory_pages * _PAGE)
        store.set_fuel(self._rules.cycle_limit + 1)
        try:
            with DefaultFloatMode():
                exports = self._exports = wasmtime.Instance(store, self._bot.module, []).exports(store)
                if isinstance(initialize := exports.get(INITIALIZE_EXPORT), wasmtime.Func):
                    initialize(store)
                io = self._exports[abi.IO_EXPORT](store) & 0xFFFFFFFF
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            return self._fault(error)
        self._memory, self._decide = self._exports[instrument.MEMORY_EXPORT], self._exports[abi.DECIDE_EXPORT]
        if io + abi.IO.size > self._memory.data_len(store):
            return FAULTS.index("memory")
        self._memory.write(store, self._setup, io + abi.IO.offsets["setup"])
        call, set_fuel, get_fuel, memory_data = _entry_points()
        function, memory = ctypes.addressof(self._decide._func), ctypes.addressof(self._memory._memory)
        self.connect(call, set_fuel, get_fuel, memory_data, _address(store._context()), function, memory, io)
        return 0

    def fault_of(self, trap: int, error: int) -> int:
        if trap:
            return self._fault(wasmtime.Trap._from_ptr(ctypes.cast(trap, ctypes.POINTER(ffi.wasm_trap_t))))
        return self._fault(wasmtime.WasmtimeError._from_ptr(ctypes.cast(error, ctypes.POINTER(ffi.wasmtime_error_t))))

    def _fault(self, error: Exception) -> int:
        if not isinstance(error, wasmtime.Trap):  # The machine's failing, such as a lack of memory, and not the bot's.
            raise SparklightError("E_BOT", f"wasmtime cannot run a bot: {engines.brief(error)}")
        cause = error.message.rpartition("wasm trap: ")[2].strip()
        fault = _FAULTS.get(error.trap_code, "trap")
        if self._exports is not None and self._exports[instrument.STACK_EXPORT].value(self._store) < 0:
            fault, cause = "stack", f"its calls count as more than {engines.STACK_BYTES:,} bytes of stack"
        if self._tell:
            places = (each.func_name or f"function {each.func_index}" for each in error.frames[:_MOST_CALLERS])
            self._tell(", in ".join([f"halted: {cause}", *(each[: abi.MOST_NOTE_BYTES] for each in places)]))
        return FAULTS.index(fault)

    def note(self, address: int, length: int) -> None:
        if self._tell and address < (size := self._memory.data_len(self._store)):
            text = self._memory.read(self._store, address, min(address + min(length, abi.MOST_NOTE_BYTES), size))
            self._tell(text.decode(errors="replace"))

    def _globals(self) -> list[tuple[Any, Any, int]]:
        """Each with its value as the C API has it, and that value's size. Python's floats would lose a NaN's bits."""
        found = []
        for each in self._bot.instrumented["globals"]:
            handle, value = self._exports[instrument.global_export(each["index"])]._global, ffi.wasmtime_val_t()
            ffi.wasmtime_global_get(self._store._context(), ctypes.byref(handle), ctypes.byref(value))
            found.append((handle, value, each["bytes"]))
        return found

    def save(self) -> bytes:
        values = (ctypes.string_at(ctypes.addressof(value.of), size) for _, value, size in self._globals())
        memory = ctypes.string_at(self._memory.data_ptr(self._store), self._memory.data_len(self._store))
        return b"".join([bytes.fromhex(self._bot.sha256), *values, memory])

    def load(self, saved: bytes) -> None:
        """Into a new instance, since no memory can shrink."""
        digest = bytes.fromhex(self._bot.sha256)
        if not saved.startswith(digest) or self.start():
            raise SparklightError("E_SNAPSHOT_MISMATCH", "the snapshot holds the memory of another bot")
        values, store, at = self._globals(), self._store, len(digest)
        memory = saved[at + sum(size for *_, size in values) :]
        more, rest = divmod(len(memory) - self._memory.data_len(store), _PAGE)
        try:
            if rest or more < 0:
                raise wasmtime.WasmtimeError("it does not fit")
            self._memory.grow(store, more)
        except wasmtime.WasmtimeError:
            raise ValueError("a bot's memory has an impossible size") from None
        ctypes.memmove(self._memory.data_ptr(store), memory, len(memory))
        for handle, value, size in values:
            ctypes.memmove(ctypes.addressof(value.of), saved[at : at + size], size)
            ffi.wasmtime_global_set(store._context(), ctypes.byref(handle), ctypes.byref(value))
            at += size
