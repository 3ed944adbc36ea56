"""What peers compare before they play: the engine, the seed, the scripts and the scene."""

import inspect
from contextlib import suppress
from pathlib import Path
from typing import Any

from sparklight._state import packing
from sparklight._state.hashing import hash_bytes
from sparklight._state.layouts import CLOCK
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.storage.game import Game, seal_of_source
from sparklight.world import World, starts
from sparklight.world.simulation import Simulation

KINDS: dict[str, type | tuple[type, ...]] = {"sim_version": int, "seed": str, "scripts": dict, "scene": str}


def identity_of(simulation: Simulation) -> dict[str, Any]:
    if not isinstance(simulation, World):
        return {"sim_version": SIM_VERSION, **_of_another_engine(simulation)}
    game = Game.of_world(simulation)
    scripts = game.seals | dict.fromkeys(game.given_names, "")
    return {"sim_version": SIM_VERSION, "seed": str(game.seed), "scripts": scripts, "scene": _scene_of(simulation)}


def _scene_of(world: World) -> str:
    """A hash of the world as it was loaded, less the seed. The files' names, spacing and encoding do not matter."""
    start, layouts = (
        world._start or starts.first_snapshot(world._core.program, world._source),
        world._core.program.layouts,
    )
    assert start._frozen is not None
    rows = packing.spread(start._frozen, layouts, 0).rows
    # The regions of the scripts are left out too, so that a new system is not blamed on the scene.
    names = [name for name in rows if rows[name] and layouts[name].hashed and name not in (CLOCK.name, "systems")]
    return f"{hash_bytes(b''.join(name.encode() + rows[name] for name in names)):016x}"


def _of_another_engine(simulation: Simulation) -> dict[str, Any]:
    scripts = {}
    with suppress(OSError, TypeError):  # A class from a notebook has no file.
        file = Path(inspect.getsourcefile(type(simulation)) or "")
        scripts[file.name] = seal_of_source(file.read_bytes())
    return {"seed": str(getattr(simulation, "seed", None))[:64], "scripts": scripts, "scene": type(simulation).__name__}


def mismatch(host: dict[str, Any], guest: dict[str, Any]) -> SparklightError | None:
    """In words for the guest."""
    if host["sim_version"] != guest["sim_version"]:
        message = f"the host has sim_version {host['sim_version']}, and this engine has {guest['sim_version']}"
        return SparklightError("E_SIM_VERSION", message)
    causes = [f"its seed is {host['seed']}, and this one's is {guest['seed'][:64]}"] * (host["seed"] != guest["seed"])
    ours, theirs = host["scripts"], guest["scripts"]
    for name in [name for name in ours | theirs if ours.get(name) != theirs.get(name)][:8]:
        how = "differs" if name in ours and name in theirs else "is only there" if name in ours else "is only here"
        causes.append(f"the script {name[:200]} {how}")
    causes += ["the scene differs"] * (host["scene"] != guest["scene"])
    return SparklightError("E_NET_REFUSED", f"the host plays another game: {'; '.join(causes)}") if causes else None
