"""Repairs as edits to an author's LaTeX."""
