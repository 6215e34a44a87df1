"""Where the more varied body of evidence confirms less, under the paper's own ceteris paribus conditions."""

from symvet import Eq, Latex, frac, iff

from .model import P_E, P_E_, B, X, Y, equal_bayes_factors, network, p1, p2, paper, q1, q2, relevance

alike = {"consequences alike": Eq(p1, p2) & Eq(q1, q2)}
threshold = frac((1 - p1) * (1 - q1), p1 * q1)

theorem = paper.theorem(
    "The map", network, assume=relevance | alike | equal_bayes_factors | {"a confirming item": B > 1}
)
theorem.statement.prose(
    "Let the item move to the consequence that has the weaker evidence. The more varied body of evidence then confirms "
    "less just if all the evidence together falls short of a threshold:"
)
theorem.states(iff(P_E > P_E_, B * X * Y < threshold), assume=X > Y)  # noqa: SIM300
theorem.statement.prose(Latex("A move to the consequence that has the stronger evidence does the opposite:"))
theorem.states(iff(P_E > P_E_, B * X * Y > threshold), assume=X < Y)  # noqa: SIM300
theorem.region(
    P_E > P_E_,
    over=[(X, frac(1, 20), 20), (Y, frac(1, 20), 20)],
    fix={B: 2, p1: frac(1, 2), q1: frac(1, 5)},
    log=True,
    caption="Where the move lowers the posterior. Below the diagonal, it goes to the weaker evidence.",
)
