import os
import subprocess
import sys
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from physics3d.joint_support import gap_meter, poses, totals, weightless
from physics3d.solid_support import bench_of, box, fixed, floor, turn
from pytest import approx

import sparklight as sl

# N m, about each axis. They are near the most that a fit adult can do.
STRENGTHS = {"waist": 100, "spine": 100, "neck": 20, "shoulder": 40, "elbow": 40, "hip": 150, "knee": 150, "ankle": 40}


def test_it_has_its_height_and_mass_and_does_not_touch_itself():
    bench = weightless()
    doll = sl.ragdoll(bench.world, "Bob", height=1.5, mass=50, position=(3, 1, 0))
    assert (len(doll.parts), len(doll.joints)) == (14, 13)
    assert bench.world.entity_names() == [f"Bob.{name}" for name in (*doll.parts, *doll.joints)]
    assert bench.world.column("Body", "mass").sum() == approx(50)
    top, sole = bench.world.raycast((3, 9, 0), (0, -1, 0), 9), bench.world.raycast((3.07, 0, 0), (0, 1, 0), 9)
    assert (top.entity, top.point.y) == (doll.parts["head"], approx(2.5, abs=1e-4))
    assert (sole.entity, sole.point.y) == (doll.parts["left_foot"], approx(1, abs=1e-4))
    before = poses(bench.world)[0]
    assert bench.step(30).count("collision_begin") == 0
    assert poses(bench.world)[0] == approx(before, abs=1e-4)


def test_it_is_thrown_as_one_body():
    world = weightless().world
    throw = {"rotation": turn((1, 0, 0), np.pi / 2), "velocity": (1, 2, 3), "angular_velocity": (0, 2, 0)}
    doll = sl.ragdoll(world, None, mass=60, **throw)
    assert world.entity_names() == []
    assert list(doll.parts["head"][sl.Transform].position) == approx([0, 0, 1.68], abs=0.01)
    assert totals(world)[1] == approx([60, 120, 180], abs=1e-3)
    assert world.column("Joint", "speed") == approx(np.zeros(13), abs=1e-5)


@pytest.mark.parametrize("tone", [0, 1])
@pytest.mark.parametrize("height", [0.3, 1.8, 10])
def test_it_falls_over_and_sleeps(height, tone, unit):
    world = bench_of(floor(), unit=unit).world
    doll = sl.ragdoll(world, "Bob", height=height * unit, tone=tone, velocity=(0, 0, tone * unit * height / 3))
    widest_gap = gap_meter(world)
    world.step(900)
    assert not world.column("Body", "awake").any()
    assert 0 < poses(world)[0][:, 1].min() < doll.parts["head"][sl.Transform].position.y < 0.3 * height * unit
    assert widest_gap() < 0.006 * height * unit


def test_knees_and_elbows_bend_the_human_way():
    world = weightless().world
    doll = sl.ragdoll(world, "Bob")
    for name in ("left_knee", "left_elbow"):
        doll.joints[name][sl.Joint].motor = {"speed": 3, "max_force": 50}
    world.step(30)

    def ahead(part, parent):
        frame = doll.parts[parent][sl.Transform]
        return frame.rotation.inverse().rotate(doll.parts[part][sl.Transform].position - frame.position).z

    assert ahead("left_shin", "left_thigh") < -0.1 < 0.1 < ahead("left_forearm", "left_upper_arm")


@pytest.mark.parametrize(("tone", "keeps_pose"), [(0, False), (1, True)])
def test_tone_brings_it_back_to_its_pose(tone, keeps_pose):
    world = weightless().world
    sl.ragdoll(world, "Bob", tone=tone).parts["left_shin"][sl.Body].velocity = (3, 0, -9)
    world.step(120)
    assert (abs(world.column("Joint", "position")).max() < 0.05) == keeps_pose


@pytest.mark.parametrize(("speed", "most"), [(5, 0.04), (20, 0.08), (60, 0.15)])
def test_thrown_at_a_thin_wall_it_stays_whole_and_outside(speed, most):
    world = bench_of(floor(), fixed("Wall", (3, 0, 0), box(0.05, 90, 90))).world
    sl.ragdoll(world, "Bob", position=(0, 0.5, 0), velocity=(speed, 0, 0), angular_velocity=(1, 2, -3))
    widest_gap = gap_meter(world)
    for _ in range(90):
        world.step()
        assert widest_gap() < most
    assert poses(world)[0][:, 0].max() < 3


def make_lopsided(doll):
    """Ten times the mass on one side of each shoulder, hip and ankle."""
    masses = {name: part[sl.Body].mass for name, part in doll.parts.items()}
    feet = dict.fromkeys(["left_foot", "right_foot"], masses["left_shin"] / 10)
    for name, mass in {"chest": 10 * masses["left_upper_arm"], "pelvis": 10 * masses["left_thigh"], **feet}.items():
        doll.parts[name][sl.Collider].mass = mass


