"""Condition A: the second body of evidence adds one item, on a consequence that has no other."""

from symvet import Network, P, define


def network(arity: int = 2) -> Network:
    return Network(
        "h -> c1, f; c1 -> e1",
        regular=True,
        values={"h": arity, "c1": arity} if arity > 2 else {},
        latex={"c1": "c_1", "e1": "e_1", "f": r"\vec{f}"},
    )


h, c1, e1, f = network().events("h c1 e1 f")

P_E = define("P_E", P(h | f), latex=r"P_{\mathcal{E}}(h)")
P_E_ = define("P_E'", P(h | e1 & f), latex=r"P_{\mathcal{E}'}(h)")
Bf_1 = define("Bf_1", P(e1 | c1) / P(e1 | ~c1), latex="Bf_1")

relevance = {"(4)": P(c1 | h) > P(c1 | ~h)}
