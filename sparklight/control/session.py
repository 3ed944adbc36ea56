"""A game being driven: it answers requests, whatever carries them."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter
from typing import Any

from sparklight.control.fence import Fence
from sparklight.control.transcript import Transcript, only_frames
from sparklight.errors import SparklightError
from sparklight.game.controls.names import QUIT
from sparklight.scenario.assertions.events import NoErrorsAssertion
from sparklight.scenario.ops import Reply, standing
from sparklight.scenario.options import Options
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult
from sparklight.scenario.requests import parse
from sparklight.scenario.steps import Step
from sparklight.storage import factories
from sparklight.storage.game import Game
from sparklight.storage.histories import History
from sparklight.storage.stand_ins import Diary, StandIn
from sparklight.world import World
from sparklight.world.guard import Halt, coded_errors
from sparklight.world.simulation import Simulation

MOST_FRAMES = 1_000_000  # Of one request.
_NAME = "bridge"  # In place of a scenario's, for the goldens and the output of a screenshot assertion.
_RUN_FRAMES = ("keys", "until", "always", "follow", "press", "advance")

Folders = Iterable[str | os.PathLike[str]]


class _GameQuit(Halt):
    pass


def refusal(error: SparklightError) -> Reply:
    return {"ok": False, "code": error.code, "error": error.message} | ({"path": error.path} if error.path else {})


class Session:
    def __init__(self, simulation: Simulation, allowed: Folders = (), game: Game | None = None) -> None:
        """`game` is needed for what is not a World."""
        if not isinstance(simulation, World):
            simulation = StandIn(simulation, Diary(simulation))
        is_untouched = not isinstance(simulation, World) or (
            not simulation.frame and History.of(simulation) == (None, [])
        )
        options, self._transcript = Options(), Transcript(game is not None or is_untouched)
        playback = Playback(simulation, options, goldens=Path("goldens", _NAME).absolute(), folder=options.out / _NAME)
        playback.places, playback.steps_so_far = Fence(allowed), self._transcript.steps
        playback.after_frame = self._after_frame
        if game is not None:
            playback.game = lambda: game
        playback.events.keep_many()
        NoErrorsAssertion().prepare(playback)
        self.playback, self.is_over, self._quits = playback, False, 0
        self.each_frame: Callable[[], None] = lambda: None

    @classmethod
    def open(cls, what: str, seed: int = 0, allowed: Folders = ()) -> "Session":
        """Of a scene, a game's folder, or a factory such as `game.py:make`."""
        if what.rpartition(":")[0].endswith(".py"):
            simulation = factories.make(Path.cwd(), what, seed)
            return cls(simulation, allowed, Game.of_factory(Path.cwd(), what, seed))
        with coded_errors():
            return cls(World.load(what, seed=seed), allowed)

    def answer(self, op: Any, fields: dict[str, Any]) -> Reply:
        """A bad request gets a refusal, and changes nothing."""
        try:
            with coded_errors():
                request = parse(op, fields)
                if isinstance(request, Step):
                    return self._run(request)
                reply = request.answer(self.playback)
                self._transcript.add_op(op, request, reply)
                for file in self._transcript.changed_files() if op == "export" else ():
                    self.playback.warn(f"the scenario loads {file}, which has changed since it was loaded here")
        except SparklightError as error:
            return refusal(error)
        self.is_over |= op == "quit"
        return {"ok": True, **reply, **self._warnings()}

    def stop(self) -> None:
        """From `each_frame`: ends the request and the session, as if the game had quit."""
        raise _GameQuit

    def _run(self, step: Step) -> Reply:
        playback = self.playback
        self._check(step)
        self._quits = playback.events.counts.get(QUIT, 0)  # Over MCP, a game that has quit can be played on.
        first_frame, first_event, started = playback.frames_run, playback.events.total, perf_counter()
        outcomes: list[AssertionResult] = []
        reply: Reply = {"ok": True}
        runs_frames = step.do in _RUN_FRAMES
        try:
            with coded_errors():
                outcomes = step.run(playback)
        except _GameQuit:
            self.is_over, reply = True, {"ok": True, "quit": True, "quit_at": playback.frame}
        except SparklightError as error:
            if not runs_frames:
                raise
            reply = refusal(error)
        frames, milliseconds = playback.frames_run - first_frame, 1000 * (perf_counter() - started)
        if outcomes:
            reply = _verdict(outcomes)
        if step.do == "follow" and frames and playback.last_to_steer is not step:
            step = only_frames(frames)  # In a scenario, one that never wrote is an error.
        if reply.get("code") == "E_SCRIPT":
            self._transcript.add_broken(step, frames, playback.frame)
        elif reply["ok"] or frames:
            self._transcript.add_step(step, frames, reply["ok"] and "quit" not in reply, playback.frame)
        reply |= standing(playback)
        if runs_frames:
            events, lost = playback.events.since(first_event)
            reply |= {"frames": frames, "ms": round(milliseconds, 3), "events": [each.as_dict() for each in events]}
            reply |= {"events_lost": lost} if lost else {}
        return reply | self._warnings()

    def _check(self, step: Step) -> None:
        """All that can be refused is refused before anything changes."""
        playback = self.playback
        frames: float | None = step.most_frames()
        if frames is None:
            frames = getattr(step, "seconds", 0) / getattr(playback.simulation, "dt", 1 / 60)
        if (frames or 0) > MOST_FRAMES:
            raise SparklightError("E_LIMIT", f"a request runs at most {MOST_FRAMES:,} steps")
        for assertion in step.assertions():
            if getattr(assertion, "clock", None) == "cpu":
                raise SparklightError("E_BRIDGE_REQUEST", "the bridge times frames only by the wall clock")
            if assertion.kind == "deterministic":
                raise SparklightError(
                    "E_BRIDGE_REQUEST", "`deterministic` needs a scenario; export one, and check that"
                )
            assertion.prepare(playback)

    def _after_frame(self) -> None:
        self.each_frame()
        if self.playback.events.counts.get(QUIT, 0) > self._quits:
            raise _GameQuit

    def _warnings(self) -> Reply:
        warnings, self.playback.warnings = self.playback.warnings, []
        self.playback.captures.clear()
        return {"warnings": warnings} if warnings else {}


def _verdict(outcomes: list[AssertionResult]) -> Reply:
    failed = [each for each in outcomes if each.code is not None]
    reply: Reply = {"ok": not failed, "passed": not failed, "assertions": outcomes}
    return reply | ({"code": failed[0].code, "error": "; ".join(each.message for each in failed)} if failed else {})
