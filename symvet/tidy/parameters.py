"""Terms in the author's parameters: what her assumptions set the table entries to, and the names that she defines."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy

from symvet.check.written import Written
from symvet.document.binding import unfolded
from symvet.document.events import Probability
from symvet.document.formulas import Formula, Relation
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Add, Bracket, Definition, Div, Mul, Neg, Pow, Term, Use, Var, product, total
from symvet.document.tree import N, Node, rewrite, walk
from symvet.kernel.graph import ZERO as IS_ZERO
from symvet.tidy.comparisons import ONE, ZERO, negative, replaced, summands
from symvet.tidy.powers import Leaves, is_symbolic_power, recombined, split_powers
from symvet.tidy.vocabulary import lowered_parts, parameters
from symvet.write.shortening import tidied

_LARGEST = 4_000  # parts of a term, once it is worked out
_LARGEST_DEFINITION = 40
_MOST_CHOICES = 4  # of coordinates


def worked_out(whole: Term, context: Context, deadline: float | None = None) -> Term:
    """`whole` with its probabilities in table entries, and with each entry that an assumption sets as its value.

    Where the sizes fall into cases, this is the last. What cannot be worked out stays as it is.
    """
    chances = _outermost_chances(whole)
    if not chances or context.network is None:
        return whole
    found = lowered_parts(chances, context, deadline or time.monotonic() + 10)
    if found is None:
        return whole
    case, nodes = found
    graph = case.obligation.nodes
    written = Written(graph, {at: tidied(word) for at, word in case.terms.items() if graph[at][0] == "var"})
    if sum(map(written.size, nodes)) > _LARGEST:
        return whole
    stated = (graph[hypothesis.formula] for hypothesis in case.obligation.hypotheses)
    sides = (node[1] for node in stated if node[0] == "rel" and node[2] == IS_ZERO and written.size(node[1]) < 60)
    values = _settings([written.relation(at, IS_ZERO) for at in sides])
    return replaced(
        whole,
        {
            c: _folded(recombined(_folded(replaced(written.term(at), values))))
            for c, at in zip(chances, nodes, strict=True)
        },
    )


def _outermost_chances(whole: Term) -> list[Probability]:
    found = (node for node in walk(whole) if isinstance(node, Probability))
    return [node for node in found if all(getattr(name, "kind", "") != "index" for name in node.free_symbols)]


def _settings(equations: Sequence[Relation]) -> dict[Node, Term]:
    """The value of each entry that is set, at once or by way of others, to something with no probability in it."""
    values: dict[Node, Term] = {}
    count = -1
    while count != len(values):
        count = len(values)
        for equation in equations:
            left, right = (_folded(replaced(side, values)) for side in (equation.left, equation.right))
            for side, value in ((left, right), (right, left)):
                if not any(isinstance(node, Probability) for node in walk(value)):
                    match side:
                        case Probability():
                            values[side] = value
                        case Add((one, Neg(Probability() as entry))) if one == ONE:
                            values[entry] = _folded(ONE - value)
    return values


def _folded(root: N) -> N:
    """Without the zeros and ones that the values of entries leave."""

    def rule(node: Node) -> Node:
        match node:
            case Neg(operand) if operand == ZERO or isinstance(operand, Neg):
                return operand.operand if isinstance(operand, Neg) else ZERO
            case Add((one, Neg(Add((other, Neg(rest)))))) if one == other:
                return rest
            case Add(terms):
                parts = [part for found in terms for part in summands(found) if part != ZERO]
                for part in list(parts):
                    if part in parts and (other := negative(part)) in parts:
                        parts.remove(part)
                        parts.remove(other)
                return total(sorted(parts, key=lambda part: isinstance(part, Neg)))
            case Mul(factors):
                flat = [f for found in factors for f in (found.factors if isinstance(found, Mul) else (found,))]
                return ZERO if ZERO in flat else product(factor for factor in flat if factor != ONE)
            case Div(numerator, denominator) if denominator == ONE or ZERO == numerator != denominator:
                return numerator
            case Pow(base, exponent) if base == ONE or (base == ZERO and exponent != ZERO):
                return base  # the last case of the sizes is the one in which no range is empty
            case Bracket(inner) if not isinstance(inner, Add | Neg):
                return inner
        return node

    return rewrite(root, rule, {node: node for node in walk(root) if isinstance(node, Use)})


@dataclass(frozen=True)
class Restated:
    """A term in other coordinates. `names` stand in it for powers and definitions, and `context` bounds them.

    `divisors` are the probabilities that it conditions on, each in these coordinates.
    """

    term: Term
    context: Context
    names: Mapping[Term, Term]
    divisors: Mapping[Term, Term]

    @property
    def has_powers(self) -> bool:
        """If so, points drawn for `term` need not be points of the original, since each power is drawn by itself."""
        return any(isinstance(meaning, Pow) for meaning in self.names.values())


def restatements(whole: Term, context: Context, definitions: Sequence[Definition], deadline: float) -> list[Restated]:
    """`whole` in the author's parameters, and with her definitions in the place of some. None if it is so already."""
    worked = worked_out(whole, context, deadline) if parameters(context) else whole
    has_powers = any(is_symbolic_power(node) for node in walk(worked))
    if any(isinstance(node, Probability) for node in walk(worked)) and context.network is None and not has_powers:
        return []
    givens = (Probability(c.given, None, c.latex) for c in _outermost_chances(whole) if c.given is not None)
    divisors = {p: worked_out(p, context, deadline) for p in givens if has_powers and parameters(context)}
    found = []
    for choice in itertools.islice(_coordinates(unfolded(worked), definitions), _MOST_CHOICES):
        if choice or has_powers:
            found.append(_restated(unfolded(worked), divisors, context, choice))
    return found


