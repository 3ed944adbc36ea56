"""A programming game for WebAssembly bots. Only their pilots need the extra `arena`."""

from sparklight.arena.config import MatchConfig, Player, Start
from sparklight.arena.config_files import FIXTURES, fixture, load_config
from sparklight.arena.generator import random_config
from sparklight.arena.match import Match
from sparklight.arena.practice import Command, Decision
from sparklight.arena.readings import Result
from sparklight.arena.ruleset import Ruleset

__all__ = [
    "FIXTURES",
    "Command",
    "Decision",
    "Match",
    "MatchConfig",
    "Player",
    "Result",
    "Ruleset",
    "Start",
    "fixture",
    "load_config",
    "random_config",
]
