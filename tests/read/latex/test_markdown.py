"""The formulas that Pandoc, Quarto and MyST would print, each at its own offsets."""

import pytest

from symvet.document.steps import document_steps


@pytest.mark.parametrize(
    "text",
    [
        "---\nnote: $$ 1 = 2 $$\n---\n$$ 2a + b > 0 $$",
        "> ~~~\n> $$ 1 = 2 $$\n\n$$ 2a + b > 0 $$",
        "~~So $1 = 2$.~~ <del>Or $$ 1 = 3 $$</del> About ~5 or ~~ 6:\n\n$$ 2a + b > 0 $$",
        "Code:\n\n    $$ 1 = 2 $$\n\n$$ 2a + b > 0 $$",
        "> > $$\n> > 2a + b\n> > > 0\n> > $$",
        "We have\n$$\n2a\n+ b\n> 0\n$$",
        "$$\n2a\n\n+ b > 0\n\n$$",
        "1. First\n\n\t$$\n\t2a + b > 0\n\t$$",
        "Term\n\n:   Its meaning\n\n    $$ 2a + b > 0 $$",
        "Text[^1]\n\n[^1]: A note\n\n    $$ 2a + b > 0 $$",
        "<center>\n$$ 2a + b > 0 $$\n</center>",
        "<pre>\n$$ 1 = 2 $$\n\n</pre>\n\n$$ 2a + b > 0 $$",
        "<!-- old\n\n$$ 1 = 2 $$\n\n--> $$ 2a + b > 0 $$",
        '<div style="display:none">\n$$ \\def\\k{b} 1 = 2 $$\n</div>\n\n$$ 2a + \\k > 0 $$',
        "::: hidden\n\\newcommand{\\k}\n  {b}\n:::\n\n$$ 2a + \\k > 0 $$",
        "````{note}\n```{math}\n:label: x\n\n2a + b > 0\n```\n````",
        ":::{math}\n2a + b > 0\n:::",
        "!!! note\n\n    $$ 2a + b > 0 $$",
        "| $5 | $6 |\n|--|--|\n| x | $$ 2a + b > 0 $$ |",
        "Title\n=====\n\\begin{equation}\n2a\n+ b > 0\n\\end{equation}",
        "é\r\n\r\n- $$\r\n  2a + b > 0\r\n  $$\r\n",
    ],
)
def test_the_one_formula_is_found_at_its_place(read, text):
    document = read(text, name="page.md")
    assert [str(step.claim) for step in document_steps(document)] == ["2*a + b > 0"]
    left, right = (found.span for found in document.reading.expressions)
    assert (text[left.start : left.start + 2], text[right.start : right.end]) == ("2a", "0")


@pytest.mark.parametrize("text", ["Worth $$ to some.", "$$\n1 = 2\n\nAnd then"])
def test_a_stray_pair_of_dollars_is_a_finding(claims, text):
    step, finding = claims(text + "\n\n$$\n1 < 2\n$$", name="page.md")
    assert step == "1 < 2" and "never closed" in finding


@pytest.mark.parametrize("fence", ["```", ":::"])
def test_a_myst_theorem(read, fence):
    text = f"{fence}{{prf:lemma}} Sums\n:label: sums\n\nIf $x > 0$ then $2x > x$.\n{fence}\n\n$$ 1 < 2 $$"
    assert [step.id for step in document_steps(read(text, name="page.md"))] == ["Lemma 1, statement", "Text, step 1"]


def test_a_display_that_runs_into_a_list_is_unread(claims):
    text = "\\newcommand{\\half}{\\frac{1}{2}} \\begin{align} a &= b\n\n + c \\end{align}"
    (step,) = claims(text, name="page.md")
    assert step.startswith("unread")
