"""A suite's report as JUnit XML: a test case for each scenario, and for each file that could not run."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from sparklight.scenario.report import ScenarioReport, SuiteReport
from sparklight.scenario.summary import details, headline, why_incomplete
from sparklight.words import printable_lines


def junit_xml(suite: SuiteReport, here: Path, require_complete: bool) -> bytes:
    """Files under `here` are named from it, so that a test keeps its identity from one checkout to the next."""
    cases = [_case_of(report, here, require_complete) for report in suite.scenarios]
    for error in suite.load_errors:
        cases.append(_case(Path(error.file).name or "scenarios", error.file, 0, here))
        SubElement(cases[-1], "error", type=error.code, message=error.message).text = f"{error.code}: {error.message}"
    totals = {"tests": str(len(cases)), "time": _seconds(sum(report.duration_ms for report in suite.scenarios))}
    for total, tag in (("failures", "failure"), ("errors", "error")):
        totals[total] = _count(cases, tag)
    root = Element("testsuites", totals, name="sparklight")
    SubElement(root, "testsuite", totals, name="sparklight", skipped=_count(cases, "skipped")).extend(cases)
    for element in root.iter():
        element.text = element.text and printable_lines(element.text)
        element.attrib = {name: printable_lines(value) for name, value in element.attrib.items()}
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _case_of(report: ScenarioReport, here: Path, require_complete: bool) -> Element:
    case = _case(report.scenario, report.file, report.duration_ms, here)
    account = "\n".join(details(report))
    if report.failure:
        SubElement(case, "failure", type=report.failure.code, message=report.failure.message).text = account
    elif not report.complete and require_complete:
        SubElement(case, "failure", type="incomplete", message=why_incomplete(report)).text = account
    elif not report.complete:
        SubElement(case, "skipped", message=why_incomplete(report)).text = account
    lines = [headline(report), *([account] if account and not len(case) else [])]
    lines += [f"[[ATTACHMENT|{_named_from(here, path)}]]" for path in report.artifacts]
    SubElement(case, "system-out").text = "\n".join(lines)
    return case


def _case(name: str, file: str, milliseconds: float, here: Path) -> Element:
    folder = _named_from(here, Path(file).parent).strip("/").replace("/", ".")
    group = "scenarios" if folder in ("", ".") else folder
    return Element("testcase", name=name, classname=group, file=_named_from(here, file), time=_seconds(milliseconds))


def _named_from(here: Path, file: str | Path) -> str:
    path = Path(file)
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def _count(cases: list[Element], tag: str) -> str:
    return str(sum(case.find(tag) is not None for case in cases))


def _seconds(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.3f}"
