"""The appendix of a manuscript is its author's text, patched. It checks as that does, and gains nothing twice."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from symvet.argument import referee
from symvet.compose import with_proofs
from symvet.document.reading import Edit, Span
from symvet.read.latex import read_latex
from symvet.results.repair import Repair
from symvet.results.result import exit_status
from symvet.write.pdf import compile_pdf
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import companion_files, report_files

HOST = rb"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}\input{appendix-fragment}\end{document}"
WITNESSES = r"""\documentclass{article}
\DeclareRobustCommand{\given}{\mid}
\newtheorem{lemma}{Lemma}
\title{Two witnesses}
\begin{document}
\maketitle
% symvet: network h -> a, b
% symvet: regular
% symvet: assume P(a|h) > P(a|~h)
% symvet: assume P(b|h) > P(b|~h)
They have   not met. % so she says


\begin{equation} L := \frac{P(a \given h)}{P(a \given \bar h)} \label{ratio} \end{equation}
\begin{lemma}[One helps]\label{one} \[ P(h \given a) > P(h) \] \end{lemma}
\begin{lemma}[Two help more] \[ P(h \given a, b) > P(h \given a) \] \end{lemma}
\begin{equation} L > 1 \label{last} \end{equation}
\typeout{the last is \theequation}
\end{document}
"""
SLIP = r"""Expanding,
\begin{align}
(x + 3)^2 - (x - 1)(x + 2) &= x^2 + 6x + 9 - (x^2 + x - 2) \\
  &= x^2 + 6x + 9 - x^2 - x - 2 \\
  &= 5x + 7
\end{align}
"""
PAGE = r"""---
title: "Odds & ends"
---
# Shares of 100%

$$\newcommand{\half}{\frac{1}{2}}$$

> **Lemma 2 (Halves).** Let $x &gt; 0$. Then
> $$ \half x < x $$

*Proof.* We have, with `a_b` and a [link](notes.html),

1. a first item
$$ \begin{align*} x - \half x &= \half x \\
&> 0 \end{align*} $$
∎

| Share | Its square |
|---|---|
| $y$ | $y \cdot y = y^2$ |

```python
print("\\[ 1 = 2 \\] % symvet: nonsense")
```

