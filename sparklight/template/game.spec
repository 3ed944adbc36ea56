# `pyinstaller game.spec` makes dist/game, which plays without Python.
from pathlib import Path

# What players get. Add any other file or folder that the game reads.
SHIPPED = ["assets/**/*", "prefabs/**/*", "scenes/**/*", "scripts/**/*", "*.scene.json", "*.prefab.json", "*.py", "*.png"]
LEFT_OUT = ["*.pyc", "main.py", "conftest.py", "test_*.py"]

root = Path(SPECPATH)
matches = {path for pattern in SHIPPED for path in root.glob(pattern) if path.is_file()}
files = sorted(path.relative_to(root) for path in matches if not any(map(path.match, LEFT_OUT)))

# The engine loads scripts as data. Naming them here brings in the libraries that they import.
scripts = [".".join(file.with_suffix("").parts) for file in files if file.suffix == ".py"]
datas = [(str(file), str(file.parent)) for file in files]

found = Analysis(["main.py"], pathex=[SPECPATH], datas=datas, hiddenimports=scripts)
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="game", console=False)
COLLECT(program, found.binaries, found.datas, name="game")
