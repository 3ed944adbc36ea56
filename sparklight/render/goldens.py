"""Compares a picture with the PNG that it should look like."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sparklight.errors import SparklightError
from sparklight.render import arguments
from sparklight.render.tolerance import Box, Diff, Tolerance, parse_boxes, parse_tolerance

if TYPE_CHECKING:
    from sparklight.render.images import Pixels

__all__ = ["Diff", "GoldenResult", "check_golden", "compare_with_golden"]


@dataclass(frozen=True)
class GoldenResult:
    """`diff` is None unless there was a golden of the same size. `updated` says that the golden was written."""

    error: SparklightError | None = None
    diff: Diff | None = None
    actual_path: Path | None = None
    diff_path: Path | None = None
    updated: bool = False


@dataclass(frozen=True)
class _Verdict:
    code: str | None = None
    message: str = ""
    diff: Diff | None = None
    diff_picture: Pixels | None = None


def check_golden(
    image: object,
    path: str | os.PathLike[str],
    *,
    tolerance: str | Mapping[str, float] | None = "exact",
    ignore: Iterable[Iterable[int]] = (),
    update: bool = False,
) -> None:
    """Raises an `E_GOLDEN_` error unless `image` is like the PNG at `path`, and leaves pictures of why beside it.

    `image` is a frame, a Pillow image, an RGB or RGBA array or a pygame surface. The `[x, y, w, h]` boxes in `ignore`
    are left out. `update` writes the PNG instead.
    """
    golden = arguments.file_path(path)
    result = compare_with_golden(
        image, golden, tolerance=tolerance, ignore=ignore, update=update, artifacts=golden.parent
    )
    if result.error:
        raise result.error


def compare_with_golden(
    image: object,
    golden: Path,
    *,
    tolerance: str | Mapping[str, float] | None,
    ignore: Iterable[Iterable[int]],
    update: bool,
    artifacts: Path,
) -> GoldenResult:
    """Raises only for bad arguments. A failure leaves `<golden's stem>.actual.png` and `.diff.png` in `artifacts`."""
    from sparklight.render.images import as_pixels

    limits, boxes, pixels = parse_tolerance(tolerance), parse_boxes(ignore), as_pixels(image)
    actual_path, diff_path = (artifacts / f"{golden.stem}.{kind}.png" for kind in ("actual", "diff"))
    for stale in (actual_path, diff_path):
        with suppress(OSError, ValueError):
            stale.unlink()

    verdict = _judge(pixels, golden, limits, boxes)
    if update:
        # PNG encoders differ, so rewriting equal pixels could still show as a change in version control.
        if verdict.diff == Diff():
            return GoldenResult(diff=Diff())
        error = _write(golden, pixels)
        return GoldenResult(error, updated=error is None)
    if verdict.code is None:
        return GoldenResult(diff=verdict.diff)

    notes, written = [verdict.message], {}
    for path, picture in ((actual_path, pixels), (diff_path, verdict.diff_picture)):
        if picture is None:
            continue
        if error := _write(path, picture):
            notes.append(f"Also, {error.message}")
        else:
            written[path] = path
    if written:
        notes.append(f"See {' and '.join(map(str, written))}")
    error = SparklightError(verdict.code, ". ".join(notes))
    return GoldenResult(error, verdict.diff, written.get(actual_path), written.get(diff_path))


def _judge(pixels: Pixels, golden: Path, limits: Tolerance, boxes: list[Box]) -> _Verdict:
    from sparklight.render.difference import Difference
    from sparklight.render.images import read_image

    if not os.path.exists(golden):  # noqa: PTH110  # Path.exists raises for some names that cannot exist.
        advice = "If the picture is right, write it with --update-goldens or update=True"
        return _Verdict("E_GOLDEN_MISSING", f"there is no golden at {golden}. {advice}")
    try:
        expected = read_image(golden)
    except SparklightError as error:
        return _Verdict(error.code, error.message)
    if expected.shape != pixels.shape:
        wanted, found = (f"{each.shape[1]}x{each.shape[0]}" for each in (expected, pixels))
        return _Verdict("E_GOLDEN_SIZE", f"expected {wanted} pixels, as in {golden}, found {found}")

    difference = Difference(pixels, expected, boxes, limits.pixel_delta_e)
    if breaches := limits.breaches(difference.diff, difference.compared_pixels):
        message = f"the picture differs from {golden}: {'; '.join(breaches)}. {difference.where()}"
        return _Verdict("E_GOLDEN_MISMATCH", message, difference.diff, difference.picture())
    return _Verdict(diff=difference.diff)


def _write(path: Path, pixels: Pixels) -> SparklightError | None:
    from sparklight.render.images import write_image

    try:
        write_image(path, pixels)
    except SparklightError as error:
        return error
    return None
