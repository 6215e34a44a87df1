"""An unknown function is an `Opaque`, and so no symbol. These are the words for its shape."""

SYMBOLS = ()

SHAPES = {
    "positive": (0, ">"),
    "negative": (0, "<"),
    "nonnegative": (0, ">="),
    "nonpositive": (0, "<="),
    "increasing": (1, ">="),
    "decreasing": (1, "<="),
    "nondecreasing": (1, ">="),
    "nonincreasing": (1, "<="),
    "strictly increasing": (1, ">"),
    "strictly decreasing": (1, "<"),
    "convex": (2, ">="),
    "concave": (2, "<="),
    "strictly convex": (2, ">"),
    "strictly concave": (2, "<"),
}
"""The order of a derivative, and how it compares with 0. A strict shape allows it to be 0 at a point, as x^3 does."""
