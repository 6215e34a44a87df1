from symvet.theories.symbols import Binder, Function

SYMBOLS = (
    Function("infinity", r"\infty", arity=0, sympy="oo"),
    Binder("integral", r"\int", "Integral", form="integral", variable="real", spellings=("int", "integrate")),
    Binder("between", "", "Between", form="bracket", variable="real"),
)
