"""Emitters: how many particles live, where they go, how they look, and that they roll back."""

import math

import numpy as np
import pytest
from world.world_support import fails, future, save

import sparklight as sl


def emitting(dimensions=2, transform=None, seed=0, **fields):
    entity = {"name": "E", "components": {"Transform": transform or {}, "Emitter": fields}}
    scene = {"version": 1, "dimensions": dimensions, "background": "#000000", "entities": [entity]}
    return sl.World(scene, seed=seed)


def alive(world):
    count = world.get("/entities/E/Emitter/alive")
    assert count == len(world.particles("E"))
    return count


@pytest.mark.parametrize(("rate", "after_a_second"), [(7.5, 7), (60, 60), (1230, 1230)])
def test_a_rate_carries_its_fractions_over(rate, after_a_second):
    world = emitting(rate=rate, lifetime=[2, 2])
    world.step(60)
    assert alive(world) == after_a_second
    world.step(600)
    assert alive(world) == 2 * rate


def test_lifetimes_are_spread_evenly_and_end_on_time():
    world = emitting(burst=6000, lifetime=[0.5, 1.5])
    counts = [world.step() or alive(world) for _ in range(92)]
    assert counts[29] == 6000 > counts[30] and counts[89] > 0 == counts[90]
    assert counts[60] == pytest.approx(2950, abs=150)


def test_a_life_may_cross_the_point_where_the_particles_clock_wraps():
    world = emitting(lifetime=[1, 1])
    world.step(65_500)
    world.set("/entities/E/Emitter/burst", 5)
    assert [world.step(frames) or alive(world) for frames in (60, 1)] == [5, 0]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_particle_flies_as_a_damped_body_does(dimensions):
    ahead, pull = [1, 0, 0][:dimensions], [0, -10, 0][:dimensions]
    world = emitting(dimensions, burst=1, speed=[6, 6], spread=0, direction=ahead, acceleration=pull, drag=0.8)
    world.step()
    start = world.particles("E")[0]
    assert 0 <= start[0] < 6 / 60
    world.step(45)
    slowing = (1 - math.exp(-0.8 * 0.75)) / 0.8
    expected = [6 * slowing, -10 / 0.8 * (0.75 - slowing), 0][:dimensions]
    assert world.particles("E")[0] - start == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("dimensions", "turn"), [(2, math.pi / 2), (3, [0, 0, 0.5**0.5, 0.5**0.5])])
def test_a_cone_turns_with_its_entity_and_is_filled_evenly(dimensions, turn):
    pose, offset = {"position": [5, 0, 0][:dimensions], "rotation": turn}, [1, 0, 0][:dimensions]
    world = emitting(dimensions, pose, burst=4000, spread=0.6, offset=offset)
    world.step(30)
    away = world.particles("E") - [5, 1, 0][:dimensions]
    angles = np.arccos(np.clip(-away[:, 0] / np.linalg.norm(away, axis=1), -1, 1))
    inner_share = 0.5 if dimensions == 2 else (1 - math.cos(0.3)) / (1 - math.cos(0.6))
    assert 0.59 < angles.max() < 0.601 and (angles < 0.3).mean() == pytest.approx(inner_share, abs=0.03)
    assert abs(away[:, 1:].mean(axis=0)).max() < 0.01


def test_births_fill_the_area():
    world = emitting(transform={"rotation": math.pi / 2}, burst=3000, speed=[0, 0], area=[8, 2])
    world.step()
    assert abs(world.particles("E")).max(axis=0) == pytest.approx([1, 4], abs=0.02)


def test_size_and_colour_change_over_a_life():
    world = emitting(burst=1, speed=[0, 0], size=1, end_size=3, color="#ff0000", end_color="#0000ff")
    for frames, side, color in [(1, 20, [255, 0, 0]), (30, 40, [128, 0, 128])]:
        world.step(frames)
        pixels = sl.render_frame(world, 100, 100).pixels[..., :3]
        assert pixels.any(axis=2).sum() == side * side and pixels[50, 50].tolist() == color


def test_a_3d_particle_looks_like_a_mesh():
    world, twin = emitting(3, burst=1, speed=[0, 0], size=4, shape="sphere", color="#ff8000"), emitting(3)
    world.step()
    twin.set("/entities/E/Mesh", {"shape": "sphere", "radius": 2, "color": "#ff8000", "unlit": True})
    picture = sl.render_frame(world, 64, 64).pixels
    assert picture[32, 32].tolist() == [255, 128, 0, 255]
    assert (picture != sl.render_frame(twin, 64, 64).pixels).any(axis=2).mean() < 0.02


def test_a_burst_copies_an_emitter_and_cleans_up_after_itself():
    world = emitting(rate=0, lifetime=[0.1, 0.1], speed=[0, 0], color="#ff0000")
    first, second = world.burst("E", (3, 4), 10, color="#00ff00"), world.burst(sl.Emitter(size=2), (0, 0), 3)
    world.step()
    assert world.particles(first).tolist() == [[3, 4]] * 10
    assert (first[sl.Emitter].color, second[sl.Emitter].size, second[sl.Emitter].alive) == ("#00ff00", 2, 3)
    world.step(6)
    assert (first.alive, second.alive, world.entity("E").alive) == (False, True, True)


def test_particles_wait_through_a_pause_and_go_with_their_emitter(tmp_path):
    world = emitting(rate=600)
    world.step(5)
    before = world.particles("E")
    world.set("/paused", True)
    world.step(100)
    assert (world.particles("E") == before).all()
    world.load_scene(save(tmp_path / "next.scene.json", {"version": 1, "entities": [{"name": "E"}]}))
    assert world.drawing().sprites == b""
    world.set("/paused", False)
    world.step()
    assert world.region_hashes()["particles"] == sl.World().region_hashes()["particles"]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_they_follow_from_the_seed_and_roll_back(dimensions):
    fields = {"rate": 900, "lifetime": [0.1, 0.4], "spin": [-3, 3], "variety": 0.5, "drag": 2}
    world, fresh, other = (emitting(dimensions, seed=seed, **fields) for seed in (1, 1, 2))
    world.step(30), other.step(30)
    assert not np.array_equal(world.particles("E")[:5], other.particles("E")[:5])
    fresh.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    assert future(fresh) == future(world)
    assert sl.render_frame(fresh, 64, 64).hash == sl.render_frame(world, 64, 64).hash


def test_births_past_the_limit_are_dropped():
    world = emitting(burst=2**32 - 1, rate=1e6)
    world.step(2)
    assert world.get("/entities/E/Emitter/alive") == 2**20


@pytest.mark.parametrize(
    ("field", "value"),
    [("lifetime", [0, 1]), ("lifetime", [2, 1]), ("spread", 45), ("variety", 2), ("rate", -1), ("speed", [0, 1e30])],
)
def test_a_bad_field_is_named(field, value):
    with fails("E_SCENE_SCHEMA", path=f"/entities/0/components/Emitter/{field}"):
        emitting(**{field: value})
