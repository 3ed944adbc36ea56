"""Entities that ride on others, in both dimensions, against poses worked out in float64."""

import random
import struct

import numpy as np
import pytest
from world.test_snapshots import forged
from world.world_support import damaged_yet_taken, fails, future, level, save, thing, unchanged, world_of

import sparklight as sl

Z = (0, 0, 1)


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def kit(request):
    return Kit(request.param)


class Kit:
    """Writes a scene in the xy plane for either number of dimensions."""

    def __init__(self, dimensions):
        self.dimensions = dimensions

    def at(self, x, y, z=0):
        return [x, y, z][: self.dimensions]

    def turn(self, angle, axis=Z):
        return angle if self.dimensions == 2 else list(sl.Quat.from_axis_angle(axis, angle))

    def spin(self, speed):
        return speed if self.dimensions == 2 else [0.3 * speed, -0.5 * speed, speed]

    def box(self, width=1, height=1, **fields):
        return {"shape": "box", "size": self.at(width, height, width), **fields}

    def world(self, *entities, **keys):
        return world_of(*entities, dimensions=self.dimensions, **keys)

    def floor(self):
        return thing("Floor", self.at(0, -0.5), Collider=self.box(50))

    def child(self, name, parent, x=0, y=0, **components):
        return thing(name, Parent={"entity": parent, "position": self.at(x, y)}, **components)


def pose(view):
    turn = view.rotation if isinstance(view.rotation, sl.Quat) else sl.Quat.from_axis_angle(Z, view.rotation)
    return sl.Vec3(*view.position), turn


def assert_in_line(world):
    for _, local, own in world.query(sl.Parent, sl.Transform):
        (origin, frame), (offset, turn) = pose(local.entity[sl.Transform]), pose(local)
        assert (origin + frame * offset - pose(own)[0]).length() < 1e-4
        assert ((frame * turn).inverse() * pose(own)[1]).to_axis_angle()[1] < 1e-5


def place(world, name, component="Transform"):
    return pytest.approx(world.get(f"/entities/{name}/{component}/position"), abs=1e-5)


def test_children_follow_a_tumbling_body_before_the_systems_after_physics(kit):
    body = {"velocity": kit.at(3, 8, 1), "angular_velocity": kit.spin(5)}
    hand = thing("Hand", Parent={"entity": "Arm", "position": kit.at(0, 1, 2), "rotation": kit.turn(3, (1, 2, 3))})
    arm = thing("Arm", Parent={"entity": "Hero", "position": kit.at(2, 0), "rotation": kit.turn(1)})
    hero = thing("Hero", kit.at(1, 1), Body=body, Collider=kit.box())
    world = kit.world(hand, arm, hero, systems=[sl.system(assert_in_line, after_physics=True)])
    assert_in_line(world)
    local = world.get("/entities/Hand/Parent")
    world.step(90)
    assert world.get("/entities/Hand/Parent") == local
    assert world.get("/entities/Hero/Transform/position/0") > 5


def test_which_pose_stands_depends_on_what_is_given(kit):
    base = thing("Base", Transform={"position": kit.at(10, 0), "rotation": kit.turn(np.pi / 2)})
    world = kit.world(
        thing("Local", Parent={"entity": "Base", "position": kit.at(1, 0)}),
        thing("Both", kit.at(7, 7), Parent={"entity": "Base", "position": kit.at(1, 0)}),
        thing("World", kit.at(10, 3), Parent={"entity": "Base"}),
        thing("Neither", Parent={"entity": "Base"}),
        base,
    )
    assert place(world, "Local") == kit.at(10, 1) and place(world, "Both") == kit.at(10, 1)
    assert place(world, "World") == kit.at(10, 3) and place(world, "World", "Parent") == kit.at(3, 0)
    assert place(world, "Neither") == kit.at(10, 0)
    assert world.get("/entities/Local/Parent/rotation") == kit.turn(0)
    assert_in_line(world)


