import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from api_surface import commands
from cli.cli_support import python
from scenario.scenario_support import save_scenario

from sparklight.build import build_info
from sparklight.cli import DEPENDENCIES
from sparklight.cli.group import sparklight

ROOT = Path(__file__).parents[2]


def test_the_committed_schemas_are_current(cli):
    result = cli("schemas", "--check", "--out", str(ROOT / "schemas"))
    assert result.code == 0, result.err


def test_check_finds_missing_and_stale_schemas_and_writes_nothing(cli, tmp_path):
    assert (cli("schemas", "--check").code, list(tmp_path.iterdir())) == (1, [])
    assert [cli("schemas").code, cli("schemas", "--check").code] == [0, 0]
    (tmp_path / "schemas/scene.schema.json").write_text("{}")
    result = cli("schemas", "--check")
    assert result.code == 1
    assert "scene.schema.json is missing or stale" in result.err
    assert cli("schemas", "--out", "schemas/scene.schema.json").code == 2


def test_version(cli):
    result = cli("--version")
    assert (result.code, result.out.split()[:2]) == (0, ["sparklight", build_info()["version"]])


def test_a_misspelt_command_gets_a_suggestion(cli):
    result = cli("chekc", ".")
    assert result.code == 2 and 'did you mean "check"' in result.err


def test_a_file_in_the_way_of_a_folder_is_called_that(cli, tmp_path):
    (tmp_path / "notes").touch()
    assert "a file is in its way" in cli("schemas", "--out", "notes").err


@pytest.mark.skipif(sys.platform == "win32", reason="it removes no working folder")
def test_a_working_folder_that_is_gone_is_exit_2(tmp_path):
    result = python(tmp_path, "-c", "import os, sparklight.cli as c; os.rmdir(os.getcwd()); c.main(['run', '.'])")
    assert (result.code, result.err) == (2, "The working folder no longer exists. Change to one that does.\n")


def test_fuzz_takes_a_games_folder_and_a_map_as_the_other_commands_do(cli, tmp_path):
    (tmp_path / "main.scene.json").write_text('{"version": 1, "input": {"hop": {"positive": ["Space"]}}}')
    (tmp_path / "a.tmx").write_text('<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"/>')
    for path, actions in ((".", ["hop"]), ("a.tmx", [])):
        result = cli("fuzz", path, "--seeds", "1", "--frames", "2")
        assert (result.code, result.suite.get("actions")) == (0, actions), result.err


def test_help_imports_nothing_slow(tmp_path):
    result = python(tmp_path, "-X", "importtime", "-m", "sparklight", "run", "--help")
    imported = set(re.findall(r"\| +([\w.]+)$", result.err, re.MULTILINE))
    assert "--update-goldens" in result.out
    assert "click" in imported
    assert not imported & {"numpy", "msgspec", "rich", "jsonschema", "PIL"}


def test_without_its_dependencies_it_says_what_to_install(tmp_path):
    result = python(tmp_path, "-S", "-m", "sparklight.run", ".")
    assert result.code == 2
    assert "-m pip install blake3 click" in result.err
    assert "Traceback" not in result.err


def test_the_dependencies_looked_for_are_those_declared():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    asked_for_when_needed = {"backports.zstd", "glfw", "PyOpenGL"}
    assert {re.match(r"[\w.-]+", each)[0] for each in declared} == {*DEPENDENCIES.values(), *asked_for_when_needed}


def test_a_half_built_engine_says_how_to_build_it(cli, tmp_path, monkeypatch):
    save_scenario(tmp_path, [])
    monkeypatch.setitem(sys.modules, "sparklight._physics.d2.engine", None)
    result = cli("run", ".")
    assert (result.code, result.out) == (2, "")
    assert "not completely installed" in result.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_into_a_full_disk_is_one_line(flag, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "sparklight", flag], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"Sparklight cannot write its output: No space left on device\n")


def test_the_quick_help_is_the_groups_own_and_names_its_flags(cli):
    quick = cli("--help")
    assert (quick.code, quick.out) == (0, cli("--help", "run").out)
    assert all(flag in quick.out for each in sparklight.params for flag in each.opts)
    assert max(map(len, quick.out.splitlines())) <= 80


def test_the_commands_are_alike():
    found, page = dict(commands()), (ROOT / "docs/commands.md").read_text("utf-8")
    flags = {name: {flag: each for each in command.params for flag in each.opts} for name, command in found.items()}
    assert [name for name in found if f"[`{name.split()[0]}`]" not in page] == []
    assert [name for name in found if "--json" not in flags[name]] == ["bridge", "digest", "gate", "mcp", "serve"]
    for flag, metavars in {"--seed": {"N"}, "--frames": {"N"}, "--size": {"WxH"}, "--out": {"DIR", "FILE"}}.items():
        assert {each[flag].metavar for each in flags.values() if flag in each} == metavars


@pytest.mark.parametrize(
    "words",
    ["pins --file", "diff", "replay", "play", "snapshot verify", "fuzz", "arena inspect", "arena run --config"],
)
def test_a_missing_file_is_exit_2_with_a_coded_error(cli, words):
    result = cli(*words.split(), "missing")
    assert (result.code, result.suite["passed"]) == (2, False)
    assert result.suite["error"]["code"] in result.err and "missing" in result.suite["error"]["message"]
