"""Finds certificates and counterexamples. Nothing here is trusted.

A search assumes the hypotheses and the negated claim, and looks for a contradiction or a point. Each fact is first
factored and rid of the factors whose sign is known, so P(e|h) > P(e) and P(e|h) > P(e|~h) become one fact. The stages:

    quick      chains; solved equations; signs from monomials, transitivity, Bernstein's form, completed squares and
               facts as coordinates. Points are built a variable at a time
    deep       more orders of elimination, and a linear program over products of facts and squares, solved again exactly
    splitting  cases on signs, orders and halves of ranges
    squares    products of facts times sums of squares, by Clarabel, rounded to an exact solution
    Z3         fractions cleared, then quotients named, each for counted work. It also gets a glance after `quick`.
               If it finds the claim true, a certificate is still sought
    thorough   `deep` with more work, and then Z3 until the time is up

With no network, the first two are also tried with conditional probabilities for unknowns. With symbolic sizes, points
are sought at small ones. A new method returns a `facts.Fact`, built from identities and cases, so a fault in it cannot
give a wrong verdict.
"""
