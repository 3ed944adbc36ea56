"""The closing menu. Its buttons set the actions that `obey` reads."""

import sparklight as sl


def show_ending(world: sl.World, *, won: bool) -> None:
    world.ui["Verdict"].text = "You win!" if won else "Game over"
    world.ui["Ending"].visible = True
    world.tween("/ui/Ending", "offset/1", 0, 0.3, start=-260, ease="out_back")
    world.play_sound("win.wav" if won else "lose.wav")
    world.log("victory" if won else "game over")


@sl.system
def obey(world: sl.World) -> None:
    if world.pressed("restart"):
        world.load_scene("main.scene.json")
    elif world.pressed("quit"):
        world.quit()
