"""Roots of a fixed degree. An even one is not negative, and an odd one has the sign of its argument."""
