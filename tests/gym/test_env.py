"""One world as an environment, against Gymnasium's checks and a World that is driven by hand."""

import copy
import dataclasses
import pickle

import gymnasium
import numpy as np
import pytest
from gym.gym_support import BALL, DROP, FLOOR, PLACE, PUSH, ROOT, lander, random_actions, refused, scene, trace, walker
from gymnasium.utils.env_checker import check_env

import sparklight as sl
from sparklight.gym import Dice, Env, Events, Pixels, Ray, Thrust, Touching

STILL = {"gravity": [0, 0]}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("game", "changes"),
    [(lander, {}), (walker, {}), (lander, {"observations": Pixels(32, 24), "reward": None, "terminated": None})],
    ids=["lander", "walker", "pixels"],
)
def test_gymnasium_finds_no_fault(game, changes):
    spec = gymnasium.envs.registration.EnvSpec("Game-v0", Env, kwargs={"scene": game.SCENE, **game.TASK, **changes})
    env = gymnasium.make(spec, render_mode="rgb_array", render_size=(64, 36)).unwrapped
    check_env(env)
    assert env.render().shape == (36, 64, 3)


def test_controls_are_written_before_every_skipped_frame_and_clipped():
    env, world = Env(DROP, **PUSH, frame_skip=4), sl.World(DROP, seed=3)
    env.reset(seed=3)
    for given, counted in [(2, 2), (-100, -5)]:
        observation = env.step([given])[0]
        for _ in range(4):
            world.set("/entities/Ball/Body/force/0", counted)
            world.step()
        assert env.world.hash() == world.hash()
        assert observation.tolist() == world.column("Transform", "position")[1].tolist()


def test_a_choice_leaves_other_controls_as_they_began():
    scale = "/entities/Ball/Body/gravity_scale"
    env = Env(DROP, actions=[{"jump": 1}, {scale: 3}], observations=[scale, "/input/jump"])
    env.reset()
    assert [env.step(choice)[0].tolist() for choice in (1, 0, 1)] == [[3, 0], [1, 1], [3, 0]]


def test_a_thruster_leaves_nothing_behind_in_the_choices_without_it():
    env = Env(DROP, actions=[{}, {Thrust("Ball", (7, 0)): 1}, {"/entities/Ball/Body/force/0": 1}], observations=[PLACE])
    env.reset()
    assert env.step(0)[0][0] == 0


def test_a_list_of_ints_is_rounded():
    @sl.resource
    class Cursor:
        cell: list[int] = dataclasses.field(default_factory=lambda: [0, 0])

    cell = "/resources/Cursor/cell"
    env = Env(sl.World(DROP, components=[Cursor]), actions={cell: (0, 5)}, observations=[cell])
    env.reset()
    assert env.step([1.3, 2.7])[0].tolist() == [1, 3]


def test_a_thruster_turns_with_its_body():
    ship = {"Transform": {"rotation": np.pi / 2}, "Body": {}, "Collider": {"shape": "box", "size": [1, 1]}}
    motion = ["/entities/Ship/Body/velocity", "/entities/Ship/Body/angular_velocity"]
    env = Env(scene(STILL, Ship=ship), actions=[Thrust("Ship", (0, 120), point=(0.5, 0))], observations=motion)
    env.reset()
    assert env.step([0.5])[0] == pytest.approx([-1, 0, 3], abs=1e-4)  # Its mass is 1, and its inertia a sixth.


def test_sensors_read_what_the_world_says():
    zone = {"Transform": {"position": [0, 0]}, "Collider": {"shape": "box", "size": [4, 1], "sensor": True}}
    sensors = [
        Touching("Ball"),
        Touching("Ball", "Zone"),
        Ray("Ball", (0, -3), 1.5),
        Events("collision_begin", "Ball"),
        "/entities/Ball",
        "/frame",
    ]
    env = Env(scene(Floor=FLOOR, Ball=BALL, Zone=zone), actions=["idle"], observations=sensors, frame_skip=2)
    rows = [env.reset()[0]]
    for _ in range(30):
        rows.append(env.step([0])[0])
        hit = env.world.raycast(env.world.get(PLACE), (0, -1), 1.5, ignore="Ball")
        assert rows[-1][[0, 2]] == pytest.approx([len(env.world.contacts("Ball")), hit.distance if hit else 1.5])
    touching, in_zone, _, events, _, frames = np.transpose(rows)
    assert 0 < in_zone.argmax() < touching.argmax() == events.argmax() and events.sum() == 1
    assert frames.tolist() == list(range(0, 62, 2)) and rows[-1][4] == 1
    env.world.remove("/entities/Ball")
    assert env.step([0])[0].tolist() == [0, 0, 0, 0, 0, 62]


def test_an_episode_ends_and_pays_as_the_task_says():
    env = Env(
        DROP,
        **PUSH,
        info={"speed": "/entities/Ball/Body/velocity/1"},
        reward=lambda before, action, after: before["place"][:, 1] - after["place"][:, 1] + action[:, 0],
        terminated=lambda now: now["speed"] < -0.4,
        max_episode_steps=4,
    )
    env.reset()
    steps = [env.step([1]) for _ in range(4)]
    assert [step[2:4] for step in steps] == [(False, False), (False, False), (True, False), (True, True)]
    assert sum(step[1] for step in steps) == pytest.approx(4 + 2 - steps[-1][0][1])
    assert steps[-1][4] == {"speed": pytest.approx(-4 / 6)}


