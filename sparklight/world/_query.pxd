from sparklight._state.component cimport Component


cdef bytes owners_of(Component component)
