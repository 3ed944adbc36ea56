"""The UI as state: paths, typed access, dumps, snapshots and levels."""

import json
import pickle

import jsonschema
import pytest
from game.ui.ui_support import box, refusal, world_with

import sparklight as sl
from sparklight._state import packing
from sparklight.game.ui.face import Node
from sparklight.game.ui.layouts import NODE
from sparklight.world.schema import scene_schema

HUD = box("Hud", None, None, {"name": "Score", "text": "0"}, {"value": 0.5}, box("Inner", 5, 5, {"text": "deep"}))
START = {"name": "Start", "text": "Start", "action": "start"}


def names(nodes):
    return [each["name"] for each in nodes]


def test_a_node_is_reached_by_its_name_or_its_place():
    world = world_with(HUD, START)
    assert world.get("/ui/Score") == world.get("/ui/0/children/0") == world.get("/ui")[0]["children"][0]
    assert [each["type"] for each in world.get("/ui/Hud/children")] == ["text", "bar", "box"]
    assert (world.get("/ui/Inner/children/0/text"), world.get("/ui/1/padding/1")) == ("deep", 6)
    assert sl.World().get("/ui") is None


def test_paths_set_patch_add_and_remove():
    world = world_with(HUD, START)
    world.set("/ui/Score/text", "12")
    world.set("/ui/Hud/children/-", {"name": "Last"})
    world.set("/ui/Toast", {"text": "Saved"})
    world.patch("/ui", {"Inner": None, "Start": {"size": 20, "padding": [1, 2]}})
    world.remove("/ui/Hud/children/1")
    assert names(world.get("/ui")) == ["Hud", "Start", "Toast"]
    assert names(world.get("/ui/Hud/children")) == ["Score", "Last"]
    assert (world.get("/ui/Score/text"), world.get("/ui/Start/padding")) == ("12", [1, 2, 1, 2])
    world.patch("/ui/Start", {"size": None})
    world.remove("/ui/Start/padding")
    assert world.get("/ui/Start") == world_with(START).get("/ui/Start")


def test_the_hash_is_of_the_tree_and_not_of_its_history():
    world = world_with(START, box("Gone", 1, 1, {"text": "x"}))
    world.hash()
    world.set("/ui/Gone", HUD)
    world.set("/ui/Score/outline", "#123")
    world.set("/ui/Score/outline", None)
    world.remove("/ui/Start")
    assert world.hash() == world_with(HUD).hash()
    world.set("/ui", world.get("/ui"))
    assert world.hash() == world_with(HUD).hash()
    world.remove("/ui")
    assert world.hash() == world_with().hash()


def test_a_change_of_type_keeps_the_fields_that_both_have():
    world = world_with(START)
    world.set("/ui/Start/type", "text")
    assert world.get("/ui/Start/text") == "Start" and "action" not in world.get("/ui/Start")


def test_a_name_is_found_however_its_accents_are_saved():
    world = world_with({"name": "Vie\u0301/s", "text": "3"})
    world.ui["Vié/s"].text = "2"
    assert world.get("/ui/Vié~1s/text") == "2"


