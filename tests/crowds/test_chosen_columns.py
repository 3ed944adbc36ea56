"""Columns of some entities only."""

import numpy as np
import pytest
from crowds.crowd_support import Ant, line
from world.world_support import DISC, SQUARE, fails, future, unchanged

import sparklight as sl


def test_rows_follow_the_entities_however_they_are_given():
    world = line(5)
    ids = world.ids(Ant)[::-1]
    backward = world.query(Ant).by_position("-x")
    for entities in (ids, ids.tolist(), ids.astype(np.uint32), backward, [f"Ant{4 - i}" for i in range(5)]):
        assert world.column(sl.Transform, "position", entities)[:, 0].tolist() == [4, 3, 2, 1, 0]
    assert world.column(sl.Transform, "position", Ant).shape == (5, 2)
    assert world.column(Ant, "food", ids[[0, 0, 3]]).tolist() == [4, 4, 1]
    assert world.column(Ant, "food", []).shape == world.column(Ant, "food", np.array([])).shape == (0,)
    assert world.column(Ant, "food", range(1, 3)).tolist() == [1, 2]
    assert [each.name for each in world.entities(ids[:2])] == ["Ant4", "Ant3"]


@pytest.mark.parametrize(
    ("component", "field", "values"),
    [
        ("Transform", "position", [[0.1, -1e6], [3, 0]]),
        ("Transform", "rotation", [np.pi, -40]),
        ("Ant", "speed", [1e300, -0.0]),
        ("Ant", "food", [-5, 2**40]),
        ("Ant", "note", ["x", "y"]),
    ],
)
def test_a_write_equals_an_edit_of_each_and_replays(component, field, values, tmp_path):
    world, other, names = line(5), line(5), ["Ant3", "Ant1"]
    world.set_column(component, field, values, names)
    for name, value in zip(names, values, strict=True):
        other.set(f"/entities/{name}/{component}/{field}", value)
    assert future(world, 2) == future(other, 2)
    sl.save_snapshot(world, tmp_path / "a.snapshot")
    sl.verify_snapshot(tmp_path / "a.snapshot", components=[Ant])


def test_a_compound_has_a_row_for_each_collider():
    world = sl.World()
    world.spawn("A", {"Collider": DISC})
    world.spawn("B", {"Collider": [SQUARE, DISC]})
    world.set_column(sl.Collider, "radius", [0, 2], ["B"])
    assert world.column(sl.Collider, "radius", ["B", "A", "B"]).tolist() == [0, 2, 0.5, 0, 2]
    assert world.column(sl.Collider, "radius", sl.Collider).tolist() == [0.5, 0, 2]
    assert [each.name for each in world.entities(sl.Collider)] == ["A", "B"]


def test_a_components_live_list_chooses_entities():
    @sl.component
    class Squad:
        members: list[sl.Entity | None]

    world = sl.World(components=[Squad])
    ants = [world.spawn(None, [sl.Transform(position=(x, 0))]) for x in range(3)]
    members = world.spawn("Squad", [Squad(ants[:0:-1])])[Squad].members
    assert world.column(sl.Transform, "position", members).tolist() == [[2, 0], [1, 0]]
    assert world.spatial_grid(ants).counts(1, around=members).tolist() == [1, 2]


def test_a_bad_choice_changes_nothing():
    world = line(4)
    ids, stone = world.ids(Ant), world.ids(sl.Transform)[3]
    world.remove("Ant3")
    for entities, code, phrase in [
        (ids[2:], "E_PATH_NOT_FOUND", "in row 1"),
        (np.array([0, -1]), "E_PATH_NOT_FOUND", "-1"),
        ([0, stone], "E_PATH_NOT_FOUND", "has no Ant"),
        (ids[[1, 1]], "E_BAD_VALUE", "twice"),
        (ids[:3], "E_BAD_VALUE", "shape"),
        (ids[:2] > 0, "E_BAD_VALUE", "bool"),
        (line(2).query(Ant), "E_BAD_VALUE", "another world"),
        (7, "E_BAD_VALUE", "ids"),
    ]:
        with unchanged(world), fails(code, phrase):
            world.set_column(Ant, "food", [8, 9], entities)


def test_a_vast_array_is_refused_before_it_is_copied():
    world, vast = sl.World(), np.broadcast_to(0, (10**11, 2))
    world.spawn(None, [sl.Transform()])
    for code, call in (
        ("E_BAD_VALUE", lambda: world.set_column(sl.Transform, "position", vast)),
        ("E_LIMIT", lambda: world.column(sl.Transform, "position", vast[:, 0])),
        ("E_LIMIT", lambda: world.spatial_grid(sl.Transform).counts(1, vast)),
        ("E_LIMIT", lambda: sl.NavGrid(["."]).costs_at(vast)),
    ):
        with pytest.raises(sl.SparklightError, match=code):
            call()
