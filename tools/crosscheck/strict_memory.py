"""Edits to a copy of the source that take away the spare room in which an overrun would hide from AddressSanitizer."""

from crosscheck.variants import Edit, Edits, replacing

POISONING = """
cdef extern from "sanitizer/asan_interface.h" nogil:
    void poison "__asan_poison_memory_region"(const void* start, size_t size)
    void unpoison "__asan_unpoison_memory_region"(const void* start, size_t size)
"""

# A small array moves whenever it grows, which exposes kept pointers. That would be quadratic for a large one, which
# grows into poisoned room instead.
ALLOCATOR = f"""{POISONING}
from libc.string cimport memset
from posix.stdlib cimport posix_memalign

cdef extern from "malloc.h" nogil:
    size_t malloc_usable_size(void* block)


cdef int resize(void* array_address, size_t old_bytes, size_t new_bytes) except -1 nogil:
    cdef void** array = <void**>array_address
    cdef void* block = array[0]
    cdef size_t room = new_bytes + new_bytes // 2 if old_bytes > 4096 else new_bytes
    count_from_any_thread(&allocations)
    if old_bytes <= 4096 or new_bytes > malloc_usable_size(block):
        if posix_memalign(&block, ALIGNMENT, room):
            return out_of_memory()
        if old_bytes:
            unpoison(array[0], old_bytes)
            memcpy(block, array[0], old_bytes)
        poison(<uint8_t*>block + new_bytes, room - new_bytes)
        release(array[0])
        array[0] = block
    unpoison(<uint8_t*>block + old_bytes, new_bytes - old_bytes)
    memset(<uint8_t*>block + old_bytes, 0, new_bytes - old_bytes)
    return 0


cdef void release(void* array) noexcept nogil:
    free(array)


cdef int usual_resize("""


def in_turn(*edits: Edit) -> Edit:
    def edit(text: str) -> str:
        for each in edits:
            text = each(text)
        return text

    return edit


EDITS: Edits = {
    "setup.py": in_turn(
        replacing('"boundscheck": False', '"boundscheck": True'),
        replacing('"initializedcheck": False', '"initializedcheck": True'),
    ),
    "sparklight/_state/memory.pyx": in_turn(
        replacing("cdef void release(", "cdef void usual_release("),
        replacing("cdef int resize(", ALLOCATOR),
        replacing("needed + needed // 2 + 4", "needed"),
    ),
    "sparklight/_state/region.pyx": in_turn(
        replacing("FIRST_POOLED_CLASS = 16", "FIRST_POOLED_CLASS = 48"),
        replacing("else size + 1)", "else size)"),
    ),
    "sparklight/_physics/solver.pyx": in_turn(
        replacing("row_count + row_count // 2", "row_count"),
        # A poisoned line before each run of blocks in the arena.
        replacing("cdef int plan_step(", f"{POISONING}\ncdef int plan_step("),
        replacing(
            "        run.blocks, run.first_spare =", "        size += LINE\n        run.blocks, run.first_spare ="
        ),
        replacing(
            "        memset(solver.arena, 0xFF,",
            "        unpoison(solver.arena, <size_t>solver.arena_lines * LINE)\n        memset(solver.arena, 0xFF,",
        ),
        replacing(
            "    return reserve_rows(",
            "    unpoison(solver.arena, size)\n"
            "    poison(solver.arena + size, <size_t>solver.arena_lines * LINE - size)\n"
            "    for index in range(run_count):\n"
            "        poison(solver.runs[index].blocks - LINE, LINE)\n"
            "    return reserve_rows(",
        ),
    ),
    "sparklight/_raster/patches.pyx": replacing("2 * needed", "needed"),
    "sparklight/arena/_tables.pxi": replacing("2 * count", "count"),
}
