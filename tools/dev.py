"""Sets up a checkout of Sparklight, then does one job in it.

    python tools/dev.py samples [FLAG...]    play every sample game; flags go to `sparklight run`
    python tools/dev.py test [ARGUMENT...]   run the tests; arguments go to pytest
    python tools/dev.py lint                 check style, types, stubs, layers and determinism
    python tools/dev.py build                only set up
    python tools/dev.py profiles [NAME...]   compare compilers, optimisation, SIMD paths, threads and more
    python tools/dev.py targets [NAME...]    compare wheels for aarch64, s390x, musl, wasm32 and Windows
    python tools/dev.py on TARGET ARG...     run a target's Python, with the package built for it
    python tools/dev.py page                 serve a page that prints the digests in a browser
    python tools/dev.py installs [FLAG...]   install from an sdist, a wheel and a git URL, and try each extra
    python tools/dev.py sanitize [address|thread] [ARGUMENT...]
                                             run tests under ASan and UBSan, or TSan; arguments go to pytest
    python tools/dev.py fuzz-readers [NAME...] [--seconds N]
                                             fuzz each reader of files, requests and packets

Set-up makes .venv, installs what the job needs into it, and builds in place the extensions whose sources changed.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

# An older Python must get as far as this message, so the file keeps to syntax that Python 3.6 can read.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Sparklight needs Python 3.11 or later, and {sys.executable} is {platform.python_version()}.")

import tomllib

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]

# The Python whose results reach a hash: games, the world, what draws it, and the digest's cases.
SIMULATION_CODE = [
    "samples",
    *(f"sparklight/{name}" for name in ("_physics", "_raster", "_state", "game", "world")),
    *(
        f"sparklight/render/{name}.py"
        for name in ("camera", "capture", "debug", "frame", "software", "textures", "view")
    ),
    *(f"sparklight/harness/{name}.py" for name in ("dice", "fuzz", "game", "maths", "pictures", "stages", "toys")),
]

Command = list[str | Path]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(command: Command) -> int:
    return subprocess.call(command, cwd=ROOT)


def require(command: Command, failure: str) -> None:
    """Runs a step of the set-up. It writes to standard error, which leaves standard output to the job."""
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit(failure)


def check_toolchain() -> None:
    if os.name == "nt":  # setuptools finds Visual C++ by itself, and says where to get it.
        return
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    if shutil.which(compiler) is None:
        sys.exit(
            f'Sparklight needs a C compiler, and "{compiler}" was not found. Name another in CC, or install one:\n'
            "    Debian, Ubuntu: apt install build-essential\n"
            "    Fedora: dnf install gcc\n"
            "    macOS: xcode-select --install"
        )
    if not (Path(sysconfig.get_path("include")) / "Python.h").exists():
        sys.exit(
            f"Sparklight needs Python's C headers, and {sys.executable} has none. Install them:\n"
            f"    Debian, Ubuntu: apt install python3.{sys.version_info.minor}-dev\n"
            "    Fedora: dnf install python3-devel"
        )


def is_done(step: str, inputs: object) -> bool:
    record = VENV / f"sparklight-{step}.txt"
    return record.exists() and record.read_text("utf-8") == repr(inputs)


def mark_done(step: str, inputs: object) -> None:
    (VENV / f"sparklight-{step}.txt").write_text(repr(inputs), "utf-8")


def make_venv() -> None:
    if PYTHON.exists() and is_done("venv", ROOT):  # A moved environment's commands point at its old place.
        return
    if find_spec("venv") is None or find_spec("ensurepip") is None:
        sys.exit(
            f"Sparklight needs Python's venv and ensurepip modules, and {sys.executable} lacks one. Install them:\n"
            f"    Debian, Ubuntu: apt install python3.{sys.version_info.minor}-venv"
        )
    # One that its owner made, or that this program runs in, is kept with what it holds.
    is_ours = (VENV / "sparklight-venv.txt").exists() and Path(sys.prefix).resolve() != VENV.resolve()
    if is_ours or not PYTHON.exists() or not any(PROGRAMS.glob("pip*")):
        say(f"Making {VENV}")
        command: Command = [sys.executable, "-m", "venv", *(["--clear"] if is_ours else []), VENV]
        require(command, "The environment could not be made.")
    mark_done("venv", ROOT)


def install(group: str, requirements: list[str]) -> None:
    if not is_done(group, requirements):
        say(f"Installing {', '.join(requirements)}")
        require([*PIP_INSTALL, *requirements], "pip could not install them. Its reason is above.")
        mark_done(group, requirements)


def set_up(extra: str | None = None) -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    project = settings["project"]
    check_toolchain()
    make_venv()
    install("base", settings["build-system"]["requires"] + project["dependencies"])
    if extra:
        install(extra, project["optional-dependencies"][extra])
    if sys.platform == "darwin":  # A universal Python would compile each processor's kernels for the other too.
        os.environ.setdefault("ARCHFLAGS", f"-arch {platform.machine()}")
    require([PYTHON, "setup.py", "--quiet", "build_ext", "--inplace"], "The build failed. Its reason is above.")
    # As pip does. Where PYTHONDONTWRITEBYTECODE is set, each of the tests' many processes would compile it all again.
    subprocess.call([PYTHON, "-m", "compileall", "-qq", "-x", "template", "sparklight"], cwd=ROOT)
    if not is_done("command", [project, ROOT]):
        say("Installing the sparklight command")
        editable: Command = [*PIP_INSTALL, "--no-deps", "--no-build-isolation", "--editable", "."]
        require(editable, "pip could not install it. Its reason is above.")
        mark_done("command", [project, ROOT])


def lint() -> int:
    """Runs every check, even after one fails."""
    # A stub lists what Python code may use, and leaves out the rest of its module.
    leniency = ["--ignore-missing-stub", "--ignore-disjoint-bases"]
    checks: dict[str, Command] = {
        "ruff check": [PYTHON, "-m", "ruff", "check", "."],
        "ruff format": [PYTHON, "-m", "ruff", "format", "--check", "."],
        "cython-lint": [PROGRAMS / "cython-lint", "sparklight"],
        "import-linter": [PROGRAMS / "lint-imports", "--no-logo"],
        "mypy": [PYTHON, "-m", "mypy"],
        "stubtest": [
            PYTHON,
            "-m",
            "mypy.stubtest",
            "--mypy-config-file",
            "pyproject.toml",
            "--concise",
            *leniency,
            *compiled_modules_with_stubs(),
        ],
        "sparklight lint": [PYTHON, "-m", "sparklight", "lint", *SIMULATION_CODE],
    }
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"  # cython-lint runs pycodestyle by name.
    failed = []
    for name, command in checks.items():
        say(f"== {name}")
        if run(command) != 0:
            failed.append(name)
    say(f"Failed: {', '.join(failed)}" if failed else "Every check passed.")
    return 1 if failed else 0


def compiled_modules_with_stubs() -> list[str]:
    """All but the kernels for particular processors, which may not load on this one and match the scalar one."""
    stubs = [stub for stub in sorted((ROOT / "sparklight").rglob("*.pyi")) if stub.with_suffix(".pyx").exists()]
    names = [".".join(stub.relative_to(ROOT).with_suffix("").parts) for stub in stubs]
    return [name for name in names if not name.endswith(("_sse2", "_avx2", "_avx512", "_neon"))]


def tool(name: str, arguments: list[str]) -> int:
    """Stays in the caller's folder, which `on` hands to the target's Python."""
    variables = {**os.environ, "PYTHONPATH": str(ROOT / "tools")}
    return subprocess.call([PYTHON, "-P", "-m", name, *arguments], env=variables)


def main(arguments: list[str]) -> int:
    job, rest = arguments[0] if arguments else None, arguments[1:]
    if job == "samples":
        set_up()
        return run([PYTHON, "-m", "sparklight.run", "samples", *rest])
    if job == "test":
        set_up("test")
        return run([PYTHON, "-m", "pytest", *rest])
    if job == "lint" and not rest:
        set_up("lint")
        return lint()
    if job in ("profiles", "targets", "on", "page"):
        set_up("cross")
        return tool("crosscheck", arguments)
    if job in ("sanitize", "fuzz-readers"):
        set_up("test")
        return tool("crosscheck", arguments) if job == "sanitize" else tool("fuzzers", rest)
    if job == "installs":
        set_up()
        return tool("installs", rest)
    if job == "build" and not rest:
        set_up()
        activate = r".venv\Scripts\activate" if os.name == "nt" else ". .venv/bin/activate"
        say(f"Sparklight is built. To use it from any folder, run this in {ROOT}:\n    {activate}")
        return 0
    say(__doc__)
    return 0 if job in ("-h", "--help") else 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
