"""Each kind of file, with the process killed or the disk full halfway through writing it."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

import sparklight as sl
from sparklight import writing
from sparklight.cli import main
from sparklight.window.save_folder import SaveFolder

resource = pytest.importorskip("resource", reason="this platform cannot limit a file's size")

SCENE = {"version": 1, "entities": [{"name": "Ball", "components": {"Body": {}, "Sprite": {}}}]}
STEP, SMALL = {"do": "step", "frames": 40}, {"width": 16, "height": 16}
OUT, REPLAY = "sparklight-out/a", "kept.replay"


def save_game(zoom=20, last=None):
    steps = [
        STEP,
        {"do": "camera", "zoom": zoom},
        {"do": "save_snapshot", "path": "half.snapshot"},
        {"do": "assert", "that": last or {"kind": "frame", "op": "eq", "value": 40}},
    ]
    Path("a.scenario.json").write_text(json.dumps({"version": 1, "name": "a", "scene": SCENE, "steps": steps}))


def in_a_fork(work, file, on_overflow):
    """Once the writing of `file` begins, no file may pass half its size. Gives the exit code, and what was said."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        code = 1
        try:
            os.dup2(writer, 1), os.dup2(writer, 2)
            sys.stdout = sys.stderr = os.fdopen(writer, "w", 1)
            claim, most = writing._claim_temporary, file.stat().st_size // 2

            def claim_and_limit(path):
                if path.name.replace(".unfinished", "") == file.name:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
                return claim(path)

            writing._claim_temporary = claim_and_limit
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(signal.SIGXFSZ, on_overflow)
            work()
            code = 0
        except SystemExit as ending:
            code = ending.code
        finally:
            os._exit(code)
    os.close(writer)
    with os.fdopen(reader) as output:
        said = output.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), said


def check_survival(work, file, named):
    """Returns the exit code with the disk full."""
    before = file.read_bytes()
    for _ in range(2):
        assert in_a_fork(work, file, signal.SIG_DFL)[0] == -signal.SIGXFSZ
        assert file.read_bytes() == before and len(list(Path().rglob(".*.tmp"))) <= 1
    code, said = in_a_fork(work, file, signal.SIG_IGN)
    assert named in said and "File too large" in said and "Traceback" not in said, said
    assert file.read_bytes() == before and not list(Path().rglob(".*.tmp"))
    return code


@pytest.mark.parametrize(
    ("command", "file", "code"),
    [
        ("run a.scenario.json", f"{OUT}/report.json", "E_SCENARIO_IO"),
        ("run a.scenario.json --junit j.xml", "j.xml", "E_SCENARIO_IO"),
        ("run a.scenario.json --html", "sparklight-out/report.html", "E_SCENARIO_IO"),
        ("run a.scenario.json --state-hash-log h.jsonl", "h.jsonl", "E_SCENARIO_IO"),
        ("run a.scenario.json --record", f"{OUT}/run.replay", "E_REPLAY_FILE"),
        (f"replay {REPLAY} --update", REPLAY, "E_REPLAY_FILE"),
        (f"replay {REPLAY} --to-scenario kept.scenario.json", "kept.scenario.json", "E_SCENARIO_IO"),
        (f"replay {REPLAY} --video v.gif --size 16x16", "v.gif", "E_IMAGE_IO"),
        ("shot main.scene.json s.png --size 16x16", "s.png", "E_IMAGE_IO"),
        ("arena abi-header --out bot.h", "bot.h", "E_MATCH_IO"),
        ("arena run --fixture drift --ticks 10 --out m.replay", "m.replay", "E_REPLAY_FILE"),
    ],
)
def test_the_earlier_file_survives(cli, command, file, code):
    save_game()
    Path("main.scene.json").write_text(json.dumps(SCENE))
    with sl.record(world := sl.World.load("main.scene.json"), REPLAY):
        world.step(40)
    assert cli(*command.split()).code == 0
    assert check_survival(lambda: main(command.split()), Path(file), code) == 2


