"""A scenario's screenshots, as pictures inside the page."""

import base64
from contextlib import suppress
from pathlib import Path

from sparklight.scenario.page.markup import Markup, tag
from sparklight.scenario.report import Capture, ScenarioReport
from sparklight.words import counted

MAX_BYTES = 48 << 20
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class Gallery:
    """Takes pictures into a page until it is full. Failures are laid out first, so theirs get the room."""

    def __init__(self) -> None:
        self._room = MAX_BYTES

    def of(self, report: ScenarioReport) -> list[Markup]:
        failed = [each for each in report.captures if each.actual_path]
        shown, small = [self._comparison(each) for each in failed], []
        if not failed or failed[-1].frame != report.steps[-1].frame:  # Else a capture shows the same moment.
            last = [path for path in report.artifacts if Path(path).name == "failure-frame.png"]
            small += [self._figure(path, "At the end of the run") for path in last]
        small += [self._golden(each) for each in report.captures if not each.actual_path]
        return [*shown, tag("div.gallery", *small)] if small else shown

    def _golden(self, capture: Capture) -> Markup:
        changed = capture.diff.changed_pixels if capture.diff else 0
        note = ", written in this run" if capture.updated else f", {counted(changed, 'pixel')} changed" * bool(changed)
        return self._figure(capture.golden, f"{capture.name}: the golden, frame {capture.frame}{note}")

    def _comparison(self, capture: Capture) -> Markup:
        assert capture.actual_path
        title = f"{capture.name}, frame {capture.frame}, {capture.width}×{capture.height}"
        if capture.diff is None or capture.diff_path is None:  # There is no golden of its size.
            figures = [self._figure(capture.golden, "Golden"), self._figure(capture.actual_path, "Capture")]
        else:
            diff = capture.diff
            counts = f"{diff.differing_pixels:,} differing (red) of {counted(diff.changed_pixels, 'changed pixel')}"
            caption = f"Diff: {counts}, ΔE up to {diff.max_delta_e:.1f}"
            figures = [self._slider(capture.golden, capture.actual_path), self._figure(capture.diff_path, caption)]
        return tag("div.comparison", tag("h4", title), tag("div.pair", *figures))

    def _slider(self, golden: str, actual: str) -> Markup:
        below, above = self._image(golden, "Golden"), self._image(actual, "Capture")
        if not (below.startswith("<img") and above.startswith("<img")):
            return tag("figure", below, above)
        handle = tag("input", type="range", min=0, max=100, step="any", value=50, aria_label="Golden against capture")
        labels = (tag("span", text) for text in ("◀ Golden", "Drag to compare", "Capture ▶"))
        return tag("figure", tag("div.slider", below, above, handle), tag("figcaption.ends", *labels))

    def _figure(self, path: str, caption: str) -> Markup:
        return tag("figure", self._image(path, caption), tag("figcaption", caption))

    def _image(self, path: str, description: str) -> Markup:
        file = Path(path)
        with suppress(OSError, ValueError):
            if file.is_file() and file.stat().st_size > self._room:
                return tag("p.absent", f"The page is full. See {path}")
            if file.is_file() and (data := file.read_bytes()).startswith(_PNG_SIGNATURE):
                self._room -= len(data)
                source = Markup(f"data:image/png;base64,{base64.b64encode(data).decode()}")
                return tag("img", src=source, alt=description)
        return tag("p.absent", f"There is no picture at {path}")
