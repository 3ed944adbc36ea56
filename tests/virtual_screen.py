"""An X server with no monitor, for tests that open real windows."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from cli.cli_support import environment

SCREEN = (400, 300)


@contextmanager
def started():
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    reading, writing = os.pipe()
    options = ["-displayfd", str(writing), "-nolisten", "tcp", "-noreset", "-screen", "0", "{}x{}x24".format(*SCREEN)]
    with subprocess.Popen(["Xvfb", *options], pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                number = pipe.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


def on(display):
    """The environment of a process that is to use that screen."""
    variables = environment(DISPLAY=display, XDG_SESSION_TYPE="x11", LP_NUM_THREADS="0")
    return {name: value for name, value in variables.items() if name != "WAYLAND_DISPLAY"}
