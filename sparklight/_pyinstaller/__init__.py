"""PyInstaller finds this folder's hook through an entry point."""

from pathlib import Path

# What only compiled modules import. PyInstaller cannot see into them.
IMPORTED_BY_EXTENSIONS = [
    "array",
    "collections",
    "collections.abc",
    "dataclasses",
    "enum",
    "importlib",
    "itertools",
    "json",
    "json.encoder",
    "marshal",
    "numbers",
    "numpy",
    "os",
    "types",
    "weakref",
]


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
