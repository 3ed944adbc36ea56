"""A match in a stand-in for the window. The other peer has none, and ticks once a picture."""

import pytest
from window.window_support import SCRIPT, write_game

import sparklight as sl
from sparklight import net
from sparklight.window import speaker

MORE = """
@sl.system
def both(world):
    world.resource(Tally).walked += world.action("move", 1)
    if world.pressed("jump", 1):
        world.play_sound("horn.wav")
    if world.pressed("leave", 1):
        world.quit()

@sl.answer
def player_camera(world, player):
    return CAMERA

@sl.answer
def on_confirmed(world, frame, events, player):
    print(player, frame, world.frame, *(each["kind"] for each in events))
"""


class Pair:
    def __init__(self, folder, camera="None", **guest):
        scene = write_game(folder, SCRIPT + MORE.replace("CAMERA", camera)) / "main.scene.json"
        self.link = link = net.Link(latency_ms=80)
        self.host = net.host(sl.World.load(scene), link=link, input_delay=0, players=2 - len(guest))
        self.guest = net.join(sl.World.load(scene), self.host.address, link=link, input_delay=0, **guest)

    def play(self, sit, seen, each_picture=lambda window, other: None, **settings):
        other = self.guest if seen is self.host else self.host

        def player(window):
            for _ in range(400):
                self.link.advance(window.world.dt)
                each_picture(window, other)
                other.tick(until=settings.get("frames"))
                yield
            raise AssertionError("the window stayed open")

        return sit(seen.simulation, player, seen, **settings)


def test_it_ends_on_the_frame_in_which_another_player_quit(sit, game, tmp_path):
    pair = Pair(game)
    quit_at_20 = lambda window, other: other.set_action("leave", other.frame >= 20)  # noqa: E731
    sitting = pair.play(sit, pair.host, quit_at_20, record=tmp_path / "match.replay")
    assert (sitting.world.frame, sitting.outcome.error) == (21, None) and sitting.world.events("quit")
    assert sl.Replay(tmp_path / "match.replay").final_hash == sitting.world.hash()


def test_a_guest_s_keys_work_its_own_player_and_its_sound_comes_once(sit, game, monkeypatch):
    def meddle(window, host):
        host.set_action("move", host.frame / 100)
        if window.world.frame == 60:
            window.tap("Space")

    pair, heard = Pair(game), []
    monkeypatch.setattr(speaker.Speaker, "hear", lambda _, world, events: heard.extend(each.kind for each in events))
    sitting = pair.play(sit, pair.guest, meddle, frames=80)
    assert heard.count("sound") == 1 and sitting.tally("jumps") == 0 and pair.guest.stats.resimulated_frames > 100


def test_the_game_is_told_which_frames_are_confirmed(sit, game, capsys):
    pair = Pair(game)
    pair.play(sit, pair.host, lambda window, guest: guest.set_action("jump", guest.frame == 20), frames=40)
    told = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [each[3:] for each in told if each[3:]] == [["sound"]] and told[-1] == ["0", "40", "40"]
    assert any(int(confirmed) < int(predicted) for _, confirmed, predicted, *_ in told)


@pytest.mark.parametrize(("guest", "x"), [({}, 11), ({"spectator": True}, -5)])
def test_each_has_their_own_camera_which_is_no_part_of_the_state(sit, game, guest, x):
    pair = Pair(game, '{"position": [-5 if player is None else 10 + player, 0]}', **guest)
    sitting = pair.play(sit, pair.guest, lambda window, host: window.hold("D"), frames=60)
    assert sitting.picture.rows.camera["position"] == [x, 0] and sitting.outcome.error is None
    assert sitting.world.hash() == pair.host.simulation.hash() and (sitting.tally("walked") == 0) == bool(guest)


@pytest.mark.parametrize("camera", ["[1, 2]", '{"zoom": 0}', '{"position": 3}', '{"postion": [0, 0]}'])
def test_a_bad_camera_is_named(sit, game, camera):
    pair = Pair(game, camera)
    error = pair.play(sit, pair.host).outcome.error
    assert error.code == "E_SCRIPT" and error.message.startswith("the answer player_camera: ")
