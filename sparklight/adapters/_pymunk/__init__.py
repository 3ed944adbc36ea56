"""Turns a pymunk space into a scene. Only this package imports pymunk."""

from collections.abc import Callable
from typing import Any

Fields = dict[str, Any]
Note = Callable[[str], None]
"""Takes down something that is not carried over, of the entity in hand."""
