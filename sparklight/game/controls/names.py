"""The names of keys, buttons and axes, and of the actions that the engine itself reads."""

from string import ascii_uppercase, digits

# A key is named for its place on a US keyboard, whatever the layout prints on it.
KEYS = (
    *ascii_uppercase,
    *(f"Num{digit}" for digit in digits),
    *(f"F{number}" for number in range(1, 26)),
    *("Space", "Enter", "Escape", "Tab", "Backspace", "Insert", "Delete", "Home", "End", "PageUp", "PageDown"),
    *("Up", "Down", "Left", "Right", "CapsLock", "ScrollLock", "NumLock", "PrintScreen", "Pause", "Menu"),
    *(side + key for side in ("Left", "Right") for key in ("Shift", "Control", "Alt", "Super", "Bracket")),
    *("Apostrophe", "Comma", "Minus", "Period", "Slash", "Semicolon", "Equal", "Backslash", "GraveAccent"),
    *(f"Keypad{key}" for key in (*digits, "Decimal", "Divide", "Multiply", "Subtract", "Add", "Enter", "Equal")),
)

MOUSE_BUTTONS = ("MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward")
MOUSE_AXES = ("mouse_dx", "mouse_dy", "mouse_wheel")

MOST_PADS = 4
PAD_BUTTONS = (
    *("South", "East", "West", "North", "LeftBumper", "RightBumper", "Back", "Start", "Guide"),
    *("LeftThumb", "RightThumb", "DpadUp", "DpadRight", "DpadDown", "DpadLeft"),
)
PAD_AXES = ("left_stick_x", "left_stick_y", "right_stick_x", "right_stick_y", "left_trigger", "right_trigger")

# An axis as a button, which is down while the axis is half way or further in this direction.
LEANS = {
    "LeftTrigger": ("left_trigger", 1),
    "RightTrigger": ("right_trigger", 1),
    **{
        f"{side}Stick{way}": (f"{side.lower()}_stick_{axis}", sign)
        for side in ("Left", "Right")
        for way, axis, sign in (("Up", "y", 1), ("Down", "y", -1), ("Left", "x", -1), ("Right", "x", 1))
    },
}

BUTTONS = (*KEYS, *MOUSE_BUTTONS, *PAD_BUTTONS, *LEANS)
AXES = (*PAD_AXES, *MOUSE_AXES)

# Actions that every scene has, unless it binds them itself.
DEFAULT_BINDINGS: dict[str, dict[str, object]] = {
    **{
        f"ui_{way.lower()}": {"positive": [way, f"Dpad{way}", f"LeftStick{way}"]}
        for way in ("Up", "Down", "Left", "Right")
    },
    "ui_accept": {"positive": ["Enter", "KeypadEnter", "Space", "South"]},
    **{f"mouse_{button.lower()}": {"positive": [f"Mouse{button}"]} for button in ("Left", "Right", "Middle")},
    **{axis: {"axis": axis} for axis in MOUSE_AXES},
}

MOUSE_X, MOUSE_Y = "mouse_x", "mouse_y"
MOUSE_LOCKED = "mouse_locked"  # The game sets this one, and the host reads it.
QUIT = "quit"  # An event's kind.
