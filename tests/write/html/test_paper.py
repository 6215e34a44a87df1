"""What the page keeps of a manuscript, and that the other outputs tell its findings the same way."""

import html
import random
import re

import pytest

from symvet import Eq, Paper, erratum, symbols
from symvet.argument import referee
from symvet.document.manuscript import Symbol
from symvet.document.mathml import mathml
from symvet.read.source import read_document
from symvet.write.findings import findings
from symvet.write.html import html_file
from symvet.write.html.copying import copy_of
from symvet.write.html.written import typeset
from symvet.write.notebook import bundle
from symvet.write.overview import headline
from symvet.write.terminal import Terminal
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import report_files


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("\u2061", "").replace("\u2063", "").split())


def paper_of(page):
    """The author's part, without marks, notes and evidence."""
    article = page.decode().partition("<article")[2].partition(">")[2].partition("</article>")[0]
    article = re.sub(r'(?s)<div class="body">.*?</div>\n</details>|<aside.*?</aside>', "", article)
    return re.sub(r'<span class="mark">.*|<span class="ghost">.*?</math></span>', "", article)


@pytest.fixture
def shown(tmp_path):
    def page(source, name="paper.tex"):
        (tmp_path / name).write_text(source)
        report = referee(read_document(tmp_path / name), jobs=1)
        return html_file(report, report, {}, None)

    return page


def test_prose_keeps_its_macros_titles_numbers_and_references(page_of):
    paper = paper_of(page_of("squares.tex"))
    assert words(paper).startswith(
        "On squares of x A. Writer 1 Sums As Gödel knew — see [1] — a square1 is shown in (A4). "
        "Theorem 1.1 (Expansion). (x+1)2=x2+2x+1(1) Proof."
    )
    assert "2 Differences Theorem 1.1 of Section 1 has twins:" in words(paper) and "<em>square</em>" in paper
    assert words(paper).endswith("[1] A book. 1 Of a real.") and b"nprinted" not in page_of("squares.tex")


def test_markdown_keeps_its_form_and_brings_no_markup(page_of):
    paper = paper_of(page_of("notes.md"))
    assert all(part in paper for part in ("<em>words</em>", "<code>code</code>", "<td>left</td>", "&lt;b&gt;"))
    assert "First Some words, code and a link, then (x+1)2=x2+2x+1(1) 1. one 2. two, by (1)" in words(paper)
    assert not re.search("<script|<img|example.org|#start", paper) and "[figure: a plot]" in paper


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"5\% of \$1 \& \c{c}a \verb|a<b| \mine{kept} \lost", r"5% of $1 & ça a<b kept \lost"),
        (r"\begin{subequations}\label{g}\begin{gather}a\\b\end{gather}\end{subequations}\eqref{g}", "a(1a) b(1b) (1)"),
        (r"\begin{eqnarray} a \nonumber \\ b \label{e} \\[2pt] \end{eqnarray} \eqref{e}", "a b(1) (1)"),
        (
            r"\begin{align*} a \\ \intertext{so} b \text{ by \eqref{l}} \tag{*} \label{l} \end{align*}",
            "a so b by (*)(*)",
        ),
        (r"\begin{equation}\begin{split} a \\ + b \end{split}\end{equation}", "a +b(1)"),
        (r"\[ \operatorname{\mathbb{E}} \operatorname*{arg\,max}_x \mine x \]", "𝔼 arg maxxminex"),
        (r"\appendix \section{One} \label{s} \autoref{s} \ref{none}", "A One Section A none"),
        (r"\begin{tikzpicture} \node {x}; \end{tikzpicture} \iffalse no \fi \todo{no} yes", "[picture] yes"),
        ("A $b + c and so on.\n\nMore.", "A $b + c and so on. More."),
    ],
)
def test_what_latex_would_print(shown, source, expected):
    assert words(paper_of(shown(source))).replace(" ", "") == f"paper.tex{expected}".replace(" ", "")


