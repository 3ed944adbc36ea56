"""Chooses the SIMD path, once, at import. Every path gives the same bits."""

import os
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from sparklight._cpu import can_run
from sparklight.errors import SparklightError

_SLOWEST_FIRST = ("scalar", "sse2", "neon", "avx2", "avx512")


def _is_built(path: str) -> bool:
    kernels = Path(__file__).parent / "_physics" / "d2"
    return path == "scalar" or any((kernels / f"lanes_{path}{suffix}").exists() for suffix in EXTENSION_SUFFIXES)


def _select(available: tuple[str, ...], forced: str) -> str:
    if forced and forced not in available:
        message = f'SPARKLIGHT_SIMD is "{forced}", but this build and processor have only {", ".join(available)}'
        raise SparklightError("E_BAD_VALUE", message)
    return forced or available[-1]


AVAILABLE = tuple(path for path in _SLOWEST_FIRST if can_run(path) and _is_built(path))
_FORCED = os.environ.get("SPARKLIGHT_SIMD", "").strip().lower()
SELECTED = _select(AVAILABLE, _FORCED)
# Sixteen lanes cost more than eight, and a few bodies cannot fill even those.
FOR_FEW_BODIES = "avx2" if SELECTED == "avx512" and "avx2" in AVAILABLE and not _FORCED else SELECTED