def twitch(doll, dice, strength):
    for name, entity in doll.joints.items():
        torques = [strength * STRENGTHS[name.split("_")[-1]] * dice.choice((-1, 1)) for _ in range(3)]
        if entity[sl.Joint].type == "ball":
            entity[sl.Joint].efforts = torques
        else:
            entity[sl.Joint].effort = torques[0]


@pytest.mark.parametrize(
    ("is_lopsided", "strength", "substeps", "usual", "most"),
    [(False, 0.25, 4, 0.007, 0.06), (False, 1, 4, 0.02, 0.12), (True, 1, 4, 0.03, 0.2), (True, 1, 8, 0.02, 0.15)],
)
def test_a_humanoid_driven_by_random_torques_holds_together(is_lopsided, strength, substeps, usual, most):
    """It prints the figures of docs/performance.md."""
    world, dice, gaps = bench_of(floor(), substeps=substeps).world, Random(1), []
    doll = sl.ragdoll(world, "Bob")
    widest_gap = gap_meter(world)
    if is_lopsided:
        make_lopsided(doll)
    for frame in range(1200):
        if frame % 3 == 0:
            twitch(doll, dice, strength)
        world.step()
        gaps.append(widest_gap())
    print("median, 99th percentile and most, in mm:", np.percentile(gaps, [50, 99, 100]).round(3) * 1000)
    assert np.median(gaps) < usual
    assert max(gaps) < most


def heap_hash(threads):
    """Their joints share blocks with rods, slides and plain balls, in another way at each width."""
    world, dice = bench_of(floor(), threads=threads).world, Random(2)
    dolls = [sl.ragdoll(world, None, position=(i % 5, i // 5 * 2, 0), tone=i % 2) for i in range(20)]
    for first, second in pairwise(dolls):
        kind = dice.choice(["distance", "prismatic", "wheel", "ball", "weld"])
        world.spawn(None, [sl.Joint(type=kind, a=first.parts["head"], b=second.parts["left_foot"])])
    for frame in range(60):
        twitch(dolls[frame % 20], dice, 0.1)
        world.step()
    return world.hash()


@pytest.mark.parametrize("path", sl.build_info()["simd_available"])
def test_a_heap_has_one_hash_on_every_path_and_any_number_of_threads(path):
    command = [sys.executable, "-c", "from physics3d.test_ragdolls import heap_hash; print(heap_hash(3))"]
    environment = os.environ | {"SPARKLIGHT_SIMD": path, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output(command, env=environment, text=True).strip() == heap_hash(1)


def test_a_system_can_build_one_and_a_refusal_leaves_no_trace():
    def game(is_clumsy):
        @sl.system(every=5, name="thrower")
        def thrower(world):
            if is_clumsy:
                with pytest.raises(sl.SparklightError):
                    sl.ragdoll(world, "Taken")
            sl.ragdoll(world, f"Doll{world.frame}", position=(world.frame, 1, 0))

        world = sl.World(
            {"version": 1, "dimensions": 3, "entities": [floor(), {"name": "Taken.neck"}]}, systems=[thrower]
        )
        world.step(11)
        return world.hash(), len(world.ids("Body")), len(world.events("spawn"))

    assert game(True) == game(False)
    assert game(False)[1:] == (3 * 14, 27)


@pytest.mark.parametrize(
    ("arguments", "code", "blamed"),
    [
        ({"height": 0}, "E_BAD_VALUE", "height"),
        ({"height": 1e9}, "E_LIMIT", "height"),
        ({"mass": float("nan")}, "E_BAD_VALUE", "mass"),
        ({"mass": 1e300}, "E_BAD_VALUE", "mass"),
        ({"position": (0, 1)}, "E_BAD_VALUE", "position"),
        ({"position": (0, 999_999.5, 0)}, "E_LIMIT", "position"),
        ({"rotation": (0, 0, 0, 0)}, "E_BAD_VALUE", "rotation"),
        ({"velocity": "fast"}, "E_BAD_VALUE", "velocity"),
        ({"color": "reddish"}, "E_BAD_VALUE", "color"),
        ({"tone": 2}, "E_BAD_VALUE", "tone"),
        ({"name": 7}, "E_BAD_VALUE", "name"),
        ({"name": "Ann"}, "E_BAD_VALUE", "Ann.pelvis"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_built(arguments, code, blamed):
    world = weightless().world
    sl.ragdoll(world, "Ann")
    before = world.hash()
    with pytest.raises(sl.SparklightError, match=blamed) as caught:
        sl.ragdoll(world, **{"name": "Bob"} | arguments)
    assert (caught.value.code, world.hash()) == (code, before)


def test_a_plane_has_no_ragdolls():
    with pytest.raises(sl.SparklightError, match="dimensions"):
        sl.ragdoll(sl.World(), "Bob")
