"""Which letters are densities, and what the words say of entropies, distribution functions and monotone functions.

A price may be called p too, and a transition kernel has arguments whose order matters. So each needs evidence.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, nested
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names import hedges
from symvet.read.latex.names.descriptions import JOINED, plain_words, subjects
from symvet.read.latex.names.sorts import Region
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols
from symvet.theories.densities.syntax import DISCRETE, NAMED

_DENSITY = r"(?<!spectral )(?<!population )(?<!energy )(densit(y|ies)( functions?)?|mass functions?|p[dm]fs?)"
_SUBJECT = re.compile(
    rf"\b({_DENSITY}|likelihood|posterior|entropy|kullback|bayes|(joint|marginal|conditional|probability) distribution"
    r"|joint probabilit)"
)
_OTHER_USES = re.compile(r"\b(prices?|pressure|polynomials?|momentum|profits?|demand|quantit(y|ies) (sold|produced))\b")
_NO_DENSITY = (
    r"(prices?|propensity( score)?|(success|response|choice) probability|regression function"
    r"|conditional (mean|expectation)|utility|payoff|demand|hazard|action|score)( functions?)?"
)
_KERNELS = re.compile(
    r"\btransition (kernel|densit|probabilit|function|matri)|proposal|detailed balance|reversib|heat k"
)
_SYMMETRY = re.compile(r"\b(is|are) symmetric(?! (and )?(positive|matri))|exchangeab")
_EMPIRICAL = re.compile(r"\bempirical (cumulative )?(distribution function|cdf)")
_UNNORMALISED = re.compile(r"\b(un-?normali[sz]ed|not normali[sz]ed|improper|sub-?probability|defective)\b")
_CALLED = re.compile(rf"\b(probability|with|has|have|having) {_DENSITY}\s*$")
_IS_CALLED = re.compile(
    rf"\s*(be|is|are|denotes?) (the |an? |two |any |arbitrary |an arbitrary )?"
    rf"(probability {_DENSITY}|(discrete|continuous) probability distribution)"
)
_MONOTONE = re.compile(
    r"(strictly (monotonically |monotone )?(?P<way>in|de)creasing|invertible|one-to-one|bijecti\w+|injective)"
)
_IN_PART = re.compile(r" (on|over|for|near|above|below)\b(?! (the )?(whole|real|support|all))")
_BE = r"\s*(be|is|are) (an? |two |both |jointly )?(\w+,? (and )?)?"
_CONTINUOUS = re.compile(r"\bcontinuous random variables?\s*$")
_IS_CONTINUOUS = re.compile(
    _BE + r"(continuous random|normally distributed|(standard )?(normal|gaussian) random"
    r"|random variables? (following|having|with) an? (standard )?(normal|gaussian|continuous|exponential|gamma))"
)
_INFORMATION = {
    "entropy": r"entrop(y|ies)",
    "information": r"mutual information",
    "divergence": r"kullback|\bkl\b|relative entropy",
}
_OTHER_ENTROPIES = re.compile(r"r.{1,4}nyi|tsallis|min-entropy|neumann|topological|thermodynamic")
_BITS = re.compile(r"\b(bits|bans|base[ -](2|10|two|ten))\b")


def calls(atoms: Atoms) -> Iterator[tuple[Atom, Atoms]]:
    """Each letter that a bracket follows, with what is in that."""
    for row in (atoms, *(part for atom in nested(atoms) for part in atom.parts)):
        for start, end in shapes.partners(row).items():
            if start and row[start].is_sign("(", "[") and row[start - 1].kind == "letter":
                yield row[start - 1], row[start + 1 : end]


def _is_reserved(before: str, after: str) -> bool:
    """Whether the clause about a name denies what it says, or says it of one case."""
    clause = re.split(r"[.;:,]\s", before)[-1] + re.split(r"[.;:,](\s|$)|\bthen\b", after)[0]
    return bool(hedges.HEDGED.search(clause) or re.search(r"\bin general\b", after))


def _continuous(said: Sequence[tuple[str, str, str]], rows: Sequence[Atoms]) -> set[str]:
    found = {name for name, before, after in said if _CONTINUOUS.search(before) or _IS_CONTINUOUS.match(after)}
    laws = [(row[0].head, NAMED.get(row[2].text)) for row in rows if row[2:] and row[1].is_sign(r"\sim")]
    others = {name for name, law in laws if law in DISCRETE or (law is None and name not in found)}
    others |= {name for name, before, after in said if name in found and _is_reserved(before, after)}
    others |= {name for name, before, after in said if re.search("discrete|arbitrary", before[-40:] + after[:40])}
    return (found | {name for name, _ in laws}) - others


def _monotone(said: Sequence[tuple[str, str, str]]) -> dict[str, str]:
    found: dict[str, set[str]] = defaultdict(set)
    for name, before, after in said:
        words = re.match(_BE + _MONOTONE.pattern, after) or re.search(_MONOTONE.pattern + r" function\s*$", before)
        is_denied = words and re.search(r"\b(not|or|if|either)\b", after[: words.end() + 4] + before[-30:])
        if words and not is_denied and not _IN_PART.match(after, words.end()):
            found[name].add({"in": "+", "de": "-", None: "="}[words["way"]])
        elif re.match(r"\s*be (an?|any) ", after):  # it is brought in anew
            found[name].update("+-")
    ways = {name: own - {"="} or own for name, own in found.items()}
    return {name: min(own) for name, own in ways.items() if len(own) == 1}


class Densities:
    """Of a whole paper."""

    def __init__(self, placed: Sequence[tuple[Shown, Region]]) -> None:
        self.placed, self.shown = placed, [shown for shown, _ in placed]
        self.text = plain_words(" ".join(f"{own.before} {own.after}" for own in self.shown))
        self._families: dict[str, bool] = {}
        self._near: dict[Region, tuple[set[str], dict[str, str]]] = {}

    def says(self, pattern: str | re.Pattern[str]) -> bool:
        return re.search(pattern, self.text) is not None

    @cached_property
    def _rows(self) -> list[Atoms]:
        return [clean(statement.atoms) for shown in self.shown for statement in shown.statements]

    @cached_property
    def _uses(self) -> dict[str, list[Atoms]]:
        found: dict[str, list[Atoms]] = defaultdict(list)
        for head, inside in (call for row in self._rows for call in calls(row)):
            found[head.text].append(inside)
        return found

    @cached_property
    def _described(self) -> list[tuple[Region, str, str, str]]:
        """Each name that stands in the text, with its region and the words before and after the list that it is in."""
        found, start = [], 0
        for at, (shown, region) in enumerate(self.placed):
            after = plain_words(shown.after)
            if at + 1 < len(self.shown) and JOINED.fullmatch(after) and not self.shown[at + 1].is_display:
                continue
            before = plain_words(self.shown[start].before)[-80:]
            for own in self.shown[start : at + 1]:
                found += [(region, run[0].head, before, after) for run in subjects(own.atoms) if not own.is_display]
            start = at + 1
        return found

    @cached_property
    def _called(self) -> set[tuple[Region, str]]:
        said = self._described
        return {(own, name) for own, name, before, after in said if _CALLED.search(before) or _IS_CALLED.match(after)}

    def is_called(self, name: str, region: Region) -> bool:
        """Whether the words of this theorem or its section call a function a probability density."""
        return not self._called.isdisjoint(((region, name), (region.outer, name)))

    def near(self, region: Region) -> tuple[set[str], dict[str, str]]:
        """The variables that are continuous there, and the functions that are invertible.

        Each of those has its sign if it is strictly monotone in just one way, or else "=".
        """
        if region not in self._near:
            said = [own[1:] for own in self._described if own[0] in (region, region.outer)]
            rows = [shown.atoms for shown, own in self.placed if own in (region, region.outer)]
            self._near[region] = _continuous(said, rows), _monotone(said) | self._inverted
        return self._near[region]

    @cached_property
    def _inverted(self) -> dict[str, str]:
        """The distribution functions whose inverses are written, unless those may be mere quantiles."""
        if not self.says("invertible|continuous") or self.says("quantile|generali[sz]ed inv|discrete"):
            return {}
        atoms = (atom for row in self._rows * self.has_distributions for atom in nested(row))
        return {atom.head: "+" for atom in atoms if atom.text == "F" and atom.sub and key(atom.sup or ()) == "-1"}

    @cached_property
    def within_chances(self) -> set[str]:
        """The letters that stand in some probability."""
        return {atom.head for word in symbols.PROBABILITIES for inside in self._uses.get(word, ()) for atom in inside}

    @cached_property
    def has_distributions(self) -> bool:
        return self.says(r"distribution functions?|\bcdfs?\b|c\.d\.f") and not self.says(_EMPIRICAL)

    @cached_property
    def has_masses(self) -> bool:
        """Whether it speaks of mass functions, and of no other densities."""
        return self.says(r"mass function|\bpmf") and not self.says(r"densit|\bpdf")

    @cached_property
    def is_subject(self) -> bool:
        return self.says(_SUBJECT)

    def is_family(self, head: Atom) -> bool:
        """Whether this letter stands for the densities of whichever variables are written in it."""
        if head.text not in self._families:
            self._families[head.text] = self._is_family(head.text)
        return self._families[head.text]

    def _is_family(self, name: str) -> bool:
        uses = self._uses[name]
        lists = {tuple(map(key, shapes.cut(own, shapes.separators(own, ",", "|", ";")))) for own in uses}
        turned = [own for own in lists if own[1:] and own[::-1] in lists]
        has_twins = any(own[0].strip("'") == re.sub(r"'|\^\{.*\}", "", own[-1]) for own in turned)
        pairs = {tuple(map(key, shapes.split(own, ","))) for own in uses}
        is_ordered = any(own[1:] and own[::-1] in pairs for own in pairs) and self.says(_SYMMETRY)
        if has_twins or is_ordered or (turned and self.says(_KERNELS)) or self.says(_UNNORMALISED):
            return False
        described = ((before, after) for _, own, before, after in self._described if own == name)
        if any(
            re.search(rf"\b{_NO_DENSITY}\s*$", before)
            or re.match(rf"({_BE}| )(the (\w+ )?)?{_NO_DENSITY}\s*([.,;]|of|$)", after)
            for before, after in described
        ):
            return False
        if any(own.partition("_")[0] == name for _, own in self._called) or any(
            shapes.separators(u, "|") for u in uses
        ):
            return True
        is_second = name == "q" and bool(self._uses["p"]) and self._is_family("p")
        return (name == "p" or is_second) and self.is_subject and not self.says(_OTHER_USES)

    def measures(self, kind: str) -> bool:
        """Whether the words name this measure of information."""
        return self.says(_INFORMATION[kind]) and not self.says(_OTHER_ENTROPIES)

    @cached_property
    def has_other_base(self) -> bool:
        logs = (atom for row in self._rows for atom in nested(row) if atom.text in ("log", "lg", "ld"))
        return self.says(_BITS) or any(atom.text != "log" or key(atom.sub or ()) not in ("", "e") for atom in logs)

    @cached_property
    def defined(self) -> set[str]:
        """The named densities for which a formula starts by giving a value."""
        sides = (shapes.split(row, "=") for row in self._rows)
        firsts = (own[0] for own in sides if own[1:] and own[0] and shapes.is_bracketed(own[0][1:]))
        return {NAMED[own[0].text] for own in firsts if own[0].text in NAMED and shapes.separators(own[2:-1], ";", "|")}
