"""Points in general position at which some premises hold. They show cheaply which premises a claim needs.

An equation is met by solving it for one unknown, and putting the solution for that unknown in all that comes later.
What cannot be solved so is left to `repair.points`.
A claim that holds at these points has only earned a try at proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations, islice
from typing import TypeVar, cast

from symvet.argument.arrays import Layout, name_of, sized, solutions, symmetric_letter
from symvet.argument.curves import Curves, has_nesting, out_of_reach
from symvet.argument.names import is_equation, is_rational, occurrences, pieces
from symvet.argument.solving import is_exact, solved_for
from symvet.argument.substitution import Pattern, Replacement, apart, definer, is_closed, is_replaceable, named, pattern
from symvet.document.binding import unfolded
from symvet.document.densities import has_labels
from symvet.document.derivatives import is_derivative
from symvet.document.errors import InputError
from symvet.document.events import Outcome, Probability, Run
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction, conjuncts
from symvet.document.integrals import integrated
from symvet.document.matrices import has_matrices, is_letter, is_matrix
from symvet.document.moments import Moment, has_moments
from symvet.document.recurrences import extends, is_endless, within_reach
from symvet.document.spans import is_whole
from symvet.document.structure import Assumption, Context
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Definition,
    Element,
    Neg,
    Opaque,
    Pow,
    Term,
    Use,
    Var,
    bare,
    term,
    unsigned,
)
from symvet.document.tree import N, Node, walk
from symvet.document.unknowns import Image
from symvet.evaluate import Evaluation, Truth, images, unknowns
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.grids import entries
from symvet.evaluate.interpreter import Interpreter
from symvet.repair.effort import Budget, Spent
from symvet.repair.points import Points, Sample, Values
from symvet.repair.screen import fits_a_point, is_identity
from symvet.results.evidence import Point, Sides
from symvet.theories.derivatives.rules import NoRule, expanded

FAILURES = (Undefined, Unsure, InputError, RecursionError)
T = TypeVar("T")
_FOR_AN_IDENTITY, _FOR_AN_INEQUALITY, _MOST_DRAWN = 3, 8, 10
_MOST_SOLVED_FOR = 5
_OPERATIONS = 8_000  # for one formula at one point
_FOR_VARIANTS, _FOR_A_VARIANT = 7_000, 3
_FOR_MATRICES = 4  # times as many
_MOST_FITTED = 250  # variants of a line with matrices
_LONG = 120  # distinct parts, with which it gets half as many
_PATIENCE = 2
_MOST_KNOWN = 5_000  # values that a point keeps
_BUDGET = Budget(0, is_rough=True)  # filled for each formula


class _Cloud:
    """The points for one context, with what has been worked out at each."""

    def __init__(self, context: Context, covered: frozenset[Node], layout: Layout | None) -> None:
        mentions = (Relation(name, "=", name) for name in sorted(covered, key=str) if isinstance(name, Term))
        self.context, self._found = context, list[tuple[Sample, Interpreter]]()
        self._points = Points(context, Logic("and", tuple(mentions)), None, _PATIENCE, is_rough=True)
        self._layout = layout
        if layout:
            self._points.preferred = layout.sizes

    def __iter__(self) -> Iterator[tuple[Sample, Interpreter]]:
        for at, sample in enumerate(self._points.first(_MOST_DRAWN, Budget(0))):
            if at == len(self._found) or len(self._found[at][1].top.known) > _MOST_KNOWN:
                sample = self._layout.sample(sample) if self._layout else sample
                self._found[at : at + 1] = [(sample, _BUDGET.interpreter(self.context, sample.sizes, sample.values))]
            _BUDGET.left = _OPERATIONS * (_FOR_MATRICES if self._layout else 1)
            yield self._found[at]
        if self._layout and self._layout.symmetric and self.context.assumptions:
            yield from self._averaged(self._layout)

    def _averaged(self, layout: Layout) -> Iterator[tuple[Sample, Interpreter]]:
        """A large diagonal may break a condition that the entries were chosen to meet, so these stay near them."""
        for drawn in self._points.first(_MOST_DRAWN, Budget(0)):
            sample, is_met = layout.averaged(drawn), False
            point = _BUDGET.interpreter(self.context, sample.sizes, sample.values)
            _BUDGET.left = _OPERATIONS * _FOR_MATRICES
            with suppress(*FAILURES):
                is_met = all(point.holds(found.formula, point.top) for found in self.context.assumptions)
            if is_met:
                yield sample, point


@lru_cache(maxsize=256)
def _cloud(context: Context, covered: frozenset[Node], layout: Layout | None) -> _Cloud:
    return _Cloud(context, covered, layout)


@lru_cache(maxsize=16_384)
def _covered(root: Node) -> frozenset[Node]:
    """The sizes and probabilities, for which a point must be made beforehand."""
    if isinstance(root, Var):
        return frozenset([root] if root.kind in ("size", "integer") else ())
    below = frozenset[Node]().union(*map(_covered, root.children))
    if isinstance(root, Outcome | Run) and not root.free_symbols - below:
        return below | {Probability(Outcome(root.name, root.index) if isinstance(root, Outcome) else root)}
    return below


@lru_cache(maxsize=65_536)
def _binders(root: Node) -> frozenset[Node]:
    return frozenset([root] if isinstance(root, Bind) else ()).union(*map(_binders, root.children))


def _worked_out(root: N) -> N:
    try:
        found: N = expanded(root)
    except NoRule:
        return root
    return found


def _raw(root: N, is_premise: bool) -> N:
    if not has_moments(root):
        return root
    from symvet.argument.moments import in_raw_moments

    return _worked_out(in_raw_moments(root, is_premise))


def _listed(written: Formula) -> Replacement | None:
    """In y = (y_1, ..., y_n) the list is solved for, so that the members may still be taken from y."""
    found = definer(written)
    if found is None or not isinstance(found.name, Var):
        return None
    piece = named(found.value)
    is_list = isinstance(piece, Opaque) and "dots" in piece.latex and is_closed(piece)
    return Replacement(piece, found.name) if is_list else None


def _has_branches(node: Node) -> bool:
    return isinstance(node, Apply) and node.function in ("sqrt", "abs")


def _off_poles(root: Node) -> Iterator[Formula]:
    """That the arguments of gamma and beta functions are positive, at each index of the sums around them."""
    if isinstance(root, Apply) and root.function in ("Gamma", "Beta", "factorial"):
        yield from (Relation(argument, ">", term(-(root.function == "factorial"))) for argument in root.arguments)
    if not isinstance(root, Bind):
        yield from (bound for child in root.children * (not isinstance(root, Use)) for bound in _off_poles(child))
    elif root.is_finite and [index.kind for index in root.indices] == ["index"]:
        yield from (ForAll(root.indices[0], root.first, root.last, bound) for bound in _off_poles(root.body))


def _sign(point: Interpreter, written: Term) -> int:
    """That of a matrix is the sign of its first entry that is not 0."""
    return next(filter(None, map(point.arithmetic.sign, entries(point.any_value(written, point.top)))), 0)


def _digits(point: Interpreter, written: Term) -> str:
    return f"{float(point.arithmetic.ball(entries(point.any_value(written, point.top))[-1]).mid()):.10g}"


@dataclass(frozen=True)
class Sketch:
    """The premises are those of `context`, in which the names in `solved` no longer stand, and the `equations`.

    The matrices that are named in `mirrored` are symmetric at its points. The solutions of the equations that are
    `guessed` only seem to meet them.
    """

    context: Context
    solved: tuple[Replacement | Curves, ...] = ()
    equations: tuple[Formula, ...] = ()
    mirrored: frozenset[str] = frozenset()
    guessed: tuple[Formula, ...] = ()

    @staticmethod
    def of(context: Context) -> Sketch:
        sketch = Sketch(replace(context, assumptions=()))
        parts = (part for found in context.assumptions for part in conjuncts(found.formula))
        for part in sorted(parts, key=has_moments):  # a random variable is solved for before its moments are
            sketch = sketch._curving(part)
            written = sketch.written(part, is_premise=True)
            if mirroring := sketch._mirroring(written):
                sketch = mirroring
                continue
            solution = _listed(written) or definer(written)
            is_plain = solution is not None and isinstance(solution.name, Var | Opaque | Moment)
            sketch = sketch._solving(written, solution) if solution and is_plain else sketch._keeping(written)
        return sketch

    def defining(self, claim: Formula) -> Sketch:
        """With the conditions that its logs, roots and powers need, if `claim` is defined at none of the points."""
        self = self._curving(claim)
        if self.holds(claim) is not None:
            return self
        sketch = self
        for node in walk(self.written(claim)):
            is_curved = isinstance(node, Apply) and node.function in ("log", "sqrt")
            if (is_curved or (isinstance(node, Pow) and not is_whole(unsigned(bare(node.exponent))))) and is_closed(
                node
            ):
                sketch = sketch._keeping(Relation(term(node.children[0]), ">", term(0)))
        for bound in dict.fromkeys(_off_poles(self.written(claim))):
            sketch = sketch._keeping(bound)
        return sketch if sketch.holds(claim) is not None else self

    def written(self, root: N, is_premise: bool = False) -> N:
        """`root` in the unknowns that are left."""
        if any(is_derivative(node) and pieces(node) for node in _binders(root)):
            root = _worked_out(root)  # the slopes of its functions are unknowns too
        if not has_labels(root):
            return self._put_in(root, is_premise)
        from symvet.theories.densities.lemmas import joined, summed

        root = self._put_in(joined(root, is_premise), is_premise)
        reduced: N = summed(root)
        return root if reduced == root else self._put_in(reduced, is_premise)

    def _put_in(self, root: N, is_premise: bool) -> N:
        root = apart(root) if self.solved else root
        for solution in self.solved:
            if isinstance(solution, Replacement) and isinstance(solution.name, Moment | Opaque):
                root = _raw(root, is_premise)
            root = solution(root)
        return _raw(root, is_premise)

    def _curving(self, formula: Formula) -> Sketch:
        """With a concrete function for each unknown one that `formula` integrates."""
        if not (integrated(formula) and (functions := integrated(self.written(formula)))):
            return self
        curves = Curves(functions, has_nesting(formula))
        kept = tuple(Assumption("", curves(found.formula)) for found in self.context.assumptions)
        return replace(self, context=replace(self.context, assumptions=kept), solved=(*self.solved, curves))

    def _mirroring(self, written: Formula) -> Sketch | None:
        """If `written` says that a letter is symmetric."""
        if not has_matrices(written) or (letter := symmetric_letter(written)) is None:
            return None
        return replace(self, equations=(*self.equations, written), mirrored=self.mirrored | {name_of(letter)})

    def _sized(self, written: N) -> tuple[Sketch, N] | None:
        """Both with the sizes that their matrices must share. None if they do not fit."""
        kept = [found.formula for found in self.context.assumptions]
        if not has_matrices(written, *kept):
            return self, written
        if (found := sized(written, *kept)) is None:
            return None
        assumptions = tuple(Assumption("", cast(Formula, part)) for part in found[1:])
        return replace(self, context=replace(self.context, assumptions=assumptions)), cast(N, found[0])

    def _keeping(self, written: Formula) -> Sketch:
        kept = (*self.context.assumptions, Assumption("", written))
        return replace(self, context=replace(self.context, assumptions=kept))

    def _solving(self, written: Formula, solution: Replacement) -> Sketch:
        value = apart(solution.value)  # it is named, so that what goes through a tree path by path stops there
        solution = Replacement(apart(solution.name), Use(Definition("", (), value)) if value.children else value)
        return self._replacing(written, solution)

    def _replacing(self, written: Formula, solution: Replacement) -> Sketch:
        kept = tuple(Assumption("", solution(apart(found.formula))) for found in self.context.assumptions)
        solved, equations = (*self.solved, solution), (*self.equations, written)
        return replace(self, context=replace(self.context, assumptions=kept), solved=solved, equations=equations)

    def keeping(self, line: Formula) -> Sketch:
        """With `line` as a condition, which each point meets by moving its unknowns."""
        return self._keeping(self.written(line, is_premise=True))

    def fixing(self, size: Term, value: Term) -> Sketch:
        """With `value` for a size, which no point would choose."""
        return self._replacing(Relation(size, "=", value), Replacement(size, value))

    def points(self, written: Node) -> Iterator[tuple[Sample, Interpreter]]:
        """`written` must have been `_sized` to be evaluated there, if it has matrices."""
        context = within_reach(written, self.context)
        formulas = [written, *(found.formula for found in context.assumptions)]
        layout = Layout.of(formulas, self.mirrored) if has_matrices(*formulas) else None
        if fits_a_point(context, formulas):
            yield from _cloud(context, frozenset[Node]().union(*map(_covered, formulas)), layout)

    def truths(self, claim: Formula) -> Iterator[bool]:
        """At each point where it is defined. Sides that are too close to call count as equal."""
        written = self.written(claim)
        wanted = _FOR_AN_IDENTITY if is_identity(claim) else _FOR_AN_INEQUALITY
        found = self._each(written, lambda point, own: point.holds(own, point.top) is not False)
        return islice(found, wanted)

    def _each(self, written: N, work: Callable[[Interpreter, N], T]) -> Iterator[T]:
        """At each point where it can be done. What is too much work at one point is so at all."""
        if (fit := self._sized(written)) is None:
            return
        with suppress(Spent):
            for _, point in fit[0].points(fit[1]):
                with suppress(*FAILURES):
                    yield work(point, fit[1])

    def holds(self, claim: Formula) -> bool | None:
        """None if there is no point to try it at."""
        found = None
        for found in self.truths(claim):
            if not found:
                break
        return found

    def probe(self, claim: Formula) -> Callable[[Formula], bool]:
        """Tries variants of `claim` at one point where it fails, until it raises `Spent`."""
        written, budget = self.written(claim), Budget(_FOR_VARIANTS, is_rough=True)
        for_moments = has_moments(claim) * written.extent[1] // 3  # each variant is written in raw moments again

        is_long = sum(1 for _ in walk(written)) > _LONG

        def fits(variant: Formula) -> bool:
            budget.spend(_FOR_VARIANTS // _MOST_FITTED * (1 + is_long) + for_moments)
            return next(self.truths(variant), False)

        if has_matrices(written):  # each variant has sizes of its own
            return fits

        def passes(point: Interpreter, variant: Formula) -> bool:
            with suppress(*FAILURES):
                budget.spend(_FOR_A_VARIANT * (1 + len(self.solved)) + for_moments)
                return point.holds(self.written(variant), point.top) is not False
            return False

        for sample, point in self.points(written):
            with suppress(*FAILURES, Spent):
                if point.holds(written, point.top) is False:
                    return partial(passes, budget.interpreter(self.context, sample.sizes, sample.values))
        return lambda variant: not is_equation(claim)  # an inequality may fail only where no point fell

    def signs(self, term: Term) -> set[int]:
        """The signs that `term` is seen to take."""
        found = set()
        for sign in self._signs(term):
            found.add(sign)
            if len(found) > 1:
                break
        return found

    def _signs(self, term: Term) -> Iterator[int]:
        return islice(self._each(self.written(term), _sign), _FOR_AN_INEQUALITY)

    def varies(self, term: Term) -> bool:
        return len(set(islice(self._each(self.written(term), _digits), _FOR_AN_IDENTITY))) > 1

    def adding(self, premise: Formula, beside: Formula) -> Sketch | None:
        """None if no point was found with it. Members of a family that `beside` sums over are not solved for."""
        sketch: Sketch | None = self
        for part in conjuncts(_worked_out(premise) if _binders(premise) else premise):
            sketch = sketch and sketch._curving(part)._adding(part, beside)
        is_foreign = (
            sketch
            and sketch.mirrored == self.mirrored
            and has_matrices(premise)
            and sketch._sized(sketch.written(beside)) is None
        )
        return self if is_foreign else sketch  # its letters are other matrices than those of `beside`

    def _adding(self, part: Formula, beside: Formula) -> Sketch | None:
        written = self.written(part, is_premise=True)
        if mirroring := self._mirroring(written):
            return mirroring
        if is_endless(part):
            kept = self._keeping(written)
            return kept if next(kept.points(self.written(beside)), None) else None
        seen = self.holds(part) if is_equation(part) else False
        if seen and isinstance(part, Relation) and any(map(_has_branches, walk(part))) and not has_matrices(part):
            seen = self.signs(Add((part.left, Neg(part.right)))) <= {0}  # a few points may all lie on one branch
        if seen is False and (members := pattern(written)):
            solved = self._replacing(written, Pattern(apart(members.name), apart(members.value)))
            if solved.holds(part):
                return solved
        if seen or (seen is None and not definer(written)):
            return self if seen else None
        for solution in self._solutions(written, self.written(beside)):
            solved = self._solving(written, solution)
            if has_matrices(written) and seen is False and solution == definer(written):
                return solved
            if solved._meets(part) and (definer(written) or not solved._is_zero(solution.value)):
                is_sure = any(map(is_matrix, written.children)) or is_exact(solution.name, written)
                return solved if is_sure else replace(solved, guessed=(*self.guessed, written))
        is_curved = pieces(written) or any(isinstance(node, Apply | Moment) for node in walk(written))
        if is_equation(part) and is_curved and not any(self.truths(part)):  # |x| = x holds on a whole region
            return None  # moving one unknown at a time seldom meets it
        kept = self._keeping(written)
        return kept if next(kept._each(written, lambda *_: True), False) else None

    def _meets(self, equation: Formula) -> bool:
        """One point shows whether a solution is right, unless roots or other functions give it branches."""
        is_plain = definer(equation) is not None or is_rational(equation)
        return next(self.truths(equation), False) if is_plain else bool(self.holds(equation))

    def _is_zero(self, term: Term) -> bool:
        signs = self._signs(term)
        return next(signs, 1) == 0 and not any(signs)

    def _solutions(self, written: Formula, beside: Formula) -> Iterator[Replacement]:
        if not isinstance(written, Relation) or written.operator != "=":
            return
        around = list(walk(written, beside, *(found.formula for found in self.context.assumptions)))
        summed = {n.family for n in around if isinstance(n, Element) and not is_replaceable(n)}
        lone = definer(written)
        if lone and getattr(lone.name, "family", None) not in summed:
            yield lone
        if has_matrices(written) and any(map(is_matrix, written.children)):
            found = solutions(written, occurrences(written))
            yield from (Replacement(name, value) for name, value in found if is_replaceable(name))
            return
        members = [n for n in walk(written) if isinstance(n, Element) and n.family not in summed]
        counts, inside = occurrences(written), set(walk(*(a for piece in pieces(written) for a in piece.arguments)))
        inside |= set(walk(*(part for n in walk(written) if isinstance(n, Moment) for part in n.children)))
        inside |= out_of_reach(written, self.equations) | {n.children[0] for n in walk(written) if is_letter(n)}
        names = [n for n in (*counts, *members) if isinstance(n, Term) and is_replaceable(n) and n not in inside]
        curved = set(walk(*(n for n in walk(written) if isinstance(n, Apply | Pow))))
        ranked = sorted(names, key=lambda name: (name in curved, not isinstance(name, Opaque | Moment), counts[name]))
        yield from (Replacement(name, solved_for(name, written)) for name in ranked[:_MOST_SOLVED_FOR])

    def counterexample(self, claim: Formula, *lines: Formula) -> tuple[Point, Sides | None] | None:
        """A point, in the unknowns that are left, at which the evaluator finds `claim` false.

        It must find the conditions and the `guessed` equations true. The other equations hold by the way they were
        solved, and `lines` have been seen to hold, so of those it need only find that none fails.
        """
        parts = (part for line in lines for part in conjuncts(line) if not (is_endless(part) or has_matrices(part)))
        written, *equations = map(self.written, (claim, *dict.fromkeys((*self.equations, *parts))))
        equations += list(self._single_valued(written, *equations))
        subject = Logic("and", (written, conjunction(map(self.written, self.guessed)), *equations))
        if has_moments(subject, *self.equations, *(found.formula for found in self.context.assumptions)):
            return None  # its moments may be those of no distribution
        if (fit := self._sized(subject)) is None:
            return None
        self, subject, (written, guessed, *equations) = *fit, fit[1].parts
        if not extends([found.formula for found in self.context.assumptions], written):
            return None
        self = replace(self, context=within_reach(written, self.context))
        formulas = subject, *(found.formula for found in self.context.assumptions)
        closed = [piece for piece in reversed(pieces(*formulas)) if is_closed(piece)]
        for sample, point in self.points(subject):
            with suppress(*FAILURES, Spent):
                drawn = [(piece, sample.values[point.image(piece, point.top)]) for piece in closed]
                known = {u: sample.values[u] for u in unknowns(conjunction(formulas), self.context, sample.sizes)}
                table = images(Logic("and", ()), replace(self.context, assumptions=()), sample.sizes, known, drawn)
                values = Values(dict([*table.items(), *sample.values.items()]), sample.values.seed)
                evaluation = Evaluation(self.context, sample.sizes, values)
                is_false = evaluation.truth(written) is Truth.FALSE and evaluation.admissible()
                met = (evaluation.truth(equation) in (Truth.TRUE, Truth.UNKNOWN) for equation in equations)
                if is_false and evaluation.truth(guessed) is Truth.TRUE and all(met):
                    terms = unknowns(written, self.context, sample.sizes)
                    terms |= {u: u.piece for u in values.read if isinstance(u, Image)}
                    sides = evaluation.sides(written)
                    sides = replace(sides, relation=claim) if sides and isinstance(claim, Relation) else sides
                    return Point(sample.sizes, {u: values[u] for u in terms}, terms), sides
        return None

    def _single_valued(self, *roots: Node) -> Iterator[Formula]:
        """That a function which was solved for at some arguments is taken at no equal ones, or has its value there."""
        solved = [own for own in self.solved if type(own) is Replacement and isinstance(own.name, Opaque)]
        calls = [(own.name.rebuilt(*map(self.written, own.name.children)), self.written(own.value)) for own in solved]
        calls += ((piece, piece) for piece in pieces(*roots) if is_closed(piece))
        for (one, value), (other, theirs) in combinations(calls, 2):
            is_same = len(one.children) == len(other.children) and one.rebuilt(*other.children) == other
            apart = [(a, b) for a, b in zip(one.children, other.children, strict=False) if unfolded(a) != unfolded(b)]
            if is_same and value not in (one, theirs) and not any(is_matrix(own) for pair in apart for own in pair):
                yield Logic("or", (*(Relation(term(a), "!=", term(b)) for a, b in apart), Relation(value, "=", theirs)))
