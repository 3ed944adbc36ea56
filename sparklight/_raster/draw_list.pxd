# The rows that renderers read. Each is a run of native-endian four-byte words with no padding.
# Lengths are world units, angles are radians, and colours are 0xRRGGBBAA.

from libc.stdint cimport int32_t, uint32_t


cdef enum SpriteFlag:
    SPRITE_CIRCLE = 1
    SPRITE_FLIP_X = 2
    SPRITE_FLIP_Y = 4
    SPRITE_LINEAR = 8
    SPRITE_TRANSPOSE = 16  # The texture's x and y trade places, before the flips, as in Tiled.


cdef struct SpriteRow:
    float x
    float y
    float rotation
    float width
    float height
    float offset_x  # the offset turns with the sprite
    float offset_y
    uint32_t color
    int32_t layer
    int32_t texture  # an index into the drawing's textures, or -1
    int32_t region[4]  # x, y, w, h in texels; w == 0 means the whole texture
    uint32_t flags
    uint32_t entity  # The slot of the entity that it moves with, or 0xFFFFFFFF.


cdef struct LineRow:
    float x0
    float y0
    float x1
    float y1
    float thickness  # in pixels, whatever the zoom
    uint32_t color


cdef struct PointRow:
    float x
    float y


cdef struct PolygonRow:
    uint32_t count  # its corners are the next `count` point rows, in either winding
    uint32_t color
