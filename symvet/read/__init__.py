"""Reads proof files, plain claims and LaTeX into a document."""
