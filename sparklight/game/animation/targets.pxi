# Reads and writes the field that a path leads to, as an edit would.

cdef double LEAST_POSITIVE = 1e-6  # Where a size stops that is animated to 0.
cdef tuple KEPT_BY_CLAMPING = (None, Rule.POSITIVE, Rule.NOT_NEGATIVE, Rule.COORDINATE, Rule.EXTENT, Rule.SPAN,
                               Rule.ANGLE, Rule.QUATERNION)


@cython.final
cdef class Target:
    """A path, compiled. It belongs to no entity."""

    cdef str path, entity, flaw  # `flaw` says why it leads nowhere in this game.
    cdef object address
    cdef Component component
    cdef Cell cell
    cdef int row
    cdef uint32_t first, count  # The elements that it covers.
    cdef Way way
    cdef double low, high
    cdef bint is_pose, needs_check, needs_approval


cdef struct Spot:
    uint32_t slot
    uint32_t found  # 0 if the field is not there.


cdef Target target_for(Run run, str path):
    cdef Target target = run.cache.targets.get(path)
    if target is not None:
        return target
    target = Target()
    target.path = path
    try:
        target.address = address_of(run.core, path)
        target.component, target.cell, target.entity, target.row, element = target.address
        if target.cell is not None:
            fit_to_field(run.core, target, element)
    except Invalid as bad:
        target.flaw = bad.problems[0].message
    return kept(run.cache.targets, path, target)


cdef int fit_to_field(Core core, Target target, int element) except -1:
    cdef Cell cell = target.cell
    rule = cell.rule
    target.first, target.count = max(element, 0), cell.count if element < 0 else 1
    target.way = QUATERNION if target.address.is_quaternion else ANGLE if rule is Rule.ANGLE else STRAIGHT
    target.is_pose = target.component is core.built_in["Transform"]
    target.needs_check = rule not in KEPT_BY_CLAMPING
    target.needs_approval = target.component is not None and target.component.find_problem is not None
    if cell.kind == KIND_F32 or cell.kind == KIND_F64:
        target.high = <double>FLT_MAX if cell.kind == KIND_F32 else DBL_MAX
        target.low, least = -target.high, LEAST_POSITIVE
    else:
        target.low, target.high, least = cell.low, cell.high, 1
    if rule in (Rule.POSITIVE, Rule.EXTENT, Rule.NOT_NEGATIVE, Rule.SPAN):
        target.low = least if rule in (Rule.POSITIVE, Rule.EXTENT) else 0
    return 0


cdef str misfit(Target target, values):
    """Why the target cannot take these `values.Parsed`, or None."""
    try:
        for value in values if target.flaw is None else ():
            target.address.require(value)
    except Invalid as bad:
        return bad.problems[0].message
    return target.flaw


cdef inline Spot spot_of(Run run, Target target, uint32_t owner) except *:
    cdef int64_t slot = owner if target.entity is None else run.core.find(target.entity)
    cdef uint32_t found = row_number(target.component, slot, max(target.row, 0)) if slot >= 0 else 0
    if not found or is_in_list(target.component, found) != (target.row >= 0):
        return Spot(0, 0)
    return Spot(slot, found if has_value(target.component.codec, target.cell, row_data(target.component, found)) else 0)


cdef str whole_path(Run run, Target target, uint32_t owner):
    if target.path.startswith("/"):
        return target.path
    return f"/entities/#{id_of(&run.core.store.entities.rows, owner)}/{target.path}"


cdef object json_at(Run run, Target target, uint32_t owner):
    """None if it is not there."""
    cdef Spot spot
    cdef const uint8_t* source
    if target.component is None:
        try:
            return paths.get(run.core, whole_path(run, target, owner))
        except SparklightError:
            return None
    spot = spot_of(run, target, owner)
    if not spot.found:
        return None
    source = row_data(target.component, spot.found) + target.cell.offset
    if target.count == target.cell.count:
        return target.cell.read(run.core, source)
    return target.cell.read_element(run.core, source + target.first * target.cell.width)


