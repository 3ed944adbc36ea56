"""The examples in the README and in docs/ run, and their links lead somewhere."""

import json
import re
import shlex
import sys
import textwrap
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from cli.cli_support import python
from PIL import Image
from virtual_screen import on

import sparklight as sl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)")


class Example(NamedTuple):
    line: int
    language: str
    text: str


def examples(page):
    text = page.read_text("utf-8")
    return [
        Example(text.count("\n", 0, block.start(3)) + 1, block[2], textwrap.dedent(block[3]))
        for block in FENCE.finditer(text)
        if block[2] in ("python", "json")
    ]


def run_python(page, example, module):
    # The blank lines make a traceback point at the page's own line.
    exec(compile("\n" * (example.line - 1) + example.text, str(page), "exec"), vars(module))


def run_json(page, example):
    """Plays a scenario or steps a scene. Other JSON, such as a report, has only to parse."""
    document = json.loads(example.text)
    if "steps" in document and "scene" in document:
        file = Path(f"{document['name']}.scenario.json")
        file.write_text(example.text, "utf-8")
        report = sl.run_file(file)
        assert report.passed and report.complete, f"{page.name}:{example.line}: {report}"
    elif "version" in document or "entities" in document:
        sl.World(document).step(60)


def run_command(line, folder, display):
    program, *words = shlex.split(line)
    closing = ["--frames", "20"] if words[0] == "play" else []
    done = python(
        folder, *{"python": [], "sparklight": ["-m", "sparklight"]}[program], *words, *closing, env=on(display)
    )
    assert done.code == 0, f"{line}\n{done.out}\n{done.err}"


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    return [link for link in LINK.findall(without_code) if not re.match(r"\w+:", link)]


def leads_somewhere(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page != TUTORIAL], ids=lambda page: page.name
)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for example in examples(page):
        if example.language == "python":
            run_python(page, example, module)
        else:
            run_json(page, example)


def test_the_tutorial_works_as_a_reader_follows_it(display, tmp_path):
    text = TUTORIAL.read_text("utf-8")
    for block in FENCE.finditer(text):
        if block[2] == "sh":
            for line in block[3].splitlines():
                run_command(line, tmp_path, display)
        else:
            verb, name = re.search(r"(Save as|Add to) `(.+)`:\s+\Z", text[: block.start()]).groups()
            with (tmp_path / name).open("x" if verb == "Save as" else "a", encoding="utf-8") as file:
                file.write(block[3])
    assert (tmp_path / "bug.scenario.json").is_file()
    sl.check_golden(Image.open(tmp_path / "goldens/loses/first-miss.png"), TUTORIAL.with_suffix(".png"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_escapes_by_the_form_of_its_fence(page):
    openings = re.findall(r"(?:```|~~~) *(?:py|json)", page.read_text("utf-8"), re.IGNORECASE)
    assert len(openings) == len(examples(page))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} - set(links(PAGES[0])) == set()
