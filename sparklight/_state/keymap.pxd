"""A hash table from non-zero 64-bit keys to non-zero indices. It is never iterated, so its order reaches nothing."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from sparklight._state.memory cimport release, resize


cdef struct KeyMapEntry:
    uint64_t key
    uint32_t value


cdef struct KeyMap:
    KeyMapEntry* entries
    uint32_t capacity  # A power of two, or 0.
    uint32_t count


cdef inline uint32_t home_of(const KeyMap* table, uint64_t key) noexcept nogil:
    return <uint32_t>((key ^ key >> 29) * 0x9E3779B97F4A7C15ULL >> 32) & (table.capacity - 1)


cdef inline uint32_t probe(const KeyMap* table, uint64_t key) noexcept nogil:
    cdef uint32_t at = home_of(table, key)
    while table.entries[at].key and table.entries[at].key != key:
        at = (at + 1) & (table.capacity - 1)
    return at


cdef inline uint32_t map_get(const KeyMap* table, uint64_t key) noexcept nogil:
    """The key's value, or 0."""
    return table.entries[probe(table, key)].value if table.count else 0


cdef inline int map_enlarge(KeyMap* table) except -1 nogil:
    cdef KeyMap larger = KeyMap(NULL, table.capacity * 2 if table.capacity else 16, table.count)
    cdef uint32_t i
    resize(&larger.entries, 0, larger.capacity * sizeof(KeyMapEntry))
    for i in range(table.capacity):
        if table.entries[i].key:
            larger.entries[probe(&larger, table.entries[i].key)] = table.entries[i]
    release(table.entries)
    table[0] = larger
    return 0


cdef inline int map_put(KeyMap* table, uint64_t key, uint32_t value) except -1 nogil:
    if table.count * 2 >= table.capacity:
        map_enlarge(table)
    cdef KeyMapEntry* entry = &table.entries[probe(table, key)]
    table.count += entry.key == 0
    entry.key, entry.value = key, value
    return 0


cdef inline void map_drop(KeyMap* table, uint64_t key) noexcept nogil:
    if not table.count:
        return
    cdef uint32_t mask = table.capacity - 1, hole = probe(table, key), at = (hole + 1) & mask
    if not table.entries[hole].key:
        return
    while table.entries[at].key:  # Closes the gap, so that no tombstones pile up.
        if (at - home_of(table, table.entries[at].key)) & mask >= (at - hole) & mask:
            table.entries[hole] = table.entries[at]
            hole = at
        at = (at + 1) & mask
    table.entries[hole].key = table.entries[hole].value = 0
    table.count -= 1


cdef inline void map_clear(KeyMap* table) noexcept nogil:
    if table.count:
        memset(table.entries, 0, table.capacity * sizeof(KeyMapEntry))
        table.count = 0
