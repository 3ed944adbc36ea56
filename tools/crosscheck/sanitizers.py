"""Builds with AddressSanitizer and UBSan, or with ThreadSanitizer, and runs tests on them."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from crosscheck import strict_memory
from crosscheck.host import BUILDS, ROOT, Missing, emptied, run, say
from crosscheck.target import Python, native_python, python_with
from crosscheck.variants import Edits, rebuilt, recipe_for, solvers

# Beside ASan, GCC's UBSan ignores its `log_path`: the call that sets it reaches the other library.
UBSAN_TO_FILE = "import ctypes\nctypes.CDLL('libubsan.so.1')['__sanitizer_set_report_path']({!r})\n"


class Sanitizer(NamedTuple):
    flags: str
    libraries: tuple[str, ...]  # Preloaded, since Python itself is not instrumented.
    modules: tuple[str, ...]  # The rest come from the usual build.
    edits: Edits
    tests: tuple[str, ...]  # pytest's arguments, unless others are given.


COMPILED_PARTS = (
    "state world storage game crowds render physics physics3d arena gym dmath "
    "harness/test_pins.py window/test_smoothing.py test_jsonfile.py test_wrong_types.py"
)
SANITIZERS = {
    "address": Sanitizer(
        "-fsanitize=address,undefined,float-cast-overflow -fsanitize-recover=all",
        ("libasan.so", "libubsan.so", "libstdc++.so"),
        ("**/*.pyx",),
        strict_memory.EDITS,
        tuple(f"tests/{name}" for name in COMPILED_PARTS.split()),
    ),
    "thread": Sanitizer(
        "-fsanitize=thread",
        ("libtsan.so",),
        ("_core.pyx", "_physics/**/*.pyx", "_state/memory.pyx", "_state/region.pyx", "_state/store.pyx", "gym/*.pyx"),
        {},
        # ThreadSanitizer cannot follow a child of `fork` that starts threads.
        ("tests/physics", "tests/physics3d", "tests/world", "tests/gym/test_vector.py", "-k", "thread and not fork"),
    ),
}


def modules_of(sanitizer: Sanitizer, usual: Python) -> list[str]:
    """Leaves out the solvers of the SIMD paths that would not run, since they take longest to compile."""
    asked = "from sparklight import simd; print(simd.SELECTED, simd.FOR_FEW_BODIES)"
    selected = set(run([*usual.command, "-c", asked], env=usual.environment).split())
    idle = {each for path in {"sse2", "avx2", "avx512", "neon"} - selected for each in solvers(path)}
    sources = {each for pattern in sanitizer.modules for each in (ROOT / "sparklight").glob(pattern)}
    names = [each.relative_to(ROOT) for each in sorted(sources)]
    found = [name for name in names if any((usual.site / name.parent).glob(f"{name.stem}.*.so"))]
    return [name.as_posix() for name in found if name.as_posix() not in idle]


def library(name: str) -> str:
    if not Path(path := run(["gcc", f"-print-file-name={name}"]).strip()).is_absolute():
        raise Missing(f"gcc has no {name}")
    return path


def built(name: str) -> Path:
    sanitizer, usual = SANITIZERS[name], native_python()
    recipe = recipe_for("gcc", f"-O1 -g1 -fno-omit-frame-pointer {sanitizer.flags}")
    return rebuilt(f"sanitize-{name}", usual.site, modules_of(sanitizer, usual), sanitizer.edits, recipe).site


def python_for(name: str, reports: Path | None = None) -> Python:
    """With a folder for `reports`, it goes on after each. Without, the first is printed, and ends the process."""
    preloaded, site = " ".join(map(library, SANITIZERS[name].libraries)), built(name)
    options = f"halt_on_error=0:log_path='{reports / 'report'}'" if reports else "halt_on_error=1"
    if reports and name == "address":
        (site / "sitecustomize.py").write_text(UBSAN_TO_FILE.format(os.fsencode(reports / "report-ubsan")))
    return python_with(site, ROOT / "tools").under(
        LD_PRELOAD=preloaded,
        PYTHONMALLOC="malloc",  # Python's own pools would hide an overrun of a bytes object.
        # Python leaves much unfreed at exit. A request that is too large must raise MemoryError, as it usually does.
        ASAN_OPTIONS=f"{options}:detect_leaks=0:allocator_may_return_null=1:hard_rss_limit_mb=4096:malloc_context_size=6",
        UBSAN_OPTIONS=f"{options}:print_stacktrace=1",
        TSAN_OPTIONS=options,
    )


def sanitize(arguments: Sequence[str]) -> int:
    """Runs pytest under the sanitizer that the first argument names, or else under each."""
    names = [name for name in arguments[:1] if name in SANITIZERS]
    arguments, failed = arguments[len(names) :], False
    for name in names or SANITIZERS:
        reports = emptied(BUILDS / f"sanitize-{name}" / "reports")
        python = python_for(name, reports).under(SPARKLIGHT_SANITIZER_REPORTS=str(reports))
        has_tests = any(Path(each.partition("::")[0]).exists() for each in arguments)
        tests = [*([] if has_tests else SANITIZERS[name].tests), *arguments]
        python = python.under(PYTHONSAFEPATH="")  # The tests' own children import from their folders.
        command = [*python.command, "-P", "-m", "pytest", "-p", "crosscheck.sanitizer_plugin", *tests]
        code = subprocess.call(command, cwd=ROOT, env={**os.environ, **python.environment})
        found = sorted(reports.iterdir())
        say(f"{name}: pytest's exit code is {code}; reports: {', '.join(map(str, found)) or 'none'}")
        failed |= bool(code or found)
    return int(failed)
