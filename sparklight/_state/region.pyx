"""Regions: arrays of pointer-free rows that hash and copy only the chunks that were written."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset

from sparklight._state.hashing cimport xxh3
from sparklight._state.memory cimport SL_BIG_ENDIAN, grow, lowest_bit, release, reserve, resize


cdef enum:
    CHUNK_BYTES = 4096  # Part of every hash: changing it changes them all.
    FIRST_POOLED_CLASS = 16  # Below 2^16 bytes, malloc reuses memory by itself.
    SIZE_CLASSES = 48
    SPARES_A_CLASS = 16
    SPARE_BYTES = 1 << 27

# Copying into a used buffer is many times faster than into fresh pages. The GIL guards these.
cdef struct Spare:
    uint8_t* data
    Origin origin

cdef Spare spares[SIZE_CLASSES][SPARES_A_CLASS]
cdef int spare_counts[SIZE_CLASSES]
cdef size_t spare_bytes = 0
cdef uint64_t ticks = 0


cdef inline uint64_t tick() noexcept:
    global ticks
    ticks += 1
    return ticks


cdef Spare take_spare(int size_class, uint64_t region) noexcept:
    """The latest copy of this region, since most of that may still be right; or else any."""
    global spare_bytes
    cdef Spare* shelf = spares[size_class]
    cdef int i, last = spare_counts[size_class] - 1, best = 0
    for i in range(last + 1):
        if shelf[i].origin.region == region and (shelf[best].origin.region != region
                                                 or shelf[i].origin.moment > shelf[best].origin.moment):
            best = i
    cdef Spare taken = shelf[best]
    shelf[best], spare_counts[size_class] = shelf[last], last
    spare_bytes -= <size_t>1 << size_class
    if taken.origin.region != region:
        taken.origin = Origin(0, 0)
    return taken


cdef class Blob:
    """An immutable copy of a region's rows, in this machine's byte order. Snapshots share them."""

    def __cinit__(self, size_t size, uint64_t region=0):
        cdef Spare spare
        self.size = size
        while <size_t>1 << self.size_class < size:
            self.size_class += 1
        if spare_counts[self.size_class]:
            spare = take_spare(self.size_class, region)
            self.data, self.origin = spare.data, spare.origin
        else:
            self.data = <uint8_t*>malloc(<size_t>1 << self.size_class if self.size_class >= FIRST_POOLED_CLASS
                                         else size + 1)
            if self.data == NULL:
                raise MemoryError()

    def __len__(self):
        return self.size

    def __dealloc__(self):
        global spare_bytes
        cdef size_t capacity = <size_t>1 << self.size_class
        if (self.data == NULL or self.size_class < FIRST_POOLED_CLASS or spare_bytes + capacity > SPARE_BYTES
                or spare_counts[self.size_class] == SPARES_A_CLASS):
            free(self.data)
            return
        spares[self.size_class][spare_counts[self.size_class]] = Spare(self.data, self.origin)
        spare_counts[self.size_class] += 1
        spare_bytes += capacity


cdef inline uint32_t chunks_for(const Rows* rows, uint32_t count) noexcept nogil:
    return (count + (1U << rows.chunk_shift) - 1) >> rows.chunk_shift


cdef int make_room(Rows* rows, uint32_t count) except -1 nogil:
    cdef uint32_t capacity = rows.capacity
    grow(&rows.data, &capacity, count, rows.row_size)
    cdef size_t old = chunks_for(rows, rows.capacity), new = chunks_for(rows, capacity)
    resize(&rows.marks, old, new)
    resize(&rows.chunk_hashes, old * 8, new * 8)
    resize(&rows.chunk_moments, old * 8, new * 8)
    resize(&rows.free_bits, (rows.capacity + 63) // 64 * 8, (capacity + 63) // 64 * 8)
    rows.capacity = capacity
    return 0


cdef int set_count(Rows* rows, uint32_t count) except -1 nogil:
    """Adds rows of zeros at the end, or drops rows from it."""
    cdef uint32_t low = min(count, rows.count), high = max(count, rows.count), chunk
    if low == high:
        return 0
    if count > rows.capacity:
        make_room(rows, count)
    if count < rows.count:
        memset(row_at(rows, low), 0, <size_t>(high - low) * rows.row_size)
    for chunk in range(low >> rows.chunk_shift, chunks_for(rows, high)):
        rows.marks[chunk] = NEEDS_HASH | NEEDS_COPY
    rows.count = count
    return 0


cdef int take_row(Rows* rows) except -1 nogil:
    """The pool's lowest free row. That rule needs no free list, so the rows alone decide the future."""
    cdef uint32_t row = rows.count
    cdef uint64_t* word
    if rows.free_count == 0:
        set_count(rows, row + 1)
        return row
    while rows.free_bits[rows.first_free_word] == 0:
        rows.first_free_word += 1
    word = &rows.free_bits[rows.first_free_word]
    row = rows.first_free_word * 64 + lowest_bit(word[0])
    word[0] &= word[0] - 1
    rows.free_count -= 1
    mark_row(rows, row)
    return row


