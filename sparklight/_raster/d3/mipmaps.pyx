"""A texture, and copies of it at half the size and so on, for surfaces that are far away."""

from cpython.bytearray cimport PyByteArray_AsString
from libc.stdint cimport int64_t, uint8_t

from sparklight._raster.d3.srgb cimport LIGHT_BITS, Srgb, srgb_tables
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode


cdef inline double overlap(int32_t texel, int32_t size, int32_t merged, int32_t merged_size) noexcept nogil:
    """How much of a texel lies under one of the next level, in units of 1 / `merged_size`."""
    return min(<int64_t>(texel + 1) * merged_size, <int64_t>(merged + 1) * size) - max(
        <int64_t>texel * merged_size, <int64_t>merged * size)


cdef void merge_texels(Level source, Level target, int32_t x, int32_t y) noexcept nogil:
    """The mean in linear light. Clear texels lend it no colour."""
    cdef const Srgb* srgb = srgb_tables()
    cdef double[4] sums = [0, 0, 0, 0]
    cdef double weight
    cdef const uint8_t* texel
    cdef int32_t row, column, i
    for row in range(2 * y, min(2 * y + 2 + source.height % 2, source.height)):
        for column in range(2 * x, min(2 * x + 2 + source.width % 2, source.width)):
            texel = <const uint8_t*>(source.texels + <size_t>row * source.width + column)
            weight = overlap(row, source.height, y, target.height) * overlap(column, source.width, x, target.width)
            weight *= texel[3]
            for i in range(3):
                sums[i] += weight * <double>srgb.to_linear[texel[i]]
            sums[3] += weight
    cdef uint8_t* merged = <uint8_t*>(target.texels + <size_t>y * target.width + x)
    for i in range(3 if sums[3] > 0 else 0):
        merged[i] = srgb.from_linear[<int32_t>(sums[i] / sums[3] * (1 << LIGHT_BITS))]
    merged[3] = <uint8_t>(sums[3] / (<double>source.width * source.height) + 0.5)


cdef class Mipmaps:
    def __cinit__(self, bytes rgba not None, int32_t width, int32_t height):
        if min(width, height) < 1 or len(rgba) != <int64_t>4 * width * height or len(rgba) > 1 << 30:
            raise ValueError("a texture's bytes do not match its size")
        cdef Level* levels = self.pyramid.levels
        cdef const uint8_t* channels = rgba
        cdef int32_t count = 1, level, x, y
        self.memory = [rgba]
        levels[0] = Level(<const uint32_t*>channels, width, height)
        while width > 1 or height > 1:
            width, height = max(width // 2, 1), max(height // 2, 1)
            self.memory.append(bytearray(4 * width * height))
            levels[count] = Level(<uint32_t*>PyByteArray_AsString(self.memory[count]), width, height)
            count += 1
        self.pyramid.count = count
        mode = enter_float_mode()
        with nogil:
            for x in range(levels[0].width * levels[0].height):
                self.pyramid.has_clear_texels |= channels[4 * x + 3] != 255
            for level in range(1, count):
                for y in range(levels[level].height):
                    for x in range(levels[level].width):
                        merge_texels(levels[level - 1], levels[level], x, y)
        leave_float_mode(mode)

    @property
    def levels(self):
        """The RGBA bytes, the width and the height of each, from the largest."""
        return [(bytes(rgba), self.pyramid.levels[i].width, self.pyramid.levels[i].height)
                for i, rgba in enumerate(self.memory)]

    @property
    def has_clear_texels(self):
        return self.pyramid.has_clear_texels
