import time

import pytest
from physics.query_support import box, refused, thing

import sparklight as sl

PHYSICS = ["broad_phase", "narrow_phase", "contacts", "solver", "sweeps", "bodies", "sleep", "characters"]


def falling(*systems):
    return sl.World({"version": 1, "entities": [thing("A", (0, 0), box(1, 1), type="dynamic")]}, systems=systems)


def test_straight_after_a_step_it_tells_of_that_step_and_runs_no_other():
    world = falling()
    assert world.profile() == dict.fromkeys(["systems", *PHYSICS, "total"], 0)
    world = falling()
    world.step()
    profile = world.profile()
    assert (world.frame, world.profile()) == (1, profile)
    assert profile.pop("total") == pytest.approx(sum(profile.values()))
    assert sum(profile[phase] for phase in PHYSICS) > 0


def test_once_asked_it_follows_every_step():
    world = falling()
    world.step(50)
    world.profile()
    world.set("/paused", True)
    world.step()
    assert [world.profile()[phase] for phase in PHYSICS] == [0] * len(PHYSICS)


def test_given_frames_it_steps_them_and_gives_their_mean():
    spent = []

    @sl.system
    def dawdle(world):
        start = time.perf_counter()
        time.sleep(0.002)
        spent.append(1000 * (time.perf_counter() - start))

    world, twin, start = falling(dawdle), falling(dawdle), time.perf_counter()
    profile = world.profile(4)
    # These follow from one interval lying inside another, however slow the machine.
    assert sum(spent) <= 4 * profile["systems"] <= 4 * profile["total"] <= 1000 * (time.perf_counter() - start)
    twin.step(4)
    assert world.hash() == twin.hash()


def test_a_system_may_look_and_a_failed_one_does_not_end_the_timing():
    seen = []

    @sl.system
    def look(world):
        seen.append(world.profile())
        if len(seen) == 2:
            world.profile(1)

    world = falling(look)
    world.step()
    first = world.profile()
    with pytest.raises(sl.SparklightError, match="inside the world's own step"):
        world.step()
    assert (seen[1], world.profile()["solver"]) == (first, 0)
    assert sum(world.profile(1)[phase] for phase in PHYSICS) > 0


@pytest.mark.parametrize("frames", [-1, 1.5, "all"])
def test_frames_is_a_count(frames):
    world = falling()
    refused(world, lambda: world.profile(frames), "E_BAD_VALUE", "frames")
