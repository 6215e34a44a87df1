import re
from fractions import Fraction

from symvet import prove
from symvet.check.document import check_document
from symvet.kernel.numbers import Algebraic
from symvet.read.source import read_document
from symvet.repair import with_repairs
from symvet.write.findings import findings
from symvet.write.github import workflow_lines
from symvet.write.phrases import Value, as_text
from symvet.write.terminal import Terminal


def shown(report, **options):
    return "\n".join(Terminal(**options).report(report, "paper"))


def test_a_false_line_is_one_finding_at_its_own_line(faulty):
    report, _ = faulty
    (line,) = report.theorems[0].false_lines
    headings = re.findall(r"^\S*conftest.py:(\d+): Slip, (.*)", shown(report), re.MULTILINE)
    assert headings == [(str(line.line.place.line), "step 1 and step 2  refuted")]
    assert re.search(r"Slip +proved, but its proof has 1 false line\n", shown(report))


def test_each_verdict_comes_with_its_cause(faulty):
    text = shown(faulty[0])
    assert "it needs x != 0\n  undefined at x = 0" in text
    assert "the assumptions contradict each other: [big] and [small]" in text
    assert re.search(r"at x = the root of t\^2 - 2 between \S+ and \S+ \(about -?1\.41421\)", text)
    assert "paper_1.tex:7: " in text
    assert "unread\n  integrals are not read" in text
    assert "Needless, erratum  fails\n  with the printed form no step is refuted" in text
    assert "Equal only when rounded: Rounded, statement." in text
    assert "Taken on trust: Cited, statement." in text


def test_the_summary_names_a_corrected_statement(faulty):
    corrected, printed = map(shown, faulty)
    assert re.search(r"Mended +proved as corrected; false as printed\n", corrected)
    assert re.search(r"Needless +proved as corrected\n", corrected)
    assert re.search(r"Mended +refuted\n", printed)


def test_verbose_shows_every_step_and_why_a_factor_has_its_sign(faulty):
    text = shown(faulty[0], verbose=True)
    assert all(f": {result.step.id}  {result.verdict}" in text for result in faulty[0].results[:-1])
    assert re.search(r"positive +P\(e\|h\) - P\(e\|~h\) +by \[relevance_#1\]", text)


def test_only_our_own_colours_reach_the_terminal(faulty):
    assert "\x1b" not in shown(faulty[0], verbose=True)
    assert "\x1b" not in re.sub(r"\x1b\[3\dm[a-z]+\x1b\[0m", "", shown(faulty[0], colour=True))


def test_a_proof_by_z3_says_so(by_z3):
    assert Terminal().claim(by_z3)[:2] == [
        "proved (by Z3)",
        "  this rests on Z3: the kernel has no certificate to check",
    ]


def test_a_repair_is_told_with_its_line(tmp_path):
    (tmp_path / "paper.tex").write_text(r"\[ (x + y)^2 = x^2 - 2 x y + y^2 = x (x + 2 y) + y^2 \]")
    finding = shown(with_repairs(check_document(read_document(tmp_path / "paper.tex"), jobs=1))).partition("\n\n")[0]
    assert "this line is false" in finding
    assert re.search(r"both steps hold if .* is added, not subtracted", finding)


def test_a_wrong_definition_is_one_finding_at_the_definition(tmp_path):
    (tmp_path / "paper.tex").write_text("\\[ d := x + y \\]\n\\[ d + y = x \\]\n\\[ d (x + y) = x^2 - y^2 \\]")
    (finding,) = findings(with_repairs(check_document(read_document(tmp_path / "paper.tex"), jobs=1)))
    assert (finding.place.line, len(finding.results)) == (1, 2)
    assert as_text(finding.notes[0]).startswith("this definition makes the steps on lines 2 and 3 false")


def test_a_distribution_is_shown_as_a_table_that_refutes_the_claim():
    lines = Terminal().claim(prove("P(a|b) = P(b|a)"))
    rows = [dict(re.findall(r"P\((\S+)\) = ([\d/]+)", line)) for line in lines[1:3]]
    assert [list(row) for row in rows] == [["a,b", "a,~b"], ["~a,b", "~a,~b"]]
    p = {cell: Fraction(value) for row in rows for cell, value in row.items()}
    left, right = p["a,b"] / (p["a,b"] + p["~a,b"]), p["a,b"] / (p["a,b"] + p["a,~b"])
    assert lines[3] == f"  the left side is {left} and the right side is {right}"


def test_numbers_too_long_to_read_are_marked_as_approximate():
    assert as_text(Value(None, Fraction(1, 3 * 10**5000))) == "about 3.33333e-5001"
    assert as_text(Value(None, Algebraic((2, 0, -1), Fraction(-2), Fraction(-1)))).endswith("(about -1.41421)")


def test_github_annotations_are_one_line_each(faulty):
    lines = workflow_lines(faulty[0], "::error::paper")
    commands = [line for line in lines if "::" in line]
    assert all(re.match(r"::(error|warning|notice) file=[^,]+,line=\d+,col=\d+,title=[^,:]+::", c) for c in commands)
    assert "title=Slip%2C step 1 and step 2%3A refuted::this line is false" in commands[0]
    assert "title=50%25 of" in next(command for command in commands if command.startswith("::warning"))
    assert not any("\n" in line for line in lines)
