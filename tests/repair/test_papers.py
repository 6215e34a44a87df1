import re
from pathlib import Path

import pytest

from symvet.argument import referee
from symvet.check.document import check_document
from symvet.document.steps import document_steps
from symvet.document.tree import walk
from symvet.read.source import read_document, shipped
from symvet.repair import with_repairs
from symvet.repair.latex.patches import skeleton
from symvet.write.diff import difference
from symvet.write.phrases import as_text
from symvet.write.repairs import repair_notes

pytestmark = pytest.mark.slow


def test_the_cases_get_the_repairs_that_their_comments_describe(shared):
    described = 0
    for path in sorted((shared / "latex" / "cases").iterdir()):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if found := re.match(r"% repair: (.*\))", line):
                report = with_repairs(check_document(read_document(path)))
                refuted = [result for result in report.results if result.verdict == "refuted"]
                assert {result.blamed.line for result in refuted} == {number + 1}
                assert all(found[1] in result.suggestions[0] for result in refuted)
                described += 1
    assert described


def test_the_publishers_text_of_the_landes_appendix(shared, tmp_path, monkeypatch, applied):
    model = shipped()["landes2020"] / "appendix.symvet"
    monkeypatch.chdir(tmp_path)
    Path("appendix.md").write_bytes((shared / "landes2020" / "appendix.md").read_bytes())
    memory = {}
    report = referee(read_document("appendix.md", model), timeout=60, memory=memory)
    refuted = [result for result in report.results if result.verdict == "refuted"]
    assert [result.blamed.line for result in refuted] == [86, 150, 150, 150, 205, 213, 233, 233, 244]
    notes = [as_text(repair_notes(result)[0]) for result in refuted]
    assert notes[1] == (
        r"the step holds if, in the first factor of the fourth product, P({\bar{c}}|{\bar{h}}) and P(c|{\bar{h}}) "
        r"are P({\bar{c}}|h) and P(c|h)"
    )
    assert notes[6] == (
        r"both steps hold if, in the definition of \alpha_{0,1}, P({\bar{c}}_2|{\bar{h}}) is P(c_2|{\bar{h}})"
    )
    assert difference([report]).omissions == ()
    assert applied(report, "appendix.md", model=model, memory=memory) == {"proved", "assumed", "unread"}


def test_the_recorded_corrections_are_found_from_the_printed_forms(checked_landes):
    document = checked_landes.printed.document
    report = with_repairs(checked_landes.printed, timeout=120, memory=dict(checked_landes.memory))
    refuted = [result for result in report.results if result.verdict == "refuted"]
    corrected = {step.id: step.resolved() for step in document_steps(document)}
    assert len(refuted) == 9
    for result in refuted:
        forms = set(walk(skeleton(corrected[result.step.id].claim)))
        assert skeleton(with_corrections(result.repairs[0])) in forms, result.step.id


def with_corrections(repair):
    """The repaired line, with the earlier repairs made to its definitions."""
    definitions = {r.definition: r.definition.rebuilt(r.after) for r in repair.given if r.definition is not None}
    return repair.after.xreplace(definitions)
