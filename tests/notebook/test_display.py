import pytest
import sympy

from symvet import (
    Eq,
    InputError,
    Items,
    Network,
    P,
    Paper,
    Product,
    check_paper,
    erratum,
    from_sympy,
    index,
    prove,
    size,
    symbols,
    to_sympy,
)

X, Y = sympy.symbols("x y")


def shown(value):
    return value._repr_mimebundle_()["text/html"]


def test_a_result_is_one_short_line_at_a_prompt():
    assert repr(prove("x^2 >= 0")) == "<Result proved: x^2 >= 0>"
    assert repr(prove("x != 3")) == "<Result refuted: x != 3, at x = 3>"
    long = repr(prove(" + ".join(f"x{at}^2" for at in range(100)) + " >= 0"))
    assert len(long) < 200 and long.endswith("...>")


def test_a_paper_and_its_parts_display_with_the_authors_text_as_text():
    x, _ = symbols("x y")
    paper = Paper("<b>$1 and $2")
    theorem = paper.theorem("<i>", assume={"<u>": x > 1})
    theorem.states(x**2, ">", erratum(x**3, x, "<s>"))
    theorem.claim(Eq(x, 1))
    report = check_paper(paper, jobs=1)
    assert repr(report) == "<Report <b>$1 and $2: 2 steps: 1 proved, 1 refuted; 1 of 1 erratum confirmed>"
    assert repr(report.theorems[0]) == "<TheoremResult <i>: proved; 2 steps: 1 proved, 1 refuted>"
    proved, refuted = report.results
    parts = (*report.theorems, *report.errata, proved, refuted, refuted.counterexample, refuted.sides)
    for value in (report, *parts, *proved.factorisations):
        body = shown(value).partition("</style>")[2]
        assert "<math" in body and "\n" not in repr(value)
        assert not any(markup in body for markup in ("<b>$", "<i>,", "<i><", "<u>", "<s>", "href="))
    assert "&lt;b&gt;$1 and $2" in shown(report) and "mathjax_ignore" in shown(report)


@pytest.mark.parametrize("facts", [{}, {"real": True}])
def test_a_counterexample_and_a_factorisation_come_out_in_the_users_symbols(facts):
    x, y = sympy.symbols("x y", **facts)
    claim = x**3 > y**2
    point = to_sympy(prove(claim, assume=[x > y, y > 0]).counterexample, like=claim)
    assert set(point) == {x, y} and claim.subs(point) is sympy.false and (x > y).subs(point) is sympy.true
    (found,) = prove(x**3 > y**3, assume=[x > y, y > 0]).factorisations
    assert sympy.expand(to_sympy(found, like=[x, y])) == x**3 - y**3
    assert to_sympy(from_sympy(claim), like=claim) == claim


def test_irrational_points_sizes_and_probabilities_come_out_exactly():
    claim = sympy.Ne(X**2, 2)
    assert to_sympy(prove(claim, assume=X < 0).counterexample, like=X) == {X: -sympy.sqrt(2)}

    a, k, n = sympy.IndexedBase("a"), sympy.Symbol("k"), sympy.Symbol("n", integer=True, nonnegative=True)
    total = sympy.Sum(a[k], (k, 1, n))
    point = to_sympy(prove(total >= 0).counterexample, like=total)
    assert total.subs(point).doit().subs(point) < 0

    network = Network("h -> e")
    h, e = network.events("h e")
    claim = P(e | h) > P(e | ~h) * P(h)
    assert to_sympy(claim).subs(to_sympy(prove(claim, network=network).counterexample)) is sympy.false


def test_a_negation_survives_when_sympy_prints_it():
    n, i = size("n"), index("i")
    network = Network("h -> e", items=[Items("d", "h", 1, n)])
    h, e = network.events("h e")
    assert sympy.latex(to_sympy(P(e | ~h) ** 2)) == r"P(e|\bar{h})^{2}"
    product = to_sympy(Product(P(network.family("d")[i] | ~h) ** 2, (i, 1, n)))
    assert sympy.latex(product) == r"\prod_{i=1}^{n} P(d_{i}|\bar{h})^{2}"


def test_a_proof_file_takes_sympys_expressions():
    paper = Paper()
    paper.theorem("T", assume=[X > Y]).chain((X - Y) ** 3, "=", sympy.expand((X - Y) ** 3), ">", 0)
    assert [result.verdict for result in check_paper(paper, jobs=1).results] == ["proved", "proved"]


@pytest.mark.parametrize("arguments", [(None,), (symbols("x y")[0], "x")])
def test_what_cannot_be_converted_is_refused(arguments):
    with pytest.raises(InputError):
        to_sympy(*arguments)