def test_writing_one_pose_changes_the_other_and_the_descendants_at_once(kit):
    world = kit.world(
        thing("A", kit.at(1, 0)), kit.child("B", "A", 1), kit.child("C", "B", 1), thing("D", kit.at(0, 9))
    )
    world.entity("A")[sl.Transform].rotation = kit.turn(np.pi / 2)
    assert place(world, "C") == kit.at(1, 2)
    turn = world.get("/entities/B/Parent/rotation")
    world.set("/entities/B/Transform/position/1", 5)
    assert place(world, "B", "Parent") == kit.at(5, 0) and place(world, "C") == kit.at(1, 6)
    assert world.get("/entities/B/Parent/rotation") == turn
    world.entity("B")[sl.Parent].position = kit.at(2, 0)
    assert place(world, "C") == kit.at(1, 3)
    world.entity("B")[sl.Parent].entity = "D"
    assert place(world, "C") == kit.at(3, 9)
    world.entity("B")[sl.Parent] = sl.Parent(entity="A")
    assert place(world, "C") == kit.at(3, 9)
    assert_in_line(world)
    world.remove("/entities/B/Parent")
    world.set("/entities/A/Transform/position/0", 50)
    assert place(world, "C") == kit.at(3, 9)


def test_writing_back_what_was_read_changes_nothing(kit):
    world = kit.world(thing("A", Body={"angular_velocity": kit.spin(2)}), kit.child("B", "A", 0.3, 0.7))
    world.step(7)
    world.set("/entities/B/Transform/position/0", 0.123)
    with unchanged(world):
        world.set("/entities/B", world.get("/entities/B"))
        for component in ("Parent", "Transform"):
            for field in ("position", "rotation"):
                world.set_column(component, field, world.column(component, field))


def test_a_column_moves_the_rows_that_it_changes_and_the_rest_follow(kit):
    world = kit.world(
        kit.child("C", "B", 1), kit.child("B", "A", 1), thing("A", kit.at(0, 0)), kit.child("D", "A", 0, 1)
    )
    positions = world.column(sl.Transform, "position")
    positions[[0, 2]] = kit.at(9, 9), kit.at(5, 0)
    world.set_column(sl.Transform, "position", positions)
    assert world.column(sl.Transform, "position")[:, :2].tolist() == [[9, 9], [6, 0], [5, 0], [5, 1]]
    world.set_column(sl.Transform, "rotation", [kit.turn(np.pi / 2)] * 4)
    assert place(world, "B") == kit.at(5, 1)
    assert_in_line(world)
    world.set_column(sl.Parent, "position", [kit.at(2, 0)] * 3)
    assert place(world, "C") == kit.at(5, 4)


def sensed(world, frames):
    events = [each for _ in range(frames) for each in world.step() or world.events(None, "Feeler")]
    return [(each.kind, each.other("Feeler").name, each.frame) for each in events if each.kind.startswith("sensor")]


def test_a_childs_sensor_meets_static_colliders_as_its_bodys_own_would(kit):
    others = [
        thing("Wall", kit.at(3, 0), Collider=kit.box()),
        thing("Coin", kit.at(6, 0), Collider=kit.box(sensor=True)),
        thing("Hidden", kit.at(6, 0), Collider=kit.box(mask=2)),
    ]
    body, sensor = {"type": "kinematic", "velocity": kit.at(6.1, 0)}, kit.box(sensor=True)
    riders = [kit.child("Feeler", "Cart", Collider=sensor), kit.child("Sibling", "Cart", Collider=sensor)]
    ridden = sensed(kit.world(thing("Cart", Body=body), *riders, *others), 90)
    own = sensed(kit.world(thing("Feeler", Body=body, Collider=sensor), *others), 90)
    assert [each[:2] for each in ridden] == [each[:2] for each in own] and len(own) == 4
    assert [each[2] for each in ridden] == pytest.approx([each[2] for each in own], abs=1)


def test_a_resting_childs_sensor_follows_edits_and_restores(kit):
    feeler = kit.child("Feeler", "Cart", Collider=kit.box(sensor=True))
    world = kit.world(thing("Cart", Body={"gravity_scale": 0}), feeler)
    world.step(90)

    def after(edit, *arguments):
        edit(*arguments)
        twin = kit.world(thing("Cart", Body={}), feeler)
        twin.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
        kinds = [each[0] for each in sensed(world, 3)]
        assert future(twin, 3)[-1] == world.hash()
        return kinds

    assert after(world.spawn, "Wall", {"Collider": kit.box()}) == ["sensor_enter"]
    assert after(world.set, "/entities/Wall/Collider/friction", 0.1) == []
    assert after(world.set, "/entities/Wall/Transform/position/0", 5) == ["sensor_exit"]
    assert after(world.set, "/entities/Feeler/Parent/position/0", 5) == ["sensor_enter"]
    assert after(world.set, "/entities/Cart/Body/type", "static") == ["sensor_exit"]
    assert after(world.set, "/entities/Cart/Body/type", "kinematic") == ["sensor_enter"]
    assert after(world.remove, "/entities/Feeler/Parent") == ["sensor_exit"]


