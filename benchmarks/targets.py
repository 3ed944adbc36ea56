"""Prints measured figures beside their targets."""

import sys


class Scoreboard:
    def __init__(self) -> None:
        self.missed = 0

    def at_most(self, label: str, value: float, target: float, detail: str = "") -> None:
        self._show(label, value, f"at most {target:.4g}", value <= target, detail)

    def at_least(self, label: str, value: float, target: float, detail: str = "") -> None:
        self._show(label, value, f"at least {target:.4g}", value >= target, detail)

    def _show(self, label: str, value: float, target: str, is_met: bool, detail: str) -> None:
        self.missed += not is_met
        print(f"{'ok' if is_met else 'MISSED':7}{label:52}{value:10.4g}  {target:16}{detail}", flush=True)

    def exit(self) -> None:
        sys.exit(1 if self.missed else 0)
