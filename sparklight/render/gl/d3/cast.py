"""A drawing's instances as one lens sees them: where they are, which show, and what each is drawn with."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight._raster.d3.models import Model
from sparklight._raster.d3.primitives import SEGMENTS, primitives
from sparklight.render.gl.d3.assets import Mesh, Skin
from sparklight.render.gl.d3.lens import Floats, Indices, Lens, Mask
from sparklight.render.gl.d3.rows import CASTS_SHADOW, INSTANCE, MODEL_BOX, PRIMITIVE_COUNT, UNLIT
from sparklight.render.shot import Scenery

_FARTHEST = 1e15  # Past this, float32 could overflow.


class Boxes(NamedTuple):
    """Turned boxes around instances, in metres from the eye."""

    centres: Floats
    axes: Floats  # For each, a row for each of its own axes.
    reaches: Floats

    def along(self, axes: Floats) -> tuple[Floats, Floats]:
        """The least and the most of each, along these rows."""
        middle, reach = self.centres @ axes.T, np.einsum("ni,nij->nj", self.reaches, abs(self.axes @ axes.T))
        return middle - reach, middle + reach

    def distances(self) -> Floats:
        outside = abs(np.einsum("nij,nj->ni", self.axes, self.centres)) - self.reaches
        return np.asarray(np.linalg.norm(np.maximum(outside, 0), axis=1))


class Cast:
    """Each array has an item for each instance. `mesh` and `skin` index `meshes` and `skins`, and skin 0 is None."""

    def __init__(
        self, scenery: Scenery, lens: Lens, mesh_for: Callable[[Model], Mesh], skin_for: Callable[[int], Skin | None]
    ) -> None:
        self.rows = rows = np.frombuffer(scenery.instances, INSTANCE)
        self._lens = lens
        self.centres = rows["position"] - lens.eye
        if len(moved := np.flatnonzero(rows["local_position"].any(axis=1))):
            offsets, turns = rows["local_position"][moved], _axes_of(rows["rotation"][moved])
            self.centres[moved] += np.einsum("ni,nij->nj", offsets, turns)
        self.centres *= lens.meters_a_unit
        self.distances = np.sqrt(np.einsum("ni,ni->n", self.centres, self.centres))

        models = [*_primitives(), *scenery.models]
        used, self.mesh = _compacted(self._levels_of_detail() * PRIMITIVE_COUNT + rows["model"])
        self.meshes = [mesh_for(models[index]) for index in used]
        used, self.skin = _compacted(np.append(np.maximum(rows["texture"], -1) + 1, 0))
        self.skins, self.skin = [None, *(skin_for(index - 1) for index in used[1:])], self.skin[:-1]

        scale = np.maximum(np.maximum(rows["scale"][:, 0], rows["scale"][:, 1]), rows["scale"][:, 2])
        self.radii = (
            self._of_mesh([mesh.radius for mesh in self.meshes]) * scale + rows["stretch"]
        ) * lens.meters_a_unit
        alpha = rows["color"] & 255
        exists = (alpha > 0) & (self.distances + self.radii < _FARTHEST)
        self.shows = exists & self._may_show()
        self.casts = exists & (rows["flags"] & CASTS_SHADOW > 0) & (alpha >= 128)
        self.is_lit, self.is_faded = rows["flags"] & UNLIT == 0, alpha < 255
        self.has_holes = np.array([bool(skin and skin.has_clear_texels) for skin in self.skins])[self.skin]
        self.shows_backs = self._showing_backs()

    def boxes(self, chosen: Indices) -> Boxes:
        rows = self.rows[chosen]
        reaches = np.array([mesh.reach for mesh in self.meshes], float)[self.mesh[chosen]] * rows["scale"]
        reaches[:, 1] += rows["stretch"]
        axes = _axes_of(rows["local_rotation"]) @ _axes_of(rows["rotation"])
        return Boxes(self.centres[chosen], axes, reaches * self._lens.meters_a_unit)

    def _of_mesh(self, values: Sequence[object]) -> Floats:
        return np.array(values, float)[self.mesh]

    def _levels_of_detail(self) -> Indices:
        """As the software renderer chooses them. The drawing's own models come after the last level."""
        rows, meters = self.rows, self._lens.meters_a_unit
        radius, last = rows["scale"][:, 0] * meters, len(SEGMENTS) - 1
        gap = np.maximum(self.distances - rows["stretch"] * meters - radius, 1e-30)
        levels = np.minimum(np.searchsorted(np.square(SEGMENTS), 30 * self._lens.focal * radius / gap), last)
        return np.where((rows["model"] == MODEL_BOX) | (rows["model"] >= PRIMITIVE_COUNT), last, levels)

    def _may_show(self) -> Mask:
        x, y, z = self._lens.axes @ self.centres.T
        across, down = self._lens.spread
        is_beside = abs(x) - across * z >= self.radii * np.hypot(1, across)
        return np.asarray(~is_beside & (abs(y) - down * z < self.radii * np.hypot(1, down)))

    def _showing_backs(self) -> Mask:
        backs = self._of_mesh([mesh.is_convex for mesh in self.meshes]) == 0
        around = np.flatnonzero(self.shows & ~backs & ~self.is_lit & (self.distances < self.radii))
        for index, centre, axes, _ in zip(around, *self.boxes(around), strict=True) if len(around) else ():
            row, eye = self.rows[index], axes @ -centre / self._lens.meters_a_unit
            backs[index] = self.meshes[self.mesh[index]].surrounds(eye, row["scale"], row["stretch"])
        return np.asarray(backs)


@cache
def _primitives() -> tuple[Model, ...]:
    with DefaultFloatMode():  # The software renderer shares them, and a driver may have changed the mode.
        return primitives()


def _compacted(numbers: Indices) -> tuple[list[int], Indices]:
    """The numbers that occur, and each one's place among them. It is `np.unique` without the sort."""
    occurs = np.bincount(numbers) > 0
    return np.flatnonzero(occurs).tolist(), (np.cumsum(occurs) - 1)[numbers]


def _axes_of(quaternions: Floats) -> Floats:
    """For each, the rows that x, y and z turn into."""
    x, y, z, w = quaternions.T.astype(float)
    turned = [
        [-y * y - z * z, x * y + w * z, x * z - w * y],
        [x * y - w * z, -x * x - z * z, y * z + w * x],
        [x * z + w * y, y * z - w * x, -x * x - y * y],
    ]
    return np.asarray(np.eye(3) + np.moveaxis(np.array(turned) * (2 / (x * x + y * y + z * z + w * w)), 2, 0))
