# The streams of many entities at once.


cdef inline uint64_t first_state(uint64_t root, uint64_t key) noexcept:
    return mix((root ^ key) + GOLDEN_RATIO)


cdef inline bytes room(size_t size):
    return PyBytes_FromStringAndSize(NULL, size)


@cython.final
cdef class Ledger:
    """Finds each entity's stream, for one run of a system. It is made only once that asks for a column."""

    cdef Stream** latest  # By the low bits of the id.
    cdef uint64_t mask
    cdef list keepers  # The objects that the streams lie in.

    def __cinit__(self, uint32_t slot_count):
        while self.mask < slot_count and self.mask + 1 < 1 << SLOT_BITS:
            self.mask = 2 * self.mask + 1
        self.mask |= 1023  # The system may go on to spawn.
        self.latest, self.keepers = <Stream**>calloc(self.mask + 1, sizeof(Stream*)), []
        if self.latest == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.latest)

    cdef inline Stream* find(self, uint64_t entity) noexcept:
        cdef Stream* stream = self.latest[entity & self.mask]
        while stream != NULL and stream.entity != entity:
            stream = stream.earlier
        return stream

    cdef inline void enter(self, Stream* stream) noexcept:
        stream.earlier = self.latest[stream.entity & self.mask]
        self.latest[stream.entity & self.mask] = stream

    cdef Stream* keep(self, Stream fresh) except NULL:
        """The entity's stream, which begins as `fresh` if it has none yet."""
        cdef Stream* stream = self.find(fresh.entity)
        if stream == NULL:
            keeper = room(sizeof(Stream))
            self.keepers.append(keeper)
            stream = <Stream*>PyBytes_AS_STRING(keeper)
            stream[0] = fresh
            self.enter(stream)
        return stream


cdef Ledger ledger_of(Core core):
    """A new one takes in the streams that the system has asked for one at a time."""
    cdef Ledger ledger
    if core.streams is None:
        core.streams = {}
    if None not in core.streams:
        ledger = Ledger(core.store.entities.rows.count)
        ledger.keepers += core.streams.values()
        for generator in ledger.keepers:
            if (<Random>generator).own.entity:
                ledger.enter(&(<Random>generator).own)
        core.streams[None] = ledger
    return core.streams[None]


cdef RandomColumn column_of(bytes ids, uint64_t root, Ledger ledger):
    cdef RandomColumn column = RandomColumn.__new__(RandomColumn)
    cdef size_t i, count = len(ids) // 8
    cdef bytes storage = room(count * (sizeof(Stream) + sizeof(Stream*)))
    cdef Stream* fresh = <Stream*>PyBytes_AS_STRING(storage)
    cdef const uint64_t* each = <const uint64_t*>PyBytes_AS_STRING(ids)
    if ledger is not None:
        ledger.keepers.append(storage)
    column.count, column.streams, column.keepers = count, <Stream**>(fresh + count), (storage, ledger)
    for i in range(count):
        column.streams[i] = NULL if ledger is None else ledger.find(each[i] + 1)
        if column.streams[i] == NULL:
            fresh[i] = Stream(first_state(root, each[i]), each[i] + 1, NULL)
            column.streams[i] = &fresh[i]
            if ledger is not None:
                ledger.enter(&fresh[i])
    return column


cdef object as_array(bytearray packed, str dtype):
    import numpy
    return numpy.frombuffer(packed, dtype)


@cython.final
@cython.always_allow_keywords(True)
cdef class RandomColumn:
    """Has the methods of `Random`. Each gives an array, whose rows are what each entity's own stream would give."""

    cdef Stream** streams
    cdef size_t count
    cdef tuple keepers

    def __len__(self):
        return self.count

    cdef object scaled(self, double start, double width):
        result = PyByteArray_FromStringAndSize(NULL, 8 * self.count)
        cdef double* numbers = <double*>PyByteArray_AsString(result)
        cdef uint64_t mode = enter_float_mode()
        cdef size_t i
        for i in range(self.count):
            numbers[i] = start + width * next_unit(self.streams[i])
        leave_float_mode(mode)
        return as_array(result, "float64")

    cdef object integers(self, uint64_t end, str dtype):
        """An `end` of 0 stands for 2^64."""
        result = PyByteArray_FromStringAndSize(NULL, 8 * self.count)
        cdef uint64_t* numbers = <uint64_t*>PyByteArray_AsString(result)
        cdef size_t i
        for i in range(self.count):
            numbers[i] = next_below(self.streams[i], end) if end else next_word(self.streams[i])
        return as_array(result, dtype)

    cdef object directions(self, int dimensions):
        result = PyByteArray_FromStringAndSize(NULL, 8 * dimensions * self.count)
        cdef double* parts = <double*>PyByteArray_AsString(result)
        cdef uint64_t mode = enter_float_mode()
        cdef size_t i
        for i in range(self.count):
            next_direction(self.streams[i], dimensions, parts + dimensions * i)
        leave_float_mode(mode)
        return as_array(result, "float64").reshape(self.count, dimensions)

    def u64(self):
        return self.integers(0, "uint64")

    def random(self):
        return self.scaled(0, 1)

    def range(self, low, high):
        cdef double start
        cdef uint64_t mode = enter_float_mode()
        try:
            start = number_for("range", low)
            return self.scaled(start, number_for("range", number_for("range", high) - start))
        finally:
            leave_float_mode(mode)

    def below(self, n):
        return self.integers(integer_for("below", n, 1, LARGEST_SIGNED), "int64")

    def chance(self, p):
        cdef double limit = number_for("chance", p)
        result = PyByteArray_FromStringAndSize(NULL, self.count)
        cdef uint8_t* answers = <uint8_t*>PyByteArray_AsString(result)
        cdef size_t i
        for i in range(self.count):
            answers[i] = limit > next_unit(self.streams[i])
        return as_array(result, "bool")

    def angle(self):
        return self.scaled(0, TURN)

    def unit_vec2(self):
        return self.directions(2)

    def unit_vec3(self):
        return self.directions(3)
