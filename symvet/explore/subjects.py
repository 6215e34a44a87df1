"""What is explored: something of a paper, or a claim with its assumptions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from symvet.document.arrows import NAME
from symvet.document.builder import TheoremDraft
from symvet.document.errata import resolve
from symvet.document.errors import InputError, Place
from symvet.document.formulas import ForAll, Formula, Relation, conjunction, conjuncts, formula
from symvet.document.network import Network
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context, Theorem
from symvet.document.terms import Definition, Term, Use, term
from symvet.document.tree import Node, walk
from symvet.document.validate import validate
from symvet.explore import papers
from symvet.read.plain import declared_names, labelled_assumptions, read_together

Target: TypeAlias = "str | Term | Formula | Theorem | TheoremDraft"


@dataclass(frozen=True)
class Subject:
    """`content` is a claim, or an expression. `mentioned` are formulas whose names texts may use."""

    name: str
    content: Formula | Term
    context: Context
    mentioned: tuple[Node, ...] = ()
    theorem: Theorem | None = None

    @property
    def nodes(self) -> list[Node]:
        return [self.content, *(assumption.formula for assumption in self.context.assumptions), *self.mentioned]

    @property
    def definitions(self) -> tuple[Definition, ...]:
        """Those with no parameters."""
        return tuple(node for node in walk(*self.nodes) if isinstance(node, Definition) and not node.parameters)

    @property
    def claim(self) -> Formula:
        return formula(self.content)

    def read(self, given: object, is_claim: bool) -> Formula | Term:
        """A text or a ready-made formula or term, in the names of this subject."""
        return _read(given, is_claim, [], self.nodes, self.context.network)[0]


def subject(
    target: Target,
    is_claim: bool,
    instead: object = None,
    assume: object = (),
    network: str | Network | None = None,
    regular: bool = False,
    define: object = (),
    model: Path | str | None = None,
    has_map: bool = False,
) -> Subject:
    """A claim or an expression. For a theorem, `instead` takes the place of its statement, and a paper needs one.

    With `has_map`, so does the claim of the first map that the theorem declares.
    """
    if isinstance(target, TheoremDraft):
        target = target.finished()
    if isinstance(target, Theorem) or (isinstance(target, str) and papers.is_named_by(target)):
        if network is not None:
            raise InputError("a paper has its own network, so leave out --network")
        found = papers.found(target, model, instead is None, has_map)
        start = Subject(
            found.name, term(0), found.context, (*found.mentioned, *(a.formula for a in found.lines)), found.theorem
        )
        start = replace(start, context=replace(start.context, regular=start.context.regular or regular))
        asked = found.claim if instead is None else instead
        extended = _extended(start, asked, is_claim or instead is None, assume, define)
        return replace(extended, context=papers.with_lines(extended.context, extended.content, found.lines))
    if model is not None or instead is not None:
        raise InputError('--model, --claim and --of go with a theorem, PATH::"Theorem 2", or with a paper')
    if isinstance(network, str):
        network = Network(network, regular=regular)
    elif not isinstance(network, Network | None):
        raise InputError(f"expected a network such as 'h -> c, f; c -> e', but found {network!r}")
    return _extended(Subject("", term(0), Context(network, regular)), target, is_claim, assume, define)


def claim_in(paper: Path, claim: str, assume: object, network: str | None, regular: bool, model: Path | None) -> Step:
    """A claim in the setting of a manuscript."""
    if not papers.is_named_by(str(paper)):
        raise InputError(f"{paper} is no manuscript in LaTeX or Markdown")
    found = subject(str(paper), True, claim, assume, network, regular, model=model)
    return Step("claim", "", found.claim, found.context, Place(), is_statement=True)


def _extended(start: Subject, content: object, is_claim: bool, assume: object, define: object) -> Subject:
    network, uses = start.context.network, []
    for name, body in equations(define, "--define", "B = P(e|c)/P(e|~c)"):
        if isinstance(name, Use) and body is None:
            uses.append(name)
            continue
        known = declared_names([*start.nodes, *uses], network)
        if not isinstance(name, str) or not NAME.fullmatch(name) or body is None:
            raise InputError(f'write a definition as "B = P(e|c)/P(e|~c)", with a name on the left, not {name}')
        if name in known:
            raise InputError(f"{name} has a meaning already, so the definition needs another name")
        read, _ = _read(body, False, [], [*start.nodes, *uses], network, judge=False)
        uses.append(Use(Definition(name, (), term(read))))
    labelled = labelled_assumptions(assume)
    found, assumed = _read(content, is_claim, [item for _, item in labelled], [*start.nodes, *uses], network)
    named = {assumption.name: assumption for assumption in start.context.assumptions}
    for (label, item), hypothesis in zip(labelled, assumed, strict=True):
        name = label or " ".join(str(item).split())
        if named.setdefault(name, Assumption(name, hypothesis)).formula != hypothesis:
            raise InputError(f"two different assumptions are both called {name}")
    context = replace(start.context, assumptions=tuple(a for a in named.values() if a.formula != conjunction(())))
    stated = [part if isinstance(part, Formula) else Relation(part, "=", term(0)) for part in (found, *uses)]
    validate(Step("claim", "", conjunction(stated), context, Place()))
    return replace(start, content=found, context=context, mentioned=(*uses, *start.mentioned))


def _read(
    asked: object,
    is_claim: bool,
    assumed: Sequence[object],
    known: Sequence[Node],
    network: Network | None,
    judge: bool = True,
) -> tuple[Formula | Term, list[Formula]]:
    item = asked if isinstance(asked, str) else resolve(formula(asked) if is_claim else term(asked))
    given = [found if isinstance(found, str) else resolve(formula(found)) for found in assumed]
    return read_together(item, is_claim, given, known, network, judge)


def equations(given: object, option: str, example: str) -> Iterator[tuple[object, object]]:
    """The two sides of each "left = right", or the items of a mapping. With no `=`, the right side is None."""
    if isinstance(given, Mapping):
        yield from given.items()
        return
    for item in given if isinstance(given, Iterable) and not isinstance(given, str | Node) else [given]:
        match item:
            case str():
                left, *right = re.split(r":?=(?![^()]*\))", item, maxsplit=1)
                yield left.strip(), right[0].strip() if right else None
            case Relation(side, "=", value):
                yield side, value
            case Term():
                yield item, None
            case _:
                raise InputError(f'{option} takes something like "{example}", not {item!r}')


def _pieces(whole: Formula) -> Iterator[Formula]:
    for part in conjuncts(whole):
        if isinstance(part, ForAll):
            yield from (ForAll(part.index, part.first, part.last, piece) for piece in _pieces(part.body))
        else:
            yield part


def separated(context: Context) -> Context:
    """`context` with each conjunct as an assumption of its own: `0 < q < p` is two."""
    found: dict[str, Assumption] = {}
    for assumption in context.assumptions:
        pieces = list(_pieces(assumption.formula))
        for piece in [assumption] if len(pieces) == 1 else (Assumption(str(p), p, assumption.place) for p in pieces):
            found.setdefault(piece.name, piece)
    return replace(context, assumptions=tuple(found.values()))


def irregular(context: Context) -> Context:
    old = context.network
    new = old and Network(old.arrows, items=old.items, values=old.values, latex=old.latex)
    if old and new:
        new.parents = old.parents
    return replace(context, network=new, regular=False)


def without(subject: Subject, drop: Iterable[object]) -> tuple[Context, tuple[Assumption, ...], bool]:
    """The context less some assumptions or their conjuncts, those that went, and whether regularity did."""
    context, dropped, was_regular = subject.context, [], subject.context.is_regular
    for wanted in drop:
        if wanted in ("regular", "regularity") and was_regular:
            context = irregular(context)
            continue
        found = _matching(subject, wanted)
        dropped += [assumption for assumption in found if assumption not in dropped]
        gone = {piece for assumption in found for piece in _pieces(assumption.formula)}
        rest: list[Assumption] = []
        for assumption in context.assumptions:
            pieces = list(_pieces(assumption.formula))
            is_whole = gone.isdisjoint(pieces)
            rest += [assumption] if is_whole else [Assumption(str(p), p) for p in pieces if p not in gone]
        context = replace(context, assumptions=tuple(rest))
    return context, tuple(dropped), was_regular and not context.is_regular


def _matching(subject: Subject, wanted: object) -> list[Assumption]:
    whole = subject.context.assumptions
    every = (*whole, *separated(subject.context).assumptions)
    text = "".join(str(wanted).split()).casefold()

    def spellings(assumption: Assumption) -> Iterator[str]:
        yield from (assumption.name, f"[{assumption.name}]", assumption.number, str(assumption.formula))
        if isinstance(found := assumption.formula, Relation):
            yield f"{found.right}{found.operator.translate(str.maketrans('<>', '><'))}{found.left}"

    for fold in (str, str.casefold):
        key = fold("".join(str(wanted).split()))
        if found := [a for a in every if key and any(fold("".join(s.split())) == key for s in spellings(a))]:
            return found[:1]
    if found := [a for a in whole if text and "".join(a.name.split()).casefold().startswith(text) and text.isalpha()]:
        return found
    names = [f'"{a.name}"' for a in whole] + ['"regular"'] * subject.context.is_regular
    raise InputError(f"there is no assumption {str(wanted)!r} to drop: there are {', '.join(names) or 'none'}")
