"""A small game, and real servers of it."""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from cli.cli_support import environment

import sparklight as sl

PLATFORMER = Path(__file__).parents[2] / "samples" / "platformer"
PATIENCE = 90  # Seconds.

SCRIPT = """
import sparklight as sl

print("loading")

@sl.resource
class Tally:
    x: float = 0
    jumps: int = 0
    looked: float = 0

@sl.system
def play(world):
    tally = world.resource(Tally)
    tally.x += world.action("move")
    tally.looked += world.mouse.movement.x
    if world.pressed("jump"):
        tally.jumps += 1
        world.emit("jumped", count=tally.jumps)
    for event in world.events("tell"):
        print("told")
        if event.fields["message"] == "next":
            world.load_scene("second.scene.json")
        world.log(event.fields["message"])
    if world.action("leave") and world.frame % 10 == 4:
        world.quit()
    if world.action("crash") and world.frame % 10 == 4:
        tally.x = 99
        raise ValueError("boom")

@sl.answer
def is_past(world, x=0):
    return {"passed": world.resource(Tally).x > x}

@sl.answer
def meddle(world):
    world.resource(Tally).x = 1234
"""
INPUT = {
    "move": {"positive": ["D"], "negative": ["A"], "axis": "left_stick_x"},
    "jump": {"positive": ["Space", "South"]},
    "second": {"axis": "right_trigger", "pad": 1},
}


def write_game(folder):
    (folder / "game.py").write_text(SCRIPT)
    floor = {"Collider": {"shape": "box", "size": [9, 1]}}
    ball = {"Transform": {"position": [0, 1]}, "Body": {}, "Collider": {"shape": "circle", "radius": 0.5}, "Sprite": {}}
    entities = [{"name": "Floor", "components": floor}, {"name": "Ball", "components": ball}]
    scene = {"version": 1, "view": [160, 90], "scripts": ["game.py"], "input": INPUT, "entities": entities}
    (folder / "main.scene.json").write_text(
        json.dumps(scene | {"ui": [{"name": "Go", "text": "Go", "action": "jump", "focusable": False}]})
    )
    (folder / "second.scene.json").write_text(json.dumps(scene | {"input": {"move": {"negative": ["D"]}}}))
    return folder / "main.scene.json"


class Served:
    def __init__(self, process):
        self.process, self.port = process, json.loads(process.stdout.readline())["port"]

    def connect(self, **options):
        return sl.Bridge.connect(self.port, timeout=PATIENCE, **options)

    def raw(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def replies_to(self, data):
        """All is sent before any reply is read."""
        with self.raw() as connection:
            connection.sendall(data)
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as lines:
                return [json.loads(line) for line in lines]

    def exit_code(self):
        return self.process.wait(PATIENCE)


@contextmanager
def running(folder, *words, env=None):
    command = [sys.executable, *map(str, words)]
    with subprocess.Popen(command, cwd=folder, env=env or environment(), stdout=subprocess.PIPE) as process:
        try:
            yield Served(process)
        finally:
            process.kill()


def serving(folder, *words, **options):
    return running(folder, "-m", "sparklight", "serve", *words, "--port", 0, **options)
