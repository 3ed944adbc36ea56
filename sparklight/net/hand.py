"""The local player's input, until a frame takes it."""

from sparklight._state.problems import shown
from sparklight._state.values import to_action, to_text
from sparklight.errors import SparklightError
from sparklight.net.inputs import LONGEST_NAME, MOST_ACTIONS, MOST_CHANGES, Change
from sparklight.world import arguments, players


class Hand:
    def __init__(self) -> None:
        self._held: dict[str, float | None] = {}  # None at first: a match may start from a state that holds it.
        self._changes: list[Change] = []
        self._planned: dict[int, list[Change]] = {}

    def hold(self, name: str, value: float) -> None:
        """Only a change is sent, so a game may say the same in every frame."""
        name, value = self.checked(name), arguments.checked(name, to_action, value)
        if value != self._held[name]:
            self._held[name] = value
            self._changes = _fitted([*self._changes, (name, value)])

    def plan(self, frame: int, change: Change) -> None:
        """For a test's script, which may be ahead of the peer."""
        self._planned[frame] = _fitted([*self._planned.get(frame, ()), change])

    def take(self, frame: int) -> tuple[Change, ...]:
        changes, self._changes = _fitted([*self._planned.pop(frame, ()), *self._changes]), []
        return tuple(changes)

    def checked(self, name: str) -> str:
        if type(name) is str and name in self._held:
            return name
        name = arguments.checked("name", to_text, name)
        if not name or players.split(name)[1]:
            raise SparklightError("E_BAD_VALUE", f"a peer names its own actions, with no player, and not {shown(name)}")
        if len(name.encode()) > LONGEST_NAME or len(self._held) >= MOST_ACTIONS:
            message = f"over a network, a player has at most {MOST_ACTIONS} actions, named in {LONGEST_NAME} bytes each"
            raise SparklightError("E_LIMIT", message)
        self._held[name] = None
        return name


def _fitted(changes: list[Change]) -> list[Change]:
    """Of too many for a frame, the last for each action."""
    if len(changes) <= MOST_CHANGES:
        return changes
    return list({(name, value is None): (name, value) for name, value in changes}.values())
