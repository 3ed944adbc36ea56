"""The viewer of replays. No test pins a match's exact course."""

import json
import os
import re
import select
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from arena.arena_support import at, match_of
from cli.cli_support import environment, python
from PIL import Image, ImageGrab
from virtual_screen import on

import sparklight as sl
from sparklight.arena import Command, Match, Player, fixture, random_config
from sparklight.arena.viewer import kind, terminal, text, words
from sparklight.arena.viewer.camera import lens_for
from sparklight.arena.viewer.hud import timeline_of
from sparklight.arena.viewer.pen import Pen
from sparklight.arena.viewer.pictures import frame_of, picture_of, write_video
from sparklight.arena.viewer.reel import Reel
from sparklight.arena.viewer.remote import Remote
from sparklight.arena.viewer.space import Space
from sparklight.arena.viewer.stage import Stage
from sparklight.cli import arena_view
from sparklight.storage import exports

SIZE, COLUMNS = (320, 180), (80, 24)
NASTY = "\x1b[2J\x9b\n[red]\u202e漢"
PATIENCE = 60


def reel_of(match, file, ticks=None):
    match.play(ticks)
    match.save_replay(file)
    return Reel(sl.Replay(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("viewer")


@pytest.fixture(scope="module")
def kill(folder):
    """A ship shoots one that lies still."""
    shooter = at("hunter", (-300, 0, 0), flown=Command(gun=True, ping=True))
    return reel_of(match_of(shooter, at(NASTY, (300, 0, 0)), round_spread=0.0, ship_hull=30.0), folder / "kill.replay")


@pytest.fixture(scope="module")
def salvo(folder):
    return reel_of(Match(fixture("salvo"), keep_decisions=True), folder / "salvo.replay", 22_500)


def test_any_order_of_seeks_shows_the_match_as_it_was_played(salvo):
    ticks = [20_001, 999, 1000, 1001, 0, salvo.last, 7777, 7776, 20_000]
    seen = {tick: picture_of(Remote(salvo, tick), SIZE).rows for tick in ticks if tick <= salvo.last}
    match, fresh = Match(fixture("salvo")), Reel(salvo.replay)
    for tick in sorted(seen):
        match.step(tick - match.tick)
        living = {name: row["position"] for name, row in match.state()["entities"].items() if row["alive"]}
        assert {
            name: list(each.position) for name, each in salvo.moment(tick).now.crafts.items() if each.is_alive
        } == living
        assert picture_of(Remote(fresh, tick), SIZE).rows == seen[tick]


def test_the_camera_keeps_every_ship_in_sight_and_never_jumps(salvo):
    lenses = []
    for tick in range(4000, min(10_000, salvo.last), 50):
        moment = salvo.moment(tick)
        lenses.append(lens := lens_for(moment, Remote(salvo), SIZE))
        assert all(lens.shows(ship.position) for ship in moment.now.ships if ship.is_alive)
    assert max(a.eye.distance_to(b.eye) / a.distance for a, b in pairwise(lenses)) < 0.05


@pytest.mark.parametrize("size", [(640, 360), (400, 400)])
def test_no_card_covers_one_of_eight_ships(tmp_path, size):
    remote = Remote(reel_of(match_of(*[Player(builtin="idle")] * 8, seed=3), tmp_path / "a.replay", 1))
    moment, em = remote.moment(), Pen(size).em
    for remote.yaw in range(6):
        lens = lens_for(moment, remote, size)
        assert all(lens.shows(each.position) and lens.place(each.position)[0] > 16 * em for each in moment.now.ships)


def test_following_centres_a_ship_and_orbiting_circles_it(kill):
    moment = kill.moment(1000)
    still, orbiting = (
        lens_for(moment, Remote(kill, 1000, followed="hunter", is_orbiting=each), SIZE) for each in (0, 1)
    )
    assert still.place(moment.now.crafts["hunter"].position) == pytest.approx((160, 90))
    assert orbiting.target == still.target and orbiting.ahead.angle_to(still.ahead) > 0.2


def test_ships_are_drawn_in_their_teams_colours_where_the_camera_puts_them(kill):
    remote, size = Remote(kill, 0), (640, 360)
    pixels, moment = frame_of(remote, size).pixels.astype(int), remote.moment()
    for ship, sign in zip(moment.now.ships, (1, -1), strict=True):
        x, y = map(round, lens_for(moment, remote, size).place(ship.position))
        near = pixels[y - 8 : y + 8, x - 8 : x + 8]
        assert (sign * (near[..., 2] - near[..., 0]) > 60).sum() > 10


@pytest.mark.parametrize(
    ("command", "sign"),
    [
        (Command(gun=True), "'"),
        (Command(beam=True, aim=(0, 1, 1)), "|"),
        (Command(ping=True), "(A)"),
        (Command(launch=True), "a"),
        (Command(thrust=(1, 0, 0)), "."),
    ],
)
def test_each_action_shows_in_text_and_in_space(tmp_path, command, sign):
    shown, lens = [], None
    for flown in (None, command):
        match = match_of(at("one", (-150, 0, 0), flown=flown), at("two", (150, 0, 200)))
        remote = Remote(reel_of(match, tmp_path / "a.replay", 1600), 1550)
        above = "".join(line[1:39] for line in text.plain(remote, COLUMNS).splitlines() if line.startswith("|"))
        stage, pen = Stage(lens := lens or lens_for(remote.moment(), remote, SIZE)), Pen(SIZE)
        Space(remote.moment(), stage, pen).draw()
        shown.append((sign in above, len(stage.scenery(pen).instances)))
    assert [each[0] for each in shown] == [False, True]
    assert shown[1][1] > shown[0][1]


def test_the_end_has_the_result_and_a_blast_that_fades(kill):
    frames = [text.plain(Remote(kill, time), COLUMNS) for time in (kill.last - 1, kill.last, kill.end)]
    assert ["Won by hunter" in each for each in frames] == [False, True, True]
    assert ["*x*" in each for each in frames] == [False, True, False]
    assert "destroyed" in frames[2] and "destroyed" not in frames[0]


def test_a_knower_is_shown_nothing_that_had_not_reached_it(tmp_path):
    """Out of its sight, the other has another name and place, and fires a missile; or is struck by its beam."""
    shown = []
    for other in (
        at("cold", (0, 2500, 0)),
        at("hot", (0, 0, 2900), flown=Command(launch=True, gun=True)),
        at("near", (200, 0, 0)),
    ):
        match = match_of(at("me", (10, 0, 0), flown=Command(beam=True)), other, passive_range=1.0, tick_cap=1500)
        remote = Remote(reel_of(match, tmp_path / "a.replay"), 1500, knower="me")
        truth = replace(remote, knower=None)
        shown.append([(text.lines_of(each, COLUMNS, True), frame_of(each, SIZE).hash) for each in (remote, truth)])
    assert shown[0][0] == shown[1][0] == shown[2][0]
    assert len({each[1][1] for each in shown}) == 3


def test_a_knower_has_its_late_contacts_and_messages_and_no_names(tmp_path):
    scout = replace(at("scout", (0, 900, 0), team="us"), builtin="pinger")
    far, runner = at("hidden", (0, 0, -1500)), at("runner", (300, 0, 0), velocity=(0, 0, 100))
    match = match_of(
        at("me", (0, 0, 0), team="us"), scout, runner, far, light_speed=3000.0, radio_loss=0.0, passive_range=6000.0
    )
    remote = Remote(reel_of(match, tmp_path / "a.replay", 2000), 2000, knower="me")
    known, moment, frame = match.knowledge("me"), remote.moment(), text.plain(remote, COLUMNS)
    by_name = dict(zip((each["subject"] for each in known["contacts"]), moment.now.contacts, strict=True))
    assert by_name["runner"].position.z < match.get("/entities/runner/position")[2] - 5
    assert by_name["hidden"].position is None and "foe: bearing" in frame and "friend ship" in frame
    assert f"{2000 - by_name['runner'].tick} ms old" in frame and f"{known['messages'][0]['words'][0]:x}" in frame
    assert not re.search("scout|runner|hidden", frame + repr(moment))
    assert words.news(moment, 3)[-1][0] == f"and {len(known['contacts']) + len(known['messages']) - 2} more"


def test_keys_seek_step_and_change_the_point_of_view(kill):
    remote = Remote(kill)

    def after(*keys):
        for key in keys:
            remote.press(key)
        return remote.tick

    remote.play_for(0.25)
    assert after("Up", "Right") == 1250
    remote.play_for(0.25)
    assert after("Period", "Period", "Comma") == 1751 and remote.is_paused
    assert (after("Left", "Left"), after("Num5"), after("RightBracket")) == (0, kill.last // 2, kill.last)
    assert after("Home", "End", "Comma") == kill.last - 1
    after("R", "Space")
    remote.play_for(100)
    assert (remote.tick, remote.is_paused) == (0, True)
    after("K", "F", "F", "F", *["Down"] * 20)
    assert (remote.knower, remote.followed, remote.speed, remote.marks) == ("hunter", None, -1 / 64, [])
    assert terminal.keys_in("\x1b[C \x1bOA\x1b[15~k5\x1b") == ["Right", "Space", "Up", "", "K", "Num5", "Escape"]


@pytest.mark.parametrize(
    "match",
    [
        lambda: Match(random_config(5), keep_decisions=True),
        lambda: match_of(*[Player(builtin="gunner", args={"missiles": 6})] * 8, start_radius=0.0, launch_ticks=1),
        lambda: match_of(at("alone", (0, 0, 0)), ship_reaction_mass=0.0, ship_radius=0.01, tick_cap=1),
        lambda: match_of(at("a", (0, 1e7, 0)), at("b", (0, -1e7, 0)), ship_radius=1e6, arena_radius=1.0),
    ],
)
def test_odd_matches_show_at_any_size(tmp_path, match):
    reel = reel_of(match(), tmp_path / "a.replay", 300)
    for name in (None, list(reel.teams)[-1]):
        for remote in (Remote(reel, 0, followed=name, knower=name), Remote(reel, reel.end, followed=name)):
            assert frame_of(remote, (1, 1)).warnings == frame_of(remote, (96, 200)).warnings == []
            lines = text.lines_of(remote, text.SMALLEST, True)
            assert len(lines) == 16 and max(each.cell_len for each in lines) == 40


def test_long_names_stay_apart(tmp_path):
    match = match_of(*(at(f"the-{'very-' * 8}same-{each}", (each * 100, 0, 0)) for each in (1, 2)))
    frame = text.plain(Remote(reel_of(match, tmp_path / "a.replay", 1)), COLUMNS)
    assert re.findall(r"([AB]) the-\S+…me-(\d) ######", frame) == [("A", "1"), ("B", "2")]


def test_a_narrow_frame_keeps_its_units_its_gauges_and_the_winner(kill):
    frame = text.plain(Remote(kill), text.SMALLEST)
    assert re.search(r"\+- \d+ m each -+\+- centre 0 0 0 -+\+", frame) and re.search(r"A hunter +100 +0 +100 ", frame)
    assert "Won by hunter" in text.plain(Remote(kill, kill.last), text.SMALLEST)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_single_frame_fits_its_terminal(kill):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (20, 51))
    with open(ours, "rb", 0) as screen, open(theirs, "w", encoding="utf-8") as output:  # noqa: PTH123
        streams = SimpleNamespace(text_output=lambda: output, output_is_terminal=True)
        arena_view._show_as_text(Remote(kill, until=0), None, {"tick": 0, "every": None}, streams)
        shown = b""
        while shown.count(b"\n") < 2:
            shown += screen.read(65536)
    assert len(shown.splitlines()[1]) == 51


def test_piped_text_is_plain_frames_and_needs_no_wasmtime(folder, kill):
    run = "import sys; sys.modules['wasmtime'] = None; from sparklight.cli import main; main()"
    result = python(folder, "-c", run, "arena", "view", "kill.replay", "--from", "500")
    frames = result.out.encode("latin-1").decode().split("\n\n")
    assert (result.code, result.err) == (0, "")
    assert [int(each.split()[1]) for each in frames] == [*range(500, kill.last, 1000), kill.last]
    assert frames[-1] == text.plain(Remote(kill, kill.last), COLUMNS) and r"\x1b[2J" in frames[-1]
    assert "".join(frames).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"tick": 10**6}, "no tick 1000000"),
        ({"tick": 0, "last": 5}, "either --tick"),
        ({"first": 9, "last": 0}, "is before"),
        ({"speed": float("nan")}, "--speed"),
        ({"knower": "huntr"}, "hunter"),
        ({"knower": "hunter", "follow": NASTY}, "only that ship"),
    ],
)
def test_bad_flags_are_named(kill, flags, said):
    defaults = dict.fromkeys(("tick", "first", "last", "knower", "follow")) | {"speed": 1}
    with pytest.raises(sl.SparklightError, match=said):
        arena_view._remote(kill, defaults | flags)


