"""Moments: the rules against finite distributions, the table against quadrature, and verdicts on generated claims."""

import itertools
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

import symvet
from symvet import Eq, InputError, expectation, family, symbols
from symvet.document.binding import substitute
from symvet.document.formulas import Relation
from symvet.document.moments import Moment
from symvet.document.structure import Context
from symvet.document.terms import Add, Apply, Bind, Element, Var, term
from symvet.document.tree import rewrite
from symvet.document.unknowns import Chance, Draw, Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.theories.moments import bounds, laws, lemmas
from symvet.theories.moments.lemmas import Reduction

X, Y, Z, D, a, b = symbols("X Y Z D a b")
N, K, J = Var("n", "size", 1), Var("k", "index"), Var("j", "index")
MEMBERS = [Element("W", (term(at),)) for at in (1, 2, 3)]
ANY = expectation(X, Y, Z, D).distributed(D, "binary")
APART = ANY.independent(X, (Y, D), Z)
SAMPLE = expectation(family("W")).independent(family("W"))


def unknown(name):
    return Quantity(name.name) if isinstance(name, Var) else Quantity(name.family, (int(name.indices[0].digits),))


def table(draw, groups):
    """A point at which the `groups` of names are independent, and take few values."""
    margins = []
    for group in groups:
        count = 2 if len(group) == 1 else 3 if groups[1:] else 6
        shares = [draw.randint(1, 4) for _ in range(count)]
        rows = [{name: at % 2 if name == D else draw.randint(-1, 2) for name in group} for at in range(count)]
        margins.append([(Fraction(share, sum(shares)), row) for share, row in zip(shares, rows, strict=True)])
    values = {unknown(name): Fraction(draw.randint(-3, 3), 2) for name in (a, b)}
    for at, cell in enumerate(itertools.product(*margins)):
        values[Chance(at)] = Fraction(1)
        for share, row in cell:
            values[Chance(at)] *= share
            for name, value in row.items():
                values[Draw(unknown(name), at, "", name)] = values[unknown(name)] = Fraction(value)
    return values


def operand(draw, E, depth):
    if E is SAMPLE:
        one, other = (Element("W", (index,)) for index in (K, J))
        total = Bind("sum", (K,), term(1), N, draw.choice((one, one * K + a, one**2, one * MEMBERS[0])))
        pairs = Bind("sum", (K,), term(1), N, Bind("sum", (J,), term(1), N, one * other * J))
        return draw.choice((total, total / N - b, pairs, MEMBERS[0] * MEMBERS[1], total * total, MEMBERS[1] + a))
    if not depth:
        return draw.choice((X, X, Y, Y, Z, D, a, b, term(2), E.indicator(X > 0), Apply("abs", (Y - a,))))
    one, other = operand(draw, E, depth - 1), operand(draw, E, draw.randrange(depth))
    inner = moment(draw, E, depth - 1)
    return draw.choice((one + other, one - other, one * other, one * other, (one - other) ** 2, inner, inner * other))


def moment(draw, E, depth):
    given = () if E is SAMPLE else draw.choice(((), (), (), X, (X, Z), D, Eq(D, 1), (X, Eq(D, 0)), Z > 0))
    kind = draw.choice(("E", "E", "Var", "Cov"))
    return E.moment(kind, tuple(operand(draw, E, depth) for _ in range(1 + (kind == "Cov"))), given)


WORLDS = ((ANY, [(X, Y, Z, D)]), (APART, [(X,), (Y, D), (Z,)]), (SAMPLE, [(name,) for name in MEMBERS]))


def compared(count):
    """Each moment has the value of what it is reduced to. Gives how many had one, and the rules that were used."""
    found, used = 0, set()
    for seed in range(count):
        draw = random.Random(seed)
        E, groups = WORLDS[seed % 3]
        written, reduction = moment(draw, E, draw.choice((1, 1, 2))), Reduction()
        point = Evaluation(Context(), {"n": draw.randint(2, 3)}, table(draw, groups))
        value = point.value(written)
        if isinstance(value, Fraction) and isinstance(raw := point.value(reduction.of(written)), Fraction):
            assert raw == value, (seed, written)
            found, used = found + 1, used | {*reduction.rules}
    return found, used


