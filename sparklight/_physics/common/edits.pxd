from libc.stdint cimport uint32_t

from sparklight._state.memory cimport IndexList

from .parts cimport Workshop
from .space cimport Space


cdef int apply_edit(Space* space, Workshop workshop, uint32_t node, uint32_t effects) except -1 nogil
cdef int retire(Space* space, Workshop workshop, uint32_t node) except -1
cdef int wake_everything(Space* space) except -1 nogil
cdef int list_joints(Space* space, uint32_t node, IndexList* rows) except -1 nogil
