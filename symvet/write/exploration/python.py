"""Prints theorems as a Python proof file. Every name and text of the author's goes in as a string literal."""

from __future__ import annotations

import ast
import itertools
import json
import keyword
import re
from collections.abc import Iterator, Sequence

from symvet.document import builder
from symvet.document.errors import InputError
from symvet.document.events import Outcome, Run
from symvet.document.formulas import Relation, formula
from symvet.document.network import Network
from symvet.document.python import BRACKETS, Printer, unparsed
from symvet.document.structure import Assumption, Block, Claim, Prose, Theorem
from symvet.document.terms import Apply, Bracket, Definition, Element, Neg, Number, Use, Var
from symvet.document.tree import Node
from symvet.write.exploration.breaking import broken
from symvet.write.files import stamped

_WIDTH = 116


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


class _File(Printer):
    """`declarations` grows as names are met, each after those that it uses."""

    def __init__(self) -> None:
        super().__init__({}, {f"{name}()": name for name in (*builder.__all__, "abs")})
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
                f"Items({_literal(i.name)}, {_literal(i.under)}, {self.code(i.first)}, {self.code(i.last)})"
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

    def code(self, node: Node) -> str:
        try:
            return unparsed(self.syntax(node))
        except TypeError:
            raise InputError(f"{node} cannot be written in a proof file") from None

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

    def symbol(self, node: Var | Element | Use | Outcome | Run, name: str) -> ast.expr:
        match node:
            case Var(_, "real" | "size" | "index" as kind, least, form, over):
                arguments = _literal(name) + f", least={least}" * bool(least) + _options(latex=form, over=over)
                return ast.Name(self._declared(node, name, f"{'symbol' if kind == 'real' else kind}({arguments})"))
            case Element(_, _, form):
                made = f"family({_literal(name)}{_options(latex=form)})"
                return ast.Name(self._declared(("family", name), name, made))
            case Use(definition):
                return ast.Name(self._definition(definition))
            case Outcome() | Run():
                return ast.Name(self._event(name, isinstance(node, Run) or node.index is not None))
        raise TypeError

    def leading(self, first: Node, second: Node) -> ast.expr:
        printed = self.syntax(first)
        return self._call("number", printed) if _is_int(first) and _is_int(second) else printed

    def syntax(self, node: Node) -> ast.expr:
        match node:
            case Bracket(inner, shape):
                return self._call(BRACKETS[shape], self.syntax(inner))
            case Apply("abs", (argument,)):
                return self._call("abs", self.leading(argument, argument))
            case Relation(_, "~="):
                raise TypeError
        return super().syntax(node)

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
    printer = _File()
    results = [line for theorem in theorems for line in printer.theorem(theorem)]
    convention = ", zero_log_zero=True" * any(theorem.context.zero_log_zero for theorem in theorems)
    body = "\n".join([f"paper = Paper({_literal(title)}{convention})", "", *printer.declarations, *results])
    names = ", ".join(name for name in builder.__all__ if re.search(rf"(?<![\w.]){name}\(", body))
    return stamped(f"from symvet import {names}\n\n{body}\n".encode(), comment=b"# %s")
