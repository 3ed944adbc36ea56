"""Motion, friction, sleep, events and limits."""

import math
import os
import signal
import threading
import time

import pytest
from mechanics import Bench, body, box, circle, fixed, floor
from pytest import approx

import sparklight as sl


def crate(name, x, y, **fields):
    return body(name, (x, y), box(1, 1), **fields)


def pyramid(rows):
    return [crate(f"C{row}_{i}", i + (row + 1 - rows) / 2, row + 0.5) for row in range(rows) for i in range(rows - row)]


def test_damping_decays_exponentially(unit):
    drifting = crate("It", 0, 0, velocity=[8, 0], angular_velocity=4, linear_damping=1, angular_damping=2)
    bench = Bench(drifting, unit=unit, gravity=[0, 0]).step(60)
    assert bench.velocity("It")[0] == approx(8 / math.e, rel=0.005)
    assert bench.get("It", "Body/angular_velocity") == approx(4 / math.e**2, rel=0.01)


def test_a_force_and_a_torque_last_one_step():
    bench = Bench(body("It", (0, 0), box(2, 1), force=[120, 0], torque=50), gravity=[0, 0]).step(3)
    assert [*bench.velocity("It"), bench.get("It", "Body/angular_velocity")] == approx([1, 0, 1], rel=1e-5)


def test_rotation_reads_back_within_half_a_turn():
    bench = Bench(crate("It", 0, 0, angular_velocity=100), gravity=[0, 0]).step(60)
    assert bench.get("It", "Transform/rotation") == approx(100 - 16 * math.tau, abs=1e-4)


def test_a_sliding_box_stops_where_friction_says(unit):
    bench = Bench(floor(friction=0.9), body("It", (0, 0.25), box(1, 0.5, friction=0.1), velocity=[6, 0]), unit=unit)
    assert bench.step(150).position("It")[0] == approx(36 / (2 * 0.3 * 10), rel=0.01)


def test_a_slowly_rolling_ball_keeps_its_speed():
    rolling = body("It", (0, 0.5), circle(0.5), velocity=[0.1, 0], angular_velocity=-0.2)
    assert Bench(floor(), rolling, sleep=False).step(1200).velocity("It")[0] == approx(0.1, rel=0.01)


def test_a_collision_keeps_momentum():
    pair = (
        body("A", (0, 0.3), box(1, 1, mass=2), velocity=[5, 0]),
        body("B", (3, 0), circle(0.5, mass=3, restitution=0.7)),
    )
    bench = Bench(*pair, gravity=[0, 0]).step(60)
    assert [2 * a + 3 * b for a, b in zip(bench.velocity("A"), bench.velocity("B"), strict=True)] == approx(
        [10, 0], abs=1e-4
    )
    assert bench.velocity("B")[0] > 2


@pytest.mark.parametrize(("speed", "rebound"), [(0.9, 0), (1.2, 0.6)])
def test_slow_impacts_do_not_bounce(speed, rebound, unit):
    falling = body("It", (0, 0.7), circle(0.5, restitution=0.5), velocity=[0, -speed])
    assert Bench(floor(), falling, unit=unit, gravity=[0, 0]).step(25).velocity("It")[1] == approx(rebound, abs=0.01)


def test_a_pyramid_stands_straight_and_falls_asleep_as_one(unit):
    bench = Bench(floor(), *pyramid(15), unit=unit)
    states = {tuple(set(bench.step().world.column("Body", "awake"))) for _ in range(60)}
    assert states == {(True,), (False,)}
    assert bench.position("C14_0") == approx([0, 14.5], abs=0.02)


def test_a_plank_carries_more_boxes_than_there_are_colours():
    crates = [crate(f"C{i}", i * 1.1 - 33, 1.5) for i in range(60)]
    bench = Bench(floor(), body("Plank", (0, 0.5), box(70, 1)), *crates).step(120)
    assert [bench.position(f"C{i}")[1] for i in range(60)] == approx([1.5] * 60, abs=0.01)


def test_an_impact_wakes_one_island_and_no_other():
    bench = Bench(floor(), crate("Low", 0, 0.5), crate("High", 0, 1.5), crate("Apart", 5, 0.5)).step(60)
    bench.world.spawn("Ball", body(None, (0, 2.6), circle(0.5))["components"])
    assert bench.step(15).world.column("Body", "awake").tolist() == [True, True, False, True]


def test_sleep_writes_nothing():
    world = Bench(floor(), *pyramid(4)).step(70).world
    before = world.region_hashes()
    world.step(10)
    assert [name for name, digest in world.region_hashes().items() if digest != before[name]] == ["clock"]


def test_a_slow_platform_keeps_its_rider_awake():
    lift = body("Lift", (0, -0.5), box(4, 1), type="kinematic", velocity=[0, -0.02])
    assert Bench(lift, crate("It", 0, 0.5)).step(600).position("It")[1] == approx(0.3, abs=0.005)


