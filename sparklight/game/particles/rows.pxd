"""The rows of layouts.py, and what both stepping and painting need of them."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from sparklight._physics.d3.vectors cimport Vec, vec
from sparklight._physics.numbers cimport ZERO
from sparklight._state.region cimport Rows, find_row
from sparklight._state.store cimport slot_of


cdef extern from *:
    const float UNIT "(1.0f / 2097152)"


cdef enum:
    LANES = 16


cdef enum EmitterVector:
    DIRECTION
    OFFSET
    AREA
    ACCELERATION


cdef struct Emitter:
    uint32_t owner
    uint32_t burst
    float rate
    uint32_t alive
    double owed  # The part of a birth that `rate` has yet to give, times step_hz, so that it is exact.
    uint64_t texture
    float lifetime[2]
    float speed[2]
    float spin[2]
    float spread
    float drag
    float size
    float end_size
    float variety
    uint32_t color
    uint32_t end_color
    uint8_t is_round
    uint8_t is_linear
    uint8_t once
    uint8_t has_end_size
    uint8_t has_end_color
    uint8_t has_region_or_is_unlit
    uint16_t padding
    float vectors[12]  # Four of them. In 2D a `FlatLook` follows the eighth number.


cdef struct FlatLook:
    int32_t region[4]
    int32_t layer


cdef struct Block:  # LANES floats follow for each axis of the positions, and then for each of the velocities.
    uint64_t emitter  # 0 in a free block.
    uint16_t living  # A bit for each lane in use.
    uint16_t count
    uint16_t next_death  # Times count unpaused frames, and wrap around.
    uint16_t padding
    uint16_t death[LANES]
    uint16_t lifetime[LANES]


cdef inline float* lanes_of(const Block* block, int axis) noexcept nogil:
    return <float*>(block + 1) + LANES * axis


cdef inline Vec vector_of(const Emitter* emitter, EmitterVector which, int axes) noexcept nogil:
    cdef const float* numbers = &emitter.vectors[<int>which * axes]
    return vec(numbers[0], numbers[1], numbers[2] if axes == 3 else ZERO)


cdef inline uint32_t emitter_row(const Rows* entities, const Rows* emitters, const Block* block) noexcept nogil:
    """One more than the row of the block's Emitter, or 0 if that has gone."""
    cdef int64_t slot = slot_of(entities, block.emitter - 1) if block.emitter else -1
    return find_row(emitters, slot) if slot >= 0 else 0


cdef inline float share_in(uint64_t word, int third) noexcept nogil:
    """One of the three numbers in [0, 1) that a random word holds."""
    return <float><int32_t>(word >> 21 * third & 0x1FFFFF) * UNIT


cdef inline float between(const float* ends, float share) noexcept nogil:
    return ends[0] + (ends[1] - ends[0]) * share
