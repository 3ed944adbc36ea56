import shutil

import pytest
from PIL import Image
from world.world_support import DISC, fails, floor, future, level, save, thing, unchanged

import sparklight as sl


@sl.resource
class Score:
    points: int = 0


@pytest.fixture
def game(tmp_path):
    hero = thing("Hero", (0, 0.5), Body={}, Collider=DISC)
    leash = thing("Leash", Joint={"type": "distance", "a": "Hero", "b": "Dog"})
    cave = level(leash, thing("Dog", (2, 1), Body={}), thing("Hero", (9, 9)), resources={"Score": {"points": 7}})
    save(tmp_path / "game" / "levels" / "cave.scene.json", cave | {"background": "#123", "assets": "art"})
    return save(tmp_path / "game" / "main.scene.json", level(floor(), hero, thing("Sign"), camera={"zoom": 3}))


def door(path="levels/cave.scene.json", keep=("Hero",)):
    @sl.system
    def door(world):
        if world.pressed("go"):
            world.load_scene(path, keep)
            world.log(",".join(world.entity_names()))

    return door


def test_a_level_brings_its_settings_and_ties_its_joints_to_who_was_kept(game):
    world = sl.World.load(game, components=[Score])
    world.step(3)
    hero = world.entity("Hero")
    world.load_scene("levels\\cave.scene.json", keep=[hero])
    assert world.entity("Leash")[sl.Joint].a == hero
    assert [name for name in world.entity_names() if name != "Hero"] == ["Leash", "Dog"]
    assert (world.get("/camera/zoom"), world.get("/background"), world.resource(Score).points) == (20, "#112233", 0)
    assert world.drawing().assets == game.parent / "levels" / "art"
    world.step()
    assert sorted(event.kind for event in world.events()) == ["collision_end", "despawn", "despawn"]


def test_a_system_still_sees_the_old_level_and_its_step_reports_the_removals(game):
    world = sl.World.load(game, systems=[door()])
    world.set_action("go", 1)
    world.step()
    assert world.events("log")[0].message == "Floor,Hero,Sign"
    assert [event.target for event in world.events("despawn")] == ["Floor", "Sign"]
    assert world.get("/scene") == "levels/cave.scene.json"


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({"units_per_meter": 32}, "/units_per_meter"),
        ({"step_hz": 30}, "/step_hz"),
        ({"scripts": ["other.py"]}, "/scripts"),
        ({"entities": [thing("Hero", Body={"x": 1})]}, "/entities/0/components/Body/x"),
    ],
)
def test_a_bad_level_is_refused_at_the_call_and_leaves_no_trace(game, keys, path):
    save(game.parent / "bad.scene.json", level() | keys)
    world, twin = sl.World.load(game), sl.World.load(game)
    assert future(world, 5) == future(twin, 5)
    with unchanged(world), fails("E_SCENE_SCHEMA", path=path):
        world.load_scene("bad.scene.json", keep=["Hero"])
    assert future(world) == future(twin)
    with fails("E_LIMIT"):
        world.set("/entities/Hero/Transform/position/0", 2e6)

    world = sl.World.load(game, systems=[door("bad.scene.json")])
    world.set_action("go", 1)
    with fails("E_SCRIPT", path=path):
        world.step()


def test_keeping_someone_who_is_not_there_is_refused(game):
    with fails("E_PATH_NOT_FOUND", '"Hero"'):
        sl.World.load(game).load_scene("levels/cave.scene.json", keep=["Herro"])


def test_a_moved_game_has_the_same_snapshots_and_finds_its_own_assets(game, tmp_path):
    moved = shutil.copytree(game.parent, tmp_path / "else where") / game.name
    worlds = [sl.World.load(path, systems=[door()]) for path in (game, moved)]
    for world in worlds:
        world.set_action("go", 1)
        world.step(2)
    assert bytes(worlds[0].snapshot()) == bytes(worlds[1].snapshot())
    assert worlds[1].drawing().assets == moved.parent / "levels" / "art"


def test_assets_given_to_load_serve_every_level(game, tmp_path):
    world = sl.World.load(game, assets=tmp_path)
    world.load_scene("levels/cave.scene.json", keep=["Hero"])
    assert world.drawing().assets == tmp_path


def test_a_level_finds_textures_beside_the_scene_that_it_extends(tmp_path):
    save(tmp_path / "base.scene.json", level(thing("Hero", Sprite={"texture": "hero.png"})))
    cave = save(tmp_path / "levels" / "cave.scene.json", level(extends="../base.scene.json"))
    for folder, shade in ((tmp_path, 10), (cave.parent, 20)):
        Image.new("L", (1, 1), shade).save(folder / "hero.png")
        assert sl.render_frame(sl.World.load(cave), 1, 1).pixels[0, 0, 0] == shade
    assert sl.render_frame(sl.World.load(cave, assets=tmp_path / "other"), 1, 1).warnings
