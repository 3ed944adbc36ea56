"""Steps animations, tweens and timers, in entity order. Callers hold the core."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.float cimport DBL_MAX, FLT_MAX
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from sparklight._core cimport Core
from sparklight._state.cells cimport (
    KIND_BOOL,
    KIND_COLOR,
    KIND_F32,
    KIND_F64,
    KIND_I32,
    KIND_U8,
    KIND_U16,
    KIND_U32,
    Cell,
    CellKind,
)
from sparklight._state.codec cimport has_value
from sparklight._state.component cimport Component, edit_data, is_in_list, next_row, row_data, row_number
from sparklight._state.floats cimport wrap_angle
from sparklight._state.memory cimport IndexList, push, release
from sparklight._state.region cimport Region, edit_row, find_row, row_at, set_count
from sparklight._state.store cimport (
    EVENT_CUSTOM,
    LEVEL_ERROR,
    LEVEL_WARN,
    EventRow,
    add_event,
    handle_of,
    id_of,
    slot_of,
)
from sparklight._state.values cimport json_text, json_value
from sparklight.dmath cimport c_atan2, c_exp, c_sin, c_sin_cos, c_sqrt
from sparklight.world._edits cimport approve_cell

from sparklight._physics import effects
from sparklight._state.fields import Rule
from sparklight._state.problems import Invalid, shown
from sparklight.errors import SparklightError
from sparklight.game.animation import layouts, terms
from sparklight.game.animation.addresses import address_of
from sparklight.game.animation.clips import event_detail, plans_in
from sparklight.game.animation.values import Shape, parsed
from sparklight.world import paths
from sparklight.world._edits import destroy

include "rows.pxi"
include "timing.pxi"
include "easing.pxi"
include "values.pxi"
include "run.pxi"
include "targets.pxi"
include "steering.pxi"
include "clips.pxi"
include "animations.pxi"
include "tweens.pxi"
include "timers.pxi"


def steer(Core core not None, int64_t only=-1):
    """Before physics: gives kinematic bodies the velocity of their coming move. `only` is one entity's slot."""
    cdef Run run = Run(core, False)
    cdef uint32_t slot
    if not run.cache.bodies.rows.count:
        return
    if only >= 0:
        steer_tweens(run, only)
        return
    for slot in range(slots_of(run, run.cache.animations)):
        if find_row(run.cache.animations.rows, slot):
            steer_animation(run, slot)
    for slot in range(slots_of(run, run.cache.tweens)):
        if find_row(run.cache.tweens.rows, slot):
            steer_tweens(run, slot)


def play(Core core not None):
    """What a pause holds."""
    play_all(Run(core, False))


def play_through_pause(Core core not None):
    """What goes on during a pause."""
    cdef Run run = Run(core, True)
    halt_steered(run)
    play_all(run)


cdef int play_all(Run run) except -1:
    cdef uint32_t slot
    try:
        for slot in range(slots_of(run, run.cache.animations)):
            if find_row(run.cache.animations.rows, slot):
                play_animation(run, slot)
        for slot in range(slots_of(run, run.cache.tweens)):
            if find_row(run.cache.tweens.rows, slot):
                play_list(run, run.cache.tweens, slot, play_tween)
        for slot in range(slots_of(run, run.cache.timers)):
            if find_row(run.cache.timers.rows, slot):
                play_list(run, run.cache.timers, slot, play_timer)
    finally:
        tell_physics(run)
    return remove_doomed(run)


def slots_with(Core core not None, Component component not None):
    """Those of the entities that have it, in entity order."""
    cdef uint32_t slot
    assert not component.is_single
    count = core.store.entities.rows.count if component.rows.count else 0
    return [slot for slot in range(<uint32_t>count) if find_row(component.rows, slot)]


def tweeners_of(Core core not None, str path not None):
    """The slots of the entities that have a tween of this path."""
    cdef Component tweens = core.built_in["Tween"]
    cdef uint64_t handle = handle_of(path)
    cdef uint32_t found
    cdef const TweenRow* row
    cdef set slots = set()
    for found in range(1, tweens.rows.count + 1):
        row = <const TweenRow*>row_data(tweens, found)
        if row.path == handle:
            slots.add(row.header[0] - 1)
    return sorted(slots)
