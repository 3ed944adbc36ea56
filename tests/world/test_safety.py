"""Threads, re-entry, interrupts, exceptions, the floating-point mode, and what importing costs."""

import ctypes
import ctypes.util
import gc
import numbers
import platform
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from world.world_support import DISC, fails, floor, future, thing, world_of

import sparklight as sl


def heap(**options):
    balls = [thing(f"B{i}", (i % 7 * 0.9, 1 + i * 0.3), Body={}, Collider=DISC) for i in range(40)]
    return world_of(floor(), *balls, **options)


def test_another_thread_is_refused_at_every_entry_while_a_step_runs():
    inside, done = threading.Event(), threading.Event()
    world = heap(systems=[sl.system(lambda world: (inside.set(), done.wait(30)))])
    entity, start = world.entity("B0"), world.snapshot()
    body, query = entity[sl.Body], world.query(sl.Body)
    calls = [
        *(world.step, world.hash, world.snapshot, world.clone, world.reset, world.dump, world.drawing, world.events),
        *(world.region_hashes, world.entity_names, world.query, query.__next__),
        lambda: world.restore(start),
        lambda: world.advance(1),
        lambda: world.get("/entities/B0/Body/mass"),
        lambda: world.set("/entities/B0/Body/torque", 1),
        lambda: world.spawn(None, {}),
        lambda: world.remove(entity),
        lambda: world.column("Body", "mass"),
        lambda: world.raycast((0, 0), (1, 0), 1),
        lambda: world.set_action("x", 1),
        lambda: world.log("x"),
        lambda: world.random.stream(0),
        lambda: world.entity("B0"),
        lambda: entity[sl.Body],
        lambda: entity.get(sl.Body),
        lambda: body.velocity,
        lambda: body.mass,
        lambda: setattr(body, "torque", 1),
    ]
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(world.step)
        inside.wait(30)
        try:
            for call in calls:
                with fails("E_BAD_VALUE", "another thread"):
                    call()
        finally:
            done.set()
        stepping.result()
    assert (world.frame, body.torque) == (1, 0)


def test_clones_on_threads_do_not_disturb_each_other():
    world = heap(systems=[sl.system(lambda world: world.set("/resources/n", str(world.frame) * 500))])
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda twin: future(twin, 200), [world.clone() for _ in range(4)]))
    assert runs == [future(world, 200)] * 4


@pytest.mark.parametrize("call", ["step()", "advance(1)", "reset()", "restore(world.snapshot())"])
def test_a_system_cannot_step_or_rewind_its_own_world(call):
    world = sl.World(systems=[sl.system(lambda world: eval(f"world.{call}"))])
    with fails("E_SCRIPT", "inside the world's own step"):
        world.step()
    assert world.bank_time(0) == 0


def test_a_world_goes_on_after_an_exception():
    world = heap(systems=[sl.system(lambda world: 1 / (1 - world.action("fail")))])
    twin = world.clone()
    assert future(world, 3) == future(twin, 3)
    world.set_action("fail", 1)
    with fails("E_SCRIPT", "ZeroDivisionError"):
        world.step(5)
    world.set_action("fail", 0)
    assert future(world) == future(twin)


@pytest.mark.parametrize(("presses", "frames"), [(1, 8), (2, 7)])
def test_one_interrupt_lets_the_frame_finish_and_a_second_does_not(presses, frames):
    @sl.system
    def impatient(world):
        for _ in range(presses * (world.frame == 7)):
            signal.raise_signal(signal.SIGINT)

    world = sl.World(systems=[impatient])
    with pytest.raises(KeyboardInterrupt):
        world.step(10**6)
    assert (world.frame, signal.getsignal(signal.SIGINT)) == (frames, signal.default_int_handler)


def test_an_interrupt_stops_a_world_without_systems():
    world = heap()
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(10**12)
    world.step()


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="uses glibc's FE_UPWARD")
def test_the_callers_rounding_mode_reaches_no_result():
    @sl.system
    def push(world):
        world.entity("B0")[sl.Body].velocity += (world.random.stream(0).range(0, 0.7) / 3, 0)

    def play(speeds):
        world = sl.World(scene, systems=[push])
        world.entity("B0")[sl.Body].angular_velocity = speeds[0]
        world.set("/entities/B0/Transform/rotation", speeds[1])
        world.set_column("Body", "gravity_scale", speeds[2:])
        world.advance(speeds[2])
        return world.hash(), world.dump(), world.dt, world.entity("B0")[sl.Body].velocity, world.get(position)

    position = "/entities/B0/Transform/position"
    scene = {"version": 1, "entities": [thing("B0", (0.7, 2.3), Body={}, Collider=DISC)]}
    speeds, libm = [0.7, 9.7, 0.7], ctypes.CDLL(ctypes.util.find_library("m"))
    expected = play(speeds)
    libm.fesetround(0x800)
    try:
        result, third = play(speeds), speeds[0] / 3
    finally:
        libm.fesetround(0)
    assert result == expected
    assert third != speeds[0] / 3, "the caller's mode was not put back"


def test_a_world_is_freed_without_waiting_for_the_collector():
    world = heap()
    world.step()
    world.entity("B0")[sl.Body].torque = 1
    assert world.entity("B0")[sl.Transform].position.y == world.get("/entities/B0/Transform/position/1")
    program = weakref.ref(world._core.program)
    gc.disable()
    try:
        del world
        assert program() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("is_replaced", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        lambda world, body: world.set("/entities/B0", {"Body": body}),
        lambda world, body: world.set("/entities/B0/Body", body),
        lambda world, body: world.patch("/entities/B0", {"Body": body}),
        lambda world, body: world.entity("B0").__setitem__(sl.Body, body),
    ],
)
def test_a_value_that_removes_its_entity_while_it_is_read_is_refused(edit, is_replaced):
    def meddle(world):
        world.remove("B0")
        if is_replaced:
            world.spawn("Heir")

    @numbers.Real.register
    class Meddler:
        def __float__(self):
            if "B0" in world.entity_names():
                meddle(world)
            return 1.0

    world, twin = heap(), heap()
    with fails("E_BAD_VALUE", "was removed"):
        edit(world, {"torque": Meddler()})
    meddle(twin)
    assert future(world) == future(twin)
