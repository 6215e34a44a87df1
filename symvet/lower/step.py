"""Lowers a step: one obligation for each case of the sizes. docs/rules.md states the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from symvet.document.binding import depends
from symvet.document.derivatives import is_dot
from symvet.document.errors import InputError
from symvet.document.events import Event, Outcome, Run
from symvet.document.formulas import ForAll, Formula
from symvet.document.network import Network
from symvet.document.structure import Context
from symvet.document.terms import Bind, Use, Var
from symvet.document.tree import Node, walk
from symvet.document.unknowns import Site
from symvet.kernel.obligation import Hypothesis
from symvet.lower import assumptions, rules
from symvet.lower.algebra import Aggregate, Algebra
from symvet.lower.assembly import assembled
from symvet.lower.events import Place
from symvet.lower.families import Block
from symvet.lower.inference import Inference
from symvet.lower.joint import Census, Joint, in_order
from symvet.lower.knowledge import Knowledge
from symvet.lower.limits import MAX_PASSES, MAX_SIZE_CASES, Budget
from symvet.lower.lowered import Lowered, OutOfScope
from symvet.lower.positions import Case, Generic, Unsettled
from symvet.lower.ranges import Ranges
from symvet.lower.scopes import Condition, Scope
from symvet.lower.statements import Premise, Statements
from symvet.lower.tables import Tables
from symvet.lower.theory import Theories
from symvet.lower.translation import Terms
from symvet.theories.functions import lemmas as functions
from symvet.theories.functions.shapes import shapes_in
from symvet.theories.sums import pairs
from symvet.theories.sums.bounds import Bounds


def lower(
    claim: Formula,
    context: Context,
    *,
    sizes: Mapping[str, int] | None = None,
    holds: Callable[[Lowered], bool] | None = None,
    deadline: float | None = None,
    order: Sequence[Site] | None = None,
) -> tuple[Lowered, ...]:
    """The obligations of a step whose errata are resolved.

    sizes     fixes sizes. With all of them fixed, there is one case, and its unknowns make a whole point
    holds     says whether the kernel proves a side obligation. Without it, fewer facts about sums are supplied
    deadline  on `time.monotonic`. After it, `OutOfScope` is raised
    order     with no network, regular, and no cell set to 0: the coordinates are P(a), P(b|a), P(b|~a), ... in
              this order of the events. They serve proofs only, and are not among the unknowns
    """
    try:
        job = _Job(claim, context, holds, deadline, order)
        pending, found = [job.whole_case(sizes or {})], []
        for _ in range(2 * MAX_SIZE_CASES):
            case = pending.pop()
            try:
                found.append(job.lowered(case))
            except Unsettled as doubt:
                pending += reversed(list(case.halves(doubt.form)))
            except InputError as error:
                if case.known:
                    raise OutOfScope(f"at some sizes, {error.message}") from None
                raise InputError(f"with {case}, {error.message}", error.place) if case.chosen else error from None
            if not pending:
                break
    except RecursionError:
        raise OutOfScope("the step is nested too deeply") from None
    if pending or not found:
        raise OutOfScope(f"the sizes do not fall into {MAX_SIZE_CASES} cases or fewer")
    return tuple(found)


@dataclass
class _Job:
    claim: Formula
    context: Context
    holds: Callable[[Lowered], bool] | None
    deadline: float | None
    order: Sequence[Site] | None

    def __post_init__(self) -> None:
        network = self.context.network
        self.assumed = [assumption.formula for assumption in self.context.assumptions]
        self.regular = self.context.is_regular
        self.narrowing: set[str] = set()
        counts: list[Node] = []
        if network:
            counts = [*network.values.values(), *(end for items in network.items for end in (items.first, items.last))]
        self.nodes = list(walk(self.claim, *self.assumed, *counts))

    def whole_case(self, sizes: Mapping[str, int]) -> Case:
        variables: dict[str, Var] = {}
        for node in self.nodes:
            if type(node) is Var and node.kind == "size" and node.least >= variables.get(node.name, node).least:
                variables[node.name] = node
        least = {name: size.least for name, size in variables.items()}
        variables |= {node.name: node for node in self.nodes if type(node) is Var and node.kind == "integer"}
        fixed = {name: sizes[name] for name in variables if name in sizes}
        for name, value in fixed.items():
            if value < least.get(name, value):
                raise InputError(f"{name} is at least {least[name]}, so it cannot be {value}")
        case = Case(variables, least, fixed)
        if case.is_concrete:
            return case
        terms = self._terms(case)
        case, self.narrowing = assumptions.narrowed(terms, self.context.assumptions)
        for count in self.context.network.values.values() if self.context.network else ():
            case = case.assuming(terms.position(count, Scope()) - 1)
        return case

    def _terms(self, case: Case) -> Terms:
        ranges = Ranges(Algebra(case, Budget(self.deadline)))
        return Terms(Theories(ranges, self.context.zero_log_zero))

    def lowered(self, case: Case) -> Lowered:
        statements = self._statements(case, {} if self.context.network else self._sites(case))
        algebra, ranges = statements.algebra, statements.ranges
        ties: list[Premise] = []
        for remaining in reversed(range(MAX_PASSES)):
            premises, implied = self._premises(statements)
            is_stable = ranges.cuts.is_stable()
            rewrites = [] if ranges.rewrites else assumptions.rewrites(ranges, premises)
            ties += (tied := assumptions.ties(statements.terms, premises))
            if rewrites or tied or not is_stable:
                statements.forget(rewrites)
                premises, implied = self._premises(statements)
            goal, conditions = statements.claim(self.claim, Scope())
            if not remaining or ranges.cuts.is_stable() & statements.terms.theories.is_stable():
                break
            statements.forget(())
        ranges.cuts.is_open = False
        premises += self._shaped(statements.terms, goal, [*premises, *statements.witnessed])
        if not case.is_concrete:
            roots = goal, *(premise.formula for premise in premises if not premise.indices)
            premises += (Premise(name, fact, (), False) for name, fact in pairs.rearranged(ranges, roots))
        for form in case.known:
            premises.append(Premise(rules.SIZE, algebra.graph.compare(algebra.position(form), ">=", algebra.zero)))
        algebra.relied_on |= self.narrowing
        formulas = [condition.formula for condition in conditions]
        knowledge = Knowledge(statements.terms.theories, [*premises, *ties, *statements.witnessed], self.holds)
        hypotheses = _hypotheses(knowledge, goal, formulas)
        needs = _written(algebra, conditions)
        found = assembled(
            algebra, hypotheses, goal, formulas, needs, _written(algebra, [c for c in implied if not c.over])
        )
        unmet = frozenset(need for need, condition in zip(needs, conditions, strict=True) if condition.must_follow)
        return replace(found, is_guarded=any(c.kind != "defined" or c.over for c in conditions), unmet=unmet)

    def _premises(self, statements: Statements) -> tuple[list[Premise], list[Condition]]:
        scope, algebra = Scope(), statements.algebra
        premises: list[Premise] = []
        implied: list[Condition] = []
        for assumption in self.context.assumptions:
            stated, conditions = statements.assumption(assumption.name, assumption.formula, scope)
            premises += stated
            premises += [Premise(assumption.name, c.formula, _indices(algebra, c)) for c in conditions]
            implied += conditions
        return premises, list(dict.fromkeys(implied))

    def _shaped(self, terms: Terms, goal: int, premises: Sequence[Premise]) -> list[Premise]:
        """What is assumed of a function everywhere, at the arguments that the step has."""
        shapes = [(a.name, shape) for a in self.context.assumptions for shape in shapes_in(a.formula)]
        if not shapes:
            return []
        algebra, lemmas = terms.algebra, terms.theories.of(functions.Lemmas)
        dots = {at for at, meaning in algebra.terms.items() if is_dot(meaning)}
        local = (p.formula for p in premises if dots.isdisjoint(algebra.reach((p.formula,))))
        present, fresh = set[int](), [goal, *local]
        while fresh:
            fresh = [
                r.body for at in algebra.reach(fresh, present) if isinstance(r := algebra.records.get(at), Aggregate)
            ]
        return [
            Premise(name, fact, tuple(sorted(algebra.free(fact), key=lambda index: index.number)), False)
            for name, shape in shapes
            for fact in lemmas.instances(terms, shape, present)
        ]

    def _statements(self, case: Case, sites: Mapping[Site, str]) -> Statements:
        """A fresh graph, with its distribution."""
        terms = self._terms(case)
        statements, network = Statements(terms), self.context.network
        if network:
            terms.distribution = self._inference(network, terms)
        else:
            terms.distribution = Joint(terms.algebra, sites, self.regular)
        may_spare = sites or (network and self.regular)
        settings = assumptions.settings(statements, self.context.assumptions) if may_spare else []
        for setting in settings:
            terms.distribution.spare(*setting)
        if self.order is not None and sites and self.regular and not settings:
            places: list[Place] = [site for site in dict.fromkeys((*self.order, *in_order(sites))) if site in sites]
            tables = Tables(terms.ranges, {}, {site[0]: latex for site, latex in sites.items()}, True, False)
            terms.distribution = Inference(tables, {p: tuple(places[:at]) for at, p in enumerate(places)}, (), str)
        return statements

    def _inference(self, network: Network, terms: Terms) -> Inference:
        scope = Scope()
        arities = {name: terms.position(count, scope) for name, count in network.values.items()}
        for name, arity in arities.items():
            if not terms.case.decide(arity - 1):
                raise InputError(f"{name} has no values")
        blocks = [
            Block(
                items.name,
                tuple(
                    (p, lag if network.is_family(p) else None) for p, lag in zip(items.parents, items.lags, strict=True)
                ),
                terms.position(items.first, scope),
                terms.position(items.last, scope),
            )
            for items in network.items
        ]
        parents: dict[Place, tuple[Place, ...]] = {(n, None): _places(above) for n, above in network.parents.items()}
        return Inference(
            Tables(terms.ranges, arities, network.latex, self.regular, True), parents, blocks, network.unknown
        )

    def _sites(self, case: Case) -> dict[Site, str]:
        """The events of a step with no network, each with its printed name."""
        events = [node for node in self.nodes if isinstance(node, Event)]
        outcomes = [node for node in events if isinstance(node, Outcome)]
        is_plain = not any(isinstance(node, Bind | ForAll | Run | Use) for node in self.nodes)
        if not events or (is_plain and all(node.index is None for node in outcomes)):
            return {(node.name, None): node.latex for node in reversed(outcomes)}
        terms = self._terms(case)
        census = terms.distribution = Census(terms.algebra)
        for formula in (self.claim, *self.assumed):
            Statements(terms).assumption("", formula, Scope())
        return census.sites


def _hypotheses(knowledge: Knowledge, goal: int, conditions: Sequence[int]) -> list[Hypothesis]:
    """The assumptions, their instances, and what holds of the atoms at every size."""
    algebra, ground = knowledge.algebra, knowledge.ground

    def roots() -> list[int]:
        return [goal, *conditions, *(hypothesis.formula for hypothesis in ground)]

    if not algebra.case.is_concrete:
        ground += knowledge.instances.at(roots(), frozenset())
        for hypothesis in ground:
            knowledge.learn(hypothesis)
        for name, formula in Bounds(knowledge, set(algebra.reach(roots())), goal).facts():
            ground.append(Hypothesis(name, formula, False))
            knowledge.learn(ground[-1])
    return [*ground, *(Hypothesis(name, formula, False) for name, formula in knowledge.theories.facts(*roots()))]


def _places(names: Iterable[str]) -> tuple[Place, ...]:
    return tuple((name, None) for name in names)


def _indices(algebra: Algebra, condition: Condition) -> tuple[Generic, ...]:
    if algebra.case.is_concrete:
        return ()
    return tuple(sorted(algebra.free(condition.formula), key=lambda index: index.number))


def _written(algebra: Algebra, conditions: list[Condition]) -> tuple[Formula, ...]:
    spelled, found = algebra.case.spelled, []
    for condition in conditions:
        formula = condition.scope.written(condition.written, spelled)
        for index in reversed(_indices(algebra, condition)):
            if depends(formula, name := Var(index.name, "index")) or not condition.over:
                formula = ForAll(name, spelled(index.first), spelled(index.last), formula)
        found.append(formula)
    return tuple(found)
