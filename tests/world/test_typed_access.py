import copy
import dataclasses
import enum
import pickle
from dataclasses import dataclass, field

import pytest
from world.world_support import DISC, SQUARE, fails, thing, unchanged, world_of

import sparklight as sl


class Team(enum.Enum):
    RED = "r"
    BLUE = "b"


@dataclass
class Item:
    name: str
    count: int = 1
    parts: list["Item"] = field(default_factory=list)

    def label(self):
        return f"{self.count} {self.name}"


@sl.component
class Pack:
    team: Team = Team.RED
    aim: sl.Vec3 = field(default_factory=sl.Vec3)
    grid: list[list[int]] = field(default_factory=lambda: [[0, 0], [0, 0]])
    items: list[Item] = field(default_factory=list)
    stock: dict[str, list[float]] = field(default_factory=dict)
    held: Item | None = None
    friends: list[sl.Entity | None] = field(default_factory=list)
    timer: float | None = 2

    @property
    def weight(self):
        return sum(item.count for item in self.items)

    def swap_team(self):
        self.team = Team.BLUE if self.team is Team.RED else Team.RED

    @classmethod
    def blue(cls):
        return cls(Team.BLUE)


@sl.component
class Marker:
    pass


@pytest.fixture
def world():
    hero = thing("Hero", (0.1, 2), Body={}, Collider=DISC, Pack={"items": [{"name": "rope"}, {"name": "gem"}]})
    return world_of(hero, thing("Pal", (4, 2), Body={}, Collider=[SQUARE]), components=[Pack, Marker])


@pytest.fixture
def pack(world):
    return world.entity("Hero")[Pack]


def test_built_in_fields_read_as_get_gives_them(world):
    hero = world.entity("Hero")
    assert hero[sl.Transform].position == (0.1, 2)
    assert (hero[sl.Collider].friction, hero[sl.Collider].size, hero["Body"].type) == (0.6, None, "dynamic")
    hero[sl.Body].velocity += (1, 2)
    assert world.get("/entities/Hero/Body/velocity") == [1, 2]


def test_bad_assignments_change_nothing(world, pack):
    body = world.entity("Hero")[sl.Body]
    edits = [
        lambda: setattr(body, "mass", 2),
        lambda: setattr(body, "velocity", sl.Vec3()),
        lambda: setattr(pack, "team", "GREEN"),
        lambda: setattr(pack, "held", Marker()),
        lambda: setattr(pack.items[0], "count", 1.5),
        lambda: pack.grid[0].extend([1, "two"]),
        lambda: pack.stock.update(good=[1], bad=[None]),
        lambda: pack.stock.setdefault(3, []),
        lambda: pack.friends.append("Nobody"),
        lambda: world.entity("Hero").__setitem__(Pack, Marker()),
        lambda: sl.Body(velocty=(1, 1)),
    ]
    for edit in edits:
        with unchanged(world), fails("E_BAD_VALUE"):
            edit()
    with pytest.raises(AttributeError):
        body.velocty = (1, 1)


def test_a_view_passes_for_its_class(pack):
    pack.swap_team()
    assert (pack.team, pack.weight, pack.items[0].label(), pack.blue()) == (Team.BLUE, 2, "1 rope", Pack(Team.BLUE))
    plain = Pack(Team.BLUE, items=[Item("rope"), Item("gem")], timer=2.0)
    assert isinstance(pack, Pack) and pack == plain and plain == pack and repr(pack) == repr(plain)
    assert dataclasses.replace(pack, timer=None).timer is None


@pytest.mark.parametrize("detach", [copy.copy, copy.deepcopy, lambda view: pickle.loads(pickle.dumps(view))])
def test_a_copy_of_a_view_is_plain(world, pack, detach):
    plain, body = detach(pack), detach(world.entity("Hero")[sl.Body])
    with unchanged(world):
        plain.items[0].count = 9
        body.velocity = (3, 3)
    assert (type(plain), type(plain.items), type(body)) == (Pack, list, sl.Body)


LIST_EDITS = [
    "x.append([5])",
    "x[0][1] += 7",
    "x[0], x[1] = x[1], x[0]",
    "x[1] += [3]",
    "x[0:1] = [[8], [9]]",
    "x.insert(1, x.pop())",
    "x.sort(key=sum, reverse=True)",
    "x.sort()",
    "x.remove([9])",
    "x.reverse()",
    "del x[0][0]",
    "x.extend([[len(x)]])",
    "x[0] = x[1] + x[2]",
    "x.clear()",
]


