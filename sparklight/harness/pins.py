"""The committed hashes of the built-in cases, which may change only when `sim_version` goes up."""

import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from sparklight._dmath.float_mode import DefaultFloatMode
from sparklight.build import SIM_VERSION
from sparklight.errors import SparklightError
from sparklight.harness.case import EndlessCase
from sparklight.harness.digest import BUILT_IN, obstacle
from sparklight.jsonfile import read_json
from sparklight.seals import chain_digest
from sparklight.writing import write_or_refuse

FILE = Path(__file__).with_name("pins.json")
FRAMES = (1, 100, 10_000)
PINNED = tuple(case for case in BUILT_IN if case.pinned)

Pins = dict[str, dict[str, str]]


def measure(case: EndlessCase) -> dict[str, str]:
    """The hashes at the pinned frames and at the case's end, and its chain digest."""
    with DefaultFloatMode():
        states = enumerate(islice(case.states(1), max(*FRAMES, case.frames)), 1)
        hashes = {frame: state.hash() for frame, state in states if frame <= case.frames or frame in FRAMES}
    chain = chain_digest([int(hashes[frame + 1], 16) for frame in range(case.frames)])
    return {str(frame): hashes[frame] for frame in FRAMES} | {"end": hashes[case.frames], "chain": chain}


def check_pins(file: Path = FILE, cases: Iterable[EndlessCase] = PINNED) -> list[str]:
    """A line for each pin that is missing, wrong, or cannot be checked here."""
    version, pins = _read(file)
    if version != SIM_VERSION:
        return [f"the pins are of sim_version {version}, and the engine has {SIM_VERSION}"]
    faults = []
    for case in cases:
        if reason := obstacle(case):
            faults.append(f"{case.label} {reason}")
        elif case.label not in pins:
            faults.append(f"{case.label} has no pins")
        else:
            faults += _changes(case.label, dict.fromkeys(now := measure(case), "nothing") | pins[case.label], now)
    return faults


def update_pins(file: Path = FILE, cases: Iterable[EndlessCase] = PINNED) -> bool:
    """Pins new cases, or all if `sim_version` went up, and returns whether that changed the file."""
    version, old = _read(file) if file.exists() else (SIM_VERSION, {})
    if version > SIM_VERSION:
        raise SparklightError("E_SIM_VERSION", f"{file} has sim_version {version}, later than this {SIM_VERSION}")
    kept = old if version == SIM_VERSION else {}
    new = dict(kept)
    for case in cases:
        if reason := obstacle(case):
            raise SparklightError("E_BAD_VALUE", f"cannot pin {case.label} here: it {reason}")
        new[case.label] = measure(case)
    if changes := [line for label in kept for line in _changes(label, kept[label], new[label])]:
        advice = f"results changed, but sim_version is still {version}; if that is meant, raise it in build.py"
        raise SparklightError("E_SIM_VERSION", "\n  ".join([advice, *changes]))
    if (version, old) == (SIM_VERSION, new):
        return False
    text = json.dumps({"sim_version": SIM_VERSION, "cases": new}, indent=2)
    write_or_refuse(file, f"{text}\n".encode(), "E_BAD_VALUE")
    return True


def _changes(label: str, old: dict[str, str], new: dict[str, str]) -> list[str]:
    return [f"{label} at {key}: pinned {pin}, found {new.get(key)}" for key, pin in old.items() if new.get(key) != pin]


def _read(file: Path) -> tuple[int, Pins]:
    match read_json(file, "E_BAD_VALUE", "E_BAD_VALUE"):
        case {"sim_version": int(version), "cases": dict(pins)} if all(type(pin) is dict for pin in pins.values()):
            return version, pins
    raise SparklightError("E_BAD_VALUE", f'{file} is not a file of pins, with "sim_version" and "cases"')
