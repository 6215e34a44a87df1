from symvet.theories.symbols import Function

SYMBOLS = (
    Function("sqrt", r"\sqrt", "radical", is_algebraic=True, mistaken_for=("",)),
    Function("root", r"\sqrt", "radical", arity=2, has_degree=True, is_algebraic=True, sympy="real_root"),
)
