"""What is remembered from one reading must not show in the next."""

import random
import sys
from dataclasses import replace

import pytest

from symvet.document.errors import InputError
from symvet.read.latex import read_latex
from symvet.read.latex.source.lazy import begin_reading, remembered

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
    "\n% symvet: assume b > 1\n",
    "\n\n",
)
WORDS = ("not", "matrices", "Suppose", "hence", "functions", "$a$", "$B$", "-", "^2", "{", "$", ".", "")


def reading(path):
    try:
        document = read_latex(path)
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


@pytest.mark.parametrize("seed", range(4))
def test_a_reading_after_edits_is_that_of_a_fresh_start(tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "paper.tex"
    words, texts = " ".join(chance.sample(PARTS, len(PARTS))).split(" "), []
    for _ in range(10):
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(2)] = chance.choice(chance.choice((WORDS, PARTS))).split(" ")
        texts.append(" ".join(words))

    def read(text):
        path.write_text(text, encoding="utf-8")
        return reading(path)

    warm = [read(text) for text in texts]
    assert warm[0] != warm[-1]
    for text, found in zip(texts, warm, strict=True):
        forget()
        assert read(text) == found, text


def test_only_what_the_last_reading_used_is_kept():
    asked = []
    length = remembered(lambda words: asked.append(words) or len(words))
    for draft in (("kept", "cut"), ("kept",), ("kept", "cut")):
        begin_reading()
        assert [length(words) for words in draft * 2] == [len(words) for words in draft * 2]
    assert asked == ["kept", "cut", "cut"]
