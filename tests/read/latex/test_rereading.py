"""What is remembered from one reading must not show in the next."""

import random
import sys
from dataclasses import replace

import pytest

from symvet.document.errors import InputError
from symvet.read.latex import read_latex
from symvet.read.latex.layout import shapes
from symvet.read.latex.outline import drafts as drafts_module
from symvet.read.latex.outline.drafts import Drafts
from symvet.read.latex.source.lazy import begin_reading, forget_atoms, remembered
from symvet.read.latex.source.tokens import spelt

PARTS = (
    r"\section{Prices}",
    r"Let $a$ and $b$ be positive numbers.",
    r"Let $A$ and $B$ be symmetric matrices.",
    r"Let $X$ be a random variable, and $n$ the number of firms.",
    r"Suppose that $a > b$.",
    r"It is false that $a + b = a - b$.",
    r"Expanding, \[ (a + b)^2 = a^2 + 2ab + b^2. \]",
    r"Hence \begin{align} (A + B)^2 &= A^2 + AB + BA + B^2 \\ &= A^2 + 2AB + B^2. \end{align}",
    r"We maximise $\pi = (a - q) q$, and the first-order condition is $a - 2q = 0$.",
    r"By linearity \[ E[aX + b] = a E[X] + b. \]",
    r"Put $q := a / b$. Then \[ \sum_{i=1}^n q = n a / b. \]",
    r"\[ x_1^2 - x_2^2 = (x_1 - x_2) \] \[ \cdot (x_1 + x_2) \]",
    r"\begin{align} \half a &= a / 2 && \text{if need be} \\ &= 0.5 a \end{align}",
    r"\newcommand{\half}{\frac{1}{2}}",
    r"\renewcommand{\half}{\frac{1}{3}}",
    "\n%symvet:assume\tb>1\n",  # one word, so that no edit makes every draft an error
    "\n\n",
)
WORDS = ("not", "matrices", "Suppose", "hence", "functions", "$a$", "$B$", "-", "^2", "{", "$", ".", "%", "")


def reading(path, drafts=None):
    try:
        document = read_latex(path, drafts=drafts)
    except InputError as error:
        return str(error)
    found = document.reading
    passages = [
        replace(passage, expressions=tuple(replace(own, reread=None) for own in passage.expressions))
        for passage in (*found.displays, *found.others, *found.unchecked)
    ]
    stated = [vars(replace(own, reread=None, prose=None)) for own in found.stated]
    return document.theorems, passages, stated, found.sorts


def forget():
    begin_reading()  # and the reading itself forgets the rest
    modules = [
        found for name, found in sys.modules.items() if name.startswith(("symvet.read.latex", "symvet.document.valid"))
    ]
    kept = [found for module in modules for found in vars(module).values() if hasattr(found, "cache_clear")]
    assert kept
    for function in kept:
        if function.cache_parameters()["maxsize"]:  # the others hold grammars
            function.cache_clear()


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
@pytest.mark.parametrize("seed", range(4))
def test_a_reading_after_edits_is_that_of_a_fresh_start(tmp_path, seed, name):
    chance, path = random.Random(seed), tmp_path / name
    words, texts = " ".join(chance.sample(PARTS, len(PARTS))).split(" "), []
    for _ in range(10):
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(2)] = chance.choice(chance.choice((WORDS, PARTS))).split(" ")
        texts.append(" ".join(words))

    def read(text, drafts=None):
        path.write_text(text, encoding="utf-8", newline="\r\n" if seed % 2 else "\n")
        return reading(path, drafts)

    drafts = Drafts()
    warm = [read(text, drafts) for text in texts]
    assert warm[0] != warm[-1]
    for text, found in zip(texts, warm, strict=True):
        forget()
        assert read(text) == found, text


@pytest.fixture
def typeset(monkeypatch):
    """The formulas that were not carried over from an earlier draft."""
    found, atomise = [], drafts_module.atomise
    monkeypatch.setattr(drafts_module, "atomise", lambda tokens: found.append(spelt(tokens)) or atomise(tokens))
    return found


def test_only_the_formulas_that_an_edit_changes_are_set_again(tmp_path, typeset):
    path, part, drafts = tmp_path / "paper.tex", tmp_path / "part.tex", Drafts()
    text = "\\newcommand{\\two}{2}\nLet $a > 0$ and $b > 1$. \\input{part} Then \\[ a + a = \\two a. \\]"
    part.write_text("And $c > 0$.", encoding="utf-8")
    for old, new, changed in [
        ("", "", ["a > 0", "b > 1", "c > 0", "a + a = 2 a."]),
        ("Let", "Now, let", []),
        ("b > 1", "b > 100", ["b > 100"]),
        ("{2}", "{3}", ["a + a = 3 a."]),
    ]:
        path.write_text(text := text.replace(old, new), encoding="utf-8")
        typeset.clear()
        (display,) = read_latex(path, drafts=drafts).reading.displays
        assert typeset == changed
        assert [text[own.span.start : own.span.end] for own in display.expressions] == ["a + a", r"\two a"]


def test_the_atoms_of_old_drafts_are_let_go(tmp_path):
    path, drafts, kept = tmp_path / "paper.tex", Drafts(), []
    forget_atoms()
    for count in range(100, 140):
        path.write_text(f"Then \\[ (a + {count}) - a = {count}. \\]", encoding="utf-8")
        read_latex(path, drafts=drafts)
        kept.append(shapes.partners.cache_info().currsize)
    assert max(kept[20:]) <= max(kept[:20]) < 10 * kept[0]


@pytest.mark.parametrize("is_reopened", [False, True])
def test_so_are_those_of_a_model_and_of_a_paper_that_was_closed(tmp_path, monkeypatch, is_reopened):
    monkeypatch.setattr(drafts_module, "_MOST_READINGS", 5)
    path, model, drafts, kept = tmp_path / "paper.tex", tmp_path / "paper.symvet", Drafts(), []
    path.write_text("Only words.", encoding="utf-8")
    model.write_text("assume $(a + b)^2 > 1$", encoding="utf-8")
    for _ in range(20):
        read_latex(path, model, Drafts() if is_reopened else drafts)
        kept.append(shapes.partners.cache_info().currsize)
    assert 0 < max(kept[10:]) <= max(kept[:10])


@pytest.mark.parametrize("text", [r"$n \ne 1$", "n != 1"])
def test_an_earlier_draft_still_knows_the_sorts_at_each_line(tmp_path, text):
    path, drafts = tmp_path / "paper.tex", Drafts()
    parts = r"\section{A} Let $n$ be a positive integer. \[ n / n = 1 \]", r"\section{B} Let $n$ be real."
    path.write_text("\n".join(parts), encoding="utf-8")
    line = read_latex(path, drafts=drafts).reading.stated[-1]
    read_latex(path, drafts=drafts)
    assert line.reread(text).left.kind == "size"


def test_only_what_the_last_reading_used_is_kept():
    asked = []
    length = remembered(lambda words: asked.append(words) or len(words))
    for draft in (("kept", "cut"), ("kept",), ("kept", "cut")):
        begin_reading()
        assert [length(words) for words in draft * 2] == [len(words) for words in draft * 2]
    assert asked == ["kept", "cut", "cut"]
