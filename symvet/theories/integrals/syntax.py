from symvet.theories.symbols import Binder, Function

SYMBOLS = (
    Function("infinity", r"\infty", arity=0, sympy="oo"),
    Function("erf", r"\operatorname{erf}"),
    Function("arctan", r"\arctan", spellings=("atan",), sympy="atan"),
    Binder("integral", r"\int", "Integral", form="integral", variable="real", spellings=("int", "integrate")),
    Binder("between", "", "Between", form="bracket", variable="real"),
)
