import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from scenario.scenario_support import at, do, expect, frames, kind, save_scenario

import sparklight as sl
from sparklight.errors import SparklightError
from sparklight.scenario.document import load_scenario, scenario_schema

SHOT = kind("screenshot", name="a")
FOLLOW = do("follow", target="/a", source="/b", until=kind("no_errors"), max_frames=1)


def refusal(path):
    with pytest.raises(SparklightError) as caught:
        load_scenario(path)
    return caught.value


@pytest.mark.parametrize(
    ("step", "line"),
    [
        (frames("6"), '/frames: expected a whole number, found "6"'),
        (frames(True), "/frames: expected a whole number, found true"),
        (frames(1.5), "/frames: expected a whole number, found 1.5"),
        (frames(-1), "/frames: expected at least 0, found -1"),
        (do("step"), ': "frames" is missing'),
        (do("reset", frames=1), '/frames: unknown key "frames"; the keys here are do'),
        (do("press", action="a", farmes=1), '/farmes: unknown key "farmes" (did you mean "frames"?)'),
        (do("input", action="a", value=True), "/value: expected a number, found true"),
        (do("Assert"), '/do: unknown value "Assert" (did you mean "assert"?)'),
        (do(["step"]), "/do: expected one of step, "),
        ({"frames": 1}, ': "do" is missing'),
        (7, ": expected an object, found 7"),
        (do("set", path="resources.score", value=1), '/path: expected a path that starts with "/"'),
        (do("spawn", name=1, components={}), "/name: expected a string or null, found 1"),
        (do("assert", that=[]), "/that: expected a list of at least 1, found []"),
        (do("assert", that="no_errors"), 'found "no_errors"'),
        (do("assert", that=[SHOT, kind("no_error")]), '/that/1/kind: unknown value "no_error"'),
        (do("assert", that=at("/a", ">=", 1)), '(did you mean "ge"?)'),
        (do("assert", that=at("/a", "gt", "1")), '/that: the op "gt" needs a number as its "value", not "1"'),
        (do("assert", that=at("/a", "approx", True)), '/that: the op "approx" needs a number or a list'),
        (expect("world", path="/a", op="eq"), '/that: the op "eq" needs a "value"'),
        (expect("world", path="/a", op="exists", value=False), '/that: the op "exists" takes no "value"'),
        (expect("frame", op="eq", value=True), "/that/value: expected a number, found true"),
        (expect("events", filter={"level": "warn"}), '(did you mean "min_level"?)'),
        (expect("events", filter={"min_level": "warning"}), '(did you mean "warn"?)'),
        (expect("hash", equals="abc"), '/that/equals: expected 16 hex digits, found "abc"'),
        (expect("frame_time", max_ms=1, percentile=101), "/that/percentile: expected at most 100"),
        (expect("frame_budget"), "/that: a frame_budget needs at least one of p50_ms"),
        (do("assert", that=SHOT | {"width": 8193}), "/that/width: expected at most 8192"),
        (do("assert", that=SHOT | {"tolerance": "Exact"}), '(did you mean "exact"?)'),
        (do("assert", that=SHOT | {"tolerance": 2}), '/that/tolerance: expected "exact" or '),
        (do("assert", that=SHOT | {"tolerance": {"max_diff_ratio": 5}}), "/max_diff_ratio: expected at most 1"),
        (do("assert", that=SHOT | {"ignore": [[1, 2, 3]]}), "/that/ignore/0: expected a list of at least 4"),
        (FOLLOW | {"min": 2, "max": 1}, ': "min" (2) is greater than "max" (1)'),
        (FOLLOW | {"offsets": []}, "/offsets: expected a list of at least 1"),
        (FOLLOW | {"period": 0}, "/period: expected at least 1"),
    ],
)
def test_a_bad_step_is_explained_in_one_line(tmp_path, step, line):
    error = refusal(save_scenario(tmp_path, [frames(1), step]))
    _, problem = error.message.splitlines()
    assert (error.code, error.path[:8], problem[:10]) == ("E_SCENARIO_SCHEMA", "/steps/1", "  /steps/1")
    assert line in problem


