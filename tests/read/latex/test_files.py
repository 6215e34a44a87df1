"""Macros, inputs, Markdown, and files as people save them."""

import pytest

from symvet.document.steps import document_steps


@pytest.mark.parametrize(
    ("preamble", "written"),
    [
        (r"\newcommand{\pr}[1]{\ensuremath{\mathsf{P}(#1)}} \newcommand\given{\,|\,}", r"\pr {e \given h}"),
        (r"\def\p(#1){P(#1)}", r"\p(e|h)"),
        (r"\def\p{\ensuremath{\mathrm{P}}}", r"\p(e|h)"),
        (r"\newcommand{\cp}[2][h]{P(#2|#1)}", r"\cp{e}"),
        (r"\let\old\Pr \renewcommand{\Pr}[1]{\old(#1)}", r"\Pr{e|h}"),
        (r"\DeclareMathOperator{\prob}{Prob} \DeclarePairedDelimiter\br{(}{)}", r"\prob\br*{e|h}"),
        (r"\newcommand{\E}{e} \begin{center} \renewcommand{\E}{x} \end{center}", r"P(\E|h)"),
    ],
)
def test_macros(claims, preamble, written):
    assert claims(rf"{preamble} \[ {written} > 0 \]") == ["P(e|h) > 0"]


def test_macros_may_open_and_close_displays(claims):
    assert claims(r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be 1 < 2 \ee") == ["1 < 2"]
    assert claims(r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} 1 < 2 \end{eq}") == ["1 < 2"]


def test_a_macro_that_programs_is_not_guessed_at(read):
    (step,) = document_steps(read(r"\newcommand{\x}{\csname a\endcsname} \[ \x = \x \]"))
    assert step.claim.left.serial != step.claim.right.serial


def test_inputs_are_followed_and_keep_their_places(read):
    (step,) = document_steps(read(r"\input{macros} \include{part}", macros=r"\def\one{1}", part="\n\\[ \\one > 0 \\]"))
    assert (str(step.claim), step.place.file[-8:], step.place.line) == ("1 > 0", "part.tex", 2)


def test_macros_kept_elsewhere(claims):
    assert claims(r"\[ \one > 0 \]", "macros preamble.tex", preamble=r"\def\one{1}") == ["1 > 0"]


def test_what_is_not_in_the_paper_is_not_read(claims):
    text = (
        "% \\[ 1 = 2 \\]\n\\iffalse \\[ 1 = 3 \\] \\fi \\verb|$| 5\\% \\$3\n"
        "\\begin{verbatim} \\[ 1 = 4 { \\end{verbatim}\n\\[ 1 = % a comment\n 1 \\]"
    )
    assert claims(text) == ["1 = 1"]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(read, ending):
    text = "% symvet: assume x > 0\n\\begin{align}\nx + 1 &> x \\\\ % why\n &> 0\n\\end{align}\n"
    clean, saved = (document_steps(read(form)) for form in (text, "\ufeff" + text.replace("\n", ending)))
    assert [(s.claim, s.place, s.context) for s in clean] == [(s.claim, s.place, s.context) for s in saved]


MARKDOWN = r"""
It costs $5, or $6 {with tax, 5% of it. `$$1 = 2$$` is code.
\newcommand{\one}{1}

```{r}
x$y <- "$$ 1 = 3 $$"
```

<!-- symvet: assume x > 0 -->
<!-- $$ 1 = 4 $$ -->

OPEN_THEOREM
If $y > 0$ then $x + y > 0$.
CLOSE

OPEN_PROOF
> $$
> x + \one > 0
> $$
CLOSE

$$ \frac{1}{2 = 1 $$
"""


@pytest.mark.parametrize(
    ("name", "theorem", "proof", "close"),
    [
        ("paper.qmd", "::: {#thm-sum}", "::: {.proof}", ":::"),
        ("paper.Rmd", '```{theorem, name="Sum"}', "```{proof}", "```"),
        ("paper.md", r"\begin{theorem}", r"\begin{proof}", None),
    ],
)
def test_markdown(read, name, theorem, proof, close):
    text = MARKDOWN.replace("OPEN_THEOREM", theorem).replace("OPEN_PROOF", proof)
    text = text.replace("CLOSE", close or r"\end{theorem}", 1).replace("CLOSE", close or r"\end{proof}")
    statement, step, broken = document_steps(read(text, name=name))
    assert (statement.id, str(statement.claim)) == ("Theorem 1, statement", "x + y > 0")
    assert (step.id, str(step.claim), len(step.context.assumptions)) == ("Theorem 1, step 1", "x + 1 > 0", 2)
    assert "brace" in broken.claim.cause
