"""An image to draw on, and the camera that it is seen through."""

from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from sparklight._raster.brush cimport SPARE_PIXELS
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode

cdef enum:
    LONGEST_SIDE = 8192

MAX_SIDE = LONGEST_SIDE


cdef Py_ssize_t pixel_count(int width, int height) except -1:
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise ValueError(f"an image cannot be {width}x{height}")
    return width * height + SPARE_PIXELS


def new_pixels(int width, int height, uint32_t background):
    """Rows of opaque RGBA in the colour 0xRRGGBB, followed by the spare room that a canvas needs."""
    cdef Py_ssize_t i, count = pixel_count(width, height)
    cdef unsigned char[4] channels = [background >> 16 & 255, background >> 8 & 255, background & 255, 255]
    cdef uint32_t pixel
    memcpy(&pixel, channels, 4)
    memory = PyByteArray_FromStringAndSize(NULL, 4 * count)
    cdef uint32_t *pixels = <uint32_t *>PyByteArray_AsString(memory)
    with nogil:
        for i in range(count):
            pixels[i] = pixel
    return memory


cdef View make_view(int width, int height, double x, double y, double zoom) noexcept nogil:
    # Tiles 0.1 wide do not quite meet in float32, and their edges often run through pixel centres. Sampling off
    # centre by a few float32 steps of the largest visible coordinate puts such a pixel on one side for both tiles.
    # The nudge's slope is irrational, so that it follows no edge at a round angle.
    cdef double reach = max(fabs(x), fabs(y)) * zoom + max(width, height) + 1024
    cdef View view
    view.nudge_x = clamp(reach / (1 << 22), 0, 0.25)
    view.nudge_y = view.nudge_x * 0.6180339887498949
    view.centre_column = 0.5 * (width - 1) - view.nudge_x
    view.centre_row = 0.5 * (height - 1) - view.nudge_y
    view.x, view.y, view.zoom, view.width, view.height = x, y, zoom, width, height
    return view


cdef class Canvas:
    """Draws into `pixels`, from `new_pixels`, with a paint module's kernel. For one thread at a time.

    `pixels` is None for a kernel that paints somewhere else.
    """

    def __cinit__(self, bytearray pixels, int width, int height, double x, double y, double zoom, paint):
        cdef Py_ssize_t size = 4 * pixel_count(width, height)
        if pixels is not None:
            if len(pixels) != size:
                raise ValueError(f"these are not the pixels of a {width}x{height} image")
            self.pixels = memoryview(pixels)  # While it lives, the memory cannot move.
            self.spans.pixels = <uint32_t *>PyByteArray_AsString(pixels)
        self.span_memory = bytearray(2 * height * sizeof(int32_t))
        self.spans.image_width = width
        self.spans.starts = <int32_t *>PyByteArray_AsString(self.span_memory)
        self.spans.ends = self.spans.starts + height
        self.paint = <Paint>PyCapsule_GetPointer(paint, "sparklight.paint")
        cdef uint64_t mode = enter_float_mode()
        self.view = make_view(width, height, x, y, zoom)
        leave_float_mode(mode)
