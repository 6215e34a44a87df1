"""What the author of a manuscript sees: the first screen, the JSON, the starting model and the reports."""

import io
import json

import pytest

from symvet.argument import referee
from symvet.cli import console
from symvet.document.errors import Place
from symvet.read.latex import read_latex
from symvet.results.result import exit_status
from symvet.write.certificates import stored_paper
from symvet.write.html import html_file
from symvet.write.model import starting_model
from symvet.write.notebook import bundle
from symvet.write.phrases import as_text, line_names
from symvet.write.record import dumps, reports_record
from symvet.write.terminal import Terminal
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import report_files

MIXED = r"""The flows satisfy
\begin{align}
  2u &= g - k v \\
  2u &= h + m v
\end{align}
so that
\begin{equation} v = \frac{g - h}{k + m} \end{equation}
Note that $(k + m)^2 = k^2 + 2km + m^2$, and with $y + z = 1$ we get
\begin{align}
  y^2 - z^2 &= y - z \\
    &= 2y + 1 \\
    &= y - z
\end{align}
Hence
\[ y z = w^3 + y \]
\input{absent}
"""
SOUND = {
    "two examples": r"""In May the share is
        \[ s = 0.2 \] so that \[ 1 - s = 0.8 \]
        In June it is
        \[ s = 0.4 \] so that \[ 1 - s = 0.6 \]""",
    "a row of a display": r"""The balance requires
        \begin{align} 3a + b &= 2c \\ 3a &= 2c - b \\ a / c &= (2 - b / c) / 3 \end{align}""",
    "inline": r"The weights satisfy $u + v = 1$ and $u > v$. Hence \[ 2u > 1 \]",
    "a function": "Utility is \\[ U(w) = w^2 + w \\]\nso that \\[ U(2a) = 4a^2 + 2a \\]",
    "a statement rests on its proof": r"""\begin{theorem} The midpoint is \[ c = (l + r) / 2 \] \end{theorem}
        \begin{proof} It satisfies \[ c - l = r - c \] so that \[ 2c = l + r \] \end{proof}""",
    "odd names": r"\[ \frac{\hat\beta_{\mathrm{OLS}}^2 \tilde x'}{\hat\beta_{\mathrm{OLS}} \tilde x'}"
    r" = \hat\beta_{\mathrm{OLS}} \]",
    "an opaque piece": r"\[ \frac{2 \mathrm{Div}[a \| b]}{\mathrm{Div}[a \| b]} = 2 \]",
    "a family": r"\[ \sum_{i=1}^n \frac{x_i^2}{x_i} = \sum_{i=1}^n x_i \]",
    "events": r"\[ P(a \mid b) P(b) = P(b \mid a) P(a) \]",
    "opposite conditions": "\\[ \\exp(\\log t) = t \\]\n\\[ \\exp(\\log(-t)) = -t \\]",
    "another file": "\\input{part}\nso that \\[ a = (2 - b) / c \\]",
}


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "part.tex").write_text(r"The budget is \[ a c + b = 2 \]")

    def checked(text, model=None):
        (tmp_path / "paper.tex").write_text(text)
        (tmp_path / "model").write_text(model or "")
        return referee(read_latex(tmp_path / "paper.tex", None if model is None else tmp_path / "model"), jobs=1)

    return checked


def model_of(report):
    return "\n".join(starting_model(report, report.document.reading))


def test_the_first_screen_has_the_slip_once_then_a_paragraph_then_advice(checked):
    report = checked(MIXED)
    slip, broken, paragraph, advice = "\n".join(Terminal().report(report, "paper.tex")).split("\n\n")
    assert slip.startswith("paper.tex:11: Text, step 5 and step 6, equation (5)  refuted\n    2y + 1\n")
    assert "one sign away" in slip and "line 8 holds" in slip and "1 is subtracted, not added" in slip
    assert broken.startswith("paper.tex:16: cannot read absent.tex")
    for told in (
        "1 line is false.",
        "3 of 6 steps are verified",
        "3 lines were taken",
        "gap: line 15",
        "k + m is not 0: 1 step",
    ):
        assert told in paragraph
    assert advice.endswith("symvet init paper.tex")


