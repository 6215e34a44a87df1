"""Condition B: the last of the n items on C1 is replaced by one on C2, which has m items already.

One network holds both bodies of evidence: each observes one of e[n] and e', and leaves the other unobserved.
A name that ends in _ has a prime in the paper.
"""

from symvet import Eq, Items, Network, P, Product, define, index, indices, size

n = size("n", least=1, latex="|C_1|")
m = size("m", least=0, latex="|C_2|")
a, g, j, l = indices("a g j l")  # noqa: E741
k = index("k", latex="n")


def network(arity: int = 2) -> Network:
    return Network(
        "h -> c1, c2, f; c2 -> e'",
        regular=True,
        items=[Items("e", "c1", 1, n), Items("e", "c2", n + 1, n + m)],
        values=dict.fromkeys(("h", "c1", "c2"), arity) if arity > 2 else {},
        latex={"c1": "c_1", "c2": "c_2", "e'": "e'_{|C_1|}", "f": r"\vec{f}"},
    )


h, c1, c2, e_, f = network().events("h c1 c2 e' f")
e = network().family("e")
c = c1.printed_as("c")

evidence = e.run(1, n + m)
before, after = e.run(1, n - 1), e.run(n + 1, n + m)

P_E = define("P_E", P(h | evidence & f), latex=r"P_{\mathcal{E}}(h)")
P_E_ = define("P_E'", P(h | before & e_ & after & f), latex=r"P_{\mathcal{E}'}(h)")

chi_1 = define("chi_1", Product(P(e[k] | c1**j), (k, 1, n - 1)), of=j, latex=r"\chi_{1#1}")
chi_2 = define("chi_2", Product(P(e[n + g] | c2**l), (g, 1, m)), of=l, latex=r"\chi_{2#1}")

Bf_C1 = define("Bf_C1", P(e[n] | c1) / P(e[n] | ~c1), latex="Bf_{C_1}")
Bf_rest = define("Bf_rest", Product(P(e[k] | c1) / P(e[k] | ~c1), (k, 1, n - 1)), latex="Bf_{C_1-1}")
Bf_C2 = define("Bf_C2", Product(P(e[n + g] | c2) / P(e[n + g] | ~c2), (g, 1, m)), latex="Bf_{C_2}")
Bf_E = define("Bf_E", Bf_C1 @ Bf_rest @ Bf_C2, latex=r"Bf_{\mathcal{E}}")

threshold = (P(~c | h) @ P(~c | ~h)) / (P(c | h) @ P(c | ~h))

relevance = {"(4)": P(c1 | h) > P(c1 | ~h)}
ceteris_paribus = {
    "consequences alike given h": Eq(P(c1 | h), P(c2 | h)),
    "consequences alike given not h": Eq(P(c1 | ~h), P(c2 | ~h)),
    "equal Bayes factors": Eq(P(e[n] | c1) / P(e[n] | ~c1), P(e_ | c2) / P(e_ | ~c2)),
}
last_two_conditions = {name: ceteris_paribus[name] for name in list(ceteris_paribus)[1:]}
entailment = {
    "h entails c1": Eq(P(c1 | h), 1),
    "h entails c2": Eq(P(c2 | h), 1),
}
