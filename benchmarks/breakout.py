"""Times breakout's whole scenario, with its loading and screenshots: `python benchmarks/breakout.py`."""

import statistics
import tempfile
import time
from pathlib import Path

import sparklight as sl

SCENARIO = Path(__file__).resolve().parents[1] / "samples/breakout/scenarios/breakout-clears-bricks.scenario.json"
FRAMES_A_SECOND = 60


def times_real_time(out: str) -> float:
    start = time.perf_counter()
    report = sl.run_file(SCENARIO, out=out)
    seconds = time.perf_counter() - start
    if not (report.passed and report.complete):
        raise RuntimeError(f"the scenario did not pass in full, so its time means nothing: {report.failure}")
    return report.frames / FRAMES_A_SECOND / seconds


def measure() -> float:
    """The median of nine runs, as a multiple of real time."""
    with tempfile.TemporaryDirectory() as out:
        return statistics.median(times_real_time(out) for _ in range(9))


if __name__ == "__main__":
    print(f"{SCENARIO.name}: {measure():.0f} times real time, {sl.build_info()['simd']}")