cdef inline bint is_blank(const Rows* rows, uint32_t row) noexcept nogil:
    cdef const uint32_t* words = <const uint32_t*>row_at(rows, row)
    cdef uint32_t i
    for i in range(rows.row_size // 4):
        if words[i]:
            return False
    return True


cdef inline void note_free(Rows* rows, uint32_t row) noexcept nogil:
    rows.free_bits[row // 64] |= 1ULL << row % 64
    rows.free_count += 1
    rows.first_free_word = min(rows.first_free_word, row // 64)


cdef void free_row(Rows* rows, uint32_t row, uint32_t bytes_to_clear) noexcept nogil:
    """Gives a row back to the pool, and drops blank rows from the pool's end."""
    memset(edit_row(rows, row), 0, bytes_to_clear)
    note_free(rows, row)
    while rows.count and rows.free_bits[(rows.count - 1) // 64] >> (rows.count - 1) % 64 & 1:
        if not is_blank(rows, rows.count - 1):
            break
        rows.count -= 1
        rows.free_bits[rows.count // 64] &= ~(1ULL << rows.count % 64)
        rows.free_count -= 1
        mark_row(rows, rows.count)


cdef class Region:
    """A plain array of rows."""

    def __cinit__(self, layout):
        self.layout, self.name, self.hashed = layout, layout.name, layout.hashed
        self.rows.row_size, self.birth = layout.row_size, tick()
        while self.rows.row_size << (self.rows.chunk_shift + 1) <= CHUNK_BYTES:
            self.rows.chunk_shift += 1
        encoded = self.name.encode()
        self.name_hash = xxh3(<const char*>encoded, len(encoded), 0)
        if SL_BIG_ENDIAN:
            self.swap_order = b"".join(
                [offset.to_bytes(4, "big") + field.width.to_bytes(4, "big") for offset, field in layout.elements()]
            )

    def __dealloc__(self):
        release(self.rows.data)
        release(self.rows.marks)
        release(self.rows.chunk_hashes)
        release(self.rows.chunk_moments)
        release(self.rows.free_bits)
        release(self.rows.row_of)

    def __len__(self):
        return self.rows.count

    cdef void to_little_endian(self, uint8_t* target, const uint8_t* source, size_t size) noexcept:
        """Copies whole rows between this machine's byte order and the canonical one, either way."""
        cdef const uint32_t* element
        cdef size_t start, i, k
        memcpy(target, source, size)
        if not SL_BIG_ENDIAN:
            return
        for start in range(size // self.rows.row_size):
            for i in range(<size_t>len(self.swap_order) // 8):
                element = <const uint32_t*>PyBytes_AS_STRING(self.swap_order) + 2 * i
                for k in range(element[1]):
                    target[start * self.rows.row_size + element[0] + k] = (
                        source[start * self.rows.row_size + element[0] + element[1] - 1 - k]
                    )

    cdef uint64_t digest(self) except? 0:
        """XXH3 over the chunks' hashes, which are kept as little-endian bytes."""
        cdef Rows* rows = &self.rows
        cdef uint32_t chunk, chunks = chunks_for(rows, rows.count), k
        cdef size_t step = <size_t>rows.row_size << rows.chunk_shift, total = <size_t>rows.count * rows.row_size, size
        cdef const uint8_t* start
        cdef uint64_t digest
        cdef Blob swapped = Blob(step) if SL_BIG_ENDIAN else None
        for chunk in range(chunks):
            if rows.marks[chunk] & NEEDS_HASH:
                rows.marks[chunk] &= ~NEEDS_HASH
                start, size = rows.data + chunk * step, min(step, total - chunk * step)
                if SL_BIG_ENDIAN:
                    self.to_little_endian(swapped.data, start, size)
                    start = swapped.data
                digest = xxh3(start, size, 0)
                for k in range(8):
                    (<uint8_t*>&rows.chunk_hashes[chunk])[k] = <uint8_t>(digest >> 8 * k)
        return xxh3(rows.chunk_hashes, chunks * 8, 0)

    cdef bint is_frozen(self) noexcept:
        cdef uint32_t chunk
        cdef uint8_t marks = 0
        if self.frozen is None or self.frozen.size != <size_t>self.rows.count * self.rows.row_size:
            return False
        for chunk in range(chunks_for(&self.rows, self.rows.count)):
            marks |= self.rows.marks[chunk]
        return not marks & NEEDS_COPY

    cdef Blob freeze(self):
        """A copy of the rows: the previous one again, if nothing was written since."""
        if self.is_frozen():
            return self.frozen
        self.frozen = None  # If no snapshot holds it, its buffer is the one used next.
        cdef Rows* rows = &self.rows
        cdef Blob blob = Blob(<size_t>rows.count * rows.row_size, self.birth)
        cdef size_t step = <size_t>rows.row_size << rows.chunk_shift, start = 0
        cdef uint64_t now = tick()
        cdef uint32_t chunk
        for chunk in range(chunks_for(rows, rows.count)):
            if rows.marks[chunk] & NEEDS_COPY:
                rows.marks[chunk] &= ~NEEDS_COPY
                rows.chunk_moments[chunk] = now
            if rows.chunk_moments[chunk] <= blob.origin.moment:  # The buffer has it already, so a stretch ends here.
                memcpy(blob.data + start, rows.data + start, chunk * step - start)
                start = (chunk + 1) * step
        if start < blob.size:
            memcpy(blob.data + start, rows.data + start, blob.size - start)
        blob.origin, self.frozen = Origin(self.birth, now), blob
        return blob

    cdef int thaw(self, Blob blob) except -1:
        """Makes the rows those of `blob`. Chunks that are equal already keep their hashes."""
        cdef Rows* rows = &self.rows
        cdef uint32_t count = blob.size // rows.row_size, chunk
        cdef uint32_t common_chunks = min(count, rows.count) >> rows.chunk_shift
        cdef size_t step = <size_t>rows.row_size << rows.chunk_shift, start, size
        cdef uint64_t now = tick(), taken = blob.origin.moment if blob.origin.region == self.birth else 0
        cdef bint is_resized = count != rows.count, is_untouched
        self.restored = is_resized
        set_count(rows, count)
        for chunk in range(chunks_for(rows, count)):
            start = chunk * step
            size = min(step, blob.size - start)
            if rows.marks[chunk] & NEEDS_COPY:
                rows.chunk_moments[chunk] = now
            is_untouched = not rows.marks[chunk] & NEEDS_COPY and (blob is self.frozen
                                                                   or rows.chunk_moments[chunk] <= taken)
            if (is_resized and chunk >= common_chunks) or (
                not is_untouched and memcmp(rows.data + start, blob.data + start, size) != 0
            ):
                memcpy(rows.data + start, blob.data + start, size)
                rows.marks[chunk], rows.chunk_moments[chunk], self.restored = NEEDS_HASH | WAS_RESTORED, now, True
            else:
                rows.marks[chunk] &= NEEDS_HASH
        self.frozen = blob
        return self.repair() if self.restored else 0

    cdef int repair(self) except -1:
        """Rebuilds the region's own caches from its rows."""
        return 0

    def encode(self, Blob blob not None):
        """The canonical little-endian bytes of a copy of this region."""
        self.check_size(blob.size)
        data = PyBytes_FromStringAndSize(NULL, blob.size)
        self.to_little_endian(<uint8_t*>PyBytes_AS_STRING(data), blob.data, blob.size)
        return data

    def decode(self, bytes data not None):
        """The reverse of `encode`. The rows' values are not checked."""
        self.check_size(len(data))
        cdef Blob blob = Blob(len(data))
        self.to_little_endian(blob.data, <const uint8_t*>PyBytes_AS_STRING(data), blob.size)
        return blob

    def check_size(self, size_t size):
        if size % self.rows.row_size:
            raise ValueError(f"{size} bytes are not whole rows of {self.name}")


def encoded_rows(Blob blob not None, layout):
    """`Region.encode`, for a copy whose region is not at hand."""
    if SL_BIG_ENDIAN:
        return Region(layout).encode(blob)
    return PyBytes_FromStringAndSize(<const char*>blob.data, blob.size)


cdef class Pool(Region):
    """Rows that come and go. One is in use while its first word is not 0."""

    cdef int repair(self) except -1:
        cdef Rows* rows = &self.rows
        cdef uint32_t row
        if rows.capacity:
            memset(rows.free_bits, 0, (rows.capacity + 63) // 64 * 8)
        rows.free_count = rows.first_free_word = 0
        for row in range(rows.count):
            if (<uint32_t*>row_at(rows, row))[0] == 0:
                note_free(rows, row)
        return 0


cdef class Table(Pool):
    """A component: a pool whose rows belong to entities."""

    def __cinit__(self, layout):
        self.many = layout.many

    cdef uint8_t* add(self, uint32_t slot) except NULL:
        """A new row of zeros for the entity, after those that it has. Unless `many`, it must have none."""
        cdef Rows* rows = &self.rows
        reserve(&rows.row_of, &rows.slot_capacity, slot + 1, sizeof(uint32_t))
        cdef uint32_t row = take_row(rows), last = rows.row_of[slot]
        cdef RowHeader* header = <RowHeader*>row_at(rows, row)
        header.owner = slot + 1
        if not last:
            rows.row_of[slot] = row + 1
            return <uint8_t*>header
        if row and (<RowHeader*>row_at(rows, row - 1)).owner == slot + 1:
            last = row  # A long list is mostly built in consecutive rows, so start near its end.
        while (<RowHeader*>row_at(rows, last - 1)).next:
            last = (<RowHeader*>row_at(rows, last - 1)).next
        (<RowHeader*>edit_row(rows, last - 1)).next = row + 1
        header.index = (<RowHeader*>row_at(rows, last - 1)).index + 1
        return <uint8_t*>header

    cdef void remove(self, uint32_t slot) noexcept:
        """Frees all of the entity's rows, if it has any."""
        cdef Rows* rows = &self.rows
        cdef uint32_t found = find_row(rows, slot), following
        if found:
            rows.row_of[slot] = 0
        while found:
            following = (<RowHeader*>row_at(rows, found - 1)).next if self.many else 0
            free_row(rows, found - 1, rows.row_size)
            found = following

    cdef int repair(self) except -1:
        cdef Rows* rows = &self.rows
        cdef RowHeader* header
        cdef uint32_t row
        Pool.repair(self)
        if rows.slot_capacity:
            memset(rows.row_of, 0, rows.slot_capacity * sizeof(uint32_t))
        for row in range(rows.count):
            header = <RowHeader*>row_at(rows, row)
            if header.owner and not (self.many and header.index):
                reserve(&rows.row_of, &rows.slot_capacity, header.owner, sizeof(uint32_t))
                rows.row_of[header.owner - 1] = row + 1
        return 0