_Exchange = tuple[Var, Use, Var, Term]
"""An unknown, a definition that can take its place, the name that stands for that, and the unknown in that name."""


def _coordinates(whole: Term, definitions: Sequence[Definition]) -> Iterator[tuple[_Exchange, ...]]:
    """None, as many as go together, and then each alone: the definitions that can be solved for an unknown."""
    yield ()
    exchanges: list[_Exchange] = []
    for at, definition in enumerate(definitions):
        body, leaves, name = unfolded(Use(definition)), Leaves(), Var(f"#name{at}")
        if body.extent[1] > _LARGEST_DEFINITION:
            continue
        equation = sympy.numer(sympy.together(leaves.of(body) - leaves.of(name)))
        inside = [leaf for leaf in leaves.symbols if leaf != name]
        for leaf in inside if all(isinstance(leaf, Var) and leaf in whole.free_symbols for leaf in inside) else ():
            if isinstance(leaf, Var) and leaf.kind == "real" and sympy.degree(equation, leaves.of(leaf)) == 1:
                slope, rest = sympy.Poly(equation, leaves.of(leaf)).all_coeffs()
                exchanges.append((leaf, Use(definition), name, leaves.term(sympy.factor(-rest / slope))))
    together: list[_Exchange] = []
    for exchange in exchanges:
        if all(
            {e[0], e[2]}.isdisjoint(walk(exchange[0], exchange[3])) and exchange[0] not in walk(e[3]) for e in together
        ):
            together.append(exchange)
    yield from dict.fromkeys(filter(None, (tuple(together), *((exchange,) for exchange in exchanges))))


def _restated(
    whole: Term, divisors: Mapping[Probability, Term], context: Context, choice: Sequence[_Exchange]
) -> Restated:
    values = {unknown: value for unknown, _, _, value in choice}
    names: dict[Term, Term] = {name: use for _, use, name, _ in choice}
    powers: dict[Pow, Var] = {}
    assumed = [whole, *(assumption.formula for assumption in context.assumptions)]

    def restated(part: Term) -> Term:
        return split_powers(
            replaced(part, values), lambda p: powers.setdefault(p, Var(f"#power{len(powers)}")), assumed
        )

    found = restated(whole)
    named: dict[Term, Term] = {word: restated(value) for word, value in divisors.items() if isinstance(value, Add)}
    for power, name in powers.items():
        names[name] = replaced(power, names)
    bounds: list[Formula] = [name > ZERO for name in powers.values()]
    bounds += [Relation(unknown, "=", value) for unknown, value in values.items()]
    added = (Assumption(f"#bound{at}", bound) for at, bound in enumerate(bounds))
    return Restated(found, replace(context, assumptions=(*context.assumptions, *added)), names, named)
