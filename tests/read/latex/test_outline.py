"""Theorems and their proofs, equation numbers, and the prose around a formula."""

import pytest

from symvet.read.latex.outline.model import outline_of
from symvet.read.latex.outline.scopes import Directive, Scope, Shown


@pytest.fixture
def items(tmp_path):
    def items(text, kind, name="paper.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        outline, _ = outline_of(tmp_path / name, None, lambda root: None)
        return [item for item in outline.root.walk() if isinstance(item, kind)]

    return items


@pytest.mark.parametrize(
    ("proof", "proved"),
    [
        (r"\begin{proof}", "Lemma 1"),
        (r"\begin{proof}[Sketch]", "Lemma 1"),
        (r"\begin{proof}[Proof of the lemma]", "Lemma 1"),
        (r"\begin{proof}[Proof of (a)]", "Lemma 1"),
        (r"\begin{proof}[Proof of Theorem~\ref{big}]", "Theorem 1"),
        (r"\begin{proof}[Proof of the folk theorem]", "Theorem 1"),
        (r"We now prove Theorem \ref{big}. \begin{proof}", "Theorem 1"),
        (r"\section{Proof of Theorem 1} \begin{proof}", "Theorem 1"),
        (r"\begin{proof}[Proof of our main result]", None),
        (r"\begin{proof}[Proof of the theorem]", None),
        (r"\begin{proof}[Theorem 4]", None),
        (r"\section{Appendix} \begin{proof}", None),
    ],
)
def test_whose_proof(items, proof, proved):
    stated = r"\begin{theorem}[Folk theorem] \label{big} \end{theorem} \begin{lemma} \end{lemma}"
    found = items(stated + proof + r"\end{proof}", Scope)[-1].proves
    assert (found and found.name) == proved


@pytest.mark.parametrize(
    ("theorem", "proof", "end"),
    [
        ("**Theorem:** ", "**Proof:** ", "## Next\n"),
        ("**Lemma 2.** ", "*Proof.* ", "That is all. ∎\n\n"),
        ("__Proposition 1__ (Euler). ", "_Proof_: ", "$\\square$\n\n"),
        ("### Theorem 3: sums\n", "### Proof\n", "***\n"),
        ("<br>\n***Corollary A.1 (of sums).*** ", "**Proof of Corollary A.1**\n", "Q.E.D. "),
    ],
)
def test_markdown_marks(items, theorem, proof, end):
    stated, proving = items(f"$a$\n\n{theorem}$b$\n\n{proof}$c$\n\n$d$\n\n{end}$e$", Scope, "page.md")
    assert (stated.kind, proving.proves) == ("theorem", stated)
    assert [[shown.text for shown in scope.items] for scope in (stated, proving)] == [["$b$"], ["$c$", "$d$"]]


@pytest.mark.parametrize("text", ["**Lemma 2** shows $a$", "**Proofs are hard.** $a$", "## Theorem of Bayes\n$a$"])
def test_words_that_start_no_theorem(items, text):
    assert items(text, Scope, "page.md") == []


@pytest.mark.parametrize(
    "text", ["> **Theorem.** $a$\n\n$b$", "**Theorem.** Let $a$ be so.\n\nThe model of the next part has $b$."]
)
def test_a_marked_theorem_without_a_proof_does_not_run_on(items, text):
    assert [shown.text for shown in items(text, Scope, "page.md")[0].items] == ["$a$"]


ONE = r"\begin{equation} a \end{equation}"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (ONE + r"\[ a \] \begin{align} a \\ b \notag \\ c \tag{A} \\ d \end{align}" + ONE, "1 2 A 3 4"),
        (r"\begin{equation} \begin{split} a \\ b \end{split} \end{equation} \begin{align*} a \end{align*}", "1"),
        (r"\numberwithin{equation}{section} \section{a}" + ONE + r"\appendix \section{b}" + ONE, "1.1 A.1"),
        (r"\documentclass{book} \chapter{a} \chapter*{b} \chapter{c} \section{d}" + ONE, "2.1"),
        (rf"\begin{{subequations}} {ONE} {ONE} \end{{subequations}} {ONE}", "1a 1b 2"),
        (r"\setcounter{equation}{4} \renewcommand{\theequation}{S\arabic{equation}}" + ONE, "S5"),
        (ONE + r"\input{absent}" + ONE + r"\[ a \qquad (2.5) \]", "1 2.5"),
    ],
)
def test_equation_numbers(items, text, numbers):
    assert [label.number for shown in items(text, Shown) for label in shown.labels] == numbers.split()


def test_labels_keep_their_rows(items):
    text = r"\begin{align} a \label{first} \\ b \nonumber \\ c \label{last} \end{align}"
    (shown,) = items(text, Shown)
    assert [(label.name, label.offset) for label in shown.labels] == [("first", 16), ("last", 50)]
    assert [shown.number_at(text.index(f" {letter} ") + 1) for letter in "abc"] == ["1", "", "2"]


@pytest.mark.parametrize(
    "text",
    [
        "$$ a \\label{eq-a} $$\n\nBy \\eqref{eq-a} and (3), $$b$$",
        "$$ a $$ {#eq-a}\n\nBy @eq-a and Eq. 3, $$b$$",
        "$$ a (\\#eq-a) $$\n\nBy \\@ref(eq-a), $$b \\quad \\text{by (3)}$$",
        "```{math}\n:label: eq-a\na\n```\n\nBy {eq}`eq-a` and (3), $$b$$",
    ],
)
def test_labels_and_citations_in_markdown(items, text):
    first, second = items(text, Shown, "page.md")
    assert ([label.name for label in first.labels], second.cites) == (["eq-a"], ("eq-a", "3"))


def test_a_citation_lasts_to_the_next_display_or_paragraph(items):
    found = items("See \\ref{old}.\n\nBy \\cref{a,b} at $x$, \\[ y \\] and \\[ z \\]", Shown)
    assert [shown.cites for shown in found] == [("a", "b"), ("a", "b"), ()]


def test_prose_has_its_paragraphs_and_the_words_of_links(items):
    first, second = items("A [random *matrix*](/D/rmat) $a$ is so.\n\nNext $b$ ends.", Shown, "page.md")
    assert first.before.split()[-3:] == ["A", "random", "matrix"]
    assert first.after == second.before and "\n\nNext" in first.after and second.after.strip() == "ends."


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        ("%% symvet: regular", "paper.tex", 1),
        ("% % symvet: regular", "paper.tex", 0),
        ("\\iffalse\n% symvet: regular\n\\fi", "paper.tex", 0),
        ("<!--\nsymvet: regular\n\nreal x\n% real y\n-->", "page.md", 2),
        ("<!-- old\n<!-- symvet: regular -->\n-->", "page.md", 0),
        ("<!-- % symvet: regular -->", "page.md", 0),
        ("`<!-- symvet: regular -->`\n\n    <!-- symvet: regular -->", "page.md", 0),
    ],
)
def test_a_directive_that_is_commented_out_is_dead(items, text, name, count):
    assert len(items(text, Directive, name)) == count
