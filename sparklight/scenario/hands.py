"""Works a game's keys, mouse and pads from outside, and remembers which actions that holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.game.controls.devices import Devices
from sparklight.game.controls.mapping import Bindings, Controls, actions_of
from sparklight.game.controls.names import MOUSE_AXES
from sparklight.jsonfile import unescaped
from sparklight.world.commands import COMMANDS, Driver
from sparklight.world.layouts import LEVEL
from sparklight.world.players import action_of, action_setter

Actions = dict[str, float]


class Hands:
    """What it holds stays held until frames run without it. It leaves alone the actions that were set by name."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._controls = driver, Controls()
        self._held: Actions = {}
        self._held_at: dict[str, Actions] = {}  # By snapshot.
        self._held_in: dict[tuple[Path, int], Actions] = {}  # By file, and when it was written.
        self._level: list[bytes] | None = None
        self._bindings: Bindings = {}
        self._last: tuple[Devices | None, Actions] = None, {}
        self.was_used = False

    def bindings(self) -> Bindings | None:
        """The same object until the level changes. A game on another engine has none."""
        if (core := getattr(self._driver.simulation, "_core", None)) is None:
            return None
        if (level := core.singles[LEVEL.name].copy_rows(0)) != self._level:
            self._level, self._bindings, self._last = level, self._controls.bindings_of(core), (None, {})
        return self._bindings

    def actions_of(self, devices: Devices) -> Actions:
        """Those that are not 0."""
        bindings = self.bindings()
        if self._last[0] != devices:  # A driver mostly holds the same from one request to the next.
            actions = _by_own_names(devices) if bindings is None else actions_of(devices, bindings)
            self._last = devices, {name: value for name, value in actions.items() if value}
        return self._last[1]

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def hold(self, actions: Actions) -> None:
        """Lets go of all others. If the game refuses one, it holds what it did before."""
        if actions or self._held:
            set_action, wanted = action_setter(self._driver.simulation), dict.fromkeys(self._held, 0.0) | actions
            for done, (name, value) in enumerate(wanted.items()):
                try:
                    set_action(name, float(value))
                except Exception as error:  # A game on another engine may know only some.
                    for earlier in list(wanted)[:done]:
                        set_action(earlier, float(self._held.get(earlier, 0)))
                    raise SparklightError("E_BAD_VALUE", f'the game refused the action "{name}": {error!r}') from error
            self._held, self.was_used = dict(actions), True

    def let_go(self) -> None:
        self.hold({})

    def press_anew(self, actions: Actions) -> None:
        for name in actions:
            COMMANDS["rearm"].handler(self._driver, name)

    def saved(self, file: Path) -> None:
        self._held_in[file, file.stat().st_mtime_ns] = dict(self._held)

    def loaded(self, file: Path) -> None:
        """In a file from elsewhere, any key may be down."""
        held = self._held_in.get((file, file.stat().st_mtime_ns))
        self._held = self._held | dict.fromkeys(self.bindings() or (), 1.0) if held is None else dict(held)

    def heard(self, command: str, arguments: Mapping[str, Any]) -> None:
        if command in ("input", "press", "release"):
            self._held.pop(action_of(arguments["action"], arguments.get("player", 0)), None)
        elif command in ("set", "patch") and arguments["path"].startswith("/input/"):
            self._held.pop(unescaped(arguments["path"].removeprefix("/input/")), None)
        elif command in ("set", "patch") and arguments["path"] == "/input":
            self._held = {name: each for name, each in self._held.items() if name not in (arguments.get("value") or ())}
        elif command == "snapshot":
            self._held_at[arguments["name"]] = dict(self._held)
        elif command == "restore":
            self._held = dict(self._held_at[arguments["name"]])
        elif command == "reset":
            self._held = {}


def _by_own_names(devices: Devices) -> Actions:
    pads = devices.pads.values()
    actions = dict.fromkeys(sorted(devices.held.union(*(pad.held for pad in pads))), 1.0)
    actions |= dict(zip(MOUSE_AXES, (*devices.movement, devices.wheel), strict=True))
    return actions | {name: value for pad in pads for name, value in pad.axes.items() if value}
