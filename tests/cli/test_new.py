import ast
import json
import runpy
from pathlib import Path
from unittest.mock import Mock

import jsonschema
import pytest

import sparklight as sl
from sparklight.cli import new


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_a_new_game_passes_run_lint_and_check(cli):
    made = cli("new", "my game")
    assert made.code == 0
    assert all(Path("my game", name).is_file() for name in made.suite["files"])
    played = cli("run", "my game", "--require-complete")
    assert played.code == 0
    assert [len(each["captures"]) for each in played.suite["scenarios"]] == [2]
    assert cli("lint", "my game").code == 0
    assert cli("check", "my game").code == 0


def test_its_json_files_name_schemas_that_they_keep_to(cli):
    cli("new", "game")
    files = list(Path("game").glob("scen*/*.json"))
    assert len(files) == 3
    for file in files:
        document = json.loads(file.read_bytes())
        jsonschema.validate(document, json.loads((file.parent / document["$schema"]).read_bytes()))


def test_the_folders_name_is_the_title_and_stays_text(cli):
    name = "it's {Игра} $(x) 🎮"
    assert cli("new", f"games/{name}").code == 0
    program = ast.parse(Path("games", name, "main.py").read_bytes())
    assert [node.value.value for node in program.body if isinstance(node, ast.Assign)] == [name]


def test_a_fresh_repository_keeps_its_own_files(cli):
    for name in ("README.md", ".gitignore", "LICENSE"):
        Path(name).write_text("mine")
    assert cli("new", ".").code == 0
    assert Path("scripts/game.py").is_file()
    assert {Path(name).read_text() for name in ("README.md", ".gitignore", "LICENSE")} == {"mine"}


def test_it_replaces_no_file(cli):
    Path("game").mkdir()
    Path("game/main.py").write_text("mine")
    before = tree(".")
    refused = cli("new", "game")
    assert (refused.code, refused.suite["error"]["code"]) == (2, "E_BAD_VALUE")
    assert "main.py" in refused.err
    assert tree(".") == before


@pytest.mark.parametrize("obstacle", ["game", "game/scripts"])
def test_a_game_that_cannot_be_written_whole_leaves_nothing(cli, obstacle):
    Path(obstacle).parent.mkdir(exist_ok=True)
    Path(obstacle).write_text("a file where a folder must go")
    before = tree(".")
    refused = cli("new", "game")
    assert (refused.code, refused.suite["error"]["code"]) == (2, "E_SCENARIO_IO")
    assert tree(".") == before


def test_the_template_holds_nothing_that_a_run_left():
    assert not [path for path in new._TEMPLATE.rglob("*") if path.name in ("goldens", "sparklight-out")]


def test_the_spec_ships_a_game_in_folders_or_in_none_and_no_tests(tmp_path):
    shipped = ["game.py", "main.scene.json", "prefabs/a.prefab.json", "scripts/parts/b.py"]
    for name in (*shipped, "main.py", "test_game.py", "a.scenario.json", "scripts/__pycache__/b.pyc", ".venv/c.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    pyinstaller = {name: Mock() for name in ("Analysis", "EXE", "PYZ", "COLLECT")}
    runpy.run_path(Path(sl.__file__).parent / "template/game.spec", pyinstaller | {"SPECPATH": str(tmp_path)})
    given = pyinstaller["Analysis"].call_args.kwargs
    assert [Path(file).as_posix() for file, _ in given["datas"]] == shipped
    assert given["hiddenimports"] == ["game", "scripts.parts.b"]
