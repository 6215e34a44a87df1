"""Positive reports, from one instrument that may be unreliable or from several. After Bovens and Hartmann 2003."""

from symvet import Eq, ForAll, Latex, Network, P, Paper, define, frac, iff, index, paren, sign, size, square, symbol

paper = Paper("Unreliable instruments", source="after Bovens and Hartmann 2003")

network = Network("h -> c; c -> e1, e2, e3; r1 -> e1, e2; r2 -> e3", regular=True)
h, c, r1, r2, e1, e2, e3 = network.events("h c r1 r2 e1 e2 e3")
a, rho = symbol("a"), symbol("rho", latex=r"\rho")


def instrument(report, reliable):
    """A reliable instrument tells the truth. An unreliable one says yes at the rate a, whatever the truth is."""
    return (
        Eq(P(report | c & reliable), 1)
        & Eq(P(report | ~c & reliable), 0)
        & Eq(P(report | c & ~reliable), a)
        & Eq(P(report | ~c & ~reliable), a)
    )


model = {
    "first report": instrument(e1, r1),
    "same instrument": instrument(e2, r1),
    "other instrument": instrument(e3, r2),
    "equal reliability": Eq(P(r1), rho) & Eq(P(r2), rho),
}
relevance = {"relevance": P(c | h) > P(c | ~h)}
trust = {"likely to be reliable": rho >= frac(1, 2)}

noise = define("w", (1 - rho) * a)
same = define("L_1", (rho + noise * a) / (noise * a))
varied = define("L_2", (rho + noise) ** 2 / noise**2)
threshold = 1 - 2 * (1 - a) * (1 - rho)


def posterior(ratio):
    """Of the hypothesis, on evidence with this likelihood ratio for the consequence."""
    if_true, if_false = (P(x) * square(P(c | x) * ratio + P(~c | x)) for x in (h, ~h))
    return frac(if_true, if_true + if_false)


paper.prose(
    Latex(
        r"A hypothesis $h$ has a testable consequence $c$. An instrument has given a positive report $e_1$ on it. Is "
        r"it better to have a second positive report $e_2$ from the same instrument, or a report $e_3$ from another? "
        r"Each instrument is reliable ($r_1$, $r_2$) with probability $\rho$, independently. A reliable instrument "
        r"reports the truth about $c$. An unreliable one gives a positive report with probability $a$, whatever the "
        r"truth is. All other entries of the network's tables, and so $\rho$ and $a$, lie strictly between 0 and 1. "
        r"We write $w$ for the probability of a report that is mere noise, and $L_1$ and $L_2$ for what turn out to "
        r"be the likelihood ratios of two reports from one instrument and from two:"
    )
)
paper.defines(noise, same, varied)

lemma_1 = paper.theorem("Lemma 1", network, assume=model)
lemma_1.statement.prose("Two reports from one instrument have the likelihood ratio")
lemma_1.states(P(e1 & e2 | c) / P(e1 & e2 | ~c), "=", same)
lemma_1.prose("The instrument is reliable for both reports or for neither, so")
lemma_1.chain(P(e1 & e2 | c), "=", rho + (1 - rho) * a**2, "=", rho + noise * a)
lemma_1.prose("If the consequence is false, both reports must be noise:")
lemma_1.chain(P(e1 & e2 | ~c), "=", (1 - rho) * a**2, "=", noise * a)

lemma_2 = paper.theorem("Lemma 2", network, assume=model)
lemma_2.statement.prose("Reports from two instruments have the likelihood ratio")
lemma_2.states(P(e1 & e3 | c) / P(e1 & e3 | ~c), "=", varied)
lemma_2.prose("Given the truth about the consequence, these reports are independent:")
lemma_2.chain(P(e1 & e3 | c), "=", P(e1 | c) * P(e3 | c), "=", (rho + noise) ** 2)
lemma_2.prose("and")
lemma_2.chain(P(e1 & e3 | ~c), "=", P(e1 | ~c) * P(e3 | ~c), "=", noise**2)

theorem = paper.theorem("Theorem 1", network, assume=model | relevance)
theorem.statement.prose("Which pair of reports confirms the hypothesis more depends on the instruments alone:")
theorem.states(sign(P(h | e1 & e3) - P(h | e1 & e2)), "=", sign(threshold))
theorem.prose("The reports bear on the hypothesis only through the consequence. By Bayes' theorem and the lemmas,")
theorem.claim(P(h | e1 & e2), "=", posterior(same))
theorem.prose("and")
theorem.claim(P(h | e1 & e3), "=", posterior(varied))
theorem.prose("Over a common denominator the positive factors drop out, and relevance removes one more:")
theorem.chain(
    sign(P(h | e1 & e3) - P(h | e1 & e2)),
    "=", sign(square(P(c | h) - P(c | ~h)) * paren(varied - same)),
    "=", sign(varied - same),
    "=", sign((rho + noise) ** 2 - (1 - rho) * (rho + noise * a)),
    "=", sign(rho * (rho + 2 * noise - (1 - rho))),
    "=", sign(threshold),
)  # fmt: skip

