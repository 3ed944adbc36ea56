"""Puts counts, other people's text and suggestions into messages."""

import json
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache

# These could move a terminal's cursor or recolour it, and XML has no way to write most of them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MOST_COMPARED = 128  # Comparing a word with each of more names would slow a file with many mistakes.


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """With escapes for whatever could end a line or steer a terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def printable_lines(text: str) -> str:
    """As `printable`, but line feeds and tabs stay."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1].replace("\\r", "\\x0d"), text)


def suggest(word: str, known: Iterable[str]) -> str:
    """` (did you mean "x"?)` for the known word nearest to `word`, or nothing if none is near."""
    import difflib

    word, (by_folded, forwards, backwards) = str(word)[:100], _sorted_both_ways(tuple(known))
    wanted, near = _composed(word).casefold(), forwards
    if len(near) > _MOST_COMPARED:  # A slip leaves the start or the end as it was meant.
        near = [*_around(wanted, forwards), *(each[::-1] for each in _around(wanted[::-1], backwards))]
    for folded in difflib.get_close_matches(wanted, near, n=1):
        name = by_folded[folded]
        if name != word and _composed(name) == _composed(word):
            return f" (did you mean {json.dumps(name)}? It looks the same as {json.dumps(word)})"
        return f' (did you mean "{name}"?)'
    return ""


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=4)
def _sorted_both_ways(names: tuple[str, ...]) -> tuple[dict[str, str], list[str], list[str]]:
    by_folded = {_composed(name).casefold(): name for name in names}
    return by_folded, sorted(by_folded), sorted(each[::-1] for each in by_folded)


def _around(word: str, ordered: list[str]) -> list[str]:
    place = bisect(ordered, word)
    return ordered[max(place - 3, 0) : place + 3]
