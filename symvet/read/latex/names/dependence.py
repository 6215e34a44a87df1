r"""What depends on what, as far as derivatives care.

By custom a name is a constant, unless the paper makes it depend on the variable: it differentiates the name itself, as
in dy/dx or \dot y, or it says so in words, or an earlier equation gives the name a value that has the variable. Such a
name is a function in all of the paper, and `y` is read as `y(x)`. Where that cannot be done, the pair is `unclear`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, nested
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.slopes import Quotient, gathered, quotient
from symvet.read.latex.names.objectives import objective
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.tokens import Source

DOTS = {r"\dot": 1, r"\ddot": 2}
MOST_ARGUMENTS = 6
_CALCULUS = re.compile(
    r"(?i)derivativ|differentia[tb]|first[- ]order|\bFOCs?\b"
    r"|\bmarginal (util|prod|cost|rev)|concav|convex|(in|de)creasing"
)
_SUBSCRIPTS = re.compile(r"(?i)subscripts?\b[^.]*(deriv|partial)|(deriv|partial)[^.]*\bsubscripts?")
_DENSITIES = re.compile(r"(?i)densit|distribution")
_DEPENDS = re.compile(
    r"(?i)[\s,]*((which|that|may|will|itself|also|now) )*(depends?|depending|var(y|ies)|changes?|responds?|adjusts?"
    r"|(is|are|be|as) (\w+ ){0,3}(functions?|endogenous))\b[^.;]*"
)
_JOINS = re.compile(r"[\s,]*(and)?\s*")
_CONFINES = re.compile(
    r"(?i)[\s,(]*(holds? )?(on|at|over|in|near|around|when(ever)?|if|below|above|up to|within|locally|only|until|beyond"
    r"|for(?! all (arg|val|real))|initially|eventually|there)\b"
)
_CONFINED = re.compile(r"(?i)\b((on|over|at|for|in) +\$|near|around|locally|region|interval|range|at (the|an?|this) )")
_NAMES = re.compile(r"(?i)\b(is|are|be|given by|equals|where|let|defin\w+|and)\W*$")
_ANY = "*"


@dataclass(frozen=True)
class Link:
    """A name depends on `variable`. `signs` say whether its derivatives in that are written as partial ones.

    With none, it does so `since` that place, where the words may say what it is: it then `is_named`.
    """

    variable: Atoms
    signs: frozenset[bool] = frozenset()
    since: Atom | None = None
    is_named: bool = False


@dataclass
class Dependence:
    """
    signatures  the lists of plain arguments that each function is written with
    arguments   those of each name that stands without them
    further     what else a function depends on, besides the arguments that it is written with
    links       for each name, by variable
    primed      the functions that stand with a prime, and `others` those whose primed letter is a name of its own
    arities     how many arguments each name has had, and `bare` those that some relation has with none
    signed      the places of the names that are only compared with numbers, as in u' > 0
    local       the places of the letters in a formula that the words confine, as "on (0, 1)" does
    slopes      the bare names whose prime is a derivative
    subscripts  1 if the letters of a function's arguments below it may mark derivatives, 2 if the words say so
    """

    signatures: dict[str, list[tuple[Atoms, ...]]] = field(default_factory=lambda: defaultdict(list))
    arguments: dict[str, tuple[Atoms, ...]] = field(default_factory=dict)
    further: dict[str, tuple[Atoms, ...]] = field(default_factory=dict)
    links: dict[str, dict[str, Link]] = field(default_factory=lambda: defaultdict(dict))
    unclear: set[tuple[str, str]] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    others: set[str] = field(default_factory=set)
    arities: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    bare: set[str] = field(default_factory=set)
    signed: set[tuple[Source, int]] = field(default_factory=set)
    local: set[tuple[Source, int]] = field(default_factory=set)
    slopes: set[str] = field(default_factory=set)
    subscripts: int = 0
    has_calculus: bool = False
    indices: frozenset[str] = frozenset()

    def name(self, run: Atoms) -> str:
        """What is said of x_i is said of x_j. A power is no part of a name, and a star is."""
        last = run[-1]
        is_member = any(atom.head in self.indices for atom in last.sub or ())
        is_label = last.sup is not None and (key(last.sup) in symbols.LABELS or _is_word(last.sup))
        return key(run[:-1]) + (last.stem + "_" if is_member else last.head) + f"^{key(last.sup or ())}" * is_label

    def names(self, atoms: Atoms) -> list[str]:
        """Each letter as a name, and each run of them too."""
        found = []
        for row in _rows(atoms):
            for at, atom in enumerate(row):
                if shapes.is_symbol(atom):
                    found += (self.name((undotted(atom),)), self.name(row[at : shapes.run_end(row, at)]))
        return list(dict.fromkeys(found))

    def reaches(self, name: str, variable: str) -> bool:
        return variable in _closure(name, lambda own: self.links.get(own, ()))

    def is_slope(self, name: Atom) -> bool:
        """Whether a subscript, a dot or an order in brackets may make `name` a derivative."""
        is_ordered = key((name.sup or ())[:1]) == "(" and name.head in self.primed
        return bool(self.places(name)) or name.text in DOTS or is_ordered

    def places(self, name: Atom) -> tuple[int, ...]:
        """The arguments in which `name`, such as F_{KL}, is a derivative, if it is one."""
        letters = [atom.key for atom in name.sub or () if not atom.is_sign(",")]
        for signature in self.signatures.get(name.stem, ()) if letters and self.subscripts else ():
            keys = [key(argument) for argument in signature]
            if self.subscripts > 1 and all(letter in map(str, range(1, len(keys) + 1)) for letter in letters):
                return tuple(int(letter) - 1 for letter in letters)
            if set(letters) <= set(keys) - self.indices and len(keys) + self.subscripts > 2:
                return tuple(map(keys.index, letters))
        return ()


def undotted(atom: Atom) -> Atom:
    if atom.text not in DOTS or not shapes.is_symbol(atom):
        return atom
    return replace(atom.parts[0][0], sub=atom.sub, sup=atom.sup, primes=atom.primes, start=atom.start, end=atom.end)


def applied_to(atoms: Atoms) -> tuple[Atoms, list[Atoms]] | None:
    """The name and the arguments, if `atoms` are one name, perhaps with arguments."""
    end = shapes.run_end(atoms, 0) if atoms else 0
    if not shapes.is_lone_name(atoms[:end]) or "".join(atom.text for atom in atoms[:end]) in symbols.FUNCTIONS:
        return None
    if end == len(atoms):
        return atoms, []
    is_listed = shapes.is_bracketed(atoms[end:]) and atoms[end].text == "("
    return (atoms[:end], shapes.split(atoms[end + 1 : -1], ",", ";")) if is_listed else None


def _is_word(script: Atoms) -> bool:
    return (
        len(script) == 1
        and script[0].kind in ("letter", "text")
        and script[0].text.isalpha()
        and script[0].text[1:] > ""
    )


def _rows(atoms: Atoms) -> Iterator[Atoms]:
    """`atoms` and the rows within them, but for subscripts."""
    yield atoms
    for atom in atoms:
        for part in (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
            yield from _rows(part) if part else ()


def _closure(start: str, following: Callable[[str], Iterable[str]]) -> set[str]:
    found, pending = set[str](), [start]
    while pending:
        fresh = set(following(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found


def survey(formulas: Sequence[Shown], indices: Iterable[str], wholes: Iterable[str]) -> Dependence:
    """`wholes` are the sizes and `indices`, which nothing is differentiated in."""
    found = Dependence(indices=frozenset(indices))
    words = " ".join(shown.before for shown in formulas) + " ".join(shown.after for shown in formulas[-1:])
    found.has_calculus = bool(_CALCULUS.search(words))
    marked = (atom for shown in formulas for atom in nested(shown.atoms))
    if found.has_calculus or any(atom.primes or atom.text in ("d", r"\partial", *DOTS) for atom in marked):
        _Surveyor(found, formulas, frozenset(wholes)).run(words)
    return found


class _Surveyor:
    """`mentions` has the names that the equations and words so far make each name depend on, with the place of that."""

    def __init__(self, found: Dependence, formulas: Sequence[Shown], wholes: frozenset[str]) -> None:
        self.found, self.formulas, self.wholes = found, formulas, wholes
        self.mentions: dict[str, dict[str, Atom]] = defaultdict(dict)
        self.pairs: list[tuple[str, str, Atom]] = []
        self.bare = found.bare
        self.varied: set[str] = set()
        self.named: set[Atom] = set()
        self.rows = {shown: list(self._gathered(shown.atoms)) for shown in formulas}

    def _gathered(self, atoms: Atoms) -> Iterator[Atoms]:
        yield (row := gathered(atoms))
        for atom in row:
            own = quotient(atom)
            for part in (own.operand,) if own else (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
                yield from self._gathered(part) if part else ()

    def run(self, words: str) -> None:
        found = self.found
        for shown, rows in self.rows.items():
            for row in rows:
                self._note_uses(row, shown)
            self._note_signs(shown)
        for at, shown in enumerate(self.formulas):
            if self._is_confined(at):
                found.local |= {(atom.source, atom.start) for atom in nested(shown.atoms)}
        found.others -= found.primed if re.search("(?i)derivativ|differentia", words) else set()
        found.primed -= found.others
        is_likely = (found.has_calculus or "artial" in words) and not _DENSITIES.search(words)
        found.subscripts = 2 if _SUBSCRIPTS.search(words) else int(is_likely)
        derivatives = {shown: list(self._derivatives(rows)) for shown, rows in self.rows.items()}
        found.has_calculus |= any(derivatives.values())
        for own, _ in (entry for listed in derivatives.values() for entry in listed):
            self._note_subject(own)
        for at, shown in enumerate(self.formulas if found.has_calculus else ()):
            if aim := objective(self.formulas, at):
                self._note_operand(Quotient(aim.body, tuple((name,) for name in aim.variables), False))
            for own, _ in derivatives[shown]:
                self._note_primes(own, shown)
                self._note_operand(own)
            self._note_equations(shown)
            self._note_words(at)
        for name in list(found.links):
            self._settle(name)

    def _note_uses(self, row: Atoms, shown: Shown) -> None:
        found, pairs, at = self.found, shapes.partners(row), 0
        while at < len(row):
            end = shapes.run_end(row, at)
            last = undotted(row[end - 1])
            if shapes.is_symbol(last):
                name = found.name((*row[at : end - 1], replace(last, primes=0)))
                if end in pairs and row[end].text == "(":
                    listed = shapes.split(row[end + 1 : pairs[end]], ",", ";")
                    is_plain = all(len(a) == 1 and shapes.is_symbol(a[0]) for a in listed)
                    is_new = [*map(key, listed)] not in ([*map(key, known)] for known in found.signatures.get(name, ()))
                    if is_plain and is_new and len(set(map(key, listed))) == len(listed):
                        found.signatures[name].append(tuple(listed))
                    found.arities[name].add(len(listed))
                    found.primed |= {name} if last.primes else set()
                elif last.primes and (len(row) == end - at or key(row[end : end + 1]) == ":"):
                    found.others |= {name} if row is self.rows[shown][0] else set()
                elif not last.primes and (shown.is_display or shown.has_relation) and not shown.written:
                    self.bare |= {name, *(found.name((letter,)) for letter in row[at : end - 1])}
            at = end

    def _is_confined(self, at: int) -> bool:
        """Whether the words on either side of a list of formulas say where they hold."""
        formulas, first, last = self.formulas, at, at
        while last + 1 < min(len(formulas), at + 6) and _JOINS.fullmatch(formulas[last].after):
            last += 1
        while first > max(at - 6, 0) and not re.search(r"[.;]", formulas[first].before):
            first -= 1
        before = " $ ".join(shown.before for shown in formulas[first : at + 1]).rpartition(".")[2]
        has_bounds = any(statement.qualifiers for statement in formulas[at].statements)
        return has_bounds or bool(_CONFINES.match(formulas[last].after) or _CONFINED.search(before))

    def _note_signs(self, shown: Shown) -> None:
        for statement in shown.statements:
            atoms = clean(tuple(statement.atoms))
            signs = shapes.outer(atoms, lambda atom: shapes.is_relation(atom) or atom.is_sign(",", "and"))
            sides = shapes.cut(atoms, signs)
            is_order = any(atoms[at].is_sign("<", ">", r"\le", r"\ge") for at in signs)
            if is_order and all(len(side) == 1 or shapes.is_number(side) for side in sides):
                self.found.signed |= {(side[0].source, side[0].start) for side in sides}

    def _derivatives(self, rows: Iterable[Atoms]) -> Iterator[tuple[Quotient, Atom]]:
        """Each with all that it may act on. A dot is a derivative in t, if the name is also used without it."""
        for row in rows:
            for at, atom in enumerate(row):
                if own := quotient(atom):
                    ends = shapes.outer(row[at:], lambda a: a.is_sign("+", "-", ",") or shapes.is_relation(a))
                    yield replace(own, operand=own.operand or clean(row[at + 1 : at + [*ends, len(row)][0]])), atom
                elif (plain := undotted(atom)) is not atom and self.found.name((plain,)) in self.bare:
                    time = replace(
                        plain, kind="letter", text="t", parts=(), sub=None, sup=None, primes=0, upright=False
                    )
                    yield Quotient((plain,), ((time,),), False), atom

    def _note_subject(self, own: Quotient) -> None:
        """A name that is itself differentiated, or whose log is, depends on the variable."""
        operand = own.operand[1:] if key(own.operand[:1]) in (r"\mathrm{log}", r"\mathrm{ln}") else own.operand
        operand = operand[1:-1] if shapes.is_bracketed(operand) else operand
        if not (subject := applied_to(operand)) or key(operand[-1].sup or ()).isdecimal():
            return
        run, arguments = subject
        name = self.found.name(run)
        if run[1:] and name not in self.found.signatures and any(self.found.name((a,)) in self.bare for a in run[-1:]):
            return  # a product
        self.varied |= set() if arguments else {name}
        for variable in map(_variable, own.variables):
            written = {key(a) for listed in (arguments, *self.found.signatures.get(name, ())) for a in listed}
            inside = {n for argument in arguments for n in self.found.names(argument)}
            unmarked = variable[0].parts[0] if variable[0].text == r"\hat" else variable
            is_shown = {key(variable), key(unmarked)} & written or inside & set(self.found.names(variable))
            if not (arguments and is_shown):
                self._link(name, Link(variable, frozenset({own.is_partial})))

    def _link(self, name: str, link: Link) -> None:
        found, variables = self.found, self.found.names(link.variable)
        if not variables or name in variables:
            return
        is_counted = name in self.wholes or any(own in self.wholes or own.endswith("_") for own in variables)
        if is_counted or len(link.variable) > 1 or any(found.reaches(own, name) for own in variables):
            found.unclear |= {(name, own) for own in variables}
        else:
            known = found.links[name].setdefault(variables[0], link)
            found.links[name][variables[0]] = replace(known, signs=known.signs | link.signs)

    def _note_primes(self, own: Quotient, shown: Shown) -> None:
        """In d(uv)/dx = u'v + uv', a primed letter that the operand lacks is a derivative."""
        inside = set(self.found.names(own.operand))
        for atom in shapes.outside_subscripts(shown.atoms) if len(own.variables) == 1 else ():
            name = self.found.name((replace(atom, primes=0),))
            if atom.primes and name in inside - set(self.found.arities) and self.found.name((atom,)) not in inside:
                self.found.slopes.add(name)
                self.varied.add(name)
                self._link(name, Link(_variable(own.variables[0]), frozenset({own.is_partial})))

    def _following(self, name: str) -> Iterator[str]:
        yield from self.mentions.get(name, ())
        yield from self.found.links.get(name, ())

    def _note_operand(self, own: Quotient) -> None:
        """The names under a derivative that the paper has so far made depend on its variable."""
        found, inside = self.found, set(self.found.names(own.operand))
        for variable in map(_variable, own.variables):
            for target in found.names(variable)[:1]:
                for one, other, place in () if own.is_partial else self.pairs:
                    if target == other and one in inside and not found.reaches(one, target):
                        self.varied.add(one)
                        self._link(one, Link(variable, since=place))
                self._note_mentions(inside, variable, target)
                for name in inside & self.bare:
                    if any(target in found.names(a) for listed in found.signatures.get(name, ()) for a in listed):
                        self.varied.add(name)
                        self._link(name, Link(variable, since=own.operand[0]))

    def _note_mentions(self, inside: set[str], variable: Atoms, target: str) -> None:
        family = variable[0].stem + "_"

        def is_kin(name: str) -> bool:
            """Whether one is any member of a family, and the other is some member or the whole."""
            is_member = name.startswith(family) or name == variable[0].stem
            return name != target and (name == family or (target == family and is_member))

        reached = (_closure(name, lambda own: () if own == target else self._following(own)) for name in inside)
        for name in sorted(inside.union(*reached) - {target}):
            for cause, place in self.mentions.get(name, {}).items():
                behind = {cause, *_closure(cause, self._following)}
                if any(map(is_kin, behind)):
                    self.found.unclear.add((name, target))
                elif behind & {target, _ANY}:
                    self.varied |= {name} & self.bare
                    self._link(name, Link(variable, since=place, is_named=place in self.named))

    def _note_equations(self, shown: Shown) -> None:
        found = self.found
        for statement in shown.statements:
            sides, signs = statement.cut_at(statement.relations)
            if not signs or not all(sign.is_sign("=", ":=", r"\equiv") for sign in signs):
                continue
            self.named |= {signs[0]} if _NAMES.search(shown.before) else set()
            names = [name for side in sides for name in found.names(side)]
            letters = list(dict.fromkeys(found.name((a,)) for a in nested(statement.atoms) if shapes.is_symbol(a)))
            letters = [name for name in letters if not name.startswith(r"\mathrm")]
            if len(letters) == 2 and not set(letters) & set(found.signatures):
                self.pairs += [(letters[0], letters[1], signs[0]), (letters[1], letters[0], signs[0])]
            subjects = (applied_to(side) for side in (sides[0], *sides[1:][-1:]))
            if subject := next(filter(None, subjects), None):
                name, own = found.name(subject[0]), {n for argument in subject[1] for n in found.names(argument)}
                for other in names:
                    if other != name and other not in own:
                        self.mentions[name].setdefault(other, signs[0])

    def _note_words(self, at: int) -> None:
        shown = self.formulas[at]
        if shown.is_display or not (said := _DEPENDS.match(shown.after)):
            return
        causes: list[str] = []
        for later in self.formulas[at + 1 : at + 5] if said.end() == len(shown.after) else ():
            if later.is_display or not shapes.index_list(clean(later.atoms)):
                break
            causes += self.found.names(later.atoms)
            if not re.fullmatch(r"[\s,]*(and|or)?( [a-z]+){0,3}\s*", later.after):
                break
        for letter in shapes.index_list(clean(shown.written or shown.atoms)) or ():
            name = self.found.name((letter,))
            for cause in causes or [_ANY] * (name not in self.found.signatures):
                self.mentions[name].setdefault(cause, letter)
            self.named.add(letter)

    def _settle(self, name: str) -> None:
        """Gives a name its arguments. If z depends on y and y on x, then dz/dx alone gives z no other."""
        found, links = self.found, self.found.links[name]
        signatures = found.signatures.get(name, [])

        def through(arguments: Iterable[Atoms], variable: str) -> bool:
            names = [own for argument in arguments for own in found.names(argument)]
            return any(own == variable or found.reaches(own, variable) for own in names)

        def is_fit(signature: tuple[Atoms, ...]) -> bool:
            is_meant = any(through(signature, variable) or variable in self.mentions[name] for variable in links)
            return (is_meant or name not in self.bare) and not through(signature, name)

        signature = next(filter(is_fit, signatures), ())
        more = []
        for variable, link in links.items():
            is_direct = True in link.signs or variable in self.mentions[name]
            others = (other.variable for other in links.values() if other is not link)
            if not through(signature, variable) and (is_direct or not through(others, variable)):
                more.append(link.variable)
        if len(signature) + len(more) > MOST_ARGUMENTS or (name in self.varied and signatures and not signature):
            found.unclear |= {(name, variable) for variable in links}
            return
        if name in self.varied:
            found.arguments[name] = signature or tuple(more)
        if more and (signature or name not in self.varied):
            found.further[name] = tuple(more)


def _variable(written: Atoms) -> Atoms:
    """The one letter of `\\ln x` or `(x)`, if there is just one."""
    letters = tuple(atom for atom in written if shapes.is_symbol(atom) and atom.text not in symbols.FUNCTIONS)
    return letters if len(letters) == 1 else written
