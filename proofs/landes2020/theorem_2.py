"""Theorem 2: when moving an item of evidence to another consequence raises the posterior."""

from symvet import Eq, ForAll, Latex, P, Product, Sum, define, erratum, frac, paren, sign, square

from .condition_b import (  # isort: skip
    P_E, P_E_, Bf_C1, Bf_C2, Bf_E, Bf_rest, a, after, before, c, c1, c2, ceteris_paribus, chi_1, chi_2, e, e_, evidence,
    f, g, h, j, k, l, m, n, network, relevance, threshold,
)  # fmt: skip
from .paper import paper

theorem = paper.theorem("Theorem 2", network(), assume=relevance | ceteris_paribus)
theorem.statement.prose("Under Condition B and the ceteris paribus conditions,")
theorem.states(sign(P_E - P_E_), "=", sign((1 - Bf_C1) * (Bf_rest - Bf_C2) * (Bf_E - threshold)))
theorem.region(
    P_E > P_E_,
    over=[(Bf_rest, frac(1, 20), 20), (Bf_C2, frac(1, 20), 20)],
    fix={Bf_C1: 2, P(c1 | h): frac(1, 2), P(c1 | ~h): frac(1, 5)},
    log=True,
    caption="Where moving an item to the second consequence lowers the posterior. The paper has no such map.",
)

# The posteriors.

jl = ((j, l), 0, 1)
on_c1, on_c2 = P(e[n] | c1**j), P(e_ | c2**l)
alpha = define(
    "alpha",
    Product(P(e[k] | c1**j), (k, 1, n - 1)) @ Product(P(e[n + g] | c2**l), (g, 1, m)),
    of=(j, l),
    latex=r"\alpha_{#1#2}",
)


def likelihood(h, moved):
    return Sum(P(c**j | h) * P(c**l | h) * moved @ chi_1(j) @ chi_2(l), jl)


theorem.prose(
    "The two consequences have the same probabilities, so we drop their subscript and write ", P(c | h), " and ",
    P(c | ~h), ". The items that stay in place have the likelihoods",
)  # fmt: skip
theorem.defines(chi_1, chi_2, alpha)
theorem.prose("so that ", ForAll(Eq(alpha(j, l), chi_1(j) @ chi_2(l)), jl), ". Summing over both consequences gives")


def likelihood_undotted(h):
    return Sum(P(c**j | h) * P(c**l | h) * on_c1 * chi_1(j) @ chi_2(l), jl)


theorem.chain(
    P_E,
    "=", frac(P(h & evidence & f), P(evidence & f)),
    "=", frac(
        P(f | h) @ P(h) @ Sum(P(c1**j & c2**l & evidence | h), jl),
        Sum(P(f | h**a) @ P(h**a) @ Sum(P(c1**j & c2**l & evidence | h**a), jl), (a, 0, 1)),
    ),
    "=", frac(
        P(f | h) @ P(h) @ paren(likelihood_undotted(h)),
        Sum(P(f | h**a) @ P(h**a) @ paren(likelihood_undotted(h**a)), (a, 0, 1)),
    ),
    "=", 1 / (1 + frac(
        P(f | ~h) @ P(~h) @ paren(likelihood(~h, on_c1)),
        P(f | h) @ P(h) @ paren(likelihood(h, on_c1)),
    )),
    number=16,
)  # fmt: skip

theorem.prose("In the same way, with the item moved,")
theorem.chain(
    P_E_,
    "=", frac(P(h & before & e_ & after & f, latex="P'"), P(before & e_ & after & f, latex="P'")),
    "=", frac(
        P(f | h) @ P(h) @ Sum(P(c1**j & c2**l & before & e_ & after | h, latex="P'"), jl),
        Sum(P(f | h**a) * P(h**a) * Sum(P(c1**j & c2**l & before & e_ & after | h**a, latex="P'"), jl), (a, 0, 1)),
    ),
    "=", frac(
        P(f | h) @ P(h) @ paren(likelihood(h, on_c2)),
        Sum(P(f | h**a) @ P(h**a) @ paren(likelihood(h**a, on_c2)), (a, 0, 1)),
    ),
    "=", 1 / (1 + frac(
        P(f | ~h) @ P(~h) @ paren(likelihood(~h, on_c2)),
        P(f | h) @ P(h) @ paren(likelihood(h, on_c2)),
    )),
    number=17,
)  # fmt: skip
theorem.misprint(Latex("The first denominator of (17) has $P$ for $P'$."))
theorem.prose("The two posteriors differ in one factor only: (16) has ", on_c1, " where (17) has ", on_c2, ".")
theorem.misprint(
    "The sentence after (17) has the prime on the wrong item: it gives ", P(e_ | c1**j), " and ", P(e[n] | c2**l),
    " for ", on_c1, " and ", on_c2, ".",
)  # fmt: skip

# Their difference, multiplied out.

