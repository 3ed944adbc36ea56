"""256 vector landers beside Gymnasium's own LunarLander: `python benchmarks/landers.py`. Exit 1 on a miss."""

import itertools
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import gymnasium
import numpy as np
from targets import Scoreboard

from sparklight.gym import Env, VectorEnv

sys.path.append(str(Path(__file__).parents[1] / "examples" / "gym"))
import lander
import walker

WORLDS = 256
ROUNDS, SECONDS_A_ROUND = 40, 0.05
ONE_FRAME = lander.TASK | {"frame_skip": 1}  # As LunarLander takes.


def alone(env: gymnasium.Env) -> Iterator[int]:
    """Plays at random for ever, and yields the number of steps taken since it last did."""
    env.reset(seed=0)
    for action in itertools.cycle(np.random.default_rng(0).integers(4, size=10_000).tolist()):
        if any(env.step(action)[2:4]):
            env.reset()
        yield 1


def together(envs: VectorEnv) -> Iterator[int]:
    """A world's turn that goes to a reset is not counted as a step."""
    envs.reset(seed=0)
    envs.action_space.seed(0)
    for actions in itertools.cycle([envs.action_space.sample() for _ in range(199)]):
        _, _, terminated, truncated, _ = envs.step(actions)
        yield envs.num_envs - np.count_nonzero(terminated | truncated)


def rate_of(player: Iterator[int]) -> float:
    start, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS_A_ROUND:
        steps += next(player)
    return steps / elapsed


def main() -> None:
    players = {
        "LunarLander-v3, with no wrappers": alone(gymnasium.make("LunarLander-v3").unwrapped),
        "one lander": alone(Env(lander.SCENE, **ONE_FRAME)),
    }
    for threads in sorted({1, os.cpu_count() or 1}):
        landers = VectorEnv(lander.SCENE, WORLDS, threads=threads, **ONE_FRAME)
        walkers = VectorEnv(walker.SCENE, WORLDS, threads=threads, **walker.TASK)
        players[f"{WORLDS} landers, threads={threads}"] = together(landers)
        players[f"{WORLDS} walkers, 3 frames a step, threads={threads}"] = together(walkers)
    for name, player in players.items():  # Until episodes no longer begin and end together.
        sum(itertools.islice(player, 40 if "walkers" in name else 1000))
    rounds = [[rate_of(player) for player in players.values()] for _ in range(ROUNDS)]
    best, medians = (dict(zip(players, pick(rounds, axis=0), strict=True)) for pick in (np.max, np.median))
    print(f"{'steps a second, by the wall clock':52}{'best':>10}{'median':>10}")
    for name in players:
        print(f"{name:52}{best[name]:10,.0f}{medians[name]:10,.0f}")
    board, peer = Scoreboard(), next(iter(best.values()))
    ours = [rate / peer for name, rate in best.items() if name.startswith(f"{WORLDS} landers")]
    board.at_least(f"{WORLDS} landers, as a multiple of LunarLander", max(ours), 10, f"{ours[0]:.1f} on one thread")
    board.exit()


if __name__ == "__main__":
    main()
