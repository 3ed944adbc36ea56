"""What `api.txt` lists is promised for good, so a line of it may only gain optional parameters, keys and choices."""

import re
from pathlib import Path

import api_surface

ROOT = Path(__file__).parents[1]


def test_the_public_api_is_the_pinned_one():
    assert api_surface.lines() == (ROOT / "tests/api.txt").read_text("utf-8").splitlines()


def test_the_docs_describe_every_public_name_and_flag():
    pages = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", pages, re.DOTALL))
    words = {*re.findall(r"\w+", code), *re.findall(r"--[\w-]+", code)}
    names = [name for name, _ in api_surface.python_names() if name.rpartition(".")[2] not in words]
    assert names + [each for each in api_surface.flags() if each[1].startswith("--") and each[1] not in words] == []
