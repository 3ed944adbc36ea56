"""A bad task is refused when the environment is made, and a bad action changes nothing."""

import gymnasium
import numpy as np
import pytest
from cli.cli_support import python
from gym.gym_support import DROP, PLACE, PUSH, lander, refused

import sparklight as sl
from sparklight.gym import Env, Events, Pixels, Ray, Thrust, Touching, VectorEnv, episodes

BODY = "/entities/Ball/Body"
BAD, MISSING = "E_BAD_VALUE", "E_PATH_NOT_FOUND"


@pytest.mark.parametrize(
    ("changes", "code", "text"),
    [
        ({"frameskip": 2}, BAD, "frame_skip"),
        ({"frame_skip": 0}, BAD, "frame_skip"),
        ({"max_episode_steps": 1.5}, BAD, "max_episode_steps"),
        ({"reward": 3}, BAD, "reward: expected a function"),
        ({"render_mode": "human"}, BAD, "rgb_array"),
        ({"actions": []}, BAD, "actions: expected"),
        ({"actions": "jump"}, BAD, "actions: expected"),
        ({"actions": [["jump"]]}, BAD, "a control is"),
        ({"actions": {"jump": 1}}, BAD, "needs a range"),
        ({"actions": {"jump": (1, 0)}}, BAD, "in that order"),
        ({"actions": {"jump": (0, np.inf)}}, BAD, "finite"),
        ({"actions": {f"{BODY}/force": ((1, 2, 3), 5)}}, BAD, "2 finite numbers"),
        ({"actions": [f"{BODY}/linear_damping"]}, BAD, "0 or more"),
        ({"actions": [f"{BODY}/mass"]}, BAD, "mass"),
        ({"actions": [f"{BODY}/forse"]}, MISSING, "force"),
        ({"actions": [Thrust("Bal", (0, 1))]}, MISSING, "Ball"),
        ({"actions": [Thrust("Floor", (0, 1))]}, MISSING, "Body"),
        ({"actions": [Thrust("Ball", (0, 1, 0))]}, BAD, "force"),
        ({"actions": {Thrust("Ball", (0, 1)): (0, 1e30)}}, BAD, "too large"),
        ({"observations": []}, BAD, "at least one"),
        ({"observations": PLACE}, BAD, "a list of sensors"),
        ({"observations": [f"{BODY}/type"]}, BAD, "not a number"),
        ({"observations": [f"{PLACE}/2"]}, MISSING, "2"),
        ({"observations": [Touching("Ball", "Flor")]}, MISSING, "Floor"),
        ({"observations": [Ray("Ball", (0, 0), 1)]}, BAD, "direction"),
        ({"observations": [Ray("Ball", (0, 1), np.inf)]}, "E_LIMIT", "distance"),
        ({"observations": [Events("colision_begin")]}, BAD, "collision_begin"),
        ({"observations": Pixels(0, 4)}, BAD, "width"),
        ({"info": {"place": PLACE}}, BAD, "already"),
    ],
)
def test_a_bad_task_is_refused(changes, code, text):
    refused(code, text, Env, DROP, **PUSH | changes)


