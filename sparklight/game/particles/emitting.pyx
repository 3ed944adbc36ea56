"""A step of every particle: motion, then deaths, and then births into the lanes that are free."""

from cpython.bytearray cimport PyByteArray_AsString
from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from sparklight._core cimport Core, clock_of
from sparklight._physics.d3.vectors cimport (
    Turn, Vec, cross, moved, plus, quaternion, scaled, square_to, stretched, turned, unit, vec,
)
from sparklight._physics.numbers cimport HALF, ONE, PI, TWO, ZERO, greater, lesser, magnitude, root
from sparklight._physics.wide cimport cos_sin
from sparklight._state.component cimport Component
from sparklight._state.memory cimport lowest_bit
from sparklight._state.region cimport Region, Rows, component_of, edit_row, row_at, set_count
from sparklight._state.store cimport id_of, slot_of
from sparklight.game.particles.rows cimport (
    ACCELERATION, AREA, DIRECTION, LANES, OFFSET, Block, Emitter, between, emitter_row, lanes_of, share_in, vector_of,
)
from sparklight.world._splitmix cimport GOLDEN_RATIO, mix

from sparklight.game.particles import layouts
from sparklight.world._edits import destroy

cdef uint32_t most_blocks = layouts.MOST_PARTICLES // LANES
cdef int lane_count = layouts.LANES  # Given a constant, GCC unrolls a loop that it would otherwise vectorise.
cdef dict BLOCKS = layouts.BLOCKS
cdef float LEAST_KICK = 1e-20  # Keeps a speed under drag from becoming subnormal, which is slow.
cdef float LONGEST_LIFE = 65535
cdef uint32_t ALL_LANES = (1 << LANES) - 1
cdef uint16_t[LANES] LANE_BITS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]

assert layouts.EMITTERS[3].row_size == sizeof(Emitter) and layouts.LANES == LANES


cdef struct Spray:  # An emitter, as this step needs it.
    const Emitter* emitter
    uint64_t dice
    uint32_t due
    uint32_t alive
    uint16_t now
    float dt
    float hertz
    float kept  # The share of a velocity that drag leaves.
    float kick[3]
    float spread
    float cap  # In 3D, the height of the part of a unit sphere that lies within `spread`.
    bint has_area
    Turn turn
    Vec origin
    Vec ahead
    Vec aside
    Vec above


cdef inline uint64_t roll(Spray* spray) noexcept nogil:
    spray.dice += GOLDEN_RATIO
    return mix(spray.dice)


cdef void prepare(Spray* spray, Emitter* emitter, const float* pose, int axes, double hertz) noexcept nogil:
    cdef Vec kick
    cdef float cosine, sine
    cdef double owed = min(max(emitter.owed + <double>emitter.rate, 0.0), hertz * most_blocks * LANES)
    cdef int axis
    spray.due = <uint32_t>(owed / hertz)
    emitter.owed = owed - spray.due * hertz
    spray.due += min(emitter.burst, most_blocks * LANES)
    emitter.burst = 0
    spray.emitter, spray.dt, spray.hertz = emitter, <float>(1 / hertz), <float>hertz
    spray.kept = ONE / (ONE + spray.dt * emitter.drag)
    kick = scaled(vector_of(emitter, ACCELERATION, axes), spray.dt)
    spray.kick[0], spray.kick[1], spray.kick[2] = kick.x, kick.y, kick.z
    for axis in range(3):
        if emitter.drag > ZERO and magnitude(spray.kick[axis]) < LEAST_KICK:
            spray.kick[axis] = LEAST_KICK
    if not spray.due:
        return

    if axes == 2:
        cos_sin(pose[2] * HALF, &cosine, &sine)
        spray.turn, spray.origin = quaternion(ZERO, ZERO, sine, cosine), vec(pose[0], pose[1], ZERO)
    else:
        spray.turn, spray.origin = quaternion(pose[3], pose[4], pose[5], pose[6]), vec(pose[0], pose[1], pose[2])
    spray.origin = plus(spray.origin, turned(spray.turn, vector_of(emitter, OFFSET, axes)))
    spray.ahead = turned(spray.turn, unit(vector_of(emitter, DIRECTION, axes)))
    spray.aside = vec(-spray.ahead.y, spray.ahead.x, ZERO) if axes == 2 else unit(square_to(spray.ahead))
    spray.above = cross(spray.ahead, spray.aside)
    spray.spread = lesser(emitter.spread, PI)
    cos_sin(spray.spread, &cosine, &sine)
    spray.cap = ONE - cosine
    for axis in range(axes):
        spray.has_area |= emitter.vectors[<int>AREA * axes + axis] != ZERO


