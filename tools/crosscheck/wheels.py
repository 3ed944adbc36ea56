"""Builds a wheel and unpacks it. Each build keeps a folder of its own, so it compiles only what has changed."""

import hashlib
import shutil
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from crosscheck.host import BUILDS, ROOT, emptied, locked, once, run, say

# In place of the flags that this Python was built with, which may suit no other compiler.
PLAIN_FLAGS = {"CFLAGS": "-DNDEBUG -fwrapv -Wall", "CPPFLAGS": "", "LDFLAGS": "", "SPARKLIGHT_CFLAGS": ""}
PROJECT_FILES = ("setup.py", "pyproject.toml", "pytest_sparklight.py", "README.md", "LICENSE")


@dataclass(frozen=True)
class Recipe:
    """How to compile. With no `environment` it is the checkout's own build, and shares its extensions."""

    environment: Mapping[str, str] = field(default_factory=dict)
    tag: tuple[str, str] | None = None  # The wheel's Python and platform, where they are not this machine's.


def compiled_by(compiler: str, **more: str) -> dict[str, str]:
    return PLAIN_FLAGS | {"CC": compiler, "LDSHARED": f"{compiler} -shared"} | more


def sources(root: Path) -> list[Path]:
    package = (root / "sparklight").rglob("*")
    files = [each for each in package if each.is_file() and each.suffix not in (".so", ".pyd", ".pyc")]
    return [root / name for name in PROJECT_FILES] + sorted(files)


def fingerprint(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sources(root):
        digest.update(path.relative_to(root).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def build(name: str, recipe: Recipe, root: Path = ROOT) -> Path:
    """Returns the folder to import the package from. The wheel is in `dist`, beside it."""
    folder = BUILDS / name
    inputs = (fingerprint(root), recipe, sys.version, version("Cython"))
    once(folder, "wheel", inputs, lambda: _build(folder, recipe, root))
    return folder / "site"


def wheel_of(site: Path) -> Path:
    [wheel] = (site.parent / "dist").glob("*.whl")
    return wheel


def _build(folder: Path, recipe: Recipe, root: Path) -> None:
    say(f"Building {folder.name}")
    dist, staging = emptied(folder / "dist"), emptied(folder / "staging")
    base = folder if recipe.environment else root / "build"
    steps: list[str | Path] = ["egg_info", "--egg-base", staging]
    steps += ["build", "--build-base", base, "--build-lib", staging / "lib"]
    steps += ["bdist_wheel", "--bdist-dir", staging / "wheel", "--dist-dir", dist]
    with locked(root / "build"):  # Builds share the generated C.
        run([sys.executable, "setup.py", "-q", *steps], cwd=root, env=recipe.environment, log=folder / "build.log")
    shutil.rmtree(staging)
    site = emptied(folder / "site")
    if recipe.tag:
        python, platform = recipe.tag
        tags = ["--python-tag", python, "--abi-tag", python, "--platform-tag", platform]
        run([sys.executable, "-m", "wheel", "tags", "--remove", *tags, wheel_of(site)])
    with zipfile.ZipFile(wheel_of(site)) as wheel:
        wheel.extractall(site)
