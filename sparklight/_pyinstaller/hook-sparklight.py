"""Puts all that a game needs to be played into a stand-alone program."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

from sparklight._pyinstaller import IMPORTED_BY_EXTENSIONS

# A player needs none of these, and some would bring pytest, pymunk, Gymnasium or the MCP SDK along.
_LEFT_OUT = "__main__ _pyinstaller _pytest_plugin adapters arena cli control.mcp gym harness run template"
_TOOLS = tuple(f"sparklight.{name}" for name in _LEFT_OUT.split())

# The engine imports its kernels and features by name, PyOpenGL its platform, and miniaudio's binary its cffi.
hiddenimports = [
    *collect_submodules("sparklight", filter=lambda name: not name.startswith(_TOOLS)),
    *collect_submodules("OpenGL.platform"),
    *IMPORTED_BY_EXTENSIONS,
    "_cffi_backend",
]
excludedimports = ["dask", "distributed", "sparklight.cli", "sparklight.harness", "mcp"]
datas = collect_data_files("sparklight", includes=["**/*.glsl", "**/*.png", "**/*.txt"], excludes=["template"])
binaries = collect_dynamic_libs("glfw")
