"""Fills the draw list's sprite rows from the Sprite and Transform components."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from sparklight._core cimport Core
from sparklight._raster.draw_list cimport SPRITE_CIRCLE, SPRITE_FLIP_X, SPRITE_FLIP_Y, SPRITE_LINEAR, SpriteRow
from sparklight._state.component cimport Component
from sparklight._state.region cimport component_of
from sparklight.world._query cimport owners_of

from sparklight.world.layouts import SPRITE


cdef struct Sprite:  # A row of layouts.SPRITE.
    uint32_t owner
    uint32_t color
    uint64_t texture
    float size[2]
    float offset[2]
    int32_t region[4]
    int32_t layer
    uint8_t is_circle
    uint8_t is_linear
    uint8_t flip_x
    uint8_t flip_y
    uint8_t visible
    uint8_t has_region


assert SPRITE.row_size == sizeof(Sprite)


def sprite_rows(Core core not None, Component sprites not None):
    """The visible sprites, packed, in entity order, and the names of their textures. The caller holds the core."""
    assert sprites.codec.layout is SPRITE
    cdef uint32_t position = core.transform.codec.layout.offsets["position"]
    cdef uint32_t rotation = core.transform.codec.layout.offsets["rotation"], i, slot
    cdef dict textures = {}
    cdef bytes owners = owners_of(sprites)
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, len(owners) // 8 * sizeof(SpriteRow))
    cdef SpriteRow* first = <SpriteRow*>PyBytes_AS_STRING(packed)
    cdef SpriteRow* row = first
    cdef const Sprite* sprite
    cdef const uint8_t* transform
    for i in range(len(owners) // 8):
        slot = (<uint64_t*>PyBytes_AS_STRING(owners))[i]
        sprite = <const Sprite*>component_of(sprites.rows, slot)
        if not sprite.visible:
            continue
        transform = <const uint8_t*>component_of(core.transform.rows, slot)
        memcpy(&row.x, transform + position, 2 * sizeof(float))
        memcpy(&row.rotation, transform + rotation, sizeof(float))
        row.width, row.height = sprite.size[0], sprite.size[1]
        row.offset_x, row.offset_y = sprite.offset[0], sprite.offset[1]
        row.color, row.layer, row.entity = sprite.color, sprite.layer, slot
        row.texture = textures.setdefault(sprite.texture, len(textures)) if sprite.texture else -1
        memcpy(row.region, sprite.region, sizeof(row.region))
        row.flags = (sprite.is_circle * SPRITE_CIRCLE | sprite.is_linear * SPRITE_LINEAR
                     | sprite.flip_x * SPRITE_FLIP_X | sprite.flip_y * SPRITE_FLIP_Y)
        row += 1
    return packed[:(row - first) * sizeof(SpriteRow)], [core.store.text(handle) for handle in textures]
