"""A display that gives one name two values, where the paper later gives the second to a name that has none.

Supply and demand, two forms of one term and two regimes all give a name two values too. So the formula before it must
have both names, the two values must differ in just one name, and the paper must later give both again, side by
side.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest

from symvet.argument.context import Surroundings
from symvet.argument.evidence import FEWEST_SYMBOLS, Evidence
from symvet.argument.names import subject, word_for
from symvet.document.errors import Place
from symvet.document.formulas import Relation
from symvet.document.reading import Reading
from symvet.document.terms import Term, Use, Var
from symvet.repair.edits import symbols
from symvet.repair.latex.patches import skeleton


def defined_twice(around: Surroundings) -> Evidence | None:
    claim, stated = around.claim, around.stated
    if not isinstance(claim, Relation) or not isinstance(name := subject(claim), Use | Var) or stated.link:
        return None
    if stated.is_inline or stated.is_case or stated.conditions or symbols(claim) < FEWEST_SYMBOLS:
        return None
    word, here = word_for(name), stated.place
    is_next = any(own.place.line + 1 == here.line for own in around.record.naming.get(word, ()))
    if not (is_next or isinstance(name, Use)):
        return None
    values = sorted(
        (own for own in _values(around.record.reading) if own[0].file == here.file), key=lambda own: own[0].line
    )
    first = next((value for place, other, value in values if other == word and place.line + 1 == here.line), None)
    if first is None or not _differ_in_a_name(first, claim.right):
        return None
    before = [own for own in around.record.naming.get(word, ()) if own.position.order < stated.position.order]
    awaited = before[-1].names if before else frozenset()
    again = [place.line for place, other, value in values if other == word and skeleton(value) == skeleton(first)]
    for place, other, value in values:
        is_first = other in awaited and all(own.line >= place.line for own, given, _ in values if given == other)
        is_paired = any(here.line < line and abs(line - place.line) <= 1 for line in again)
        if is_first and is_paired and _is_twin(word, claim.right, other, value):
            return Evidence(f"the line before defines {word}, and line {place.line} says this of {other}")
    return None


def _differ_in_a_name(one: Term, other: Term) -> bool:
    words = [re.split(r"(\w+)", str(skeleton(value))) for value in (one, other)]
    return sum(mine != theirs for mine, theirs in zip_longest(*words)) == 1


def _values(reading: Reading) -> Iterator[tuple[Place, str, Term]]:
    for found in reading.expressions:
        if found.definition is not None and not found.definition.parameters:
            yield found.place, found.definition.name, found.definition.body
    for stated in reading.stated:
        claim = stated.formula
        if isinstance(claim, Relation) and not stated.link and isinstance(name := subject(claim), Use | Var):
            yield stated.place, word_for(name), claim.right


def _is_twin(word: str, value: Term, other: str, theirs: Term) -> bool:
    """Whether the two lines differ in nothing but the letter of the two names."""
    (stem, _, script), (new, _, other_script) = word.partition("_"), other.partition("_")
    written = str(skeleton(value))
    renamed = re.sub(rf"\b{re.escape(stem)}(?=_)", lambda _: new, written)
    return script == other_script and stem != new and str(skeleton(theirs)) in (written, renamed)
