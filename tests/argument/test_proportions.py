"""A proportion holds if the ratio is free of its variable, and is never judged by a variable that was not meant."""

import pytest

import symvet
from symvet import prove


@pytest.mark.parametrize(
    ("claim", "assumed", "verdict"),
    [
        ("3*u^2 propto u^2", ["u > 0"], "proved"),
        ("3*u^2 propto u^2", [], "conditional"),
        ("c*(u + u) = 2*c*u propto[u] u", ["u > 0"], "proved"),
        ("c*u propto[c] u", ["u > 0"], "refuted"),
        ("abs(u) propto u", ["u < 0"], "proved"),
        ("abs(u) propto u", [], "refuted"),
        ("w propto u", ["w = 3*u", "u > 0"], "proved"),
        ("w*u propto[u] u", ["w = 3*u", "u > 0"], "refuted"),
        ("w*u propto[u] u", ["w^3 + w = u", "u > 0"], "undecided"),
        ("w^2 propto[u] u^2", ["w propto u", "u > 0"], "proved"),
        ("not (2*u propto u)", [], "undecided"),
    ],
)
def test_a_plain_proportion(claim, assumed, verdict):
    assert prove(claim, assumed).verdict == verdict


def test_a_variable_that_is_not_clear_is_asked_for():
    with pytest.raises(symvet.InputError, match="say what varies"):
        prove("2*u*w propto u*w")


def test_a_proof_file_has_proportions_in_its_chains():
    u, c = symvet.symbols("u c")
    paper = symvet.Paper("Kernels")
    theorem = paper.theorem("Lemma", assume={"positive": u > 0})
    theorem.states(symvet.propto(c * u * u, u**2, u))
    theorem.chain(c * u * u, "=", c * u**2, "propto[u]", u**2, "propto[u]", u**3)
    verdicts = [result.verdict for result in symvet.check_paper(paper).results]
    assert verdicts == ["proved", "proved", "proved", "refuted"]


def test_the_variable_is_the_argument_of_the_first_side(as_marked):
    as_marked(r"""\begin{align*}
p(r \mid z) &\propto c \, r^{z} e^{-m r} \cdot r^{s} e^{-b r} \\ %: given
 &\propto r^{z + s} e^{-(m + b) r} \\ %: conditional
 &\propto r^{z + s} e^{-m r} %: gap
\end{align*}""")


def test_a_wrong_sign_in_a_kernel_is_a_slip(verdicts):
    assert verdicts(r"As a function of $r$, \[ c r^{z} e^{-m r} e^{-b r} \propto r^{z} e^{-(m - b) r} \]") == [
        "refuted"
    ]


def test_a_likelihood_varies_with_what_is_after_the_bar(verdicts):
    given = r"\[ p(z \mid r) = \frac{r^z e^{-r}}{z!} \]"
    claim = r"\[ p(z \mid r) \propto r^z e^{-r} \]"
    assert verdicts(f"{given} So the likelihood is {claim}") == ["given", "conditional"]
    assert verdicts(f"{given} So {claim}")[-1] not in ("proved", "conditional", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        r"\[ s = 1 + r \] and, as a function of $r$, \[ s r^2 \propto r^2 \]",
        r"\[ s + 3 = r^2 \] and, as a function of $r$, \[ s r^2 \propto r^2 \]",
        r"\[ p(r) \propto r_1^a r_2^b \propto r_1^a \]",
        r"\[ a r^2 s \propto r^2 s \]",
    ],
)
def test_what_may_vary_is_not_taken_for_a_constant(verdicts, text):
    assert verdicts(text)[-1] not in ("proved", "conditional", "refuted")
