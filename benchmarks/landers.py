"""256 vector landers beside Gymnasium's own LunarLander: `python benchmarks/landers.py`. Exit 1 on a miss."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from targets import Scoreboard

from sparklight.gym import Env, VectorEnv

sys.path.append(str(Path(__file__).parents[1] / "examples" / "gym"))
import lander
import walker

WORLDS, ROUNDS = 256, 7
CORES = os.cpu_count() or 1
ONE_FRAME = lander.TASK | {"frame_skip": 1}  # As LunarLander takes.

Round = Callable[[], int]


def alone(env: gymnasium.Env, steps: int) -> Round:
    actions = np.random.default_rng(0).integers(4, size=steps).tolist()

    def play() -> int:
        env.reset(seed=0)
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()
        return steps

    return play


def together(envs: VectorEnv, steps: int) -> Round:
    """A world's turn that goes to a reset is not counted as a step."""
    envs.action_space.seed(0)
    actions = [envs.action_space.sample() for _ in range(steps)]

    def play() -> int:
        envs.reset(seed=0)
        resets = 0
        for action in actions:
            _, _, terminated, truncated, _ = envs.step(action)
            resets += np.count_nonzero(terminated | truncated)
        return steps * envs.num_envs - resets

    return play


def main() -> None:
    rounds = {
        "LunarLander-v3, with no wrappers": alone(gymnasium.make("LunarLander-v3").unwrapped, 5000),
        "one lander": alone(Env(lander.SCENE, **ONE_FRAME), 3000),
    }
    for threads in sorted({1, CORES}):
        landers = VectorEnv(lander.SCENE, WORLDS, threads=threads, **ONE_FRAME)
        walkers = VectorEnv(walker.SCENE, WORLDS, threads=threads, **walker.TASK)
        rounds[f"{WORLDS} landers, threads={threads}"] = together(landers, 500)
        rounds[f"{WORLDS} walkers, 3 frames a step, threads={threads}"] = together(walkers, 30)
    rates = dict.fromkeys(rounds, 0.0)
    for _ in range(ROUNDS):
        for name, play in rounds.items():
            start = time.perf_counter()
            rates[name] = max(rates[name], play() / (time.perf_counter() - start))
    for name, rate in rates.items():
        print(f"{name:52}{rate:12,.0f} steps a second")
    board, peer = Scoreboard(), next(iter(rates.values()))
    best = max(rate for name, rate in rates.items() if name.startswith(f"{WORLDS} landers"))
    on_one = rates[f"{WORLDS} landers, threads=1"] / peer
    board.at_least(f"{WORLDS} landers, as a multiple of LunarLander", best / peer, 10, f"{on_one:.1f} on one thread")
    board.exit()


if __name__ == "__main__":
    main()
