"""What a game's author feels, beside pymunk, pyb2d3 and plain Python objects: calls, systems, spawning and loading."""

import gc
import json
import random
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from startup import measure_startup
from targets import Scoreboard

import sparklight as sl

pymunk, pyb2d3 = import_module("pymunk"), import_module("pyb2d3")

CROWD, LARGE_SCENE, ROUNDS, CALLS_A_ROUND = 10_000, 100_000, 25, 2000
SPOT = (12.345678901, -7.654321098)  # A round number would be quicker for Sparklight to read.
MATERIAL = pyb2d3.shape_def()


@sl.component
class Agent:
    energy: float = 1.0


@sl.component
class Board:
    cells: list[int] = field(default_factory=lambda: [0] * 100)


@dataclass
class PlainAgent:
    energy: float = 1.0


class Race(NamedTuple):
    """Statements that do the same. Sparklight's should be `target` times as fast as the best of the others."""

    label: str
    ours: str
    peers: dict[str, str]
    target: float = 3


def position_race(ours: str, part: str = "") -> Race:
    return Race(ours + part, ours + part, {"pymunk": f"munk.position{part}"}, target=4)


UNPACKING = {"pymunk": "x, y = munk.position"}
CALL_RACES = [
    position_race("transform.position"),
    position_race("transform.position", ".x"),
    position_race("hero[sl.Transform].position"),
    position_race("hero[sl.Transform].position", ".x"),
    Race("x, y = hero[sl.Transform].position", "x, y = hero[sl.Transform].position", UNPACKING, target=4),
    Race(
        "position and velocity of an entity",
        "hero[sl.Transform].position; hero[sl.Body].velocity",
        {"pymunk": "munk.position; munk.velocity"},
        target=4,
    ),
    position_race('world.entity("Hero")[sl.Transform].position'),
    position_race('world.get("/entities/Hero/Transform/position")'),
    Race("read a position", "transform.position", {"pymunk": "munk.position", "pyb2d3": "box.position"}),
    Race(
        "write two velocities",
        "body.velocity = (1.0, 2.0); body.velocity = (2.0, 1.0)",
        {
            "pymunk": "munk.velocity = (1.0, 2.0); munk.velocity = (2.0, 1.0)",
            "pyb2d3": "box.linear_velocity = (1.0, 2.0); box.linear_velocity = (2.0, 1.0)",
        },
    ),
    Race(
        "spawn and remove a body",
        "world.remove(world.spawn(None, "
        '[sl.Transform(position=SPOT), sl.Body(), sl.Collider(shape="circle", radius=1)]))',
        {"pymunk": "space.remove(*add_to_pymunk(space, SPOT))", "pyb2d3": "add_to_box2d(b2_world, SPOT).destroy()"},
    ),
]
PEERS_STEERING = {
    "pymunk": "for each in munks: each.velocity = -each.position",
    "pyb2d3": "for each in boxes: at = each.position; each.linear_velocity = (-at.x, -at.y)",
}
PLAIN_ADDING = {"plain": "for agent in plain_agents: agent.energy += 1"}
CROWD_RACES = [
    Race(
        "system: read each position by name",
        "for name in munks_by_name: crowd.entity(name)[sl.Transform].position",
        {"pymunk": "for name in munks_by_name: munks_by_name[name].position"},
        target=4,
    ),
    Race(
        "system: read each position",
        "for _, each in crowd.query(sl.Transform): each.position",
        {"pymunk": "for each in munks: each.position", "pyb2d3": "for each in boxes: each.position"},
    ),
    Race(
        "system: steer each body",
        "for _, place, each in crowd.query(sl.Transform, sl.Body): each.velocity = -place.position",
        PEERS_STEERING,
    ),
    Race(
        "system: steer each body, by columns",
        'crowd.set_column(sl.Body, "velocity", -crowd.column(sl.Transform, "position"))',
        PEERS_STEERING,
    ),
    Race("system: add to each float", "for _, agent in crowd.query(Agent): agent.energy += 1", PLAIN_ADDING),
    Race(
        "system: add to each float, by columns",
        'crowd.set_column(Agent, "energy", crowd.column(Agent, "energy") + 1)',
        PLAIN_ADDING,
    ),
]
READS = [
    "agent.energy",
    "board.cells[7]",
    'world.get("/resources/score")',
    'world.action("jump")',
    'world.events("collision_begin")',
    "world.random.stream(0).random()",
    "world.raycast((0, 9), (0, -1), 20)",
    "empty.step()",
]
CLONE = "world.clone()"
EDITS = [
    "agent.energy += 1",
    "body.velocity = (1.0, 2.0)",
    "board.cells[7] = 3",
    'world.set("/entities/Hero/Body/velocity/0", 1.5)',
    'world.set("/resources/score", 3)',
    'world.remove(world.spawn(None, {"Body": {}, "Collider": {"shape": "circle", "radius": 1}}))',
]


