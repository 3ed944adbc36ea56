"""What a ladder's workers do. All of a bot's code is compiled and run there, so none can stop the ladder."""

from pathlib import Path

from sparklight.arena.config import MatchConfig
from sparklight.arena.ladder.entrants import Entrant
from sparklight.arena.ladder.store import Bout
from sparklight.arena.match import Match
from sparklight.arena.readings import Json
from sparklight.arena.ruleset import Ruleset
from sparklight.arena.wasm import inspect_bot
from sparklight.errors import SparklightError
from sparklight.jobs import Lost, Task

_NO_DISK = ("E_MATCH_IO", "E_REPLAY_FILE")


def inspection(entrant: Entrant, ruleset: Ruleset) -> Task:
    assert entrant.module
    return Task(f"{__name__}:reasons_against", (entrant.module, ruleset.memory_pages), (entrant.module,))


def reasons_against(module: Path, memory_pages: int) -> list[str]:
    try:
        return inspect_bot(module, memory_pages).reasons
    except SparklightError:  # No fault of this bot's: wasmtime is missing, say.
        raise
    except Exception as error:
        return [f"it cannot be inspected: {type(error).__name__}: {error}"]


def playing(bout: Bout, with_replay: bool) -> Task:
    modules = tuple(each.module for each in bout.sides if each.module)
    return Task(f"{__name__}:play", (bout, with_replay), modules, (bout.folder,))


def play(bout: Bout, with_replay: bool) -> Lost | None:
    """It saves the result itself, which would otherwise wait in memory behind a slower match."""
    try:
        config = MatchConfig([each.player for each in bout.sides], bout.seed, bout.ruleset)
        match = Match(config, keep_decisions=with_replay)
        if [each.get("sha256") for each in match.manifest()["players"]] != [each.sha256 for each in bout.sides]:
            return Lost("E_BOT", "the ladder's copy of a module was changed while it ran")
        digest = match.play()
        if with_replay:
            match.save_replay(bout.replay)
    except SparklightError as error:
        if error.code in _NO_DISK:
            raise
        return Lost(error.code, error.message)
    except Exception as error:
        return Lost("E_BOT", f"{type(error).__name__}: {error}")
    result = match.result()
    outcome = {"winner": next(iter(result.winners), None), "ticks": result.ticks, "chain_digest": digest}
    bout.save(outcome | {"faults": list(map(_faults_of, result.players))}, with_replay)
    return None


def _faults_of(player: Json) -> list[str]:
    """Each kind once, in words that are the same in every match."""
    rests = (fault.removeprefix(player["name"]) for fault in player["faults"])
    return sorted({f"{'a missile' if rest[0] == '#' else 'its ship'} {rest.partition(' ')[2]}" for rest in rests})
