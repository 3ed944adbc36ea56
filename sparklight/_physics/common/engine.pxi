# Physics as the world sees it: it owns the caches, and is told of every edit of its regions.

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.string cimport memset

from sparklight._physics.graph cimport ContactRow, graph_release
from sparklight._physics.numbers cimport ONE
from sparklight._physics.solver cimport scramble_scratch, solver_release
from sparklight._physics.threads cimport MAX_WORKERS, borrow_workers, return_workers
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.memory cimport release, resize
from sparklight._state.region cimport Pool, Rows, Table, edit_row, set_count
from sparklight._state.store cimport EVENT_BODY_FROZEN, LEVEL_WARN, add_event, entity_at

from .bodies cimport reserve_nodes_for
from .broad_phase cimport broad_phase_release
from .character.crowd cimport crowd_release
from .character.rows cimport CharacterRow, TouchRow
from .character.touches cimport end_touches_of
from .edits cimport apply_edit, list_joints, retire, wake_everything
from .family cimport (
    descendants_of,
    descends_from,
    edit_all_in_family,
    edit_in_family,
    family_release,
    flaw_in_family,
    follow_carriers,
    has_children,
    leave_family,
    note_carriers,
    relink_family,
)
from .joint_rows cimport JointRow
from .ledger cimport ledger_release
from .manifolds cimport Manifold, collide
from .narrow_phase cimport sense_for_children
from .parent_rows cimport EFFECT_PARENT, ParentRow
from .repair cimport find_flaw, repair_caches
from .rows cimport EFFECT_POSE, EFFECT_SHAPE, BodyRow, ColliderRow, ImpulseRow, ManifoldRow, SettingsRow, TransformRow
from .space cimport Kernels, Workbench, edit_body, joint_at
from .step cimport step_space, take_settings
from .strides cimport ROWS_AT_ONCE, SOLVER_ARRAYS, Stride
from .vectors cimport AXES, is_same, no_spin, no_vec, seen_from

from importlib import import_module

from sparklight._physics.common.character.layouts import TOUCHES
from sparklight._physics.common.layouts import MAX_SUBSTEPS
from sparklight._physics.layouts import CONTACTS
from sparklight.errors import SparklightError
from sparklight.simd import FOR_FEW_BODIES, SELECTED

from . import layouts

PHASES = ("broad_phase", "narrow_phase", "contacts", "solver", "sweeps", "bodies", "sleep", "characters")


cdef enum:
    BODIES_FOR_THREADS = 128  # Fewer awake bodies are stepped sooner than a worker wakes.
    FEW_BODIES = 16  # A colour of constraints between so many fills at most eight lanes.


cdef const Kernels* kernels_for(str path) except NULL:
    return <Kernels*>PyCapsule_GetPointer(import_module(f"{layouts.__package__}.lanes_{path}").KERNELS, "kernels")


cdef const Kernels* selected_kernels = kernels_for(SELECTED)
cdef const Kernels* few_bodies_kernels = kernels_for(FOR_FEW_BODIES)
cdef const Kernels* scalar_kernels = kernels_for("scalar")


cdef Rows* add_region(Store store, Region region, size_t row_size) except NULL:
    assert region.rows.row_size == row_size, f"the layout and the struct of {region.name} differ"
    store.add(region)
    return &region.rows


