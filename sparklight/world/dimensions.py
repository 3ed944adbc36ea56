"""What a world has in two dimensions, and what in three.

A new built-in component needs its layout listed here, in the `COMPONENTS` of its physics, or in a feature.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from sparklight._physics.d2 import layouts as plane
from sparklight._physics.d3 import layouts as space
from sparklight._physics.d3.vehicle import layouts as vehicles
from sparklight._state.fields import Layout
from sparklight.game import features
from sparklight.game.feature import Check
from sparklight.world import layouts, scenery

if TYPE_CHECKING:
    from sparklight._physics.d2.engine import Physics


class Dimensions(NamedTuple):
    settings: Layout
    camera: Layout
    components: tuple[Layout, ...]
    checks: Mapping[str, Check]  # By layout, for the rules between fields that physics does not check.


def _of_features(dimensions: int) -> list[Layout]:
    return [layout for feature in features.FEATURES for layout in feature.components.get(dimensions, ())]


DIMENSIONS = {
    2: Dimensions(
        plane.SETTINGS, layouts.CAMERA, (*plane.COMPONENTS, layouts.SPRITE, *_of_features(2)), features.CHECKS
    ),
    3: Dimensions(
        space.SETTINGS,
        scenery.CAMERA,
        (*space.COMPONENTS, vehicles.VEHICLE, vehicles.WHEEL, *scenery.COMPONENTS, *_of_features(3)),
        {**features.CHECKS, **scenery.CHECKS, "Vehicle": vehicles.find_problem, "Wheel": vehicles.find_problem},
    ),
}

# Their names are the same in both.
SETTINGS_REGION, SETTING_KEYS = plane.SETTINGS.name, tuple(plane.SETTINGS.fields)
CAMERA_REGION = layouts.CAMERA.name


def physics_of(dimensions: int) -> tuple[type["Physics"], Check]:
    """The compiled physics and its checks. A program loads only those of the worlds that it makes."""
    if dimensions == 2:
        from sparklight._physics.d2.checks import find_problem
        from sparklight._physics.d2.engine import Physics
    else:
        from sparklight._physics.d3.checks import find_problem
        from sparklight._physics.d3.vehicle.engine import Physics
    return Physics, find_problem


def _introduce_counterparts() -> None:
    by_name = {
        count: {layout.name: layout for layout in (each.settings, each.camera, *each.components)}
        for count, each in DIMENSIONS.items()
    }
    for count, own in by_name.items():
        for name, layout in own.items():
            layout.dimensions, layout.counterpart = count, by_name[5 - count].get(name)


_introduce_counterparts()
