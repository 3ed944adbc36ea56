from libc.stdint cimport uint32_t

from sparklight._state.memory cimport IndexList
from sparklight._state.region cimport Rows

from .parent_rows cimport Placing
from .parts cimport Workshop
from .space cimport Space


cdef struct Kin:
    # Nodes, or 0. The order of siblings reaches no result.
    uint32_t parent
    uint32_t first_child
    uint32_t next
    uint32_t previous
    uint32_t mark


cdef struct Family:
    Rows* rows
    # From here on, all is cache or scratch.
    Kin* kin  # By node, as far as `carriers` goes.
    uint32_t kin_capacity
    IndexList carriers  # By node: the ancestor that has no parent, or 0.
    IndexList tops  # The nodes that have children and no parent, unless `is_stale`.
    bint is_stale
    Placing* before  # Where each of them was before the step.
    uint32_t before_capacity
    IndexList queue


cdef void family_release(Family* family) noexcept
cdef int relink_family(Family* family, Space* space) except -1
cdef int leave_family(Family* family, uint32_t node) except -1
cdef list descendants_of(Family* family, uint32_t node)
cdef bint descends_from(const Family* family, uint32_t node, uint32_t ancestor) noexcept
cdef int edit_in_family(Family* family, Space* space, Workshop workshop, uint32_t node, uint32_t effects) except -1
cdef int move_in_family(Family* family, Space* space, Workshop workshop, uint32_t node,
                        uint32_t effects) except -1 nogil
cdef int edit_all_in_family(Family* family, Space* space, Workshop workshop, list nodes, uint32_t effects) except -1
cdef int note_carriers(Family* family, const Space* space) except -1 nogil
cdef int follow_carriers(Family* family, Space* space, Workshop workshop) except -1 nogil
cdef str flaw_in_family(const Family* family, const Space* space)


cdef inline bint has_children(const Family* family, uint32_t node) noexcept:
    return node < family.carriers.count and family.kin[node].first_child != 0