def test_a_childs_sensor_finds_sleepers_and_never_its_own_carrier(kit):
    cart = thing("Cart", kit.at(-6, 0.6), Body={"type": "kinematic"}, Collider=kit.box(0.5, 0.5))
    feeler = kit.child("Feeler", "Cart", 1, Collider=kit.box(3, 0.2, sensor=True))
    world = kit.world(kit.floor(), cart, feeler, thing("Crate", kit.at(0, 0.5), Body={}, Collider=kit.box()))
    world.step(90)
    assert not world.get("/entities/Crate/Body/awake")
    world.set("/entities/Cart/Body/velocity/0", 3)
    met = [
        (world.frame, each.other("Feeler").name)
        for _ in range(80)
        for each in world.step() or world.events(None, "Feeler")
    ]
    assert [name for _, name in met] == ["Crate"]
    assert met[0][0] == pytest.approx(90 + 60, abs=2)


def test_a_solid_child_does_not_push_its_carrier_until_it_leaves_it(kit):
    hero = thing("Hero", kit.at(0, 0), Body={}, Collider=kit.box())
    world = kit.world(
        hero, kit.child("Arm", "Hero"), kit.child("Shield", "Arm", 0.5, Collider=kit.box()), gravity=kit.at(0, 0)
    )
    world.step(5)
    attached = world.snapshot()
    world.step(5)
    assert world.get("/entities/Hero/Transform/position") == kit.at(0, 0)
    world.remove("/entities/Arm/Parent")
    free, expected = world.snapshot(), future(world)
    assert world.get("/entities/Hero/Transform/position/0") < -0.4
    world.restore(attached)
    world.step(5)
    assert world.get("/entities/Hero/Transform/position") == kit.at(0, 0)
    world.restore(free)
    assert future(world) == expected
    world.restore(free)
    world.step(2)
    world.set("/entities/Arm/Parent", {"entity": "Hero"})
    assert [event.kind for event in world.pending_events()] == ["collision_end"]


def test_a_character_walks_through_what_it_carries(kit):
    hero = thing("Hero", kit.at(0, 0.51), Character={"velocity": kit.at(2, 0)}, Collider=kit.box())
    world = kit.world(kit.floor(), hero, kit.child("Shield", "Hero", 1.01, 0.1, Collider=kit.box()))
    world.step(60)
    assert world.get("/entities/Shield/Transform/position/0") == pytest.approx(3.01, abs=0.02)


def test_a_pile_with_sensors_on_it_falls_asleep_and_is_then_not_written(kit):
    crates = [thing(f"C{i}", kit.at(0.03 * i, 0.5 + 1.05 * i), Body={}, Collider=kit.box()) for i in range(4)]
    auras = [kit.child(f"A{i}", f"C{i}", Collider=kit.box(3, 3, sensor=True)) for i in range(4)]
    world = kit.world(kit.floor(), *crates, *auras)
    world.step(180)
    assert not world.column(sl.Body, "awake").any()
    before = world.snapshot()._frozen.blobs
    world.step(5)
    after = world.snapshot()._frozen.blobs
    assert before["Transform"] is after["Transform"] and before["Parent"] is after["Parent"]


def test_removing_an_entity_removes_what_rides_on_it(kit):
    rope = thing("Rope", Joint={"type": "distance", "a": "C", "b": "Ball"})
    ball = thing("Ball", kit.at(0, -2), Body={})
    world = kit.world(
        kit.child("C", "B"), thing("A", kit.at(0, 0)), kit.child("B", "A"), kit.child("D", "A"), ball, rope
    )
    world.remove("B")
    assert [event.target for event in world.pending_events() if event.kind == "despawn"] == ["B", "Rope", "C"]
    world.spawn("New", {"Transform": {}})
    world.set("/entities/A/Transform/position/0", 4)
    assert world.column(sl.Transform, "position")[:, 0].tolist() == [0, 4, 4, 0]


