import base64
import gzip
import json
import struct
import sys
import zlib

import numpy as np
import pytest
from game.tiles.tiles_support import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    SHEET,
    as_drawn,
    layer,
    load_map,
    picture_of,
    properties,
    refused,
    write_map,
    write_sheet,
)

import sparklight as sl
from sparklight.game.tiles import maps

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ROWS = [[1, 2 | FLIP_X, 0], [3 | FLIP_DIAGONAL, 4 | FLIP_Y | FLIP_X, 1]]
CELLS = [*ROWS[0], *ROWS[1]]
PACKED = struct.pack("<6I", *CELLS)
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def encoded(data, compression=""):
    return f'<data encoding="base64" compression="{compression}">\n  {base64.b64encode(data).decode()}\n</data>'


def objects(*tags):
    return f'<objectgroup name="Things">{"".join(tags)}</objectgroup>'


XML_DATA = {
    "csv": f'<data encoding="csv">\n{",".join(map(str, CELLS))}\n</data>',
    "xml": "<data>{}</data>".format("".join(f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in CELLS)),
    **{name or "base64": encoded(pack(PACKED), name) for name, pack in PACKERS.items()},
}


@pytest.mark.parametrize("encoding", XML_DATA)
def test_every_encoding_draws_the_same(tmp_path, encoding):
    pictures = write_sheet(tmp_path)
    assert np.array_equal(picture_of(load_map(tmp_path, layer(XML_DATA[encoding])), 3, 2), as_drawn(pictures, ROWS))


@pytest.mark.parametrize("suffix", [".tmj", ".json"])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_json_gives_the_state_that_xml_does(tmp_path, suffix, compression):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/sheet.tsx").write_text(SHEET.format("").replace("sheet.png", "../sheet.png"))
    data = {"data": CELLS}
    if compression:
        data = {"data": base64.b64encode(zlib.compress(PACKED)).decode(), "encoding": "base64", "compression": "zlib"}
    layers = [{"type": "tilelayer", "name": "Ground", "width": 3, "height": 2, **data}]
    sizes = {"width": 3, "height": 2, "tilewidth": 4, "tileheight": 4}
    file = (tmp_path / "level").with_suffix(suffix)
    file.write_text(json.dumps(sizes | {"layers": layers, "tilesets": [{"firstgid": 1, "source": "sets\\sheet.tsx"}]}))
    assert sl.World.load(file).hash() == load_map(tmp_path, layer(XML_DATA["csv"])).hash()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it_reads_like_a_clean_one(tmp_path, encoding):
    file = write_map(tmp_path, layer(keys='name="Земля &amp; é"'))
    clean = sl.World.load(file)
    text = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Mine. -->\n' + file.read_text("utf-8")
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert sl.World.load(file).hash() == clean.hash()
    assert clean.tile_map("Земля & é").size == (3, 2)


def test_an_old_tileset_takes_its_count_from_the_image(tmp_path):
    pictures = write_sheet(tmp_path)
    old = '<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>'
    assert np.array_equal(picture_of(load_map(tmp_path, layer(XML_DATA["csv"]), old), 3, 2), as_drawn(pictures, ROWS))


def test_an_infinite_map_puts_its_chunks_where_tiled_does(tmp_path):
    chunks = "".join(f'<chunk x="{x}" y="-2" width="2" height="2">0,0,0,{n}</chunk>' for x, n in ((-4, 1), (2, 2)))
    world = load_map(tmp_path, layer(f'<data encoding="csv">{chunks}</data>'), keys='infinite="1"')
    tiles = world.tile_map("Ground")
    assert [tiles.center(*tiles.find(number)) for number in (1, 2)] == [(-2.5, 0.5), (3.5, 0.5)]


def test_groups_pass_on_offset_opacity_and_visibility(tmp_path):
    pictures = write_sheet(tmp_path)
    shown = '<group offsetx="4" opacity="0.5">' + layer(keys='opacity="0.5"') + "</group>"
    picture = picture_of(load_map(tmp_path, f'{shown}<group visible="0">{layer()}</group>'), 3, 2)
    assert np.abs(picture - as_drawn(pictures, [[0, 1, 2], [0, 3, 4]]) / 4).max() <= 1


def test_later_layers_are_drawn_over_earlier_ones_and_under_a_games_sprites(tmp_path):
    pictures = write_sheet(tmp_path)
    world = load_map(tmp_path, layer() + layer('<data encoding="csv">4,0,0,0,0,0</data>'))
    world.spawn(None, [sl.Transform(position=(1.5, -0.5)), sl.Sprite(color="#000")])
    assert np.array_equal(picture_of(world, 3, 2), as_drawn(pictures, [[4, 0, 0], [3, 4, 0]]))


