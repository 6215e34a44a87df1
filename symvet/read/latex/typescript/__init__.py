"""Gives a manuscript back as one LaTeX text, with its inputs in place and room for what a report adds.

slots        where the setting is to be stated, and where a proof is missing
comments     the directives, with their line numbers left open
latex        the author's LaTeX, spliced
markdown     the author's Markdown, as LaTeX
definitions  the macros and environments that the text needs
"""
