"""Generated derivations, judged by SymPy's exact algebra."""

from itertools import pairwise
from random import Random

import pytest
import sympy

from symvet import prove

pytestmark = pytest.mark.slow

a, b, c, x, y = sympy.symbols("a b c x y")
IRRELEVANT = [
    r"w e^w = 1",
    r"0 < m < 1",
    r"k = m + z^2",
    r"z^5 + z = w",
    r"P(s \mid t) > P(s)",
    r"\log v = k",
    r"h + j = 4",
    r"h^2 > j",
]


def polynomial(random, names):
    monomials = (sympy.Mul(*random.choices(names, k=random.randint(0, 2))) for _ in range(2))
    return sum(random.choice((2, 3, -4)) * monomial for monomial in monomials)


def written(term):
    return sympy.latex(term, mul_symbol="dot")


def derivation(seed):
    """Two givens, then a chain with some false lines. Each link comes with whether it is true by the givens."""
    random = Random(seed)
    values = {x: polynomial(random, (a, b)) + c, y: polynomial(random, (b, c)) + a**3}
    start = (polynomial(random, (a, b)) + x) * (random.choice((a, b, 2)) - y)
    lines = [start, sympy.expand(start), start.subs(x, values[x]), sympy.expand(start.subs(values))]
    for at in random.sample(range(1, 4), random.randint(0, 2)):
        term = random.choice(sympy.Add.make_args(sympy.expand(lines[at])))
        lines[at] = sympy.expand(lines[at]) + random.choice((-2 * term, term, a * term, 1))
    givens = [rf"The model has \[ {name} = {written(value)} \]" for name, value in values.items()]
    rows = [rf"{written(lines[0]) * (not at)} &= {written(line)} \\" for at, line in enumerate(lines[1:])]
    truths = [sympy.expand((one - other).subs(values)) == 0 for one, other in pairwise(lines)]
    return givens, ["It follows that", r"\begin{align*}", *rows, r"\end{align*}"], truths


@pytest.mark.parametrize("seed", range(15))
def test_no_false_line_rests_on_true_lines_alone(report_on, seed):
    givens, chain, truths = derivation(seed)
    results = report_on("\n".join((*givens, *chain))).results[2:]
    false = {result.step.place for result, is_true in zip(results, truths, strict=True) if not is_true}
    for result, is_true in zip(results, truths, strict=True):
        if is_true:
            assert result.verdict in ("proved", "conditional")
        elif result.verdict in ("proved", "conditional"):
            assert false & {line.place for line in result.rests_on}


@pytest.mark.parametrize("seed", range(5))
def test_irrelevant_premises_change_no_verdict(verdicts, seed):
    random, (givens, chain, _) = Random(seed), derivation(seed)
    alone = verdicts("\n".join((*givens, *chain)))
    forms = ["% symvet: assume ${}$", "Suppose that ${}$.", "We have ${}$ here."]
    for premise in random.choices(IRRELEVANT, k=30):
        givens.insert(random.randint(0, len(givens)), random.choice(forms).format(premise) + "\n")
    text = "\n".join((*givens, *chain))
    found = verdicts(text)
    assert found[-3:] == alone[-3:]
    assert found.count("given") == alone.count("given") == 2


def test_an_unsolved_assumption_does_not_hold_up_a_claim_about_other_names():
    assert prove("(a + b)^2 = a^2 + 2*a*b + b^2", assume="y*exp(y) = 1", timeout=60).verdict == "proved"
    assert prove("a > b", assume="y*exp(y) = 1", timeout=60).verdict == "refuted"
    assert prove("a = a", assume=["y > 1", "y < 0"], timeout=60).verdict == "vacuous"
