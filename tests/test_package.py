"""What the built package links to and imports, and what it says when it cannot run."""

import os
import re
import shutil
import subprocess
import tomllib
import venv
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from cli.cli_support import environment, python
from numpy.random import _generator

import sparklight._core
from crosscheck.binaries import fused_instructions, libm_imports
from sparklight._pyinstaller import IMPORTED_BY_EXTENSIONS

ROOT = Path(__file__).parents[1]
PACKAGE = Path(sparklight.__file__).parent


def test_no_extension_imports_a_libm_function():
    assert libm_imports(_generator.__file__), "the reader misses the logarithms that NumPy is known to import"
    extensions = list(PACKAGE.rglob(f"*{EXTENSION_SUFFIXES[0]}"))
    assert Path(sparklight._core.__file__) in extensions
    assert {each.name: names for each in extensions if (names := libm_imports(each))} == {}


@pytest.mark.parametrize(("call", "symbol"), [("sin(x)", "sin"), ("powf(x, x)", "powf"), ("x * x", None)])
def test_a_planted_libm_call_is_seen(tmp_path, call, symbol):
    if os.name == "nt" or not shutil.which("cc"):
        pytest.skip("there is no cc to build it with")
    (tmp_path / "planted.c").write_text(f"#include <math.h>\ndouble planted(double x) {{ return {call}; }}\n")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "planted.c", "-o", "planted.so"], cwd=tmp_path, check=True)
    assert [name.lstrip("_") for name in libm_imports(tmp_path / "planted.so")] == ([symbol] if symbol else [])


def test_only_dmath_fuses_where_the_instructions_are_at_hand():
    wide = [each for path in ("avx512", "neon") for each in PACKAGE.rglob(f"lanes_{path}{EXTENSION_SUFFIXES[0]}")]
    if not wide or not shutil.which("objdump"):
        pytest.skip("there are no such kernels here, or no objdump")
    assert [each.parent.name for each in wide if fused_instructions(each)] == ["_dmath"]


GAME = """
import sparklight as sl

@sl.resource
class Tally:
    frames: int = 0

@sl.system
def count(world):
    world.resource(Tally).frames += 1
"""

PLAY = """
import sys
before = set(sys.modules)
import sparklight as sl
world = sl.World.load("main.scene.json")
world.spawn("X", [sl.Body(), sl.Collider(shape="polygon", points=[(0, 0), (1, 0), (0, 1)])])
world.step(2)
world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
assert world.hash() and world.get("/resources/Tally/frames") == 2
names = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
print(*[name for name in names if "cython" not in name])  # Compiled modules share types through pseudo-modules.
"""


def test_a_world_with_scripts_and_snapshots_needs_only_the_standard_library(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "main.scene.json").write_text('{"version": 1, "scripts": ["game.py"]}')
    result = python(tmp_path, "-c", PLAY)
    assert result.out.split() == ["sparklight"], result.err


@pytest.mark.parametrize("words", [[], ["run"], ["digest"], ["gate"], ["lint"]])
def test_help_does_not_load_the_engine(tmp_path, words):
    result = python(tmp_path, "-X", "importtime", "-m", "sparklight", *words, "--help")
    assert result.code == 0 and "sparklight.cli.listing" in result.err and "sparklight.world" not in result.err


@pytest.mark.parametrize("first", ["sparklight.game.features", "sparklight.game.view.size", "sparklight._core"])
def test_any_part_can_be_the_first_to_be_imported(tmp_path, first):
    result = python(tmp_path, "-c", f"import {first}; print(sparklight.World().frame, sparklight.dmath.sqrt(4))")
    assert result.out == "0 2.0\n", result.err


def test_every_public_name_loads():
    assert {"World", "Body", "play", "__version__"} <= set(sparklight.__all__) <= set(dir(sparklight))
    assert [name for name in sparklight.__all__ if not hasattr(sparklight, name)] == []
    assert not hasattr(sparklight, "Bodies") and not hasattr(sparklight, "BUILT_IN")


def test_the_imports_of_cython_files_point_down():
    [contract] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    depth = {name: index for index, layer in enumerate(contract["layers"]) for name in re.findall(r"\w+", layer)}
    sources = [each for each in (ROOT / "sparklight").rglob("*.p*") if each.suffix in (".pyx", ".pxd", ".pxi")]
    imports = [
        (source.relative_to(ROOT), name)
        for source in sources
        for name in re.findall(r'(?:from|import|include) "?sparklight[./](\w+)', source.read_text("utf-8"))
    ]

    def depth_of(source):
        return depth[source.parts[1].partition(".")[0]]

    assert imports
    assert [(source, name) for source, name in imports if depth[name] < depth_of(source)] == []


@pytest.fixture
def unbuilt(tmp_path):
    (tmp_path / "sparklight").mkdir()
    for name in ("__init__.py", "__main__.py", "_checkout.py", "run.py"):
        shutil.copy(PACKAGE / name, tmp_path / "sparklight")
    return tmp_path


def run_in(checkout, *arguments):
    """With no site packages, where an editable install would supply the missing extensions."""
    return python(checkout, "-S", *arguments, env=environment(PYTHONPATH=""))


@pytest.mark.parametrize("module", ["sparklight", "sparklight.run"])
def test_an_unbuilt_checkout_says_how_to_build(unbuilt, module):
    result = run_in(unbuilt, "-m", module, "samples")
    assert (result.code, result.out) == (2, "")
    assert "python tools/dev.py build" in result.err and "Traceback" not in result.err


def test_importing_an_unbuilt_checkout_raises_an_error_that_can_be_caught(unbuilt):
    result = run_in(unbuilt, "-c", "try:\n import sparklight\nexcept ImportError as error:\n print(error)")
    assert result.code == 0 and "python tools/dev.py build" in result.out


def test_a_python_without_the_dependencies_hands_over_to_the_checkouts_own_once(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "sparklight", ignore=shutil.ignore_patterns("*.px?", "*.pyx"))
    venv.create(tmp_path / ".venv", symlinks=os.name != "nt")
    result = run_in(tmp_path, "-m", "sparklight.run", "samples")
    assert (result.code, result.err.count("the checkout's own Python")) == (2, 1)
    assert re.search(r"\.venv\S+ -m pip install", result.err)


def test_a_stand_alone_game_gets_all_that_the_extensions_import():
    sources = (path for suffix in ("pyx", "pxi") for path in PACKAGE.rglob(f"*.{suffix}"))
    statement = re.compile(r"^\s*(?:from ([a-z][\w.]*) import|import ([a-z][\w.]*))", re.MULTILINE)
    imported = {"".join(names) for path in sources for names in statement.findall(path.read_text("utf-8"))}
    assert {name for name in imported if not name.startswith("sparklight")} == set(IMPORTED_BY_EXTENSIONS)
