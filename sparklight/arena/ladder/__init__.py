"""A round robin over a folder of bots."""

from sparklight.arena.ladder.round_robin import play_ladder

__all__ = ["play_ladder"]