cdef class Physics(EditListener):
    dimensions = AXES

    def __cinit__(self, Store store not None, uint32_t threads=1):
        resize(&self.space, 0, sizeof(Space))
        cdef Space* space = self.space
        self.store, self.workshop, self.threads = store, Workshop(store), max(1, min(threads, <uint32_t>MAX_WORKERS))
        self.settings = Region(layouts.SETTINGS)
        set_count(add_region(store, self.settings, sizeof(SettingsRow)), 1)
        cdef SettingsRow* settings = <SettingsRow*>edit_row(&self.settings.rows, 0)
        defaults = {name: field.default for name, field in layouts.SETTINGS.fields.items()}
        settings.step_hz, settings.substeps = defaults["step_hz"], defaults["substeps"]
        for axis, pull in enumerate(defaults["gravity"]):
            (&settings.gravity.x)[axis] = pull
        settings.units_per_meter, settings.sleep = defaults["units_per_meter"], defaults["sleep"]

        space.entities = &store.entities.rows
        space.transforms = add_region(store, Table(layouts.TRANSFORM), sizeof(TransformRow))
        space.bodies = add_region(store, Table(layouts.BODY), sizeof(BodyRow))
        space.colliders = add_region(store, Table(layouts.COLLIDER), sizeof(ColliderRow))
        space.joints = add_region(store, Table(layouts.JOINT_LAYOUT), sizeof(JointRow))
        space.contacts = add_region(store, Pool(CONTACTS), sizeof(ContactRow))
        space.manifolds = add_region(store, Region(layouts.MANIFOLDS), sizeof(ManifoldRow))
        space.impulses = add_region(store, Region(layouts.IMPULSES), sizeof(ImpulseRow))
        self.family.rows = add_region(store, Table(layouts.PARENT), sizeof(ParentRow))
        self.crowd.rows = add_region(store, Table(layouts.CHARACTER), sizeof(CharacterRow))
        self.crowd.touches.rows = add_region(store, Region(TOUCHES), sizeof(TouchRow))
        space.kernels, space.single_lane = selected_kernels, scalar_kernels
        self.start_caches(ONE)

    def __dealloc__(self):
        crowd_release(&self.crowd)
        if self.space != NULL:
            self.release_caches()
            release(self.space)

    cdef int start_caches(self, float margin_scale) except -1:
        cdef Space* space = self.space
        space.broad.graph, space.broad.margin_scale = &space.graph, margin_scale
        space.broad.carriers = &self.family.carriers
        space.ledger.graph, space.ledger.broad, space.ledger.sink = &space.graph, &space.broad, &self.store.sink
        space.ledger.contacts, space.ledger.payloads[0], space.ledger.payloads[1] = (
            space.contacts, space.manifolds, space.impulses
        )
        space.solver.space, space.solver.row_floats, space.workers = space, sizeof(Stride) // sizeof(float), 1
        space.solver.array_count, space.solver.rows_at_once = SOLVER_ARRAYS, ROWS_AT_ONCE
        cdef uint64_t mode = enter_float_mode()
        take_settings(space, self.settings.rows.data)
        leave_float_mode(mode)
        return reserve_nodes_for(space, 1)

    cdef void release_caches(self) noexcept:
        cdef Space* space = self.space
        cdef Workbench* bench
        cdef int worker
        for worker in range(MAX_WORKERS):
            bench = &space.benches[worker]
            release(bench.manifolds)
            release(bench.opening.items)
            release(bench.closing.items)
            release(bench.changed.items)
            release(bench.found.items)
        family_release(&self.family)
        graph_release(&space.graph)
        broad_phase_release(&space.broad)
        ledger_release(&space.ledger)
        solver_release(&space.solver)
        release(space.poses)
        release(space.angles)
        release(space.masses)
        release(space.solids)
        release(space.parts)
        release(space.marks)
        release(space.impacts)
        release(space.nodes.items)
        release(space.spare.items)
        release(space.broken.items)
        release(space.lost.items)
        memset(&space.poses, 0, sizeof(Space) - (<char*>&space.poses - <char*>space))

    cdef uint32_t node_of(self, uint32_t slot) except 0:
        if slot >= self.space.entities.count or not entity_at(self.space.entities, slot).alive:
            raise SparklightError("E_PATH_NOT_FOUND", f"no entity lives in slot {slot}")
        reserve_nodes_for(self.space, self.space.entities.count + 1)
        return slot + 1

    def settings_edited(self):
        cdef SettingsRow old = self.space.settings
        cdef const SettingsRow* new = <SettingsRow*>self.settings.rows.data
        cdef uint64_t mode = enter_float_mode()
        try:
            take_settings(self.space, new)
            if old.units_per_meter != new.units_per_meter and self.space.node_count > 1:
                self.drop_caches()
            if not is_same(old.gravity, new.gravity) or old.sleep != new.sleep:
                wake_everything(self.space)
        finally:
            leave_float_mode(mode)

    cpdef edited(self, uint32_t slot, uint32_t effects):
        cdef uint64_t mode = enter_float_mode()
        try:
            if effects & EFFECT_PARENT or (effects & EFFECT_POSE and self.family.rows.count):
                edit_in_family(&self.family, self.space, self.workshop, self.node_of(slot), effects)
            else:
                apply_edit(self.space, self.workshop, self.node_of(slot), effects)
        finally:
            leave_float_mode(mode)

    cdef int take_drive(self, uint32_t node, uint32_t effects) except -1 nogil:
        """`edited`, for the same caller as `advance`, and for no effects but WAKE and JOINT."""
        return apply_edit(self.space, self.workshop, node, effects)

    def edited_many(self, slots, uint32_t effects):
        cdef bytes packed = bytes(slots)
        cdef const uint32_t* each = <const uint32_t*><const char*>packed
        cdef size_t i, count = len(packed) // sizeof(uint32_t)
        cdef uint64_t mode = enter_float_mode()
        try:
            if effects & (EFFECT_PARENT | EFFECT_POSE) and self.family.rows.count:
                nodes = [self.node_of(each[i]) for i in range(count)]
                edit_all_in_family(&self.family, self.space, self.workshop, nodes, effects)
            else:
                for i in range(count):
                    apply_edit(self.space, self.workshop, self.node_of(each[i]), effects)
        finally:
            leave_float_mode(mode)

    def descendants_of(self, uint32_t slot):
        return descendants_of(&self.family, slot + 1) if has_children(&self.family, slot + 1) else []

    def descends_from(self, uint32_t slot, uint32_t ancestor):
        return descends_from(&self.family, slot + 1, ancestor + 1)

    def joints_of(self, uint32_t slot):
        cdef Space* space = self.space
        list_joints(space, self.node_of(slot), &space.nodes)
        return [joint_at(space, space.nodes.items[i]).owner - 1 for i in range(space.nodes.count)]

    def removing(self, uint32_t slot):
        retire(self.space, self.workshop, self.node_of(slot))
        leave_family(&self.family, slot + 1)
        end_touches_of(&self.crowd.touches, self.space, slot + 1)

    def repair(self):
        cdef float meter = self.space.settings.units_per_meter
        cdef uint64_t mode = enter_float_mode()
        try:
            take_settings(self.space, self.settings.rows.data)
            repair_caches(self.space, self.workshop, meter != self.space.settings.units_per_meter)
            if self.family.rows.count or self.family.carriers.count:
                relink_family(&self.family, self.space)
        finally:
            leave_float_mode(mode)

    def check_state(self):
        cdef const SettingsRow* settings = <SettingsRow*>self.settings.rows.data
        if self.settings.rows.count != 1 or not 0 < settings.substeps <= MAX_SUBSTEPS:
            return "the physics settings are missing or out of range"
        try:
            return flaw_in_family(&self.family, self.space) or find_flaw(self.space, self.workshop)
        except (SparklightError, TypeError, ValueError) as error:
            return f"a collider's points are impossible: {error}"

    def drop_caches(self, float margin=1.0):
        self.release_caches()
        self.workshop = Workshop(self.store)
        self.start_caches(margin)
        cdef uint64_t mode = enter_float_mode()
        try:
            repair_caches(self.space, self.workshop, True)
            relink_family(&self.family, self.space)
        finally:
            leave_float_mode(mode)

    def use_lanes(self, str path):
        self.space.kernels, self.keeps_lanes = kernels_for(path), True

    def scramble_scratch(self):
        scramble_scratch(&self.space.solver)

    def manifold_between(self, uint32_t slot_a, uint32_t slot_b):
        cdef const Space* space = self.space
        cdef uint32_t a = self.node_of(slot_a), b = self.node_of(slot_b)
        cdef Manifold manifold
        if not (space.solids[a].part_count and space.solids[b].part_count):
            raise ValueError("both entities need a collider")
        collide(space.parts[space.solids[a].first_proxy].shape, space.parts[space.solids[b].first_proxy].shape,
                seen_from(space.poses[a], space.poses[b]), space.scale.slop, space.scale.reach, &manifold)
        return [(manifold.points[i], manifold.normal, manifold.separations[i]) for i in range(manifold.count)]

    def step(self, uint64_t frame):
        cdef Space* space = self.space
        cdef uint64_t mode = enter_float_mode()
        try:
            with nogil:
                space.workers = borrow_workers(self.threads if space.graph.awake.count >= BODIES_FOR_THREADS else 1)
                self.advance(frame)
        finally:
            return_workers(space.workers)
            space.workers = 1
            leave_float_mode(mode)
        return self.broken_joints()

    cdef int advance(self, uint64_t frame) except -1 nogil:
        """A step, for a caller that has set the floating-point mode."""
        cdef Space* space = self.space
        if not self.keeps_lanes:
            space.kernels = few_bodies_kernels if space.graph.awake.count <= FEW_BODIES else selected_kernels
        if self.family.rows.count:
            note_carriers(&self.family, space)
        step_space(space, &self.crowd, self.addition, frame, &self.seconds[0] if self.is_profiling else NULL)
        if self.family.rows.count:
            follow_carriers(&self.family, space, self.workshop)
            sense_for_children(space)
        if space.lost.count:
            with gil:
                self.freeze_lost_bodies()
        return 0

    cdef list broken_joints(self):
        cdef const Space* space = self.space
        return sorted([space.broken.items[i] for i in range(space.broken.count)]) if space.broken.count else None

    cdef int freeze_lost_bodies(self) except -1:
        cdef Space* space = self.space
        cdef BodyRow* body
        for node in sorted({space.lost.items[i] for i in range(space.lost.count)}):
            body = edit_body(space, node)
            body.enabled, body.velocity, body.angular_velocity = False, no_vec(), no_spin()
            add_event(&self.store.sink, EVENT_BODY_FROZEN, node - 1, -1).level = LEVEL_WARN
            self.edited(node - 1, EFFECT_SHAPE)
        return 0

    def take_profile(self):
        """The seconds spent in each phase since the last call, while `is_profiling`."""
        profile = {name: self.seconds[index] for index, name in enumerate(PHASES)}
        memset(self.seconds, 0, sizeof(self.seconds))
        return profile
