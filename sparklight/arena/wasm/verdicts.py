"""Whether a module may play, and every reason why not."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import wasmtime

from sparklight.arena import abi
from sparklight.arena.wasm import binary, engines, instrument, oversized
from sparklight.arena.wasm.binary import NUMBER_TYPES, Reader, Signature
from sparklight.arena.wasm.instrument import Parts

MOST_TABLES, MOST_ELEMENTS, MOST_GLOBALS = 4, 10_000, 1000
INITIALIZE_EXPORT = "_initialize"
_SIGNATURES = {
    abi.IO_EXPORT: (Signature([], [binary.I32]), "takes nothing and returns an i32"),
    abi.DECIDE_EXPORT: (Signature([], []), "takes and returns nothing"),
    INITIALIZE_EXPORT: (Signature([], []), "takes and returns nothing"),
}


@dataclass(frozen=True)
class Bot:
    """It has either `reasons` against it, or a compiled `module`."""

    sha256: str
    size: int
    reasons: list[str]
    module: Any = None
    instrumented: dict[str, Any] = field(default_factory=dict)


def judge(data: bytes, is_text: bool, memory_pages: int) -> Bot:
    if reasons := oversized(len(data)):  # The cache must not keep it.
        return Bot(hashlib.sha256(data).hexdigest(), len(data), reasons)
    return _judged(data, is_text, memory_pages)


@lru_cache(maxsize=64)
def _judged(data: bytes, is_text: bool, memory_pages: int) -> Bot:
    bot = partial(Bot, hashlib.sha256(data).hexdigest(), len(data))
    try:
        module = bytes(wasmtime.wat2wasm(data)) if is_text else data
    except wasmtime.WasmtimeError as error:
        return bot([f"it is not WebAssembly text: {engines.brief(error)}"])
    if not module.startswith(binary.HEADER):
        is_component = module.startswith(binary.HEADER[:4]) and module[6:8] == b"\1\0"
        return bot(["it is a component, and not a core module" if is_component else "it is not a WebAssembly module"])
    reasons = list(_features(module))
    try:
        parts = Parts(module)
    except ValueError as error:
        return bot(reasons or [f"it cannot be read: {error}"])
    is_plain = not reasons
    for check in (_imports, _exports, partial(_memory, most=memory_pages), _tables, _globals, _code, _frames):
        try:
            reasons += check(parts)
        except (ValueError, IndexError) as error:  # Otherwise it met what is refused already.
            reasons += [f"it cannot be read: {error}"] * is_plain
    if reasons:
        return bot(reasons)
    try:
        compiled = wasmtime.Module(engines.bots_engine(), instrument.instrumented(parts))
    except wasmtime.WasmtimeError as error:
        return bot([f"it does not compile: {engines.brief(error)}"])
    return bot([], compiled, _account(parts))


def _account(parts: Parts) -> dict[str, Any]:
    mutable = [(index, kind) for index, (kind, is_mutable) in enumerate(parts.globals) if is_mutable]
    return {
        "memory_pages": parts.items(binary.MEMORIES, Reader.least_size)[0],
        "globals": [{"index": k, "type": NUMBER_TYPES[kind][0], "bytes": NUMBER_TYPES[kind][1]} for k, kind in mutable],
        "functions": len(parts.bodies),
        "calls": sum(len(each.calls) for each in parts.bodies),
        "largest_frame": max(parts.frames),
        "stack_bytes": engines.STACK_BYTES,
    }


def _features(module: bytes) -> Iterator[str]:
    """Wasmtime stops at its first objection, so it is asked about each feature in turn."""
    if (objection := engines.objection(engines.bots_engine(), module)) is None:
        return
    if invalid := engines.objection(engines.engine_without(), module):
        yield f"it is not valid WebAssembly: {invalid}"
        return
    used = [each for each in engines.FORBIDDEN if engines.objection(engines.engine_without(each), module)]
    yield from (f"it uses {feature}, which bots may not" for feature in used or [f"a later feature ({objection})"])


def _imports(parts: Parts) -> Iterator[str]:
    for name, _ in parts.items(binary.IMPORTS, Reader.imported):
        hint = "; build for wasm32-unknown-unknown, with no WASI" if name.startswith("wasi") else ""
        yield f"it imports {name}, and the ABI has no imports{hint}"


def _exports(parts: Parts) -> Iterator[str]:
    functions = {each.name: each.number for each in parts.exports if each.kind == binary.FUNCTION}
    for name in (each.name for each in parts.exports if each.name.startswith(instrument.PREFIX)):
        yield f"it exports {name}, and such names are the host's"
    for name, (_, words) in _SIGNATURES.items():
        if name not in functions and name != INITIALIZE_EXPORT:
            yield f"it does not export the function {name}, which {words}"
    first_own = sum(kind == binary.FUNCTION for _, kind in parts.items(binary.IMPORTS, Reader.imported))
    for name, (signature, words) in _SIGNATURES.items():
        if functions.get(name, -1) >= first_own and parts.signatures[functions[name] - first_own] != signature:
            yield f"its export {name} must be a function that {words}"


def _memory(parts: Parts, most: int) -> Iterator[str]:
    sizes = parts.items(binary.MEMORIES, Reader.least_size)
    if not sizes:
        yield "it has no memory of its own"
    elif sizes[0] > most:
        yield f"its memory starts at {sizes[0]:,} pages of 64 KiB, and ruleset.memory_pages is {most}"


def _tables(parts: Parts) -> Iterator[str]:
    sizes = parts.items(binary.TABLES, Reader.table)
    if len(sizes) > MOST_TABLES:
        yield f"it has {len(sizes)} tables, and the limit is {MOST_TABLES}"
    if max(sizes, default=0) > MOST_ELEMENTS:
        yield f"it has a table of {max(sizes):,} elements, and the limit is {MOST_ELEMENTS:,}"


def _globals(parts: Parts) -> Iterator[str]:
    if len(parts.globals) > MOST_GLOBALS:
        yield f"it has {len(parts.globals):,} globals, and the limit is {MOST_GLOBALS:,}"
    if any(is_mutable and kind not in NUMBER_TYPES for kind, is_mutable in parts.globals):
        yield "it has a mutable global of a reference type, which no snapshot could hold"


def _code(parts: Parts) -> Iterator[str]:
    used = set().union(*(each.opcodes for each in parts.bodies))
    for name in (name for opcode, name in instrument.UNSAVED.items() if opcode in used):
        yield f"it uses {name}, whose effect no snapshot could hold"


def _frames(parts: Parts) -> Iterator[str]:
    for index, frame in enumerate(parts.frames):
        if frame > engines.STACK_BYTES:
            yield f"its function {index} counts as {frame:,} bytes of a stack of {engines.STACK_BYTES:,}; split it"