cdef bint read_value(Run run, Target target, uint32_t owner, int shape, Value* value) except -1:
    """Whether it is there. Raises Invalid if it has another shape."""
    present = json_at(run, target, owner)
    if present is None:
        return False
    value[0] = value_from(parsed(present))
    if value.shape != shape:
        raise Invalid(f"it holds {Shape(value.shape).words}, not {Shape(shape).words}")
    return True


cdef inline bint write_value(Run run, Target target, uint32_t owner, const Value* value) except -1:
    """Whether it is there. Raises Invalid if the value is refused."""
    if target.component is None:
        return write_by_path(run, target, owner, value)
    cdef Spot spot = spot_of(run, target, owner)
    if not spot.found:
        return False
    cdef uint64_t[4] words
    cdef uint8_t* fresh = <uint8_t*>words
    cdef const uint8_t* present = row_data(target.component, spot.found) + target.cell.offset
    copy_field(fresh, present, target.cell.size)
    encode(target, run.core.limit, value, fresh)
    if memcmp(fresh, present, target.cell.size):
        if target.needs_check:
            target.cell.check(run.core, fresh)
        if target.needs_approval:
            approve_cell(run.core, target.component, spot.found, target.cell, fresh)
        copy_field(edit_data(target.component, spot.found) + target.cell.offset, fresh, target.cell.size)
        if target.cell.flag >= 0:
            row_data(target.component, spot.found)[target.cell.flag] = True
        note_edit(run, spot.slot, target.cell.effects)
    return True


cdef inline void copy_field(uint8_t* to, const uint8_t* source, uint32_t size) noexcept:
    """The commonest sizes are constants, so that they make no call."""
    if size == 4:
        memcpy(to, source, 4)
    elif size == 8:
        memcpy(to, source, 8)
    else:
        memcpy(to, source, size)


cdef inline void encode(Target target, double limit, const Value* value, uint8_t* field) noexcept:
    cdef CellKind kind = target.cell.kind
    cdef double low = target.low, high = target.high, number
    cdef Value turn
    cdef uint32_t i
    if kind == KIND_COLOR:
        (<uint32_t*>field)[0] = packed_color(value)
        return
    if target.cell.is_coordinate:
        limit *= 1 - 1e-7  # So that no rounding to float32 passes it.
        low, high = max(low, -limit), limit
    if target.way == QUATERNION:
        turn = unit(value[0])
        value = &turn
    for i in range(target.count):
        number = wrap_angle(value.parts[i]) if target.way == ANGLE else clamped(value.parts[i], low, high)
        put_number(kind, field, target.first + i, number)


cdef inline void put_number(CellKind kind, uint8_t* field, uint32_t index, double number) noexcept:
    if kind == KIND_F32:
        (<float*>field)[index] = <float>number
    elif kind == KIND_F64:
        (<double*>field)[index] = number
    elif kind == KIND_BOOL or kind == KIND_U8:
        field[index] = <uint8_t>floor_of(number + 0.5)
    elif kind == KIND_U16:
        (<uint16_t*>field)[index] = <uint16_t>floor_of(number + 0.5)
    elif kind == KIND_I32 or kind == KIND_U32:
        (<uint32_t*>field)[index] = <uint32_t>floor_of(number + 0.5)
    else:
        (<int64_t*>field)[index] = floor_of(number + 0.5)


cdef bint write_by_path(Run run, Target target, uint32_t owner, const Value* value) except -1:
    """It makes nothing that is not there. A place that refuses a fraction is offered whole numbers."""
    cdef Value present, within = value[0]
    cdef int i
    if not read_value(run, target, owner, value.shape, &present):
        return False
    for i in range(value.shape if target.cell is not None and value.shape < SHAPE_COLOR else 0):
        within.parts[i] = clamped(value.parts[i], target.low, target.high)
    tell_physics(run)
    for rounds in (False, True):
        try:
            paths.put(run.core, whole_path(run, target, owner), as_json(&within, rounds))
            return True
        except SparklightError as error:
            cause = error.message
    raise Invalid(cause)
