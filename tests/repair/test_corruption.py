"""One line of a true chain is miswritten at random, in its text and by rules that share nothing with the search."""

import re
from random import Random

import pytest
import sympy

pytestmark = pytest.mark.slow

CHAINS = [
    (
        "regular",
        r"P(h|e) \cdot 1",
        r"\frac{P(e|h) P(h)}{P(e)}",
        r"\frac{P(e|h) P(h)}{P(e|h) P(h) + P(e|\bar h) P(\bar h)}",
        r"\frac{1}{1 + \frac{P(e|\bar h) P(\bar h)}{P(e|h) P(h)}}",
    ),
    (
        "regular",
        r"P(e,h) - P(e) P(h)",
        r"P(h) (P(e|h) - P(e|h) P(h) - P(e|\bar h) P(\bar h))",
        r"P(h) P(\bar h) (P(e|h) - P(e|\bar h))",
    ),
    (
        "size n >= 1",
        r"\sum_{i=1}^{n} (w_i - a)^2",
        r"\sum_{i=1}^{n} w_i^2 - 2 a \sum_{i=1}^{n} w_i + n a^2",
        r"n a^2 + \sum_{i=1}^{n} w_i (w_i - 2 a)",
    ),
]
SLIPS = [
    (r" \+ ", [" - "]),
    (r" - ", [" + "]),
    (r"\\bar ", [""]),
    (r"(?<=[(|,])([eh])(?=[)|,])", [r"\\bar \1"]),
    (r"\^\{?[23]\}?", ["", "^{4}"]),
    (r"(?<![\^{\d])\d+", ["1", "2", "3", "7"]),
    (r"(?<=i=)1", ["2"]),
    (r"\b[abxy]\b", ["a", "b", "x", "y", r"\g<0>^{2}"]),
    (r"(?<![P])\(([^()]*)\)", [r"\1"]),
]


def algebra(random):
    """A product, multiplied out in two stages."""
    letters = sympy.symbols("a b x y")

    def form():
        return sum(random.choice((-2, -1, 1, 1, 3)) * letter for letter in random.sample(letters, 2))

    first, second, rest = form(), form(), random.choice(letters) ** 3
    written = [f"({sympy.latex(first)}) ({sympy.latex(second)}) + {sympy.latex(rest)}"]
    stages = sum(sympy.expand(term * second) for term in first.args) + rest
    halfway = " + ".join(f"({sympy.latex(term * second)})" for term in first.args) + f" + {sympy.latex(rest)}"
    return "0 < 1", *written, halfway.replace(r"\left", "").replace(r"\right", ""), sympy.latex(stages)


def corrupted(line, random):
    places = [(found, news) for pattern, news in SLIPS for found in re.finditer(pattern, line)]
    found, news = random.choice(places)
    return line[: found.start()] + found.expand(random.choice(news)) + line[found.end() :]


@pytest.mark.parametrize("seed", range(40))
def test_one_random_slip_is_repaired_on_its_own_line(aligned, applied, seed):
    random = Random(seed)
    assume, *true = algebra(random) if seed % 2 else random.choice(CHAINS)
    for _ in range(20):  # some slips change nothing, or leave a line with no meaning
        wrong, lines = random.randrange(len(true)), list(true)
        lines[wrong] = corrupted(lines[wrong], random)
        report = aligned(f"& {lines[0]}", *(f"&= {line}" for line in lines[1:]), assume=assume)
        if {result.verdict.value for result in report.results} - {"proved"} == {"refuted"}:
            break
    refuted = [result for result in report.results if result.verdict == "refuted"]
    assert {(bool(result.repairs), result.blamed and result.blamed.line) for result in refuted} == {
        (True, 3 + wrong)
    }, lines
    assert applied(report) == {"proved"}, lines
