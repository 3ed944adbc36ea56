"""Random streams that need no saving: each is made afresh from the seed, the frame, the system and its own key."""

cimport cython
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from sparklight._core cimport Core, clock_of, guard
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.store cimport SLOT_BITS, id_of
from sparklight._state.values cimport to_integer, to_number
from sparklight._state.vectors cimport new_vector
from sparklight.dmath cimport c_sin_cos, c_sqrt
from sparklight.world._splitmix cimport GOLDEN_RATIO, mix
from sparklight.world._views cimport Entity

from collections.abc import Mapping, MutableSequence

from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError


cdef enum Family:
    OF_ENTITY = 1
    OF_NUMBER = 2
    OF_NEGATIVE_NUMBER = 3

cdef struct Stream:
    uint64_t state
    uint64_t entity  # One more than the id, for an entity's stream.
    Stream* earlier  # In a ledger, the next one under the same key.

cdef double TURN = 6.283185307179586, UNIT = 1 / 9007199254740992.0
cdef object LARGEST = 2**64 - 1, LARGEST_SIGNED = 2**63 - 1


cdef inline uint64_t next_word(Stream* stream) noexcept:
    stream.state += GOLDEN_RATIO
    return mix(stream.state)


cdef inline double next_unit(Stream* stream) noexcept:
    return (next_word(stream) >> 11) * UNIT  # Exact, so the floating-point mode cannot matter.


cdef inline uint64_t next_below(Stream* stream, uint64_t count) noexcept:
    cdef uint64_t word = next_word(stream)
    while word < count and word < (0 - count) % count:  # These few words would make the low results more likely.
        word = next_word(stream)
    return word % count


cdef void next_direction(Stream* stream, int dimensions, double* parts) noexcept:
    # Archimedes: a sphere has equal areas at equal heights.
    cdef double sine, cosine, z = 2 * next_unit(stream) - 1 if dimensions == 3 else 0, radius = c_sqrt(1 - z * z)
    c_sin_cos(next_unit(stream) * TURN, &sine, &cosine)
    parts[0], parts[1] = radius * cosine, radius * sine
    if dimensions == 3:
        parts[2] = z


cdef bint has_order(items) except -1:
    return hasattr(items, "__getitem__") and hasattr(items, "__len__") and not isinstance(items, Mapping)


cdef object refusal(str method, invalid):
    return SparklightError("E_BAD_VALUE", f"{method}(): {invalid.problems[0].message}")


cdef object integer_for(str method, value, low, high):
    try:
        return to_integer(value, low, high)
    except Invalid as bad:
        raise refusal(method, bad) from None


cdef double number_for(str method, value) except? -1:
    try:
        return to_number(value)
    except Invalid as bad:
        raise refusal(method, bad) from None


