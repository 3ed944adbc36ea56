"""Each quick way to read, find or make an entity gives what the general code gives."""

import copy
import enum
import inspect
import numbers
import pickle
import random
from dataclasses import dataclass, field, make_dataclass
from types import MappingProxyType

import numpy as np
import pytest
from world.world_support import DISC, fails, future, thing, unchanged, world_of

import sparklight as sl
from sparklight._state.fields import Kind
from sparklight.world import paths
from sparklight.world.built_in import BUILT_IN
from sparklight.world.dimensions import physics_of


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


@sl.component
class Pet:
    age: int = 1
    name: str = "Rex"
    mood: Mood = Mood.CALM
    home: sl.Vec2 = field(default_factory=sl.Vec2)
    friend: sl.Entity | None = None
    tricks: list[int] = field(default_factory=lambda: [7])


@sl.component
@dataclass(frozen=True)
class Badge:
    rank: int = 0


def row_of_pets(count, **options):
    pets = [thing(f"P{i}", (i + 0.1, -i), Body={"velocity": [i, 0.3]}, Pet={"age": i}) for i in range(count)]
    return world_of(*pets, components=[Pet, Badge], **options)


# Reading


@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_way_to_read_floats_gives_the_digits_that_numpy_prints(dimensions):
    dice = np.random.default_rng(dimensions)
    values = dice.standard_normal((600, dimensions)) * 10.0 ** dice.integers(-12, 6, (600, dimensions))
    values[:40, 0], values[40:44, 1] = 2.0 ** np.arange(-21, 19), [0.0, -0.0, 1e-44, 0.1]
    world = world_of(*(thing(f"E{i}", at) for i, at in enumerate(values.tolist())), dimensions=dimensions)
    for (entity, place), stored in zip(world.query(sl.Transform), values.astype(np.float32), strict=True):
        path, expected = f"/entities/{entity.name}/Transform", [float(str(each)) for each in stored]
        ways = [place.position, world.entity(entity.name)[sl.Transform].position, world.get(f"{path}/position")]
        ways += [[world.get(f"{path}/position/{i}") for i in range(dimensions)], world.get(path)["position"]]
        assert {repr(list(each)) for each in ways} == {repr(expected)}
        assert world.get(f"{path}/rotation") == paths.get(world._core, f"{path}/rotation")


def test_what_a_loop_keeps_never_changes():
    dice, world = random.Random(1), row_of_pets(300)
    for i in range(0, 300, 7):
        del world.entity(f"P{i}")[Pet]
    ways = [
        (lambda row: row, lambda row, i: (row[0].name, row[1].position.y, row[2].age) == (f"P{i}", -i, i)),
        (lambda row: row[0], lambda entity, i: entity.name == f"P{i}"),
        (lambda row: row[2], lambda pet, i: pet.age == i),
        (lambda row: row[1].position, lambda position, i: position.y == -i),
        (lambda row: row[0][sl.Body], lambda body, i: body.velocity.x == i),
        (lambda row: (row[0][Pet], row[0][sl.Body])[0], lambda pet, i: pet.age == i),
        (lambda row: world.entity(row[0].name), lambda entity, i: entity[Pet].age == i),
        (lambda row: world.entity(row[0].name)[Pet], lambda pet, i: pet.age == i),
    ]
    query, kept = world.query(sl.Transform, Pet), []
    for i in (i for i in range(300) if i % 7):
        take, is_right = dice.choice(ways)
        kept.append((take(next(query)), is_right, i))
        assert is_right(kept[-1][0], i)
        if dice.random() < 0.6:
            kept.pop()
    assert next(query, None) is None
    assert [i for value, is_right, i in kept if not is_right(value, i)] == []


def test_a_query_passes_over_what_its_loop_takes_away_and_gives_lists_as_lists():
    world = world_of(*(thing(f"E{i}", Collider=[DISC, DISC] if i % 5 == 4 else DISC) for i in range(30)))
    seen = []
    for entity, collider in world.query(sl.Collider):
        seen.append((int(entity.name[1:]), isinstance(collider, sl.Collider)))
        if entity.name == "E10":
            world.remove("E11")
            del world.entity("E13")[sl.Collider]
    assert seen == [(i, i % 5 != 4) for i in range(30) if i not in (11, 13)]


def test_a_row_that_can_be_hashed_is_hashed_by_what_it_holds():
    world = world_of(*(thing(f"E{i}", Badge={"rank": i}) for i in range(9)), components=[Badge])
    for keys in ((), (Badge,)):
        assert list(map(hash, world.query(*keys))) == [hash(row) for row in list(world.query(*keys))]


