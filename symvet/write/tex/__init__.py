"""Writes LaTeX: the appendix, the audit, and the proof of one claim."""
