import json
import math
import random

import numpy as np
import pytest
from physics.query_support import refused
from physics3d.car_support import PARKED_HEIGHT, Track, car, floor
from physics3d.query_support_3d import about, box, thing, turned, world_of
from world.world_support import damaged_yet_taken

import sparklight as sl

CORNERS = ("FL", "FR", "RL", "RR")


def hubs(**components):
    return [{"name": name, "components": {"Transform": {}, **components}} for name in CORNERS]


def shown_car(**fields):
    return car(wheels=[{"entity": name} for name in CORNERS], **fields)


def test_defaults_follow_the_chassis_until_they_are_given():
    road = Track(car())
    assert road.wheels("position") == pytest.approx(
        np.array([[x, -0.176, z] for x in (1.28, -1.28) for z in (-0.96, 0.96)])
    )
    assert road.wheels("steers").tolist() == (~road.wheels("handbrake")).tolist() == [True, True, False, False]
    road.set("Wheel/3/radius", 0.5)
    road.set("Collider", box(3, 1, 10, mass=4000))
    assert (road.get("Vehicle/forward"), road.get("Vehicle/engine_force")) == ([0, 0, 1], 20000)
    assert road.wheels("radius") == pytest.approx([0.75, 0.75, 0.75, 0.5])
    assert road.wheels("position")[0, ::2] == pytest.approx([1.44, 3.2])
    road.set("Wheel/3/radius", None)
    assert road.get("Wheel/3/radius") == pytest.approx(0.75)


@pytest.mark.parametrize("forward", [(0, 0, -1), (-1, 0, 0), (3, 0, 4)])
@pytest.mark.parametrize("count", [3, 4, 6])
def test_any_forward_and_number_of_wheels_drives_and_steers_right(forward, count):
    road = Track(floor(), car(size=(3, 0.6, 3), wheels=[{}] * count, forward=forward)).drive(1).drive(1, throttle=1)
    assert road.velocity() == pytest.approx(5 * np.divide(forward, np.linalg.norm(forward)), abs=0.1)
    assert road.drive(1, steer=1, throttle=0).get("Body/angular_velocity/1") < -0.3


def test_each_car_takes_its_own_actions_or_a_scripts_controls():
    @sl.system
    def chauffeur(world):
        world.entity("Bot")[sl.Vehicle].throttle = 0.2

    cars = [car(), car("Two", (0, 0.824, 5), throttle_action="gas"), car("Bot", (0, 0.824, 10), use_actions=False)]
    world = sl.World({"version": 1, "dimensions": 3, "entities": [floor(), *cars]}, systems=[chauffeur])
    world.set_action("throttle", 7), world.set_action("gas", -0.5)
    world.step(60)
    assert world.column(sl.Vehicle, "speed") == pytest.approx([5, -2.5, 1], rel=0.02)
    assert [wheel.ground.name for wheel in world.entity("Bot")[sl.Wheel]] == ["Floor"] * 4


@pytest.mark.parametrize("action", ["throttle", "steer", "brake", "handbrake"])
def test_a_parked_car_sleeps_unwritten_and_wakes_on_input(action):
    road = Track(floor(), shown_car(), *hubs()).drive(2)
    before = road.world.region_hashes()
    road.set("Vehicle/throttle", 0)
    after = road.drive(1).world.region_hashes()
    assert {name for name in before if before[name] != after.get(name)} == {"clock"} and not road.is_awake()
    assert road.drive(1 / 60, **{action: 1}).is_awake()
    assert road.drive(2).is_awake() == (action == "throttle")


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.remove("/entities/Floor"),
        lambda world: world.set("/entities/Floor/Transform/position/1", -30),
        lambda world: world.set("/entities/Floor/Collider/sensor", True),
        lambda world: world.set("/entities/Floor/Collider/mask", 2),
        lambda world: world.set("/entities/Floor/Collider/friction", 0),
        lambda world: world.remove("/entities/Car/Vehicle"),
    ],
)
def test_a_sleeper_notices_what_becomes_of_its_ground(change):
    hill = Track(floor(), car(brake=1), gravity=(2, -10, 0)).drive(3)
    start = hill.position()
    assert not hill.is_awake()
    change(hill.world)
    assert np.linalg.norm(hill.drive(1).position() - start) > 0.3


