"""The commands that a world has been given from outside its steps, so that its state can be made again.

An entry is (frame, command, *arguments). Arguments are JSON values, but for two quicker forms that are tuples: ARRAY
with a dtype, a shape and bytes, and PATH with a JSON Pointer's parts.
"""

cimport cython

from sparklight._state.values cimport Reference, is_list, to_dict
from sparklight._state.vectors cimport Vector

import marshal
from array import array
from collections import OrderedDict, defaultdict, deque
from dataclasses import is_dataclass
from enum import Enum
from numbers import Real
from types import MappingProxyType

from sparklight._state.problems import Invalid
from sparklight._state.values import Keywords as _Keywords
from sparklight.jsonfile import MAX_DEPTH

ARRAY, PATH = "array", "path"
MOST_BYTES = 8 << 20

cdef enum:
    CHAPTER_BYTES = 1 << 14
    VALUE_BYTES = 16
    LONGEST_LIST = 1 << 20  # Past these, a snapshot is cheaper than a copy.
    MOST_BYTES_A_COPY = 1 << 28

cdef tuple PLAIN_CONTAINERS = (array, deque, defaultdict, OrderedDict, MappingProxyType)
cdef type Keywords = _Keywords
cdef int deepest = MAX_DEPTH
cdef size_t most_bytes = MOST_BYTES


class Unrecordable(Exception):
    """No JSON value is sure to do what this argument does."""


@cython.final
cdef class Journal:
    """Older entries are packed into chapters, which hide them from the garbage collector. Marks share both kinds.

    A `listener` is a recorder. It has a list `heard`, which gets every entry, and gives a mark its `place()`.
    """

    def __cinit__(self):
        self.chapters, self.recent, self.unsettled = (), [], {}

    def begin(self, origin):
        """Forgets all entries. `origin` says where the next ones start from."""
        self.origin, self.chapters, self.recent = origin, (), []
        self.sealed_bytes = self.recent_bytes = 0

    def listen(self, listener):
        self.listener, self.heard = listener, None if listener is None else listener.heard

    cpdef object copy(self, Context context, value, int depth=0):
        """As JSON values, with every float as it is. It runs no code of a user's own. Raises Unrecordable."""
        cdef type kind = type(value)
        self.recent_bytes += VALUE_BYTES
        if kind is float or kind is int or kind is bool or value is None:
            return value
        if kind is str:
            self.recent_bytes += len(<str>value)
            return value
        if depth > deepest or self.recent_bytes > MOST_BYTES_A_COPY:
            raise Unrecordable
        if kind is list or kind is tuple:
            if len(value) > LONGEST_LIST:
                raise Unrecordable
            return [self.copy(context, item, depth + 1) for item in value]
        if kind is dict:
            return {key_of(key): self.copy(context, item, depth + 1) for key, item in (<dict>value).items()}
        if isinstance(value, Vector):
            return self.copy(context, list(value), depth + 1)
        if isinstance(value, Keywords):
            return self.copy(context, to_dict(value), depth + 1)
        if kind.__module__ == "numpy" and getattr(value, "size", 0) > 16:
            is_packed = kind.__name__ == "ndarray" and value.dtype.kind in "biuf"
            # A broadcast array may stand for more than the machine's memory.
            if value.nbytes > MOST_BYTES_A_COPY or (value.size > LONGEST_LIST and not is_packed):
                raise Unrecordable
            if is_packed:
                self.recent_bytes += value.nbytes
                return ARRAY, value.dtype.str, value.shape, value.tobytes()
        return self.copy(context, simpler(context, value), depth + 1)

    cdef bint add(self, tuple entry) except -1:
        """Returns whether the journal is now full."""
        self.recent.append(entry)
        self.total += 1
        if self.heard is not None:
            self.heard.append(entry)
        self.recent_bytes += 2 * VALUE_BYTES
        if self.recent_bytes < CHAPTER_BYTES:
            return False
        chapter = marshal.dumps(self.recent)
        self.chapters, self.recent, self.recent_bytes = (*self.chapters, chapter), [], 0
        self.sealed_bytes += len(chapter)
        return self.sealed_bytes > most_bytes

    def extend(self, entries):
        """Takes those of an earlier life, which no listener hears."""
        heard, self.heard = self.heard, None
        for entry in entries:
            self.add(entry)
        self.heard = heard

    cpdef tuple mark(self):
        """The journal as it is now, for `go_back`. The last item is the listener's."""
        place = None if self.listener is None else self.listener.place()
        return self.origin, self.chapters, self.sealed_bytes, self.recent, len(self.recent), self.recent_bytes, place

    def go_back(self, tuple mark not None):
        self.origin, self.chapters, self.sealed_bytes, recent, count, self.recent_bytes, _ = mark
        self.recent = recent[:count]

    def entries(self):
        return [entry for chapter in self.chapters for entry in marshal.loads(chapter)] + self.recent


cdef str key_of(key):
    if isinstance(key, type) and hasattr(key, "__sparklight__"):
        return key.__name__
    if not isinstance(key, str):
        raise Unrecordable
    return str.__str__(key)


cdef object simpler(Context context, value):
    if isinstance(value, Reference):
        label = context.label((<Reference>value).id)
        if label is None:  # An entity that is gone means "none", where its name would be refused.
            raise Unrecordable
        return label
    if isinstance(value, Enum):
        if isinstance(value, Real) or (isinstance(value, str) and str.__str__(value) != value.name):
            raise Unrecordable  # It is its name in one field, and its value in another.
        return value.name
    if isinstance(value, str):
        return str.__str__(value)
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return value.tolist()
    is_ours = hasattr(type(value), "_given_fields") or type(value).__module__.startswith("sparklight.")
    if type(value) in PLAIN_CONTAINERS or is_ours or is_dataclass(type(value)) or hasattr(type(value), "_fields"):
        try:
            return list(value) if is_list(value) else to_dict(value)
        except Invalid:
            pass
    raise Unrecordable
