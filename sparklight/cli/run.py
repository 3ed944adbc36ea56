"""`sparklight run`."""

from typing import Any

import click

from sparklight.cli.reporting import json_flag, report, spread_flags


@click.command("run")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--out", default="sparklight-out", show_default=True, metavar="DIR", help="Write to DIR/<scenario>/.")
@click.option("--update-goldens", is_flag=True, help="Write each screenshot as its golden.")
@click.option("--update-hashes", is_flag=True, help="Rewrite the hash assertions of scenarios that otherwise pass.")
@click.option("--no-render", is_flag=True, help="Skip screenshots.")
@click.option(
    "--renderer",
    type=click.Choice(["software", "gl"]),
    default="software",
    show_default=True,
    help="With gl and no adapter, screenshots are skipped.",
)
@click.option("--require-complete", is_flag=True, help="Fail if any assertion is skipped.")
@click.option("--keep-going", is_flag=True, help="Go on with a scenario after a failed assertion.")
@click.option("--record", is_flag=True, help="Write each scenario's run.replay.")
@click.option("--record-frames", is_flag=True, help="Record, with a hash of each frame's picture.")
@click.option("--state-hash-log", metavar="FILE", help="Write each frame's region hashes, for `diff`.")
@click.option("--junit", metavar="FILE", help="Write the results to FILE as JUnit XML.")
@click.option("--html", is_flag=True, help="Write the results as one page, DIR/report.html.")
@click.option("--batch", metavar="FILE", help="Run what FILE lists, in order, in this process.")
@click.option("--against-alone", is_flag=True, help="Fail one of a batch that plays otherwise in a fresh process.")
@spread_flags
@json_flag
def command(
    paths: tuple[str, ...], batch: str | None, against_alone: bool, no_render: bool, always_json: bool, **flags: Any
) -> None:
    """Play the scenarios, and verify the replays, in each PATH: a *.scenario.json or *.replay file, or a folder.

    Standard error gets a line for each scenario, and standard output, unless it is a terminal, the JSON report.

    Exit 0: all passed. 1: a scenario failed. 2: a file could not be read or is invalid, no scenario was found, or the
    output cannot be written.
    """
    if not batch and (against_alone or not paths):
        raise click.UsageError("--against-alone needs --batch." if paths else "Missing argument 'PATH...'.")

    def work(account: Any, streams: Any) -> tuple[Any, int]:
        from sparklight.cli.terminal import TerminalListener
        from sparklight.scenario.options import Options
        from sparklight.scenario.suite import find_entries, run_entries
        from sparklight.scenario.suite_files import write_suite_files

        options, listener = Options(render=not no_render, **flags), TerminalListener(streams)
        entries = find_entries(paths, batch, options)
        try:
            suite = run_entries(entries, options, listener)
        finally:
            listener.bar.hide()
        if against_alone and not suite.load_errors:
            suite = _against_alone(entries, suite, options, account)
        for error in write_suite_files(suite, options):
            account.load_error(error)
        account.summary(suite, options.require_complete)
        if options.html and {str(options.out), str(options.page)}.isdisjoint(each.file for each in suite.load_errors):
            account.say(f"Report: {options.page}")
        return suite, suite.exit_code

    report(work, always_json)


def _against_alone(entries: Any, suite: Any, options: Any, account: Any) -> Any:
    from sparklight.harness.hunt import victims_among
    from sparklight.scenario.artifacts import write_report
    from sparklight.scenario.report import Failure
    from sparklight.scenario.suite import summed_up

    for index, difference in victims_among(entries, options.out).items():
        victim, message = suite.scenarios[index], f"alone against in this batch, {difference}"
        victim.passed, victim.failure = False, victim.failure or Failure("E_ASSERT_FAILED", message, "")
        account.entry("LEAK", victim.scenario, [message])
        write_report(victim, options.out / victim.scenario)
    return summed_up(suite.scenarios, [], options)