def test_an_entity_serves_each_key_as_its_components_come_and_go():
    entity = row_of_pets(1).entity("P0")
    for _ in range(2):
        assert (entity[Pet].age, entity["Pet"].age, entity[sl.Body].velocity.y) == (0, 0, 0.3)
        entity[sl.Collider] = DISC
        assert entity[sl.Collider].radius == entity.get(sl.Collider).radius == 0.5
        entity[sl.Collider] = [DISC, DISC]
        assert len(entity[sl.Collider]) == 2
        del entity[sl.Collider]
        assert entity.get(sl.Collider) is None
        with fails("E_PATH_NOT_FOUND", "has no Collider"):
            entity[sl.Collider]


def test_a_name_finds_whichever_entity_has_it_now():
    world = row_of_pets(1)
    start, first = world.snapshot(), world.spawn("A", [Pet(age=1)])
    assert world.entity("A") == first
    world.restore(start)
    assert world.spawn("B", [Pet(age=2)]).id == first.id
    with fails("E_PATH_NOT_FOUND", 'no entity "A"'):
        world.entity("A")
    kept = world.entity("B")
    world.remove("B")
    with fails("E_PATH_NOT_FOUND", 'no entity "B"'):
        world.entity("B")
    heir = world.spawn("B", [Pet(age=3)])
    assert (world.entity("B")[Pet].age, kept.alive, kept.name) == (3, False, "B")
    assert world.entity(name=f"#{heir.id}") == world.entity(heir) == heir
    assert world.clone().entity("B")[Pet].age == 3


def test_many_names_are_found_in_any_order():
    world, order = row_of_pets(200), [*range(200), *random.Random(0).choices(range(200), k=400)]
    assert [world.entity(f"P{i}")[Pet].age for i in order] == order
    world.remove("P8")
    with fails("E_PATH_NOT_FOUND", "P8"):
        [world.entity(f"P{i}") for i in range(200)]


def test_an_exact_name_wins_over_another_spelling_that_was_found_before():
    world, composed, decomposed = sl.World(), "\u00e9", "e\u0301"
    assert world.spawn(decomposed) == world.entity(composed)
    assert world.spawn(composed) == world.entity(composed)


def test_the_compiled_methods_act_as_any_others():
    class Mine(sl.World):
        def get(self, path):
            return "mine", super().get(path)

    assert Mine().get(path="/frame") == ("mine", 0)
    assert str(inspect.signature(sl.World().entity)) == "(name)"
    assert inspect.getdoc(sl.World.get).startswith("A copy of")
    with pytest.raises(AttributeError, match="no state yet"):
        Mine.__new__(Mine).entity("A")
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(world_of(thing("A", (1, 2))), protocol)).entity("A").alive


def test_a_copy_of_a_bound_method_belongs_to_the_copy_of_its_world():
    world = world_of(thing("A", (1, 2)))
    twin, get, entity = copy.deepcopy((world, world.get, world.entity))
    twin.set("/entities/A/Transform/position", [3, 4])
    assert entity("A")[sl.Transform].position == get("/entities/A/Transform/position") == [3, 4]


# Writing


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_systems_writes_do_what_the_general_code_does(dimensions):
    """As a list or a NumPy number, a value takes the general way."""
    fields = [(sl.Transform, "position"), (sl.Transform, "rotation")]
    fields += [(sl.Body, name) for name in ("velocity", "angular_velocity", "force", "torque", "linear_damping")]
    usual, odd = [0, 0.0, -0.0, 1, 0.1, -2.5], [1e6, 1e6 + 0.01, 1e6 + 1, 1e39, np.nan, 2**70, True, None, 1e-50]

    def play(disguise):
        dice, outcomes = random.Random(dimensions), []

        @sl.system
        def meddle(world):
            for _ in range(25):
                cls, name = dice.choice(fields)
                count = dice.choice([0, dimensions] * 5 + [1, 5 - dimensions])
                parts = tuple(dice.choice(odd if dice.random() < 0.1 else usual) for _ in range(count or 1))
                value = parts if count else parts[0]
                if count > 1 and all(type(each) is float and each == each for each in parts):
                    value = dice.choice([parts, (sl.Vec2 if count == 2 else sl.Vec3)(*parts)])
                refusal = outcome(setattr, world.entity(dice.choice("AB"))[cls], name, disguise(value))
                outcomes.append((refusal and refusal[0], world.hash()))

        ball = {"shape": "circle" if dimensions == 2 else "sphere", "radius": 1}
        bodies = thing("A", Body={}, Collider=ball), thing("B", Body={"type": "kinematic"}, Collider=ball)
        rider = thing("Rider", Parent={"entity": "A"}, Transform={})
        return future(world_of(*bodies, rider, systems=[meddle], dimensions=dimensions)), outcomes

    def disguised(value):
        return np.float64(value) if type(value) is float else list(value) if hasattr(value, "__len__") else value

    hashes, outcomes = play(lambda value: value)
    assert (hashes, outcomes) == play(disguised)
    assert 100 < sum(refusal is None for refusal, _ in outcomes) < 400


