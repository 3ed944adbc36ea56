"""Runs every rule over files and folders."""

import ast
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.harness.lint import reach
from sparklight.harness.lint.functions import check_functions
from sparklight.harness.lint.inference import Inference
from sparklight.harness.lint.order import check_order
from sparklight.harness.lint.rules import ADVICE, CAUSES, Breach
from sparklight.harness.lint.scopes import Module, Scope
from sparklight.harness.lint.sources import python_files
from sparklight.harness.lint.state import StateCheck


@dataclass(frozen=True)
class Finding:
    """`function` is the qualified name of the function or class around it, or None at the top of a module."""

    file: str
    line: int
    column: int
    rule: str
    message: str
    advice: str
    function: str | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.rule}: {self.message} {self.advice}"


@dataclass(frozen=True)
class LoadError:
    file: str
    code: str
    message: str


@dataclass
class LintReport:
    files: int = 0
    silenced: int = 0
    findings: list[Finding] = field(default_factory=list)
    load_errors: list[LoadError] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 2 if self.load_errors else 1 if self.findings else 0


def lint_paths(paths: str | Path | Iterable[str | Path]) -> LintReport:
    """Checks files and folders. One that cannot be checked becomes a load error, and the others are still checked."""
    report, code = LintReport(), Inference()
    modules: dict[Module, None] = {}
    given = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    for path in [file for each in given for file in _files(str(each), report)]:
        try:
            modules[code.load(path)] = None
        except SparklightError as error:
            report.load_errors.append(LoadError(str(path), error.code, error.message))
    report.files = len(modules)
    state = StateCheck(code, reach.reached(code, [each for module in modules for each in reach.systems(code, module)]))
    for module in modules:
        findings, silenced = _check(code, state, (node for scope in module.scopes for node in scope.nodes))
        report.findings += findings
        report.silenced += silenced
    return report


def lint_function(file: str | Path, name: str) -> list[Finding]:
    """What could make this function, run as a system, differ between runs. `name` is its `__qualname__` or `__name__`.

    Its own findings come first, then those in what it calls, in any of the game's files, and then those in the values
    that it reads from the top of a module. Raises `E_SCRIPT` if the file cannot be read or has no such function.
    """
    code = Inference()
    defined = [scope for scope in code.load(Path(str(file))).scopes if scope.is_function]
    named = [scope for scope in defined if scope.qualified_name == name]
    named = named or [scope for scope in defined if getattr(scope.node, "name", "<lambda>") == name]
    if not named:
        raise SparklightError("E_SCRIPT", f'{file} has no function called "{name}"')
    reached = reach.reached(code, named)
    state = StateCheck(code, reached)
    groups: dict[Scope, list[ast.AST]] = {}
    for scope in reached:
        groups.setdefault(scope.statement_scope(), []).extend(scope.nodes)
    every_group = [*groups.values(), reach.nodes_behind(code, reached)]
    return list(dict.fromkeys(finding for nodes in every_group for finding in _check(code, state, nodes)[0]))


def _check(code: Inference, state: StateCheck, nodes: Iterable[ast.AST]) -> tuple[list[Finding], int]:
    """The findings in order, and how many more were silenced."""
    findings, silenced = set[Finding](), set[Finding]()
    for node in nodes:
        for breach in (*check_functions(code, node), *check_order(code, node), *state.check(node)):
            scope = code.places[breach.node].scope
            is_silenced = any(scope.module.source.silences(breach.rule, line) for line in _lines(code, breach.node))
            (silenced if is_silenced else findings).add(_finding(scope, breach))
    return sorted(findings, key=attrgetter("file", "line", "column", "rule", "message")), len(silenced)


def _files(text: str, report: LintReport) -> list[Path]:
    def refuse(file: str, message: str) -> None:
        report.load_errors.append(LoadError(file, "E_SCRIPT", message))

    path = Path(text) if os.path.lexists(text) else resolve(Path(), text)
    if not os.path.lexists(path):
        refuse(text, f"cannot read {text}: there is no such file or folder")
        return []
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look
        return [path]
    found = python_files(path, lambda error: refuse(error.filename, f"cannot read {error.filename}: {error.strerror}"))
    if not found:
        refuse(text, f"there is no Python file in {text}")
    return found


def _lines(code: Inference, node: ast.expr | ast.stmt) -> Iterator[int]:
    """Where a comment silences a finding: on its first or last line, or on those of its statement."""
    yield from (node.lineno, node.end_lineno or 0)
    statement: ast.AST = node
    while not isinstance(statement, ast.stmt):
        statement = code.parent(statement)
    yield statement.lineno
    if not hasattr(statement, "body") and not isinstance(statement, ast.Match):
        yield statement.end_lineno or 0


def _finding(scope: Scope, breach: Breach) -> Finding:
    node, rule, module = breach.node, breach.rule, scope.module
    place = str(module.path), node.lineno, module.source.column(node)
    message = f"{breach.subject} {breach.cause or CAUSES[rule]}."
    return Finding(*place, rule, message, breach.advice or ADVICE[rule], scope.qualified_name)
