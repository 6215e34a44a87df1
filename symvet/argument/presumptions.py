"""What a line's reading holds constant, and what the prose that was not read makes of that.

A name is read as a constant under a derivative, integral, limit or sum, and in a function that is taken at another
argument. So it is by custom under a mean, and in a distribution. Where the words that may bear on it were not all read,
a proof names that among its needs. If they describe the name, only a wrong sign is accused, and if they say what it
does, nothing is. If they tie it to the variable, nothing is verified either.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from symvet.argument.context import Surroundings
from symvet.argument.edits import Edit
from symvet.argument.evidence import Evidence
from symvet.argument.names import is_equation, subject
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.document.binding import depends, free
from symvet.document.densities import has_labels
from symvet.document.formulas import Formula, Relation
from symvet.document.matrices import is_letter
from symvet.document.measures import WEIGHT, measured
from symvet.document.moments import Law, Moment
from symvet.document.paths import part_at
from symvet.document.prose import Change, Doubt, Presumption, Prose, Weight
from symvet.document.randomness import presumed, spellings, varying
from symvet.document.terms import Add, Bind, Bracket, Element, Opaque, Term, Use, Var, bare, term
from symvet.document.tree import Node, swapped, walk
from symvet.results.result import FROM_A_FALSE_LINE
from symvet.theories.moments.conditioning import is_dated_by

_COUNTING = ("sum", "product")
_SCRIPTED = re.compile(r"\\math\w+\{\w\}")  # a letter that is read as an opaque piece
_POWERS = (1, 2, 3, 4)


def presumptions(
    around: Surroundings, premises: Sequence[Premise], uses: Collection[str] | None = None
) -> dict[Presumption, Doubt | None]:
    """Those of the claim, its `premises`, and the distributions that it `uses`. One with no doubt rests on custom."""
    prose, found = around.stated.prose, dict[Presumption, Doubt | None]()
    if prose is None:
        return found
    nodes = list(walk(around.claim, *(premise.formula for premise in premises)))
    for node in nodes:
        if isinstance(node, Bind):
            found |= _under_an_operator(node, prose, around)
        elif isinstance(node, Moment):
            found |= _under_a_mean(node, prose, around)
            found |= _in_a_distribution(node, nodes, uses, prose)
        elif isinstance(node, Use) and node.arguments:
            found |= _elsewhere(node.definition.parameters, node.arguments, node.definition.body, prose, around)
    for line in (premise for premise in premises if premise.is_instance and premise.rests_on):
        given, taken = (subject(own.formula) for own in (line.rests_on[0], line))
        if (
            isinstance(given, Opaque)
            and isinstance(taken, Opaque)
            and isinstance(said := line.stated.formula, Relation)
        ):
            found |= _elsewhere(given.arguments, taken.arguments, said.right, prose, around)
    return found


def may_be_explained(around: Surroundings, evidence: Evidence) -> bool:
    """Whether a line that fails as it was read may hold as its author meant it."""
    found = presumptions(around, evidence.premises)
    aside = _untouched(around.claim, evidence.edit) if evidence.edit else set()
    doubts = [own for need, own in found.items() if own and (own.weight == Weight.TIED or need.name not in aside)]
    is_sign = evidence.edit is not None and evidence.edit.kind == "sign"
    is_sure = around.stated.is_claimed or evidence.why == FROM_A_FALSE_LINE
    least = Weight.TIED if is_sure else Weight.TOLD if is_sign else Weight.DESCRIBED
    if any(doubt.weight >= least for doubt in doubts):
        return True
    nodes = () if is_sure else walk(around.claim, *(premise.formula for premise in evidence.premises))
    operators = (node for node in nodes if isinstance(node, Bind) and node.operation not in _COUNTING)
    return any(_may_be_a_function(big, aside, is_sign, around) for big in operators)


def _may_be_a_function(big: Bind, aside: set[Node], is_sign: bool, around: Surroundings) -> bool:
    """Whether one quantity may move with another, as a volume does with a radius, although only nouns bring them in.

    Some function would explain any line. So the variable must be a quantity too, or the name the only one beside it.
    A sign needs both, or a power of the variable for which the line holds.
    """
    prose, variable = around.stated.prose, _variable(big)
    names = [name for name in _constants(big) if name != variable]
    quantities = [name for name in names if name not in aside and prose and prose.is_a_quantity(spellings(name))]
    if not (prose and quantities):
        return False
    grounds = prose.is_a_quantity(spellings(variable)) + (len(names) == 1)
    if grounds != 1 or not is_sign:
        return bool(grounds)
    sketch = Sketch.free(around.step.context)
    for name, power in product(quantities, _POWERS):
        moving = big.rebuilt(*(swapped(own, {name: name * big.indices[0] ** power}) for own in big.children))
        if sketch.holds(swapped(around.claim, {big: moving, name: name * Bracket(big.last) ** power})):
            return True
    return False


def _untouched(claim: Formula, edit: Edit) -> set[Node]:
    """The names of the terms that `edit` leaves alone. That one of those varies would not explain the edited term.

    A name that drops out under a derivative may have given any term.
    """
    touched: set[Node] = set()
    for path in edit.slip.paths:
        depths = range(1, len(path) + 1)
        depth = next((at for at in depths if not isinstance(part_at(claim, path[:at]), Add | Bracket)), len(path))
        touched.update(walk(part_at(claim, path[:depth]), part_at(edit.mended, path[:depth])))
    slopes = (node for node in walk(claim) if isinstance(node, Bind) and node.operation == "derivative")
    return set(walk(swapped(claim, {big: big.first for big in slopes}))) - touched


def _variable(big: Bind) -> Term:
    """As the paper has it."""
    index, point = big.indices[0], big.first.children[0] if is_letter(big.first) else big.first
    variable = point if big.operation == "derivative" and isinstance(point, Var | Element) else index
    if isinstance(variable, Var):
        return Var(re.sub(r"_(bound)?'*$", "", variable.name), latex=variable.latex)
    return variable


def _elsewhere(
    parameters: Sequence[Term], arguments: Sequence[Term], body: Term, prose: Prose, around: Surroundings
) -> Iterator[tuple[Presumption, Doubt]]:
    """With R(q) = p q, R(2q) has the same p, as the limit of p q would. A mere mention of p does not count."""
    for parameter, argument in zip(parameters, arguments, strict=False):
        if isinstance(parameter, Var) and parameter.kind == "real" and bare(argument) != parameter:
            found = _under_an_operator(Bind("limit", (parameter,), argument, argument, body), prose, around)
            yield from (own for own in found if own[1].weight > Weight.FAINT and own[0].name not in parameters)


def _under_an_operator(big: Bind, prose: Prose, around: Surroundings) -> Iterator[tuple[Presumption, Doubt]]:
    variable = _variable(big)
    change: Change = "index" if big.operation in _COUNTING else "variable"
    for name in _constants(big):
        if name != variable and spellings(name)[-1] != spellings(variable)[-1]:
            doubt = prose.doubt(spellings(name), change, spellings(variable))
            if doubt := doubt or (_constraint(name, variable, around) if big.operation == "derivative" else None):
                yield Presumption(name, variable), doubt
    for member in _members(big) if big.operation == "derivative" else ():
        doubt = prose.doubt(spellings(member), change, spellings(variable))
        if doubt and doubt.weight == Weight.TIED and spellings(member)[-1] != spellings(variable)[-1]:
            yield Presumption(member, variable), doubt


def _members(big: Bind) -> Iterator[Element]:
    """Those that a sum within it runs over. They are mostly data, so only words that tie them count."""
    return (node for node in walk(big.body) if isinstance(node, Element) and not free(node) <= free(big))


def _constants(big: Bind) -> Iterator[Term]:
    outside, pending, seen = free(big), list[Node]((big.body,)), set[Node]()
    kinds = ("real", "size", "integer") if big.operation == "derivative" else ("real",)
    if big.operation in _COUNTING:
        seen.update(walk(*(own.sign.arguments if (own := measured(big)) else (big.first, big.last))))
    while pending:
        if (node := pending.pop()) in seen or (isinstance(node, Opaque) and _shows_all(node, big)):
            continue
        seen.add(node)
        pending += reversed(node.children)
        is_scripted = isinstance(node, Opaque) and _SCRIPTED.fullmatch(node.latex)
        if isinstance(node, Element) or (isinstance(node, Var) and node.kind in kinds) or is_scripted:
            yield from [term(node)] * (free(node) <= outside and not any(depends(node, index) for index in big.indices))


def _shows_all(piece: Opaque, big: Bind) -> bool:
    """The names in a density, in the range of an operator, or in an unknown term of a sum are no factors."""
    is_a_term = big.operation in _COUNTING and depends(piece, big.indices[0])
    return is_a_term or has_labels(piece) or piece.latex.startswith(WEIGHT)


def _constraint(name: Term, variable: Term, around: Surroundings) -> Doubt | None:
    """An equation such as p + q = m, which is given and has both, and does not say which of its names gives way."""
    if not isinstance(name, Var) or (around.stated.prose and around.stated.prose.is_constant(spellings(name))):
        return None
    for line in around.record.premises.naming(name.name):
        said, nodes = line.stated, set(walk(line.formula))
        is_model = line.standing == "given" and said.cue != "hence" and not (said.is_first_order or said.is_local)
        is_bare = not said.link and subject(line.formula) is None and not any(isinstance(n, Bind) for n in nodes)
        if is_model and is_bare and is_equation(line.formula) and variable in nodes and around.has(line):
            return Doubt(Weight.DESCRIBED, said.place)
    return None


def _under_a_mean(moment: Moment, prose: Prose, around: Surroundings) -> Iterator[tuple[Presumption, Doubt | None]]:
    for operand in moment.operands:
        for name in presumed(operand, moment.sorts):
            assert isinstance(name, Term)
            yield Presumption(name), prose.doubt(spellings(name), "outcome")
        for name in varying(operand, moment) if moment.is_dated else ():
            if isinstance(name, Var | Element) and is_dated_by(name, moment) and not _is_assumed_known(name, around):
                yield Presumption(name, moment.under, True), prose.doubt(spellings(name), "date")


def _in_a_distribution(
    moment: Moment, nodes: Sequence[Node], uses: Collection[str] | None, prose: Prose
) -> Iterator[tuple[Presumption, Doubt]]:
    """With a random parameter, it would be only the conditional one."""
    laws = [own for own in moment.sorts.facts if isinstance(own, Law) and (uses is None or own.words in uses)]
    spelt = {own for node in nodes if isinstance(node, Var | Element) for own in spellings(node)} if laws else ()
    for parameter in (parameter for law in laws if law.of in spelt for parameter in law.parameters):
        for name in presumed(parameter, moment.sorts):
            if isinstance(name, Term) and (doubt := prose.doubt(spellings(name), "outcome")):
                yield Presumption(name), doubt


def _is_assumed_known(name: Term, around: Surroundings) -> bool:
    """By `E_t[r_t] = r_t`."""
    assumed = (found.formula for found in around.step.context.assumptions if is_equation(found.formula))
    means = (own.children[0] for own in assumed if isinstance(own, Relation) and own.right == name)
    return any(isinstance(mean, Moment) and mean.is_dated and mean.operands == (name,) for mean in means)
