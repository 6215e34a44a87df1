"""Where a claim holds as one or two parameters vary.

Each axis gets a variable of its own and an equation, and each fixed parameter an equation. Under these, the claim's
exact condition is written in the axes alone, and its factors are the boundaries.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import sympy

from symvet.check.written import OPERATORS
from symvet.document.convert import to_sympy
from symvet.document.errors import InputError
from symvet.document.events import Complement, Probability
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction, conjuncts, formula
from symvet.document.steps import Step
from symvet.document.structure import Axis, Context, Plot
from symvet.document.terms import Apply, Bind, Definition, Element, Term, Use, Var, bare, term
from symvet.document.tree import N, Node, walk
from symvet.document.validate import validate
from symvet.evaluate import Evaluation, Truth
from symvet.explore.algebra import plane
from symvet.explore.equivalence import ALWAYS, NEVER, equivalence, provisos, relations, signed_sides
from symvet.explore.inquiry import Inquiry, assuming, is_proved
from symvet.explore.proposals import orders
from symvet.kernel.numbers import Real
from symvet.results.exploration import Boundary, Equivalence, Range, Region
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.search.roots import real_roots
from symvet.tidy.comparisons import ONE, ZERO, compared, negative, opened, replaced
from symvet.tidy.vocabulary import complement, lowering

_HIGHEST_DEGREE = 60  # of a polynomial whose roots are given exactly
_LARGEST_END = 10**12


class _Tied(InputError):
    """The assumptions leave only a curve of the plane, or a point of the line."""


class _Unwritten(Exception):
    """The search did not bring the claim into the axes alone."""


def region(
    inquiry: Inquiry, statement: Formula, context: Context, definitions: Sequence[Definition], plot: Plot
) -> Region:
    """A proved sign law or equivalence holds everywhere, so its map shows where its left side is positive or true."""
    claim = statement if plot.claim is None else plot.claim
    _validate(claim, context, plot)
    sides = [side for relation in relations(claim)[:1] for side in signed_sides(relation)]
    inquiry.tell("the claim")
    is_equivalence = isinstance(claim, Logic) and claim.connective == "iff"
    if plot.claim is None and (is_equivalence or len(sides) == 2) and is_proved(inquiry.check(claim, context)):
        claim = formula(claim.children[0]) if is_equivalence else compared(sides[0], ">")
    fixed = {bare(name): term(_rational(value)) for name, value in plot.fixed}
    sizes = {name: value for name, value in fixed.items() if isinstance(name, Var) and name.kind == "size"}
    for size, value in sizes.items():
        if _rational(value).denominator != 1:
            raise InputError(f"{size} is a whole number, so it cannot be {value}")
    claim = replaced(claim, sizes)  # so that sums and products are written out
    needed = provisos(inquiry, claim, _fixing(context, fixed))
    context = assuming(context, *needed)
    consistent = inquiry.check(ALWAYS, _fixing(context, fixed))
    if consistent.verdict == Verdict.VACUOUS:
        return Region("", consistent.step.context, consistent, False, claim, claim)
    simple = [d for d in definitions if not any(isinstance(node, Use) for node in walk(d.body))]
    axes = plot.axes or _likely_axes(inquiry, claim, _fixing(context, fixed), simple)
    for count in (len(axes), 1):
        mapping = _Map(inquiry, claim, context, tuple(replace(a, term=bare(a.term)) for a in axes[:count]), fixed)
        try:
            drawn = mapping.drawn(mapping.exact(simple), plot.logarithmic)
            break
        except _Unwritten as cause:
            step = Step("claim", "", claim, context, plot.place, is_statement=True)
            return Region("", context, Result(step, Verdict.UNDECIDED, reason=str(cause)), False, claim, claim)
        except _Tied:
            if plot.axes or count == 1:
                raise
    chosen = tuple(name for name in mapping.fixed if name not in fixed)
    return replace(drawn, chosen=chosen, provisos=needed, caption=plot.caption)


def _validate(claim: Formula, context: Context, plot: Plot) -> None:
    names = [*(bare(axis.term) for axis in plot.axes), *(bare(name) for name, _ in plot.fixed)]
    validate(Step("claim", "", conjunction([claim, *(Relation(n, "=", ZERO) for n in names)]), context, plot.place))
    known = set(walk(claim, *(assumption.formula for assumption in context.assumptions)))
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{name} is given twice, as an axis or as a fixed value")
        strangers = [n for n in walk(name) if isinstance(n, Var) and n.kind == "real" and n not in known]
        if strangers or not any(_parameters(name)):
            raise InputError(f"{next(iter(strangers), name)} is not a parameter of the claim or of its assumptions")
    if len(plot.axes) > 2:
        raise InputError(f"a map has one or two axes, not {len(plot.axes)}")
    if sizes := [axis.term for axis in plot.axes if isinstance(axis.term, Var) and axis.term.kind == "size"]:
        raise InputError(f"{sizes[0]} is a whole number, and an axis must be a real one")
    if any(isinstance(node, ForAll) or (isinstance(node, Relation) and node.operator == "~=") for node in walk(claim)):
        raise InputError("a claim with `for` or ~= has no map")


def _rational(constant: Term) -> Fraction:
    value = None if any(_parameters(constant, ())) else Evaluation(Context(), {}, {}).value(constant)
    if not isinstance(value, Fraction):
        raise InputError(f"{constant} is not a rational number, such as 3/4 or 0.75")
    return value


def _fixing(context: Context, values: dict[Term, Term]) -> Context:
    return assuming(context, *(Relation(name, "=", value) for name, value in values.items()))


def _parameters(node: Node, axes: Sequence[Term] = ()) -> Iterator[Term]:
    """The unknowns and names in `node`, as often as they occur. A name that depends on one of `axes` is opened."""
    match node:
        case _ if node in axes:
            return
        case Use(Definition(_, (), body)) if not set(axes).isdisjoint(walk(body)):
            yield from _parameters(body, axes)
        case Probability(Complement()):
            yield from _parameters(complement(node), axes)
        case Var() | Element() | Probability() | Bind() | Use():
            yield node
        case _:
            for child in node.children:
                yield from _parameters(child, axes)


def _likely_axes(inquiry: Inquiry, claim: Formula, context: Context, definitions: Sequence[Definition]) -> list[Axis]:
    """The two parameters that the exact condition mentions most."""
    found = equivalence(inquiry, claim, context, definitions).condition
    counts = Counter(_parameters(found)) or Counter(_parameters(claim))
    axes = [Axis(name) for name, _ in counts.most_common() if getattr(name, "kind", "") != "size"][:2]
    if not axes:
        raise InputError("the claim has no parameter to vary")
    return axes


class _Map:
    def __init__(
        self, inquiry: Inquiry, claim: Formula, context: Context, axes: tuple[Axis, ...], fixed: dict[Term, Term]
    ) -> None:
        self.inquiry, self.claim, self.given, self.axes, self.fixed = inquiry, claim, context, axes, dict(fixed)
        self.aliases: dict[Term, Term] = {
            axis.term: axis.term if isinstance(axis.term, Var) else Var(inquiry.coinage.name(f"axis_{at}", axis.term))
            for at, axis in enumerate(axes, 1)
        }
        self.keep = list(self.aliases.values())

    @property
    def context(self) -> Context:
        named = {alias: name for name, alias in self.aliases.items() if alias != name}
        return _fixing(_fixing(self.given, self.fixed), named)

    def inner(self, node: N) -> N:
        """`node` in the axes' own variables, with the fixed values put in."""
        values = self.fixed | self.aliases
        complements = {
            complement(name): term(1) - value for name, value in values.items() if isinstance(name, Probability)
        }
        return replaced(node, {**complements, **values})

    def outer(self, node: N) -> N:
        return replaced(node, {alias: name for name, alias in self.aliases.items()})

    def _left(self, exact: Equivalence) -> list[Term]:
        terms = (exact.condition, *(law.sign_of for law in exact.laws))
        return list(dict.fromkeys(name for part in terms for name in _parameters(self.inner(part), self.keep)))

    def exact(self, definitions: Sequence[Definition]) -> Equivalence:
        """Fixes whatever else the condition, or an inequality on an axis, depends on."""
        inquiry = self.inquiry
        if (clash := inquiry.check(ALWAYS, self.context)).verdict == Verdict.VACUOUS:
            raise InputError(f"an axis is undefined wherever these hold: {'; '.join(clash.uses)}")
        apart = [d for d in definitions if self.aliases.keys().isdisjoint(walk(Use(d)))]
        for names in (apart, None, None, None):
            with inquiry.sharing(0.7):
                exact = equivalence(inquiry, self.claim, self.context, names, self.keep)
            left = list(dict.fromkeys([*self._left(exact), *(self._entangled() if names is not None else ())]))
            is_final = not any(isinstance(node, Use) for law in exact.laws for node in walk(law.sign_of))
            if not left and is_final:
                return exact
            if not is_proved(exact.result):
                break
            if varying := [name for name in left if not set(self.keep).isdisjoint(walk(name))]:
                raise _Unwritten(f"{self.outer(varying[0])} varies with an axis: give its length with --fix")
            self.fixed |= self._chosen(left)
        shown = " and ".join(map(str, self.aliases))
        advice = f": fix {', '.join(map(str, left))}, or try other axes" if left and not inquiry.ran_out else ""
        raise _Unwritten(f"no condition in {shown} alone was found and proved{advice}")

    def _entangled(self) -> Iterator[Term]:
        """The unknowns that an assumed inequality compares with an axis."""
        for assumption in self.given.assumptions:
            for relation in relations(self.inner(assumption.formula)):
                if relation.operator not in ("=", "!=") and not set(self.keep).isdisjoint(walk(relation)):
                    yield from _parameters(relation, self.keep)

    def _chosen(self, names: Sequence[Term]) -> dict[Term, Term]:
        if not names:
            return {}
        context = _fixing(self.given, self.fixed)
        found = lowering(names, context, self.inquiry.until(), order=next(orders([self.claim], context)))
        values = found and self.inquiry.call(plane.plain_values, found.problem, found.nodes)
        if not values:
            raise _Unwritten(f"no values were found for {', '.join(map(str, names))}: give them with --fix")
        sizes = {name: term(name.least + 2) for name in names if isinstance(name, Var) and name.kind == "size"}
        return {name: term(value) for name, value in zip(names, values, strict=True)} | sizes

    def _domain(self) -> list[Formula]:
        """What the assumptions were proved to require of the axes: plain bounds, and whatever goes beyond those."""
        context, inquiry = self.context, self.inquiry

        def first_proved(choices: Sequence[Formula]) -> Formula | None:
            easy = (part for part in choices if inquiry.is_easy(part, context))
            return next((part for part in easy if is_proved(inquiry.check(part, context, guess=True))), None)

        ends: list[Sequence[Formula]] = []
        for name, x in self.aliases.items():
            skip = 2 if isinstance(opened(name), Probability) else 0
            ends += [x > ONE, x >= ONE, x > ZERO, x >= ZERO][skip:], [x < ZERO, x <= ZERO, x < ONE, x <= ONE][skip:]
        domain = [bound for bound in inquiry.map("the domain", first_proved, ends) if bound is not None]
        found = lowering(self.keep, context, inquiry.until(), order=next(orders([self.claim], context)))
        further: list[Formula] = []
        if found is not None:
            required = inquiry.call(plane.domain, replace(found.problem, kept=frozenset(found.nodes))) or ()
            further += (Relation(self.inner(found.term(form)), OPERATORS[signs], ZERO) for form, signs in required)
        stated = (part for given in self.given.assumptions for part in conjuncts(self.inner(given.formula)))
        further += (part for part in stated if _is_drawable(part))
        if len(self.keep) == 2 and context.network is None:  # events that exclude or include one another
            x, y = self.keep
            further += (x + y <= ONE, x <= y, y <= x)
        for part in further:
            plain = assuming(Context(), *domain)
            is_new = not any(_parameters(part, self.keep)) and not inquiry.is_easy(part, plain)
            if is_new and first_proved([part]) is not None:
                if isinstance(part, Relation) and part.operator == "=":
                    tie = self.outer(compared(part.left, "="))
                    raise _Tied(f"the axes cannot vary freely, since {tie}: take other axes, or --drop an assumption")
                exact = equivalence(inquiry, part, plain, None)
                simplest = exact.condition if is_proved(exact.result) else part
                domain += [simplest] if simplest != ALWAYS else []
        return domain

    def drawn(self, exact: Equivalence, logarithmic: bool) -> Region:
        inquiry, condition = self.inquiry, self.inner(exact.condition)
        domain = self._domain()
        factors: list[Term] = []
        for factor in (_crossing(self.inner(kept.term)) for law in exact.laws for kept in law.kept):
            factors += [factor] if factor not in factors and negative(factor) not in factors else []

        def boundary(factor: Term) -> Boundary | None:
            on_it = assuming(Context(), *domain, compared(factor, "="))
            sides = {True: condition, False: Logic("not", (condition,))}
            holds = {side for side, part in sides.items() if inquiry.is_easy(part, on_it)}
            holds = holds or {side for side, f in sides.items() if is_proved(inquiry.check(f, on_it, guess=True))}
            if len(holds) == 2:  # the set is empty
                return None
            roots = _roots(factor) if len(self.axes) == 1 else ()
            is_outside = inquiry.is_easy(compared(factor, "!="), self.context)
            on_all = False if is_outside else next(iter(holds), None)
            return Boundary(self.outer(factor), self.outer(compared(factor, "=")), on_all, roots, is_outside)

        is_constant = condition in (ALWAYS, NEVER)
        boundaries = list(filter(None, inquiry.map("boundaries", boundary, () if is_constant else factors)))
        roots = [root for found in boundaries for root in found.roots]
        bounds = [_bounds(alias, domain) for alias in self.keep]
        ranges = tuple(_range(axis, *ends, roots, logarithmic) for axis, ends in zip(self.axes, bounds, strict=True))
        inside = [
            replace(b, roots=tuple(r for r in b.roots if ranges[0].low <= _near(r) <= ranges[0].high))
            for b in boundaries
        ]
        stated = Logic("iff", (self.claim, self.outer(condition)))
        lemmas = [Logic("iff", (self.claim, exact.condition))] if is_proved(exact.result) else []
        result = inquiry.check(stated, self.context, lemmas=lemmas)
        has_curve = len(self.axes) == len(exact.laws) == 1 and not is_constant
        return Region(
            "",
            self.given,
            result,
            False,
            self.claim,
            self.outer(condition),
            axes=ranges,
            fixed=tuple(self.fixed.items()),
            domain=tuple(map(self.outer, domain)),
            boundaries=tuple(inside),
            height=self.outer(self.inner(exact.laws[0].sign_of)) if has_curve else None,
            logarithmic=logarithmic,
        )


