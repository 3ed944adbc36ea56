"""Find food for the colony before it starves. The systems run in the order of these imports."""

import sparklight as sl

from . import ants, beetles, player  # noqa: F401
from .parts import FEWEST_ANTS, WINTER_STORE, Colony, Heap, Outcome


@sl.system(after_physics=True)
def judge(world: sl.World) -> None:
    colony = world.resource(Colony)
    is_won = colony.store >= WINTER_STORE
    if colony.outcome is Outcome.OPEN and (is_won or colony.ants < FEWEST_ANTS):
        colony.outcome = Outcome.WON if is_won else Outcome.LOST
        world.ui["Banner"].text = "Ready for winter!" if is_won else "The colony has starved"
        world.ui["Banner"].visible = True
        world.log("victory" if is_won else "game over")


@sl.system(after_physics=True, every=4)
def show(world: sl.World) -> None:
    colony = world.resource(Colony)
    world.ui["Ants"].text = f"{colony.ants:,} ants"
    world.ui["Store"].text = f"{colony.store:,} / {WINTER_STORE:,} crumbs"
    world.ui["Progress"].value = colony.store / WINTER_STORE
    for _, heap, sprite, label in world.query(Heap, sl.Sprite, sl.Text):
        width = 2 + heap.crumbs / 1_600
        sprite.size, label.text = (width, width), f"{heap.crumbs:,}" if heap.known else "?"
