"""Sums and products over ranges of whole numbers."""
