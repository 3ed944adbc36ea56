"""What happens in a frame: systems, events, pauses, input, time and random numbers."""

from array import array

import numpy as np
import pytest
from world.world_support import DISC, fails, floor, future, thing, world_of

import sparklight as sl
from sparklight._core import MOST_WAITING_EVENTS


def listener(name, seen, **options):
    return sl.system(name=name, **options)(lambda world: seen.extend(e.fields["n"] for e in world.events("tick")))


def ticker(per_frame=1):
    @sl.system(while_paused=True)
    def tick(world):
        for _ in range(per_frame):
            world.emit("tick", n=world.frame)

    return tick


def test_paused_is_the_typed_face_of_its_path():
    world = world_of()
    assert world.paused is False
    world.paused = True
    world.step()
    assert (world.paused, world.get("/paused"), world.time) == (True, True, 0)


def test_on_start_runs_first_and_once_even_while_paused():
    trail = []
    systems = [
        sl.system(name=name, **options)(lambda world, name=name: trail.append(name))
        for name, options in {"menu": {"while_paused": True}, "play": {}, "start": {"on_start": True}}.items()
    ]
    world = world_of(systems=systems)
    world.set("/paused", True)
    world.step(2)
    world.reset()
    world.step()
    assert trail == ["start", "menu", "menu", "start", "menu", "play"]


def test_a_pause_set_by_a_system_begins_with_the_next_step():
    world = world_of(thing("Ball", Body={}), systems=[sl.system(lambda world: world.set("/paused", True))])
    world.step(5)
    assert (world.frame, world.time) == (5, world.dt)
    assert world.get("/entities/Ball/Body/velocity/1") == pytest.approx(-10 / 60)


def test_a_pause_delays_events_but_a_skipped_frame_loses_them():
    steady, sparse = [], []
    world = world_of(systems=[ticker(), listener("steady", steady), listener("sparse", sparse, every=3)])
    for paused in (False, False, False, False, True, True, False):
        world.set("/paused", paused)
        world.step()
        assert [event.frame for event in world.events()] == [world.frame - 1]
    assert (steady, sparse) == ([0, 1, 2, 3, 4, 5, 6], [0, 3, 4, 5, 6])


def test_a_long_pause_keeps_the_earliest_events_and_bounded_memory():
    held, running = [], []
    world = world_of(systems=[listener("held", held), ticker(1000), listener("running", running, while_paused=True)])
    world.step()
    world.set("/paused", True)
    world.step(100)
    assert len(world._core.store.events) <= MOST_WAITING_EVENTS + 2000
    world.set("/paused", False)
    world.step(2)
    assert (held[:MOST_WAITING_EVENTS], len(running)) == (running[:MOST_WAITING_EVENTS], 103_000)
    assert len(world._core.store.events) == 1000


def test_edits_between_steps_are_events_of_the_next_step():
    world = world_of(thing("Old"))
    world.step()
    assert world.events() == []
    world.remove("Old")
    nameless = world.spawn(None, {})
    assert world.events() == []
    world.step()
    assert [(e.kind, e.target, e.frame) for e in world.events()] == [
        ("despawn", "Old", 1),
        ("spawn", f"#{nameless.id}", 1),
    ]
    assert world.events(target=nameless) == world.events(target=f"#{nameless.id}") == world.events("spawn")


def test_an_event_carries_json_and_outlives_its_step_and_its_target():
    world = world_of(thing("Coin"))
    coin = world.entity("Coin")
    world.remove(coin)
    world.emit('pick "up"', coin, level=3, at=sl.Vec2(1, 2))
    world.emit("pick")
    world.step()
    (event,) = world.events('pick "up"', "Coin")
    for n in range(5000):
        world.set("/resources/churn", f"{n:100}")
        world.step()
    fields = {"at": [1, 2], "level": 3}
    rest = {"frame": 0, "level": "info", "code": None, "message": None}
    assert event.as_dict() == {"kind": 'pick "up"', "target": "Coin", "fields": fields} | rest
    assert (event.involves(coin), event.involves("Other")) == (True, False)
    assert len(world._core.store.heap.texts) < 2500


def test_a_pairs_other_entity_is_none_once_gone():
    world = world_of(floor(), thing("Ball", (0, 0.5), Body={}, Collider=DISC))
    world.step()
    (event,) = world.events("collision_begin")
    world.remove("Ball")
    assert (event.other("Floor"), event.other("Ball").name) == (None, "Floor")
    with fails("E_BAD_VALUE", "not part"):
        event.other("Bystander")


def test_a_frozen_body_is_a_warning_with_a_message():
    world = world_of(thing("Lost", (999_999, 0), Body={"velocity": [300, 0]}, Collider=DISC))
    world.step()
    (event,) = world.events("body_frozen")
    assert (event.level, event.code, "Lost" in event.message) == ("warn", "E_LIMIT", True)
    world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))


