import pytest
from control.control_support import write_game

from sparklight.control.session import Session


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_game(tmp_path)


@pytest.fixture
def session(scene):
    return Session.open(str(scene))


@pytest.fixture
def ask(session):
    """Sends a request in this process, and wants the outcome `code`, or else success."""

    def send(op, code=None, **fields):
        reply = session.answer(op, fields)
        assert (reply["ok"], reply.get("code")) == (code is None, code), reply
        return reply

    return send