# Making


def test_a_component_object_is_the_same_however_it_is_made():
    class Disc(sl.Collider):
        pass

    made, slow = sl.Collider(**DISC), sl.Collider.__new__(sl.Collider)
    slow.__init__(**DISC)
    assert made == slow == copy.copy(made) and Disc(**DISC).radius == made.radius == 0.5
    for cls in (sl.Collider, Disc):
        with fails("E_BAD_VALUE", "raduis", 'did you mean "radius"'):
            cls(raduis=1)
        with pytest.raises(TypeError):
            cls("circle")


def random_components(dice, dimensions):
    """Some are wrong."""

    def number():
        return dice.choice([0, 1, 0.5, 2.25, -0.0, dice.uniform(0.1, 3)] * 8 + [-1, 1e9, 1e300, "1", None, True])

    def vector():
        parts = [number() for _ in range(dimensions if dice.random() < 0.97 else 4)]
        is_vector = len(parts) < 4 and all(type(each) is float for each in parts)
        return (sl.Vec2 if dimensions == 2 else sl.Vec3)(*parts) if is_vector else dice.choice([list, tuple])(parts)

    def some(**fields):
        return dict(dice.sample(list(fields.items()), dice.randint(0, len(fields))))

    flat = dimensions == 2
    corners = [[0, 0], [1, 0], [dice.choice([0, 2]), dice.choice([0, 1, 1])]]
    outline = {"shape": "polygon", "points": corners} if flat else {"shape": "hull", "points": np.eye(4, 3).tolist()}
    surface = {"shape": "mesh", "points": np.eye(3).tolist(), "triangles": [[0, 1, 2]]}
    shapes = [{"shape": "circle" if flat else "sphere", "radius": number()}, {"shape": "box", "size": vector()}] * 3
    shapes += [outline, outline, surface, {"shape": "box", "radius": 1}, {"radius": 1}]
    turn = dice.uniform(-9, 9) if flat else dice.choice([sl.Quat.from_euler(1, 2, 3), [0, 0, 0.1, 1], [0, 0, 0, 0]])
    friend, name = dice.choice(["First"] * 9 + ["Nobody"]), dice.choice(["a", "b", "x" * 30_000 + str(dice.random())])
    return some(
        Transform=some(position=vector(), rotation=turn),
        Body=some(type=dice.choice(["static", "dynamic", "kinematic"]), velocity=vector(), gravity_scale=number()),
        Collider=dice.choice(shapes) | some(friction=number(), sensor=dice.random() < 0.2, offset=vector()),
        Pet=some(age=dice.randint(-9, 9), name=name, mood=Mood.CROSS, friend=friend, tricks=[1, 2]),
        **dice.choice([{}] * 6 + [{"Character": {}}, {"Parent": {"entity": "First"}}, {"Body2": {}}]),
    )


def outcome(call, *arguments, **keywords):
    try:
        return call(*arguments, **keywords)
    except sl.SparklightError as error:
        return error.code, error.message, error.path


