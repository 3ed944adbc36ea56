"""Kernels of the software renderer."""
