"""All that Sparklight's tools need to play `siege.py`."""

import pygame
from siege import SIZE, Siege

from sparklight.adapters import value_at


class SiegeSimulation:
    def __init__(self):
        self.restore(([], dict.fromkeys(("Up", "Down", "Space"), 0)))

    def set_action(self, name, value):
        self.actions[name] = value

    def step(self, frames=1):
        for _ in range(frames):
            self.played.append((self.actions["Up"] - self.actions["Down"], self.actions["Space"]))
            self.game.update(*self.played[-1])

    def dump(self):
        bodies = [{"position": [*each.position], "angle": each.angle} for each in self.game.space.bodies]
        return {name: getattr(self.game, name) for name in ("aim", "shots", "reloading", "won")} | {"bodies": bodies}

    def get(self, path):
        return value_at(self.dump(), path)

    def snapshot(self):
        """The input so far. A copy of a pymunk space does not go on exactly as its original does."""
        return list(self.played), dict(self.actions)

    def restore(self, snapshot):
        self.game, self.played, self.actions = Siege(), list(snapshot[0]), dict(snapshot[1])
        for controls in self.played:
            self.game.update(*controls)

    def render(self, width, height):
        self.game.draw(screen := pygame.Surface(SIZE))
        return pygame.transform.scale(screen, (width, height))


def make():
    return SiegeSimulation()
