from sparklight._physics.d2.engine cimport Physics
from sparklight._physics.d2.parts cimport first_collider
from sparklight._physics.d2.pushes cimport SPINS, add_moment, spin_gain
from sparklight._physics.d2.rows cimport EFFECT_WAKE, BodyRow
from sparklight._physics.d2.space cimport Space, body_of, edit_body
from sparklight._physics.d2.strides cimport Mass, can_turn
from sparklight._physics.d2.vectors cimport AXES, Spin, Vec, minus, turned

include "_pushes.pxi"
include "_forces.pxi"
