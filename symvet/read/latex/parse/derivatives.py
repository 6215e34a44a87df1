r"""Reads derivatives: after Leibniz, with primes, dots or subscripts, and the names that stand for functions.

In any doubt about what depends on the variable, a derivative stays an opaque piece.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import cast

from symvet.document.binding import depends, substitute
from symvet.document.derivatives import anywhere, derivative, is_dot, is_function, origin, partial, varied
from symvet.document.events import Probability
from symvet.document.formulas import Formula, Relation, conjunction
from symvet.document.latex import latex
from symvet.document.terms import Bind, Cases, Definition, Div, Element, Number, Opaque, Term, Use, Var, bare
from symvet.document.tree import Node, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import TOUCHING, Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.layout.slopes import Quotient, quotient
from symvet.read.latex.names.customs import are_arguments
from symvet.read.latex.names.declared import Defined, Match, patterns_for
from symvet.read.latex.names.dependence import DOTS, applied_to, undotted
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.objectives import Objective
from symvet.read.latex.names.sorts import ARRAYS, SCOPE
from symvet.read.latex.parse.arrays import ArrayReader
from symvet.read.plain import Names
from symvet.theories.derivatives.rules import NoRule, differentiate
from symvet.theories.functions.syntax import SHAPES

_OPERATOR = re.compile(
    r"\\(partial|nabla|dd?ot|Delta|mathbb\{[EPV]\}|frac\{d)|'|(?<![A-Za-z\\])[EP](?![a-z])|\\mathrm\{"
)
SAID = {rf"\mathrm{{{words.replace(' ', '')}}}": words for words, (order, _) in SHAPES.items() if order}
"""The shapes that words may give a function, as the sets that they are paraphrased with."""
_ORDER = re.compile(r"\(([2-6])\)")


class DerivativeReader(ArrayReader):
    # Names that are functions

    def name(self, atoms: Atoms, match: Match | None, bound: Bound) -> Term:
        known = self.survey.dependence
        if (known.arguments or known.arities) and key(atoms) not in bound and not _is_defined(match):
            plain = self._underived(atoms, None)
            if (arguments := self._implied(atoms, plain)) and self.region.shape(plain) not in ARRAYS:
                return self._call_of(atoms, arguments, bound)
        return super().name(atoms, match, bound)

    def plain_names(self, text: str) -> Names:
        found = dict(super().plain_names(text))
        for name, meaning in found.items() if self.survey.dependence.arguments else ():
            if isinstance(meaning, Var) and meaning.kind == "real":
                atoms = patterns_for(name)[0]
                arguments = self.survey.dependence.arguments.get(self.survey.dependence.name(atoms))
                found[name] = self._call_of(atoms, arguments, {}) if arguments else meaning
        return found

    def curve(self, atoms: Atoms, bound: Bound) -> Opaque:
        """The unknown function of one argument that `atoms` name, at a dot."""
        known = self.survey.dependence
        found = self._call_of(atoms[:1], [_dot(atoms[0])], bound)
        name = known.name((shapes.unprimed(atoms[0]),))
        if (
            not isinstance(found, Opaque)
            or not is_function(found)
            or known.arities.get(name) != {1}
            or not is_dot(found.arguments[0])
        ):
            raise Unreadable(f"{key(atoms)} is not an unknown function of one number", atoms[0])
        return found

    def _implied(self, atoms: Atoms, plain: Atoms) -> tuple[Atoms, ...]:
        """The arguments that a name stands without. In doubt, a prime makes another name."""
        known, name = self.survey.dependence, self.survey.dependence.name(plain)
        if plain == atoms:
            return known.arguments.get(name, ())
        arguments = known.arguments.get(name) or next(iter(known.signatures.get(name, ())), ())
        is_curve = len(known.arities.get(name, ())) == 1 and name not in known.bare
        if (
            is_curve
            and (atoms[0].source, atoms[0].start) in known.signed
            and plain[0].text not in self.names.numbers.holed
        ):
            arguments = (_dot(atoms[-1]),) * min(known.arities[name])
            return arguments if len(arguments) == 1 or not atoms[-1].primes else ()
        is_called = name not in known.bare - known.slopes or self.region.paper.shows(name, "function")
        return () if atoms[-1].primes and not (is_called and len(arguments) == 1) else arguments

    def _call_of(self, name: Atoms, arguments: Sequence[Atoms], bound: Bound) -> Term:
        with self._unplaced():
            return self._function(_with_arguments(name, arguments), bound, True)

    @contextmanager
    def _unplaced(self) -> Iterator[None]:
        """What is read meanwhile is not on the page here, so no repair may point to it."""
        count = len(self.parts)
        yield
        del self.parts[count:]

    def applied(self, atoms: Atoms, bound: Bound, is_called: bool = False) -> Term:
        return self._function(atoms, bound, is_called)

    def _function(self, atoms: Atoms, bound: Bound, is_called: bool) -> Term:
        """A function, or one of its derivatives, at its arguments."""
        known, call = self.survey.dependence, applied_to(atoms)
        if call is None or not (known.has_calculus or known.primed or _has_dots(call[1])):
            return super().applied(atoms, bound)
        head, arguments = call
        plain = self._underived(head, len(arguments))
        whole, places = (*plain, *atoms[len(head) :]), self._places(head, plain)
        match = self.names.numbers.match(whole, 0)
        if match and match.end == len(whole) and _is_defined(match):
            with suppress(Unreadable, NoRule):
                if not match.raised and (
                    found := self._in_places(super().name(whole, match, bound), places, match, arguments)
                ):
                    return found
            return super().applied(atoms, bound)
        name = known.name(plain)
        is_called |= name in known.arguments and name in known.signatures and are_arguments(atoms[len(head) + 1 : -1])
        is_called |= bool(places) or (name in known.primed and not self.region.anywhere(name, "operand"))
        found = super().applied(whole, bound, is_called)
        if (
            not isinstance(found, Opaque)
            or (shown := found.latex.count("#")) < len(arguments)
            or self.shape(found) in ARRAYS
        ):
            return super().applied(atoms, bound) if places else found
        with self._unplaced():
            more = [self.term(variable, bound) for variable in known.further.get(name, ())]
        given = list(found.arguments)
        is_local = (atoms[0].source, atoms[0].start) in known.local
        first = len(set(re.findall(r"#\d", found.latex))) - len(arguments) if shown else 0
        for at, argument in enumerate(arguments):
            if _has_dots([argument]):  # where the words confine it, a dot is some numbers and not all
                given[first + at] = Opaque(rf"\bullet_{{{at + 1}}}") if is_local else anywhere(at)
        piece = partial(Opaque(found.latex, (*given, *more), found.serial), *(first + place for place in places))
        self.paper.functions[origin(piece)[0]] = name
        return self.shaped(piece, self.shape(found))

    def _underived(self, head: Atoms, arity: int | None) -> Atoms:
        """`head` without the primes, dots, order or subscript that make it a derivative."""
        known, last = self.survey.dependence, head[-1]
        plain = (*head[:-1], replace(last, primes=0))
        if last.primes:
            name = known.name(plain)
            is_slope = name not in known.others and (
                name in known.primed or known.has_calculus or name in known.arities.keys() - known.bare
            )
            return plain if is_slope and arity in (None, 1) else head
        if last.text in DOTS and len(head) == 1 and shapes.is_symbol(last):
            own = known.arguments.get(known.name((undotted(last),)), ())
            return (undotted(last),) if arity == 1 or (arity is None and "t" in map(key, own)) else head
        lowered = (*head[:-1], replace(last, sup=None))
        if arity == 1 and _ORDER.fullmatch(key(last.sup or ())) and known.name(lowered) in known.primed:
            return lowered
        places = known.places(last) if len(head) == 1 else ()
        is_fit = places and arity in (None, *map(len, known.signatures[last.stem]))
        return (replace(last, sub=None),) if is_fit else head

    def _places(self, head: Atoms, plain: Atoms) -> tuple[int, ...]:
        last, known = head[-1], self.survey.dependence
        if head == plain:
            return ()
        if last.text in DOTS and not last.primes:
            listed = [*map(key, known.arguments.get(known.name(plain), ())), "t"]
            return (listed.index("t") % max(len(listed) - 1, 1),) * DOTS[last.text]
        if last.sub and not plain[-1].sub:
            return known.places(last)
        return (0,) * (last.primes or int(key(last.sup or ())[1]))

    def _in_places(self, use: Term, places: Sequence[int], match: Match, arguments: Sequence[Atoms]) -> Term | None:
        """The derivative of a defined function in these of its `arguments`."""
        if not places or not isinstance(use, Use):
            return None if places else use
        starts = [argument[0] for argument in match.arguments]
        slots = [starts.index(arguments[at][0]) if arguments[at][0] in starts else None for at in places]
        if None in slots or any(use.definition.parameters[cast(int, slot)].kind != "real" for slot in slots):
            return None
        return self._at_arguments(use, cast("list[int]", slots))

    def _at_arguments(self, call: Use | Opaque, slots: Sequence[int]) -> Term:
        if isinstance(call, Opaque):
            return partial(call, *slots)
        own: dict[int, Var] = {}
        for slot in dict.fromkeys(slots):
            given, others = call.arguments[slot], [a for at, a in enumerate(call.arguments) if at != slot]
            is_alone = (
                isinstance(given, Var)
                and given.kind == "real"
                and not any(depends(other, given) for other in (call.definition, *others))
            )
            own[slot] = (
                cast(Var, given) if is_alone else self._fresh(call.definition.parameters[slot], call, *own.values())
            )
        found: Term = Use(call.definition, tuple(own.get(at, given) for at, given in enumerate(call.arguments)))
        for count, slot in enumerate(slots, 1):
            found = derivative(found, own[slot], None if slot in slots[count:] else call.arguments[slot])
        differentiate(cast(Bind, found).body, own[slots[-1]])
        return found

    def _fresh(self, like: Term, *apart_from: Node) -> Var:
        taken = {node.name for node in walk(*apart_from) if isinstance(node, Var)}
        stem = re.sub(r"\W+", "", str(like))[:12] or "x"
        names = (self.register.name(f"{stem}_moving", (stem, "moving", count)) for count in range(len(taken) + 1))
        return Var(next(name for name in names if name not in taken), latex=latex(like))

    def primed(self, atoms: Atoms, bound: Bound) -> Term:
        """A bracket with a prime is a derivative if it has just one unknown, and the paper has no matrices."""
        known, closer = self.survey.dependence, atoms[-1]
        is_fit = (known.has_calculus or known.primed) and not (closer.sub or self.region.anywhere(SCOPE, "matrix"))
        with suppress(Unreadable, NoRule), self._unplaced_on_failure():
            if is_fit and shapes.is_bracketed((*atoms[:-1], shapes.unprimed(closer))):
                found = self.term(atoms[1:-1], bound)
                names = [name for name in walk(found) if isinstance(name, Var | Element | Probability)]
                is_plain = all(is_function(node) for node in walk(found) if isinstance(node, Opaque))
                if is_plain and len(names) == 1 and isinstance(names[0], Var) and names[0].kind == "real":
                    for _ in range(closer.primes):
                        found = self._in(found, names[0], set(), closer)
                    return found
        return self.piece(atoms, bound)

    # After Leibniz

    def leibniz(self, atoms: Atoms, bound: Bound) -> Term:
        """`atoms` are a fraction, and all that it may act on."""
        sign, rest = atoms[0], atoms[1:]
        own = quotient(sign)
        with suppress(Unreadable, NoRule), self._unplaced_on_failure():
            if own and not sign.primes and not (rest and (sign.sub or sign.sup)) and bool(rest) != bool(own.operand):
                cut = self._reach(rest, own, bound)
                found = self._differentiated(replace(own, operand=own.operand or rest[:cut]), sign, bound)
                found = self._evaluated(found, sign.sub, own, bound) if sign.sub else found
                after = rest[cut + rest[cut].is_sign(r"\cdot", r"\times") :] if rest[cut:] else ()
                return self.times([found, self.term(after, bound)], ".") if after else found
        return self.piece(atoms, bound)

    @contextmanager
    def _unplaced_on_failure(self) -> Iterator[None]:
        count, doubts = len(self.parts), dict(self.doubts)
        try:
            yield
        except (Unreadable, NoRule):
            del self.parts[count:]
            self.doubts = doubts
            raise

    def _reach(self, rest: Atoms, own: Quotient, bound: Bound) -> int:
        """It takes a whole product, but may end at its first bracket, at a dot or at the next derivative."""
        pairs, known = shapes.partners(rest), self.survey.dependence
        ends = shapes.outer(rest, lambda atom: atom.is_sign(r"\cdot", r"\times") or bool(quotient(atom)))
        ends = [
            at
            for at in sorted((*ends, pairs.get(0, len(rest)) + 1))
            if 0 < at < len(rest) and not quotient(rest[at - 1])
        ]
        if not ends or not (shapes.starts_operand(rest[ends[0]]) or rest[ends[0]].is_sign(r"\cdot", r"\times")):
            return len(rest)
        variables = {name for variable in own.variables for name in known.names(variable)}
        varies = any(name == v or known.reaches(name, v) for name in known.names(rest[ends[0] :]) for v in variables)
        return ends[0] if varies and self.second_reading(rest[ends[0]]) else len(rest)

    def stationary(self, aim: Objective, letter: Atom) -> Formula:
        """That the derivative of an objective in one letter is 0."""
        self.locate(letter)
        return Relation(self._differentiated(Quotient(aim.body, ((letter,),), False), letter, {}), "=", Number("0"))

    def _differentiated(self, own: Quotient, sign: Atom, bound: Bound) -> Term:
        found = self.term(own.operand, bound)
        if self.shape(found) in ARRAYS:
            raise Unreadable("this is the derivative of an array", sign)
        slots = [self._slot(own, variable, found, sign, bound) for variable in own.variables]
        if None not in slots:
            return self._at_arguments(cast("Use | Opaque", found), cast("list[int]", slots))
        for written in reversed(own.variables):
            with self._unplaced():
                variable = bare(self.term(written, bound))
            self._vet(found, variable, own, written, sign)
            found = self._in(found, variable, self._held(found, written, own, sign), sign)
        return found

    def _slot(self, own: Quotient, written: Atoms, call: Term, sign: Atom, bound: Bound) -> int | None:
        """The argument that `written` names, if the derivative is in that alone, as in dL(\\hat x)/dx."""
        subject, known = applied_to(own.operand), self.survey.dependence
        if subject is None or not subject[1] or not isinstance(call, Use | Opaque):
            return None
        name, arguments = known.name(subject[0]), subject[1]
        listed = ([*map(key, signature)] for signature in (arguments, *known.signatures.get(name, ())))
        spelling = key(written[1:-1] if shapes.is_bracketed(written) else written)
        at = next(
            (keys.index(spelling) for keys in listed if keys.count(spelling) == 1 and len(keys) == len(arguments)), None
        )
        if at is None:
            return None
        with self._unplaced():
            variable, given = bare(self.term(written, bound)), self.term(arguments[at], bound)
        slots = [slot for slot, argument in enumerate(call.arguments) if argument == given]
        if len(slots) != 1 or self.shape(variable) in ARRAYS or _is_whole(variable):
            return None
        if isinstance(call, Use) and call.definition.parameters[slots[0]].kind != "real":
            return None
        others = [a for slot, a in enumerate(call.arguments) if slot != slots[0] or a != variable]
        if not any(variable in walk(other) for other in others):
            return slots[0]
        return slots[0] if own.is_partial and not self.second_reading(sign) else None

    def _vet(self, body: Term, variable: Term, own: Quotient, written: Atoms, sign: Atom) -> None:
        """Raises if something in `body` may depend on `variable` in a way that does not show."""
        known, nodes = self.survey.dependence, list(walk(body))
        defined = {node.latex.partition("(")[0] for node in nodes if isinstance(node, Definition)}
        targets, names = known.names(written), set(known.names(own.operand)) - defined
        is_unclear = self.shape(variable) in ARRAYS or _is_whole(variable) or isinstance(variable, Probability)
        spelt = {self.paper.unknowns.get(node.name) for node in nodes if isinstance(node, Var)}
        spelt |= {self.paper.functions.get(origin(node)[0]) for node in nodes if isinstance(node, Opaque)}
        is_unclear |= any((name, target) in known.unclear for name in (*names, *spelt) for target in targets)
        kin = (atom for atom in nested(own.operand) if atom.head not in defined)
        is_unclear |= any(_is_kin(atom, written[0], variable) for atom in kin)
        for node in nodes:
            is_unclear |= isinstance(node, Probability) or (isinstance(node, Opaque) and self._hides(node, variable))
        if is_unclear:
            raise Unreadable("it is not clear what depends on this variable", sign)

    def _hides(self, piece: Opaque, variable: Term) -> bool:
        """Whether a piece is no function of the values of its arguments, as an expectation is not."""
        is_of_names = any(isinstance(a, Opaque) and not a.arguments for a in piece.arguments[piece.latex.count("#") :])
        is_known = origin(piece)[0] in self.paper.functions or piece in self.paper.loose or not piece.arguments
        if piece.serial or (is_known and not is_of_names) or not (is_of_names or _OPERATOR.search(piece.latex)):
            return bool(piece.serial)
        return variable not in piece.arguments or any(variable in walk(a) for a in piece.arguments if a != variable)

    def _held(self, body: Term, written: Atoms, own: Quotient, sign: Atom) -> set[Node]:
        """The names in `body` that depend on the variable, and that this derivative holds fixed all the same."""
        known, held, doubtful = self.survey.dependence, set[Node](), set[Node]()
        for piece in (node for node in walk(body) if isinstance(node, Opaque) and node != bare(body)):
            name = self.paper.functions.get(origin(piece)[0], "")
            links = known.links.get(name, {}) if name in known.arguments else {}
            for link in (links[target] for target in known.names(written) if target in links):
                since = None if link.signs else link.since
                if since and since.source is sign.source and since.start > sign.end + len(key(own.operand)) * 4:
                    held.add(piece)
                elif own.is_partial and link.signs != {True} and (link.signs or not link.is_named):
                    (held if link.signs == {False} else doubtful).add(piece)
        return held | doubtful if doubtful and self.second_reading(sign) else held

    def _in(self, body: Term, variable: Term, held: set[Node], sign: Atom) -> Term:
        """The derivative in a name, a member of a family, or a term such as a square, which is then one variable."""
        own = variable if isinstance(variable, Var) and not held else self._fresh(variable, body)
        moved = body if own is variable else varied(body, lambda node: self._stand_in(node, variable, own, held))
        if not isinstance(variable, Var | Element | Opaque):
            names = [name for name in walk(variable) if isinstance(name, Var | Element | Opaque)]
            left = set(walk(varied(moved, lambda node: own if node in held else None)))
            if left.intersection(names[:1] if isinstance(names[:1] and names[0], Opaque) else names):
                if len(names) > 1 and not all(name in walk(names[0]) for name in names):
                    raise Unreadable("this is no one variable", sign)
                return Div(self._in(body, names[0], held, sign), self._in(variable, names[0], set(), sign))
        if not depends(moved, own):
            raise Unreadable("nothing shows how this depends on the variable", sign)
        piece = bare(moved)
        if isinstance(piece, Opaque) and [a for a in piece.arguments if depends(a, own)] == [own]:
            return partial(cast(Opaque, bare(body)), piece.arguments.index(own))
        found = derivative(moved, own, variable)
        differentiate(found.body, own)
        return found

    def _stand_in(self, node: Node, variable: Term, own: Var, held: set[Node]) -> Node | None:
        if node == variable:
            return own
        if isinstance(node, Element) and isinstance(variable, Element) and node.family == variable.family:
            return _member(node, variable, own)
        return node if node in held else None

    def _evaluated(self, slope: Term, point: Atoms, own: Quotient, bound: Bound) -> Term:
        """At `x = a`, or at a number or a marked x alone. Any other name there is one that is held fixed."""
        values: dict[Node, Term] = {}
        for part in shapes.split(point, ","):
            *named, value = shapes.split(part, "=")
            is_point = value and (shapes.is_number(value) or _is_marked(value, own.variables[0]))
            if len(named) > 1 or not all((*named, value)) or not (named or (is_point and part == point)):
                raise Unreadable("this is no point", point[0])
            with self._unplaced():
                name = self.term(named[0] if named else own.variables[0], bound)
            spellings = set(map(key, own.variables))
            is_own = key(named[0]) in spellings if named else len(spellings) == 1
            if not (is_own or (named and isinstance(name, Var) and depends(slope, name))):
                raise Unreadable("this is no point", point[0])
            values[name] = self.term(value, bound)
        if all(isinstance(name, Var) for name in values):
            return substitute(slope, cast("dict[Var, Term]", values))
        return varied(slope, values.get)


def _member(member: Element, variable: Element, own: Var) -> Term:
    """`member`, which is `own` where its indices are those of `variable`. It is printed as it was."""
    count = len(member.indices)
    places = tuple(Var(f"place{at}", "index") for at in range(2 * count))
    same = conjunction(Relation(a, "=", b) for a, b in zip(places[:count], places[count:], strict=True))
    body = Cases((own,), (same,), Element(member.family, places[:count], member.latex))
    shown = latex(Element(member.family, tuple(Opaque(f"@{at + 1}") for at in range(count)), member.latex))
    named = Definition(f"{member.family.rstrip(chr(39))}_or_{own.name}", (*places, own), body, shown.replace("@", "#"))
    return Use(named, (*member.indices, *variable.indices, own))


def _is_defined(match: Match | None) -> bool:
    return match is not None and isinstance(match.meaning, Defined)


def _is_whole(variable: Term) -> bool:
    """Whether it is a constant, or is made of whole numbers."""
    return not any(isinstance(n, Element | Opaque) or (isinstance(n, Var) and n.kind == "real") for n in walk(variable))


def _is_kin(atom: Atom, letter: Atom, variable: Term) -> bool:
    """Whether `atom` may hold the variable `letter` or be part of it, as x and its mean do x_i."""
    nucleus = atom.parts[0][0] if atom.parts and shapes.is_symbol(atom) else atom
    if nucleus.text not in (letter.text, rf"\mathbf{{{letter.text}}}") or atom.head == letter.head:
        return False
    is_indexed = any(a.text in "ijkl" for own in (atom, letter) for a in own.sub or ())
    if isinstance(variable, Element):
        return atom.sub is None or nucleus is not atom
    return is_indexed or nucleus.text != letter.text


def _is_marked(value: Atoms, variable: Atoms) -> bool:
    nucleus = value[0].parts[0][0] if value[0].parts and shapes.is_symbol(value[0]) else value[0]
    return len(value) == 1 and nucleus.text == variable[0].text


def _dot(beside: Atom) -> Atoms:
    return (Atom("sign", r"\cdot", beside.source, beside.end, beside.end),)


def _has_dots(arguments: Sequence[Atoms]) -> bool:
    return any(key(argument) == r"\cdot" for argument in arguments)


def _with_arguments(name: Atoms, arguments: Sequence[Atoms]) -> Atoms:
    def sign(text: str) -> Atom:
        return Atom("sign", text, name[-1].source, name[-1].end, name[-1].end, TOUCHING)

    listed = [atom for at, argument in enumerate(arguments) for atom in (*[sign(",")] * bool(at), *argument)]
    return (*name, sign("("), *listed, sign(")"))
