"""Drives a game from another program. The client needs only the standard library."""

from sparklight.control.client import Bridge, BridgeError

__all__ = ["Bridge", "BridgeError"]