@pytest.mark.parametrize("rides", [{}, {"Parent": {"entity": "Car"}}])
def test_entities_show_the_wheels(rides):
    def check():
        rotation = road.get("Transform/rotation")
        for name, wheel, side in zip(CORNERS, road.get("Wheel"), (-1, 1, -1, 1), strict=True):
            hub = np.add(wheel["position"], [0, wheel["compression"] - wheel["rest_length"], 0])
            assert road.position(name) == pytest.approx(road.position() + turned(rotation, hub), abs=1e-4)
            axle = turned(about((0, 1, 0), wheel["steer_angle"]), np.array([0, 0, side]))
            assert road.axis(1, name) == pytest.approx(turned(rotation, axle), abs=1e-4)
        assert road.position("Cap") == pytest.approx(road.position("FL") + road.axis(1, "FL"), abs=1e-4)

    cap = {"name": "Cap", "components": {"Parent": {"entity": "FL", "position": [0, 1, 0]}}}
    road = Track(floor(), shown_car(rotation=about((0, 1, 0), 1)), *hubs(**rides), cap)
    check()
    road.drive(1.5, throttle=1, steer=-0.5), check()
    assert road.position("RL")[1] == pytest.approx(0.36, abs=0.005)
    road.set("Transform/position", [9, PARKED_HEIGHT, 9]), check()
    road.world.remove("/entities/RR")
    assert road.drive(0.1).get("Wheel/3/entity") is None


def test_a_shown_wheel_rolls_without_sliding():
    road = Track(floor(), shown_car(top_speed=2), *hubs()).drive(2, throttle=1)
    for name in CORNERS[:2]:
        start, (*axis, w) = road.position(name), road.get("Transform/rotation", name)
        tread = turned([*np.negative(axis), w], np.array([0, -0.36, 0]))
        road.drive(1 / 60)
        moved = road.position(name) + turned(road.get("Transform/rotation", name), tread) - start
        assert moved == pytest.approx([0, -0.36, 0], abs=0.003)


def test_wheels_pass_over_what_the_chassis_would_pass_through():
    ghosts = [
        thing(f"G{i}", (0, 0.1, 0), box(9, 0.2, 9, **each)) for i, each in enumerate([{"sensor": True}, {"mask": 2}])
    ]
    assert Track(floor(), *ghosts, car()).drive(1).wheels("ground").tolist() == ["Floor"] * 4


def busy_world():
    crates = [thing(f"C{i}", (5 + i, 0.1, i % 3 - 1), box(0.6, 0.2, 0.6, mass=20), type="dynamic") for i in range(9)]
    cargo = car("Cargo", (0, 2, 0), size=(2, 0.4, 1), use_actions=False, brake=1)
    return Track(
        floor(), cargo, shown_car(), *hubs(), *crates, car("Parked", (16, PARKED_HEIGHT, 1), use_actions=False)
    ).world


def play(world, seed, frames, between=lambda world: None):
    rng, hashes = random.Random(seed), []
    for frame in range(frames):
        if frame % 20 == 0:
            world.set_action("throttle", rng.choice([1, 1, 0])), world.set_action("steer", rng.uniform(-0.2, 0.2))
        between(world)
        world.step()
        hashes.append(world.hash())
    return hashes


def test_snapshots_are_exact_and_caches_reach_no_result():
    def disturb(world):
        world._core.physics.drop_caches(3)
        world._core.physics.scramble_scratch()

    world = busy_world()
    for seed in range(3):
        snapshot = world.snapshot()
        expected = play(world, seed, 90)
        fresh = busy_world()
        fresh.restore(sl.Snapshot.from_bytes(bytes(snapshot)))
        assert play(fresh, seed, 90, disturb) == expected
        world.restore(snapshot)
        assert play(world, seed, 90) == expected
    assert world.get("/entities/Car/Transform/position/0") > 8


def test_a_world_without_vehicles_has_nothing_of_them_in_its_hash():
    world, plain = Track(floor(), car()).world, car()
    del plain["components"]["Vehicle"]
    world.remove("/entities/Car/Vehicle")
    assert world.hash() == Track(floor(), plain).world.hash()


@pytest.mark.parametrize("seed", range(20))
def test_extreme_values_leave_only_finite_numbers(seed):
    rng = random.Random(seed)
    amount = lambda most: rng.choice([1e-30, 1e-3, 1, most])  # noqa: E731
    wheels = [
        {name: amount(1e6) for name in rng.sample(["radius", "travel", "rest_length"], 2)}
        | {"hertz": amount(3e38), "damping": amount(100), "grip": amount(100), "entity": name}
        | rng.choice([{}, {"position": [amount(1e6), -0.4, 0], "steers": True}])
        for name in CORNERS[: rng.randint(1, 4)]
    ]
    fields = {name: amount(3e38) for name in ("engine_force", "brake_force", "top_speed", "steer_speed", "throttle")}
    road = Track(floor(friction=amount(3e38)), car(wheels=wheels, anti_roll=amount(100), **fields), *hubs())
    road.drive(0.3, steer=1e300).drive(0.3, handbrake=1)
    json.dumps(road.world.dump(), allow_nan=False)
    road.world.restore(sl.Snapshot.from_bytes(bytes(road.world.snapshot())))


