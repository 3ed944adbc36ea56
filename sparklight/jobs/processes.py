"""Worker processes on this machine.

A `ProcessPoolExecutor` would lose every task when one worker dies, and can neither stop one task nor give it an
environment of its own.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from sparklight.jobs.tasks import Lost, Task

_SEARCH_PATH = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)  # Before any game adds to it.
_IS_WORKER = "SPARKLIGHT_WORKER"


class _Process:
    def __init__(self, environment: Mapping[str, str], folder: Path | None) -> None:
        # A worker's own workers stay in its group, so that one signal ends them all.
        self._leads_group = os.name == "posix" and _IS_WORKER not in os.environ
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sparklight.jobs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, "PYTHONPATH": _SEARCH_PATH, _IS_WORKER: "1", **environment},
            start_new_session=self._leads_group,
        )

    def ask(self, task: Task, timeout: float | None) -> Any:
        process, is_late = self._process, threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            is_late.set()
            self.kill()

        timer = threading.Timer(timeout or 0, give_up)
        if timeout:
            timer.start()
        try:
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            has_worked, answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.end()
            if is_late.is_set():
                return Lost("E_LIMIT", f"it was stopped after the timeout of {timeout:g} s")
            return Lost("E_SCRIPT", f"its process died, {_cause(process.returncode)}")
        finally:
            timer.cancel()
        if is_late.is_set():  # The answer came just in time, but the process is gone.
            self.end()
        if not has_worked:
            raise answer
        return answer

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        with suppress(OSError):
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL) if self._leads_group else self._process.kill()

    def end(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        self.kill()
        self._process.wait()


def _cause(code: int) -> str:
    return f"of the signal {signal.strsignal(-code) or -code}" if code < 0 else f"with the exit code {code}"


class Processes:
    """A process serves one task after another, unless a task asks for its own. `folder` is where they start."""

    def __init__(self, count: int, timeout: float | None, folder: Path | None = None) -> None:
        self._threads, self._timeout, self._folder = ThreadPoolExecutor(count), timeout, folder
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def map(self, tasks: Sequence[Task]) -> Iterator[Any]:
        return self._threads.map(self.run, tasks)

    def run(self, task: Task) -> Any:
        is_shared = task.environment is None
        with self._lock:
            if self._is_closed:
                return Lost("E_LIMIT", "it was not started")
            process = self._idle.pop() if is_shared and self._idle else _Process(task.environment or {}, self._folder)
            self._busy.add(process)
        try:
            return process.ask(task, self._timeout)
        finally:
            with self._lock:
                self._busy.discard(process)
                if is_kept := is_shared and process.is_alive:
                    self._idle.append(process)
            if not is_kept:
                process.end()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._busy:
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().end()
