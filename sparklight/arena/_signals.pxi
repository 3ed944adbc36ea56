cdef Signal* post(State* s, int receiver, int subject, int64_t payer, double distance) except? NULL:
    """A row in the queue, for something that has this far to go. NULL, if the payer has too many there."""
    cdef Table* queue = &s.tables[SIGNALS]
    if s.players[payer].signals >= MOST_SIGNALS or queue.count >= queue.most:
        return NULL
    cdef int64_t arrives = s.clock.tick + 1 + <int64_t>clamp(distance / s.rules.light_speed / DT, 0, MOST_TICKS)
    cdef int row = queue.count
    while row > 0 and (<Signal*>queue.data)[row - 1].arrives > arrives:
        row -= 1
    cdef Signal* signal = <Signal*>insert_row(queue, row)
    signal.arrives, signal.receiver, signal.subject, signal.payer = <int32_t>arrives, receiver, subject, <int32_t>payer
    s.players[payer].signals += 1
    s.tables[PLAYERS].is_hashed = False
    return signal


cdef int sense(State* s, int observer, int subject, double reach, int flags) except -1:
    cdef Entity* eye = &s.entities[observer]
    cdef Entity* seen = &s.entities[subject]
    cdef Vec offset = minus(seen.position, eye.position)
    cdef double distance = length(offset)
    if distance >= reach:
        return 0
    cdef Entity* cause = seen if flags & PINGING else eye
    cdef Signal* signal = post(s, observer, subject, cause.player, 2 * distance if flags & ECHO else distance)
    if signal == NULL:
        return 0
    cdef Contact* contact = &signal.contact
    contact.id = <uint32_t>secret(s.clock.seed, observer, subject + 1) | 1
    contact.flags, contact.tick = flags | (FRIEND if eye.team == seen.team else 0), <uint32_t>s.clock.tick
    contact.tier = BEARING
    if distance < reach * s.rules.track_share:
        contact.tier, contact.hull = TRACK, <float>seen.hull
    elif distance < reach * s.rules.fix_share:
        contact.tier = FIX
    else:
        write_floats(contact.bearing, unit(blurred(unit(offset), s.rules.bearing_error, &cause.random)))
        return 0
    cdef double error = distance * (s.rules.track_error if contact.tier == TRACK else s.rules.fix_error)
    cdef Vec position = blurred(seen.position, error, &cause.random)
    contact.kind, contact.error = <uint32_t>seen.kind, <float>error
    write_floats(contact.bearing, unit(minus(position, eye.position)))
    write_floats(contact.position, position)
    write_floats(contact.velocity, blurred(seen.velocity, error, &cause.random))
    return 0


cdef inline double keenness(const State* s, const Entity* e) noexcept:
    return 1 if e.kind == SHIP else s.rules.missile_sensors


cdef inline double size_of(const State* s, const Entity* e) noexcept:
    return 1 if e.kind == SHIP else s.rules.missile_signature


cdef int scan(State* s, int index) except -1:
    cdef int k
    cdef const Entity* e
    cdef double signature, reach = s.rules.passive_range * keenness(s, &s.entities[index])
    for k in range(s.living_count):
        if s.living[k] != index:
            e = &s.entities[s.living[k]]
            signature = (s.rules.cold_signature + e.throttle + e.heat / s.rules.heat_capacity) * size_of(s, e)
            sense(s, index, s.living[k], reach * sqrt(signature), 0)
    return 0


cdef int ping(State* s, int index) except -1:
    cdef int k
    cdef const Entity* e
    cdef double reach = s.rules.ping_range * keenness(s, &s.entities[index])
    s.entities[index].ping_ready = s.clock.tick + s.rules.ping_ticks
    for k in range(s.living_count):
        if s.living[k] != index:
            e = &s.entities[s.living[k]]
            sense(s, s.living[k], index, reach * s.rules.ping_exposure * keenness(s, e), PINGING)
            sense(s, index, s.living[k], reach * sqrt(size_of(s, e)), ECHO)
    return 0


cdef Message message_of(const State* s, int index) noexcept:
    cdef Message message
    message.tick, message.player = <uint32_t>s.clock.tick, <uint32_t>s.entities[index].player
    message.kind = <uint32_t>s.entities[index].kind
    memcpy(message.words, s.programs[index].words, sizeof(message.words))
    return message


cdef int broadcast(State* s, int index) except -1:
    cdef Entity* sender = &s.entities[index]
    cdef int k
    cdef double distance
    cdef Signal* signal
    sender.radio_ready = s.clock.tick + s.rules.radio_ticks
    for k in range(s.living_count):
        if s.living[k] != index and s.entities[s.living[k]].team == sender.team:
            distance = length(minus(s.entities[s.living[k]].position, sender.position))
            if distance < s.rules.radio_range and draw(&sender.random) >= s.rules.radio_loss:
                signal = post(s, s.living[k], index, sender.player, distance)
                if signal != NULL:
                    signal.message = message_of(s, index)
    return 0


cdef void take_message(Knowledge* known, const Message* message) noexcept:
    memmove(&known.messages[1], &known.messages[0], (MOST_MESSAGES - 1) * sizeof(Message))
    known.messages[0] = message[0]
    known.message_count += known.message_count < MOST_MESSAGES


cdef inline int64_t worth(const State* s, const Contact* contact) noexcept:
    return <int64_t>contact.tick + <int64_t>contact.tier * s.rules.contact_hold_ticks


cdef void take_contact(const State* s, Knowledge* known, const Signal* signal) noexcept:
    """It takes the place of the last news of its subject, or in a full list of the least worth, if it is no worse."""
    cdef int k, place = 0
    for k in range(known.contact_count):
        if known.subjects[k] == signal.subject:
            place = k
            break
        if worth(s, &known.contacts[k]) < worth(s, &known.contacts[place]):
            place = k
    else:
        if known.contact_count < MOST_CONTACTS:
            place = known.contact_count
            known.contact_count += 1
    if worth(s, &signal.contact) >= worth(s, &known.contacts[place]):
        known.contacts[place], known.subjects[place] = signal.contact, signal.subject


cdef void forget(State* s, Knowledge* known) noexcept:
    cdef int k, kept = 0
    for k in range(known.contact_count):
        if s.clock.tick - <int64_t>known.contacts[k].tick < s.rules.contact_ticks:
            if kept != k:
                known.contacts[kept], known.subjects[kept] = known.contacts[k], known.subjects[k]
            kept += 1
    for k in range(kept, known.contact_count):
        memset(&known.contacts[k], 0, sizeof(Contact))
        known.subjects[k] = 0
        s.tables[KNOWLEDGE].is_hashed = False
    known.contact_count = kept


cdef void deliver(State* s) noexcept:
    cdef Table* queue = &s.tables[SIGNALS]
    cdef Signal* signals = <Signal*>queue.data
    cdef Signal* signal
    cdef int due = 0
    while due < queue.count and signals[due].arrives <= s.clock.tick:
        signal = &signals[due]
        s.players[signal.payer].signals -= 1
        if s.entities[signal.receiver].alive and signal.contact.tier:
            take_contact(s, &s.knowledge[signal.receiver], signal)
        elif s.entities[signal.receiver].alive:
            take_message(&s.knowledge[signal.receiver], &signal.message)
        due += 1
    if due:
        queue.count -= due
        memmove(signals, &signals[due], queue.count * sizeof(Signal))
        queue.is_hashed = s.tables[KNOWLEDGE].is_hashed = s.tables[PLAYERS].is_hashed = False