def test_a_games_replay_is_exit_2(cli, tmp_path):
    world = sl.World()
    with sl.record(world, tmp_path / "game.replay"):
        world.step(2)
    result = cli("arena", "view", "game.replay")
    assert (result.code, result.suite["error"]["code"]) == (2, "E_BAD_VALUE") and "sparklight play" in result.err


def test_a_replay_that_does_not_play_as_recorded_is_not_shown(kill):
    replay = sl.Replay(kill.replay.path)
    replay.spans[1].hashes[0] ^= 1
    with pytest.raises(sl.SparklightError, match="does not play as it was recorded"):
        Reel(replay).moment(kill.last)


def test_videos_have_their_pictures_and_end_on_the_result(tmp_path, kill):
    assert exports.write_video(kill.replay, tmp_path / "a.webp", (96, 54), 100, 300) == (5, 1)
    remote = Remote(kill, kill.last - 500, speed=8)
    assert write_video(remote, tmp_path / "a.gif", SIZE) == (6, 8)
    with Image.open(tmp_path / "a.gif") as video:
        video.seek(5)
        last = np.asarray(video.convert("RGB"), int)
    assert np.abs(last - frame_of(replace(remote, time=kill.end), SIZE).pixels[..., :3]).mean() < 4
    assert kind.write_video(kill.replay, tmp_path / "a.gif", (32, 18), kill.last, kill.last)[0] == 31


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_is_animated_takes_keys_and_is_left_as_it_was(folder, kill):
    import termios

    ours, theirs = os.openpty()
    before, heard = termios.tcgetattr(theirs), bytearray()

    def hear(words):
        while words not in heard:
            assert select.select([ours], [], [], PATIENCE)[0], heard[-2000:]
            heard.extend(os.read(ours, 65536))

    command = [sys.executable, "-m", "sparklight", "arena", "view", "kill.replay", "--paused"]
    with subprocess.Popen(command, cwd=folder, env=environment(TERM="xterm"), stdin=theirs, stdout=theirs) as process:
        try:
            hear(b"tick 0  paused")
            os.write(ours, b"\x1b[C.")
            hear(b"tick 1001  paused")
            os.write(ours, b" ")
            hear(b"  x1")
            os.write(ours, b"\x1b[F")
            hear(b"Won by hunter")
            os.write(ours, b"q")
            hear(b"\x1b[?1049l")
            assert process.wait(PATIENCE) == 0 and termios.tcgetattr(theirs) == before
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert heard.count(b"\x1b[H") > 4, "each frame is drawn over the last"
    assert b"\x1b[2J" not in heard and rb"\x1b[2J" in heard and "\x9b".encode() not in heard


