from sparklight._physics.d2.engine cimport Physics
from sparklight._physics.d2.ledger cimport contact_at
from sparklight._physics.d2.pushes cimport SPINS, add_moment, spin_gain
from sparklight._physics.d2.queries cimport Filter, Hit, cast_ray
from sparklight._physics.d2.rows cimport EFFECT_WAKE, BodyRow
from sparklight._physics.d2.space cimport Space, body_of, edit_body, transform_of
from sparklight._physics.d2.strides cimport Mass, can_turn
from sparklight._physics.d2.touches cimport Touching, find_touching
from sparklight._physics.d2.vectors cimport AXES, Spin, Vec, minus, to_outer, turned

include "../world/_pushes.pxi"
include "_instruments.pxi"
include "_batch.pxi"
