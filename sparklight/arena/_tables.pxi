cdef extern from "sparklight/_state/portable.h":
    const bint SL_BIG_ENDIAN


cdef struct Table:
    uint8_t* data
    int count
    int capacity
    int most
    int row_size
    int word_size
    bint is_hashed  # Every write to a table clears this.
    uint64_t hash


cdef struct State:
    Table[TABLE_COUNT] tables
    ExactRules rules
    # These tables have room for their most rows from the start, and so never move.
    Clock* clock
    Player* players
    Entity* entities
    Program* programs
    Knowledge* knowledge
    # Found anew in each tick: the entities that were alive as it began, and what each does in it.
    int living_count
    int[MOST_ENTITIES] living
    const Step* doing[MOST_ENTITIES]


cdef int reserve(Table* table, int count) except -1:
    if count <= table.capacity:
        return 0
    cdef void* data = realloc(table.data, <size_t>2 * count * table.row_size)
    if data == NULL:
        raise MemoryError
    table.data, table.capacity = <uint8_t*>data, 2 * count
    return 0


cdef void* insert_row(Table* table, int row) except NULL:
    reserve(table, table.count + 1)
    cdef uint8_t* place = table.data + <size_t>row * table.row_size
    memmove(place + table.row_size, place, <size_t>(table.count - row) * table.row_size)
    memset(place, 0, table.row_size)
    table.count += 1
    table.is_hashed = False
    return place


cdef inline void* add_row(Table* table) except NULL:
    return insert_row(table, table.count)


cdef void swap_order(void* data, size_t size, int word_size) noexcept:
    """Between this machine's byte order and little-endian, either way."""
    cdef uint8_t* word = <uint8_t*>data
    cdef int k
    while SL_BIG_ENDIAN and word < <uint8_t*>data + size:
        for k in range(word_size // 2):
            word[k], word[word_size - 1 - k] = word[word_size - 1 - k], word[k]
        word += word_size


cdef bytes stored(void* data, size_t size, int word_size):
    swap_order(data, size, word_size)
    try:
        return (<char*>data)[:size]
    finally:
        swap_order(data, size, word_size)


cdef int load(void* target, size_t size, bytes data, int word_size) except -1:
    if len(data) != size:
        raise ValueError(f"{len(data)} bytes are not {size}")
    memcpy(target, <const char*>data, size)
    swap_order(target, size, word_size)
    return 0


cdef uint64_t table_hash(Table* table) noexcept:
    cdef size_t size = <size_t>table.count * table.row_size
    if not table.is_hashed:
        swap_order(table.data, size, table.word_size)
        table.hash, table.is_hashed = xxh3(table.data, size, 0), True
        swap_order(table.data, size, table.word_size)
    return table.hash


cdef uint64_t state_hash(State* s) noexcept:
    cdef uint64_t[TABLE_COUNT] hashes
    cdef int k
    for k in range(TABLE_COUNT):
        hashes[k] = table_hash(&s.tables[k])
    swap_order(hashes, sizeof(hashes), 8)
    return xxh3(hashes, sizeof(hashes), 0)


cdef int emit(State* s, int kind, int64_t subject, int64_t other, double amount) except -1:
    if s.tables[EVENTS].count < s.tables[EVENTS].most:
        (<Event*>add_row(&s.tables[EVENTS]))[0] = Event(kind, subject, other, amount)
    return 0


cdef Entity* add_entity(State* s, int kind, int64_t player) except NULL:
    cdef int index = s.tables[ENTITIES].count
    cdef Entity* e = <Entity*>add_row(&s.tables[ENTITIES])
    add_row(&s.tables[PROGRAMS])
    add_row(&s.tables[KNOWLEDGE])
    e.kind, e.player, e.team, e.alive, e.born = kind, player, s.players[player].team, True, s.clock.tick
    e.random = mix(s.clock.seed ^ mix(index + 1))
    if kind == SHIP:
        e.hull, e.reaction_mass = s.rules.ship_hull, s.rules.ship_reaction_mass
        e.rounds, e.missiles = s.rules.rounds, s.rules.missiles
    else:
        e.hull, e.reaction_mass = s.rules.missile_hull, s.rules.missile_reaction_mass
    return e