@pytest.mark.parametrize(
    ("tag", "position", "shape"),
    [
        ('<object x="4" y="4" width="8" height="4">', [2, -1.5], "box"),
        ('<object x="4" y="4" width="8" height="4" rotation="90">', [0.5, -2], "box"),
        ('<object x="4" y="4" width="8" height="8"><ellipse/>', [2, -2], "circle"),
        ('<object x="4" y="4" width="8" height="4" gid="1">', [2, -0.5], "box"),
        ('<object x="4" y="4"><polygon points="0,0 8,0 0,8"/>', [1, -1], "polygon"),
        ('<object x="4" y="4"><polyline points="0,0 8,0 8,8"/>', [1, -1], "chain"),
    ],
)
def test_an_object_is_placed_and_shaped_as_in_tiled(tmp_path, tag, position, shape):
    named = tag.replace("<object", '<object name="It"') + properties(solid=True) + "</object>"
    found = load_map(tmp_path, objects(named)).get("/entities/It")
    assert found["Transform"]["position"] == pytest.approx(position, abs=1e-6)
    assert found["Collider"]["shape"] == shape


def test_an_object_overrides_its_template_which_overrides_its_tile(tmp_path):
    (tmp_path / "sheet.tsx").write_text(SHEET.format(f'<tile id="1" type="loot">{properties(a=1, b=1, c=1)}</tile>'))
    (tmp_path / "chest.tx").write_text(
        '<template><tileset firstgid="7" source="sheet.tsx"/>'
        f'<object name="Chest" gid="8" width="8" height="8">{properties(b=2.5, c=2.5)}</object></template>'
    )
    world = load_map(tmp_path, objects(f'<object id="1" template="chest.tx">{properties(c="own")}</object>'))
    chest = world.entity("Chest")
    assert (chest[sl.MapObject].type, chest[sl.MapObject].properties) == ("loot", {"a": 1, "b": 2.5, "c": "own"})
    assert (chest[sl.Sprite].region, chest[sl.Sprite].size) == ((4, 0, 4, 4), (2, 2))


def test_properties_add_components_and_refer_to_objects(tmp_path):
    hinge = (
        '<properties><property name="components.Joint.type" value="revolute"/>'
        '<property name="components.Joint.a" type="object" value="1"/></properties>'
    )
    door = properties(solid=True, components__Body__gravity_scale=0.5)
    world = load_map(
        tmp_path,
        objects(
            f'<object id="1" width="4" height="8">{door}</object><object id="2" name="Hinge" x="2">{hinge}</object>'
        ),
    )
    assert world.entity("Hinge")[sl.Joint].a[sl.Body].gravity_scale == 0.5
    assert world.entity("Hinge")[sl.Joint].anchor == (0.5, 0)


def test_a_tiles_own_shape_collides_and_a_solid_layer_fills_the_rest(tmp_path):
    slab = SHEET.format('<tile id="0"><objectgroup><object y="2" width="4" height="2"/></objectgroup></tile>')
    for inside, tops in (("", [-0.5, None]), (properties(solid=True), [-0.5, 0])):
        world = load_map(tmp_path, layer(inside=inside), slab)
        hits = [world.raycast((x, 1), (0, -1), 9) for x in (0.5, 1.5)]
        assert [hit and round(hit.point.y, 3) for hit in hits] == tops


def test_repeated_names_are_told_apart(tmp_path):
    world = load_map(tmp_path, layer() + objects('<object id="5" name="Ground"/><object id="6" name="#3"/>'))
    assert {"Ground", "Ground#5", "#3#6"} <= set(world.entity_names())


