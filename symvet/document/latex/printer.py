"""Turns an expression into boxes of LaTeX, with the brackets that its meaning needs.

A big sum or product reaches to the end of the product in which it stands, so it is bracketed if a factor follows.
A function always has brackets, and a product that could be read as a number, a name or a function has a dot.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never, cast

from symvet.document.errata import FormulaErratum, TermErratum
from symvet.document.events import Both, Complement, Either, Event, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Formula, Logic, Relation
from symvet.document.kinds import CoreEvent, CoreFormula, Corrected
from symvet.document.latex import matrices
from symvet.document.latex.layout import TALL, TOWERING, Atom, Box, Fence, Joint, Series, Stack
from symvet.document.latex.names import barred, filled, has_superscript, is_letter, natural, outer_tokens, subscripted
from symvet.document.matrices import ZERO, is_at_itself
from symvet.document.measures import measured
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
    Term,
    Use,
    Var,
    infinite,
)
from symvet.document.tree import Node, walk
from symvet.theories import BINDERS, FUNCTIONS
from symvet.theories.matrices.syntax import NAMES as OF_MATRICES
from symvet.theories.symbols import Function

# OPEN is a product that ends in a big sum or product, and so would swallow a further factor.
IMPLIES, OR, AND, RELATION, SUM, OPEN, PRODUCT, POWER, ATOM = range(9)

OPERATORS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "~=": r"\approx"}
OPERATORS["propto"] = r"\propto"
CONNECTIVES = {"and": r"\land", "or": r"\lor", "implies": r"\implies", "iff": r"\iff"}
_SHAPES = {"(": "(", "[": "[", "{": r"\{"}
_DOT = Joint(r" \cdot ", r"\cdot ", bound=True)
_CROSS = Joint(r" \times ", r"\times ", bound=True)
_COMMA = Joint(", ", ", ")
_GLUE = Joint("")
_MOST_EVENTS = 8
_REACHING = {binder.latex for binder in BINDERS.values() if binder.form != "derivative"} | {
    "\\" + word
    for f in FUNCTIONS.values()
    if f.form == "brackets" and f.arity == 1 and f.is_reserved
    for word in f.words
}
"""The commands whose operand, if it has no brackets, would take in a further factor."""


def typeset(node: Node, level: int = IMPLIES) -> Box:
    """`node`, in brackets if it binds less tightly than `level`."""
    box, binding = _boxed(node)
    return box if binding >= level else Fence(box)


def _series(joint: Joint, parts: Sequence[Box]) -> Box:
    return Series(parts[0], tuple((joint, part) for part in parts[1:])) if len(parts) > 1 else parts[0]


def _operator(sign: str) -> Joint:
    return Joint(f" {sign} ", f"{sign} ")


def _script(node: Node, level: int = IMPLIES) -> str:
    """`node` for a small size, in which fixed-size brackets would be too large."""
    return _small(typeset(node, level).text)


def _small(text: str) -> str:
    return re.sub(r"\\big[lr](?![A-Za-z])", "", text)


def _corrected(node: Node) -> Node:
    while isinstance(node, TermErratum | FormulaErratum):
        node = node.corrected
    return node


def _boxed(node: Node) -> tuple[Box, int]:
    node = cast(Corrected, _corrected(node))
    match node:
        case Number(digits):
            return Atom(digits), ATOM
        case Var(name, _, _, form):
            return _named(form or natural(name))
        case Element(family, indices, form):
            return _named(_indexed(form or natural(family), indices))
        case Opaque(form, arguments):
            return _opaque(_filled(form, arguments)[0])
        case Moment():
            return _moment(node), ATOM
        case Cases(_, (event, *_)) if is_indicator(node):
            return Atom(rf"\mathbf{{1}}\{{{_script(event)}\}}"), ATOM
        case Cases():
            return _cases(node), POWER
        case Use(definition, arguments):
            return _use(definition, arguments)
        case Definition(_, parameters):
            return _use(node, parameters)
        case Add(terms):
            return _sum(terms)
        case Neg(operand):
            return Series(Atom("-"), ((_GLUE, typeset(operand, OPEN)),)), SUM
        case Mul():
            return _product(node)
        case Div(numerator, denominator):
            return _fraction(numerator, denominator), POWER
        case Pow(base, exponent):
            return _power(base, _script(exponent)), POWER
        case Bracket(inner, shape):
            return Fence(typeset(inner), _SHAPES[shape]), ATOM
        case Apply(function) if function in OF_MATRICES:
            return matrices.boxed(node, _boxed, PRODUCT, POWER, ATOM)
        case Apply(function, arguments):
            return _call(FUNCTIONS[function], arguments)
        case Bind():
            return _big(node), OPEN
        case Probability():
            return _probability(node), ATOM
        case Outcome() | Run() | Complement() | Both() | Either():
            return Atom(_event(node)), ATOM
        case Relation() | Logic() | ForAll():
            return _formula(node)
        case Presumption(name, variable):
            end = "}" if variable is None else f" }} {_script(variable)}"
            return Atom(rf"{_script(name)} \text{{ {node.words}{end}"), RELATION
    assert_never(node)


def _named(text: str) -> tuple[Box, int]:
    """A name. An author's own form for it may be a sum or a product, such as `n+1`."""
    outer = set(outer_tokens(re.sub(r"[_^]\s*[-+*]", "_0", text)))
    if outer & {"+", "-", r"\pm", "/"}:
        return Atom(text), SUM
    if outer & _REACHING:
        return Atom(text), OPEN
    if outer & {r"\cdot", r"\times"} or text[:1].isdigit():
        return Atom(text), PRODUCT
    return Atom(text), POWER if has_superscript(text) or r"\frac" in outer else ATOM