@pytest.mark.parametrize(
    "call",
    [
        ("emit", ""),
        ("log", "text", "loud"),
        ("events", 3),
        ("events", None, 3),
        ("step", -1),
        ("step", 1.5),
        ("step", True),
        ("step", 3, array("Q", [0, 0])),
        ("step", 1, b"read-only"),
        ("advance", -1),
        ("advance", float("nan")),
        ("set_action", "", 1),
        ("action", None),
        ("raycast", (0, 0), (0, 0), 1),
        ("raycast", (0, 0), (1, 0), -1),
        ("raycast", (0,), (1, 0), 1),
        ("restore", b"bytes"),
    ],
    ids=str,
)
def test_a_bad_argument_is_refused(call):
    world = sl.World()
    with fails("E_BAD_VALUE"):
        getattr(world, call[0])(*call[1:])
    assert world.hash() == sl.World().hash()


def test_step_fills_a_buffer_with_each_frames_hash():
    world, hashes = world_of(thing("Ball", Body={}), systems=[ticker()]), array("Q", [0] * 20)
    world.clone().step(20, hashes)
    assert [f"{each:016x}" for each in hashes] == future(world)


def test_an_action_back_at_zero_hashes_like_one_never_set():
    used, fresh = sl.World(), sl.World()
    used.set_action("b", 1)
    used.set_action("a", -0.0)
    assert used.hash() != fresh.hash()
    used.step()
    used.set_action("b", 0)
    fresh.step()
    assert future(used, 2) == future(fresh, 2)


def test_advance_does_not_drift_and_its_remainder_is_saved_but_not_hashed():
    world = sl.World()
    assert sum(world.bank_time(1 / 144) for _ in range(144 * 100)) == 6000
    assert [world.advance(1 / 60) for _ in range(50)] == [1] * 50
    before = world.hash()
    world.advance(0.01)
    assert world.hash() == before
    assert world.clone().advance(0.01) == 1
    world.reset()
    assert world.advance(0.01) == 0


def test_a_stream_carries_on_within_a_run_and_nowhere_else():
    drawn = []

    @sl.system
    def draw(world):
        drawn.append([world.random.stream(1).u64(), world.random.stream(1).u64(), world.random.of("X").u64()])

    world = world_of(thing("Filler"), thing("X"), systems=[draw])
    assert world.random.stream(1).u64() == world.random.stream(1).u64() != world.random.stream(-1).u64()
    for _ in range(2):
        world.step()
        world.reset()
    assert drawn[0] == drawn[1] and len(set(drawn[0])) == 3


def test_below_is_even_where_a_plain_remainder_would_not_be():
    dice, n = sl.World().random.stream(0), 3 * 2**62
    assert sum(dice.below(n) < 2**62 for _ in range(6000)) == pytest.approx(2000, abs=150)
    assert (dice.below(1), dice.chance(0), dice.chance(1), dice.range(2, 2)) == (0, False, True, 2)
    with fails("E_BAD_VALUE", "below"):
        dice.below(0)


def test_a_ray_takes_any_length_of_direction_and_no_end():
    world = world_of(floor(), thing("Ball", (0, 3), Collider=DISC))
    hit = world.raycast(sl.Vec2(0, 9), (0, -1e-60), float("inf"), ignore="Ball")
    assert (hit.entity.name, hit.normal, hit.distance) == ("Floor", (0, 1), pytest.approx(9, abs=1e-3))


def test_an_event_may_name_an_entity_that_has_just_gone():
    @sl.system
    def mourn(world):
        for event in world.events("despawn"):
            world.emit("mourned", event.target, self=True)

    world = world_of(thing("Coin"), thing(None), systems=[mourn])
    world.remove("Coin")
    world.remove("#1")
    world.emit("collected", "Coin")
    world.step()
    assert [event.kind for event in world.events(target="Coin")] == ["despawn", "collected", "mourned"]
    assert [event.kind for event in world.events(target="#1")] == ["despawn", "mourned"]
    with fails("E_PATH_NOT_FOUND", "Coim"):
        world.emit("collected", "Coim")


def test_numpy_values_serve_as_pythons_own():
    runs = []
    world = world_of(systems=[sl.system(every=np.int64(2))(lambda world: runs.append(world.frame))])
    world.set_action("jump", np.array([0.7, 0.1])[0] > 0.5)
    world.patch("/input", {"duck": np.array(True), "steer": np.array(0.5, np.float32)})
    world.set("/resources/best", np.array(7))
    world.step(np.array(3))
    world.set("/paused", np.array(True))
    assert world.get("/input") == {"duck": 1, "jump": 1, "steer": 0.5}
    assert (runs, world.get("/resources/best"), world.get("/paused")) == ([0, 2], 7, True)
    assert (np.float32(2) * sl.Vec2(1, 2)).y == 4 and (np.ones(2) + sl.Vec2(1, 2)).tolist() == [2, 3]
    with fails("E_BAD_VALUE"):
        world.set("/gravity/0", np.array(True))
