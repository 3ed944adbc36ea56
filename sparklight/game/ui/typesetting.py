"""Breaks a text into lines and places its glyphs. Lengths are in ems, and no picture has a say in them."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import ucd_3_2_0  # The one set of tables that every Python has alike.

from sparklight.game.ui.font import CAP_HEIGHT, EM, X_HEIGHT, Glyph, glyphs

NO_LIMIT = float("inf")
SIDES = {"left": 0, "center": 0.5, "right": 1}

_MISSING = "\0"
_LINE_ENDS = re.compile("\r\n|[\n\v\f\r\x85\u2028\u2029]")
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\xad\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]")
_BREAK = "\u200b"
_SPACES = " \u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a" + _BREAK
_WORDS = re.compile(f"[{_SPACES}]*[^{_SPACES}]+?(?:(?<=[^-–—{_SPACES}][-–—])(?![-–—{_SPACES}])|(?=[{_SPACES}]|$))")
_NOTHING = Glyph(0, 0, (), {})
_MARK_HEIGHT = 400
_SLACK = 0.5  # In the font's units, so that a text fits the width that it was measured to have.


class Lines(NamedTuple):
    texts: tuple[str, ...]
    width: float


def _is_mark(character: str) -> bool:
    return "\u0300" <= character <= "\u036f"


def _paragraphs(text: str) -> list[str]:
    """With accents joined to their letters where the font has the pair, and apart from them where it has not."""
    lines = [_UNSEEN.sub("", each.replace("\t", "    ")) for each in _LINE_ENDS.split(text)]
    if text.isascii():
        return lines
    return ["".join(map(_spelled, ucd_3_2_0.normalize("NFC", each))) for each in lines]


def _spelled(character: str) -> str:
    known = glyphs()
    if character in known or character == _BREAK:
        return character
    parts = "".join(each for each in ucd_3_2_0.normalize("NFKD", character) if each in known or not _is_mark(each))
    if not all(each in known for each in parts):
        return character
    joined = ucd_3_2_0.normalize("NFC", parts[:2])
    return joined + parts[2:] if joined in known else parts


def _walk(line: str) -> Iterator[tuple[Glyph, int, int, int]]:
    """Each glyph, how far right and up it goes, and where the line would end with it, in the font's units."""
    known, base, x, end, top = glyphs(), _NOTHING, 0, 0, 0
    for character in line:
        glyph = known.get(character) or (_NOTHING if character == _BREAK else known[_MISSING])
        if _is_mark(character):
            is_above = glyph.top > X_HEIGHT
            rise = top - X_HEIGHT if is_above and top > X_HEIGHT + 100 else 0
            yield glyph, x + base.advance // 2, rise, end
            top = max(top, X_HEIGHT) + _MARK_HEIGHT if is_above else top
        else:
            x = end + base.kerning.get(character, 0)
            base, end, top = glyph, x + glyph.advance, glyph.top
            yield glyph, x, 0, end


def _width(line: str) -> int:
    return max((end for _, _, _, end in _walk(line)), default=0)


def _wrapped(paragraph: str, limit: float) -> Iterator[str]:
    """Breaks at spaces and after dashes, and inside a word only if that has a line to itself."""
    ends = [0, *(end for _, _, _, end in _walk(paragraph))]
    start = stop = 0
    for word in _WORDS.finditer(paragraph.rstrip(_SPACES)):
        if stop > start and ends[word.end()] - ends[start] > limit:
            yield paragraph[start:stop]
            start = word.end() - len(word[0].lstrip(_SPACES))
        stop = word.end()
        for cut in range(max(start + 1, word.start()), stop):
            if ends[cut + 1] - ends[start] > limit and not _is_mark(paragraph[cut]):
                yield paragraph[start:cut]
                start = cut
    yield paragraph[start:stop]


@lru_cache(maxsize=1024)
def lines_of(text: str, limit: float = NO_LIMIT) -> Lines:
    if limit == NO_LIMIT:
        texts = _paragraphs(text)
    elif (whole := lines_of(text)).width * EM <= limit * EM + _SLACK:
        return whole
    else:
        texts = [line for each in whole.texts for line in _wrapped(each, limit * EM + _SLACK)]
    return Lines(tuple(texts), max(map(_width, texts)) / EM)


@lru_cache(maxsize=1024)
def widest_word(text: str) -> float:
    words = (word.lstrip(_SPACES) for line in lines_of(text).texts for word in _WORDS.findall(line.rstrip(_SPACES)))
    return max(map(_width, words), default=0) / EM


@lru_cache(maxsize=1024)
def pieces_of(lines: Lines, side: str, line_height: float) -> bytes:
    """For each shape, doubles: its number, x and baseline. The origin is on that side, level with the text's middle."""
    numbers = array("d")
    for row, line in enumerate(lines.texts):
        baseline = (row - (len(lines.texts) - 1) / 2) * line_height + CAP_HEIGHT / EM / 2
        start = -_width(line) * SIDES[side]
        for glyph, x, rise, _ in _walk(line):
            for shape, shift in glyph.parts:
                numbers.extend((shape, (start + x + shift) / EM, baseline - rise / EM))
    return numbers.tobytes()


@lru_cache(maxsize=1024)
def warning_about(lines: Lines) -> str | None:
    known = glyphs()
    missing = [each for each in dict.fromkeys("".join(lines.texts)) if each not in known and each != _BREAK]
    listed = ", ".join(f"U+{ord(each):04X}" for each in missing[:5]) + " and more" * (len(missing) > 5)
    return f"the font has no glyph for {listed}; a box stands for each" if missing else None
