"""Rewrites a module so that the host can reach all of its state, and so that its stack has one size everywhere.

A machine's own stack overflows at a depth that depends on the processor and the compiler. So each call is made to
take its caller's frame from a budget in a new global, and to trap when that runs out, well before the real stack does.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from sparklight.arena.wasm import binary
from sparklight.arena.wasm.binary import MISC, Export, Reader, Signature, signed, sized, unsigned
from sparklight.arena.wasm.engines import STACK_BYTES

PREFIX = "sparklight:"
MEMORY_EXPORT, STACK_EXPORT = f"{PREFIX}memory", f"{PREFIX}stack"
# They change what no snapshot could read back.
UNSAVED = {
    0x26: "table.set",
    MISC + 9: "data.drop",
    MISC + 12: "table.init",
    MISC + 13: "elem.drop",
    MISC + 14: "table.copy",
    MISC + 15: "table.grow",
    MISC + 17: "table.fill",
}
_Item = TypeVar("_Item")


def global_export(index: int) -> str:
    return f"{PREFIX}global{index}"


class Body(NamedTuple):
    code: bytes
    local_count: int
    calls: list[tuple[int, int]]  # Where each begins and ends.
    typed_blocks: int  # Those whose type is a function's, and which can so make many values at once.
    opcodes: set[int]


def read_body(code: bytes) -> Body:
    reader, calls, typed_blocks, opcodes = Reader(code), [], 0, set()
    local_count = sum(reader.many(lambda each: (each.number(), each.value_type())[0]))
    while (start := reader.at) < len(code):
        opcodes.add(opcode := reader.instruction())
        if opcode in (binary.CALL, binary.CALL_INDIRECT):
            calls.append((start, reader.at))
        elif opcode in binary.BLOCKS:
            typed_blocks += code[start + 1] not in (0x40, *binary.NUMBER_TYPES)
    return Body(code, local_count, calls, typed_blocks, opcodes)


class Parts:
    """A module's sections, read at first use. Of custom ones, only the names are kept, for the notes of traps."""

    def __init__(self, module: bytes) -> None:
        self.sections = {k: each for k, each in binary.sections(module) if k or each.startswith(sized(b"name"))}

    def items(self, section: int, read: Callable[[Reader], _Item]) -> list[_Item]:
        return Reader(self.sections.get(section, b"\0")).many(read)

    @cached_property
    def types(self) -> list[Signature]:
        return self.items(binary.TYPES, Reader.signature)

    @cached_property
    def signatures(self) -> list[Signature]:
        """Of the functions that it defines."""
        return [self.types[each] for each in self.items(binary.FUNCTIONS, Reader.number)]

    @cached_property
    def globals(self) -> list[tuple[int, bool]]:
        return self.items(binary.GLOBALS, Reader.global_type)

    @cached_property
    def exports(self) -> list[Export]:
        return self.items(binary.EXPORTS, Reader.export)

    @cached_property
    def bodies(self) -> list[Body]:
        return list(map(read_body, self.items(binary.CODE, Reader.sized)))

    @cached_property
    def frames(self) -> list[int]:
        """Bytes for each function: 16 a variable or a value that a call or block makes, and 2 a byte of code."""
        results = max((len(each.results) for each in self.types), default=0)
        parameters = max((len(each.parameters) for each in self.types), default=0)

        def frame(signature: Signature, body: Body) -> int:
            made = results * len(body.calls) + (parameters + results) * body.typed_blocks
            return 64 + 16 * (len(signature.parameters) + body.local_count + made) + 2 * len(body.code)

        return [frame(*each) for each in zip(self.signatures, self.bodies, strict=True)]


def _guarded(body: Body, frame: int, budget: int) -> Iterator[bytes]:
    get, put, size = b"\x23" + unsigned(budget), b"\x24" + unsigned(budget), b"\x41" + signed(frame)
    trap_if_negative = get + b"\x41\x00\x48\x04\x40\x00\x0b"
    before, after, at = get + size + b"\x6b" + put + trap_if_negative, get + size + b"\x6a" + put, 0
    for start, end in body.calls:
        yield from (body.code[at:start], before, body.code[start:end], after)
        at = end
    yield body.code[at:]


def _extended(section: bytes, items: list[bytes]) -> bytes:
    reader = Reader(section)
    return unsigned(reader.number() + len(items)) + section[reader.at :] + b"".join(items)


def instrumented(parts: Parts) -> bytes:
    """Of a module that imports nothing, so a new global at the end renumbers nothing."""
    sections, budget = dict(parts.sections), len(parts.globals)
    exports = [Export(MEMORY_EXPORT, binary.MEMORY, 0), Export(STACK_EXPORT, binary.GLOBAL, budget)]
    exports += [Export(global_export(k), binary.GLOBAL, k) for k, (_, mutable) in enumerate(parts.globals) if mutable]
    written = [sized(each.name.encode()) + bytes([each.kind]) + unsigned(each.number) for each in exports]
    sections[binary.EXPORTS] = _extended(sections[binary.EXPORTS], written)
    declaration = bytes([binary.I32, 1, 0x41]) + signed(STACK_BYTES) + bytes([binary.END])
    sections[binary.GLOBALS] = _extended(sections.get(binary.GLOBALS, b"\0"), [declaration])
    bodies = [sized(b"".join(_guarded(*each, budget))) for each in zip(parts.bodies, parts.frames, strict=True)]
    sections[binary.CODE] = _extended(b"\0", bodies)
    return binary.HEADER + b"".join(bytes([k]) + sized(sections[k]) for k in binary.SECTION_ORDER if k in sections)
