"""Handles that are kept too long, and calls from the wrong place or at the wrong moment. The sanitizers run these."""

import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from world.world_support import DISC, fails, floor, future, thing, unchanged, world_of

import sparklight as sl

TILES = {"rows": ["#..#", "####"], "tiles": {"#": {"color": "#fff", "solid": True}, ".": {}}}
BALL = {"Transform": {"position": [0, 3]}, "Body": {}, "Collider": DISC, "Sprite": {}}


def yard(**options):
    balls = [thing(f"B{i}", (i % 5 * 0.9, 1 + i * 0.3), Body={}, Collider=[DISC, DISC], Emitter={}) for i in range(10)]
    timer = thing("Bell", Timer={"duration": 0.01, "repeat": True, "event": "rang"})
    return world_of(floor(), *balls, timer, thing("Map", (9, 2), TileMap=TILES), ui=[{"text": "Hi"}], **options)


def uses_of(world, entity):
    """All that takes an entity, or that was taken from one."""
    body, colliders, ids = entity[sl.Body], entity[sl.Collider], np.array([entity.id])
    last = colliders[1]
    return [
        *(lambda: entity[sl.Body], lambda: body.velocity, lambda: last.radius, lambda: len(colliders)),
        lambda: setattr(body, "velocity", (1, 2)),
        lambda: setattr(last, "radius", 2),
        lambda: colliders.append(sl.Collider(**DISC)),
        lambda: entity.__setitem__(sl.Sprite, {}),
        lambda: entity.__delitem__(sl.Body),
        lambda: world.column("Body", "mass", ids),
        lambda: world.set_column("Body", "torque", [1], ids),
        lambda: world.spatial_grid([entity]),
        lambda: world.apply_force(entity, (1, 0)),
        lambda: world.apply_impulse(entity, (1, 0)),
        lambda: world.apply_torque(entity, 1),
        lambda: world.contacts(entity),
        lambda: world.particles(entity),
        lambda: world.burst(entity, (0, 0), 3),
        lambda: world.tween(entity, "Transform/rotation", 1, 1),
        lambda: world.remove_after(entity, 1),
        lambda: world.spawn(None, {"Joint": {"type": "weld", "a": entity}}),
        lambda: world.spawn(None, {"Parent": {"entity": entity}}),
        lambda: world.remove(entity),
    ]


def calls_on(world):
    """A call of most kinds, some of which move every row."""
    start = world.snapshot()
    return [
        *(world.step, world.hash, world.dump, world.clone, world.reset, world.events, world.debug_drawing),
        lambda: world.restore(start),
        lambda: world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot()))),
        lambda: world.load_dump(world.dump()),
        lambda: [world.spawn(None, BALL) for _ in range(5)],
        lambda: [world.remove(entity) for entity, _ in list(world.query(sl.Body))[::2]],
        lambda: [body.velocity for _, body in world.query(sl.Body).by_position()],
        lambda: world.set_column("Body", "velocity", -world.column("Body", "velocity")),
        lambda: world.raycast_batch(np.tile([0.0, 9], (50, 1)), np.tile([0.1, -1], (50, 1)), 20),
        lambda: world.overlap_box((-9, -9), (9, 9)),
        lambda: world.spatial_grid(sl.Body).pairs(2),
        lambda: world.tile_map("Map").fill((1, 0), (2, 1), "#"),
        lambda: world.nav_grid("Map").flow_field((10.5, 1.5)),
        lambda: sl.render_frame(world, 16, 16, debug=True, ui=True),
        *uses_of(world, world.entity("B3")),
    ]


def assert_sound(world):
    """Its state passes every check, and its caches agree with ones that are built afresh."""
    twin = yard(systems=world._core.program.recipe.systems)
    twin.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    assert future(world, 5) == future(twin, 5)


@pytest.mark.parametrize("fate", ["removed", "replaced", "rolled back"])
def test_a_stale_entity_is_refused_everywhere(fate):
    world = yard()
    start = world.snapshot()
    for _ in range(100):  # So that after a rollback its rows lie far past the end.
        world.spawn(None, {"Transform": {}, "Body": {}})
    entity = world.spawn(None, BALL | {"Collider": [DISC, DISC], "Emitter": {}})
    uses, query = uses_of(world, entity), world.query(sl.Body)
    world.restore(start) if fate == "rolled back" else world.remove(entity)
    if fate == "replaced":
        assert world.spawn(None, BALL).id % 2**21 == entity.id % 2**21, "it should take the same slot"
    with unchanged(world):
        for use in uses:
            with pytest.raises(sl.SparklightError, match=r"E_PATH_NOT_FOUND|E_BAD_VALUE"):
                use()
    assert not entity.alive and entity not in [each for each, _ in query]
    assert_sound(world)


def test_columns_and_views_outlive_a_resize_and_their_world():
    world = yard()
    world.set("/entities/B0/Emitter/rate", 60)
    world.step(30)
    body, grid = world.entity("B9")[sl.Body], world.spatial_grid(sl.Body)
    arrays = [world.column("Body", "velocity"), world.ids("Body"), world.particles("B0"), grid.positions]
    copies, velocity = [each.copy() for each in arrays], body.velocity
    for _ in range(1000):
        world.spawn(None, {"Transform": {}, "Body": {}})
    assert body.velocity == velocity
    with unchanged(world), fails("E_BAD_VALUE", "shape (1010, 2)"):
        world.set_column("Body", "velocity", arrays[0])
    world.set_column("Body", "velocity", 2 * arrays[0], arrays[1])
    del world
    assert body.velocity == 2 * velocity and len(grid.within((0, 0), 99)) == 10
    del body, grid
    assert all(np.array_equal(*pair) and pair[0].size for pair in zip(arrays, copies, strict=True))


def call_at_random(calls, seed, count):
    """Returns how many were not refused."""
    done = 0
    for call in Random(seed).choices(calls, k=count):
        with suppress(sl.SparklightError):
            call()
            done += 1
    return done


def test_two_threads_that_share_a_world_get_only_coded_errors():
    world, interval = yard(), sys.getswitchinterval()
    calls = calls_on(world)
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert sum(pool.map(call_at_random, [calls] * 2, (1, 2), (200, 200))) > 20
    finally:
        sys.setswitchinterval(interval)
    assert_sound(world)


@pytest.mark.parametrize("after_physics", [False, True])
def test_a_system_may_try_any_call_on_its_own_world(after_physics):
    calls, done = [], []

    @sl.system(after_physics=after_physics)
    def meddle(world):
        done.append(call_at_random(calls, world.frame, 8) if calls else 0)

    world = yard(systems=[meddle])
    calls += calls_on(world)
    world.step(20)
    calls.clear()
    assert world.frame == 20 and sum(done) > 30
    assert_sound(world)


@pytest.mark.parametrize("frames", [10**9, np.int64(10**9)], ids=["int", "numpy"])
@pytest.mark.parametrize("systems", [[], [sl.system(lambda world: world.log("tick"))]], ids=["features", "systems"])
def test_ctrl_c_at_any_moment_leaves_a_whole_frame(systems, frames):
    world, twin = yard(systems=systems), yard(systems=systems)

    def press_after(frame):
        while world.frame <= frame:
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    for _ in range(6):
        threading.Thread(target=press_after, args=[world.frame], daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            world.step(frames)
        twin.step(world.frame - twin.frame)
        assert world.hash() == twin.hash()
