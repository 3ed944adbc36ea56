"""Shows a run as it goes: a line for each scenario, and a progress bar below them."""

from sparklight.cli.account import Account
from sparklight.cli.progress import ProgressBar
from sparklight.cli.streams import Streams
from sparklight.scenario.options import Listener, Position
from sparklight.scenario.report import LoadError, ScenarioReport


class TerminalListener(Listener):
    def __init__(self, streams: Streams) -> None:
        self._streams = streams
        self.account = Account(streams.messages)
        self.bar = ProgressBar(streams.messages)

    def found(self, scenarios: int) -> None:
        self.bar.scenarios = scenarios

    def running(self, position: Position) -> None:
        self.bar.show(position)

    def finished(self, report: ScenarioReport) -> None:
        self._end_scenario()
        self.account.scenario(report)

    def refused(self, error: LoadError) -> None:
        self._end_scenario()
        self.account.load_error(error)

    def _end_scenario(self) -> None:
        self.bar.hide()
        self.bar.scenarios_done += 1
        self._streams.renew_script_streams()
