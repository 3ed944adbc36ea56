"""Remembers how each entity moved in the last step, and takes draw-list rows part of the way back."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport sqrt
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from sparklight._core cimport Core
from sparklight._raster.d3.draw_list cimport InstanceRow, PoseRow
from sparklight._raster.draw_list cimport SpriteRow
from sparklight._state.memory cimport release, reserve
from sparklight._state.region cimport Rows, component_of
from sparklight._state.store cimport id_of
from sparklight.dmath cimport c_sin_cos

cdef double PI = 3.141592653589793


cdef struct Track:
    uint64_t entity  # One more than its id, or 0.
    PoseRow before  # In 2D, an angle is the first part of a rotation.
    PoseRow now
    double squared  # Of the distance between them.
    bint glides


cpdef bint is_teleport(double squared, double squared_before, double stride) noexcept:
    """A move is one if it is longer than a stride, and over three times as long as the move before."""
    return squared > stride * stride and squared > 9 * squared_before


cdef class Motion:
    cdef Track* tracks  # By slot.
    cdef uint32_t count, capacity

    def __dealloc__(self):
        release(self.tracks)

    def note(self, Core core not None, double stride):
        """Comes after each step. The caller holds the core."""
        cdef const Rows* entities = &core.store.entities.rows
        cdef bint is_flat = core.dimensions == 2
        cdef uint32_t position = core.transform.codec.layout.offsets["position"], slot
        cdef uint32_t rotation = core.transform.codec.layout.offsets["rotation"]
        cdef const uint8_t* transform
        cdef PoseRow pose
        reserve(&self.tracks, &self.capacity, entities.count, sizeof(Track))
        memset(&pose, 0, sizeof(PoseRow))
        for slot in range(entities.count):
            transform = <const uint8_t*>component_of(core.transform.rows, slot)
            if transform == NULL or slot >= self.count:
                memset(&self.tracks[slot], 0, sizeof(Track))
            if transform != NULL:
                memcpy(pose.position, transform + position, (2 if is_flat else 3) * sizeof(float))
                memcpy(pose.rotation, transform + rotation, (1 if is_flat else 4) * sizeof(float))
                follow(&self.tracks[slot], id_of(entities, slot) + 1, &pose, stride)
        self.count = entities.count

    def forget(self):
        self.count = 0

    def sprites_at(self, bytes rows not None, double share):
        """The SpriteRows as they were when this share of the last step had passed."""
        cdef bytes moved = PyBytes_FromStringAndSize(PyBytes_AS_STRING(rows), len(rows))
        cdef SpriteRow* row = <SpriteRow*>PyBytes_AS_STRING(moved)
        cdef size_t i
        for i in range(<size_t>len(moved) // sizeof(SpriteRow)):
            if row[i].entity < self.count and self.tracks[row[i].entity].glides:
                take_sprite_back(&row[i], &self.tracks[row[i].entity], 1 - share)
        return moved

    def instances_at(self, bytes rows not None, double share):
        """The same for InstanceRows."""
        cdef bytes moved = PyBytes_FromStringAndSize(PyBytes_AS_STRING(rows), len(rows))
        cdef InstanceRow* row = <InstanceRow*>PyBytes_AS_STRING(moved)
        cdef size_t i
        for i in range(<size_t>len(moved) // sizeof(InstanceRow)):
            if row[i].entity < self.count and self.tracks[row[i].entity].glides:
                take_pose_back(&row[i].pose, &self.tracks[row[i].entity], 1 - share)
        return moved


cdef inline double way_back(const Track* track, int axis) noexcept:
    return <double>track.before.position[axis] - <double>track.now.position[axis]


cdef void follow(Track* track, uint64_t entity, const PoseRow* pose, double stride) noexcept:
    cdef double squared = 0
    cdef int axis
    track.before = track.now if track.entity == entity else pose[0]
    track.now = pose[0]
    for axis in range(3):
        squared += way_back(track, axis) * way_back(track, axis)
    track.glides = (memcmp(&track.before, &track.now, sizeof(PoseRow)) != 0
                    and not is_teleport(squared, track.squared, stride))
    track.entity, track.squared = entity, squared


cdef void take_sprite_back(SpriteRow* row, const Track* track, double back) noexcept:
    """A row that does not face as its entity does, such as an upright label, only shifts."""
    cdef double x = <double>row.x - <double>track.now.position[0], y = <double>row.y - <double>track.now.position[1]
    cdef double turn = <double>track.before.rotation[0] - <double>track.now.rotation[0], sine, cosine
    if turn != 0 and row.rotation == track.now.rotation[0]:
        turn = back * (turn - 2 * PI if turn > PI else turn + 2 * PI if turn < -PI else turn)
        row.rotation = <float>(<double>row.rotation + turn)
        if x != 0 or y != 0:
            c_sin_cos(turn, &sine, &cosine)
            x, y = cosine * x - sine * y, sine * x + cosine * y
    row.x = <float>(<double>track.now.position[0] + back * way_back(track, 0) + x)
    row.y = <float>(<double>track.now.position[1] + back * way_back(track, 1) + y)


cdef void take_pose_back(PoseRow* pose, const Track* track, double back) noexcept:
    cdef double[4] blend
    cdef double agreement = 0, squared = 0, weight
    cdef int i
    for i in range(3):
        pose.position[i] = <float>(<double>pose.position[i] + back * way_back(track, i))
    if memcmp(pose.rotation, track.now.rotation, sizeof(pose.rotation)) != 0:
        return
    for i in range(4):
        agreement += <double>track.before.rotation[i] * <double>track.now.rotation[i]
    weight = back if agreement >= 0 else -back  # The short way round.
    for i in range(4):
        blend[i] = weight * <double>track.before.rotation[i] + (1 - back) * <double>track.now.rotation[i]
        squared += blend[i] * blend[i]
    for i in range(4):
        pose.rotation[i] = <float>(blend[i] / sqrt(squared))
