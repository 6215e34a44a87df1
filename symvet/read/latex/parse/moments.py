"""Reads expectations, variances, covariances and correlations. One that is in any doubt is left to be a piece."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from symvet.document.densities import density
from symvet.document.formulas import Formula, Relation, conjuncts
from symvet.document.latex import latex
from symvet.document.matrices import is_matrix
from symvet.document.measures import POINT
from symvet.document.moments import Independent, Kind, Law, Moment, Sorts, indicator
from symvet.document.plain import without_commands
from symvet.document.randomness import fixing, is_random, listed, names_at_an_outcome, plainly, spellings
from symvet.document.terms import Add, Apply, Mul, Opaque, Pow, Term, bare
from symvet.document.tree import walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, key, nested, run_together
from symvet.read.latex.names.chance import Chance, Distributed, letters, spelling
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import ARRAYS, is_transpose
from symvet.read.latex.parse.laws import law_of
from symvet.read.latex.parse.pieces import Form
from symvet.read.latex.source.lazy import remembered
from symvet.theories.moments.syntax import KINDS, OPERANDS

if TYPE_CHECKING:
    from symvet.read.latex.parse.formulas import Reader

_DATE = re.compile(r"t([+-]\d+)?")
_FILTRATION = re.compile(r"\\mathcal\{[FI]\}|\\mathscr\{F\}|\\Omega")
_HIDDEN = re.compile(
    r"\b(unobserv|latent|hidden|filter(s|ing)?\b|signal|not (yet )?(known|observed)|sticky information"
    r"|(average|diagnostic|subjective|adaptive|distorted|higher.order) (expectation|belief)|expectation over"
    r"|(beginning|start) of (the )?(period|round))"
)
_OTHER_E = re.compile(r"\b(energ(y|ies)|expenditures?|electric|edges)\b")
_HYPOTHESIS = re.compile(r"(\\math(cal|rm)\{H\}|H)_\{[01aA]\}")
_STATE = re.compile(r"\s*([a-z]{3,}ed|control|compliers?)\s*")
_OF_MEANS = re.compile(r"\b(expect(ation|ed value)|averag|mean\b|random)")
_STANDARD = re.compile(r"(\\(psi|Gamma|Phi|binom|log|det)|(\\mathrm\{)?B\}?)(?![A-Za-z_])|#1!")
_ESTIMATED = re.compile(r"\\(wide)?(hat|tilde)|\\bar")


def moment(reader: Reader, atoms: Atoms, bound: Bound) -> Term:
    """`atoms` are a moment's sign and all that it may act on."""
    chance = _chance(reader)
    kind, sign, inside, power = parts_of(atoms)
    written, *given = shapes.cut(inside, shapes.separators(inside, "|"))
    rows = shapes.split(written, ",")
    kind = "Var" if kind == "Cov" and len(rows) == 1 else kind
    if given[1:] or len(rows) != OPERANDS[kind] or not all(rows):
        raise Unreadable("this is no moment that is known", atoms[0])
    conditions = shapes.split(given[0], ",") if given else []
    if not all(conditions):
        raise Unreadable("a condition is missing", atoms[0])
    below = sign.sub or ()
    if len(conditions) == 1 and not below and len(conditions[0]) == 1 and _FILTRATION.fullmatch(conditions[0][0].stem):
        below, conditions = (own, []) if _DATE.fullmatch(key(own := conditions[0][0].sub or ())) else ((), conditions)
    under = None
    if is_dated := bool(_DATE.fullmatch(key(below))) and not (sign.sup or _may_know_less(chance)):
        under = reader.term(below, bound)
    elif below or sign.sup or sign.primes:
        under = _subscript(reader, replace(sign, sub=below), bound)
    operands = tuple(reader.term(row, bound) for row in rows)
    parts = tuple(own for row in conditions for own in _condition(reader, row, bound))
    found = Moment(kind, operands, parts, under, _sorts(reader, chance, atoms[0]), is_dated)
    found = _with_what_it_fixes(found, () if is_dated else below, chance.sorts(reader.region)[0], reader)
    is_bare = not shapes.is_closer(atoms[-1]) or not shapes.is_opener(atoms[-len(inside) - 2 :][0])
    is_letter = atoms[0].text == "E" and not atoms[0].upright and (is_bare or atoms[1].is_sign("("))
    if is_letter and not (_DATE.fullmatch(key(below)) or _speaks_of_means(chance.text)):
        raise Unreadable("this may be another function", atoms[0])
    if atoms[0].is_sign(r"\langle") and (given or _DATE.fullmatch(key(below)) or not _OF_MEANS.search(chance.text)):
        raise Unreadable("these brackets may be no mean", atoms[0])
    if (is_bare and _is_product(operands[0])) or any(isinstance(n, Opaque) and n.serial for n in walk(found)):
        raise Unreadable("it is not clear what this is the mean of", atoms[0])
    if not chance.sorts(reader.region)[0].isdisjoint(_counters(written)):
        raise Unreadable("an index or a count in this is random", atoms[0])
    forms = {reader.shape(operand) if is_matrix(operand) else "number" for operand in operands}
    is_loose = any(reader.shape(operand) in ARRAYS and not is_matrix(operand) for operand in operands)
    if is_loose or (kind != "E" and not forms <= ({"number"} if kind == "Corr" else {"number", "column"})):
        raise Unreadable("this is the moment of an array of no known shape", atoms[0])
    if power is None:
        return found
    if is_matrix(found) and (is_transpose(power.sup or ()) or key(power.sup or ()) == "T"):
        return reader.transposed(found)
    if is_matrix(found) and key(power.sup or ()) == "-1" and power.text == "]":
        return reader.raised(found, reader.term(power.sup or (), bound))
    if is_matrix(found) or not key(power.sup or ()).isdecimal():
        raise Unreadable("this script may be no power", power)
    exponent = reader.term(power.sup or (), bound)
    is_open = kind == "E" and power is atoms[-1] and (power.text == ")" or isinstance(bare(operands[0]), Add))
    is_open &= not (power.text == "]" and chance.has_squares_inside)
    if is_open and isinstance(bare(operands[0]), Add) != reader.second_reading(power):
        return found.of(Pow(operands[0], exponent))
    return Pow(found, exponent)