::: {#thm-sum}
$$ (u + v)^2 = u^2 + 2uv + v^2 $$ {#eq-sum}
:::

See @eq-sum, and $\unheardof{z} + α$.
"""


class Written:
    def __init__(self, path, model=None, as_printed=False):
        self.path = path
        self.report = with_proofs(
            replace(referee(read_latex(path, model), timeout=60, jobs=1), as_printed=as_printed), 60
        )
        self.files = report_files(self.report, self.report, environment())
        self.text = self.files["appendix.tex"].decode(errors="replace")
        self.verdicts = [result.verdict for result in self.report.results]

    def again(self):
        folder = self.path.parent / "out"
        for name, content in (self.files | companion_files(self.report)).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return Written(folder / "appendix.tex")

    def log(self):
        return compile_pdf("appendix.tex", self.files, paper=self.path)[1]


@pytest.fixture
def written(tmp_path):
    def written(text, name="paper.tex", model=None, others=(), **options):
        for file, content in {name: text, "model": model or "", **dict(others)}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Written(tmp_path / name, model and tmp_path / "model", **options)

    return written


def is_within(lines, others):
    rest = iter(others)
    return all(line in rest for line in lines)


def test_her_text_is_kept_and_gains_one_setting_and_the_proofs(written):
    first = written(WITNESSES)
    assert is_within(WITNESSES.split("\n"), first.text.split("\n"))
    assert [first.text.count(rf"\begin{{{name}}}") for name in ("symvetmodel", "picture", "proof")] == [1, 1, 2]
    assert first.text.index(r"\maketitle") < first.text.index(r"\begin{symvetmodel}") < first.text.index("L :=")
    assert r"$P(a \mid h) > P(a \mid \bar{h})$ and $P(b \mid h) > P(b \mid \bar{h})$." in first.text
    second = first.again()
    assert (exit_status(second.report.results), set(second.verdicts)) == (0, {"proved"})
    assert second.text == first.text


def test_it_compiles_without_amsmath_or_amsthm_and_keeps_her_numbers(written, typeset):
    first = written(WITNESSES.replace("DeclareRobustCommand", "newcommand"))
    assert "the last is 2" in first.log()
    assert typeset("host.tex", first.files | {"host.tex": HOST}) == []
    assert not re.search(rb"symvet:|maketitle|documentclass", first.files["appendix-fragment.tex"])


def test_the_setting_follows_a_directive_that_she_changes(written):
    text = written(WITNESSES).text.replace("assume P(b|h) > P(b|~h)", "assume P(b|h) > 2*P(b|~h)")
    setting = written(text).text.partition(r"\end{picture}")[2].partition(r"\end{symvetmodel}")[0]
    assert re.findall(r"P\(b \\mid h\) > (\w)", setting) == ["2"]


def test_a_setting_that_she_has_taken_over_is_kept(written):
    text = written(WITNESSES).text.replace("generated setting", "generated").replace("The events form", "We use")
    again = written(text).text
    assert (again.count(r"\begin{picture}"), "We use" in again) == (1, True)


@pytest.mark.parametrize(
    ("after", "proofs"),
    [
        ("", 1),
        (r"\begin{proof} Plain to see. \end{proof}", 0),
        ("\n\n\\noindent\\emph{Proof.} Plain to see.", 0),
        ("\\section{Later}\\begin{proof}[Proof of Lemma~\\ref{it}] Plain to see. \\end{proof}", 0),
        ("\\begin{proof}\n% to do\n\\end{proof}", 1),
    ],
)
def test_a_result_gets_a_proof_only_if_it_has_none(written, after, proofs):
    text = written(r"\begin{lemma}\label{it} For all real $x$, $x^2 + 1 \ge 2x$. \end{lemma}" + after).text
    assert text.count("skip unclaimed") == proofs
    assert text.count(r"\begin{proof}") == ("emph" not in after)


def test_a_sure_repair_is_made_with_the_lines_that_carry_the_slip_on(written):
    first = written(SLIP)
    assert "- x^2 - x + 2" in first.text and "5x + 11" in first.text and "symvetflag" not in first.text
    assert first.files["audit.tex"].count(b"Repaired") == 2
    assert set(first.again().verdicts) == {"proved"}


def test_a_line_is_not_changed_to_agree_with_one_that_was_only_taken_as_given(written):
    text = "The balance requires\n\\[ 3 a + b = 2 c - d \\]\nso that\n\\[ 3 a = 2 c - d + b \\]\n"
    assert r"2 c - d + b \symvetflag{does not follow}" in written(text).text
    assert "3 a = 2 c - d - b" in written(text, model="given line 2").text


def test_a_line_that_a_later_one_builds_on_is_not_changed_without_it(written):
    text = "Expanding, \\[ y := (x + 1)^2 \\]\n\\[ y = x^2 - 2 x + 1 \\]\nHence\n\\[ y + 2 x = x^2 + 1 \\]\n"
    first = written(text)
    assert "refuted" in first.verdicts
    assert "symvetflag{" in first.text or "refuted" not in first.again().verdicts


def test_as_printed_nothing_is_repaired(written):
    assert r"- x^2 - x - 2 \symvetflag{false}" in written(SLIP, as_printed=True).text


def test_a_false_line_with_no_sure_repair_is_flagged_once(written, typeset):
    first = written("% symvet: claim all\n\\[ (x + y)^3 = 7 x y - 19 y^5 + z \\]\n")
    assert r"19 y^5 + z \symvetflag{false} \]" in first.text and "Not everything" in first.text
    assert b"Left as written" in first.files["audit.tex"]
    second = first.again()
    assert (second.verdicts, second.text) == (["refuted"], first.text)
    assert "Output written" in first.log()


def test_inputs_stand_in_place_and_directives_keep_their_lines(written):
    main = "% symvet: assume line parts/one.tex:2\n\\input{parts/one}\n\\include{two}\n"
    main += "% symvet: skip line 5\n\\[ 1 = 2 \\]"
    one, two = "We have\r\n\\[ u = 2 v \\]\r\n\\endinput\r\n\\[ 3 = 4 \\]", SLIP + r"Hence \[ u + v = 3 v \]"
    first = written(main, others={"parts/one.tex": one, "two.tex": two})
    assert not re.search(r"\\input|\\include\b|3 = 4|\r", first.text) and "5x + 11" in first.text
    assert first.again().verdicts == ["assumed", "proved", "proved", "proved", "proved"]


def test_a_model_file_goes_with_the_text(written):
    text = "A note.\n\nClaim\n\n$$ \\frac{t^2}{t} > 0 $$\n\nProof\n\n$$ \\frac{t^2}{t} = t $$\n(4)\n\n$$ s / s = 1 $$\n"
    model = 'assume s > 0 on line 12  # tacit\nscope "Claim A" lines 3-10 proof 7\nassume t > 0\n'
    first = written(text, "paper.md", model)
    assert r"{Setting for Claim A}" in first.text and r"\tag{4}" in first.text
    second = first.again()
    assert [(r.step.id, r.verdict) for r in second.report.results] == [
        (r.step.id, "proved") for r in first.report.results
    ]
    assert second.text == first.text


def test_markdown_becomes_latex_that_reads_the_same(written, typeset):
    first = written(PAGE, "page.md")
    for kept in (r"\title{Odds \& ends}", r"Shares of 100\%", r"\half x < x", r"\texttt{a\_b}", r"\eqref{eq-sum}"):
        assert kept in first.text
    second = first.again()
    assert [t.theorem.name for t in second.report.theorems if not t.theorem.is_text] == ["Lemma 2", "Theorem 1"]
    assert set(second.verdicts) == set(first.verdicts) and second.text == first.text
    assert "undefined" not in first.log()
    assert "Output written" in compile_pdf("host.tex", first.files | {"host.tex": HOST})[1]


def test_her_class_figure_and_bibliography_are_found_and_her_folder_is_left_alone(written, typeset, tmp_path):
    figure = compile_pdf("f.tex", {"f.tex": rb"\documentclass{article}\begin{document}x\end{document}"})[0]
    others = {
        "own.cls": r"\LoadClass{article}\RequirePackage{graphicx}\newcommand{\sq}[1]{#1^2}",
        "figures/plot.pdf": figure,
        **dict.fromkeys(("appendix.aux", "appendix.fls", "appendix.log", "appendix.pdf", "appendix.tex"), r"\mine"),
        "works.bib": "@book{b, author={A. Writer}, title={Sums}, publisher={P}, year={1900}}",
    }
    text = r"""\documentclass{own}\begin{document} \typeout{escape is \the\pdfshellescape}
        \includegraphics[width=1cm]{./figures/plot} As in \cite{b}, \[ \sq{x} - 1 = (x - 1)(x + 1) \]
        \bibliographystyle{plain}\bibliography{works}\end{document}"""
    first = written(text, others=others)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    log = first.log()
    assert "escape is 0" in log and "plot.pdf" in log and "undefined" not in log
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before
    assert list(companion_files(first.report)) == ["own.cls"]
    second = first.again()
    assert (second.verdicts, companion_files(second.report)) == (["proved"], companion_files(first.report))


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_ends_make_no_difference(written, ending):
    text = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n% symvet: assume x > 0\n" + SLIP
    assert written(text.replace("\n", ending)).text == written(text).text


@pytest.mark.parametrize(("name", "said"), [("a.tex", "% symvet: {}"), ("a.md", "<!-- symvet: {} -->")])
def test_the_setting_does_not_break_into_a_sentence(written, name, said):
    text = written(said.format("assume x > 0") + "\n\nIt starts.\n\nWe find that\n\n$$ x + 1 > 1 $$\n", name).text
    assert text.index("It starts") < text.index("We assume") < text.index("We find")


@pytest.mark.parametrize("test", [r"\iffalse", r"\ifodd\day"])
def test_an_end_that_may_not_be_reached_loses_no_text(written, test):
    text = written(rf"\documentclass{{article}}\begin{{document}}{test}\end{{document}}\fi More. \end{{document}}").text
    assert text.endswith("More. \n\\end{document}\n")


def test_a_repair_at_the_very_start_of_a_formula_is_made(written):
    first = written("$$x = x$$", "a.md")
    (result,), place = first.report.results, first.report.results[0].step.place
    repair = Repair(place, result.step.claim, result.step.claim, "", edits=(Edit(Span(place.file, 2, 2), "0 + "),))
    theorem = replace(first.report.theorems[0], results=(replace(result, repairs=(repair,)),))
    report = replace(first.report, theorems=(theorem,))
    assert b"0 + x = x" in report_files(report, report, environment())["appendix.tex"]


def test_what_is_added_has_her_notation(written):
    text = written(
        "\\DeclareMathOperator{\\sg}{sgn}\\newcommand{\\PP}{\\mathbb{P}}\n"
        "% symvet: assume sign(P(a|b) - 1/2) = 1\n\\[ \\sg(\\PP(a \\mid b)) = 1 \\]"
    ).text
    assert re.search(r"We assume \$\\sg\S*\(\\PP\(a \\mid b\)", text) and "assume sign(P(a|b) - 1/2)" in text


def test_bytes_that_are_not_utf8_are_kept(written):
    text = "\\documentclass{article}\\begin{document}\nGödel: \\[ 1 + 1 = 2 \\]\n\\end{document}".encode("latin-1")
    assert b"G\xf6del" in written(text).files["appendix.tex"]


def test_macros_from_another_file_come_along(written, typeset):
    first = written("% symvet: macros defs.tex\n\\[ \\twice{x} = x + x \\]", others={"defs.tex": r"\def\twice#1{2 #1}"})
    assert first.again().verdicts == ["proved"] and "Output written" in first.log()


def test_a_hypothesis_that_only_a_directive_gives_is_printed(written):
    text = written(
        "% symvet: independent a, b | h\n\\[ P(a, b | h) P(h) = P(a | h) P(b, h) \\]\n\n"
        "\\begin{lemma}\n% symvet: assume y > 3\n\\[ y^2 > 9 \\]\\end{lemma}"
    ).text
    assert "The events $a$ and $b$ are independent given $h$." in text
    assert re.search(r"\{Setting for Lemma 1\}\s+We assume \$y > 3\$\.", text)


def test_a_template_with_another_preamble_still_has_her_macros(written, typeset, tmp_path):
    report = written(WITNESSES).report
    (tmp_path / "appendix.tex.j2").write_text(
        '<% extends "symvet/appendix.tex.j2" %><% block preamble %>\\documentclass{report}\\usepackage{amsmath,amssymb}'
        "\\title{Mine}\n<% endblock %>"
    )
    assert typeset("appendix.tex", report_files(report, report, environment(tmp_path))) == []


def test_the_variety_paper_fits_three_pages(shared, typeset, tmp_path):
    (tmp_path / "paper.tex").write_bytes(Path(shared, "research", "variety.tex").read_bytes())
    first = Written(tmp_path / "paper.tex")
    log = first.log()
    assert re.search(r"\([123] pages?,", log.replace("\n", "")) and "Overfull" not in log
    assert first.text.count(r"\begin{proof}") == 4
    second = first.again()
    assert (set(second.verdicts), second.text) == ({"proved"}, first.text)
