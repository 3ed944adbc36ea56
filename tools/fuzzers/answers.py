"""The release gate's answer files."""

from random import Random

import sparklight as sl
from fuzzers.mutations import as_saved, changed_text, how_many
from fuzzers.reader import Reader
from sparklight.harness.gate.answers import CLEAN, PASSED, Answer, Check
from sparklight.harness.gate.verdict import Verdict, judge

COMMIT = "3f0c9a7be1d24c6a8e5b7d90123456789abcdef0"
WORDS = ["dirty", "failed", "skipped", "arm64", "\ufeff", "\r", "\t", "\u2028", "\x85"]


class Answers(Reader):
    file_name = "fuzzed.answer"

    def make(self, dice: Random) -> bytes:
        checks, hashes = [Check("one", PASSED), Check("two", PASSED, "at last")], [f"one {'9b' * 32}"]
        text = "".join(str(Answer(COMMIT, CLEAN, [], each, ["a note"], checks, hashes)) for each in ("x86_64", "s390x"))
        for _ in range(how_many(dice)):
            text = changed_text(dice, text, WORDS)
        return as_saved(dice, text)

    def use(self) -> None:
        (manifest := self.folder / "manifest.txt").write_text("one\ntwo\n")
        judgement = judge(COMMIT, manifest, [self.file])
        judge(COMMIT, self.file, [self.file])  # The manifest has a reader too.
        if judgement.verdict == Verdict.SKIPPED:
            raise sl.SparklightError("E_BAD_VALUE", judgement.summary)
