"""Judges answers against a commit and a manifest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from sparklight.errors import SparklightError
from sparklight.harness.gate.answers import CLEAN, DIRTY, PASSED, Answer, Unusable, read_answers
from sparklight.reading import read_lines
from sparklight.words import counted

_HASH = re.compile(r"\S+\s+[0-9a-f]{16,}")
_MOST_SHOWN = 8


class Verdict(IntEnum):
    """Each value is the exit code."""

    PASS = 0
    FAIL = 1
    SKIPPED = 3


class Judgement(NamedTuple):
    verdict: Verdict
    summary: str
    reasons: Sequence[str] = ()


class Evidence(NamedTuple):
    """`answers` are the usable ones, by place. They are `is_whole` if no other was given."""

    commit: str
    manifest: list[str]
    answers: dict[str, Answer]
    is_whole: bool


def judge(commit: str, manifest: Path, paths: Iterable[Path]) -> Judgement:
    """A defect in a usable answer fails the gate whatever else is missing, since no further answer could mend it."""
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", commit.strip()):
        message = f'the commit must be 7 to 64 hex digits, as `git rev-parse HEAD` prints, and not "{commit}"'
        raise SparklightError("E_BAD_VALUE", message)
    names = read_manifest(manifest)
    found = [each for path in paths for each in read_answers(path)]
    answers = {place: each for place, each in found if isinstance(each, Answer)}
    gaps = [f"{place}: no evidence: {each.reason}" for place, each in found if isinstance(each, Unusable)]
    if not answers:
        return Judgement(Verdict.SKIPPED, "there is no usable answer", gaps)
    evidence = Evidence(commit.strip().lower(), names, answers, not gaps)
    if defects := [line for rule in RULES for line in rule(evidence)]:
        return Judgement(Verdict.FAIL, counted(len(defects), "defect"), defects + gaps)
    if gaps:
        return Judgement(Verdict.SKIPPED, f"{len(gaps)} of {len(found)} answers cannot be used", gaps)
    first = next(iter(answers.values()))
    agreed = f"{', '.join(_architectures(evidence))} agree at {first.commit}"
    return Judgement(Verdict.PASS, f"{agreed} (checks: {len(names)}, hash lines: {len(first.hashes)})")


def read_manifest(path: Path) -> list[str]:
    names = (unicodedata.normalize("NFC", line).partition("#")[0].strip() for _, line in read_lines(path))
    return list(dict.fromkeys(filter(None, names)))


def _commit(evidence: Evidence) -> Iterator[str]:
    commits = set()
    for place, answer in evidence.answers.items():
        if answer.commit.startswith(evidence.commit):
            commits.add(answer.commit)
        else:
            yield f"{place}: its commit is {answer.commit or 'not given'}, and not {evidence.commit}"
    if len(commits) > 1:
        yield f"the answers are of different commits: {_some(sorted(commits))}"


def _tree(evidence: Evidence) -> Iterator[str]:
    for place, answer in evidence.answers.items():
        if answer.dirty or answer.tree == DIRTY:
            yield f"{place}: the tree was dirty: {_some(answer.dirty) or 'no file is named'}"
        elif answer.tree != CLEAN:
            yield f"{place}: the tree is not known to have been clean"


def _two_architectures(evidence: Evidence) -> Iterator[str]:
    # An answer that cannot be used may have been the second architecture's.
    if evidence.is_whole and len(found := _architectures(evidence)) < 2:
        yield f"two architectures are needed, and every answer is from {found[0]}"


def _listed_checks_passed(evidence: Evidence) -> Iterator[str]:
    listed = set(evidence.manifest)
    for place, answer in evidence.answers.items():
        for name, status, reason in answer.checks:
            if name in listed and status != PASSED:
                yield f"{place}: check {name} {status or 'has no status'}" + (f": {reason}" if reason else "")


def _listed_checks_present(evidence: Evidence) -> Iterator[str]:
    if not evidence.manifest:
        yield "the manifest lists no check; `sparklight gate run --list` prints their names"
    for place, answer in evidence.answers.items():
        present = {check.name for check in answer.checks}
        if absent := [name for name in evidence.manifest if name not in present]:
            yield f"{place}: listed in the manifest, but absent: {_some(absent)}"


def _no_other_checks(evidence: Evidence) -> Iterator[str]:
    listed = set(evidence.manifest)
    for place, answer in evidence.answers.items():
        if others := [check.name for check in answer.checks if check.name not in listed]:
            yield f"{place}: not listed in the manifest: {_some(others)}"


def _hashes_present(evidence: Evidence) -> Iterator[str]:
    for place, answer in evidence.answers.items():
        if not answer.hashes:
            yield f"{place}: it has no hash lines, so there is nothing to compare"
        if bad := [line for line in answer.hashes if not _HASH.fullmatch(line)]:
            yield f"{place}: hash lines that hold no hash: {_some(bad)}"


def _hashes_equal(evidence: Evidence) -> Iterator[str]:
    (first_place, first), *others = evidence.answers.items()
    for place, answer in others:
        if answer.hashes != first.hashes:
            ours, theirs = Counter(first.hashes), Counter(answer.hashes)
            labels = dict.fromkeys(line.partition(" ")[0] for line in (ours - theirs) + (theirs - ours))
            yield f"{place}: hash lines differ from those of {first_place}: {_some(list(labels)) or 'in their order'}"


RULES = [
    _commit,
    _tree,
    _two_architectures,
    _listed_checks_passed,
    _listed_checks_present,
    _no_other_checks,
    _hashes_present,
    _hashes_equal,
]


def _architectures(evidence: Evidence) -> list[str]:
    return sorted({answer.architecture for answer in evidence.answers.values()})


def _some(items: Sequence[str]) -> str:
    more = len(items) - _MOST_SHOWN
    return ", ".join(items[:_MOST_SHOWN]) + (f" and {more} more" if more > 0 else "")
