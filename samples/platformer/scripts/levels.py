"""The list of levels, and the player's best times, which a save slot keeps from one run to the next."""

import sparklight as sl

TITLE = "main.scene.json"
LEVELS = {1: "river.scene.json", 2: "hills.tmx"}
SLOT = "best_times"  # Seconds, by the level's number.


@sl.component
class Level:
    """One entity of each level has it."""

    number: int


def level_number(world: sl.World) -> int | None:
    """None on the title screen."""
    return next((level.number for _, level in world.query(Level)), None)


def best_time(world: sl.World, number: int) -> float | None:
    return world.saved(SLOT, {}).get(str(number))


def record_time(world: sl.World, number: int, seconds: float) -> bool:
    """Saves it, and says so, if it is the best yet."""
    best = best_time(world, number)
    if best is not None and best <= seconds:
        return False
    world.save(SLOT, world.saved(SLOT, {}) | {str(number): seconds})
    return True
