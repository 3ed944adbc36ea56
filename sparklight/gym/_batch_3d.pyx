from sparklight._physics.d3.engine cimport Physics
from sparklight._physics.d3.ledger cimport contact_at
from sparklight._physics.d3.pushes cimport SPINS, add_moment, spin_gain
from sparklight._physics.d3.queries cimport Filter, Hit, cast_ray
from sparklight._physics.d3.rows cimport EFFECT_WAKE, BodyRow
from sparklight._physics.d3.space cimport Space, body_of, edit_body, transform_of
from sparklight._physics.d3.strides cimport Mass, can_turn
from sparklight._physics.d3.touches cimport Touching, find_touching
from sparklight._physics.d3.vectors cimport AXES, Spin, Vec, minus, to_outer, turned

include "../world/_pushes.pxi"
include "_instruments.pxi"
include "_batch.pxi"
