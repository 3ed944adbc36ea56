"""The score and the closing banner, all made of sprites."""

import sparklight as sl


@sl.component
class Digit:
    place: int = 1  # 1, 10, 100...


def show_frame(sprite: sl.Sprite, index: int) -> None:
    """A sheet's frames are of one size, and lie side by side."""
    assert sprite.region is not None
    _, top, width, height = sprite.region
    sprite.region = (index * width, top, width, height)


def show_score(world: sl.World, score: int) -> None:
    for _, digit, sprite in world.query(Digit, sl.Sprite):
        show_frame(sprite, score // digit.place % 10)


def show_ending(world: sl.World, *, won: bool) -> None:
    banner = world.entity("Banner")[sl.Sprite]
    banner.texture = "won.png" if won else "lost.png"
    banner.visible = True
    world.log("victory" if won else "game over")
