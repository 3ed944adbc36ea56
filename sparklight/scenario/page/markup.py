"""Builds HTML in which every plain string is text. ElementTree could not take in a fragment that is HTML already."""

import html

from sparklight.words import printable_lines

_VOID = frozenset({"img", "input", "meta", "link"})


class Markup(str):
    """Already HTML."""


def tag(element: str, /, *children: object, **attributes: object) -> Markup:
    """`"td.number"` has that class, and `aria_label` is `aria-label`. What is None or False is left out."""
    name, *classes = element.split(".")
    given = {"class": " ".join(classes) or None} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{_escaped(value)}"' for key, value in given.items() if _is_shown(value)
    )
    content = "".join(_escaped(child) for child in children if _is_shown(child))
    return Markup(f"<{name}{written}>" + ("" if name in _VOID else f"{content}</{name}>"))


def table(kind: str, headings: list[str], rows: list[Markup]) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    return tag("div.scroller", tag(f"table.{kind}", head, tag("tbody", *rows)))


def _is_shown(value: object) -> bool:
    return value is not None and value is not False


def _escaped(value: object) -> str:
    return value if isinstance(value, Markup) else html.escape(printable_lines(str(value)))
