"""The shipped tasks, and a comparison of a batch with worlds that are driven alone."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest

import sparklight as sl
from sparklight.gym import Env, VectorEnv

ROOT = Path(__file__).parents[2]


def example(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "examples" / "gym" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


lander, walker = example("lander"), example("walker")

BALL = {"Transform": {"position": [0, 2]}, "Body": {}, "Collider": {"shape": "circle", "radius": 0.5}}
FLOOR = {"Transform": {"position": [0, -0.5]}, "Collider": {"shape": "box", "size": [40, 1]}}
PLACE = "/entities/Ball/Transform/position"
PUSH = {"actions": {"/entities/Ball/Body/force/0": (-5, 5)}, "observations": {"place": PLACE}}


def scene(settings=None, **entities):
    return {
        "version": 1,
        **(settings or {}),
        "entities": [{"name": name, "components": components} for name, components in entities.items()],
    }


DROP = scene(Floor=FLOOR, Ball=BALL)


def refused(code, text, call, *arguments, **keywords):
    with pytest.raises(sl.SparklightError, match=text) as caught:
        call(*arguments, **keywords)
    assert caught.value.code == code


def random_actions(env, count):
    env.action_space.seed(0)
    return [env.action_space.sample() for _ in range(count)]


def trace(env, actions):
    """All that each step gave, as plain values."""
    return [[np.asarray(each).tolist() for each in env.step(action)[:4]] for action in actions]


def same_as_alone(source, task, steps, count=3, threads=2, is_native=True):
    """Wants equal results in every step, and equal states. Returns the observations, and how many episodes ended."""
    envs, singles = VectorEnv(source, count, threads=threads, **task), [Env(source, **task) for _ in range(count)]
    assert (envs.python_reason is None) == is_native, envs.python_reason
    seen, are_over, endings = [envs.reset(seed=7)[0]], [False] * count, 0
    assert np.array_equal(seen[0], [env.reset(seed=7 + row)[0] for row, env in enumerate(singles)])
    for step, actions in enumerate(random_actions(envs, steps)):
        *together, info = envs.step(actions)
        for row, env in enumerate(singles):
            if are_over[row]:
                observation, own_info = env.reset()
                alone = [observation, 0, False, False]
            else:
                *alone, own_info = env.step(actions[row])
            assert all(np.array_equal(each[row], own) for each, own in zip(together, alone, strict=True)), (step, row)
            assert all(np.array_equal(info[name][row], value) for name, value in own_info.items())
            are_over[row] = alone[2] or alone[3]
            if step % 20 == 0 or step == steps - 1:
                assert envs.world(row).region_hashes() == env.world.region_hashes(), (step, row)
        endings += sum(are_over)
        seen.append(together[0])
    return np.array(seen), endings
