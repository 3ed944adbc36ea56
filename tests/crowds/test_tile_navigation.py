"""A* and flow fields on tile maps."""

import math
import random

import pytest
from crowds import path_oracle
from world.world_support import DISC, fails, thing, unchanged, world_of

# Each tile, with what a path pays for it.
TILES = {
    ".": ({}, 1),
    ",": ({"cost": 3}, 3),
    "#": ({"solid": True}, 0),
    "o": ({"collider": DISC}, 0),
    "~": ({"cost": 0}, 0),
    "D": ({"solid": True, "cost": 200}, 200),
    "-": ({"collider": {"one_way": True}}, 1),
    "!": ({"collider": {"sensor": True}}, 1),
}
COSTS = {" ": 1} | {key: cost for key, (_, cost) in TILES.items()}
FLIP_X = 1 << 31


def tile_map(rows, **fields):
    return {"rows": rows, "tiles": {key: {"color": "#fff"} | tile for key, (tile, _) in TILES.items()}, **fields}


def numbered(rows, dice, **fields):
    """The same map in numbers, with some tiles flipped."""
    numbers = {key: number for number, key in enumerate(COSTS)}
    tiles = {str(numbers[key]): tile for key, tile in tile_map(rows)["tiles"].items()}
    cells = [[numbers[key] and numbers[key] | dice.choice([0, FLIP_X]) for key in row] for row in rows]
    return {"rows": cells, "tiles": tiles, **fields}


def costs_of(rows):
    return [[COSTS[key] for key in row] for row in rows]


@pytest.mark.parametrize("seed", range(16))
def test_a_map_that_is_placed_turned_and_edited_agrees_with_the_oracle(seed):
    dice, diagonal = random.Random(seed), seed % 2 == 0
    width, height, size = dice.randint(2, 8), dice.randint(2, 6), [dice.uniform(0.2, 3), dice.uniform(0.2, 3)]
    rows = ["".join(dice.choices([*COSTS, *"....."], k=width)) for _ in range(height)]
    fields = tile_map(rows, cell_size=size) if seed % 4 < 2 else numbered(rows, dice, cell_size=size)
    pose = {"position": [dice.uniform(-9, 9), dice.uniform(-9, 9)], "rotation": dice.choice([0, math.pi / 2, -2.2])}
    world = world_of(thing("Map", Transform=pose, TileMap=fields))
    cells, tiles, costs = [(x, y) for y in range(height) for x in range(width)], world.tile_map("Map"), costs_of(rows)
    for _ in range(3):
        with unchanged(world):
            grid = world.nav_grid("Map", diagonal=diagonal)
            path_oracle.check(grid, costs, dice.sample(cells, 2), diagonal)
        assert all((grid.center(cell) - tiles.center(cell)).length() < 1e-9 for cell in cells)
        assert [grid.cell_at(tiles.center(cell)) for cell in cells] == cells
        (x, y), source = dice.sample(cells, 2)
        tiles[x, y], costs[y][x] = tiles[source], costs[source[1]][source[0]]


def test_a_grid_keeps_its_moment_and_a_new_one_follows_edits_and_restores():
    world = world_of(thing("Map", TileMap=tile_map(["...", "..."])))

    def cost(grid):
        return grid.flow_field(grid.center((2, 0))).distance(grid.center((0, 0)))

    before, old = world.snapshot(), world.nav_grid("Map")
    world.tile_map("Map")[1, 0] = "#"
    walled = world.clone()
    assert (cost(old), cost(world.nav_grid("Map"))) == (20, 40)
    world.set("/entities/Map/TileMap/solid", False)
    assert cost(world.nav_grid("Map")) == 20
    world.patch("/entities/Map/TileMap/tiles", {".": {"cost": 5}})
    world.set("/entities/Map/Transform/position", [7, 7])
    assert (cost(world.nav_grid("Map")), world.nav_grid("Map").center((0, 0))) == (60, (7.5, 6.5))
    world.restore(before)
    assert (cost(world.nav_grid("Map")), cost(walled.nav_grid("Map"))) == (20, 40)
    world.load_dump(walled.dump())
    assert cost(world.nav_grid("Map")) == 40


def test_layers_block_where_any_does_and_cost_what_the_dearest_does():
    layers = {"Ground": [",,.~", "...."], "Walls": ["# D ", " ,  "], "Props": ["    ", "   o"]}
    world = world_of(*(thing(name, TileMap=tile_map(rows)) for name, rows in layers.items()))
    path_oracle.check(world.nav_grid(*layers), [[0, 3, 200, 0], [1, 3, 1, 0]], [(2, 0)], True)
    world.tile_map("Walls")[0, 0] = None
    assert world.nav_grid("Walls", "Ground").costs.tolist() == [[3, 3, 200, 0], [1, 3, 1, 1]]


def test_what_is_no_map_or_does_not_fit_is_refused():
    world = world_of(
        thing("Map", TileMap=tile_map([".."])),
        thing("Tall", TileMap=tile_map(["..", ".."])),
        thing("Upright", TileMap=tile_map([".", "."])),
        thing("Moved", (1, 0), TileMap=tile_map([".."])),
        thing("Coarse", TileMap=tile_map([".."], cell_size=[2, 2])),
        thing("Empty", TileMap={}),
        thing("Stone", (0, 0)),
    )
    for other in ("Tall", "Upright", "Moved", "Coarse"):
        with fails("E_BAD_VALUE", "Map", other, "differ"):
            world.nav_grid("Map", other)
    with fails("E_BAD_VALUE", "Empty", "no cells"):
        world.nav_grid("Empty")
    for name in ("Stone", "Nobody"):
        with fails("E_PATH_NOT_FOUND", name):
            world.nav_grid(name)
    with fails("E_BAD_VALUE", "diagonal"):
        world.nav_grid("Map", diagonal="no")