def test_a_level_keeps_only_what_is_listed(kit, tmp_path):
    first = [thing("Hero", kit.at(1, 0)), kit.child("Hat", "Hero", 0, 1), kit.child("Cape", "Hero")]
    first += [thing("Boat", kit.at(5, 0)), kit.child("Oar", "Boat", 1)]
    second = [kit.child("Pet", "Hero", 2), thing("Hero", kit.at(9, 9)), kit.child("Hat", "Pet")]
    save(tmp_path / "two.json", level(*second, dimensions=kit.dimensions))
    world = sl.World.load(save(tmp_path / "one.json", level(*first, dimensions=kit.dimensions)))
    world.load_scene("two.json", keep=["Hero", "Hat", "Oar"])
    assert sorted(world.entity_names()) == ["Hat", "Hero", "Oar", "Pet"]
    assert world.get("/entities/Hat/Parent/entity") == "Hero" and sl.Parent not in world.entity("Oar")
    assert place(world, "Oar") == kit.at(6, 0) and place(world, "Pet") == kit.at(3, 0)


AT = "/entities/0/components"


@pytest.mark.parametrize(
    ("entities", "path", "words"),
    [
        ([thing("A", Parent={"entity": "A"})], f"{AT}/Parent/entity", "its own parent"),
        (
            [thing(a, Parent={"entity": b}) for a, b in ("AB", "BC", "CA", "DA")],
            f"{AT}/Parent/entity",
            '"A" on "B" on "C" on "A"',
        ),
        ([thing("A", Parent={"entity": "Bob"})], f"{AT}/Parent/entity", "no entity"),
        ([thing("A", Parent={"entity": None})], f"{AT}/Parent/entity", "must name an entity"),
        ([thing("A", Parent={})], f"{AT}/Parent/entity", "required"),
        ([thing("A", Parent="B")], f"{AT}/Parent", "expected an object"),
        ([thing("A", Parent={"entity": "B"}), thing("B")], f"{AT}/Parent/entity", "no Transform"),
        ([thing("A", Parent={"entity": "B"}, Body={}), thing("B", Body={})], f"{AT}/Parent", "weld"),
        ([thing("A", Parent={"entity": "B"}, Character={}), thing("B", Body={})], f"{AT}/Parent", "a Character"),
        ([thing("A", Transform={"parent": "B"}), thing("B", Body={})], f"{AT}/Transform/parent", "a Parent component"),
        (
            [thing("A", Body={"x": 1}), thing("B", Parent={"entity": "A"}), thing("C", Parent={"entity": "B"})],
            f"{AT}/Body/x",
            "unknown",
        ),
    ],
)
def test_a_bad_family_in_a_scene_is_one_problem_at_its_path(kit, entities, path, words):
    with fails("E_SCENE_SCHEMA", words, path=path) as caught:
        kit.world(*entities)
    assert "problems" not in caught.value.message


@pytest.mark.parametrize(
    ("path", "value", "fault", "words"),
    [
        ("/entities/A/Parent", {"entity": "C"}, "/entities/A/Parent/entity", "cycle"),
        ("/entities/B/Parent/entity", "C", None, "cycle"),
        ("/entities/B/Parent/entity", "B", None, "its own parent"),
        ("/entities/B/Body", {}, None, "cannot have a Body"),
        ("/entities/B/Character", {}, None, "cannot have a Character"),
        ("/entities/Ball/Parent", {"entity": "A"}, None, "cannot have a Body"),
        ("/entities/A", {}, "/entities/A/Transform", '"B" rides on this entity'),
        ("/entities/B/Transform/parent", "A", None, "a Parent component"),
    ],
)
def test_a_bad_edit_of_a_family_changes_nothing(kit, path, value, fault, words):
    world = kit.world(thing("A", kit.at(0, 0)), kit.child("B", "A"), kit.child("C", "B"), thing("Ball", Body={}))
    with unchanged(world), fails("E_BAD_VALUE", words, path=fault or path):
        world.set(path, value)


