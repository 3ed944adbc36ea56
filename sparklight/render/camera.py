"""The 2D camera that a picture is taken through."""

from collections.abc import Mapping
from typing import NamedTuple

from sparklight.render import arguments

# A camera holds what the world's own float32 one could.
_SMALLEST, _LARGEST = 1e-45, 3.4028235e38


class Camera(NamedTuple):
    x: float
    y: float
    zoom: float


def choose_camera(own: Mapping[str, object], overrides: object) -> Camera:
    """The world's own camera, with the caller's fields in place of its own."""
    if overrides is None:
        overrides = {}
    if not isinstance(overrides, Mapping):
        raise arguments.bad_value("camera", 'a dict such as {"position": [0, 0], "zoom": 20}', overrides)
    arguments.refuse_unknown_keys("camera", overrides, ("position", "zoom"))
    fields = {**own, **overrides}
    x, y = (
        arguments.number("the camera's x and y", part, -_LARGEST, _LARGEST, "finite numbers")
        for part in arguments.items("the camera's position", fields["position"], "[x, y]", 2)
    )
    return Camera(x, y, arguments.number("the camera's zoom", fields["zoom"], _SMALLEST, _LARGEST, "a positive number"))
