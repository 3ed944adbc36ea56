"""Workers on a Dask cluster. They need no shared disk: a task takes its game's files along, and brings its output back.

A worker lays the files out under a folder of its own, at their paths here, so relative paths hold. It runs the task in
a new process, so a game that dies or hangs costs the cluster no worker.
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sparklight.build import SIM_VERSION, VERSION
from sparklight.errors import SparklightError
from sparklight.files import holds_no_game
from sparklight.jobs.processes import Processes
from sparklight.jobs.tasks import Lost, Task
from sparklight.writing import write_atomic, write_or_refuse

MAX_BYTES, MAX_FILES = 256 << 20, 20_000
_CONNECT_SECONDS, _WORKER_SECONDS = 10, 60
Files = dict[Path, bytes]


def _walk(top: Path, skipped: Sequence[Path] = ()) -> Iterator[Path]:
    if top.is_file():
        yield top
    for folder, subfolders, names in os.walk(top):
        below = (Path(folder, name) for name in subfolders if name[0] != ".")
        subfolders[:] = [each.name for each in below if each not in skipped and not holds_no_game(each)]
        yield from (file for name in names if name[0] != "." and (file := Path(folder, name)).is_file())


def _read(top: Path, skipped: Sequence[Path]) -> Files:
    files, size = [], 0
    for file in _walk(top, skipped):
        files.append(file)
        size += file.stat().st_size
        if size > MAX_BYTES or len(files) > MAX_FILES:
            message = f"{top} is past what a cluster is sent: 256 MiB, or {MAX_FILES:,} files"
            raise SparklightError("E_LIMIT", f"{message}; give the game a folder of its own")
    try:
        return {file: file.read_bytes() for file in files}
    except OSError as error:
        raise SparklightError("E_SCENARIO_IO", f"cannot read {error.filename}: {error.strerror}") from None


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        items = [_mapped(each, change) for each in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    return change(value)


def run_there(parcel: "_Parcel", *bundles: "_Parcel") -> tuple[Any, Files]:
    """On a worker."""
    task, timeout, engine, folder = parcel.content
    if engine != (VERSION, SIM_VERSION):
        return Lost("E_SIM_VERSION", f"a worker has Sparklight {VERSION}, and this machine has {engine[0]}"), {}
    with tempfile.TemporaryDirectory(prefix="sparklight-") as temporary:
        root = Path(temporary).resolve()

        def there(value: Any) -> Any:
            return root.joinpath(*value.parts[1:]) if isinstance(value, Path) else value

        sent = {there(path): data for bundle in bundles for path, data in bundle.content.items()}
        for path, data in sent.items():
            write_atomic(path, data)
        there(folder).mkdir(parents=True, exist_ok=True)
        processes = Processes(1, timeout, there(folder))
        try:
            result = processes.run(task._replace(arguments=_mapped(task.arguments, there)))
        except SparklightError as error:
            raise SparklightError(error.code, error.message.replace(str(root), ""), error.path) from None
        finally:
            processes.close()
        written = {file: file.read_bytes() for top in task.writes for file in _walk(there(top))}
        return _mapped(result, lambda each: each.replace(str(root), "") if isinstance(each, str) else each), {
            Path(folder.anchor, file.relative_to(root)): data.replace(os.fsencode(root), b"")
            if file.suffix == ".json"
            else data
            for file, data in written.items()
            if sent.get(file) != data
        }


class _Parcel:
    """Keeps Dask from reading tuples and dicts as parts of its own graph."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _unchanged(parcel: _Parcel) -> _Parcel:
    return parcel


class Cluster:
    def __init__(self, address: str, timeout: float | None) -> None:
        try:
            import distributed
        except ImportError:
            raise SparklightError("E_BAD_VALUE", 'a cluster needs Dask: pip install "sparklight[cluster]"') from None
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise SparklightError("E_BAD_VALUE", f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=min(timeout or _WORKER_SECONDS, _WORKER_SECONDS))
        except TimeoutError:
            self.close()
            raise SparklightError("E_BAD_VALUE", f"the Dask scheduler at {address} has no worker") from None
        self._timeout = timeout
        self._bundles: dict[Path, Any] = {}

    def _bundle(self, top: Path, skipped: Sequence[Path]) -> Any:
        """As a task's result, so that the scheduler can make it again for a worker that dies."""
        if top not in self._bundles:
            self._bundles[top] = self._client.submit(_unchanged, _Parcel(_read(top, skipped)), pure=False)
        return self._bundles[top]

    def map(self, tasks: Sequence[Task]) -> Iterator[Any]:
        futures = []
        for task in tasks:
            parcel = _Parcel((task, self._timeout, (VERSION, SIM_VERSION), Path.cwd()))
            bundles = [self._bundle(top, task.writes[:1]) for top in task.reads]
            futures.append(self._client.submit(run_there, parcel, *bundles, pure=False))
        return map(self._result, tasks, futures)

    def _result(self, task: Task, future: Any) -> Any:
        try:
            result, files = future.result()
        except SparklightError:
            raise
        except Exception as error:  # Dask has many: its workers kept dying, or lack the engine, or the link broke.
            return Lost("E_SCRIPT", f"the cluster could not run it: {type(error).__name__}: {error}")
        for path, data in files.items():
            if ".." not in path.parts and any(map(path.is_relative_to, task.writes)):
                write_or_refuse(path, data)
        return result

    def close(self) -> None:
        with suppress(OSError, TimeoutError):
            self._client.close()
