"""Meshes, lights and shadows."""
