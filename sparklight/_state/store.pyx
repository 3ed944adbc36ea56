"""The store: a world's regions, its entities and its heap, hashed, copied and restored as one."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize

from sparklight._state.hashing cimport xxh3
from sparklight._state.keymap cimport map_clear, map_drop, map_get, map_put
from sparklight._state.memory cimport release
from sparklight._state.region cimport Blob, Table, find_row, free_row, take_row

from sparklight._state.layouts import ENTITIES, EVENTS, MAX_ENTITIES
from sparklight.errors import SparklightError


cdef enum:
    ENTRY_WEIGHT = 128  # About what an entry of the heap costs in bytes, beside its text.
    LEAST_ALLOWANCE = 1 << 18
    REGIONS_A_ROUND = 64

cdef uint32_t most_entities = MAX_ENTITIES


cpdef uint64_t handle_of(str text) except 0:
    """A text's handle is its hash, so a row that holds a handle is hashed by content."""
    cdef Py_ssize_t size
    cdef const char* encoded
    try:
        encoded = PyUnicode_AsUTF8AndSize(text, &size)
    except UnicodeEncodeError:
        raise SparklightError("E_BAD_VALUE", f"{text[:60]!a} holds half of a surrogate pair") from None
    return xxh3(encoded, size, 0) or 1


cdef class Heap:
    """Texts by handle. Entries are only ever added, so snapshots and clones share a heap without copying it."""

    def __cinit__(self, dict texts not None):
        self.texts = texts
        for text in texts.values():
            self.weight += len(<str?>text) + ENTRY_WEIGHT
        self.allowance = 2 * self.weight + LEAST_ALLOWANCE


cdef class Frozen:
    """The whole state at one moment: a copy of each region that has rows, by name."""

    def __cinit__(self, dict blobs not None, Heap heap not None):
        self.blobs, self.heap = blobs, heap


