"""Proposition 5: variables with more than two values, where all values but the first behave alike."""

from symvet import Eq, ForAll, Latex, Network, P, Sum, index, indices, sign, size

from . import condition_a as A
from . import condition_b as B
from .paper import ARITIES, carried_over, paper

i, k = indices("i k")


def hypotheses_alike(c, h, arity):
    """(20), for one consequence."""
    return ForAll(Eq(P(c**0 | h**i), P(c**0 | h**2)) & Eq(P(c**0 | h**2), P(~c | ~h)), (i, 2, arity))


def consequences_alike(e, c, arity):
    """(21), for one item."""
    return ForAll(Eq(P(e | c**k), P(e | c**2)) & Eq(P(e | c**2), P(e | ~c)), (k, 2, arity))


K, M = size("K", least=2), size("M", least=2)
network = Network("h -> c -> e", regular=True, values={"h": K, "c": M}, latex={"c": "c_j"})
h, c, e = network.events("h c e")
other_h, other_c = (i, 2, K), (k, 2, M)
all_others = Sum(Sum(P(h**i) @ P(c**k | h**i) @ P(e | c**k), other_c), other_h)

proposition = paper.theorem(
    "Proposition 5", network, assume={"(20)": hypotheses_alike(c, h, K), "(21)": consequences_alike(e, c, M)}
)
proposition.statement.prose(
    Latex(
        r"Let $H$ have the values $h, h^2, \ldots, h^K$, and $C_j$ the values $c_j, c_j^2, \ldots, c_j^M$. Write $h^0$ "
        r"or $\bar{h}$ for the disjunction of the values other than $h$, and likewise $c_j^0$ or $\bar{c}_j$. If the "
        r"ceteris paribus conditions (20) and (21) hold, then"
    )
)
proposition.states(all_others, "=", P(e | ~c) @ P(~c | ~h) @ P(~h))

proposition.prose("Note that ", ForAll(Eq(P(c**0 | h**i), 1 - P(c | h**i)), other_h), ". By (21) and then (20),")
proposition.chain(
    all_others,
    "=", Sum(P(h**i) @ Sum(P(c**k | h**i) @ P(e | c**k), other_c), other_h),
    "=", P(e | c**2) @ Sum(P(h**i) @ Sum(P(c**k | h**i), other_c), other_h),
    "=", P(e | ~c) @ Sum(P(h**i) @ P(c**0 | h**i), other_h),
    "=", P(e | ~c) @ P(~c | ~h) @ P(~h),
)  # fmt: skip
proposition.prose(
    "So where a proof for two values has the last of these terms, the first may take its place. Likewise, a sum over "
    "the other values of the consequence may take the place of ", P(~c | ~h), ", because",
)  # fmt: skip
proposition.claim(ForAll(Eq(Sum(P(c**k | h**i), other_c), P(c**0 | h**i)) & Eq(P(c**0 | h**i), P(~c | ~h)), other_h))
proposition.misprint(Latex(r"The first closing observation has $i=2$ and $k=2$ for $i \ge 2$ and $k \ge 2$."))

proposition.remark(
    "The paper's proposition says that Corollaries 1 and 2 hold at higher arities. They are not in the appendix, so "
    "that claim was not checked. Stated here instead is the identity that the paper proves, for all finite arities; "
    "the paper also allows infinite ones. Its argument covers one consequence with one item, so Theorems 1 and 2 are "
    "checked separately at arities 3 and 4, for any numbers of items."
)

item = index("item", latex="n")

for arity in ARITIES:
    theorem_1 = paper.theorem(
        carried_over(1, arity),
        A.network(arity),
        assume={
            **A.relevance,
            "(20) for C1": hypotheses_alike(A.c1, A.h, arity),
            "(21) for e1": consequences_alike(A.e1, A.c1, arity),
        },
    )
    theorem_1.statement.prose(Latex(f"Let $H$ and $C_1$ have {arity} values each. Under Condition A, (20) and (21),"))
    theorem_1.states(
        sign(A.P_E - A.P_E_),
        "=", sign(P(A.e1 | ~A.c1) - P(A.e1 | A.c1)),
        "=", sign(1 - A.Bf_1),
    )  # fmt: skip
    theorem_1.prose(
        Latex(
            r"By (20) and (21), the likelihood of $e_1$ is the same under every $h^i$ with $i \ge 2$, and is what it "
            r"is for two values. These $h^i$ enter both posteriors only through $P(\vec{f}|\bar{h}) \cdot P(\bar{h})$, "
            r"so the proof of Theorem~1 applies."
        )
    )

    theorem_2 = paper.theorem(
        carried_over(2, arity),
        B.network(arity),
        assume={
            **B.relevance,
            **B.ceteris_paribus,
            "(20) for C1": hypotheses_alike(B.c1, B.h, arity),
            "(20) for C2": hypotheses_alike(B.c2, B.h, arity),
            "(21) on C1": ForAll(consequences_alike(B.e[item], B.c1, arity), (item, 1, B.n)),
            "(21) on C2": ForAll(consequences_alike(B.e[B.n + B.g], B.c2, arity), (B.g, 1, B.m)),
            "(21) for the moved item": consequences_alike(B.e_, B.c2, arity),
        },
    )
    theorem_2.statement.prose(
        Latex(
            f"Let $H$, $C_1$ and $C_2$ have {arity} values each. Under Condition B, the ceteris paribus conditions, "
            "(20) and (21),"
        )
    )
    theorem_2.states(sign(B.P_E - B.P_E_), "=", sign((1 - B.Bf_C1) * (B.Bf_rest - B.Bf_C2) * (B.Bf_E - B.threshold)))
    theorem_2.prose(
        Latex(
            r"By (21), the values of a consequence other than the first act as one. By (20), the likelihood of the "
            r"items on $C_1$ and $C_2$ is then the same under every $h^i$ with $i \ge 2$. So (16) and (17) hold as "
            r"they stand, and the proof of Theorem~2 applies."
        )
    )
