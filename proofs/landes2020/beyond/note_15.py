"""Note 15 conjectures that Theorem 2 survives equal likelihood ratios of the consequences. It takes odds ratios."""

from symvet import Eq, ForAll, P, frac, sign

from .model import (  # isort: skip
    P_E, P_E_, B, X, Y, c1, c2, e, e_, equal_bayes_factors, f, h, k, m, n, network, p1, p2, paper, q1, q2, relevance,
)  # fmt: skip


def like_the_others(item, consequence):
    return Eq(P(item | consequence), frac(1, 2)) & Eq(P(item | ~consequence), frac(2, 5))


def point(on_c1, on_c2):
    return {
        "sizes": Eq(n, on_c1) & Eq(m, on_c2),
        "prior": Eq(P(h), frac(1, 2)) & Eq(P(f | h), P(f | ~h)),
        "first consequence": Eq(p1, frac(3, 4)) & Eq(q1, frac(1, 2)),
        "second consequence": Eq(p2, frac(3, 5)) & Eq(q2, frac(2, 5)),
        "items on C1": ForAll(like_the_others(e[k], c1), (k, 1, n)),
        "items on C2": ForAll(like_the_others(e[k], c2), (k, n + 1, n + m)),
        "moved item": like_the_others(e_, c2),
    }


def theorem_2(p, q):
    return (1 - B) * (X - Y) * (B * X * Y - frac((1 - p) * (1 - q), p * q))


counterexample = paper.theorem("A counterexample to note 15", network, assume=point(3, 1))
counterexample.statement.prose("At the point given below, the conditions that note 15 proposes hold:")
counterexample.states((p1 > q1) & Eq(p1 / q1, p2 / q2) & equal_bayes_factors["equal Bayes factors"])
counterexample.statement.prose("Whichever consequence sets its threshold, Theorem 2 would give a negative sign:")
counterexample.states((theorem_2(p1, q1) < 0) & (theorem_2(p2, q2) < 0))
counterexample.statement.prose("So the conjecture is false, since")
counterexample.states(P_E - P_E_, "=", frac(23800, 46750607), ">", 0)

moved = paper.theorem("The same items on one consequence", network, assume=point(4, 0))
moved.statement.prose(
    "No other threshold would save the conjecture. Here ", B, ", ", B * X * Y, " and the consequences are as in the "
    "counterexample, and again ", X > Y, ". But the sign is the opposite:",
)  # fmt: skip
moved.states(P_E - P_E_, "=", -frac(69518, 71681809), "<", 0)

odds_ratios = {"equal odds ratios": Eq(frac(p1 * (1 - q1), q1 * (1 - p1)), frac(p2 * (1 - q2), q2 * (1 - p2)))}
balance = X * frac(q1, 1 - q1) - Y * frac(q2, 1 - q2)
strength = B * X * Y - frac((1 - p1) * (1 - q2), p1 * q2)

law = paper.theorem("Equal odds ratios", network, assume=relevance | odds_ratios | equal_bayes_factors)
law.statement.prose("What is true instead is a law of three factors, for every number of items:")
law.states(sign(P_E - P_E_), "=", sign((1 - B) * balance * strength))
law.statement.prose("For two consequences that are alike it is Theorem 2.")

law.prose("With equal Bayes factors the general formula gives")
second = (p1 - q1) * X * (p2 * Y + 1 - p2) * (q2 * B * Y + 1 - q2) - (p2 - q2) * Y * (p1 * X + 1 - p1) * (
    q1 * B * X + 1 - q1
)
law.chain(P_E - P_E_, "has the sign of", (B - 1) * second)
law.prose("Equal odds ratios make the second factor split:")
law.claim(second, "=", -((p1 - q1) * p2 * (1 - q2) * balance * strength))
law.prose("By (4), ", (p1 - q1) * p2 * (1 - q2) > 0, ".")
