"""A person plays, or watches, a match over the network. Nothing may stop or rewind it, so it has no debug keys."""

from typing import Any

from sparklight.errors import SparklightError
from sparklight.game.controls.mapping import actions_of
from sparklight.game.controls.names import QUIT
from sparklight.net import Host, Session
from sparklight.net.inputs import FINEST_STEP
from sparklight.net.timeline import ENDLESS
from sparklight.net.transport import spelled
from sparklight.render.camera import choose_camera, choose_perspective
from sparklight.window.viewer import Viewer
from sparklight.world import World
from sparklight.world.players import worked_by

CAMERA_ANSWER, CONFIRMED_ANSWER = "player_camera", "on_confirmed"
_LONG_STALL = 0.5  # Seconds without a frame, after which the window says why.


class MatchPlayer:
    def __init__(self, viewer: Viewer, session: Session, until: int | None) -> None:
        self._viewer, self._session, self._until = viewer, session, ENDLESS if until is None else until
        self._held: dict[str, float] = {}
        self._idle_ticks = self._desyncs_told = 0
        self._confirmed = session.confirmed_frame
        viewer.is_watched = session.is_spectator
        session._timeline.final_kind = QUIT  # A predicted quit could still be taken back.
        if CAMERA_ANSWER in viewer.world._core.program.answers:
            viewer.smoother.camera_of = self._camera_of

    def run(self) -> None:
        """Returns when all have agreed on the last frame, or on the one in which the game quit. Raises Closed."""
        viewer, session = self._viewer, self._session
        viewer.begin()
        while not self._is_over():
            viewer.wait_for_step()
            before = session.frame
            session.tick(self._drive, self._until)
            if not 0 <= session.frame - before <= 4:
                viewer.cut()
            viewer.stepped(session.events(), session.frame > before)
            self._tell(session.frame > before)
            self._tell_what_is_confirmed()

    def _is_over(self) -> bool:
        session = self._session
        return session.is_started and session.frame >= min(self._until, session._timeline.last) and session.is_settled

    def _drive(self, session: Session) -> None:
        viewer = self._viewer
        bound = actions_of(viewer.devices(), viewer.controls.bindings_of(viewer.world._core))
        self._held = dict.fromkeys(self._held, 0.0) | worked_by(session.player or 0, bound)
        for name, value in self._held.items():
            session.set_action(name, round(value * FINEST_STEP) / FINEST_STEP)  # Finer than a hand, in fewer bytes.

    def _tell_what_is_confirmed(self) -> None:
        session, world, events = self._session, self._viewer.world, self._session.confirmed_events()
        if session.confirmed_frame > self._confirmed and CONFIRMED_ANSWER in world._core.program.answers:
            told = [each.as_dict() for each in events]
            world.ask(CONFIRMED_ANSWER, frame=session.confirmed_frame, events=told, player=session.player)
        self._confirmed = session.confirmed_frame
        for event in events:
            if event.kind in ("player_joined", "player_left") and "player" in event.fields:
                self._viewer.settings.say(f"player {event.fields['player']} {event.kind[7:]} at frame {event.frame}")

    def _tell(self, has_run: bool) -> None:
        viewer, session = self._viewer, self._session
        self._idle_ticks = 0 if has_run else self._idle_ticks + 1
        viewer.status = self._why_idle() if self._idle_ticks * viewer.world.dt > _LONG_STALL else ""
        if viewer.status:
            viewer.devices()  # Keys that were pressed meanwhile must not pile up.
        for desync in session.desyncs[self._desyncs_told :]:
            viewer.notices.warn(f"recovered from E_DESYNC: {desync.message}")
        self._desyncs_told = len(session.desyncs)

    def _why_idle(self) -> str:
        session = self._session
        if isinstance(session, Host) and not session.is_started:
            return f"waiting for players on {spelled(session.address)}; {len(session.players)} here"
        return "waiting for the other players" if session.is_started or session.player else "connecting"

    def _camera_of(self, world: World) -> Any:
        """What one player sees is no part of the state."""
        own, fields = world.get("/camera"), world.ask(CAMERA_ANSWER, player=self._session.player)
        try:
            (choose_perspective if "target" in own else choose_camera)(own, fields)
        except SparklightError as error:
            raise SparklightError("E_SCRIPT", f"the answer {CAMERA_ANSWER}: {error.message}") from None
        return own | (fields or {})
