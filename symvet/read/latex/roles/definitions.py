"""Finds the definitions among a paper's formulas.

`:=` always defines. `equations` says when `=` does.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Set
from dataclasses import replace

from symvet.document.terms import Var
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, key, nested, run_together
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.rows import Statement
from symvet.read.latex.names.declared import Defined, Names, pattern_of, plain_name, substituted
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.names.special import function_at
from symvet.read.latex.names.usage import is_probability, run_head
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.parse.letters import is_label
from symvet.read.latex.parse.lexer import OPAQUE, words_of
from symvet.read.latex.source import symbols

_INDEX_LETTERS = set("ijklmnrst")

_BETWEEN_SIDES = shapes.RELATIONS | {",", "and"}


def new_names(atoms: Atoms, names: Names, paper: Paper) -> set[str]:
    """The spellings of the undeclared numbers in `atoms`. A row that cannot be cut into words has the name "?"."""
    found: set[str] = set()
    for side in filter(None, shapes.cut(atoms, shapes.outer_signs(atoms, _BETWEEN_SIDES))):
        try:
            words = words_of(side, names, paper.survey, (), paper.survey.regions.at(side[0]))
        except Unreadable:
            found |= {"?", *(atom.head for atom in side if shapes.is_symbol(atom))}
            continue
        for word in words:
            last = word.atoms[-1]
            if word.kind == "NAME" and word.match is None:
                found.add(key(word.atoms[:-1]) + last.stem if last.stem in paper.survey.families else key(word.atoms))
            if word.kind in OPAQUE:
                found |= {"?", *(atom.head for atom in nested(word.atoms) if shapes.is_symbol(atom))}
            for row in (word.inner,) if word.kind == "POWER" else last.parts if word.kind == "COMPOUND" else ():
                found |= new_names(row, names, paper)
    return found - paper.survey.indices


def is_new(side: Atoms, names: Names, paper: Paper, used: Set[str]) -> bool:
    """Whether `side` is one name that is neither declared nor used in an earlier formula."""
    if not side or key(side) in used or (side[-1].sup and not is_label(side[-1].sup)):
        return False
    if (found := names.numbers.match(side, 0)) and found.end == len(side):
        return False
    if shapes.is_bracketed(side[1:]) and function_at(side[:1], side[2:-1], paper.survey.regions.paper):
        return False
    if _is_marked_probability(side):
        return len(paper.survey.measures) > 1 and not found and not key(side[0].sup or ()).isdecimal()
    if _is_applied(side):
        name = run_head(side[: shapes.run_end(side, 0)])
        return not found and name not in used | paper.survey.numbers
    if not shapes.is_lone_name(side) or side[-1].stem in paper.survey.families or key(side) in paper.survey.indices:
        return False
    word = run_together(side)
    known = [a.text in paper.survey.letters or bool(names.numbers.match((a,), 0)) for a in side]
    return len(side) == 1 or not (all(known) or (len(side) == 2 and word.islower()))


def introduces(side: Atoms, body: Atoms, names: Names, paper: Paper, used: Set[str], known: Set[str] | None) -> bool:
    """Whether `side = body` is a definition. With `known`, the body may have no name but those."""
    if not body or not is_new(side, names, paper, used):
        return False
    found = new_names(body, names, paper)
    if _is_applied(side):
        end = shapes.run_end(side, 0)
        if any(atom.text == side[end - 1].text for atom in nested(body)):
            return False
        found -= {atom.key for atom in side[end:]}
    return key(side) not in found and (known is None or found <= known or body[0].text == "cases")


def _is_applied(side: Atoms) -> bool:
    """Whether `side` is like `u(x)` or `d(H, E)`, and not a probability or a known function."""
    end = shapes.run_end(side, 0)
    word, rest = run_together(side[:end]), side[end:]
    known = word in symbols.FUNCTIONS or word in symbols.OPERATORS or is_probability(word, rest[1:-1])
    listed = shapes.is_bracketed(rest) and rest[0].text == "(" and bool(shapes.index_list(rest[1:-1]))
    return shapes.is_symbol(side[0]) and listed and not known and not side[end - 1].primes


def _is_marked_probability(side: Atoms) -> bool:
    return shapes.is_bracketed(side[1:]) and not side[0].plain and is_probability(side[0].text, side[2:-1])


def is_definable(side: Atoms) -> bool:
    """A name, perhaps applied to something, or between bars. A plain probability already has its meaning."""
    if len(side) > 2 and side[0].is_sign("|") and side[-1].is_sign("|"):
        return is_definable(side[1:-1])
    end = shapes.run_end(side, 0) if side else 0
    word, rest = run_together(side[:end]), side[end:]
    if not shapes.is_lone_name(side[:end]) or word in symbols.FUNCTIONS:
        return len(side) == 2 and side[0].key == r"\Delta" and shapes.is_symbol(side[1])
    if not rest or key(side[:1]) == r"\Delta":
        return not rest or shapes.is_lone_name(rest)
    return shapes.is_bracketed(rest) and not (side[end - 1].plain and word != "p" and word in symbols.PROBABILITIES)


def defined(side: Atoms, body: Atoms, paper: Paper, names: Names, indices: Collection[str] = ()) -> Defined:
    """The definition of `side`. Its parameters are `indices`, or else the letters that it shares with the body."""
    letters = list({atom.head: atom for atom in _parameters(side, body, paper, names, indices)}.values())
    applied = {atom.head for atom in side[1:] if shapes.is_closer(side[-1])}
    holes = {letter.text: (replace(letter, kind="hole", text=f"#{at}"),) for at, letter in enumerate(letters, 1)}
    pattern = (*substituted(side[:1], holes, in_scripts=True), *substituted(side[1:], holes, not applied))
    parameters = []
    for letter in letters:
        name, latex = paper.register.spelt((letter,))
        is_real = letter.head in applied and letter.head not in (*indices, *paper.survey.indices)
        declared = names.ranges.get(letter.head)
        parameters.append(declared.index if declared else Var(name, "real" if is_real else "index", latex=latex))
    found = Defined(plain_name(pattern), pattern, tuple(parameters), body, side[0].place)
    if not body:
        found.fault = "it has no right side"
    return found


def _parameters(side: Atoms, body: Atoms, paper: Paper, names: Names, given: Collection[str]) -> Iterator[Atom]:
    if given:
        yield from (atom for atom in nested(side) if atom.key in given)
        return
    end = shapes.run_end(side, 0)
    anywhere = {atom.head for atom in nested(body)}
    scripts = {inner.head for atom in nested(body) for inner in nested((*(atom.sub or ()), *(atom.sup or ())))}
    bound = {inner.head for atom in nested(body) if shapes.is_big(atom) for inner in (atom.sub or ())[:1]}
    indices = {*paper.survey.indices, *names.ranges}
    for letter in side[end - 1].sub or ():
        fixed = letter.head in paper.survey.sizes or letter.head in bound or names.numbers.match((letter,), 0)
        used = letter.head in (anywhere if letter.head in indices else scripts & _INDEX_LETTERS)
        if shapes.is_symbol(letter) and letter.plain and used and not fixed:
            yield letter
    if shapes.is_bracketed(side[end:]):
        numbers = new_names(body, Names(), paper) | indices
        yield from (a for a in shapes.index_list(side[end + 1 : -1]) or () if a.plain and a.head in numbers & anywhere)


def declaring(names: Names, found: Defined) -> Names:
    """`names` with `found`, in each of its usual spellings: OR and \\mathrm{OR} are one name."""
    patterns = [found.pattern]
    if shapes.is_lone_name(found.pattern) and not found.parameters:
        word = run_together(found.pattern)
        letters = tuple(replace(found.pattern[-1], text=c, sub=None, sup=None, primes=0) for c in word[:-1])
        if word.isalpha() and len(word) > 1:
            patterns += [
                (replace(found.pattern[-1], text=word),),
                (*letters, replace(found.pattern[-1], text=word[-1])),
            ]
    namesakes = names.shadowed.get(found.name, ())
    if found not in namesakes:
        twins = [other.version for other in namesakes[-1:] if other.wording == found.wording]
        found.version = twins[0] if twins else f"_v{len(namesakes) + 1}" if namesakes else found.version
        names = replace(names, shadowed={**names.shadowed, found.name: (*namesakes, found)})
    return names.adding(found.name, found, *patterns)


def forgetting(names: Names, found: Defined) -> Names:
    exact = {spelling: meaning for spelling, meaning in names.numbers.exact.items() if meaning is not found}
    plain = {name: meaning for name, meaning in names.plain.items() if meaning is not found}
    return replace(names, numbers=replace(names.numbers, exact=exact), plain=plain)


def explicit(statement: Statement, is_told: bool = False) -> Iterator[tuple[int, int]]:
    """For each `:=` of `statement` that defines a name, the positions of that name and of its body among the sides.

    If it `is_told` to define, a first `=` counts too.
    """
    sides, signs = statement.cut_at(statement.relations)
    for at, sign in enumerate(signs):
        defines = sign.text == ":=" or (is_told and not at and sign.is_sign("=", r"\equiv"))
        ends = [(at, at + 1)] * defines + [(at + 1, at)] * (sign.text in symbols.DEFINING)
        for name, body in ends:
            if name in (0, len(signs)) and is_definable(sides[name]) and sides[body]:
                yield name, body
                break


def indices_of(statement: Statement) -> set[str]:
    """The letters that `statement` gives a list of values, and those that index its definitions: `a_j := 2j`."""
    ranges = (shapes.listed_range(clause) for clause in statement.qualifiers)
    found = {letter.head for bounds in ranges if bounds and bounds.first for letter in bounds.indices}
    sides, _ = statement.cut_at(statement.relations)
    if found:
        found &= {inner.head for side in sides for atom in nested(side) for inner in nested(atom.sub or ())}
    for name, body in explicit(statement):
        own = {letter.head for letter in sides[name][-1].sub or ()}
        found |= own & set("ijkl") & _lone_letters(sides[body])
    return found


def _lone_letters(atoms: Atoms) -> set[str]:
    """The letters outside subscripts that touch no other."""
    found, at = set(), 0
    while at < len(atoms):
        end = shapes.run_end(atoms, at)
        found |= {atoms[at].head} if end == at + 1 else set()
        found = found.union(*map(_lone_letters, (*atoms[at].parts, atoms[end - 1].sup or ())))
        at = end
    return found


def has_cases(atoms: Atoms) -> bool:
    return any(atom.kind in ("text", "letter") and re.search(r"\b(if|when|whenever)\b", atom.text) for atom in atoms)


def by_cases(shown: Shown, count: int) -> tuple[Atoms, list[int]]:
    """The body that rows such as `Z = a if p` and `Z = b if q` give a name, as `cases`, and the statements that do.

    There is none unless statement `count` holds only if something does, other than its being defined.
    """
    statements = shown.statements
    name = key(statements[count].cut_at(statements[count].relations)[0][0])
    rows = {}
    for at, statement in enumerate(statements):
        sides, signs = statement.cut_at(statement.relations)
        conditions = [clause for clause in statement.qualifiers if not shapes.listed_range(clause)]
        if len(signs) == 1 and key(sides[0]) == name and sides[1] and not statement.fault:
            rows[at] = sides[1], conditions
    is_guard = len(rows) == 1 and all(has_sign(c, r"\ne") for _, found in rows.values() for c in found)
    if count not in rows or is_guard or not has_cases(shown.atoms) or not all(found for _, found in rows.values()):
        return (), []
    body: list[Atom] = []
    for value, conditions in rows.values():
        body += (*value, *printed("&", value[-1]))
        for at, condition in enumerate(conditions):
            body += (*printed(r"\land" * bool(at), condition[0]), *condition)
        body += printed("\\\\", body[-1])
    return (Atom("compound", "cases", body[0].source, body[0].start, body[-1].end, parts=(tuple(body),)),), list(rows)


def is_conditional(shown: Shown, statement: Statement) -> bool:
    conditions = [clause for clause in statement.qualifiers if not shapes.listed_range(clause)]
    is_worded = has_cases(shown.atoms) and not all(has_sign(clause, r"\ne") for clause in conditions)
    return is_worded or (bool(conditions) and len(shown.statements) > 1)


def printed(latex: str, after: Atom) -> Atoms:
    """Atoms for what the paper says by other means. They take up no room, at the end of `after`."""
    return tuple(replace(atom, source=after.source, start=after.end, end=after.end) for atom in pattern_of(latex))


def underbraced(atoms: Atoms) -> Iterator[tuple[Atoms, Atoms]]:
    """Each name that stands alone on an under- or overbrace, with what the brace spans."""
    for atom in nested(atoms):
        for label, spanned in atom.names:
            name = tuple(inner for inner in label if not inner.is_sign("=", ":=", "=:", r"\equiv"))
            wordy = len(name) == 1 and (name[0].kind == "text" or (len(name[0].text) > 3 and name[0].text.isalpha()))
            if shapes.is_lone_name(name) and not wordy:
                yield name, clean(spanned)
