"""Real sockets on the loopback, and real processes."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from cli.cli_support import environment, python
from virtual_screen import on

import sparklight as sl
from sparklight import net

EXAMPLES = Path(__file__).parents[2] / "examples" / "netplay"


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, env=None):
            command = [sys.executable, *map(str, arguments)]
            process = subprocess.Popen(command, cwd=tmp_path, env=env or environment(), stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def port_of(process):
    return json.loads(process.stdout.readline())["port"]


def result_of(process):
    assert process.wait(90) == 0
    return json.loads(process.stdout.read())


def test_two_processes_race_through_a_lossy_relay_and_agree(start):
    race = (EXAMPLES / "race.py", "--frames", 300, "--key", "pit lane")
    host = start(*race, "--host", 0)
    relay = start(EXAMPLES / "relay.py", port_of(host), "--loss", 0.25)
    guest = start(*race, "--join", port_of(relay))
    port_of(guest)
    first, second = result_of(host), result_of(guest)
    assert (first["player"], second["player"], first["frame"]) == (0, 1, 300) and first["hash"] == second["hash"]
    assert first["network"]["rollbacks"] and second["network"]["bytes_received"] < first["network"]["bytes_sent"]


def test_two_windows_play_a_match_and_its_recording_verifies(start, display, scene, tmp_path):
    play = ("-m", "sparklight", "play", scene, "--size", "64x36", "--frames", 40, "--timeout", 60)
    env = on(display) | {"SPARKLIGHT_KEY": "secret", "SPARKLIGHT_SOUND": "off"}
    host = start(*play, "--host", 0, env=env)
    guest = start(*play, "--join", f"localhost:{port_of(host)}", "--record", "match.replay", env=env)
    first, second = result_of(host), result_of(guest)
    assert (first["player"], second["player"], first["frame"]) == (0, 1, 40)
    assert first["hash"] == second["hash"] == sl.Replay(tmp_path / "match.replay").final_hash


def test_it_binds_to_the_loopback_and_counts_stray_datagrams():
    with net.host(sl.World()) as host, socket.socket(type=socket.SOCK_DGRAM) as stranger:
        assert host.address[0] == "127.0.0.1"
        for datagram in (b"", bytes(60_000), b"\xa4" + bytes(99)):
            stranger.sendto(datagram, host.address)
        for _ in range(100_000):
            if sum(host.stats.dropped.values()) < 3:
                host.poll()
        assert host.stats.dropped == {"malformed": 1, "oversized": 1, "foreign": 1, "replayed": 0}
        with pytest.raises(sl.SparklightError, match="E_NET_IO: cannot listen on"):
            net.host(sl.World(), host.address)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--host", "0", "--join", "7"], "not both"),
        (["--join", "7", "--recover"], "--recover needs --host"),
        (["--key", "secret"], "--key needs --host or --join"),
        (["--host", "here"], "an address is a port"),
        (["--host", "0", "--port", "0"], "no --port"),
    ],
)
def test_bad_flags_are_refused_before_a_window_opens(scene, flags, words):
    outcome = python(scene.parent, "-m", "sparklight", "play", *flags)
    assert outcome.code == 2 and words in outcome.err
