"""The methods of World that start tweens and timers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from sparklight._core import Core
from sparklight.game.feature import named

if TYPE_CHECKING:
    from sparklight.world._views import Entity

Animated = float | Iterable[float] | str | bool


class AnimationMethods:
    _core: Core

    def tween(
        self,
        target: str | Entity,
        field: str,
        to: Animated,
        duration: float,
        *,
        ease: str = "linear",
        start: Animated | None = None,
        delay: float = 0,
        mode: Literal["once", "loop", "ping_pong"] = "once",
        relative: bool = False,
        end_event: str | None = None,
        remove: bool = False,
        while_paused: bool = False,
    ) -> Entity:
        """Moves a field of an entity, or of a path such as `"/camera"`, to a value. Returns what holds the Tween.

        Unless it has a delay, it takes the place of the tweens that the field already has.
        """
        timing = {"duration": duration, "delay": delay, "mode": mode, "while_paused": while_paused}
        course = {"to": to, "start": start, "ease": ease, "relative": relative}
        return self._begin("tween", target, field, timing | course | {"end_event": end_event, "remove": remove})

    def start_timer(
        self,
        duration: float,
        event: str,
        target: str | Entity | None = None,
        *,
        repeat: bool = False,
        fields: Mapping[str, Any] | None = None,
        while_paused: bool = False,
    ) -> Entity:
        """Gives an event after some seconds. Returns what holds the Timer: `target`, or else a new entity."""
        values = {"duration": duration, "event": event, "repeat": repeat, "while_paused": while_paused}
        return self._begin("timer", target, values | {"fields": {} if fields is None else fields})

    def remove_after(self, entity: str | Entity, duration: float) -> None:
        """Removes an entity after some seconds."""
        self._core.slot(entity)
        self._begin("timer", entity, {"duration": duration, "event": "", "remove": True})

    def _begin(self, what: str, *arguments: Any) -> Entity:
        with self._core:
            holder: Entity = named(f"animation.starting:{what}")(self._core, *arguments)
            return holder
