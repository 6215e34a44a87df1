"""The way from terms to the algebra and back: lowers them, with the quantities in which an answer may be written.

The quantities are the unknowns, their complements, the author's definitions, Bayes factors and odds ratios.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symvet.check.written import Written
from symvet.document.errors import InputError
from symvet.document.events import Complement, Outcome, Probability
from symvet.document.formulas import ForAll, Formula, Logic, Operator, Relation, conjuncts
from symvet.document.latex import latex
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Bind, Definition, Div, Term, Use, Var, bare, product, term, total
from symvet.document.tree import walk
from symvet.document.unknowns import Site
from symvet.kernel.graph import PIECEWISE
from symvet.lower.lowered import Lowered, OutOfScope
from symvet.lower.step import lower
from symvet.tidy.algebra.problem import Form, Problem, Quantity
from symvet.tidy.coinage import Coinage
from symvet.tidy.comparisons import ONE, ZERO, monomial, replaced
from symvet.tidy.powers import recombined
from symvet.write.shortening import shortened, tidied

_MARK = "#mark"
_NOUGHT = ("const", 0, 1)
# Costs, against 1 for a variable. A row is familiar if the author compares its two entries.
_DEFINED, _FAMILIAR, _COINED, _COINED_FOR_A_PARENT, _ODDS_RATIO = 0.9, 0.99, 1.0, 2.2, 2.0


@dataclass(frozen=True)
class Row:
    """The chances of one event, or of a run of items, given a condition and given its negation."""

    given: Term
    otherwise: Term
    nodes: tuple[int, int]


@dataclass(frozen=True)
class Lowering:
    """`nodes` stand for the terms and formulas that were lowered. `words` are the problem's quantities, as terms."""

    problem: Problem
    lowered: Lowered
    nodes: tuple[int, ...]
    words: tuple[Term, ...]
    rows: tuple[Row, ...]

    @property
    def variables(self) -> dict[int, Term]:
        """The real unknowns and the table entries, by node, with products of entries but no sizes or logs."""
        found: dict[int, Term] = {}
        nodes = self.problem.nodes
        for quantity, word in zip(self.problem.quantities, self.words, strict=True):
            at = quantity.powers[0][0]
            if nodes[at][0] == "var" and at not in self.problem.functions and getattr(word, "kind", "") != "size":
                found.setdefault(at, word)
        return found

    def term(self, form: Form) -> Term:
        if isinstance(form, int):
            return recombined(self.words[form])
        ordered = sorted(form, key=lambda part: part.coefficient < 0)
        parts = (monomial(part.coefficient, ((self.term(f), k) for f, k in part.powers)) for part in ordered)
        return recombined(total(parts))


def lowering(
    parts: Sequence[Term | Formula],
    context: Context,
    deadline: float,
    definitions: Sequence[Definition] | None = None,
    order: Sequence[Site] | None = None,
    sizes: Mapping[str, int] | None = None,
    coinage: Coinage | None = None,
    keep: Sequence[Term] = (),
    divisors: Mapping[Term, Term] | None = None,
) -> Lowering | None:
    """With `definitions`, even none, `coinage` gives new names. No equation eliminates `keep`, or else a parameter.

    `divisors` are words for long factors of fixed sign, with their values: by default, those written in `parts`.
    """
    names_divisors = all(isinstance(part, Term) for part in parts)
    uses = [Use(definition) for definition in definitions or ()]
    below = [node.denominator for node in walk(*parts) if isinstance(node, Div)] if names_divisors else []
    below = [part for part in below if not any(isinstance(n, Var) and n.kind == "index" for n in part.free_symbols)]
    divisors = {bare(part): part for part in below} if divisors is None else divisors
    asked = [*parts, *uses, *divisors.values()]
    context = _with_parameters_bounded(context)
    kept = [*keep, *(name for name in parameters(context) if not _is_replaced(name, context, keep))]
    if (found := lowered_parts([*asked, *kept], context, deadline, order, sizes)) is None:
        return None
    case, nodes = found
    marked = {word for word in case.terms.values() if isinstance(word, Var) and word.name.startswith(_MARK)}
    entries = list(_plain(case, marked))
    events = list(dict.fromkeys(node.name for node in walk(*parts) if isinstance(node, Outcome)))
    rows = tuple(sorted(_rows(entries), key=lambda row: _first_mention(row, events)))
    mentioned = set(walk(*parts, *_assumed(context)))
    familiar = {word for row in rows if {row.given, row.otherwise} <= mentioned for word in (row.given, row.otherwise)}
    entries = [(word, replace(q, cost=_FAMILIAR) if word in familiar else q) for word, q in entries]
    if definitions is not None:
        entries += [(use, Quantity(((at, 1),), _DEFINED)) for use, at in zip(uses, nodes[len(parts) :], strict=False)]
        entries += _coined(rows, entries, context, coinage) if coinage else ()
    written = zip(divisors, nodes[len(parts) + len(uses) : len(asked)], strict=True)
    entries += [(part, Quantity(((at, 1),), 1.6, whole=True)) for part, at in written]
    unmarked = (_NOUGHT if case.terms.get(at) in marked else node for at, node in enumerate(case.obligation.nodes))
    quantities, fixed = tuple(quantity for _, quantity in entries), frozenset(nodes[len(asked) :])
    problem = Problem(tuple(unmarked), case.obligation.hypotheses, case.applications, quantities, fixed)
    return Lowering(problem, case, tuple(nodes[: len(parts)]), tuple(word for word, _ in entries), rows)


