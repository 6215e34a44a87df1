from symvet.theories.symbols import Binder, Function

DIRECTIONS = {"sup": 1, "inf": -1, "maximum": 1, "minimum": -1, "argmax": 1, "argmin": -1}
UNSTATED = r"\text{in the range of }"
"""Starts the unknown function that says whether a point is in a range that is not written."""


def _extremum(name: str, latex: str, python: str, other: str, *spellings: str) -> Binder:
    return Binder(name, latex, python, None, spellings, (other,), "set", "either")


SYMBOLS = (
    Function("sign", r"\operatorname{sign}", spellings=("sgn", "Sign"), mistaken_for=("",)),
    Function("abs", r"\lvert", "bars", is_whole=True, mistaken_for=("",), sympy="Abs"),
    Function(
        "min", r"\min", arity=None, is_whole=True, mistaken_for=("max",), python="Min", sympy="Min", numpy="minimum"
    ),
    Function(
        "max", r"\max", arity=None, is_whole=True, mistaken_for=("min",), python="Max", sympy="Max", numpy="maximum"
    ),
    _extremum("sup", r"\sup", "Sup", "inf"),
    _extremum("inf", r"\inf", "Inf", "sup"),
    _extremum("maximum", r"\max", "Maximum", "minimum", "max"),
    _extremum("minimum", r"\min", "Minimum", "maximum", "min"),
    _extremum("argmax", r"\operatorname*{arg\,max}", "ArgMax", "argmin"),
    _extremum("argmin", r"\operatorname*{arg\,min}", "ArgMin", "argmax"),
)
