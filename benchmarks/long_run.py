"""A million frames of spawning and removal must not grow memory: `python benchmarks/long_run.py`. Exit 1 if they do.

Each way of driving the game gets a process of its own. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir, nullcontext
from dataclasses import field
from pathlib import Path

from targets import Scoreboard

import sparklight as sl

WAYS = ("calls", "recording", "rollback")  # The last two play it as a system.
MOST_BYTES_A_FRAME = 4
BALL = {"shape": "circle", "radius": 0.4}
SPARKS = sl.Emitter(lifetime=(0.1, 0.2))


@sl.component
class Cargo:
    label: str = ""
    items: list[str] = field(default_factory=list)


def churn(world: sl.World) -> None:
    """No name or text comes twice, and all that is made is gone a few frames later."""
    n = world.frame
    match n % 8:
        case 0:
            ball = {"Transform": {"position": [0, 0.9]}, "Body": {}, "Collider": BALL}
            world.remove_after(world.spawn(f"Ball{n}", ball | {"Cargo": {"label": f"of frame {n}"}}), 0.1)
        case 1:
            world.spawn(f"Pin{n}", {"Joint": {"type": "revolute", "a": f"Ball{n - 1}"}})
            world.entity(f"Ball{n - 1}")[Cargo].items.append(f"item {n}")
        case 2:
            world.instantiate("cart.prefab.json", f"Cart{n}", (5, 1))
        case 3:
            world.tween(f"Ball{n - 3}", "Body/gravity_scale", n % 5, 0.02)
            world.emit(f"kind{n}", note=f"note {n}")
        case 4:
            world.burst(SPARKS, (0, 0), 4)
            world.set(f"/resources/key{n}", [n, f"value {n}"])
        case 5:
            world.remove_instance(f"Cart{n - 3}")
            world.remove(f"/resources/key{n - 1}")
        case 6:
            world.set(f"/ui/Row{n}", {"text": f"score {n}"})
            world.save("slot", {"frame": n})
        case 7:
            world.remove(f"/ui/Row{n - 1}")
            world.log(f"frame {n}")


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def play(way: str, frames: int) -> list[float]:
    """The memory in use after each hundredth of the run."""
    cart = [{"name": name, "components": {"Body": {}, "Collider": BALL}} for name in "ab"]
    cart.append({"components": {"Joint": {"type": "weld", "a": "a", "b": "b"}}})
    Path("cart.prefab.json").write_text(json.dumps({"version": 1, "entities": cart}))
    scene = {"version": 1, "entities": [{"components": {"Collider": {"shape": "box", "size": [40, 1]}}}]}
    world = sl.World(scene, systems=[] if way == "calls" else [sl.system(churn)], components=[Cargo])
    used = []
    with sl.record(world, "run.replay") if way == "recording" else nullcontext():
        for frame in range(1, frames + 1):
            if way == "calls":
                churn(world)
            elif way == "rollback" and frame % 9 == 0:
                before = world.snapshot()
                world.step(2)
                world.restore(before)
            world.step()
            if frame % (frames // 100) == 0:
                used.append(megabytes())
    return used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--way", choices=WAYS, help="Play just this one here, and print its readings.")
    options = parser.parse_args()
    if options.way:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            print(json.dumps(play(options.way, options.frames)))
        return
    board = Scoreboard()
    for way in WAYS:
        command = [sys.executable, __file__, "--way", way, "--frames", str(options.frames)]
        used = json.loads(subprocess.check_output(command))
        # Tables fill and start afresh, so peaks are compared: that of the first half with that of the second.
        early, late = max(used[:50]), max(used[50:])
        growth = (late - early) * 1e6 / (options.frames / 2)
        board.at_most(f"{way}: bytes more a frame", growth, MOST_BYTES_A_FRAME, f"{early:.1f} MB, then {late:.1f} MB")
    board.exit()


if __name__ == "__main__":
    main()
