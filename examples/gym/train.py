"""Trains a linear policy by random search: `python examples/gym/train.py lander --film lander.gif`, or `walker`."""

import argparse
import importlib
import itertools
import math
from collections.abc import Iterator

import numpy as np
from gymnasium.spaces import Discrete, Space
from PIL import Image

import sparklight as sl
from sparklight.gym import Env, VectorEnv

NOISE, RATE = 0.015, 0.02
BEAT = 0.6  # Radians a step, of the clock that gives a gait its rhythm.
RHYTHMS = {"lander": 1, "walker": 4}  # How boldly the weights of the bias and the clock are changed.


def act(weights: np.ndarray, observations: np.ndarray, step: int, space: Space) -> np.ndarray:
    """Each world has its own weights. Their last three columns are for a bias and the clock."""
    extras = np.array([1, math.sin(BEAT * step), math.cos(BEAT * step)])
    outputs = np.einsum("...ao,...o->...a", weights[..., :-3], observations) + weights[..., -3:] @ extras
    return outputs.argmax(axis=-1) if isinstance(space, Discrete) else outputs


def play(envs: VectorEnv, weights: np.ndarray, seeds: list[int]) -> np.ndarray:
    """The return of one episode in each world."""
    observations, _ = envs.reset(seed=seeds)
    returns, playing, steps = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool), itertools.count()
    while playing.any():
        actions = act(weights, observations, next(steps), envs.single_action_space)
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return returns


def spread_of_observations(envs: VectorEnv) -> np.ndarray:
    """Under random actions. A weight on a wide one must change less."""
    envs.reset(seed=0)
    envs.action_space.seed(0)
    return np.concatenate([envs.step(envs.action_space.sample())[0] for _ in range(60)]).std(axis=0) + 0.2


def train(envs: VectorEnv, rounds: int, rhythm: float = 1) -> Iterator[tuple[float, np.ndarray]]:
    """Tries pairs of opposite changes from the same start, and moves toward the better of each pair."""
    random, space, pairs = np.random.default_rng(0), envs.single_action_space, envs.num_envs // 2
    scale = np.append(spread_of_observations(envs), [1 / rhythm] * 3)
    weights = np.zeros((space.n if isinstance(space, Discrete) else space.shape[0], len(scale)))
    for _ in range(rounds):
        changes, seeds = random.normal(size=(pairs, *weights.shape)) / scale, random.integers(2**32, size=pairs)
        returns = play(envs, weights + NOISE * np.concatenate([changes, -changes]), seeds.tolist() * 2)
        ranks = returns.argsort().argsort() / len(returns)
        weights = weights + RATE * np.tensordot(ranks[:pairs] - ranks[pairs:], changes, 1) / math.sqrt(pairs)
        yield returns.mean(), weights


def film(env: Env, weights: np.ndarray, path: str) -> None:
    (observation, _), frames, is_over = env.reset(seed=1), [], False
    if "Torso" in env.world.entity_names():
        env.world.spawn("Camera", [sl.CameraFollow(target="Torso")])
    while not is_over:
        observation, _, terminated, truncated, _ = env.step(act(weights, observation, len(frames), env.action_space))
        frames.append(Image.fromarray(env.render()))
        is_over = terminated or truncated
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 / env.metadata["render_fps"], loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RHYTHMS, nargs="?", default="lander")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--film", metavar="GIF", help="where to save an episode of the trained policy")
    options = parser.parse_args()
    game = importlib.import_module(options.game)
    envs = VectorEnv(game.SCENE, 256, **game.TASK)
    for number, (score, weights) in enumerate(train(envs, options.rounds, RHYTHMS[options.game]), 1):
        print(f"round {number:3}  mean return {score:7.1f}  {'#' * round(max(0, score) / 5)}", flush=True)
        if options.film and number == options.rounds:
            film(Env(game.SCENE, **game.TASK, render_mode="rgb_array"), weights, options.film)


if __name__ == "__main__":
    main()