def test_a_moment_has_the_value_of_its_raw_moments():
    found, used = compared(120)
    assert found > 90
    assert used == set(lemmas.RULES) - {lemmas.TABLE}


def test_a_wrong_rule_is_caught(monkeypatch):
    monkeypatch.setattr(lemmas, "refines", lambda inner, outer: True)
    with pytest.raises(AssertionError):
        compared(120)


def test_each_rule_is_stated():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [rule for rule in (*lemmas.RULES, *bounds.RULES) if f"| `{rule}` |" not in page] == []


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_agree_with_tables(seed):
    """A moment is set equal to its raw moments, with and without a slip, or compared with another."""
    draw = random.Random(1000 + seed)
    E, groups = WORLDS[seed % 3]
    written = moment(draw, E, 1)
    raw = rewrite(Reduction().of(written), lambda n: n.sorted_as(E.sorts) if isinstance(n, Moment) else n)
    points = [Evaluation(Context(), {"n": 2 + at % 2}, table(draw, groups)) for at in range(4)]
    claims = Eq(written, raw), Eq(written, Add((raw, moment(draw, E, 0)))), written >= moment(draw, E, 0)
    verdicts = []
    for claim in claims:
        result = symvet.prove(claim, timeout=3)
        verdicts.append(result.verdict.value)
        if result.verdict == "refuted":
            point = result.counterexample
            assert Evaluation(Context(), point.sizes, point.values).truth(claim) is Truth.FALSE
        elif result.verdict in ("proved", "conditional"):
            assert all(point.truth(claim) is not Truth.FALSE for point in points)
    assert verdicts[0] != "refuted"


def densities():
    gamma, exp = mpmath.gamma, mpmath.exp
    half = (0, 1, 10, mpmath.inf)
    yield "normal", (1, 4), lambda x: mpmath.npdf(x, 1, 2), (-mpmath.inf, 0, mpmath.inf)
    yield "uniform", (1, 4), lambda x: 1 / mpmath.mpf(3), (1, 4)
    yield "beta", (2, 3), lambda x: 12 * x * (1 - x) ** 2, (0, 1)
    yield "chi2", (4,), lambda x: x * exp(-x / 2) / 4, half
    yield "exponential_rate", (3,), lambda x: 3 * exp(-3 * x), half
    yield "exponential_scale", (3,), lambda x: exp(-x / 3) / 3, half
    yield "gamma_rate", (4, 3), lambda x: 3**4 * x**3 * exp(-3 * x) / gamma(4), half
    yield "gamma_scale", (4, 3), lambda x: x**3 * exp(-x / 3) / 3**4 / gamma(4), half
    yield "Poisson", (3,), lambda k: exp(-3) * 3**k / mpmath.factorial(k), range(80)
    yield "binomial", (5, Fraction(1, 4)), lambda k: mpmath.binomial(5, k) * 3 ** (5 - k) / 4**5, range(6)
    yield "Bernoulli", (Fraction(1, 4),), lambda k: (0.75, 0.25)[k], range(2)


@pytest.mark.parametrize("law, parameters, density, support", list(densities()), ids=lambda own: str(own)[:17])
def test_the_table_agrees_with_quadrature(law, parameters, density, support):
    def mean(function):
        if isinstance(support, range):
            return float(sum(function(k) * density(k) for k in support))
        return float(mpmath.quad(lambda x: function(x) * density(x), support))

    values = [term(parameter) for parameter in parameters]
    for k in range(1, 6):
        assert float(symvet.to_sympy(laws.raw_moment(law, values, k))) == pytest.approx(mean(lambda x, k=k: x**k))
    if (generating := laws.generating(law, values, a)) is not None:
        at = symvet.to_sympy(substitute(generating, {a: term(Fraction(1, 2))}))
        assert float(at) == pytest.approx(mean(lambda x: mpmath.exp(x / 2)))


