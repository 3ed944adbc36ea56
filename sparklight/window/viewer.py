"""The window's loop. Whoever steps the world calls `wait_for_step` before each step, and `stepped` after it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from sparklight.errors import SparklightError
from sparklight.game.controls.devices import Devices
from sparklight.game.controls.mapping import Controls
from sparklight.game.controls.names import QUIT
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.size import view_of
from sparklight.render import render_frame
from sparklight.window.debugger import HELP, Debugger
from sparklight.window.interrupts import closing_on_signals
from sparklight.window.notices import Notices, blank
from sparklight.window.pace import Pace
from sparklight.window.recorder import Recorder
from sparklight.window.screens import Picture, open_window
from sparklight.window.settings import Settings
from sparklight.window.smoothing import Smoother
from sparklight.window.speaker import Speaker
from sparklight.world import World
from sparklight.world.guard import Halt


class Closed(Halt):
    """The window was closed, the game quit, or the last frame has run."""


class Viewer:
    def __init__(self, world: World, title: str, settings: Settings, cleanup: ExitStack) -> None:
        self.world, self.settings, self.steps = world, settings, 0
        self.notices, self.controls, self.debugger = Notices(settings.say), Controls(), Debugger(world, settings.paused)
        self.timeline = self.debugger.timeline
        self.each_picture: Callable[[], None] = lambda: None
        self.status = ""  # Shown unless the debugger has its own.
        self.is_watched = False  # Then the game gets no keys, and cannot take the pointer.
        view = view_of(world._core) or DEFAULT_VIEW
        self._display, self.screen = open_window(title, view, settings.size, settings.renderer)
        cleanup.callback(self._display.close)
        cleanup.enter_context(closing_on_signals(self._display.ask_to_close))
        self.recorder, self._speaker = Recorder(world, settings), Speaker(self.notices.warn)
        cleanup.callback(self.recorder.stop)
        cleanup.callback(self._speaker.close)
        self._title, self._input, self.smoother = title, self._display.input, Smoother()
        self._flying: Devices | None = None
        self._last_devices = Devices()
        self.keys = dict.fromkeys(("F11", "Alt+Enter"), self._display.toggle_full_screen)
        if settings.debug:
            self.keys |= self.debugger.keys | {"F12": self._save_screenshot, "Escape": self._display.ask_to_close}
        if settings.full_screen:
            self._display.toggle_full_screen()

    def begin(self) -> None:
        """The world is at the start of a run."""
        self.recorder.start()
        if self.settings.debug:
            self.timeline.start_over()
        self.cut()
        self._pace, self._last_frame = Pace(), self.world.frame

    def cut(self) -> None:
        """The world has jumped to another state."""
        self.smoother.cut_to(self.timeline.shown)
        self._speaker.forget()
        self.controls.start_over()

    def wait_for_step(self) -> None:
        """Draws and listens until a step is due. Raises Closed."""
        while not self._display.is_closing:
            if self.steps == self.settings.frames:
                self._draw(1)
                break
            if self._take_step():
                return
            self._draw(1 if self.debugger.is_paused or self.debugger.shows_physics else self._pace.share)
            self._listen()
        raise Closed

    def stand_still(self) -> None:
        """Draws the world as it is now, and listens, once. Raises Closed."""
        if self._display.is_closing or self.steps == self.settings.frames:
            raise Closed
        self.smoother.cut_to(self.world)
        self._draw(1)
        self._listen()
        self._pace.rest()

    @property
    def pixels(self) -> tuple[int, int]:
        return self._display.pixels

    def devices(self) -> Devices:
        """For the step that is due. The free camera takes the keyboard and the mouse."""
        if self._flying is not None:
            return Devices(pointer=self._last_devices.pointer, pads=self._flying.pads)
        self._last_devices = self._input.queue.next_step()
        return self._last_devices

    def stepped(self, events: Sequence[Any] | None = None, has_run: bool = True) -> None:
        """A match gives the `events` itself, and a tick of it may have run no frame."""
        self.steps += has_run
        self.smoother.note(self.world)
        self._speaker.hear(self.world, events)
        if self.settings.debug:
            self.timeline.add()
            self.notices.print_logs(self.world)

    def followed(self) -> None:
        """As `stepped`, where a driver may also have restored another state since the last step."""
        if self.world.frame != self._last_frame + 1:
            self.cut()
        self._last_frame = self.world.frame
        self.stepped()

    def has_quit(self) -> bool:
        return bool(self.world.events(QUIT))

    def review(self, steps: int) -> None:
        """Moves through the kept past."""
        self.timeline.move(steps)
        (self.smoother.note if steps == 1 else self.smoother.cut_to)(self.timeline.shown)

    def _take_step(self) -> bool:
        if not self.debugger.is_paused:
            return self._pace.take_step()
        if self.debugger.steps_asked <= 0:
            return False
        self.debugger.steps_asked -= 1
        return True

    def _listen(self) -> None:
        debugger, was_paused = self.debugger, self.debugger.is_paused
        self._input.poll()
        seconds = self._pace.tick(self.world._core.step_hz)
        presses, self._input.presses = self._input.presses, []
        for key in presses:
            if key in self.keys and (self.is_watched or not self.controls.binds(self.world._core, key)):
                self.keys[key]()
        debugger.repeat_held_key(self._input.down, seconds)
        if debugger.steps_asked < 0:
            self.review(debugger.steps_asked)
        if debugger.steps_asked < 0 or not debugger.is_paused:
            debugger.steps_asked = 0
        self.each_picture()
        self._flying = None if debugger.camera is None else self._input.queue.next_step()
        if self._flying is not None:
            debugger.fly(self._flying, seconds)
        if was_paused or debugger.is_paused:
            self._pace.rest()
        if was_paused or debugger.is_paused or self.is_watched:
            self._input.queue.catch_up()
        self._speaker.pause(debugger.is_paused or self.timeline.is_in_past)
        self._input.lock_pointer(self.world.mouse.locked and not (debugger.status or self.is_watched))

    def _picture(self, share: float) -> Picture:
        world = self.timeline.shown
        physics = world.debug_drawing() if self.debugger.shows_physics else None
        return Picture(self.smoother.drawing(world, share, self._display.pixels, self.debugger.camera), physics)

    def _draw(self, share: float) -> None:
        status, size = self.debugger.status or self.status, self._display.pixels
        self._input.view = view_of(self.world._core) or DEFAULT_VIEW
        text = "\n".join(filter(None, (status, HELP * self.debugger.shows_help)))
        if all(size):
            try:
                self._show(self._picture(share), text, size)
                self.notices.mended("picture")
            except SparklightError as error:  # Such as a texture that is half saved.
                if not self.settings.outlives_errors:
                    raise
                self.notices.failed("picture", error)
                self._show(Picture(blank(self._input.view)), text, size)
        self._display.show()
        self._display.set_title(f"{self._title} ({status})" if status else self._title)

    def _show(self, picture: Picture, text: str, size: tuple[int, int]) -> None:
        for warning in self.screen.draw(picture._replace(rows=self.notices.over(picture.rows, text, size)), *size):
            self.notices.warn(warning)

    def _save_screenshot(self) -> None:
        try:
            file = self.settings.new_screenshot(f"frame-{self.timeline.shown.frame}")
            picture = self._picture(1)
            render_frame(picture, *self._display.pixels, debug=picture.physics is not None, ui=True).save(file)
        except (SparklightError, OSError) as error:
            self.settings.say(f"no screenshot was saved: {error}")
        else:
            self.settings.say(f"saved {file}")


@contextmanager
def viewing(world: World, title: str, settings: Settings) -> Iterator[Viewer]:
    """The block ends quietly when the window closes."""
    with ExitStack() as cleanup:
        try:
            yield Viewer(world, title, settings, cleanup)
        except Closed:
            return