def test_play_shows_it_in_a_window_that_seeks(display, folder, kill):
    def xdo(*words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=on(display), capture_output=True, text=True, timeout=PATIENCE).stdout.strip()

    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.03)
        return found

    def shows(**choices):
        picture = picture_of(Remote(kill, is_paused=True, **choices), SIZE, "F1 keys")
        expected = sl.render_frame(picture, *SIZE, ui=True).pixels[..., :3]
        wait(lambda: np.array_equal(np.asarray(ImageGrab.grab(xdisplay=display))[:180, :320], expected))

    flags = ["kill.replay", "--paused", "--size", "320x180", "--renderer", "software"]
    command = [sys.executable, "-m", "sparklight", "play", *flags]
    with subprocess.Popen(command, cwd=folder, env=on(display), stdout=subprocess.PIPE) as process:
        try:
            window = wait(lambda: xdo("search", "--onlyvisible", "--name", "^kill"))
            xdo("windowmove", window, 0, 0, "windowfocus", "--sync", window)
            xdo("key", "Right", "period", "k")
            shows(time=1001, knower="hunter")
            left, width, top = timeline_of(SIZE)
            xdo("key", "k", "k", "f", "mousemove", 100, top + 5, "click", 1)
            shows(time=(tick := round((100 - left) / width * kill.last)), followed="hunter")
            xdo("key", "Escape")
            assert json.loads(process.communicate(timeout=PATIENCE)[0])["tick"] == tick
        finally:
            process.kill()