def test_random_damage_to_a_snapshot_is_refused_or_harmless():
    world = Track(floor(), shown_car(), *hubs(), car("Parked", (0, PARKED_HEIGHT, 9), use_actions=False)).world
    play(world, 0, 60)
    for _ in damaged_yet_taken(world, ("Vehicle", "Wheel"), (0, 1, 2, 3, 7, 0x7E, 0xFE), 600):
        world.step(4)
        world.set("/entities/Car/Collider/mass", 900)
        json.dumps(world.dump(), allow_nan=False)


@pytest.mark.parametrize(
    ("path", "value", "code", "where", "words"),
    [
        ("Body/type", "kinematic", "E_BAD_VALUE", "Body/type", "must be dynamic"),
        ("Vehicle/forward", [0, 1, 0], "E_BAD_VALUE", "Vehicle/forward", "must be 0"),
        ("Vehicle/forward", [1, 0], "E_BAD_VALUE", "Vehicle/forward", "3"),
        ("Vehicle/max_steer", 35, "E_BAD_VALUE", "Vehicle/max_steer", "at most 1.5"),
        ("Vehicle/engine_force", -1, "E_BAD_VALUE", "Vehicle/engine_force", "0 or more"),
        ("Vehicle/throttle", math.nan, "E_BAD_VALUE", "Vehicle/throttle", "finite"),
        ("Vehicle/speed", 3, "E_BAD_VALUE", "Vehicle/speed", "read-only"),
        ("Wheel/2/grip", 1e30, "E_BAD_VALUE", "Wheel/2/grip", "at most 100"),
        ("Wheel/2/radius", 0, "E_BAD_VALUE", "Wheel/2/radius", "positive"),
        ("Wheel/1/entity", "Flor", "E_BAD_VALUE", "Wheel/1/entity", 'did you mean "Floor"'),
        ("Wheel/1/entity", "Floor", "E_BAD_VALUE", "Wheel/1/entity", "cannot have a Collider"),
        ("Wheel/1/entity", "FL", "E_BAD_VALUE", "Wheel/1/entity", "another wheel"),
        ("Wheel", [], "E_BAD_VALUE", "Wheel", "empty"),
        ("Wheel", [{}] * 65, "E_LIMIT", "Wheel", "at most 64"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(path, value, code, where, words):
    road = Track(floor(), shown_car(), *hubs())
    refused(road.world, lambda: road.set(path, value), code, words)
    with pytest.raises(sl.SparklightError) as caught:
        road.set(path, value)
    assert caught.value.path == f"/entities/Car/{where}"


@pytest.mark.parametrize("name", ["Body", "Collider", "Wheel"])
def test_a_vehicle_keeps_what_it_needs(name):
    world = Track(car()).world
    refused(world, lambda: world.remove(f"/entities/Car/{name}"), "E_BAD_VALUE", f"must keep its {name}")


@pytest.mark.parametrize(
    ("dimensions", "components", "where", "words"),
    [
        (2, {"Body": {}, "Vehicle": {}}, "Vehicle", "is for 3D"),
        (3, {"Vehicle": {}, "Collider": box(4, 1, 2)}, "Vehicle", "a dynamic Body"),
        (3, {"Vehicle": {}, "Body": {}}, "Vehicle", "a Collider"),
        (3, {"Vehicle": {}, "Body": {"type": "static"}, "Collider": box(4, 1, 2)}, "Body/type", "must be dynamic"),
        (3, {"Wheel": {}, "Body": {}}, "Wheel", "same entity as its Vehicle"),
    ],
)
def test_a_scene_with_a_misplaced_vehicle_is_refused(dimensions, components, where, words):
    with pytest.raises(sl.SparklightError, match=words) as caught:
        sl.World({"version": 1, "dimensions": dimensions, "entities": [{"components": components}]})
    assert (caught.value.code, caught.value.path) == ("E_SCENE_SCHEMA", f"/entities/0/components/{where}")


def test_a_games_own_vehicle_or_wheel_shadows_the_built_in_one():
    @sl.component
    class Wheel:
        spokes: int = 3

    world = sl.World({"version": 1, "dimensions": 3}, components=[Wheel])
    assert world.spawn("Cart", [Wheel()])[Wheel].spokes == 3
    refused(world, lambda: world.spawn("Car", car()["components"]), "E_BAD_VALUE", "a Wheel of its own")
    assert len(world_of().spawn(None, [sl.Body(), sl.Collider(**box(4, 1, 2)), sl.Vehicle()])[sl.Wheel]) == 4


def test_threads_change_nothing():
    cars = [car(f"Car{i}", (4.5 * (i % 15), 1, 2.2 * (i // 15)), throttle=i % 3 - 1) for i in range(150)]
    scene = {"version": 1, "dimensions": 3, "entities": [floor(), *cars]}
    assert play(sl.World(scene, threads=3), 0, 40) == play(sl.World(scene), 0, 40)
