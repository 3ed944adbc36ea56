# Many worlds of one scene, driven, stepped and read in one call. Each is the work of one thread, so no result depends
# on how many there are.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint64_t

from sparklight._core cimport ClockRow, Core, clock_of, guard
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._physics.solver cimport Solver
from sparklight._physics.threads cimport (
    MAX_WORKERS,
    Share,
    borrow_workers,
    return_workers,
    run_task,
    share_end,
    share_start,
)
from sparklight._state.component cimport Component
from sparklight._state.memory cimport release, resize
from sparklight._state.region cimport Rows, edit_row
from sparklight.gym._taps cimport (
    ACTION,
    EVENTS,
    FIELD,
    PRESENCE,
    RAY,
    THRUST,
    TOUCHING,
    Tap,
    count_events,
    read_field,
    slot_in,
    write_field,
)

from sparklight.world import _routes, paths


cdef struct Seat:
    void* core
    void* physics
    Space* space
    Rows** tables  # By wire: the component of a field.
    const Wire* refused  # A thruster that was too strong in this call.


cdef struct Job:
    Seat* seats
    const Wire* wires  # The controls, and then the sensors.
    uint32_t seat_count, control_count, wire_count
    uint32_t input_width, output_width
    const double* inputs
    double* outputs
    const uint8_t* resting
    uint32_t frames


cdef int drive(const Job* job, Core core, Physics physics, Seat* seat, const double* inputs) except -1 nogil:
    cdef const Wire* wire
    cdef uint32_t i, effects
    cdef int64_t slot
    for i in range(job.control_count):
        wire = &job.wires[i]
        slot = slot_in(core.store, wire.entity)
        if wire.way == ACTION:
            core.actions.put(wire.key, inputs[wire.column])
        elif wire.way == THRUST and is_placed(physics.space, slot):
            if thrust(wire, physics, slot + 1, inputs[wire.column], core.limit):
                seat.refused = wire
        elif wire.way == FIELD:
            effects = write_field(wire, seat.tables[i], slot, inputs + wire.column)
            if effects:
                physics.take_drive(slot + 1, effects)
    return 0


cdef int sense(const Job* job, Core core, Space* space, Rows** tables, double* outputs) except -1 nogil:
    cdef const Wire* wire
    cdef uint32_t i
    cdef int64_t slot, other
    for i in range(job.control_count, job.wire_count):
        wire = &job.wires[i]
        slot = slot_in(core.store, wire.entity)
        if wire.way == FIELD:
            read_field(wire, tables[i], slot, outputs + wire.column)
        elif wire.way == PRESENCE:
            outputs[wire.column] = slot >= 0
        elif wire.way == RAY and is_placed(space, slot):
            measure_ray(wire, space, slot + 1, outputs + wire.column)
        elif wire.way == TOUCHING and is_placed(space, slot):
            other = slot_in(core.store, wire.other)
            if other >= 0 or not (wire.other.name or wire.other.id):
                outputs[wire.column] = touches(space, slot + 1, other + 1)
    return 0


cdef int break_joints(Core core, Physics physics) except -1 with gil:
    core.program.break_joints(core, physics.broken_joints())
    return 0


cdef int run_world(const Job* job, Core core, Physics physics, size_t row) except -1 nogil:
    cdef double* outputs = job.outputs + row * job.output_width
    cdef uint32_t _, i
    job.seats[row].refused = NULL
    for _ in range(0 if job.resting[row] else job.frames):
        drive(job, core, physics, &job.seats[row], job.inputs + row * job.input_width)
        physics.advance(clock_of(core).frame)
        if physics.space.broken.count:
            break_joints(core, physics)
        core.end_plain_frame()
        for i in range(job.control_count, job.wire_count if core.store.events.rows.count else 0):
            if job.wires[i].way == EVENTS:
                outputs[job.wires[i].column] += count_events(&job.wires[i], &core.store.events.rows)
    return sense(job, core, physics.space, job.seats[row].tables, outputs)


cdef inline void swap_scratch(Solver* first, Solver* second) noexcept nogil:
    cdef uint32_t k
    for k in range(first.array_count):
        (&first.velocities)[k], (&second.velocities)[k] = (&second.velocities)[k], (&first.velocities)[k]
    first.row_capacity, second.row_capacity = second.row_capacity, first.row_capacity
    first.arena, second.arena = second.arena, first.arena
    first.arena_lines, second.arena_lines = second.arena_lines, first.arena_lines


cdef int run_worlds(void* context, Share share) except -1 nogil:
    """Each world hands its solver's scratch memory, which is now in the processor's cache, on to the next."""
    cdef const Job* job = <const Job*>context
    cdef uint32_t first = share_start(share, job.seat_count), end = share_end(share, job.seat_count), row
    cdef Seat* seat
    for row in range(first, end):
        seat = &job.seats[row]
        run_world(job, <Core>seat.core, <Physics>seat.physics, row)
        swap_scratch(&seat.space.solver, &job.seats[row + 1 if row + 1 < end else first].space.solver)
    return 0


