"""Takes pictures with no window.

One thread a process owns the context. So any thread may ask, and keeps its own context and floating-point mode.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from sparklight.errors import SparklightError
from sparklight.render import gl
from sparklight.render.frame import Frame
from sparklight.render.gl import egl
from sparklight.render.gl.availability import unavailable
from sparklight.render.gl.plan import Plan
from sparklight.render.shot import Shot

if TYPE_CHECKING:
    from sparklight.render.gl import Renderer

_Result = TypeVar("_Result")


class _Studio:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[Renderer], Any], Future[Any]]] = SimpleQueue()
        self._starting = threading.Lock()
        self._process: int | None = None
        self._renderer: Renderer | None = None

    def run(self, job: "Callable[[Renderer], _Result]") -> _Result:
        if self._process not in (None, os.getpid()):
            raise unavailable('a driver does not survive a fork, so start this process with "spawn"')
        with self._starting:
            if self._process is None:
                threading.Thread(target=self._serve, name="sparklight-gl", daemon=True).start()
                self._process = os.getpid()
        answer: Future[_Result] = Future()
        self._jobs.put((job, answer))
        return answer.result()

    def _serve(self) -> None:
        while True:
            self._answer(*self._jobs.get())

    def _answer(self, job: "Callable[[Renderer], Any]", answer: "Future[Any]") -> None:
        try:
            if self._renderer is None:
                egl.enter_context()
                self._renderer = gl.Renderer()
            answer.set_result(job(self._renderer))
        except BaseException as error:
            answer.set_exception(error)


_STUDIO = _Studio()


def adapter() -> str | None:
    """The name of what draws, or None if nothing can."""
    try:
        return _STUDIO.run(lambda renderer: renderer.adapter)
    except SparklightError:
        return None


def draw(shot: Shot) -> Frame:
    plan = Plan(shot)  # It reads the world, which this thread may be holding.

    def take(renderer: "Renderer") -> Frame:
        renderer._paint(plan)
        return renderer.read()

    return _STUDIO.run(take)
