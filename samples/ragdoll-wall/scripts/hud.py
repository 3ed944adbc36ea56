"""The score and the closing banner, which are nodes of the scene's `ui`."""

import sparklight as sl


def show_score(world: sl.World, score: int) -> None:
    world.ui["Score"].text = str(score)


def show_ending(world: sl.World, *, won: bool) -> None:
    world.ui["Verdict"].text = "You win!" if won else "Game over"
    world.ui["Verdict"].visible = True
    world.play_sound("win.wav" if won else "lose.wav")
    world.log("victory" if won else "game over")
