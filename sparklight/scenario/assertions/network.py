"""The assertion that a scenario's clients agree."""

from sparklight.errors import SparklightError
from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult

NEEDS_NETWORK = '`in_sync` needs a scenario with a "network"'


class InSyncAssertion(Assertion, tag="in_sync"):
    """Once the link has delivered everything, all clients have had the same state in every frame."""

    def compile(self, playback: Playback) -> Check:
        if playback.referee is None:
            raise SparklightError("E_SCENARIO_STEP", NEEDS_NETWORK)
        if (clients := playback.referee.clients) is None:
            return Check(lambda: True, lambda: self.skipped("a tool is playing this scenario, with no clients"))

        def result() -> AssertionResult:
            if failure := clients.settle():
                return AssertionResult(self.kind, "failed", failure.message, True, False, failure.code)
            return self.verdict(True, f"every client agrees up to frame {clients.match.frame}", True, True)

        return Check(lambda: clients.settle() is None, result)
