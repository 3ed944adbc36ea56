"""The compiled world: it owns the state, keeps it to one thread at a time, and notes its edits."""

from cpython.buffer cimport PyBuffer_Release

from sparklight._profiler cimport Profiler
from sparklight._state.codec cimport Codec
from sparklight._state.keyed cimport ActionRow, drop_rows
from sparklight._state.region cimport edit_row, set_count
from sparklight._state.store cimport Store, handle_of, id_of
from sparklight._state.values cimport to_text

from sparklight._state.fields import Kind, Layout, hidden
from sparklight._state.journal import Unrecordable
from sparklight._state.layouts import ACTIONS, CLOCK, NEXT_LEVEL
from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_action
from sparklight.errors import SparklightError

cdef Codec CLOCK_CODEC = Codec(CLOCK), NEXT_LEVEL_CODEC = Codec(NEXT_LEVEL)

assert CLOCK.row_size == sizeof(ClockRow) and ACTIONS.row_size == sizeof(ActionRow)

include "_frames.pxi"


cdef inline ClockRow* edit_clock(Core core) noexcept nogil:
    return <ClockRow*>edit_row(&core.clock_region.rows, 0)


cdef object quotient(double dividend, double divisor):
    cdef uint64_t mode = enter_float_mode()
    try:
        return dividend / divisor
    finally:
        leave_float_mode(mode)


cdef str action_name(name):
    if not isinstance(name, str) or not name:
        raise SparklightError("E_BAD_VALUE", f"an action's name must be a string, not {shown(name)}")
    return name if type(name) is str else to_text(name)


