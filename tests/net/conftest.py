import pytest
from net.net_support import write_game


@pytest.fixture
def scene(tmp_path):
    return write_game(tmp_path / "game")