def test_pixels_are_the_worlds_picture():
    task, camera = {"actions": lander.TASK["actions"]}, {"zoom": 3}
    env, gray = (Env(lander.SCENE, **task, observations=Pixels(48, 40, each, camera)) for each in (False, True))
    expected = sl.render_frame(env.world, 48, 40, camera=camera).pixels[..., :3]
    assert np.array_equal(env.reset()[0], expected) and len(np.unique(expected)) > 6
    assert gray.reset()[0][..., 0] == pytest.approx(expected @ [0.299, 0.587, 0.114], abs=1)


@pytest.mark.parametrize(
    "duplicate", [Env.clone, copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_has_the_same_future(duplicate):
    env = Env(DROP, **PUSH, reset=scattered, max_episode_steps=30)
    env.reset()
    trace(env, random_actions(env, 20))
    twin = duplicate(env)
    assert future(twin) == future(env)


def test_a_sensor_in_a_list_is_still_its_own_name_in_a_copy():
    down = Ray("Ball", [0, -1], 5)
    env = Env(DROP, actions=["idle"], observations=[down], reward=lambda before, action, after: before[down])
    env.reset()
    assert env.clone().step([0])[1] == pytest.approx(2)


def scattered(dice):
    return {PLACE: dice.uniform((-5, 1), (5, 3))}


def future(env):
    steps = trace(env, random_actions(env, 40))
    return steps, env.world.hash(), env.reset()[0].tolist(), env.np_random.random()


def test_a_snapshot_brings_back_the_episode_and_those_after_it():
    env = Env(lander.SCENE, **lander.TASK | {"max_episode_steps": 50})
    env.reset()
    trace(env, random_actions(env, 20))
    snapshot, first = env.snapshot(), future(env)
    env.restore(snapshot)
    assert future(env) == first
    other = Env(lander.SCENE, **lander.TASK | {"max_episode_steps": 50})
    other.restore(pickle.loads(pickle.dumps(snapshot)))
    assert future(other) == first
    refused("E_SNAPSHOT_MISMATCH", "10 readings", Env(DROP, **PUSH).restore, snapshot)


def test_an_episode_can_be_played_again_from_its_seed():
    env = Env(lander.SCENE, **lander.TASK)
    first, second = env.reset(seed=1)[0], env.reset()[0]
    assert not np.array_equal(first, second)
    assert np.array_equal(env.reset(seed=env.world.get("/seed"))[0], second)


def test_episodes_can_be_recorded(tmp_path):
    env = Env(lander.SCENE, **lander.TASK)
    with sl.record(env.world, tmp_path / "flight.replay"):
        for _ in range(2):
            env.reset()
            trace(env, random_actions(env, 15))
    assert sl.verify_replay(tmp_path / "flight.replay").passed


def test_a_game_with_systems_builds_its_level_before_the_first_observation():
    @sl.system(on_start=True)
    def build(world):
        world.spawn("Ball", [sl.Transform(position=(world.random.stream(0).range(1, 2), 0))])

    env = Env(sl.World(systems=[build]), actions=["idle"], observations=[f"{PLACE}/0"])
    first, second = (env.reset(seed=seed)[0][0] for seed in (1, 2))
    assert 1 <= first <= 2 and 1 <= second <= 2 and first != second


def test_the_platformer_is_played_by_its_own_actions():
    level = ROOT / "samples/platformer/scenes/river.scene.json"
    env = Env(level, actions=[{}, {"move_x": 1}], observations=["/entities/Hero/Transform/position/0"], frame_skip=10)
    start = env.reset(seed=0)[0][0]
    assert trace(env, [0] * 9)[-1][0][0] == pytest.approx(start)
    assert trace(env, [1] * 3)[-1][0][0] > start + 1


def test_dice_have_their_distributions_and_mind_only_their_own_seed():
    dice, alone = Dice(np.arange(20_000, dtype=np.uint64)), Dice(np.array([5], np.uint64))
    draws = [("uniform", (0, 2), (1, 6)), ("normal", 3, 2), ("integers", -1, 2), ("choice", [[1, 2], [3, 4]])]
    uniform, normal, integers, choice = results = [getattr(dice, name)(*rest) for name, *rest in draws]
    for (name, *rest), result in zip(draws, results, strict=True):
        assert np.array_equal(getattr(alone, name)(*rest), result[5:6])
    assert uniform.mean(axis=0) == pytest.approx([0.5, 4], abs=0.03) and abs(np.corrcoef(uniform.T)[0, 1]) < 0.03
    assert (normal.mean(), normal.std()) == pytest.approx((3, 2), abs=0.05)
    assert np.bincount(integers + 1) / 20_000 == pytest.approx([1 / 3] * 3, abs=0.02)
    assert choice.mean(axis=0) == pytest.approx([2, 3], abs=0.03)
