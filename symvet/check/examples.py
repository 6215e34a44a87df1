"""Turns a counterexample that gives an unknown function a few values into one that names the function.

With no shape assumed, it is a polynomial through those values. Otherwise it is one of the usual curves, perhaps
scaled and shifted, that is proved to have each shape. Either way the step is evaluated again with it.
"""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

from symvet.check.trial import Met, Question, Shown, Trial
from symvet.document.binding import substitute
from symvet.document.derivatives import derivative, is_dot, is_function, origin
from symvet.document.formulas import Formula, Relation, conjunction, conjuncts
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Opaque, Term, Var, term
from symvet.document.tree import N, Node, rewrite, swapped, walk
from symvet.document.unknowns import Image, Quantity, Unknown
from symvet.evaluate import Evaluation, Truth
from symvet.kernel.numbers import Real
from symvet.results.evidence import Point, Sides
from symvet.run.jobs import CHEAP, MODERATE
from symvet.theories.functions import propose
from symvet.theories.functions.shapes import Shape, shapes_in

_MOST_CURVES, _MOST_TRIES = 4, 16
_TRIED_AT = tuple(map(Fraction, ("-3", "-1/2", "1/3", "4")))
Choice = Mapping[str, Term]
"""A body for each function, by its `latex`."""


class Examples:
    """For the step of `trial`. `functions` has each at its parameters, `but` those that are left as tables."""

    def __init__(self, trial: Trial, but: Container[str] = ()) -> None:
        self.trial, assumptions = trial, trial.context.assumptions
        taken = {node.name for node in walk(trial.claim, *(a.formula for a in assumptions)) if isinstance(node, Var)}
        letters = itertools.chain("tszwvrqyx", (f"t_{count}" for count in itertools.count(1)))
        self._names = (Var(name) for name in letters if name not in taken)
        calls = {
            origin(piece)[0]: piece for piece in trial.pieces if is_function(piece) and origin(piece)[0] not in but
        }
        names = tuple(itertools.islice(self._names, max((len(call.arguments) for call in calls.values()), default=0)))
        self.functions = {name: Opaque(name, names[: len(call.arguments)]) for name, call in calls.items()}
        self.shapes = [shape for found in assumptions for shape in shapes_in(found.formula)]
        parts = ((found, [part for part in conjuncts(found.formula) if not shapes_in(part)]) for found in assumptions)
        self.others = [replace(found, formula=conjunction(own)) for found, own in parts if own]

    def named(self, point: Point) -> tuple[Point, Sides | None] | None:
        """`point` is a counterexample with a table of values."""
        if not self.functions or any(origin(shape.piece)[0] not in self.functions for shape in self.shapes):
            return None
        if not self.shapes and (choice := self._interpolated(point)):
            met = self._with(choice).recheck(Question.WHERE_DEFINED, point.sizes, self._rest(point))
            if met is not None:
                return self._shown(choice, met)
        most = _MOST_CURVES if len(self.functions) > 1 else _MOST_TRIES
        curves = [list(itertools.islice(self._curves(name), most)) for name in self.functions]
        choices = [
            dict(zip(self.functions, own, strict=True))
            for own in itertools.islice(itertools.product(*curves), _MOST_TRIES)
        ]
        for choice in choices:
            if found := self._tried(choice, ()):
                return found
        return next(filter(None, map(self._adjusted, choices[:_MOST_CURVES])), None)

    def _rest(self, point: Point) -> dict[Unknown, Real]:
        pairs = point.values.items()
        return {u: it for u, it in pairs if not (isinstance(u, Image) and origin(u.piece)[0] in self.functions)}

    def _interpolated(self, point: Point) -> Choice | None:
        at, choice = Evaluation(self.trial.context, point.sizes, point.values), {}
        for name, function in self.functions.items():
            own = ((u.piece, it) for u, it in point.values.items() if isinstance(u, Image))
            jets = {(tuple(map(at.value, p.arguments)), origin(p)[1]): it for p, it in own if origin(p)[0] == name}
            if not jets or not all(isinstance(n, Fraction) for (place, _), it in jets.items() for n in (*place, it)):
                return None
            body = propose.interpolant(cast("dict[propose.Jet, Fraction]", jets), _parameters(function))
            if body is None:
                return None
            choice[name] = body
        return choice

    def _put(self, root: N, choice: Choice) -> N:
        def rule(node: Node) -> Node:
            if not isinstance(node, Opaque) or (name := origin(node)[0]) not in choice:
                return node
            body, names = choice[name], _parameters(self.functions[name])
            for place in origin(node)[1]:
                body = derivative(body, names[place])
            return substitute(body, dict(zip(names, node.arguments, strict=True)))

        return rewrite(root, rule)

    def _with(self, choice: Choice, *more: Formula) -> Trial:
        kept = [replace(found, formula=self._put(found.formula, choice)) for found in self.others]
        context = replace(self.trial.context, assumptions=(*kept, *(Assumption(str(own), own) for own in more)))
        return Trial(self._put(self.trial.claim, choice), context, self.trial.deadline)

    def _curves(self, name: str) -> Iterator[Term]:
        """Those with its shapes. A shape that speaks of other names is left until they have values."""
        own = [s for s in self.shapes if origin(s.piece)[0] == name and not self._general(s, {})[0].right.free_symbols]
        for body in propose.usual(_parameters(self.functions[name])):
            if all(self._seems(shape, {name: body}) for shape in own):
                yield body

    def _general(self, shape: Shape, choice: Choice) -> list[Relation]:
        """A shape and then its domain, with the parameters for the dots."""
        names = _parameters(self.functions[origin(shape.piece)[0]])
        dots: dict[Node, Node] = {a: own for a, own in zip(shape.piece.arguments, names, strict=True) if is_dot(a)}
        claim = Relation(shape.piece, shape.operator, shape.bound)
        return [self._put(swapped(part, dots), choice) for part in (claim, *shape.domain)]

    def _seems(self, shape: Shape, choice: Choice) -> bool:
        claim, *domain = self._general(shape, choice)
        names = _parameters(self.functions[origin(shape.piece)[0]])
        for values in itertools.islice(itertools.product(_TRIED_AT, repeat=len(names)), 64):
            at = Evaluation(Context(), {}, {Quantity(n.name): it for n, it in zip(names, values, strict=True)})
            if all(at.truth(b) is Truth.TRUE for b in domain) and at.truth(claim) in (Truth.FALSE, Truth.UNDEFINED):
                return False
        return True

    def _adjusted(self, choice: Choice) -> tuple[Point, Sides | None] | None:
        """With each curve scaled and shifted, so that it can meet what is assumed of its values."""
        scales = {name: next(self._names) for name in choice}
        moved = {name: next(self._names) + scales[name] * body for name, body in choice.items()}
        return self._tried(moved, [scale > 0 for scale in scales.values()])

    def _tried(self, choice: Choice, more: Sequence[Formula]) -> tuple[Point, Sides | None] | None:
        met = self._with(choice, *more).answer(Question.WHERE_DEFINED, CHEAP)
        if not isinstance(met, Met):
            return None
        pairs = ((met.point.terms[unknown], it) for unknown, it in met.point.values.items())
        values = {name: term(it) for name, it in pairs if isinstance(name, Var) and isinstance(it, Fraction)}
        for shape in self.shapes:
            claim, *domain = (substitute(part, values) for part in self._general(shape, choice))
            within = Context(assumptions=tuple(Assumption(str(bound), bound) for bound in domain))
            if not isinstance(Trial(claim, within, self.trial.deadline).answer(Question.WHOLE, MODERATE), Shown):
                return None
        return self._shown({name: substitute(body, values) for name, body in choice.items()}, met)

    def _shown(self, choice: Choice, met: Met) -> tuple[Point, Sides | None]:
        written = set(walk(self.trial.claim, *(found.formula for found in self.trial.context.assumptions)))
        terms = {u: name for u, name in met.point.terms.items() if not isinstance(name, Var) or name in written}
        functions = tuple(Relation(self.functions[name], "=", body) for name, body in choice.items())
        point = Point(met.point.sizes, {unknown: met.point.values[unknown] for unknown in terms}, terms, functions)
        sides = met.evaluation.sides(self._put(self.trial.claim, choice))
        is_whole = sides is not None and isinstance(self.trial.claim, Relation)
        return point, replace(cast(Sides, sides), relation=self.trial.claim) if is_whole else sides


def _parameters(function: Opaque) -> tuple[Var, ...]:
    return cast("tuple[Var, ...]", function.arguments)
