cdef inline double radius_of(const State* s, const Entity* e) noexcept:
    return s.rules.ship_radius if e.kind == SHIP else s.rules.missile_radius


cdef inline double mass_of(const State* s, const Entity* e) noexcept:
    return e.reaction_mass + (s.rules.ship_dry_mass if e.kind == SHIP else s.rules.missile_dry_mass)


cdef inline Vec nose_of(const Entity* e) noexcept:
    return to_world(e.rotation, vec(1, 0, 0))


cdef inline Vec throttles(const int32_t* steps) noexcept:
    return vec(<double>steps[0] / THROTTLE_STEPS, <double>steps[1] / THROTTLE_STEPS, <double>steps[2] / THROTTLE_STEPS)


cdef inline void hurt(Entity* e, double damage) noexcept:
    """Nothing dies before the tick's end, so the order of the players favours none."""
    e.hull = e.hull - damage if e.hull > damage else 0


cdef inline void warm(const State* s, Entity* e, double heat) noexcept:
    e.heat = clamp(e.heat + heat, 0, 2 * s.rules.heat_capacity)


cdef void accelerate(const State* s, Entity* e, const Step* step) noexcept:
    cdef const ExactRules* rules = &s.rules
    cdef double most = rules.max_thrust_accel if e.kind == SHIP else rules.missile_thrust_accel
    cdef double turn = rules.max_turn_accel if e.kind == SHIP else rules.missile_turn_accel
    cdef Vec asked = throttles(step.thrust)
    cdef Vec thrust = times(asked, rules.side_thrust)
    if asked.x > 0:
        thrust.x = asked.x
    thrust = capped(thrust, 1)
    cdef double used = mass_of(s, e) * length(thrust) * most * DT / rules.exhaust_speed
    if used > e.reaction_mass:
        thrust, used = times(thrust, e.reaction_mass / used), e.reaction_mass
    e.reaction_mass -= used
    e.throttle = length(thrust)
    e.velocity = capped(along(e.velocity, to_world(e.rotation, thrust), most * DT), rules.max_speed)
    e.spin = capped(along(e.spin, throttles(step.torque), turn * DT), rules.max_spin)
    warm(s, e, (e.throttle * rules.thrust_heat - rules.cooling) * DT)


cdef void move(const State* s, Entity* e) noexcept:
    """With the velocities that this tick's thrust gave: semi-implicit Euler."""
    e.position = along(e.position, e.velocity, DT)
    e.rotation = turned(e.rotation, e.spin)
    if dot(e.position, e.position) > s.rules.arena_radius * s.rules.arena_radius:
        hurt(e, s.rules.outside_damage * DT)


cdef int collide(State* s, int first, int second) except -1:
    cdef Entity* a = &s.entities[first]
    cdef Entity* b = &s.entities[second]
    cdef Vec path = times(minus(b.velocity, a.velocity), DT)
    cdef Vec start = minus(minus(b.position, a.position), path)
    cdef double share = entry(start, path, radius_of(s, a) + radius_of(s, b))
    if share > 1:
        return 0
    cdef Vec normal = unit(along(start, path, share))
    cdef double closing = dot(minus(a.velocity, b.velocity), normal)
    if closing <= 1e-6:
        return 0
    cdef double change = closing * (1 + s.rules.restitution)
    cdef double of_a = change * mass_of(s, b) / (mass_of(s, a) + mass_of(s, b))
    bounce(s, a, normal, -of_a, 1 - share)
    bounce(s, b, normal, change - of_a, 1 - share)
    return emit(s, EVENT_COLLISION, first, second, closing)


cdef void bounce(const State* s, Entity* e, Vec normal, double change, double rest_of_tick) noexcept:
    e.velocity = along(e.velocity, normal, change)
    e.position = along(e.position, normal, change * rest_of_tick * DT)
    hurt(e, (change if change > 0 else -change) * s.rules.collision_damage)