def _opaque(text: str) -> tuple[Box, int]:
    """An operator such as an integral, a limit or an expectation without brackets reaches over the factors after it."""
    box, binding = _named(text)
    is_open = not {r"\int", r"\iint", r"\oint", r"\lim", r"\sup", r"\inf", r"\max", r"\min"}.isdisjoint(
        outer_tokens(text)
    )
    return box, min(binding, OPEN) if is_open else binding


def _moment(moment: Moment) -> Box:
    inner = _series(_COMMA, [typeset(operand) for operand in moment.operands])
    if moment.given:
        inner = Series(inner, ((_operator(r"\mid"), _series(_COMMA, [typeset(part) for part in moment.given])),))
    sign = rf"\operatorname{{{moment.kind}}}" + ("" if moment.under is None else f"_{{{_script(moment.under)}}}")
    return Fence(inner, "[" if moment.kind == "E" else "(", before=sign)


def _cases(cases: Cases) -> Box:
    pairs = zip(cases.values, cases.conditions, strict=True)
    rows = [rf"{typeset(value).text} & \text{{if }} {typeset(condition).text}" for value, condition in pairs]
    rows += [] if cases.otherwise is None else [rf"{typeset(cases.otherwise).text} & \text{{otherwise}}"]
    return Atom(r"\begin{cases} " + r" \\ {}".join(rows) + r" \end{cases}", TOWERING)


def _filled(form: str, arguments: Sequence[Term]) -> tuple[str, list[str]]:
    return filled(form, [(_small(box.text), binding >= POWER) for box, binding in map(_boxed, arguments)])


def _indexed(form: str, indices: Sequence[Term]) -> str:
    text, unplaced = _filled(form, indices)
    return subscripted(text, unplaced) if unplaced else text


def _use(definition: Definition, arguments: Sequence[Term]) -> tuple[Box, int]:
    form = definition.latex or natural(definition.name)
    if all(parameter.kind != "real" for parameter in definition.parameters):
        return _named(_indexed(form, arguments))
    text, unplaced = _filled(form, arguments)
    return _named(f"{text}({', '.join(unplaced)})" if unplaced else text)


def _sum(terms: Sequence[Term]) -> tuple[Box, int]:
    if len(terms) < 2:
        return _boxed(terms[0]) if terms else (Atom("0"), ATOM)
    rest = tuple(
        (_operator("-"), typeset(term.operand, OPEN))
        if isinstance(term, Neg)
        else (_operator("+"), typeset(term, OPEN))
        for term in map(_corrected, terms[1:])
    )
    return Series(typeset(terms[0], SUM), rest), SUM


