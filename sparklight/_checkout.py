"""Helps a Python that has found Sparklight in a source checkout which it cannot run."""

import os
import sys
from pathlib import Path
from typing import NoReturn

_ROOT = Path(__file__).resolve().parents[1]
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def defer_to_own_environment() -> None:
    """Hands `python -m sparklight[.run]`, typed in the checkout's root, to its .venv. Returns in any other case."""
    module = _module_being_run()
    if module and Path.cwd() == _ROOT and _PYTHON.exists() and Path(sys.prefix).resolve() != _VENV.resolve():
        print(f"Using {_PYTHON}, the checkout's own Python.", file=sys.stderr, flush=True)
        command = [str(_PYTHON), "-m", module, *sys.argv[1:]]
        if os.name == "nt":  # There, exec would give the prompt back at once and lose the exit code.
            import subprocess

            raise SystemExit(subprocess.call(command))
        os.execv(_PYTHON, command)


def report_unbuilt() -> NoReturn:
    message = f"Sparklight's compiled core is not built for this Python. In {_ROOT}, run: python tools/dev.py build"
    if _module_being_run() is None:
        raise ImportError(message)
    defer_to_own_environment()
    print(message, file=sys.stderr)
    raise SystemExit(2)


def _module_being_run() -> str | None:
    """The word after `python -m`, if it is one of ours. It comes just before the program's own arguments."""
    interpreter_words = sys.orig_argv[: len(sys.orig_argv) - len(sys.argv) + 1]
    return next((name for name in ("sparklight", "sparklight.run") if interpreter_words[-2:] == ["-m", name]), None)
