"""The appendices of J. Landes, "Variety of Evidence", Erkenntnis 85, 183-223 (2020).

The formulas are the paper's, as printed in its web version. The connecting prose is ours.
"""
