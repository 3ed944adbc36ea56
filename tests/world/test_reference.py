"""What is generated from the layouts is current, and what is drawn is what the components say."""

import runpy
import struct
from pathlib import Path

from world.world_support import thing, world_of

import sparklight as sl
from sparklight.world.built_in import BUILT_IN

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "world_reference.py"))
ADVICE = "run python tools/world_reference.py"


def test_the_tables_in_the_docs_are_current():
    text = "".join(page.read_text("utf-8") for page in TOOL["PAGES"])
    assert all(TOOL[name]() in text for name in ("component_tables", "camera_table", "key_table")), ADVICE


def test_the_stub_of_the_built_in_components_is_current():
    assert TOOL["STUB"].read_text("utf-8") == TOOL["stub"](), ADVICE


def test_every_built_in_component_is_exported():
    for name, each in (BUILT_IN[2] | BUILT_IN[3]).items():
        assert getattr(sl, name) is each.cls and name in sl.__all__


def test_a_drawing_packs_each_visible_sprite_in_entity_order():
    fields = {"color": "#01020304", "size": [5, 6], "offset": [7, 8], "layer": -9, "region": [10, 11, 12, 13]}
    fields |= {"texture": "t.png", "shape": "circle", "flip_y": True, "filter": "linear"}
    late, hidden = thing("Late", Transform={"position": [1, 2], "rotation": 3}), thing("Hid", Sprite={"visible": False})
    world = world_of(late, hidden, thing("Plain", Sprite={"flip_x": True}), background="#abcdef80")
    world.set("/entities/Late/Sprite", fields)
    drawing = world.drawing()
    assert list(struct.iter_unpack("7fI6i2I", drawing.sprites)) == [
        (1, 2, 3, 5, 6, 7, 8, 0x01020304, -9, 0, 10, 11, 12, 13, 1 | 4 | 8, 0),
        (0, 0, 0, 1, 1, 0, 0, 0xFFFFFFFF, 0, -1, 0, 0, 0, 0, 2, 2),
    ]
    assert (drawing.textures, drawing.background) == (["t.png"], 0xABCDEF)
