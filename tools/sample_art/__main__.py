"""Writes the pictures and sounds of the games named on the command line, or of all."""

import sys

from . import breakout, car_crash, colony, machines, platformer, pyramid, racing, ragdoll_wall, sounds, topdown
from .levels import SAMPLES

GAMES = {
    "breakout": breakout.pictures,
    "car-crash": car_crash.pictures,
    "colony": colony.pictures,
    "machines": machines.pictures,
    "platformer": platformer.pictures,
    "pyramid": pyramid.pictures,
    "racing": racing.pictures,
    "ragdoll-wall": ragdoll_wall.pictures,
    "topdown": topdown.pictures,
}
SOUNDS = {
    "breakout": "bounce brick hurt lose win",
    "car-crash": "crash lose win",
    "machines": "bounce crash lose win",
    "platformer": "click coin hurt jump lose theme win",
    "pyramid": "bang lose win",
    "racing": "beep bounce coin crash engine skid win",
    "ragdoll-wall": "bang lose win",
    "topdown": "coin hurt lose spikes win",
}


def main(games: list[str]) -> None:
    if unknown := [game for game in games if game not in GAMES]:
        sys.exit(f"no sample is called {unknown[0]}; there are {', '.join(GAMES)}")
    for game in games or GAMES:
        folder = SAMPLES / game / "assets"
        folder.mkdir(exist_ok=True)
        for name, picture in GAMES[game]().items():
            picture.finished().save(folder / f"{name}.png", optimize=True)
        for name in SOUNDS.get(game, "").split():
            sounds.write(name, folder / f"{name}.wav")


if __name__ == "__main__":
    main(sys.argv[1:])
