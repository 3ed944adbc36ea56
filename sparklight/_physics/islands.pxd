from libc.stdint cimport uint8_t, uint32_t

from sparklight._physics.graph cimport Graph
from sparklight._state.memory cimport IndexList


cdef int wake_island(Graph* graph, uint32_t node, IndexList* woken) except -1 nogil
cdef int find_resting(const Graph* graph, uint8_t* is_idle, IndexList* parents, IndexList* resting) except -1 nogil
