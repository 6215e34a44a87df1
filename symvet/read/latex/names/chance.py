"""What a paper shows of which names are random and which are constants, and what it says of their distributions.

Evidence that a name is random reaches through the paper. A constant is taken from another section, or from custom,
only where nothing speaks against it, and is then `presumed`.

A name is presumed constant if it is called fixed, a parameter, a coefficient, a mean or a variance, is a constant in
another section, or stands in a distribution or in a formula for a moment. So is a customary letter that stands outside
a moment in a relation that has one. But not if words that were not read describe that letter.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from symvet.document.moments import Independent
from symvet.document.plain import without_commands
from symvet.document.randomness import plainly
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, key, nested, run_together
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names import hedges
from symvet.read.latex.names.declared import pattern_of
from symvet.read.latex.names.densities import calls
from symvet.read.latex.names.descriptions import JOINED, VERB, plain_words, subjects
from symvet.read.latex.names.sorts import Region
from symvet.read.latex.names.unread import Account, declared_constant
from symvet.read.latex.outline.scopes import Shown
from symvet.theories.moments.syntax import KINDS

_KIND = r"( (real )?(matri(x|ces)|vectors?|numbers?|scalars?|values?|regressors?|weights?))?"
_NOUNS = {
    "random": r"random (\w+ )?(variables?|vectors?|matri(x|ces))|noise|shocks?|disturbances?|error terms?",
    "fixed": rf"(?<!not )(?<!not a )(constants?|deterministic|non-?random|non-?stochastic){_KIND}"
    r"(?! (multiples?|over|across|within|given|conditional\w*|functions?|means?|(co)?variances?)\b)",
    "presumed": r"(?<!random )(?<!sample )(?<!conditional )(?<!estimated )(?<!empirical )(?<!posterior )"
    rf"(fixed|parameters?|coefficients?|real numbers?|scalars?|means?|(co)?variances?|expected values?"
    rf"|standard deviations?){_KIND}",
}
_CLAUSE = re.compile(
    r"[.;:]\s|[.;:]$|\b(of|with|that|which|where|such|whose|for|if|then|in|on|than|from|by|to|at|as|or|when|plus|minus"
    r"|times|so|since|because|while|but|let|is|are|and (?=the|an?|has|have|its)\w+)\b"
)
_CUSTOMARY = re.compile(
    r"([abckstAB]|\\(alpha|beta|gamma|delta|theta|kappa|lambda|mu|pi|rho|sigma|tau|phi))(_\{[^t]*\})?"
)
_INDEPENDENT = re.compile(
    r"(?<![a-z-])(?P<how>(mutually|statistically|stochastically|jointly|pair-?wise) )?(independent|uncorrelated|iid)"
    r"(?! (variables?|of|from|events?|increments|entries|components|copy|trials? of)\b)(?![a-z])"
)
_QUALIFIED = re.compile(
    r"\b(not|no|nor|never|without|conditional\w*|given|linearly|mean|asymptotically|approx\w+|whether)\b"
)
_DENIED = re.compile(
    r"\b(not|no longer|drop\w*|without|relax\w*)\b[^.]{0,40}\b(independen|uncorrelated|iid)|\b(dependent|correlated)\b"
)
_TOLD = (
    re.compile(
        r"([^.;:]*(random variables?|random vectors?|iid|independent),?( each)? with| ha(s|ve))"
        r"( (an?|finite|common|the same))* "
        r"(?P<what>mean|expected value|expectation)( vector)? ?"
    ),
    re.compile(r",? and( (an?|finite|common))* (?P<what>variance|standard deviation|covariance)( matrix)? ?"),
)
_CENTRED = re.compile(r"(?<!non-)(?<!non )\b(zero[- ]mean|mean[- ]zero|cent(er|r)ed random)\b")
_PASSING = re.compile(r"\b(if|when|whenever|example|instance|case|instead|unless)\b")
_PARAMETER = re.compile(r"\b(?P<what>shape|rate|scale|variance)( parameter)?( is| of)? ?$")
_EVERY_INDEX = re.compile(r"[a-z](,[a-z])*(=|\\in).*|[01]\\le ?[a-z](,[a-z])*\\le.*|[a-z](\\ge ?[01]|>0)")
_OTHER_VALUES = re.compile(r"(.*(\\\{|,))?(-|\\pm) ?1(,.*|\\\})?")
_LAW = re.compile(r"\b(distributed|uniform|normal|gaussian|exponential|poisson|bernoulli|binomial|arbitrary)")
_IID = re.compile(r"\bi\.? ?i\.? ?d\b\.?|independent(ly)?,? (and )?identically(-| )distributed", re.IGNORECASE)


@dataclass(frozen=True)
class Distributed:
    """`name \\sim law`, with the `words` of its sentence. With no law, `told` has its mean, and perhaps its spread.

    Or it only `lacks` a moment.
    """

    name: Atom
    law: Atoms
    words: str
    told: tuple[tuple[str, Atoms], ...] = ()
    lacks: str = ""


@dataclass(frozen=True)
class _Said:
    """It holds of `names` in `region`, from the formula at `start` up to that at `end`."""

    fact: Independent | Distributed
    names: frozenset[str]
    region: Region
    start: int
    end: int


def spelling(name: Atom) -> str:
    """That of its family, for a member whose index is a letter."""
    is_generic = name.sub is not None and all(atom.text in "ijklnt," for atom in name.sub)
    return plainly(name.stem + "_" if is_generic else name.head)


def letters(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        if shapes.is_symbol(atom) and not (atom.upright and len(atom.text) > 1) and atom.text not in KINDS:
            yield atom
        for row in (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
            yield from letters(row)


def _lone(atoms: Atoms) -> Atom | None:
    is_lone = len(atoms) == 1 and shapes.is_symbol(atoms[0]) and key(atoms[0].sup or ()) in ("", "2", "*", r"\ast")
    return atoms[0] if is_lone else None


def _moments(atoms: Atoms) -> Iterator[tuple[int, int, Atom, Atoms]]:
    """The ends of each moment in a row, the atom that bears its subscript, and what is in its brackets."""
    pairs = shapes.partners(atoms)
    for at, atom in enumerate(atoms):
        end = shapes.run_end(atoms, at) if shapes.is_symbol(atom) else at
        if atom.is_sign(r"\langle") and at in pairs and len(shapes.split(atoms[at + 1 : pairs[at]], ",")) == 1:
            yield at, pairs[at], atoms[pairs[at]], atoms[at + 1 : pairs[at]]
        elif end in pairs and run_together(atoms[at:end]) in KINDS:
            yield at, pairs[end], atoms[end - 1], atoms[end + 1 : pairs[end]]


def _outside(atoms: Atoms) -> Atoms:
    """`atoms` without the moments that have no condition."""
    spans = [(start, end) for start, end, _, inside in _moments(atoms) if not shapes.separators(inside, "|")]
    kept = (atom for at, atom in enumerate(atoms) if not any(start <= at <= end for start, end in spans))
    return tuple(own for atom in kept for own in _opened(atom))


def _opened(atom: Atom) -> Atoms:
    is_whole = shapes.is_symbol(atom) or not atom.parts
    return (atom,) if is_whole else tuple(own for part in atom.parts for own in _outside(part))


class Chance:
    """The names of each sort, region by region. Those that are `averaged` stand alone in a moment, or are given."""

    def __init__(self, placed: Sequence[tuple[Shown, Region]], account: Account) -> None:
        self.placed, self._account = placed, account
        self.found: dict[tuple[Region, str], set[str]] = defaultdict(set)
        self.said: list[_Said] = []
        self._before = [_IID.sub("iid", plain_words(shown.before)) for shown, _ in placed]
        self._after = [_IID.sub("iid", plain_words(shown.after)) for shown, _ in placed]
        self._again: dict[str, list[int]] = defaultdict(list)
        self._sorts: dict[Region, tuple[set[str], set[str], set[str]]] = {}
        self._equations: list[tuple[Region, str, set[str]]] = []
        self._means: list[set[str]] = []  # the names in each formula for a moment
        self.has_squares_inside = False  # as in E[(X - a)^2]
        self.signed: set[str] = set()  # the names that may be -1, whatever they are called
        self.text = " ".join(self._before + self._after[-1:])
        self._is_bayesian = bool(hedges.BAYESIAN.search(self.text))
        start = 0
        for at, (shown, region) in enumerate(placed):
            for statement in shown.statements:
                self._formula(clean(statement.atoms), at, region)
            if not (at + 1 < len(placed) and JOINED.fullmatch(self._after[at]) and not placed[at + 1][0].is_display):
                self._described(start, at)
                start = at + 1

    def _note(self, region: Region, sort: str, *names: Atom) -> None:
        for own in (region, region.paper):
            self.found[own, sort].update(map(spelling, names))

    def _formula(self, atoms: Atoms, at: int, region: Region) -> None:
        rows = [atoms, *(part for atom in nested(atoms) if not shapes.is_symbol(atom) for part in atom.parts)]
        moments = [found for row in rows for found in _moments(row)]
        for _, _, sign, inside in moments:
            self.has_squares_inside |= any(shapes.is_closer(atom) and atom.sup for atom in inside[-1:])
            operands, *given = shapes.cut(inside, shapes.separators(inside, "|")[:1])
            self._note(region, "averaged", *filter(None, map(_lone, shapes.split(operands, ","))))
            for part in shapes.split(given[0], ",") if given else ():
                self._note(region, "averaged", *filter(None, [_lone(shapes.split(part, "=")[0])]))
            self._note(region, "doubted", *letters(shapes.split(sign.sub or (), "|", r"\sim")[0]))
        for head, inside in calls(atoms):
            if head.text in ("p", r"\pi") and (self._is_bayesian or shapes.separators(inside, "|")):
                self._note(
                    region, "doubted", *filter(None, map(_lone, shapes.split(shapes.split(inside, "|")[0], ",")))
                )
        signs = shapes.relations(atoms)
        sides = shapes.cut(atoms, signs)
        if moments and signs:
            outside = letters(_outside(atoms))
            self._note(region, "customary", *(name for name in outside if _CUSTOMARY.fullmatch(name.head)))
        if signs and all(atoms[sign].is_sign("=", ":=", r"\equiv") for sign in signs):
            self._equated(sides, region)
        elif len(signs) == 1 and atoms[signs[0]].is_sign(r"\sim") and not shapes.outer(atoms, shapes.is_connective):
            self._distributed(sides[0], sides[1], at, region)
        elif signs and all(atoms[sign].is_sign(r"\perp") for sign in signs):
            groups = [[_lone(part) for part in shapes.split(_bare(side), ",")] for side in sides if side]
            is_double = (
                bool(self.placed[at][0].written)
                or len(signs) > len(groups) - 1
                or bool(re.search("indep|Perp|ci\\b", self.placed[at][0].text))
            )
            if len(groups) > 1 and is_double and all(name for group in groups for name in group):
                self._independent([[name for name in group if name] for group in groups], "independent", at, at)

    def _equated(self, sides: Sequence[Atoms], region: Region) -> None:
        for side in sides:
            whole = [sign for start, end, sign, _ in _moments(side) if (start, end + 1) == (0, len(side))]
            if whole and not _outside(side) and not key(whole[0].sub or ()).startswith("t"):
                self._note(region, "presumed" if whole[0].sub else "mean", *filter(None, map(_lone, sides)))
                plain = (own for own in sides if not (whole[0].sub or any(atom.text in KINDS for atom in nested(own))))
                self._means += ({*map(spelling, letters(own))} for own in plain if _is_arithmetic(own))
        if name := _lone(sides[0]):
            if any(own.text in KINDS and key(own.sub or ()).startswith("t") for own in nested(sides[1])):
                self._note(region, "doubted", name)  # it moves with what is known at the date
            bound = {own.head for atom in nested(sides[1]) if shapes.is_big(atom) for own in atom.sub or ()}
            own = {spelling(atom) for atom in letters(_outside(sides[1])) if atom.head not in bound}
            self._equations.append((region, spelling(name), {name for name in own if not region.whole(name)}))

    def _distributed(self, left: Atoms, law: Atoms, at: int, region: Region) -> None:
        names = [run[0] for run in subjects(left) if len(run) == 1]
        if len(sides := shapes.split(left, "|")) > 1:
            self._note(region, "doubted", *letters(sides[0]))
        if not names or any(atom.is_sign("|") or shapes.is_opener(atom) for atom in left):
            return
        opening = next((place for place, atom in enumerate(law) if shapes.is_opener(atom)), len(law))
        self._note(region, "random", *names)
        self._note(region, "presumed", *letters(law[opening:]))
        words, shown = self._sentence(at, at), self.placed[at][0]
        parameters = shapes.split(law[opening + 1 : -1], ",")
        for later in range(at + 1, self._reach(at, at)[1] + 1):
            if called := _PARAMETER.search(self._before[later]):
                atoms, meant = self.placed[later][0].atoms, parameters[0 if called["what"] == "shape" else -1]
                if key(meant) not in map(key, shapes.cut(atoms, shapes.relations(atoms))):
                    words = re.sub(r"\b(rate|scale|variance)\b", "", words)  # those are not its parameters
        if self._has_signs(at, at):
            self.signed.update(map(spelling, names))
        members = [name for name in names if spelling(name).endswith("_")]
        spelt = re.sub(
            r"[{}() ]", "", without_commands(key(law if key(law).startswith("t") else law[:opening]))
        ).lower()
        self._heavy(members[-1:] or names, spelt, at, at)
        for name in members[-1:] or names:
            if not _QUALIFIED.search(words.replace("mean", "")):
                self._say(Distributed(name, law, words), [name], at, at)
        found = _INDEPENDENT.search(words)
        if _IID.search(shown.text) or (members and found and not _QUALIFIED.search(words.replace("mean", ""))):
            word = "iid" if _IID.search(shown.text) or not found else found[0]
            self._independent([[name] for name in members[-1:] or names], word, at, at)

    def _sentence(self, first: int, last: int) -> str:
        start, end = self._reach(first, last)
        between = self._before[start + 1 : end + 1]
        ends = re.split(r"\.\s", self._before[start])[-1], re.split(r"\.(\s|$)", self._after[end])[0]
        return " ⟦ ".join((ends[0], *between, ends[1] * (not self._is_ended(end))))

    def _has_signs(self, first: int, last: int) -> bool:
        later = self.placed[last + 1 : self._reach(first, last)[1] + 1]
        return any(_OTHER_VALUES.fullmatch(key(shown.atoms).rstrip(".,")) for shown, _ in later if not shown.is_display)

    def _is_outright(self, first: int, last: int) -> bool:
        """Whether its sentence states it without reserve, and of a family for all its members."""
        start, end = self._reach(first, last)
        end = next((at - 1 for at in range(last + 1, end + 1) if re.search(r"\bthen\b", self._before[at])), end)
        opening = re.split(r"\.\s", self._before[start])[-1]
        closing = "" if self._is_ended(end) else re.split(r"\.(\s|$)|\bthen\b", self._after[end])[0]
        if hedges.HEDGED.search(" ⟦ ".join((opening, *self._before[start + 1 : end + 1], closing))):
            return False
        if last < end and re.search(r"\b(for|when(ever)?|if)( all| each| every| any)? ?$", self._before[last + 1]):
            shown = self.placed[last + 1][0]
            is_range = _EVERY_INDEX.fullmatch(key(shown.atoms)) or not shown.has_relation
            is_pair = re.fullmatch(r"[a-z]\\ne ?[a-z]", key(shown.atoms)) and first < last
            is_family = any(spelling(name).endswith("_") for name in letters(self.placed[last][0].atoms[:1]))
            return bool(is_range or is_pair or not is_family)
        return True

    def _is_ended(self, at: int) -> bool:
        return has_sign(self.placed[at][0].atoms[-1:], ".")

    def _reach(self, first: int, last: int) -> tuple[int, int]:
        """The first and last formulas of the sentence."""

        def goes_on(at: int) -> bool:
            is_stopped = self._is_ended(at - 1) or re.search(r"\.(\s|$)", self._before[at])
            return not is_stopped and self.placed[at - 1][1] is self.placed[at][1]

        while first and goes_on(first):
            first -= 1
        while last + 1 < len(self.placed) and goes_on(last + 1):
            last += 1
        return first, last

    def _described(self, first: int, last: int) -> None:
        """What the words say of the names that the formulas from `first` to `last` list."""
        group, region = [shown for shown, _ in self.placed[first : last + 1]], self.placed[last][1]
        names = [run[0] for shown in group for run in subjects(shown.atoms) if len(run) == 1 and not shown.is_display]
        if not names:
            return
        later = takewhile(lambda at: not self.placed[at][0].is_display, range(last + 1, len(self.placed))[:2])
        after = " ".join(self._after[at] for at in (last, *later))
        verb = VERB.match(after) or re.match(r",? which is\b", after)
        phrase = (
            _CLAUSE.split(re.sub(r"^ an? (set|collection|sequence|sample) of", "", after[verb.end() :]))[0]
            if verb
            else ""
        )
        leading = _CLAUSE.split(self._before[first].rstrip())[-1]
        for sort, nouns in _NOUNS.items():
            if re.search(rf"\b({nouns})$", leading) or re.search(rf"\b({nouns})\b", phrase):
                is_confined = sort == "fixed" and re.match(r"[^.,;]* (for|in) (each|every) [a-z]{2}", after)
                self._note(
                    region,
                    "presumed" if is_confined else sort,
                    *(n for n in names if sort != "presumed" or not n.parts),
                )
                for name in names if sort == "random" else ():
                    self._again[spelling(name)].append(first)
                break
        is_subject = not hedges.OF_ANOTHER.search(self._before[first])
        aside = re.match(r"[^.;]*?\bwhich is (\w+)", self._after[last]) if verb else None
        called = phrase if verb else _CLAUSE.split(after)[0] * after.startswith(" the ")
        if is_subject and any(hedges.VARYING.search(own.strip()) for own in (called, aside[1] if aside else "")):
            self._note(region, "doubted", *names)
            self._note(region, "varying", *names)
        if is_subject and verb and hedges.DRAWN.match(after[verb.end() :]):
            self._note(region, "random", *names)
        if verb and re.search(r"\b(now|instead),? let ?$", self._before[first]) and _LAW.search(phrase):
            for name in names:
                self._again[spelling(name)].append(first)
        if self._has_signs(first, last):
            self.signed.update(map(spelling, names))
        members = [name for name in names if spelling(name).endswith("_")]
        is_pair = len(members) == 2 and not any(atom.is_sign(r"\ldots") for shown in group for atom in shown.atoms)
        if not members and group[-1].atoms[-1].is_sign(r"\ldots") and names[0].sub:
            members = [replace(names[0], sub=pattern_of("i"))]
        if re.search(r"\b(prior|posterior)\b", self._before[first][-40:] + self._after[last][:20]):
            self._note(region, "doubted", *names)
        if self._is_bayesian and re.search(r"\b(parameters?|coefficients?|unknown)\b", f"{leading} {phrase}"):
            self._note(region, "doubted", *names * (not re.search(r"\b(known|fixed)\b", f"{leading} {phrase}")))
        listed = [[name] for name in (members[-1:] if len({name.stem for name in names}) == 1 and members else names)]
        if not is_subject:
            return
        for words in (
            phrase,
            leading if re.search(r"(variables|vectors|observations|samples|draws)$", leading) else "",
        ):
            found = _INDEPENDENT.search(words)
            rest = re.split(r"\.(\s|$)|\bthen\b", after)[0]
            if found and not _QUALIFIED.search(words) and not re.search(r"\b(given|conditional)", rest):
                is_after = words is phrase
                beyond = (rest if is_after else words).partition(found[0])[2]
                if hedges.is_of_each_other(words, beyond, found, bool(members)) and (
                    is_after or not re.match(" (is|are) ", after)
                ):
                    self._independent(listed, "pairwise " * is_pair + found[0], first, last)
        self._told(members[-1:] or names, first, last)
        about = re.split(r"[.;:]|\b(?:then|so|by)\b", self._after[last])[0]
        is_said = bool(verb or re.match(" ha(s|ve) ", after))
        self._heavy(members[-1:] or names, f"{leading} {about * is_said}", first, last)
        if re.fullmatch(r" (is|are|be) (statistically )?independent (of|from) ?(the [a-z ]{1,30})?", self._after[last]):
            others = [_lone(shown.atoms) for shown, _ in self.placed[last + 1 : last + 2]]
            is_plain = not re.search(r"\b(given|conditional)", self._sentence(first, last))
            is_plain &= not hedges.OF_ANOTHER.search(self._after[last].partition(" the ")[2])
            if is_plain and others and others[0] and len(names) == 1:
                self._independent([names, [others[0]]], "independent", first, last)

    def _heavy(self, names: Sequence[Atom], words: str, first: int, last: int) -> None:
        lacks = next((lacks for lacks, pattern in hedges.HEAVY.items() if pattern.search(words)), "")
        for name in names if lacks and not re.search(r"\b(not|truncated)\b", words) else ():
            start = self._reach(first, last)[0]
            fact = Distributed(name, (), words, lacks=lacks)
            self.said.append(_Said(fact, frozenset([spelling(name)]), self.placed[last][1], start, len(self.placed)))

    def _told(self, names: list[Atom], first: int, last: int) -> None:
        """In "let X be a random variable with mean m and variance v"."""
        at = last + bool(re.fullmatch(r" (be|is|are) an? ?", self._after[last]))  # past the n of "n-dimensional"
        told: list[tuple[str, Atoms]] = []
        for count, words in enumerate(_TOLD):
            if at + count + 1 < len(self.placed) and (found := words.fullmatch(self._after[at + count])):
                value = self.placed[at + count + 1][0]
                if value.has_relation or value.is_display or any(_moments(value.atoms)) or len(told) < count:
                    break
                told.append((found["what"], value.atoms))
        said = (
            re.split(r"[.;:]\s|\b(?:then|if|and let|plus|minus|times)\b", self._after[at])[0]
            if VERB.match(self._after[last])
            else ""
        )
        if not told and _CENTRED.search(said):
            told.append(("mean", pattern_of("0")))
        is_each = len(names) == 1 or re.search(r"\b(common|each|both)\b", self._after[at])
        if told and is_each and not _QUALIFIED.search(self._sentence(first, last).replace("mean", "")):
            for name in names:
                self._say(Distributed(name, (), "", tuple(told)), [name], first, last)

    def _independent(self, groups: list[list[Atom]], word: str, first: int, last: int) -> None:
        names = [name for group in groups for name in group]
        families = [name for name in names if spelling(name).endswith("_")]
        if (families and len(names) > 1) or not (families or groups[1:]) or len({*map(spelling, names)}) < len(names):
            return
        spelt = "\n".join("\t".join(map(spelling, group)) for group in groups)
        shown = [without_commands(", ".join(name.head for name in group)) for group in groups]
        subject = f"the {without_commands(names[0].stem)}_i" if families else f"{', '.join(shown[:-1])} and {shown[-1]}"
        is_weak = "uncorrelated" in word or "wise" in word
        said = (
            "uncorrelated" if is_weak else "independent and identically distributed" if "iid" in word else "independent"
        )
        self._note(self.placed[last][1], "averaged", *names * ("iid" in word))
        self._say(Independent(spelt, f"{subject} are {said}", is_weak, "iid" in word), names, first, last)

    def _say(self, fact: Independent | Distributed, names: Sequence[Atom], first: int, last: int) -> None:
        """What is said in passing lasts to the end of its paragraph, or of its theorem's proof."""
        if any(name.sup for name in names) or not self._is_outright(first, last):
            return
        region, (start, end) = self.placed[last][1], self._reach(first, last)
        reach = len(self.placed)
        if _PASSING.search(self._sentence(first, last)) and not _is_theorem(region):
            later = range(end + 1, reach)
            reach = next(
                (at for at in later if re.search(r"\w.*\n\s*\n|\n\s*\n.*\w", self.placed[at][0].before, re.S)), reach
            )
        if isinstance(fact, Independent):
            reach = next((at for at in range(end + 1, reach) if _DENIED.search(self._before[at])), reach)
        reach = next((at for at in range(end + 1, reach) if hedges.SET_ASIDE.search(self._before[at])), reach)
        said = _Said(fact, frozenset(map(spelling, names)), region, start, reach)
        rivals = [own for own in self.said if _are_rivals(own, said)]
        if any(own.start == start or not hedges.INTRODUCES.search(self._sentence(first, last)) for own in rivals):
            self.said = [replace(own, end=start) if own in rivals else own for own in self.said]
            said = replace(said, end=start if any(own.start == start for own in rivals) else min(reach, end + 1))
        self.said.append(said)

    def facts(self, region: Region, atom: Atom) -> list[Independent | Distributed]:
        """Those that hold at `atom`, the latest first. Bringing a variable in again ends what the text said of it."""
        places = (
            at for at, (shown, _) in enumerate(self.placed) if shown.source is atom.source and shown.start <= atom.start
        )
        here = max(places, default=len(self.placed) - 1) if self.said else 0
        return [
            said.fact
            for said in reversed(self.said)
            if said.region in (region, region.outer) and said.start <= here < said.end
            if _is_theorem(said.region)
            or not any(
                self._reach(said.start, said.start)[1] < at <= here and self.placed[at][1] in (region, said.region)
                for name in said.names
                for at in self._again[name]
            )
        ]

    def sorts(self, region: Region) -> tuple[set[str], set[str], set[str]]:
        """The names that are random, those that are fixed, and of these the ones that are presumed to be."""
        if region not in self._sorts:
            near = [own for own in (region, region.outer) if own is not None and own.outer is not None]
            paper = [region.paper]

            def noted(regions: Sequence[Region], *sorts: str) -> set[str]:
                found = {name for own in regions for sort in sorts for name in self.found[own, sort]}
                traits = (pair for own in regions for pair in own.found if "random" in sorts)
                return found | {plainly(name) for name, trait in traits if trait == "random variable"}

            constants = noted(near, "fixed") - noted(near, "random")
            constants |= noted(near, "mean") - noted(near, "random", "averaged")
            constants |= declared_constant(region) - noted(
                near, "random"
            )  # the directive may be meant for another section
            random = noted([*near, *paper], "random", "averaged") - constants
            equations = [(name, parts) for own, name, parts in self._equations if own in near or region is own.paper]
            doubted = noted(paper, "doubted") | ({r"\theta"} if self._is_bayesian else set())
            for _ in range(2):
                has_random = [name for name, parts in equations if parts & (random | {f"{own}_" for own in random})]
                doubted |= set(has_random)
                random |= set(has_random) - noted(near, "fixed", "mean", "presumed", "customary")
            presumed = noted(paper, "fixed", "mean", "presumed").union(
                *(own for own in self._means if not own & random)
            )
            presumed |= {name for name in noted(paper, "customary") if not self._account.may_be_random(name, region)}
            presumed -= constants | random | doubted
            presumed -= {f"{name}_" for name in random} | {own for own in presumed if own.partition("{")[0] in random}
            for _ in range(2):
                fixed = constants | presumed
                presumed |= (
                    {name for name, parts in equations if parts and parts <= fixed} - constants - random - doubted
                )
            self._sorts[region] = random, constants | presumed, presumed
        return self._sorts[region]


def _are_rivals(earlier: _Said, later: _Said) -> bool:
    """Whether they give one name two distributions at once, as a proposal and a target do."""
    one, other = earlier.fact, later.fact
    if not (isinstance(one, Distributed) and isinstance(other, Distributed) and one.law and other.law):
        return False
    is_same = key(one.law).rstrip(".,") == key(other.law).rstrip(".,") or one.name.head != other.name.head
    return not is_same and earlier.region is later.region and earlier.end > later.start


def _bare(atoms: Atoms) -> Atoms:
    return atoms[1:-1] if shapes.is_bracketed(atoms) else atoms


def _is_theorem(region: Region) -> bool:
    return region.outer is not None and region.outer.outer is not None


def _is_arithmetic(atoms: Atoms) -> bool:
    """Whether no letter in it may be a function, or bound."""
    pairs = pairwise(atoms)
    is_applied = any(shapes.is_symbol(atom) and shapes.is_opener(after) for atom, after in pairs)
    return not is_applied and not any(shapes.is_big(a) or a.text in (r"\int", r"\langle") for a in nested(atoms))
