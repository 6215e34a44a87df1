"""The sign of the difference of the posteriors when nothing is assumed of the two consequences."""

from symvet import Eq, Latex, P, define, frac, sign

from .model import B_, P_E, P_E_, B, X, Y, c1, c2, equal_bayes_factors, h, network, p1, p2, paper, q1, q2


def chance(p, bayes_factor):
    """The likelihood of the items on a consequence of chance p, over their likelihood if it is false."""
    return p * bayes_factor + 1 - p


def weight(p, q, staying, moved):
    return chance(p, staying) * chance(q, moved * staying)


D1, D2 = define("D1", weight(p1, q1, X, B)), define("D2", weight(p2, q2, Y, B_))

general = paper.theorem("The general sign formula", network)
general.statement.prose("For any two consequences and any items, with")
general.statement.defines(D1, D2)
general.statement.prose("both of which are positive,")
general.states(sign(P_E - P_E_), "=", sign((B - 1) * (p1 - q1) * X * D2 - (B_ - 1) * (p2 - q2) * Y * D1))

general.prose("The posteriors are ordered as the likelihood ratios of the two bodies of evidence are:")
steps = general.chain(
    P_E - P_E_,
    "has the sign of",
    frac(chance(p1, B * X) * chance(p2, Y), chance(q1, B * X) * chance(q2, Y))
    - frac(chance(p1, X) * chance(p2, B_ * Y), chance(q1, X) * chance(q2, B_ * Y)),
)
general.prose("Divide by the likelihood ratio of the items that stay. What is left is the effect of the one item:")
steps.resume(
    "has the sign of", frac(chance(p1, B * X) * chance(q1, X), D1) - frac(chance(p2, B_ * Y) * chance(q2, Y), D2),
    "=", frac((B - 1) * (p1 - q1) * X, D1) - frac((B_ - 1) * (p2 - q2) * Y, D2),
)  # fmt: skip
general.prose("Finally ", D1 > 0, " and ", D2 > 0, ".")

alone = paper.theorem("Equal Bayes factors alone", network, assume=equal_bayes_factors)
alone.statement.prose("If the item keeps its Bayes factor, that factor splits off:")
alone.states(sign(P_E - P_E_), "=", sign((B - 1) * ((p1 - q1) * X * D2 - (p2 - q2) * Y * D1)))

entailed = paper.theorem(
    "Proposition 2, in general", network, assume={"h entails c1": Eq(P(c1 | h), 1), "h entails c2": Eq(P(c2 | h), 1)}
)
entailed.statement.prose(
    Latex("The paper's Proposition 2 needs neither equal Bayes factors nor $q_1 = q_2$. Its comparison comes to")
)
entailed.states(
    sign(P_E - P_E_),
    "=", sign((B - 1) * (1 - q1) * chance(q2, B_ * Y) - (B_ - 1) * (1 - q2) * chance(q1, B * X)),
)  # fmt: skip
