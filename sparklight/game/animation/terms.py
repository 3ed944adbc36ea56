"""The words and limits that clips, tweens, timers and cameras share."""

MODES = ("once", "loop", "ping_pong")

# easing.pxi goes by this order.
_CURVES = ("quad", "cubic", "quart", "sine", "expo", "circ", "back", "elastic", "bounce")
EASES = ("linear", "step", *(f"{way}_{curve}" for curve in _CURVES for way in ("in", "out", "in_out")))

SHORTEST, LONGEST = 1e-4, 1e6  # Seconds: of a frame, a clip, and whatever repeats.
FASTEST = 1000  # A clip's `speed`.
MOST_ITEMS = 10_000  # The frames, events or keys in one list.
MOST_POINTS = 1000  # Of a camera's path.
LARGEST_TEXEL = 1 << 20

INSTANT = 1e-8  # Seconds. Times this close are one: a sixtieth is no float.
