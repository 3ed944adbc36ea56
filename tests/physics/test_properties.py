"""What must hold for any scene and any edits. A failure names its seed, which repeats it."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import random_worlds
from mechanics import body, chain, fixed, joint
from random_worlds import calm_scene, final_hash, play_frame, random_edit, random_shape, start

import sparklight as sl
from sparklight._state.memory import allocation_count

SEEDS = range(int(os.environ.get("SPARKLIGHT_TEST_SEEDS", "8")))
FRAMES = 260


def hashes(seed, world, frames, before_step=lambda: None):
    found = []
    for _ in range(frames):
        before_step()
        play_frame(world, seed)
        found.append(world.hash())
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_no_cache_reaches_a_result(seed):
    world, dice = start(seed), Random(seed)
    physics = world._core.physics

    def disturb():
        physics.scramble_scratch()
        if dice.random() < 0.5:
            physics.drop_caches(dice.choice([0, 0.3, 4]))

    assert hashes(seed, world, FRAMES, disturb) == hashes(seed, start(seed), FRAMES)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_future_is_exact_after_any_restore(seed):
    world, dice, snapshots, expected = start(seed), Random(seed), [], []
    for _ in range(FRAMES):
        snapshots.append(world.snapshot())
        expected += hashes(seed, world, 1)
    for _ in range(25):
        frame = dice.randrange(FRAMES - 12)
        snapshot = snapshots[frame]
        world.restore(sl.Snapshot.from_bytes(bytes(snapshot)) if dice.random() < 0.3 else snapshot)
        assert hashes(seed, world, 12) == expected[frame : frame + 12], f"from frame {frame}"
        hashes(seed + 1000, world, dice.randrange(8))  # A detour, with other edits.


@pytest.mark.parametrize("seed", SEEDS)
def test_any_edit_of_a_sleeping_world_has_one_outcome(seed):
    world = sl.World(calm_scene(Random(seed)))
    world.step(60)
    assert not world.column("Body", "awake").any()
    asleep = world.snapshot()
    for attempt in range(60):
        world.restore(asleep)
        twin = world.clone()  # Its caches are new, while the world's have been through every earlier attempt.
        for each in (world, twin):
            dice = Random(seed * 1000 + attempt)
            for _ in range(3):
                random_edit(dice, each)
                each.step(dice.randrange(4))
        assert world.hash() == twin.hash(), attempt


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_any_number_of_threads_gives_the_same_hash(seed):
    assert len({final_hash(seed, count=500, frames=40, threads=threads) for threads in (1, 2, 5)}) == 1


@pytest.mark.parametrize("path", sl.build_info()["simd_available"])
def test_every_simd_path_gives_the_same_hash(path):
    command = [sys.executable, random_worlds.__file__, *map(str, SEEDS)]
    environment = os.environ | {"SPARKLIGHT_SIMD": path, "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [final_hash(seed) for seed in SEEDS]


def energy(world):
    mass, inertia = world.column("Body", "mass"), world.column("Body", "inertia")
    velocity, spin = world.column("Body", "velocity"), world.column("Body", "angular_velocity")
    angle, (x, y) = world.column("Transform", "rotation")[1:], world.column("Body", "center_of_mass").T
    height = world.column("Transform", "position")[1:, 1] + np.sin(angle) * x + np.cos(angle) * y
    return float((mass * ((velocity**2).sum(axis=1) / 2 + 10 * height) + inertia * spin**2 / 2).sum())


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_gains_energy_without_a_motor(seed):
    dice, entities = Random(seed), [fixed("Pen", (0, 0), chain((-7, 0), (7, 0), (7, 40), (-7, 40), loop=True))]
    for i in range(36):
        shape = random_shape(dice) | {"restitution": dice.choice([0, 0.5, 0.9]), "friction": dice.random()}
        velocity = [dice.uniform(-8, 8), dice.uniform(-8, 8)]
        entities.append(body(f"B{i}", (i % 6 * 2 - 5, 1.5 + i // 6 * 2), shape, dice.uniform(-3, 3), velocity=velocity))
    for i in range(0, 36, 6):
        kind = dice.choice(["revolute", "distance", "weld", "prismatic", "wheel"])
        entities.append(joint(f"J{i}", kind, f"B{i}", f"B{i + 1}"))
    world = sl.World({"version": 1, "entities": entities})
    first = least = energy(world)
    recent = [first] * 3  # A struck joint holds energy for a step or two, which `energy` cannot see.
    for _ in range(400):
        world.step()
        recent = [*recent[1:], energy(world)]
        least = min(least, max(recent))
        # A sweep that stops one body of a jointed pair stretches the joint, which gives a little back.
        assert recent[-1] < min(least + 0.02 * first, 1.001 * first), f"at frame {world.frame}"
    assert least < 0.6 * first


def test_a_steady_state_allocates_nothing():
    world = start(1, count=100)
    snapshot = world.snapshot()
    for _ in range(3):
        world.restore(snapshot)
        before = allocation_count()
        world.step(100)
    assert allocation_count() == before > 0
