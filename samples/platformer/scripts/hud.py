"""The score, the lives and the closing banner, all made of sprites."""

import sparklight as sl


@sl.component
class Digit:
    place: int = 1  # 1, 10, 100...


@sl.component
class Heart:
    number: int  # It is full while the player has this many lives.


def show_frame(sprite: sl.Sprite, index: int) -> None:
    """A sheet's frames are of one size, and lie side by side."""
    assert sprite.region is not None
    _, top, width, height = sprite.region
    sprite.region = (index * width, top, width, height)


def show_score(world: sl.World, score: int) -> None:
    for _, digit, sprite in world.query(Digit, sl.Sprite):
        show_frame(sprite, score // digit.place % 10)


def show_lives(world: sl.World, lives: int) -> None:
    for _, heart, sprite in world.query(Heart, sl.Sprite):
        show_frame(sprite, 1 if lives >= heart.number else 0)


def show_ending(world: sl.World, *, won: bool) -> None:
    banner = world.entity("Banner")[sl.Sprite]
    banner.texture = "won.png" if won else "lost.png"
    banner.visible = True
    world.log("victory" if won else "game over")
