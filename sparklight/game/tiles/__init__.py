"""Tile maps, and Tiled's files."""
