"""Trains a linear policy by random search: `python examples/gym/train.py lander --film lander.gif`, or `walker`."""

import argparse
import importlib
from collections.abc import Iterator

import numpy as np
from gymnasium.spaces import Discrete
from PIL import Image

import sparklight as sl
from sparklight.gym import Env, VectorEnv

NOISE, RATE = 0.1, 0.1


def act(weights: np.ndarray, observations: np.ndarray, space: object) -> np.ndarray:
    """Each world has its own weights, whose last column is a bias."""
    outputs = np.einsum("...ao,...o->...a", weights[..., :-1], observations) + weights[..., -1]
    return outputs.argmax(axis=-1) if isinstance(space, Discrete) else outputs


def play(envs: VectorEnv, weights: np.ndarray, seeds: list[int]) -> np.ndarray:
    """The return of one episode in each world."""
    observations, _ = envs.reset(seed=seeds)
    returns, playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step(act(weights, observations, envs.single_action_space))
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return returns


def train(envs: VectorEnv, rounds: int) -> Iterator[tuple[float, np.ndarray]]:
    """Tries pairs of opposite changes from the same start, and moves toward the better of each pair."""
    random, space, pairs = np.random.default_rng(0), envs.single_action_space, envs.num_envs // 2
    outputs = space.n if isinstance(space, Discrete) else space.shape[0]
    weights = np.zeros((outputs, envs.single_observation_space.shape[0] + 1))
    for _ in range(rounds):
        changes, seeds = random.normal(size=(pairs, *weights.shape)), random.integers(2**32, size=pairs).tolist()
        returns = play(envs, weights + NOISE * np.concatenate([changes, -changes]), seeds * 2)
        ranks = returns.argsort().argsort() / len(returns)
        weights = weights + RATE * np.tensordot(ranks[:pairs] - ranks[pairs:], changes, 1) / np.sqrt(pairs)
        yield returns.mean(), weights


def film(env: Env, weights: np.ndarray, path: str) -> None:
    (observation, _), frames, is_over = env.reset(seed=1), [], False
    if "Torso" in env.world.entity_names():
        env.world.spawn("Camera", [sl.CameraFollow(target="Torso")])
    while not is_over:
        observation, _, terminated, truncated, _ = env.step(act(weights, observation, env.action_space))
        frames.append(Image.fromarray(env.render()))
        is_over = terminated or truncated
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 / env.metadata["render_fps"], loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["lander", "walker"], nargs="?", default="lander")
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--film", metavar="GIF", help="where to save an episode of the trained policy")
    options = parser.parse_args()
    game = importlib.import_module(options.game)
    for number, (score, weights) in enumerate(train(VectorEnv(game.SCENE, 256, **game.TASK), options.rounds), 1):
        print(f"round {number:3}  mean return {score:7.1f}  {'#' * round(max(0, score + 200) / 10)}", flush=True)
        if options.film and number == options.rounds:
            film(Env(game.SCENE, **game.TASK, render_mode="rgb_array"), weights, options.film)


if __name__ == "__main__":
    main()
