from symvet.theories.symbols import Function

SYMBOLS = (
    Function("sign", r"\operatorname{sign}", spellings=("sgn", "Sign"), mistaken_for=("",)),
    Function("abs", r"\lvert", "bars", is_whole=True, mistaken_for=("",), sympy="Abs"),
    Function(
        "min", r"\min", arity=None, is_whole=True, mistaken_for=("max",), python="Min", sympy="Min", numpy="minimum"
    ),
    Function(
        "max", r"\max", arity=None, is_whole=True, mistaken_for=("min",), python="Max", sympy="Max", numpy="maximum"
    ),
)
