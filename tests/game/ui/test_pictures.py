"""What the UI and the world's text look like. DejaVu Sans's H is 1493 high and spans 201 to 1339, of an em of 2048."""

import unicodedata

import numpy as np
import pytest
from game.ui.ui_support import box, refusal, world_with
from PIL import Image

import sparklight as sl
from sparklight.game.ui import font

WHITE, RED = [255, 255, 255], [255, 0, 0]
ALPHABETS = (
    "ÀÆÇÐÑØÞßÿ ĄĆĘŁŃŚŹŻ ČĎĚŇŘŠŤŮŽ ŐŰ ĞİıŞ ĂȘȚ ĀĢĶĻŅŪ ĖĮŲ ĊĠĦ ŴŶẀ ŒŸ ĐŊŦ "
    "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩςΆΈΉΊΌΎΏΐΰ АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯҐЄІЇЎЂЈЉЊЋЏЃЌЅ "
    "«»„“”‘’–—…¡¿•№×°€£¥₴₽←↑→↓♥★"
)


def picture(world, width=160, height=90, **options):
    frame = sl.render_frame(world, width, height, **{"ui": True, **options})
    assert frame.warnings == []
    return frame.pixels[..., :3]


def small(*nodes, **keys):
    return world_with(*nodes, view=[160, 90], **keys)


def ink(pixels, level=128):
    """The left, top, right and bottom of what is bright."""
    ys, xs = np.nonzero(pixels.max(2) >= level)
    return [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]


def labelled(text, transform=None, others=(), **keys):
    return small(entities=[{"name": "A", "components": {"Transform": transform or {}, "Text": text}}, *others], **keys)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_ui_is_drawn_only_when_asked_for_and_changes_nothing(dimensions):
    world = small(box("A", 10, 5, offset=[3, 4], background="#f00"), dimensions=dimensions)
    before = world.hash()
    assert not picture(world, ui=False).any()
    assert ink(picture(world)) == [3, 4, 13, 9] and ink(picture(world, 480, 270)) == [9, 12, 39, 27]
    assert world.hash() == before


def test_without_a_view_the_ui_is_centred_in_the_picture():
    assert ink(picture(world_with(box("A", anchor="fill", background="#fff")), 320, 200)) == [0, 10, 320, 190]


@pytest.mark.parametrize("width", [160, 213, 480])
def test_a_clear_rounded_box_has_no_seams_and_the_area_of_one(width):
    pixels = picture(small(box("A", 80, 40, offset=[5, 5], radius=12, background="#ffffff80")), width, 270)[..., 0]
    scale = width / 160
    assert pixels.max() == 128
    assert pixels.sum() / 128 / scale**2 == pytest.approx(80 * 40 - (4 - np.pi) * 12**2, rel=0.015)


@pytest.mark.parametrize(("value", "filled"), [(-5, 0), (25, 10), (900, 40)])
def test_a_bar_fills_from_the_left(value, filled):
    bar = {"value": value, "max": 100, "width": 44, "padding": 2, "background": "#f00"}
    assert picture(small(bar))[5, :45].tolist() == [RED] * 2 + [WHITE] * filled + [RED] * (42 - filled) + [[0] * 3]


def test_an_image_repeats_its_region_and_fades_with_its_parent(tmp_path):
    Image.fromarray(np.array([[WHITE, RED]], np.uint8)).save(tmp_path / "a.png")
    image = {"texture": "a.png", "region": [1, 0, 1, 1], "width": 2, "count": 2, "gap": 1}
    pixels = picture(small(box("A", None, None, image, opacity=0.2), base_dir=tmp_path))
    assert pixels[0, :6, 0].tolist() == [51, 51, 0, 51, 51, 0] and not pixels[..., 1].any()


def test_each_state_of_a_button_shows():
    world, seen = small({"name": "A", "action": "a", "radius": 0}), set()
    for field in ("visible", "hovered", "focused", "pressed"):
        world.set(f"/ui/A/{field}", True)
        seen.add(tuple(picture(world)[2, 2]))
    world.ui["A"].enabled = False
    assert len(seen | {tuple(picture(world)[2, 2])}) == 5


@pytest.mark.parametrize("scale", [1, 2, 3])
@pytest.mark.parametrize("size", [10, 13, 16, 27, 72])
def test_text_has_its_size_and_a_sharp_baseline(size, scale):
    pixels, em = picture(small({"text": "H", "size": size}), 160 * scale, 90 * scale), size * scale
    left, top, right, bottom = ink(pixels, 100)
    assert (left, right) == pytest.approx((em * 201 / 2048, em * 1339 / 2048), abs=1.2)
    assert bottom - top == pytest.approx(em * 1493 / 2048, abs=1.5)
    if em <= 144:
        assert pixels[bottom - 1].max() >= 0.9 * pixels[bottom - 3].max() and pixels[bottom].max() < 40


@pytest.mark.parametrize(("side", "left"), [("left", 4), ("center", 69), ("right", 134)])
def test_lines_keep_to_their_side(side, left):
    text = {"text": "H", "size": 40, "width": 160, "text_align": side}
    assert ink(picture(small(text)))[0] == left


