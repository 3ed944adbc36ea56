"""What the engine's pages share: the document, with its style and its filter, and the cards in it."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from importlib.resources import files

from sparklight.scenario.page.markup import Markup, tag


def document(heading: str, verdict: str, facts: str, parts: Iterable[Markup], more_style: str = "") -> bytes:
    own_style, own_script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    style, script = Markup(own_style + more_style), Markup(own_script)
    # Should a user's text ever get past the escaping, it still could neither run nor fetch anything.
    policy = f"default-src 'none'; img-src data:; style-src {_source(style)}; script-src {_source(script)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Sparklight: {heading}"),
        tag("link", rel="icon", href="data:,"),
        tag("style", style),
    )
    search = tag("input", type="search", placeholder="Filter by name", aria_label="Filter by name")
    header = tag(f"header.{verdict}", tag("div", tag("h1", heading), tag("p.quiet", facts)), search)
    body = tag("body", header, tag("main", *parts), tag("script", script))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n".encode()


def _source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def card(verdict: str, badge: str, name: str, facts: str, parts: Iterable[Markup], is_open: bool = False) -> Markup:
    summary = tag("summary", tag("span.badge", badge), tag("h2", name), tag("span.quiet", facts))
    return tag(f"details.{verdict}", summary, tag("article", *parts), open=is_open and "")


def problem(title: str, message: str) -> Markup:
    return tag("div.problem", tag("b", title), tag("pre", message))


def facts_list(facts: Mapping[str, object]) -> Markup:
    return tag("dl", *(part for name, value in facts.items() if value for part in (tag("dt", name), tag("dd", value))))
