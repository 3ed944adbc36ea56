"""pymunk's bodies as components."""

import math

import pymunk

from sparklight.adapters._pymunk import Fields, Note

_MOST_DAMPING = 1e6


def angle_of(body: pymunk.Body) -> float:
    """Within half a turn. In a space that has blown up it is NaN, which the engine refuses."""
    return math.remainder(body.angle, math.tau) if math.isfinite(body.angle) else math.nan


def components(body: pymunk.Body, colliders: list[Fields], damping: float, note: Note) -> Fields:
    """With no colliders, a dynamic body gets a disabled one, to bear its mass."""
    found: Fields = {"Transform": {"position": [*body.position], "rotation": angle_of(body)}}
    if body.space is not None and body.body_type != pymunk.Body.STATIC:  # One outside its space never moves.
        found["Body"] = _motion(body, note)
        if found["Body"]["type"] == "dynamic":
            found["Body"] |= _dynamics(body, damping, note)
            colliders = colliders or [{"shape": "circle", "radius": 1, "enabled": False}]
            if body.mass > 0:  # Its centre and inertia are pinned, so it does not matter which part weighs what.
                colliders = [each | {"mass": body.mass / len(colliders)} for each in colliders]
    elif colliders and (any(body.velocity) or body.angular_velocity):
        note("it is static, so its velocity, which drags what touches it, is lost; use surface_velocity")
    return found | {"Collider": colliders[0] if len(colliders) == 1 else colliders} if colliders else found


def _motion(body: pymunk.Body, note: Note) -> Fields:
    is_dynamic = body.body_type == pymunk.Body.DYNAMIC
    if is_dynamic and math.isinf(body.mass):
        note("its mass is infinite, so it is kinematic, and does not fall")
    if body._velocity_func:  # In pymunk 7.0 the public properties can only be set.
        note("its velocity_func is not carried over; use gravity_scale, damping or a system")
    if body._position_func:
        note("its position_func is not carried over; use a system")
    fields: Fields = {"type": "dynamic" if is_dynamic and not math.isinf(body.mass) else "kinematic"}
    fields["center_of_mass"] = [*body.center_of_gravity]
    return fields | _unless_zero(velocity=body.velocity, angular_velocity=body.angular_velocity)


def _dynamics(body: pymunk.Body, damping: float, note: Note) -> Fields:
    # pymunk's damping is the share that is left after a second, and the engine's is a rate.
    rate = 0 if damping >= 1 else -math.log(damping) if damping > 0 else _MOST_DAMPING
    fields = _unless_zero(force=body.force, torque=body.torque, linear_damping=rate, angular_damping=rate)
    if body.is_sleeping:
        note("it is asleep, and starts awake")
    if not (body.mass > 0 and body.moment > 0):
        note("it has no mass or no moment, which pymunk cannot step; its colliders give them")
    elif math.isinf(body.moment):
        fields["fixed_rotation"] = True
        if body.angular_velocity:
            note("its moment is infinite, so its rotation is fixed, and its spin is lost")
    else:
        fields["inertia"] = body.moment
    return fields


def _unless_zero(**values: float | pymunk.Vec2d) -> Fields:
    return {
        key: [*value] if isinstance(value, tuple) else value
        for key, value in values.items()
        if value not in (0, (0, 0))
    }
