"""A lap counts once a car has gone forward through every gate, in order. The first gate is the finish line."""

import sparklight as sl

GATES = 8


@sl.component
class Gate:
    """A sensor across the track. Its x axis points the way that the race goes."""

    number: int


@sl.component
class Progress:
    gates: int = 0  # Passed in all, with the line just after the start.
    laps: int = 0
    lap_began: float = 0.0
    last_lap: float = 0.0
    best_lap: float = 0.0
    warning: str = ""


def next_gate(world: sl.World, car: sl.Entity) -> sl.Entity:
    return world.entity(f"Gate{car[Progress].gates % GATES}")


def standing(world: sl.World, car: sl.Entity) -> tuple[int, float]:
    """The leader's is the greatest."""
    to_go = car[sl.Transform].position.distance_to(next_gate(world, car)[sl.Transform].position)
    return car[Progress].gates, -to_go


def finish_lap(world: sl.World, car: sl.Entity) -> None:
    progress = car[Progress]
    seconds = world.time - progress.lap_began
    progress.laps += 1
    progress.lap_began, progress.last_lap = world.time, seconds
    progress.best_lap = min(seconds, progress.best_lap or seconds)
    world.emit("lap", car, number=progress.laps, seconds=round(seconds, 2))
    world.play_sound("coin.wav", target=car)


def cross(world: sl.World, car: sl.Entity, gate: sl.Entity) -> None:
    progress = car[Progress]
    skipped = (gate[Gate].number - progress.gates) % GATES
    if car[sl.Body].velocity.dot(sl.Vec2.from_angle(gate[sl.Transform].rotation)) < 0:
        progress.warning = progress.warning or "Wrong way!"
    elif 0 < skipped <= GATES // 2:
        progress.warning = "Missed a gate!"
    elif skipped == 0:
        progress.warning = ""
        progress.gates += 1
        if progress.gates > GATES * (progress.laps + 1):
            finish_lap(world, car)
    elif progress.warning == "Wrong way!":
        progress.warning = ""


def count_gates(world: sl.World, car: sl.Entity) -> None:
    """Leaving a gate counts too, for a car that turned round inside it."""
    for event in world.events(target=car):
        if event.kind in ("sensor_enter", "sensor_exit") and (gate := event.other(car)) and Gate in gate:
            cross(world, car, gate)
