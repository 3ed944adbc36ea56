"""Pictures of a world, and their comparison with goldens."""

from sparklight.render.goldens import check_golden

__all__ = ["check_golden"]
