from symvet.theories.symbols import Binder

SYMBOLS = (
    Binder("sum", r"\sum", "Sum", 0, mistaken_for=("product",)),
    Binder("product", r"\prod", "Product", 1, spellings=("prod",), mistaken_for=("sum",)),
)
