from symvet.theories.symbols import Function

SYMBOLS = (
    Function("log", r"\log", spellings=("ln",), mistaken_for=("",)),
    Function("exp", r"\exp"),
)
