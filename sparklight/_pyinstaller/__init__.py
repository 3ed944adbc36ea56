"""PyInstaller finds this folder's hook through an entry point."""

from pathlib import Path

# What only compiled modules import. PyInstaller cannot see into them.
IMPORTED_BY_EXTENSIONS = [
    "array",
    "collections.abc",
    "dataclasses",
    "enum",
    "json.encoder",
    "numbers",
    "numpy",
    "weakref",
]


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
