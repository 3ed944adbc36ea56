import difflib
import gc
import json
import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparklight._jsonscan import Survey
from sparklight.errors import SparklightError
from sparklight.jsonfile import MAX_DEPTH, collector_paused, pointer, read_json
from sparklight.reading import MAX_BYTES
from sparklight.words import suggest

VALUE = {"naïve 名": ["a // b", "/* c */", ",]", '\\"[', "🎮", 1.5e300, -0.25, None]}
TEXT = json.dumps(VALUE, indent=1, ensure_ascii=False)
TRICKY = st.text('"\\[]{}:,\0é', max_size=5)


def read(folder, content):
    path = folder / "file.json"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_json(path, "E_SCENE_IO", "E_SCENE_SCHEMA")


def refusal(folder, content):
    with pytest.raises(SparklightError) as caught:
        read(folder, content)
    return caught.value


@pytest.mark.parametrize("mark", ["", "\ufeff", "\ufeff\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_unicode_encoding_is_read(tmp_path, encoding, mark):
    assert read(tmp_path, (mark + TEXT).encode(encoding)) == VALUE


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(VALUE),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", " // it's \"odd [\r"),
        TEXT.replace("\n", "/* a\n * b */"),
        TEXT.replace("null\n ]", "null, // last\n ],"),
        "// " + "[" * 100 + "\n" + TEXT,
        TEXT + "\x1a",
    ],
    ids=["escaped", "crlf", "line-comments", "block-comments", "trailing-commas", "brackets-in-a-comment", "ctrl-z"],
)
def test_other_forms_read_like_the_clean_one(tmp_path, text):
    assert read(tmp_path, text) == VALUE


def test_text_is_kept_as_it_was_typed(tmp_path):
    assert read(tmp_path, unicodedata.normalize("NFD", '["é"]')) == ["e\u0301"]
    assert read(tmp_path, '["e\\u0301", "\\n\u0303", "\\u002e\u0301"]') == ["e\u0301", "\n\u0303", ".\u0301"]


@pytest.mark.parametrize(
    ("content", "line", "column", "cause"),
    [
        ("", 1, 1, "empty"),
        ('{"a": {"b": 1},\n "b": 2, "\\u0061": 3}', 2, 10, "duplicate key"),
        ('{"a:": "\\":", "a:": {"c": "\\\\"}}', 1, 15, "duplicate key"),
        ("[1,\r\n NaN]", 2, 2, "NaN is not allowed"),
        ('["Infinity", -Infinity]', 1, 14, "-Infinity is not allowed"),
        ("[2E+999]", 1, 2, "too large"),
        ("[" + "9" * 400 + "]", 1, 2, "too large"),
        ("[" + "9" * 5000 + "]", 1, 2, "too large"),
        ('["\\ud83c"]', 1, 2, "surrogate"),
        ("/* one\ntwo */ [1 2]", 2, 11, "delimiter"),
        ("[1] /* open", 1, 5, "never closed"),
        ("[,]", 1, 2, "expecting value"),
        ('{"a": [1,', 1, 10, "cut short"),
        ("{'a': 1}", 1, 2, "double quotes"),
        ("{“a”: 1}", 1, 2, "typographic quote"),
        ("```json\n[]\n```", 1, 1, "Markdown"),
        ("[True]", 1, 2, "true, false and null"),
        ('["art\\hero.png"]', 1, 6, "backslash"),
        ("[1,\xa02]", 1, 4, "U+00A0"),
        ('{\n"café": 1}'.encode("cp1252"), 2, 5, "Windows-1252"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_bad_text_is_refused_with_its_place_and_cause(tmp_path, content, line, column, cause):
    error = refusal(tmp_path, content)
    assert error.code == "E_SCENE_SCHEMA"
    assert error.message.startswith(f"{tmp_path / 'file.json'}, line {line}, column {column}: ")
    assert cause in error.message.partition(": ")[2]


def test_nesting_is_limited_exactly(tmp_path):
    def nest(levels):
        return '{"a": ' * (levels - 1) + '["]]\\\\", "[["]' + "}" * (levels - 1)

    assert read(tmp_path, nest(MAX_DEPTH))
    for text in (nest(MAX_DEPTH + 1), nest(100_000), "[" * 100_000, "[[]," * 100_000):
        assert refusal(tmp_path, text).code == "E_LIMIT"


def test_a_file_past_the_size_limit_is_not_opened(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(SparklightError, match=r"E_LIMIT.*256 MiB"):
        read_json(tmp_path / "big.json", "E_SCENE_IO", "E_SCENE_SCHEMA")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Level.json", 'did you mean "levels.json"'), (".", "folder"), ("a\0b", "not a valid file name")],
)
def test_what_cannot_be_read_gets_the_io_code(tmp_path, name, cause):
    (tmp_path / "levels.json").touch()
    with pytest.raises(SparklightError, match=f"E_SCENE_IO.*{cause}"):
        read_json(tmp_path / name, "E_SCENE_IO", "E_SCENE_SCHEMA")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this platform has no named pipes")
def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SparklightError, match="not a regular file"):
        read_json(tmp_path / "pipe", "E_SCENE_IO", "E_SCENE_SCHEMA")


PIECES = [*'{}[],:"\\\n -.1e', '"a"', '"a":', "//", "/*", "*/", "NaN", "1e999", "\\ud800", "\ufeff", "\0"]


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.binary(max_size=12))
def test_any_file_gives_a_finite_value_or_a_coded_error(tmp_path_factory, content):
    try:
        value = read(tmp_path_factory.getbasetemp(), content)
    except SparklightError as error:
        assert error.code == "E_SCENE_SCHEMA"
    else:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.recursive(TRICKY | st.floats(-1e9, 1e9), lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner)))
