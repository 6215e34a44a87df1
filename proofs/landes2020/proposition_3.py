"""Proposition 3: how the comparison of Proposition 2 depends on the number of items. It is false as printed."""

from symvet import Eq, Latex, P, Product, Sum, define, erratum, sign, square

from .condition_b import (  # isort: skip
    P_E, P_E_, after, before, c1, c2, chi_1, chi_2, e, e_, entailment, f, g, h, j, k, l, last_two_conditions, m, n,
    network,
)  # fmt: skip
from .paper import paper


def first(c1):
    return Product(P(e[k] | c1), (k, 1, n - 1))


def second(c2):
    return Product(P(e[n + g] | c2), (g, 1, m))


alpha_00 = define("alpha_00", P(~c1 | ~h) * P(~c2 | ~h) @ second(~c2), latex=r"\alpha_{0,0}")
beta_00 = define("beta_00", P(e_ | ~c2) - P(e[n] | ~c1), latex=r"\beta_{0,0}")
alpha_10 = define("alpha_10", P(c1 | ~h) * P(~c2 | ~h) @ second(~c2), latex=r"\alpha_{1,0}")
beta_10 = define("beta_10", P(e_ | ~c2) - P(e[n] | c1), latex=r"\beta_{1,0}")
alpha_01 = define(
    "alpha_01",
    erratum(
        P(~c1 | ~h) * P(~c2 | ~h) @ second(c2),
        P(~c1 | ~h) * P(c2 | ~h) @ second(c2),
        "In (19), the alpha with subscripts 0,1 has the negation of the second consequence, where the subscript 1 "
        "calls for the consequence itself. The statement rests on this definition, and is false as printed.",
    ),
    latex=r"\alpha_{0,1}",
)
beta_01 = define("beta_01", P(e_ | c2) - P(e[n] | ~c1), latex=r"\beta_{0,1}")
constant = (alpha_00 @ beta_00 + alpha_01 @ beta_01) / (alpha_10 @ beta_10)

proposition = paper.theorem(
    "Proposition 3",
    network(),
    assume={
        **last_two_conditions,
        **entailment,
        "equal true positive rates": Eq(P(e[n] | c1), P(e_ | c2)),
        "the moved item confirms c2": P(e_ | c2) > P(e_ | ~c2),
    },
)
proposition.statement.prose(
    "Under Condition B and the last two ceteris paribus conditions, let the hypothesis entail both consequences. Let "
    "the moved item be as likely on the second consequence as it was on the first, and let it confirm the second. Then"
)
proposition.states(sign(P_E - P_E_), "=", -sign(constant + Product(P(e[k] | c1) / P(e[k] | ~c1), (k, 1, n - 1))))
proposition.statement.prose(
    Latex(r"where the parameters $\alpha$ and $\beta$, which are defined in (19), do not depend on $|C_1|$.")
)

posterior, posterior_ = P(h | before & e[n] & after & f), P(h | before & e_ & after & f)


def others(moved):
    body = P(c1**j | ~h) * P(c2**l | ~h) * moved @ chi_1(j) @ chi_2(l)
    return Sum(body, ((j, l), 0, 1), where=~(Eq(j, 1) & Eq(l, 1)))


proposition.prose(
    "The two denominators in Proposition 2 are equal, since ", Eq(P(e[n] | c1), P(e_ | c2)),
    Latex(". For the same reason the terms with $j = l = 1$ cancel:"),
)  # fmt: skip
proposition.claim(
    P(c1 | ~h) * P(c2 | ~h) * P(e_ | c2) @ chi_1(1) @ chi_2(1)
    - P(c1 | ~h) * P(c2 | ~h) * P(e[n] | c1) @ chi_1(1) @ chi_2(1),
    "=", 0,
)  # fmt: skip
proposition.prose("This leaves")
comparison = proposition.chain(
    sign(posterior - posterior_),
    "=", sign(others(P(e_ | c2**l)) - others(P(e[n] | c1**j))),
)  # fmt: skip
proposition.misprint(Latex("The first posterior of the proof has $e_L$ for $e_{|C_1|-1}$."))

proposition.prose(Latex("We collect the terms for each pair $j, l$, which the subscripts show, and put"))
proposition.defines(alpha_00, beta_00, alpha_10, beta_10, alpha_01, beta_01, number=19)
proposition.prose("In these terms, the calculation goes on:")
comparison.resume(
    "=", sign(alpha_00 @ beta_00 @ first(~c1) + alpha_01 @ beta_01 @ first(~c1) + alpha_10 @ beta_10 @ first(c1)),
    "=", sign(square(alpha_00 @ beta_00 + alpha_01 @ beta_01) @ first(~c1) + alpha_10 @ beta_10 @ first(c1)),
)  # fmt: skip

proposition.prose(
    Latex("No parameter involves the items that stay on $C_1$, so the parameters are constant as $|C_1|$ varies. "),
    "We have ", alpha_10 @ beta_10 < 0, " and ", first(~c1) > 0, ". Division by both reverses the sign:",
)  # fmt: skip
proposition.chain(
    erratum(
        sign(posterior) - posterior_,
        sign(posterior - posterior_),
        "In the last display, the bracket of the sign closes after the first posterior. It must enclose both.",
    ),
    "=", -sign(constant + first(c1) / first(~c1)),
)  # fmt: skip

proposition.remark(
    "As in Proposition 2, the two ceteris paribus conditions are not needed. "
    "The slip in (19) has no effect when ", P(c2 | ~h), " is one half.",
)  # fmt: skip