@pytest.mark.parametrize(
    ("path", "value", "code", "where"),
    [
        ("/ui/Score/text", 12, "E_BAD_VALUE", "/ui/Score/text"),
        ("/ui/Score/text", "x" * 10_001, "E_LIMIT", "/ui/Score/text"),
        ("/ui/Score/size", 0, "E_BAD_VALUE", "/ui/Score/size"),
        ("/ui/Score/action", "go", "E_BAD_VALUE", "/ui/Score/action"),
        ("/ui/Score/name", "Start", "E_BAD_VALUE", "/ui/Score/name"),
        ("/ui/Score/name", "7", "E_BAD_VALUE", "/ui/Score/name"),
        ("/ui/Score/rect", [0, 0, 1, 1], "E_BAD_VALUE", "/ui/Score/rect"),
        ("/ui/Score/txt", "a", "E_PATH_NOT_FOUND", "/ui/Score/txt"),
        ("/ui/Scoer/text", "a", "E_PATH_NOT_FOUND", "/ui/Scoer"),
        ("/ui/Score/children/-", {}, "E_PATH_NOT_FOUND", "/ui/Score/children"),
        ("/ui/Hud/type", "text", "E_BAD_VALUE", "/ui/Hud/type"),
        ("/ui/Hud/padding", [1, 2, 3], "E_BAD_VALUE", "/ui/Hud/padding"),
        ("/ui/Start/action", "ui_accept", "E_BAD_VALUE", "/ui/Start/action"),
        ("/ui/Hud/children", [{}, START], "E_BAD_VALUE", "/ui/Hud/children/1/name"),
        ("/ui/-", {"text": "a", "children": [{}]}, "E_BAD_VALUE", "/ui/-/children"),
        ("/ui/2", {}, "E_PATH_NOT_FOUND", "/ui/2"),
        ("/ui", START, "E_BAD_VALUE", "/ui"),
        ("/ui", [{}] * 4097, "E_LIMIT", "/ui/4096"),
        ("/ui/Inner/children", [{}] * 4092, "E_LIMIT", "/ui/Inner/children"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_edit_names_its_path_and_changes_nothing(path, value, code, where):
    world = world_with(HUD, START)
    before = world.hash()
    assert refusal(world.set, path, value) == (code, where)
    assert world.hash() == before


def test_a_patch_of_several_nodes_applies_whole_or_not_at_all():
    world = world_with(HUD, START)
    assert refusal(world.patch, "/ui", {"Score": {"text": "9"}, "Start": {"size": -1}})[1] == "/ui/Start/size"
    assert world.ui["Score"].text == "0"


def test_a_scene_lists_every_problem():
    with pytest.raises(sl.SparklightError) as caught:
        world_with({"colour": "#fff", "children": [{"text": "a", "anchor": "centre"}]}, {"type": "button"})
    assert caught.value.code == "E_SCENE_SCHEMA"
    for part in ("/ui/0/colour", "/ui/0/children/0/anchor", 'did you mean "center"', "/ui/1/action"):
        assert part in caught.value.message


def test_a_tree_that_contains_itself_is_refused_at_once():
    node = {"children": []}
    node["children"] += [node, node]
    assert refusal(world_with().set, "/ui/-", node)[0] == "E_LIMIT"


def test_the_deepest_tree_survives_a_dump():
    node = {"name": "Core", "text": "x"}
    for _ in range(23):
        node = {"children": [node]}
    world, other = world_with(node), sl.World()
    other.load_dump(world.dump())
    assert other.ui["Core"].text == "x"
    assert refusal(world_with, {"children": [node]})[0] == "E_LIMIT"


def test_typed_access_has_every_field():
    assert [name for name in NODE.fields if name[0] != "_" and not hasattr(Node, name)] == []


def test_typed_access_builds_and_finds_nodes():
    world = world_with(HUD)
    row = world.ui["Inner"].add(direction="row")
    label = row.add({"text": "a"}, size=9)
    label.text = "b"
    assert (label.path, world.get(f"{label.path}/text"), label.size) == ("/ui/Inner/children/1/children/0", "b", 9)
    assert row.children == [label] and world.ui.add(START) == world.ui.children[1] == world.ui.get("Start")
    world.ui["Hud"].clear()
    assert "Score" not in world.ui and world.ui.get("Score") is None
    assert refusal(world.ui.__getitem__, "Score") == ("E_PATH_NOT_FOUND", "/ui/Score")
    assert refusal(getattr, label, "text")[0] == refusal(getattr, world.ui["Hud"], "text")[0] == "E_PATH_NOT_FOUND"
    with pytest.raises(AttributeError):
        world.ui["Start"].txt = "a"


@pytest.mark.parametrize(
    ("key", "value"),
    [("text", "é"), ("width", 3), ("width", None), ("padding", 2), ("outline", "#F80"), ("focused", True)],
)
def test_a_system_writes_what_a_path_would(key, value):
    @sl.system
    def write(world):
        setattr(world.ui["Start"], key, value)

    typed, by_path = world_with(START | {"width": 9}, systems=[write]), world_with(START | {"width": 9})
    typed.hash()
    typed.step()
    by_path.step()
    by_path.set(f"/ui/Start/{key}", value)
    assert typed.region_hashes()["ui"] == by_path.region_hashes()["ui"]


def test_typed_edits_between_steps_reach_the_journal(tmp_path):
    world = world_with(HUD)
    world.ui["Score"].text = "5"
    world.ui.add(START).offset = (1, 2)
    world.step()
    world.ui["Inner"].remove()
    sl.save_snapshot(world, tmp_path / "a.snapshot")
    sl.verify_snapshot(tmp_path / "a.snapshot")


def test_copies_have_the_same_tree_and_a_restore_takes_back_its_layout():
    world, other = world_with(HUD, START), sl.World()
    world.step()
    other.load_dump(json.loads(json.dumps(world.dump())))
    assert other.hash() == pickle.loads(pickle.dumps(world)).hash() == world.hash()
    assert not [each for each in world.dump()["not_saved"] if each.startswith("ui")]
    before, rect = world.snapshot(), world.ui["Inner"].rect
    world.ui["Score"].text = "a\nb"
    assert world.ui["Inner"].rect.y == rect.y + 20
    world.restore(before)
    assert world.ui["Inner"].rect == rect


@pytest.mark.parametrize(("row", "field", "value"), [(0, "_depth", 1), (2, "_depth", 2), (1, "size", 0xC3)])
def test_a_forged_snapshot_is_refused(row, field, value):
    world = world_with(HUD)
    state = packing.unpack(bytes(world.snapshot()))
    rows = bytearray(state.rows["ui"])
    rows[row * NODE.row_size + NODE.offsets[field] + NODE.fields[field].width - 1] = value
    forged = state._replace(rows=state.rows | {"ui": bytes(rows)}).frozen(world._core.store.regions)
    snapshot = sl.Snapshot.from_bytes(packing.pack(forged, world._core.program.layouts, 0))
    assert refusal(world.restore, snapshot)[0] == "E_SNAPSHOT_FILE"


def test_a_level_brings_its_own_tree_but_for_what_is_kept(tmp_path):
    base = {"version": 1, "ui": [HUD | {"keep": True}, START]}
    for name, scene in {"base": base, "two": {"version": 1, "extends": "base.json"}, "bare": {"version": 1}}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(scene))
    world = sl.World.load(tmp_path / "base.json")
    world.patch("/ui", {"Score": {"text": "7"}, "Start": {"text": "Again"}, "Toast": {"keep": True}})
    world.load_scene("two.json")
    assert (world.ui["Score"].text, world.ui["Start"].text, "Toast" in world.ui) == ("7", "Start", False)
    world.load_scene("bare.json")
    assert world.get("/ui") is None


def test_the_editors_schema_takes_what_the_engine_takes():
    validator = jsonschema.Draft202012Validator(scene_schema())
    assert validator.is_valid({"version": 1, "ui": [*world_with(HUD, START).get("/ui"), {"padding": 3}]})
    assert not validator.is_valid({"version": 1, "ui": [{"children": [{"txt": "a"}]}]})
