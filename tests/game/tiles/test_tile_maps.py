from random import Random

import numpy as np
import pytest
from game.tiles.tiles_support import FLIP_DIAGONAL, FLIP_X, SIDE, as_drawn, level, picture_of, refused, write_sheet

import sparklight as sl

TILESETS = [{"texture": "sheet.png", "tile_size": [SIDE, SIDE], "columns": 2}]


def covered_cells(world):
    """Each cell as often as a box covers it."""
    cells = []
    for box in world.get("/entities/Level").get("Collider", []):
        (x, y), (width, height) = box["offset"], box["size"]
        left, top = round(x - width / 2), round(-y - height / 2)
        cells += [(left + column, top + row) for row in range(round(height)) for column in range(round(width))]
    return sorted(cells)


def crate(world, position, **body):
    collider = sl.Collider(shape="box", size=(0.8, 0.8), friction=0)
    return world.spawn("Crate", [sl.Transform(position=position), sl.Body(**body), collider])


@pytest.mark.parametrize("seed", range(6))
def test_merged_boxes_cover_each_solid_cell_once_through_edits_and_restores(seed):
    dice = Random(seed)
    rows = [[dice.choice("##.") for _ in range(9)] for _ in range(7)]
    world = level(["".join(row) for row in rows])
    tiles, start, at_first = world.tile_map("Level"), world.snapshot(), covered_cells(world)
    for _ in range(25):
        left, top, tile = dice.randrange(8), dice.randrange(6), dice.choice(["#", None])
        width, height = dice.randint(1, 2), dice.randint(1, 2)
        tiles.fill((left, top), (width, height), tile)
        for row in rows[top : top + height]:
            row[left : left + width] = [tile] * width
        assert covered_cells(world) == [(x, y) for x in range(9) for y in range(7) if rows[y][x] == "#"]
    world.restore(start)
    assert covered_cells(world) == sorted(tiles.find("#")) == at_first


def test_a_block_is_one_box_and_one_way_rows_stay_apart():
    assert len(level(["####"] * 3).get("/entities/Level/Collider")) == 1
    ledges = level(["===="] * 3, {"=": {"collider": {"one_way": True}}}).get("/entities/Level/Collider")
    assert [(box["size"], box["one_way"]) for box in ledges] == [([4, 1], True)] * 3


def test_a_box_slides_over_the_seams_of_tiles_that_cannot_merge():
    world = level(["ab" * 10], {"a": {"collider": {"friction": 0.1}}, "b": {"collider": {"friction": 0.2}}})
    assert len(world.get("/entities/Level/Collider")) == 20
    body = crate(world, (1, 0.4), velocity=(5, 0))[sl.Body]
    world.step(150)
    assert tuple(body.velocity) == pytest.approx((5, 0), abs=0.01)


def test_a_sleeper_falls_when_its_tile_goes_and_not_for_a_change_of_look():
    world = level(["###", "..."], {"#": {"color": "#fff", "solid": True}, "*": {"color": "#0f0"}})
    resting = crate(world, (1.5, 0.4))
    world.step(90)
    world.tile_map("Level")[1, 1] = "*"
    assert not resting[sl.Body].awake
    world.tile_map("Level")[1, 0] = None
    world.step(60)
    assert resting[sl.Transform].position.y < -2


def test_a_slope_flips_with_its_tile():
    slope = {"collider": {"shape": "polygon", "points": [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]}}
    world = level([[1, 1 | FLIP_X]], {"1": slope})
    heights = [world.raycast((x, 1), (0, -1), 5).point.y for x in (0.25, 0.75, 1.25, 1.75)]
    assert heights == pytest.approx([-0.75, -0.25, -0.25, -0.75], abs=1e-3)


def test_every_flip_draws_as_in_tiled(tmp_path):
    rows = [[(1 + column % 4) | column * FLIP_DIAGONAL for column in range(8)], [0, 4] * 4]
    pictures, world = write_sheet(tmp_path), level(rows, {}, tmp_path, tilesets=TILESETS)
    assert np.array_equal(picture_of(world, 8, 2), as_drawn(pictures, rows))


