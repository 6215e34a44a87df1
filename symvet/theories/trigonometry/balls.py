from flint import arb

BALLS = {"sin": arb.sin, "cos": arb.cos, "pi": arb.pi}
