"""Proposition 4: a further outcome with an average share raises entropy."""

from symvet import Eq, ForAll, Latex, Sum, define, family, index, log, paren, size, square

from .paper import paper

N = size("N", least=1, latex=r"|\Omega|")
i = index("i")
outcomes = (i, 1, N)
x = family("x", latex="x_{#1}")

H = define("H", -Sum(x[i] @ log(x[i]), outcomes), latex=r"H(\vec{x})")
H_extended = define(
    "H_extended",
    -Sum(N / (N + 1) * x[i] @ log(N / (N + 1) * x[i]), outcomes) - 1 / (N + 1) @ log(1 / (N + 1)),
    latex=r"H\left(\frac{|\Omega|}{|\Omega|+1}\vec{x},\frac{1}{|\Omega|+1}\right)",
)

proposition = paper.theorem(
    "Proposition 4",
    assume={
        "no negative weight": ForAll(x[i] >= 0, outcomes),
        "weights add up to 1": Eq(Sum(x[i], outcomes), 1),
    },
)
proposition.statement.prose(
    Latex(r"Let $\vec{x}$ list the weights of a probability function on a finite set $\Omega$ that is not empty. Then")
)
proposition.states(H, "<", H_extended)

proposition.prose(
    "We have ", Eq(Sum(x[i], outcomes), 1), ", and entropy is greatest for equal weights: ",
    (H, "<=", -log(1 / N), "=", log(N)), ". Therefore",
)  # fmt: skip
proposition.chain(
    H_extended - H,
    "=", -(1 / (N + 1) * (log(1 / (N + 1)) + Sum(N * x[i] @ log(N / (N + 1) * x[i]), outcomes))) - H,
    "=", -log(1 / (N + 1)) - N / (N + 1) @ paren(Sum(x[i] @ square(log(x[i]) + log(N)), outcomes)) - H,
    "=", log(N + 1) - N / (N + 1) * (-H + log(N)) - H,
    "=", log(N + 1) - N / (N + 1) @ log(N) - 1 / (N + 1) * H,
    ">=", log(N + 1) - N / (N + 1) * log(N) - 1 / (N + 1) * log(N),
    "=", log(N + 1) - log(N),
    ">", 0,
)  # fmt: skip

proposition.remark("Weights may be zero, by the convention of note 6.")
