from sparklight._core cimport Core


cpdef object get(Core core, path, general)