theorem.prose("The factors before the sums are positive and common to both, so the next two differences agree in sign:")
difference = theorem.chain(
    P_E - P_E_,
    "has the sign of",
    likelihood(~h, on_c2) / likelihood(h, on_c2) - likelihood(~h, on_c1) / likelihood(h, on_c1),
)
theorem.prose("We multiply by the two denominators, which are positive, and the sign stays the same:")
difference.resume(
    "has the sign of",
    paren(likelihood(~h, on_c2)) @ paren(likelihood(h, on_c1))
    - paren(likelihood(~h, on_c1)) @ paren(likelihood(h, on_c2)),
)


def abridged(h, moved):
    return paren(Sum(P(c**j | h) * P(c**l | h) * moved @ alpha(j, l), jl))


theorem.prose("Recall that ", ForAll(Eq(alpha(j, l), chi_1(j) @ chi_2(l)), jl), ". This shortens the last expression:")
difference.resume("=", abridged(~h, on_c2) @ abridged(h, on_c1) - abridged(~h, on_c1) @ abridged(h, on_c2))

# Each sum has four terms: that with alpha_00, that with alpha_11, and two mixed ones. E is for the item on C1, and
# E_ for the item on C2.
a00, a01, a10, a11 = alpha(0, 0), alpha(0, 1), alpha(1, 0), alpha(1, 1)
E, E_ = (P(e[n] | ~c1), P(e[n] | c1)), (P(e_ | ~c2), P(e_ | c2))
mixed = {
    E: square(P(e[n] | c1) * a10 + P(e[n] | ~c1) * a01),
    E_: square(P(e_ | ~c2) * a10 + P(e_ | c2) * a01),
}


def neither(h, item):
    return P(~c | h) ** 2 * item[0] * a00


def both(h, item):
    return P(c | h) ** 2 * item[1] * a11


def one(h, item):
    return P(~c | h) * P(c | h) * mixed[item]


def spelt_out(h, item):
    return paren(neither(h, item) + both(h, item) + one(h, item))


def cross(first, second):
    """The part of the expansion that takes `first` from the sums given ~h, and `second` from those given h."""
    return paren(first(~h, E_)) @ paren(second(h, E)) - paren(first(~h, E)) @ paren(second(h, E_))


theorem.prose("Next we write out the sums:")
difference.resume("=", spelt_out(~h, E_) @ spelt_out(h, E) - spelt_out(~h, E) @ spelt_out(h, E_))

theorem.prose(
    "Most terms of this expansion cancel. Those with neither ", a00, " nor ", a11, ", which are those with the factor ",
    P(~c | ~h) * P(c | ~h) * P(~c | h) * P(c | h), ", give",
)  # fmt: skip
theorem.misprint(
    "The factor that marks the terms with neither ", a00, " nor ", a11, " is given as ",
    P(~c | ~h) * P(c | ~h) * P(~c | ~h) * P(c | ~h), ". It is ", P(~c | ~h) * P(c | ~h) * P(~c | h) * P(c | h),
    ", and those terms do cancel.",
)  # fmt: skip
theorem.claim(cross(one, one), "=", 0)
theorem.prose("Those with ", a00**2, " give")
theorem.claim(cross(neither, neither), "=", 0)
theorem.prose("and those with ", a11**2, " give")
theorem.claim(cross(both, both), "=", 0)

extremes = a00 * a11 * paren(
    P(~c | ~h) ** 2 * P(c | h) ** 2 * square(P(e_ | ~c2) * P(e[n] | c1) - P(e[n] | ~c1) * P(e_ | c2))
    + P(c | ~h) ** 2 * P(~c | h) ** 2 * square(P(e_ | c2) * P(e[n] | ~c1) - P(e[n] | c1) * P(e_ | ~c2))
)  # fmt: skip
theorem.prose("The terms with both ", a00, " and ", a11, " are")
theorem.chain(
    cross(neither, both) + paren(both(~h, E_)) @ paren(neither(h, E)) - paren(both(~h, E)) @ paren(neither(h, E_)),
    "=", extremes,
)  # fmt: skip
theorem.prose("The moved item keeps its Bayes factor,")
theorem.claim(Bf_C1, "=", P(e[n] | c1) / P(e[n] | ~c1), "=", P(e_ | c2) / P(e_ | ~c2))
theorem.prose("so both square brackets vanish, and these terms cancel too:")
theorem.claim(extremes, "=", 0)

# What remains.


def pure(h, item):
    return paren(neither(h, item) + both(h, item))


def weight(h):
    return square(P(~c | h) ** 2 * a00 + P(c | h) ** 2 * Bf_C1 * a11)


first_factor = P(~c | h) * P(c | h) * weight(~h) - P(~c | ~h) * P(c | ~h) * weight(h)
second_factor = P(e_ | ~c2) * mixed[E] - P(e[n] | ~c1) * mixed[E_]

