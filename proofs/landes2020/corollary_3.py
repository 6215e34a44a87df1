"""Corollary 3: no evidence for a consequence confirms the hypothesis as much as the consequence itself does."""

from symvet import Items, Latex, Network, P, Product, Sum, frac, index, paren, sign, size, square

from .paper import paper

n = size("n", least=1, latex="|C_1|")
j, k = index("j"), index("k", latex="n")
network = Network("h -> c1, f", regular=True, items=[Items("e", "c1", 1, n)], latex={"c1": "c_1", "f": r"\vec{f}"})
h, c1, f = network.events("h c1 f")
c = c1.printed_as("c")
e = network.family("e")

given_items, given_consequence = P(h | e.run(1, n) & f), P(h | c1 & f)


def items(c):
    return Product(P(e[k] | c), (k, 1, n))


def likelihood(h):
    return Sum(P(c**j | h) * items(c**j), (j, 0, 1))


corollary = paper.theorem("Corollary 3", network, assume={"(4)": P(c1 | h) > P(c1 | ~h)})
corollary.statement.prose(
    Latex(r"Let $e_1, \ldots, e_{|C_1|}$ be any values of the children $E_1, \ldots, E_{|C_1|}$ of $C_1$. Then")
)
corollary.states(given_items, "<", given_consequence)

corollary.prose(Latex("Write $c$ for $c_1$. The network gives"))
corollary.chain(
    given_items,
    "=", 1 / (1 + frac(P(f | ~h) @ P(~h) @ paren(likelihood(~h)), P(f | h) @ P(h) @ paren(likelihood(h)))),
)  # fmt: skip
corollary.prose("and")
corollary.chain(
    given_consequence,
    "=", 1 / (1 + frac(P(f | ~h) @ P(~h) @ paren(P(c | ~h)), P(f | h) @ P(h) @ P(c | h))),
)  # fmt: skip

corollary.prose("We compare the two quotients, and drop positive factors:")
corollary.chain(
    sign(given_items - given_consequence),
    "=", sign(P(c | ~h) / P(c | h) - likelihood(~h) / likelihood(h)),
    "=", sign(P(c | ~h) * likelihood(h) - P(c | h) @ likelihood(~h)),
    "=", sign(
        P(c | ~h) * square(P(c | h) * items(c) + P(~c | h) * items(~c))
        - P(c | h) @ square(P(c | ~h) * items(c) + P(~c | ~h) * items(~c))
    ),
    "=", sign(P(c | ~h) * P(~c | h) * items(~c) - P(c | h) @ P(~c | ~h) * items(~c)),
    "=", sign(P(c | ~h) * P(~c | h) - P(c | h) @ P(~c | ~h)),
)  # fmt: skip

corollary.prose(
    "Assumption (4) gives ", P(c | ~h) < P(c | h), " and ", P(~c | h) < P(~c | ~h), ". So ",
    P(c | ~h) * P(~c | h) - P(c | h) @ P(~c | ~h) < 0, ", and therefore",
)  # fmt: skip
corollary.claim(given_items, "<", given_consequence)

corollary.remark(
    "The tables of the items are arbitrary, so the event that stands for an item covers either of its values."
)
