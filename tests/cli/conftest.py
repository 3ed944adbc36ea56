import sys

import pytest
from cli.cli_support import Outcome

from sparklight.cli import main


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
