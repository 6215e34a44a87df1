"""The steps of the appendix that are false as printed."""

THEOREM_1_SIGN = "Theorem 1, step 13"
WHAT_REMAINS = ["Theorem 2, step 22", "Theorem 2, step 23", "Theorem 2, step 24", "Theorem 2, step 25"]
SECOND_POSTERIORS = ["Proposition 2, step 2", "Proposition 2, step 8"]
ALPHA = ["Proposition 3, statement", "Proposition 3, step 4"]
LOST_BRACKET = "Proposition 3, step 8"

FALSE_AS_PRINTED = {THEOREM_1_SIGN, *WHAT_REMAINS[:3], *SECOND_POSTERIORS, *ALPHA, LOST_BRACKET}
