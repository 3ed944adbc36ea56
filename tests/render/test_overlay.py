"""Lines and polygons over a frame."""

import math
import struct

import numpy as np
import pytest
from render.picture_support import BACKGROUND, Sprite, blend, covered, refused, render

WHITE, RED = 0xFFFFFFFF, 0xFF0000FF


def line(start, end, thickness=1, color=WHITE):
    return struct.pack("5fI", *start, *end, thickness, color)


def polygons(*shapes, color=WHITE):
    return {
        "polygons": np.uint32([(len(shape), color) for shape in shapes]),
        "points": np.float32([point for shape in shapes for point in shape]),
    }


def overlaid(size=(8, 8), camera=None, **rows):
    frame = render(size=size, **camera or {})
    frame.overlay(**rows)
    return frame


@pytest.mark.parametrize("seed", range(6))
def test_a_polygon_of_either_winding_covers_the_centres_inside_it(seed):
    winding = (-1) ** seed
    corners = 9 * np.exp(winding * 1j * np.sort(np.random.default_rng(seed).uniform(0, math.tau, 3 + seed)))
    shape = [(corner.real + 50, corner.imag) for corner in corners]
    frame = overlaid((40, 30), {"position": (50, 0), "zoom": 2}, **polygons(shape))

    rows, columns = np.mgrid[:30, :40][..., None] + 0.5
    points, edges = (columns - 20 + 1j * (15 - rows)) / 2, np.roll(corners, -1) - corners
    depth = (winding * ((points - corners) / edges * abs(edges)).imag).min(axis=-1)
    assert (covered(frame) == (depth > 0))[abs(depth) > 0.001].all()
    assert covered(frame).any()


def test_polygons_that_share_edges_leave_no_seam_and_no_overlap():
    rim = [(-9, -9), (0.5, -9), (9, -9), (9, 0.5), (9, 9), (-3.3, 9), (-9, 9)]
    fan = [[(0.5, 0.5), rim[i - 1], rim[i]] for i in range(len(rim))]
    frame = overlaid(**polygons(*fan, color=0xFFFFFF80))
    assert (frame.pixels[..., :3] == blend(255, 0x80, BACKGROUND)).all()


def test_a_line_is_a_rectangle_whose_thickness_is_in_pixels():
    frame = overlaid((32, 32), {"zoom": 4}, lines=line((-1.5, -2), (1.5, 2), thickness=3, color=RED))
    assert frame.hash == render([Sprite((0, 0), (20, 3), math.atan2(4, 3), color=RED)], (32, 32)).hash


@pytest.mark.parametrize("degrees", range(0, 180, 15))
def test_a_thin_line_has_no_gaps(degrees):
    x, y = 1e4 * math.cos(math.radians(degrees)), 1e4 * math.sin(math.radians(degrees))
    marked = covered(overlaid((16, 16), lines=line((-x, -y), (x, y))))
    assert set(marked.sum(axis=0 if abs(x) > abs(y) else 1)) <= {1, 2}


def test_lines_go_over_polygons():
    frame = overlaid(lines=line((-4, 3.5), (4, 3.5), color=RED), **polygons([(-99, -99), (99, -99), (0, 99)]))
    assert (frame.pixels[0] == (255, 0, 0, 255)).all() and (frame.pixels[1:] == 255).all()


def test_shapes_with_no_area_or_no_place_draw_nothing():
    ends = [(0, 0), (math.nan, 1), (math.inf, 1)]
    lines = [line((0, 0), end) for end in ends] + [line((0, 0), (3, 3), each) for each in (0, -1, math.nan)]
    shapes = [[], [(0, 0), (3, 3)], [(0, 0), (3, 0), (math.inf, 3)], [(1e30, 0), (2e30, 0), (2e30, 1e30)]]
    assert not covered(overlaid(lines=b"".join(lines), **polygons(*shapes))).any()


@pytest.mark.parametrize(
    "rows",
    [{"lines": b"short"}, {"lines": "text"}, {"polygons": struct.pack("2I", 2**32 - 1, 0)}, {"points": bytes(8)}],
)
def test_rows_that_do_not_add_up_are_refused(rows):
    with refused("E_BAD_VALUE", "overlay"):
        overlaid(**rows)
