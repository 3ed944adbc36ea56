# The built-in pilots. They see only what a bot sees, and remember nothing.

cdef enum:
    BUILT_IN_CYCLES = 1000


cdef struct Quarry:
    int tier  # 0, if there is none.
    Vec offset  # From the pilot, as of now. For a bearing, the distance is a guess.
    Vec velocity  # Relative.


cdef Quarry nearest_enemy(const View* view, uint32_t kind) noexcept:
    cdef Quarry best, each
    cdef const Contact* contact
    cdef uint32_t k
    memset(&best, 0, sizeof(best))
    for k in range(view.contact_count):
        contact = &view.contacts[k]
        if contact.flags & FRIEND or (contact.kind or SHIP) != kind:
            continue
        if kind == MISSILE and view.tick - contact.tick > 400:  # It has gone off.
            continue
        if contact.tier == BEARING:
            each.tier, each.offset, each.velocity = BEARING, times(read_floats(contact.bearing), 5000), vec(0, 0, 0)
        else:
            each = reckoned(view, contact.tier, contact.tick, contact.position, contact.velocity)
        if not best.tier or length(each.offset) < length(best.offset):
            best = each
    return best


cdef Quarry reckoned(const View* view, int tier, uint32_t tick, const float* place, const float* velocity) noexcept:
    cdef Quarry quarry
    cdef Vec now = along(read_floats(place), read_floats(velocity), (<double>view.tick - tick) * DT)
    quarry.tier, quarry.offset = tier, minus(now, read_floats(view.position))
    quarry.velocity = minus(read_floats(velocity), read_floats(view.velocity))
    return quarry


cdef Quarry sensed_or_told(const View* view) noexcept:
    """A message is an enemy's position and velocity. A team-mate that is no built-in may send anything."""
    cdef Quarry quarry = nearest_enemy(view, SHIP), told
    cdef float[MESSAGE_WORDS] words
    if quarry.tier < FIX and view.message_count and view.tick - view.messages[0].tick < 5000:
        memcpy(words, view.messages[0].words, sizeof(words))
        told = reckoned(view, FIX, view.messages[0].tick, words, &words[3])
        if length(told.offset) + length(told.velocity) < 1e9:
            return told
    return quarry


cdef void tell(const View* view, Quarry quarry, Decision* decision) noexcept:
    cdef float[MESSAGE_WORDS] words
    write_floats(words, plus(quarry.offset, read_floats(view.position)))
    write_floats(&words[3], plus(quarry.velocity, read_floats(view.velocity)))
    memcpy(decision.words, words, sizeof(words))


cdef inline Vec in_own_frame(const View* view, Vec a) noexcept:
    cdef Vec axis = read_floats(view.rotation)
    return to_body(Quat(axis.x, axis.y, axis.z, <double>view.rotation[3]), a)


cdef void face(const View* view, Vec direction, Command* command) noexcept:
    cdef Vec own = in_own_frame(view, unit(direction))
    cdef Vec axis = vec(0, -own.z, own.y)
    if own.x < 0:
        axis = unit(axis) if length(axis) > 0.001 else vec(0, 0, 1)
    write_floats(command.torque, along(times(axis, 4), read_floats(view.spin), -1.8))


cdef Vec lead(Quarry quarry, double speed) noexcept:
    cdef Vec aim = quarry.offset
    cdef int _
    for _ in range(3):
        aim = along(quarry.offset, quarry.velocity, clamp(length(aim) / (speed + 1e-9), 0, 10))
    return aim


cdef inline bint is_ping_due(const View* view, double period) noexcept:
    return period >= 1 and view.tick % <uint32_t>clamp(period, 1, MOST_TICKS) < 20


cdef void fly_gunner(const ExactRules* rules, const double* args, const View* view, Decision* decision) noexcept:
    """It circles its enemy at a range, and turns the beam on missiles."""
    cdef Command* command = &decision.commands[0]
    cdef Quarry quarry = sensed_or_told(view), threat = nearest_enemy(view, MISSILE)
    cdef Vec position = read_floats(view.position), velocity = read_floats(view.velocity)
    cdef Vec change = minus(capped(times(position, -0.1), 60), velocity), aim = times(position, -1), way
    cdef double distance = length(quarry.offset)
    if quarry.tier:
        aim, way = lead(quarry, rules.round_speed), unit(quarry.offset)
        if length(position) < 0.7 * rules.arena_radius:
            change = along(times(way, clamp((distance - args[0]) * 0.15, -60, 110)), cross(way, vec(0, 1, 0)), 35)
            change = minus(change, velocity)
    face(view, aim, command)
    write_floats(command.thrust, in_own_frame(view, times(change, 0.05)))
    write_floats(command.aim, aim)
    if is_ping_due(view, args[2]):
        command.actions |= PING
    if quarry.tier >= FIX and rules.missiles - <int64_t>view.missiles < args[1] and in_own_frame(view, way).x > 0.9:
        command.actions |= LAUNCH
        tell(view, quarry, decision)
    if threat.tier and length(threat.offset) < rules.beam_range:
        command.actions |= BEAM
        write_floats(command.aim, threat.offset)
    elif quarry.tier >= FIX and distance < 1.4 * rules.round_speed:
        command.actions |= GUN


cdef void fly_missile(const View* view, Decision* decision) noexcept:
    cdef Command* command = &decision.commands[0]
    cdef Quarry quarry = sensed_or_told(view)
    cdef Vec way = unit(quarry.offset)
    cdef double closing = -dot(quarry.velocity, way)
    cdef Vec push = along(times(along(quarry.velocity, way, closing), 0.04), way, 1 if closing < 400 else 0.1)
    command.actions = PING
    if quarry.tier:
        face(view, along(push, way, 1), command)
        write_floats(command.thrust, in_own_frame(view, push))


cdef void fly_built_in(int which, const ExactRules* rules, const double* args, const View* view,
                       Decision* decision) noexcept:
    cdef Command* command = &decision.commands[0]
    cdef Quarry quarry
    decision.command_count = 1
    if view.kind == MISSILE:
        fly_missile(view, decision)
    elif which == PILOT_GUNNER:
        fly_gunner(rules, args, view, decision)
    elif which == PILOT_PINGER:
        quarry = nearest_enemy(view, SHIP)
        command.actions = PING if is_ping_due(view, args[0]) else 0
        if quarry.tier >= FIX and not view.radio_wait:
            decision.send = True
            tell(view, quarry, decision)
    elif which == PILOT_PULSE:
        command.thrust[0], command.ticks = <float>args[0], <uint32_t>clamp(args[1], 1, MOST_TICKS)
        decision.sleep = command.ticks + <uint32_t>clamp(args[2], 0, MOST_TICKS)
    else:
        decision.sleep = 1000
        if which == PILOT_CONSTANT_THRUST:
            command.thrust[0] = <float>args[0]
        elif which == PILOT_SPINNER:
            write_floats(command.torque, vec(args[0], args[1], args[2]))
