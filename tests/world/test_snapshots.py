import copy
import pickle
import random
import struct
import threading
from dataclasses import field

import pytest
from world.world_support import DISC, SQUARE, fails, floor, future, level, save, thing, unchanged, world_of

import sparklight as sl
from sparklight._state import packing
from sparklight._state.store import handle_of


@sl.component
class Memory:
    seen: list[sl.Entity | None] = field(default_factory=list)
    word: str = "hello"


@sl.system
def churn(world):
    dice = world.random.stream(0)
    drop = world.spawn(None, [sl.Transform(position=(dice.range(-2, 2), 2)), sl.Body(), sl.Collider(**DISC)])
    seen = world.entity("Cart")[Memory].seen
    seen.append(drop)
    if len(seen) > 5 and (oldest := seen.pop(0)):
        world.remove(oldest)
    world.emit("counted", n=len(world.events()))


def build():
    wedge = {"shape": "polygon", "points": [[0, 0], [1, 0], [0, 1]]}
    return world_of(
        floor(),
        thing("Cart", (0, 0.5), Body={}, Collider=[SQUARE, wedge], Memory={}, Sprite={"texture": "cart.png"}),
        thing("Wheel", (2, 0.5), Body={}, Collider=DISC),
        thing("Axle", Joint={"type": "wheel", "a": "Cart", "b": "Wheel", "spring": {"hertz": 4}}),
        thing("Zone", (0, 1), Collider=SQUARE | {"sensor": True}),
        resources={"best": {"lap": 1.5}},
        systems=[churn],
        components=[Memory],
    )


@pytest.fixture
def world():
    world = build()
    world.set_action("gas", 1)
    world.step(25)
    return world


def through_bytes(world):
    fresh = build()
    fresh.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    return fresh


@pytest.mark.parametrize("duplicate", [through_bytes, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_duplicate_has_the_same_events_future_and_start(world, duplicate):
    world.remove("Wheel")
    twin = duplicate(world)
    assert (twin.dt, twin.time) == (world.dt, world.time)
    assert twin.events() == world.events() != []
    assert future(twin) == future(world)
    twin.reset()
    assert future(twin) == future(build())


def test_a_pickle_finds_scripts_where_they_were(tmp_path, monkeypatch):
    save(tmp_path / "game.py", "@sl.system\ndef count(world):\n    world.set('/resources/n', world.frame)")
    monkeypatch.chdir(tmp_path)
    data = pickle.dumps(sl.World(level(scripts=["game.py"])))
    monkeypatch.chdir(tmp_path.parent)
    world = pickle.loads(data)
    world.step(3)
    assert world.get("/resources/n") == 2


@pytest.mark.parametrize("carry", [lambda snapshot: snapshot, lambda snapshot: sl.Snapshot.from_bytes(bytes(snapshot))])
def test_a_snapshot_of_other_layouts_is_a_mismatch(world, carry):
    for other, words in [(sl.World(systems=[churn]), "Memory"), (sl.World(components=[Memory]), "systems")]:
        with unchanged(other), fails("E_SNAPSHOT_MISMATCH", words):
            other.restore(carry(world.snapshot()))


def test_a_snapshot_from_before_a_built_in_component_existed_is_restored(world):
    layouts = {name: layout for name, layout in world._core.program.layouts.items() if name != "Parent"}
    old, expected = packing.pack(world._core.freeze(), layouts, world.frame), future(world)
    world.spawn("Rider", {"Parent": {"entity": world.spawn(None, {"Transform": {}})}})
    world.restore(sl.Snapshot.from_bytes(old))
    assert future(world) == expected


def test_bytes_hold_only_the_texts_in_use_and_little_but_rows(world):
    world.set("/resources/best", "a discarded text")
    world.set("/resources/best", 0)
    data = bytes(world.snapshot())
    rows = sum(len(region) * region.layout.row_size for region in world._core.store.regions.values())
    descriptions = sum(len(region.layout.description) for region in world._core.store.regions.values())
    assert b"discarded" not in data and len(data) < rows + descriptions + 2000


def test_any_change_to_the_bytes_breaks_the_seal(world):
    data = bytes(world.snapshot())
    for at in range(0, len(data), 97):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]):
            with fails("E_SNAPSHOT_FILE"):
                sl.Snapshot.from_bytes(damaged)


def forged(world, region, row, field, value):
    """A well sealed snapshot in which one field of one row was overwritten."""
    body = bytearray(bytes(world.snapshot())[:-8])
    rows, layout = packing.unpack(packing.seal(bytes(body))).rows, world._core.store.regions[region].layout
    start = len(body) - sum(len(data) for name, data in rows.items() if name >= region)
    at = start + row * layout.row_size + layout.offsets[field]
    body[at : at + len(value)] = value
    return sl.Snapshot.from_bytes(packing.seal(bytes(body)))


def u32(number):
    return struct.pack("<I", number)


def text(string):
    return struct.pack("<Q", handle_of(string))


