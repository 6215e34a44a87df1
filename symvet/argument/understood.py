"""What goes without saying of matrices: a covariance is symmetric, and the x_i are the entries of x.

Each is a tacit condition of the verdict that rests on it, unless it is a hypothesis of the theorem.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from symvet.argument.premises import Premise
from symvet.document.errors import Place
from symvet.document.formulas import ForAll, Formula, Relation, conjunction
from symvet.document.matrices import ONE, identity, is_unstated, ones, shape, symmetric, times, transpose
from symvet.document.stated import Position, Stated
from symvet.document.terms import Apply, Bind, Element, Mul, Term
from symvet.document.tree import walk


def understood(
    stated: Stated, claim: Formula, lines: Sequence[Premise], assumed: Collection[Formula]
) -> Iterator[Premise]:
    """What bears on `claim` and the `lines` before it."""

    def premise(fact: Formula, shown: Sequence[Formula], place: Place) -> Premise:
        said = Stated(replace(place, column=0), fact, Position(), str(fact), sentence=stated.sentence)
        return Premise(said, fact, "follows", not shown, tacit=tuple(shown))

    letters = stated.letters
    for letter in walk(claim, *(line.formula for line in lines)) if letters.symmetric else ():
        if isinstance(letter, Term) and letter in letters.symmetric and (fact := symmetric(letter)) not in assumed:
            place, is_supposed = letters.symmetric[letter]
            yield premise(fact, [] if is_supposed else [fact], place)
    for own, sums in _entries(claim, letters.entries) if letters.entries else ():
        yield premise(conjunction((*own, *sums)), own, stated.place)


def entries(line: Formula, columns: Mapping[str, Term]) -> list[Formula]:
    """That the members which `line` sums over are the entries of its column."""
    return [entry for found, _ in _entries(line, columns) for entry in found]


def _entries(claim: Formula, columns: Mapping[str, Term]) -> Iterator[tuple[list[Formula], list[Formula]]]:
    """Where `claim` has a column and a sum over its entries: what those are, and the sums that are inner products."""
    nodes = list(walk(claim))
    for big in (node for node in nodes if isinstance(node, Bind) and node.operation == "sum" and node.is_finite):
        members = [n for n in walk(big.body) if isinstance(n, Element) and n.indices == big.indices]
        pairs = [(member, column) for member in members if (column := columns.get(member.family)) in nodes]
        pairs = [(m, c) for m, c in pairs if c is not None and (shape(c)[0] == big.last or is_unstated(shape(c)[0]))]
        if not pairs or big.first != ONE or big.where is not None:
            continue
        (index,), size = big.indices, big.last
        sized = ((member, times([identity(size), column])) for member, column in pairs)
        named: list[Formula] = [
            ForAll(index, ONE, size, Relation(m, "=", Apply("entry", (c, index, ONE)))) for m, c in sized
        ]
        bodies: list[tuple[Term, Term, Term]] = [(member, ones(size), column) for member, column in pairs]
        bodies += ((Mul((a, b)), x, y) for (a, x), (b, y) in combinations_with_replacement(pairs, 2))
        yield (
            named,
            [Relation(Bind("sum", (index,), ONE, size, body), "=", times([transpose(x), y])) for body, x, y in bodies],
        )
        return