def lowered_parts(
    parts: Sequence[Term | Formula],
    context: Context,
    deadline: float,
    order: Sequence[Site] | None = None,
    sizes: Mapping[str, int] | None = None,
) -> tuple[Lowered, list[int]] | None:
    """One graph, with the node of each part. Where the sizes fall into cases, this is the last."""
    marks = [Var(f"{_MARK}{at}") for at in range(len(parts))]
    claims = (
        Logic("or", (part, Relation(mark, "<", mark))) if isinstance(part, Formula) else Relation(part, "<", mark)
        for part, mark in zip(parts, marks, strict=True)
    )
    try:
        case = lower(Logic("and", tuple(claims)), context, sizes=sizes, deadline=deadline, order=order)[-1]
    except (OutOfScope, InputError):
        return None
    return case, _marked(case, marks)


def _set_entries(formula: Formula) -> Iterator[Term]:
    """What probabilities are set to."""
    for part in conjuncts(formula):
        if isinstance(part, ForAll):
            yield from _set_entries(part.body)
        elif isinstance(part, Relation) and part.operator == "=":
            for side, value in ((part.left, part.right), (part.right, part.left)):
                is_free = not any(isinstance(node, Probability) for node in walk(value))
                yield from [bare(value)] * (isinstance(bare(side), Probability) and is_free)


def parameters(context: Context) -> list[Var]:
    """The unknowns in which the assumptions give probabilities, as `rho` in P(r) = rho."""
    values = (value for formula in _assumed(context) for value in _set_entries(formula))
    return [node for node in walk(*values) if isinstance(node, Var) and node.kind == "real"]


def _is_replaced(parameter: Var, context: Context, keep: Sequence[Term]) -> bool:
    """Whether an equation ties it to something that is to be kept in its place."""
    ties = (part for formula in _assumed(context) for part in conjuncts(formula) if isinstance(part, Relation))
    return any(tie.operator == "=" and parameter in (inside := set(walk(tie))) and inside & set(keep) for tie in ties)


def _with_parameters_bounded(context: Context) -> Context:
    """A parameter that is a probability has its range, so that 1 - rho is known for a complement."""
    names = (value for formula in _assumed(context) for value in _set_entries(formula) if isinstance(value, Var))
    below: Operator = "<" if context.is_regular else "<="
    ends = [pair for name in dict.fromkeys(names) for pair in ((ZERO, name), (name, ONE))]
    bounds = (Assumption(f"#range{at}", Relation(low, below, high)) for at, (low, high) in enumerate(ends))
    return replace(context, assumptions=(*context.assumptions, *bounds))


def _marked(case: Lowered, marks: Sequence[Var]) -> list[int]:
    """The node of each t in `t < mark`, and of each formula in `formula or mark < mark`."""
    nodes = case.obligation.nodes
    variables = {word: at for at, word in case.terms.items()}
    places = {variables[mark] for mark in marks}
    compared = {node[2]: node[1] for node in nodes if node[0] == "sub" and node[2] in places}
    for node in nodes:
        if node[0] == "or" and len(node) == 3 and nodes[node[2]][0] == "rel":
            last = nodes[nodes[node[2]][1]]
            compared |= {last[1]: node[1]} if last[0] == "sub" and last[1] in places else {}
    return [compared[variables[mark]] for mark in marks]


