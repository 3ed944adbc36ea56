"""What the standard library's JSON parser does not say about a text."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize


cdef enum:
    MANY_DIGITS = 200  # With fewer, and an exponent of at most two, a number is finite.


cdef inline bint is_digit(char byte) noexcept:
    return c"0" <= byte <= c"9"


@cython.final
cdef class Survey:
    """One pass over a text, which may be no JSON at all."""

    cdef readonly Py_ssize_t depth
    cdef readonly Py_ssize_t missing_keys  # Those in the text, less those of the objects given to `note`.
    cdef readonly bint is_doubtful  # It may have a number that is not finite, or half of a surrogate pair.

    def __cinit__(self, str text not None):
        cdef Py_ssize_t size, depth = 0
        cdef const char* at = PyUnicode_AsUTF8AndSize(text, &size)  # It ends with a zero byte.
        cdef const char* end = at + size
        while at < end:
            if at[0] == c'"':
                at = self.skip_string(at + 1, end)
            elif is_digit(at[0]):
                at = self.skip_digits(at)
            else:
                if at[0] == c"[" or at[0] == c"{":
                    depth += 1
                    self.depth = max(self.depth, depth)
                elif at[0] == c"]" or at[0] == c"}":
                    depth -= depth > 0
                self.missing_keys += at[0] == c":"
                at += 1

    cdef inline const char* skip_string(self, const char* at, const char* end) noexcept:
        while at < end and at[0] != c'"':
            if at[0] == c"\\" and at + 1 < end:
                self.is_doubtful |= at[1] == c"u" and (at[2] == c"d" or at[2] == c"D")
                at += 1
            at += 1
        return at + (at < end)

    cdef inline const char* skip_digits(self, const char* start) noexcept:
        cdef const char* at = start
        cdef const char* exponent
        while is_digit(at[0]):
            at += 1
        self.is_doubtful |= at - start >= MANY_DIGITS
        if at[0] == c"e" or at[0] == c"E":
            exponent = at + 1 + (at[1] == c"+")
            self.is_doubtful |= is_digit(exponent[0]) and is_digit(exponent[1]) and is_digit(exponent[2])
        return at

    def note(self, dict parsed not None):
        """An `object_hook`."""
        self.missing_keys -= len(parsed)
        return parsed
