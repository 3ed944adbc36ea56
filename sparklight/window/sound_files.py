"""Reads sound files through miniaudio, each once. A long one is read on another thread, so that no frame waits."""

import threading
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import miniaudio
import numpy as np
from numpy.typing import NDArray

from sparklight.reading import size_of
from sparklight.window.mixer import RATE, Clip

MOST_BYTES, MOST_MINUTES = 256 << 20, 20
_QUICK_BYTES = 1 << 16


class SoundFiles:
    def __init__(self) -> None:
        self._clips: dict[Path, Clip] = {}
        self._problems: deque[str] = deque()

    def clip(self, file: Path) -> Clip:
        if file not in self._clips:
            clip = self._clips[file] = Clip(file=file)
            if size_of(file) <= _QUICK_BYTES:
                self._read(file, clip)
            else:
                threading.Thread(target=self._read, args=(file, clip), name="sparklight-sound", daemon=True).start()
        return self._clips[file]

    def new_problems(self) -> Iterator[str]:
        while self._problems:
            yield self._problems.popleft()

    def _read(self, file: Path, clip: Clip) -> None:
        try:
            clip.frames = decoded(file)
        except (OSError, ValueError) as error:
            self._problems.append(f"the sound {file} cannot be played: {getattr(error, 'strerror', None) or error}")
            clip.frames = np.zeros((0, 2), np.int16)


def decoded(file: Path) -> NDArray[np.int16]:
    """Raises OSError or ValueError."""
    if file.stat().st_size > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES >> 20} MiB")
    if not file.is_file():
        raise ValueError("it is not a file")
    samples = bytearray()
    try:
        # In pieces, since a small file can stand for hours of silence.
        for piece in miniaudio.stream_memory(file.read_bytes(), sample_rate=RATE, frames_to_read=16384):
            samples += piece
            if len(samples) > MOST_MINUTES * 60 * RATE * 4:
                raise ValueError(f"it is longer than {MOST_MINUTES} minutes")
    except miniaudio.MiniaudioError:
        raise ValueError("it is not a WAV, OGG Vorbis, FLAC or MP3 file, or is damaged") from None
    if not samples:
        raise ValueError("it has no samples")
    return np.frombuffer(samples, np.int16).reshape(-1, 2)
