"""Sparklight's pytest plugin: `*.scenario.json` files are tests, and there are fixtures for worlds and goldens.

Every run of pytest imports this file, in any project. So it lies outside the package, and loads that only once there is
a scenario to collect or a fixture to make. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sparklight._pytest_plugin.fixtures import Goldens, Worlds


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("sparklight").addoption
    add("--sparklight-update-goldens", action="store_true", help="Write each picture as its golden.")
    add("--sparklight-no-render", action="store_true", help="Skip screenshots and goldens.")
    add("--sparklight-require-complete", action="store_true", help="Fail a test in which an assertion is skipped.")
    add("--sparklight-out", default="sparklight-out", metavar="DIR", help="Where reports and failures' pictures go.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sparklight: a test that is a *.scenario.json file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith(".scenario.json"):
        return None
    from sparklight._pytest_plugin.scenarios import collector_for

    return collector_for(file_path, parent)


@pytest.fixture
def sparklight_world(request: pytest.FixtureRequest) -> Iterator[Worlds]:
    """Makes worlds: `sparklight_world("main.scene.json", seed=1)`. A failed test leaves their states and pictures."""
    from sparklight._pytest_plugin.fixtures import Worlds, while_registered

    yield from while_registered(Worlds(request.node), request.config)


@pytest.fixture
def sparklight_golden(request: pytest.FixtureRequest) -> Iterator[Goldens]:
    """Compares a world or an image with its golden: `sparklight_golden(world, "title")`."""
    from sparklight._pytest_plugin.fixtures import Goldens, while_registered

    yield from while_registered(Goldens(request.node), request.config)
