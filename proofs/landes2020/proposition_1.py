"""Proposition 1: entropy, and a simpler score, order bodies of evidence of one size alike."""

from symvet import Eq, ForAll, Latex, Sum, define, family, index, log, paren, size, symbol

from .paper import paper

K = size("K", least=1, latex=r"|\mathcal{C}|")
C = index("C", over=r"\mathcal{C}")
consequences = (C, 1, K)
count, count_ = family("count", latex="|#1|"), family("count'", latex="|#1|'")
E, E_ = symbol("E", latex=r"|\mathcal{E}|"), symbol("E'", latex=r"|\mathcal{E}'|")

V = define("V", -Sum((count[C] / E) @ log(count[C] / E), consequences), latex=r"V(\mathcal{E})")
V_ = define("V'", -Sum((count_[C] / E_) @ log(count_[C] / E_), consequences), latex=r"V(\mathcal{E}')")
V1 = define("V_1", -Sum(count[C] @ log(count[C]), consequences), latex=r"V_1(\mathcal{E})")
V1_ = define("V_1'", -Sum(count_[C] @ log(count_[C]), consequences), latex=r"V_1(\mathcal{E}')")

proposition = paper.theorem(
    "Proposition 1",
    assume={
        "counts of E": ForAll(count[C] >= 0, consequences),
        "counts of E'": ForAll(count_[C] >= 0, consequences),
        "total of E": Eq(Sum(count[C], consequences), E),
        "total of E'": Eq(Sum(count_[C], consequences), E_),
        "some evidence": E > 0,
        "equal sizes": Eq(E, E_),
    },
)
proposition.statement.prose(
    Latex(
        r"Let $\mathcal{E}$ and $\mathcal{E}'$ be bodies of evidence of the same size, with $|C|$ and $|C|'$ items on "
        r"the consequence $C$. Then"
    )
)
proposition.states(V >= V_, "iff", V1 >= V1_)

proposition.prose("Since ", Eq(Sum(count[C], consequences), E), ", we have")
proposition.chain(
    V,
    "=", -Sum((count[C] / E) @ log(count[C] / E), consequences),
    "=", -((1 / E) @ paren(Sum(count[C] @ log(count[C] / E), consequences))),
    "=", -((1 / E) @ paren(Sum(count[C] @ (log(count[C]) - log(E)), consequences))),
    "=", -((1 / E) @ paren(-V1 + Sum(count[C] @ paren(-log(E)), consequences))),
    "=", V1 / E + log(E),
)  # fmt: skip
proposition.misprint("The fourth line lacks the bracket that closes ", paren(-log(E)), ".")
proposition.prose(
    "So ", Eq(V1, E @ V - E @ log(E)), ", and likewise ", Eq(V1_, E_ @ V_ - E_ @ log(E_)), ". For bodies of evidence "
    "of one size this is one increasing affine function, and so the two scores give the same order.",
)  # fmt: skip

proposition.remark(
    "The definition of ", V1, " is inferred from the fourth line. The counts may be any real numbers that are not "
    "negative, so the result covers whole numbers, and consequences with no evidence.",
)  # fmt: skip
