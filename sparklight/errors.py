"""The one exception type, and the registry of its codes. A code is never renamed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

CODES = {
    "E_SCENARIO_IO": "A scenario cannot be read, none was found, or the output folder cannot be written.",
    "E_SCENARIO_SCHEMA": "A scenario has bad syntax, an unknown key, a wrong type or a bad name.",
    "E_SCENARIO_STEP": "A step cannot run as written.",
    "E_SCENE_IO": "A scene cannot be read.",
    "E_SCENE_SCHEMA": "A scene has bad syntax, an unknown key, a wrong type, a bad name or an impossible value.",
    "E_ASSERT_FAILED": "An assertion does not hold.",
    "E_PATH_NOT_FOUND": "A path, entity or component is not in the world.",
    "E_BAD_VALUE": "An edit or a call was given a value that it cannot take.",
    "E_SCRIPT": "A script failed to load, or a system raised an exception.",
    "E_LIMIT": "Input is past a stated limit.",
    "E_GOLDEN_MISSING": "A screenshot has no golden image.",
    "E_GOLDEN_MISMATCH": "A screenshot differs from its golden image.",
    "E_GOLDEN_SIZE": "A screenshot and its golden image differ in size.",
    "E_IMAGE_IO": "An image cannot be read or written.",
    "E_RENDERER_UNAVAILABLE": "The renderer that was asked for cannot run here.",
    "E_SNAPSHOT_FILE": "A snapshot is damaged, or is not a snapshot.",
    "E_SNAPSHOT_MISMATCH": "A snapshot does not belong to this world.",
    "E_REPLAY_FILE": "A replay is damaged, or is not a replay.",
    "E_SIM_VERSION": "A run made by another `sim_version` cannot be verified or joined.",
    "E_BRIDGE_REQUEST": "A request has bad syntax, an unknown op, field or key, or an impossible value.",
    "E_BRIDGE_DENIED": "A request lacks the token, or would write where the bridge may not.",
    "E_BRIDGE_IO": "The bridge's port is in use, no server answers, or a file cannot be written.",
    "E_MATCH_IO": "A match config or a bot cannot be read, or a bot's header or a ladder cannot be written.",
    "E_MATCH_SCHEMA": "A match config has bad syntax, an unknown key, a wrong type or an impossible value.",
    "E_BOT": "A WebAssembly module is refused, or cannot be run here.",
    "E_NET_IO": "A match's port is in use, no host answers, or the connection has ended.",
    "E_NET_REFUSED": "The host plays another scene, script or seed, or has no seat free.",
    "E_DESYNC": "Two peers disagree about a confirmed frame.",
}


class SparklightWarning(UserWarning):
    """Something loaded whole, but its future may differ from the one that it would have had."""


class SparklightError(Exception):
    """The base of every error. `path` is a JSON Pointer into the world or the file at fault."""

    def __init__(self, code: str, message: str, path: str | None = None) -> None:
        assert code in CODES, code
        super().__init__(f"{code}: {message}")
        self.code, self.message, self.path = code, message, path

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message, self.path)


@contextmanager
def coding_shortages() -> Iterator[None]:
    """For a whole command. Any part of it may find the memory or the temporary folder full."""
    try:
        yield
    except MemoryError as error:
        raise SparklightError("E_LIMIT", "the machine ran out of memory") from error
    except OSError as error:
        raise SparklightError("E_SCENARIO_IO", f"a file cannot be used: {error}") from error