def _factors(product: Mul, joint: str = " ") -> Iterator[tuple[str, Node]]:
    """The factors, each with the joint before it. A product within a product needs no brackets."""
    for before, factor in zip(joint + product.joints.ljust(len(product.factors)), product.factors, strict=False):
        inner = _corrected(factor)
        if isinstance(inner, Mul) and inner.factors and not isinstance(_corrected(inner.factors[0]), Neg):
            yield from _factors(inner, before)
        else:
            yield before, inner


def _product(product: Mul) -> tuple[Box, int]:
    if not product.factors:
        return Atom("1"), ATOM
    lead = _corrected(product.factors[0])
    if isinstance(lead, Neg):
        return _boxed(Neg(Mul((lead.operand, *product.factors[1:]), product.joints)))
    joints, factors = zip(*_factors(product), strict=True)
    last, binding = _boxed(factors[-1])
    boxes = [*(typeset(factor, PRODUCT) for factor in factors[:-1]), last if binding >= OPEN else Fence(last)]
    if len(boxes) == 1:
        return last, binding
    # Written with a solidus, a fraction among other factors would take in its neighbours.
    boxes = [replace(box, spread=Fence(box.spread, "[")) if isinstance(box, Stack) else box for box in boxes]
    rest = tuple((_joint(joints[at], boxes[at - 1], boxes[at]), boxes[at]) for at in range(1, len(boxes)))
    return Series(boxes[0], rest), OPEN if binding == OPEN else PRODUCT


def _joint(written: str, left: Box, right: Box) -> Joint:
    if written in ".x":
        return _DOT if written == "." else _CROSS
    before, after = left.text, right.text
    mixed_number = re.fullmatch(r"[\d.]+", before) and after.startswith(r"\frac")
    applied = isinstance(right, Fence) and not right.before and before in ("P", r"\mathit{Pr}")
    barred_twice = before.endswith(("|", r"\rvert")) and after.startswith(("|", r"\lvert"))
    if after[0] in "0123456789." or mixed_number or applied or barred_twice:
        return _DOT
    words = any(isinstance(box, Atom) and box.text.startswith(r"\mathit") for box in (left, right))
    return Joint(r"\," if words else " ", r"\cdot ", bound=True)


def _fraction(numerator: Term, denominator: Term) -> Box:
    (above, top), (below, bottom) = _boxed(numerator), _boxed(denominator)
    height = TOWERING if max(above.height, below.height) >= TALL else TALL
    solidus = (r"\big/", r"\Big/", r"\bigg/", r"\bigg/")[max(above.height, below.height)]
    spread = Series(
        above if top == ATOM else Fence(above),
        ((Joint(f" {solidus} ", f"{solidus} ", bound=True), below if bottom == ATOM else Fence(below)),),
    )
    text = rf"\frac{{{above.text}}}{{{below.text}}}"
    return Stack(_small(text) if height == TOWERING else text, height, spread)


def _power(base: Term, exponent: str) -> Box:
    box = typeset(base, ATOM)
    raised = f"^{{{exponent}}}"
    return replace(box, after=raised) if isinstance(box, Fence) else Atom(box.text + raised, box.height)


def _call(function: Function, arguments: Sequence[Term]) -> tuple[Box, int]:
    degree = _script(arguments[-1]) if function.has_degree else ""
    arguments = arguments[:-1] if degree else arguments
    if not arguments:
        return Atom(function.latex), ATOM
    only = _corrected(arguments[0]) if len(arguments) == 1 else None
    inner = _series(_COMMA, [typeset(argument) for argument in arguments])
    match function.form:
        case "bars":
            return Fence(inner, function.latex), ATOM
        case "postfix":
            box = typeset(arguments[0], ATOM)
            return replace(box, after=box.after + "!") if isinstance(box, Fence) else Atom(
                box.text + "!", box.height
            ), POWER
        case "stacked":
            return Atom(function.latex + "".join(f"{{{_script(argument)}}}" for argument in arguments), TALL), ATOM
        case "radical" if degree:
            return Atom(f"{function.latex}[{degree}]{{{inner.text}}}", inner.height), POWER
        case "radical":
            spread = Fence(inner, before=rf"\operatorname{{{function.name}}}")
            return Stack(f"{function.latex}{{{inner.text}}}", inner.height, spread), POWER
        case "brackets" if isinstance(only, Bracket):
            return Fence(typeset(only.inner), _SHAPES[only.shape], function.latex), POWER
        case "brackets":
            return Fence(inner, "(", function.latex), POWER
    assert_never(function.form)


