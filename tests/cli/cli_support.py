"""Runs the command line, in this process or in a new one."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import sparklight


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def suite(self):
        return json.loads(self.out)


def environment(**variables):
    return os.environ | {"PYTHONPATH": str(Path(sparklight.__file__).parents[1])} | variables


def python(folder, *arguments, env=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=env or environment(), timeout=60, check=False, **streams)
    return Outcome(done.returncode, *((data or b"").decode("latin-1") for data in (done.stdout, done.stderr)))


def with_script(folder, source):
    """A scene whose one script is `source`."""
    (folder / "game.py").write_text(f"import sparklight as sl\n{source}\n", "utf-8")
    return {"version": 1, "scripts": ["game.py"]}
