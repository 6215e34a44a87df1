"""Works probabilities out one step at a time: Bayes' theorem, independence, the product rule and total probability.

The graph is read off the table entries in which `tidy` gives a probability. The checker says what is independent.
With no network, the events are taken in the desk's order, as in the chain rule, or else summed up from the cells.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symvet.compose.desk import Desk, Range, Stuck
from symvet.compose.premises import assumed, earlier, grounds_of
from symvet.compose.prose import LINE, LONGEST, Passage, Sentence, because, equations, opening
from symvet.compose.ring import atoms, ratio, unspelt
from symvet.compose.wording import parts, put
from symvet.document.binding import fresh, substitute
from symvet.document.events import Both, Complement, Either, Event, Outcome, Probability, Run
from symvet.document.formulas import Relation
from symvet.document.structure import Assumption, Chain, Claim, Context
from symvet.document.terms import Add, Bind, Div, Number, Term, Use, Var, bare, product, term, total
from symvet.document.tree import Node, walk
from symvet.evaluate import Evaluation
from symvet.run.jobs import CHEAP
from symvet.tidy.comparisons import ONE, is_number, replaced
from symvet.tidy.parameters import worked_out
from symvet.tidy.shortest import length

_MOST_CELLS = 8


@dataclass(frozen=True)
class Working:
    """`chance` equals `value`, by the rule that `words` name."""

    chance: Probability
    value: Term
    words: Sentence


def chance(events: Iterable[Event], given: Iterable[Event] = ()) -> Probability:
    found, conditions = (tuple(dict.fromkeys(part)) for part in (events, given))
    event = found[0] if len(found) == 1 else Both(found)
    return Probability(event, (conditions[0] if len(conditions) == 1 else Both(conditions)) if conditions else None)


def opposite(event: Event) -> Event:
    return event.operand if isinstance(event, Complement) else Complement(event)


def _node(atom: Event) -> Event:
    found = unspelt(atom)
    return found.operand if isinstance(found, Complement) else found


def _nodes(*events: Event | None) -> list[Event]:
    return [_node(atom) for event in events for atom in atoms(event)]


def in_entries(desk: Desk, written: Term, is_set: bool = False) -> Term:
    """`written` in table entries, or if `is_set` in the values that they are set to. An index counts as a size."""
    context = desk.context if is_set else Context(desk.context.network, True)
    sizes = {found.index: Var(f"{found.index.name}_", "size") for found in desk.ranges}
    for found, size in zip(desk.ranges, sizes.values(), strict=True):
        bounds = Assumption(size.name, (found.first <= size) & (size <= found.last))
        context = replace(context, assumptions=(*context.assumptions, bounds))
    back = {size: index for index, size in sizes.items()}
    return desk.noted(
        ("entries", written, is_set), lambda: put(replaced(worked_out(substitute(written, sizes), context), back), {})
    )


def above(desk: Desk, event: Event) -> list[Event]:
    """The two-valued ancestors of an event's nodes, other than those."""
    own, network = _nodes(event), desk.context.network
    if network is None:
        last = max((desk.order.index(node) for node in own if node in desk.order), default=0)
        return [node for node in desk.order[:last] if node not in own]
    indices = {found.index for found in desk.ranges}
    found = (
        _affirmed(node)
        for node in walk(in_entries(desk, Probability(event)))
        if isinstance(node, Outcome)
        and network.arity(node.name) == Number("2")
        and all(name in indices or getattr(name, "kind", "") != "index" for name in node.free_symbols)
    )
    return [node for node in dict.fromkeys(found) if _node(node) not in own]


def _affirmed(node: Outcome) -> Outcome:
    return Outcome(node.name, node.index, None, node.latex)


def is_upstream(desk: Desk, event: Event, of: Event) -> bool:
    return not set(_nodes(event)).isdisjoint(map(_node, above(desk, of)))


def _structural(desk: Desk) -> Desk:
    """Where what holds is due to the network alone."""
    network = desk.context.network
    return desk if network is None else replace(desk, context=Context(network, True))


def screened(desk: Desk, found: Probability) -> Probability:
    """Without the conditions that make no difference to it."""

    def work() -> Probability:
        given = list(atoms(found.given))
        for condition in atoms(found.given):
            rest = [other for other in given if other != condition]
            if _structural(desk).holds(Relation(found, "=", chance(atoms(found.event), rest))):
                given = rest
        short = found if len(given) == len(atoms(found.given)) else chance(atoms(found.event), given)
        return next((own for own in _written(desk) if ratio(own, short) == 1), short)

    return desk.noted(("screened", found), work)


