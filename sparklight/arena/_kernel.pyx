"""The arena's kernel: a state, and the pilots' decisions, give the next state. It does no I/O."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memcpy, memmove, memset

from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.hashing cimport xxh3
from sparklight.world._splitmix cimport GOLDEN_RATIO, mix

from sparklight.arena.tables import TABLES
from sparklight.errors import SparklightError

include "_rows.pxi"
include "_vectors.pxi"
include "_tables.pxi"
include "_validation.pxi"
include "_motion.pxi"
include "_signals.pxi"
include "_weapons.pxi"
include "_tick.pxi"
include "_exchange.pxi"
include "_built_in.pxi"

cdef enum:
    OWN_PILOT = -1
    ON_TAPE = -2


cdef class Kernel:
    """`hire(entity, player, seed)` gives the pilot of an entity whose player has its own.

    A `tape` has a list of programs for each entity. Unless it `is_playing`, they are written there. If it is, each
    comes from there, or is checked against it.
    """

    cdef State s
    cdef int[MOST_PLAYERS] flown_by
    cdef double[MOST_PLAYERS][MOST_ARGS] args
    cdef object hire
    cdef bint is_stepping
    cdef public dict pilots
    cdef public list tape
    cdef public bint is_playing

    def __cinit__(self, bytes rules not None, uint64_t seed, hire):
        cdef Table* table
        for k, (row, most) in enumerate(TABLES.values()):
            table = &self.s.tables[k]
            table.row_size, table.word_size, table.most = row.size, row.size // len(row.words), most
            reserve(table, min(most, MOST_ENTITIES))
        self.s.clock, self.s.players = <Clock*>add_row(&self.s.tables[CLOCK]), <Player*>self.s.tables[PLAYERS].data
        self.s.entities, self.s.programs = <Entity*>self.s.tables[ENTITIES].data, <Program*>self.s.tables[PROGRAMS].data
        self.s.knowledge = <Knowledge*>self.s.tables[KNOWLEDGE].data
        load(&self.s.rules, sizeof(ExactRules), rules, 8)
        self.s.clock.seed, self.s.clock.rules_hash, self.s.clock.winner = seed, xxh3(<char*>rules, len(rules), 0), -1
        self.hire, self.pilots = hire, {}

    def __dealloc__(self):
        for k in range(TABLE_COUNT):
            free(self.s.tables[k].data)

    def add_player(self, int team, int flown_by, args, position, velocity, rotation, spin):
        cdef int player = self.s.tables[PLAYERS].count
        if player == MOST_PLAYERS or not 0 <= team < MOST_PLAYERS or self.s.clock.frame:
            raise ValueError("no such player can join")
        (<Player*>add_row(&self.s.tables[PLAYERS])).team = team
        self.flown_by[player] = flown_by
        for k, value in zip(range(MOST_ARGS), args):
            self.args[player][k] = value
        cdef Entity* ship = add_entity(&self.s, SHIP, player)
        ship.position, ship.velocity = vec(position[0], position[1], position[2]), vec(velocity[0], velocity[1],
                                                                                       velocity[2])
        ship.rotation = Quat(rotation[0], rotation[1], rotation[2], rotation[3])
        ship.spin = vec(spin[0], spin[1], spin[2])

    @property
    def frame(self):
        return self.s.clock.frame

    @property
    def tick(self):
        return self.s.clock.tick

    @property
    def is_over(self):
        return self.s.clock.outcome != OUTCOME_RUNNING

    @property
    def has_events(self):
        return self.s.tables[EVENTS].count > 0

    def hash(self):
        return state_hash(&self.s)

    def seed_of(self, int entity):
        return secret(self.s.clock.seed, entity, 0)

    def table(self, int k):
        """Its rows, little-endian."""
        if not 0 <= k < TABLE_COUNT:
            raise IndexError(k)
        cdef Table* table = &self.s.tables[k]
        return stored(table.data, <size_t>table.count * table.row_size, table.word_size)

    def check(self, list tables not None):
        """Raises ValueError unless the kernel can run on them."""
        self.refuse_inside_step()
        check_tables(tables, self.s.tables[PLAYERS].count)

    def restore(self, list tables not None):
        cdef Table* table
        self.check(tables)
        for k in range(TABLE_COUNT):
            reserve(&self.s.tables[k], len(tables[k]) // self.s.tables[k].row_size)
        for k in range(TABLE_COUNT):
            table = &self.s.tables[k]
            load(table.data, len(tables[k]), tables[k], table.word_size)
            table.count, table.is_hashed = len(tables[k]) // table.row_size, False

    def refuse_inside_step(self):
        if self.is_stepping:
            raise SparklightError("E_BAD_VALUE", "the match is in a step: a pilot or another thread may not drive it")

    def prepare(self):
        """Starts the ships' pilots now, which their first decisions would do."""
        self.refuse_inside_step()
        for index in range(self.s.tables[PLAYERS].count):
            if self.flown_by[index] == OWN_PILOT and not self.s.entities[index].decisions:
                pilot = self.hire(index, index, self.seed_of(index))
                if not isinstance(pilot, FastPilot) or not pilot.start():
                    self.pilots[index] = pilot

    def step(self, int64_t frames, hashes, bint stops_at_end):
        """Returns how many frames it ran."""
        cdef Py_buffer view
        cdef int64_t done = 0
        self.refuse_inside_step()
        try:
            PyObject_GetBuffer(bytearray() if hashes is None else hashes, &view, PyBUF_WRITABLE)
        except (TypeError, ValueError, BufferError) as error:
            raise SparklightError("E_BAD_VALUE", f"hashes must be a writable buffer of uint64: {error}") from None
        cdef uint64_t mode = enter_float_mode(), digest = state_hash(&self.s)
        self.is_stepping = True
        try:
            if hashes is not None and view.len // 8 < frames:
                raise SparklightError("E_BAD_VALUE", f"`hashes` has no room for {frames:,} hashes of 8 bytes")
            while done < frames and not (stops_at_end and self.s.clock.outcome):
                self.run_frame(digest)
                digest = state_hash(&self.s)
                if view.len:
                    memcpy(<char*>view.buf + 8 * done, &digest, 8)
                done += 1
                if done % 64 == 0:
                    PyErr_CheckSignals()
        finally:
            self.is_stepping = False
            leave_float_mode(mode)
            PyBuffer_Release(&view)
        return done

    cdef int run_frame(self, uint64_t hash_before) except -1:
        cdef State* s = &self.s
        cdef Entity* e
        cdef int k
        if s.tables[EVENTS].count:
            s.tables[EVENTS].count, s.tables[EVENTS].is_hashed = 0, False
        if s.clock.outcome == OUTCOME_RUNNING:
            find_living(s)
            for k in range(s.living_count):
                e = &s.entities[s.living[k]]
                if s.clock.tick >= e.next_decision and e.fault <= FAULT_RUBBISH:
                    self.decide(s.living[k])
            run_physics(s)
            if s.tables[EVENTS].count:
                self.pilots = {k: pilot for k, pilot in self.pilots.items() if s.entities[k].alive}
        s.clock.frame += 1
        s.clock.chain, s.tables[CLOCK].is_hashed = hash_before, False
        return 0

    cdef int decide(self, int index) except -1:
        cdef Program program, recorded
        cdef bint is_flown = self.flown_by[self.s.entities[index].player] != ON_TAPE
        if is_flown:
            self.ask_pilot(index, &program)
        if self.is_playing or not is_flown:
            self.read_tape(index, &recorded)
            if is_flown and memcmp(&program, &recorded, sizeof(Program)):
                who = f"the module of player {self.s.entities[index].player}, as entity {index},"
                message = f"at tick {self.s.clock.tick}, {who} did not make the recorded decision"
                raise SparklightError("E_SNAPSHOT_MISMATCH", message)
            program = recorded
        elif self.tape is not None:
            while len(self.tape) <= index:
                self.tape.append([])
            self.tape[index][self.s.entities[index].decisions:] = [stored(&program, used_bytes(&program), 4)]
        return adopt(&self.s, index, &program)

    cdef int ask_pilot(self, int index, Program* program) except -1:
        cdef View view
        cdef Decision decision
        cdef Pilot pilot
        cdef int64_t player = self.s.entities[index].player, limit = self.s.rules.cycle_limit
        cdef int64_t cycles = min(limit, <int64_t>BUILT_IN_CYCLES)
        cdef int fault = 0
        fill_view(&self.s, index, &view)
        memset(&decision, 0, sizeof(decision))
        memset(program, 0, sizeof(Program))
        if self.flown_by[player] == OWN_PILOT:
            pilot = self.pilots.get(index)
            if pilot is None:
                pilot = self.pilots[index] = <Pilot?>self.hire(index, player, self.seed_of(index))
            fault = pilot.think(&view, &decision, limit, &cycles)
        else:
            fly_built_in(self.flown_by[player], &self.s.rules, self.args[player], &view, &decision)
        if fault or not 0 <= cycles <= limit:  # How far it got may depend on the machine, so it pays for all.
            program.fault, program.cycles = fault or FAULT_CYCLES, <int32_t>limit
            self.pilots.pop(index, None)
        else:
            program.cycles = <int32_t>cycles
            make_program(&decision, program)
        return 0

    cdef int read_tape(self, int index, Program* program) except -1:
        cdef int64_t number = self.s.entities[index].decisions
        if self.tape is None or index >= len(self.tape) or number >= len(self.tape[index]):
            message = f"the recording has no decision of entity {index} at tick {self.s.clock.tick}"
            raise SparklightError("E_SNAPSHOT_MISMATCH", message)
        cdef bytes data = self.tape[index][number]
        load(program, sizeof(Program), data.ljust(sizeof(Program), b"\0")[:sizeof(Program)], 4)
        if bad_word(<const uint8_t*>program, BOUNDS[PROGRAMS], 0, 0) >= 0:
            raise SparklightError("E_REPLAY_FILE", f"the replay is damaged: entity {index} has an impossible decision")
        return 0
