"""Fuzzers for every reader of outside input: `python tools/dev.py fuzz-readers`."""
