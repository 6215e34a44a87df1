"""The directives that point at formulas of the paper, and say what is to be done with them."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from symvet.document.errors import InputError, Place
from symvet.document.structure import Connective
from symvet.read.latex.layout.atoms import Atom
from symvet.read.latex.names.declared import Defined
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.outline.model import LINE, NEXT, ON_LINES, lines_named, shown_in
from symvet.read.latex.outline.scopes import Directive, Scope, Shown
from symvet.read.latex.roles.directives import (
    CLAIM_ALL,
    Hypothesis,
    State,
    misuse,
)
from symvet.read.latex.roles.hypotheses import Hypotheses
from symvet.read.latex.roles.wording import Narration
from symvet.read.latex.source import symbols

_UNCLAIMED = "skip unclaimed"
_LABEL = r'(?:\s+"(?P<label>.*?)"\s*:?)?'
_POINTING = re.compile(rf"(?P<verb>assume|claim|define|given|skip|trust){_LABEL}\s+(?:{LINE}|{NEXT})\b\s*(?P<rest>.*)")
_RELATION = re.compile(r"^relation\s+(\d{1,6})\b")
_SIGN = r"(?P<sign>sign|iff|implies|[<>!~]=|[=<>])"
_LINK = re.compile(rf"link\s+(?:{LINE}\s*|\"(?P<label>.*?)\"\s*)?{_SIGN}(?:\s*{LINE.replace('>', '2>')})?")


@dataclass
class Job:
    """What is to be done with one formula.

    `definitions` are by the position of their statement, and that of the defined name among its sides.
    `supposed` has the signs of the relations that are assumed, if the others are not, and `labels` their names.
    `given` has the signs of those that are accepted as given, and None if all are. `provisos` hold in it alone.
    `trusted` has a reason for each link that is taken on trust, counted from 1, or under 0 for all.
    It `is_named` if `define` points at it, and `is_defining` if that makes a definition of its `=`.
    It `is_strict` under `claim all`, and `is_linked` if a later formula follows from it by a `link`.
    """

    state: State = field(default_factory=State)
    role: Literal["", "claim", "assume", "skip"] = ""
    note: str = ""
    ranges: str = ""
    whole: bool = False
    supposed: set[Atom] = field(default_factory=set)
    labels: dict[Atom, str] = field(default_factory=dict)
    given: set[Atom | None] = field(default_factory=set)
    provisos: list[Hypothesis] = field(default_factory=list)
    trusted: dict[int, str] = field(default_factory=dict)
    definitions: dict[tuple[int, int], Defined] = field(default_factory=dict)
    link: tuple[Shown, Connective] | None = None
    equivalent: Shown | None = None
    quantified: tuple[Atom, ...] = ()
    is_claimed: bool = False
    is_defining: bool = False
    is_named: bool = False
    is_strict: bool = False
    is_linked: bool = False


class Pointing:
    """`jobs` has a job for each formula and `claim` directive. `limited` has the formulas of each `assume ... on`."""

    def __init__(self, root: Scope, paper: Paper) -> None:
        self.root, self.paper = root, paper
        self.jobs: dict[Shown | Directive, Job] = defaultdict(Job)
        self.wording = Narration(root).of
        self.hypotheses = Hypotheses(paper, self.jobs, self.wording)
        self._items = [item for item in root.walk() if not isinstance(item, Scope)]
        self._targets: dict[Directive, list[Shown]] = {}
        self.limited: dict[Directive, list[Shown]] = {}
        self._chosen: dict[Directive, list[Atom]] = {}
        self._labels: dict[str, Shown] = {}
        self._proofs: dict[Scope, list[Scope]] = defaultdict(list)
        for scope in root.walk():
            if isinstance(scope, Scope) and scope.proves:
                self._proofs[scope.proves].append(scope)
        for at, item in enumerate(self._items):
            if isinstance(item, Directive):
                self._point(item, at)
        for scope in (root, *root.walk()):
            if isinstance(scope, Scope):
                self._sweep(scope, {item.text for item in scope.items if isinstance(item, Directive)})

    def _sweep(self, scope: Scope, said: set[str]) -> None:
        """Follows the directives that speak of every formula in `scope`."""
        for job in (
            self.jobs[item] for item in (scope.walk() if _UNCLAIMED in said else ()) if isinstance(item, Shown)
        ):
            if not (job.role or job.trusted or job.link or job.supposed or job.is_named):
                job.role, job.note = "skip", "not claimed"
        for part in (scope, *self._proofs.get(scope, ())) if CLAIM_ALL in said else ():
            for job in (self.jobs[item] for item in part.walk() if isinstance(item, Shown)):
                job.is_strict = True

    def _beside(self, at: int, step: int) -> Shown:
        for position in range(at + step, len(self._items) if step > 0 else -1, step):
            item = self._items[position]
            if isinstance(item, Shown) and item.is_display:
                return item
        raise InputError(f"no display {'follows' if step > 0 else 'precedes'} this directive", self._items[at].place)

    def _next(self, at: int, found: re.Match[str]) -> Shown:
        later = (item for item in islice(self._items, at, None) if isinstance(item, Shown))
        formulas = (item for item in later if item.is_display or item.has_relation or item.has_directives)
        if shown := next(islice(formulas, int(found["count"] or 1) - 1, None), None):
            return shown
        missing = f"formula {found['count']}" if found["count"] else "display"
        raise InputError(f"no {missing} follows this directive", self._items[at].place)

    def _labelled(self, label: str, place: Place) -> Shown:
        if label not in self._labels:
            raise InputError(f'no formula before this is labelled "{label}"', place)
        return self._labels[label]

    def _point(self, directive: Directive, at: int) -> None:
        """Gives a role to the formulas that `directive` points at."""
        paper, place = self.root.place.file, directive.place
        if directive.word == "link":
            if not (found := _LINK.fullmatch(directive.text)):
                raise misuse(directive)
            before, after = (
                self._labelled(found["label"], place)
                if found["label"] and not group
                else shown_in(self.root, lines_named(found, directive, paper, group), place)[0]
                if found[f"line{group}"]
                else self._beside(at, step)
                for group, step in (("", -1), ("2", 1))
            )
            if self._items.index(before) >= self._items.index(after):
                raise InputError("a link goes from an earlier formula to a later one", place)
            self.jobs[after].link = before, "has the sign of" if found["sign"] == "sign" else found["sign"]  # type: ignore[assignment]
            self.jobs[before].is_linked |= found["sign"] in ("iff", "implies")
            return
        if limited := ON_LINES.fullmatch(directive.text):
            self._limit(directive, limited, at)
            return
        found = _POINTING.fullmatch(directive.text)
        if found and found["line"]:
            targets = shown_in(self.root, lines_named(found, directive, paper), place)
        elif directive.text in (_UNCLAIMED, CLAIM_ALL):
            targets = []
        elif found:
            targets = [self._next(at, found)]
        elif directive.word in ("skip", "trust") and not directive.text.startswith('trust "'):
            targets = [self._beside(at, 1)]
        else:
            return
        self._targets[directive] = targets
        if found and found["label"]:
            self._labels[found["label"]] = targets[0]
        rest = found["rest"] if found else directive.text[len(directive.word) :].strip()
        for job, target in ((self.jobs[target], target) for target in targets):
            if found and directive.word == "assume" and (signs := _chosen_signs(found, target, place)):
                job.supposed |= set(signs)
                job.labels |= dict.fromkeys(signs, found["label"] or "")
                job.ranges = _RELATION.sub("", rest)
                self._chosen[directive] = signs
                self.hypotheses.check_ranges(job.ranges, directive)
            elif found and directive.word == "given":
                if found["label"] or _RELATION.sub("", rest):
                    raise misuse(directive)
                job.given.update(_chosen_signs(found, target, place) or [None])
            elif directive.word == "skip":
                job.role, job.note = "skip", rest
            elif directive.word == "trust":
                link = re.fullmatch(r"(?:link\s+(\d+)\s*)?(.*)", rest)
                assert link
                job.trusted[int(link[1] or 0)] = link[2] or "taken on trust"
            elif directive.word == "define":
                job.is_named = True
                job.is_defining = not any(sign.text in symbols.DEFINING for sign in target.signs)
            else:
                job.whole, job.ranges = rest.startswith("whole"), rest.removeprefix("whole").strip()
                job.role, job.note = (
                    "assume" if directive.word == "assume" else "claim",
                    (found and found["label"]) or "",
                )
                job.is_claimed = job.role == "claim"
                self.hypotheses.check_ranges(job.ranges, directive)

    def _limit(self, directive: Directive, limited: re.Match[str], at: int) -> None:
        """Adds an assumption to the formulas that it names, and to no others."""
        self._targets[directive] = []
        targets = [] if limited["lines"] else [self._next(at, limited)]
        for named in limited["lines"].split(",") if limited["lines"] else ():
            if not (found := re.fullmatch(LINE, f"line {named.strip()}")):
                raise InputError("name the lines as in `on lines 7, 9-12, proofs.tex:3`", directive.place)
            targets += shown_in(self.root, lines_named(found, directive, self.root.place.file), directive.place)
        assumed = replace(directive, text=limited["assumed"])
        self.limited[directive] = list(dict.fromkeys(targets))
        for target in self.limited[directive]:
            self.jobs[target].provisos.append(self.hypotheses.proviso(assumed, target))


def _chosen_signs(found: re.Match[str], target: Shown, place: Place) -> list[Atom]:
    """The relations of a display that a directive picks out, by their number or their line. None if it means all."""
    if number := _RELATION.match(found["rest"]):
        if found["last"] or not 0 < int(number[1]) <= len(target.signs):
            raise InputError(f"the formula on line {target.place.line} has no relation {number[1]}", place)
        return [target.signs[int(number[1]) - 1]]
    if not found["line"] or found["last"] or found["formula"] or not target.is_display:
        return []
    signs = [sign for sign in target.signs if sign.place.line == int(found["line"])]
    return signs if len(signs) < len(target.signs) else []
