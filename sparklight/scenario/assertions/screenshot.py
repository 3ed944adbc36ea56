"""The assertion that a picture is like its golden."""

from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from sparklight.render.pictures import size_and_hash, take_picture, tolerance_for
from sparklight.scenario.assertions.base import Assertion, Check
from sparklight.scenario.fields import Model, Name, NotNegative
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import AssertionResult, Capture, PictureDiff

Side = Annotated[int, Meta(ge=1, le=8192)]
_Corner = Annotated[int, Meta(ge=-(2**31) + 1, le=2**31 - 1)]
_Extent = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Tolerance(Model):
    """Limits on the CIE76 colour difference. One that is left out keeps its default."""

    pixel_delta_e: NotNegative | UnsetType = UNSET
    max_diff_ratio: Annotated[float, Meta(ge=0, le=1)] | UnsetType = UNSET
    max_delta_e: NotNegative | UnsetType = UNSET


class ScreenshotAssertion(Assertion, tag="screenshot"):
    """Holds if the picture is like `<goldens>/<scenario>/<name>.png`, outside the `[x, y, w, h]` boxes in `ignore`."""

    allowed_in_loops: ClassVar[bool] = False
    name: Name
    width: Side = 640
    height: Side = 360
    tolerance: Literal["exact"] | Tolerance | None = None
    ignore: tuple[tuple[_Corner, _Corner, _Extent, _Extent], ...] = ()
    debug: bool = False
    ui: bool = False

    def compile(self, playback: Playback) -> Check:
        return Check(lambda: self._compare(playback).status != "failed", lambda: self._compare(playback))

    def _compare(self, playback: Playback) -> AssertionResult:
        options = playback.options
        if options.adapter is None:
            cause = f"the {options.renderer} renderer has no adapter" if options.render else "rendering is off"
            return self.skipped(f'"{self.name}" was not taken: {cause}')
        from sparklight.render.goldens import compare_with_golden

        golden = playback.goldens / f"{self.name}.png"
        # Only a name's first picture is written. Later ones must match it, as they will have to in the next run.
        update = options.update_goldens and all(capture.name != self.name for capture in playback.captures)
        renderer = "software" if update else options.renderer  # A golden must hold on every machine.
        picture = take_picture(playback.simulation, self.width, self.height, self.debug, self.ui, renderer)
        for warning in getattr(picture, "warnings", ()):
            playback.warn(str(warning))
        tolerance = tolerance_for(playback.simulation, renderer, msgspec.to_builtins(self.tolerance))
        outcome = compare_with_golden(
            picture, golden, tolerance=tolerance, ignore=self.ignore, update=update, artifacts=playback.folder
        )

        width, height, digits = size_and_hash(picture)
        diff = msgspec.convert(outcome.diff, PictureDiff | None, from_attributes=True)
        actual_path, diff_path = (str(path) if path else None for path in (outcome.actual_path, outcome.diff_path))
        capture = Capture(
            self.name, playback.frame, width, height, digits, str(golden), diff, actual_path, diff_path, outcome.updated
        )
        playback.captures.append(capture)
        if outcome.error:
            return AssertionResult(self.kind, "failed", outcome.error.message, str(golden), digits, outcome.error.code)
        message = f"wrote {golden}" if outcome.updated else f"the picture is like {golden}"
        return self.verdict(True, message, str(golden), digits)
