"""A small synthesiser, and the samples' sounds."""

import wave
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]  # From -1 to 1.

RATE = 11_025  # With 8 bits a sample, a second takes 11 kB.


def tone(note: float, seconds: float, *, slide: float = 0, edge: float = 0.3) -> Samples:
    """A plucked MIDI note that slides by so many semitones. `edge` is the strength of its third harmonic."""
    progress = np.linspace(0, 1, round(seconds * RATE), endpoint=False)
    phase = np.cumsum(2 * np.pi * 440 * 2 ** ((note - 69 + slide * progress) / 12) / RATE)
    attack = np.minimum(progress * seconds / 0.004, 1)  # Without one, a note starts with a click.
    return (np.sin(phase) + edge * np.sin(3 * phase)) / (1 + edge) * attack * (1 - progress) ** 1.5


def noise(seconds: float, dullness: int) -> Samples:
    """A fading hiss, averaged over `dullness` samples."""
    hiss = np.random.default_rng(1).uniform(-1, 1, round(seconds * RATE))
    dull = np.convolve(hiss, np.hanning(dullness + 2), "same")
    return dull / np.abs(dull).max() * np.linspace(1, 0, len(dull)) ** 3


def tune(score: str, beat: float, edge: float = 0.3) -> Samples:
    """Each word is a MIDI note, with a `-` for each further beat that it lasts."""
    notes = [tone(int(word.rstrip("-")), beat * (1 + word.count("-")), edge=edge) for word in score.split()]
    return np.concatenate(notes)


def chord(*parts: Samples) -> Samples:
    length = max(map(len, parts))
    return np.sum([np.pad(part, (0, length - len(part))) for part in parts], axis=0) / len(parts)


def theme() -> Samples:
    """Four bars, over C, A minor, F and G."""
    melody = "72 76 79- 76 79 81 79 76- 72 69 72- 76- 77- 76 72 69 72 77- 74 76 74 71 67---"
    bass = "48- 55- 48- 55- 45- 52- 45- 52- 41- 48- 53- 48- 43- 50- 55- 47-"
    return chord(tune(melody, 0.24, edge=0.1), tune(bass, 0.24))


def engine() -> Samples:
    """A whole number of cycles, so that it loops without a click."""
    phase = np.linspace(0, 2 * np.pi * 14, RATE // 5, endpoint=False)
    return chord(*(np.sin(harmonic * phase) for harmonic in (0.5, 1, 1, 2, 3, 5)))


SOUNDS: dict[str, Callable[[], Samples]] = {
    "bang": lambda: chord(noise(0.6, 14), tone(45, 0.4, slide=-18)),
    "beep": lambda: tone(69, 0.3, edge=0.5),
    "bounce": lambda: tone(62, 0.1, slide=3),
    "brick": lambda: chord(tone(76, 0.18), noise(0.06, 2)),
    "click": lambda: tone(79, 0.05),
    "coin": lambda: tune("79 84---", 0.06, edge=0.15),
    "crash": lambda: noise(0.35, 6),
    "engine": engine,
    "hurt": lambda: chord(tone(60, 0.35, slide=-20, edge=0.7), noise(0.2, 4)),
    "jump": lambda: tone(60, 0.18, slide=14),
    "lose": lambda: tune("67 66 65 64---", 0.16, edge=0.5),
    "skid": lambda: chord(tone(88, 0.4, slide=-2), tone(89, 0.4, slide=-3), noise(0.4, 1)),
    "spikes": lambda: chord(noise(0.12, 1), tone(84, 0.1, slide=5, edge=0)),
    "theme": theme,
    "win": lambda: tune("72 76 79 84- 79 84----", 0.1),
}


def write(name: str, file: Path) -> None:
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 1, RATE, 0, "NONE", ""))
        out.writeframes(np.round(128 + 110 * SOUNDS[name]()).astype(np.uint8).tobytes())
