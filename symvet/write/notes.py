"""What a colleague would note beside a step: where it fails, what it needs, and what its proof rests on."""

from __future__ import annotations

from dataclasses import replace

from symvet.document.derivatives import origin
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.matrices import is_unstated
from symvet.document.measures import POINTS
from symvet.document.prose import Presumption
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Chain, Context, Unread
from symvet.document.terms import Apply, Mul, Neg, Opaque, Term, Var
from symvet.document.tree import Node, walk
from symvet.kernel.numbers import Real
from symvet.results.evidence import Point, Sides
from symvet.results.result import FROM_A_FALSE_LINE, Result
from symvet.results.verdict import Verdict
from symvet.theories.derivatives.rules import needed_slope
from symvet.theories.functions.shapes import shapes_in
from symvet.write.phrases import Phrase, Reference, Value, cited, is_unnamed, label, line_names, listed
from symvet.write.points import Layout, laid_out
from symvet.write.shortening import tidied

MOST_NAMED = 6
BLAMELESS = "not at fault"


def sizes_of(step: Step) -> tuple[Var, ...]:
    """The symbolic sizes of a step and its context."""
    claims = () if isinstance(step.claim, Unread) else (step.claim,)
    return context_sizes(step.context, *claims)


def context_sizes(context: Context, *others: Node) -> tuple[Var, ...]:
    roots: list[Node] = [*others, *(assumption.formula for assumption in context.assumptions)]
    if context.network:
        roots += context.network.values.values()
        roots += [end for block in context.network.items for end in (block.first, block.last)]
    sizes = (node for node in walk(*roots) if isinstance(node, Var) and node.kind == "size")
    return tuple(size for size in sizes if size != POINTS and not is_unstated(size))


def shown_point(result: Result, point: Point | None) -> Layout | None:
    """`point` laid out, unless there is nothing in it. That of a slip leaves out the names of unrelated lines."""
    if point is not None and result.evidence and not isinstance(result.step.claim, Unread):
        formulas = (result.step.claim, *(found.formula for found in result.step.context.assumptions))
        own = set(walk(*formulas))
        idle = {unknown for unknown, name in point.terms.items() if isinstance(name, Var) and name not in own}
        used = {origin(n)[0] for n in walk(*(f for f in formulas if not shapes_in(f))) if isinstance(n, Opaque)}
        slopes = ((u, origin(name)) for u, name in point.terms.items() if isinstance(name, Opaque))
        idle |= {unknown for unknown, (function, places) in slopes if places and function not in used}
        point = replace(point, values={unknown: it for unknown, it in point.values.items() if unknown not in idle})
    layout = None if point is None else laid_out(point, sizes_of(result.step))
    return layout if layout and (layout.numbers or layout.table) else None


def sides_note(
    sides: Sides, claim: object, names: tuple[Phrase, Phrase] = ("the left side", "the right side")
) -> Phrase:
    """The values of the two sides. The relation is named if it is only a part of `claim`."""
    values = listed(
        (
            (name, " is ", _side(number, inside))
            for name, number, inside in zip(names, (sides.left, sides.right), sides.inside, strict=True)
        ),
    )
    return values if isinstance(claim, Relation) or sides.relation == claim else ("in ", sides.relation, ": ", values)


def _side(number: Real | str, inside: Real | str | None) -> Phrase:
    return Value(None, number) if inside is None else (Value(None, number), " (the sign of ", Value(None, inside), ")")


def excluded_integers(need: Formula) -> tuple[Term, str] | None:
    """The argument and the words for a need that keeps it off the poles of the gamma function."""
    match need:
        case Logic("or", (Relation(own, ">", end), Relation(Apply("sin", (Mul((_, same)),)), "!="))) if own == same:
            return own, " to be no negative integer" if isinstance(end, Neg) else " to be none of 0, -1, -2, ..."
    return None


def _need(need: Formula) -> Phrase:
    if pole := excluded_integers(need):
        return pole
    return tidied(need) if (slope := needed_slope(need)) is None else (slope, " to exist")


