"""A stroke font, and the digits, hearts and banners made with it."""

from .canvas import Canvas, Point, arc, box, moved, star, strip
from .palette import CREAM, GOLD, INDIGO, INK, ROSE, SLATE, faint, lit

# Each word is one stroke, and each pair of digits a point on a grid 4 wide and 6 high.
_STROKES = {
    "0": "100105163645413010",
    "1": "152620 1030",
    "2": "0516364544010040",
    "3": "05163645443323 334241301001",
    "4": "160242 3430",
    "5": "460604344341301001",
    "6": "36160501103041423303",
    "7": "064610",
    "8": "13040516364544331302011030414233",
    "9": "10304145361605041343",
    "A": "0004264440 0242",
    "C": "4536160501103041",
    "E": "46060040 0333",
    "G": "45361605011030414323",
    "I": "1636 2620 1030",
    "L": "060040",
    "M": "0006234640",
    "N": "00064046",
    "O": "100105163645413010",
    "P": "00063645443303",
    "R": "00063645443303 2340",
    "S": "453616050413334241301001",
    "U": "060110304146",
    "V": "062046",
    "W": "0610233046",
    "Y": "062346 2320",
    "!": "2622 2020",
    " ": "",
}


def write(canvas: Canvas, text: str, x: float, y: float, height: float, color: str) -> None:
    """Centred on the point."""
    unit = height / 6
    strokes: list[list[Point]] = []
    for index, letter in enumerate(text):
        left = x + unit * (6.2 * (index - (len(text) - 1) / 2) - 2)
        for stroke in _STROKES[letter].split():
            points = [(int(across), int(up)) for across, up in zip(stroke[::2], stroke[1::2], strict=True)]
            strokes.append(moved(points, left, y - height / 2, unit))
    for ink, width in ((INK, 1.3 * unit + 0.12), (color, 1.3 * unit)):
        for line in strokes:
            canvas.line(line, ink, width)


def digits() -> Canvas:
    frames = [Canvas(0.625, 0.875) for _ in range(10)]
    for value, frame in enumerate(frames):
        write(frame, str(value), 0, 0, 0.5, CREAM)
    return strip(frames)


def hearts() -> Canvas:
    """Empty, then full."""
    outline = [*arc(0.15, 0.1, 0.16, 0.17, -35, 160), *arc(-0.15, 0.1, 0.16, 0.17, 20, 215), (0, -0.3)]
    empty, full = Canvas(0.75, 0.75), Canvas(0.75, 0.75)
    empty.solid(outline, SLATE, 0.06)
    full.solid(outline, ROSE, 0.06)
    full.line(arc(-0.14, 0.1, 0.08, 0.09, 90, 180), lit(ROSE, 0.8))
    return strip([empty, full])


def banner(text: str, color: str = GOLD) -> Canvas:
    canvas = Canvas(8, 2)
    canvas.fill(box(0, -0.1, 7.7, 1.7, 0.5), faint(INK, 0.4))
    canvas.solid(box(0, 0.05, 7.7, 1.7, 0.5), INDIGO, 0.08)
    canvas.line([*box(0, 0.05, 7.4, 1.4, 0.36), (3.7, 0.4)], color)
    write(canvas, text, 0, 0.05, 0.6, color)
    for x in (-3.2, 3.2):
        canvas.fill(star(x, 0.05, 0.28, 0.09), CREAM)
    return canvas


def pictures() -> dict[str, Canvas]:
    return {"digits": digits(), "heart": hearts(), "won": banner("YOU WIN!"), "lost": banner("GAME OVER", ROSE)}
