"""A whole row: turns the object that users write into its bytes, with every problem listed, and back."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memset

from sparklight._state.cells cimport CELL_WORDS, KIND_ENTITY, KIND_JSON, KIND_TEXT
from sparklight._state.values cimport json_value, to_dict

from sparklight._state.counterparts import unknown_field
from sparklight._state.fields import Access, Checked, Rule
from sparklight._state.problems import Invalid, gathered, unknown


cdef object ABSENT = object(), COORDINATE = Rule.COORDINATE


cdef inline void clear(Cell cell, uint8_t* row) noexcept:
    memset(row + cell.offset, 0, cell.size)
    if cell.flag >= 0:
        row[cell.flag] = False


cdef inline bint is_preset(Cell cell) noexcept:
    """Whether a new row has all that it needs for a field that is left out."""
    return cell.kind < KIND_TEXT and not cell.required


cdef class Codec:
    """A layout, compiled. It belongs to no world. Rows come and go as bytes, so nothing here writes state."""

    def __init__(self, layout):
        cdef Cell cell
        self.layout, self.row_size = layout, layout.row_size
        self.order = [Cell(layout, field) for field in layout.fields.values() if field.access is not Access.HIDDEN]
        self.cells, self.keys, self.groups = {}, {}, {}
        self.defaults = PyBytes_FromStringAndSize(NULL, self.row_size)
        cdef uint8_t* row = <uint8_t*>PyBytes_AS_STRING(self.defaults)
        memset(row, 0, self.row_size)
        for cell in self.order:
            self.cells[cell.field.name] = cell
            self.keys.setdefault(cell.group or cell.key, cell)
            if cell.group:
                self.groups.setdefault(cell.group, []).append(cell.key)
            self.effects |= cell.effects
            if cell.field.default is not None and cell.kind < KIND_ENTITY:
                try:
                    cell.write(None, row + cell.offset, cell.field.default)
                except Invalid as bad:
                    raise gathered(bad.under(cell.key)) from None
        self.variant = self.cells.get(layout.variant)
        self.read_only = frozenset([key for key, cell in self.keys.items() if cell.read_only])

    cpdef dict decode(self, Context context, bytes row, bint given_only=False):
        """The row as users see it. With `given_only`, what the engine has computed reads as null."""
        cdef const uint8_t* data = <const uint8_t*>PyBytes_AS_STRING(row)
        cdef dict values = {}
        cdef Cell cell
        for cell in self.order:
            if not belongs(self, cell, data):
                continue
            is_null = not has_value(self, cell, data) or (given_only and cell.computed and not data[cell.flag])
            value = None if is_null else cell.read(context, data + cell.offset)
            if cell.group is None:
                values[cell.key] = value
            elif data[cell.gate]:
                values.setdefault(cell.group, {})[cell.key] = value
            else:
                values[cell.group] = None
        return values

    def draft(self, Context context not None, bytes row not None):
        """The same, with each outline as a `Checked` text."""
        cdef bytes bare = PyBytes_FromStringAndSize(PyBytes_AS_STRING(row), self.row_size)
        cdef uint8_t* data = <uint8_t*>PyBytes_AS_STRING(bare)
        cdef dict outlines = {}
        cdef Cell cell
        for cell in self.order:
            if cell.kind == KIND_JSON and cell.rule is not None and has_value(self, cell, data):
                outlines[cell.key] = Checked(context.store.text((<uint64_t*>(data + cell.offset))[0]))
                memset(data + cell.offset, 0, cell.size)
        return self.decode(context, bare) | outlines

    cpdef bytes encode(self, Context context, dict values, bytes old):
        """A row with these values, and defaults for the rest. What only the engine writes comes from `old`."""
        cdef bytes result = PyBytes_FromStringAndSize(PyBytes_AS_STRING(old or self.defaults), self.row_size)
        cdef uint8_t* row = <uint8_t*>PyBytes_AS_STRING(result)
        cdef list problems = []
        cdef Cell cell = self.variant
        cdef bint is_rewrite = old is not None, knows_variant = True
        self.check_keys(values, problems)
        if cell is not None:
            try:
                self.encode_cell(context, cell, row, values.get(cell.key, ABSENT), False)
            except Invalid as bad:
                problems += bad.under(cell.key)
                knows_variant = False
        cdef dict source, groups = self.open_groups(row, values, problems) if self.groups and knows_variant else {}
        cdef Py_ssize_t unseen = len(values) - (cell is not None and cell.key in values)  # Most rows give few fields.
        for each in self.order:
            cell = <Cell>each
            if cell.read_only or cell is self.variant or not (knows_variant or cell.variants == ~0ULL):
                continue
            if cell.group is None:
                source, value = values, values.get(cell.key, ABSENT) if unseen else ABSENT
                unseen -= value is not ABSENT
            else:
                source = groups.get(cell.group)
                value = ABSENT if source is None else source.get(cell.key, ABSENT)
            try:
                if source is not None and belongs(self, cell, row):
                    if value is not ABSENT or is_rewrite or not is_preset(cell):
                        self.encode_cell(context, cell, row, value, is_rewrite)
                elif value is not ABSENT and value is not None:
                    raise Invalid(self.foreign(cell, row))
                else:
                    clear(cell, row)
            except Invalid as bad:
                problems += bad.under(*cell.field.name.split("/"))
        if problems:
            raise gathered(problems)
        return result

    cdef int encode_cell(self, Context context, Cell cell, uint8_t* row, value, bint is_rewrite) except -1:
        cdef uint64_t[CELL_WORDS] words
        cdef uint8_t* scratch = <uint8_t*>words
        if value is ABSENT or (value is None and cell.flag >= 0):
            if cell.required:
                choices = f": one of {', '.join(cell.field.choices)}" if cell.field.choices else ""
                raise Invalid(f"it is required{choices}")
            if cell.flag >= 0:
                if row[cell.flag]:  # Else it holds zeros, or the engine's value.
                    clear(cell, row)
                return 0
            if cell.kind < KIND_TEXT:
                memcpy(row + cell.offset, PyBytes_AS_STRING(self.defaults) + cell.offset, cell.size)
                return 0
            value = cell.field.default
        cell.write(context, scratch, value)
        if is_rewrite and memcmp(scratch, row + cell.offset, cell.size) == 0:
            # The engine's own value, written back as read, stays the engine's, even if it is out of range.
            if cell.computed or (cell.rule is COORDINATE and cell.flag < 0):
                return 0
        cell.check(context, scratch)
        memcpy(row + cell.offset, scratch, cell.size)
        if cell.flag >= 0:
            row[cell.flag] = True
        return 0

    cdef int check_keys(self, dict values, list problems) except -1:
        for key in values:
            if key not in self.keys:
                problems += Invalid(unknown_field(self.layout, key, self.keys), key).problems
            # All the read-only fields at once are a component that was read, and is being written back.
            elif key in self.read_only and not has_every_reading(self, values):
                problems += Invalid(self.refusal(key), key).problems
        return 0

    cdef dict open_groups(self, uint8_t* row, dict values, list problems):
        """The nested objects that are not null, by name. Sets their flags."""
        cdef dict opened = {}
        cdef Cell first
        for name, keys in self.groups.items():
            first = self.keys[name]
            row[first.gate] = values.get(name) is not None
            if not row[first.gate]:
                continue
            try:
                if not belongs(self, first, row):
                    raise Invalid(self.foreign(first, row))
                opened[name] = to_dict(values[name])
            except Invalid as bad:
                problems += bad.under(name)
            for key in opened.get(name, ()):
                if key not in keys:
                    problems += Invalid(unknown("field", key, keys), name, key).problems
        return opened

    cdef str foreign(self, Cell cell, const uint8_t* row):
        kind = self.variant.field.choices[row[self.variant.offset]]
        owners = " or ".join(cell.field.only)
        what = f'the default {self.variant.key}, "{kind}",' if kind == self.variant.field.default else f"a {kind}"
        return f'{what} has no "{cell.group or cell.key}"; it belongs to the {self.variant.key} {owners}'

    cpdef str refusal(self, str key):
        """Says that a field is read-only, and what decides it."""
        return f'"{key}" is read-only: the engine works it out. {self.keys[key].field.doc}'.strip()

    cdef int changes(self, const uint8_t* old, const uint8_t* new) noexcept:
        """The effects of the fields in which two rows differ."""
        cdef int effects = 0
        cdef Cell cell
        for each in self.order:
            cell = <Cell>each
            if (
                memcmp(old + cell.offset, new + cell.offset, cell.size)
                or (cell.flag >= 0 and old[cell.flag] != new[cell.flag])
                or (cell.gate >= 0 and old[cell.gate] != new[cell.gate])
            ):
                effects |= cell.effects
        return effects

    cpdef int verify(self, Context context, bytes row) except -1:
        """Applies the fields' rules and forms to a row from outside, whose elements are each of their kind."""
        return verify_row(self, context, row, set())

    def verify_all(self, Context context not None, list rows not None):
        """The same, but JSON that many rows share is parsed only once."""
        cdef set passed = set()
        for row in rows:
            verify_row(self, context, row, passed)