@pytest.mark.parametrize("dimensions", [2, 3])
def test_spawning_gives_what_the_general_code_gives(dimensions):
    dice, made = random.Random(dimensions), 0
    quick, general = (world_of(thing("First", Body={}), components=[Pet], dimensions=dimensions) for _ in range(2))
    for turn in range(900):
        given = components = random_components(dice, dimensions)
        if turn % 3 == 0 and "Body2" not in given:
            given = [Pet(**values) if key == "Pet" else getattr(sl, key)(**values) for key, values in given.items()]
        result = outcome(quick.spawn, None, given)
        assert result == outcome(general.spawn, None, MappingProxyType(components)), components
        assert quick.hash() == general.hash(), components
        if isinstance(result, sl.Entity):
            made += 1
            if turn % 4:
                quick.remove(result)
                general.remove(f"#{result.id}")
    assert 300 < made < 800
    assert (future(quick, 3), quick.dump()) == (future(general, 3), general.dump())


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_built_in_component_spawns_as_the_general_code_has_it(dimensions):
    quick, general = (world_of(dimensions=dimensions) for _ in range(2))
    for name, declaration in [*BUILT_IN[dimensions].items()] * 2:
        defaults = {key: each.default for key, each in declaration.fields.items() if each.default is not None}
        for values in ({}, *({key: value} for key, value in defaults.items())):
            result = outcome(quick.spawn, None, {name: values})
            assert result == outcome(general.spawn, None, MappingProxyType({name: values})), (name, values)
    assert quick.hash() == general.hash()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_loading_gives_what_the_general_code_gives(dimensions):
    def load(entities, wrap):
        listed = [wrap(each | {"components": wrap(each["components"])}) for each in entities]
        return outcome(lambda: world_of(*listed, components=[Pet], dimensions=dimensions).hash())

    dice, first = random.Random(dimensions), thing("First", Body={})
    drawn = [thing(f"E{i}", **random_components(dice, dimensions)) for i in range(120)]
    drawn = [each for each in drawn if "Parent" not in each["components"]]  # Only a dict is searched for one.
    trial = world_of(first, components=[Pet], dimensions=dimensions)
    good = [each for each in drawn if isinstance(outcome(trial.spawn, None, each["components"]), sl.Entity)]
    faulty = [first, *drawn[:9], thing("E3"), *drawn[9:20], thing("X") | {"position": [0, 0]}, *drawn[20:]]
    assert isinstance(load([*good, first], dict), str) and "/entities/10/name" in load(faulty, dict)[1]
    for entities in ([*good, first], faulty):
        assert load(entities, dict) == load(entities, MappingProxyType)


@pytest.mark.parametrize("name", ["Joint", "Vehicle"])
def test_a_games_own_component_of_a_built_in_name_loads_alike_from_objects_and_from_json(name):
    """A replay holds the scene as JSON."""
    own = sl.component(make_dataclass(name, [("fuel", float, 1.0)]))
    hashes = {
        world_of({"components": given}, thing("Next", (1, 2, 3)), components=[own], dimensions=3).hash()
        for given in ([own(), sl.Transform()], {name: {"fuel": 1.0}, "Transform": {}})
    }
    assert len(hashes) == 1


def test_a_dynamic_mesh_is_refused_however_its_shape_is_spelt():
    world, surface = world_of(dimensions=3), {"points": np.eye(3).tolist(), "triangles": [[0, 1, 2]]}
    for shape in (enum.Enum("Shape", "mesh").mesh, "mesh"):
        with unchanged(world), fails("E_BAD_VALUE", "cannot be dynamic"):
            world.spawn(None, {"Body": {}, "Collider": {"shape": shape, **surface}})


def test_a_default_text_is_still_there_after_the_heap_has_dropped_it():
    world = world_of(components=[Pet])
    world.remove(world.spawn(None, {"Pet": {}}))
    for i in range(20):
        world.set("/resources/junk", str(i) * 50_000)
    assert "Rex" not in world._core.store.heap.texts.values()
    assert world.spawn(None, {"Pet": {}})[Pet].name == "Rex"


@pytest.mark.parametrize("dimensions", [2, 3])
def test_physics_checks_only_shapes_with_an_outline(dimensions):
    """The short cuts count on it."""
    _, find_problem = physics_of(dimensions)
    fields = BUILT_IN[dimensions]["Collider"].layout.fields
    outlined = {shape for each in fields.values() if each.kind is Kind.JSON for shape in each.only}
    for shape in set(fields["shape"].choices) - outlined:
        assert find_problem("Collider", {"shape": shape}, 1) is None


def test_a_list_that_is_emptied_while_it_is_read_counts_as_it_was():
    @numbers.Real.register
    class Meddler:
        def __float__(self):
            position.clear()
            return 1.0

    position, world = [Meddler(), 2.0], sl.World()
    assert world.spawn(None, {"Transform": {"position": position}})[sl.Transform].position == (1, 2)


def test_a_component_that_is_given_twice_makes_a_list_or_is_refused():
    world = sl.World()
    for _ in range(2):
        assert len(world.spawn(None, [sl.Body(), sl.Collider(**DISC), sl.Collider(**DISC)])[sl.Collider]) == 2
    with unchanged(world), fails("E_BAD_VALUE", "given twice"):
        world.spawn(None, [sl.Body(), sl.Body()])
