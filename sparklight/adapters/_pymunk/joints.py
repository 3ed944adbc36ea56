"""pymunk's constraints as joints. It builds a motorised hinge from several, where the engine has one with options."""

import math
from collections.abc import Iterator, Sequence

import pymunk
from pymunk import Body, Constraint, Vec2d

from sparklight.adapters._pymunk import Fields, Note

_UNLIMITED = 1e30
_ANGULAR = (pymunk.SimpleMotor, pymunk.RotaryLimitJoint, pymunk.DampedRotarySpring, pymunk.GearJoint)
_ALONG_A_LINE = (pymunk.PinJoint, pymunk.SlideJoint, pymunk.DampedSpring)


def joints_between(constraints: Sequence[Constraint], slop: float, note: Note) -> Iterator[tuple[Constraint, Fields]]:
    """Of constraints on one pair of bodies. Each joint comes with the constraint whose `a` and `b` it has."""
    usable = [each for each in constraints if _is_soft(each) or (each.max_bias and each.max_force)]
    for each in constraints:
        if each not in usable:
            note(f"a {_kind(each)} with a max_bias or max_force of 0 holds nothing in place, and is left out")
    turning: list[Constraint] = [each for each in usable if isinstance(each, _ANGULAR)]
    for constraint in (each for each in usable if not isinstance(each, _ANGULAR)):
        if isinstance(constraint, pymunk.PivotJoint) or _is_pin_of_no_length(constraint):
            joint = _hinge(constraint, slop, note)
        elif isinstance(constraint, pymunk.GrooveJoint):
            joint = _groove(constraint, slop, note)
        elif isinstance(constraint, _ALONG_A_LINE):
            joint = _distance(constraint)
        else:
            note(f"a {_kind(constraint)} has no counterpart, and is left out")
            continue
        absorbed = [each for each in turning if _absorbs(joint, constraint, each)]
        turning = [each for each in turning if each not in absorbed]
        for each in (constraint, *absorbed):
            _note_extras(each, note)
        yield constraint, joint | {"collide": all(each.collide_bodies for each in constraints)}
    for each in turning:
        note(f"a {_kind(each)} is left out, since no PivotJoint or GrooveJoint between them can take it in")


def _kind(constraint: Constraint) -> str:
    return type(constraint).__name__


def _is_pin_of_no_length(constraint: Constraint) -> bool:
    return isinstance(constraint, pymunk.PinJoint) and constraint.distance == 0


def _is_soft(constraint: Constraint) -> bool:
    return isinstance(constraint, pymunk.SimpleMotor | pymunk.DampedSpring | pymunk.DampedRotarySpring)


def _note_extras(constraint: Constraint, note: Note) -> None:
    kind = _kind(constraint)
    if not _is_soft(constraint) and (math.isfinite(constraint.max_force) or math.isfinite(constraint.max_bias)):
        note(f"a {kind}'s max_force and max_bias are not carried over, so it never gives")
    if isinstance(constraint, pymunk.DampedSpring | pymunk.DampedRotarySpring):
        if math.isfinite(constraint.max_force):
            note(f"a {kind}'s max_force is not carried over")
        if constraint.stiffness < 0:
            note(f"a {kind}'s negative stiffness is not carried over")
    hooks = [name for name in ("pre_solve", "post_solve") if getattr(constraint, name)]
    for law in ("force", "torque"):  # In pymunk 7.0 the public properties can only be set.
        if getattr(constraint, f"_{law}_func", None) not in (None, getattr(constraint, f"spring_{law}", None)):
            hooks.append(f"{law}_func")
    for hook in hooks:
        note(f"a {kind}'s {hook} is not carried over; use a system")


def _ends(constraint: Constraint) -> tuple[Vec2d, Vec2d]:
    assert isinstance(constraint, (pymunk.PivotJoint, *_ALONG_A_LINE))
    return constraint.a.local_to_world(constraint.anchor_a), constraint.b.local_to_world(constraint.anchor_b)


def _hinge(constraint: Constraint, slop: float, note: Note) -> Fields:
    on_a, on_b = _ends(constraint)
    if (gap := on_a.get_distance(on_b)) > slop:
        note(f"a {_kind(constraint)}'s anchors are {gap:.3g} apart; the bodies are hinged as they lie")
    return {"type": "revolute", "anchor": [*on_a]}


