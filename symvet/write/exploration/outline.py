"""Tells an exploration as headings, sentences, formulas, points and tables, for the terminal and for LaTeX alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symvet.document.events import Probability
from symvet.document.formulas import Formula, Logic, Relation, conjuncts, formula
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Definition, Var, bare, term
from symvet.document.tree import Node, walk
from symvet.results.evidence import Factor
from symvet.results.exploration import (
    Condition,
    Failure,
    Finding,
    Need,
    Needs,
    Region,
    Relaxation,
    SignLaw,
    Standing,
)
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.write.factors import SIGNS, described, grounds, is_long
from symvet.write.notes import cause, checker, context_sizes, sides_note
from symvet.write.phrases import Phrase, Value, as_text, cited, counted, is_unnamed, label, listed
from symvet.write.points import Layout, laid_out
from symvet.write.shortening import tidied


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Say:
    """A sentence. One that is `attached` goes on from what came before, and a `detail` is set in from the margin."""

    phrase: Phrase
    attached: bool = False
    detail: bool = False


@dataclass(frozen=True)
class Show:
    formula: Node


@dataclass(frozen=True)
class At:
    lead: str
    point: Layout


@dataclass(frozen=True)
class Grid:
    """The first row is the head."""

    rows: tuple[tuple[Phrase, ...], ...]


Item: TypeAlias = Heading | Say | Show | At | Grid

_WIDEST_CASES = 75  # characters of a row of conditions
_MARKS = {">": "+", "<": "−", "=": "0"}
_BUDGET = "The budget ran out, so this is what had been found by then. --budget gives more time."


def outline(found: Finding) -> list[Item]:
    match found:
        case _ if found.verdict == Verdict.VACUOUS:
            items: Iterable[Item] = _verdict(found.result, "Nothing can be explored")
        case SignLaw():
            items = _sign_law(found)
        case Needs():
            items = _needs(found)
        case Relaxation():
            items = _relaxation(found)
        case Region():
            items = _region(found)
    return [*items, Heading("Budget"), Say(_BUDGET)] if found.ran_out else list(items)


def mentioned(items: Iterable[Item]) -> list[Node]:
    def inside(phrase: object) -> Iterator[Node]:
        if isinstance(phrase, Node):
            yield phrase
        elif isinstance(phrase, tuple):
            for part in phrase:
                yield from inside(part)
        elif isinstance(phrase, Say | Show | Grid | Value):
            yield from inside(tuple(vars(phrase).values()))

    return list(inside(tuple(items)))


def definitions_in(nodes: Iterable[Node]) -> list[Definition]:
    return [node for node in walk(*nodes) if isinstance(node, Definition)]


def _failure(failure: Failure, claim: object, context: Context) -> Iterator[Item]:
    sizes = context_sizes(context, formula(claim))
    point = laid_out(failure.point, sizes)
    if point.numbers or point.table:
        yield At("at" if failure.sides else "it is undefined at" if failure.is_undefined else "it is false at", point)
    if failure.sides:
        yield Say(sides_note(failure.sides, claim), attached=True, detail=True)


def _verdict(result: Result, subject: str) -> Iterator[Item]:
    yield Say(f"{subject}: {checker(result)}.")
    yield from (Say(note, attached=True, detail=True) for note in cause(result))
    if result.counterexample is not None:
        failure = Failure(result.counterexample, result.verdict != Verdict.REFUTED, result.sides)
        yield from _failure(failure, result.step.claim, result.step.context)


def _vouched(result: Result) -> str:
    """How a statement stands, and for which sizes."""
    sizes = context_sizes(result.step.context, formula(result.step.claim))
    return checker(result) + (", for every size" if sizes and result.verdict == Verdict.PROVED else "")


def _sign_law(law: SignLaw) -> Iterator[Item]:
    if law.identity is None:
        yield Say(
            ("No factorisation of ", law.expression, " was found and proved. That does not show that there is none.")
        )
        yield from _verdict(law.result, "That it has a sign at all") if law.verdict == Verdict.CONDITIONAL else ()
        return
    fixed = {"1": "positive", "-1": "negative", "0": "zero"}.get(str(law.sign_of))
    subject: list[Item] = [Say("The expression"), Show(law.expression)]
    yield from (
        [*subject, Say(f"is {fixed}.", True)] if fixed else [*subject, Say("has the sign of", True), Show(law.sign_of)]
    )
    if law.verdict == Verdict.PROVED:
        yield Say(f"This is {_vouched(law.result)}.")
    else:
        yield from _verdict(law.result, "The verdict on this")
    groups: dict[tuple[str, str], list[Factor]] = {}
    for factor in (*law.dropped, *(factor for factor in law.kept if factor.sign in (">=", "<="))):
        groups.setdefault((factor.sign, as_text(grounds(factor, law.context))), []).append(factor)
    yield from [Heading("Factors of fixed sign")] if groups else []
    for (sign, _), factors in groups.items():
        terms = (described(factor) if is_long(factor) else factor.term for factor in factors)
        why = grounds(factors[0], law.context)
        yield Say((SIGNS[sign].capitalize(), ", " * bool(why), why, ": ", listed(terms, ", "), "."))
    if law.cases:
        yield Heading("Cases")
        yield from _cases(law)


def _cases(law: SignLaw) -> Iterator[Item]:
    names = [Var(f"F{at}", latex=f"F_{{{at}}}") for at in range(1, len(law.kept) + 1)]
    is_narrow = all(len(str(case.condition)) <= _WIDEST_CASES for case in law.cases if case.signs)
    if not is_narrow:
        for name, factor in zip(names, law.kept, strict=True):
            yield Show(Definition(name.name, (), factor.term, name.latex))
    rows: list[tuple[Phrase, ...]] = [("If", "then it is") if is_narrow else (*names, "sign")]
    for case in law.cases:
        verdict = case.result.verdict
        outcome = SIGNS[case.sign] if verdict == Verdict.PROVED else "undecided"
        outcome = "(this case does not occur)" if verdict == Verdict.VACUOUS else outcome
        if is_narrow:
            is_short = len(str(case.condition)) <= _WIDEST_CASES
            rows.append((listed(conjuncts(case.condition), ", ") if is_short else "a factor is 0", outcome))
        elif case.signs:
            rows.append((*(_MARKS[sign] for sign in case.signs), outcome))
        else:
            rows.append(("any is 0" if names[1:] else "0", outcome))
    yield Grid(tuple(rows))


def _named(assumptions: Sequence[Assumption]) -> Phrase:
    return listed(a.formula if is_unnamed(a.name) else (label(a.name), " ", a.formula) for a in assumptions)


def _standing(found: Standing, needs: Needs, name: Phrase) -> Iterator[Item]:
    note = ", as it follows from the others" if found.follows else ""
    if found.need == Need.UNDECIDED:
        note = ". Without it, neither a proof nor a counterexample was found"
    weakenings = listed((weakening.formula for weakening in found.weakenings), ", or to ")
    yield Say((name, f": {found.need}{note}", (" to ", weakenings) if weakenings else "", "."))
    if found.failure:
        claim = needs.result.step.claim
        for item in _failure(found.failure, claim, needs.context):
            yield (
                At(f"without it, {item.lead.replace('it is', 'the claim is')}", item.point)
                if isinstance(item, At)
                else item
            )
    if found.weaker is not None:
        yield Say(("without it, this is still proved: ", formula(found.weaker.step.claim)), attached=True)
    if found.equality is not None:
        edge = found.equality.step.context.assumptions[-1].formula
        yield Say(("the two sides are proved equal whenever ", edge), attached=True)


def _needs(needs: Needs) -> Iterator[Item]:
    yield from (Say("The claim"), Show(formula(needs.result.step.claim)))
    if needs.minimal is None:
        yield from _verdict(needs.result, "The verdict on it")
        yield Say("Only a proved claim has assumptions to spare. `symvet explore relax` looks for ones to add.")
        return
    yield Say(f"is {_vouched(needs.result)}.", attached=True)
    yield Heading("Each assumption, the others kept")
    yield from [] if needs.standings else [Say("There are none" + " but regularity" * bool(needs.regularity) + ".")]
    for found in needs.standings:
        yield from _standing(found, needs, _named(found.assumptions))
    context = needs.minimal.step.context
    if needs.standings:
        yield Heading("A minimal set" if needs.is_irredundant else "A sufficient set, not shown to be minimal")
        names = listed(cited(assumption.name, context) for assumption in context.assumptions)
        yield Say((names or "No assumption", ": ", checker(needs.minimal), "."))
    if needs.regularity:
        yield Heading("Regularity" + ", given that set" * bool(needs.standings))
        yield from _regularity(needs, needs.regularity)


def _regularity(needs: Needs, whole: Standing) -> Iterator[Item]:
    if not needs.bounds:
        yield from _standing(whole, needs, "As a whole")
    for found in needs.bounds:
        if found.need != Need.UNUSED:
            yield from _standing(found, needs, _named(found.assumptions))
    for follows, lead in ((False, "Each of these can be closed"), (True, "Each of these follows from the others")):
        chosen = [
            a.formula for s in needs.bounds if s.need == Need.UNUSED and s.follows == follows for a in s.assumptions
        ]
        yield from [Say((lead, ": ", _separated(chosen), "."))] if chosen else []
    if needs.closed is not None:
        left = [
            a.formula for found in needs.bounds for a in found.assumptions if a in needs.closed.step.context.assumptions
        ]
        yield Say(("Together, these are enough: ", _separated(left), ". That is ", checker(needs.closed), "."))


def _separated(formulas: Sequence[Formula]) -> Phrase:
    return tuple(("; " * bool(at), part) for at, part in enumerate(formulas))


def _statement(lead: str, condition: Formula, always: str, never: str) -> Iterator[Item]:
    if isinstance(condition, Logic) and not condition.parts:
        yield Say(always if condition.connective == "and" else never)
    else:
        yield from (Say(lead), Show(condition))


def _condition(found: Condition) -> Iterator[Item]:
    if found.is_necessary:
        standing = "necessary and sufficient"
    elif found.necessity.verdict == Verdict.REFUTED:
        standing = "sufficient, and not necessary"
    else:
        standing = "sufficient, and not shown to be necessary"
    yield from (Say(f"{found.kind.capitalize()}: {standing}."), Show(tidied(found.formula)))
    if found.law is not None:
        yield Say(("Then ", _briefly(found.law.expression), " has the sign of"), attached=True)
        yield Show(found.law.sign_of)
    if found.law is not None or found.sufficiency.checked_by == "z3" or found.necessity.checked_by == "z3":
        converse = f" The converse is {checker(found.necessity)}." * found.is_necessary
        yield Say(f"This is {_vouched(found.sufficiency)}.{converse}", attached=True)


def _briefly(expression: Node) -> Phrase:
    return expression if len(str(expression)) <= 60 else "the expression"


def _sets_a_bound(equation: Relation) -> bool:
    sides = {bare(equation.left), bare(equation.right)}
    return any(isinstance(side, Probability) for side in sides) and not sides.isdisjoint((term(0), term(1)))


def _relaxation(found: Relaxation) -> Iterator[Item]:
    gone = listed(
        [
            *(cited(a.name, Context(assumptions=found.dropped)) for a in found.dropped),
            *["regularity"] * found.drops_regularity,
        ]
    )
    yield from (Say(("Without ", gone, ", the claim") if gone else "The claim"), Show(formula(found.result.step.claim)))
    if found.verdict == Verdict.PROVED:
        yield Say(f"is {'still ' * bool(gone)}{_vouched(found.result)}.", attached=True)
        return
    _, *details = _verdict(found.result, "")
    yield from (Say(f"is {found.verdict}.", attached=True), *details)
    if found.dropped and found.result.step.context.is_regular:
        dropped = (node for assumption in found.dropped for node in walk(assumption.formula))
        if any(isinstance(node, Relation) and node.operator == "=" and _sets_a_bound(node) for node in dropped):
            yield Say("What was set to 0 or 1 now lies strictly between them, by regularity.")
    if found.provisos:
        yield Say(("What follows assumes ", listed(map(tidied, found.provisos)), ", so that the claim is defined."))
    if found.exact is not None:
        yield Heading("The exact condition")
        if found.exact.result.verdict != Verdict.PROVED:
            yield Say("None was proved.")
        elif found.exact.condition == found.result.step.claim:
            yield Say("No simpler form than the claim itself was found.")
        else:
            lead = "The claim holds if and only if"
            yield from _statement(lead, found.exact.condition, "The claim always holds.", "The claim never holds.")
            yield Say(f"This is {_vouched(found.exact.result)}.", attached=True)
    searches = [("Plain conditions that make the claim true", found.repairs)]
    searches[:0] = [("Conditions that restore a factorisation", found.factorisations)] if found.exact else []
    for heading, conditions in searches:
        yield Heading(heading)
        for condition in conditions:
            yield from _condition(condition)
        if not conditions:
            yield Say(f"None was found among {counted(found.tried, 'candidate')}. There may be others.")


def settings_of(found: Region) -> Phrase:
    return listed(((name, " = ", value) for name, value in found.fixed), ", ")


def caption(found: Region) -> Phrase:
    lead: Phrase = (found.caption, " ") if found.caption else ""
    fixed = (", with ", settings_of(found)) if found.fixed else ""
    return lead, "Shaded: where ", _briefly_claimed(found.claim), fixed, "."


def _briefly_claimed(claim: Formula) -> Phrase:
    return claim if len(str(claim)) <= 100 else "the claim holds"


def _region(found: Region) -> Iterator[Item]:
    yield from (Say("The claim"), Show(found.claim))
    if found.fixed:
        yield Say(("with ", settings_of(found), ","), attached=True)
    if found.verdict != Verdict.PROVED:
        yield Say("has no map, since no exact condition for it was proved.", attached=True)
        yield from (Say(note, attached=True, detail=True) for note in cause(found.result))
        return
    first, *rest = _statement("holds if and only if", found.condition, "always holds.", "never holds.")
    rest += [] if rest else [Say("For a map with a boundary, --drop an assumption or give another --claim.")]
    yield from (Say(first.phrase, attached=True) if isinstance(first, Say) else first, *rest)
    yield Say(f"The condition is {checker(found.result)}.")
    if found.provisos:
        yield Say(("It assumes ", listed(map(tidied, found.provisos)), ", so that the claim is defined."))
    if found.chosen:
        yield Say(("The values of ", listed(found.chosen), " were not given. --fix sets them."))
    yield Heading("Axes")
    for axis in found.axes:
        yield Say((axis.term, " from ", Value(None, axis.low), " to ", Value(None, axis.high), "."))
    if found.domain:
        yield Say(("The assumptions require ", listed(found.domain), "."))
    yield from [Heading("Boundaries")] if found.boundaries else []
    for count, boundary in enumerate(found.boundaries, 1):
        side = {True: ", on which it holds", False: ", on which it fails", None: ""}[boundary.holds]
        if boundary.is_outside:
            side = ", on which it is undefined or the assumptions fail"
        yield Say((f"({count}) ", boundary.equation, side, "."))
        if boundary.roots and [str(root) for root in boundary.roots] != [str(boundary.equation.children[-1])]:
            yield Say(("at ", listed(Value(found.axes[0].term, root) for root in boundary.roots)), attached=True)
