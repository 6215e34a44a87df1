from flint import arb

BALLS = {"erf": arb.erf, "arctan": arb.atan}
