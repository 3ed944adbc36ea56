"""A deterministic game engine that can be tested without looking at it."""

from sparklight.errors import SparklightError

__all__ = ["SparklightError"]
