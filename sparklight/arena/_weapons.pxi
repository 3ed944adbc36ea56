cdef inline Vec aim_of(const Entity* e, const Step* step) noexcept:
    if step.aim[0] == 0 and step.aim[1] == 0 and step.aim[2] == 0:
        return unit(nose_of(e))
    return unit(vec(step.aim[0], step.aim[1], step.aim[2]))


cdef int shoot(State* s, int index, Vec aim) except -1:
    cdef Entity* e = &s.entities[index]
    if e.rounds == 0 or s.clock.tick < e.gun_ready or s.tables[ROUNDS].count >= s.tables[ROUNDS].most:
        return 0
    if dot(aim, nose_of(e)) + 1e-9 < s.rules.gun_arc:
        return 0
    cdef Round* shot = <Round*>add_row(&s.tables[ROUNDS])
    shot.shooter, shot.ends, shot.position = index, s.clock.tick + s.rules.round_ticks, e.position
    shot.velocity = along(e.velocity, unit(blurred(aim, s.rules.round_spread, &e.random)), s.rules.round_speed)
    e.rounds -= 1
    e.gun_ready = s.clock.tick + s.rules.gun_ticks
    warm(s, e, s.rules.round_heat)
    return 0


cdef int first_struck(const State* s, int64_t shooter, Vec start, Vec path, double margin, double drift,
                      double* nearest) noexcept:
    """The first entity on a path, or -1. Meanwhile, the entities move for `drift` seconds."""
    cdef int k, struck = -1
    cdef double share
    cdef const Entity* e
    nearest[0] = 1
    for k in range(s.living_count):
        if s.living[k] != shooter:
            e = &s.entities[s.living[k]]
            share = entry(minus(start, e.position), along(path, e.velocity, -drift), radius_of(s, e) + margin)
            if share < nearest[0]:
                nearest[0], struck = share, s.living[k]
    return struck


cdef void shine(State* s, int index, Vec aim) noexcept:
    cdef Entity* e = &s.entities[index]
    cdef double share
    cdef int struck = first_struck(s, index, e.position, times(aim, s.rules.beam_range), s.rules.beam_radius, 0, &share)
    e.beam_direction, e.beam_length = aim, share * s.rules.beam_range
    warm(s, e, s.rules.beam_heat * DT)
    if struck >= 0:
        hurt(&s.entities[struck], s.rules.beam_damage * (1 - share / 2) * DT)


cdef int launch(State* s, int index) except -1:
    cdef Entity* ship = &s.entities[index]
    cdef int child = s.tables[ENTITIES].count
    if ship.missiles == 0 or s.clock.tick < ship.launch_ready or child >= MOST_ENTITIES:
        return 0
    cdef Entity* missile = add_entity(s, MISSILE, ship.player)
    missile.position = along(ship.position, nose_of(ship), s.rules.ship_radius + 2 * s.rules.missile_radius)
    missile.velocity = along(ship.velocity, nose_of(ship), s.rules.launch_speed)
    missile.position = along(missile.position, missile.velocity, DT)  # The others have yet to move in this tick.
    missile.rotation = ship.rotation
    ship.missiles -= 1
    ship.launch_ready = s.clock.tick + s.rules.launch_ticks
    cdef Message briefing = message_of(s, index)
    take_message(&s.knowledge[child], &briefing)
    return emit(s, EVENT_LAUNCHED, child, index, 0)


cdef int use_weapons(State* s, int index, const Step* step) except -1:
    cdef Entity* e = &s.entities[index]
    e.beam_length, e.beam_direction = 0, vec(0, 0, 0)
    if e.kind != SHIP:
        return 0
    if step.actions & GUN and e.heat < s.rules.heat_capacity:
        shoot(s, index, aim_of(e, step))
    if step.actions & BEAM and e.heat < s.rules.heat_capacity:
        shine(s, index, aim_of(e, step))
    if step.actions & LAUNCH:
        launch(s, index)
    return 0


cdef int fly_rounds(State* s) except -1:
    """Each is swept over its tick, against where the entities go in it."""
    cdef Table* table = &s.tables[ROUNDS]
    cdef Round* shots = <Round*>table.data
    cdef int k, struck, kept = 0
    cdef double share
    for k in range(table.count):
        table.is_hashed = False
        struck = first_struck(s, shots[k].shooter, shots[k].position, times(shots[k].velocity, DT), 0, DT, &share)
        if struck >= 0:
            hurt(&s.entities[struck], s.rules.round_damage)
            emit(s, EVENT_HIT, struck, shots[k].shooter, s.rules.round_damage)
        elif s.clock.tick + 1 < shots[k].ends:
            shots[k].position = along(shots[k].position, shots[k].velocity, DT)
            shots[kept] = shots[k]
            kept += 1
    table.count = kept
    return 0


cdef bint is_triggered(const State* s, const Entity* missile) noexcept:
    cdef int k
    cdef const Entity* e
    cdef Vec path, end
    for k in range(s.living_count):
        e = &s.entities[s.living[k]]
        if e.kind == SHIP and e.team != missile.team:
            path, end = times(minus(missile.velocity, e.velocity), DT), minus(missile.position, e.position)
            if entry(minus(end, path), path, s.rules.ship_radius + s.rules.fuse_radius) <= 1:
                return True
    return False


cdef int explode(State* s, int index) except -1:
    cdef int k
    cdef Entity* e
    cdef double gap, damage
    s.entities[index].alive, s.entities[index].hull = False, 0
    emit(s, EVENT_DETONATED, index, index, 0)
    for k in range(s.living_count):
        e = &s.entities[s.living[k]]
        gap = length(minus(e.position, s.entities[index].position)) - radius_of(s, e)
        if e.alive and gap < s.rules.blast_radius:
            damage = s.rules.blast_damage * (1 - clamp(gap / s.rules.blast_radius, 0, 1))
            hurt(e, damage)
            emit(s, EVENT_BLAST, s.living[k], index, damage)
    return 0


cdef int set_off_missiles(State* s) except -1:
    """Which go off is settled before any does."""
    cdef int[MOST_ENTITIES] going
    cdef int k, count = 0
    cdef Entity* e
    for k in range(s.living_count):
        e = &s.entities[s.living[k]]
        if e.kind == MISSILE and e.hull > 0 and (s.doing[k].actions & DETONATE or is_triggered(s, e)):
            going[count] = s.living[k]
            count += 1
    for k in range(count):
        explode(s, going[k])
    return 0
