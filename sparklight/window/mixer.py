"""Sums voices into stereo samples, each at its own gain, pitch and pan. It knows no device and no world."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
MOST_VOICES = 32  # The quieter ones beyond these keep their time, unheard.
SHORTEST_FADE = 0.005  # Seconds. A wave that is cut off clicks.
_FULL_SCALE = 32768

Samples = NDArray[np.float32]


@dataclass(eq=False)
class Clip:
    """A file's int16 samples at RATE, as frames × 2. None while it is being read; empty if it could not be."""

    frames: NDArray[np.int16] | None = None
    file: Path | None = None


@dataclass(eq=False)
class Voice:
    clip: Clip
    gain: float = 1
    pitch: float = 1
    pan: float = 0  # From −1, left, to 1, right. The far side is turned down, and the near one stays.
    loop: bool = False
    fade: float = 0
    is_held: bool = False
    is_stopping: bool = False
    is_over: bool = False
    _place: float = field(default=0, init=False)
    _level: float | None = field(default=None, init=False)  # Of its fade.
    _sides: tuple[float, float] | None = field(default=None, init=False)

    def play(self, out: Samples, is_heard: bool) -> None:
        """Adds its next frames. Gains move evenly to their new values across the block."""
        frames, count = self.clip.frames, len(out)
        if frames is None or self.is_held or not len(frames):
            self.is_over = self.is_stopping or (frames is not None and not len(frames))
            return
        level = self._level if self._level is not None else 0 if self.fade or self.is_stopping else 1
        slope = (-1 if self.is_stopping else 1) / (max(self.fade, SHORTEST_FADE) * RATE)
        sides = self.gain * min(1, 1 - self.pan), self.gain * min(1, 1 + self.pan)
        if is_heard:
            wave = self._wave(frames, count)
            out[: len(wave)] += wave * _gains(self._sides or sides, sides, level, slope, count, len(wave))
        self._place += self.pitch * count
        self._level, self._sides = min(max(level + slope * count, 0), 1), sides
        if self.loop:
            self._place %= len(frames)
        self.is_over = self._place >= len(frames) or (self.is_stopping and self._level == 0)

    def _wave(self, frames: NDArray[np.int16], count: int) -> NDArray[np.int16] | Samples:
        start = int(self._place)
        if self.pitch == 1 and start == self._place and not (self.loop and start + count > len(frames)):
            return frames[start : start + count]
        places = self._place + self.pitch * np.arange(count)
        if not self.loop:
            places = places[: np.searchsorted(places, len(frames))]
        before = places.astype(np.intp)
        first, second = (frames.take(each, 0, mode="wrap" if self.loop else "clip") for each in (before, before + 1))
        share = (places - before).astype(np.float32)[:, None]
        return first + (second.astype(np.float32) - first) * share


def _gains(
    old: tuple[float, float], new: tuple[float, float], level: float, slope: float, count: int, used: int
) -> Samples:
    gains = np.array(new, np.float32) / np.float32(_FULL_SCALE)
    if old == new and level == 1 and slope > 0:
        return gains
    steps = np.arange(1, used + 1, dtype=np.float32)[:, None]
    start = np.array(old, np.float32) / _FULL_SCALE
    ramp: Samples = (start + (gains - start) * (steps / count)) * np.clip(level + slope * steps, 0, 1)
    return ramp


def mix(voices: list[Voice], count: int) -> Samples:
    """The next `count` frames, as frames × 2 within −1..1."""
    out = np.zeros((count, 2), np.float32)
    for rank, voice in enumerate(sorted(voices, key=lambda each: (each.is_held, -each.gain))):
        if not voice.is_over:
            voice.play(out, rank < MOST_VOICES)
    return np.clip(out, -1, 1, out=out)
