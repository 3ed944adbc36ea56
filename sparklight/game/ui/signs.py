"""Draws Text in 3D: a flat model with a face for each shape, in ems, and an instance of it for each pass."""

import struct
from collections.abc import Iterable
from functools import lru_cache

from sparklight._raster.d3.models import Model
from sparklight._state.quaternions import Quat
from sparklight._state.vectors import Vec3
from sparklight.dmath import tan
from sparklight.game.ui import font
from sparklight.game.ui.labels import Label
from sparklight.game.ui.lettering import EDGE, SMALLEST, passes_of
from sparklight.game.ui.typesetting import pieces_of
from sparklight.world.drawing import Sheet

_INSTANCE, _VERTEX, _FACE = struct.Struct("20f2Ii2I"), struct.Struct("9f"), struct.Struct("4I")
_PRIMITIVE_COUNT, _UNLIT_AND_LINEAR = 4, 1 | 4
_SMALLEST_ATLAS = font.LARGEST_SMALL + 1  # The first whose texels are square.
_PASS_DEPTH = 0.001  # In ems. Each pass lies this much in front of the last.


def paint_signs(sheet: Sheet, labels: Iterable[tuple[int, bytes, Label, list[float], list[float]]]) -> None:
    camera = sheet.sight.camera
    eye = Vec3(*camera["position"])
    forward = (Vec3(*camera["target"]) - eye).normalized()
    if not forward.length():
        return
    facing = Quat.looking_along(forward, _up_for(forward, Vec3(*camera["up"])))
    focal = (sheet.sight.size or sheet.size)[1] / 2 / tan(camera["fov_y"] / 2)
    for slot, _, (fields, lines, reach), position, rotation in labels:
        size, turn = fields["size"], facing if fields["billboard"] else Quat(*rotation)
        origin = Vec3(*position) + (fields["offset"] if fields["billboard"] else turn.rotate(fields["offset"]))
        depth = forward.dot(origin - eye)
        pixels = size * focal / max(depth, size)
        if depth < -reach or pixels < SMALLEST:
            continue
        atlas = font.at_least(max(pixels, _SMALLEST_ATLAS))
        sheet.models.append(_model(pieces_of(lines, fields["text_align"], fields["line_height"]), atlas.size))
        model, texture = _PRIMITIVE_COUNT + len(sheet.models) - 1, sheet.texture(atlas.file)
        step = _PASS_DEPTH * size * (1 if turn.rotate((0, 0, 1)).dot(eye - origin) > 0 else -1)
        edge = size * min(max(EDGE, 1 / pixels), 2 * EDGE)
        for number, (x, y, color) in enumerate(passes_of(fields, 1, edge, 8), 1):
            shape = (*origin, *turn, x, -y, number * step, 0, 0, 0, 1, size, size, size, 0, 1, 1)
            sheet.instances.append(_INSTANCE.pack(*shape, model, color, texture, _UNLIT_AND_LINEAR, slot))


def _up_for(forward: Vec3, up: Vec3) -> Vec3:
    """As the renderers choose it, where the camera looks along its own `up`."""
    if forward.cross(up.normalized()).length() > 1e-9:
        return up
    return Vec3(0, 0, -1) if abs(forward.z) < 0.9 else Vec3(0, 1, 0)


@lru_cache(maxsize=1024)
def _model(pieces: bytes, size: int) -> Model:
    atlas, vertices, faces = font.atlas(size), list[bytes](), list[bytes]()
    for number, (shape, x, baseline) in enumerate(struct.iter_unpack("3d", pieces)):
        u, v, width, height, left, top = struct.unpack_from("6i", atlas.boxes, 24 * int(shape))
        for across, down in ((0, 0), (0, height), (width, height), (width, 0)):
            place = (x + (left + across) / size, (top - down) / size - baseline, 0)
            vertices.append(_VERTEX.pack(*place, 0, 0, 1, (u + across) / atlas.width, (v + down) / atlas.height, 0))
        faces.append(_FACE.pack(*range(4 * number, 4 * number + 4)))
    return Model(b"".join(vertices), b"".join(faces), False, False)
