"""Plays a world's `sound` events and Sound components. It only reads the world, and never stops a game."""

import os
from collections.abc import Callable, Generator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from sparklight._core import Core
from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.game.sound.cues import Cue, position_of
from sparklight.game.sound.hearing import Ear
from sparklight.game.sound.layouts import SOUND_EVENT
from sparklight.window.mixer import MOST_VOICES, RATE, Clip, Samples, Voice, mix
from sparklight.world import World, assets
from sparklight.world._columns import Column
from sparklight.world.layouts import LEVEL

if TYPE_CHECKING:
    from sparklight.window.sound_files import SoundFiles

_PERIOD_MS = 20
_SILENT = "the game will be silent"


class Speaker:
    """The device opens at the game's first sound. With `has_device` false, its owner calls `samples` instead."""

    def __init__(self, warn: Callable[[str], None], has_device: bool = True) -> None:
        self._warn, self._has_device = warn, has_device
        self._warn_once = cache(warn)
        self._is_mute, self._is_paused = os.environ.get("SPARKLIGHT_SOUND") == "off", False
        self._device: Any = None
        self._files: SoundFiles | None = None
        self._clips: dict[tuple[bytes, str], Clip] = {}  # By the level's row and the file's name.
        self._passing: list[Voice] = []
        self._lasting: dict[tuple[int, str], Voice] = {}  # By entity and file.
        self._voices: list[Voice] = []  # The device's thread reads this list, so it is replaced and never changed.

    def hear(self, world: World, new: Sequence[Any] | None = None) -> None:
        """After each step that finished. The `new` events are the step's own, unless they are given."""
        core = world._core
        events = world.events(SOUND_EVENT) if new is None else [each for each in new if each.kind == SOUND_EVENT]
        events = [] if self._is_paused else events  # Those of single steps would pile up.
        if self._is_mute or not (events or self._voices or self._lasting or len(core.built_in["Sound"].region)):
            return
        if self._files is None and not self._open():
            return
        with core:
            ear = Ear.of(core)
            self._start_cues(core, ear, [event.fields for event in events])
            fading = self._follow_components(core, ear, world.get("/paused"))
        passing = (voice for voice in self._passing + fading if not voice.is_over)
        self._passing = sorted(passing, key=lambda voice: voice.gain)[-2 * MOST_VOICES :]
        self._voices = [*reversed(self._passing), *self._lasting.values()]
        for problem in self._files.new_problems() if self._files else ():
            self._warn_once(problem)

    def pause(self, is_paused: bool) -> None:
        """Holds every voice where it is."""
        self._is_paused = is_paused

    def forget(self) -> None:
        """Stops what events began, and reads files anew. Music goes on if the world still has it."""
        self._passing, self._voices, self._clips = [], list(self._lasting.values()), {}
        self._files = self._files and type(self._files)()

    def samples(self, count: int) -> Samples:
        return mix([] if self._is_paused else self._voices, count)

    def close(self) -> None:
        if self._device is not None:
            self._device.close()
        self._device, self._is_mute = None, True

    def _open(self) -> bool:
        try:
            import miniaudio

            from sparklight.window.sound_files import SoundFiles
        except ImportError:
            return self._give_up(f'{_SILENT}: sound needs miniaudio; pip install "sparklight[sound]"')
        try:
            if self._has_device:
                self._start_device(miniaudio)
        except miniaudio.MiniaudioError:
            return self._give_up(f"{_SILENT}: no sound device could be opened")
        self._files = SoundFiles()
        return True

    def _start_device(self, miniaudio: Any) -> None:
        # Left to itself, miniaudio would fall back on its null back end without a word.
        real = [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
        backends = [miniaudio.Backend.NULL] if os.environ.get("SPARKLIGHT_SOUND") == "null" else real
        self._device = miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32, 2, RATE, _PERIOD_MS, backends=backends, app_name="Sparklight"
        )
        feed = self._feed()
        next(feed)
        self._device.start(feed)

    def _feed(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield self.samples(count).tobytes()

    def _give_up(self, notice: str) -> bool:
        self.close()
        self._warn(notice)
        return False

    def _clip(self, core: Core, name: str) -> Clip:
        key = core.singles[LEVEL.name].copy_rows(0)[0], name
        if key not in self._clips:
            assert self._files is not None
            (found,), folder = assets.located(core, [name])
            self._clips[key] = self._files.clip(resolve(folder, found))
        return self._clips[key]

    def _start_cues(self, core: Core, ear: Ear, fields_of_events: list[dict[str, Any]]) -> None:
        """Equal sounds of one step are played once: in phase, a hundred coins would be a hundred times as loud."""
        heard: dict[Any, Any] = {}
        for fields in fields_of_events:
            try:
                cue = Cue.of(core, fields)
            except SparklightError as error:  # A game may `emit` one itself.
                self._warn_once(f'a "sound" event cannot be played: {error.message}')
                continue
            share, pan = ear.hears(cue.position)
            heard[cue.file, cue.gain * share, cue.pitch, pan] = None
        loudest = sorted(heard, key=lambda each: each[1])[-MOST_VOICES:]
        self._passing += [Voice(self._clip(core, file), *rest) for file, *rest in loudest]

    def _follow_components(self, core: Core, ear: Ear, is_paused: bool) -> list[Voice]:
        """Returns the voices that are to fade out."""
        sounds, wanted = core.built_in["Sound"], {}
        column = Column(core, sounds)
        for (slot, _), entity_id in zip(column.places(), memoryview(column.ids()).cast("q"), strict=True):
            if (values := sounds.read(core, slot))["playing"]:
                wanted[entity_id, values["file"]] = slot, values
        left = {key: voice for key, voice in self._lasting.items() if key not in wanted}
        lasting = {}
        for key, (slot, values) in wanted.items():
            voice = self._lasting.get(key)
            if voice is None or (voice.is_over and values["loop"]):
                clip = self._clip(core, key[1])
                voice = _taken_over(left, clip) if values["loop"] else None
                voice = voice or Voice(clip)
            share, voice.pan = ear.hears(position_of(core, slot) if values["spatial"] else None)
            voice.gain, voice.pitch = values["gain"] * share, values["pitch"]
            voice.loop, voice.fade = values["loop"], values["fade"]
            voice.is_held, lasting[key] = is_paused and not values["while_paused"], voice
        self._lasting = lasting
        for voice in left.values():
            voice.is_stopping = True
        return list(left.values())


def _taken_over(left: dict[tuple[int, str], Voice], clip: Clip) -> Voice | None:
    """A loop that one entity drops as another starts it goes on, so levels can share their music."""
    key = next((key for key, voice in left.items() if voice.clip.file == clip.file and voice.loop), None)
    return None if key is None else left.pop(key)
