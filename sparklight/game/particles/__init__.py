"""Emitters and their particles."""
