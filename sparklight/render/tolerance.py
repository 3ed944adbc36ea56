"""How far a picture may be from its golden, and which parts of it count."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sparklight.render import arguments

Box = tuple[int, int, int, int]

# OpenGL's shadows come from maps, so their edges lie up to a pixel from the software renderer's.
GL_IN_3D = {"max_diff_ratio": 0.02, "max_delta_e": 80.0}

_HIGHEST = {"pixel_delta_e": math.inf, "max_diff_ratio": 1.0, "max_delta_e": math.inf}
_MAX_BOX_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Diff:
    """How two pictures differ outside the ignored boxes. The mean is over the changed pixels."""

    changed_pixels: int = 0
    differing_pixels: int = 0
    max_delta_e: float = 0.0
    mean_delta_e: float = 0.0


@dataclass(frozen=True)
class Tolerance:
    exact: bool = False
    pixel_delta_e: float = 2.0
    max_diff_ratio: float = 0.0005
    max_delta_e: float = 60.0

    def breaches(self, diff: Diff, compared_pixels: int) -> list[str]:
        """What was expected and what was found, for each limit that `diff` is past."""
        if not diff.changed_pixels:
            return []
        if self.exact:
            return [f"expected equal pixels, found {diff.changed_pixels} of {compared_pixels} changed"]
        found = []
        if (ratio := diff.differing_pixels / compared_pixels) > self.max_diff_ratio:
            found.append(
                f"expected at most {100 * self.max_diff_ratio:g}% of pixels above delta E {self.pixel_delta_e:g},"
                f" found {100 * ratio:.4g}% ({diff.differing_pixels} of {compared_pixels})"
            )
        if diff.max_delta_e > self.max_delta_e:
            found.append(f"expected no pixel above delta E {self.max_delta_e:g}, found {diff.max_delta_e:.2f}")
        return found


def parse_tolerance(value: object) -> Tolerance:
    if value is None:
        return Tolerance()
    if isinstance(value, str) and value == "exact":
        return Tolerance(exact=True)
    if not isinstance(value, Mapping):
        raise arguments.bad_value("tolerance", f'"exact", None or a dict of {", ".join(_HIGHEST)}', value)
    arguments.refuse_unknown_keys("tolerance", value, _HIGHEST)
    limits = {
        key: arguments.number(key, limit, 0, _HIGHEST[key], f"a number from 0 to {_HIGHEST[key]:g}")
        for key, limit in value.items()
    }
    return Tolerance(False, **limits)


def parse_boxes(value: object) -> list[Box]:
    boxes = []
    for box in arguments.items("ignore", () if value is None else value, "a list of [x, y, w, h] boxes"):
        parts = arguments.items("each box in ignore", box, "[x, y, w, h]", 4)
        x, y = (arguments.whole_number("a box's corner", part, -_MAX_BOX_NUMBER, _MAX_BOX_NUMBER) for part in parts[:2])
        width, height = (arguments.whole_number("a box's size", part, 0, _MAX_BOX_NUMBER) for part in parts[2:])
        boxes.append((x, y, width, height))
    return boxes
