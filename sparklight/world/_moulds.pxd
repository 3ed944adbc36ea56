from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t

from sparklight._core cimport Core
from sparklight._state.cells cimport Cell
from sparklight._state.component cimport Component


cdef enum:
    MOST_PARTS = 16
    CASTING_WORDS = 512


cdef struct Casting:
    # The checked rows of a new entity, one after another.
    PyObject* components[MOST_PARTS]
    uint32_t count, used_words
    uint64_t words[CASTING_WORDS]


cdef bint cast(Core core, components, Casting* casting) except -1
cdef int pour(Core core, uint32_t slot, const Casting* casting) except -1
cdef bint needs_approval(Component component, Cell cell) noexcept
