"""From the columns that a batch reads to observations, and to the readings that a task's functions get."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sparklight._state.problems import shown, unknown
from sparklight.errors import SparklightError
from sparklight.gym.controls import LARGEST
from sparklight.gym.plans import Plan, refusal, sensor_plan
from sparklight.gym.task import Numbers, Pixels
from sparklight.render import render_frame
from sparklight.world.world import World

_LUMA = np.array([77, 150, 29], np.uint16)  # Rec. 601's weights, out of 256.


class Sensors:
    """The observation's columns come first, and then those of `info`."""

    def __init__(self, world: World, observations: Any, info: Any) -> None:
        self.pixels = observations if isinstance(observations, Pixels) else None
        self.plans: list[Plan] = []
        self.columns: dict[Any, int | slice] = {}
        self.width = 0
        self.space: spaces.Box
        if self.pixels is not None:
            self.space = spaces.Box(0, 255, picture(world, self.pixels).shape, np.uint8)
        elif self._add(world, "observations", observations):
            self.space = spaces.Box(-LARGEST, LARGEST, (self.width,), np.float32)
        else:
            raise refusal("observations: there must be at least one")
        self.info_names = self._add(world, "info", info)

    def _add(self, world: World, argument: str, sensors: Any) -> list[Any]:
        """In a list, a sensor is its own name."""
        if isinstance(sensors, str) or not isinstance(sensors, Mapping | Sequence):
            raise refusal(f"{argument}: expected a list of sensors, or a dict of them by name, not {shown(sensors)}")
        named = list(sensors.items()) if isinstance(sensors, Mapping) else [(each, each) for each in sensors]
        for name, sensor in named:
            plan = sensor_plan(world, sensor)
            if isinstance(sensors, Mapping) and name in self.columns:
                raise refusal(f"{argument}: there is already a sensor called {shown(name)}")
            self.plans.append(plan)
            self.columns[name] = slice(self.width, self.width + plan.width) if plan.is_vector else self.width
            self.width += plan.width
        return [name for name, _ in named]

    def observed(self, values: Numbers) -> NDArray[np.float32]:
        return np.minimum(np.maximum(values, -LARGEST), LARGEST)[:, : self.space.shape[0]].astype(np.float32)

    def info(self, values: Numbers) -> dict[str, Numbers]:
        """Gymnasium's wrappers take its keys for strings."""
        return {str(name): values[:, self.columns[name]].copy() for name in self.info_names}


class NamedColumns(Mapping[Any, Numbers]):
    def __init__(self, columns: Mapping[Any, int | slice], values: Numbers) -> None:
        self._columns, self._values = columns, values.view()
        self._values.flags.writeable = False

    def __getitem__(self, name: Any) -> Numbers:
        if name not in self._columns:
            message = unknown("sensor", str(name), [each for each in self._columns if isinstance(each, str)])
            raise NoSensor("E_PATH_NOT_FOUND", f"{message}; a task's functions see `observations` and `info`")
        return self._values[:, self._columns[name]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


class NoSensor(SparklightError, KeyError):
    """A KeyError too, for a mapping's `get` and `in`."""

    __str__ = Exception.__str__


def picture(world: World, pixels: Pixels) -> NDArray[np.uint8]:
    colors = render_frame(world, pixels.width, pixels.height, camera=pixels.camera).pixels[..., :3]
    return ((colors @ _LUMA + 128) >> 8).astype(np.uint8)[..., None] if pixels.gray else colors.copy()
