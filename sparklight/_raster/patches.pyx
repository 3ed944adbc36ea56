"""A paint kernel that paints nothing, and lists its work as instances for a GPU.

A GPU's own coverage, in float32 on a grid of its choosing, would put some pixels on the other side of an edge.
"""

from cpython.bytearray cimport PyByteArray_AsString
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport free, realloc

from sparklight._raster.brush cimport Brush, Spans, TexelAxis
from sparklight._raster.canvas cimport Canvas


cdef enum:
    BAND_ROWS = 32  # A slanted shape is cut into bands, since its whole box could be nearly empty.
    MOST_ITEMS = 1 << 28


cdef enum Style:
    PLAIN
    NEAREST
    LINEAR


cdef struct Patch:
    # render/gl/shaders/patch.vertex.glsl reads these.
    uint16_t left
    uint16_t top
    uint16_t right
    uint16_t bottom
    uint16_t anchor[2]  # The pixel at which `u` and `v` are at their origins.
    uint16_t corner[2]  # The texel of its page that they count from.
    uint32_t color
    uint32_t style
    int32_t first_span  # Of its top row, or -1 if it fills its box.
    uint32_t unused
    TexelAxis u
    TexelAxis v
    uint64_t texels  # The address of the corner's texel.


cdef struct Span:
    uint16_t start
    uint16_t end


cdef struct List:
    void *items
    size_t count
    size_t capacity


cdef struct Record:
    List patches
    List spans
    bint is_full


cdef struct Place:
    # Where the texture at an address lies among the GPU's pages.
    uint64_t address
    uint32_t width
    int32_t page
    uint32_t x
    uint32_t y


cdef inline void *extend(List *array, size_t count, size_t item_size) noexcept nogil:
    """The first of the new items, or NULL if there is no room."""
    cdef size_t needed = array.count + count
    cdef void *items = array.items
    if needed > array.capacity:
        items = realloc(items, 2 * needed * item_size) if needed <= MOST_ITEMS // item_size else NULL
        if items == NULL:
            return NULL
        array.items, array.capacity = items, 2 * needed
    array.count = needed
    return <char *>items + (needed - count) * item_size


cdef inline bint is_box(const Spans *spans) noexcept nogil:
    cdef int32_t row, differences = 0
    for row in range(1, spans.count):
        differences |= spans.starts[row] ^ spans.starts[0] | spans.ends[row] ^ spans.ends[0]
    return differences == 0


cdef inline bint add_band(
    const Spans *spans, const Brush *brush, int32_t first, int32_t end, bint fills
) noexcept nogil:
    cdef Record *record = <Record *>spans.pixels
    cdef int32_t row, left = spans.image_width, right = 0
    for row in range(first, first + 1 if fills else end):
        if spans.starts[row] < spans.ends[row]:
            left, right = min(left, spans.starts[row]), max(right, spans.ends[row])
    if left >= right:
        return True
    cdef Patch *patch = <Patch *>extend(&record.patches, 1, sizeof(Patch))
    if patch == NULL:
        return False
    patch.left, patch.top, patch.right, patch.bottom = left, spans.top + first, right, spans.top + end
    patch.anchor[0], patch.anchor[1], patch.corner[0], patch.corner[1] = brush.left, spans.top, 0, 0
    patch.color, patch.u, patch.v, patch.texels = brush.color, brush.u, brush.v, <uintptr_t>brush.texels
    patch.style = PLAIN if brush.texels == NULL else LINEAR if brush.linear else NEAREST
    patch.first_span = -1 if fills else <int32_t>record.spans.count
    if fills:
        return True
    cdef Span *rows = <Span *>extend(&record.spans, end - first, sizeof(Span))
    if rows == NULL:
        return False
    for row in range(first, end):
        rows[row - first] = Span(spans.starts[row], spans.ends[row])
    return True


cdef void paint(const Spans *spans, const Brush *brush) noexcept nogil:
    cdef Record *record = <Record *>spans.pixels
    cdef bint fills = is_box(spans)
    cdef int32_t first = 0, end
    while first < spans.count and not record.is_full:
        end = spans.count if fills else min(first + BAND_ROWS, spans.count)
        record.is_full, first = not add_band(spans, brush, first, end, fills), end


cdef inline const Place *place_of(const Place *places, size_t count, uint64_t address) noexcept nogil:
    """The last that starts at or before the address."""
    cdef size_t half
    while count > 1:
        half = count // 2
        places += half if places[half].address <= address else 0
        count -= half
    return places


cdef class Patches:
    """What was painted on its canvases, in order."""

    cdef Record record
    cdef int width
    cdef int height

    def __cinit__(self, int width, int height):
        self.width, self.height = width, height

    def __dealloc__(self):
        free(self.record.patches.items)
        free(self.record.spans.items)

    def canvas(self, camera):
        kernel = PyCapsule_New(<void *>paint, "sparklight.paint", NULL)
        cdef Canvas canvas = Canvas(None, self.width, self.height, *camera, kernel)
        canvas.pixels, canvas.spans.pixels = self, <uint32_t *>&self.record
        return canvas

    def locate(self, places):
        """Takes (RGBA bytes, width, page, x, y) for each texture. Gives the first row and the page of each batch.

        A batch with no textures has the page -1. MemoryError if the lists outgrew their limit.
        """
        if self.record.is_full:
            raise MemoryError()
        known = sorted([(<uintptr_t><const char *>rgba, *rest) for rgba, *rest in places])
        memory = bytearray(len(known) * sizeof(Place))
        cdef Place *table = <Place *>PyByteArray_AsString(memory)
        cdef size_t i, count = len(known)
        for i in range(count):
            table[i].address, table[i].width, table[i].page, table[i].x, table[i].y = known[i]
        cdef Patch *patch
        cdef const Place *place
        cdef uint32_t texel
        cdef int32_t page = -1
        batches = [(0, page)]
        for i in range(self.record.patches.count if count else 0):
            patch = <Patch *>self.record.patches.items + i
            if patch.style == PLAIN:
                continue
            place = place_of(table, count, patch.texels)
            texel = (patch.texels - place.address) // 4
            patch.corner[0], patch.corner[1] = place.x + texel % place.width, place.y + texel // place.width
            if place.page != page:
                batches.append((i, place.page) if page >= 0 else (batches.pop()[0], place.page))
                page = place.page
        return batches

    @property
    def rows(self):
        return (<char *>self.record.patches.items)[:self.record.patches.count * sizeof(Patch)]

    @property
    def spans(self):
        return (<char *>self.record.spans.items)[:self.record.spans.count * sizeof(Span)]
