"""The files that tell of a whole run: JUnit XML and the HTML page."""

import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.scenario.options import Options
from sparklight.scenario.report import LoadError, SuiteReport
from sparklight.writing import write_atomic


def check_suite_files(options: Options) -> None:
    """Fails before a long run. In `run --junit a.scenario.json b.scenario.json` the first must not be lost."""
    if options.junit:
        _check(options.junit, ".xml", b"<?xml", "XML")
    if options.state_hash_log:
        _check(options.state_hash_log, ".jsonl", b'{"scenario":', "a log of hashes")


def _check(file: Path, suffix: str, start: bytes, kind: str) -> None:
    with _writing(file):
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(file.lstat().st_mode):  # Such as /dev/stdout, which cannot be replaced.
                raise OSError("it is not a plain file")
            with file.open("rb") as stream:
                if file.suffix.lower() != suffix and stream.read(len(start)) not in (b"", start):
                    raise OSError(f"it holds something that is not {kind}")
        file.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=file.parent).close()


def write_suite_files(suite: SuiteReport, options: Options) -> list[LoadError]:
    """Writes those that the options ask for. What cannot be written joins the suite's errors, and is returned."""
    known = len(suite.load_errors)
    if options.html and all(error.file != str(options.out) for error in suite.load_errors):
        from sparklight.scenario.page import html_page

        _write(options.page, html_page(suite, options), suite)
    if options.junit:
        from sparklight.scenario.junit import junit_xml

        _write(options.junit, junit_xml(suite, options.here, options.require_complete), suite)
    return suite.load_errors[known:]


def _write(file: Path, data: bytes, suite: SuiteReport) -> None:
    try:
        with _writing(file):
            write_atomic(file, data)
    except SparklightError as error:
        suite.passed = False
        suite.load_errors.append(LoadError(str(file), error.code, error.message))


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SparklightError("E_SCENARIO_IO", f"cannot write the report {file}: {cause}") from error
