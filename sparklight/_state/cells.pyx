"""One field of a row: converts and checks a user's value into its bytes, and reads them back as JSON."""

from libc.float cimport FLT_MAX, FLT_MIN
from libc.stdint cimport int32_t, uint16_t
from libc.string cimport memcpy

from sparklight._state.floats cimport shortest, wrap_angle
from sparklight._state.outlines cimport past_limit, to_heights, to_points, to_triangles
from sparklight._state.store cimport entity_at, id_of, slot_of
from sparklight._state.values cimport (
    Reference,
    is_list,
    json_text,
    json_value,
    to_bool,
    to_integer,
    to_json,
    to_number,
    to_text,
)
from sparklight._state.vectors cimport Vector
from sparklight.dmath cimport c_sqrt

from enum import Enum
from numbers import Real

from sparklight._state.counterparts import foreign_choice, foreign_size
from sparklight._state.fields import Access, Checked, Kind, Rule
from sparklight._state.problems import Invalid, gathered, hint, respellings, shown


cdef object POSITIVE = Rule.POSITIVE, NOT_NEGATIVE = Rule.NOT_NEGATIVE, COORDINATE = Rule.COORDINATE
cdef object EXTENT = Rule.EXTENT, SPAN = Rule.SPAN, ANGLE = Rule.ANGLE, DIRECTION = Rule.DIRECTION
cdef object ORDERED = Rule.ORDERED, POINTS = Rule.POINTS, RECTANGLE = Rule.RECTANGLE, PATH = Rule.PATH
cdef object POINTS_3D = Rule.POINTS_3D, TRIANGLES = Rule.TRIANGLES, HEIGHTS = Rule.HEIGHTS
cdef object QUATERNION = Rule.QUATERNION

# How far a quaternion's squared length may be from 1: to be left as it is, to be stored, and to be normalised.
cdef double ROUNDING = 1e-6, DRIFT = 1e-3, NEARLY = 0.2

assert KIND_JSON == Kind.JSON


cdef int64_t parse_id(str text) except -2:
    """The id in a text such as "#12", or −1 if it is a name. Digits that are no id give one that nothing has."""
    if len(text) < 2 or text[0] != "#" or not (text.isascii() and text[1:].isdigit()):
        return -1
    return int(text[1:]) if len(text) < 19 else 1LL << 62


cdef class Context:
    """What values are converted against: a store's entities and texts, and the limit on coordinates."""

    cpdef int64_t find(self, who) except -2:
        """The slot of the living entity that a name, "#id" or entity stands for, or −1."""
        if isinstance(who, Reference):
            return slot_of(&self.store.entities.rows, (<Reference>who).id)
        if not isinstance(who, str):
            raise Invalid(f'expected an entity, its name or "#id", not {shown(who)}')
        cdef str text = to_text(who)
        cdef int64_t entity_id = parse_id(text)
        if entity_id >= 0:
            return slot_of(&self.store.entities.rows, entity_id)
        cdef int64_t slot = self.store.find(text)
        if slot < 0 and not text.isascii():
            for spelling in respellings(text):
                slot = max(slot, self.store.find(spelling))
        return slot

    cpdef str absence(self, who):
        """Says why `find` found nothing."""
        if isinstance(who, Reference):
            return f"the entity {shown(to_json(who))} has been removed"
        count = min(self.store.entities.rows.count, 2001)
        names = [self.store.text(entity_at(&self.store.entities.rows, slot).name) for slot in range(count)]
        return f"there is no entity {shown(who)}{hint(who, filter(None, names))}"

    cpdef object reference(self, who):
        """The id to store for an entity. None, and an entity that is gone, give None; an unknown name is refused."""
        cdef int64_t slot = -1 if who is None else self.find(who)
        if slot < 0 and isinstance(who, str):
            raise Invalid(self.absence(who))
        return None if slot < 0 else id_of(&self.store.entities.rows, slot)

    cpdef str label(self, uint64_t entity_id):
        """The entity's name, or "#id", or None if it is gone."""
        cdef int64_t slot = slot_of(&self.store.entities.rows, entity_id)
        if slot < 0:
            return None
        return self.store.text(entity_at(&self.store.entities.rows, slot).name) or f"#{entity_id}"


