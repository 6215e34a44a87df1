from symvet.theories.symbols import Function

SYMBOLS = (
    Function("sin", r"\sin", mistaken_for=("cos",)),
    Function("cos", r"\cos", mistaken_for=("sin",)),
    Function("pi", r"\pi", arity=0),
)
