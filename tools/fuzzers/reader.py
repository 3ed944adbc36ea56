"""What a fuzzer is, and the material that they all share."""

import json
import re
import shutil
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

import sparklight as sl

ROOT = Path(__file__).resolve().parents[2]


class Reader(ABC):
    """It works in a scratch folder, which holds a copy of the samples."""

    file_name: str  # Where an input goes in that folder.

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / self.file_name
        self.samples = folder / "samples"
        if not self.samples.exists():
            shutil.copytree(ROOT / "samples", self.samples, ignore=shutil.ignore_patterns("goldens", "__pycache__"))

    @abstractmethod
    def make(self, dice: Random) -> bytes:
        """An input, with its checksums and seals right."""

    @abstractmethod
    def use(self) -> None:
        """Reads `file`, and puts what it holds to work. It raises SparklightError if the input is refused."""


def own_fault(error: BaseException | None) -> BaseException | None:
    """The engine's own exception, where a coded error blames it on a script or on the machine's memory."""
    while isinstance(error, sl.SparklightError) and error.code in ("E_SCRIPT", "E_LIMIT") and error.__cause__:
        code, error = error.code, error.__cause__
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        is_scripts = code != "E_SCRIPT" or any("samples" in Path(file).parts for file in files)
        if isinstance(error, MemoryError) or not (is_scripts or isinstance(error, sl.SparklightError)):
            return error
    return None


@contextmanager
def may_be_refused() -> Iterator[None]:
    """For one use of several, so that the others still follow."""
    try:
        yield
    except sl.SparklightError as error:
        if fault := own_fault(error):
            raise fault from None


def put_to_work(world: sl.World) -> None:
    """Steps, hashes, draws, searches, edits and rolls back a world."""
    start, size = world.snapshot(), len(world.get("/gravity"))
    uses = [
        lambda: world.step(3),
        world.dump,
        lambda: sl.render_frame(world, 48, 32, debug=True, ui=True),
        lambda: world.raycast_all((0, 20, 0)[:size], (0.1, -1, 0)[:size], 50),
        lambda: world.overlap_box((-5,) * size, (5,) * size),
        lambda: list(map(world.remove, [entity for entity, _ in world.query("Transform")][1:12:5])),
        lambda: world.step(2),
        lambda: world.restore(start),
        world.step,
        world.hash,
    ]
    for use in uses:
        with may_be_refused():
            use()


def examples_in_docs() -> Iterator[Any]:
    for page in sorted((ROOT / "docs").glob("*.md")):
        for block in re.findall(r"```json\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            with suppress(ValueError):
                yield json.loads(block)


def json_files(folder: Path, pattern: str) -> dict[Path, Any]:
    return {file: json.loads(file.read_text("utf-8")) for file in sorted(folder.glob(pattern))}
