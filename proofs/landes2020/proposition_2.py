"""Proposition 2: the comparison under Condition B when the hypothesis entails both consequences."""

from symvet import P, Sum, erratum, frac, paren, sign

from .condition_b import P_E, P_E_, c1, c2, chi_1, chi_2, e, e_, entailment, f, h, j, l, last_two_conditions, n, network
from .paper import paper

on_c1, on_c2 = P(e[n] | c1**j), P(e_ | c2**l)


def likelihood(h, moved):
    return Sum(P(c1**j | h) * P(c2**l | h) * moved @ chi_1(j) @ chi_2(l), ((j, l), 0, 1))


def posterior(against, in_favour):
    return 1 / (1 + frac(P(f | ~h) @ P(~h) @ paren(against), P(f | h) @ P(h) @ paren(in_favour)))


proposition = paper.theorem("Proposition 2", network(), assume=last_two_conditions | entailment)
proposition.statement.prose(
    "Under Condition B and the last two ceteris paribus conditions, if the hypothesis entails both consequences, then"
)
proposition.states(
    sign(P_E - P_E_),
    "=", sign(likelihood(~h, on_c2) / P(e_ | c2) - likelihood(~h, on_c1) / P(e[n] | c1)),
)  # fmt: skip

proposition.prose("As in (16) and (17), but with the two consequences kept apart,")
proposition.chain(P_E, "=", posterior(likelihood(~h, on_c1), likelihood(h, on_c1)))
proposition.prose("and")
proposition.chain(
    P_E_,
    "=", erratum(
        posterior(likelihood(~h, P(e_ | c1**j)), likelihood(h, P(e_ | c1**j))),
        posterior(likelihood(~h, P(e_ | c2**l)), likelihood(h, P(e_ | c2**l))),
        "In the first display of the second posterior, the moved item is conditioned on the first consequence. It is "
        "a child of the second, as in (17).",
    ),
)  # fmt: skip

proposition.prose(
    "From ", (P(c1 | h), "=", 1, "=", P(c2 | h)), " we get ", (P(~c1 | h), "=", 0, "=", P(~c2 | h)),
    ". One term is left of each sum in a denominator:",
)  # fmt: skip
proposition.chain(P_E, "=", posterior(likelihood(~h, on_c1), P(e[n] | c1) @ chi_1(1) @ chi_2(1)))
proposition.prose("and")
proposition.chain(
    P_E_,
    "=", erratum(
        posterior(likelihood(~h, P(e_ | c1**j)), P(e_ | c1) @ chi_1(1) @ chi_2(1)),
        posterior(likelihood(~h, P(e_ | c2**l)), P(e_ | c2) @ chi_1(1) @ chi_2(1)),
        "The simplified display of the second posterior also conditions the moved item on the first consequence. The "
        "statement has it right.",
    ),
)  # fmt: skip
proposition.prose(
    "The two expressions share the factor ", frac(P(f | ~h) @ P(~h), P(f | h) @ P(h) @ chi_1(1) @ chi_2(1)) > 0,
    ". The claim follows when we compare what is left of their inner quotients.",
)  # fmt: skip

proposition.remark(
    "The two ceteris paribus conditions are not needed: the statement holds without equal Bayes factors, and without "
    "equal probabilities of the consequences given a false hypothesis."
)
