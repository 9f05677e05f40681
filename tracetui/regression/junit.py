"""A report as JUnit XML, which CI systems show."""

from collections import Counter
from xml.etree import ElementTree

from tracetui.model import printable
from tracetui.regression.judge.results import Report
from tracetui.text.masking import Masker


def junit_bytes(report: Report, unreadable: list[tuple[str, str]]) -> bytes:
    """A suite for each case and a test for each run. `unreadable` holds paths and causes."""
    root = ElementTree.Element("testsuites", name="tracetui")
    runless = {verdict.case: [verdict] for verdict in report.without_runs()}
    for case, verdicts in report.by_case().items():
        suite = _add(root, "testsuite", name=case)
        files = Counter(verdict.source for verdict in verdicts)
        for verdict in verdicts or runless[case]:
            name = f"{verdict.source} {verdict.dialogue}" if files[verdict.source] > 1 else verdict.source or "no run"
            test = _add(suite, "testcase", classname=case, name=name)
            if not verdict.passed:
                failure = _add(
                    test, "failure", message=verdict.differences[0].message, type=verdict.differences[0].aspect
                )
                failure.text = _legal("\n".join(f"{found.aspect}: {found.message}" for found in verdict.differences))
    left_out = [(run.source, "error" if run.cases else "skipped", run.reason) for run in report.unjudged]
    if left_out := left_out + [(path, "error", cause) for path, cause in unreadable]:
        suite = _add(root, "testsuite", name="not judged")
        for name, outcome, reason in left_out:
            _add(_add(suite, "testcase", classname="not judged", name=name), outcome, message=Masker().text(reason))
    for element in (root, *root):
        for attribute, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})


def _legal(text: str) -> str:
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