def test_a_live_list_behaves_like_a_list(world, pack):
    plain = [[0, 0], [0, 0]]
    for edit in LIST_EDITS:
        before = world.hash()
        exec(edit, {"x": plain})
        exec(edit, {"x": pack.grid})
        assert pack.grid == plain == world.get("/entities/Hero/Pack/grid"), edit
        assert world.hash() != before, edit


def test_what_goes_in_is_copied_and_dicts_iterate_by_key(world, pack):
    pack.grid[0] = pack.grid[1]
    pack.grid[0][0] = 1
    pack.stock.setdefault("zinc", []).append(1)
    pack.stock["alum"] = [2]
    assert (pack.grid, list(pack.stock.items())) == ([[1, 0], [0, 0]], [("alum", [2.0]), ("zinc", [1.0])])
    assert world.clone().entity("Hero")[Pack] == pack


def test_a_replaced_list_keeps_its_contents_and_no_longer_edits(world, pack):
    old = pack.items
    pack.items = []
    old.append(Item("ghost"))
    assert ([item.name for item in old], world.get("/entities/Hero/Pack/items")) == (["rope", "gem", "ghost"], [])


def test_path_edits_and_restores_show_through_held_containers(world, pack):
    row, before = pack.grid[1], world.snapshot()
    row[0] = 4
    world.set("/entities/Hero/Pack/grid/1/1", 5)
    assert row == [4, 5]
    row.append(6)
    world.restore(before)
    assert row == [0, 0]
    row[1] = 7
    assert world.get("/entities/Hero/Pack/grid") == [[0, 0], [0, 7]]


def test_unsaved_changes_of_a_removed_entity_do_not_outlive_a_restore(world, pack):
    grid, before = pack.grid, world.snapshot()
    grid[0][0] = 1
    taken = pack.items.pop()
    world.remove("Hero")
    for use in (lambda: pack.team, lambda: grid[0], lambda: setattr(pack, "timer", 1)):
        with fails("E_PATH_NOT_FOUND", "removed"):
            use()
    assert taken == Item("gem")
    world.restore(before)
    assert grid == [[0, 0], [0, 0]]


def test_entities_inside_containers_become_none_once_gone(world, pack):
    pal, nameless = world.entity("Pal"), world.spawn(None, [Marker()])
    pack.friends += [pal, nameless]
    assert world.get("/entities/Hero/Pack/friends") == ["Pal", f"#{nameless.id}"]
    world.remove(pal)
    world.spawn("Pal", [])
    assert (pack.friends, pal.name, pal.alive, pal.get(sl.Body)) == ([None, nameless], "Pal", False, None)


def test_a_patch_with_null_clears_what_can_be_null(world, pack):
    pack.held = Item("torch", parts=[Item("oil")])
    pack.held.parts[0].count = 3
    world.patch("/entities/Hero/Pack", {"timer": None, "held": {"count": 2}, "items": None})
    assert (pack.timer, pack.held, pack.items) == (None, Item("torch", 2, [Item("oil", 3)]), [])


def test_components_are_added_and_removed(world):
    hero = world.entity("Hero")
    hero[Marker], hero[sl.Sprite] = Marker(), {"layer": 2}
    assert (Marker in hero, hero[sl.Sprite].layer, hero[Marker] == Marker()) == (True, 2, True)
    del hero[Marker]
    with fails("E_PATH_NOT_FOUND", "has no Marker"):
        hero[Marker]


def test_a_compound_is_a_live_list(world):
    colliders = world.entity("Pal")[sl.Collider]
    colliders.append(sl.Collider(shape="circle", radius=2))
    colliders[1].friction = 0
    colliders[0], colliders[1] = copy.copy(colliders[1]), copy.copy(colliders[0])
    assert [(each["shape"], each["friction"]) for each in world.get("/entities/Pal/Collider")] == [
        ("circle", 0),
        ("box", 0.6),
    ]
    assert len(world.spawn(None, [sl.Collider(**DISC), sl.Collider(**SQUARE)])[sl.Collider]) == 2
    assert world.spawn(None, [colliders])[sl.Collider] == colliders


def test_points_are_live_and_checked_as_a_whole(world):
    plate = world.spawn("Plate", [sl.Body(), sl.Collider(shape="polygon", points=[(0, 0), (2, 0), (0, 1)])])
    points = plate[sl.Collider].points
    points[2] = sl.Vec2(0, 3)
    assert plate[sl.Body].mass == pytest.approx(3)
    with unchanged(world), fails("E_BAD_VALUE"):
        points.pop()
    assert points == [(0, 0), (2, 0), (0, 3)]


