"""Reads densities, probabilities of relations and measures of information. One in any doubt stays a mere piece."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symvet.document.densities import ANY, CONTINUOUS, FIXED, MASS, Density, Slot, density, label, letter
from symvet.document.moments import Independent
from symvet.document.terms import Bracket, Div, Neg, Number, Opaque, Pow, Term, Var, bare
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, key, nested, run_together
from symvet.read.latex.names.chance import Chance, letters
from symvet.read.latex.names.densities import Densities
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import ARRAYS
from symvet.read.latex.parse.pieces import MOST_HOLES, Form, PieceReader
from symvet.read.latex.source import symbols
from symvet.theories.densities.syntax import NAMED, PARAMETERS

_ORDERS = {"<": "<", r"\le": "<=", ">": ">", r"\ge": ">=", "=": "=", r"\ne": "!="}
_ENTROPIES = ("H", "h", r"\mathbb{H}", r"\mathcal{H}")
_FAMILIES = re.compile(r"[pqPQu](_\{\d\})?")


def said(reader: PieceReader) -> Densities:
    if reader.survey.densities is None:
        reader.survey.densities = Densities(reader.survey.placed)
    return reader.survey.densities


def chance_of(reader: PieceReader, head: Atoms, inside: Atoms, bound: Bound, is_named: bool) -> Opaque | None:
    """The density or probability that `head` makes of `inside`. If it `is_named`, its variables matter."""
    word, last, paper = run_together(head), head[-1], said(reader)
    if last.sup is not None or last.primes or not inside or has_sign(inside, r"\ldots"):
        return None
    if word in symbols.PROBABILITIES:
        if last.sub is not None or word in symbols.CREDENCES:
            return None
        of = shapes.cut(inside, shapes.separators(inside, "|"))[0]
        is_one = shapes.relations(of) and not shapes.separators(of, ",")
        if is_one and not (of != inside and _are_values(inside)):
            return _relation(reader, head, inside, bound)
        return _joint(reader, MASS, head, inside, bound) if _are_values(inside) or bound else None
    if word in NAMED:
        return _named(reader, NAMED[word], head, inside, bound)
    if head[1:]:
        return None
    if last.sub and all(re.fullmatch("[A-Z,|]", atom.key) for atom in last.sub) and word in ("f", "p", "F"):
        return _of_variables(reader, last, inside, bound)
    is_listed = bool(shapes.separators(inside, ",", ";", "|"))
    if is_named and word in ("p", "q", r"\pi", *["f"] * is_listed) and paper.is_family(last):
        return _joint(reader, "", head, inside, bound)
    is_lone = not is_listed and paper.is_called(last.head, reader.region) and not bound.keys() & _heads(last)
    if is_lone and not is_named and key(inside) != r"\cdot":
        return Density(last.head, (Slot(ANY, reader.term(inside, bound)),)).written
    return None


def _heads(atom: Atom) -> set[str]:
    return {own.head for own in nested((atom,))}


def _name(reader: PieceReader, atom: Atom, bound: Bound) -> str:
    """Of the variable that a letter stands for. An index that varies is no part of it."""
    below = "".join("." if reader.varying(own, bound) is not None else own.key for own in atom.sub or ())
    above = f"^{{{key(atom.sup)}}}" if atom.sup else ""
    return _marked(reader, "".join(f"{atom.stem}{f'_{{{below}}}' * bool(below)}{above}".split()))


def _marked(reader: PieceReader, name: str) -> str:
    return name + CONTINUOUS * (name in reader.survey.variables)


def _variable(reader: PieceReader, atom: Atom, bound: Bound) -> str:
    """The variable X has the values x."""
    return _name(reader, replace(atom, text=atom.text.lower()) if len(atom.text) == 1 else atom, bound)


def _are_values(inside: Atoms) -> bool:
    """Whether each part gives a capital a value that has none, as in X = x, Y = 0."""
    parts = shapes.cut(inside, shapes.separators(inside, ",", "|"))
    is_capital = [[bool(re.fullmatch("[A-Z]", atom.text)) for atom in nested(part)] for part in parts]
    return all(
        part[2:] and part[1].is_sign("=") and own[0] and sum(own) == 1
        for part, own in zip(parts, is_capital, strict=True)
    )


def _joint(reader: PieceReader, family: str, head: Atoms, inside: Atoms, bound: Bound) -> Opaque | None:
    marks = shapes.separators(inside, ",", "|", ";")
    signs = "".join(inside[at].text for at in marks)
    form = Form(reader, bound)
    form.text(head, with_names=False)
    parameters, slots = (*form.shown, *(own for own in form.hidden if own not in form.shown)), []
    family = family or re.sub(r"^\\mathrm\{(\w)\}", r"\1", form.latex)
    if not re.fullmatch(r",*(\|,*)?(;,*)?", signs) or len(marks) + len(form.shown) >= MOST_HOLES:
        return None
    form.latex += "("
    for count, part in enumerate(shapes.cut(inside, marks)):
        is_valued = len(part) > 2 and part[1].is_sign("=") and not shapes.relations(part[2:])
        if not (part and shapes.is_symbol(part[0]) and (is_valued or len(part) == 1)):
            return None
        if is_valued and any(atom.text.isupper() and shapes.is_latin(atom) for atom in nested(part[2:])):
            return None  # Y = -X is an event, and no value of Y
        name = (_variable if is_valued else _name)(reader, part[0], bound)
        slots.append(Slot(name, reader.term(part[2:] if is_valued else part, bound)))
        form.latex += signs[count - 1 : count] * bool(count) + f"{part[0].key}=" * is_valued
        form.term(slots[-1].value, part[0])
    count = len(signs) - len(signs.lstrip(",")) + 1
    if count > 1 and slots[count - 1].name.rstrip(CONTINUOUS) == "t" and said(reader).says(r"\btime\b"):
        count -= 1  # it is the density at that time
    if len({slot.name for slot in slots}) < len(slots):
        return None
    if ";" in signs:  # a parameter picks the distribution, and has none of its own
        slots, fixed = slots[: signs.index(";") + 1], slots[signs.index(";") + 1 :]
        family += "".join(FIXED + letter(slot.name) for slot in fixed)
        shown = len(set(re.findall(r"#\d", family)))
        parameters = (*parameters[:shown], *(slot.value for slot in fixed), *parameters[shown:])
    return Density(family, tuple(slots[:count]), tuple(slots[count:]), parameters).shown_as(
        form.latex + ")", _are_independent(reader, family, slots, inside[0])
    )


def _chance(reader: PieceReader) -> Chance:
    if reader.survey.chance is None:
        reader.survey.chance = Chance(reader.survey.placed, reader.survey.account)
    return reader.survey.chance


def _are_independent(reader: PieceReader, family: str, slots: Sequence[Slot], at: Atom) -> bool:
    """Whether the words say so of just these variables. They speak of the true distribution, and of no other."""
    names = {letter(slot.name) for slot in slots}
    if family.rstrip("_") not in ("p", "f", MASS) or len(names) < 2 or not said(reader).says("independent"):
        return False
    facts = (fact for fact in _chance(reader).facts(reader.region, at) if isinstance(fact, Independent))
    shares = (
        [names & {own.lower() for own in group} for group in fact.groups] for fact in facts if not fact.uncorrelated
    )
    return any(set[str]().union(*own) == names == {min(group) for group in own if group} for own in shares)


def _of_variables(reader: PieceReader, head: Atom, inside: Atoms, bound: Bound) -> Opaque | None:
    """F_X(t), f_X(t) or f_{X|Y}(s|t)."""
    paper, below = said(reader), head.sub or ()
    values = shapes.cut(inside, shapes.separators(inside, ",", "|"))
    capitals = [atom for atom in below if atom.kind == "letter"]
    if len(values) != len(capitals) or not all(values) or len(set(map(key, zip(capitals)))) < len(capitals):
        return None
    if key(inside) == r"\cdot" or bound.keys() & _heads(head):
        return None
    others = {atom.head for atom in capitals} - set("XYZ") - paper.within_chances
    if others and not others <= _chance(reader).sorts(reader.region)[0]:
        return None  # F_K may be a marginal product
    terms = [reader.term(value, bound) for value in values]
    if head.text == "F" or (paper.has_masses and not terms[1:]):
        if terms[1:] or not (paper.has_distributions or head.text != "F"):
            return None
        variable = reader.name(tuple(capitals), reader.names.numbers.match(tuple(capitals), 0), {})
        if head.text == "F" and {reader.shape(variable), reader.shape(terms[0])} & set(ARRAYS):
            return None
        mark = _setting(reader, "distribution", ["<=" if head.text == "F" else "="], below)
        return Opaque(f"{head.head}(#1)", (terms[0], Bracket(variable), mark))
    if not paper.says(r"densit|mass function|\bp[dm]f") or paper.says("spectral"):
        return None
    slots = tuple(Slot(_variable(reader, own, bound), value) for own, value in zip(capitals, terms, strict=True))
    count = len(key(below).partition("|")[0].replace(",", ""))
    found = Density(head.text + "_", slots[:count], slots[count:])
    return found.shown_as(found.written.latex, _are_independent(reader, found.family, slots, head))


def _setting(reader: PieceReader, kind: str, operators: Sequence[str], written: Atoms) -> Opaque:
    """With no capital and nothing else that is random, every name may be."""
    names = list(letters(written))
    paper, spelt = said(reader), sorted({atom.head for atom in names})
    random, fixed, presumed = _chance(reader).sorts(reader.region)
    estimates = {atom.head for atom in names if re.match(r"\\(wide)?hat", atom.head)}
    random = random | ({*_chance(reader).found[reader.region.paper, "varying"], *estimates} - fixed)
    fixed = {own for own in (*fixed, *filter(reader.region.whole, spelt)) if own not in random}
    is_shown = any(atom.text.isupper() or {atom.head, atom.stem + "_"} & random for atom in names)
    random = random if is_shown else random | (set(spelt) - fixed - presumed)
    if kind == "distribution":
        fixed -= set(spelt)
    continuous, ways = paper.near(reader.region)
    monotone = [way + name for name, way in ways.items()]
    lists = ([key(written)], operators, sorted(random), sorted(fixed), sorted(continuous), monotone)
    return label(kind, *(" ".join("".join(word.split()).rstrip("_") for word in own) for own in lists))


def _relation(reader: PieceReader, head: Atoms, inside: Atoms, bound: Bound) -> Opaque | None:
    of, *given = shapes.cut(inside, shapes.separators(inside, "|"))
    places = shapes.relations(of)
    operators, sides = [_ORDERS.get(of[at].text, "") for at in places], shapes.cut(of, places)
    is_range = len(operators) == 2 and set(operators) <= {"<", "<="}
    if given[1:] or not all((*operators, *sides, *given)) or not (is_range or len(operators) == 1):
        return None
    if any(atom.kind == "text" or shapes.is_connective(atom) or atom.is_sign(r"\land", r"\lor") for atom in of):
        return None
    terms = [reader.term(side, bound) for side in sides]
    is_value = operators == ["="] and all(isinstance(own, Var | Opaque) for own in terms)
    if any(reader.shape(own) in ARRAYS for own in terms) and not is_value:
        return None
    form = Form(reader, bound)
    form.text(head, with_names=False)
    form.latex += "("
    for at, side in enumerate(terms):
        form.latex += f" {of[places[at - 1]].text} " if at else ""
        form.term(side, of[0])
    if given:
        form.latex += "|"
        form.term(reader.piece(given[0], bound), given[0][0])
    if any(isinstance(own, Opaque) and own.serial for own in form.shown):
        return None
    mark = _setting(reader, "relation", operators, of)
    return Opaque(form.latex + ")", (*form.shown, mark))


def _named(reader: PieceReader, name: str, head: Atoms, inside: Atoms, bound: Bound) -> Opaque | None:
    marks, paper = shapes.separators(inside, ",", ";", "|"), said(reader)
    signs, parts = "".join(inside[at].text for at in marks), shapes.cut(inside, marks)
    if signs not in (own + "," * (PARAMETERS[name] - 1) for own in ";|") or not all(parts) or head[-1].sub:
        return None
    if head[0].text == "N" and not paper.says("normal|gaussian"):
        return None
    terms, form = [reader.term(part, bound) for part in parts], Form(reader, bound)
    form.text(head, with_names=False)
    is_plain = name not in paper.defined and not any(reader.shape(own) in ARRAYS for own in terms)
    if name == "normal":
        is_plain &= _is_a_variance(bare(terms[2])) and not any(
            a.text[-1:].isupper() or a.text in (r"\Sigma", r"\Lambda") for a in nested(parts[2])
        )
    elif name == "gamma":
        is_plain &= paper.says(r"\bshape( parameter)?\s+and (the )?rate") and not paper.says(r"\bscale\b")
    elif name == "exponential":
        is_plain &= paper.says(r"(with|and) (the )?rate\b") and not paper.says(r"\bscale\b|with mean")
    elif name == "binomial":
        is_plain &= parts[1][0].text in "nNmM" or (isinstance(terms[1], Number) and terms[1].digits.isdecimal())
    holes = ",".join(f"#{at + 2}" for at in range(PARAMETERS[name]))
    return Opaque(f"{form.latex}(#1{signs[0]}{holes})", (*terms, label("named", name, "plain" * is_plain)))


def _is_a_variance(spread: Term) -> bool:
    """A square is no deviation, and the reciprocal of a name is no precision. Both are 1 if it is."""
    match spread:
        case Pow(_, exponent):
            return bare(exponent) in (Number("2"), Neg(Number("1")))
        case Div(above, _):
            return isinstance(above, Pow) and above.exponent == Number("2")
    return spread == Number("1")


def information(reader: PieceReader, piece: Opaque, head: Atoms, inside: Atoms, bound: Bound) -> Opaque:
    """`piece`, with a label if it is an entropy, a divergence or a mutual information."""
    word, last, paper = run_together(head), head[-1], said(reader)
    is_divergence = word in ("KL", "D") and key(last.sub or ()) in ("", "KL", r"\mathrm{KL}", r"\text{KL}")
    kind = "divergence" if is_divergence else "information" if word == "I" else "entropy" if word in _ENTROPIES else ""
    is_named = "KL" in key(head) or bool(kind and paper.measures(kind))
    if not (kind and is_named) or last.sup or last.primes or piece.serial or (last.sub and not is_divergence):
        return piece
    marks = shapes.separators(inside, ",", ";", "|", r"\|")
    signs, parts = "".join(inside[at].text for at in marks), [part for part in shapes.cut(inside, marks) if part]
    about = "integral" if word == "h" else "", "" if paper.has_other_base else "plain"
    values: list[Term] = [own for own in piece.arguments[: len(parts)] if density(own)]
    families = [key(part).lower() for part in parts if _FAMILIES.fullmatch(key(part))]
    if len(parts) in (len(values), len(families)):
        kind = {"entropy": "entropy", "entropy,": "cross", "divergence||": kind, r"divergence\|": kind}.get(
            kind + signs, ""
        )
        mark = label("information", kind, *about, "densities" if values else "families", *families)
        return Opaque(piece.latex, (*piece.arguments, *values, mark)) if kind else piece
    names = []
    for part in parts:
        if not re.fullmatch("[A-Z]", part[0].text) or (part[1:] and not (part[2:] and part[1].is_sign("="))):
            return piece
        names.append(_variable(reader, part[0], bound) + "=" * bool(part[1:]))
        values += [reader.term(part[2:], bound)] if part[1:] else []
    before, _, after = signs.partition("|")
    first = len(before.partition(";")[0]) + 1 if ";" in before else 1 if kind == "information" else len(before) + 1
    groups = names[:first], names[first : len(before) + 1], names[len(before) + 1 :]
    is_fit = (
        before == "," or before.count(";") == 1 if kind == "information" else kind == "entropy" and ";" not in before
    )
    if not is_fit or set(after) - {","} or len(parts) <= len(signs) or "=" in "".join(groups[0] + groups[1]):
        return piece
    if len({name.rstrip("=") for name in names}) < len(names) or any("." in name for name in names):
        return piece
    return Opaque(
        piece.latex,
        (*piece.arguments, *values, label("information", kind, *about, "variables", *map(" ".join, groups))),
    )
