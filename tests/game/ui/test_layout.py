"""Where nodes go. In DejaVu Sans, whose em is 2048, a digit is 1303 wide and a space 651."""

import pytest
from game.ui.ui_support import box, world_with

from sparklight.game.ui.typesetting import lines_of

DIGIT = 1303 / 2048


def rects(world, names):
    return [world.get(f"/ui/{name}/rect") for name in names]


@pytest.mark.parametrize(
    ("anchor", "rect"),
    [
        (None, [0, 0, 40, 20]),
        ("top", [300, 0, 40, 20]),
        ("right", [600, 170, 40, 20]),
        ("center", [300, 170, 40, 20]),
        ("bottom_left", [0, 340, 40, 20]),
        ("bottom_right", [600, 340, 40, 20]),
    ],
)
def test_anchors_are_places_in_the_view(anchor, rect):
    assert world_with(box("A", 40, 20, anchor=anchor)).get("/ui/A/rect") == rect


def test_what_is_anchored_takes_no_room_and_follows_the_view():
    badge = box("B", 4, 4, anchor="bottom_right", offset=[1, -2])
    world = world_with(box("A", None, None, badge, box("C", 10, 10), anchor="fill", padding=[5, 6, 7, 8]))
    world.set("/view", [100, 50])
    assert rects(world, "ABC") == [[0, 0, 100, 50], [90, 36, 4, 4], [5, 6, 10, 10]]


def test_a_box_fits_its_children_that_show():
    children = box("A", 10, 30), box("H", 99, 99, box("I", 1, 1), visible=False), box("B", 20, 10)
    world = world_with(box("P", None, None, *children, padding=[2, 3], gap=5))
    assert rects(world, "PAHIB") == [[0, 0, 24, 51], [2, 3, 10, 30], None, None, [2, 38, 20, 10]]
    world.ui["P"].direction = "row"
    assert rects(world, "PB") == [[0, 0, 39, 36], [17, 3, 20, 10]]


@pytest.mark.parametrize(
    ("justify", "xs"), [("start", [0, 14]), ("center", [33, 47]), ("end", [66, 80]), ("between", [0, 80])]
)
def test_justify_works_along_a_row(justify, xs):
    world = world_with(box("P", 100, 50, box("A", 10, 5), box("B", 20, 5), direction="row", gap=4, justify=justify))
    assert [rect[0] for rect in rects(world, "AB")] == xs


@pytest.mark.parametrize(
    ("align", "fixed", "free"), [("center", 45, [50, 0]), ("end", 90, [100, 0]), ("stretch", 0, [0, 100])]
)
def test_align_works_across_a_column(align, fixed, free):
    a, b = rects(world_with(box("P", 100, 50, box("A", 10, 5), box("B"), align=align)), "AB")
    assert (a[::2], b[::2]) == ([fixed, 10], free)


def test_spare_room_is_shared_by_grow():
    world = world_with(box("P", 10, 100, box("A", 1, 20), box("B", grow=1), box("C", grow=3)))
    assert [rect[1::2] for rect in rects(world, "ABC")] == [[0, 20], [20, 20], [40, 60]]


def test_an_image_takes_its_shape_from_its_region():
    world = world_with({"name": "A", "texture": "a.png", "region": [0, 0, 8, 4], "height": 8, "count": 3, "gap": 2})
    assert world.get("/ui/A/rect") == [0, 0, 52, 8]
    world.ui["A"].count = 0
    assert world.get("/ui/A/rect/2") == 0


def test_text_is_as_large_as_its_lines():
    world = world_with({"name": "A", "text": "1234\r\n1", "size": 20, "padding": 1})
    assert world.get("/ui/A/rect") == [0, 0, 51 + 2, 50 + 2]


def test_text_wraps_to_the_room_that_its_parents_leave():
    text = {"name": "T", "text": "11 22 33 44", "size": 20}
    world = world_with(box("P", 90, None, box("Row", None, None, box("Icon", 20, 20), text, direction="row")))
    assert rects(world, ["T", "P"]) == [[20, 0, 70, 50], [0, 0, 90, 50]]
    world.ui["T"].wrap = False
    assert world.get("/ui/T/rect") == [20, 0, 121, 25]


@pytest.mark.parametrize(
    ("text", "digits", "lines"),
    [
        ("11 22  33 ", 4.6, ("11 22", "33")),
        ("1 2345678", 3, ("1", "234", "567", "8")),
        ("11-22 -3", 3, ("11-", "22", "-3")),
        ("1 1\xa02", 2.6, ("1", "1\xa02")),
        ("11\u200b22", 3, ("11", "22")),
        ("  1 2\n\n3", 2, ("  1", "2", "", "3")),
        ("1\u03012", 0, ("1\u0301", "2")),
    ],
)
def test_where_lines_break(text, digits, lines):
    assert lines_of(text, digits * DIGIT).texts == lines


def test_pairs_are_kerned():
    assert lines_of("AV").width < lines_of("A").width + lines_of("V").width
