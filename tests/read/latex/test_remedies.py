"""Two readings, and one finding for one cause. Each directive that a finding prints is tried out."""

import json

import pytest

from symvet.argument import referee
from symvet.document.errors import InputError
from symvet.results.result import exit_status
from symvet.write.coverage import coverage
from symvet.write.findings import findings
from symvet.write.github import workflow_lines
from symvet.write.reading import reading_lines
from symvet.write.record import dumps, reports_record
from symvet.write.remedies import directives
from symvet.write.terminal import Terminal

ROWS = r"""% symvet: regular
\begin{align}
P(e|h) &> P(e|\bar h) \\
P(e|h) &> P(e) \\
P(h|e) &> P(h)
\end{align}
"""
LACKING = {
    "rows": ROWS,
    "rows on one line": ROWS.replace("\\\\\n", "\\\\ "),
    "independence": "% symvet: regular\nHence \\[ P(a, b|h) = P(a|h) P(b|h) \\]",
    "in a chain": "% symvet: regular\n\\[ P(a, b|h) = P(a|h) P(b|a, h) = P(a|h) P(b|h) \\]",
    "both values": "% symvet: regular\nHence \\[ P(e|h) = P(e|c) P(c|h) + P(e|\\bar c) P(\\bar c|h) \\]",
    "spelt events": r"Hence \[ P(\hat a \wedge \tilde b) = P(\hat a) P(\tilde b) \]",
    "three events": r"Hence \[ P(a, b, c) = P(a) P(b) P(c) \]",
    "prose": "The rates satisfy $0 < p < 1$ and $q > 0$. Hence\n\\[ p^2 q < p q \\]",
    "undefined": r"\[ \frac{\hat x^2}{\hat x} = \hat x \]",
    "irregular": r"\[ P(h|e) P(e) = P(e, h) \]",
    "a condition": "The shares satisfy\n\\[ x + y = 1. \\]\nThen\n\\[ x^2 - y^2 = x - y. \\]",
    "second on its line": "Here $b^2 > 1$ and $x + y = 1$, so\n\\[ x^2 - y^2 = x - y. \\]",
    "values": "\\[ P(h) = 0.3, \\quad P(e|h) = 0.8 \\]\n\\[ P(e, h) = 0.24 \\]",
    "new names": "\\[ Y = C + G \\]\n\\[ Y - G = C \\]",
}


@pytest.fixture
def checked(read):
    return lambda *arguments: referee(read(*arguments), jobs=1)


def verdicts(report):
    return [result.verdict for result in report.results]


def shown(report):
    return "\n".join(Terminal().report(report, "paper"))


@pytest.mark.parametrize(
    ("written", "verdict"),
    [
        (r"a / b \times c = \frac{a c}{b}", "unread"),
        (r"a / b \times c = \frac{a}{b c}", "unread"),
        (r"1 / 2b = \frac{1}{2b}", "unread"),
        (r"\log a b = \log a + \log b", "unread"),
        (r"a / b \times c > 0", "proved"),
        (r"a / b \times c < 0", "refuted"),
        (r"(a / b) \times c = \frac{a c}{b}", "proved"),
        (r"a / b \times c > 0 \iff a / b \times c = \frac{a c}{b}", "unread"),
    ],
)
def test_a_verdict_stands_only_in_both_readings(checked, written, verdict):
    report = checked(f"% symvet: assume a > 0 and b > 0 and c > 0\n\\[ {written} \\]", "claim all")
    (result,) = report.results
    assert result.verdict == verdict
    assert ("ambiguous, add brackets" in result.reason) == (verdict == "unread")
    assert ("1 unread" in coverage(report)[0]) == (verdict == "unread")


def test_a_line_is_not_called_false_in_one_reading_only(checked):
    report = checked(
        "% symvet: assume b > 0 and c > 0\n" + r"\[ a / b \times c = a + 1 = \frac{a}{b c} \]", "claim all"
    )
    assert verdicts(report) == ["refuted", "refuted"]
    assert [str(line.line.content) for line in report.theorems[0].false_lines] == ["a + 1"]


@pytest.mark.parametrize("text", LACKING.values(), ids=LACKING)
@pytest.mark.parametrize("in_model", [False, True])
def test_the_remedies_give_directives_that_mend_the_paper(checked, text, in_model):
    report = checked(text, "" if in_model else None)
    assert exit_status(report.results) == 3
    added = directives(report.results, report.document.reading)
    told = (step["remedy"]["directives"] for step in reports_record([report])["steps"] if step["remedy"])
    assert {found["text"] for own in told for found in own} == {found.text for found in added}
    lines = text.splitlines()
    for directive, before in sorted(added, key=lambda pair: -pair[1].line if pair[1] else -len(lines)):
        lines.insert(before.line - 1 if before else len(lines), f"% symvet: {directive}")
    mended = checked(text, "\n".join(d for d, _ in added)) if in_model else checked("\n".join(lines))
    assert exit_status(mended.results) == 0
    assert verdicts(mended)[-1] == "proved"