def used_texts(Frozen frozen not None, layouts):
    """The same as `Store.texts_in`, from each region's layout alone. A text that the heap lacks is a KeyError."""
    cdef Blob blob
    cdef size_t offset, row, row_size
    cdef uint64_t handle, previous = 0
    cdef dict used = {}, texts = frozen.heap.texts
    for name, blob in frozen.blobs.items():
        row_size = layouts[name].row_size
        for offset in layouts[name].handle_offsets:
            for row in range(blob.size // row_size):
                handle = (<uint64_t*>(blob.data + row * row_size + offset))[0]
                if handle and handle != previous:
                    used[handle] = texts[handle]
                    previous = handle
    return used


cdef Blob NO_ROWS = Blob(0)


cdef inline void put_word(uint8_t* target, uint64_t word) noexcept:
    cdef int k
    for k in range(8):
        target[k] = <uint8_t>(word >> 8 * k)


cdef class Store:
    def __cinit__(self):
        self.regions, self.hash_order, self.tables = {}, [], []
        self.heap = Heap({})
        self.entities = self.add(Pool(ENTITIES))
        self.events = self.add(Region(EVENTS))
        self.sink.events, self.sink.entities = &self.events.rows, &self.entities.rows
        assert ENTITIES.row_size == sizeof(EntityRow) and EVENTS.row_size == sizeof(EventRow)

    def __dealloc__(self):
        release(self.slot_by_name.entries)

    cpdef Region add(self, Region region):
        assert region.name not in self.regions, region.name
        self.regions[region.name] = region
        # By name, so that the order of declaring changes no hash.
        self.hash_order = [self.regions[name] for name in sorted(self.regions) if self.regions[name].hashed]
        if isinstance(region, Table):
            self.tables.append(region)
        return region

    cpdef uint64_t intern(self, str text) except 0:
        """The text's handle. Put it in a row before the next `tidy`."""
        cdef uint64_t handle = handle_of(text)
        cdef Py_ssize_t before = len(self.heap.texts)
        if self.heap.texts.setdefault(handle, text) != text:
            raise SparklightError("E_BAD_VALUE", f"{text[:60]!r} has the same 64-bit hash as another text")
        if len(self.heap.texts) != before:
            self.heap.weight += len(text) + ENTRY_WEIGHT
        return handle

    cpdef str text(self, uint64_t handle):
        return self.heap.texts[handle] if handle else None

    def texts_in(self, Frozen frozen not None):
        """The entries of the frozen state's heap that its rows refer to."""
        return used_texts(frozen, {name: region.layout for name, region in self.regions.items()})

    cpdef int tidy(self) except -1:
        """Moves to a heap without the texts that no row holds, once enough have piled up."""
        cdef Region region
        if self.heap.weight > self.heap.allowance:
            self.heap = Heap(self.texts_in(self.freeze()))
            for region in self.regions.values():  # Spreads the cost of walking a large world.
                self.heap.allowance += <size_t>region.rows.count * region.rows.row_size
        return 0

    cdef int create(self, str name) except -1:
        """A new entity in the lowest free slot. Its name is None, or not in use."""
        cdef Rows* rows = &self.entities.rows
        if rows.count - rows.free_count >= most_entities:
            raise SparklightError("E_LIMIT", f"a world holds at most {MAX_ENTITIES:,} entities")
        cdef uint64_t handle = 0 if name is None else self.intern(name)
        cdef uint32_t slot = take_row(rows)
        entity_at(rows, slot).alive, entity_at(rows, slot).name = True, handle
        if handle:
            map_put(&self.slot_by_name, handle, slot + 1)
        return slot

    cdef void destroy(self, uint32_t slot) noexcept:
        """Frees a living entity and its rows in every table."""
        cdef EntityRow* entity = entity_at(&self.entities.rows, slot)
        for table in self.tables:
            if find_row(&(<Table>table).rows, slot):
                (<Table>table).remove(slot)
        if entity.name:
            map_drop(&self.slot_by_name, entity.name)
        entity.name = 0
        entity.generation += 1
        free_row(&self.entities.rows, slot, sizeof(entity.alive))

    cdef int find(self, str name) except -2:
        """The slot of the entity with this name, or −1."""
        return <int>map_get(&self.slot_by_name, handle_of(name)) - 1

    cpdef uint64_t digest(self) except? 0:
        """XXH3 over each region's name and hash. A region without rows adds nothing."""
        cdef uint8_t[16 * REGIONS_A_ROUND] words
        cdef uint64_t so_far = 0
        cdef size_t size = 0
        cdef Region region
        for each in self.hash_order:
            region = <Region>each
            if region.rows.count:
                if size == sizeof(words):
                    so_far, size = xxh3(words, size, so_far), 0
                put_word(words + size, region.name_hash)
                put_word(words + size + 8, region.digest())
                size += 16
        return xxh3(words, size, so_far)

    def region_digests(self):
        return {(<Region>region).name: (<Region>region).digest() for region in self.hash_order}

    cpdef Frozen freeze(self):
        cdef Region region
        cdef dict blobs = {}
        for region in self.regions.values():
            if region.rows.count:
                blobs[region.name] = region.freeze()
        return Frozen(blobs, self.heap)

    cpdef int thaw(self, Frozen frozen) except -1:
        """Pours a state back. It must be valid, and of this store's layouts. Caches kept elsewhere need repair."""
        cdef Region region
        cdef uint32_t slot
        for region in self.regions.values():
            region.thaw(frozen.blobs.get(region.name, NO_ROWS))
        self.heap = frozen.heap
        self.tidy()
        frozen.heap = self.heap  # Else a snapshot that is restored again and again would keep all its futures' texts.
        if self.entities.restored:
            map_clear(&self.slot_by_name)
            for slot in range(self.entities.rows.count):
                if entity_at(&self.entities.rows, slot).name:
                    map_put(&self.slot_by_name, entity_at(&self.entities.rows, slot).name, slot + 1)
        return 0
