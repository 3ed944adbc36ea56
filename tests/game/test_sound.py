"""Sound events, the mixer's samples, and what a speaker makes of a world."""

import shutil
import sys
import time
import wave
from pathlib import Path

import numpy as np
import pytest
from world.world_support import fails, level, save, thing, unchanged

import sparklight as sl
from sparklight.window.mixer import RATE, Clip, Voice, mix
from sparklight.window.speaker import Speaker

miniaudio = pytest.importorskip("miniaudio")
SOUNDS = (
    Path(__file__).parent / "sounds"
)  # A quarter of a second of 440 Hz at half of full scale, in mono at 22,050 Hz.


def clip_of(*values):
    return Clip((np.array([values, values]).T * 32768).astype(np.int16))


def write_wave(file, samples):
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((np.asarray(samples) * 32768).astype("<i2").tobytes())


class Stage:
    """A world whose files are steady levels, so that a sample says what is playing."""

    def __init__(self, folder, *entities, has_device=False, **keys):
        write_wave(folder / "half.wav", [0.5] * 1000)
        write_wave(folder / "ramp.wav", np.arange(4096) / 8192)
        self.world, self.warnings = sl.World(level(*entities, **keys), base_dir=folder), []
        self.speaker = Speaker(self.warnings.append, has_device)

    def heard(self, count=300):
        self.world.step()
        self.speaker.hear(self.world)
        return self.speaker.samples(count)


@pytest.fixture(autouse=True)
def no_real_device(monkeypatch):
    monkeypatch.setenv("SPARKLIGHT_SOUND", "null")


@pytest.mark.parametrize(
    "arguments",
    [
        {"file": ""},
        {"file": "/a.wav"},
        {"file": "C:\\a.wav"},
        {"gain": -1},
        {"gain": 17},
        {"pitch": 0},
        {"position": [1]},
    ],
)
def test_a_bad_sound_is_refused_by_its_argument(arguments):
    world = sl.World()
    with unchanged(world), fails("E_BAD_VALUE", f"{next(iter(arguments))}: "):
        world.play_sound(**{"file": "a.wav"} | arguments)


def test_a_sound_may_come_from_what_was_just_removed_and_is_replayed(tmp_path):
    world = sl.World(level(thing("Coin", (1, 2))))
    with sl.record(world, tmp_path / "run.replay"):
        world.remove("Coin")
        world.play_sound("sounds\\coin.wav", target="Coin", position=sl.Vec2(1, 2))
        world.step()
    assert world.events("sound", "Coin")[0].fields["file"] == "sounds/coin.wav"
    assert sl.verify_replay(tmp_path / "run.replay").passed


def test_voices_add_with_their_gains_and_pans_and_the_sum_is_clipped():
    voices = [Voice(clip_of(0.5, 0.5, 0.5), gain=0.5, pan=0.5), Voice(clip_of(0.25, -0.5), gain=4, pan=-1)]
    assert mix(voices, 4).tolist() == [[1, 0.25], [-1, 0.25], [0.125, 0.25], [0, 0]]
    assert all(voice.is_over for voice in voices)


@pytest.mark.parametrize(
    ("pitch", "loop", "sixteenths"),
    [
        (2, False, [0, 4, 0, 0, 0, 0, 0, 0, 0]),
        (0.5, False, [0, 1, 2, 3, 4, 5, 6, 6, 0]),
        (0.5, True, [0, 1, 2, 3, 4, 5, 6, 3, 0]),
        (1, True, [0, 2, 4, 6, 0, 2, 4, 6, 0]),
    ],
)
def test_pitch_resamples_and_loops_have_no_seam_across_blocks(pitch, loop, sixteenths):
    voice = Voice(clip_of(0, 0.125, 0.25, 0.375), pitch=pitch, loop=loop)
    assert (np.concatenate([mix([voice], 3)[:, 0] for _ in range(3)]) * 16).tolist() == sixteenths


def test_fades_and_changes_of_gain_are_even():
    voice = Voice(clip_of(0.5), loop=True, fade=400 / RATE)
    assert mix([voice], 500)[99::100, 0] == pytest.approx([0.125, 0.25, 0.375, 0.5, 0.5], abs=1e-6)
    voice.gain = 0.5
    assert mix([voice], 2)[:, 0].tolist() == [0.375, 0.25]
    voice.is_stopping = True
    assert mix([voice], 500)[99::100, 0] == pytest.approx([0.1875, 0.125, 0.0625, 0, 0], abs=1e-6) and voice.is_over


def test_only_the_loudest_voices_are_mixed():
    voices = [Voice(clip_of(1 / 128), gain=gain) for gain in [0.5] * 9 + [1] * 32]
    assert mix(voices, 1).tolist() == [[0.25, 0.25]]


@pytest.mark.parametrize(
    ("keys", "position", "sides"),
    [
        ({}, None, (1, 1)),
        ({"camera": {"position": [100, 0], "zoom": 32}}, (105, 0), (0.5, 1)),  # It reaches 10.
        ({"camera": {"zoom": 10}, "view": [200, 100]}, (-40, 0), (0.25, 0)),
        ({"dimensions": 3, "camera": {"position": [5, 0, 0]}}, (5, 0, -10), (0, 0.5)),  # Facing −x, its right is −z.
        ({"dimensions": 3, "camera": {"position": [0, 5, 0]}}, (10, 5, 0), (0, 0.5)),  # From straight above.
    ],
)
def test_the_camera_hears_an_event_once_from_its_side(tmp_path, keys, position, sides):
    stage = Stage(tmp_path, **keys)
    for _ in range(5):
        stage.world.play_sound("half.wav", position=position)
    assert stage.heard(1000)[-1] * 2 == pytest.approx(sides)
    assert not stage.heard().any() and stage.warnings == []


