"""Two positive reports, from one instrument that may be unreliable or from two. After Bovens and Hartmann 2003."""

from symvet import Eq, Latex, Network, P, Paper, define, frac, iff, paren, sign, square, symbol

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
