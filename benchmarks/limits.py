"""Input past each stated limit must be refused quickly, in little memory: `python benchmarks/limits.py [WORD...]`.

Each case runs in a fork, under caps on address space and CPU time, so it needs Linux. Exit 1 on a miss.
"""

import base64
import os
import resource
import struct
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from growth_cases import BALL, write
from targets import Scoreboard

import sparklight as sl
from sparklight.arena.config_files import load_config
from sparklight.storage.videos import Video

MOST_SECONDS, MOST_MORE_BYTES = 2, 512 << 20
Refused = Callable[[], object]
load = sl.World.load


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


def layer(side: int, mebibytes: int) -> str:
    packer = zlib.compressobj(1)
    data = b"".join(packer.compress(bytes(1 << 20)) for _ in range(mebibytes)) + packer.flush()
    inside = f'<data encoding="base64" compression="zlib">{base64.b64encode(data).decode()}</data>'
    return f'<layer width="{side}" height="{side}">{inside}</layer>'


def png(side: int) -> str:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0))
    return holding("a.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"")) + chunk(b"IEND"))


def raising(suite: Any) -> None:
    for error in suite.load_errors:
        raise sl.SparklightError(error.code, error.message)


def nested(depth: int, wrap: Callable[[Any], Any], start: Any) -> Any:
    return reduce(lambda inner, _: wrap(inner), range(depth), start)


def cases() -> Iterator[tuple[str, Callable[[], Refused]]]:
    """Each makes its input, and returns the call that must be refused."""
    past, checkers, circle = (256 << 20) + 1, ["#." * 400, ".#" * 400] * 400, [[n, n * n % 997] for n in range(1025)]
    yield "a scene's size", lambda: partial(load, holding("a.json", "{", past))
    yield "a scenario's size", lambda: partial(sl.run_file, holding("a.scenario.json", "{", past))
    yield "a map's size", lambda: partial(load, holding("a.tmx", "<", past))
    yield "a batch's size", lambda: lambda: raising(sl.run_suite(batch=holding("a.txt", "a", past)))
    yield "a match config's size", lambda: partial(load_config, holding("a.toml", "#", past - 1))
    yield "a snapshot's size", lambda: partial(sl.load_snapshot, holding("a", "sparklight-snapshot 1\n", 5 << 30))
    yield "a replay's size", lambda: partial(sl.Replay, holding("a", "sparklight-replay 1\n", 5 << 30))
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


def attempt(make: Callable[[], Refused]) -> str:
    """The seconds that it took, and what it said."""
    refused = make()
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    start = time.process_time()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MOST_MORE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(start) + 4 * MOST_SECONDS,) * 2)
    try:
        refused()
    except sl.SparklightError as error:
        is_right = error.code == "E_LIMIT" and "out of memory" not in error.message
        return f"{time.process_time() - start if is_right else 'inf'} {error.code}: ...{error.message[-60:]!r}"
    return "inf it was accepted"


def in_a_fork(make: Callable[[], Refused]) -> str:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        answer = Path("answer")
        answer.write_text("inf it was stopped")
        if (child := os.fork()) == 0:
            try:
                answer.write_text(attempt(make), "utf-8")
            except Exception as error:
                answer.write_text(f"inf {error!r}", "utf-8")
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return answer.read_text("utf-8")


def main(words: list[str]) -> None:
    board = Scoreboard()
    for name, make in cases():
        if not words or any(word in name for word in words):
            seconds, _, said = in_a_fork(make).partition(" ")
            board.at_most(f"{name}, in s", float(seconds), MOST_SECONDS, said)
    board.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
