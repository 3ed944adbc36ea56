"""The kinds of assertion. A new kind is a subclass of `Assertion`, added to the union below."""

from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.assertions.determinism import DeterministicAssertion
from sparklight.scenario.assertions.events import EventsAssertion, NoErrorsAssertion
from sparklight.scenario.assertions.network import InSyncAssertion
from sparklight.scenario.assertions.screenshot import ScreenshotAssertion
from sparklight.scenario.assertions.state import CountAssertion, FrameAssertion, HashAssertion, WorldAssertion
from sparklight.scenario.assertions.timing import FrameBudgetAssertion, FrameTimeAssertion

AnyAssertion = (
    WorldAssertion
    | CountAssertion
    | EventsAssertion
    | NoErrorsAssertion
    | FrameAssertion
    | HashAssertion
    | FrameTimeAssertion
    | FrameBudgetAssertion
    | ScreenshotAssertion
    | DeterministicAssertion
    | InSyncAssertion
)

__all__ = ["AnyAssertion", "Assertion", "Check"]