def _assumed(context: Context) -> Iterator[Formula]:
    return (assumption.formula for assumption in context.assumptions)


def _plain(case: Lowered, marks: set[Var]) -> Iterator[tuple[Term, Quantity]]:
    """The variables, their complements where these have names, and the probabilities that are derived."""
    nodes = case.obligation.nodes
    written = Written(nodes, case.terms)
    for at, node in enumerate(nodes):
        if node[0] == "var" or node[0] in PIECEWISE:
            if (word := written.term(at)) not in marks:
                yield (tidied if node[0] == "var" else shortened)(word), Quantity(((at, 1),))
        elif at in case.terms:
            is_complement = node[0] == "sub" and nodes[node[1]] == ("const", 1, 1) and nodes[node[2]][0] == "var"
            yield tidied(case.terms[at]), Quantity(((at, 1),), 1.0 if is_complement else 1.5, not is_complement)


def _chance(word: Term) -> Probability | None:
    """The probability that `word` is, or of which it is a product."""
    inner = word.body if isinstance(word, Bind) and word.operation == "product" else word
    return inner if isinstance(inner, Probability) else None


def _rows(entries: Sequence[tuple[Term, Quantity]]) -> Iterator[Row]:
    variables = {word: quantity.powers[0][0] for word, quantity in entries if not quantity.whole}
    for word, at in variables.items():
        chance = _chance(word)
        if chance is not None and isinstance(chance.event, Outcome) and isinstance(chance.given, Outcome):
            other = replaced(word, {chance: Probability(chance.event, Complement(chance.given))})
            if other in variables:
                yield Row(word, other, (at, variables[other]))


def _first_mention(row: Row, events: list[str]) -> int:
    name = next(node.name for node in walk(row.given) if isinstance(node, Outcome))
    return events.index(name) if name in events else len(events)


def complement(word: Term) -> Term:
    if isinstance(word, Probability) and isinstance(word.event, Outcome | Complement):
        event = word.event
        return Probability(event.operand if isinstance(event, Complement) else Complement(event), word.given)
    return term(1) - word


def odds_ratio(given: Term, otherwise: Term) -> Term:
    return Div(product([given, complement(otherwise)]), product([otherwise, complement(given)]))


def _coined(
    rows: Sequence[Row], entries: Sequence[tuple[Term, Quantity]], context: Context, coinage: Coinage
) -> list[tuple[Term, Quantity]]:
    """A Bayes factor for each row, and an odds ratio for each that is not a run."""
    network = context.network
    nodes = {word: quantity.powers[0][0] for word, quantity in entries}
    parents = {*itertools.chain(*network.parents.values(), *(i.parents for i in network.items))} if network else set()
    found: list[tuple[Term, Quantity]] = []

    def coin(stem: str, label: str, shown: str, body: Term) -> Use:
        wanted = re.sub(r"[^\w']|'(?=.*[^'])", "", f"{stem}_{label}")
        name = coinage.name(wanted, body)
        return Use(Definition(name, (), body, rf"\mathit{{{stem}}}{name.removeprefix(wanted)}_{{{shown}}}"))

    for row in rows:
        chance, other = _chance(row.given), _chance(row.otherwise)
        if chance is None or other is None or not isinstance(chance.event, Outcome):
            continue
        is_run = isinstance(row.given, Bind)
        label, shown = str(chance.event).replace("[", "_"), latex(chance.event)
        if is_run and chance.given is not None:
            label, shown = f"on_{chance.given}", rf"\mathrm{{on}}\,{latex(chance.given)}"
        ratio = coin("Bf", label, shown, replaced(row.given, {chance: Div(chance, other)}))
        cost = _COINED if network and chance.event.name not in parents else _COINED_FOR_A_PARENT
        found.append((ratio, Quantity(((row.nodes[0], 1), (row.nodes[1], -1)), cost)))
        complements = [nodes.get(complement(word)) for word in (row.given, row.otherwise)]
        if complements[0] is not None and complements[1] is not None:
            powers = ((row.nodes[0], 1), (row.nodes[1], -1), (complements[0], -1), (complements[1], 1))
            found.append(
                (coin("OR", label, shown, odds_ratio(row.given, row.otherwise)), Quantity(powers, _ODDS_RATIO))
            )
    return found