def test_a_joints_nested_objects_are_live(world):
    joint = world.spawn("Axle", [sl.Joint(type="revolute", a=world.entity("Hero"), b="Pal")])[sl.Joint]
    assert (joint.motor, joint.b) == (None, world.entity("Pal"))
    joint.motor = {"max_force": 5}
    joint.motor.speed -= 2
    joint.limits = (-1, 1)
    assert world.get("/entities/Axle/Joint/motor") == joint.motor == {"speed": -2, "max_force": 5}
    joint.limits = joint.motor = None
    assert world.get("/entities/Axle/Joint/limits") is None


def test_a_query_keeps_entity_order_whatever_order_the_rows_came_in():
    world = world_of(*(thing(name) for name in "ABCDE"), components=[Marker])
    for name in "DAEB":
        world.entity(name)[Marker] = Marker()
    world.entity("B")[sl.Sprite] = world.entity("D")[sl.Sprite] = {}
    assert [entity.name for entity, _ in world.query(Marker)] == list("ABDE")
    query = world.query(sl.Sprite, "Marker")
    assert (len(query), next(query)[0].name) == (2, "B")
    del world.entity("D")[Marker]
    assert list(query) == []
    assert len(world.query()) == 5


def test_an_unknown_component_is_named():
    with fails("E_PATH_NOT_FOUND", "no Pack", "`components`"):
        sl.World().query(Pack)
    with fails("E_PATH_NOT_FOUND", '"Sprite"'):
        sl.World().query("sprite")
    with fails("E_BAD_VALUE", "Item"):
        sl.World().query(Item)


def test_trees_of_entities_that_are_gone_are_dropped():
    world = sl.World(components=[Pack])
    for _ in range(5000):
        entity = world.spawn(None, [Pack()])
        entity[Pack].grid[0][0] = 1
        world.remove(entity)
        world.step()
    assert len(world._core.components["Pack"].trees) < 1500


def test_live_containers_order_and_reverse_like_pythons_own():
    @sl.component
    class Scores:
        laps: list[int]
        best: dict[str, int]

    scores = world_of(components=[Scores]).spawn(None, [Scores([1, 2], {"b": 1, "a": 2})])[Scores]
    assert [1] < scores.laps <= [1, 2] and scores.laps >= [1, 2]
    assert list(reversed(scores.best)) == ["b", "a"]


@sl.component
class Counter:
    share: float = 0.0
    count: int = 0


def test_what_a_loop_keeps_stays_with_its_entity():
    world = sl.World(components=[Counter])
    for index in range(30):
        shapes = DISC if index % 4 else [DISC, SQUARE]
        world.spawn(
            f"E{index}", {"Transform": {"position": [index, 0]}, "Counter": {"count": index}, "Collider": shapes}
        )
    entities, counters, places = {}, {}, {}
    for index, (entity, counter, collider) in enumerate(world.query(Counter, sl.Collider)):
        assert (entity.name, counter.count, entity[sl.Transform].position.x) == (f"E{index}", index, index)
        assert collider.shape == "circle" if index % 4 else len(collider) == 2
        if index % 7 == 0:
            entities[index] = entity
        elif index % 5 == 0:
            counters[index] = counter
        elif index % 3 == 0:
            places[index] = entity[sl.Transform]
        elif index > 20:
            world.remove(entity)
            assert entity.name == f"E{index}"
    assert [each.name for each in entities.values()] == [f"E{index}" for index in entities]
    assert [each.count for each in counters.values()] == list(counters)
    assert [each.position.x for each in places.values()] == list(places)


@pytest.mark.parametrize("name", ["share", "count"])
@pytest.mark.parametrize("value", [1.5, -0.0, 2.0, 7, -(2**63), 2**63, 10**400, True, float("nan"), float("-inf"), "1"])
def test_a_number_is_written_or_refused_alike_in_a_system_and_between_steps(name, value):
    def attempt(world):
        try:
            setattr(world.entity("A")[Counter], name, value)
        except sl.SparklightError as error:
            refusals.append(str(error))

    refusals = []
    inside = sl.World(components=[Counter], systems=[sl.system(name="edit")(attempt)])
    between = sl.World(components=[Counter], systems=[sl.system(name="edit")(lambda _: None)])
    for world in (inside, between):
        world.spawn("A", [Counter()])
        world.hash()  # A write that did not mark its chunk would leave this hash in force.
    attempt(between)
    inside.step()
    between.step()
    assert inside.hash() == between.hash()
    assert len(refusals) in (0, 2) and refusals[:1] == refusals[1:]
