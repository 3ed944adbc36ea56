"""Input past each stated limit. A case makes it in the present folder, and returns the call that must be refused."""

import base64
import struct
import threading
import zlib
from collections.abc import Callable, Iterator
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from growth_cases import BALL, STEP, write

import sparklight as sl
from sparklight import gym, net
from sparklight.arena import Ruleset
from sparklight.arena.config_files import load_config
from sparklight.arena.ladder import play_ladder
from sparklight.arena.wasm import load_bot
from sparklight.control import Bridge, transcript
from sparklight.control.server import Server
from sparklight.control.session import Session
from sparklight.harness.lint import lint_paths
from sparklight.jobs import cluster
from sparklight.net import messages, wire
from sparklight.storage import container
from sparklight.storage.videos import Video
from sparklight.window import sound_files

Refused = Callable[[], object]
load = sl.World.load


class Case(NamedTuple):
    name: str
    make: Callable[[], Refused]
    says: str = "E_LIMIT"  # The error's text must hold this.


def holding(name: str, start: str | bytes, size: int = 0) -> str:
    """The rest, up to `size`, is a hole that takes no room."""
    with Path(name).open("wb") as file:
        file.write(start.encode() if isinstance(start, str) else start)
        file.truncate(max(size, file.tell()))
    return name


def world(**keys: Any) -> sl.World:
    return sl.World({"version": 1, **keys})


def entity(dimensions: int = 2, **components: Any) -> sl.World:
    return world(dimensions=dimensions, entities=[{"components": components}])


def files_that_chain(count: int, keys: Callable[[str], dict[str, Any]]) -> str:
    write("0.json", entities=[{}])
    return [write(f"{index + 1}.json", **keys(f"{index}.json")) for index in range(count)][-1]


def tiled(inside: str, before: str = "") -> str:
    sizes = 'width="1" height="1" tilewidth="8" tileheight="8"'
    return holding("a.tmx", f'{before}<map orientation="orthogonal" {sizes}>{inside}</map>')


def zeros(mebibytes: int) -> bytes:
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(bytes(1 << 20)) for _ in range(mebibytes)) + packer.flush()


def layer(side: int, mebibytes: int) -> str:
    inside = f'<data encoding="base64" compression="zlib">{base64.b64encode(zeros(mebibytes)).decode()}</data>'
    return f'<layer width="{side}" height="{side}">{inside}</layer>'


def swelling_replay() -> Refused:
    manifest = container.Sealer(container.REPLAY).block(container.MANIFEST, zeros(1100))
    return partial(sl.Replay, holding("a", container.REPLAY.first_line + manifest))


