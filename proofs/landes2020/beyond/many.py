"""Sign laws for any number of consequences: where one more item does most, and whether to spread the items at all."""

from symvet import Eq, ForAll, Latex, Network, P, Product, define, frac, indices, sign, size, symbol

from .model import paper

N = size("N", least=2)
j, k = indices("j k")
p, q, b, x = symbol("p"), symbol("q"), symbol("b"), symbol("x")

# Both bodies of evidence are in one network. What a body does not observe sums to 1.
spreading = Network("h -> c[j] -> e[j] for j = 1..N; h -> g -> d[j] for j = 1..N", sizes=[N], regular=True)
adding = Network("h -> c[j] -> e[j], d[j] for j = 1..N", sizes=[N], regular=True)
(h, g), (c, e, d) = spreading.events("h g"), map(spreading.family, "ced")

L = define("L", frac(p * x + 1 - p, q * x + 1 - q), of=x, latex="L(#1)")
T = define("T", frac((1 - p) * (1 - q), p * q))
R = define("R", frac(L(b ** (k + 1)), L(b) * L(b**k)), of=k, latex="R_{#1}")
Z = define("Z", P(e[j] | c[j]) / P(e[j] | ~c[j]), of=j, latex="Z_{#1}")


def ratio(evidence):
    return frac(P(evidence | h), P(evidence | ~h))


def alike(consequence):
    return Eq(P(consequence | h), p) & Eq(P(consequence | ~h), q)


def worth_b(item, consequence):
    return ForAll(Eq(P(item | consequence), b * P(item | ~consequence)), (j, 1, N))


consequences = {"(4)": p > q, "chances": (q > 0) & (p < 1), "consequences alike": ForAll(alike(c[j]), (j, 1, N))}

# Where the next item should go.

so_far = e.run(1, N)
three_factors = (1 - b) * (Z(1) - Z(2)) * (b * Z(1) * Z(2) - T)

choice = paper.theorem("The next item", adding, assume=consequences | {"equal Bayes factors": worth_b(d[j], c[j])})
choice.statement.prose(
    Latex(
        r"Let the hypothesis have $N$ consequences $c_j$, each with the chances $p$ and $q$. Let $e_j$ be all the "
        r"evidence on $c_j$, however many items that is, and $d_j$ a further item on it, with the Bayes factor $b$. Put"
    )
)
choice.statement.defines(Z, L, T)
choice.statement.prose(
    "Number the consequences so that the two in question come first. Whatever the evidence on the others is,"
)
choice.states(sign(P(h | so_far & d[1]) - P(h | so_far & d[2])), "=", sign(three_factors))
choice.prose("Given the truth about the hypothesis, the consequences are independent. Summing over each gives")
choice.claim(ratio(so_far), "=", Product(L(Z(j)), (j, 1, N)))
choice.prose("A further item changes one factor, and all but the first two cancel:")
choice.chain(
    P(h | so_far & d[1]) - P(h | so_far & d[2]),
    "has the sign of", ratio(so_far & d[1]) - ratio(so_far & d[2]),
    "has the sign of", L(b * Z(1)) * L(Z(2)) - L(Z(1)) * L(b * Z(2)),
    "has the sign of", three_factors,
)  # fmt: skip

# One item on each consequence, or all of them on one.

spread, heaped = e.run(1, N), d.run(1, N)
gain = P(h | spread) - P(h | heaped)
ratios = Product(R(k), (k, 1, N - 1))
model = consequences | {
    "one more like them": alike(g),
    "equal Bayes factors": worth_b(e[j], c[j]) & worth_b(d[j], g),
    "b is positive": b > 0,
}

law = paper.theorem("The sign law for N consequences", spreading, assume=model)
law.statement.prose(
    Latex(
        r"Now compare the most varied body of $N$ items with the least. The first has one item $e_j$ on each $c_j$. "
        r"The second has all its items $d_j$ on one consequence $g$ of the same kind. Each item has the Bayes factor "
        r"$b$. With"
    )
)
law.statement.defines(R)
law.statement.prose(Latex("we have, for every $N$,"))
law.states(sign(gain), "=", sign(L(b) ** N - L(b**N)), "=", sign(1 - ratios))
law.statement.prose("and each factor lies on the side of 1 that Theorem 2 of the paper gives:")
law.states(ForAll(Eq(sign(1 - R(k)), sign((b - 1) * (b**k - 1) * (b ** (k + 1) - T))), (k, 1, N - 1)))
law.prose("Items on different consequences multiply their likelihood ratios:")
law.claim(ratio(spread), "=", L(b) ** N)
law.prose("Items on one consequence multiply their Bayes factors:")
law.claim(ratio(heaped), "=", L(b**N))
law.prose("The posteriors are ordered as these two ratios are, and the quotient of the two telescopes:")
law.claim(frac(L(b**N), L(b) ** N), "=", ratios)

wins = paper.theorem(
    "Variety wins for every N", spreading, assume=model | {"confirming items": b > 1, "variety wins for two": b**2 > T}
)
wins.statement.prose("If confirming items do better on two consequences than on one, they do so on any number:")
wins.states(gain, "has the sign of", 1 - ratios, ">", 0)
wins.prose(Latex("The powers of $b$ increase, so each is past the threshold:"))
wins.claim(ForAll(b ** (k + 1) > T, (k, 1, N - 1)))
wins.prose("By the sign law, then,")
wins.claim(ForAll((R(k) > 0) & (R(k) < 1), (k, 1, N - 1)))