@cython.final
@cython.always_allow_keywords(True)
cdef class Random:
    """SplitMix64, from a seed of 0 to 2^64 − 1. Its results are the same on every machine."""

    cdef Stream own
    cdef Stream* stream  # Its own, or one that `ledger` keeps.
    cdef Ledger ledger

    def __cinit__(self):
        self.stream = &self.own

    def __init__(self, seed):
        self.stream.state = integer_for("Random", seed, 0, LARGEST)

    def __reduce__(self):
        return Random, (self.stream.state,)

    def u64(self):
        """An integer from 0 to 2^64 − 1."""
        return next_word(self.stream)

    def random(self):
        """A float in [0, 1)."""
        return next_unit(self.stream)

    def range(self, low, high):
        """A float between `low` and `high`."""
        cdef double start, width
        cdef uint64_t mode = enter_float_mode()
        try:
            start = number_for("range", low)
            width = number_for("range", number_for("range", high) - start)
            return start + width * next_unit(self.stream)
        finally:
            leave_float_mode(mode)

    def below(self, n):
        """An integer from 0 to n − 1, each as likely as the others."""
        return next_below(self.stream, integer_for("below", n, 1, LARGEST))

    def choice(self, items):
        """One item of a list or another sequence, each as likely as the others."""
        if not has_order(items) or not len(items):
            raise SparklightError("E_BAD_VALUE", f"choice(): expected a list that is not empty, not {shown(items)}")
        return items[next_below(self.stream, len(items))]

    def shuffle(self, items):
        """Puts a list in a random order, in place. Each order is as likely as the others."""
        if not isinstance(items, MutableSequence):
            raise SparklightError("E_BAD_VALUE", f"shuffle(): expected a list, not {shown(items)}")
        cdef list order = list(items)
        cdef Py_ssize_t last, other
        for last in range(len(order) - 1, 0, -1):
            other = next_below(self.stream, last + 1)
            order[last], order[other] = order[other], order[last]
        items[:] = order

    def chance(self, p):
        """True with probability `p`."""
        cdef double limit = number_for("chance", p)
        return limit > next_unit(self.stream)

    def angle(self):
        """Radians in [0, 2π)."""
        cdef uint64_t mode = enter_float_mode()
        angle = <object>(next_unit(self.stream) * TURN)
        leave_float_mode(mode)
        return angle

    cdef object direction(self, int dimensions):
        cdef double[3] parts = [0, 0, 0]
        cdef uint64_t mode = enter_float_mode()
        next_direction(self.stream, dimensions, parts)
        leave_float_mode(mode)
        return new_vector(dimensions, parts[0], parts[1], parts[2])

    def unit_vec2(self):
        """A vector of length 1, in any direction."""
        return self.direction(2)

    def unit_vec3(self):
        """The same in space, where each direction is as likely as the others."""
        return self.direction(3)


include "_random_columns.pxi"


@cython.final
@cython.always_allow_keywords(True)
cdef class Streams:
    """`world.random`. Within one run of a system a stream carries on; outside a system each request starts it anew."""

    cdef Core core

    def __cinit__(self, Core core not None):
        self.core = core

    cdef uint64_t root(self, Family family) noexcept:
        """What the streams of a family have in common."""
        cdef Core core = self.core
        cdef uint64_t state = mix(clock_of(core).seed + GOLDEN_RATIO)
        state = mix((state ^ clock_of(core).frame) + GOLDEN_RATIO)
        return mix((state ^ (0 if core.turn is None else core.turn.name_hash)) + GOLDEN_RATIO * family)

    cdef Random generator(self, Family family, uint64_t key):
        cdef Core core = self.core
        guard(core)
        cdef Random generator = Random.__new__(Random)
        generator.own = Stream(first_state(self.root(family), key), key + 1 if family == OF_ENTITY else 0, NULL)
        if core.turn is None:
            return generator
        if core.streams is None:
            core.streams = {}
        if family != OF_ENTITY or None not in core.streams:
            return core.streams.setdefault(generator.own.state, generator)
        generator.ledger = core.streams[None]
        generator.stream = generator.ledger.keep(generator.own)
        return generator

    def __getattr__(self, name):
        raise AttributeError(f'world.random has no "{name}"; take a generator with its stream(0) or of(entity)')

    def of(self, entity):
        """The entity's own stream."""
        if isinstance(entity, Entity):
            return self.generator(OF_ENTITY, (<Entity>entity).id)
        return self.generator(OF_ENTITY, id_of(&self.core.store.entities.rows, self.core.slot(entity)))

    def stream(self, n):
        """The stream with this number."""
        number = n if type(n) is int and 0 <= n <= LARGEST else integer_for("stream", n, -LARGEST, LARGEST)
        return self.generator(OF_NUMBER, number) if number >= 0 else self.generator(OF_NEGATIVE_NUMBER, -number)

    def of_each(self, entities):
        """The own streams of many entities, which give an array at a time."""
        from sparklight.world._columns import packed_ids
        cdef Core core = self.core
        with core:
            ids = packed_ids(core, entities)
            return column_of(ids, self.root(OF_ENTITY), None if core.turn is None else ledger_of(core))