def test_a_survey_sees_what_the_parser_sees(value):
    def depth_of(each):
        inner = each.values() if isinstance(each, dict) else each if isinstance(each, list) else None
        return 0 if inner is None else 1 + max(map(depth_of, inner), default=0)

    text = json.dumps(value, ensure_ascii=False)
    survey = Survey(text)
    json.loads(text, object_hook=survey.note)
    assert (survey.depth, survey.missing_keys) == (depth_of(value), 0)
    assert all(Survey(text[:end]).depth <= survey.depth for end in range(len(text)))


@pytest.mark.parametrize("text", ["1e400", "1.5E+400", "9" * 400, '"\\ud800"', '"\\\\\\uDC00"'])
def test_a_survey_doubts_what_may_be_no_number_or_text_but_not_a_string_that_quotes_it(text):
    assert Survey(f"[{text}]").is_doubtful
    assert not Survey(json.dumps([text, 1e99, 1e-300])).is_doubtful


def test_suggest_offers_only_what_is_near():
    assert suggest("RADUIS", ["size", "radius"]) == ' (did you mean "radius"?)'
    assert suggest("weight", ["size", "radius"]) == ""


def test_pointer_escapes():
    assert (pointer(), pointer("a/b", 0, "~1")) == ("", "/a~1b/0/~01")


@pytest.mark.parametrize("slip", ["Bell1234", "Ball1234x", "Bal1234", "ball1234"])
def test_a_slip_is_found_among_thousands_of_names_by_comparing_few(slip, monkeypatch):
    compared, choose = [], difflib.get_close_matches
    monkeypatch.setattr(difflib, "get_close_matches", lambda w, near, n: compared.extend(near) or choose(w, near, n))
    assert suggest(slip, (f"Ball{index}" for index in range(2000))) == ' (did you mean "Ball1234"?)'
    assert len(compared) <= 12


def test_deep_nesting_is_refused_with_no_search_for_comments(tmp_path, monkeypatch):
    (file := tmp_path / "deep.json").write_text("[" * 5000)
    monkeypatch.delattr("sparklight.jsonfile._COMMENT")
    with pytest.raises(SparklightError) as caught:
        read_json(file, "E_SCENE_IO", "E_SCENE_SCHEMA")
    assert caught.value.code == "E_LIMIT"


def test_the_collector_runs_again_after_two_threads_have_paused_it(monkeypatch):
    def look_and_let_the_first_end():
        monkeypatch.undo()
        seen = gc.isenabled()
        first.__exit__(None, None, None)
        return seen

    first = collector_paused()
    first.__enter__()
    monkeypatch.setattr(gc, "isenabled", look_and_let_the_first_end)
    try:
        with collector_paused():
            pass
        assert gc.isenabled()
    finally:
        gc.enable()
