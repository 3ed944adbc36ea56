"""A small game in which every input matters for ever, and peers that tick side by side on a simulated link."""

import json
import math
from random import Random

import sparklight as sl
from sparklight import net

SCRIPT = """
import sparklight as sl

@sl.resource
class Tally:
    sum: float = 0
    jumps: int = 0

@sl.system
def push(world):
    tally = world.resource(Tally)
    for player in range(8):
        move = world.action("move", player)
        tally.sum += move * (player + 1) * (world.frame + 1)
        if move and player < 2:
            world.entity(f"Ball{player}")[sl.Body].velocity += sl.Vec2(move, 0)
        if world.pressed("jump", player):
            tally.jumps += 1
            world.emit("jump", player=player, strength=tally.sum / 7)
    if world.action("fuse", 0) and world.action("fuse", 1):
        raise ValueError("both fuses")
"""
PLANT = """
FAULTY_FRAMES = []

@sl.system
def plant(world):
    if world.frame in FAULTY_FRAMES:
        world.resource(Tally).jumps += 100
"""
BALL = {"Collider": {"shape": "circle", "radius": 1}, "Body": {"linear_damping": 1}}
SCENE = {
    "version": 1,
    "gravity": [0, 0],
    "scripts": ["game.py"],
    "entities": [
        {"name": f"Ball{n}", "components": BALL | {"Transform": {"position": [3 * n, n / 2]}}} for n in (0, 1)
    ],
}


def write_game(folder, script=SCRIPT, **keys):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.py").write_text(script)
    (folder / "main.scene.json").write_text(json.dumps(SCENE | keys))
    return folder / "main.scene.json"


def faulty(scene, *frames):
    """A world with the same script, but for module state that no hash sees."""
    world = sl.World.load(scene)
    next(each for each in world._core.program.systems if each.name == "plant").function.__globals__[
        "FAULTY_FRAMES"
    ] += frames
    return world


def random_inputs(seed, players, frames):
    """By frame, each (player, action, value). The values take every form that the wire has."""
    dice, script = Random(seed), {}
    for frame in range(frames):
        for player in range(players):
            if dice.random() < 0.15:
                value = dice.choice([0, 1, -1, 0.25, math.ldexp(dice.randrange(1 << 20), -20), dice.uniform(-2, 2)])
                script.setdefault(frame, []).append((player, dice.choice(["move", "move", "jump"]), value))
    return script


def offline(world, script, frames, delays=(0,) * 8):
    """The hash after each frame."""
    hashes = []
    for frame in range(frames):
        for player, delay in enumerate(delays):
            for who, name, value in script.get(frame - delay, ()):
                if who == player:
                    world.set_action(name, value, player)
        world.step()
        hashes.append(world.hash())
    return hashes


def driver(script):
    def drive(session):
        for player, name, value in script.get(session.frame, ()):
            if player == session.player:
                session.set_action(name, value)

    return drive


class Table:
    """Unlike in a LocalMatch, each peer runs as fast as it may. One that raises stays in `errors`."""

    def __init__(self, scene, link=None, **rules):
        self.scene, self.link, self.errors, self.drive = scene, link or net.Link(latency_ms=40), {}, None
        self.host = net.host(sl.World.load(scene), link=self.link, **{"out": scene.parent / "out"} | rules)
        self.peers = [self.host]

    def join(self, world=None, **options):
        world = world or sl.World.load(self.scene)
        self.peers.append(net.join(world, self.host.address, link=self.link, **{"out": None} | options))
        return self.peers[-1]

    def tick(self, count=1, until=None):
        for _ in range(count):
            self.link.advance(1 / 60)
            for peer in self.peers:
                try:
                    peer.tick(self.drive, until)
                except sl.SparklightError as error:
                    self.errors.setdefault(peer, error)

    def until(self, holds, last=None, most=20_000):
        for _ in range(most):
            if holds():
                return
            self.tick(until=last)
        raise AssertionError(f"it never happened: {[peer.frame for peer in self.peers]}, {list(self.errors.values())}")

    def play(self, frame):
        """The hashes of those who are still there, once they have agreed on that frame."""
        self.until(lambda: all(peer.frame == frame and peer.is_settled for peer in self.living()), frame)
        return {peer.simulation.hash() for peer in self.living()}

    def living(self):
        return [peer for peer in self.peers if peer not in self.errors]


def play_on_random_link(scene, seed, frames=150):
    """Each peer's last hash, and the offline run's."""
    dice = Random(seed)
    players, latency = dice.randint(2, 4), dice.uniform(0, 300)
    chances = {"loss": dice.uniform(0, 0.3), "duplication": dice.uniform(0, 0.1), "reordering": dice.uniform(0, 0.2)}
    link = net.Link(seed, latency_ms=latency, jitter_ms=dice.uniform(0, latency / 2), **chances)
    delays, script = [dice.randint(0, 4) for _ in range(players)], random_inputs(seed, players, frames)
    table = Table(
        scene, link, players=players, input_delay=delays[0], max_rollback=dice.choice([0, 8, 12, 40]), timeout=60
    )
    for player in range(1, players):
        table.join(player=player, input_delay=delays[player], timeout=60)
    table.join(spectator=True, timeout=60)
    table.drive = driver(script)
    table.until(lambda: table.host.frame >= frames // 2)
    link.cut(dice.uniform(0, 1), dice.choice([None, *(peer.address for peer in table.peers)]))
    table.play(frames)
    assert not table.errors
    return [peer.simulation.hash() for peer in table.peers], offline(sl.World.load(scene), script, frames, delays)[-1]
