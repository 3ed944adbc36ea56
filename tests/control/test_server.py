"""Real servers, in other processes."""

import json
import socket
import subprocess
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from cli.cli_support import environment, python
from control.control_support import PATIENCE, PLATFORMER, SCRIPT, running, serving, write_game
from PIL import Image, ImageGrab
from virtual_screen import on

import sparklight as sl

HELLO = b'{"op": "hello"}\n'


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    with serving(folder, write_game(folder)) as served:
        yield served


def test_the_hero_walks_into_a_coin_and_the_export_repeats_it(tmp_path):
    with serving(tmp_path, PLATFORMER) as served:
        with served.connect() as game:
            assert game.hello().items() >= {"protocol": 1, "step_hz": 60, "steps": 0, "headless": True}.items()
            game.step(2, tap=["Enter"])
            start = game.get("/entities/Hero/Transform/position/0")
        with served.connect() as game:
            game.step(15, held=["D"])
            assert game.get("/entities/Hero/Transform/position/0") > start + 1
            assert game.get("/ui/Coins/text") == "0/6"
        with served.connect() as game:
            events = game.step(30, gamepads=[{"left_stick": [0.9, 0]}])["events"]
            assert [each["fields"]["file"] for each in events if each["kind"] == "sound"] == ["coin.wav"]
            assert game.get("/ui/Coins/text") == "1/6"
        with served.connect() as game:
            with Image.open(game.screenshot(tmp_path / "coin.png")["path"]) as picture:
                assert picture.size == (640, 360) and len(picture.getcolors(1 << 20)) > 1000
            game.export(tmp_path / "coin.scenario.json")
            last = game.quit()["hash"]
        assert served.exit_code() == 0
    report = sl.run_file(tmp_path / "coin.scenario.json", out=tmp_path)
    assert (report.passed, report.complete, report.hash, report.frames) == (True, True, last, 47)


def malformed(dice):
    whole = json.dumps({"op": "step", "n": 2, "held": ["D"], "gamepads": [{"left_stick": [0, 1]}]}).encode()
    odd = dice.choice(["1e999", "NaN", "-1", "{}", "[[]]", '"x"', '"\\ud800"', "9" * 5000, "[" * 200])
    field = dice.choice(["n", "held", "tap", "mouse", "gamepads", "wheel", "pointer", "until", "do", "é"])
    return dice.choice(
        [
            whole[: dice.randrange(len(whole))],
            whole + b"}",
            whole.replace(b"D", bytes([dice.randrange(128, 256)])),
            whole.replace(b'"n": 2', b'"n": 2, "n": 3'),
            b"{" + dice.randbytes(dice.randrange(40)).replace(b"\n", b""),
            odd.encode(),
            f'{{"op": {odd}}}'.encode(),
            f'{{"op": "step", "{field}": {odd}, "frames": 0}}'.encode(),
            f'{{"op": "set", "path": "/entities/Ball/Transform/position", "value": {odd}}}'.encode(),
            f'{{"op": "spawn", "name": "Ball", "components": {odd}}}'.encode(),
            f'{{"op": "{dice.choice(["restore", "load_world", "export", "ask", "until"])}", "name": {odd}}}'.encode(),
        ]
    )


def test_ten_thousand_malformed_requests_change_nothing(shared):
    dice, walk = Random(0), b'{"op": "step", "held": ["D"]}\n'
    first, *refusals, last = shared.replies_to(walk + b"".join(malformed(dice) + b"\n" for _ in range(10_000)) + HELLO)
    assert len(refusals) == 10_000
    assert {(each["ok"], bool(each["error"]), each["code"]) for each in refusals} == {
        (False, True, code) for code in ("E_BRIDGE_REQUEST", "E_LIMIT", "E_BAD_VALUE", "E_SCENARIO_STEP")
    }
    assert (last["ok"], last["hash"], last["steps"]) == (True, first["hash"], first["steps"])


def test_lines_as_programs_write_them(shared):
    longest = HELLO[:-1].ljust(1 << 20)
    data = b"\xef\xbb\xbf" + HELLO[:-1] + b"\r\n" + longest + b"\n" + longest + b" \n" + b"x" * (5 << 20) + b"\n"
    replies = shared.replies_to(data + b'{"op": "hello", "id": 7}')
    assert [each.get("code") for each in replies] == [None, None, "E_LIMIT", "E_LIMIT", None]
    assert replies[-1]["id"] == 7


@pytest.mark.parametrize("target", [b"/", b"/" + b"a" * (2 << 20)], ids=["short", "long"])
def test_a_web_page_gets_no_reply_and_drives_nothing(shared, target):
    (before,), replies = shared.replies_to(HELLO), []
    with suppress(OSError):  # It may be closed before all is sent.
        replies = shared.replies_to(b"POST " + target + b' HTTP/1.1\r\nHost: x\r\n\r\n{"op": "step"}\n')
    assert replies == [] and shared.replies_to(HELLO) == [before]


def test_the_next_driver_waits_and_one_that_leaves_has_its_steps_finished(shared):
    with shared.connect() as first, shared.raw() as second:
        steps = first.hello()["steps"]
        second.sendall(b'{"op": "step", "n": 3000}\n')
        assert first.step()["steps"] == first.hello()["steps"] == steps + 1
    assert shared.replies_to(HELLO)[0]["steps"] == steps + 3001


