"""Reads outlines from scene files, so that scenery is painted exactly where its colliders are."""

import json
from pathlib import Path

from .canvas import Point, box, moved

SAMPLES = Path(__file__).resolve().parents[2] / "samples"


def outlines(game: str, scene: str, name_prefix: str) -> list[list[Point]]:
    """The box or polygon of each entity whose name begins so, in world coordinates."""
    entities = json.loads((SAMPLES / game / "scenes" / f"{scene}.scene.json").read_text("utf-8"))["entities"]
    found = []
    for entity in entities:
        if entity.get("name", "").startswith(name_prefix):
            collider = entity["components"]["Collider"]
            x, y = entity["components"].get("Transform", {}).get("position", (0, 0))
            found.append(moved(collider.get("points") or box(0, 0, *collider["size"]), x, y))
    return found


def bounds(outline: list[Point]) -> tuple[float, float, float, float]:
    """Left, bottom, right and top."""
    xs, ys = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