def _range(indices: Sequence[Var]) -> str | None:
    """`C \\in S`, if every index is printed as ranging over the one set S."""
    sets = {index.over for index in indices}
    if len(sets) != 1 or "" in sets:
        return None
    (over,) = sets
    return (
        over if len(indices) == 1 and r"\in" in outer_tokens(over) else rf"{','.join(map(_script, indices))}\in {over}"
    )


def _big(big: Bind) -> Box:
    if operator := measured(big):
        parts = [(Joint(" "), typeset(operator.body, OPEN))]
        parts += [(Joint(r" \, "), Atom(f"d{_script(operator.index)}"))] if operator.is_integral else []
        return Series(Atom(_filled(operator.sign.latex, operator.sign.arguments)[0], TALL), tuple(parts))
    if BINDERS[big.operation].form != "range":
        return _analytic(big)
    over = _range(big.indices)
    below = over or f"{','.join(map(_script, big.indices))}={_script(big.first)}"
    if big.where is not None:
        below = rf"\substack{{{below}\\ {_script(big.where)}}}"
    above = "" if over else f"^{{{_script(big.last)}}}"
    sign = BINDERS[big.operation].latex
    body = typeset(big.body, ATOM if _has_constant_tail(big) else OPEN)
    return Series(Atom(f"{sign}_{{{below}}}{above}", TALL), ((Joint(" "), body),))


def _analytic(big: Bind) -> Box:
    """An operator with one variable, which is usually real."""
    binder, body = BINDERS[big.operation], typeset(big.body, OPEN)
    variable, first, last = (_script(part) for part in (big.indices[0], big.first, big.last))
    match binder.form:
        case "integral":
            sign = Atom(f"{binder.latex}_{{{first}}}^{{{last}}}", TALL)
            return Series(sign, ((Joint(" "), body), (Joint(r" \, "), Atom(f"d{variable}"))))
        case "bracket":
            is_clear = big.body.free_symbols == set(big.indices)
            return Fence(typeset(big.body), "[", after=f"_{{{'' if is_clear else variable + '='}{first}}}^{{{last}}}")
        case "derivative":
            whole = Series(Atom(rf"\frac{{{binder.latex}}}{{{binder.latex} {variable}}}", TALL), ((Joint(" "), body),))
            return whole if is_at_itself(big) else Fence(whole, "[", after=f"_{{{variable}={first}}}")
        case "limit":
            below = rf"{variable} \to {first}"
        case _:
            below = rf"{first} \le " * (not infinite(big.first)) + variable + rf" \le {last}" * (not infinite(big.last))
    if big.where is not None:
        below = rf"\substack{{{below}\\ {_script(big.where)}}}"
    return Series(Atom(f"{binder.latex}_{{{below}}}", TALL), ((Joint(" "), body),))


def _has_constant_tail(big: Bind) -> bool:
    """Whether a big product ends in a factor that a reader might take to stand outside it."""
    body = _corrected(big.body)
    if big.operation != "product" or not isinstance(body, Mul) or not body.factors:
        return False
    *_, (_, last) = _factors(body)
    return last.free_symbols.isdisjoint(big.indices)