def test_a_scene_extends_a_map_and_a_level_change_crosses_to_one(tmp_path):
    write_map(tmp_path, layer(inside=properties(solid=True)))
    assert sl.World({"version": 1, "extends": "level.tmx"}, base_dir=tmp_path).tile_map("Ground").is_solid((0, 0))
    world = sl.World(base_dir=tmp_path)
    before = world.snapshot()
    world.load_scene("level.tmx")
    assert world.raycast((0.5, 1), (0, -1), 9).entity.name == "Ground"
    world.restore(before)
    assert world.raycast((0.5, 1), (0, -1), 9) is None


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal"])
def test_other_orientations_are_refused_by_name(tmp_path, orientation):
    with refused("E_SCENE_SCHEMA", orientation):
        load_map(tmp_path, layer(), keys=f'orientation="{orientation}"')


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (layer('<data encoding="csv">1,2,3</data>'), "E_SCENE_SCHEMA", "line 4.*expected 6 cells, not 3"),
        (layer('<data encoding="csv">1,2,x,4,5,6</data>'), "E_SCENE_SCHEMA", 'cell 2 is "x"'),
        (layer('<data encoding="csv">1,2,99,4,1,1</data>'), "E_SCENE_SCHEMA", "99"),
        (layer('<data encoding="base64">!!</data>'), "E_SCENE_SCHEMA", "not base64"),
        (layer(encoded(zlib.compress(PACKED)[:-6], "zlib")), "E_SCENE_SCHEMA", "cut short"),
        (layer(encoded(PACKED, "gzip")), "E_SCENE_SCHEMA", "damaged"),
        (layer(encoded(PACKED, "lzma")), "E_SCENE_SCHEMA", "lzma"),
        (layer(encoded(zlib.compress(bytes(10**7)), "zlib")), "E_LIMIT", "unpacks to more"),
        ("<layer>", "E_SCENE_SCHEMA", "line 5, column 3"),
        ('<tileset firstgid="9" source="gone.tsx"/>', "E_SCENE_IO", "gone.tsx"),
        (objects('<object template="level.tmx"/>'), "E_SCENE_SCHEMA", "expected a Tiled template"),
        (objects('<object x="nan"/>'), "E_SCENE_SCHEMA", "expected a number"),
        (objects('<object gid="77"/>'), "E_SCENE_SCHEMA", "77 is in none of the tilesets"),
        (objects(f"<object>{properties(components__Bdy__type='static')}</object>"), "E_SCENE_SCHEMA", '"Body"'),
        ("<group>" * 80, "E_LIMIT", "nested"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(tmp_path, body, code, words):
    with refused(code, words):
        load_map(tmp_path, body)


def test_a_small_file_cannot_ask_for_a_vast_one(tmp_path):
    file = write_map(tmp_path, layer())
    text = file.read_text()
    file.write_text('<!DOCTYPE map [<!ENTITY a "aaaa">]>' + text)
    with refused("E_LIMIT", "entities"):
        sl.World.load(file)
    file.write_text(text.replace('width="3" height="2"', 'width="100000" height="100000"'))
    with refused("E_LIMIT", "100,000 by 100,000"):
        sl.World.load(file)
    chunks = "".join(f'<chunk x="0" y="{y}" width="1" height="1">1</chunk>' for y in (0, 999_999))
    with refused("E_LIMIT", "1,000,000 rows"):
        load_map(tmp_path, layer(f'<data encoding="csv">{chunks}</data>'))


@pytest.mark.parametrize("order", [(1, 2), (2, 1), (2, 1, 3)])
def test_an_animated_object_is_drawn_in_its_turn(tmp_path, order):
    pictures = write_sheet(tmp_path)
    tileset = SHEET.format('<tile id="0"><animation><frame tileid="0" duration="100"/></animation></tile>')
    world = load_map(tmp_path, objects(*(f'<object gid="{gid}" x="0" y="4"/>' for gid in order)), tileset)
    assert (picture_of(world, 1, 1) == pictures[order[-1]]).all()


def test_layers_share_their_kinds_of_tile_yet_each_can_be_patched(tmp_path, monkeypatch):
    (tmp_path / "maps").mkdir()
    own = properties(components__TileMap__tiles__2__cost=7, solid=True)
    body = layer(keys='name="A"') + layer(inside=own, keys='name="B"') + layer(keys='name="C"')
    file = write_map(tmp_path / "maps", body, SHEET.format(f'<tile id="1">{properties(coins=3)}</tile>'))
    world, kind = sl.World(base_dir=tmp_path), {"properties": {"coins": 3}}
    world.instantiate(file, "M", components={"C": {"TileMap": {"tiles": {"2": {"cost": 9}}}}})
    kinds = [world.get(f"/entities/M.{name}/TileMap/tiles") for name in "ABC"]
    assert kinds == [{"2": kind}, {"2": kind | {"cost": 7}}, {"2": kind | {"cost": 9}}]
    assert {world.get(f"/entities/M.{name}/TileMap/tilesets/0/texture") for name in "ABC"} == {"maps/sheet.png"}

    made, palette = [], maps.Palette
    monkeypatch.setattr(maps, "Palette", lambda *given: made.append(given) or palette(*given))
    load_map(tmp_path, layer() + layer(inside=properties(solid=True)) + layer(inside=properties(one_way=True)))
    assert len(made) == 1
