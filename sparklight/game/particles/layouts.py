"""The Emitter component, and the blocks that hold its particles. Their C structs are in rows.pxd."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sparklight._physics.common.layouts import F32, flag, number, vector
from sparklight._state.fields import Access, Field, Kind, Layout, Rule, component, hidden
from sparklight.game.feature import Feature, Hook, Stage
from sparklight.world.layouts import SPRITE

LANES = 16
MOST_PARTICLES = 1 << 20
_HALF_TURN = 3.1415927


def _range(name: str, default: tuple[float, float], doc: str) -> Field:
    return Field(name, F32, default, 2, rule=Rule.ORDERED, doc=f"`[low, high]`. {doc}")


def _emitter(dimensions: int) -> Layout:
    shapes, up = (("rect", "circle"), (0, 1)) if dimensions == 2 else (("box", "sphere"), (0, 1, 0))
    zero: dict[str, Any] = {"is_zero": True, "rule": Rule.COORDINATE}
    fields = [
        Field("burst", Kind.U32, 0, doc="So many are born in the next step, and then it is 0."),
        number("rate", 0, 0, "Births a second.", rule=Rule.SPAN),
        Field("alive", Kind.U32, 0, access=Access.READ, doc="How many there are."),
        hidden("_owed", Kind.F64),
        SPRITE.fields["texture"],
        _range("lifetime", (1, 1), "Seconds, rounded to whole steps, from 1 to 65,535 of them."),
        _range("speed", (1, 1), "At birth."),
        _range("spin", (0, 0), "Radians a second. Unless both are 0, each also starts at a random angle."),
        number("spread", _HALF_TURN, 0, "The widest angle from `direction`. π is all around.", rule=Rule.NOT_NEGATIVE),
        number("drag", 0, 0, "Slows them, as a body's `linear_damping` does.", rule=Rule.SPAN),
        number("size", 0.2, 0, "Full width at birth.", rule=Rule.SPAN),
        number("end_size", None, 0, "At death. Unless given, `size`.", rule=Rule.SPAN, given="_has_end_size"),
        number("variety", 0, 0, "From 0 to 1: each is smaller by up to this share.", rule=Rule.NOT_NEGATIVE),
        Field("color", Kind.COLOR, "#ffffff", doc="At birth. It tints a texture."),
        Field("end_color", Kind.COLOR, given="_has_end_color", doc="At death. Unless given, `color`."),
        Field("shape", Kind.ENUM, shapes[0], choices=shapes),
        SPRITE.fields["filter"],
        flag("once", False, 0, "The entity is removed when it has no particles, no `rate` and no `burst`."),
        hidden("_has_end_size", Kind.BOOL),
        hidden("_has_end_color", Kind.BOOL),
        hidden("_has_region", Kind.BOOL)
        if dimensions == 2
        else flag("unlit", True, 0, "False lets lights shade them."),
        Field("direction", F32, up, dimensions, rule=Rule.DIRECTION, doc="It turns with the entity."),
        vector("offset", dimensions, 0, "From the entity's origin. It turns with it.", **zero),
        vector("area", dimensions, 0, "The size of a box around that point, in which they are born.", **zero),
        vector("acceleration", dimensions, 0, "In the world's frame. Gravity does not pull them.", **zero),
    ]
    if dimensions == 2:
        fields += [SPRITE.fields["region"], replace(SPRITE.fields["layer"], doc="They are drawn over its sprites.")]
    return component("Emitter", fields, doc="Gives off particles, which collide with nothing.")


def _blocks(dimensions: int) -> Layout:
    """Particles of one emitter, side by side."""
    header = [hidden(name, Kind.U16) for name in ("living", "count", "next_death", "_unused")]
    steps = [hidden(name, Kind.U16, LANES) for name in ("death", "lifetime")]
    motion = [hidden(name, F32, LANES * dimensions) for name in ("position", "velocity")]
    return Layout(BLOCKS[dimensions], [hidden("emitter", Kind.ENTITY), *header, *steps, *motion])


def _find_problem(_: str, values: Mapping[str, Any], units_per_meter: float) -> tuple[str, str] | None:
    if values["lifetime"][0] <= 0:
        return "lifetime", "a lifetime is positive"
    if values["variety"] > 1:
        return "variety", f"it is a share, from 0 to 1, not {values['variety']:g}"
    if values["spread"] > 2 * _HALF_TURN:
        return "spread", f"it is in radians, from 0 to π, not {values['spread']:g}"
    for key, most in (("speed", 1e6 * units_per_meter), ("spin", 1e6)):
        if max(map(abs, values[key])) > most:
            return key, f"it is at most {most:g} either way"
    return None


BLOCKS = {2: "particles", 3: "particles_3d"}
EMITTERS = {count: _emitter(count) for count in BLOCKS}
_REGIONS = ("Emitter", *BLOCKS.values())

FEATURE = Feature(
    components={count: (layout,) for count, layout in EMITTERS.items()},
    lists=tuple(map(_blocks, BLOCKS)),
    checks={"Emitter": _find_problem},
    stages=(Stage("particles.emitting:step_particles", _REGIONS),),
    painters=(Hook("particles.painting:paint_particles", tuple(BLOCKS.values())),),
)