cdef inline Vec heading(const Spray* spray, uint64_t word, int axes) noexcept nogil:
    cdef float cosine, sine, rise, radius
    cos_sin((TWO * share_in(word, 0) - ONE) * (spray.spread if axes == 2 else PI), &cosine, &sine)
    if axes == 2:
        return moved(scaled(spray.ahead, cosine), spray.aside, sine)
    rise = ONE - spray.cap * share_in(word, 1)  # Archimedes: a sphere has equal areas at equal heights.
    radius = root(greater(ONE - rise * rise, ZERO))
    return moved(moved(scaled(spray.ahead, rise), spray.aside, radius * cosine), spray.above, radius * sine)


cdef inline void bear(Spray* spray, Block* block, int lane, int axes) noexcept nogil:
    cdef uint64_t word = roll(spray)
    cdef Vec velocity = scaled(heading(spray, word, axes), between(spray.emitter.speed, share_in(word, 2)))
    word = roll(spray)
    # Births are spread over the step, or a fast stream would come in bands.
    cdef Vec position = moved(spray.origin, velocity, spray.dt * share_in(word, 0)), inside
    cdef float steps = between(spray.emitter.lifetime, share_in(word, 1)) * spray.hertz + HALF
    block.lifetime[lane] = <uint16_t>lesser(greater(steps, ONE), LONGEST_LIFE)
    block.death[lane] = spray.now + block.lifetime[lane]
    if spray.has_area:
        word = roll(spray)
        inside = vec(share_in(word, 0) - HALF, share_in(word, 1) - HALF, share_in(word, 2) - HALF)
        position = plus(position, turned(spray.turn, stretched(inside, vector_of(spray.emitter, AREA, axes))))
    lanes_of(block, 0)[lane], lanes_of(block, axes)[lane] = position.x, velocity.x
    lanes_of(block, 1)[lane], lanes_of(block, axes + 1)[lane] = position.y, velocity.y
    if axes == 3:
        lanes_of(block, 2)[lane], lanes_of(block, 5)[lane] = position.z, velocity.z


cdef inline void fill(Spray* spray, Block* block, int axes) noexcept nogil:
    cdef int lane
    while spray.due and block.living != ALL_LANES:
        lane = lowest_bit(~block.living)
        bear(spray, block, lane, axes)
        if not block.living or block.lifetime[lane] < <uint16_t>(block.next_death - spray.now):
            block.next_death = block.death[lane]
        block.living |= 1 << lane
        block.count += 1
        spray.due -= 1


cdef inline void bury(Block* block, uint16_t now) noexcept nogil:
    """Masks stand in for branches, and signed words for unsigned, so that the compiler can run it in SSE2."""
    cdef uint16_t left, lives, before = block.living, living = 0, count = 0
    cdef int16_t soonest = 0x7FFF, wait
    cdef int lane
    for lane in range(lane_count):
        left = block.death[lane] - now
        lives = -<uint16_t>(left != 0) & -<uint16_t>(<uint16_t>(before & LANE_BITS[lane]) != 0)
        wait = <int16_t>((left | ~lives) ^ 0x8000)
        soonest = wait if wait < soonest else soonest
        living |= lives & LANE_BITS[lane]
        count -= lives
    block.living, block.count, block.next_death = living, count, now + (<uint16_t>soonest ^ 0x8000)


