from symvet.theories.symbols import Function

SYMBOLS = (
    Function("Gamma", r"\Gamma", spellings=("Γ",), is_reserved=False, mistaken_for=("factorial",), sympy="gamma"),
    Function("Beta", r"\mathrm{B}", arity=2, is_reserved=False, sympy="beta"),
    Function("digamma", r"\psi", is_reserved=False),
    Function("factorial", "!", "postfix", is_reserved=False, mistaken_for=("",)),
    Function("binomial", r"\binom", "stacked", spellings=("binom", "choose"), arity=2, is_reserved=False),
)
ATOMS = ("1/Gamma",)
