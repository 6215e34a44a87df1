"""Derivatives. Each other theory states those of its own symbols, in its derivative.py and its value.py."""
