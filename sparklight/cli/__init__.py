"""The `sparklight` command. It imports only the standard library until it knows that its dependencies are here."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

from sparklight.cli.listing import HELP

# The name to import, and the name to install.
DEPENDENCIES = {
    "blake3": "blake3",
    "click": "click",
    "jsonschema": "jsonschema",
    "msgspec": "msgspec",
    "numpy": "numpy",
    "PIL": "pillow",
    "rich": "rich",
}


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs one command and exits with its code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if missing := [package for module, package in DEPENDENCIES.items() if find_spec(module) is None]:
        from sparklight._checkout import defer_to_own_environment

        defer_to_own_environment()
        if words[:1] == ["digest"]:  # These two need none of them.
            from sparklight.harness import console

            raise SystemExit(console.main(words[1:], "sparklight digest"))
        if words[:1] == ["gate"]:
            from sparklight.harness.gate import console as gate

            raise SystemExit(gate.main(words[1:]))
        _give_up(
            f"Sparklight needs packages that {sys.executable} does not have. Activate the environment that has "
            f"Sparklight installed, or run:\n\n    {sys.executable} -m pip install {' '.join(missing)}\n"
        )
    try:
        os.getcwd()  # noqa: PTH109 (importing pathlib would slow the help)
    except OSError:
        _give_up("The working folder no longer exists. Change to one that does.")
    try:
        if words in (["-h"], ["--help"]):
            print(HELP, end="", flush=True)
            raise SystemExit(0)
        from sparklight.cli.group import sparklight

        sparklight.main(arguments, prog_name="sparklight")
    except ImportError as error:
        _give_up(
            f"Sparklight is not completely installed: {error}\n"
            "Install it again or, in a source checkout, run: python tools/dev.py build"
        )
    except OSError as error:  # Commands report their own failures to write. This is for the help and the version.
        if error.errno not in (errno.ENOSPC, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python would try again as it exits.
        if error.errno == errno.EPIPE:
            raise SystemExit(0) from None
        _give_up(f"Sparklight cannot write its output: {error.strerror}")


def _give_up(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(2)