def test_breaking_a_written_formula_changes_none_of_its_symbols():
    draw = random.Random(1)

    def formula(depth):
        if not depth:
            return draw.choice([["x"], [r"\alpha", "_", "1"], [r"\bar", "h"], ["y", "^", "{", "-", "2", "}"]])
        parts = [formula(draw.randrange(depth)) for _ in range(draw.randint(2, 4))]
        joined = [t for part in parts for t in (*draw.choice([["+"], ["-"], [r"\cdot"], ["="], []]), *part)]
        forms = [("(", ")"), (r"\left [", r"\right )"), (r"\bigl (", r"\bigr )"), (r"\frac 1 {", "}"), ("{", "}")]
        start, end = draw.choice(forms)
        return [*start.split(), *joined, *end.split()]

    broken = 0
    for tokens in (formula(4) for _ in range(120)):
        found = typeset(tuple(Symbol(text, at) for at, text in enumerate(tokens)), True, wrong=[range(3, 9)])
        assert "source" not in found and words(str(found)) == words(mathml(" ".join(tokens), True))
        broken += "<wbr>" in found
    assert broken > 40


def test_a_claim_that_only_a_directive_makes_is_shown_where_it_stands(shown):
    paper = words(paper_of(shown("Before.\n\n% symvet: claim x^2 >= 0\n\nAfter.")))
    assert paper.endswith("Before. claimed by a directive x2≥0 After.")


def test_a_supplied_proof_follows_its_theorem(page_of):
    assert re.search(r"s2>t2\. Proof supplied by symvet \w", words(paper_of(page_of("squares.tex"))))


def test_the_excerpt_of_a_long_line_is_found_once_and_mends_it(tmp_path):
    terms = r" \quad + \quad ".join(rf"\frac{{x^{at}}}{{2}}" for at in range(2, 10))
    total = " + ".join(f"x^{at}" for at in range(2, 10))
    source = (
        "% symvet: claim all\n" + rf"\[ \frac{{{total}}}{{2}} = {terms.replace('+', '-', 4).replace('-', '+', 3)} \]"
    )
    (tmp_path / "long.tex").write_text(source)
    (result,) = referee(read_document(tmp_path / "long.tex"), jobs=1).results
    repair = result.repairs[0]
    found = copy_of(repair)
    assert source.count(found.old) == 1 and len(found.old) < 80
    (tmp_path / "long.tex").write_text(source.replace(found.old, found.text))
    assert [r.verdict for r in referee(read_document(tmp_path / "long.tex"), jobs=1).results] == ["proved"]


def test_an_erratum_that_fails_does_not_accuse_its_line():
    x, _ = symbols("x y")
    paper = Paper()
    paper.theorem("T").states(Eq(x + x, erratum(x * 2, 2 * x, "No slip.")))
    checked, printed = (referee(paper.document(), as_printed=way, jobs=1) for way in (False, True))
    page = html_file(checked, printed, {}, None).decode()
    assert headline(checked, findings(checked)) == "1 erratum fails"
    assert re.findall(r'<span class="mark">.*?<span>(\w+)', page) == ["proved"]


def test_the_terminal_the_audit_and_a_notebook_agree_with_the_page(refereed):
    report = refereed("squares.tex")
    told = "4 lines are false, and Theorem 2.1 falls."
    terminal = "\n".join(Terminal().report(report, "paper"))
    audit = report_files(report, report, environment())["audit.tex"].decode()
    assert told in terminal and told in audit and told in words(html_file(report, report, {}, None).decode())
    assert len(set(re.findall(r":26: .*, column (\d+)", terminal))) == 2
    assert audit.count("but this line is not at fault") == 1
    assert re.findall(r'<span class="number">\((A\d)\)', bundle(report)["text/html"]) == ["A1", "A2", "A3", "A4"]
    resumed = "\n".join(Terminal().report(refereed("resumed.tex"), "paper"))
    assert "line 4 is" in resumed and "the line before" not in resumed


def test_the_terminal_says_what_is_false_in_landes_as_printed(checked_landes):
    assert "As printed, 7 lines are false, and Proposition 3 falls." in Terminal().report(checked_landes.corrected, "")