def _is_drawable(part: Formula) -> bool:
    """Whether a formula marks out an area. An equation and its negation do not."""
    is_thin = isinstance(part, Relation) and part.operator in ("=", "!=")
    return not is_thin and not any(isinstance(n, ForAll) or getattr(n, "operator", "") == "~=" for n in walk(part))


def _crossing(factor: Term) -> Term:
    """A term with the same zeros, which passes through them."""
    inner = bare(factor)
    return _crossing(inner.arguments[0]) if isinstance(inner, Apply) and inner.function in ("abs", "sign") else factor


def _near(root: Real) -> Fraction:
    return root if isinstance(root, Fraction) else (root.low + root.high) / 2


def _roots(factor: Term) -> tuple[Real, ...]:
    """Those of an irreducible polynomial in one unknown, perhaps over a power of it."""
    polynomial = sympy.fraction(sympy.together(to_sympy(factor)))[0].as_poly()
    is_plain = polynomial is not None and polynomial.is_univariate and polynomial.gen.is_Symbol
    if (
        not is_plain
        or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
        or polynomial.degree() > _HIGHEST_DEGREE
    ):
        return ()
    return tuple(root for _, root in real_roots(map(int, reversed(polynomial.clear_denoms()[1].all_coeffs()))))


def _bounds(alias: Term, domain: Sequence[Formula]) -> tuple[Fraction | None, Fraction | None]:
    """The tightest among the relations that are linear in this axis alone."""
    lows: list[Fraction] = []
    highs: list[Fraction] = []
    for relation in domain:
        if isinstance(relation, Relation) and set(_parameters(relation)) == {alias}:
            match _roots(relation.left - relation.right):
                case (Fraction() as root,):
                    beyond = replaced(relation, {alias: term(root + 1)})
                    (lows if Evaluation(Context(), {}, {}).truth(beyond) is Truth.TRUE else highs).append(root)
    return max(lows, default=None), min(highs, default=None)


def _range(
    axis: Axis, least: Fraction | None, most: Fraction | None, roots: Sequence[Real], logarithmic: bool
) -> Range:
    """As given; or else between the bounds that the assumptions set, and where they set none, past every root."""
    if axis.ends:
        low, high = map(_rational, axis.ends)
    else:
        reach = Fraction(max((math.ceil(abs(_near(root)) * 3 / 2) for root in roots), default=0))
        width = Fraction(10 if logarithmic else 2 if least is None else 4)
        high = max(reach, width + (least or 0)) if most is None else most
        low = min(-reach, Fraction(-2), high - 4) if least is None else least
        low = high / 100 if logarithmic and low <= 0 else low
    if not -_LARGEST_END <= low < high <= _LARGEST_END or (high - low) * _LARGEST_END < max(-low, high, Fraction(1)):
        raise InputError(f'{axis.term} cannot be drawn from {low} to {high}: give a range such as "{axis.term} = 0..1"')
    if logarithmic and low <= 0:
        raise InputError(f"a logarithmic axis needs a positive range, and {axis.term} starts at {low}")
    return Range(axis.term, Fraction(low), Fraction(high))