def _counters(atoms: Atoms) -> Iterator[str]:
    """The names that may pick a member of a family, or end a sum or a product."""
    for atom in nested(atoms):
        yield from (own.text for own in letters(atom.sub or ()) if own.text in ("i", "j", "k", "t"))
        yield from map(spelling, letters(atom.sup or ()) if shapes.is_big(atom) else ())


def _may_know_less(chance: Chance) -> bool:
    """Whether E_t may be given less than all that is dated t, or be no conditional expectation."""
    lagged = (shown.before[-60:] for shown, _ in chance.placed if key(shown.atoms) == "t-1")
    return bool(_HIDDEN.search(chance.text)) or any(re.search("information|history|conditional", own) for own in lagged)


def _is_product(operand: Term) -> bool:
    return isinstance(operand, Mul) or (isinstance(operand, Apply) and operand.function == "matmul")


def _chance(reader: Reader) -> Chance:
    if reader.survey.chance is None:
        reader.survey.chance = Chance(reader.survey.placed, reader.survey.account)
    return reader.survey.chance


def generating(reader: Reader, atoms: Atoms, bound: Bound) -> Term:
    """`M_X(t)`, in a paper that calls it a moment-generating function. To be differentiated, it stays a function."""
    chance, variable = _chance(reader), atoms[0].sub or ()
    written = [atom for shown, _ in chance.placed for atom in nested(shown.atoms)]
    has_slopes = any(a.text in ("d", r"\partial") or (a.text == "M" and (a.primes or a.sup)) for a in written)
    if has_slopes or not shapes.is_lone_name(variable) or not re.search("moment.generating", chance.text):
        raise Unreadable("this may be another function", atoms[0])
    name, point = reader.term(variable, bound), reader.term(atoms[2:-1], bound)
    sorts = _sorts(reader, chance, atoms[0])
    if not is_random(name, sorts) or is_random(point, sorts) or ARRAYS.count(reader.shape(name)) or is_matrix(name):
        raise Unreadable("this may be another function", atoms[0])
    return Moment("E", (Apply("exp", (Mul((point, name)),)),), (), None, sorts)


def indicator_of(reader: Reader, atoms: Atoms, bound: Bound) -> Term:
    written = atoms[0].sub or atoms[1:]
    event = reader.formula(written[1:-1] if shapes.is_bracketed(written) else written, bound)
    if not all(isinstance(part, Relation) and part.operator not in ("~=", "propto") for part in conjuncts(event)):
        raise Unreadable("this is no event that is known", atoms[0])
    return indicator(event)


def parts_of(atoms: Atoms) -> tuple[Kind, Atom, Atoms, Atom | None]:
    """Its kind, the atom with the scripts of its sign, what it acts on, and the atom that bears a power."""
    if atoms[0].is_sign(r"\langle"):
        return "E", atoms[-1], atoms[1:-1], None
    end = 1 if atoms[0].text in KINDS else shapes.run_end(atoms, 0)
    kind, sign, rest = cast(Kind, KINDS[run_together(atoms[:end])]), atoms[end - 1], atoms[end:]
    if not shapes.is_bracketed(rest) and not (rest and shapes.partners(rest).get(0) == len(rest) - 1):
        return kind, sign, rest, None
    if rest[-1].sub or rest[-1].primes:
        raise Unreadable("this script is no power", rest[-1])
    if rest[0].text not in ("(", "[", r"\{"):
        return kind, sign, rest, None
    if key(sign.sup or ()) == "2" and not rest[-1].sup:
        return kind, replace(sign, sup=None), rest[1:-1], sign
    return kind, sign, rest[1:-1], rest[-1] if rest[-1].sup else None


