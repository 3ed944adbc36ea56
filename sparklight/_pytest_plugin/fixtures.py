"""What `sparklight_world` and `sparklight_golden` give a test. Each is a plugin while its test runs."""

import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pytest

from sparklight._pytest_plugin import end_incomplete, output_folder, with_its_own_flag
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.render.goldens import compare_with_golden
from sparklight.render.pictures import save_picture, take_failure_picture, take_picture
from sparklight.scenario import artifacts
from sparklight.scenario.report import to_json
from sparklight.seals import seal
from sparklight.world import World
from sparklight.world.guard import coded_errors
from sparklight.writing import write_atomic

MAX_WORLDS_KEPT = 4
_Plugin = TypeVar("_Plugin")


def while_registered(plugin: _Plugin, config: pytest.Config) -> Iterator[_Plugin]:
    config.pluginmanager.register(plugin)
    yield plugin
    config.pluginmanager.unregister(plugin)


def _file_name(text: str) -> str:
    """A name that any file system takes. If it had to be changed, a digest keeps it apart from others."""
    safe = re.sub(r"[^\w.\-\[\]]|\.$", "_", text).encode()[:100].decode(errors="ignore")
    return text if safe == text else f"{safe}-{seal(text.encode(errors='backslashreplace'))[:4].hex()}"


def _test_name(test: pytest.Item) -> str:
    return ".".join(node.name for node in test.listchain() if isinstance(node, pytest.Class | pytest.Item))


def _output_of(test: pytest.Item) -> Path:
    # The @ is in no scenario's name. Two files of one name, in different folders, may run at once.
    module = test.nodeid.partition("::")[0].removesuffix(".py").replace("/", ".") or test.path.stem
    return output_folder(test.config) / f"@{_file_name(module)}" / _file_name(_test_name(test))


class Worlds:
    def __init__(self, test: pytest.Item) -> None:
        self._test = test
        self._latest: list[World] = []
        for folder in (_output_of(test), *_output_of(test).glob("world-*")):
            artifacts.clear(folder)

    def __call__(self, scene: str | os.PathLike[str] | dict[str, Any] | None = None, **options: Any) -> World:
        """A path starts at the test's own folder, as do those in a dict. The options are `World`'s."""
        folder = self._test.path.parent
        if isinstance(scene, str | os.PathLike):
            world = World.load(resolve(folder, os.fspath(scene)), **options)
        else:
            world = World(scene, **{"base_dir": folder, **options})
        self._latest = [world, *self._latest][:MAX_WORLDS_KEPT]
        return world

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and self._latest:
            folders = [_output_of(self._test) / (f"world-{n + 1}" if n else "") for n in range(len(self._latest))]
            report.sections.append(("sparklight", "\n".join(map(self._leave_evidence, self._latest, folders))))
        return report

    def _leave_evidence(self, world: World, folder: Path) -> str:
        try:
            with coded_errors(), artifacts.writing_to(folder):
                write_atomic(folder / "world.json", to_json(world.dump(), indent=2))
                if not self._test.config.getoption("sparklight_no_render"):
                    picture = take_failure_picture(world, *artifacts.FAILURE_FRAME_SIZE)
                    save_picture(picture, folder / "failure-frame.png")
        except SparklightError as error:
            return f"a world was not saved: {error}"
        return f"the world at frame {world.frame}, hash {world.hash()}, is in {folder}"


class Goldens:
    def __init__(self, test: pytest.Item) -> None:
        self._test, self._unnamed = test, 0
        self._seen: set[Path] = set()
        self._was_skipped = False

    def __call__(
        self,
        subject: Any,
        name: str | None = None,
        *,
        width: int = 640,
        height: int = 360,
        debug: bool = False,
        ui: bool = False,
        tolerance: str | Mapping[str, float] | None = "exact",
        ignore: Iterable[Iterable[int]] = (),
    ) -> None:
        """`subject` is an image, as for `check_golden`, or a simulation, which is then drawn."""
        __tracebackhide__ = True
        option, golden = self._test.config.getoption, self._golden(name)
        if option("sparklight_no_render"):
            self._was_skipped = True
            return
        picture = take_picture(subject, width, height, debug, ui) if hasattr(subject, "step") else subject
        # As in a scenario, only a name's first picture is written, and later ones must match it.
        update = option("sparklight_update_goldens") and golden not in self._seen
        self._seen.add(golden)
        error = compare_with_golden(
            picture, golden, tolerance=tolerance, ignore=ignore, update=update, artifacts=_output_of(self._test)
        ).error
        if error:
            raise SparklightError(error.code, with_its_own_flag(error.message))

    def _golden(self, name: str | None) -> Path:
        if name is not None and not isinstance(name, str):
            raise SparklightError("E_BAD_VALUE", f"a golden's name is a string, and not {name!r}")
        self._unnamed += name is None
        label = str(self._unnamed) * (self._unnamed > 1) if name is None else name.removesuffix(".png")
        file, parts = self._test.path, [_test_name(self._test), *[label] * bool(label)]
        return file.parent / "goldens" / file.stem / f"{'.'.join(map(_file_name, parts))}.png"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A test goes on past a golden that is skipped, but does not then count as passed.

        A hook around the call itself would miss a fixture that the test asks for as it runs.
        """
        if self._was_skipped and call.when == "call" and call.excinfo is None:
            end = partial(end_incomplete, self._test.config, f"{self._test.name} is incomplete: rendering is off")
            call.excinfo = pytest.CallInfo.from_call(end, "call").excinfo
        return (yield)
