"""A step with moments as one in plain unknowns, each point of which stands for a distribution.

Moments are written in raw ones, which uses up what the words say of distributions and independence. Each that is left
becomes a mean over three outcomes, to which each subscript gives other chances. But low moments are simply
unknowns: a normal distribution has any means with a positive definite covariance matrix, and some distribution has any
E[X], E[X^2] and E[X^3] with a positive variance.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import cast

from symvet.argument.names import relation_in
from symvet.document.binding import depends, unfolded
from symvet.document.formulas import ForAll, Formula, Relation, conjuncts
from symvet.document.latex import latex
from symvet.document.latex.names import natural
from symvet.document.moments import Independent, Law, Moment, Sorts
from symvet.document.randomness import is_drawn, listed, names_at_an_outcome, spellings, varying
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Bind, Bracket, Element, Mul, Opaque, Pow, Term, Var, term, total
from symvet.document.tree import N, Node, swapped, walk
from symvet.lower.lowered import OutOfScope
from symvet.theories.moments.bounds import holds_throughout
from symvet.theories.moments.equations import Equations
from symvet.theories.moments.lemmas import Reduction

_OUTCOMES = range(1, 4)
_BINARY = (1, 1, 0), (1, 0, 0), (1, 0, 1)  # the values of variables that are 0 or 1


def on_outcomes(step: Step) -> Step | None:
    """None if a moment is left that the words say more of, or that has a condition."""
    claim, *lines = (unfolded(own) for own in step.formulas)
    try:
        claim, *lines = _Outcomes(claim, [part for line in lines for part in conjuncts(line)]).formulas()
    except OutOfScope:
        return None
    assumptions = tuple(Assumption(f"met {at}", line) for at, line in enumerate(dict.fromkeys(lines)))
    return replace(step, claim=claim, context=replace(step.context, assumptions=assumptions))


class _Outcomes:
    def __init__(self, claim: Formula, lines: Sequence[Formula]) -> None:
        moments = _moments(claim, *lines)
        self.facts = tuple(dict.fromkeys(fact for moment in moments for fact in moment.sorts.facts))
        self.sorts = Sorts(listed(_random(moments, claim, *lines)), is_closed=True, facts=self.facts)
        self.subscripts = list(dict.fromkeys((None, *(moment.under for moment in moments))))
        if len({own.under for own in moments if own.is_dated}) > 1 and any(own.is_dated for own in _moments(*lines)):
            raise OutOfScope("a line may hold at every date")
        relations = (relation_in(line) for line in lines)
        lasting = [at for at, own in enumerate(relations) if own is None or holds_throughout(own, moments[0])]
        claim, *lines = (swapped(own, {moment.sorts: self.sorts for moment in moments}) for own in (claim, *lines))
        equations, self.reduction = Equations([Assumption(str(at), lines[at]) for at in lasting], claim), Reduction()
        self.claim = self.reduction.of(equations.put_in(claim))
        self.lines = [self.reduction.given(equations.put_in(line)) for line in lines]
        self.raws = _moments(self.claim, *self.lines)
        defining = [own for own in equations.equations if not self._facts([own.name])]
        names = [*self._varying(*self.raws), *self._varying(*(self.lines[at] for at in lasting))]
        put_in = {own.source for own in defining if names.count(spellings(own.name)[-1]) == 1}
        left = [self.lines[at] for at in lasting if str(at) not in put_in]
        self.lasting: list[Formula] = []  # the lines that must hold at every outcome
        while more := [own for own in left if set(self._varying(own)) & set(self._varying(*self.raws, *self.lasting))]:
            self.lasting += more
            left = [own for own in left if own not in more]
        self.unknowns: dict[Node, Term] = {}

    def formulas(self) -> list[Formula]:
        """The claim at the first outcome, and then all that must hold."""
        self._name_members()
        variances = [*(bound for own in (self.claim, *self.lines) for bound in self._spreads(own)), *self._variances()]
        if not self.reduction.is_bounded:
            raise OutOfScope("the parameters of a distribution must meet more")
        for line in self.lasting:
            self._check(line)
        first = (self._at(own, 1) for own in (self.claim, *self.lines))
        lasting = (self._at(line, outcome) for line in self.lasting for outcome in _OUTCOMES)
        return [*first, *lasting, *(self._at(own, 1) for own in (*self.reduction.bounds, *variances))]

    def _name_members(self) -> None:
        """The mean and mean square of each member of a family that has no other moments are unknown functions."""
        lone = {raw: member for raw in self.raws if (member := _lone(raw)) is not None and self._is_random(member)}
        families = {spellings(member)[-1] for member in lone.values() if isinstance(member, Element)}
        families -= set(self._varying(*(raw for raw in self.raws if raw not in lone), *self.lasting))
        families -= {spellings(own)[-1] for own in lone.values() if any(isinstance(f, Law) for f in self._facts([own]))}
        for raw, member in (pair for pair in lone.items() if spellings(pair[1])[-1] in families):
            mean = Opaque(rf"\operatorname{{E}}[{_shown(member)}]", tuple(map(term, member.children)))
            self.unknowns[raw.of(member)] = mean
            self.unknowns[raw.of(member**2)] = Opaque(mean.latex[:-1] + "^2]", mean.arguments)
        self.raws = [raw for raw in self.raws if raw not in self.unknowns]

    def _spreads(self, root: Node) -> Iterator[Formula]:
        """That no member has a negative variance, at each index of the sums around it."""
        if isinstance(root, Moment) and root in self.unknowns and isinstance(square := root.operands[0], Pow):
            yield Relation(root, ">=", root.of(square.base) ** 2)
        for bound in (bound for child in root.children for bound in self._spreads(child)):
            for index in (index for index in root.scope[0] if isinstance(index, Var) and depends(bound, index)):
                if index.kind != "index" or (isinstance(root, Bind) and not root.is_finite):
                    raise OutOfScope("the members of a family are not counted")
                bound = ForAll(index, *map(term, root.scope[1]), bound)
            yield bound

    def _variances(self) -> Iterator[Formula]:
        """Names the low moments, and bounds them so that the covariance matrix is positive definite."""
        names = [name for name in walk(*self.raws) if isinstance(name, Var) and self._may_be_normal(name)]
        while high := [name for name in names if not self._has_low_moments(name, names)]:
            names = [name for name in names if name not in high]
        low = [raw for raw in self.raws if set(names) & set(names_at_an_outcome(raw.operands[0]))]
        if all(raw.operands[0] in names for raw in low):
            self.unknowns |= {raw: Var(str(raw), latex=latex(raw)) for raw in low}
            return
        variances = {name: self._moment(name**2) - Bracket(self._moment(name)) ** 2 for name in names}
        bounds = [Relation(variance, ">", term(0)) for variance in variances.values()]
        for one, other in (pair for pair in combinations(names, 2) if self._moment(Mul(pair)) in low):
            covariance = self._moment(one * other) - Bracket(self._moment(one)) * Bracket(self._moment(other))
            spread = Bracket(variances[one]) * Bracket(variances[other])
            bounds.append(Relation(Bracket((len(names) - 1) * Bracket(covariance)) ** 2, "<", spread))
        self.unknowns |= {raw: Var(str(raw), latex=latex(raw)) for raw in (*low, *_moments(*bounds))}
        yield from bounds

    def _moment(self, operand: Term) -> Term:
        return self.reduction.of(Moment("E", (operand,), (), None, self.sorts))

    def _may_be_normal(self, name: Var) -> bool:
        """Whether nothing is known of it but its moments, and perhaps that it is."""
        laws = {fact.name for fact in self._facts([name]) if isinstance(fact, Law)}
        is_free = self._is_random(name) and spellings(name)[-1] not in self._varying(*self.lasting)
        return is_free and laws <= {"any", "normal"} and not (laws and isinstance(self._moment(name), Moment))

    def _has_low_moments(self, name: Var, names: Sequence[Var]) -> bool:
        """Whether it has only those of the first two orders with `names`, or of the first three by itself."""
        own = {raw for raw in self.raws if spellings(name)[-1] in self._varying(raw)}
        facts = {own: self._facts([own]) for own in names}
        apart = [other for other in names if any(isinstance(f, Independent) and f in facts[other] for f in facts[name])]
        cubes = [name**3] * all(getattr(fact, "name", "") != "normal" for fact in facts[name])
        choices = cubes, [name * other for other in names if other not in apart]
        return any(own <= set(map(self._moment, (name, name**2, *more))) for more in choices)

    def _is_random(self, name: Node) -> bool:
        return _is_name(name) and is_drawn(name, self.sorts)

    def _varying(self, *roots: Node) -> list[str]:
        """The families of the random names that each moment averages over, or that stand outside those of a line."""
        inner = (names_at_an_outcome(root.operands[0] if isinstance(root, Moment) else root) for root in roots)
        return [spellings(name)[-1] for names in inner for name in names if self._is_random(name)]

    def _facts(self, names: Iterable[Node]) -> list[Law | Independent]:
        spelt = {own for name in names for own in spellings(name)}
        return [f for f in self.facts if spelt.intersection([f.of] if isinstance(f, Law) else f.spelt.split())]

    def _check(self, root: Node) -> None:
        """A variable that is independent of others has outcomes of its own, so it must stand alone."""
        random = list(filter(self._is_random, names_at_an_outcome(root)))
        if any(fact.name != "binary" if isinstance(fact, Law) else random[1:] for fact in self._facts(random)):
            raise OutOfScope(f"the words say more of the variables in {root}")

    def _at(self, node: N, outcome: int) -> N:
        if isinstance(node, Moment):
            return cast(N, self.unknowns[node] if node in self.unknowns else self._mean(node))
        node = node.rebuilt(*(self._at(child, outcome) for child in node.children)) if node.children else node
        return cast(N, self._drawn(node, outcome)) if self._is_random(node) else node

    def _drawn(self, name: Node, outcome: int) -> Term:
        if laws := [fact for fact in self._facts([name]) if isinstance(fact, Law) and fact.name == "binary"]:
            return term(_BINARY[self.facts.index(laws[0]) % len(_BINARY)][outcome - 1])
        own = f"^{{{spellings(name)[-1].rstrip('_')}}}" if self._facts([name]) else ""
        mark = rf"(\omega_{{{outcome}}}{own})"
        match name:
            case Var(word):
                return Var(f"{word}(omega_{outcome})", latex=latex(name) + mark)
            case Element(family, indices):
                return Element(f"{family}(omega_{outcome})", indices, _shown(name) + mark)
            case Opaque(shown, arguments, 0, None):
                return Opaque(shown + mark, arguments)
        raise OutOfScope(f"{name} has no value at an outcome")

    def _mean(self, raw: Moment) -> Term:
        if raw.given:
            raise OutOfScope("three outcomes are too few to condition on")
        self._check(raw.operands[0])
        weights = {outcome: 1 + (outcome - 1) * self.subscripts.index(raw.under) for outcome in _OUTCOMES}
        values = (term(weight) * Bracket(self._at(raw.operands[0], outcome)) for outcome, weight in weights.items())
        return total(values) / sum(weights.values())


def _lone(raw: Moment) -> Term | None:
    """The name of which it is the plain mean, or mean square."""
    operand = raw.operands[0]
    name = operand.base if isinstance(operand, Pow) and operand.exponent == term(2) else operand
    return name if _is_name(name) and len(varying(name, raw)) == 1 and not raw.given and raw.under is None else None


def _shown(name: Node) -> str:
    """In LaTeX, with a hole for each index."""
    if not isinstance(name, Element):
        return name.latex if isinstance(name, Opaque) else latex(name)
    holes = ",".join(f"#{at}" for at in range(1, len(name.indices) + 1))
    return name.latex or f"{natural(name.family)}_{{{holes}}}"


def _is_name(node: Node) -> bool:
    return isinstance(node, Element | Opaque) or (isinstance(node, Var) and node.kind == "real")


def _moments(*roots: Node) -> list[Moment]:
    return [node for node in walk(*roots) if isinstance(node, Moment)]


def _random(moments: Sequence[Moment], *roots: Formula) -> Iterator[str]:
    """The spellings of the random names. One of no known sort is a constant, unless a moment has nothing else."""
    sorts = {moment.sorts for moment in moments}
    random = [name for name in filter(_is_name, walk(*roots)) if any(is_drawn(name, own) for own in sorts)]
    for moment in moments:
        for operand in moment.operands:
            names = [name for name in varying(operand, moment) if _is_name(name)]
            if not any(name in random for name in names):
                random += [name for name in names if not isinstance(name, Opaque)] or names
    return (spellings(name)[-isinstance(name, Element)] for name in random)