def test_an_outline_surrounds_the_letters_and_a_shadow_falls_down_and_right():
    text = {"text": "H", "size": 32, "padding": 9}
    plain = np.array(ink(picture(small(text))))
    outlined = picture(small(text | {"outline": "#f00"}))
    assert (ink(outlined) - plain).tolist() == [-2, -2, 2, 2] and ink(outlined[..., 1:]) == plain.tolist()
    assert (ink(picture(small(text | {"shadow": "#f00"}))) - plain).tolist() == [0, 0, 2, 2]


def test_the_alphabets_of_europe_have_glyphs_that_differ():
    glyphs = font.glyphs()
    assert [each for each in ALPHABETS + ALPHABETS.lower() if each not in glyphs and each != "\u0307"] == []
    for word in ALPHABETS.split():
        assert len({glyphs[each].parts for each in word}) == len(word)


def drawn(text):
    return picture(small({"text": text, "padding": 8}))


def test_spellings_of_one_text_look_the_same():
    assert (drawn("Příliš йώ") == drawn(unicodedata.normalize("NFD", "Příliš йώ"))).all()
    assert (drawn("\ufeffﬁ♥\ufe0f\u200d") == drawn("fi♥")).all()


@pytest.mark.parametrize(("letter", "marked", "side"), [("а", "а\u0301", 1), ("Q", "Q\u0303", 1), ("a", "ạ", 3)])
def test_an_accent_with_no_joined_form_is_set_clear_of_its_letter(letter, marked, side):
    plain, accented = drawn(letter), drawn(marked)
    box, wider = ink(plain, 60), ink(accented, 60)
    assert abs(wider[side] - box[side]) >= 2 and wider[::2] == box[::2]
    assert (accented[box[1] : box[3] - 1] == plain[box[1] : box[3] - 1]).all()


def test_a_missing_glyph_is_a_box_with_one_warning():
    frame = sl.render_frame(small({"text": "日"}, {"text": "日"}), 160, 90, ui=True)
    assert frame.pixels[..., :3].any() and len(frame.warnings) == 1 and "U+65E5" in frame.warnings[0]


def test_text_in_the_world_is_centred_on_its_entity_and_turns_with_it():
    world = labelled({"text": "H", "size": 2, "offset": [1, 0]}, {"position": [1, 0.5]})
    assert ink(picture(world, ui=False)) == pytest.approx([120 - 11, 35 - 14.6, 120 + 11, 35 + 14.6], abs=1)
    world.set("/entities/A/Transform/rotation", np.pi / 2)
    assert ink(picture(world)) == pytest.approx([100 - 14.6, 15 - 11, 100 + 14.6, 15 + 11], abs=1)
    world.entity("A")[sl.Text].upright = True
    assert ink(picture(world))[0] == 109
    world.entity("A")[sl.Text].visible = False
    assert not picture(world).any()


def test_text_in_the_world_has_a_layer_and_wraps():
    wall = {"components": {"Sprite": {"size": [20, 20], "color": "#000"}}}
    world = labelled({"text": "H H", "width": 1, "layer": -1}, others=[wall])
    assert not picture(world).any()
    world.set("/entities/A/Text/layer", 0)
    assert ink(picture(world))[1::2] == pytest.approx([45 - 12.5 - 7.3, 45 + 12.5 + 7.3], abs=1)


def test_text_whose_entity_is_out_of_sight_still_reaches_in():
    assert picture(labelled({"text": "H" * 30, "text_align": "left"}, {"position": [-20, 0]})).any()


@pytest.mark.parametrize("eye", [[0, 0, 10], [-6, 0, -8], [0, 10, 0]])
def test_text_in_3d_faces_the_camera(eye):
    camera = {"position": eye, "fov_y": 2 * np.arctan(0.45)}  # 10 pixels a unit.
    pixels = picture(labelled({"text": "H\n.", "size": 3}, dimensions=3, camera=camera))
    assert ink(pixels, 190)[:3] == pytest.approx([80 - 8.3, 45 - 18.75 - 11, 80 + 8.3], abs=1)


def test_text_in_3d_can_turn_with_its_entity_and_be_hidden_by_a_mesh():
    wall = {"name": "Wall", "components": {"Mesh": {"shape": "box", "size": [30, 30, 1], "color": "#000"}}}
    text = {"text": "H", "size": 3, "billboard": False, "outline": "#f00"}
    world = labelled(text, others=[wall], dimensions=3, camera={"position": [0, 0, 10]})
    assert not picture(world).any()
    world.remove("Wall")
    colors = picture(world).reshape(-1, 3).tolist()
    assert WHITE in colors and RED in colors
    world.set("/entities/A/Transform/rotation", sl.Quat.from_euler(yaw=1.2))
    left, _, right, _ = ink(picture(world))
    assert right - left < 12


def test_a_text_component_has_a_limit():
    world = labelled({})
    assert refusal(world.set, "/entities/A/Text/text", "x" * 10_001) == ("E_LIMIT", "/entities/A/Text/text")


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("size", [1e-30, 1e6])
def test_extreme_sizes_draw_without_error(dimensions, size):
    text = {"text": "a b\nc", "size": size, "line_height": size, "outline": "#f00"}
    world = labelled(text | {"width": size}, dimensions=dimensions)
    world.ui.add(text, radius=size, grow=3e38, background="#fff")
    picture(world, 16, 9)