def test_the_clients_errors(shared):
    with shared.connect() as game:
        with pytest.raises(sl.BridgeError) as refused:
            game.get("/entities/Bal")
        assert (refused.value.code, refused.value.reply["ok"]) == ("E_PATH_NOT_FOUND", False)
        game.set("/entities/Ball/Transform/position", sl.Vec2(1, 5))
        game.step(held="Space", mouse=np.array([1, 2]))
        assert game.listen(kind="jumped")[-1]["kind"] == "jumped" and game.ask("is_past", x=-1) == {"passed": True}


def test_the_command_line_client(shared, tmp_path):
    def bridge(*words, **variables):
        env = environment(SPARKLIGHT_BRIDGE=str(shared.port), **variables)
        done = python(tmp_path, "-m", "sparklight", "bridge", *words, env=env)
        return done.code, done.suite

    bridge("set", "/resources/Tally/x", "-5")
    assert bridge("step", "3", "--held", "D,W", "--mouse", "-4,0", "--action", "other=2")[1]["frames"] == 3
    assert bridge("get", "/resources/Tally/x") == (0, {"ok": True, "value": -2})
    assert bridge("screenshot", "a b.png", "32x18")[1]["path"] == str(tmp_path / "a b.png")
    assert bridge("step", "--held", "Nope")[0] == 1
    assert bridge("step", "--pointer", "Ball")[0] == 0
    with socket.socket() as silent:  # It holds a port, and accepts nobody.
        silent.bind(("127.0.0.1", 0))
        code, reply = bridge("hello", "--port", str(silent.getsockname()[1]), "--wait", "0.2")
    assert (code, reply["code"]) == (2, "E_BRIDGE_IO")


def test_the_client_needs_only_the_standard_library(shared, tmp_path):
    code = "import sys; sys.modules.update(numpy=None, msgspec=None, click=None, PIL=None); import sparklight as sl\n"
    assert python(tmp_path, "-c", f"{code}print(sl.Bridge.connect({shared.port}).hello()['ok'])").out.strip() == "True"


def test_a_port_in_use(shared, scene, tmp_path):
    done = python(tmp_path, "-m", "sparklight", "serve", env=environment(SPARKLIGHT_BRIDGE=str(shared.port)))
    assert (done.code, done.out) == (1, "") and f"port {shared.port}: another program" in done.err


def test_a_token_and_a_game_that_quits(scene, tmp_path):
    with serving(tmp_path, scene, "--token", "sésame") as served:
        for token in (None, "sesame"):
            with served.connect(token=token) as game, pytest.raises(sl.BridgeError, match="E_BRIDGE_DENIED"):
                game.step()
        greeting = json.dumps({"op": "hello", "token": "sésame"}).encode() + b"\n"
        hello, last = served.replies_to(greeting + b'{"op": "step", "n": 99, "actions": {"leave": 1}}\n' + HELLO)
        assert (hello["steps"], last["quit_at"], served.exit_code()) == (0, 5, 0)


@pytest.mark.parametrize("start", ["command", "python"])
def test_a_window_draws_while_paused_and_ignores_the_keyboard(display, scene, tmp_path, start):
    def xdo(*words):
        done = subprocess.run(["xdotool", *words], env=on(display), capture_output=True, timeout=PATIENCE, check=True)
        return done.stdout.decode().strip()

    def wait_until_shown(game):
        with Image.open(game.screenshot(tmp_path / "now.png")["path"]) as image:
            expected = np.asarray(image.convert("RGB"))
        assert any(
            np.array_equal(np.asarray(ImageGrab.grab((0, 0, 320, 180), xdisplay=display)), expected)
            for _ in range(5000)
        )

    (tmp_path / "game.py").write_text(SCRIPT.replace('print("loading")', ""))
    words = {
        "command": ("-m", "sparklight", "play", "--title", "Driven", "--size", "320x180", "--renderer", "software"),
        "python": ("-c", "import sparklight as sl; sl.play('.', 'Driven', size=(320, 180), renderer='software')"),
    }[start]
    with running(tmp_path, *words, env=on(display) | {"SPARKLIGHT_BRIDGE": "0"}) as served, served.connect() as game:
        window = xdo("search", "--sync", "--name", "^Driven")
        xdo("windowmove", window, "0", "0", "windowfocus", "--sync", window, "key", "space", "Escape", "F5", "F8")
        wait_until_shown(game)
        game.set("/entities/Ball/Transform/position", [2, 2])
        assert game.step(5)["steps"] == 5
        wait_until_shown(game)
        assert (game.hello()["headless"], game.get("/resources/Tally/jumps")) == (False, 0)
        served.process.terminate()  # It closes the window.
        assert served.exit_code() == 0


def test_the_ports_variable_does_not_stop_a_scenario_being_watched(display, scene, tmp_path):
    content = {"version": 1, "name": "a", "scene": scene.name, "steps": [{"do": "keys", "n": 9, "held": ["D"]}]}
    (tmp_path / "a.scenario.json").write_text(json.dumps(content))
    words = ("play", "a.scenario.json", "--frames", "3", "--size", "32x18", "--renderer", "software")
    done = python(tmp_path, "-m", "sparklight", *words, env=on(display) | {"SPARKLIGHT_BRIDGE": "0"})
    assert (done.code, done.suite["frames"]) == (0, 3)
