"""A panel for each player, the countdown, the result, and word of who leaves or joins."""

import sparklight as sl

from .cars import Car
from .laps import Progress, next_gate

PERIOD = 6  # Frames from one update of the panels to the next: their clocks show tenths.
NAMES = ("Red", "Blue")
COLORS = ("#ff7d98", "#7ccbff")


def show_count(world: sl.World, count: int) -> None:
    world.ui["Count"].text = str(count or "Go!")
    world.tween("/ui/Count", "opacity", 0, 0.9, start=1, ease="in_expo")
    world.play_sound("beep.wav", pitch=1 if count else 2)
    if not count:
        world.ui["Hint"].visible = False


def show_progress(world: sl.World, car: sl.Entity, laps: int, *, leads: bool) -> None:
    player, progress, ui = car[Car].player, car[Progress], world.ui
    ui[f"Place{player}"].text = "1st" if leads else "2nd"
    ui[f"Lap{player}"].text = f"Lap {min(progress.laps + 1, laps)}/{laps}"
    ui[f"Clock{player}"].text = f"{world.time - progress.lap_began:.1f}" if progress.laps < laps else "★"
    if progress.laps:
        ui[f"Times{player}"].text = f"last {progress.last_lap:.2f}\nbest {progress.best_lap:.2f}"
    car[sl.Text].text = progress.warning

    # An arrow shows a driver who has gone astray which gate is due.
    arrow = world.entity(f"Arrow{player}")
    arrow[sl.Sprite].visible = bool(progress.warning)
    if progress.warning:
        place, gate = arrow[sl.Transform], next_gate(world, car)[sl.Transform]
        place.position, place.rotation = gate.position, gate.rotation


def show_ending(world: sl.World, winner: int, seconds: float, wins: tuple[int, int]) -> None:
    verdict = world.ui["Verdict"]
    verdict.text, verdict.color = f"{NAMES[winner]} wins!", COLORS[winner]
    world.ui["Result"].text = f"in {seconds:.2f} seconds\n{NAMES[0]} {wins[0]} : {wins[1]} {NAMES[1]}"
    world.ui["Ending"].visible = True
    world.tween("/ui/Ending", "offset/1", 0, 0.3, start=-380, ease="out_back")
    world.play_sound("win.wav")


@sl.system
def greet(world: sl.World) -> None:
    for event in world.events():
        if event.kind in ("player_left", "player_joined") and event.fields["player"] in (0, 1):
            player, has_left = event.fields["player"], event.kind == "player_left"
            notice = world.ui["Notice"]
            notice.text, notice.color = f"{NAMES[player]} has {'left' if has_left else 'joined'}", COLORS[player]
            world.tween("/ui/Notice", "opacity", 0, 4, start=1, ease="in_expo")
            world.ui[f"Away{player}"].visible = has_left