RANDOM = "X, Y, Z are random"
VECTOR = ["x is a vector", "x is random"]
LINE = [RANDOM, "Y = a + b*X + Z", "Cov(X, Z) = 0"]
NORMAL = ["X[i] are independent", "X[i] ~ normal(mu, s^2)", "n >= 1"]
SPREAD = "E(sum((X[i] - sum(X[j] for j = 1..n)/n)^2 for i = 1..n))"


@pytest.mark.parametrize(
    "claim, assume, verdict",
    [
        ("Var(a*X - Y) = a^2*Var(X) + Var(Y) - 2*a*Cov(X, Y)", RANDOM, "conditional"),
        ("E[X*Y] = E[X]*E[Y]", RANDOM, "refuted"),
        ("E[X*Y] = E[X]*E[Y]", "X, Y are uncorrelated", "conditional"),
        ("E[X^2*Y] = E[X^2]*E[Y]", "X, Y are uncorrelated", "undecided"),
        ("E(X*Y*Z) = E(X*Y)*E(Z)", "X, Y are independent of Z", "conditional"),
        ("E(X*Y*Z) = E(X)*E(Y*Z)", "X, Y are independent of Z", "refuted"),
        ("E(X*Y*Z) = E(X*Y)*E(Z)", ["X, Z are independent", "Y, Z are independent"], "undecided"),
        ("E(X*Y | Z) = E(X | Z)*E(Y | Z)", [RANDOM, "X, Y are independent"], "refuted"),
        ("E(Y | X) = E(Y)", "X, Y are independent", "conditional"),
        ("E(X^3) = E(Y^3)", "X, Y are iid", "conditional"),
        ("E(X) = E(Y)", "X, Y are independent", "refuted"),
        ("Var(Y) >= Var(E(Y | X))", RANDOM, "conditional"),
        ("Corr(X, Y) <= 1", RANDOM, "conditional"),
        ("Corr(X, Y) >= 0", RANDOM, "refuted"),
        ("Var(X) >= 0", "X is bounded", "proved"),
        ("Var(X) > 0", "X is bounded", "refuted"),
        ("E(1/X) >= 1/E(X)", [RANDOM, "X > 0"], "conditional"),
        ("E(1/X) = 1/E(X)", [RANDOM, "X > 0"], "refuted"),
        ("E(log(X*Y)) = E(log(X)) + E(log(Y))", [RANDOM, "X > 0", "Y > 0"], "conditional"),
        ("E(indicator(X > a)) <= E(X)/a", [RANDOM, "X >= 0", "a > 0"], "conditional"),
        ("E(indicator(X > a)) <= E(X)/a", [RANDOM, "a > 0"], "refuted"),
        ("E(exp(X)) = exp(X)", RANDOM, "refuted"),
        ("Cov(X, Y) = b*Var(X)", LINE, "conditional"),
        ("Cov(X, Y) = 2*b*Var(X)", LINE, "refuted"),
        ("Cov(Y, D)/Var(D) = E(Y | D = 1) - E(Y | D = 0)", ["D is binary", "Y is random"], "conditional"),
        (f"{SPREAD} = (n - 1)*s^2", NORMAL, "proved"),
        (f"{SPREAD} = n*s^2", NORMAL, "refuted"),
        ("E(X) + E(Y) = 1", [RANDOM, "X + Y = 1"], "conditional"),
        ("E(X) = 1 - m", ["X ~ normal(k, 1)", "Y ~ normal(m, 1)", "X + Y = 1"], "proved"),
        ("E(X) = m/2", ["X ~ normal(k, 1)", "Y ~ normal(m, 4)", "Y = 2*X"], "undecided"),
        ("p*E(Y^2) <= E(Y^2)", ["X ~ Bernoulli(p)", "Y is bounded"], "proved"),
        ("v >= 0", [RANDOM, "Var(X) = v"], "proved"),
        ("Cov(A*x, x) = A*Var(x)", [*VECTOR, "A is a matrix"], "conditional"),
        ("Var(A*x) = A*Var(x)", [*VECTOR, "A is a square matrix"], "refuted"),
        ("E(x'*x) = tr(Var(x)) + E(x)'*E(x)", VECTOR, "conditional"),
        ("E(2*sum(X^k/k! for k = 0..oo)) = 2*E(sum(X^k/k! for k = 0..oo))", RANDOM, "conditional"),
        ("X > 0 implies E(X) > 0", RANDOM, "undecided"),
        ("E(X | X = 2) = 2", "X is binary", "undecided"),  # the event cannot happen
        ("Var(X) <= 1/4", "X ~ Bernoulli(p)", "proved"),
        ("E(exp(t*X)) = exp(t^2/2)", "X ~ normal(0, 1)", "proved"),
        ("diff(E((X - a)^2), a) = 2*a - 2*E(X)", RANDOM, "conditional"),
    ],
)
def test_plain_claims(claim, assume, verdict):
    assert symvet.prove(claim, assume=assume, timeout=20).verdict == verdict


