"""Finds the entities of an instance without looking through the others. Callers hold the core."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from sparklight._state.memory cimport release, reserve
from sparklight._state.region cimport Region, RowHeader, Rows, row_at
from sparklight._state.store cimport Store, id_of


cdef enum:
    MOST_LEVELS = 8  # Under which a dotted name is listed. Else a name of many dots would cost their square.


cdef list groups_of(str name):
    """A name's outer instances, and then itself: `Train`, `Train.front`."""
    cdef list parts = name.split(".", MOST_LEVELS)[:MOST_LEVELS]
    return [".".join(parts[:count + 1]) for count in range(len(parts))]


@cython.final
cdef class Roster:
    """A cache of the `Instance` rows. It rereads each chunk whose hash has changed, so nothing needs to tell it."""

    cdef Store store
    cdef Region region
    cdef uint32_t name_offset, chunk_capacity, handle_capacity
    cdef uint64_t* chunk_hashes  # These three are as it last saw them.
    cdef uint64_t* handles
    cdef list names
    cdef dict rows_by_group

    def __cinit__(self, Store store not None, Region region not None):
        self.store, self.region, self.name_offset = store, region, region.layout.offsets["name"]
        self.names, self.rows_by_group = [], {}

    def __dealloc__(self):
        release(self.chunk_hashes)
        release(self.handles)

    def within(self, str instance not None):
        """The slot and id of each entity of the instance, or of one inside it, in no order."""
        self.catch_up()
        cdef str start = instance + "."
        cdef uint32_t row, slot
        cdef list found = []
        for row in self.rows_by_group.get(groups_of(instance).pop(), ()):
            if (<str>self.names[row] + ".").startswith(start):
                slot = (<RowHeader*>row_at(&self.region.rows, row)).owner - 1
                found.append((slot, id_of(&self.store.entities.rows, slot)))
        return found

    cdef int catch_up(self) except -1:
        cdef Rows* rows = &self.region.rows
        cdef uint32_t shift = rows.chunk_shift, chunks = (rows.count + (1U << shift) - 1) >> shift, chunk, row
        cdef uint32_t known = len(self.names), whole_chunks = min(known, rows.count) >> shift
        cdef uint8_t* data
        self.region.digest()
        reserve(&self.chunk_hashes, &self.chunk_capacity, chunks, sizeof(uint64_t))
        reserve(&self.handles, &self.handle_capacity, rows.count, sizeof(uint64_t))
        for row in range(rows.count, known):
            self.enter(row, 0)
        self.names[rows.count:] = [None] * (rows.count - min(known, rows.count))
        for chunk in range(chunks):
            if chunk >= whole_chunks or self.chunk_hashes[chunk] != rows.chunk_hashes[chunk]:
                for row in range(chunk << shift, min(chunk + 1 << shift, rows.count)):
                    data = <uint8_t*>row_at(rows, row)
                    self.enter(row, (<uint64_t*>(data + self.name_offset))[0] if (<RowHeader*>data).owner else 0)
                self.chunk_hashes[chunk] = rows.chunk_hashes[chunk]
        return 0

    cdef inline int enter(self, uint32_t row, uint64_t handle) except -1:
        """Lists a row under the name that it has now. That of a free row is 0."""
        if handle == self.handles[row]:
            return 0
        for group in groups_of(self.names[row]) if self.handles[row] else ():
            self.rows_by_group[group].remove(row)
            if not self.rows_by_group[group]:
                del self.rows_by_group[group]
        self.names[row], self.handles[row] = self.store.text(handle), handle
        for group in groups_of(self.names[row]) if handle else ():
            self.rows_by_group.setdefault(group, set()).add(row)
        return 0
