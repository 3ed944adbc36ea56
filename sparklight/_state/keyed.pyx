"""Regions whose rows begin with a name's handle, and are sorted by it, so that their order owes nothing to history."""

from libc.string cimport memmove, memset

from sparklight._state.region cimport Rows, edit_row, mark_row, row_at, set_count


cdef inline uint64_t key_at(const Rows* rows, uint32_t row) noexcept nogil:
    return (<uint64_t*>row_at(rows, row))[0]


cdef void move_tail(Rows* rows, uint32_t target, uint32_t source, uint32_t count) noexcept nogil:
    cdef uint32_t row
    memmove(row_at(rows, target), row_at(rows, source), <size_t>count * rows.row_size)
    for row in range(min(target, source) >> rows.chunk_shift, (rows.count - 1 >> rows.chunk_shift) + 1):
        mark_row(rows, row << rows.chunk_shift)


cdef int drop_rows(Region region, uint32_t start, uint32_t end) except -1 nogil:
    """Takes a run of rows out of a plain region, and closes the gap."""
    if start < end:
        move_tail(&region.rows, start, end, region.rows.count - end)
        set_count(&region.rows, region.rows.count - (end - start))
    return 0


cdef class Keyed(Region):
    cdef uint32_t place_of(self, uint64_t key) noexcept nogil:
        cdef uint32_t low = 0, high = self.rows.count, middle
        while low < high:
            middle = (low + high) // 2
            if key_at(&self.rows, middle) < key:
                low = middle + 1
            else:
                high = middle
        return low

    cdef void* find(self, uint64_t key) noexcept nogil:
        cdef uint32_t row = self.place_of(key)
        return row_at(&self.rows, row) if row < self.rows.count and key_at(&self.rows, row) == key else NULL

    cdef void* edit(self, uint64_t key) except NULL nogil:
        """The key's row, made if need be, and marked as written."""
        cdef uint32_t row = self.place_of(key), count = self.rows.count
        if row == count or key_at(&self.rows, row) != key:
            set_count(&self.rows, count + 1)
            move_tail(&self.rows, row + 1, row, count - row)
            memset(row_at(&self.rows, row), 0, self.rows.row_size)
            (<uint64_t*>row_at(&self.rows, row))[0] = key
        return edit_row(&self.rows, row)

    cpdef int drop(self, uint64_t key) except -1:
        cdef uint32_t row = self.place_of(key)
        return drop_rows(self, row, row + 1) if self.find(key) != NULL else 0

    def keys(self):
        return [key_at(&self.rows, row) for row in range(self.rows.count)]


cdef class Texts(Keyed):
    """Each row is a name and one more handle."""

    def get(self, uint64_t key):
        cdef uint64_t* row = <uint64_t*>self.find(key)
        return row[1] if row != NULL else 0

    def put(self, uint64_t key, uint64_t handle):
        (<uint64_t*>self.edit(key))[1] = handle


cdef class Actions(Keyed):
    cdef int put(self, uint64_t key, double value) except -1 nogil:
        cdef ActionRow* action = <ActionRow*>self.find(key)
        cdef uint32_t row = self.place_of(key)
        if value == 0 and (action == NULL or action.previous == 0):
            return 0 if action == NULL else drop_rows(self, row, row + 1)
        (<ActionRow*>self.edit(key)).value = value if value else 0  # Never −0.
        return 0

    cdef int end_step(self) except -1 nogil:
        cdef uint32_t row
        cdef ActionRow* action
        for row in range(self.rows.count, 0, -1):
            action = <ActionRow*>row_at(&self.rows, row - 1)
            if action.value == 0:
                drop_rows(self, row - 1, row)
            elif action.previous != action.value:
                (<ActionRow*>edit_row(&self.rows, row - 1)).previous = action.value
        return 0