def _probability(probability: Probability) -> Box:
    """Only a long list of events can be broken."""
    letter = probability.latex or "P"
    sides = [side for side in (probability.event, probability.given) if side is not None]
    lists = [side.parts if isinstance(side, Both) else (side,) for side in sides]
    if sum(map(len, lists)) <= _MOST_EVENTS:
        return Atom(f"{letter}({'|'.join(map(_event, sides))})")
    listed = [_series(_COMMA, [Atom(_event(Both((part,)))) for part in parts]) for parts in lists]
    return Fence(_series(Joint("|", "|", bound=True), listed), before=letter)


def _event(event: Event) -> str:
    event = cast(CoreEvent, event)
    match event:
        case Outcome(name, index, value, form):
            text = _indexed(form or natural(name), () if index is None else (index,))
            if value is None:
                return text
            return (f"{{{text}}}" if has_superscript(text) else text) + f"^{{{_script(value)}}}"
        case Run(name, first, last, form):
            return r"\ldots ".join(_indexed(form or natural(name), (end,)) for end in (first, last))
        case Complement(Outcome() as outcome):
            return barred(_event(outcome))
        case Complement(operand):
            return rf"\neg({_event(operand)})"
        case Both(parts):
            texts = [f"({_event(part)})" if isinstance(part, Either) else _event(part) for part in parts]
            styled = any(isinstance(n, Run) or (isinstance(n, Outcome) and n.latex) for n in walk(event))
            return (" " if styled and all(map(is_letter, texts)) else ", ").join(texts)
        case Either(parts):
            return r" \lor ".join(f"({_event(p)})" if isinstance(p, Both | Run) else _event(p) for p in parts)
    assert_never(event)


def _chained(parts: Sequence[Formula]) -> list[Relation]:
    """`parts`, if they can be written as one chain that runs one way, like 0 < x <= 1."""
    links = [part for part in map(_corrected, parts) if isinstance(part, Relation)]
    operators = {link.operator for link in links}
    one_way = operators <= {"=", "<", "<="} or operators <= {"=", ">", ">="}
    joined = all(links[at].right == links[at + 1].left for at in range(len(links) - 1))
    return links if len(links) == len(parts) and one_way and joined else []


def _relations(links: Sequence[Relation]) -> Box:
    return Series(typeset(links[0].left), tuple((_operator(OPERATORS[r.operator]), typeset(r.right)) for r in links))


def _span(whole: ForAll) -> str:
    first, last = _script(whole.first), _script(whole.last)
    is_pair = first.isdecimal() and last.isdecimal() and len(first) < 3 and last == str(int(first) + 1)
    if infinite(whole.last):
        return rf"{_script(whole.index)} \ge {first}"
    between = "," if is_pair else r",\ldots,"
    return _range([whole.index]) or f"{_script(whole.index)} = {first}{between}{last}"


def _formula(formula: CoreFormula) -> tuple[Box, int]:
    match formula:
        case Relation(Apply("definite", (inner,)), ">" | ">=" as order, right) if right == ZERO:
            above = _operator(r"\succ" if order == ">" else r"\succeq")
            return Series(typeset(inner), ((above, Atom("0")),)), RELATION
        case Relation():
            return _relations([formula]), RELATION
        case Logic("not", (part,)):
            return Fence(typeset(part), before=r"\neg"), POWER
        case Logic(connective, ()):
            return Atom("0 = 0" if connective == "and" else "0 = 1"), RELATION
        case Logic("and", parts) if _chained(parts):
            return _relations(_chained(parts)), RELATION
        case Logic(connective, parts):
            binding = {"and": AND, "or": OR}.get(connective, IMPLIES)
            sign = CONNECTIVES[connective]
            joint = _operator(sign) if binding == IMPLIES else Joint(rf" \;{sign}\; ", rf"{sign}\; ")
            return _series(joint, [typeset(part, OR if binding == IMPLIES else RELATION) for part in parts]), binding
        case ForAll():
            spans = []
            body: Node = formula
            while isinstance(body, ForAll):
                spans.append(_span(body))
                body = _corrected(body.body)
            scope = Atom(r"\text{for } " + r" \text{ and } ".join(spans))
            return Series(typeset(body, OR), ((Joint(r" \quad ", ""), scope),)), IMPLIES
    assert_never(formula)
