import pytest
from scenario.scenario_support import Cart, Note, at, counts, do, expect, frames, kind, play

from sparklight import World
from sparklight.build import build_info
from sparklight.scenario import playback


@pytest.mark.parametrize(
    ("actual", "op", "value", "holds"),
    [
        (3, "eq", 3.0, True),
        (3, "eq", 3.0000000001, False),
        (2**53 + 1, "eq", float(2**53), False),
        (0, "eq", False, False),
        (False, "eq", 0, False),
        (None, "eq", None, True),
        ("3", "eq", 3, False),
        ({"a": [1, {"b": 2}]}, "eq", {"a": [1.0, {"b": 2.0}]}, True),
        ({"a": 1}, "eq", {"a": True}, False),
        ({"a": 1, "b": 2}, "eq", {"a": 1}, False),
        (True, "ne", 1, True),
        ([4], "ne", [4.0], False),
        *[(3, op, value, True) for op, value in [("gt", 2.9), ("ge", 3), ("lt", 3.1), ("le", 3)]],
        *[(3, op, value, False) for op, value in [("gt", 3), ("ge", 3.1), ("lt", 3), ("le", 2.9)]],
        (True, "ge", 0, False),
        ("9", "gt", 0, False),
        (3, "approx", 3 - 9e-7, True),
        (3, "approx", 3 - 2e-6, False),
        ([[1, 2], [3]], "approx", [[1, 2 + 9e-7], [3]], True),
        ([1, 2], "approx", [1], False),
        ([1, 1], "approx", 1, False),
        ("lantern", "contains", "ante", True),
        ("l4ntern", "contains", 4, False),
        ([[1, 2], 5], "contains", [1.0, 2], True),
        ([1, 0], "contains", True, False),
        ({"oil": 1}, "contains", "oil", True),
        ({"oil": 1}, "contains", 1, False),
        (7, "contains", 7, False),
        (None, "exists", None, True),
        (None, "missing", None, False),
    ],
)
def test_ops_agree_in_an_assert_and_in_a_loop(tmp_path, actual, op, value, holds):
    that = at("/thing", op, value)
    assert play(tmp_path, [do("assert", that=that)], Cart(thing=actual)).passed is holds
    assert play(tmp_path, [do("until", that=that, max_frames=1)], Cart(thing=actual)).frames == (0 if holds else 1)


def test_approx_takes_a_tolerance_and_includes_its_edge(tmp_path):
    that = [at("/x", "approx", 0.5, tolerance=0.5), at("/x", "approx", 0.75, tolerance=0.5)]
    report = play(tmp_path, [do("assert", that=that)])
    assert counts(report) == (1, 1, 0)
    assert report.failure.message == "expected /x to be within 0.5 of 0.75, found 0"


@pytest.mark.parametrize(("op", "code"), [("missing", None), ("exists", "E_ASSERT_FAILED"), ("ne", "E_PATH_NOT_FOUND")])
def test_a_path_that_is_not_there(tmp_path, op, code):
    assert play(tmp_path, [do("assert", that=at("/nothing", op))]).steps[0].assertion.code == code


def test_a_result_keeps_the_value_as_it_was_then(tmp_path):
    steps = [do("assert", that=at("/camera", "eq", {"zoom": 1})), do("camera", zoom=5)]
    result = play(tmp_path, steps).steps[0].assertion
    assert (result.status, result.expected, result.actual, result.code) == ("passed", {"zoom": 1}, {"zoom": 1}, None)


@pytest.mark.parametrize(
    ("name", "total"), [("*", 5), ("Gem*", 4), ("Gem", 1), ("*e*1", 1), ("Gem?", 1), ("Gem[1]", 1), ("gem*", 0)]
)
def test_only_a_star_is_a_wildcard_in_count(tmp_path, name, total):
    cart = Cart(entities=dict.fromkeys(["Gem", "Gem1", "Gem?", "Gem[1]", "Old\nGem"]))
    assert play(tmp_path, [expect("count", name=name, op="eq", value=total)], cart).passed


