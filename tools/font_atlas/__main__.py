import sys

from font_atlas import raster
from font_atlas.glyphs import Typeface
from sparklight.game.ui.font import FOLDER, SIZES

HEADER = """\
# Written by tools/font_atlas, from DejaVu Sans: see LICENSE.txt. An em is 2048 units.
# glyph: a character's code, advance and top; then each of its shapes, and how far right that goes.
# kern: a character's code; then each code that may follow it, and the change to the advance.
# atlas: its size, width and height; then each shape's x, y, width, height, left and top, in texels. The last is a disc.
"""
CREDIT = "The images and metrics in this folder are drawn from DejaVu Sans {}, https://dejavu-fonts.github.io/.\n\n"


def line(word: str, *groups: tuple[int, ...]) -> str:
    return " ".join([word, *(str(number) for group in groups for number in group)]) + "\n"


def main(path: str) -> None:
    face = Typeface(path)
    lines = [line("glyph", (code, each.advance, each.top), *each.parts) for code, each in face.glyphs.items()]
    followers: dict[int, list[tuple[int, int]]] = {}
    for (first, second), amount in sorted(face.kerning().items()):
        followers.setdefault(first, []).append((second, amount))
    lines += [line("kern", (code,), *pairs) for code, pairs in followers.items()]
    for size in SIZES:
        image, boxes = raster.packed([*(raster.letter(edges, size) for edges in face.shapes), raster.disc(size)])
        image.save(FOLDER / f"{size}.png", optimize=True)
        lines.append(line("atlas", (size, *image.size), *boxes))
    (FOLDER / "metrics.txt").write_text(HEADER + "".join(lines), "ascii", newline="\n")
    version, licence = (face.font["name"].getDebugName(number) for number in (5, 13))
    notice = CREDIT.format(version.removeprefix("Version ")) + licence.strip() + "\n"
    (FOLDER / "LICENSE.txt").write_text(notice, "utf-8", newline="\n")
    print(f"{len(face.glyphs)} characters, of {len(face.shapes)} shapes, at {len(SIZES)} sizes")


if __name__ == "__main__":
    main(*sys.argv[1:])
