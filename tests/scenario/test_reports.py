import json
import tracemalloc

import pytest
from blake3 import blake3
from PIL import Image
from scenario.scenario_support import Cart, Note, at, do, expect, frames, play

from sparklight.errors import SparklightError
from sparklight.scenario import playback
from sparklight.scenario.options import Listener
from sparklight.scenario.report import to_json

WRONG = expect("frame", op="lt", value=0)


def test_the_file_holds_the_report(tmp_path):
    report = play(tmp_path, [frames(2), do("assert", that=at("/x", "eq", 1))])
    saved = json.loads((tmp_path / "out/trial/report.json").read_bytes())
    assert saved == json.loads(to_json(report))
    message = "expected /x to be 1, found 0"
    assert saved["failure"] == {"code": "E_ASSERT_FAILED", "message": message, "path": "/steps/1"}
    assert saved["steps"][0] == {"index": 0, "do": "step", "ok": True, "frame": 2}
    assert saved["steps"][1]["error"] == saved["failure"]
    assert [saved["steps"][1]["assertion"][key] for key in ("status", "expected", "actual")] == ["failed", 1, 0]


def test_the_chain_digest_is_of_every_frames_hash_in_order(tmp_path):
    twin, chain = Cart(), blake3()
    for _ in range(2):
        twin.reset()
        for _ in range(3):
            twin.step()
            chain.update(bytes.fromhex(twin.hash())[::-1])
    report = play(tmp_path, [frames(3), do("reset"), do("always", that=at("/x", "exists"), frames=3)])
    assert (report.chain_digest, report.hash) == (chain.hexdigest(), twin.hash())


def test_a_failure_leaves_evidence_and_the_next_run_removes_only_that(tmp_path):
    folder = tmp_path / "out/trial"
    report = play(tmp_path, [frames(520), WRONG], Cart(lambda cart: [Note(message=str(cart.frame))]))
    assert report.artifacts == [str(folder / name) for name in ("world.json", "events.jsonl", "failure-frame.png")]
    assert json.loads((folder / "world.json").read_bytes())["frame"] == 520
    lines = (folder / "events.jsonl").read_text().splitlines()
    assert [int(json.loads(line)["message"]) for line in lines] == list(range(21, 521))
    with Image.open(folder / "failure-frame.png") as picture:
        assert picture.size == (640, 360)

    (folder / "my notes.txt").touch()
    play(tmp_path, [frames(1)])
    assert sorted(path.name for path in folder.iterdir()) == ["my notes.txt", "report.json"]


def test_evidence_that_cannot_be_made_does_not_hide_the_failure(tmp_path):
    cart = Cart()
    cart.dump = lambda: 1 / 0
    report = play(tmp_path, [WRONG], cart, render=False)
    assert report.failure.code == "E_ASSERT_FAILED"
    assert report.artifacts == [str(tmp_path / "out/trial/events.jsonl")]
    assert report.warnings[0].startswith("world.json was not written")


def test_a_pass_without_a_report_writes_nothing(tmp_path):
    assert play(tmp_path, [frames(1)], write_report=False).passed
    assert not (tmp_path / "out").exists()


def test_an_output_folder_that_is_a_file_is_a_coded_error(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(SparklightError, match=r"E_SCENARIO_IO.*a file is in its way"):
        play(tmp_path, [])


def test_reports_are_strict_json_whatever_a_game_holds():
    data = to_json({"speed": [float("nan"), float("-inf")], "file": "caf\udce9 é", "odd": Ellipsis})
    assert json.loads(data.decode()) == {"speed": ["NaN", "-Infinity"], "file": "caf\udce9 é", "odd": "Ellipsis"}


def test_memory_grows_by_a_few_numbers_a_frame_however_many_events(tmp_path):
    sizes = {}

    def noisy(cart):
        if cart.frame in (200, 1200):
            sizes[cart.frame] = tracemalloc.get_traced_memory()[0]
        return [Note(message=f"{cart.frame} {index}") for index in range(10)]

    tracemalloc.start()
    try:
        assert play(tmp_path, [frames(1200), expect("events", filter={}, count=12_000)], Cart(noisy)).passed
    finally:
        tracemalloc.stop()
    assert (sizes[1200] - sizes[200]) / 1000 < 40


def test_progress_counts_the_frames_that_may_still_come(tmp_path, monkeypatch):
    cart, listener, positions = Cart(), Listener(), []
    listener.running = positions.append
    monkeypatch.setattr(playback, "perf_counter", lambda: float(cart.frame))
    steps = [do("until", that=at("/frame", "eq", 1), max_frames=50), do("press", action="push", frames=2)]
    play(tmp_path, steps, cart, listener)
    assert [(each.step, each.frames, each.most_frames) for each in positions] == [(0, 1, 52), (1, 2, 3), (1, 3, 3)]
