"""The reciprocal of the gamma function is entire, and 0 at the poles."""

from flint import arb

BALLS = {"1/Gamma": arb.rgamma, "digamma": arb.digamma}
