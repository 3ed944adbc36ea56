"""What the commands share: flags, an account on standard error, JSON on standard output, and exit codes."""

import re
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

if TYPE_CHECKING:
    from sparklight.cli.account import Account
    from sparklight.cli.streams import Streams

INTERRUPTED = 130  # what a shell reports for Ctrl-C
_Function = TypeVar("_Function", bound=Callable[..., Any])

json_flag = click.option("--json", "always_json", is_flag=True, help="Print the JSON report on a terminal too.")
out_flag = click.option(
    "--out", default="sparklight-out", show_default=True, metavar="DIR", help="Write files under DIR."
)
base_dir_flag = click.option("--base-dir", metavar="DIR", help="Where the game's folder is now.")
SEED = click.IntRange(0, 2**64 - 1)
seed_flag = click.option("--seed", type=SEED, default=0, metavar="N", help="Of the scene's random numbers.")


def spread_flags(function: _Function) -> _Function:
    for flag in (
        click.option("--timeout", type=float, metavar="SECONDS", help="Stop a worker that takes longer over one task."),
        click.option("--cluster", metavar="ADDRESS", help="Work on the Dask cluster with this scheduler."),
        click.option("--jobs", "-j", type=int, metavar="N", help="Work in N processes."),
    ):
        function = flag(function)
    return function


def report(work: Callable[["Account", "Streams"], tuple[Any, int]], always_json: bool) -> NoReturn:
    """`work` returns the JSON and the exit code. Its SparklightError is bad input."""
    from sparklight.cli.account import Account
    from sparklight.cli.streams import Streams
    from sparklight.errors import SparklightError, SparklightWarning, coding_shortages
    from sparklight.scenario.report import to_json

    streams = Streams()
    account, show = Account(streams.messages), warnings.showwarning

    def show_briefly(message: Any, category: type[Warning], *place: Any) -> None:
        account.say(f"warning: {message}") if category is SparklightWarning else show(message, category, *place)

    warnings.showwarning = show_briefly  # type: ignore[assignment]
    try:
        with coding_shortages():
            result, code = work(account, streams)
    except SparklightError as error:
        account.say(str(error))
        result, code = {"passed": False, "error": {"code": error.code, "message": error.message}}, exit_code_of(error)
    except KeyboardInterrupt:
        streams.messages.write("Interrupted.\n")
        raise SystemExit(INTERRUPTED) from None
    if always_json or not streams.output_is_terminal:
        try:
            streams.write_output(to_json(result, indent=2, ascii_only=True))  # ASCII reads the same in any code page
        except OSError as error:
            streams.messages.write(f"E_SCENARIO_IO: cannot write the report to standard output: {error.strerror}\n")
            raise SystemExit(2) from None
    raise SystemExit(code)


def exit_code_of(error: Any) -> int:
    """A port in use is no fault of the input."""
    return 1 if error.code in ("E_BRIDGE_IO", "E_NET_IO") else 2


def size_of(text: str) -> tuple[int, int]:
    """What `--size` says."""
    from sparklight.errors import SparklightError

    if not (sides := re.fullmatch(r" *([0-9]{1,5}) *[xX×] *([0-9]{1,5}) *", text)):
        raise SparklightError("E_BAD_VALUE", f'--size is written as 640x360, and not "{text}"')
    return int(sides[1]), int(sides[2])
