"""Rigid-body physics. This level sees only indices, keys and boxes; geometry and constraint rows are in `d2`."""
