from symvet.theories.symbols import Binder

SYMBOLS = (Binder("derivative", "d", "Derivative", spellings=("diff",), form="derivative", variable="real"),)
