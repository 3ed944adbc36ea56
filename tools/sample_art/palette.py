"""The colours that all the samples share."""

INK = "#2a1f3d"
NIGHT = "#191636"
INDIGO = "#37306b"
VIOLET = "#6a4c93"
SLATE = "#5d6288"
STEEL = "#a3accb"
CREAM = "#fff4dc"
ROSE = "#f0587a"
PEACH = "#ffb08a"
ORANGE = "#fb8b3c"
GOLD = "#ffd04f"
WOOD = "#c98a52"
EARTH = "#8a5548"
GREEN = "#6ccb68"
TEAL = "#2f9e8f"
BLUE = "#55b5f0"


def mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:7]), bytes.fromhex(second[1:7]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lit(color: str, share: float = 0.35) -> str:
    return mix(color, CREAM, share)


def shaded(color: str, share: float = 0.3) -> str:
    return mix(color, INK, share)


def faint(color: str, opacity: float) -> str:
    return f"{color[:7]}{round(255 * opacity):02x}"