def test_bad_sizes_and_seeds_are_refused():
    refused(BAD, "observations", Env, DROP, actions=["jump"])
    refused(BAD, "num_envs", VectorEnv, DROP, 0, **PUSH)
    refused("E_LIMIT", "65,536", VectorEnv, DROP, 10**9, **PUSH)
    refused(BAD, "threads", VectorEnv, DROP, 1, threads=0, **PUSH)
    refused(BAD, "SameStep", VectorEnv, DROP, 1, autoreset_mode="same", **PUSH)
    envs = VectorEnv(DROP, 2, **PUSH)
    refused(BAD, "seed", envs.reset, seed=-1)
    refused(BAD, "one for each world", envs.reset, seed=[1])
    refused(BAD, "call reset", envs.reset, options={"reset_mask": np.array([True, False])})
    refused(BAD, "reset_mask", envs.reset, options={"mask": 1})
    refused(BAD, "index", envs.world, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step(np.zeros((2, 1)))


@pytest.mark.parametrize(
    ("source", "task", "actions"),
    [
        (DROP, PUSH, [[[0], [np.nan]], [0, 0, 0], [[0], [0, 1]], None, "ab"]),
        (lander.SCENE, lander.TASK, [[0, 4], [-1, 0], [0.5, 1], [0], [np.inf, 0], np.array([2**63, 0], np.uint64)]),
    ],
)
def test_a_bad_action_changes_nothing(source, task, actions):
    envs = VectorEnv(source, 2, **task)
    envs.reset(seed=0)
    before = envs.world(0).hash()
    for action in actions:
        refused(BAD, "the action", envs.step, action)
    assert envs.world(0).hash() == before
    envs.step(envs.action_space.sample())


@pytest.mark.parametrize(
    ("changes", "code", "text"),
    [
        ({"reward": lambda before, action, after: action}, BAD, r"shape \(3,\)"),
        ({"reward": lambda before, action, after: np.nan}, BAD, "finite"),
        ({"terminated": lambda now: None}, BAD, "terminated must be numbers"),
        ({"terminated": lambda now: now["plase"]}, MISSING, "place"),
        ({"reset": lambda dice: None}, BAD, "a dict"),
        ({"reset": lambda dice: {PLACE: np.zeros(2)}}, BAD, "3 rows"),
        ({"reset": lambda dice: {PLACE: np.full((3, 2), np.nan)}}, BAD, "finite"),
        ({"reset": lambda dice: {"/entities/Bal/Body/force": [0, 0]}}, MISSING, "Ball"),
    ],
)
def test_a_functions_bad_result_is_refused_and_then_a_reset_is_due(changes, code, text):
    envs = VectorEnv(DROP, 3, **PUSH | changes)
    refused(code, text, lambda: (envs.reset(), envs.step(np.zeros((3, 1)))))
    refused(BAD, "call reset", envs.step, np.zeros((3, 1)))


def test_a_thrust_too_large_for_its_body_is_refused_alike():
    lighten = {"reset": lambda dice: {"/entities/Ball/Collider/density": 1e-5}}
    task = PUSH | lighten | {"actions": ["jump", Thrust("Ball", (1e12, 0))]}
    for env in Env(DROP, **task), VectorEnv(DROP, 4, threads=2, **task):
        env.reset()
        refused(BAD, 'too large for "Ball"', env.step, np.ones(env.action_space.shape))
        env.reset()
        env.step(np.zeros(env.action_space.shape))


def test_a_snapshot_of_another_environment_changes_nothing():
    env, other_dice = Env(DROP, **PUSH), Env(DROP, **PUSH)
    other_dice.np_random = np.random.Generator(np.random.MT19937())
    others = [other_dice, Env(DROP, **PUSH | {"observations": [f"{BODY}/velocity"]})]
    others.append(Env(sl.World(DROP, systems=[sl.system(stand_by)]), **PUSH))
    env.reset()
    for other in others:
        other.reset()
        before = env.world.hash()
        refused("E_SNAPSHOT_MISMATCH", "snapshot", env.restore, other.snapshot())
        assert env.world.hash() == before
        env.step([0])


def stand_by(world):
    pass


def interrupt(*arguments):
    raise KeyboardInterrupt


def test_a_batch_that_was_interrupted_halfway_does_not_step_on(monkeypatch):
    task = PUSH | {"observations": Pixels(4, 4), "max_episode_steps": 1}
    envs, actions = VectorEnv(DROP, 2, autoreset_mode="SameStep", **task), np.zeros((2, 1))
    envs.reset()
    snapshot = envs.snapshot()
    for owner, name, call in [
        (episodes, "picture", lambda: envs.step(actions)),
        (envs._episodes.worlds.each[1], "restore", lambda: envs.restore(snapshot)),
    ]:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(owner, name, interrupt)
            call()
        refused(BAD, "call reset", envs.step, actions)
        envs.restore(snapshot)
        envs.step(actions)


def test_without_gymnasium_the_import_names_the_extra(tmp_path):
    result = python(tmp_path, "-c", "import sys; sys.modules['gymnasium'] = None; import sparklight.gym")
    assert "sparklight[gym]" in result.err
