"""The title, pause and closing menus. A button sets an action, and `obey` acts on it."""

import sparklight as sl

from .levels import LEVELS, TITLE, best_time, level_number

ENDING_DELAY = 1.0  # Seconds, so that a last jump does not press a button.


def set_paused(world: sl.World, *, paused: bool) -> None:
    world.paused = paused
    world.play_sound("click.wav")
    if menu := world.ui.get("Pause"):
        menu.visible = paused
        world.ui["Resume"].focused = paused


def go_to(world: sl.World, scene: str) -> None:
    set_paused(world, paused=False)
    world.load_scene(scene)


def announce(world: sl.World, verdict: str, result: str, next_level: int | None) -> None:
    world.ui["Verdict"].text = verdict
    world.ui["Result"].text = result
    world.ui["Next"].visible = next_level in LEVELS
    world.ui["Next"].value = next_level or 1
    world.start_timer(ENDING_DELAY, "show_ending")


@sl.system(on_start=True)
def fill_title(world: sl.World) -> None:
    """A level opens once the one before has a time."""
    for number in LEVELS if "Title" in world.ui else ():
        button, best = world.ui[f"Level{number}"], best_time(world, number)
        button.enabled = number == 1 or best_time(world, number - 1) is not None
        if best is not None:
            button.text += f"  ★ {best:.1f} s"


@sl.system(while_paused=True)
def obey(world: sl.World) -> None:
    number = level_number(world)
    if world.pressed("quit"):
        world.quit()
    elif world.pressed("level"):
        go_to(world, LEVELS[int(world.action("level"))])
    elif number is None:
        return
    elif world.pressed("restart"):
        go_to(world, LEVELS[number])
    elif world.pressed("title"):
        go_to(world, TITLE)
    elif (world.pressed("pause") or world.pressed("resume")) and not world.ui["Ending"].visible:
        set_paused(world, paused=not world.paused)


@sl.system
def show_ending(world: sl.World) -> None:
    if world.events("show_ending") and level_number(world) is not None:
        world.ui["Ending"].visible = True
        world.tween("/ui/Ending", "offset/1", 0, 0.4, start=-260, ease="out_back")
