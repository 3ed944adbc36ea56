"""The world: scenes, paths, scripts, typed access, events and snapshots."""

from sparklight.world.world import World

__all__ = ["World"]
