"""Two bots race the racing sample over UDP, with no window. Each process prints its last hash.

python examples/netplay/race.py --host 7777
python examples/netplay/race.py --join 7777
"""

import argparse
import json
import runpy
from dataclasses import asdict
from pathlib import Path

import sparklight as sl
from sparklight import net

RACING = Path(__file__).resolve().parents[2] / "samples" / "racing"
controls = runpy.run_path(str(RACING / "scripts" / "pilot.py"))["controls"]


def drive(session: net.Session) -> None:
    """A bot sees what a person would: the predicted world."""
    for action, value in controls(session.simulation, session.player).items():
        session.set_action(action, value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    side = parser.add_mutually_exclusive_group(required=True)
    side.add_argument("--host", metavar="[ADDRESS:]PORT")
    side.add_argument("--join", metavar="ADDRESS")
    parser.add_argument("--key")
    parser.add_argument("--frames", type=int, default=1900, help="three laps take about 1,800")
    parser.add_argument("--timeout", type=float, default=60)
    flags = parser.parse_args()

    world = sl.World.load(RACING / "scenes" / "main.scene.json")
    enter = net.host if flags.host else net.join
    with enter(world, flags.host or flags.join, key=flags.key, timeout=flags.timeout) as session:
        print(json.dumps({"port": session.address[1]}), flush=True)
        session.run(flags.frames, drive)
    result = {"player": session.player, "frame": world.frame, "hash": world.hash()}
    print(json.dumps(result | {"winner": world.get("/resources/Race/winner"), "network": asdict(session.stats)}))


if __name__ == "__main__":
    main()
