"""All that Sparklight's tools need to play `snake.py`."""

from copy import deepcopy

import pygame
from snake import SIZE, Snake

from sparklight.adapters import value_at

KEYS = {"Left": pygame.K_LEFT, "Right": pygame.K_RIGHT, "Up": pygame.K_UP, "Down": pygame.K_DOWN}


class SnakeSimulation:
    def __init__(self, seed):
        self.game, self.keys = Snake(seed), dict.fromkeys(KEYS.values(), False)

    def set_action(self, name, value):
        if name in KEYS:
            self.keys[KEYS[name]] = value != 0

    def step(self, frames=1):
        for _ in range(frames):
            self.game.update(self.keys)

    def dump(self):
        return {name: value for name, value in vars(self.game).items() if name != "random"}

    def get(self, path):
        return value_at(self.dump(), path)

    def snapshot(self):
        return deepcopy((self.game, self.keys))

    def restore(self, snapshot):
        self.game, self.keys = deepcopy(snapshot)

    def render(self, width, height):
        self.game.draw(screen := pygame.Surface(SIZE))
        return pygame.transform.scale(screen, (width, height))


def make(seed):
    return SnakeSimulation(seed)