def test_a_proof_names_the_moments_and_the_facts_that_it_needs():
    result = symvet.prove("Var(X + Y) = Var(X) + Var(Y)", assume="X, Y are independent")
    assert [str(need.left) for need in result.needs] == ["abs(E(X^2))", "abs(E(Y^2))"]
    assert result.uses == ("X and Y are independent",)
    known = ["X, Y are independent", "Var(X) = u", "Var(Y) = v"]
    assert symvet.prove("Var(X + Y) = u + v", assume=known).verdict == "proved"
    assert symvet.prove("E(X) = 1 - E(Y)", assume=[RANDOM, "E(X + Y) = 1"]).verdict == "conditional"


@pytest.mark.parametrize(
    "claim, assume, complaint",
    [
        ("E(X) = 1", (), "say what is random"),
        ("E(X) = 1/k", "X ~ exponential(k)", "exponential_rate or exponential_scale"),
        ("E(X) = 0", "X ~ normal(0)", r"write normal\(mean, variance\)"),
        ("E(X) = 0", "X ~ cauchy(0)", "there is no distribution cauchy"),
        ("E(X) = 0", ["X ~ normal(0, 1)", "X ~ Poisson(1)"], "two distributions"),
        ("X^2 = X", "X is binary", "bears only on moments"),
        ("Cov(X) = 0", RANDOM, r"write Cov\(X, Y\)"),
        ("E(X) = 0", "X is independent", "two or more different variables"),
    ],
)
def test_bad_declarations_are_refused(claim, assume, complaint):
    with pytest.raises(InputError, match=complaint):
        symvet.prove(claim, assume=assume)


def test_a_table_must_have_the_independence_that_is_assumed():
    values = table(random.Random(3), [(X, Y, Z, D)])
    claim = Relation(APART(X * Z), "=", APART(X) * APART(Z))
    assert Evaluation(Context(), {}, values).truth(claim) is Truth.UNKNOWN


def test_a_proof_file_is_repaired(tmp_path):
    path = tmp_path / "spread.py"
    path.write_text(
        "from symvet import Paper, expectation, symbols\n"
        'X, a = symbols("X a")\n'
        "M = expectation(X)\n"
        'paper = Paper("Spread")\n'
        'paper.theorem("T").states(M((X - a) ** 2), "=", M(X**2 + 2 * a * X) + a**2)\n'
    )
    (result,) = symvet.check_paper(path, jobs=1).results
    assert result.verdict == "refuted"
    assert any("-" in change.now or "+" in change.now for change in result.repairs[0].changes)
    assert result.repairs[0].edits
