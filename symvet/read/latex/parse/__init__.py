"""Rows of atoms into terms and formulas, each read whole or not at all."""
