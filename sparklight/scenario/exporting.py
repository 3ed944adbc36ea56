"""Writes the steps that were run as a scenario of their own."""

from pathlib import Path
from typing import Any

import msgspec

from sparklight.build import SIM_VERSION
from sparklight.files import resolve
from sparklight.scenario.playback import Playback
from sparklight.storage.exports import scenario_heading, write_scenario
from sparklight.world.commands import SCENE_ARGUMENTS
from sparklight.world.loading import relative
from sparklight.world.simulation import state_hash

# These depend on the clock, on goldens or on the scenario's own file.
UNREPEATABLE = ("screenshot", "frame_time", "frame_budget", "deterministic")


def write(playback: Playback, file: Path) -> int:
    """Returns how many steps it has."""
    game, steps = playback.game(), []
    for step in playback.steps_so_far():
        if step.do == "assert" and any(each.kind in UNREPEATABLE for each in step.assertions()):
            continue
        plain: dict[str, Any] = msgspec.to_builtins(step)
        if (key := SCENE_ARGUMENTS.get(step.do)) and not isinstance(game.scene, str):
            plain[key] = relative(resolve(game.folder, plain[key]), file.parent)  # The scene is now in the scenario.
        if step.do == "command":
            plain |= plain.pop("args")
            if step.op.startswith("load_") and Path(plain["path"]).is_absolute():
                plain["path"] = relative(Path(plain["path"]), file.parent)
        steps.append(plain)
    pin = {"kind": "hash", "equals": state_hash(playback.simulation), "sim_version": SIM_VERSION}
    if pin["equals"]:  # A game on another engine may have none to give.
        steps.append({"do": "assert", "that": pin})
    write_scenario(scenario_heading(game, file) | {"steps": steps}, file)
    return len(steps)
