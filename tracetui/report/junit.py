"""A report as JUnit XML, which CI systems show."""

from collections import Counter
from xml.etree import ElementTree

from tracetui.model import printable
from tracetui.regression.judge.results import Results
from tracetui.text.masking import Masker

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_bytes(results: Results) -> bytes:
    """A suite for each case and a test for each run."""
    root = ElementTree.Element("testsuites", name="tracetui")
    runless = {verdict.case: [verdict] for verdict in results.without_runs()}
    for case, verdicts in results.by_case().items():
        suite = _add(root, "testsuite", name=case)
        files = Counter(verdict.source for verdict in verdicts)
        for verdict in verdicts or runless[case]:
            name = f"{verdict.source} {verdict.dialogue}" if files[verdict.source] > 1 else verdict.source or "no run"
            test = _add(suite, "testcase", classname=case, name=name)
            if not verdict.passed:
                first, tag = verdict.differences[0], "failure" if verdict.outcome == "fail" else "error"
                found = (*verdict.differences, *(verdict.unchecked if tag == "error" else ()))
                failure = _add(test, tag, message=first.message, type=first.aspect)
                failure.text = _legal("\n".join(f"{each.aspect}: {each.message}" for each in found))
                if verdict.hints:
                    _add(test, "system-err").text = _legal("\n".join(map(str, verdict.hints)))
            elif verdict.unchecked:
                _add(test, "system-out").text = _legal("\n".join(each.message for each in verdict.unchecked))
    if results.unjudged:
        suite = _add(root, "testsuite", name="not judged")
        for run in results.unjudged:
            test = _add(suite, "testcase", classname="not judged", name=f"{run.source} {run.dialogue}".strip())
            _add(test, "skipped" if run.state == "skipped" else "error", message=Masker().text(str(run.reason)))
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})


def _legal(text: str) -> str:
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