cdef int verify_row(Codec codec, Context context, bytes row, set passed) except -1:
    cdef const uint8_t* data = <const uint8_t*>PyBytes_AS_STRING(row)
    cdef uint64_t handle
    cdef Cell cell
    for cell in codec.order:
        try:
            if not is_open(codec, cell, data) or (cell.flag >= 0 and not data[cell.flag]):
                if not cell.computed and any(row[cell.offset:cell.offset + cell.size]):
                    raise Invalid("it is not in use, yet is not zero")
            elif cell.kind >= KIND_TEXT:
                handle = (<const uint64_t*>(data + cell.offset))[0]
                if not handle and (cell.kind == KIND_JSON or not cell.nullable):
                    raise Invalid("it has no value")
                if cell.form is not None:
                    cell.form.verify(context.store.text(handle))
                elif cell.kind == KIND_JSON and (cell.offset, handle) not in passed:
                    cell.stored_text(context, json_value(context.store.text(handle)))
                    passed.add((cell.offset, handle))
            elif cell.rule is not COORDINATE:  # A frozen body lies outside the limit.
                cell.check(context, data + cell.offset)
        except Invalid as bad:
            raise gathered(bad.under(cell.field.name)) from None
    return 0


cpdef bint has_every_reading(Codec codec, values):
    """Leaves aside those that only some variants have."""
    return all([key in values or (<Cell>codec.keys[key]).variants != ~0ULL for key in codec.read_only])
