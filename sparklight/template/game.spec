# `pyinstaller game.spec` makes dist/game, which plays without Python.
from pathlib import Path

FOLDERS = ["assets", "scenes", "scripts"]

# The engine loads scripts as data. Naming them here brings in the libraries that they import.
root = Path(SPECPATH)
scripts = [".".join(path.relative_to(root).with_suffix("").parts) for path in sorted(root.glob("scripts/**/*.py"))]

found = Analysis(["main.py"], pathex=[SPECPATH], datas=[(name, name) for name in FOLDERS], hiddenimports=scripts)
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="game", console=False)
COLLECT(program, found.binaries, found.datas, name="game")
