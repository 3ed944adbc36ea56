"""Checks of components that span several fields."""

from collections.abc import Mapping
from typing import Any

from sparklight._physics.d2.outline import BadOutline, chain_corners, polygon_ring


def find_problem(component: str, values: Mapping[str, Any], units_per_meter: float) -> tuple[str, str] | None:
    """The field at fault and why, for one row's values as users see them, each already valid on its own."""
    if component == "Collider":
        return _collider_problem(values)
    if component == "Joint" and values["type"] == "distance":
        return _distance_problem(values)
    return None


def _collider_problem(values: Mapping[str, Any]) -> tuple[str, str] | None:
    try:
        if values["shape"] == "polygon":
            polygon_ring(values["points"])
        elif values["shape"] == "chain":
            chain_corners(values["points"], values.get("loop", False))
    except BadOutline as problem:
        return "points", str(problem)
    return None


def _distance_problem(values: Mapping[str, Any]) -> tuple[str, str] | None:
    if values.get("b") is None and values.get("anchor_b") is None:
        return "anchor_b", 'a distance joint with no "b" needs "anchor_b", the world point that it hangs from'
    if values.get("limits") is not None and values["limits"][1] < 0:
        return "limits", "a distance joint's limits are lengths, so the upper one cannot be negative"
    return None
