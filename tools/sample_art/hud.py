"""What the three games share: a heart for each life, and a spark for their particles."""

from .canvas import Canvas, arc, star
from .palette import ROSE, lit


def heart() -> Canvas:
    canvas = Canvas(0.75, 0.75)
    canvas.solid([*arc(0.15, 0.1, 0.16, 0.17, -35, 160), *arc(-0.15, 0.1, 0.16, 0.17, 20, 215), (0, -0.3)], ROSE, 0.06)
    canvas.line(arc(-0.14, 0.1, 0.08, 0.09, 90, 180), lit(ROSE, 0.8))
    return canvas


def spark() -> Canvas:
    """White, for an emitter's colour to tint."""
    canvas = Canvas(0.5, 0.5)
    canvas.fill(star(0, 0, 0.23, 0.08), "#ffffff")
    return canvas


def pictures() -> dict[str, Canvas]:
    return {"heart": heart(), "spark": spark()}
