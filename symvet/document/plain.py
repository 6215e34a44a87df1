"""Prints expressions in the plain syntax of `symvet prove`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never, cast

from symvet.document.errata import FormulaErratum, TermErratum
from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Logic, Relation
from symvet.document.kinds import Written
from symvet.document.matrices import is_at_itself, is_unstated, rows_of
from symvet.document.measures import Measured, measured
from symvet.document.moments import Moment, is_indicator
from symvet.document.prose import Presumption
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Definition,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Use,
    Var,
    bare,
)
from symvet.document.tree import Node, rewrite, walk
from symvet.theories import BINDERS
from symvet.theories.matrices.syntax import NAMES as OF_MATRICES

IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, POWER, ATOM = range(9)


def plain(node: Node, level: int = IMPLIES) -> str:
    """`node` as text, in brackets if it binds less tightly than `level`."""
    text, binding = _printed(node)
    return text if binding >= level else f"({text})"


def _joined(separator: str, nodes: Iterable[Node], level: int = IMPLIES) -> str:
    return separator.join(plain(node, level) for node in nodes)


@lru_cache(maxsize=4096)
def without_commands(latex: str) -> str:
    text = re.sub(r"\\(?:left|right|middle|[bB]igg?[lrm]?|displaystyle|(?:no)?limits)(?![A-Za-z])\s*\.?", "", latex)
    text = re.sub(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname)\s*\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\[,;:! ]", " ", text.replace(r"\|", "||").replace(r"\mid", "|"))
    text = re.sub(r"(?<=[A-Za-z])\\(?=[A-Za-z])", " ", text).replace("\\", "")
    return " ".join(re.sub(r"(?<=[_^])\{(\w+)\}", r"\1", text).split())


def _opaque(piece: Opaque) -> tuple[str, int]:
    """For people only, unless it is a declared function."""
    if piece.latex.startswith(r"\cdot") and not piece.arguments:
        return without_commands(piece.latex).replace("cdot", "·"), ATOM
    form, rank = _form(piece.latex)

    def fill(place: re.Match[str]) -> str:
        if int(place[1]) > len(piece.arguments):
            return place[0]
        before, after = form[: place.start()].rstrip()[-1:], form[place.end() :].lstrip()[:1]
        return plain(piece.arguments[int(place[1]) - 1], IMPLIES if before in "([{,;|" and after in ")]},;|" else ATOM)

    return re.sub(r"#([1-9])", fill, form), rank


@lru_cache(maxsize=4096)
def _form(latex: str) -> tuple[str, int]:
    form = without_commands(re.sub(r"^(\\partial_\S* )?\{([^(']*)\}(?='*\()", r"\1\2", latex)).replace("'{}", "'")
    return form, ATOM if re.fullmatch(r"[^\s()\[\]+*/^-]*(\([^()]*\)|\[[^\[\]]*\])?", form) else SUM


def _operator(operator: Measured) -> str:
    """Its variable is shown as the author wrote it, though a number elsewhere may have that name too."""
    index = operator.index
    letter = Var(without_commands(index.latex) or index.name, "index", latex=index.latex)
    sign, body = (
        rewrite(part, lambda node: letter if node == index else node) for part in (operator.sign, operator.body)
    )
    return f"{sign}({bare(body)}{f' d{letter}' * operator.is_integral})"


def _of_matrices(node: Apply) -> tuple[str, int] | None:
    """Unless it is printed as a call."""
    match node.function, node.arguments:
        case "matrix", (name, _, _):
            return _printed(name)
        case (("identity" | "ones") as function, (size,)):
            if any(map(is_unstated, walk(size))):
                return "I" if function == "identity" else "ones()", ATOM
        case "matmul", factors:
            return _joined("*", factors, POWER), PRODUCT
        case "transpose", (inner,):
            return f"{plain(inner, ATOM)}^T", POWER
        case "inverse", (inner,):
            return f"{plain(inner, ATOM)}^-1", POWER
        case "matpow", (inner, exponent):
            return f"{plain(inner, ATOM)}^{plain(exponent, ATOM)}", POWER
        case (("beside" | "above"), _):
            return f"[{', '.join('[' + _joined(', ', row) + ']' for row in rows_of(node))}]", ATOM
    return None


def _printed(node: Node) -> tuple[str, int]:
    node = cast(Written, node)
    match node:
        case Number(name) | Var(name):
            return name, ATOM
        case Element(family, indices):
            return f"{family}[{_joined(', ', indices)}]", ATOM
        case Add(terms):
            rest = (
                f" - {plain(t.operand, PRODUCT)}" if isinstance(t, Neg) else f" + {plain(t, PRODUCT)}"
                for t in terms[1:]
            )
            return plain(terms[0], SUM) + "".join(rest), SUM
        case Neg(operand):
            return f"-{plain(operand, PRODUCT)}", SUM
        case Mul(factors):
            return _joined("*", factors, POWER), PRODUCT
        case Div(numerator, denominator):
            return f"{plain(numerator, PRODUCT)}/{plain(denominator, POWER)}", PRODUCT
        case Pow(base, exponent):
            return f"{plain(base, ATOM)}^{plain(exponent, ATOM)}", POWER
        case Bracket(inner):
            return f"({plain(inner)})", ATOM
        case Apply("infinity"):
            return "oo", ATOM
        case Apply(function) if function in OF_MATRICES and (found := _of_matrices(node)):
            return found
        case Apply(function, arguments):
            return f"{function}({_joined(', ', arguments)})", ATOM
        case Opaque():
            return _opaque(node)
        case Moment(kind, operands, given, under):
            sign = kind if under is None else f"{kind}_{{{under}}}"
            return f"{sign}({_joined(', ', operands)}{' | ' * bool(given)}{_joined(', ', given)})", ATOM
        case Cases(_, (event, *_)) if is_indicator(node):
            return f"indicator({event})", ATOM
        case Cases(values, conditions, otherwise):
            rows = [f"{value} if {plain(condition, OR)}" for value, condition in zip(values, conditions, strict=True)]
            return f"cases({'; '.join(rows)}{'' if otherwise is None else f'; {otherwise} otherwise'})", ATOM
        case Bind() if operator := measured(node):
            return _operator(operator), ATOM
        case Bind(operation, indices, first, last, body, where):
            condition = "" if where is None else f" if {where}"
            reach = f"{first}..{last}" if BINDERS[operation].has_range else first
            if BINDERS[operation].form == "derivative" and is_at_itself(node):
                return f"{operation}({body}, {first})", ATOM
            return f"{operation}({body} for {_joined(', ', indices)} = {reach}{condition})", ATOM
        case Use(Definition(name), arguments) | Definition(name, arguments):
            return (f"{name}[{_joined(', ', arguments)}]" if arguments else name), ATOM
        case TermErratum(_, corrected) | FormulaErratum(_, corrected):
            return _printed(corrected)
        case Probability(event, given):
            return f"P({event})" if given is None else f"P({event}|{given})", ATOM
        case Outcome(name, index, value):
            site = name if index is None else f"{name}[{index}]"
            return (site, ATOM) if value is None else (f"{site}^{plain(value, ATOM)}", POWER)
        case Run(name, first, last):
            return f"{name}[{first}..{last}]", ATOM
        case Complement(operand):
            return f"~{plain(operand, ATOM)}", NOT
        case Both(parts):
            return _joined(",", parts, AND), AND
        case Either(parts):
            return _joined(" or ", parts, NOT), OR
        case Relation(left, "propto", right, _, varying):
            return f"{left} propto[{varying}] {right}", RELATION
        case Relation(left, sign, right):
            return f"{left} {sign} {right}", RELATION
        case Logic("not", (part,)):
            return f"not {plain(part, ATOM)}", NOT
        case Logic(connective, ()):
            return "0 = 0" if connective == "and" else "0 = 1", RELATION
        case Logic(connective, parts):
            binding = {"and": AND, "or": OR}.get(connective, IMPLIES)
            return _joined(f" {connective} ", parts, binding + 1), binding
        case ForAll(index, first, last, body):
            return f"{plain(body, OR)} for {index} = {first}..{last}", IMPLIES
        case Presumption(name, variable):
            return f"{name} {node.words}" + (f" {variable}" if variable is not None else ""), RELATION
    assert_never(node)
