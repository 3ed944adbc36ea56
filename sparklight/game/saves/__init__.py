"""Slots that the host stores for a game."""
