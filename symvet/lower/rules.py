"""The names of the trusted rules that are no one theory's, as results list them. docs/rules.md states each."""

PROBABILITY = "probability"
REGULAR = "regular"
SIZE = "size"

INFERENCE = "inference in the network"
JOINT = "joint distribution"
CHAIN_RULE = "chain rule"
ROWS = "rows sum to 1"

SUMS = "linearity of sums"
POWER_SUMS = "sums of powers"
PRODUCTS = "laws of products"
SPLITTING = "splitting a range"
ORDER = "order of summation"
SUBSTITUTION = "substitution under sums and products"
TERMWISE = "termwise bounds"
POWERS = "bounds on powers"
ENTROPY = "entropy bound"
FOR_ALL = "generic element"

ZERO_LOG_ZERO = "0 log 0 = 0"
ENCLOSURE = "enclosure of a constant"
CONGRUENCE = "equal arguments give equal values"
CASES = "definition by cases"
WHOLE = "whole numbers"

RANGES = frozenset({PROBABILITY, REGULAR, SIZE})
"""The rules that give the ranges of the unknowns. Like an assumption, they assert that their denominators are not 0."""
FACTS = frozenset({ORDER, SPLITTING, TERMWISE, POWERS, ENTROPY, FOR_ALL, ENCLOSURE, CONGRUENCE, WHOLE})
"""The other rules that name hypotheses."""
