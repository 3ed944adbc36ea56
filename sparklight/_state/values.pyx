"""Turns what users pass (JSON, NumPy's values, vectors, enums, live views) into plain values, or raises Invalid."""

from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.float cimport DBL_MAX
from libc.stdint cimport int64_t

import json
from collections.abc import Mapping
from dataclasses import fields as fields_of
from dataclasses import is_dataclass
from enum import Enum
from numbers import Integral, Real

from sparklight._state.problems import Invalid, gathered, shown
from sparklight.jsonfile import MAX_DEPTH


cdef extern from "Python.h":
    ctypedef void* vectorcallfunc
    ctypedef struct CallableType "PyTypeObject":
        object (*tp_new)(CallableType* cls, PyObject* arguments, PyObject* keywords)
        vectorcallfunc tp_vectorcall
    Py_ssize_t PyVectorcall_NARGS(size_t flags)


cdef tuple NO_ARGUMENTS = ()
cdef double WHOLE_NUMBERS_END = 9007199254740992.0  # 2^53.
cdef int deepest = MAX_DEPTH
cdef object INT64_LEAST = -0x8000000000000000, INT64_MOST = 0x7FFFFFFFFFFFFFFF

# The json module's own compiled parts, without the Python that it puts around each call.
cdef object encode = json.encoder.c_make_encoder(
    None, None, json.encoder.encode_basestring, None, ":", ",", True, False, False
)
cdef object scan = json.JSONDecoder().scan_once


cdef class Reference:
    """The part of an entity that this layer knows."""


cdef class Keywords:
    """Keywords(**fields)\n--\n\nIt keeps what it is given. A subclass has `_keys`, and `_refuse(key)` for any other."""

    cdef readonly dict _given

    def __init__(self, **fields):
        take(self, fields)


cdef int take(Keywords self, dict fields) except -1:
    cdef dict keys = self._keys if fields else None
    for key in fields:
        if key not in keys:
            self._refuse(key)
    self._given = fields
    return 0


cdef object construct(PyObject* cls, PyObject* const* arguments, size_t flags, PyObject* names):
    if PyVectorcall_NARGS(flags):
        raise TypeError(f"{(<type>cls).__name__}() takes its fields by name only")
    cdef dict fields = {}
    cdef Py_ssize_t i
    for i in range(len(<tuple>names) if names else 0):
        fields[(<tuple>names)[i]] = <object>arguments[i]
    made = (<CallableType*>cls).tp_new(<CallableType*>cls, <PyObject*>NO_ARGUMENTS, NULL)
    take(<Keywords>made, fields)
    return made


def shorten_calls(type cls not None):
    """Lets a call of this subclass of Keywords skip `__new__` and `__init__`, which would each copy the keywords."""
    assert issubclass(cls, Keywords)
    (<CallableType*>cls).tp_vectorcall = <vectorcallfunc>construct


cdef inline bint is_truth(value):
    return value is True or value is False or type(value).__name__ in ("bool", "bool_")


cdef inline bint is_bare_array(value) except -1:
    """An array of no dimensions, such as a policy's one output, stands for the value in it."""
    return getattr(value, "ndim", None) == 0 and hasattr(value, "__len__") and hasattr(value, "item")


cpdef double to_number(value) except? -1:
    """A finite float."""
    cdef double number
    if type(value) is not float and type(value) is not int and (is_truth(value) or not isinstance(value, Real)):
        if is_bare_array(value):
            return to_number(value.item())
        raise Invalid(f"expected a number, not {shown(value)}")
    try:
        number = value
    except OverflowError:
        raise Invalid("the number is too large") from None
    if not -DBL_MAX <= number <= DBL_MAX:
        raise Invalid(f"expected a finite number, not {number}")
    return number


cpdef object to_integer(value, low, high):
    """An int from `low` to `high`. A float with no fraction counts."""
    if type(value) is not int:
        if is_truth(value) or not isinstance(value, Real):
            if is_bare_array(value):
                return to_integer(value.item(), low, high)
            raise Invalid(f"expected an integer, not {shown(value)}")
        if not isinstance(value, Integral) and not float(to_number(value)).is_integer():
            raise Invalid(f"expected an integer, not {value}")
        value = int(value)
    if not low <= value <= high:
        raise Invalid(f"expected an integer from {low} to {high}, not {shown(value)}")
    return value


def to_int64(value):
    return to_integer(value, INT64_LEAST, INT64_MOST)