def _groove(groove: pymunk.GrooveJoint, slop: float, note: Note) -> Fields:
    start, end = groove.a.local_to_world(groove.groove_a), groove.a.local_to_world(groove.groove_b)
    pin, axis = groove.b.local_to_world(groove.anchor_b), (end - start).normalized()
    if (gap := abs(axis.cross(pin - start))) > slop:
        note(f"a GrooveJoint's anchor is {gap:.3g} off its groove; the groove is moved there")
    limits = [axis.dot(start - pin), axis.dot(end - pin)]
    return {"type": "wheel", "anchor": [*pin], "axis": [*axis], "limits": limits}


def _distance(constraint: pymunk.PinJoint | pymunk.SlideJoint | pymunk.DampedSpring) -> Fields:
    on_a, on_b = _ends(constraint)
    joint = {"type": "distance", "anchor": [*on_a], "anchor_b": [*on_b]}
    if isinstance(constraint, pymunk.PinJoint):
        return joint | {"length": constraint.distance}
    if isinstance(constraint, pymunk.SlideJoint):
        return joint | {"limits": [constraint.min, min(constraint.max, _UNLIMITED)]}
    along = (on_b - on_a).normalized() if on_a != on_b else Vec2d(0, 1)
    ease = _ease(constraint.a, on_a, along, along) + _ease(constraint.b, on_b, along, along)
    return joint | {"length": constraint.rest_length, "spring": _spring(constraint, ease)}


def _absorbs(joint: Fields, base: Constraint, extra: Constraint) -> bool:
    """Adds a constraint on the bodies' turning to the joint that `base` became, if that has a place for it."""
    sign = 1 if extra.a is base.a else -1
    angle = extra.b.angle - extra.a.angle  # A joint counts from here.
    kind, limits = joint["type"], None
    if isinstance(extra, pymunk.RotaryLimitJoint):
        limits = sorted(sign * max(-_UNLIMITED, min(each - angle, _UNLIMITED)) for each in (extra.min, extra.max))
    elif isinstance(extra, pymunk.GearJoint) and extra.ratio == 1:
        limits = [sign * (extra.phase - angle)] * 2

    if isinstance(extra, pymunk.SimpleMotor) and kind in ("revolute", "wheel") and "motor" not in joint:
        joint["motor"] = {"speed": -sign * extra.rate, "max_force": min(extra.max_force, _UNLIMITED)}
    elif isinstance(extra, pymunk.DampedRotarySpring) and kind == "revolute" and "spring" not in joint:
        ease = _ease_about(base.a, base.b, Vec2d(*joint["anchor"]))
        joint["spring"] = _spring(extra, ease) | {"target": sign * (-extra.rest_angle - angle)}
    elif limits and kind == "revolute" and "limits" not in joint:
        joint["limits"] = limits
    elif limits and kind == "wheel" and "motor" not in joint and max(map(abs, limits)) < 0.01:
        joint["type"] = "prismatic"
    else:
        return False
    return True


def _spring(spring: pymunk.DampedSpring | pymunk.DampedRotarySpring, ease: float) -> Fields:
    """pymunk's stiffness and damping are forces. The engine's are a frequency and a ratio, whatever the mass."""
    # A damper alone has no ratio, so it gets a spring too weak to feel.
    frequency = math.sqrt(max(spring.stiffness * ease, 1e-8))
    return {"hertz": frequency / math.tau, "damping": spring.damping * ease / (2 * frequency)}


def _inverses(body: Body) -> tuple[float, float]:
    is_free = body.space is not None and body.body_type == Body.DYNAMIC and body.mass > 0 and body.moment > 0
    return (1 / body.mass, 1 / body.moment) if is_free else (0, 0)


def _arm(body: Body, point: Vec2d) -> Vec2d:
    return point - body.local_to_world(body.center_of_gravity)


def _ease(body: Body, point: Vec2d, pushed: Vec2d, seen: Vec2d) -> float:
    """How a point of the body accelerates along one direction, for a unit force there along another."""
    (mass, moment), arm = _inverses(body), _arm(body, point)
    return mass * pushed.dot(seen) + moment * arm.cross(pushed) * arm.cross(seen)


def _ease_about(a: Body, b: Body, hinge: Vec2d) -> float:
    """How the angle between two hinged bodies accelerates, for a unit torque between them."""
    x, y = Vec2d(1, 0), Vec2d(0, 1)
    xx, xy, yy = (_ease(a, hinge, *pair) + _ease(b, hinge, *pair) for pair in ((x, x), (x, y), (y, y)))
    u, v = sum((_arm(each, hinge).perpendicular() * _inverses(each)[1] for each in (a, b)), Vec2d(0, 0))
    determinant = xx * yy - xy * xy
    held_back = (u * u * yy - 2 * u * v * xy + v * v * xx) / determinant if determinant else 0
    return _inverses(a)[1] + _inverses(b)[1] - held_back
