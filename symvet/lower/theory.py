"""What lowering asks of a theory's lemmas.py, and the theories that one case of a step has called on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar, cast

from symvet import theories
from symvet.document.formulas import Formula, Operator, Relation
from symvet.document.terms import Apply, Term
from symvet.kernel.graph import ANY, NEGATIVE, POSITIVE
from symvet.lower import rules
from symvet.lower.algebra import Applied
from symvet.lower.enclosures import enclosure
from symvet.lower.opaque import congruences
from symvet.lower.ranges import Ranges
from symvet.lower.scopes import Scope

if TYPE_CHECKING:
    from symvet.lower.translation import Terms

Fact: TypeAlias = tuple[str, int]
"""The name of a rule, and a formula that holds at every point: also where the step is undefined, with x/0 = 0."""
T = TypeVar("T", bound="Theory")


class Theory:
    """`RULES` are the names under which its lemmas are cited. A proof is first tried without the `COSTLY` ones.

    A theory with a `Binder` also has a method `bound(terms, big, scope)`, which gives the node for a `Bind`.
    """

    RULES: ClassVar[tuple[str, ...]] = ()
    COSTLY: ClassVar[tuple[str, ...]] = ()

    def __init__(self, theories: Theories) -> None:
        self.theories = theories
        self.ranges = theories.ranges
        self.algebra = theories.algebra
        self.graph = theories.algebra.graph

    def domain(self, function: str, *arguments: Term) -> Operator | None:
        """How the first argument must compare with 0, unless the function is defined everywhere."""
        return None

    def conditions(
        self, function: str, written: tuple[Term, ...], nodes: tuple[int, ...], is_constant: tuple[bool, ...]
    ) -> Iterable[tuple[int, Formula]]:
        """What else must hold of the arguments: each as a node, and as an author would write it."""
        return ()

    def is_stable(self) -> bool:
        """Whether another pass over the step would give the normal forms that were given since the last call."""
        return True

    def applied(self, function: str, *arguments: int) -> int:
        """A node that equals the function at these nodes, wherever it and they are defined."""
        raise NotImplementedError(function)

    def facts(self, present: set[int]) -> Iterable[Fact]:
        """Facts that relate the atoms among the nodes `present`."""
        return ()

    def bounds(self, terms: Terms, relation: Relation, scope: Scope) -> Iterable[Fact]:
        """Facts that bound the terms of an inequality."""
        return ()

    def atom(
        self,
        record: Applied,
        signs: int = ANY,
        rule: str = "",
        meaning: Callable[..., Term] | None = None,
        *facts: Callable[[int], int],
    ) -> int:
        """The variable for `record`. By `rule` it has `signs` and meets `facts`. A constant gets rational bounds."""
        algebra, key = self.algebra, (record.function, *record.arguments)
        if key not in algebra.variables:
            meaning = meaning or (lambda *written: Apply(str(record.function), written))
            at = algebra.atom(key, record.arguments, meaning, record)
            algebra.declare(at, signs, rule)
            known = algebra.facts.setdefault(at, [])
            if bounds := enclosure(algebra, at):
                for relation, end in zip((">=", "<="), bounds, strict=True):
                    known.append((rules.ENCLOSURE, self.graph.compare(at, relation, self.graph.const(end))))
                if bounds[0] > 0 or bounds[1] < 0:
                    algebra.declare(at, POSITIVE if bounds[0] > 0 else NEGATIVE, rules.ENCLOSURE)
            known += [(rule, fact(at)) for fact in facts]
        return algebra.variables[key]


class Theories:
    def __init__(self, ranges: Ranges, zero_log_zero: bool) -> None:
        self.ranges = ranges
        self.algebra = ranges.algebra
        self.zero_log_zero = zero_log_zero
        self._called: dict[type[Theory], Theory] = {}

    def of(self, kind: type[T]) -> T:
        if kind not in self._called:
            self._called[kind] = kind(self)
            self.algebra.lemmas.update(kind.RULES)
            self.algebra.costly.update(kind.COSTLY)
        return cast(T, self._called[kind])

    def behind(self, symbol: str) -> Any:
        """The lemmas of the theory that has this symbol."""
        return self.of(theories.part(theories.HOME[symbol], "lemmas").Lemmas)

    def is_stable(self) -> bool:
        return False not in [theory.is_stable() for theory in self._called.values()]

    def bounds(self, terms: Terms, relation: Relation, scope: Scope) -> list[Fact]:
        return [fact for theory in list(self._called.values()) for fact in theory.bounds(terms, relation, scope)]

    def facts(self, *roots: int) -> Iterator[Fact]:
        """The facts about the atoms under `roots`."""
        present = set(self.algebra.reach(roots))
        for theory in list(self._called.values()):
            yield from theory.facts(present)
        yield from congruences(self.algebra, present)