def _subscript(reader: Reader, sign: Atom, bound: Bound) -> Opaque:
    if any(name.head in bound for name in _averaged(sign.sub or ())):
        raise Unreadable("this variable is bound already", sign)
    if not (sign.sup or sign.primes) and shapes.is_bracketed((sign.sub or ())[1:]):
        with suppress(Unreadable):
            if density(weight := reader.term(sign.sub or (), bound)):
                return cast(Opaque, weight)
    form = Form(reader, bound)
    form.text(sign.sub or (), with_names=False)
    form.latex += "'" * sign.primes + ";" * bool(sign.sup and sign.sub)
    form.text(sign.sup or (), with_names=False)
    return form.piece()


def _averaged(below: Atoms) -> list[Atom]:
    """The variables that a subscript says are drawn: those of `x \\sim p`, `x | y` or `q(x)`."""
    if len(below) > 3 and shapes.is_symbol(below[0]) and shapes.is_bracketed(below[1:]):
        return list(letters(shapes.split(below[2:-1], "|", ";")[0]))
    sides = shapes.split(below, "|", r"\sim")
    return list(letters(sides[0])) if len(sides) == 2 else []


def _condition(reader: Reader, row: Atoms, bound: Bound) -> Iterator[Term | Formula]:
    if shapes.relations(row):
        for part in conjuncts(reader.formula(row, bound)):
            if not isinstance(part, Relation) or part.operator in ("~=", "propto"):
                raise Unreadable("this is no event that is known", row[0])
            yield part
        return
    region, name = reader.region, row[0].head
    is_event = region.anywhere(name, "event", "set") or _HYPOTHESIS.fullmatch(key(row)) or _STATE.fullmatch(row[0].text)
    if is_event and not region.anywhere(name, "random variable", "binary"):
        raise Unreadable("this may be an event, and not a variable", row[0])
    yield reader.term(row, bound)


def _sorts(reader: Reader, chance: Chance, at: Atom) -> Sorts:
    random, fixed, presumed = chance.sorts(reader.region)
    facts: dict[str, Law | Independent] = {}
    seen: set[str] = set()
    heavy: list[Law] = []
    for said in chance.facts(reader.region, at):
        if not isinstance(said, Distributed):
            facts.setdefault(said.spelt + "\n", said)
        elif said.lacks:
            words = f"{without_commands(said.name.head)} is {said.lacks}"
            heavy.append(Law((), (), spelling(said.name), said.lacks, words))
        elif spelling(said.name) not in seen or (said.told and spelling(said.name) not in facts):
            seen.add(spelling(said.name))
            facts |= {law.of: law for law in [law_of(said, reader)] if law is not None}
    facts = {
        name: own for name, own in facts.items() if name not in chance.signed or getattr(own, "name", "") != "Bernoulli"
    }
    for (name, trait), evidence in reader.region.paper.found.items():
        is_said = trait == "binary" and "indicator" not in evidence.why and not evidence.why.startswith(r"\sim")
        if (
            is_said
            and plainly(name) in random - seen - chance.signed
            and not reader.region.anywhere(name, "many values")
        ):
            facts[plainly(name)] = Law((), (), plainly(name), "binary", f"{name.rstrip('_')} is 0 or 1")
    return Sorts(listed(random), listed(fixed), listed(presumed), False, (*facts.values(), *heavy))


def _with_what_it_fixes(found: Moment, below: Atoms, random: set[str], reader: Reader) -> Moment:
    """Within a moment, so are the values in its events, and what its subscript conditions on or leaves out.

    A function is taken to vary only with its arguments if it is a standard one, or has an argument that is random.
    """
    drawn, sorts = {spelling(name) for name in _averaged(below)}, found.sorts
    fixed = [
        spellings(name)[0]
        for event in found.events
        if isinstance(event, Relation) and event.operator == "=" and is_random(event.left, sorts)
        for name in names_at_an_outcome(event.right)
        if not is_random(name, sorts) and not isinstance(name, Moment)
    ]
    is_density = bool(drawn) and not has_sign(below, r"\sim") and shapes.is_closer(below[-1])
    if drawn:
        lines = set(sorts.fixed.splitlines()) - drawn
        sorts = Sorts(
            listed(random | drawn), listed(lines), listed(set(sorts.presumed.splitlines()) - drawn), False, ()
        )
        conditions = shapes.split(below[2:-1] if is_density else below, "|")[1:]
        fixed += (spelling(name) for row in conditions for name in letters(row) if spelling(name) not in drawn)
    pieces = [node for node in walk(*found.operands) if isinstance(node, Opaque) and node.latex != POINT]
    for piece in (piece for piece in pieces if "#" in piece.latex and not _ESTIMATED.match(piece.latex)):
        is_function = "(" in piece.latex and any(
            is_random(own, sorts) or (found.is_dated and "_{t" in latex(own)) for own in piece.arguments
        )
        if _STANDARD.match(piece.latex) or (
            is_function and not is_random(Opaque(piece.latex.partition("(")[0]), sorts)
        ):
            fixed.append(spellings(piece)[0])
    return found.sorted_as(fixing(sorts, fixed) if fixed else sorts)


@remembered
def _speaks_of_means(prose: str) -> bool:
    """Where E may be something else, only the word itself will do."""
    return "expect" in prose if _OTHER_E.search(prose) else bool(_OF_MEANS.search(prose))