corollary_1 = paper.theorem("Corollary 1", network, assume=model | relevance)
corollary_1.statement.prose("Less varied evidence can confirm more. It does so when noise is rare and trust is low:")
corollary_1.states(iff(P(h | e1 & e2) > P(h | e1 & e3), (1 - a) * (1 - rho) > frac(1, 2)))
corollary_1.prose("This restates Theorem 1. The reason is that a repeated report also speaks for its instrument:")
corollary_1.chain(P(r1 | e1 & e2), ">", P(r1 | e1))

corollary_2 = paper.theorem("Corollary 2", network, assume=model | relevance | trust)
corollary_2.statement.prose("If an instrument is at least as likely to be reliable as not, variety is better:")
corollary_2.states(P(h | e1 & e3), ">", P(h | e1 & e2))
corollary_2.prose("The term in Theorem 1 is positive:")
corollary_2.chain(threshold, ">=", 1 - paren(1 - a), "=", a, ">", 0)

# Any number of reports.

n, i = size("n", least=2), index("i")
many = Network("h -> c; c, r -> e[i] for i = 1..n; c, s[i] -> f[i] for i = 1..n", sizes=[n], regular=True)
r, (e, s, f) = many.event("r"), map(many.family, "esf")
repeated, independent = e.run(1, n), f.run(1, n)

alike = {
    "one instrument": ForAll(instrument(e[i], r), (i, 1, n)),
    "an instrument each": ForAll(instrument(f[i], s[i]), (i, 1, n)),
    "equal reliability": Eq(P(r), rho) & ForAll(Eq(P(s[i]), rho), (i, 1, n)),
}
odds = define("omega", frac(rho, 1 - rho), latex=r"\omega")
same_n = define("M_1", frac(odds + a**n, a**n))
varied_n = define("M_2", frac((odds + a) ** n, a**n))
margin = (odds + a) ** n - a**n - odds

lemma_3 = paper.theorem("Lemma 3", many, assume=alike)
lemma_3.statement.prose(
    Latex(
        r"Now let there be $n$ reports $e_i$ from one instrument, whose reliability is $r$, and $n$ reports $f_i$ that "
        r"each have an instrument of their own, with reliability $s_i$. With"
    )
)
lemma_3.statement.defines(odds, same_n, varied_n)
lemma_3.statement.prose("their likelihood ratios are")
lemma_3.states(P(repeated | c) / P(repeated | ~c), "=", same_n)
lemma_3.statement.prose("and")
lemma_3.states(P(independent | c) / P(independent | ~c), "=", varied_n)
lemma_3.prose("One instrument is reliable for all of its reports or for none, so")
lemma_3.claim(P(repeated | c), "=", rho + (1 - rho) * a**n)
lemma_3.prose("and")
lemma_3.claim(P(repeated | ~c), "=", (1 - rho) * a**n)
lemma_3.prose("With an instrument each, the reports are independent given the truth about the consequence:")
lemma_3.chain(P(independent | c), "=", (rho + noise) ** n, "=", (1 - rho) ** n * (odds + a) ** n)
lemma_3.prose("and")
lemma_3.chain(P(independent | ~c), "=", noise**n, "=", (1 - rho) ** n * a**n)

theorem_2 = paper.theorem("Theorem 2", many, assume=alike | relevance)
theorem_2.statement.prose("For any number of reports, the instruments alone decide which set confirms more:")
theorem_2.states(sign(P(h | independent) - P(h | repeated)), "=", sign(margin))
theorem_2.prose("By Bayes' theorem and Lemma 3,")
theorem_2.claim(P(h | repeated), "=", posterior(same_n))
theorem_2.prose("and")
theorem_2.claim(P(h | independent), "=", posterior(varied_n))
theorem_2.prose("By relevance the posterior grows with the likelihood ratio, and the two ratios share a denominator:")
theorem_2.chain(
    sign(P(h | independent) - P(h | repeated)), "=", sign(varied_n - same_n), "=", sign(margin)
)  # fmt: skip

rates = {"rates": (a > 0) & (a < 1) & (rho > 0) & (rho < 1)}

corollary_3 = paper.theorem("Corollary 3", assume=rates | {"enough trust or noise": odds + a >= 1})
corollary_3.statement.prose(
    Latex(r"If $\omega + a \ge 1$, variety is better however many reports there are, for the term in Theorem 2 is")
)
corollary_3.states(margin, ">", 0)
corollary_3.prose("A power does not lower a number that is at least 1, so")
corollary_3.claim((odds + a) ** n, ">=", odds + a)
corollary_3.prose("and it does lower one that is between 0 and 1, so")
corollary_3.claim(odds + a, ">", odds + a**n)

corollary_4 = paper.theorem("Corollary 4", many, assume=alike | relevance | {"enough reports": (odds + a) ** n <= odds})
corollary_4.statement.prose(
    Latex(r"Otherwise $(\omega + a)^n$ falls to 0 as $n$ grows. Once it is at most $\omega$, one instrument is better:")
)
corollary_4.states(P(h | repeated), ">", P(h | independent))
corollary_4.prose("The term in Theorem 2 is negative:")
corollary_4.chain(margin, "<=", -(a**n), "<", 0)
