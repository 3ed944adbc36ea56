"""Wasmtime's settings, and the features of WebAssembly that they leave out."""

from functools import cache

import wasmtime
from wasmtime import _ffi as ffi

STACK_BYTES = 256 << 10  # As `instrument` reckons them, which is the same everywhere and more than any machine uses.
_NATIVE_STACK_BYTES = 768 << 10
_MOST_MEMORY_BYTES = 256 << 16

# The switches that turn each off.
FORBIDDEN = {
    "threads (shared memory or atomics)": ("wasm_threads", "shared_memory"),
    "relaxed SIMD": ("wasm_relaxed_simd",),
    "memory64": ("wasm_memory64",),
    "multi-memory": ("wasm_multi_memory",),
    "tail calls": ("wasm_tail_call",),
    "exceptions": ("wasm_exceptions",),
    "garbage collection (GC) or typed function references": ("wasm_gc", "wasm_function_references"),
    "externref or other collected references": ("gc_support",),
    "wide arithmetic": ("wasm_wide_arithmetic",),
    "custom page sizes": ("wasm_custom_page_sizes",),
}


@cache
def engine_without(*features: str) -> wasmtime.Engine:
    config = wasmtime.Config()
    for feature, switches in FORBIDDEN.items():
        for switch in switches:
            setattr(config, switch, feature not in features)
    config.wasm_stack_switching = config.wasm_component_model = False
    ffi.wasmtime_config_wasm_compact_imports_set(config.ptr(), False)
    config.consume_fuel = config.cranelift_nan_canonicalization = True
    config.max_wasm_stack = _NATIVE_STACK_BYTES
    config.parallel_compilation = False  # Its threads would not survive a fork.
    config.signals_based_traps = False  # Whatever else handles signals in this process would see a trap as a crash.
    config.memory_reservation, config.memory_guard_size = _MOST_MEMORY_BYTES, 0
    config.memory_reservation_for_growth = 0
    return wasmtime.Engine(config)


def bots_engine() -> wasmtime.Engine:
    return engine_without(*FORBIDDEN)


def objection(engine: wasmtime.Engine, binary: bytes) -> str | None:
    try:
        wasmtime.Module.validate(engine, binary)
    except wasmtime.WasmtimeError as error:
        return brief(error)
    return None


def brief(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