def test_music_loops_holds_stops_and_starts_again(tmp_path):
    stage = Stage(tmp_path, thing("Music", Sound={"file": "ramp.wav", "while_paused": False}))
    assert stage.heard(4100)[-1, 0] * 8192 == 3
    stage.world.set("/paused", True)
    assert not stage.heard().any()
    stage.world.set("/paused", False)
    stage.speaker.pause(True)
    assert not stage.heard().any()
    stage.speaker.pause(False)
    stage.speaker.forget()
    assert stage.heard(1)[0, 0] * 8192 == 4
    stage.world.set("/entities/Music/Sound/playing", False)
    assert stage.heard()[0].all() and not stage.heard().any()
    stage.world.set("/entities/Music/Sound/playing", True)
    assert stage.heard(2)[1, 0] * 8192 == 1


def test_levels_share_their_music_and_a_sound_that_does_not_loop_plays_once(tmp_path):
    music = thing("Music", Sound={"file": "ramp.wav"})
    stage = Stage(tmp_path, music, thing("Gong", (99, 0), Sound={"file": "half.wav", "loop": False, "spatial": True}))
    left, right = stage.heard(1000)[0]
    assert left == 0 and right == pytest.approx(0.5 * 16 / 99)
    stage.speaker.forget()
    stage.world.load_scene(save(tmp_path / "next.json", level(thing("Other"), music)))
    assert (stage.heard(1) * 8192).tolist() == [[1000, 1000]]


def test_a_loud_sound_outlasts_a_crowd_of_quiet_ones(tmp_path):
    stage = Stage(tmp_path)
    stage.world.play_sound("half.wav")
    for _ in range(80):
        stage.world.play_sound("half.wav", gain=0.001)
        level = stage.heard(1)[0, 0]
    assert level == pytest.approx(0.5 + 31 * 0.0005, abs=1e-5)


def test_the_sounds_of_single_steps_do_not_burst_out_after_the_pause(tmp_path):
    stage = Stage(tmp_path)
    stage.speaker.pause(True)
    stage.world.play_sound("half.wav")
    stage.heard()
    stage.speaker.pause(False)
    assert not stage.heard().any()


@pytest.mark.parametrize("suffix", ["ogg", "flac", "mp3"])
def test_each_format_plays_at_its_own_pitch(tmp_path, suffix):
    stage = Stage(tmp_path)
    shutil.copy(SOUNDS / f"a440.{suffix}", tmp_path / f"é.{suffix}")
    stage.world.play_sound(f"é.{suffix}")
    left = stage.heard(RATE)[:, 0]
    assert np.abs(np.fft.rfft(left)).argmax() == 440 and left[4000:8000].max() == pytest.approx(0.5, abs=0.05)


def test_each_bad_file_or_event_warns_once(tmp_path):
    stage = Stage(tmp_path, thing("Music", Sound={"file": "gone.ogg"}))
    (tmp_path / "text.wav").write_text("RIFF, but no more")
    (tmp_path / "folder").mkdir()
    write_wave(tmp_path / "empty.wav", [])
    for _ in range(3):
        for name in ("gone.ogg", "text.wav", "folder", "empty.wav", "nul\0.wav"):
            stage.world.play_sound(name)
        stage.world.emit("sound", gain="loud")
        assert not stage.heard().any()
    assert len(stage.warnings) == 6


def test_a_device_asks_for_the_samples_of_a_file_that_is_read_meanwhile(tmp_path):
    stage, blocks = Stage(tmp_path, has_device=True), []
    write_wave(tmp_path / "long.wav", [0.25] * RATE)
    samples = stage.speaker.samples
    stage.speaker.samples = lambda count: blocks.append(samples(count)) or blocks[-1]
    stage.world.play_sound("long.wav")
    stage.world.step()
    stage.speaker.hear(stage.world)
    deadline = time.monotonic() + 20
    while not any((block == 0.25).all() for block in blocks) and time.monotonic() < deadline:
        time.sleep(0.01)
    stage.speaker.close()
    assert any((block == 0.25).all() for block in blocks) and stage.warnings == []


@pytest.mark.parametrize(("lacking", "notice"), [("library", "sparklight[sound]"), ("device", "no sound device")])
def test_a_game_that_cannot_be_heard_gets_one_notice_at_its_first_sound(tmp_path, monkeypatch, lacking, notice):
    def refuse(*_, **__):
        raise miniaudio.MiniaudioError("failed to init device")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)
    if lacking == "library":
        monkeypatch.setitem(sys.modules, "miniaudio", None)
    stage = Stage(tmp_path, has_device=True)
    assert not stage.heard().any() and stage.warnings == []
    for _ in range(2):
        stage.world.play_sound("half.wav")
        assert not stage.heard().any()
    assert len(stage.warnings) == 1 and notice in stage.warnings[0]