def cause(result: Result) -> list[Phrase]:
    """Why a step is not simply proved, and what would mend it."""
    step = result.step
    notes: list[Phrase] = []
    if result.verdict == Verdict.VACUOUS:
        clash = [cited(name, step.context) for name in result.uses]
        if len(clash) == 1:
            notes.append(("the assumption ", clash[0], " can never hold"))
        else:
            notes.append(("the assumptions contradict each other", (": ", listed(clash)) if clash else ""))
    if result.rests_on:
        notes.append(("it rests on ", line_names((line.place for line in result.rests_on), step.place)))
    tacit = result.tacit if result.rests_on else result.needs
    if presumed := [need for need in tacit if isinstance(need, Presumption)]:
        notes.append(("it presumes that ", listed(presumed)))
    if needs := [need for need in tacit if need not in presumed]:
        lead = "true wherever it is defined, but " * (not result.rests_on and not presumed) + "to be defined it needs "
        notes.append((lead, listed(map(_need, needs))))
    notes += [result.evidence] * bool(result.evidence)
    if result.reason:
        words = result.reason.removesuffix(f" {step.claim}")
        words, is_whole = "a gap: " * result.is_gap + words, words == result.reason
        notes.append(words if is_whole or isinstance(step.claim, Unread) else (words, " ", step.claim))
    elif isinstance(step.claim, Unread):
        notes.append(step.claim.cause)
    elif step.assumed:
        notes.append(step.assumed)
    return notes


def caveats(result: Result) -> list[Phrase]:
    """What a reader must know before relying on a verdict."""
    notes: list[Phrase] = []
    if result.checked_by == "z3":
        notes.append("this rests on Z3: the kernel has no certificate to check")
    if result.rounded and result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
        notes.append("rounded: the two sides agree only to the digits given")
    return notes


def support(result: Result) -> list[Phrase]:
    """The assumptions that a proof used, unless they are just the lines that it is said to rest on."""
    context, lines = result.step.context, {line.place for line in result.rests_on}
    told = {assumption.name for assumption in context.assumptions if assumption.place in lines}
    if result.verdict == Verdict.VACUOUS or told.issuperset(result.uses):
        return []
    own = {assumption.name for assumption in context.assumptions}.intersection(result.uses)
    if len(own) == len(context.assumptions) > MOST_NAMED:
        others = (cited(name, context) for name in result.uses if name not in own)
        return [("uses ", listed([f"all {len(own)} assumptions", *others]))]
    return [("uses ", listed(cited(name, context) for name in result.uses))]


def implied_note(result: Result) -> list[Phrase]:
    return [("the assumptions also assert ", listed(map(tidied, result.implied)))] if result.implied else []


def checker(result: Result) -> str:
    """The verdict, with who vouches for it."""
    by = {"kernel": " (checked by the kernel)", "z3": " (by Z3)", None: ""}[result.checked_by]
    return result.verdict.value + (by if result.verdict == Verdict.PROVED else "")


def verdict_word(result: Result) -> str:
    """The verdict for a margin."""
    return "given" if result.inferred else "gap" if result.is_gap else result.verdict.value


def is_blameless(result: Result) -> bool:
    """Whether a step of a proof is refuted only for a fault in an earlier line, or in a definition."""
    step, blamed = result.step, result.blamed
    if result.verdict != Verdict.REFUTED or step.is_statement:
        return False
    if result.repairs and result.repairs[0].definition is not None:
        return True
    chain = step.block
    if not isinstance(chain, Chain) or not (step.position or chain.resumes):
        return False
    if blamed is None:
        return result.evidence == FROM_A_FALSE_LINE
    return blamed == chain.lines[step.position].place != chain.lines[step.position + 1].place


def line_word(result: Result) -> str:
    """What to put beside the line on which a step ends."""
    return BLAMELESS if is_blameless(result) else verdict_word(result)


def resumed(step: Step) -> Chain | None:
    """The earlier display whose last line a link starts from."""
    return step.block.resumes if isinstance(step.block, Chain) and not step.position else None


def line_before(step: Step) -> Phrase:
    """The line that a link starts from. It is named where it is not the line above."""
    chain = resumed(step)
    if chain is None:
        return "the line before"
    place = chain.lines[-1].place
    return Reference(f"the end of ({chain.number})", place) if chain.number else line_names([place], step.place)


def added_premises(step: Step) -> tuple[Assumption, ...]:
    """The earlier lines of a manuscript that were put after a step's own assumptions to check it."""
    return step.context.assumptions[len((step.block or step).context.assumptions) :]


def further(step: Step, usual: Context) -> list[Phrase]:
    """What a step assumes beyond the `usual` assumptions of its theorem."""
    names = {assumption.name for assumption in usual.assumptions}
    names |= {assumption.name for assumption in added_premises(step)}
    own = [assumption for assumption in step.context.assumptions if assumption.name not in names]
    shown = (a.formula if is_unnamed(a.name) else (label(a.name), " ", a.formula) for a in own)
    return [("this step also assumes ", listed(shown))] if own else []
