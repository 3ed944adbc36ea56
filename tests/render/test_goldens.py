"""Comparing pictures with goldens."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from render.picture_support import Sprite, refused, render

from sparklight.render import check_golden
from sparklight.render.difference import delta_e
from sparklight.render.goldens import Diff, compare_with_golden


def grey(*changes):
    """100 x 100 pixels of level 100, whose first ones have the given levels. Delta E is about 0.41 a level."""
    image = np.full((100, 100, 3), 100, np.uint8)
    image.reshape(-1, 3)[: len(changes)] = np.reshape(changes, (-1, 1))
    return image


@pytest.fixture
def golden(tmp_path):
    Image.fromarray(grey()).save(tmp_path / "shot.png", compress_level=0)
    return tmp_path / "shot.png"


def compare(image, golden, tolerance="exact", ignore=(), update=False):
    artifacts = golden.parent / "out"
    return compare_with_golden(image, golden, tolerance=tolerance, ignore=ignore, update=update, artifacts=artifacts)


@pytest.mark.parametrize(
    ("color", "lab"),
    [
        ((255, 255, 255), (100, 0, 0)),
        ((255, 0, 0), (53.24, 80.09, 67.20)),
        ((0, 255, 0), (87.73, -86.18, 83.18)),
        ((0, 0, 255), (32.30, 79.19, -107.86)),
        ((5, 5, 5), (1.37, 0, 0)),
    ],
)
def test_delta_e_from_black_is_the_length_of_the_lab_vector(color, lab):
    rows = np.uint8([[(*color, 255)] * 70_000, [(0, 0, 0, 255)] * 70_000])
    np.testing.assert_allclose(delta_e(*rows), np.linalg.norm(lab), atol=0.01)


def test_alpha_counts_as_far_as_it_shows():
    first, second = np.uint8([[(0, 0, 0, 255), (255, 0, 0, 0)], [(0, 0, 0, 0), (0, 0, 255, 0)]])
    assert delta_e(first, second) == pytest.approx([100, 0], abs=0.01)


@pytest.mark.parametrize(
    ("changes", "tolerance", "differing", "passes"),
    [
        ([], "exact", 0, True),
        ([101], "exact", 0, False),
        ([104] * 10_000, None, 0, True),
        ([105] * 5, None, 5, True),
        ([105] * 6, {}, 6, False),
        ([255], None, 1, True),
        ([255], {"max_delta_e": 57}, 1, False),
        ([120] * 99, {"pixel_delta_e": 9}, 0, True),
        ([120] * 100, {"max_diff_ratio": 0.01}, 100, True),
        ([120] * 101, {"max_diff_ratio": 0.01}, 101, False),
    ],
)
def test_each_limit_at_its_edge(golden, changes, tolerance, differing, passes):
    result = compare(grey(*changes), golden, tolerance)
    assert (result.diff.changed_pixels, result.diff.differing_pixels) == (len(changes), differing)
    assert (result.error is None) == (result.actual_path is None) == (result.diff_path is None) == passes


def test_a_mismatch_explains_itself_and_a_later_match_tidies_up(golden):
    image = grey(100, 101, 120, 255)
    result = compare(image, golden)
    assert result.error.code == "E_GOLDEN_MISMATCH"
    for part in ("3 of 10000", "[1, 0, 3, 1]", "(3, 0)", "expected #646464ff, found #ffffffff", "shot.diff.png"):
        assert part in result.error.message
    assert (result.diff.max_delta_e, result.diff.mean_delta_e) == pytest.approx((57.6, 22.0), abs=0.1)
    with Image.open(result.actual_path) as actual, Image.open(result.diff_path) as diff:
        np.testing.assert_array_equal(actual, image)
        same, faint, slight, strong = np.asarray(diff)[0, :4].tolist()
    assert same == [33] * 3 and min(faint[:2]) > faint[2] == 0
    assert slight[1:] == strong[1:] == [0, 0] and 128 < slight[0] < strong[0]

    assert compare(grey(), golden).diff == Diff()
    assert not list(result.actual_path.parent.iterdir())


@pytest.mark.parametrize(
    ("boxes", "changed"),
    [([[1, 0, 2, 1]], 2), ([[-5, -5, 6, 6], (3, 0, 999, 999)], 2), ([[-9, 0, 3, 1]], 4), ([[0, 0, 100, 100]], 0)],
)
def test_ignored_boxes_are_clipped_to_the_picture(golden, boxes, changed):
    assert compare(grey(0, 0, 0, 0), golden, None, boxes).diff.changed_pixels == changed


def test_a_missing_damaged_or_other_sized_golden_leaves_only_the_actual_picture(golden):
    golden.with_name("damaged.png").write_bytes(golden.read_bytes()[:99])
    for name, code in {"absent": "E_GOLDEN_MISSING", "damaged": "E_IMAGE_IO", "shot": "E_GOLDEN_SIZE"}.items():
        path = golden.with_stem(name)
        result = compare(grey()[1:], path)
        assert (result.error.code, result.diff, result.diff_path) == (code, None, None)
        assert result.actual_path.is_file() and result.actual_path.name == f"{name}.actual.png"
        assert compare(grey()[1:], path, update=True).updated
        check_golden(grey()[1:], path)


def test_updating_writes_any_change_but_leaves_an_equal_golden_alone(golden):
    before = golden.read_bytes()
    assert not compare(grey(), golden, update=True).updated
    assert not compare(grey(0), golden, ignore=[[0, 0, 1, 1]], update=True).updated
    assert golden.read_bytes() == before
    assert compare(grey(101), golden, tolerance=None, update=True).updated
    check_golden(grey(101), golden)


def test_folders_that_cannot_be_written(golden):
    (golden.parent / "out").write_text("a file")
    result = compare(grey(0), golden)
    assert (result.error.code, result.actual_path) == ("E_GOLDEN_MISMATCH", None)
    assert "cannot write" in result.error.message
    with refused("E_IMAGE_IO"):
        check_golden(grey(), golden / "inside.png", update=True)


def test_every_kind_of_image_is_taken(tmp_path, monkeypatch):
    frame, path = render([Sprite((1, 1), (3, 2), color=0xFF8000FF)], (9, 5)), tmp_path / "new" / "shot.png"
    check_golden(frame, str(path), update=True)

    class Surface:
        def get_size(self):
            return 9, 5

    to_bytes = SimpleNamespace(tobytes=lambda surface, layout: {"RGBA": frame.pixels.tobytes()}[layout])
    monkeypatch.setitem(sys.modules, "pygame", SimpleNamespace(Surface=Surface, image=to_bytes))
    rgb = frame.pixels[..., :3]
    for image in (frame, np.asfortranarray(frame.pixels), rgb, rgb.tolist(), Image.fromarray(rgb), Surface()):
        check_golden(image, path)
    with refused("E_GOLDEN_MISMATCH"):
        check_golden(rgb[::-1], path)
    assert sorted(each.name for each in path.parent.iterdir()) == ["shot.actual.png", "shot.diff.png", "shot.png"]


@pytest.mark.parametrize(
    "options",
    [
        *({"image": each} for each in (None, "a.png", grey()[..., 0], grey()[:0], grey() / 255, [[[0, 0, 256]]])),
        *({"tolerance": each} for each in ("loose", 2, {"delta": 1}, {"max_diff_ratio": 2}, {"max_delta_e": -1})),
        *({"ignore": each} for each in (5, [0, 0, 1, 1], [[0, 0, 1]], [[0, 0, -1, 1]], [[0.5, 0, 1, 1]])),
        {"path": None},
    ],
)
def test_bad_arguments_are_refused(golden, options):
    with refused("E_BAD_VALUE"):
        check_golden(**{"image": grey(), "path": golden} | options)
