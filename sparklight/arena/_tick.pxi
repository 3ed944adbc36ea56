cdef Step COAST
memset(&COAST, 0, sizeof(Step))


cdef void find_living(State* s) noexcept:
    cdef int k
    s.living_count = 0
    for k in range(s.tables[ENTITIES].count):
        if s.entities[k].alive:
            s.living[s.living_count] = k
            s.living_count += 1


cdef const Step* current_step(const State* s, int index) noexcept:
    cdef const Program* program = &s.programs[index]
    cdef int64_t elapsed = s.clock.tick - s.entities[index].decided
    cdef int k
    for k in range(program.count):
        elapsed -= program.steps[k].ticks
        if program.steps[k].ticks == 0 or elapsed < 0:
            return &program.steps[k]
    return &COAST


cdef int adopt(State* s, int index, const Program* program) except -1:
    cdef Entity* e = &s.entities[index]
    cdef int64_t thinking = (program.cycles + s.rules.cycles_per_tick - 1) // s.rules.cycles_per_tick
    s.programs[index] = program[0]
    s.tables[PROGRAMS].is_hashed = s.tables[ENTITIES].is_hashed = False
    e.decided, e.last_cycles = s.clock.tick, program.cycles
    e.next_decision = s.clock.tick + min(max(thinking, s.rules.min_decision_ticks, program.sleep), <int64_t>MOST_TICKS)
    e.decisions += 1
    e.total_cycles += program.cycles
    e.rubbish += program.fault == FAULT_RUBBISH
    if program.fault > e.fault:
        e.fault = program.fault
        emit(s, EVENT_FAULT, index, index, program.fault)
    if program.send and s.clock.tick >= e.radio_ready:
        broadcast(s, index)
    return 0


cdef int run_physics(State* s) except -1:
    """The rest of a tick, once the pilots have decided."""
    cdef int k, other, index
    cdef bint is_scan = s.clock.tick % s.rules.scan_ticks == 0
    s.tables[ENTITIES].is_hashed = False
    for k in range(s.living_count):
        index = s.living[k]
        s.doing[k] = current_step(s, index)
        if is_scan:
            scan(s, index)
        if s.doing[k].actions & PING and s.clock.tick >= s.entities[index].ping_ready:
            ping(s, index)
    for k in range(s.living_count):
        accelerate(s, &s.entities[s.living[k]], s.doing[k])
    for k in range(s.living_count):
        use_weapons(s, s.living[k], s.doing[k])
    fly_rounds(s)
    for k in range(s.living_count):
        move(s, &s.entities[s.living[k]])
    set_off_missiles(s)
    for k in range(s.living_count):
        for other in range(k + 1, s.living_count):
            if s.entities[s.living[k]].alive and s.entities[s.living[other]].alive:
                collide(s, s.living[k], s.living[other])
    s.clock.tick += 1
    bury(s)
    deliver(s)
    for k in range(s.living_count):
        forget(s, &s.knowledge[s.living[k]])
    return judge(s)


cdef int bury(State* s) except -1:
    cdef int k
    cdef Entity* e
    for k in range(s.living_count):
        e = &s.entities[s.living[k]]
        if e.alive and (e.hull <= 0 or (e.kind == MISSILE and s.clock.tick - e.born >= s.rules.missile_ticks)):
            e.alive, e.beam_length = False, 0
            emit(s, EVENT_DESTROYED if e.hull <= 0 else EVENT_EXPIRED, s.living[k], s.living[k], 0)
        if e.kind == MISSILE and not e.alive:  # Otherwise spent missiles would be most of each keyframe.
            memset(&s.programs[s.living[k]], 0, sizeof(Program))
            memset(&s.knowledge[s.living[k]], 0, sizeof(Knowledge))
            s.tables[PROGRAMS].is_hashed = s.tables[KNOWLEDGE].is_hashed = False
    return 0


cdef int judge(State* s) except -1:
    """A team that has no rival plays to the cap."""
    cdef unsigned int teams = 0, left = 0
    cdef int k, survivor = 0
    for k in range(s.tables[PLAYERS].count):
        teams |= 1U << s.entities[k].team
        if s.entities[k].alive:
            left |= 1U << s.entities[k].team
            survivor = k
    if left and left != teams and not left & (left - 1):
        s.clock.outcome, s.clock.winner = OUTCOME_WIN, s.entities[survivor].team
    elif not left or s.clock.tick >= s.rules.tick_cap:
        s.clock.outcome = OUTCOME_DRAW
    else:
        return 0
    return emit(s, EVENT_ENDED, survivor, survivor, s.clock.outcome)