cdef class Core(Context):
    """`with core:` surrounds any use of the state that runs Python code.

    `program` gives it `systems`, and what it calls on: `break_joints(core, slots)`, `enter_next_level(core)`,
    `restart_journal(core, has_jumped)` and `field_command(core, *key)`.
    """

    def __init__(self, Store store not None, EditListener physics not None, program):
        self.store, self.physics, self.step_physics, self.program = store, physics, physics.step, program
        self.components, self.singles, self.all_components, self.bindings, self.routes = {}, {}, [], {}, {}
        self.built_in, self.caches, self.stages = {}, {}, []
        self.dimensions, self.profiler = physics.dimensions, Profiler(physics)
        self.journal = Journal()
        self.actions = store.add(Actions(ACTIONS))
        self.clock_region, self.next_level = store.add(Region(CLOCK)), store.add(Region(NEXT_LEVEL))
        set_count(&self.clock_region.rows, 1)
        self.add(Component("clock", self.clock_region, CLOCK_CODEC))
        self.add(Component("next_level", self.next_level, NEXT_LEVEL_CODEC))
        self.turns = [Turn(system, index) for index, system in enumerate(program.systems)]
        if self.turns:  # For each system, the first row of `events` that it has yet to see.
            layout = Layout("systems", [hidden(system.name, Kind.U32) for system in program.systems])
            self.cursors = store.add(Region(layout))
            set_count(&self.cursors.rows, 1)

    def add(self, Component component not None):
        self.all_components.append(component)
        if component.is_single:
            self.singles[component.region.name] = component
        else:
            self.components[component.name] = component
        return component

    def add_stage(self, Stage stage not None):
        self.stages.append(stage)

    def regions_among(self, names):
        """Some exist only in the other dimensions."""
        return [self.store.regions[name] for name in names if name in self.store.regions]

    def has_rows(self, names):
        return any_has_rows(self.regions_among(names))

    def read_scale(self):
        """Keeps two of the settings at hand. Whoever makes or changes their row calls it."""
        settings = self.singles["physics"].read(self)
        self.step_hz = settings["step_hz"]
        self.set_units(settings["units_per_meter"])

    def set_units(self, double units_per_meter):
        self.units_per_meter, self.limit = units_per_meter, 1e6 * units_per_meter

    # One thread at a time

    def __enter__(self):
        hold(self)

    def __exit__(self, kind, error, traceback):
        let_go(self)

    cdef int refuse_other_thread(self) except -1:
        raise SparklightError("E_BAD_VALUE", "the world is in use on another thread; give each thread a clone")

    cpdef int refuse_inside_step(self, str what) except -1:
        guard(self)
        if self.depth:
            raise SparklightError("E_BAD_VALUE", f"{what}() cannot be called from inside the world's own step")
        return 0

    # The state as a whole

    cpdef int flush(self) except -1:
        for component in self.all_components:
            if (<Component>component).unsaved:
                (<Component>component).flush()
        return 0

    def digest(self):
        hold(self)
        try:
            self.flush()
            return self.store.digest()
        finally:
            let_go(self)

    cpdef Frozen freeze(self):
        hold(self)
        try:
            self.flush()
            return self.store.freeze()
        finally:
            let_go(self)

    def thaw(self, Frozen frozen not None, check=None):
        """Pours a state back. `check` sees it before physics does; if it raises, the caller must thaw another."""
        hold(self)
        try:
            self.flush()
            self.store.thaw(frozen)
            self.store.sink.frame = clock_of(self).frame
            if self.singles["physics"].region.restored:
                self.read_scale()
            if check is not None:
                check(self)
            self.physics.repair()
        finally:
            let_go(self)

    cpdef int64_t slot(self, who) except -1:
        """Like `find`, but with an error for users if there is no such entity."""
        guard(self)
        cdef int64_t slot
        try:
            slot = self.find(who)
        except Invalid as bad:
            raise bad.error() from None
        if slot < 0:
            raise SparklightError("E_PATH_NOT_FOUND", self.absence(who))
        return slot

    def has(self, who):
        guard(self)
        try:
            return self.find(who) >= 0
        except Invalid as bad:
            raise bad.error() from None

    def label_at(self, uint32_t slot):
        """The name, or "#id", of the entity that lives in a slot."""
        assert slot < self.store.entities.rows.count
        return self.label(id_of(&self.store.entities.rows, slot))

    # The journal

    def edit(self, str command, tuple recorded, apply, *arguments):
        """Calls `apply`. Outside a step, the journal then gets a command with the `recorded` arguments."""
        if self.is_stepping:
            return apply(*arguments)
        hold(self)
        try:
            copies = self.copied(recorded)
            result = apply(*arguments)
            self.note(command, copies)
            return result
        finally:
            let_go(self)

    cdef list copied(self, tuple arguments):
        """Comes before the edit, which may change what its arguments show. None if they cannot be recorded."""
        if self.journal.unsettled:
            self.settle()
        try:
            return [self.journal.copy(self, each) for each in arguments]
        except (Unrecordable, SparklightError):
            return None

    cdef int note(self, str command, list arguments) except -1:
        if arguments is None or self.journal.add((clock_of(self).frame, command, *arguments)):
            self.program.restart_journal(self, arguments is None)
        return 0

    cpdef int settle(self) except -1:
        """Notes the lists and dicts that were changed in place. Noting each change would copy them each time."""
        cdef dict fields = self.journal.unsettled
        if fields:
            self.journal.unsettled = {}
            with self:
                for key in fields:
                    arguments = self.program.field_command(self, *key)
                    self.note("set", None if arguments is None else self.copied(arguments))
        return 0

    def mark(self):
        """The journal as it is now; None inside a step, where no commands lead to the state."""
        guard(self)
        if self.is_stepping:
            return None
        self.settle()
        return self.journal.mark()

    # The clock and the input

    @property
    def frame(self):
        return clock_of(self).frame

    @property
    def unpaused_frames(self):
        return clock_of(self).unpaused_frames

    @property
    def dt(self):
        return quotient(1, self.step_hz)

    @property
    def time(self):
        return quotient(clock_of(self).unpaused_frames, self.step_hz)

    def begin_level(self):
        """Lets the `on_start` systems run again."""
        edit_clock(self).has_started = False

    def action(self, name):
        cdef uint64_t key = handle_of(action_name(name))
        guard(self)
        cdef ActionRow* action = <ActionRow*>self.actions.find(key)
        return action.value if action != NULL else 0.0

    def pressed(self, name):
        cdef uint64_t key = handle_of(action_name(name))
        guard(self)
        cdef ActionRow* action = <ActionRow*>self.actions.find(key)
        return action != NULL and action.value != 0 and action.previous == 0

    def released(self, name):
        cdef uint64_t key = handle_of(action_name(name))
        guard(self)
        cdef ActionRow* action = <ActionRow*>self.actions.find(key)
        return action != NULL and action.value == 0 and action.previous != 0

    def set_action(self, name, value, bint is_command=False):
        hold(self)
        try:
            name, value = action_name(name), to_action(value)
            is_command = is_command and not self.is_stepping and (self.journal.unsettled or self.action(name) != value)
            if is_command:
                self.settle()
            self.actions.put(self.store.intern(name), value)
            if is_command:
                self.note("input", [name, value])
        except Invalid as bad:
            raise bad.error(f"/input/{name}") from None
        finally:
            let_go(self)

    def rearm(self, name):
        """Forgets that the action was held in the last step, so that it counts as pressed in the next."""
        cdef uint64_t key = handle_of(action_name(name))
        cdef ActionRow* action
        with self:
            self.settle()
            action = <ActionRow*>self.actions.find(key)
            if action != NULL and action.value != 0 and action.previous != 0:
                (<ActionRow*>self.actions.edit(key)).previous = 0
                self.note("rearm", [name])

    # Steps

    def step(self, world, frames, hashes):
        """Runs whole frames. `world` is what the systems are given."""
        cdef Py_buffer buffer
        cdef uint64_t count = frame_count(frames)
        if hashes is not None:
            open_hashes(hashes, &buffer, count)
        try:
            self.refuse_inside_step("step")
            hold(self)
            try:
                run_frames(self, world, count, <uint8_t*>buffer.buf if hashes is not None else NULL)
            finally:
                let_go(self)
        finally:
            if hashes is not None:
                PyBuffer_Release(&buffer)

    def need_for_python(self):
        """Why a frame would be more than physics and then `end_plain_frame`, or None."""
        cdef Stage stage
        cdef Region region
        if self.turns:
            return f"it has the system {(<Turn>self.turns[0]).system.name}"
        for stage in self.stages:
            for region in stage.regions:
                if region.rows.count:
                    return f"it uses {region.name}"
        return "it is paused" if clock_of(self).paused else None

    cdef int end_plain_frame(self) except -1 nogil:
        """What `run_frame` does beside physics, in a world with no `need_for_python`."""
        edit_clock(self).has_started = True
        self.actions.end_step()
        drop_rows(self.store.events, 0, first_event_of(self, clock_of(self).frame))
        edit_clock(self).events_before_pause = self.store.events.rows.count
        tick(self, False)
        return 0