theorem.prose("We return to the expansion, and keep only the terms that are left:")
difference.resume(
    "=", pure(~h, E_) @ paren(one(h, E))
    - pure(~h, E) @ paren(one(h, E_))
    + pure(h, E) @ paren(one(~h, E_))
    - erratum(
        pure(~h, E_),
        pure(h, E_),
        "In the first expression for what remains, the first factor of the fourth product is conditioned on the "
        "negation of the hypothesis. It must be conditioned on the hypothesis.",
    ) @ paren(one(~h, E)),
    "=", erratum(
        P(~c | h) * P(c | h) * (weight(~h) * P(e[n] | ~c2) * mixed[E] - weight(~h) * P(e[n] | ~c1) * mixed[E_])
        + P(~c | ~h) * P(c | ~h) * (weight(h) * P(e_ | ~c1) * mixed[E_] - weight(~h) * P(e_ | ~c2) * mixed[E]),
        P(~c | h) * P(c | h) * (weight(~h) * P(e_ | ~c2) * mixed[E] - weight(~h) * P(e[n] | ~c1) * mixed[E_])
        + P(~c | ~h) * P(c | ~h) * (weight(h) * P(e[n] | ~c1) * mixed[E_] - weight(h) * P(e_ | ~c2) * mixed[E]),
        "The second expression for what remains repeats the slip in the fourth product. Its first product also lacks "
        "a prime, and its third has one too many. The next expression is right again.",
    ),
    "=", P(~c | h) * P(c | h) * weight(~h) * (P(e_ | ~c2) * mixed[E] - P(e[n] | ~c1) * mixed[E_])
    + P(~c | ~h) * P(c | ~h) * weight(h) * (P(e[n] | ~c1) * mixed[E_] - P(e_ | ~c2) * mixed[E]),
    "=", paren(first_factor) @ paren(second_factor),
)  # fmt: skip

# The signs of the two factors.

theorem.prose("It remains to find the signs of these two factors. The second is")
theorem.chain(
    second_factor,
    "=", P(e_ | ~c2) * P(e[n] | ~c1) * (square(Bf_C1 * a10 + a01) - square(a10 + Bf_C1 * a01)),
    "=", P(e_ | ~c2) * P(e[n] | ~c1) * (Bf_C1 - 1) * (a10 - a01),
)  # fmt: skip

rest, second = (k, 1, n - 1), (g, 1, m)
common = paren(Product(P(e[k] | ~c1), rest) * Product(P(e[n + g] | ~c2), second))
theorem.prose("where")
theorem.chain(
    a10 - a01,
    "=", Product(P(e[k] | c1), rest) @ Product(P(e[n + g] | ~c2), second)
    - Product(P(e[k] | ~c1), rest) @ Product(P(e[n + g] | c2), second),
    "=", common @ (Product(P(e[k] | c1) / P(e[k] | ~c1), rest) - Product(P(e[n + g] | c2) / P(e[n + g] | ~c2), second)),
    "=", common @ (Bf_rest - Bf_C2),
)  # fmt: skip

theorem.prose("The negative of the first factor is")
theorem.chain(
    -paren(first_factor),
    "=", weight(h) @ P(~c | ~h) * P(c | ~h) - weight(~h) @ P(~c | h) * P(c | h),
    "=", a00 @ square(P(~c | h) ** 2 @ P(~c | ~h) * P(c | ~h) - P(~c | ~h) ** 2 @ P(~c | h) * P(c | h))
    + Bf_C1 * a11 @ square(P(c | h) ** 2 @ P(~c | ~h) * P(c | ~h) - P(c | ~h) ** 2 @ P(~c | h) * P(c | h)),
    "=", a00 @ square(P(~c | h) * P(~c | ~h)) @ square(P(~c | h) * P(c | ~h) - P(~c | ~h) * P(c | h))
    + Bf_C1 * a11 @ square(P(c | h) * P(c | ~h)) @ square(P(~c | ~h) * P(c | h) - P(~c | h) * P(c | ~h)),
    "=", square(P(~c | ~h) * P(c | h) - P(~c | h) * P(c | ~h))
    @ square(Bf_C1 @ a11 @ P(c | h) @ P(c | ~h) - a00 @ P(~c | h) @ P(~c | ~h)),
    number=18,
)  # fmt: skip

theorem.prose(
    "By (4), ", P(c | h) > P(c | ~h), ", and so ",
    (P(~c | ~h), "=", 1 - P(c | ~h), ">", 1 - P(c | h), "=", P(~c | h)),
    ". It follows that ", P(~c | ~h) * P(c | h) - P(~c | h) * P(c | ~h) > 0,
    ". We drop all positive factors, and use ", Eq(Bf_C1 * a11 / a00, Bf_E), ", which is (10), to conclude that",
)  # fmt: skip
theorem.chain(
    sign(P_E - P_E_),
    "=", sign(
        (Bf_C1 - 1) * (Bf_rest - Bf_C2) @ square(-(Bf_C1 @ a11 @ P(c | h) @ P(c | ~h)) + a00 @ P(~c | h) @ P(~c | ~h))
    ),
    "=", sign((1 - Bf_C1) * (Bf_rest - Bf_C2) * (Bf_E - threshold)),
)  # fmt: skip
theorem.misprint("The last line lacks the bracket that closes the sign.")

theorem.remark(
    "The paper says in words which terms cancel, and what the two factors are equal to. Each such claim is set out "
    "here as an equation, and checked."
)
