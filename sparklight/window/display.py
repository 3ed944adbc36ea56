"""The glfw window, with its OpenGL context."""

import os
import sys
from time import perf_counter, sleep
from typing import Any

import glfw

from sparklight._raster.canvas import MAX_SIDE
from sparklight.errors import SparklightError
from sparklight.window.glfw_input import WindowInput
from sparklight.world.drawing import Size

_WIDEST, _TALLEST = 1280, 800  # Of a new window, unless its view is larger.
_SHARE_OF_SCREEN = 0.9
_HEADLESS = "To run without one, use `sparklight run` or `sparklight shot`"


def first_size(view: Size, screen: Size) -> Size:
    """A whole multiple of the view, so that its pixels are even, unless the screen is too small for that."""
    room = _SHARE_OF_SCREEN * min(screen[0] / view[0], screen[1] / view[1])
    scale = room if room < 1 else max(1, int(min(room, _WIDEST / view[0], _TALLEST / view[1])))
    return max(1, round(view[0] * scale)), max(1, round(view[1] * scale))


class Display:
    def __init__(self, title: str, view: Size, size: Size | None, needs_core_profile: bool) -> None:
        glfw.ERROR_REPORTING = "raise"
        try:
            glfw.init()
        except glfw.GLFWError as error:
            raise _no_display(error) from None
        try:
            self._window = _new_window(title, view, size, needs_core_profile)
        except glfw.GLFWError as error:
            glfw.terminate()
            advice = "Install your graphics driver; on Debian and Ubuntu, libgl1 and libgl1-mesa-dri will do"
            advice += ". An old driver needs `--renderer software`" * needs_core_profile
            message = f"cannot open a window with OpenGL: {_cause(error)}. {advice}. {_HEADLESS}"
            raise SparklightError("E_RENDERER_UNAVAILABLE", message) from None
        glfw.make_context_current(self._window)
        # From here on, an error is something that this desktop will not do, such as iconify. The game goes on.
        glfw.ERROR_REPORTING = "log"
        glfw.swap_interval(1)
        density = max(glfw.get_framebuffer_size(self._window)[0] / max(glfw.get_window_size(self._window)[0], 1), 1)
        glfw.set_window_size_limits(self._window, glfw.DONT_CARE, glfw.DONT_CARE, *[int(MAX_SIDE / density)] * 2)
        self.input = WindowInput(self._window)
        self._title, self._last_shown = title, 0.0
        self._windowed: tuple[int, ...] | None = None  # Its place and size, while it fills the screen.
        # Where a swap does not wait for the screen, this does. It is short of a refresh, so as never to miss one.
        self._least_seconds = 0.75 / max(
            [60, *(glfw.get_video_mode(each).refresh_rate for each in glfw.get_monitors())]
        )

    @property
    def pixels(self) -> Size:
        """No more than can be drawn, even where a window manager ignores the window's limits."""
        width, height = glfw.get_framebuffer_size(self._window)
        return min(width, MAX_SIDE), min(height, MAX_SIDE)

    @property
    def is_closing(self) -> bool:
        return bool(glfw.window_should_close(self._window))

    def ask_to_close(self) -> None:
        glfw.set_window_should_close(self._window, True)

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            glfw.set_window_title(self._window, _as_utf8(title))

    def show(self) -> None:
        """Shows what was drawn, and waits until another picture is worth drawing."""
        glfw.swap_buffers(self._window)
        sleep(max(0, self._last_shown + self._least_seconds - perf_counter()))
        self._last_shown = perf_counter()

    def toggle_full_screen(self) -> None:
        if self._windowed:
            glfw.set_window_monitor(self._window, None, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitors := glfw.get_monitors():
            place = glfw.get_window_pos(self._window)  # Wayland does not tell, which gives (0, 0).
            width, height = glfw.get_window_size(self._window)
            self._windowed, centre = (*place, width, height), (place[0] + width / 2, place[1] + height / 2)
            monitor = next((each for each in monitors if _holds(each, *centre)), monitors[0])
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self._window, monitor, 0, 0, *mode.size, mode.refresh_rate)
        glfw.swap_interval(1)

    def close(self) -> None:
        glfw.terminate()


def _new_window(title: str, view: Size, size: Size | None, needs_core_profile: bool) -> Any:
    hints = {glfw.DEPTH_BITS: 0, glfw.STENCIL_BITS: 0, glfw.SCALE_TO_MONITOR: size is None}
    if needs_core_profile:
        hints |= {glfw.CONTEXT_VERSION_MAJOR: 3, glfw.CONTEXT_VERSION_MINOR: 3, glfw.OPENGL_FORWARD_COMPAT: True}
        hints |= {glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE}
    for hint, value in hints.items():
        glfw.window_hint(hint, value)
    return glfw.create_window(*size or first_size(view, _screen_size()), _as_utf8(title), None, None)


def _as_utf8(title: str) -> str:
    """A folder's name may be in another encoding."""
    return title.encode(errors="replace").decode()


def _screen_size() -> Size:
    """In the units that a new window's size is given in."""
    if not (monitor := glfw.get_primary_monitor()):
        return _WIDEST, _TALLEST
    width, height = glfw.get_monitor_workarea(monitor)[2:]
    scale = 1 if sys.platform == "darwin" else glfw.get_monitor_content_scale(monitor)[0] or 1
    return int(width / scale) or _WIDEST, int(height / scale) or _TALLEST


def _holds(monitor: Any, x: float, y: float) -> bool:
    (left, top), (width, height) = glfw.get_monitor_pos(monitor), glfw.get_video_mode(monitor).size
    return bool(left <= x < left + width and top <= y < top + height)


def _cause(error: Exception) -> str:
    """glfw writes it as `(65550) b'X11: ...'`."""
    return str(error).partition(") ")[2].removeprefix("b").strip("'\"") or str(error)


def _no_display(error: Exception) -> SparklightError:
    is_unset = sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    cause = "DISPLAY and WAYLAND_DISPLAY are not set" if is_unset else _cause(error)
    advice = "Play on a desktop, over `ssh -X`, or on a virtual screen with `xvfb-run sparklight play ...`"
    return SparklightError(
        "E_RENDERER_UNAVAILABLE", f"there is no display for a window: {cause}. {advice}. {_HEADLESS}"
    )
