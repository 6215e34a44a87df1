"""Arithmetic on what may be matrices or vectors. Sums and multiples are those of numbers, and all else is opaque."""

from __future__ import annotations

from collections.abc import Sequence

from symvet.document.terms import Apply, Div, Mul, Opaque, Pow, Term, bare
from symvet.read.latex.names.sorts import ARRAYS, Shape
from symvet.read.latex.parse.pieces import MOST_HOLES, PieceReader

_TURNED: dict[Shape, Shape] = {"column": "row", "unknown": "row", "row": "column", "matrix": "matrix"}


def _word(count: int, joint: str = " ") -> str:
    return joint.join(f"#{at + 1}" for at in range(count))


class ArrayReader(PieceReader):
    def times(self, factors: Sequence[Term], joints: str) -> Term:
        """The factors that may not commute are one piece, in their order."""
        forms = [self.shape(factor) for factor in factors]
        first = next((at for at, form in enumerate(forms) if form in ARRAYS), None)
        if first is None:
            return Mul(tuple(factors), joints)
        loose = [at for at in range(first) if forms[at] != "number"]
        start = loose[-1] if loose and forms[first] == "row" else first
        ordered = [at for at in range(start, len(forms)) if forms[at] != "number"]
        if len(ordered) == 1:
            return Mul(tuple(factors), joints)
        word = self._ordered([factors[at] for at in ordered], "x" in joints[start : ordered[-1]])
        kept = [
            word if at == start else factor for at, factor in enumerate(factors) if at == start or at not in ordered
        ]
        return Mul(tuple(kept)) if kept[1:] else word

    def _ordered(self, factors: list[Term], is_crossed: bool) -> Term:
        first, last = self.shape(factors[0]), self.shape(factors[-1])
        shape: Shape = "column" if last == "column" else "matrix"
        if first == "row":
            shape = "number" if last == "column" else "unknown" if last == "unknown" else "matrix"
        is_chain = not is_crossed and first != "column"
        flat = [part for factor in factors for part in (self._chained(factor) if is_chain else (factor,))]
        joint = r" \times " if is_crossed else " " if is_chain else r" \, "
        while len(flat) > MOST_HOLES:
            flat[:MOST_HOLES] = [Opaque(_word(MOST_HOLES, joint), tuple(flat[:MOST_HOLES]))]
        return self.around(_word(len(flat), joint), tuple(flat), shape)

    @staticmethod
    def _chained(factor: Term) -> tuple[Term, ...]:
        inner = bare(factor)
        is_word = isinstance(inner, Opaque) and inner.arguments[1:] and inner.latex == _word(len(inner.arguments))
        return inner.arguments if isinstance(inner, Opaque) and is_word else (factor,)

    def over(self, above: Term, below: Term) -> Term:
        if self.shape(below) == "matrix" and self.shape(above) in ARRAYS:
            return self.around(r"\frac{#1}{#2}", (above, below), "matrix")
        return Div(above, below)

    def raised(self, base: Term, exponent: Term) -> Term:
        if self.shape(base) in ARRAYS or self.shape(exponent) == "matrix":
            return self.around("#1^{#2}", (base, exponent), "matrix")
        return Pow(base, exponent)

    def transposed(self, base: Term) -> Term:
        return self.around(r"#1^{\top}", (base,), _TURNED.get(self.shape(base), "unknown"))

    def called(self, function: str, arguments: tuple[Term, ...]) -> Term:
        if not any(self.shape(argument) in ARRAYS for argument in arguments) or len(arguments) > MOST_HOLES:
            return Apply(function, arguments)
        if function == "abs":
            return self.around("|#1|", arguments, "number")
        return self.around(rf"\mathrm{{{function}}}({_word(len(arguments), ', ')})", arguments, "matrix")
