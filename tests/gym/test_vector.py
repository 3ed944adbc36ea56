"""A batch gives what its worlds give alone, whatever is in them and however many threads step it."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gym.gym_support import (
    BALL,
    DROP,
    FLOOR,
    PLACE,
    PUSH,
    example,
    lander,
    random_actions,
    same_as_alone,
    scene,
    trace,
    walker,
)
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import sparklight as sl
from sparklight.gym import Env, Events, Pixels, Ray, Thrust, Touching, VectorEnv

SPACE = {"dimensions": 3}
GROUND = {"Transform": {"position": [0, -1, 0]}, "Collider": {"shape": "box", "size": [200, 2, 200]}}


@pytest.mark.parametrize(("game", "steps"), [(lander, 200), (walker, 60)], ids=["lander", "walker"])
def test_the_shipped_tasks_play_as_they_do_alone(game, steps):
    assert same_as_alone(game.SCENE, game.TASK | {"max_episode_steps": steps * 2 // 3}, steps)[1] >= 3


@pytest.mark.parametrize("game", [lander, walker], ids=["lander", "walker"])
def test_threads_change_nothing(game):
    def played(threads):
        envs = VectorEnv(game.SCENE, 21, threads=threads, **game.TASK | {"max_episode_steps": 20})
        envs.reset(seed=1)
        return trace(envs, random_actions(envs, 30)), [envs.world(row).hash() for row in range(21)]

    assert played(1) == played(2) == played(5)


def test_no_python_runs_for_each_world():
    def calls(count):
        envs, seen = VectorEnv(lander.SCENE, count, threads=1, **lander.TASK | {"max_episode_steps": 2}), []
        envs.reset(seed=0)
        sys.setprofile(lambda frame, event, _: seen.append(event) if "gym" in frame.f_code.co_filename else None)
        try:
            for _ in range(4):
                envs.step(np.ones(count, int))
        finally:
            sys.setprofile(None)
        return len(seen)

    assert calls(2) == calls(40) > 0


@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_drive_of_bodies_and_joints_is_written_as_set_writes_it(dimensions):
    def at(*parts):
        return [*parts, 0][:dimensions]

    link = {"Body": {}, "Collider": {"shape": "box", "size": [0.5] * dimensions}}
    driven = {"motor": {"max_force": 1}, "spring": {"hertz": 1, "max_force": 5}, "break_force": 1e6}
    source = scene(
        {"dimensions": dimensions},
        A=link | {"Transform": {"position": at(1, 0)}},
        B=link | {"Transform": {"position": at(2, 0)}},
        Pin={"Joint": {"type": "revolute", "a": "A", "anchor": at(0, 0), **driven}},
        Rod={"Joint": {"type": "distance", "a": "A", "b": "B"}},
    )
    body = ["velocity", "angular_velocity", "force/1", "torque", "gravity_scale", "linear_damping"]
    joint = ["motor/speed", "motor/max_force", "spring/hertz", "spring/damping", "spring/target", "spring/max_force"]
    paths = [*(f"B/Body/{each}" for each in body), *(f"Pin/Joint/{each}" for each in joint), "Pin/Joint/effort"]
    paths = [f"/entities/{each}" for each in (*paths, "Rod/Joint/length")]
    controls = [*paths, Thrust("A", at(3, 4), at(0.1, 0.2)), Thrust("A", at(0, 1)), "jump"]
    choices = [{}, *({control: value} for control in controls for value in (0, 1.5))]
    same_as_alone(source, {"actions": dict.fromkeys(controls, (0, 2)), "observations": paths, "frame_skip": 2}, 25)
    same_as_alone(source, {"actions": choices, "observations": paths}, 80)


def test_sleep_riders_and_sensors_work_natively():
    probe = {"Parent": {"entity": "Ball", "position": [0, -0.6]}}
    probe["Collider"] = {"shape": "circle", "radius": 0.3, "sensor": True}
    sensors = [
        "/entities/Ball/Body/awake",
        Events("sensor_enter", "Probe"),
        Events("collision_begin"),
        Touching("Probe", "Floor"),
        Ray("Ball", (1, -1), 4),
        "/frame",
    ]
    task = {"actions": [{}] * 7 + [{Thrust("Ball", (0, 12)): 1}], "observations": sensors, "frame_skip": 25}
    seen, _ = same_as_alone(scene(Floor=FLOOR, Ball=BALL, Probe=probe), task, 30)
    assert (seen.max(axis=(0, 1)) > seen.min(axis=(0, 1))).all()


def test_a_vehicle_is_driven_natively_by_its_actions():
    wheels = [{"position": [x, -0.3, z], "radius": 0.4} for x in (-1.2, 1.2) for z in (-0.8, 0.8)]
    car = {"Transform": {"position": [0, 1, 0]}, "Body": {}, "Vehicle": {}, "Wheel": wheels}
    car["Collider"] = {"shape": "box", "size": [3, 0.5, 1.6], "mass": 800}
    wheels[0]["entity"] = "Tyre"
    source = scene(SPACE, Ground=GROUND, Car=car, Tyre={"Transform": {}}, Cap={"Parent": {"entity": "Tyre"}})
    actions = {"throttle": (0.5, 1), "/entities/Car/Vehicle/steer": (-1, 1), Thrust("Car", (0, 100, 0)): (0, 1)}
    task = {"actions": actions, "observations": ["/entities/Cap/Transform/position"], "frame_skip": 5}
    assert same_as_alone(source, task, 30)[0][-1, :, 0].min() > 4


def test_a_character_is_driven_natively():
    hero = {"Transform": {"position": [0, 1]}, "Character": {}, "Collider": {"shape": "box", "size": [1, 1]}}
    task = {
        "actions": {"/entities/Hero/Character/velocity/0": (1, 3)},
        "observations": ["/entities/Hero/Character/grounded", "/entities/Hero/Transform/position/0"],
    }
    assert (same_as_alone(scene(Floor=FLOOR, Hero=hero), task, 60)[0][-1] >= 1).all()


def test_a_tile_map_is_stepped_natively():
    level = {"TileMap": {"rows": ["#      #", "########"], "tiles": {"#": {"solid": True}}}}
    level["Transform"] = {"position": [-4, 1]}
    task = PUSH | {"observations": [Touching("Ball", "Level")], "frame_skip": 5}
    assert same_as_alone(scene(Level=level, Ball=BALL), task, 20)[0][-1].all()


def test_joints_break_and_bodies_are_lost_on_threads():
    pin = {"Joint": {"type": "revolute", "a": "Ball", "break_force": 12}}
    stray = {"Transform": {"position": [999_900, 0]}, "Body": {"velocity": [300, 0]}}
    task = {
        "actions": {"/entities/Ball/Body/force/1": (-5, 0), "/entities/Pin/Joint/effort": (-1, 1)},
        "observations": ["/entities/Pin", Events("joint_break", "Pin"), Events("body_frozen")],
        "max_episode_steps": 30,
    }
    seen, _ = same_as_alone(scene(Ball=BALL, Pin=pin, Stray=stray), task, 62, count=8, threads=4)
    assert seen[..., 0].min() == 0 and seen[..., 1].sum() >= 8 and seen[..., 2].sum() == 16


def test_a_thruster_past_the_edge_of_the_world_does_nothing():
    stray = BALL | {"Transform": {"position": [999_900, 0]}, "Body": {"velocity": [300, 0]}}
    task = {"actions": [Thrust("Ball", (1, 0), (10, 0))], "observations": [Events("body_frozen")], "frame_skip": 3}
    assert same_as_alone(scene(Ball=stray), task, 10)[0].sum() == 3


@pytest.mark.parametrize("field", ["motor/speed", "spring/hertz", "break_force", "effort"])
def test_a_control_does_nothing_once_a_reset_has_taken_its_field_away(field):
    pin = {"type": "revolute", "a": "Ball", "motor": {"max_force": 1}, "spring": {"hertz": 1}, "break_force": 1e6}
    bare = {"type": "weld" if field == "effort" else "revolute", "a": "Ball"}
    path = f"/entities/Pin/Joint/{field}"
    task = {"actions": {path: (1, 2)}, "observations": [path], "reset": lambda dice: {"/entities/Pin/Joint": bare}}
    assert not same_as_alone(scene(Ball=BALL, Pin={"Joint": pin}), task, 2)[0].any()


def test_a_long_step_counts_the_events_of_all_its_frames():
    task = PUSH | {"observations": [Events("collision_begin"), "/frame"], "frame_skip": 100}
    assert (same_as_alone(DROP, task, 1)[0][-1] == [1, 100]).all()


class Windy(sl.World):
    def step(self, frames=1, hashes=None):
        self.apply_force("Ball", (3, 0))
        super().step(frames, hashes)


@sl.system
def blow(world):
    world.apply_force("Ball", (world.random.stream(0).range(0, 5) * world.action("wind"), 0))
    world.emit("gust", "Ball")


@pytest.mark.parametrize(
    ("source", "changes", "reason"),
    [
        (sl.World(DROP, systems=[blow]), {"actions": ["wind"], "info": {"n": Events("gust")}}, "the system blow"),
        (Windy(DROP), {}, "Windy has a step"),
        (scene(Ball=BALL | {"Emitter": {"rate": 60}}), {}, "uses Emitter"),
        (DROP, {"actions": {"/gravity": (-5, 5), "/entities/Ball/Body/bullet": (0, 1)}}, "sets /gravity"),
    ],
)
def test_what_needs_python_says_so_and_plays_the_same(source, changes, reason):
    task = PUSH | changes | {"max_episode_steps": 10, "frame_skip": 2}
    assert reason in VectorEnv(source, 1, **task).python_reason
    seen, _ = same_as_alone(source, task, 25, is_native=False)
    assert len(np.unique(seen[-1, :, 0])) == 3


def test_a_reset_may_set_anything():
    def reset(dice):
        size = {"/entities/Ball/Collider/radius": dice.uniform(0.2, 1), "/gravity": dice.uniform((0, -20), (0, -5))}
        return size | {"/resources/goal": dice.integers(0, 9), PLACE: [0, 1.5], "/paused": dice.uniform() < 0.1}

    task = PUSH | {"observations": [PLACE, "/resources/goal"], "reset": reset, "max_episode_steps": 5, "frame_skip": 9}
    seen, _ = same_as_alone(DROP | {"resources": {"goal": 0}}, task, 60)
    assert len(np.unique(seen[..., 2])) > 4


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_autoreset_mode_is_gymnasiums_own(mode):
    task = lander.TASK | {"frame_skip": 12, "max_episode_steps": 12}
    ours = VectorEnv(lander.SCENE, 4, autoreset_mode=mode, **task)
    theirs = SyncVectorEnv([lambda: Env(lander.SCENE, **task)] * 4, autoreset_mode=mode)
    assert (ours.action_space, ours.observation_space) == (theirs.action_space, theirs.observation_space)
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = 0
    for actions in random_actions(ours, 40):
        got, expected = ours.step(actions), theirs.step(actions)
        for info in got[4], expected[4]:
            info["final_obs"] = list(info.get("final_obs", []))
            if final := info.get("final_info"):
                final.update({name: final[name][final[f"_{name}"]] for name in task["info"]})
        np.testing.assert_equal(got, expected)
        ended = got[2] | got[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            np.testing.assert_equal(*(each.reset(options={"reset_mask": ended})[0] for each in (ours, theirs)))
    assert endings > 8


def test_make_vec_and_wrappers_take_it():
    spec = gymnasium.envs.registration.EnvSpec(
        "Drop-v0", vector_entry_point=VectorEnv, max_episode_steps=3, kwargs={"scene": DROP, **PUSH}
    )
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(spec, 2))
    envs.reset(seed=0)
    assert [envs.step(each) for each in random_actions(envs, 3)][-1][4]["episode"]["l"].tolist() == [3, 3]


def test_a_wrapper_can_split_the_info_of_sensors_without_names():
    envs = gymnasium.wrappers.vector.DictInfoToList(VectorEnv(DROP, 2, **PUSH, info=[Touching("Ball")]))
    assert envs.reset()[1] == [{str(Touching("Ball")): 0}] * 2


def test_pixels_come_from_each_world():
    task = {key: lander.TASK[key] for key in ("actions", "reset")} | {
        "observations": Pixels(40, 40, camera={"zoom": 3})
    }
    seen, _ = same_as_alone(lander.SCENE, task, 3)
    assert seen.shape == (4, 3, 40, 40, 3) and not np.array_equal(seen[0, 0], seen[0, 1])


def test_a_batch_is_copied_and_restored_exactly():
    envs = VectorEnv(DROP, 5, **PUSH, max_episode_steps=8)
    envs.reset()
    actions = random_actions(envs, 30)
    trace(envs, actions[:8])
    snapshot, twins = envs.snapshot(), [envs.clone(), pickle.loads(pickle.dumps(envs))]

    def future(each):
        return trace(each, actions), each.world(4).hash()

    first = future(envs)
    envs.restore(snapshot)
    assert [future(each) for each in (envs, *twins)] == [first] * 3


def test_a_world_taken_from_a_batch_is_a_sound_one_of_its_own(tmp_path):
    envs = VectorEnv(lander.SCENE, 2, **lander.TASK)
    envs.reset(seed=0)
    trace(envs, random_actions(envs, 20))
    world, before = envs.world(1), envs.world(1).hash()
    world.step(5)
    sl.save_snapshot(world, tmp_path / "one.snapshot")
    sl.verify_snapshot(tmp_path / "one.snapshot")
    assert envs.world(1).hash() == before


def test_callers_on_several_threads_take_turns():
    shared, alone = (VectorEnv(DROP, 16, **PUSH, frame_skip=20) for _ in range(2))
    for each in shared, alone:
        each.reset(seed=0)
    actions = [np.ones((16, 1))] * 12
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda action: (shared.step(action), shared.world(3)), actions))
    trace(alone, actions)
    assert shared.world(15).hash() == alone.world(15).hash()


def test_the_training_script_learns_to_land():
    scores = [score for score, _ in example("train").train(VectorEnv(lander.SCENE, 128, threads=1, **lander.TASK), 10)]
    assert scores[0] < -300 and scores[-1] > 0