cdef inline void move(const Spray* spray, Block* block, int axes) noexcept nogil:
    """Free lanes move too, which is quicker than telling them apart."""
    cdef float kept = spray.kept, dt = spray.dt, kick, speed
    cdef int axis, lane
    for axis in range(axes):
        kick = spray.kick[axis]
        for lane in range(LANES):
            speed = (lanes_of(block, axes + axis)[lane] + kick) * kept
            lanes_of(block, axes + axis)[lane] = speed
            lanes_of(block, axis)[lane] += speed * dt


cdef inline void advance_all(Rows* blocks, const Rows* entities, const Rows* emitters, Spray* sprays,
                             int axes) noexcept nogil:
    cdef Block* block
    cdef Spray* spray
    cdef uint64_t last_emitter = 0
    cdef uint32_t row, found = 0
    for row in range(blocks.count):
        block = <Block*>row_at(blocks, row)
        if not block.emitter:
            continue
        if block.emitter != last_emitter:
            last_emitter, found = block.emitter, emitter_row(entities, emitters, block)
        edit_row(blocks, row)
        if found:
            spray = &sprays[found - 1]
            move(spray, block, axes)
            if block.next_death == spray.now:
                bury(block, spray.now)
            fill(spray, block, axes)
            spray.alive += block.count
        if not found or not block.living:
            memset(block, 0, blocks.row_size)


cdef int add_blocks(Rows* blocks, const Rows* entities, Spray* sprays, uint32_t count, int axes) except -1:
    """For the births that found no lane. Past the world's limit, they are dropped."""
    cdef Block* block
    cdef uint32_t index, row = 0
    for index in range(count):
        while sprays[index].due:
            while row < blocks.count and (<Block*>row_at(blocks, row)).emitter:
                row += 1
            if row >= most_blocks:
                return 0
            set_count(blocks, max(blocks.count, row + 1))
            block = <Block*>edit_row(blocks, row)
            memset(block, 0, blocks.row_size)
            block.emitter = id_of(entities, sprays[index].emitter.owner - 1) + 1
            fill(&sprays[index], block, axes)
            sprays[index].alive += block.count
    return 0


def step_particles(Core core not None):
    cdef int axes = core.dimensions
    cdef Rows* blocks = &(<Region>core.store.regions[BLOCKS[axes]]).rows
    cdef Rows* emitters = (<Component>core.built_in["Emitter"]).rows
    cdef const Rows* entities = &core.store.entities.rows
    cdef bytearray scratch = bytearray(emitters.count * sizeof(Spray))
    cdef Spray* sprays = <Spray*>PyByteArray_AsString(scratch)
    cdef Emitter* emitter
    cdef const float* pose
    cdef uint64_t dice = mix(mix(clock_of(core).seed + GOLDEN_RATIO) ^ clock_of(core).frame)
    cdef uint32_t row, count = emitters.count
    for row in range(count):
        if (<Emitter*>row_at(emitters, row)).owner:
            emitter = <Emitter*>edit_row(emitters, row)
            pose = <const float*>component_of(core.transform.rows, emitter.owner - 1) + 1
            sprays[row].dice = mix(dice ^ id_of(entities, emitter.owner - 1))
            sprays[row].now = <uint16_t>(clock_of(core).unpaused_frames + 1)
            prepare(&sprays[row], emitter, pose, axes, core.step_hz)

    if axes == 2:  # A constant lets the loops over axes unroll.
        advance_all(blocks, entities, emitters, sprays, 2)
    else:
        advance_all(blocks, entities, emitters, sprays, 3)
    add_blocks(blocks, entities, sprays, count, axes)
    row = blocks.count
    while row and not (<Block*>row_at(blocks, row - 1)).emitter:
        row -= 1
    set_count(blocks, row)

    cdef list spent = []
    for row in range(count):
        emitter = <Emitter*>row_at(emitters, row)
        emitter.alive = sprays[row].alive
        if emitter.once and not emitter.alive and emitter.rate == ZERO:
            spent.append(id_of(entities, emitter.owner - 1))
    for entity_id in sorted(spent):
        if (slot := slot_of(entities, entity_id)) >= 0:  # One may have ridden on another.
            destroy(core, slot)
