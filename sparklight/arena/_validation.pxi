cdef enum:
    MOST_WORDS = 400

cdef enum WordType:
    U32, I32, F32, U64, I64, F64

cdef enum Limit:
    FIXED, BY_ENTITIES, BY_PLAYERS


cdef struct Word:
    WordType type
    Limit limit
    double low
    double high


cdef class Bounds:
    """What each word of a row may hold."""

    cdef Word[MOST_WORDS] words
    cdef int count

    def __cinit__(self, row):
        assert len(row.words) <= MOST_WORDS
        self.count = len(row.words)
        for k, field in enumerate(row.words):
            self.words[k].type = <WordType><int>("u32", "i32", "f32", "u64", "i64", "f64").index(field.type)
            if isinstance(field.bounds, str):
                self.words[k].limit = BY_ENTITIES if field.bounds == "entities" else BY_PLAYERS
            else:
                self.words[k].low, self.words[k].high = field.bounds


cdef list BOUNDS = [Bounds(row) for row, _ in TABLES.values()]


cdef int bad_word(const uint8_t* row, Bounds bounds, int entities, int players) noexcept:
    """The first that is out of bounds, or -1."""
    cdef int k
    cdef double value, high
    cdef const Word* word
    for k in range(bounds.count):
        word = &bounds.words[k]
        if word.type == U32:
            value = (<const uint32_t*>row)[k]
        elif word.type == I32:
            value = (<const int32_t*>row)[k]
        elif word.type == F32:
            value = <double>(<const float*>row)[k]
        elif word.type == U64:
            value = <double>(<const uint64_t*>row)[k]
        elif word.type == I64:
            value = <double>(<const int64_t*>row)[k]
        else:
            value = (<const double*>row)[k]
        high = word.high if word.limit == FIXED else entities - 1 if word.limit == BY_ENTITIES else players - 1
        if not word.low <= value <= high:
            return k
    return -1


cdef int check_tables(list tables, int players) except -1:
    cdef uint64_t[MOST_WORDS] row
    cdef bytes data
    cdef int bad
    described = list(TABLES.items())
    if len(tables) != TABLE_COUNT:
        raise ValueError("it has other tables")
    counts = [len(tables[k]) // described[k][1][0].size for k in range(TABLE_COUNT)]
    entities = counts[ENTITIES]
    if not (players == counts[PLAYERS] <= entities == counts[PROGRAMS] == counts[KNOWLEDGE]) or counts[CLOCK] != 1:
        raise ValueError("its tables do not agree")
    for k, (name, (struct, most)) in enumerate(described):
        data, size = tables[k], struct.size
        if counts[k] > most or len(data) % size:
            raise ValueError(f"its table of {name} has an impossible size")
        for index in range(counts[k]):
            load(row, size, data[index * size:(index + 1) * size], size // len(struct.words))
            bad = bad_word(<const uint8_t*>row, BOUNDS[k], entities, players)
            if bad >= 0:
                raise ValueError(f"row {index} of its {name} has an impossible {struct.words[bad].name}")
    return 0
