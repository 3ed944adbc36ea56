"""Walks a space: its settings, then its bodies with their shapes, then its constraints."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pymunk

from sparklight.adapters._pymunk import Fields, bodies, bounces, framing, joints, shapes
from sparklight.errors import SparklightError
from sparklight.world import World
from sparklight.world.plain import plain

_SLOP, _MAX_SPEED = 0.005, 400  # The engine's, in metres.
_MAX_TURN, _MAX_CYCLES = math.tau / 8, 0.14  # Of a body and of a spring, in a substep.
_NAMES_SHOWN = 4


def convert(
    space: pymunk.Space, names: Mapping[Any, str], unit: float | None, step_hz: int, flip_y: bool
) -> tuple[Fields, list[str]]:
    unit, step_hz = plain([framing.guess_unit(space) if unit is None else unit, step_hz])
    scene = {"version": 1, "step_hz": step_hz, "units_per_meter": unit, "gravity": [*space.gravity]}
    scene["sleep"] = math.isfinite(space.sleep_time_threshold)
    try:
        trial = World(scene)
    except SparklightError as error:
        raise SparklightError("E_BAD_VALUE", f"the space cannot be converted: {error.message}") from None
    walk = _Walk(space, _checked(names, space), trial, unit)
    walk.add_bodies()
    walk.add_joints()
    scene |= {"camera": framing.camera(list(space.shapes), unit), "entities": walk.entities}
    return framing.mirrored(scene) if flip_y else scene, [*_of_the_space(space), *walk.left_out()]


def _checked(names: Mapping[Any, str], space: pymunk.Space) -> Mapping[Any, str]:
    if not isinstance(names, Mapping):
        raise SparklightError("E_BAD_VALUE", f"names is a dict of bodies' names, and not a {type(names).__name__}")
    known = {*_bodies_of(space), *space.constraints}
    known |= {shape for shape in space.shapes if shape.body and shape.body.body_type == pymunk.Body.STATIC}
    scratch = World()
    for thing, name in names.items():
        if thing not in known or not isinstance(name, str):
            advice = "it maps the space's bodies, constraints and static bodies' shapes to strings"
            raise SparklightError("E_BAD_VALUE", f"names cannot have {thing!r}: {name!r}; {advice}")
        scratch.spawn(name, {})  # It refuses a bad name, and one that is taken.
    return names


def _bodies_of(space: pymunk.Space) -> list[pymunk.Body]:
    tied = (body for each in space.constraints for body in (each.a, each.b))
    return list(dict.fromkeys([*space.bodies, *(shape.body for shape in space.shapes if shape.body), *tied]))


def _of_the_space(space: pymunk.Space) -> Iterator[str]:
    for types in getattr(space, "_handlers", ()):  # pymunk has no public list of them.
        pair = " and ".join("any" if each is None else str(each) for each in types)
        yield f"the space: its callbacks for collision types {pair} are not carried over; read events in a system"
    if space.damping > 1:
        yield "the space: a damping above 1 speeds bodies up, and is not carried over"


class _Walk:
    """Each entity is tried in a world, so the scene always loads, and what the engine refuses is listed."""

    def __init__(self, space: pymunk.Space, names: Mapping[Any, str], trial: World, unit: float) -> None:
        self.entities: list[Fields] = []
        self._space, self._trial, self._unit = space, trial, unit
        self._substep_hz = trial.get("/substeps") / trial.dt
        self._names: dict[object, str] = dict(names)
        self._taken = set(names.values())
        self._counts: Counter[str] = Counter()
        self._notes: dict[str, dict[str, None]] = defaultdict(dict)

    def left_out(self) -> Iterator[str]:
        for problem, subjects in self._notes.items():
            more = f" and {len(subjects) - _NAMES_SHOWN:,} more" if len(subjects) > _NAMES_SHOWN else ""
            yield f"{', '.join(list(subjects)[:_NAMES_SHOWN])}{more}: {problem}"

    def add_bodies(self) -> None:
        restitutions, too_dull = bounces.restitutions(list(self._space.shapes))
        groups: dict[int, int] = {}
        # A shape with a name of its own is an entity of its own.
        parts: dict[Any, list[Fields]] = {body: [] for body in _bodies_of(self._space)}
        for shape in self._space.shapes:
            collider = shapes.collider(shape, restitutions[shape], groups, _SLOP * self._unit / 2)
            parts.setdefault(shape if shape in self._names else shape.body, []).append(collider)
        for owner, colliders in parts.items():
            body = owner.body if isinstance(owner, pymunk.Shape) else owner
            assert body
            name = self._name(owner, "Static" if body.body_type == pymunk.Body.STATIC else "Body")
            self._add_body(name, body, colliders)
        for shape in too_dull:
            problem = (
                "some pairs bounce less than in pymunk, which multiplies elasticities where the larger counts here"
            )
            self._note(self._names[shape if shape in self._names else shape.body], problem)

    def _add_body(self, name: str, body: pymunk.Body, colliders: list[Fields]) -> None:
        note = partial(self._note, name)
        if body.velocity.length > _MAX_SPEED * self._unit:
            note(f"its speed is past the cap of {_MAX_SPEED} m/s; give a larger units_per_meter")
        if abs(body.angular_velocity) > (fastest := _MAX_TURN * self._substep_hz):
            note(f"its spin is past the cap of {fastest:.0f} rad/s; give the scene more substeps")
        if self._add(name, bodies.components(body, colliders, self._space.damping, note)) is None:
            return
        sound = []
        for collider in colliders:
            if refusal := self._refusal(None, {"Collider": collider}):
                note(f"a {collider['shape']} is left out: {refusal}")
            else:
                sound.append(collider)
        if refusal := self._add(name, bodies.components(body, sound, self._space.damping, note)):
            note(f"it is left out: {refusal}")

    def add_joints(self) -> None:
        pairs: dict[frozenset[pymunk.Body], list[pymunk.Constraint]] = defaultdict(list)
        for constraint in self._space.constraints:
            pairs[frozenset((constraint.a, constraint.b))].append(constraint)
        for constraints in pairs.values():
            note = partial(self._note, f"{self._names[constraints[0].a]} with {self._names[constraints[0].b]}")
            count = len(self.entities)
            for base, joint in joints.joints_between(constraints, 4 * _SLOP * self._unit, note):
                ends = {"a": self._names[base.a], "b": self._names[base.b]}
                if refusal := self._add(self._name(base, "Joint"), {"Joint": {"type": joint["type"]} | ends | joint}):
                    note(f"a {type(base).__name__} is left out: {refusal}")
                elif joint.get("spring", {}).get("hertz", 0) > (stiffest := _MAX_CYCLES * self._substep_hz):
                    note(f"a spring is softened to the cap of {stiffest:.3g} Hz; give the scene more substeps")
            if len(self.entities) == count and not all(each.collide_bodies for each in constraints):
                note("they collide, since no joint is left to keep them from it")

    def _name(self, thing: object, noun: str) -> str:
        while thing not in self._names:
            self._counts[noun] += 1
            if (name := f"{noun}{self._counts[noun]}") not in self._taken:
                self._names[thing] = name
        return self._names[thing]

    def _note(self, subject: str, problem: str) -> None:
        self._notes[problem][subject] = None

    def _add(self, name: str, components: Fields) -> str | None:
        """Why it could not be added, if so."""
        if not (refusal := self._refusal(name, components)):
            self.entities.append({"name": name, "components": components})
        return refusal

    def _refusal(self, name: str | None, components: Fields) -> str | None:
        try:
            self._trial.spawn(name, components)
        except SparklightError as error:
            return error.message.splitlines()[:2][-1].strip()  # Of a list of problems, the first.
        return None