@pytest.mark.parametrize(
    ("flag", "that", "file", "code"),
    [
        ("--json", {"kind": "no_errors"}, f"{OUT}/half.snapshot", "E_SNAPSHOT_FILE"),
        ("--update-goldens", {"kind": "screenshot", "name": "s", **SMALL}, "goldens/a/s.png", "E_SCENARIO_IO"),
        ("--update-hashes", {"kind": "hash", "equals": "0" * 16}, "a.scenario.json", "E_SCENARIO_IO"),
        ("--no-render", {"kind": "frame", "op": "eq", "value": 0}, f"{OUT}/world.json", "E_SCENARIO_IO"),
    ],
)
def test_what_a_scenario_writes_survives(cli, flag, that, file, code):
    save_game(1, that)
    cli("run", "a.scenario.json", flag)
    save_game(4, that)
    assert check_survival(lambda: main(["run", "a.scenario.json", flag]), Path(file), code) != 0


def test_a_save_slot_survives_and_waits_for_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARKLIGHT_SAVES", ".")
    folder, world, synced = SaveFolder("game", print), sl.World(), []
    monkeypatch.setattr(os, "fsync", synced.append)

    def save(value):
        world.save("slot", value)
        world.step()
        folder.store(world.events())

    save(1)
    assert len(synced) == 1
    assert check_survival(lambda: save(2), *folder.folder.iterdir(), "cannot be saved") == 0


def test_a_recording_takes_the_earlier_ones_place_only_when_it_ends(tmp_path):
    file, unfinished, world = tmp_path / "bug.replay", tmp_path / "bug.unfinished.replay", sl.World()
    with sl.record(world, file):
        world.step(5)
    with sl.record(world, file):
        world.step(400)
        assert (sl.Replay(file).last_frame, sl.Replay(unfinished).last_frame) == (5, 305)
        assert str(unfinished) in sl.Replay(file).warnings()[0]
    assert sl.Replay(file).last_frame == 405 and list(tmp_path.iterdir()) == [file]


def test_a_disk_that_fills_with_a_log_of_hashes_is_a_coded_error(cli):
    save_game()
    command = ["run", "a.scenario.json", "--state-hash-log", "h.jsonl"]
    cli(*command)
    before = Path("h.jsonl").read_bytes()

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) - 1,) * 2)
        main(command)

    code, said = in_a_fork(work, Path("h.jsonl"), signal.SIG_IGN)
    assert (code, Path("h.jsonl").read_bytes()) == (2, before) and "E_SCENARIO_IO" in said
    assert not Path(OUT, "state-hashes.jsonl").exists()


def test_a_log_of_hashes_never_replaces_a_scenario(cli):
    save_game()
    result = cli("run", "--state-hash-log", "a.scenario.json", ".")
    assert result.code == 2 and "not a log of hashes" in result.err
    assert json.loads(Path("a.scenario.json").read_text())["name"] == "a"


@pytest.mark.parametrize(("command", "last"), [("new", "game.py"), ("arena new", "match.toml")])
def test_a_killed_new_is_finished_by_running_it_again(cli, command, last):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}

    def die_at_a_file_of_the_game():
        claim = writing._claim_temporary

        def claim_and_die(path):
            claimed = claim(path)
            if path.name == last and "killed" in path.parts:
                os.kill(os.getpid(), signal.SIGKILL)
            return claimed

        writing._claim_temporary = claim_and_die
        main([*command.split(), "killed/game"])

    assert cli(*command.split(), "whole/game").code == 0
    code, _ = in_a_fork(die_at_a_file_of_the_game, Path(__file__), signal.SIG_DFL)
    assert code == -signal.SIGKILL and len(contents("killed")) > 1 and contents("killed") != contents("whole")
    assert cli(*command.split(), "killed/game").code == 0
    assert contents("killed") == contents("whole")
    assert "already has" in cli(*command.split(), "killed/game").err
