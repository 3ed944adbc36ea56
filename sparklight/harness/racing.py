"""The built-in case of rollback: two cars jostle, and their players predict each other over a bad link."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from sparklight import dmath
from sparklight._state.vectors import Vec2
from sparklight.harness.case import Regions, hex_hash
from sparklight.harness.stages import PERIOD, placed, yard
from sparklight.net import Link, LocalMatch
from sparklight.world import World
from sparklight.world.built_in import Body, Transform
from sparklight.world.declarations import system

_DRIVING_FRAMES = 200


@system
def drive(world: World) -> None:
    for player in range(2):
        if throttle := world.action("throttle", player):
            car = world.entity(f"Car{player}")
            sine, cosine = dmath.sin_cos(car[Transform].rotation)
            car[Body].velocity += Vec2(cosine, sine) * (throttle / 4)
            car[Body].angular_velocity = 2 * world.action("steer", player)


def _track(threads: int) -> World:
    world = yard(2, threads, (drive,), gravity=[0, 0])
    for player in range(2):
        body = {"linear_damping": 2, "angular_damping": 4}
        world.spawn(f"Car{player}", placed([-3, 8 + 1.5 * player], {"shape": "box", "size": [2, 1]}, Body=body))
    return world


def race(threads: int) -> Iterator[Regions]:
    """After each frame: what each player predicts, and what the link has carried. A desync would raise."""
    link = Link(5, latency_ms=60, jitter_ms=20, loss=0.15, duplication=0.05, reordering=0.05)
    match = LocalMatch(partial(_track, threads), 2, link, input_delay=1)
    for frame in count():
        if (turn := frame % PERIOD) <= _DRIVING_FRAMES and not turn % 20:
            for player in range(2):
                match.set_action("throttle", int(turn < _DRIVING_FRAMES), player)
                match.set_action("steer", (turn // 20 % 3 - player * 1.25) / 3, player)
        match.step()
        hashes = {f"player {peer.player}": peer.simulation.hash() for peer in match.peers}  # type: ignore[attr-defined]
        traffic = [(peer.confirmed_frame, peer.stats.rollbacks, peer.stats.packets_sent) for peer in match.peers]
        yield Regions(hashes | {"link": hex_hash(repr(traffic).encode())})