def test_rows_that_follow_from_a_given_line_are_no_finding_anywhere(checked):
    report = checked(ROWS)
    assert verdicts(report) == ["assumed", "conditional", "conditional"]
    assert "no slip was found" in shown(report)
    assert not [line for line in workflow_lines(report, "paper") if line.startswith("::")]
    record = json.loads(dumps(reports_record([report])))
    assert (record["findings"], record["status"]) == ([], 3)
    assert record["steps"][2]["remedy"]["follows_if"] == "line 3 holds"


def test_claims_that_lack_one_condition_are_one_finding_everywhere(checked):
    report = checked("\\[ x^2 / x = x \\]\n\\[ x^3 / x = x^2 \\]", "claim all")
    told = "if that is meant, add to the model: assume $x \\ne 0$ on line 1"
    assert told in shown(report) and "1 claim is only conditional" in shown(report)
    (annotation,) = (line for line in workflow_lines(report, "paper") if line.startswith("::"))
    assert annotation.startswith("::error") and told in annotation
    assert [(found["line"], len(found["steps"])) for found in reports_record([report])["findings"]] == [(1, 2)]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ (x + 1)^2 = x^2 + x + 1 = x^2 + 2x + 1 \]",
        "\\[ x^2 < 0 \\]\n\\[ x + 1 = x \\]",
        "\\begin{example}\n$x > 1$\n\\end{example}\n\\[ x^2 > x \\]",
        "\\[ x^2 > x \\]\n\nLater on, $x > 1$.",
        "% symvet: assume P(h) = 1/2\n\\[ P(\\bar h) = 0.6 \\]",
        "% symvet: network h -> a -> b\n\\[ P(a, b) = P(a) P(b) \\]",
    ],
)
def test_no_remedy_is_offered_for_a_slip_or_from_out_of_reach(checked, text):
    report = checked(text, "claim all")
    assert set(verdicts(report)) == {"refuted"}
    assert [result.remedy for result in report.results] == [None] * len(report.results)


def test_assuming_one_row_leaves_the_others_to_be_checked(checked):
    assert verdicts(checked(ROWS, "assume line 3")) == ["assumed", "proved", "proved"]
    assert verdicts(checked(ROWS, "assume line 2")) == ["assumed"] * 3
    with pytest.raises(InputError, match="has no relation 4"):
        checked(ROWS, "assume line 2 relation 4")


def test_one_unread_expression_or_name_is_one_finding(checked):
    report = checked("\\[ x + x = (2x = x + x \\]\n\\[ 2\\foo = 1 \\]\n\\[ 3\\foo = 1 \\]")
    assert [len(finding.results) for finding in findings(report)] == [2, 2]


def test_the_summary_and_the_reading_account_for_every_formula(checked):
    report = checked(
        "So $w > 1$.\n\\[ y := 2x \\]\n\\[ y = x + x \\quad (x > 0) \\]\n\\[ x + y \\]\n"
        "% symvet: skip too hard\n\\[ x = 1 \\]\n\\[ (x = 1 \\]"
    )
    assert coverage(report) == [
        "5 displays: 1 checked, 1 assumed, 1 skipped, 1 unread, 1 with no relation.",
        "Not checked: 1 inline relation and 1 display with no relation.",
    ]
    assert all(sentence in "\n".join(Terminal(verbose=True).report(report, "paper")) for sentence in coverage(report))
    (record,) = reports_record([report])["manuscripts"]
    assert record["displays"] == dict.fromkeys(["checked", "assumed", "skipped", "unread", "no_relation"], 1)
    assert [inline["source"] for inline in record["unchecked_inline"]] == ["$w > 1$"]
    assert [line.rpartition("paper.tex:")[2] for line in reading_lines(report.document)][:12] == [
        *("1: inline, a step if it follows or is a slip, and else a premise", "  w > 1"),
        *("2: display, assumed", "  y := 2*x"),
        *("3: display, checked", "  Text, step 1: y = x + x", "    if: x > 0"),
        *("4: display, no relation", "  x + y"),
        *("6: display, skipped (too hard)", r"  \[ x = 1 \]"),
        "7: display, unread",
    ]
