"""A small game, and a stand-in for the window in which a test scripts the player and the clock."""

import json
import os

import sparklight as sl
from sparklight.game.controls.devices import EventQueue
from sparklight.window import launch, pace, reloading, viewer
from sparklight.window.settings import Settings

SCRIPT = """
import sparklight as sl

@sl.resource
class Tally:
    walked: float = 0
    jumps: int = 0

@sl.system
def walk(world):
    tally = world.resource(Tally)
    tally.walked += 1 * world.action("move")
    tally.jumps += world.pressed("jump")
    if world.pressed("leave"):
        world.quit()
"""
SCENE = {
    "version": 1,
    "step_hz": 64,
    "view": [160, 90],
    "background": "#0000ff",
    "scripts": ["game.py"],
    "input": {"move": {"positive": ["D"]}, "jump": {"positive": ["Space"]}, "leave": {"positive": ["Q"]}},
    "entities": [{"name": "Hero", "components": {"Sprite": {"color": "#00ff00"}}}],
}


def write_game(folder, script=SCRIPT, **keys):
    (folder / "game.py").write_text(script)
    (folder / "main.scene.json").write_text(json.dumps(SCENE | keys))
    return folder


def save(file, text):
    """As an editor does, so that the game never reads half of it."""
    file.with_suffix(".new").write_text(text)
    os.replace(file.with_suffix(".new"), file)  # noqa: PTH105


class Sitting:
    """The window, its screen and its input in one. `player(sitting)` is a generator that yields once a picture.

    A picture lasts one step, and the window closes when the generator ends.
    """

    adapter, pixels = "stand-in", (160, 90)

    def __init__(self, monkeypatch, what, player, session=None, **settings):
        self.input, self.queue, self.presses, self.down = self, EventQueue(), [], set()
        self.now, self.is_closing, self.is_locked, self.is_full_screen = 0.0, False, False, False
        self.said, self.title, self.picture = [], None, None
        monkeypatch.setattr(viewer, "open_window", lambda *_: (self, self))
        monkeypatch.setattr(viewer, "Pace", lambda: pace.Pace(lambda: self.now))
        monkeypatch.setattr(reloading, "perf_counter", lambda: self.now)
        chosen = Settings(**{"debug": True, "say": self.said.append} | settings)
        show = launch.load(what, chosen)
        self.world, self._player = show.world, player(self)
        self.outcome = launch.run_match(show, chosen, session) if session else launch.run(show, chosen)

    def tally(self, field):
        return self.world.get(f"/resources/Tally/{field}")

    def frame(self):
        return sl.render_frame(self.picture, 640, 360, ui=True)

    def hold(self, key):
        self.queue.button(key, True)
        self.presses.append(key)
        self.down.add(key)

    def release(self, key):
        self.queue.button(key, False)
        self.down.discard(key)

    def tap(self, *keys):
        for key in keys:
            self.hold(key)
            self.release(key)

    def until(self, holds):
        for _ in range(2000):
            if holds():
                return
            yield
        raise AssertionError(f"it never happened; the title is {self.title}, and it said {self.said}")

    def until_said(self, words):
        yield from self.until(lambda: any(words in line for line in self.said))
        self.said.clear()

    def poll(self):
        self.now += self.world.dt
        if next(self._player, "ended") == "ended":
            self.is_closing = True

    def draw(self, picture, width, height):
        self.picture = picture
        return sl.render_frame(picture, 16, 9, ui=True).warnings

    def set_title(self, title):
        self.title = title

    def lock_pointer(self, is_locked):
        self.is_locked = is_locked

    def toggle_full_screen(self):
        self.is_full_screen = not self.is_full_screen

    def ask_to_close(self):
        self.is_closing = True

    def show(self):
        pass

    def close(self):
        pass


def pictures(count):
    yield from [None] * count


def idle(_):
    yield from pictures(2000)
