"""How to run scenarios, and who to tell about it on the way."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.jobs import Spread
from sparklight.scenario.report import LoadError, ScenarioReport
from sparklight.world.arguments import path_text

RENDERERS = ("software", "gl")


class Options:
    """The command line's flags, and the keywords of `run_file` and `run_suite`."""

    def __init__(
        self,
        *,
        out: str | os.PathLike[str] = "sparklight-out",
        render: bool = True,
        renderer: str = "software",
        update_goldens: bool = False,
        update_hashes: bool = False,
        require_complete: bool = False,
        keep_going: bool = False,
        write_report: bool = True,
        record: bool = False,
        record_frames: bool = False,
        state_hash_log: str | os.PathLike[str] | None = None,
        junit: str | os.PathLike[str] | None = None,
        html: bool = False,
        jobs: int | None = None,
        cluster: str | None = None,
        timeout: float | None = None,
    ) -> None:
        if renderer not in RENDERERS:
            raise SparklightError("E_BAD_VALUE", f"renderer must be one of {RENDERERS}, not {renderer!r}")
        self.out = Path(path_text(out)).absolute()  # a script may change the working directory
        self.render, self.renderer, self.update_goldens = render, renderer, update_goldens
        self.update_hashes = update_hashes
        self.require_complete, self.keep_going, self.write_report = require_complete, keep_going, write_report
        self.record, self.record_frames = record or record_frames, record_frames
        self.state_hash_log = None if state_hash_log is None else Path(path_text(state_hash_log)).absolute()
        self.junit, self.html = None if junit is None else Path(path_text(junit)).absolute(), html
        self.here = Path().absolute() if self.junit or html else self.out  # What those two name files from.
        self.spread = Spread(jobs, cluster, timeout)

    def for_a_worker(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("junit", "here", "spread")}

    @property
    def page(self) -> Path:
        return self.out / "report.html"

    @property
    def adapter(self) -> str | None:
        """What draws the screenshots, or None if they are skipped."""
        if self.render and self.renderer == "gl":
            from sparklight.render.gl import offscreen

            return offscreen.adapter()
        return "software" if self.render else None


@dataclass(frozen=True)
class Position:
    """How far a scenario has got. `most_frames` counts each `until` and `follow` still to end at its limit."""

    scenario: str
    step: int
    steps: int
    frames: int
    most_frames: int | None


class Listener:
    """Hears about a run as it goes. This one ignores it all."""

    def found(self, scenarios: int) -> None:
        """Called once, with the number of files to run."""

    def running(self, position: Position) -> None:
        """Called about ten times a second, between frames, so that it never counts in a frame's time."""

    def finished(self, report: ScenarioReport) -> None:
        """Called after each scenario that ran."""

    def refused(self, error: LoadError) -> None:
        """Called for each file or folder that could not be used."""