cdef uint32_t parse_color(value) except? 0:
    digits = value[1:] if isinstance(value, str) and value[:1] == "#" else ""
    if len(digits) not in (3, 4, 6, 8) or digits.strip("0123456789abcdefABCDEF"):
        raise Invalid(f'expected a colour such as "#ff8800" or "#ff880080", not {shown(value)}')
    if len(digits) < 6:
        digits = "".join([digit * 2 for digit in digits])
    return int(digits.ljust(8, "f"), 16)


cdef inline double square_length(const float* parts) noexcept:
    cdef double x = parts[0], y = parts[1], z = parts[2], w = parts[3]
    return x * x + y * y + z * z + w * w


cdef int check_quaternion(const float* parts) except -1:
    cdef double square = square_length(parts)
    if square == 0:
        raise Invalid("a quaternion cannot be zero; [0, 0, 0, 1] is no rotation at all")
    if not 1 - DRIFT < square < 1 + DRIFT:
        raise Invalid(f"a quaternion [x, y, z, w] must have a length near 1, and this one's is {c_sqrt(square):.4g}")
    return 0


cdef inline double number_at(CellKind kind, const uint8_t* source, uint32_t index) noexcept:
    if kind == KIND_F32:
        return (<const float*>source)[index]
    if kind == KIND_F64:
        return (<const double*>source)[index]
    if kind == KIND_I32:
        return (<const int32_t*>source)[index]
    if kind == KIND_U32:
        return (<const uint32_t*>source)[index]
    if kind == KIND_U16:
        return (<const uint16_t*>source)[index]
    return source[index] if kind == KIND_U8 else <double>(<const int64_t*>source)[index]


