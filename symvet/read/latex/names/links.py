"""Goes through a paper for the evidence of what depends on what."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, nested
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.slopes import Quotient, gathered, quotient
from symvet.read.latex.names.dependence import ANY, DOTS, Dependence, Link, applied_to, closure, spread, undotted
from symvet.read.latex.names.objectives import is_first_order, objective
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols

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
_CONFINED = re.compile(
    r"(?i)\b((on|over|at|for|in) +\$|near|around|locally|region|interval|range|at (the|an?|this) "
    r"|for (\w+ )?(small|large|low|high)|equilibrium|optimum|m(ax|in)imum|steady"
    r"|stab(le|ility)|second[- ]order|SOCs?\b)"
)
_TAKES_BACK = re.compile(
    r"(?i)\b(on|over|for(?! all\b)|except|until|up to|near|beyond|below|above|only|first|initially|eventually|finally"
    r"|then,? (\w+ly )?(\w+creasing|con(cave|vex|stant)|flat|falls|rises))\b"
)
_CLAUSE_END = re.compile(r"[.;:]|\b(so|hence|thus|therefore|we|then(?= (for|we|the|it)\b))\b")
_CHOSEN = re.compile(r"(?i)\s*((is|are) (\w+ )?)?(optimal(ly)?|(max|min)imi[sz]er|solution|equilibrium)\b")
_OPTIMAL = re.compile(r"(?i)\b(optimal|equilibrium|(max|min)imi[sz]ing)( [a-z]+)?\s*$")
_STARRED = re.compile(r"\^\{?(\*|\\star|\\ast)")
_NAMES = re.compile(r"(?i)\b(is|are|be|given by|equals|where|let|defin\w+|and)\W*$")
_AT_AN_OPTIMUM = re.compile(r"(?i)\boptim(um|ality)\b[^.]*$")
_SOLVING = 3  # relations after a first-order condition that may only rearrange it


def survey(formulas: Sequence[Shown], indices: Iterable[str], wholes: Iterable[str]) -> Dependence:
    """`wholes` are the sizes and `indices`, which nothing is differentiated in."""
    found = Dependence(indices=frozenset(indices))
    words = " ".join(shown.before for shown in formulas) + " ".join(shown.after for shown in formulas[-1:])
    found.has_calculus = bool(_CALCULUS.search(words))
    marks = {"d", r"\partial", r"\nabla", *DOTS}
    if found.has_calculus or [a for shown in formulas for a in nested(shown.atoms) if a.primes or a.text in marks]:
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
        self.chosen: set[str] = set()
        self.choices: set[str] = set()
        self.condition: set[str] = set()
        self.solving = 0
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
        marked = {shown: list(self._marked(rows)) for shown, rows in self.rows.items()}
        is_needed = any((*derivatives.values(), *marked.values())) or any(
            is_first_order(self.formulas, at) for at in range(len(self.formulas))
        )
        for at, shown in enumerate(self.formulas if is_needed else ()):
            slopes = [own for own, _ in derivatives[shown]]
            for own in slopes:
                self._note_primes(own, shown)
            slopes += marked[shown]
            if aim := objective(self.formulas, at):
                slopes.append(Quotient(aim.body, tuple((name,) for name in aim.variables), False))
            for own in slopes:
                self._note_operand(own)
            self._note_equations(shown, self._fixed(at, slopes))
            self._note_words(at)
        for at in range(0 if is_needed else len(self.formulas)):  # a gradient asks only what the words say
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
        has_bounds |= bool(formulas[at].written and _TAKES_BACK.search(_CLAUSE_END.split(formulas[last].after)[0]))
        return has_bounds or bool(_CONFINES.match(formulas[last].after) or _CONFINED.search(before))

    def _note_signs(self, shown: Shown) -> None:
        for statement in shown.statements:
            atoms = clean(statement.atoms)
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

    def _marked(self, rows: Iterable[Atoms]) -> Iterator[Quotient]:
        """The derivatives of functions that a prime or a subscript marks, in the arguments that they are defined by."""
        found = self.found
        for atom in (atom for row in rows for atom in row if shapes.is_symbol(atom)):
            places = found.places(atom)
            plain = replace(atom, sub=None) if places else shapes.unprimed(atom)
            name = found.name((plain,))
            places = places or (0,) * bool(atom.primes and name not in found.others)
            for signature in found.signatures.get(name, ()) if places else ():
                variables = tuple(signature[at] for at in places if at < len(signature))
                yield Quotient((plain,), variables, len(signature) > 1)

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
                for name in () if own.is_partial else inside:
                    causes = [c for c in {name, *closure(name, self._following)} if self._may_respond(c, target)]
                    found.unclear |= {(other, target) for cause in causes for other in (name, cause)}
                for name in inside & self.bare:
                    if any(target in found.names(a) for listed in found.signatures.get(name, ()) for a in listed):
                        self.varied.add(name)
                        self._link(name, Link(variable, since=own.operand[0]))

    def _may_respond(self, name: str, target: str) -> bool:
        """Whether it is an optimum with no formula, which may move with any parameter."""
        is_chosen = name in self.chosen or bool(_STARRED.search(name))
        is_known = name in self.found.signatures or any(self._following(name))
        return is_chosen and not (is_known or target in self.chosen or target in (name, _STARRED.split(name)[0]))

    def _note_mentions(self, inside: set[str], variable: Atoms, target: str) -> None:
        family = variable[0].stem + "_"

        def is_kin(name: str) -> bool:
            """Whether one is any member of a family, and the other is some member or the whole."""
            is_member = name.startswith(family) or name == variable[0].stem
            return name != target and (name == family or (target == family and is_member))

        causing: dict[str, list[str]] = defaultdict(list)
        for name in {*self.mentions, *self.found.links}:
            for cause in self._following(name):
                causing[cause].append(name)

        by_kin = spread(list(filter(is_kin, causing)), causing.__getitem__)
        by_target = spread((target, ANY), causing.__getitem__)
        reached = spread(inside, lambda own: () if own == target else self._following(own))
        for name in sorted(reached - {target}):
            for cause, place in self.mentions.get(name, {}).items():
                if cause in by_kin:
                    self.found.unclear.add((name, target))
                elif cause in by_target:
                    self.varied |= {name} & self.bare
                    self._link(name, Link(variable, since=place, is_named=place in self.named))

    def _fixed(self, at: int, slopes: Sequence[Quotient]) -> set[str]:
        """The variables that a formula fixes, if it is a first-order condition or comes of one, as p = 2cq does q.

        `choices` are those of the last derivative, or the arguments of the last function that was given a value.
        A line that comes of a `condition` has only its names.
        """
        shown = self.formulas[at]
        names = set(self.found.names(shown.atoms))
        if moved := {name for own in slopes for variable in own.variables for name in self.found.names(variable)}:
            self.choices = moved
        is_zero = bool(slopes) and re.search(r"=0\W*$", key(clean(shown.atoms))) is not None
        if is_zero or is_first_order(self.formulas, at) or _AT_AN_OPTIMUM.search(shown.before):
            self.solving = _SOLVING
            self.condition = names.union(*(closure(name, self._following) for name in names))
            return self.choices
        self.solving = 0 if _NAMES.search(shown.before) else self.solving
        if not (self.solving and shown.has_relation):
            return set()
        self.solving -= 1
        return self.choices if names <= self.condition | self.choices else set()

    def _note_equations(self, shown: Shown, fixed: set[str]) -> None:
        found = self.found
        for statement in shown.statements:
            sides, signs = statement.cut_at(statement.relations)
            if not signs or not all(sign.is_sign("=", ":=", r"\equiv") for sign in signs):
                continue
            self.named |= {signs[0]} if _NAMES.search(shown.before) else set()
            names = [name for side in sides for name in found.names(side)]
            letters = list(dict.fromkeys(found.name((a,)) for a in nested(statement.atoms) if shapes.is_symbol(a)))
            letters = [name for name in letters if not name.startswith(r"\mathrm")]
            if len(letters) == 2 and not set(letters) & {*found.signatures, *fixed}:
                self.pairs += [(letters[0], letters[1], signs[0]), (letters[1], letters[0], signs[0])]
            subjects = (applied_to(side) for side in (sides[0], *sides[1:][-1:]))
            if (subject := next(filter(None, subjects), None)) and not self._is_an_argument(subject[0], sides):
                name, own = found.name(subject[0]), {n for argument in subject[1] for n in found.names(argument)}
                for other in names:
                    if other != name and other not in own and (name in fixed or other not in fixed):
                        self.mentions[name].setdefault(other, signs[0])
                self.choices = own if own and not self.solving else self.choices

    def _is_an_argument(self, run: Atoms, sides: Sequence[Atoms]) -> bool:
        """In f'(L(p, w)) = w, it is L that responds to p, and not w."""
        found, name = self.found, self.found.name(run)
        calls = (own for side in sides for other in found.names(side) for own in found.signatures.get(other, ()))
        is_repeated = sum(name in found.names(side) for side in sides) > 1
        return is_repeated and any(len(call) > 1 and name in map(found.name, call) for call in calls)

    def _note_words(self, at: int) -> None:
        shown = self.formulas[at]
        if not shown.is_display and (_CHOSEN.match(shown.after) or _OPTIMAL.search(shown.before)):
            self.chosen |= {self.found.name((letter,)) for letter in shapes.index_list(clean(shown.atoms)) or ()}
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
            for cause in causes or [ANY] * (name not in self.found.signatures):
                self.mentions[name].setdefault(cause, letter)
                self.found.said[name].add(cause)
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
