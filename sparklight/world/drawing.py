"""What a renderer needs, copied out of the world."""

import struct
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sparklight._core import Core
from sparklight._physics.d3.layouts import COLLIDER
from sparklight._state.problems import shown
from sparklight.game.feature import named
from sparklight.game.features import PAINTERS
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.game.view.size import view_of
from sparklight.world._sprites import sprite_rows
from sparklight.world.assets import located
from sparklight.world.layouts import BACKDROP, CAMERA, SPRITE
from sparklight.world.scenery import LIGHT, MESH, SUNLIGHT

if TYPE_CHECKING:
    from sparklight._raster.d3.models import Model

Size = tuple[int, int]
Bounds = tuple[float, float, float, float]  # Left, bottom, right, top.


class Sight(NamedTuple):
    """What a picture will show, so that what lies outside can be left out, and flat things can face it."""

    camera: Mapping[str, Any]
    bounds: Bounds | None = None  # In 2D.
    scale: float = 1  # The picture's pixels for each of the UI's.
    size: Size | None = None  # The picture's, less its black bars.


Aim = Callable[[Mapping[str, Any], Size | None], Sight]  # It is given the world's camera and view.


class Drawing(NamedTuple):
    sprites: bytes  # Packed SpriteRows. Within a layer, they are drawn in this order.
    overlay: bytes  # The UI's SpriteRows, in the view's pixels from its top left, with y up, and so negative.
    warnings: list[str]
    textures: list[str]
    assets: Path
    background: int  # 0xRRGGBB.
    camera: dict[str, Any]
    view: Size | None


class Scenery(NamedTuple):
    """A 3D world's drawing."""

    instances: bytes  # Packed InstanceRows.
    models: list["Model"]
    lights: bytes  # Packed LightRows.
    units_per_meter: float
    overlay: bytes
    warnings: list[str]
    textures: list[str]
    assets: Path
    background: int
    camera: dict[str, Any]
    view: Size | None


class Sheet:
    """What the features' painters add to. Each list holds runs of packed rows."""

    def __init__(self, core: Core, aim: Aim | None, ui: bool) -> None:
        self.camera: dict[str, Any] = core.singles[CAMERA.name].read(core)
        self.view, self.wants_ui = view_of(core), ui
        self.size = self.view or DEFAULT_VIEW
        self.sight = aim(self.camera, self.view) if aim else Sight(self.camera)
        self.sprites: list[bytes | memoryview] = []
        self.instances: list[bytes | memoryview] = []
        self.overlay: list[bytes] = []
        self.models: list[Model] = []
        self.warnings: list[str] = []
        self.textures: dict[str, int] = {}

    def texture(self, name: str) -> int:
        """The index of a file in the assets' folder, or of a full path."""
        return self.textures.setdefault(name, len(self.textures))


def drawing_of(core: Core, aim: Aim | None = None, ui: bool = False) -> Drawing | Scenery:
    sheet, is_flat = Sheet(core, aim, ui), core.program.recipe.dimensions == 2
    (_add_sprites if is_flat else _add_meshes)(core, sheet)
    for painter in PAINTERS:
        if core.has_rows(painter.regions):
            named(painter.function)(core, sheet)
    textures, assets = located(core, list(sheet.textures))
    background = int(core.singles[BACKDROP.name].read(core)["background"][1:7], 16)
    rest = (b"".join(sheet.overlay), sheet.warnings, textures, assets, background, sheet.camera, sheet.view)
    if is_flat:
        return Drawing(b"".join(sheet.sprites), *rest)

    from sparklight.world._scenery import light_rows

    lights = light_rows(core, core.built_in[LIGHT.name]) or _daylight()
    return Scenery(b"".join(sheet.instances), sheet.models, lights, core.units_per_meter, *rest)


def _add_sprites(core: Core, sheet: Sheet) -> None:
    rows, textures = sprite_rows(core, core.built_in[SPRITE.name])
    sheet.sprites.append(rows)
    sheet.textures = {name: index for index, name in enumerate(textures)}


def _add_meshes(core: Core, sheet: Sheet) -> None:
    from sparklight.world._scenery import instance_rows
    from sparklight.world.models import MODELS, ModelKey

    rows, keys, textures, shapeless = instance_rows(core, core.built_in[MESH.name], core.built_in[COLLIDER.name])
    sheet.instances.append(rows)
    sheet.models = [MODELS.model_for(ModelKey(*key), core.store.text) for key in keys]
    sheet.textures = {name: index for index, name in enumerate(textures)}
    if shapeless:
        others = f" and of {len(shapeless) - 1:,} more" if len(shapeless) > 1 else ""
        advice = 'give it a "shape", or give its entity a Collider'
        sheet.warnings.append(f"the Mesh of {shown(core.label_at(shapeless[0]))}{others} draws nothing: {advice}")


def _daylight() -> bytes:
    sky = struct.pack("4I5f", 0, 0xD6E4FFFF, 0x9C8F80FF, False, 0.4, 0, 0, 0, 0)
    return sky + struct.pack("4I5f", 1, 0xFFF2DCFF, 0, True, 0.9, 0, *SUNLIGHT)
