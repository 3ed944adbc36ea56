"""What reaches standard output and standard error, in real processes."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest
from cli.cli_support import environment, python, with_script
from scenario.scenario_support import frames, save_scenario

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes or terminals")

LOUD = """
import atexit, os, sys
atexit.register(os.write, 1, b"at exit\\n")

@sl.system
def shout(world):
    print("printed 雪")
    print("original", file=sys.__stdout__)
    os.write(1, b"descriptor\\n")
    sys.stdout.close()
"""

SLOW = """
import time

@sl.system
def dawdle(world):
    time.sleep(0.11)
    if world.frame == 6:
        print("[red]as typed")
"""


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
def test_standard_output_is_the_report_alone_on_any_console(tmp_path, encoding):
    for name in ("雪1", "雪2"):
        save_scenario(tmp_path, [frames(1)], name, scene=with_script(tmp_path, LOUD))
    result = python(tmp_path, "-m", "sparklight.run", ".", env=environment(PYTHONIOENCODING=encoding))
    assert result.code == 0, result.err
    assert [report["scenario"] for report in result.suite["scenarios"]] == ["雪1", "雪2"]
    assert [result.err.count(word) for word in ("printed", "original", "descriptor", "at exit")] == [2] * 4


@posix_only
def test_readers_that_have_left_change_no_result(tmp_path):
    save_scenario(tmp_path, [frames(2)], scene=with_script(tmp_path, "print('x' * 100_000)"))
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert python(tmp_path, "-m", "sparklight.run", ".", stdout=pipe, stderr=pipe).code == 0


def test_ctrl_c_ends_the_run_without_a_traceback(tmp_path):
    script = "import signal\n@sl.system\ndef stop(world):\n    signal.raise_signal(signal.SIGINT)"
    save_scenario(tmp_path, [frames(5)], scene=with_script(tmp_path, script))
    result = python(tmp_path, "-m", "sparklight.run", ".")
    assert (result.code, result.out, result.err.strip()) == (130, "", "Interrupted.")


def on_a_terminal(folder, *flags):
    ours, theirs = os.openpty()
    command, env = [sys.executable, "-m", "sparklight.run", ".", *flags], environment(TERM="xterm", COLUMNS="100")
    shown = b""
    with subprocess.Popen(command, cwd=folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):  # Linux reports the end as EIO
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


@posix_only
def test_a_terminal_gets_the_json_only_when_asked(tmp_path):
    save_scenario(tmp_path, [frames(1)])
    assert "chain_digest" not in on_a_terminal(tmp_path)
    assert "chain_digest" in on_a_terminal(tmp_path, "--json")


@posix_only
def test_a_long_run_shows_progress_on_a_terminal_only(tmp_path):
    save_scenario(tmp_path, [frames(8)], scene=with_script(tmp_path, SLOW))
    shown = on_a_terminal(tmp_path)
    assert "step 1/1, 7/8 frames" in shown
    assert "[red]as typed" in shown
    assert "7/8" not in python(tmp_path, "-m", "sparklight.run", ".").err
