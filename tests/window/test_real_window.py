"""Real windows on a virtual screen, with real keys and clicks. Every wait is for a condition, never for a time."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from cli.cli_support import python
from PIL import ImageGrab
from virtual_screen import SCREEN, on
from window.window_support import SCRIPT, save, write_game

import sparklight as sl

SAMPLES = Path(__file__).parents[2] / "samples"
PATIENCE = 90  # Seconds.


class Window:
    def __init__(self, display, process, log):
        self.display, self.process, self.log = display, process, log
        self.id = self.wait(lambda: self.xdo("search", "--onlyvisible", "--name", "^Test"))
        self.xdo("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def xdo(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=on(self.display), capture_output=True, text=True, timeout=PATIENCE)
        return done.stdout.strip()

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.03)
        return found

    def wait_for_words(self, words):
        self.wait(lambda: words in self.log.read_text())

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def report(self):
        output = self.process.communicate(timeout=PATIENCE)[0]
        assert self.process.returncode == 0, self.log.read_text()
        return json.loads(output)


@contextmanager
def playing(display, folder, *arguments):
    command = [sys.executable, "-m", "sparklight", "play", "--title", "Test", *map(str, arguments)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=on(display), stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            yield Window(display, process, folder / "log")
        finally:
            process.kill()


def test_real_keys_play_the_platformer_and_the_recording_verifies_headless(display, tmp_path):
    level = SAMPLES / "platformer" / "scenes" / "river.scene.json"
    with playing(display, tmp_path, level, "--size", "160x90", "--paused", "--record", "run.replay") as window:
        window.xdo("keydown", "d", "keydown", "space")
        window.xdo("key", "--repeat", 20, "F8")
        window.wait(lambda: window.xdo("getwindowname", window.id).endswith("frame 20)"))
        window.xdo("keyup", "d", "keyup", "space")
        window.process.terminate()
        report = window.report()
    verified, replay = sl.verify_replay(tmp_path / "run.replay"), sl.Replay(tmp_path / "run.replay")
    assert (verified.passed, verified.complete, verified.hash) == (True, True, report["hash"])
    untouched = sl.World.load(level)
    untouched.step(20)
    played, still = (each.entity("Hero")[sl.Transform].position for each in (replay.seek(20), untouched))
    assert played.x > still.x + 0.5


TELLING = """
@sl.system
def tell(world):
    mouse, jumps = world.mouse, world.resource(Tally).jumps
    for name in ("jump", "mouse_left", "mouse_right", "mouse_wheel"):
        if world.pressed(name):
            world.log(f"{name} {jumps} {tuple(mouse.position)} {tuple(mouse.point)} {mouse.wheel}")
    if mouse.movement.x:
        world.log(f"moved {mouse.movement.x}")
"""


@pytest.mark.parametrize("renderer", ["gl", "software"])
def test_keys_clicks_resizing_and_reloading(display, game, renderer):
    def shows(width, height):
        expected = sl.render_frame(sl.World.load(game / "main.scene.json"), width, height).pixels[..., :3]
        return lambda: np.array_equal(window.pixels()[:height, :width], expected)

    write_game(game, SCRIPT + TELLING)
    with playing(display, game, "--renderer", renderer, "--record", "run.replay") as window:
        window.wait(shows(320, 180))
        window.xdo("key", "space", "space", "space")
        window.wait_for_words("jump 3")
        window.xdo("windowsize", window.id, 320, 280)
        window.wait(shows(320, 280))
        window.xdo("mousemove", 200, 100, "click", 1, "mousemove", 40, 140, "click", 3)
        window.wait_for_words("mouse_left 3 (100.0, 25.0) (1.0, 1.0)")
        window.wait_for_words("mouse_right 3 (20.0, 45.0) (-3.0, 0.0)")
        window.xdo("click", 5, "mousemove_relative", 14, 0)
        window.wait_for_words(") -1.0\n")
        window.wait_for_words("moved 7.0")
        window.xdo("key", "F11")
        window.wait(shows(*SCREEN))
        window.xdo("key", "alt+Return")
        window.wait(shows(320, 280))
        save(game / "game.py", SCRIPT + TELLING + "\n# Changed.\n")
        window.wait_for_words("reloaded")
        window.xdo("key", "q")
        report = window.report()
    assert (report["adapter"] == "software") == (renderer == "software")
    assert [sl.verify_replay(each).passed for each in report["recordings"]] == [True, True]


FROM_PYTHON = """
import sparklight as sl
world = sl.World({"version": 1, "dimensions": 3})
world.spawn(None, [sl.Mesh(shape="sphere", radius=1)])
for _ in range(2):
    assert sl.play(world, title="Mine", frames=3, size=(64, 48)) is world
print(world.frame)
"""


def test_python_plays_a_world_twice(display, tmp_path):
    result = python(tmp_path, "-c", FROM_PYTHON, env=on(display))
    assert (result.out.strip(), result.err) == ("6", "")


def test_a_window_wider_than_any_picture_plays_on(display, game):
    with playing(display, game, "--size", "160x90", "--title", "Test caf\udce9", "--paused") as window:
        window.xdo("windowsize", window.id, 9000, 20, "key", "F8")
        window.wait(lambda: window.xdo("getwindowname", window.id).endswith("caf? (paused at frame 1)"))
        window.xdo("key", "Escape")
        assert window.report()["error"] is None


def test_full_screen_starts_with_no_window_manager(display, game):
    result = python(game, "-m", "sparklight", "play", "--frames", "10", "--full-screen", env=on(display))
    assert (result.code, result.err) == (0, "")


def test_an_old_driver_gets_the_software_renderer(display, game):
    old = on(display) | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    assert python(game, "-m", "sparklight", "play", "--frames", "1", env=old).suite["adapter"] == "software"
    refused = python(game, "-m", "sparklight", "play", "--frames", "1", "--renderer", "gl", env=old)
    assert refused.code == 2 and "E_RENDERER_UNAVAILABLE" in refused.err and "--renderer software" in refused.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_an_error_with_advice_that_leaves_an_old_recording_alone(game):
    (game / "run.replay").write_text("old")
    headless = {name: value for name, value in on("").items() if name != "DISPLAY"}
    result = python(game, "-m", "sparklight", "play", "--record", "run.replay", env=headless)
    assert (result.code, result.suite["error"]["code"]) == (2, "E_RENDERER_UNAVAILABLE")
    assert "xvfb-run" in result.err and "Traceback" not in result.err
    assert (game / "run.replay").read_text() == "old"
