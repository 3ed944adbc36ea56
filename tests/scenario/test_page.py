"""The page of `run --html`, as Chromium shows it."""

import base64
import io
import shutil

import chromium
import pytest
from cli.cli_support import python, with_script
from PIL import Image
from scenario.scenario_support import do, expect, frames, save_scenario

import sparklight as sl
from sparklight.scenario.page import pictures, tables

HOSTILE = '</td></pre><script>window.ran=1</script><img src=x onerror="window.ran=1"> &amp; \' <!-- ]]>'
RED, BLUE = (255, 0, 0), (0, 0, 255)
LOGS = [do("log", message=f"line {number}") for number in range(60)]
SLOW_AT_700 = "import time\n@sl.system\ndef stall(world):\n    time.sleep(0.05 * (world.frame == 700))"


@pytest.fixture(scope="module")
def browser():
    with chromium.started() as tab:
        yield tab


def save_golden(folder, scenario, size, colour):
    (folder / "goldens" / scenario).mkdir(parents=True)
    Image.new("RGB", size, colour).save(folder / "goldens" / scenario / "view.png")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Written by workers, and then moved away from all that it was made from."""
    folder, blue = tmp_path_factory.mktemp("game"), {"version": 1, "background": "#0000ff"}
    shot = expect("screenshot", name="view", width=64, height=36)
    save_scenario(folder, [*LOGS, frames(1000), shot], "a-passes", scene=with_script(folder, SLOW_AT_700) | blue)
    save_scenario(folder, [expect("frame_time", max_ms=1)], "b-skips")
    save_scenario(folder, [frames(3), shot, frames(1)], "c-differs", scene=blue)
    talk = [do("log", message=f"{HOSTILE}\x00"), do("emit", kind=HOSTILE, fields={HOSTILE: HOSTILE}), frames(1)]
    save_scenario(folder, [*talk, expect("world", path="/frame", op="eq", value=HOSTILE)], "d-talks")
    save_scenario(folder, [shot], "e-resized", scene=blue)
    save_scenario(folder, [], "f-broken", stem="f & <b>", **{HOSTILE: 1})
    for name, size, colour in (("a-passes", (64, 36), BLUE), ("c-differs", (64, 36), RED), ("e-resized", (8, 8), RED)):
        save_golden(folder, name, size, colour)
    done = python(folder, "-m", "sparklight", "run", ".", "--html", "--jobs", "1")
    assert done.code == 2 and "Report: sparklight-out/report.html" in done.err
    moved = (folder / "sparklight-out/report.html").rename(tmp_path_factory.mktemp("elsewhere") / "report.html")
    shutil.rmtree(folder)
    return moved


@pytest.fixture
def tab(browser, page):
    browser.open(page)
    return browser


def card(number):
    return f"main > details:nth-child({number})"


def test_failures_come_first_and_open(tab):
    assert tab.each("h1") == ["1 could not run, 3 failed, 1 incomplete, 1 passed"]
    names = ["f & <b>.scenario.json", "c-differs", "d-talks", "e-resized", "b-skips", "a-passes"]
    assert tab.each("h2") == names
    assert tab.each("main > details", "it.open") == [True] * 4 + [False] * 2


def test_it_needs_nothing_else_and_logs_no_error(tab, page):
    assert tab.each("img", "it.naturalWidth") == [64, 64, 64, 640, 8, 64, 64]
    asked = {each["request"]["url"] for each in tab.heard("Network.requestWillBeSent")}
    assert {url for url in asked if not url.startswith("data:")} == {page.as_uri()}
    assert tab.heard("Log.entryAdded") == tab.heard("Runtime.exceptionThrown") == []


def test_a_games_text_stays_text(tab):
    assert tab.value("[window.ran, document.scripts.length]") == [None, 1]
    assert tab.each(f"{card(3)} .counts li") == [f"{HOSTILE} 1", "log 1"]
    assert f"{HOSTILE}\\x00 " in tab.each(f"{card(3)} .events td")
    assert tab.each(f"{card(1)} pre, {card(3)} pre", "it.textContent.includes('<script>window.ran=1')") == [True, True]


def test_dragging_the_slider_uncovers_the_golden_or_the_capture(tab):
    [(left, top, width)] = tab.each(
        ".slider", "(it.scrollIntoView(), (it = it.getBoundingClientRect()), [it.x, it.y, it.width])"
    )

    def colours():
        picture = Image.open(io.BytesIO(base64.b64decode(tab.call("Page.captureScreenshot")["data"]))).convert("RGB")
        return [picture.getpixel((int(left + width * share), int(top + 20))) for share in (0.1, 0.4, 0.6, 0.9)]

    assert colours() == [RED, RED, BLUE, BLUE]
    tab.drag((left + width / 2, top + 50), (left + width * 0.75, top + 50))
    assert colours() == [RED, RED, RED, BLUE]
    assert "2,304 differing" in tab.each(f"{card(2)} figcaption")[1]


def test_steps_show_what_ran_and_what_did_not(tab):
    first, failed, rest = tab.each(f"{card(2)} .steps tbody tr", "[it.className, it.textContent]")
    assert first == ["passed", "✓03step frames=3"]
    assert failed[0] == "failed" and "the picture differs" in failed[1]
    assert rest == ["note", "1 later step did not run"]


def test_the_plot_shows_a_slow_frame_where_it_was(tab):
    tab.each(card(6), "it.open = true")
    reaches_top = "[700.5, 1010].map(frame => it.isPointInFill(new DOMPoint(70 + 0.905 * frame, 12)))"
    assert tab.each(f"{card(6)} .plot .worst", reaches_top) == [[True, False]]
    assert "over 1,000 frames" in tab.each(f"{card(6)} .plot + figcaption")[0]


def test_a_pass_lists_its_last_events(tab):
    lines = tab.each(f"{card(6)} .events td:last-child", "it.textContent.trim()")
    assert lines == [f"line {number}" for number in range(59, 9, -1)]


def test_typing_filters_by_name(tab):
    tab.each("header input", "it.focus()")
    tab.call("Input.insertText", text="TALK")
    assert tab.each("h2", "it.checkVisibility()") == [False, False, True, False, False, False]


def test_a_long_scenario_keeps_its_failure_and_a_full_page_names_the_pictures_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_BYTES", 10)
    steps = [frames(1)] * 500 + [expect("frame", op="eq", value=-1)] + [frames(1)] * 500
    sl.run_file(save_scenario(tmp_path, steps), out=tmp_path / "out", html=True, keep_going=True)
    text = (tmp_path / "out/report.html").read_text("utf-8")
    assert text.count('<td class="mark"') == tables.MAX_STEPS and text.count('<tr class="failed"') == 1
    assert "steps left out" in text and "The page is full" in text and "<img" not in text


def test_a_replay_has_a_plot_and_events_too(tmp_path):
    sl.run_file(save_scenario(tmp_path, [*LOGS, frames(7)]), out=tmp_path / "first", record=True)
    assert sl.run_suite(tmp_path / "first", out=tmp_path / "out", html=True).passed
    text = (tmp_path / "out/report.html").read_text("utf-8")
    assert "over 7 frames" in text and "<td>0</td><td>log</td>" in text and "line 59" in text and "line 9 " not in text


def test_a_page_that_cannot_be_written_is_an_error_beside_the_results(tmp_path):
    (tmp_path / "out/report.html").mkdir(parents=True)
    suite = sl.run_suite(save_scenario(tmp_path, [frames(1)]), out=tmp_path / "out", html=True)
    assert (suite.exit_code, suite.total, suite.passed) == (2, 1, False)
    assert [error.code for error in suite.load_errors] == ["E_SCENARIO_IO"]