def png(side: int) -> str:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0))
    return holding("a.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"")) + chunk(b"IEND"))


def raising(report: Any) -> None:
    for error in report.load_errors:
        raise sl.SparklightError(error.code, error.message)


def nested(depth: int, wrap: Callable[[Any], Any], start: Any) -> Any:
    return reduce(lambda inner, _: wrap(inner), range(depth), start)


def cases() -> list[Case]:
    groups = of_files_and_worlds(), of_games(), of_the_bridge(), of_the_network(), of_the_arena(), of_other_tools()
    return [Case(*each) for group in groups for each in group]


def of_files_and_worlds() -> Iterator[tuple[Any, ...]]:
    past, checkers, circle = (256 << 20) + 1, ["#." * 400, ".#" * 400] * 400, [[n, n * n % 997] for n in range(1025)]
    yield "a scene's size", lambda: partial(load, holding("a.json", "{", past))
    yield "a scenario's size", lambda: partial(sl.run_file, holding("a.scenario.json", "{", past))
    yield "a map's size", lambda: partial(load, holding("a.tmx", "<", past))
    yield "a batch's size", lambda: lambda: raising(sl.run_suite(batch=holding("a.txt", "a", past)))
    yield "a match config's size", lambda: partial(load_config, holding("a.toml", "#", past - 1))
    yield "a snapshot's size", lambda: partial(sl.load_snapshot, holding("a", "sparklight-snapshot 1\n", 5 << 30))
    yield "a replay's size", lambda: partial(sl.Replay, holding("a", "sparklight-replay 1\n", 5 << 30))
    yield "a replay's block", swelling_replay, "past 1,024 MiB"
    yield "nesting in a file", lambda: partial(load, holding("a.json", "[" * 10**7))
    yield "nesting in a dict", lambda: partial(world, resources={"a": nested(10**4, lambda each: [each], 0)})
    yield "nesting in an edit", lambda: partial(world().set, "/resources/a", nested(10**4, lambda each: [each], 0))
    yield "nesting in XML", lambda: partial(load, tiled("<group>" * 10**6))
    yield "a chain of scenes", lambda: partial(load, files_that_chain(70, lambda file: {"extends": file}))
    yield "entities in a file", lambda: partial(load, write("a.json", entities=[{}] * 2_000_001))
    yield "entities in a dict", lambda: partial(world, entities=[{}] * 2_000_001)
    yield "prefabs in prefabs", lambda: partial(load, files_that_chain(20, lambda f: {"entities": [{"prefab": f}]}))
    yield "prefabs' entities", lambda: partial(load, files_that_chain(9, lambda f: {"entities": [{"prefab": f}] * 99}))
    yield "a coordinate", lambda: partial(entity, Transform={"position": [1e7, 0]})
    yield "a polygon's points", lambda: partial(entity, Collider={"shape": "polygon", "points": circle * 100})
    yield "a hull's points", lambda: partial(entity, 3, Collider={"shape": "hull", "points": [[0, 1, 2]] * 100_001})
    field = {"shape": "heightfield", "size": [9, 1, 9], "heights": [[0] * 1026] * 1026}
    yield "a heightfield's heights", lambda: partial(entity, 3, Collider=field)
    mesh = {"shape": "mesh", "points": [[0, 0, 0], [1, 0, 0], [0, 0, 1]]}
    yield "a mesh's triangles", lambda: partial(entity, 3, Collider=mesh | {"triangles": [[0, 1, 2]] * 2_097_153})
    yield "overlapping pairs", lambda: world(entities=[{"components": {"Body": {}, "Collider": BALL}}] * 20_000).step
    yield "a texture's side", lambda: partial(sl.render_frame, entity(Sprite={"texture": png(16_385)}), 64, 64)
    yield "a golden's side", lambda: partial(sl.check_golden, np.zeros((1, 1, 3), np.uint8), png(60_000))
    yield "a TileMap's cells", lambda: partial(entity, TileMap={"rows": ["." * 50_000, *[""] * 50_000]})
    yield "a TileMap's rows", lambda: partial(entity, TileMap={"rows": ["."] * 500_000})
    yield "a TileMap's colliders", lambda: partial(entity, TileMap={"rows": checkers, "tiles": {"#": {"solid": True}}})
    yield "a Tiled layer's cells", lambda: partial(load, tiled(layer(60_000, 1)))
    yield "a Tiled map's cells", lambda: partial(load, tiled(layer(4096, 64) * 30))
    yield "a Tiled layer's compressed data", lambda: partial(load, tiled(layer(4, 600)))
    yield "a Tiled map's layers", lambda: partial(load, tiled("<objectgroup/>" * 100_000))
    yield "XML entities", lambda: partial(load, tiled("&a;", '<!DOCTYPE map [<!ENTITY a "aaaa">]>'))
    yield "UI nodes", lambda: partial(world, ui=[{"text": ""}] * 10**6)
    yield "UI nesting", lambda: partial(world, ui=[nested(25, lambda each: {"children": [each]}, {})])
    yield "a UI text", lambda: partial(world, ui=[{"text": "a" * 10**7}])
    yield "save slots", lambda: partial(world, saves={f"slot{index}": 1 for index in range(10**5)})
    yield "a save's size", lambda: partial(world().save, "slot", "a" * (17 << 20))
    yield "a grid's cells", lambda: partial(sl.NavGrid, np.broadcast_to(np.uint8(1), (50_000, 50_000)))
    yield "a video's size", lambda: partial(Video, Path("a.gif"), (8192, 8192), 60, 1 / 60)
    yield "a column's ids", lambda: partial(world().column, sl.Body, "mass", np.broadcast_to(1, 10**10))


def of_games() -> Iterator[tuple[Any, ...]]:
    def animated(clip: dict[str, Any], **fields: Any) -> Refused:
        return partial(entity, Sprite={}, Animation={"clips": {"a": clip}, "frame_size": [8, 8], **fields})

    def hours_of_sound() -> Refused:
        format_ = struct.pack("<I2H2I2H", 16, 1, 1, 100, 100, 1, 8)  # A hundred samples a second.
        start = b"RIFF" + struct.pack("<I", 10**6 + 36) + b"WAVEfmt " + format_ + b"data" + struct.pack("<I", 10**6)
        return partial(sound_files.decoded, Path(holding("a.wav", start, 10**6 + 44)))

    yield "a step's rate", lambda: partial(world, step_hz=10**9)
    yield "a step's substeps", lambda: partial(world, substeps=10**9)
    yield "a picture's side", lambda: partial(sl.render_frame, world(), 8193, 8193), "E_BAD_VALUE: width"
    yield "a sound's size", lambda: partial(sound_files.decoded, Path(holding("a.wav", "RIFF", 1 << 30))), "256 MiB"
    yield "a sound's length", hours_of_sound, "20 minutes"
    yield "a clip's frames", lambda: animated({"frames": [0] * 10**6})
    yield "a clip's events", lambda: animated({"frames": [0], "events": [{"frame": 0, "kind": "a"}] * 10**5})
    yield "a track's keys", lambda: animated({"tracks": {"Sprite/layer": [[n, 0] for n in range(10**5)]}})
    yield "a clip's speed", lambda: animated({"frames": [0]}, speed=1001)
    yield "a clip's duration", lambda: animated({"frames": [0], "duration": 1e7})
    yield "a frame's duration", lambda: animated({"frames": [0], "durations": [1e-5]}), "from 0.0001"
    yield "a timer's duration", lambda: partial(entity, Timer={"duration": 1e7})
    yield "a timer's period", lambda: partial(entity, Timer={"duration": 1e-5, "repeat": True}), "at least 0.0001"
    path = {"points": [[n, 0] for n in range(10**5)], "speed": 1}
    yield "a camera path's points", lambda: partial(entity, CameraPath=path)
    yield "an array of points", lambda: partial(world().spatial_grid([]).counts, 1, np.broadcast_to(0.0, (10**10, 2)))


def of_the_bridge() -> Iterator[tuple[Any, ...]]:
    def served(simulation: sl.World) -> Bridge:
        server = Server(0)
        threading.Thread(target=server.serve, args=(Session(simulation),), daemon=True).start()
        return Bridge.connect(server.port)

    def past_the_events_kept() -> Refused:
        shout = sl.system(lambda world: [world.emit("a", number=1) for _ in range(101)] and None)
        (bridge := served(sl.World(systems=[shout]))).step(1000)
        return partial(bridge.assert_, {"kind": "events", "filter": {"kind": "a", "min_level": "info"}})

    def past_an_export() -> Refused:
        transcript.MOST_STEPS = 1000  # A million requests would take a minute to give, and refusing reads none.
        bridge = served(world())
        for number in range(1001):
            bridge.set("/resources/a", number)
        return partial(bridge.export, "a.scenario.json")

    yield "a bridge's line", lambda: partial(served(world()).tell, "a" * (64 << 20))
    yield "a bridge's nesting", lambda: partial(served(world()).tell, nested(65, lambda each: [each], 0))
    yield "a bridge's steps", lambda: partial(served(world()).step, 10**6 + 1)
    yield "a bridge's seconds", lambda: partial(served(world()).request, "advance", seconds=10**5)
    yield "a bridge's events", past_the_events_kept
    yield "a bridge's export", past_an_export


def of_the_network() -> Iterator[tuple[Any, ...]]:
    def hosted(simulation: sl.World, **keys: Any) -> tuple[net.Link, net.Session]:
        return (link := net.Link()), net.host(simulation, link=link, out=None, **keys)

    def ticking(link: net.Link, peers: list[net.Session]) -> None:
        for _ in range(600):
            link.advance(1 / 60)
            for peer in peers:
                peer.tick(until=0)

    def too_many_guests() -> Refused:
        link, host = hosted(world())
        guests = [net.join(world(), host.address, spectator=True, link=link, timeout=1) for _ in range(33)]
        return partial(ticking, link, [host, *guests])

    def large_state() -> Refused:
        noise = base64.b64encode(np.random.default_rng(0).bytes(40 << 20)).decode()
        (large := world()).set("/resources/a", noise)
        link, host = hosted(large)
        return partial(ticking, link, [host, net.join(world(), host.address, link=link)])

    def actions(*names: str) -> Refused:
        _, host = hosted(world())
        return lambda: [host.set_action(name, 1) for name in names]

    def state_that_swells() -> Refused:
        return partial(messages.read_state, wire.Reader(zeros(1024)))

    scenario = {"name": "a", "scene": {"version": 1}, "steps": [STEP], "network": {"clients": 10**6}}
    yield "a network's players", lambda: partial(hosted, world(), players=9), "E_BAD_VALUE: players"
    yield "a network's clients", lambda: partial(sl.run_file, write("a.scenario.json", **scenario)), "/network/clients"
    yield "a network's guests", too_many_guests, "E_NET_"
    yield "a network's actions", lambda: actions(*map(str, range(257)))
    yield "a network's action's name", lambda: actions("a" * 10**7)
    yield "a network's state", large_state, "past 32 MiB"
    yield "a network's unpacked state", state_that_swells, "cannot be unpacked"


def of_the_arena() -> Iterator[tuple[Any, ...]]:
    def bot(text: str, size: int = 0) -> Refused:
        return partial(load_bot, holding("a.wat", f"(module (memory 1) {text})", size), Ruleset().memory_pages)

    def ladder(bots: int, size: int = 0, **keys: Any) -> Refused:
        for number in range(bots):
            holding(f"{number}.wasm", b"\0asm", size)
        return partial(play_ladder, ".", jobs=1, **keys)

    yield "a bot's size", lambda: bot("", 256 << 20), "the limit is 2 MiB"
    yield "a bot's tables", lambda: bot("(table 1 funcref)" * 5), "the limit is 4"
    yield "a bot's table", lambda: bot("(table 1000000 funcref)"), "the limit is 10,000"
    yield "a bot's globals", lambda: bot("(global i32 (i32.const 0))" * 50_000), "the limit is 1,000"
    yield "a ladder's seeds", lambda: ladder(2, seeds=10**18)
    yield "a ladder's bots", lambda: ladder(10_000)
    yield "a ladder's bots' sizes", lambda: ladder(8, 256 << 20), "the limit is 2 MiB"


def of_other_tools() -> Iterator[tuple[Any, ...]]:
    def envs(count: int = 1, sensor: Any = "/frame", **keys: Any) -> Refused:
        scene = {"version": 1, "entities": [{"name": "A", "components": {"Body": {}, "Collider": BALL}}]}
        return partial(gym.VectorEnv, scene, count, actions=[gym.Thrust("A", (1, 0))], observations=[sensor], **keys)

    def linting(text: str, size: int = 0) -> Refused:
        file = holding("a.py", text, size)
        return lambda: raising(lint_paths(file))

    def sending(files: int, size: int) -> Refused:
        for number in range(files):
            holding(f"{number}.png", "", size)
        return partial(cluster._read, Path(), ())

    yield "gym's worlds", lambda: envs(65_537)
    yield "gym's frame skip", lambda: envs(frame_skip=10_001), "E_BAD_VALUE: frame_skip"
    yield "gym's ray", lambda: envs(sensor=gym.Ray("A", (1, 0), 1e7))
    yield "a linted file's size", lambda: linting("#", 1 << 30)
    yield "a linted file's nesting", lambda: linting("a" + "+a" * 100_000)
    yield "a cluster's bytes", lambda: sending(3, 100 << 20)
    yield "a cluster's files", lambda: sending(20_001, 0)
