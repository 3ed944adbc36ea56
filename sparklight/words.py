"""Puts counts, and other people's text, into messages."""

import re

# These could move a terminal's cursor or recolour it, and XML has no way to write most of them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """With escapes for whatever could end a line or steer a terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def printable_lines(text: str) -> str:
    """As `printable`, but line feeds and tabs stay."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1].replace("\\r", "\\x0d"), text)
