"""Scenes that are placed inside other scenes."""
