"""The step that runs frames with keys, a mouse and pads, through the scene's own bindings."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from typing import Annotated, ClassVar

from msgspec import Meta

from sparklight._state.problems import Invalid, unknown
from sparklight._state.values import to_action
from sparklight.game.controls.devices import Devices, Pad
from sparklight.game.controls.names import KEYS, MOST_PADS, MOUSE_BUTTONS, MOUSE_X, MOUSE_Y, PAD_AXES, PAD_BUTTONS
from sparklight.scenario.assertions import Assertion
from sparklight.scenario.fields import Model, PositiveCount
from sparklight.scenario.hands import Hands
from sparklight.scenario.playback import Playback
from sparklight.scenario.pointing import pixel_on
from sparklight.scenario.report import AssertionResult
from sparklight.scenario.steps import CheckingStep, Condition, wait_for
from sparklight.world.players import LAST_PLAYER, action_of, action_setter, worked_by

_KEYS = frozenset((*KEYS, *MOUSE_BUTTONS))
_ROUNDING = 1e-6  # [0.707107, 0.707107] is on the unit circle.
_POINTER = "Puts the pointer at these pixels of the view, or on the UI node or entity of this name."

_Pair = tuple[float, float]
_Trigger = Annotated[float, Meta(ge=0, le=1)]


def _check_names(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            elsewhere = '; a pad\'s buttons go in "gamepads"' * (name in PAD_BUTTONS)
            raise ValueError(unknown(what, name, sorted(known)) + elsewhere)


class PadInput(Model, omit_defaults=True):
    """A gamepad. Its sticks have y up, and no dead zone."""

    slot: Annotated[int, Meta(ge=0, le=MOST_PADS - 1)] = 0
    held: Annotated[tuple[str, ...], Meta(description='Buttons, such as "South", "Start" or "DpadUp".')] = ()
    tap: tuple[str, ...] = ()
    left_stick: _Pair = (0, 0)
    right_stick: _Pair = (0, 0)
    left_trigger: _Trigger = 0
    right_trigger: _Trigger = 0

    def __post_init__(self) -> None:
        _check_names("button", (*self.held, *self.tap), PAD_BUTTONS)
        for name, (x, y) in (("left_stick", self.left_stick), ("right_stick", self.right_stick)):
            if not x * x + y * y <= 1 + 2 * _ROUNDING:
                raise ValueError(f"{name} is [{x:g}, {y:g}], which lies outside the unit disc")

    def as_pad(self, buttons: Iterable[str]) -> Pad:
        tilts = (*self.left_stick, *self.right_stick, self.left_trigger, self.right_trigger)
        return Pad(frozenset(buttons), dict(zip(PAD_AXES, tilts, strict=True)))


class KeysStep(CheckingStep, tag="keys", omit_defaults=True):
    """Runs frames with keys, a mouse and pads. What is not listed is let go."""

    loops: ClassVar[bool] = True
    n: Annotated[PositiveCount | None, Meta(description="How many frames; 1 unless given.")] = None
    frames: Annotated[PositiveCount | None, Meta(description="Another name for n.")] = None
    held: Annotated[tuple[str, ...], Meta(description='Down in every frame: "W", "Space", "Left", "MouseLeft"...')] = ()
    tap: Annotated[tuple[str, ...], Meta(description="Pressed in the first frame alone.")] = ()
    mouse: Annotated[_Pair, Meta(description="Its movement [dx, dy], in the first frame.")] = (0, 0)
    wheel: Annotated[float, Meta(description="Its notches, in the first frame.")] = 0
    pointer: Annotated[_Pair | str | None, Meta(description=_POINTER)] = None
    gamepads: Annotated[tuple[PadInput, ...], Meta(max_length=MOST_PADS)] = ()
    actions: Annotated[dict[str, float], Meta(description="Held by name, in every frame.")] = {}  # noqa: RUF012
    player: Annotated[int, Meta(ge=0, le=LAST_PLAYER, description="Whose devices and actions these are.")] = 0
    until: Annotated[Condition | None, Meta(description="Stops once this holds, and fails if it never does.")] = None

    def __post_init__(self) -> None:
        if self.n is not None and self.frames is not None:
            raise ValueError('give "n" or "frames", not both')
        _check_names("key", (*self.held, *self.tap), _KEYS)
        if len({pad.slot for pad in self.gamepads}) < len(self.gamepads):
            raise ValueError("two gamepads have the same slot")
        if self.pointer == "":
            raise ValueError("the pointer's name cannot be empty")
        if "" in self.actions:
            raise ValueError("an action's name cannot be empty")
        try:
            pixel = self.pointer if isinstance(self.pointer, tuple) else ()
            for value in (*self.mouse, self.wheel, *pixel, *self.actions.values()):
                to_action(value)
        except Invalid as bad:
            raise ValueError(bad.problems[0].message) from None

    @property
    def has_moment(self) -> bool:
        """Whether its first frame differs from the rest."""
        return bool(self.tap or any(self.mouse) or self.wheel or self.pointer or any(pad.tap for pad in self.gamepads))

    def condition(self) -> Condition:
        return [] if self.until is None else self.until

    def assertions(self) -> Sequence[Assertion]:
        return () if self.until is None else super().assertions()

    def most_frames(self) -> int:
        return self.n or self.frames or 1

    def run(self, playback: Playback) -> list[AssertionResult]:
        step_frame = self._stepper(playback)
        if self.until is not None:
            return wait_for(self.compile(playback), step_frame, self.most_frames())
        for _ in range(self.most_frames()):
            step_frame()
        return []

    def _stepper(self, playback: Playback) -> Callable[[], None]:
        hands, step_frame, numbers = playback.hands, playback.frame_stepper(keeps_keys=True), count()
        bindings, changes = None, 1 + self.has_moment
        pixel = pixel_on(playback.simulation, self.pointer) if isinstance(self.pointer, str) else self.pointer or ()
        named = {action_of(name, self.player): value for name, value in self.actions.items()}

        def hold_and_step() -> None:
            nonlocal bindings
            number, earlier, bindings = next(numbers), bindings, hands.bindings()
            if number < changes or bindings is not earlier:  # A new level may bind the keys otherwise.
                is_moment = not number and self.has_moment
                hands.hold(self._held(hands, self._devices(is_moment)) | named)
                if is_moment:
                    self._begin(playback, pixel)
            step_frame()

        return hold_and_step

    def _devices(self, with_moment: bool) -> Devices:
        pads = {pad.slot: pad.as_pad((*pad.held, *pad.tap * with_moment)) for pad in self.gamepads}
        if with_moment:
            return Devices(frozenset((*self.held, *self.tap)), movement=self.mouse, wheel=self.wheel, pads=pads)
        return Devices(frozenset(self.held), pads=pads)

    def _begin(self, playback: Playback, pixel: Iterable[float]) -> None:
        taps = Devices(frozenset(self.tap), pads={pad.slot: Pad(frozenset(pad.tap)) for pad in self.gamepads})
        playback.hands.press_anew(self._held(playback.hands, taps))
        for name, value in zip((MOUSE_X, MOUSE_Y), pixel, strict=False):
            action_setter(playback.simulation)(action_of(name, self.player), value)

    def _held(self, hands: Hands, devices: Devices) -> dict[str, float]:
        actions = hands.actions_of(devices)
        if not self.player:
            return actions
        return {action_of(name, self.player): value for name, value in worked_by(self.player, actions).items()}
