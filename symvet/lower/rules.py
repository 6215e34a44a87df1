"""The names of the trusted rules, as results list them. docs/rules.md states each."""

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
SUBSTITUTION = "substitution under sums and products"
TERMWISE = "termwise bounds"
POWERS = "bounds on powers"
ENTROPY = "entropy bound"
FOR_ALL = "generic element"

LOG_LAWS = "laws of logs"
LOG_BOUND = "log t <= t - 1"
LOG_MONOTONE = "log is increasing"
ZERO_LOG_ZERO = "0 log 0 = 0"
EXP_LAWS = "laws of exp"
ENCLOSURE = "enclosure of a constant"
ROOTS = "roots"
CONGRUENCE = "equal arguments give equal values"
CASES = "definition by cases"
WHOLE = "whole numbers"

FACTS = frozenset(
    {TERMWISE, POWERS, ENTROPY, FOR_ALL, LOG_BOUND, LOG_MONOTONE, EXP_LAWS, ENCLOSURE, ROOTS, CONGRUENCE, WHOLE}
)
"""The rules that also name hypotheses."""
