"""Particles as the rows of a draw list, and as positions."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from sparklight._core cimport Core, clock_of
from sparklight._physics.d3.vectors cimport Vec, largest_part, scaled, unit, vec
from sparklight._physics.numbers cimport HALF, ONE, TAU, ZERO, lesser
from sparklight._physics.wide cimport cos_sin, wrap_angle
from sparklight._raster.d3.draw_list cimport INSTANCE_LINEAR, INSTANCE_UNLIT, MODEL_BOX, MODEL_SPHERE, InstanceRow
from sparklight._raster.draw_list cimport SPRITE_CIRCLE, SPRITE_LINEAR, SpriteRow
from sparklight._state.component cimport Component
from sparklight._state.region cimport Region, Rows, row_at
from sparklight._state.store cimport id_of
from sparklight.game.particles.rows cimport (
    LANES, UNIT, Block, Emitter, FlatLook, between, emitter_row, lanes_of, share_in,
)
from sparklight.world._splitmix cimport mix

from sparklight.game.particles.layouts import BLOCKS

cdef uint32_t NO_ENTITY = 0xFFFFFFFFU


cdef struct Look:
    Vec position
    float size
    float angle
    uint32_t color
    uint64_t whim  # Random bits that stay with the particle.


cdef inline uint32_t blended(uint32_t start, uint32_t end, uint32_t share) noexcept nogil:
    """`share` is of 256. Each product holds two channels."""
    cdef uint32_t rest = 256 - share
    cdef uint32_t low = (start & 0xFF00FFU) * rest + (end & 0xFF00FFU) * share + 0x800080U
    cdef uint32_t high = (start >> 8 & 0xFF00FFU) * rest + (end >> 8 & 0xFF00FFU) * share + 0x800080U
    return low >> 8 & 0xFF00FFU | high & 0xFF00FF00U


cdef inline Vec position_of(const Block* block, int lane, int axes) noexcept nogil:
    return vec(lanes_of(block, 0)[lane], lanes_of(block, 1)[lane], lanes_of(block, 2)[lane] if axes == 3 else ZERO)


cdef inline Look look_of(Core core, const Emitter* emitter, const Block* block, uint64_t row, int lane) noexcept:
    cdef Look look
    cdef uint16_t birth = block.death[lane] - block.lifetime[lane]
    cdef float age = <float><uint16_t>(clock_of(core).unpaused_frames - birth)
    cdef float spent = lesser(age / <float>block.lifetime[lane], ONE)
    # Its place and its time of birth never change, so what follows from them needs no storing.
    look.whim = mix((row * LANES + lane << 32) + birth)
    look.position, look.size, look.color = position_of(block, lane, core.dimensions), emitter.size, emitter.color
    if emitter.has_end_size:
        look.size += (emitter.end_size - emitter.size) * spent
    look.size *= ONE - emitter.variety * share_in(look.whim, 0)
    if emitter.has_end_color:
        look.color = blended(emitter.color, emitter.end_color, <uint32_t>(spent * <float>256))
    look.angle = ZERO
    if emitter.spin[0] != ZERO or emitter.spin[1] != ZERO:
        look.angle = between(emitter.spin, share_in(look.whim, 1)) * age / <float>core.step_hz
        look.angle += TAU * share_in(look.whim, 2)
    return look


cdef inline void put_sprite(SpriteRow* sprite, const Emitter* emitter, const Look* look, int32_t texture) noexcept:
    cdef const FlatLook* flat = <const FlatLook*>&emitter.vectors[8]
    sprite.x, sprite.y, sprite.rotation = look.position.x, look.position.y, look.angle
    sprite.width, sprite.height, sprite.offset_x, sprite.offset_y = look.size, look.size, ZERO, ZERO
    sprite.color, sprite.layer, sprite.texture, sprite.entity = look.color, flat.layer, texture, NO_ENTITY
    memcpy(sprite.region, flat.region, sizeof(sprite.region))
    sprite.flags = emitter.is_round * SPRITE_CIRCLE | emitter.is_linear * SPRITE_LINEAR


cdef inline void put_instance(InstanceRow* row, const Emitter* emitter, const Look* look, int32_t texture) noexcept:
    cdef uint64_t word = mix(look.whim)
    cdef Vec axis = vec(share_in(word, 0) - HALF, share_in(word, 1) - HALF, share_in(word, 2) + UNIT)
    cdef float sine
    memset(row, 0, sizeof(InstanceRow))
    memcpy(row.pose.position, &look.position, sizeof(Vec))
    cos_sin(wrap_angle(look.angle * HALF), &row.pose.rotation[3], &sine)
    axis = scaled(unit(axis), sine)
    memcpy(row.pose.rotation, &axis, sizeof(Vec))
    row.local.rotation[3] = row.repeat[0] = row.repeat[1] = ONE
    row.scale[0] = row.scale[1] = row.scale[2] = look.size * HALF
    row.model = MODEL_SPHERE if emitter.is_round else MODEL_BOX
    row.color, row.texture, row.entity = look.color, texture, NO_ENTITY
    row.flags = emitter.has_region_or_is_unlit * INSTANCE_UNLIT | emitter.is_linear * INSTANCE_LINEAR


cdef inline const Rows* blocks_of(Core core) except NULL:
    return &(<Region>core.store.regions[BLOCKS[core.dimensions]]).rows


def paint_particles(Core core not None, sheet):
    cdef const Rows* blocks = blocks_of(core)
    cdef const Rows* emitters = (<Component>core.built_in["Emitter"]).rows
    cdef size_t row_size = sizeof(SpriteRow) if core.dimensions == 2 else sizeof(InstanceRow), used = 0
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, <size_t>blocks.count * LANES * row_size)
    cdef char* rows = PyBytes_AS_STRING(packed)
    cdef const Block* block
    cdef const Emitter* emitter
    cdef Look look
    cdef uint64_t last_texture = 0
    cdef uint32_t row, found
    cdef int32_t texture = -1, lane
    for row in range(blocks.count):
        block = <const Block*>row_at(blocks, row)
        found = emitter_row(&core.store.entities.rows, emitters, block)
        if not found:
            continue
        emitter = <const Emitter*>row_at(emitters, found - 1)
        if emitter.texture != last_texture:
            last_texture = emitter.texture
            texture = sheet.texture(core.store.text(last_texture)) if last_texture else -1
        for lane in range(LANES):
            if not block.living >> lane & 1:
                continue
            look = look_of(core, emitter, block, row, lane)
            if not (look.size > ZERO and <double>largest_part(look.position) <= core.limit):
                continue
            if core.dimensions == 2:
                put_sprite(<SpriteRow*>(rows + used), emitter, &look, texture)
            else:
                put_instance(<InstanceRow*>(rows + used), emitter, &look, texture)
            used += row_size
    (sheet.sprites if core.dimensions == 2 else sheet.instances).append(memoryview(packed)[:used])


def positions_of(Core core not None, uint32_t slot):
    """Packed float32 rows."""
    cdef const Rows* blocks = blocks_of(core)
    cdef uint64_t emitter = id_of(&core.store.entities.rows, slot) + 1
    cdef bytearray packed = bytearray()
    cdef const Block* block
    cdef Vec position
    cdef uint32_t row
    cdef int lane
    for row in range(blocks.count):
        block = <const Block*>row_at(blocks, row)
        for lane in range(LANES if block.emitter == emitter else 0):
            if block.living >> lane & 1:
                position = position_of(block, lane, core.dimensions)
                packed += (<char*>&position)[:core.dimensions * sizeof(float)]
    return packed
