"""Theorem 1: a first item on a consequence confirms the hypothesis just if its Bayes factor exceeds 1."""

from symvet import P, Sum, erratum, frac, indices, paren, sign, square

from .condition_a import P_E, P_E_, Bf_1, c1, e1, f, h, network, relevance
from .paper import paper

i, s = indices("i s")


def likelihood(h):
    return Sum(P(c1**i | h) * P(e1 | c1**i), (i, 0, 1))


theorem = paper.theorem("Theorem 1", network(), assume=relevance)
theorem.statement.prose("Under Condition A,")
theorem.states(
    sign(P_E - P_E_),
    "=", sign(P(e1 | ~c1) - P(e1 | c1)),
    "=", sign(1 - Bf_1),
)  # fmt: skip

theorem.prose("By Bayes' theorem and the independences of the network,")
odds = frac(P(f | ~h) @ P(~h), P(f | h) @ P(h))
theorem.chain(
    P_E,
    "=", frac(P(h & f), P(f)),
    "=", frac(P(f | h) @ P(h), Sum(P(f | h**s) @ P(h**s), (s, 0, 1))),
    "=", 1 / (1 + odds),
)  # fmt: skip
theorem.prose("and")
odds_ = frac(P(f | ~h) @ P(~h) @ paren(likelihood(~h)), P(f | h) @ P(h) @ paren(likelihood(h)))
theorem.chain(
    P_E_,
    "=", frac(P(h & e1 & f), P(e1 & f)),
    "=", frac(P(f | h) @ P(h) @ paren(likelihood(h)), Sum(P(f | h**s) @ P(h**s) @ paren(likelihood(h**s)), (s, 0, 1))),
    "=", 1 / (1 + odds_),
)  # fmt: skip

theorem.prose("Positive factors do not affect a sign, so")
theorem.chain(
    sign(P_E - P_E_),
    "=", sign(1 / (1 + odds) - 1 / (1 + odds_)),
    "=", sign(likelihood(~h) / likelihood(h) - 1),
    "=", sign(likelihood(~h) - likelihood(h)),
    "=", sign(P(e1 | c1) @ square(P(c1 | ~h) - P(c1 | h)) + P(e1 | ~c1) @ square(P(~c1 | ~h) - P(~c1 | h))),
    "=", sign(P(e1 | c1) @ square(P(c1 | ~h) - P(c1 | h)) - P(e1 | ~c1) @ square(P(c1 | ~h) - P(c1 | h))),
    "=", sign(square(P(e1 | c1) - P(e1 | ~c1)) @ square(P(c1 | ~h) - P(c1 | h))),
)  # fmt: skip

theorem.prose(
    "Assumption (4) gives ",
    erratum(
        P(c1 | h) - P(c1 | ~h) < 0,
        P(c1 | h) - P(c1 | ~h) > 0,
        "The inequality that is drawn from (4) points the wrong way. The conclusion is not affected.",
    ),
    ". The second factor is therefore negative, which leaves",
)
theorem.claim(sign(P_E - P_E_), "=", sign(P(e1 | ~c1) - P(e1 | c1)))
