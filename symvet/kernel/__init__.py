"""Obligations and certificates, and the exact check of one against the other.

`graph` and `obligation` say what is claimed, `certificate` what a proof is. `signs`, `expansion` and `verify` check
it. Nothing else, apart from FLINT's polynomial arithmetic, is trusted for a step about real numbers.

It expands and compares polynomials, and never factors or uses floating point. Factor tables go through it too, each
sign under only the assumptions that it is credited to.
"""