cpdef bint to_bool(value) except -1:
    if not is_truth(value):
        if is_bare_array(value):
            return to_bool(value.item())
        raise Invalid(f"expected true or false, not {shown(value)}")
    return value


def to_action(value):
    """An action's value: a number, or a button's true or false."""
    if type(value) is not float and is_bare_array(value):
        value = value.item()
    return float(value) if is_truth(value) else to_number(value)


cpdef str to_text(value):
    cdef Py_ssize_t size
    if not isinstance(value, str):
        raise Invalid(f"expected a string, not {shown(value)}")
    try:
        PyUnicode_AsUTF8AndSize(value, &size)
    except UnicodeEncodeError:
        raise Invalid(f"{shown(value)} holds half of a surrogate pair") from None
    return value if type(value) is str else str.__str__(value)


cdef bint is_list(value) except -1:
    if type(value) is list or type(value) is tuple:
        return True
    if isinstance(value, (str, bytes, bytearray, dict, type)) or not hasattr(value, "__len__"):
        return False
    return not isinstance(value, Mapping) and hasattr(value, "__getitem__") and getattr(value, "ndim", 1) > 0


cpdef object to_list(value):
    """A list or tuple of the value's elements, which may be the value itself."""
    if type(value) is list or type(value) is tuple:
        return value
    if not is_list(value):
        raise Invalid(f"expected a list, not {shown(value)}")
    return list(value)


cpdef dict to_dict(value):
    """The keys and values of a mapping, a component or a dataclass. It may be the value itself."""
    if type(value) is dict:
        return value
    if isinstance(value, Keywords) and (<Keywords>value)._given is not None:
        return (<Keywords>value)._given
    if hasattr(type(value), "_given_fields"):
        return value._given_fields()
    declaration = getattr(value, "__sparklight__", None)
    if getattr(declaration, "cls", None) is type(value):  # A game's component: `fields_of` costs more than the rest.
        return {name: getattr(value, name) for name in declaration.field_names}
    if is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in fields_of(value)}
    if not isinstance(value, Mapping):
        raise Invalid(f"expected an object, not {shown(value)}")
    return dict(value)


cpdef object to_json(value, int depth=0):
    """A copy made of JSON's types, for a place `depth` levels down. JSON has one kind of number, so 2.0 becomes 2."""
    cdef double number
    if value is None or value is True or value is False:
        return value
    if type(value) is int:
        to_number(value)
        return value
    if type(value) is float:
        number = to_number(value)
        if -WHOLE_NUMBERS_END < number < WHOLE_NUMBERS_END and number == <double><int64_t>number:
            return <int64_t>number
        return value
    if type(value) is str:
        return to_text(value)
    if type(value) is dict or type(value) is list or type(value) is tuple:
        return container_to_json(value, depth + 1)
    return to_json(simplified(value), depth)


cdef object simplified(value):
    if isinstance(value, Reference):
        return value.name or f"#{value.id}"
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str):
        return to_text(value)
    if is_truth(value):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return to_number(value)
    if is_bare_array(value):
        return value.item()
    if is_list(value):
        return list(value)
    try:
        return to_dict(value)
    except Invalid:
        raise Invalid(f"expected a JSON value, not {shown(value)}") from None


cdef object container_to_json(value, int depth):
    if depth > deepest:
        raise Invalid(f"it is nested more than {MAX_DEPTH} levels deep, or contains itself", is_limit=True)
    cdef bint is_dict = type(value) is dict
    cdef list problems = []
    copy = {} if is_dict else [None] * len(value)
    for key, item in value.items() if is_dict else enumerate(value):
        try:
            if is_dict and not isinstance(key, str):
                raise Invalid(f"a key must be a string, not {shown(key)}")
            copy[to_text(key) if is_dict else key] = to_json(item, depth)
        except Invalid as bad:
            if bad.problems[0].is_limit:  # A value that contains itself twice has too many paths to try.
                raise
            problems += bad.under(key)
    if problems:
        raise gathered(problems)
    return copy


cpdef str json_text(value):
    """The one text of a plain JSON value."""
    return repr(value) if type(value) is int or type(value) is float else "".join(encode(value, 0))


cpdef object json_value(str text):
    """The reverse of `json_text`."""
    try:
        return scan(text, 0)[0]
    except StopIteration:
        raise ValueError("the text is not JSON") from None
