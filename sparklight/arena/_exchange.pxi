cdef inline uint32_t wait_for(const State* s, int64_t ready) noexcept:
    return <uint32_t>(ready - s.clock.tick) if ready > s.clock.tick else 0


cdef void fill_view(const State* s, int index, View* view) noexcept:
    cdef const Entity* e = &s.entities[index]
    cdef const Knowledge* known = &s.knowledge[index]
    view.tick, view.kind, view.last_cycles = <uint32_t>s.clock.tick, <uint32_t>e.kind, <uint32_t>e.last_cycles
    write_floats(view.position, e.position)
    write_floats(view.velocity, e.velocity)
    write_floats(view.rotation, vec(e.rotation.x, e.rotation.y, e.rotation.z))
    view.rotation[3] = <float>e.rotation.w
    write_floats(view.spin, e.spin)
    view.reaction_mass, view.heat, view.hull = <float>e.reaction_mass, <float>e.heat, <float>e.hull
    view.rounds, view.missiles = <uint32_t>e.rounds, <uint32_t>e.missiles
    view.gun_wait, view.launch_wait = wait_for(s, e.gun_ready), wait_for(s, e.launch_ready)
    view.ping_wait, view.radio_wait = wait_for(s, e.ping_ready), wait_for(s, e.radio_ready)
    view.message_count, view.contact_count = known.message_count, known.contact_count
    memcpy(view.messages, known.messages, sizeof(view.messages))
    memcpy(view.contacts, known.contacts, sizeof(view.contacts))


cdef Vec finite(const float* values, Program* program) noexcept:
    """Zero, unless all three are numbers."""
    cdef Vec a = read_floats(values)
    if dot(a, a) < 1e100:
        return a
    program.fault = FAULT_RUBBISH
    return vec(0, 0, 0)


cdef inline int32_t rounded(double x, int steps) noexcept:
    return <int32_t>(clamp(x, -1, 1) * steps + (0.5 if x > 0 else -0.5))


cdef inline void write_steps(int32_t* target, Vec a, int steps) noexcept:
    target[0], target[1], target[2] = rounded(a.x, steps), rounded(a.y, steps), rounded(a.z, steps)


cdef void make_program(const Decision* decision, Program* program) noexcept:
    """Any bytes give a sound program. What could have no effect is dropped, which keeps replays small."""
    cdef const Command* command
    cdef Step* step
    cdef Vec aim
    cdef int k
    program.send, program.sleep = decision.send != 0, min(decision.sleep, <uint32_t>MOST_TICKS)
    if decision.command_count > MOST_COMMANDS:
        program.fault = FAULT_RUBBISH
    else:
        program.count = decision.command_count
    cdef bint has_words = program.send
    for k in range(program.count):
        command = &decision.commands[k]
        step = &program.steps[k]
        step.ticks = min(command.ticks, <uint32_t>MOST_TICKS)
        step.actions = command.actions & (GUN | BEAM | LAUNCH | PING | DETONATE)
        write_steps(step.thrust, finite(command.thrust, program), THROTTLE_STEPS)
        write_steps(step.torque, finite(command.torque, program), THROTTLE_STEPS)
        aim = finite(command.aim, program)
        if step.actions & (GUN | BEAM) and dot(aim, aim) > 0:
            write_steps(step.aim, unit(aim), AIM_STEPS)
        has_words = has_words or step.actions & LAUNCH
    if has_words:
        memcpy(program.words, decision.words, sizeof(program.words))


cdef inline size_t used_bytes(const Program* program) noexcept:
    return sizeof(Program) - (MOST_COMMANDS - program.count) * sizeof(Step)


cdef class Pilot:
    """Flies one entity. A subclass in Python has `decide(view) -> (cycles, decision)`, all in the ABI's bytes."""

    cdef int think(self, View* view, Decision* decision, int64_t limit, int64_t* cycles) except -1:
        """Returns its fault."""
        cycles[0], data = self.decide(stored(view, sizeof(View), 4))
        load(decision, sizeof(Decision), data, 4)
        return 0


ctypedef void* (*Call)(void* context, const void* function, void* values, size_t count, void** trap) noexcept
ctypedef void* (*SetFuel)(void* context, uint64_t fuel) noexcept
ctypedef void* (*GetFuel)(void* context, uint64_t* fuel) noexcept
ctypedef uint8_t* (*MemoryData)(const void* context, const void* memory) noexcept


cdef class FastPilot(Pilot):
    """Calls an instance through wasmtime's C API, by addresses, since nothing here links to it.

    Its subclass has `start() -> fault`, which calls `connect`; `fault_of(trap, error)`; and `note(address, length)`.
    """

    cdef Call call
    cdef SetFuel set_fuel
    cdef GetFuel get_fuel
    cdef MemoryData memory_data
    cdef void* context
    cdef void* function
    cdef void* memory
    cdef size_t io
    cdef public bint wants_notes

    def connect(self, size_t call, size_t set_fuel, size_t get_fuel, size_t memory_data, size_t context,
                size_t function, size_t memory, size_t io):
        """The memory must hold a whole Io at `io`. A memory never shrinks."""
        self.call, self.set_fuel, self.get_fuel = <Call>call, <SetFuel>set_fuel, <GetFuel>get_fuel
        self.memory_data, self.context = <MemoryData>memory_data, <void*>context
        self.function, self.memory, self.io = <void*>function, <void*>memory, io

    cdef int think(self, View* view, Decision* decision, int64_t limit, int64_t* cycles) except -1:
        cdef uint64_t left = 0
        cdef uint64_t[2] no_values
        cdef void* trap = NULL
        if self.context == NULL:
            fault = self.start()
            if fault:
                return fault
        cdef uint8_t* io = self.memory_data(self.context, self.memory) + self.io
        memset(io, 0, sizeof(Decision))
        memcpy(io + sizeof(Decision), view, sizeof(View))
        self.set_fuel(self.context, limit + 1)  # Wasmtime gives 0 both for all of it used, and for more.
        cdef void* error = self.call(self.context, self.function, no_values, 0, &trap)
        if error != NULL or trap != NULL:
            return self.fault_of(<size_t>trap, <size_t>error)
        self.get_fuel(self.context, &left)
        cycles[0] = limit + 1 - <int64_t>left
        memcpy(decision, self.memory_data(self.context, self.memory) + self.io, sizeof(Decision))
        if self.wants_notes and decision.note_length:
            self.note(decision.note_address, decision.note_length)
        return 0
