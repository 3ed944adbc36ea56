"""The fox who is the hero, and the slime who is in the way. Both face right."""

from .canvas import Canvas, arc, moved, oval, strip
from .palette import CREAM, INK, ORANGE, ROSE, faint, lit, shaded


def eyes(canvas: Canvas, x: float, y: float, apart: float, size: float = 0.06, *, shut: bool = False) -> None:
    for at in (x - apart / 2, x + apart / 2):
        if shut:
            canvas.line(arc(at, y - size / 2, size, size * 1.2, 0, 180), INK, 0.04)
        else:
            canvas.fill(oval(at, y, size, size * 1.4), INK)
            canvas.fill(oval(at + size / 4, y + size / 2, size / 2.4), CREAM)


def fox_head(canvas: Canvas, x: float, y: float, *, glad: bool = False) -> None:
    for side in (-1, 1):
        canvas.solid(moved([(0.35 * side, 0.08), (0.33 * side, 0.5), (0.04 * side, 0.25)], x, y), ORANGE)
        canvas.fill(moved([(0.28 * side, 0.2), (0.28 * side, 0.38), (0.15 * side, 0.26)], x, y), shaded(ROSE))
    skull = oval(x, y, 0.4, 0.31)
    with canvas.inside(skull):
        canvas.fill(skull, ORANGE)
        canvas.fill(oval(x - 0.15, y - 0.22, 0.27, 0.2), CREAM)
        canvas.fill(oval(x + 0.27, y - 0.22, 0.25, 0.2), CREAM)
    canvas.line(skull, INK)
    eyes(canvas, x + 0.07, y + 0.02, 0.3, 0.055, shut=glad)
    canvas.fill(oval(x + 0.09, y - 0.1, 0.055, 0.04), INK)
    if glad:
        canvas.fill(arc(x + 0.09, y - 0.17, 0.08, 0.09, 180, 360), ROSE)


def _fox(stride: float, bob: float, *, arms_up: bool = False, glad: bool = False) -> Canvas:
    """Its soles are 0.6 below the centre."""
    canvas = Canvas(1.5, 1.5)
    tail = moved([(-0.1, -0.42), (-0.4, -0.43), (-0.6, -0.28), (-0.66, 0.06), (-0.38, -0.06), (-0.15, -0.25)], 0, bob)
    with canvas.inside(tail):
        canvas.fill(tail, ORANGE)
        canvas.fill(oval(-0.66, 0.04 + bob, 0.24), CREAM)
    canvas.line([*tail, tail[0]], INK)
    for side in (-1, 1):
        canvas.solid(oval(side * (0.1 + stride), -0.52 + abs(stride) / 4, 0.11, 0.06), shaded(ORANGE, 0.55))
    canvas.solid(oval(0, -0.29 + bob, 0.23, 0.22), ORANGE)
    canvas.fill(oval(0.05, -0.32 + bob, 0.12, 0.14), CREAM)
    for side in (-1, 1):
        paw = (0.34 * side, -0.14) if arms_up else (side * (0.23 - stride / 2), -0.3 + bob)
        canvas.solid(oval(*paw, 0.075), ORANGE, 0.04)
    fox_head(canvas, 0.02, 0.14 + bob, glad=glad)
    return canvas


def fox() -> Canvas:
    """Standing, four steps of a run, jumping and cheering."""
    run = [_fox(stride, bob) for stride, bob in ((0.14, 0.05), (0.03, 0.02), (-0.07, 0), (0.03, 0.02))]
    return strip([_fox(0.02, 0), *run, _fox(0.17, 0.05, arms_up=True), _fox(0.04, 0.04, arms_up=True, glad=True)])


def slime(color: str) -> Canvas:
    """Four frames of a wobble. Its base is 0.35 below the centre."""
    frames = []
    for squash in (0, 0.04, 0.08, 0.04):
        canvas, half, height = Canvas(1.25, 1), 0.45 + squash, 0.66 - 1.5 * squash
        body = [*arc(0, -0.24, half, height, 0, 180), *arc(0, -0.24, half, 0.11, 180, 360)]
        with canvas.inside(body):
            canvas.fill(body, shaded(color, 0.2))
            canvas.fill(oval(0.04, 0.15, half + 0.05, 0.38), color)
        canvas.line(body, INK)
        canvas.line(arc(0, -0.24, half - 0.12, height - 0.12, 105, 135), faint(lit(color, 0.9), 0.9), 0.06)
        eyes(canvas, 0.1, -0.02 - squash, 0.3)
        for side in (-1, 1):
            canvas.line(moved([(0.06 * side, 0.09), (0.22 * side, 0.16)], 0.1, -0.02 - squash), INK, 0.04)
        canvas.line(arc(0.1, -0.23, 0.07, 0.05, 20, 160), INK, 0.04)
        frames.append(canvas)
    return strip(frames)
