"""What must hold for any scene and any edits. A failure names its seed, which repeats it."""

import os
import subprocess
import sys
from random import Random

import pytest
import random_worlds
from mechanics import body, energies, joint
from random_worlds import Dice, calm_scene, final_hash, joint_kinds, pen, play_frame, random_edit, random_shape, start

import sparklight as sl
from sparklight._state.memory import allocation_count

SEEDS = range(int(os.environ.get("SPARKLIGHT_TEST_SEEDS", "8")))
FRAMES = 260

pytestmark = pytest.mark.parametrize("dimensions", [2, 3])


def hashes(seed, world, frames, before_step=lambda: None):
    found = []
    for _ in range(frames):
        before_step()
        play_frame(world, seed)
        found.append(world.hash())
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_no_cache_reaches_a_result(seed, dimensions):
    world, dice = start(seed, dimensions), Random(seed)
    physics = world._core.physics

    def disturb():
        physics.scramble_scratch()
        if dice.random() < 0.5:
            physics.drop_caches(dice.choice([0, 0.3, 4]))

    assert hashes(seed, world, FRAMES, disturb) == hashes(seed, start(seed, dimensions), FRAMES)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_future_is_exact_after_any_restore(seed, dimensions):
    world, dice, snapshots, expected = start(seed, dimensions), Random(seed), [], []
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
def test_any_edit_of_a_sleeping_world_has_one_outcome(seed, dimensions):
    world = sl.World(calm_scene(Dice(seed, dimensions)))
    world.step(60)
    assert not world.column("Body", "awake").any()
    asleep = world.snapshot()
    for attempt in range(60):
        world.restore(asleep)
        twin = world.clone()  # Its caches are new, while the world's have been through every earlier attempt.
        for each in (world, twin):
            dice = Dice(seed * 1000 + attempt, dimensions)
            for _ in range(3):
                random_edit(dice, each)
                each.step(dice.randrange(4))
        assert world.hash() == twin.hash(), attempt


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_any_number_of_threads_gives_the_same_hash(seed, dimensions):
    assert len({final_hash(seed, dimensions, count=500, frames=40, threads=threads) for threads in (1, 2, 5)}) == 1


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_lanes_may_change_from_step_to_step(seed, dimensions):
    world, dice, paths = start(seed, dimensions), Random(seed), sl.build_info()["simd_available"]
    changing = hashes(seed, world, 60, lambda: world._core.physics.use_lanes(dice.choice(paths)))
    assert changing == hashes(seed, start(seed, dimensions), 60)


@pytest.mark.parametrize("path", sl.build_info()["simd_available"])
def test_every_simd_path_gives_the_same_hash(path, dimensions):
    command = [sys.executable, random_worlds.__file__, str(dimensions), *map(str, SEEDS)]
    environment = os.environ | {"SPARKLIGHT_SIMD": path, "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [final_hash(seed, dimensions) for seed in SEEDS]


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_gains_energy_without_a_motor(seed, dimensions):
    dice = Dice(seed, dimensions)
    entities = [pen(dice, 14, 40)]
    for i in range(36):
        shape = random_shape(dice) | {"restitution": dice.choice([0, 0.5, 0.9]), "friction": dice.random()}
        place = dice.fit(i % 6 * 2 - 5, 1.5 + i // 6 * 2)
        entities.append(body(f"B{i}", place, shape, dice.turn(), velocity=dice.vector(8)))
    entities += [joint(f"J{i}", dice.choice(joint_kinds(dice)), f"B{i}", f"B{i + 1}") for i in range(0, 36, 6)]
    world = sl.World(dice.scene(entities))
    first = least = energies(world).sum()
    recent = [first] * 3  # A struck joint holds energy for a step or two, which `energies` cannot see.
    for _ in range(400):
        world.step()
        recent = [*recent[1:], energies(world).sum()]
        least = min(least, max(recent))
        # A sweep that stops one body of a jointed pair stretches the joint, which gives a little back.
        assert recent[-1] < min(least + 0.02 * first, 1.001 * first), f"at frame {world.frame}"
    assert least < 0.6 * first


def test_a_steady_state_allocates_nothing(dimensions):
    world = start(1, dimensions, count=100)
    snapshot = world.snapshot()
    for _ in range(3):
        world.restore(snapshot)
        before = allocation_count()
        world.step(100)
    assert allocation_count() == before > 0
