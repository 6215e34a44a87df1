"""Each folder here is all that symvet knows of one subject. Readers, printers and evaluators look its symbols up.

    syntax.py   `SYMBOLS`: spellings, arguments, printed forms and the names in other libraries
    lemmas.py   trusted. `Lemmas`: where each symbol is defined, what it becomes in real arithmetic, and guarded facts
    value.py    trusted. For each symbol, a function that gives its value at a point. It shares nothing with the lemmas
    balls.py    trusted. For each kind of atom that the lemmas make, a function that encloses it
    derivative.py  trusted. `DERIVATIVES`: that of each symbol, as a term. value.py has its own, in `SLOPES`
    propose.py  not trusted. Picks the instances of the lemmas, where there is a choice

Only the syntax is loaded with this package, so it brings in neither SymPy nor FLINT.

A new folder needs no change elsewhere. A fact must hold at every point, also where the step is undefined, with x/0 = 0,
so it carries its own guard. Name each rule in `Lemmas.RULES`, and state it in docs/rules.md.
tests/theories/test_every_theory.py finds the folder, and evaluates its lemmas with its values at drawn points.
"""

from __future__ import annotations

import builtins
import importlib
import pkgutil
from functools import cache
from typing import Any, Literal

from symvet.theories.symbols import Binder, Function

NAMES = tuple(sorted(found.name for found in pkgutil.iter_modules(__path__) if found.ispkg))


@cache
def part(theory: str, name: Literal["syntax", "lemmas", "value", "balls", "derivative"]) -> Any:
    return importlib.import_module(f"{__name__}.{theory}.{name}")


_SYMBOLS = [(symbol, theory) for theory in NAMES for symbol in part(theory, "syntax").SYMBOLS]

HOME: dict[str, str] = {symbol.name: theory for symbol, theory in _SYMBOLS}
HOME |= {atom: theory for theory in NAMES for atom in getattr(part(theory, "syntax"), "ATOMS", ())}
"""The theory of each symbol, and of each kind of atom that is named after none."""
FUNCTIONS: dict[str, Function] = {symbol.name: symbol for symbol, _ in _SYMBOLS if isinstance(symbol, Function)}
BINDERS: dict[str, Binder] = {symbol.name: symbol for symbol, _ in _SYMBOLS if isinstance(symbol, Binder)}
REAL = {name: function for name, function in FUNCTIONS.items() if function.is_real}
IN_PYTHON = {f.python or name: f for name, f in REAL.items() if not hasattr(builtins, f.python or name)}
"""The functions that `symvet` exports. Python's own `abs` takes a term as it is."""
EXPORTED = (*IN_PYTHON, *(binder.python for binder in BINDERS.values()), *part("matrices", "syntax").IN_PYTHON)
