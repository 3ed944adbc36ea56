from sparklight._physics.d3.engine cimport Physics
from sparklight._physics.d3.parts cimport first_collider
from sparklight._physics.d3.pushes cimport SPINS, add_moment, spin_gain
from sparklight._physics.d3.rows cimport EFFECT_WAKE, BodyRow
from sparklight._physics.d3.space cimport Space, body_of, edit_body
from sparklight._physics.d3.strides cimport Mass, can_turn
from sparklight._physics.d3.vectors cimport AXES, Spin, Vec, minus, turned

include "_pushes.pxi"
include "_forces.pxi"
