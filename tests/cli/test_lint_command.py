"""`sparklight lint`: its output, its exit codes, and the files that it reads."""

import json
import os
from pathlib import Path

import pytest

GAME = "import math\nnaïve = math.sin(1)\nmath.cos(1)  # sparklight: ignore\n"


def lint(cli, source):
    Path("game.py").write_bytes(source if isinstance(source, bytes) else source.encode())
    return cli("lint", "game.py")


def places(result):
    return [(each["line"], each["rule"]) for each in json.loads(result.out)["findings"]]


def test_a_finding_gives_the_place_the_rule_and_what_to_use(cli):
    result = lint(cli, GAME)
    message, advice = "math.sin rounds differently from one platform to another.", "Use sparklight.dmath.sin."
    finding = {"file": "game.py", "line": 2, "column": 9, "rule": "platform-math", "message": message}
    report = {"passed": False, "files": 1, "silenced": 1, "findings": [finding | {"advice": advice, "function": None}]}
    assert (result.code, json.loads(result.out)) == (1, report | {"load_errors": []})
    assert result.err == f"game.py:2:9: platform-math: {message} {advice}\nLint: 1 finding in 1 file, 1 silenced\n"


@pytest.mark.parametrize("source", ["", "\n", "x = '\\d'", "import math\nmath.sqrt(2)"])
def test_a_clean_file_exits_0(cli, source):
    result = lint(cli, source)
    assert (result.code, result.err) == (0, "Lint: 0 findings in 1 file\n")


def test_a_comment_silences_only_its_own_line_and_rules(cli):
    lines = [
        "id(1), hash(1)  # sparklight: ignore[id] a reason",
        "id(1), hash(1)  # noqa: B018  # sparklight: ignore[id, hash]",
        "# sparklight: ignore[id] for the next line",
        "id(1)",
        "id(1), '# sparklight: ignore'",
        "print(  # sparklight: ignore",
        "    id(1))",
        "id(1)  # sparklight: ignore[idd]",
        "if id(1):",
        "    pass  # sparklight: ignore",
    ]
    assert places(lint(cli, "\n".join(lines))) == [(1, "hash"), (5, "id"), (8, "id"), (9, "id")]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "cp1252"])
def test_files_as_people_save_them_read_like_clean_ones(cli, encoding, newline):
    first = "# é\n" if encoding.startswith("utf") else f"# é -*- coding: {encoding} -*-\n"
    assert lint(cli, (first + GAME).replace("\n", newline).encode(encoding)) == lint(cli, "\n" + GAME)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (b"x = 1\ndef (:\n", "E_SCRIPT: game.py, line 2"),
        (b"x = '\xe9'", "save it as UTF-8"),
        (b"# coding: nonsense\n", "E_SCRIPT"),
        (b"# coding: hex\n", "E_SCRIPT"),
        (b"x = 1\n\0\ny = 2", "E_SCRIPT"),
        (b"x = " + b"(" * 5000, "E_SCRIPT"),
        (b"x = " + b"-" * 100_000 + b"1", "E_LIMIT"),
        (b"#" * (8 * 2**20 + 1), "E_LIMIT"),
    ],
    ids=range(8),
)
def test_a_bad_file_exits_2_and_the_others_are_still_checked(cli, source, words):
    Path("game.py").write_bytes(source)
    Path("other.py").write_text("id(1)")
    result = cli("lint", ".")
    assert (result.code, places(result)) == (2, [(1, "id")])
    assert words in result.err and [each["file"] for each in json.loads(result.out)["load_errors"]] == ["game.py"]


@pytest.mark.parametrize("path", ["missing.py", "empty", os.devnull, ""])
def test_a_path_with_nothing_to_check_exits_2(cli, path):
    Path("empty").mkdir()
    result = cli("lint", path)
    assert result.code == 2 and "E_SCRIPT" in result.err and path in result.err


def test_folders_are_searched_in_order_without_environments_or_repeats(cli):
    for name in ["b.py", "a/z.py", "a/é y.py", ".git/c.py", "env/lib/d.py", "env/pyvenv.cfg", "._b.py", "e.txt"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("id(1)")
    if os.name != "nt":
        Path("a/loop").symlink_to("..")
    findings = json.loads(cli("lint", ".", "b.py").out)["findings"]
    assert [Path(each["file"]).as_posix() for each in findings] == ["a/z.py", "a/é y.py", "b.py"]


LONG = {
    "sum": "x = (" + "1 + " * 900 + "1) ** 2",
    "attributes": "x" + ".a()" * 450 + ".b = 1",
    "branches": "if x: pass\n" + "elif x: x = x + 1\n" * 400,
    "aliases": "a0 = []\n" + "".join(f"a{n + 1} = a{n}\n" for n in range(3000)) + "a3000.pop()",
    "one name": "x = 0\n" + "if x: x = x ** 2\n" * 2000,
    "calls": "".join(f"def f{n}(a): return f{n + 1}(a)\n" for n in range(1000)) + "sl.system(f0)",
    "classes": "class C0: pass\n" + "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(1000)) + "C1000().x.pop()",
}


@pytest.mark.parametrize("name", LONG)
def test_long_and_deep_code_is_checked_to_its_end(cli, name):
    source = f"import sparklight as sl\n{LONG[name]}\nid(1)"
    assert places(lint(cli, source))[-1] == (source.count("\n") + 1, "id")


def test_a_games_tests_are_left_out_unless_they_are_named(cli):
    tests = ["conftest.py", "game_test.py", "scenarios/test_game.py", "tests/support.py", "tests/test_all.py"]
    for name in ["game.py", "test_track.py", *tests]:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("id(1)\n" + "def test_it(): pass\n" * (name in (tests[1], tests[2], tests[4])))

    def linted(*paths):
        return [Path(each["file"]).as_posix() for each in json.loads(cli("lint", *paths).out)["findings"]]

    assert linted(".") == ["game.py", "test_track.py"]
    assert linted("conftest.py", "game_test.py", "scenarios", "tests") == tests
