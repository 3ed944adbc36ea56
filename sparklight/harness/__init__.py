"""Tools that check a game, and the engine, for determinism."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sparklight.harness.digest import Digest, find_cases, run_case
    from sparklight.harness.traces import Divergence, compare_traces, write_trace
else:  # They load at first use, so that a command's help does not wait for the engine.

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "digest" if name in ("Digest", "find_cases", "run_case") else "traces"
        return getattr(import_module(f"{__name__}.{home}"), name)


__all__ = ["Digest", "Divergence", "compare_traces", "find_cases", "run_case", "write_trace"]
