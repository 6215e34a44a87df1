"""Limits of functions and of sequences: at a point, from one side, and at infinity."""
