"""What a target is: a way to build for some machine, and a Python of that machine to run."""

import platform
import re
import sys
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from crosscheck import wheels
from crosscheck.host import CACHE, ROOT, Missing, emptied, once, run, say

_NEEDED_BY_NO_CASE = ("backports.zstd", "glfw", "PyOpenGL")  # Several targets have no wheels of these.


class Python(NamedTuple):
    """A command, and what to add to its environment, that runs an interpreter with one build of the package."""

    command: tuple[str, ...]
    environment: Mapping[str, str]
    site: Path
    needs_pipes: bool = False  # Under Wine, Python does not start if one of its streams is a file.

    def under(self, **variables: str) -> "Python":
        return self._replace(environment={**self.environment, **variables})


def python_with(site: Path, *others: Path, program: str | Path = sys.executable) -> Python:
    # A safe path leaves out the current folder, where the checkout's package would hide the build.
    variables = {"PYTHONPATH": ":".join(map(str, (site, *others))), "PYTHONSAFEPATH": "1", "PYTHONNOUSERSITE": "1"}
    return Python((str(program),), variables, site)


def native_python() -> Python:
    return python_with(wheels.build("native", wheels.Recipe()))


class Target(ABC):
    """A machine other than this one. What it downloads stays in `home`, which all checkouts share."""

    facts: Mapping[str, object]  # What the probe must find there.
    wheel_platforms: tuple[str, ...]
    lacks: tuple[str, ...] = ()  # The dependencies that have no wheel for it.
    extras: tuple[str, ...] = ()  # Those that pip would miss, since it reads markers for this machine.
    is_emulated = False
    versions: tuple[str, ...] = ()  # Of what `install` fetches. A change installs again.

    def __init__(self, name: str) -> None:
        self.name, self.home = name, CACHE / name
        self.packages = self.home / "packages"

    @abstractmethod
    def check_host(self) -> None:
        """Raises `Missing` unless this machine has the programs that the target needs."""

    @abstractmethod
    def install(self) -> None:
        """Puts the target's Python and headers in `home`."""

    @abstractmethod
    def python_version(self) -> str:
        """Such as 3.11."""

    @abstractmethod
    def recipe(self) -> wheels.Recipe: ...

    @abstractmethod
    def python(self, site: Path) -> Python: ...

    @property
    def abi(self) -> str:
        return self.python_version().replace(".", "")

    def set_up(self) -> None:
        self.check_host()
        once(self.home, "install", self.versions, self._install)
        listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
        left_out = (*self.lacks, *_NEEDED_BY_NO_CASE)
        wanted = [each for each in listed if re.split(r"[^\w.-]", each)[0] not in left_out] + list(self.extras)
        once(self.home, "packages", (wanted, self.python_version()), lambda: self._install_packages(wanted))

    def ready(self) -> Python:
        """Installs and builds whatever is not there yet."""
        self.set_up()
        return self.python(wheels.build(self.name, self.recipe()))

    def _install(self) -> None:
        say(f"Setting up {self.name} in {self.home}")
        self.install()

    def _install_packages(self, wanted: list[str]) -> None:
        wheels_only = ["--only-binary=:all:", f"--python-version={self.python_version()}"]
        wheels_only += [f"--platform={each}" for each in self.wheel_platforms]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        run([*pip, *wheels_only, "--target", emptied(self.packages), *wanted])


def need_x86_64() -> None:
    if platform.machine() != "x86_64":
        raise Missing("it needs an x86_64 machine")
