"""Gives scenarios a match to play."""

from dataclasses import replace
from pathlib import Path

from sparklight.arena import Match, load_config


def practice(seed: int) -> Match:
    return Match(replace(load_config(Path(__file__).with_name("practice.toml")), seed=seed))