EDITS = {
    "collider-disabled": ("Floor", "Collider/enabled", False),
    "mask": ("Floor", "Collider/mask", 2),
    "sensor": ("Floor", "Collider/sensor", True),
    "shrunk": ("Floor", "Collider/size", [200, 0.1]),
    "made-dynamic": ("Floor", "Body", {}),
    "one-way-turned": ("Floor", "Collider", box(200, 2, one_way=True, rotation=math.pi)),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_sleeper_falls_when_its_support_is_edited_away(edit):
    bench = Bench(floor(), crate("It", 0, 0.5)).step(60)
    bench.set(*EDITS[edit])
    assert bench.step(20).velocity("It")[1] == approx(-10 / 3, abs=0.05)


def test_something_static_that_appears_in_a_sleeper_is_noticed():
    bench = Bench(floor(), crate("It", 0, 0.5)).step(60)
    bench.world.spawn("Zone", fixed(None, (0, 0.5), circle(0.2, sensor=True))["components"])
    assert bench.step().count("sensor_enter") == 1


def test_a_change_of_material_keeps_the_contact_and_takes_effect():
    bench = Bench(floor(), crate("It", 0, 0.5, velocity=[6, 0])).step(30)
    bench.set("Floor", "Collider/friction", 0)
    assert bench.step(30).velocity("It")[0] == approx(3, abs=0.02)
    assert [event.kind for event in bench.events] == ["collision_begin"]


def test_a_near_miss_is_no_collision(unit):
    passing = crate("It", -3, 1.01, velocity=[2, 0])
    assert Bench(fixed("Block", (0, 0), box(1, 1)), passing, unit=unit, gravity=[0, 0]).step(180).events == []


def test_an_event_names_the_collider_of_a_compound():
    legs = [box(0.2, 0.5, offset=[-1, 0.4]), box(0.2, 1, offset=[0, 0])]
    (event,) = Bench(floor(), body("It", (0, 1), legs, fixed_rotation=True)).step(60).events
    assert (event.fields["a"], event.fields["collider_a"], event.fields["collider_b"]) == ("Floor", 0, 1)


def test_a_kinematic_body_trips_a_static_sensor():
    walker = crate("It", -3, 0, type="kinematic", velocity=[3, 0])
    bench = Bench(fixed("Zone", (0, 0), box(1, 1, sensor=True)), walker).step(120)
    assert [(event.kind, round(event.frame / 20)) for event in bench.events] == [
        ("sensor_enter", 2),
        ("sensor_exit", 4),
    ]


def test_a_body_whose_state_stops_being_finite_is_frozen_and_the_rest_go_on():
    wild = body("Wild", (0, 0.5), box(1, 1, mass=1e-9), force=[3e38, 0])
    bench = Bench(floor(), wild, crate("Tame", 5, 3)).step(90)
    assert [event.target for event in bench.events if event.kind == "body_frozen"] == ["Wild"]
    assert (bench.position("Wild"), bench.get("Wild", "Body/enabled")) == ([0, 0.5], False)
    assert bench.position("Tame") == approx([5, 0.5], abs=0.01)
    sl.Snapshot.from_bytes(bytes(bench.world.snapshot()))


def test_a_crowd_on_one_spot_is_refused_and_can_be_mended():
    world = Bench(*(body(f"B{i}", (0, 0), circle(0.5)) for i in range(3000))).world
    with pytest.raises(sl.SparklightError, match="on top of each other") as caught:
        world.step()
    assert caught.value.code == "E_LIMIT"
    assert (world.frame, world.column("Transform", "position").any()) == (0, False)
    world.set_column("Transform", "position", [[2 * i, 0] for i in range(3000)])
    world.step()
    assert world.get("/entities/B7/Body/velocity/1") == approx(-1 / 6)


def threaded_hash(threads):
    return Bench(floor(), *pyramid(25), threads=threads).step(20).world.hash()


def test_threads_work_after_a_fork():
    if not hasattr(os, "fork"):
        pytest.skip("this platform cannot fork")
    expected = threaded_hash(3)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(0 if threaded_hash(3) == expected else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_worlds_on_several_threads_share_the_pool():
    found = []
    runners = [threading.Thread(target=lambda n=n: found.append(threaded_hash(n))) for n in (2, 4, 16)]
    for runner in runners:
        runner.start()
    for runner in runners:
        runner.join()
    assert found == [threaded_hash(1)] * 3


def test_idle_workers_go_to_sleep():
    threaded_hash(4)
    for _ in range(100):  # Waits for a quiet spell. Spinning workers would never allow one.
        before = time.process_time()
        time.sleep(0.05)
        if time.process_time() - before < 0.005:
            return
    pytest.fail("the workers keep spinning")


def test_a_kinematic_body_turns_about_its_origin():
    door = body("Door", (0, 0), box(2, 0.1, offset=[1, 0]), type="kinematic", angular_velocity=1)
    assert Bench(door).step(60).position("Door") == [0, 0]


@pytest.mark.parametrize("collider", [{}, {"Collider": circle(0.01)}], ids=["none", "tiny"])
def test_a_spinning_speck_stays_awake(collider):
    speck = {"name": "It", "components": {"Body": {"angular_velocity": 1}, **collider}}
    assert Bench(speck, gravity=[0, 0]).step(120).get("It", "Transform/rotation") == approx(2, abs=1e-3)


def test_an_impact_reports_the_capped_speed():
    (event,) = Bench(floor(), crate("It", 0, 0.5, velocity=[0, -3e38])).step().events
    assert event.fields["speed"] == approx(400)


def test_a_sleeper_that_loses_its_body_becomes_static_under_the_rest():
    bench = Bench(floor(), crate("Low", 0, 0.5), crate("High", 0, 1.5)).step(60)
    bench.world.remove("/entities/Low/Body")
    bench.world.remove("/entities/Floor")
    assert bench.step(60).position("High") == approx([0, 1.5], abs=0.005)
