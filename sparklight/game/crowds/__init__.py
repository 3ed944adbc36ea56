"""Paths, flow fields and neighbours, for many entities at once."""
