"""The paper's Condition B, in shorter names, with no ceteris paribus condition built in."""

from symvet import Eq, Items, Latex, Network, P, Paper, Product, define, index, size

paper = Paper(
    "Variety of Evidence: results beyond the paper",
    source="After J. Landes, Variety of Evidence, Erkenntnis 85, 183–223 (2020), doi:10.1007/s10670-018-0024-6",
    contents={
        "No ceteris paribus condition": ["The general sign formula", "Equal Bayes factors alone"],
        "Note 15": ["A counterexample to note 15", "The same items on one consequence", "Equal odds ratios"],
        "Where variety confirms less": ["The map"],
        "Weaker assumptions": ["Proposition 2, in general"],
        "Any number of consequences": ["The next item", "The sign law for N consequences", "Variety wins for every N"],
    },
)

n, m = size("n", least=1), size("m")
k = index("k")
network = Network(
    "h -> c1, c2, f; c2 -> e'",
    regular=True,
    items=[Items("e", "c1", 1, n), Items("e", "c2", n + 1, n + m)],
    latex={"c1": "c_1", "c2": "c_2", "f": r"\vec{f}"},
)
h, c1, c2, e_, f = network.events("h c1 c2 e' f")
e = network.family("e")

P_E = define("P_E", P(h | e.run(1, n + m) & f), latex=r"P_{\mathcal{E}}(h)")
P_E_ = define("P_E'", P(h | e.run(1, n - 1) & e_ & e.run(n + 1, n + m) & f), latex=r"P_{\mathcal{E}'}(h)")

p1, q1 = define("p1", P(c1 | h)), define("q1", P(c1 | ~h))
p2, q2 = define("p2", P(c2 | h)), define("q2", P(c2 | ~h))
B = define("B", P(e[n] | c1) / P(e[n] | ~c1))
B_ = define("B'", P(e_ | c2) / P(e_ | ~c2))
X = define("X", Product(P(e[k] | c1) / P(e[k] | ~c1), (k, 1, n - 1)))
Y = define("Y", Product(P(e[k] | c2) / P(e[k] | ~c2), (k, n + 1, n + m)))

relevance = {"(4)": p1 > q1}
equal_bayes_factors = {"equal Bayes factors": Eq(B, B_)}

paper.prose(
    Latex(
        r"None of these results is in the paper. The setting is its Condition~B: the body of evidence $\mathcal{E}$ "
        r"has $n$ items on the consequence $C_1$ and $m$ on $C_2$, and $\mathcal{E}'$ arises when the last item on "
        r"$C_1$ is replaced by an item $e'$ on $C_2$. All other evidence is $\vec{f}$. Besides the two posteriors we "
        r"name the chances of the consequences, the Bayes factors $B$ and $B'$ of the item before and after the move, "
        r"and the products $X$ and $Y$ of the Bayes factors of the items that stay. The last section has "
        r"settings of its own."
    )
)
paper.defines(P_E, P_E_, p1, q1, p2, q2, B, B_, X, Y)
paper.remark(
    "Only the notes and appendices of the paper were available, in the publisher's web version. The model is therefore "
    "partly inferred from the proofs and from note 15."
)
