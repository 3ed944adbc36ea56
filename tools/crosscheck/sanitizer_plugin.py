"""A pytest plugin that fails each test during which a sanitizer wrote a report, in any process."""

import os
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import pytest


def reports() -> dict[Path, str]:
    return {
        file: file.read_text("utf-8", "replace") for file in Path(os.environ["SPARKLIGHT_SANITIZER_REPORTS"]).iterdir()
    }


@pytest.fixture(autouse=True)
def no_new_report() -> Iterator[None]:
    before = reports()
    yield
    if new := "".join(text.removeprefix(before.get(file, "")) for file, text in reports().items()):
        pytest.fail(new[:6000], pytrace=False)


@pytest.fixture(autouse=True, scope="session")
def outside_the_checkout(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """A child Python that started in the checkout would import the build there, which is not instrumented."""
    with chdir(tmp_path_factory.mktemp("start")):
        yield