@pytest.mark.parametrize("seed", range(4))
def test_no_seam_shows_at_any_zoom_or_turn(seed):
    dice = Random(seed)
    world = level(["#" * 200] * 200, cell_size=[0.1, 0.1])
    world.patch("/entities/Level/Transform", {"position": [dice.uniform(-900, 900), 7.3], "rotation": seed * 0.4})
    for _ in range(10):
        camera = {"position": list(world.tile_map("Level").center((100, 100))), "zoom": dice.uniform(20, 90)}
        assert sl.render_frame(world, 160, 90, camera=camera).pixels.min() == 255


def test_an_animated_tile_follows_the_clock_and_writes_nothing(tmp_path):
    pictures = write_sheet(tmp_path)
    world = level([[1]], {"1": {"frames": [2, 3], "durations": [0.1, 0.2]}}, tmp_path, tilesets=TILESETS)
    for frames, shown in ((1, 2), (8, 3), (12, 2)):
        world.step(frames)
        assert np.array_equal(picture_of(world, 1, 1), pictures[shown])
    assert world.get("/entities/Level/TileMap/rows") == [[1]]


def test_cells_follow_the_entity():
    world = level(["..", ".#"], cell_size=[2, 1])
    world.patch("/entities/Level/Transform", {"position": [10, 5], "rotation": np.pi / 2})
    tiles = world.tile_map("Level")
    assert tuple(tiles.center((1, 1))) == pytest.approx((11.5, 8))
    assert tiles.cell_at((11.5, 8)) == (1, 1) and tiles.is_solid((1, 1)) and tiles[-1, 9] is None
    assert world.raycast((11.5, 20), (0, -1), 30).point.y == pytest.approx(9, abs=1e-3)


def test_edits_in_a_system_survive_snapshot_bytes_dumps_and_a_replay(tmp_path):
    (tmp_path / "dig.py").write_text(
        "import sparklight as sl\n@sl.system(every=10)\ndef dig(world):\n"
        "    world.tile_map('Level')[world.frame // 10 % 5, 0] = None\n"
    )
    (scene := tmp_path / "main.scene.json").write_text(
        '{"version": 1, "scripts": ["dig.py"], "entities": [{"name": "Level", "components":'
        '{"TileMap": {"rows": ["#####", "#####"], "tiles": {"#": {"solid": true}}}}}]}'
    )
    world, restored, loaded = (sl.World.load(scene) for _ in range(3))
    with sl.record(world, tmp_path / "dig.replay"):
        crate(world, (2.5, 0.5))
        world.step(15)
        world.tile_map("Level")[4, 1] = None
        restored.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
        loaded.load_dump(world.dump())
        assert covered_cells(loaded) == covered_cells(world)
        world.step(60)
    restored.step(60)
    assert restored.hash() == world.hash() == sl.verify_replay(tmp_path / "dig.replay").hash
    assert world.entity("Crate")[sl.Transform].position.y == pytest.approx(-0.6, abs=0.02)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda world: world.tile_map("Level").fill((1, 0), (2, 1), "#"), "outside the map"),
        (lambda world: world.tile_map("Level").fill((0, 0), (1, 1), "?"), r'"\?"'),
        (lambda world: world.tile_map("Level").fill((0, 0), (1, 1), 3), "one character"),
        (lambda world: world.tile_map("Level").fill((0.5, 0), (1, 1), "#"), "cell"),
        (lambda world: world.set("/entities/Level/TileMap/rows/0", "#?"), "column 1"),
        (lambda world: world.set("/entities/Level/TileMap/rows", ["#", [1]]), "rows"),
        (lambda world: world.set("/entities/Level/Collider/0/friction", 2), "makes its entity's Collider"),
        (lambda world: world.set("/entities/Level/TileMap/cell_size", [0, 1]), "cell_size"),
    ],
)
def test_a_bad_edit_changes_nothing(edit, words):
    world = level(["#."])
    before = world.hash()
    with refused("E_BAD_VALUE", words):
        edit(world)
    assert world.hash() == before


def test_limits():
    with refused("E_LIMIT", "16,777,216"):
        level(["#" * 5000] + [""] * 5000)
    with refused("E_LIMIT", "262,144 rows"):
        level(["#"] * 262_145)
    with refused("E_LIMIT", "250,000 colliders"):
        level(["#." * 400, ".#" * 400] * 400)
