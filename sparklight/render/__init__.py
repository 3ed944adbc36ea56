"""Pictures of a world, and their comparison with goldens. NumPy and Pillow load at first use."""

from sparklight.render.capture import render_frame
from sparklight.render.frame import Frame
from sparklight.render.goldens import check_golden

__all__ = ["Frame", "check_golden", "render_frame"]
