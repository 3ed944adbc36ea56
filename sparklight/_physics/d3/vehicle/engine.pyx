"""3D physics, with its vehicles."""

from libc.stdint cimport uint32_t, uint64_t

from sparklight._physics.d3.bodies cimport place
from sparklight._physics.d3.engine cimport Physics as BarePhysics
from sparklight._physics.d3.family cimport move_in_family
from sparklight._physics.d3.rows cimport EFFECT_POSE
from sparklight._physics.d3.vehicle.driving cimport take_turn
from sparklight._physics.d3.vehicle.fitting cimport fit_vehicle, show_vehicle
from sparklight._physics.d3.vehicle.garage cimport Garage, vehicle_at
from sparklight._physics.d3.vehicle.rows cimport VehicleRow, WheelRow
from sparklight._dmath.float_mode cimport enter_float_mode, leave_float_mode
from sparklight._state.memory cimport IndexList, release
from sparklight._state.region cimport Region, Table, find_row
from sparklight._state.store cimport Store

from sparklight._physics.d3.vehicle.layouts import VEHICLE, WHEEL
from sparklight._physics.effects import SHAPE, WHEELS
from sparklight._state.layouts import ACTIONS

assert VEHICLE.row_size == sizeof(VehicleRow) and WHEEL.row_size == sizeof(WheelRow)

cdef uint32_t REFITS = SHAPE | WHEELS


cdef class Physics(BarePhysics):
    cdef Garage garage
    cdef IndexList shown

    def __cinit__(self, Store store not None, uint32_t threads=1):
        cdef Region vehicles = store.add(Table(VEHICLE)), wheels = store.add(Table(WHEEL))
        self.garage.space, self.garage.vehicles, self.garage.wheels = self.space, &vehicles.rows, &wheels.rows
        self.addition.context = &self.garage

    def __dealloc__(self):
        release(self.garage.cars)
        release(self.garage.tyres)
        release(self.garage.waiting.items)
        release(self.shown.items)

    cdef int advance(self, uint64_t frame) except -1 nogil:
        cdef uint32_t i
        self.addition.take_turn, self.garage.car_count = NULL, 0
        if self.garage.vehicles.count > self.garage.vehicles.free_count:
            if self.garage.actions == NULL:  # The core adds that region after this was made.
                with gil:
                    self.find_actions()
            self.addition.take_turn = take_turn
        BarePhysics.advance(self, frame)
        for i in range(self.garage.car_count):
            self.update(self.garage.cars[i].vehicle.owner, False)
        return 0

    cdef int find_actions(self) except -1:
        cdef Region actions = self.store.regions[ACTIONS.name]
        self.garage.actions = &actions.rows
        return 0

    cdef int take_drive(self, uint32_t node, uint32_t effects) except -1 nogil:
        BarePhysics.take_drive(self, node, effects)
        return self.update(node, False) if find_row(self.garage.vehicles, node - 1) else 0

    cpdef edited(self, uint32_t slot, uint32_t effects):
        BarePhysics.edited(self, slot, effects)
        if find_row(self.garage.vehicles, slot):
            self.update(slot + 1, effects & REFITS)

    def edited_many(self, slots, uint32_t effects):
        BarePhysics.edited_many(self, slots, effects)
        for slot in memoryview(bytes(slots)).cast("I") if self.garage.vehicles.count else ():
            if find_row(self.garage.vehicles, slot):
                self.update(slot + 1, effects & REFITS)

    def settings_edited(self):
        cdef uint32_t row
        BarePhysics.settings_edited(self)
        for row in range(self.garage.vehicles.count):
            if vehicle_at(&self.garage, row).owner:
                self.update(vehicle_at(&self.garage, row).owner, True)

    cdef int update(self, uint32_t node, bint refits) except -1 nogil:
        cdef uint64_t mode = enter_float_mode()
        cdef uint32_t i
        try:
            if refits:
                fit_vehicle(&self.garage, node)
            self.shown.count = 0
            show_vehicle(&self.garage, node, &self.shown)
            for i in range(self.shown.count):
                if self.family.rows.count:
                    move_in_family(&self.family, self.space, self.workshop, self.shown.items[i], EFFECT_POSE)
                else:
                    place(self.space, self.shown.items[i], False)
        finally:
            leave_float_mode(mode)
        return 0