def test_count_sees_a_swap_that_keeps_the_number_of_entities(tmp_path):
    def swap(cart):
        if cart.frame == 3:
            cart.state["entities"] = {"Ash": {}}

    until = do("until", that=kind("count", name="Log", op="eq", value=0), max_frames=9)
    assert play(tmp_path, [until], Cart(swap, entities={"Log": {}})).frames == 3


NOTES = [
    Note("bump", "debug", target="Wall", fields={"speed": 2, "hard": True}),
    Note("bump", "warn", target="Tree", fields={"speed": 2.5}),
    Note("log", "error", code="E_SCRIPT", message="the wheel came off"),
]


@pytest.mark.parametrize(
    ("event_filter", "each_frame"),
    [
        ({}, 3),
        ({"kind": "bump"}, 2),
        ({"target": "Tree"}, 1),
        ({"kind": "log", "target": "Tree"}, 0),
        ({"code": "E_SCRIPT"}, 1),
        ({"min_level": "debug"}, 3),
        ({"min_level": "info"}, 2),
        ({"min_level": "error"}, 1),
        ({"message_contains": "wheel"}, 1),
        ({"fields": {"speed": 2.0}}, 1),
        ({"fields": {"hard": 1}}, 0),
        ({"fields": {"absent": None}}, 0),
    ],
)
def test_events_are_counted_from_the_start(tmp_path, event_filter, each_frame):
    steps = [frames(200), expect("events", filter=event_filter, op="eq", count=200 * each_frame)]
    assert play(tmp_path, steps, Cart(lambda cart: NOTES)).failure is None


def test_reset_restarts_the_counts_and_restore_does_not(tmp_path):
    def bumps(count):
        return expect("events", filter={"kind": "bump"}, op="eq", count=count)

    steps = [do("snapshot", name="a"), frames(2), do("restore", name="a"), bumps(4), do("reset"), frames(1), bumps(2)]
    report = play(tmp_path, steps, Cart(lambda cart: NOTES))
    assert (report.failure, report.events) == (None, {"bump": 2, "log": 1})


def test_events_wants_one_by_default_and_suggests_a_kind(tmp_path):
    report = play(tmp_path, [frames(1), expect("events", filter={"kind": "bumps"})], Cart(lambda cart: NOTES))
    assert "to be at least 1, found 0" in report.failure.message
    assert 'did you mean "bump"' in report.failure.message


def test_no_errors_quotes_the_first_error_however_long_ago(tmp_path):
    steps = [frames(1), expect("no_errors"), frames(400), expect("no_errors")]
    report = play(tmp_path, steps, Cart(lambda cart: NOTES if cart.frame == 2 else NOTES[:2]))
    assert counts(report) == (1, 1, 0)
    assert "the wheel came off" in report.failure.message


def test_a_hash_is_checked_unless_another_version_pinned_it(tmp_path):
    ours, right, wrong = build_info()["sim_version"], Cart().hash(), "0" * 16
    that = [
        kind("hash", equals=right.upper()),
        kind("hash", equals=right, sim_version=ours),
        kind("hash", equals=wrong),
        kind("hash", equals=wrong, sim_version=ours),
        kind("hash", equals=wrong, sim_version=ours + 1),
    ]
    results = play(tmp_path, [do("assert", that=that)]).steps[0].assertions
    assert [result.status for result in results] == ["passed", "passed", "failed", "failed", "skipped"]


@pytest.fixture
def slowing_cart(monkeypatch):
    """A cart whose n-th frame takes n ms by a made-up wall clock, and half of that by a made-up CPU clock."""
    cart = Cart()
    monkeypatch.setattr(playback, "perf_counter", lambda: cart.frame * (cart.frame + 1) / 2000)
    monkeypatch.setattr(playback, "thread_time", lambda: cart.frame * (cart.frame + 1) / 4000)
    return cart


