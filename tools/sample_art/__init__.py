"""Draws every picture in `samples/*/assets`: `python -m tools.sample_art [GAME...]`."""
