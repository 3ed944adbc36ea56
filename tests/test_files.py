import os
import sys
import unicodedata
from pathlib import Path

import pytest
from cli.cli_support import environment, python

from sparklight.files import resolve
from sparklight.writing import replacing, write_atomic


@pytest.mark.parametrize("text", ["../my art/a.png", "..\\my art\\a.png", "./x/..//../my art/a.png"])
def test_a_path_is_absolute_and_normal_whatever_its_separators(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    assert resolve(Path("scenes"), text) == tmp_path / "my art" / "a.png"


def test_an_absolute_path_ignores_the_base(tmp_path):
    assert resolve(Path("elsewhere"), str(tmp_path / "a.png")) == tmp_path / "a.png"


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_found_in_either_unicode_form(tmp_path, stored, typed):
    write_atomic(tmp_path / unicodedata.normalize(stored, "forêt/épée.png"), b"found")
    assert resolve(tmp_path, unicodedata.normalize(typed, "forêt/épée.png")).read_bytes() == b"found"


@pytest.mark.parametrize("text", ["forêt/absent.png", "é\0/é"])
def test_a_name_that_is_not_there_is_kept(tmp_path, text):
    assert resolve(tmp_path, text) == tmp_path / text


def test_writing_makes_folders_and_replaces(tmp_path):
    path = tmp_path / "a" / "b" / "c.bin"
    write_atomic(path, b"the first, longer one")
    write_atomic(path, b"second")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"second", [path])


@pytest.mark.parametrize("name", ["folder", "bad\0name"])
def test_a_failed_write_raises_oserror_and_leaves_nothing(tmp_path, name):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError):
        write_atomic(tmp_path / name, b"data")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_two_dots_lead_out_of_a_linked_folder_to_its_real_neighbours(tmp_path):
    write_atomic(tmp_path / "game" / "scripts" / "rules.py", b"found")
    (tmp_path / "game" / "scenes").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "game" / "scenes")
    assert resolve(tmp_path / "link", "../scripts/rules.py").read_bytes() == b"found"


@pytest.mark.skipif(os.name == "nt", reason="it has no such modes or pipes")
def test_a_link_a_mode_and_a_pipe_stay_what_they_are(tmp_path):
    file, link, pipe = tmp_path / "file", tmp_path / "link", tmp_path / "pipe"
    file.touch(0o600), link.symlink_to(file), os.mkfifo(pipe)
    write_atomic(link, b"new")
    assert link.is_symlink() and (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)
    with pytest.raises(OSError, match="not a plain file"):
        write_atomic(pipe, b"new")
    assert pipe.is_fifo()


def test_two_writers_of_one_file_leave_each_other_alone(tmp_path):
    path = tmp_path / "file"
    with replacing(path) as slow:
        slow.write(b"slow")
        write_atomic(path, b"quick")
        assert path.read_bytes() == b"quick"
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"slow", [path])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are Unicode in any locale")
def test_a_name_with_accents_is_found_in_an_ascii_locale(tmp_path):
    (tmp_path / "caf\xe9").write_text("found")
    source = r"import pathlib, sparklight.files as f; print(f.resolve(pathlib.Path(), 'caf\xe9').read_text())"
    variables = environment(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert python(tmp_path, "-c", source, env=variables).out == "found\n"
