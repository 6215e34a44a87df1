"""Writes results: for the terminal, as JSON, and as LaTeX and PDF."""
