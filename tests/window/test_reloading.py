"""Scripts and textures that change while the game runs."""

import pytest
from PIL import Image
from window.window_support import SCRIPT, idle, pictures, save, write_game

import sparklight as sl

FASTER = SCRIPT.replace("1 *", "100 *")
FAILING = SCRIPT + "    assert tally.walked < 5, 'too far'\n"


def is_reddened(window):
    """Whether an error lies over the blue game."""
    red, _, blue, _ = window.frame().pixels.reshape(-1, 4).T
    return (red > blue).sum() > 1000


def test_new_code_takes_over_the_state_and_each_version_has_its_replay(sit, game, tmp_path):
    def player(window):
        window.hold("D")
        yield from pictures(3)
        window.release("D")
        save(game / "game.py", FASTER.replace("jumps: int = 0", "jumps: int = 0\n    lives: int = 9"))
        yield from window.until_said("reloaded")
        window.tap("D")
        yield from pictures(3)

    sitting = sit(game, player, record=tmp_path / "run.replay")
    assert (sitting.tally("walked"), sitting.tally("lives")) == (103, 9)
    assert sitting.outcome.recordings == [tmp_path / "run.replay", tmp_path / "run-2.replay"]
    assert sl.verify_replay(tmp_path / "run-2.replay").hash == sitting.world.hash()
    write_game(game)
    assert sl.verify_replay(tmp_path / "run.replay").passed


def test_rewinding_goes_back_past_a_reload(sit, game, tmp_path):
    def player(window):
        window.hold("D")
        yield from pictures(10)
        window.tap("F6")
        save(game / "game.py", FASTER.replace("jumps: int = 0", "jumps: int = 0\n    lives: int = 9"))
        yield from window.until_said("reloaded")
        window.tap("F7", "F7", "F7")
        yield
        window.tap("F8")
        yield from pictures(2)

    sitting = sit(game, player, record=tmp_path / "run.replay")
    assert (sitting.world.frame, sitting.tally("walked")) == (8, 107)
    assert sl.verify_replay(tmp_path / "run-2.replay").passed


def test_a_script_that_does_not_load_shows_its_error_while_the_old_code_plays_on(sit, game):
    def player(window):
        window.hold("D")
        save(game / "speed.py", "SPEED = (")
        save(game / "game.py", "from .speed import SPEED\n" + SCRIPT.replace("1 *", "SPEED *"))
        yield from window.until_said("speed.py, line 1")
        yield from pictures(60)
        assert is_reddened(window) and window.tally("walked") == window.world.frame and not window.said
        save(game / "speed.py", "SPEED = 0")
        yield from window.until_said("reloaded")
        walked = window.tally("walked")
        yield from pictures(3)
        assert not is_reddened(window) and window.tally("walked") == walked

    assert sit(game, player).outcome.error is None


def test_a_failed_step_pauses_and_is_run_again_once_mended(sit, game, tmp_path):
    def player(window):
        window.hold("D")
        yield from window.until_said("too far")
        yield
        assert window.title == "game (paused at frame 4)" and is_reddened(window)
        save(game / "game.py", SCRIPT)
        yield from window.until_said("reloaded")
        yield from pictures(5)

    sitting = sit(write_game(game, FAILING), player, record=tmp_path / "run.replay")
    assert sitting.tally("walked") == sitting.world.frame > 5 and sitting.outcome.error is None
    write_game(game, FAILING)
    assert sl.verify_replay(tmp_path / "run.replay").passed


def test_a_failed_step_can_be_played_around(sit, game, tmp_path):
    def player(window):
        window.hold("D")
        yield from window.until_said("too far")
        window.release("D")
        window.tap("F6")
        yield from pictures(5)

    sitting = sit(write_game(game, FAILING), player, record=tmp_path / "run.replay")
    assert (sitting.world.frame, sitting.tally("walked"), sitting.outcome.error) == (9, 4, None)
    assert sl.verify_replay(tmp_path / "run.replay").passed


@pytest.mark.parametrize("settings", [{"frames": 50}, {"debug": False}])
def test_with_nobody_to_mend_it_an_error_ends_the_run(sit, game, settings):
    sitting = sit(write_game(game, SCRIPT + "    1 / (3 - world.frame)\n"), idle, **settings)
    assert (sitting.outcome.frames, sitting.outcome.error.code) == (3, "E_SCRIPT")


def test_code_that_cannot_hold_the_state_waits_for_a_restart_which_reads_the_scene_again(sit, game):
    def player(window):
        window.tap("Space")
        write_game(game, SCRIPT.replace("jumps", "hops"), background="#00ffff")
        yield from window.until_said("F5 restarts")
        window.tap("F5")
        yield from window.until_said("restarted")
        assert window.world.frame < 2
        yield

    sitting = sit(game, player)
    assert (sitting.tally("hops"), sitting.picture.rows.background, sitting.outcome.error) == (0, 0x00FFFF, None)


def test_a_texture_reloads_and_a_half_saved_one_does_not_end_the_game(sit, game):
    def player(window):
        yield from window.until_said("is missing")
        (game / "hero.png").write_bytes(b"\x89PNG\r\n")
        yield from window.until_said("E_IMAGE_IO")
        Image.new("RGB", (2, 2), (1, 2, 3)).save(game / "hero.png")
        yield from pictures(2)
        assert list(window.frame().pixels[180, 320]) == [1, 2, 3, 255]

    write_game(game, entities=[{"components": {"Sprite": {"texture": "hero.png"}}}])
    assert sit(game, player).outcome.error is None
