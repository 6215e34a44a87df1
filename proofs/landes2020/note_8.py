"""Note 8: the variety scores of two bodies of evidence."""

from symvet import Latex, define, frac, log, number

from .paper import paper


def variety(*counts):
    first, *others = (frac(count, sum(counts)) @ log(frac(count, sum(counts))) for count in counts)
    return sum((-other for other in others), -first)


V = define("V", variety(5, 3, 2, 2), latex=r"V(\mathcal{E})")
V_ = define("V'", variety(4, 4, 3, 1), latex=r"V(\mathcal{E}')")

note = paper.theorem("Note 8")
note.statement.prose(
    Latex(
        r"Let $\mathcal{E}$ have 5, 3, 2 and 2 items on four consequences, and $\mathcal{E}'$ have 4, 4, 3 and 1. Then"
    )
)
note.states(V, ">", V_)

note.prose("To four decimal places,")
note.chain(V, "~=", number("1.3086"), ">", number("1.2861"), "~=", V_)

note.remark(
    "The two bodies of evidence are described in the main text. Those used here are inferred: they are the smallest "
    "that give the printed scores. The note's equals signs are read as rounding."
)