def test_all_problems_are_listed_together(tmp_path):
    steps = [do("press", frames=0), frames(1), do("assert", that=[kind("frame_budget"), kind("hash")])]
    message = refusal(save_scenario(tmp_path, steps, version=2, seed=2**64, golden="g")).message
    paths = sorted(line.split(":")[0].strip() for line in message.splitlines()[1:])
    assert paths == [
        "/golden",
        "/seed",
        "/steps/0",
        "/steps/0/frames",
        "/steps/2/that/0",
        "/steps/2/that/1",
        "/version",
    ]


@pytest.mark.parametrize("name", ["a", "v1.2_final-B", ".hidden", "niveau-é", "уровень", "关卡1", "स्तर"])
def test_names_may_be_in_any_script(tmp_path, name):
    assert load_scenario(save_scenario(tmp_path, [], name, stem="x")).name == name


@pytest.mark.parametrize("name", ["", ".", "...", "a b", "a\\b", "../a", "C:", "a\n", "a\0", "a\xa0b", "🎮", "a" * 201])
def test_names_that_could_leave_or_break_a_folder_are_refused(tmp_path, name):
    assert refusal(save_scenario(tmp_path, [], name, stem="x")).path == "/name"


def test_whole_floats_are_integers_except_in_the_games_own_values(tmp_path):
    steps = [frames(15.0), do("set", path="/a", value=[2.0])]
    scenario = load_scenario(save_scenario(tmp_path, steps, version=1.0, seed=4e3))
    assert repr((scenario.seed, scenario.steps[0].frames, scenario.steps[1].value)) == "(4000, 15, [2.0])"


def test_a_seed_keeps_all_64_bits_and_is_never_rounded(tmp_path):
    assert load_scenario(save_scenario(tmp_path, [], seed=2**64 - 1)).seed == 2**64 - 1
    assert "seed" in refusal(save_scenario(tmp_path, [], seed=1.2345678901234567e19)).message


@pytest.mark.parametrize(
    "step",
    [do("until", that=SHOT, max_frames=1), do("always", that=[SHOT], frames=1), FOLLOW | {"until": SHOT}],
)
def test_a_screenshot_in_a_loop_is_refused_before_the_run(tmp_path, step):
    error = refusal(save_scenario(tmp_path, [step]))
    assert (error.code, error.path) == ("E_SCENARIO_STEP", "/steps/0")


def test_a_scene_given_as_a_scenario_is_called_that(tmp_path):
    (tmp_path / "level.json").write_text('{"version": 1, "entities": []}')
    assert "is a scene" in refusal(tmp_path / "level.json").message
    with pytest.raises(sl.SparklightError, match=r"E_SCENE_SCHEMA.*it is a scenario"):
        sl.World.load(save_scenario(tmp_path, []))


def test_the_schema_is_valid_and_accepts_what_the_loader_does(tmp_path):
    Draft202012Validator.check_schema(scenario_schema())
    ignored = {"$schema": "s.json", "description": None}
    path = save_scenario(tmp_path, [FOLLOW, do("assert", that=[SHOT]), do("camera", zoom=2)], **ignored)
    assert len(load_scenario(path).steps) == 3
    Draft202012Validator(scenario_schema()).validate(json.loads(path.read_text()))


WORDS = st.sampled_from(["do", "kind", "that", "op", "value", "path", "assert", "world", "eq", "/a", "tolerance"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)
SOUND_STEPS = [FOLLOW | {"offsets": [1], "min": 0}, do("camera", position=[0, 0]), do("advance", seconds=1)]
SOUND_ASSERTIONS = [
    SHOT | {"tolerance": "exact", "ignore": []},
    at("/a", "approx", 1),
    kind("events", filter={}, count=1),
    kind("frame_budget", p50_ms=1),
]


@settings(max_examples=100, deadline=None, database=None)
@given(data=st.data(), value=JSON)
def test_any_value_anywhere_loads_or_is_refused_with_its_path(tmp_path_factory, data, value):
    original = data.draw(st.sampled_from(SOUND_STEPS + SOUND_ASSERTIONS))
    changed = original | {data.draw(st.sampled_from(sorted(original))): value}
    step = changed if "do" in original else do("assert", that=changed)
    try:
        load_scenario(save_scenario(tmp_path_factory.getbasetemp(), [step]))
    except SparklightError as error:
        assert (error.code, error.path[:8]) == ("E_SCENARIO_SCHEMA", "/steps/0")