def test_a_chain_may_be_very_deep(kit):
    links = [kit.child(f"L{i}", f"L{i - 1}", 1) for i in range(20_000, 0, -1)]
    world = kit.world(*links, thing("L0", Body={"type": "kinematic", "velocity": kit.at(0, 60)}))
    world.step(2)
    world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    world.set_column(sl.Parent, "position", 2 * world.column(sl.Parent, "position"))
    assert place(world, "L20000") == kit.at(40_000, 2)
    with fails("E_BAD_VALUE", "cycle"):
        world.set("/entities/L1/Parent/entity", "L20000")
    world.remove("L0")
    assert world.entity_names() == []


@pytest.mark.parametrize(
    ("field", "value"), [("entity", 3), ("entity", 2), ("entity", 0), ("entity", 99), ("entity", 4)]
)
def test_a_forged_family_is_refused(kit, field, value):
    world = kit.world(thing("A", kit.at(0, 0)), kit.child("B", "A"), kit.child("C", "B"), thing("Bare"))
    with unchanged(world), fails("E_SNAPSHOT_FILE", "parent 0"):
        world.restore(forged(world, "Parent", 0, field, struct.pack("<Q", value)))


def test_random_damage_to_a_family_is_refused_or_harmless(kit):
    crate = thing("A", kit.at(0, 0.6), Body={"angular_velocity": kit.spin(3)}, Collider=kit.box())
    world = kit.world(kit.floor(), crate, kit.child("B", "A", 1), kit.child("C", "B", 1, Collider=kit.box()))
    world.step(15)
    for _ in damaged_yet_taken(world, ("Parent", "Transform", "Body"), (0, 1, 2, 3, 4, 0x7E, 0xFF), 400):
        world.step(3)
        assert np.isfinite(world.column(sl.Transform, "position")).all()
        assert np.isfinite(world.column(sl.Transform, "rotation")).all()


def test_a_script_may_have_a_parent_of_its_own():
    @sl.component
    class Parent:
        entity: str = ""

    world = world_of(thing("A", Parent={"entity": "A"}, Body={}), components=[Parent])
    assert world.entity("A")[Parent].entity == "A"


def meddle(world, kit, dice):
    """One random edit, which may be refused."""
    name, other = (f"E{dice.randrange(14)}" for _ in range(2))
    spot = kit.at(dice.uniform(-2, 2), dice.uniform(0, 2), dice.uniform(-1, 1))
    collider = kit.box(sensor=dice.random() < 0.5)
    edits = [
        lambda: world.spawn(name, {"Transform": {"position": spot}, "Body": {}, "Collider": kit.box()}),
        lambda: world.spawn(name, {"Parent": {"entity": other, "position": spot}, "Collider": collider}),
        lambda: world.patch(f"/entities/{name}", {"Body": None, "Parent": {"entity": other}}),
        lambda: world.patch(f"/entities/{name}", {"Body": {}, "Parent": None}),
        lambda: world.set(f"/entities/{name}/Transform/position", spot),
        lambda: world.set(
            f"/entities/{name}/Parent/rotation", kit.turn(dice.uniform(-4, 4), spot + [1] * (3 - len(spot)))
        ),
        lambda: world.remove(name) if dice.random() < 0.3 else None,
    ]
    try:
        dice.choice(edits)()
    except sl.SparklightError as error:
        assert error.code in ("E_BAD_VALUE", "E_PATH_NOT_FOUND")


@pytest.mark.parametrize("seed", range(4))
def test_families_are_exact_through_rollback_bytes_and_dropped_caches(kit, seed):
    def play(world, first, end):
        for frame in range(first, end):
            meddle(world, kit, random.Random(f"{seed}/{frame}"))
            world.step()

    plain, shaken, most = kit.world(kit.floor()), kit.world(kit.floor()), 0
    for frame in range(0, 300, 5):
        start = shaken.snapshot()
        play(shaken, frame + 1000, frame + 1008)
        shaken.restore(sl.Snapshot.from_bytes(bytes(start)) if frame % 2 else start)
        if frame % 3 == 0:
            shaken._core.physics.drop_caches(3)
        play(plain, frame, frame + 5)
        play(shaken, frame, frame + 5)
        assert shaken.hash() == plain.hash()
        assert_in_line(plain)
        most = max(most, len(plain.query(sl.Parent)))
    assert most >= 3
