import numpy as np
import pytest
from world.world_support import DISC, SQUARE, fails, future, thing, unchanged, world_of

import sparklight as sl


@sl.component
class Cell:
    age: int = 0
    heat: float = 0.1
    note: str = ""


def build():
    return world_of(
        thing("A", (0, 0), Body={}, Collider=DISC, Cell={"note": "first"}),
        thing("B", (3, 0), Body={"type": "kinematic"}, Collider=[SQUARE, DISC], Cell={"age": 4}),
        thing("Loose", Joint={"type": "revolute", "a": "A"}),
        thing("Sprung", Joint={"type": "revolute", "a": "A", "b": "B", "spring": {"hertz": 2, "target": 1}}),
        components=[Cell],
    )


@pytest.fixture
def world():
    return build()


def test_a_column_has_its_fields_type_and_is_a_copy(world):
    columns = [world.column(Cell, "age"), world.column(Cell, "heat"), world.column("Body", "velocity")]
    assert [(each.dtype, each.shape) for each in columns] == [("int64", (2,)), ("float64", (2,)), ("float32", (2, 2))]
    with unchanged(world):
        columns[0][:] = 9
    assert world.column("Body", "type").tolist() == ["dynamic", "kinematic"]
    assert world.column("Joint", "b").tolist() == [None, "B"]
    assert sl.World().column("Transform", "position").shape == (0, 2)


def test_a_compound_has_a_row_for_each_collider(world):
    assert world.ids(sl.Collider).tolist() == [world.entity(name).id for name in "ABB"]
    world.set_column(sl.Collider, "radius", world.column(sl.Collider, "radius") * 2)
    assert world.column(sl.Collider, "radius").tolist() == [1, 0, 1]
    assert world.get("/entities/A/Body/mass") == pytest.approx(np.pi)


def test_nested_fields_are_columns_too(world):
    world.set_column("Joint", "spring.target", [0, -0.5])
    assert world.column("Joint", "spring/target").tolist() == [0, -0.5]
    assert world.get("/entities/Loose/Joint/spring") is None


@pytest.mark.parametrize(
    ("component", "field", "values"),
    [
        ("Transform", "position", [[0, 1], [3, 0]]),
        ("Transform", "rotation", [7.0, 0.25]),
        ("Body", "velocity", [[1, 2], [0, 0]]),
        ("Body", "fixed_rotation", [True, False]),
        ("Body", "type", ["static", "dynamic"]),
        ("Cell", "age", [2.0, 3.0]),
        ("Cell", "note", ["x", "y"]),
    ],
)
def test_a_column_edit_equals_an_edit_of_each_row(world, component, field, values):
    other = build()
    world.set_column(component, field, np.array(values))
    for name, value in zip("AB", values, strict=True):
        other.set(f"/entities/{name}/{component}/{field}", value)
    assert future(world) == future(other)


@pytest.mark.parametrize(
    ("component", "field", "values", "code"),
    [
        ("Body", "mass", [1, 1], "E_BAD_VALUE"),
        ("Body", "velocity", [1, 1], "E_BAD_VALUE"),
        ("Body", "velocity", [[1, 1], [1]], "E_BAD_VALUE"),
        ("Body", "linear_damping", [1, -1], "E_BAD_VALUE"),
        ("Body", "torque", [True, False], "E_BAD_VALUE"),
        ("Body", "bullet", [1, 0], "E_BAD_VALUE"),
        ("Body", "type", ["static", "liquid"], "E_BAD_VALUE"),
        ("Body", "speed", [1, 1], "E_PATH_NOT_FOUND"),
        ("Transform", "position", [[1, 1], [1e7, 0]], "E_LIMIT"),
        ("Collider", "radius", [1, 1, 1], "E_BAD_VALUE"),
        ("Collider", "mask", [1, 1, -1], "E_BAD_VALUE"),
        ("Joint", "spring/target", [1, 1], "E_BAD_VALUE"),
        ("Cell", "age", [1, 1.5], "E_BAD_VALUE"),
        ("Cell", "age", [1, np.nan], "E_BAD_VALUE"),
        ("Cell", "age", [1, 2.0**63], "E_BAD_VALUE"),
        ("Cell", "note", ["x"], "E_BAD_VALUE"),
    ],
)
def test_a_bad_column_changes_nothing(world, component, field, values, code):
    with unchanged(world), fails(code):
        world.set_column(component, field, values)
