"""Support passes along a chain when the middle event screens off the ends. The main result is from Shogenji 2003."""

from symvet import Eq, Latex, P, Paper, define, events, frac, square

paper = Paper("Transitivity of support under screening-off", source="Theorem 1 is from Shogenji 2003")
p, q, r = events("p q r")

first_link = {"first link": P(q | p) > P(q)}
second_link = {"second link": P(r | q) > P(r)}
screening_off = {
    "screening-off by q": Eq(P(r | p & q), P(r | q)),
    "screening-off by not q": Eq(P(r | p & ~q), P(r | ~q)),
}
weak_screening_off = {
    "no harm given q": P(r | p & q) >= P(r | q),
    "no harm given not q": P(r | p & ~q) >= P(r | ~q),
}

gain = define("G", P(q | p) - P(q))
contrast = define("D", P(r | q) - P(r | ~q))
through_q = P(r | q) * P(q | p) + P(r | ~q) * P(~q | p)
by_cases = P(r | p & q) * P(q | p) + P(r | p & ~q) * P(~q | p)
prior = P(r | q) * P(q) + P(r | ~q) * P(~q)

paper.prose(
    Latex(
        r"An event supports another when learning it raises the other's probability. If $p$ supports $q$ and $q$ "
        r"supports $r$, it need not be that $p$ supports $r$. It does if $q$ screens off $p$ from $r$: if, once we "
        r"know whether $q$ holds, $p$ tells us nothing more about $r$. No network is assumed. The unknown is any joint "
        r"distribution in which all eight combinations of the three events are possible. The two links are measured by"
    )
)
paper.defines(gain, contrast)

example = paper.theorem(
    "Example 1",
    regular=True,
    assume={
        "p is even odds": Eq(P(p), frac(1, 2)),
        "table of q": Eq(P(q | p), frac(3, 5)) & Eq(P(q | ~p), frac(2, 5)),
        "table of r given p": Eq(P(r | p & q), frac(3, 5)) & Eq(P(r | p & ~q), frac(1, 10)),
        "table of r given not p": Eq(P(r | ~p & q), frac(9, 10)) & Eq(P(r | ~p & ~q), frac(2, 5)),
    },
)
example.statement.prose("Support is not transitive in general:")
example.states((P(q | p) > P(q)) & (P(r | q) > P(r)) & (P(r | p) < P(r)))
example.prose("The tables give ", (P(q), "=", frac(1, 2)), " and ", (P(r), "=", frac(1, 2)), ", whereas")
example.claim(P(r | q), "=", frac(18, 25))
example.prose("and")
example.chain(P(r | p), "=", by_cases, "=", frac(2, 5))

lemma_1 = paper.theorem("Lemma 1", regular=True)
lemma_1.statement.prose("The second link is one of support just when the contrast is positive, because")
lemma_1.states(P(r | q) - P(r), "=", P(~q) * contrast)
lemma_1.prose("By the law of total probability,")
lemma_1.chain(
    P(r | q) - P(r),
    "=", P(r | q) - square(prior),
    "=", P(~q) * P(r | q) - P(~q) * P(r | ~q),
    "=", P(~q) * contrast,
)  # fmt: skip

lemma_2 = paper.theorem("Lemma 2", regular=True, assume=screening_off)
lemma_2.statement.prose("The support across both links is the product of their measures:")
lemma_2.states(P(r | p) - P(r), "=", gain * contrast)
lemma_2.prose("Split by cases, and then use screening-off in each:")
lemma_2.chain(P(r | p), "=", by_cases, "=", through_q)
lemma_2.prose("Subtracting the prior probability leaves")
lemma_2.chain(
    P(r | p) - P(r),
    "=", P(r | q) * square(P(q | p) - P(q)) + P(r | ~q) * square(P(~q | p) - P(~q)),
    "=", P(r | q) * gain - P(r | ~q) * gain,
    "=", gain * contrast,
)  # fmt: skip

theorem_1 = paper.theorem("Theorem 1", regular=True, assume=first_link | second_link | screening_off)
theorem_1.statement.prose("Under screening-off, support is transitive:")
theorem_1.states(P(r | p), ">", P(r))
theorem_1.prose("The first link says that ", gain > 0, ", and by Lemma 1 the second gives ", contrast > 0, ". So")
theorem_1.chain(P(r | p) - P(r), "=", gain * contrast, ">", 0)

corollary = paper.theorem("Corollary 1", regular=True, assume=first_link | second_link | screening_off)
corollary.statement.prose("Support fades along the chain. It is less than that of either link:")
corollary.states((P(r | p) - P(r) < P(q | p) - P(q)) & (P(r | p) - P(r) < P(r | q) - P(r)))
corollary.prose("Since ", contrast < 1, ",")
corollary.chain(gain * contrast, "<", gain)
corollary.prose("and since ", (gain, "<", 1 - P(q), "=", P(~q)), ",")
corollary.chain(gain * contrast, "<", P(~q) * contrast, "=", P(r | q) - P(r))

theorem_2 = paper.theorem("Theorem 2", regular=True, assume=first_link | second_link | weak_screening_off)
theorem_2.statement.prose("If the first event tells against the last in neither case, the support is no less:")
theorem_2.states(P(r | p) - P(r), ">=", gain * contrast, ">", 0)
theorem_2.prose("The step that used screening-off becomes an inequality in the right direction:")
theorem_2.chain(
    P(r | p),
    "=", by_cases,
    ">=", through_q,
    "=", P(r) + gain * contrast,
)  # fmt: skip
theorem_2.prose("As in Theorem 1, ", gain > 0, " and ", contrast > 0, ".")
