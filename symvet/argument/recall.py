"""A sketch whose answers the cache may have. Its points are drawn only for a question that was never asked before.

A sketch is known by how it was made: its context, and the formulas that were added in turn. So its key has all that
an answer depends on, and nothing of where the lines stand. Answers choose what is put to the prover, and prove nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

from symvet.argument import sketch as drawn
from symvet.argument.names import has_unknowns, pieces
from symvet.cache.digests import digest
from symvet.cache.store import in_use
from symvet.document.formulas import Formula
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Term
from symvet.document.tree import Node
from symvet.results.evidence import Point, Sides

T = TypeVar("T")


class Sketch:
    """What `make` gives for `arguments`, among which a sketch stands for its drawing."""

    def __init__(self, make: Callable[..., drawn.Sketch | None], *arguments: object) -> None:
        self._make, self._arguments = make, arguments

    @staticmethod
    def of(context: Context) -> Sketch:
        return Sketch(drawn.Sketch.of, context)

    @staticmethod
    def free(context: Context) -> Sketch:
        """With none of the assumptions."""
        return Sketch.of(replace(context, assumptions=()))

    def defining(self, claim: Formula) -> Sketch:
        return Sketch(drawn.Sketch.defining, self, claim)

    def keeping(self, line: Formula) -> Sketch:
        return Sketch(drawn.Sketch.keeping, self, line)

    def fixing(self, size: Term, value: Term) -> Sketch:
        return Sketch(drawn.Sketch.fixing, self, size, value)

    def adding(self, premise: Formula, beside: Formula) -> Sketch | None:
        """None if no point was found with `premise`, and this very sketch if that adds nothing."""
        wider = Sketch(drawn.Sketch.adding, self, premise, beside)
        cache = in_use.get()

        def effect() -> bool | None:
            return None if wider._made is None else wider._made is not self.drawing

        is_wider = cache.answer(digest(beside), wider.key, effect) if cache else effect()
        return None if is_wider is None else wider if is_wider else self

    @cached_property
    def _made(self) -> drawn.Sketch | None:
        return self._make(*map(_drawing, self._arguments))

    @property
    def drawing(self) -> drawn.Sketch:
        """A premise for which a point was found once, and is not now, is kept as a condition on the points."""
        if self._made is not None:
            return self._made
        narrower, premise, _ = map(_drawing, self._arguments)
        kept = (*narrower.context.assumptions, Assumption("", narrower.written(premise)))
        return cast(drawn.Sketch, replace(narrower, context=replace(narrower.context, assumptions=kept)))

    @cached_property
    def key(self) -> str:
        return digest(self._make, *map(_key, self._arguments))

    def ask(self, question: Callable[..., T], about: Node, *arguments: object) -> T:
        """`question(drawing, about, *arguments)`. It stands at the top of a module, and looks at nothing else."""

        def work() -> T:
            return question(self.drawing, about, *map(_drawing, arguments))

        cache = in_use.get()
        return cache.answer(digest(about), digest(question, self.key, *map(_key, arguments)), work) if cache else work()

    def holds(self, claim: Formula) -> bool | None:
        return self.ask(drawn.Sketch.holds, claim)

    def may_hold(self, claim: Formula) -> bool:
        """Whether it holds at any of the points."""
        return self.ask(_may_hold, claim)

    def signs(self, term: Term) -> frozenset[int]:
        return self.ask(_signs, term)

    def varies(self, term: Term) -> bool:
        return self.ask(drawn.Sketch.varies, term)

    def leaves_unknowns(self, root: Formula) -> bool:
        return self.ask(_leaves_unknowns, root)

    def leaves_pieces(self, root: Formula) -> bool:
        return self.ask(_leaves_pieces, root)

    def has_solved(self, claim: Formula) -> bool:
        """Whether some name has been solved for, on the way to `claim`."""
        return self.ask(_has_solved, claim)

    def guesses(self, line: Formula) -> int:
        """How many of its solutions only seem right, on the way to `line`."""
        return self.ask(_guesses, line)

    def is_bound(self, claim: Formula) -> bool:
        """Whether anything constrains the points for `claim`."""
        return self.ask(_is_bound, claim)

    def counterexample(self, claim: Formula, *lines: Formula) -> tuple[Point, Sides | None] | None:
        """A point is evidence, so it is always found and evaluated afresh. Only that there is none is remembered."""
        cache, question = in_use.get(), digest("no point", self.key, *lines)
        with suppress(KeyError):
            if cache and cache.recall(digest(claim), question):
                return None
        found = self.drawing.counterexample(claim, *lines)
        if cache and found is None:
            cache.keep(digest(claim), question, True)
        return found


def _drawing(argument: object) -> Any:
    return argument.drawing if isinstance(argument, Sketch) else argument


def _key(argument: object) -> object:
    return argument.key if isinstance(argument, Sketch) else argument


def _may_hold(sketch: drawn.Sketch, claim: Formula) -> bool:
    return any(sketch.truths(claim))


def _signs(sketch: drawn.Sketch, term: Term) -> frozenset[int]:
    return frozenset(sketch.signs(term))


def _leaves_unknowns(sketch: drawn.Sketch, root: Formula) -> bool:
    return has_unknowns(sketch.written(root))


def _leaves_pieces(sketch: drawn.Sketch, root: Formula) -> bool:
    return bool(pieces(sketch.written(root)))


def _has_solved(sketch: drawn.Sketch, _: Formula) -> bool:
    return bool(sketch.solved)


def _guesses(sketch: drawn.Sketch, _: Formula) -> int:
    return len(sketch.guessed)


def _is_bound(sketch: drawn.Sketch, _: Formula) -> bool:
    return bool(sketch.context.assumptions or sketch.solved)
