import signal
import sys

import pytest
import virtual_screen
from cli.cli_support import Outcome

from sparklight.cli import main

# A shell's background job starts with Ctrl-C ignored, and the tests of Ctrl-C would then wait for ever.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=[1, 64], ids=["metres", "pixels"])
def unit(request):
    return request.param


@pytest.fixture(scope="module")
def display():
    with virtual_screen.started() as name:
        yield name


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs `sparklight ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        streams = sys.stdout, sys.stderr
        with pytest.raises(SystemExit) as caught:
            main(arguments)
        sys.stdout, sys.stderr = streams
        with capfd.disabled():  # capturing again takes descriptor 1 back
            pass
        return Outcome(caught.value.code, *capfd.readouterr())

    return run
