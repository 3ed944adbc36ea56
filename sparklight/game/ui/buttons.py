"""The stage that turns the mouse, keys and pads into hover, focus and the buttons' actions."""

from sparklight._core import Core
from sparklight.game.ui import _kernels, tree
from sparklight.game.ui.arranging import Item, X, Y, arrangement_of

_WAYS = {"ui_up": (Y, -1), "ui_down": (Y, 1), "ui_left": (X, -1), "ui_right": (X, 1)}
_POINTING = ("mouse_x", "mouse_y", *_WAYS)


def respond(core: Core) -> None:
    if not _kernels.has_live_buttons(core):
        return
    arrangement = arrangement_of(core)
    if any(map(core.action, _POINTING)):
        arrangement.laid_out()
    buttons = arrangement.buttons
    hovered = _under_mouse(core, buttons)
    focused = _focus(core, [each for each in buttons if each.fields["focusable"]], hovered)
    pressed = _press(core, hovered, focused)
    if (pressed.index if pressed else -1) != _kernels.first_with(core, "pressed") and (held := tree.held_action(core)):
        core.set_action(held, 0)
    if pressed:
        core.set_action(pressed.fields["action"], pressed.fields["value"])
    for flag, holder in (("hovered", hovered), ("focused", focused), ("pressed", pressed)):
        _kernels.move_flag(core, flag, holder.index if holder else -1)


def _under_mouse(core: Core, buttons: list[Item]) -> Item | None:
    x, y = core.action("mouse_x"), core.action("mouse_y")
    for each in reversed(buttons) if x or y else ():  # Where there is no mouse, both are 0.
        left, top, width, height = each.rect
        if left <= x < left + width and top <= y < top + height:
            return each
    return None


def _focus(core: Core, buttons: list[Item], hovered: Item | None) -> Item | None:
    if not buttons:
        return None
    focused = next((each for each in buttons if each.fields["focused"]), buttons[0])
    if hovered in buttons and any(_kernels.has_changed(core, each) for each in ("mouse_x", "mouse_y", "mouse_left")):
        focused = hovered or focused
    for action, (axis, sign) in _WAYS.items():
        if core.pressed(action):
            focused = _neighbour(focused, buttons, axis, sign)
    return focused


def _neighbour(origin: Item, buttons: list[Item], axis: int, sign: int) -> Item:
    """The nearest that way, or else the farthest the other way. Those in line with the origin come first."""

    def ahead(item: Item, along: int) -> float:
        return item.place[along] + item.size[along] / 2 - origin.place[along] - origin.size[along] / 2

    def clearance(item: Item, along: int) -> float:
        return abs(ahead(item, along)) - (item.size[along] + origin.size[along]) / 2

    def rank(item: Item) -> tuple[bool, float, float]:
        aside, distance = clearance(item, 1 - axis), sign * ahead(item, axis)
        return distance < 0, distance + 4 * max(aside, 0), abs(ahead(item, 1 - axis))

    return min((each for each in buttons if clearance(each, axis) > -0.5), key=rank, default=origin)


def _press(core: Core, hovered: Item | None, focused: Item | None) -> Item | None:
    """A press must begin on a button, and lasts while it stays there."""
    ways = [(action, button) for action, button in (("mouse_left", hovered), ("ui_accept", focused)) if button]
    begun = (button for action, button in ways if core.pressed(action))
    going_on = (button for action, button in ways if button.fields["pressed"] and core.action(action))
    return next(begun, None) or next(going_on, None)