cdef class Cell:
    """A field, compiled. It belongs to a layout and to no world. Its methods take the address of the field's bytes."""

    def __init__(self, layout, field):
        self.layout, self.field, self.kind, self.rule, self.form = layout, field, field.kind, field.rule, field.form
        self.offset, self.count, self.width = layout.offsets[field.name], field.count, field.width
        self.size, self.effects = self.count * self.width, field.effects
        assert self.size <= 8 * CELL_WORDS, field.name
        self.required, self.computed, self.read_only = field.required, field.computed, field.access is Access.READ
        self.is_coordinate = self.rule in (COORDINATE, EXTENT, SPAN)
        self.indices = {name: index for index, name in enumerate(field.choices)}
        bits = int(self.width * 8)
        self.low = -(1 << bits - 1) if self.kind in (KIND_I32, KIND_I64) else 0
        self.high = self.low + (1 << bits) - 1

        group, _, self.key = field.name.rpartition("/")
        self.group, self.gate = group or None, -1
        self.flag = layout.offsets[field.given] if field.given else -1
        if group:  # The flag of an object's first key is the object's own.
            first = [each for each in layout.fields.values() if each.name.startswith(f"{group}/")][0]
            self.gate = layout.offsets[first.given]
            self.flag = -1 if self.flag == self.gate else self.flag
        choices = layout.fields[layout.variant].choices if field.only else ()
        self.variants = sum([1 << choices.index(name) for name in field.only]) or ~0ULL
        self.nullable = (
            self.flag >= 0
            or self.kind == KIND_ENTITY
            or (self.kind == KIND_TEXT and field.default is None and not self.required)
            or (self.form is not None and self.form.nullable)
        )

    cdef int write(self, Context context, uint8_t* target, value) except -1:
        """Converts a value, without applying the field's rule. On failure the target may be half written."""
        cdef uint32_t i
        cdef list problems = None
        if self.count == 1:
            if self.kind == KIND_F32 and type(value) is not float and type(value) is not int and is_list(value):
                raise self.wrong_size(value)
            return self.write_element(context, target, value)
        if isinstance(value, Vector) and (<Vector>value).size == <int>self.count and KIND_F32 <= self.kind <= KIND_F64:
            for i in range(self.count):
                self.write_number(target + i * self.width, (<Vector>value).parts[i])
            return 0
        # Converting one item may run code that shortens a list.
        cdef tuple items = value if type(value) is tuple else tuple(value) if is_list(value) else None
        if items is None or len(items) != self.count:
            raise self.wrong_size(value)
        for i in range(self.count):
            try:
                item = items[i]
                if type(item) is float and KIND_F32 <= self.kind <= KIND_F64:
                    self.write_number(target + i * self.width, item)
                else:
                    self.write_element(context, target + i * self.width, item)
            except Invalid as bad:
                problems = (problems or []) + bad.under(i)
        if problems:
            raise gathered(problems)
        self.settle(target)
        return 0

    cdef object wrong_size(self, value):
        size = len(value) if is_list(value) else None
        is_numeric = size is not None or isinstance(value, Real) and not isinstance(value, bool)
        if is_numeric and (message := foreign_size(self.layout, self.field, size)):
            return Invalid(message)
        if self.count == 1:
            return Invalid(f"expected a number, not {shown(value)}")
        if self.rule is QUATERNION:
            advice = "; sl.Quat.from_euler(yaw, pitch, roll) makes one from radians" if size == 3 else ""
            return Invalid(f"expected a quaternion [x, y, z, w], not {shown(value)}{advice}")
        if size is None:
            return Invalid(f"expected a list, not {shown(value)}")
        return Invalid(f"expected a list of {self.count} numbers, not of {size}")

    cdef void settle(self, uint8_t* target) noexcept:
        """Follows the write of a field's last element. A second call changes nothing."""
        if self.rule is not QUATERNION:
            return
        cdef float* parts = <float*>target
        cdef double square = square_length(parts)
        cdef int i
        if ROUNDING < abs(square - 1) <= NEARLY:
            for i in range(4):
                parts[i] = <float>(<double>parts[i] / c_sqrt(square))

    cdef int write_number(self, uint8_t* target, double number) except -1:
        if number - number != 0:
            raise Invalid(f"expected a finite number, not {number}")
        if self.rule is ANGLE:
            number = wrap_angle(number)
        if self.kind == KIND_F64:
            (<double*>target)[0] = number
        elif not -<double>FLT_MAX <= number <= <double>FLT_MAX:
            raise Invalid(f"{number} is too large for a float32", is_limit=self.is_coordinate)
        elif 0 < number < <double>FLT_MIN and (self.rule is POSITIVE or self.rule is EXTENT):
            raise Invalid(f"{number} is too small for a float32, and it must be positive")
        else:
            (<float*>target)[0] = <float>number
        return 0

    cdef int write_element(self, Context context, uint8_t* target, value) except -1:
        cdef CellKind kind = self.kind
        if kind == KIND_F32 or kind == KIND_F64:
            self.write_number(target, to_number(value))
        elif kind == KIND_BOOL:
            target[0] = to_bool(value)
        elif kind == KIND_ENUM:
            name = value if type(value) is str or not isinstance(value, Enum) else value._name_
            if not isinstance(name, str) or name not in self.indices:
                options = ", ".join(map(shown, self.indices))
                expected = f"expected one of {options}, not {shown(name)}{hint(name, self.indices)}"
                raise Invalid(foreign_choice(self.layout, self.field, name) or expected)
            target[0] = self.indices[name]
        elif kind == KIND_COLOR:
            (<uint32_t*>target)[0] = parse_color(value)
        elif kind == KIND_ENTITY:
            entity_id = context.reference(value)
            if entity_id is None and value is not None and self.effects:  # Physics would take it for "no entity".
                raise Invalid(context.absence(value))
            (<uint64_t*>target)[0] = 0 if entity_id is None else entity_id + 1
        elif kind == KIND_TEXT or kind == KIND_JSON:
            text = self.stored_text(context, value)
            (<uint64_t*>target)[0] = 0 if text is None else context.store.intern(text)
        elif kind == KIND_I64:
            (<int64_t*>target)[0] = to_integer(value, self.low, self.high)
        elif kind == KIND_U64:
            (<uint64_t*>target)[0] = to_integer(value, self.low, self.high)
        elif kind == KIND_U8:
            target[0] = to_integer(value, self.low, self.high)
        elif kind == KIND_U16:
            (<uint16_t*>target)[0] = to_integer(value, self.low, self.high)
        else:
            (<uint32_t*>target)[0] = <uint32_t><int64_t>to_integer(value, self.low, self.high)
        return 0

    cdef str stored_text(self, Context context, value):
        if self.form is not None:
            return self.form.pack(value, context)
        if type(value) is Checked:
            return value.text
        if self.rule is POINTS or self.rule is POINTS_3D:
            return json_text(to_points(value, 2 if self.rule is POINTS else 3, context.limit, self.layout, self.field))
        if self.rule is HEIGHTS:
            return json_text(to_heights(value, context.limit))
        if self.kind == KIND_JSON:
            return json_text(to_triangles(value) if self.rule is TRIANGLES else to_json(value))
        if value is None and self.nullable:
            return None
        return to_text(value).replace("\\", "/") if self.rule is PATH else to_text(value)

    cdef int check(self, Context context, const uint8_t* source) except -1:
        """Applies the field's rule to what `write` made."""
        cdef uint32_t i, zeros = 0
        cdef double number
        rule = self.rule
        if rule is None or self.kind >= KIND_COLOR:
            return 0
        if rule is QUATERNION:
            return check_quaternion(<const float*>source)
        for i in range(self.count):
            number = number_at(self.kind, source, i)
            zeros += number == 0
            if self.is_coordinate and not -context.limit <= number <= context.limit:
                bad = past_limit(context.limit, number)
            elif number <= 0 and (rule is POSITIVE or rule is EXTENT or (rule is RECTANGLE and i >= 2)):
                bad = Invalid(f"it must be positive, not {number:g}")
            elif number < 0 and (rule is NOT_NEGATIVE or rule is SPAN or rule is RECTANGLE):
                bad = Invalid(f"it must be 0 or more, not {number:g}")
            elif rule is ANGLE and wrap_angle(number) != number:
                bad = Invalid(f"it must be within −π..π, not {number:g}")
            else:
                continue
            raise gathered(bad.under(i)) if self.count > 1 else bad
        if rule is DIRECTION and zeros == self.count:
            raise Invalid("a direction cannot be zero")
        if rule is ORDERED and number_at(self.kind, source, 0) > number_at(self.kind, source, 1):
            raise Invalid(f"expected [low, high] in that order, not {self.read(context, source)}")
        return 0

    cdef object read(self, Context context, const uint8_t* source):
        cdef uint64_t[CELL_WORDS] copy
        cdef uint32_t i
        if self.count == 1:
            return self.read_element(context, source)
        memcpy(copy, source, self.size)  # Making a list can run a finalizer, which could move the row.
        return [self.read_element(context, <uint8_t*>copy + i * self.width) for i in range(self.count)]

    cdef object read_element(self, Context context, const uint8_t* source):
        cdef CellKind kind = self.kind
        if kind == KIND_F32:
            return shortest((<const float*>source)[0])
        if kind == KIND_F64:
            return (<const double*>source)[0]
        if kind == KIND_BOOL:
            return source[0] != 0
        if kind == KIND_ENUM:
            return self.field.choices[source[0]]
        if kind == KIND_I64:
            return (<const int64_t*>source)[0]
        if kind == KIND_COLOR:
            return f"#{(<const uint32_t*>source)[0]:08x}".removesuffix("ff")
        if kind <= KIND_U32:
            return <int64_t>number_at(kind, source, 0)
        cdef uint64_t word = (<const uint64_t*>source)[0]
        if kind == KIND_U64:
            return word
        if not word:
            return None
        if kind == KIND_ENTITY:
            return context.label(word - 1)
        text = context.store.text(word)
        if kind == KIND_TEXT:
            return text
        return json_value(text) if self.form is None else self.form.unpack(text, context)
