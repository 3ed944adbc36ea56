"""Installs the last commit in an empty environment outside the checkout, and tries it and each extra."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
WAYS = ("sdist", "wheel", "git")
DIGEST = ["-m", "sparklight", "digest", "--fuzz", "4"]

GYM = """
from sparklight.gym import Env, Thrust
puck = {"name": "Puck", "components": {"Body": {}}}
env = Env({"version": 1, "entities": [puck]}, actions=[Thrust("Puck", (1, 0))], observations=["/frame"])
env.reset(seed=1)
assert env.step([1])[0][0] == 1
"""
PYMUNK = """
import pymunk
from sparklight.adapters import from_pymunk
space, body = pymunk.Space(), pymunk.Body(1, 1)
space.add(body, pymunk.Circle(body, 1))
assert from_pymunk(space).scene["entities"]
"""
CLUSTER = """
import sparklight as sl
try:
    from distributed import LocalCluster
except ImportError:
    sl.run_suite("game", cluster="tcp://127.0.0.1:1")
with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
    assert sl.run_suite("game", cluster=cluster.scheduler_address).passed
"""
SOUND = """
import sys, sparklight as sl
from sparklight.window.speaker import Speaker
world, notices = sl.World.load("checkout/samples/breakout/scenes/main.scene.json"), []
world.play_sound("bounce.wav")
world.step()
speaker = Speaker(notices.append)
speaker.hear(world)
speaker.close()
sys.exit(next((each for each in notices if "install" in each), None))
"""
VERSIONS = """
import platform, sys, sparklight
sparklight.World()
cython = next(name for name in sys.modules if name.startswith("_cython_"))
print(f"Python {platform.python_version()}, built by Cython {'.'.join(cython.split('_')[2:5])}")
"""
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "trial", "version": "1"}}


class Trial(NamedTuple):
    arguments: list[str]
    input: str = ""
    prints: str = ""


EXTRAS = {
    "arena": Trial(["-m", "sparklight", "arena", "run", "--config", "checkout/examples/arena/duel.toml"]),
    "cluster": Trial(["-c", CLUSTER]),
    "gym": Trial(["-c", GYM]),
    "mcp": Trial(
        ["-m", "sparklight", "mcp"],
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}) + "\n",
        "serverInfo",
    ),
    "pymunk": Trial(["-c", PYMUNK]),
    "sound": Trial(["-c", SOUND]),
}


class Place:
    """A temporary folder, with a clone of the commit and an environment of its own."""

    def __init__(self, folder: Path, python: str, is_lowest: bool) -> None:
        self.folder, self.scripts = folder, folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        self._variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.must("git", "clone", "--quiet", ROOT, "checkout")
        self.must(python, "-m", "venv", "env")
        declared = [
            *SETTINGS["build-system"]["requires"],
            *PROJECT["dependencies"],
            *(each for name in EXTRAS for each in PROJECT["optional-dependencies"][name]),
        ]
        (pins := folder / "pins.txt").write_text("\n".join(each.replace(">=", "==") for each in declared) * is_lowest)
        # Only variables reach the environment in which pip builds, and which of these does depends on its version.
        self._variables |= dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), pins.as_uri())

    def run(self, *command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        streams = {"input": given, "capture_output": True, "text": True}
        return subprocess.run(command, cwd=self.folder, env=self._variables, check=False, **streams)

    def must(self, *command: str | Path, given: str = "") -> str:
        done = self.run(*command, given=given)
        if done.returncode:
            sys.exit(f"FAILED: {' '.join(map(str, command))}\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
        return done.stdout

    def install(self, requirement: str | Path) -> None:
        self.must(self.scripts / "python", "-m", "pip", "install", requirement)


def package(place: Place, way: str, python: str) -> str | Path:
    if way == "git":
        return f"git+{(place.folder / 'checkout').as_uri()}"
    place.must(python, "-m", "venv", "builder")
    builder = place.folder / "builder" / place.scripts.name / "python"
    place.must(builder, "-m", "pip", "install", "build")
    place.must(builder, "-m", "build", f"--{way}", "--outdir", "dist", "checkout")
    return next((place.folder / "dist").iterdir())


def try_out(place: Place, digests: str) -> None:
    python, command = place.scripts / "python", place.scripts / "sparklight"
    place.must(command, "new", "game")
    place.must(command, "run", "--require-complete", "--html", "game")
    place.must(command, "arena", "run", "--fixture", "duel")
    if place.must(python, *DIGEST) != digests:
        sys.exit("FAILED: its digests are not the checkout's")
    for name, trial in EXTRAS.items():
        without = place.run(python, *trial.arguments, given=trial.input)
        advice = "pymunk" if name == "pymunk" else f"sparklight[{name}]"  # One who has a space to convert has pymunk.
        if not without.returncode or advice not in without.stderr:
            sys.exit(f"FAILED: without the extra {name}, it did not say what to install\n{without.stderr}")
    place.install(f"sparklight[{','.join(EXTRAS)}]")
    for name, trial in EXTRAS.items():
        if trial.prints not in place.must(python, *trial.arguments, given=trial.input):
            sys.exit(f"FAILED: the extra {name} did not print {trial.prints}")


def main() -> None:
    parser = argparse.ArgumentParser("python tools/dev.py installs", description=__doc__)
    parser.add_argument("--from", dest="ways", choices=WAYS, action="append", help="By default, each in turn.")
    parser.add_argument("--python", default=sys.executable, help="The Python to install into.")
    parser.add_argument("--lowest", action="store_true", help="Take the lowest declared version of each dependency.")
    flags = parser.parse_args()
    digests = subprocess.check_output([sys.executable, *DIGEST], cwd=ROOT, text=True)
    for way in flags.ways or WAYS:
        with tempfile.TemporaryDirectory() as folder:
            place = Place(Path(folder), flags.python, flags.lowest)
            place.install(package(place, way, flags.python))
            try_out(place, digests)
            versions = place.must(place.scripts / "python", "-c", VERSIONS).strip()
            print(f"passed: from {way}, on {versions}, with the {'lowest' if flags.lowest else 'latest'} dependencies")


if __name__ == "__main__":
    main()