def add_to_pymunk(space: Any, position: Iterable[float], radius: float = 1) -> tuple[Any, Any]:
    body = pymunk.Body()
    body.position = position
    shape = pymunk.Circle(body, radius)
    shape.density = 1
    space.add(body, shape)
    return body, shape


def add_to_box2d(world: Any, position: Iterable[float], radius: float = 1) -> Any:
    body = world.create_dynamic_body(position=position)
    body.create_shape(MATERIAL, pyb2d3.circle((0, 0), radius))
    return body


def balls(count: int) -> list[dict[str, Any]]:
    """A scene's entities, scattered so that none touch."""
    jitter = random.Random(0).random
    return [
        {
            "name": f"Ball{index}",
            "components": {
                "Transform": {
                    "position": [round(index % 400 * 4 + jitter(), 5), round(index // 400 * 4 + jitter(), 5)]
                },
                "Body": {},
                "Collider": {"shape": "circle", "radius": 1},
            },
        }
        for index in range(count)
    ]


def build(add: Callable[..., Any], world: Any, entities: list[dict[str, Any]]) -> dict[str, Any]:
    """What a peer's user would write to load the same entities."""
    bodies = {}
    for entity in entities:
        parts = entity["components"]
        bodies[entity["name"]] = add(world, tuple(parts["Transform"]["position"]), parts["Collider"]["radius"])
    return bodies


class Bench:
    """The worlds of each engine, under the names that the statements use."""

    def __init__(self) -> None:
        self.chore: Callable[[], None] = lambda: None
        systems = [sl.system(name="chore")(lambda _: self.chore())]
        world = sl.World({"version": 1, "resources": {"score": 0}}, components=[Agent, Board], systems=systems)
        parts = [sl.Transform(position=SPOT), sl.Body(), sl.Collider(shape="circle", radius=1), Agent(), Board()]
        hero, entities = world.spawn("Hero", parts), balls(CROWD)
        crowd = sl.World({"version": 1, "entities": entities}, components=[Agent], systems=systems)
        for entity, _ in crowd.query(sl.Body):
            entity[Agent] = Agent()
        space, b2_world, crowd_space, b2_crowd = pymunk.Space(), pyb2d3.World(), pymunk.Space(), pyb2d3.World()
        munks = {name: body for name, (body, _) in build(add_to_pymunk, crowd_space, entities).items()}
        self.starts = {world: world.snapshot(), crowd: crowd.snapshot()}
        self.names: dict[str, Any] = globals() | {
            **{"world": world, "crowd": crowd, "empty": sl.World(), "hero": hero, "transform": hero[sl.Transform]},
            **{"body": hero[sl.Body], "agent": hero[Agent], "board": hero[Board]},
            **{"space": space, "b2_world": b2_world, "crowd_space": crowd_space, "b2_crowd": b2_crowd},
            "munk": add_to_pymunk(space, SPOT)[0],
            "box": add_to_box2d(b2_world, SPOT),
            **{"munks": list(munks.values()), "munks_by_name": munks},
            "boxes": list(build(add_to_box2d, b2_crowd, entities).values()),
            "plain_agents": [PlainAgent() for _ in entities],
        }

    def best_seconds(self, statements: list[str], runs: int, system_of: str | None) -> dict[str, float]:
        """Each statement's best CPU time, inside a system of the world with that name, or between steps."""
        best = dict.fromkeys(statements, float("inf"))

        def one_round() -> None:  # Taking turns spreads a busy spell of the machine over all the statements.
            for each in best:
                seconds = timeit.timeit(each, gc.enable, time.thread_time, runs, self.names)
                best[each] = min(best[each], seconds / runs)

        self.chore = one_round
        for _ in range(ROUNDS):
            for world, start in self.starts.items():
                world.restore(start)
            (one_round if system_of is None else self.names[system_of].step)()
        return best


def score(board: Scoreboard, race: Race, seconds: dict[str, float], scale: float, unit: str) -> None:
    times = {"Sparklight": race.ours, **race.peers}
    detail = ", ".join(f"{name} {seconds[statement] * scale:,.0f}" for name, statement in times.items())
    ratio = min(seconds[each] for each in race.peers.values()) / seconds[race.ours]
    board.at_least(race.label, ratio, race.target, f"{detail} {unit}")


def statements_of(races: list[Race]) -> list[str]:
    return [statement for race in races for statement in (race.ours, *race.peers.values())]


def measure_calls(board: Scoreboard) -> None:
    bench = Bench()
    seconds = bench.best_seconds([*statements_of(CALL_RACES), *READS, *EDITS], CALLS_A_ROUND, "world")
    seconds |= bench.best_seconds(statements_of(CROWD_RACES), 1, "crowd")
    between = bench.best_seconds(EDITS, CALLS_A_ROUND, None)
    seconds |= bench.best_seconds([CLONE], 20, None)
    for each in (*READS, CLONE):
        print(f"{seconds[each] * 1e9:7,.0f} ns{'':24}{each}")
    for each in EDITS:
        print(f"{seconds[each] * 1e9:7,.0f} ns,{between[each] * 1e9:7,.0f} between steps  {each}")
    print("\nThe best peer's time as a multiple of Sparklight's:")
    for race in CALL_RACES:
        score(board, race, seconds, 1e9, "ns")
    for race in CROWD_RACES:
        score(board, race, seconds, 1e9 / CROWD, "ns an entity")


def load_seconds(load: Callable[[], object]) -> float:
    gc.collect()
    start = time.thread_time()
    _kept = load()  # Freeing it is not timed.
    return time.thread_time() - start


def measure_loading(board: Scoreboard) -> None:
    """The peers read the same file with `json`, and check nothing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.scene.json")
        path.write_text(json.dumps({"version": 1, "entities": balls(LARGE_SCENE)}))

        def load_peer(add: Callable[..., Any], make_world: Callable[[], Any]) -> object:
            world = make_world()
            return world, build(add, world, json.loads(path.read_bytes())["entities"])

        loads: dict[str, Callable[[], object]] = {
            "ours": partial(sl.World.load, path),
            "pymunk": partial(load_peer, add_to_pymunk, pymunk.Space),
            "pyb2d3": partial(load_peer, add_to_box2d, pyb2d3.World),
        }
        rounds = [{name: load_seconds(load) for name, load in loads.items()} for _ in range(2)]
    race = Race(f"load {LARGE_SCENE:,} bodies from a file", "ours", {"pymunk": "pymunk", "pyb2d3": "pyb2d3"})
    score(board, race, {name: min(each[name] for each in rounds) for name in loads}, 1e3, "ms")


def main() -> None:
    board = Scoreboard()
    measure_calls(board)
    measure_loading(board)
    print("\nCPU time of a new process, in ms:")
    measure_startup(board)
    board.exit()


if __name__ == "__main__":
    main()