def test_lines_are_named_file_by_file_and_only_the_first_few():
    places = [Place("parts/b.tex", 9), Place("a.tex", 3), Place("parts/b.tex", 12), Place("a.tex", 3, 8)]
    assert as_text(line_names(places, Place("a.tex"))) == "lines 3; 9 and 12 of b.tex"
    assert as_text(line_names(places, Place("a.tex"), 1)) == "lines 9 of b.tex; and 2 more"
    assert as_text(line_names((Place("a.tex", at) for at in range(1, 6)), Place("a.tex"), 2)) == "lines 1, 2 and 3 more"


def test_the_lists_are_behind_verbose(checked):
    report = checked(MIXED)
    brief, full = ("\n".join(Terminal(verbose).report(report, "paper.tex")) for verbose in (False, True))
    for told in ("paper.tex:3: (1) 2u = g - k v", "k + m != 0, for line 7", "add above line 15: % symvet: given next"):
        assert told in full and told not in brief


def test_json_says_what_each_step_is_and_rests_on(checked):
    record = json.loads(dumps(reports_record([checked(MIXED)])))
    steps = {step["line"]: step for step in record["steps"]}
    assert (steps[3]["verdict"], steps[3]["inferred"], steps[3]["number"]) == ("assumed", True, "1")
    assert steps[7]["needs"] == ["2*u = g - k*v", "2*u = h + m*v", "k + m != 0"]
    assert ([line["line"] for line in steps[7]["rests_on"]], steps[7]["tacit"]) == ([3, 4], ["k + m != 0"])
    assert [line for line, step in steps.items() if step["fault"]] == [11, 12]
    assert [line for line, step in steps.items() if step["gap"]] == [15]
    assert "sign" in steps[11]["evidence"]
    (manuscript,) = record["manuscripts"]
    assert ([line["line"] for line in manuscript["givens"]], manuscript["unchecked_inline"]) == ([3, 4, 8], [])


@pytest.mark.parametrize("text", SOUND.values(), ids=SOUND)
def test_a_sound_paper_passes_once_its_starting_model_is_accepted(checked, text):
    report = checked(text)
    assert exit_status(report.results) == 3
    assert exit_status(checked(text, model_of(report)).results) == 0


def test_the_starting_model_hides_no_slip_and_no_gap(checked):
    before = checked(MIXED)
    after = checked(MIXED, model_of(before))
    assert [(r.is_fault, r.is_gap) for r in after.results] == [(r.is_fault, r.is_gap) for r in before.results]
    assert "conditional" not in [result.verdict for result in after.results]


def test_the_starting_model_only_guesses_at_a_network(checked):
    model = model_of(checked("\\[ P(e|h) = 0.5 \\]\n\\[ (x > 1 \\]"))
    assert "Events: e, h" in model and "# network h -> e" in model and "# line 2: " in model
    assert [line for line in model.splitlines() if line and line[0] != "#"] == ["given line 1  # P(e|h) = 0.5"]


def test_the_reports_have_the_inline_steps_and_the_givens(checked):
    report = checked(MIXED)
    audit = report_files(report, report, environment())["audit.tex"].decode()
    assert "Line 8" in audit and "Taken for granted" in audit and "It rests on lines 3 and 4." in audit
    for page in (html_file(report, report, {}, None).decode(), bundle(report)["text/html"]):
        assert page.count('<details class="step') == len(report.results)
        assert "<span>given</span>" in page and 'verdict fair"><span>conditional' in page
    assert [step.verdict for step in stored_paper(report).steps][:3] == ["given", "given", "conditional"]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_on_a_terminal_and_is_wiped(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(console, "_SILENT_SECONDS", 0)
    with console.progress("paper.tex") as tell:
        if tell:
            tell(1, 4)
    text = "Checking paper.tex: 25%"
    assert stream.getvalue() == f"\r{text}\r\r{' ' * len(text)}\r" * is_terminal
