"""Turns a drawing's lights into what the shaders read."""

from typing import Any

import numpy as np

from sparklight.render.gl.d3.lens import Floats, Lens, heading_of
from sparklight.render.gl.d3.rows import AMBIENT, DIRECTIONAL, LIGHT


class Lights:
    """`sunlight` is the way that the sun shines in the world, if there is one.

    `lamps` has the rest: for each a colour and 1 / range², which is 0 if it is directional, and a vector in the view.
    """

    def __init__(self, rows: bytes, lens: Lens) -> None:
        self.sunlight: Floats | None = None
        above = below = sun_color = to_sun = np.zeros(3)
        lamps = []
        for kind, code, ground, casts_shadow, intensity, reach, vector in np.frombuffer(rows, LIGHT).tolist():
            intensity = min(max(intensity, 0), 1e9)
            color = linear_color(code >> 8) * intensity
            if kind == AMBIENT:
                above, below = above + color / 2, below + linear_color(ground >> 8) * intensity / 2
            elif not color.any():
                continue
            elif kind != DIRECTIONAL:
                reach, place = min(max(reach * lens.meters_a_unit, 1e-9), 1e9), lens.axes @ (vector - lens.eye)
                lamps.append([*color, reach**-2, *place * lens.meters_a_unit, 0])
            elif casts_shadow and self.sunlight is None:
                self.sunlight = heading_of(vector.astype(float))
                sun_color, to_sun = color, lens.axes @ -self.sunlight
            else:
                lamps.append([*color, 0, *lens.axes @ -heading_of(vector.astype(float)), 0])
        self.lamps = np.array(lamps or [[0] * 8], np.float32)
        self.uniforms: dict[str, Any] = {
            "ambient": above + below,
            "ambient_rise": above - below,
            "up": lens.axes[:, 1],
            "sun_color": sun_color,
            "to_sun": to_sun,
            "lamp_count": len(lamps),
        }


def linear_color(rgb: int) -> Floats:
    shares = np.array(list(rgb.to_bytes(3))) / 255
    return np.asarray(np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4))
