"""Runs a game's answer to a question, and keeps it from changing the world."""

from inspect import signature
from typing import TYPE_CHECKING, Any

from sparklight._state.problems import Invalid, shown
from sparklight._state.values import to_json
from sparklight.errors import SparklightError
from sparklight.words import suggest

if TYPE_CHECKING:
    from sparklight.world.world import World


def ask(world: "World", question: str, arguments: dict[str, Any]) -> Any:
    core = world._core
    core.refuse_inside_step("ask")
    answers = core.program.answers
    if not isinstance(question, str) or question not in answers:
        known = f"; there are {', '.join(answers)}" if answers else "; a script declares one with @sl.answer"
        raise SparklightError(
            "E_BAD_VALUE", f"no answer is called {shown(question)}{suggest(question, answers) or known}"
        )
    answer = answers[question]
    try:
        signature(answer.function).bind(world, **arguments)
    except TypeError as error:
        raise SparklightError("E_BAD_VALUE", f"the answer {question}: {error}") from None
    before, digest = world.snapshot(), core.digest()
    try:
        with core:
            value = answer(world, **arguments)
    except (Exception, SystemExit) as error:
        raise answer.failure(error) from error
    finally:
        if has_edited := core.digest() != digest:
            world.restore(before)
    place = "{}, line {}".format(*answer.origin)
    if has_edited:
        raise SparklightError("E_SCRIPT", f"{place}: the answer {question} changed the world, which was put back")
    try:
        return to_json(value)
    except Invalid as bad:
        raise SparklightError("E_SCRIPT", f"{place}: the answer {question}: {bad.problems[0].message}") from None