@pytest.mark.parametrize(
    ("region", "row", "field", "value"),
    [
        ("Body", 0, "type", b"\x09"),
        ("Body", 0, "velocity", struct.pack("<f", float("nan"))),
        ("Body", 0, "_owner", u32(10**9)),
        ("Body", 1, "_owner", u32(2)),
        ("Body", 0, "_owner", u32(4)),
        ("Collider", 0, "size", struct.pack("<f", -1)),
        ("Collider", 2, "_next", u32(2)),
        ("Collider", 2, "_index", u32(5)),
        ("Collider", 2, "points", text("Cart")),
        ("Collider", 2, "points", bytes(8)),
        ("Joint", 0, "b", struct.pack("<Q", 2)),
        ("Joint", 0, "a", struct.pack("<Q", 999)),
        ("Sprite", 0, "texture", text("absent")),
        ("entities", 1, "name", text("Floor")),
        ("entities", 1, "alive", u32(0)),
        ("component Memory", 0, "seen", text('{"lap":1.5}')),
        ("resources", 0, "value", bytes(8)),
        ("events", 0, "detail", text('{"lap":1.5}')),
        ("systems", 0, "churn", u32(10**6)),
        ("physics", 0, "substeps", u32(10**9)),
        ("physics", 0, "step_hz", bytes(8)),
        ("level", 0, "assets", bytes(8)),
    ],
)
def test_a_well_sealed_snapshot_with_an_impossible_row_is_refused(world, region, row, field, value):
    twin = world.clone()
    with unchanged(world), fails("E_SNAPSHOT_FILE"):
        world.restore(forged(world, region, row, field, value))
    assert future(world) == future(twin)


def test_forging_a_possible_value_works(world):
    world.restore(forged(world, "Body", 0, "gravity_scale", struct.pack("<f", 0.5)))
    assert world.get("/entities/Cart/Body/gravity_scale") == 0.5


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_behind_the_seal_is_refused_or_harmless(world, seed):
    dice, start = random.Random(seed), world.snapshot()
    body, refusals, expected = bytes(start)[:-8], 0, future(world)
    rows_start = len(body) - sum(map(len, packing.unpack(bytes(start)).rows.values()))
    for _ in range(250):
        damaged = bytearray(body)
        for _ in range(dice.choice((1, 1, 3))):
            at = dice.randrange(rows_start if dice.random() < 0.9 else 0, len(body))
            damaged[at] = dice.choice((0, 1, 2, 0x7F, 0xFF, dice.randrange(256)))
        try:
            world.restore(sl.Snapshot.from_bytes(packing.seal(bytes(damaged))))
            world.dump(), world.drawing(), [event.as_dict() for event in world.events()]
            world.step(3)
        except sl.SparklightError as error:
            assert error.code in ("E_SNAPSHOT_FILE", "E_SNAPSHOT_MISMATCH", "E_SCRIPT")
            refusals += 1
    assert 0 < refusals < 250
    world.restore(start)
    assert future(world) == expected


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_entities_copied_with_their_world_belong_to_its_copy(duplicate):
    world = world_of(thing("Early", Body={}), thing("Late", Body={}), thing("Gone"))
    early, late, gone = map(world.entity, ("Early", "Late", "Gone"))
    world.remove(gone)
    with unchanged(world):
        early, twin, late, gone = duplicate([early, world, late, gone])
        early[sl.Body].velocity = late[sl.Body].velocity = (3, 0)
    assert twin.column(sl.Body, "velocity").tolist() == [[3, 0], [3, 0]]
    assert (gone.name, gone.alive) == ("Gone", False)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_events_can_be_copied(duplicate):
    world = world_of(floor(), thing("Crate", (0, 0.5), Body={}, Collider=SQUARE))
    world.emit("bell", world.spawn(None), notes=[1, 2])
    world.log("dong", "warn")
    world.step()
    copies = duplicate(world.events())
    assert copies == world.events() and [each.kind for each in copies] == ["spawn", "bell", "log", "collision_begin"]
    assert copies[-1].involves("Crate")
    with fails("E_BAD_VALUE", "no world"):
        copies[-1].other("Crate")


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_query_results_can_be_copied_alone_or_with_their_world(world, duplicate):
    found = [world.raycast((9, 5), (0, -1), 9), world.overlap_point((9, -0.5))[0], world.contacts("Floor")[0]]
    assert duplicate(found) == found
    (hit, overlap, contact), twin = duplicate([found, world])
    twin.remove(contact.other)
    twin.remove("Floor")
    assert [hit.entity.alive, overlap.entity.alive, contact.other.alive, found[0].entity.alive] == [0, 0, 0, 1]
    assert repr(duplicate(rays := world.raycast_batch([(9, 5)], [(0, -1)], 9))) == repr(rays)


class Game(sl.World):
    __slots__ = ("title",)

    def __init__(self):
        super().__init__(level(floor()))
        self.title, self.scores, self.ground, self.on_key = "Pong", [1], self.entity("Floor"), self.step
        self.dice = self.random.stream(0)


@pytest.mark.parametrize("duplicate", [Game.clone, copy.copy, copy.deepcopy, through_pickle])
def test_a_subclass_keeps_its_own_attributes(duplicate):
    game = Game()
    game.dice.u64()
    assert game.overlap_point((0, -0.5))
    twin = duplicate(game)
    with unchanged(game):
        twin.scores.append(2)
        twin.on_key()
        del twin.ground[sl.Collider]
    assert (twin.title, twin.scores, game.scores, twin.frame) == ("Pong", [1, 2], [1], 1)
    assert twin.dice.u64() == game.dice.u64() and not twin.overlap_point((0, -0.5))


def test_an_attribute_that_cannot_be_copied_is_named():
    game = Game()
    game.lock = threading.Lock()
    with fails("E_BAD_VALUE", "attribute lock", "__getstate__"):
        game.clone()
