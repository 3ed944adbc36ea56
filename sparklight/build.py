"""What was built, and which kernels run."""

from typing import Any

from sparklight import simd

VERSION = "1.0.0"

# Goes up when a release changes simulation results on purpose.
SIM_VERSION = 1


def build_info() -> dict[str, Any]:
    """The versions of the package and of its results, the SIMD path in use, and those that could be."""
    return {
        "version": VERSION,
        "sim_version": SIM_VERSION,
        "simd": simd.SELECTED,
        "simd_available": list(simd.AVAILABLE),
    }