@pytest.mark.parametrize(
    ("assertion", "status"),
    [
        (kind("frame_time", max_ms=95.5), "passed"),
        (kind("frame_time", max_ms=94.5), "failed"),
        (kind("frame_time", max_ms=7.5, percentile=7), "passed"),
        (kind("frame_time", max_ms=7.5, percentile=7.1), "failed"),
        (kind("frame_budget", p50_ms=50.5, p95_ms=95.5, p99_ms=99.5, worst_ms=100.5), "passed"),
        *[(kind("frame_budget", **{f"p{rank}_ms": rank - 0.5}), "failed") for rank in (50, 95, 99)],
        (kind("frame_budget", p50_ms=60, worst_ms=99.5), "failed"),
        (kind("frame_budget", worst_ms=50.5, clock="cpu"), "passed"),
        (kind("frame_budget", worst_ms=49.5, clock="cpu"), "failed"),
        (kind("frame_budget", p50_ms=74.5, skip_frames=50), "failed"),
        (kind("frame_budget", p50_ms=75.5, skip_frames=50), "passed"),
        (kind("frame_budget", worst_ms=1, skip_frames=70), "failed"),
        (kind("frame_budget", worst_ms=1, skip_frames=71), "skipped"),
        (kind("frame_budget", worst_ms=1, min_frames=101), "skipped"),
        (kind("frame_budget", worst_ms=1, skip_frames=500, min_frames=0), "skipped"),
    ],
)
def test_time_limits_go_by_nearest_rank(tmp_path, slowing_cart, assertion, status):
    report = play(tmp_path, [frames(100), do("assert", that=assertion)], slowing_cart)
    assert report.steps[1].assertion.status == status
    assert (report.passed, report.complete) == (status != "failed", status != "skipped")


def test_a_time_limit_can_be_watched_frame_by_frame(tmp_path, slowing_cart):
    always = do("always", that=kind("frame_budget", p50_ms=10.5, min_frames=5), frames=100)
    report = play(tmp_path, [always], slowing_cart)
    assert (report.frames, report.steps[0].assertion.actual) == (21, {"p50_ms": 11})


def test_the_report_summarises_frame_times(tmp_path, slowing_cart):
    perf = play(tmp_path, [frames(100)], slowing_cart).perf
    assert (perf.mean, perf.p50, perf.p95, perf.p99, perf.max) == (50.5, 50, 95, 99, 100)


def test_frame_time_is_skipped_before_any_frame(tmp_path):
    assert counts(play(tmp_path, [expect("frame_time", max_ms=1)])) == (0, 0, 1)


def test_count_takes_an_id(tmp_path):
    steps = [expect("count", name="#12", op="eq", value=1), expect("count", name="#13", op="eq", value=0)]
    assert play(tmp_path, steps, Cart(entities={"#12": {}})).passed


def test_filters_on_many_entities_each_count_their_own_events(tmp_path):
    ball = {"Body": {}, "Collider": {"shape": "circle", "radius": 0.5}}
    balls = [{"name": f"Z\xf6e{n}", "components": ball | {"Transform": {"position": [2 * n, 1]}}} for n in range(12)]
    floor = {"name": "Floor", "components": {"Collider": {"shape": "box", "size": [99, 1]}}}
    wanted = {f"Zo\u0308e{n}": 1 for n in range(12)} | {"Floor": 12, "#0": 12, "Nobody": 0}
    filters = [({"kind": "collision_begin", "target": name}, count) for name, count in wanted.items()]
    that = [{"kind": "events", "filter": each, "op": "eq", "count": count} for each, count in filters]
    world = World({"version": 1, "entities": [floor, *balls]})
    assert counts(play(tmp_path, [frames(5), {"do": "assert", "that": that}], world)) == (15, 0, 0)
