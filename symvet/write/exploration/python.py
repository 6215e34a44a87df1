"""Prints theorems as a Python proof file. Every name and text of the author's goes in as a string literal."""

from __future__ import annotations

import itertools
import json
import keyword
import re
from collections.abc import Iterator, Sequence

from symvet.document import builder
from symvet.document.errors import InputError
from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Logic, Relation, formula
from symvet.document.network import Network
from symvet.document.structure import Assumption, Block, Claim, Prose, Theorem
from symvet.document.terms import Add, Apply, Bind, Bracket, Definition, Div, Element, Mul, Neg, Number, Pow, Use, Var
from symvet.document.tree import Node
from symvet.theories import BINDERS, FUNCTIONS
from symvet.write.exploration.breaking import broken
from symvet.write.files import stamped

RELATION, OR, AND, SUM, PRODUCT, UNARY, POWER, ATOM = range(8)
_WIDTH = 116
_BRACKETS = {"(": "paren", "[": "square", "{": "curly"}


def _literal(text: str) -> str:
    if not text.isprintable():
        return ascii(text)
    is_raw = "\\" in text and '"' not in text and not text.endswith("\\")
    return f'r"{text}"' if is_raw else json.dumps(text, ensure_ascii=False)


def _options(**given: str) -> str:
    return "".join(f", {name}={_literal(value)}" for name, value in given.items() if value)


def _is_int(node: Node) -> bool:
    """Whether Python would see an `int`, and so do its own arithmetic."""
    return _is_int(node.operand) if isinstance(node, Neg) else isinstance(node, Number) and node.digits.isdigit()


def _call(start: str, *arguments: str) -> str:
    """The first argument is a formula. The others are never broken."""
    whole = f"{start}{', '.join(arguments)})"
    rows = [*broken(arguments[0] + ",", _WIDTH, "    ", "    "), *(f"    {argument}," for argument in arguments[1:])]
    return whole if len(whole) <= _WIDTH else "\n".join([start.rstrip(), *rows, ")"])