def _written(desk: Desk) -> list[Probability]:
    """The probabilities as the author spells them."""
    formulas = [*(fact.relation for fact in earlier(desk)), *(found.formula for found in desk.context.assumptions)]
    return desk.noted("written", lambda: [n for n in walk(*desk.words, *formulas) if isinstance(n, Probability)])


def _apart(desk: Desk, found: Probability) -> list[Probability]:
    """The independent parts of a conjunction."""
    events, given = atoms(found.event), atoms(found.given)
    for count in range(1, len(events) // 2 + 1 if len(events) <= 5 else 0):
        for some in itertools.combinations(events, count):
            pair = chance(some, given), chance((event for event in events if event not in some), given)
            if _structural(desk).holds(Relation(found, "=", product(pair))):
                return [part for half in pair for part in _apart(desk, half)]
    return [screened(desk, found)]


def _short(desk: Desk, events: Iterable[Event], given: Iterable[Event]) -> Term:
    """Split into its independent parts, unless an earlier result speaks of the whole."""
    whole = screened(desk, chance(events, given))
    is_known = whole in set(parts(*(fact.relation.left for fact in earlier(desk))))
    return whole if is_known else product(_apart(desk, whole))


def _is_plain(found: Probability) -> bool:
    return all(isinstance(node, Outcome | Run) for node in _nodes(found.event, found.given))


def _inverted(desk: Desk, found: Probability) -> Working | None:
    events, given = atoms(found.event), atoms(found.given)
    evidence = [condition for condition in given if is_upstream(desk, found.event, condition)]
    if not evidence:
        return None
    rest = [condition for condition in given if condition not in evidence]
    joint = put(_short(desk, events, rest) * _short(desk, evidence, [*events, *rest]), {})
    return Working(found, joint / screened(desk, chance(evidence, rest)), ("by Bayes' theorem",))


def by_odds(posterior: Term, law: Relation) -> Term | None:
    """A posterior, if `law` gives the likelihood ratio of its evidence."""
    if not isinstance(posterior, Probability) or posterior.given is None:
        return None
    values = posterior.event, opposite(posterior.event)
    if ratio(law.left, Probability(posterior.given, values[0]) / Probability(posterior.given, values[1])) != 1:
        return None
    weight = Probability(values[0]) * law.right
    return Div(put(weight, {}), put(weight, {}) + Probability(values[1]))


def _separated(desk: Desk, found: Probability) -> Working | None:
    events, given = atoms(found.event), atoms(found.given)
    if ratio(value := product(_apart(desk, found)), found) != 1:
        return Working(found, value, ("by independence in the network" if desk.context.network else "by independence",))
    for first in events:
        rest = [event for event in events if event != first]
        if rest and not above(desk, first) and is_upstream(desk, first, chance(rest).event):
            value = put(_short(desk, [first], given) * _short(desk, rest, [first, *given]), {})
            return Working(found, value, ("by the product rule",))
    return None


def _hidden(desk: Desk, found: Probability) -> list[Event]:
    """The ancestors that it is not conditional on, and that matter."""
    known, events, given = _nodes(found.given), atoms(found.event), atoms(found.given)
    nodes = [node for node in above(desk, found.event) if _node(node) not in known]
    return [node for node in nodes if ratio(screened(desk, chance(events, [*given, node])), found) != 1]


def _summed(desk: Desk, found: Probability, node: Event) -> Working:
    events, given = atoms(found.event), atoms(found.given)
    terms = (_short(desk, [value], given) * _short(desk, events, [*given, value]) for value in (node, opposite(node)))
    return Working(found, put(total(terms), {}), ("summing over ", node))


def _pivot(desk: Desk, chances: Sequence[Probability]) -> Event | None:
    """The node to sum over: one that screens conditions off, leads to the author's terms, or is high up."""
    conditions = {unspelt(atom) for found in chances for atom in atoms(found.given)}
    mentioned = _nodes(*conditions)

    def merit(node: Event) -> tuple[int, bool, int, bool, int]:
        wider = [chance(atoms(c.event), [*atoms(c.given), node]) for c in chances if node in _hidden(desk, c)]
        dropped = sum(len(atoms(c.given)) - len(atoms(screened(desk, c).given)) for c in wider)
        familiar = sum(screened(desk, c) in _written(desk) for c in wider)
        is_split = {unspelt(node), opposite(unspelt(node))} <= conditions
        return -dropped, not is_split, -familiar, _node(node) not in mentioned, len(above(desk, node))

    return min((node for found in chances for node in _hidden(desk, found)), key=merit, default=None)


def _item(desk: Desk, found: Probability) -> Working | None:
    """A run of items that are independent, as a product."""
    if not isinstance(run := found.event, Run):
        return None
    index = fresh(Var("i", "index"), found, *desk.words)
    inner = desk.over(index, run.first, run.last)
    body = chance([Outcome(run.name, index, None, run.latex)], atoms(found.given))
    if not _structural(desk).holds(Relation(found, "=", Bind("product", (index,), run.first, run.last, body))):
        return None
    value = Bind("product", (index,), run.first, run.last, screened(inner, body))
    return Working(found, value, ("by independence in the network",))


def all_cells(desk: Desk) -> list[Probability]:
    """Those of the joint distribution, if the desk works with them and they are few."""
    events = events_of(*desk.words, *(assumption.formula for assumption in desk.context.assumptions))
    if desk.context.network is not None or desk.order or not events or 2 ** len(events) > _MOST_CELLS:
        return []
    return [chance(cell) for cell in itertools.product(*((event, opposite(event)) for event in events))]


def _in_cells(desk: Desk, found: Probability) -> Working | None:
    if found.given is not None:
        value = chance([*atoms(found.event), *atoms(found.given)]) / chance(atoms(found.given))
        return Working(found, value, ("by the definition of conditional probability",))
    cells = [cell for cell in all_cells(desk) if _occurs(unspelt(found.event), set(atoms(unspelt(cell.event))))]
    is_new = len(cells) > 1 or (cells and ratio(cells[0], found) != 1)
    return Working(found, total(cells), ("by additivity",)) if is_new else None


def _occurs(event: Event, cell: set[Event]) -> bool:
    match event:
        case Both(inner) | Either(inner):
            return (all if isinstance(event, Both) else any)(_occurs(part, cell) for part in inner)
        case Complement(operand):
            return not _occurs(operand, cell)
    return event in cell


def events_of(*roots: Node) -> list[Event]:
    return list({_node(n): _affirmed(n) for n in walk(*roots) if isinstance(n, Outcome)}.values())


def workings(desk: Desk, chances: Sequence[Probability]) -> list[Working]:
    """The next step for each probability that is due one."""
    steps = _steps(desk, chances)
    return [replace(s, words=(*s.words, *assuming(desk, Relation(s.chance, "=", s.value)))) for s in steps]


def assuming(desk: Desk, equation: Relation) -> Sentence:
    """With no network, the assumed independences on which an equation between probabilities rests."""
    if desk.context.network is not None:
        return ()
    facts = [fact for fact in assumed(desk) if fact.relation.operator == "="]
    own = {ground for fact in facts for ground in fact.grounds}
    is_law = not facts or replace(desk, context=Context(regular=True)).holds(equation)
    used = [] if is_law else [ground for ground in grounds_of(desk, equation) if ground in own]
    return (", and ", *because(used)) if used else ()


def _steps(desk: Desk, chances: Sequence[Probability]) -> list[Working]:
    if desk.context.network is None and not desk.order:
        conditional = [found for found in chances if found.given is not None]
        return [step for found in conditional or chances if (step := _in_cells(desk, found))]
    plain = [found for found in chances if _is_plain(found)]
    for rule in (_separated, _inverted):
        if steps := [step for found in plain if (step := rule(desk, found))]:
            return steps
    if (node := _pivot(desk, plain)) is not None:
        return [_summed(desk, found, node) for found in plain if node in _hidden(desk, found)]
    steps = [step for found in plain if (step := _item(desk, found))]
    entries = ((found, in_entries(desk, found)) for found in chances)
    others = (Working(c, value, ("in the entries of the tables",)) for c, value in entries if ratio(c, value) != 1)
    return steps or [step for step in others if length(step.value) <= LONGEST]


def number_for(desk: Desk, leaf: Term) -> Term | None:
    """The number that the assumptions make of a probability or a name, as in a worked example."""

    def work() -> Term | None:
        settings = (fact.relation for fact in assumed(desk) if fact.relation.operator == "=")
        if desk.ranges or not any(is_number(bare(setting.right)) for setting in settings):
            return None
        result = desk.proof(Relation(leaf, "=", leaf), CHEAP)
        if result is None or result.witness is None:
            return None
        value = Evaluation(desk.context, result.witness.sizes, result.witness.values).value(leaf)
        return term(value) if isinstance(value, Fraction) and desk.holds(Relation(leaf, "=", term(value))) else None

    return desk.noted(("number", leaf), work)


def value_of(desk: Desk, found: Probability) -> Term | None:
    """What the assumptions make of a probability, if that is short and has no probability in it."""
    if (number := number_for(desk, found)) is not None:
        return number
    value = in_entries(desk, found, is_set=True)
    is_free = not any(isinstance(node, Probability) for node in walk(value))
    if not is_free or length(value) > LINE:
        return None
    names = [Use(found) for found in desk.definitions if not any(isinstance(n, Probability) for n in walk(found))]
    sums = (node for node in parts(value) if isinstance(node, Add))
    return put(value, {node: name for node in sums for name in names if ratio(node, name, opens=True) == 1})


def is_given(desk: Desk, found: Term) -> bool:
    """Whether an assumption sets it outright."""
    settings = (fact.relation for fact in assumed(desk) if fact.relation.operator == "=")
    plain = (own.left for own in settings if not any(isinstance(node, Probability) for node in walk(own.right)))
    return any(ratio(left, found) == 1 or ratio(ONE - left, found) == 1 for left in plain)


def evaluated(desk: Desk, chances: Sequence[Probability]) -> Passage:
    """How probabilities come to have their values, from the simplest up. An entry that is set needs no line."""
    levels: dict[int, dict[Sentence, list[Claim | Chain]]] = {}
    heights: dict[tuple[Probability, tuple[Range, ...]], int] = {}
    rules: dict[tuple[Event | None, Term], Sentence] = {}

    def height(at: Desk, found: Probability) -> int:
        """How many lines lie under that of `found`, which is written down on the way."""
        if (found, at.ranges) in heights:
            return heights[found, at.ranges]
        heights[found, at.ranges] = 0
        if is_given(at, found) or (value := value_of(at, found)) is None or not (steps := workings(at, [found])):
            return 0
        within, inner = _factors(at, steps[0])
        if all_cells(at) and not all(is_given(at, part) or workings(at, [part]) for part in inner):
            raise Stuck  # nothing shows what the cells come to
        level = 1 + max((height(within, part) for part in inner if _is_laborious(within, part)), default=0)
        words, line = _line(at, steps[0], value)
        if rules.setdefault((found.given, value), words) != words:
            words, line = ("likewise",), at.chain(found, value)
        levels.setdefault(level, {}).setdefault(words, []).append(line)
        heights[found, at.ranges] = level
        return level

    for found in chances:
        height(desk, found)
    return tuple(sentence for level in sorted(levels) for sentence in told(levels[level]))


def _line(desk: Desk, step: Working, value: Term) -> tuple[Sentence, Claim | Chain]:
    """A value that is a name is spelt out first."""
    spelt_out = in_entries(desk, step.chance, is_set=True) if isinstance(value, Use) else value
    try:
        return step.words, desk.chain(step.chance, step.value, spelt_out, spelt_out if desk.ranges else value)
    except Stuck:
        return ("by the tables",), desk.chain(step.chance, value)


def told(groups: Mapping[Sentence, Sequence[Claim | Chain]]) -> Passage:
    """Equations, after the rule that gives them."""
    return tuple((*opening(words), ", ", *equations(lines)) for words, lines in groups.items())


def _factors(desk: Desk, step: Working) -> tuple[Desk, list[Probability]]:
    """The probabilities in a value, and the desk at which they make sense."""
    value = step.value
    within = desk.within(value) if isinstance(value, Bind) else desk
    return within, [found for found in parts(value) if isinstance(found, Probability) and found != step.chance]


def _is_laborious(desk: Desk, found: Probability) -> bool:
    """Whether there is a sum in its value, which a reader would not see at once."""
    for step in () if is_given(desk, found) else workings(desk, [found]):
        within, inner = _factors(desk, step)
        return isinstance(step.value, Add | Div) or any(_is_laborious(within, part) for part in inner)
    return False
