"""Checks of components that span several fields."""

from collections.abc import Mapping
from typing import Any


def find_problem(component: str, values: Mapping[str, Any], units_per_meter: float) -> tuple[str, str] | None:
    """The field at fault and why, for one row's values as users see them, each already valid on its own."""
    if component == "Joint" and values["type"] == "distance" and values.get("b") is None:
        if values.get("anchor_b") is None:
            return "anchor_b", 'a distance joint with no "b" needs "anchor_b", the world point that it hangs from'
    return None
