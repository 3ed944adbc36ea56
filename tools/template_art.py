"""Draws the pictures and makes the sound of the game that `sparklight new` writes."""

import wave
from pathlib import Path

import numpy as np

from sample_art.canvas import Canvas, box, oval, star
from sample_art.palette import CREAM, GOLD, INK, ROSE, lit

ASSETS = Path(__file__).parents[1] / "sparklight" / "template" / "assets"
RATE = 22_050


def hero() -> Canvas:
    canvas = Canvas(1, 1)
    canvas.solid(box(0, -0.03, 0.84, 0.88, 0.26), ROSE)
    canvas.fill(oval(0, -0.26, 0.24, 0.14), lit(ROSE))
    for x in (-0.17, 0.17):
        canvas.fill(oval(x, 0.1, 0.13), CREAM)
        canvas.fill(oval(x + 0.02, 0.1, 0.06), INK)
    return canvas


def prize() -> Canvas:
    canvas = Canvas(1, 1)
    canvas.solid(star(0, 0, 0.46, 0.22, tips=5), GOLD, 0.04)
    return canvas


def chime() -> bytes:
    time = np.arange(RATE // 4) / RATE
    pitch = np.where(time < 0.06, 1000, 1500)  # Both are at the end of a cycle then, so nothing clicks.
    samples = np.sin(2 * np.pi * pitch * time) * (1 - time / time[-1]) ** 2
    return (9000 * samples).astype("<i2").tobytes()


if __name__ == "__main__":
    hero().finished().save(ASSETS / "hero.png", optimize=True)
    prize().finished().save(ASSETS / "star.png", optimize=True)
    with wave.open(str(ASSETS / "chime.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(chime())
