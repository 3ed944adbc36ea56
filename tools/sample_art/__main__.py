"""Writes the pictures of the games named on the command line, or of all."""

import sys

from . import breakout, car_crash, colony, machines, platformer, pyramid, ragdoll_wall, topdown
from .levels import SAMPLES

GAMES = {
    "breakout": breakout.pictures,
    "car-crash": car_crash.pictures,
    "colony": colony.pictures,
    "machines": machines.pictures,
    "platformer": platformer.pictures,
    "pyramid": pyramid.pictures,
    "ragdoll-wall": ragdoll_wall.pictures,
    "topdown": topdown.pictures,
}


def main(games: list[str]) -> None:
    if unknown := [game for game in games if game not in GAMES]:
        sys.exit(f"no sample is called {unknown[0]}; there are {', '.join(GAMES)}")
    for game in games or GAMES:
        folder = SAMPLES / game / "assets"
        folder.mkdir(exist_ok=True)
        for name, picture in GAMES[game]().items():
            picture.finished().save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:])
