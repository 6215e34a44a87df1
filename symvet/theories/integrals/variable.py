"""The variable of an integral, as a node, and other nodes as functions of it. This is trusted.

Integrals at one depth share one variable, which renames them alike. `Polynomials.linear` then splits a body into
monomials and pulls out constants, as it does for a sum. A node is turned back into a term with a *handle*, such as
`#17`, for each part that does not vary. That term is differentiated, and tells one integral from another.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from symvet.document.binding import depends, free, substitute
from symvet.document.terms import Add, Apply, Div, Mul, Neg, Opaque, Pow, Term, Var, term
from symvet.document.tree import N, walk
from symvet.document.unknowns import Quantity
from symvet.kernel.graph import operands
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.polynomials import Monomial
from symvet.lower.positions import Affine
from symvet.lower.scopes import Condition, Meaning, Name, Scope
from symvet.lower.translation import Terms
from symvet.theories import FUNCTIONS

X = Var("#x")
"""The variable in a template."""
KNOWN = r"\int"
"""The `latex` of the atoms for integrals that have no unknown function."""


class Template(NamedTuple):
    """A function of `X` and of `#1`, `#2`, ..., and the nodes that those stand for."""

    body: Term
    arguments: tuple[int, ...]

    @property
    def parameters(self) -> list[Var]:
        return _handles(self.body)


class Variable:
    def __init__(self, terms: Terms, depth: int) -> None:
        self.terms, self.algebra, self.graph = terms, terms.algebra, terms.graph
        self.polynomials = terms.ranges.polynomials
        self.name = Var(f"x#{depth}", latex=rf"\xi_{{{depth}}}")
        self.at = self.algebra.variable(Quantity(self.name.name), self.name)
        self._varies = {self.at: True}

    def _parts(self, at: int) -> tuple[int, ...]:
        match self.algebra.records.get(at):
            case Applied(_, arguments):
                return arguments
            case Aggregate(_, _, body):
                return (body,)
        return operands(self.graph.nodes[at])

    def varies(self, at: int) -> bool:
        if at not in self._varies:
            meaning = self.algebra.terms.get(at)
            self._varies[at] = any(map(self.varies, self._parts(at))) or (
                meaning is not None and depends(meaning, self.name)
            )
        return self._varies[at]

    def within(self, root: int) -> Iterator[int]:
        """The nodes under `root` that vary, each after its parts."""
        seen, pending = set(), [root]
        while pending:
            if (at := pending.pop()) not in seen and self.varies(at):
                seen.add(at)
                pending += self._parts(at)
        return iter(sorted(seen))

    def unknowns(self, root: int) -> list[int]:
        """The values of unknown functions under `root` that vary."""
        records = ((at, self.algebra.records.get(at)) for at in self.within(root))
        return [at for at, record in records if isinstance(record, Applied) and _is_unknown(record.function)]

    # Normal forms. Each equals its node wherever that is defined.

    def normal(self, at: int) -> int:
        """A product of irreducible factors, in which the root of a constant has a power below its degree."""
        algebra, graph = self.algebra, self.graph
        scale, powers = self.polynomials.factored(at)
        sums = [factor for factor, _ in powers if graph.nodes[factor][0] in ("add", "sub")]
        if any(map(self._surd, graph.below(*sums))):
            terms = {factor: self.polynomials.terms(factor) for factor in sums}
            plain = {f: algebra.plus(*(self._reduced(c, own) for own, c in found)) for f, found in terms.items()}
            whole = algebra.monomial((plain.get(factor, factor), k) for factor, k in powers)
            scale, powers = self.polynomials.factored(algebra.times(graph.const(scale), whole))
        return self._reduced(scale, powers)

    def _surd(self, at: int) -> tuple[int, int] | None:
        """The number and the degree, if the node is the root of a whole number."""
        record = self.algebra.records.get(at)
        if isinstance(record, Applied) and record.function == "root":
            value, degree = map(self.algebra.exact, record.arguments)
            if isinstance(value, int) and isinstance(degree, int) and value > 0:
                return value, degree
        return None

    def _reduced(self, scale: Fraction, powers: Monomial) -> int:
        kept = []
        for factor, k in powers:
            if surd := self._surd(factor):
                scale, k = scale * Fraction(surd[0]) ** (k // surd[1]), k % surd[1]
            kept.append((factor, k))
        return self.algebra.times(self.graph.const(scale), self.algebra.monomial(kept))

    def monomials(self, root: int) -> dict[Monomial, int]:
        """Each with a coefficient that does not vary, and is not evidently 0."""
        divisors = (factor for at in self.graph.denominators(root) for factor, _ in self.polynomials.factored(at)[1])
        if any(self.varies(factor) and self.graph.nodes[factor][0] != "var" for factor in divisors):
            root = self.polynomials.polynomial(self.polynomials.terms(root))
        found = ((own, self.normal(at)) for own, at in self.polynomials.linear(root, self.varies).items())
        return {own: at for own, at in found if at != self.algebra.zero}

    def powers(self, root: int) -> dict[int, int] | None:
        """The coefficient of each power of the variable, if there is nothing else."""
        found = self.monomials(root)
        if any(at != self.at for own in found for at, _ in own):
            return None
        return {own[0][1] if own else 0: at for own, at in found.items()}

    def line(self, root: int) -> tuple[int, int] | None:
        """c and d, if `root` is c x + d and varies."""
        found = self.powers(root)
        return (found[1], found.get(0, self.algebra.zero)) if found and found.keys() - {0} == {1} else None

    # Nodes as terms

    def handle(self, at: int) -> Term:
        if isinstance(value := self.algebra.exact(at), int | Fraction):
            return term(value)
        self.algebra.variables[Quantity(f"#{at}")] = at
        return Var(f"#{at}")

    def spelled(self, root: int, inner: int | None = None) -> Term:
        """`root` as a term in `name` and handles. The node `inner` is spelled `X`."""
        done: dict[int, Term] = {self.at: self.name} | ({} if inner is None else {inner: X})

        def visit(at: int) -> Term:
            if at not in done:
                done[at] = spell(at) if self.varies(at) else self.handle(at)
            return done[at]

        def spell(at: int) -> Term:
            node, parts = self.graph.nodes[at], tuple(map(visit, self._parts(at)))
            match node[0], self.algebra.records.get(at):
                case "var", Applied("log"):  # the atom is the log of a size
                    return Div(Apply("log", (Pow(parts[0], term(2)),)), term(2))
                case "var", Applied(str(function)) if function in FUNCTIONS:
                    return Apply(function, parts)
                case "var", Applied(Opaque(latex, (), serial)):
                    return Opaque(latex, parts, serial)
                case "var", Aggregate("product", index, body) if index not in self.algebra.free(body):
                    return Pow(parts[0], Var(f"#{self.algebra.position(index.length)}", "index"))
                case "var", _:
                    return Opaque(r"\ldots", tuple(map(visit, self._leaves(at))), -1 - at)
                case "add" | "mul" as kind, _:
                    return Add(parts) if kind == "add" else Mul(parts)
                case "sub", _:
                    return Add((parts[0], Neg(parts[1])))
                case "neg", _:
                    return Neg(*parts)
                case "div", _:
                    return Div(*parts)
                case "pow", _:
                    return Pow(parts[0], term(node[2]))
            return Apply(node[0], parts)

        return visit(root)

    def _leaves(self, root: int) -> list[int]:
        """All that an atom depends on, for one that cannot be spelled."""
        algebra, around = self.algebra, self.algebra.free(root)
        steady = (at for outer in self.within(root) for at in self._parts(outer) if not self.varies(at))
        seen, pending = set(), list(steady)
        while pending:
            if (at := pending.pop()) not in seen:
                seen.add(at)
                pending += self._parts(at)
        plain = (at for at in seen if self.graph.nodes[at][0] == "var" and not self._parts(at))
        return [self.at, *sorted({*(at for at in plain if algebra.free(at) <= around), *map(algebra.symbol, around)})]

    def template(self, root: int) -> Template:
        spelled = self.spelled(root)
        handles = _handles(spelled)
        places: dict[Var, Term] = {old: Var(f"#{at}", old.kind) for at, old in enumerate(handles, 1)}
        return Template(substitute(spelled, places | {self.name: X}), tuple(int(old.name[1:]) for old in handles))

    def lowered(self, written: Term) -> tuple[int, list[Condition]]:
        """The node for a term with handles, and its conditions, which are not yet those of the step."""
        whole: dict[Name, Meaning] = {}
        for name in _handles(written):
            if name.kind == "index" and isinstance(count := self.algebra.exact(int(name.name[1:])), int | Affine):
                whole[name.name, name.kind] = count
        conditions, mark = self.terms.conditions, len(self.terms.conditions)
        try:
            return self.terms.value(written, Scope(whole)), conditions[mark:]
        finally:
            del conditions[mark:]

    def shown(self, written: N) -> N:
        """`written` without handles."""
        return substitute(written, {name: self.algebra.spelled(int(name.name[1:])) for name in _handles(written)})


def _handles(root: N) -> list[Var]:
    names = (node for node in walk(root) if isinstance(node, Var) and node.name[0] == "#" and node != X)
    return [name for name in names if (name.name, name.kind) in free(root)]


def _is_unknown(function: str | Opaque) -> bool:
    return isinstance(function, Opaque) and not (function.latex == KNOWN and function.serial > 0)
