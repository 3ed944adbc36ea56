"""The fuzzers must get past the seals, and must notice a fault. `tools/dev.py fuzz-readers` runs them at length."""

import sys
import tempfile
from pathlib import Path
from random import Random

import pytest

import sparklight
from crosscheck import strict_memory
from crosscheck.host import ROOT
from crosscheck.target import python_with
from fuzzers.reader import own_fault
from sparklight.world import snapshots
from sparklight.world.guard import coded_errors

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fuzzers run on Linux")
worker = pytest.importorskip("fuzzers.worker")
campaign = pytest.importorskip("fuzzers.campaign")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.filterwarnings("ignore::sparklight.SparklightWarning")
@pytest.mark.parametrize("name", worker.READERS)
def test_a_changed_input_is_soon_accepted_and_none_is_a_finding(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))  # The bridge may write there.
    reader = worker.reader_for(name, folder)
    inputs = [reader.make(Random(seed)) for seed in range(40)]  # All of them, since there are many ways to make one.
    outcomes = (worker.outcome_of(reader, each) for each in inputs)
    assert next(each for each in outcomes if each != worker.REFUSED) == worker.ACCEPTED


@pytest.mark.parametrize(("fault", "kind"), [("ctypes.string_at(1)", "a crash"), ("all(iter(lambda: 1, 0))", "a hang")])
def test_a_fault_that_ends_the_process_is_saved_with_its_input(fault, kind, folder, tmp_path):
    planted = f"""
import ctypes, json, sys
from fuzzers import answers, worker
answers.judge = lambda *_: {fault}
worker.work(worker.Job(*json.loads(sys.argv[-1])))
"""
    python = python_with(Path(sparklight.__file__).parents[1])._replace(command=(sys.executable, "-c", planted))
    job = worker.Job("answers", "", seed=7, first=0, seconds=0, patience=0.2, again=None, is_planted=False)
    [(found, file)] = campaign.fuzz(python, job, tmp_path).findings.items()
    assert found.startswith(kind)
    assert file.read_bytes() == worker.reader_for("answers", folder).make(Random("7 0"))


def test_an_exception_of_the_engine_is_a_finding_even_under_a_code():
    with pytest.raises(sparklight.SparklightError, match="E_SCRIPT") as caught, coded_errors():
        snapshots.take(None)
    assert isinstance(own_fault(caught.value), AttributeError)


@pytest.mark.parametrize("file", strict_memory.EDITS)
def test_the_edits_of_the_address_build_still_apply(file):
    source = (ROOT / file).read_text("utf-8")
    assert strict_memory.EDITS[file](source) != source