@cython.final
cdef class View:
    """An array's memory. A typed memoryview would make this module several times slower to build."""

    cdef Py_buffer buffer

    def __cinit__(self, array, size_t size, bint is_written):
        PyObject_GetBuffer(array, &self.buffer, PyBUF_C_CONTIGUOUS | (PyBUF_WRITABLE if is_written else 0))
        if <size_t>self.buffer.len != size:
            raise ValueError(f"expected {size} bytes, not {self.buffer.len}")

    def __dealloc__(self):
        PyBuffer_Release(&self.buffer)


@cython.final
cdef class Batch:
    cdef tuple cores
    cdef list action_names
    cdef Job job
    cdef Seat* seats
    cdef Wire* wires
    cdef Rows** tables

    def __cinit__(self, tuple cores not None, list controls not None, list sensors not None, uint32_t input_width,
                  uint32_t output_width):
        cdef list taps = controls + sensors
        cdef size_t row, i, count = len(taps)
        cdef Core core
        cdef Physics physics
        cdef Tap tap
        self.cores, self.action_names = cores, [tap.action for tap in controls if tap.action is not None]
        resize(&self.seats, 0, len(cores) * sizeof(Seat))
        resize(&self.wires, 0, count * sizeof(Wire))
        resize(&self.tables, 0, len(cores) * count * sizeof(Rows*))
        for i, tap in enumerate(taps):
            self.wires[i] = tap.wire
            assert tap.wire.column + tap.wire.count <= (input_width if i < len(controls) else output_width)
        for row, core in enumerate(cores):
            physics = core.physics
            self.seats[row] = Seat(<void*>core, <void*>physics, physics.space, self.tables + row * count, NULL)
            for i, tap in enumerate(taps):
                if tap.component is not None:
                    self.tables[row * count + i] = (<Component>core.components[tap.component]).rows
        self.job = Job(self.seats, self.wires, len(cores), len(controls), count, input_width, output_width,
                       NULL, NULL, NULL, 0)

    def __dealloc__(self):
        release(self.seats)
        release(self.wires)
        release(self.tables)

    def run(self, inputs, resting, uint32_t frames, uint32_t threads, outputs):
        cdef Job job = self.job
        cdef size_t row, count = job.seat_count
        cdef View given = View(inputs, count * job.input_width * sizeof(double), False)
        cdef View flags = View(resting, count, False)
        cdef View read = View(outputs, count * job.output_width * sizeof(double), True)
        cdef uint32_t workers = 1
        job.inputs, job.resting = <const double*>given.buffer.buf, <const uint8_t*>flags.buffer.buf
        job.outputs, job.frames = <double*>read.buffer.buf, frames
        for name in self.action_names:  # A heap forgets the names that no row holds.
            for core in self.cores:
                (<Core>core).store.intern(name)
        cdef uint64_t mode = enter_float_mode()
        try:
            with nogil:
                workers = borrow_workers(min(threads, <uint32_t>MAX_WORKERS, job.seat_count))
                run_task(workers, run_worlds, &job, job.seat_count)
        finally:
            return_workers(workers)
            leave_float_mode(mode)
        for row in range(count):
            if job.seats[row].refused != NULL:
                return job.seats[row].refused.column
        return None

    def read(self, rows, outputs):
        cdef size_t row, width = self.job.output_width
        cdef View read = View(outputs, self.job.seat_count * width * sizeof(double), True)
        cdef Core core
        cdef uint64_t mode = enter_float_mode()
        try:
            for row in rows:
                core = self.core_at(row)
                sense(&self.job, core, (<Physics>core.physics).space, self.seats[row].tables,
                      <double*>read.buffer.buf + row * width)
        finally:
            leave_float_mode(mode)

    def restart(self, list rows not None, frozen, list seeds not None, dict edits not None):
        cdef Core core
        need, put, general = None, _routes.put, paths.put
        for row, seed in zip(rows, seeds, strict=True):
            core = self.core_at(row)
            core.thaw(frozen)
            (<ClockRow*>edit_row(&core.clock_region.rows, 0)).seed = seed
            for path, values in edits.items():
                put(core, path, next(values), general)
            need = need or core.need_for_python()
        return need

    def aim(self, size_t row, Tap tap not None, double throttle):
        cdef Core core = self.core_at(row)
        cdef const Space* space = (<Physics>core.physics).space
        cdef int64_t slot = slot_in(core.store, tap.wire.entity)
        cdef int axis
        if not is_placed(space, slot):
            return None
        cdef uint64_t mode = enter_float_mode()
        cdef Push push = push_of(&tap.wire, space, slot + 1, throttle)
        leave_float_mode(mode)
        if not is_in_range(&push, core.limit):
            return None
        point = [(&push.point.x)[axis] for axis in range(AXES)] if push.has_point else None
        return [push.linear[axis] for axis in range(AXES)], point

    cdef Core core_at(self, size_t row):
        if row >= self.job.seat_count:
            raise IndexError(row)
        guard(<Core>self.cores[row])
        return self.cores[row]
