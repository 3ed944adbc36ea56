from functools import partial

import pytest
from window.window_support import Sitting, write_game


@pytest.fixture(autouse=True)
def no_traces(tmp_path, monkeypatch):
    """No test makes a noise, or touches the user's saves."""
    monkeypatch.setenv("SPARKLIGHT_SOUND", "off")
    monkeypatch.setenv("SPARKLIGHT_SAVES", str(tmp_path / "saves"))


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    return write_game(tmp_path / "game")


@pytest.fixture
def sit(monkeypatch):
    return partial(Sitting, monkeypatch)