class _Printer:
    """`declarations` grows as names are met, each after those that it uses."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.network = ""
        self._names: dict[object, str] = {}
        self._taken = {*builder.__all__, *keyword.kwlist, "abs", "paper", "theorem"}

    def _fresh(self, key: object, name: str) -> str:
        stem = re.sub(r"[^0-9A-Za-z_]", "_", name) if name.replace("'", "").isascii() else "symbol"
        self._names[key] = found = next(
            n for count in itertools.count() if (n := stem + "_" * count) not in self._taken
        )
        self._taken.add(found)
        return found

    def _declared(self, key: object, name: str, value: str) -> str:
        if key not in self._names:
            self.declarations.append(f"{self._fresh(key, name)} = {value}")
        return self._names[key]

    def use(self, network: Network | None) -> None:
        self.network = ""
        if network is not None:
            items = (
                f"Items({_literal(i.name)}, {_literal(' '.join(i.parents))}, {self.code(i.first)}, {self.code(i.last)})"
                for i in network.items
            )
            values = (f"{_literal(name)}: {self.code(count)}" for name, count in network.values.items())
            forms = (f"{_literal(name)}: {_literal(form)}" for name, form in network.latex.items())
            options = [
                f"items=[{', '.join(items)}]",
                f"values={{{', '.join(values)}}}",
                f"latex={{{', '.join(forms)}}}",
            ]
            parts = [
                _literal(network.arrows),
                *["regular=True"] * network.regular,
                *(o for o in options if o[-2] not in "[{"),
            ]
            self.network = self._declared(
                network, "network", "Network(\n" + "".join(f"    {part},\n" for part in parts) + ")"
            )

    def code(self, node: Node, level: int = RELATION) -> str:
        text, binding = self._printed(node)
        return text if binding >= level else f"({text})"

    def _first(self, left: Node, right: Node, level: int) -> str:
        return f"number({self.code(left)})" if _is_int(left) and _is_int(right) else self.code(left, level)

    def _listed(self, nodes: Sequence[Node]) -> str:
        return ", ".join(map(self.code, nodes))

    def _event(self, name: str, is_family: bool) -> str:
        if not self.network and is_family:
            raise InputError(f"a proof file needs a network for a family of events such as {name}")
        made = f"{self.network}.{'family' if is_family else 'event'}({_literal(name)})"
        return self._declared(("event", name), name, made if self.network else f"events({_literal(name)})[0]")

    def _definition(self, definition: Definition) -> str:
        if definition not in self._names:
            bound = [f"of=[{self._listed(definition.parameters)}]"] if definition.parameters else []
            arguments = (
                self.code(definition.body),
                *bound,
                *([f"latex={_literal(definition.latex)}"] if definition.latex else []),
            )
            start = f"{self._fresh(definition, definition.name)} = define({_literal(definition.name)}, "
            self.declarations.append(_call(start, *arguments))
        return self._names[definition]

    def _printed(self, node: Node) -> tuple[str, int]:
        code = self.code
        match node:
            case Number(digits):
                return str(int(digits)) if digits.isdigit() else f'number("{digits}")', ATOM
            case Var(name, kind, least, form, over):
                maker = {"real": "symbol", "size": "size", "index": "index"}[kind]
                arguments = _literal(name) + f", least={least}" * bool(least) + _options(latex=form, over=over)
                return self._declared(node, name, f"{maker}({arguments})"), ATOM
            case Element(name, indices, form):
                family = self._declared(("family", name), name, f"family({_literal(name)}{_options(latex=form)})")
                return f"{family}[{self._listed(indices)}]", ATOM
            case Add((first, *rest)):
                signed = (
                    f" - {code(t.operand, PRODUCT)}" if isinstance(t, Neg) else f" + {code(t, PRODUCT)}" for t in rest
                )
                return self._first(first, rest[0], SUM) + "".join(signed), SUM
            case Neg(operand):
                return f"-{code(operand, POWER)}", UNARY
            case Mul((first, *rest)):
                return " * ".join([self._first(first, rest[0], UNARY), *(code(f, POWER) for f in rest)]), PRODUCT
            case Div(above, below) if _is_int(above) and _is_int(below):
                return f"frac({code(above)}, {code(below)})", ATOM
            case Div(above, below):
                return f"{code(above, PRODUCT)} / {code(below, POWER)}", PRODUCT
            case Pow(base, exponent):
                return f"{self._first(base, exponent, ATOM)}**{code(exponent, ATOM)}", POWER
            case Bracket(inner, shape):
                return f"{_BRACKETS[shape]}({code(inner)})", ATOM
            case Apply("abs", (argument,)):
                return f"abs({self._first(argument, argument, RELATION)})", ATOM
            case Apply(function, operands):
                return (
                    f"{FUNCTIONS[function].python or function}({self._listed(operands)})",
                    ATOM,
                )
            case Bind(operation, indices, first, last, body, where):
                bound = f"({self._listed(indices)})" if indices[1:] else code(indices[0])
                condition = "" if where is None else f", where={code(where)}"
                return (
                    f"{BINDERS[operation].python}({code(body)}, ({bound}, {code(first)}, {code(last)}){condition})",
                    ATOM,
                )
            case Use(definition, operands):
                return self._definition(definition) + f"({self._listed(operands)})" * bool(operands), ATOM
            case Probability(event, given):
                return f"P({code(event)}{'' if given is None else ' | ' + code(given, AND)})", ATOM
            case Outcome(name, index, value):
                site = self._event(name, index is not None) + ("" if index is None else f"[{code(index)}]")
                return (site, ATOM) if value is None else (f"{site}**{code(value, ATOM)}", POWER)
            case Run(name, first, last):
                return f"{self._event(name, True)}.run({code(first)}, {code(last)})", ATOM
            case Complement(operand) | Logic("not", (operand,)):
                return f"~{code(operand, ATOM)}", UNARY
            case Either(parts):
                return f"either({self._listed(parts)})", ATOM
            case Relation(left, "=" | "!=" as operator, right):
                return f"{'Eq' if operator == '=' else 'Ne'}({code(left)}, {code(right)})", ATOM
            case Relation(left, operator, right) if operator != "~=":
                return f"{self._first(left, right, SUM)} {operator} {code(right, SUM)}", RELATION
            case Logic(connective, ()):
                return "Eq(0, 0)" if connective == "and" else "Eq(0, 1)", ATOM
            case Both(joined) | Logic("and", joined):
                return " & ".join(code(part, SUM) for part in joined), AND
            case Logic("or", alternatives):
                return " | ".join(code(part, SUM) for part in alternatives), OR
            case Logic(connective, sides):
                return f"{connective}({self._listed(sides)})", ATOM
            case ForAll(index, first, last, claim):
                return f"ForAll({code(claim)}, ({code(index)}, {code(first)}, {code(last)}))", ATOM
        raise InputError(f"{node} cannot be written in a proof file")

    def _assumed(self, assumptions: Sequence[Assumption]) -> str:
        return "".join(f"        {_literal(a.name)}: {self.code(a.formula)},\n" for a in assumptions)

    def _block(self, method: str, block: Block, theorem: Theorem) -> Iterator[str]:
        if isinstance(block, Prose):
            yield f"theorem.prose({', '.join(_literal(str(part)) for part in block.text)})"
        elif isinstance(block, Claim):
            own = [a.formula for a in block.context.assumptions if a not in theorem.context.assumptions]
            yield _call(
                f"theorem.{method}(", self.code(formula(block.formula)), *[f"assume=[{self._listed(own)}]"] * bool(own)
            )

    def theorem(self, theorem: Theorem) -> Iterator[str]:
        context = theorem.context
        self.use(context.network)
        parts = [_literal(theorem.name), *[self.network] * bool(self.network), *["regular=True"] * context.regular]
        parts += [f"assume={{\n{self._assumed(context.assumptions)}    }}"] if context.assumptions else []
        yield "\ntheorem = paper.theorem(\n" + "".join(f"    {part},\n" for part in parts) + ")"
        for method, blocks in (("states", theorem.statement), ("claim", theorem.proof)):
            for block in blocks:
                yield from self._block(method, block, theorem)


def python_source(title: str, theorems: Sequence[Theorem]) -> bytes:
    printer = _Printer()
    results = [line for theorem in theorems for line in printer.theorem(theorem)]
    convention = ", zero_log_zero=True" * any(theorem.context.zero_log_zero for theorem in theorems)
    body = "\n".join([f"paper = Paper({_literal(title)}{convention})", "", *printer.declarations, *results])
    names = ", ".join(name for name in builder.__all__ if re.search(rf"(?<![\w.]){name}\(", body))
    return stamped(f"from symvet import {names}\n\n{body}\n".encode(), comment=b"# %s")
