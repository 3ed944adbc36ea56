from sparklight._physics.d2.parts cimport Workshop
from sparklight._physics.d2.space cimport Space


cdef int repair_caches(Space* space, Workshop workshop, bint from_nothing) except -1
cdef str find_flaw(Space* space, Workshop workshop)
