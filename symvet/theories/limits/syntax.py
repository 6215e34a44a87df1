from symvet.theories.symbols import Binder

SYMBOLS = (Binder("limit", r"\lim", "Limit", spellings=("lim",), form="limit", variable="either"),)
