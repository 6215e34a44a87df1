"""Sentences that mix words, formulas and exact numbers. Every writer tells the same ones, each in its own syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import groupby
from pathlib import PurePath
from typing import TypeAlias

from symvet.document.errors import Place
from symvet.document.structure import Assumption, Context, Latex
from symvet.document.terms import Neg, Term, Var, product, term, total
from symvet.document.tree import Node
from symvet.kernel.numbers import Algebraic, Real

LONGEST_NUMBER = 48
"""A fraction with more digits than this is shown to people as a decimal."""


@dataclass(frozen=True)
class Value:
    """`subject` equals `number`, which may be digits that end in "...", or the word "undefined"."""

    subject: Term | None
    number: Real | str


@dataclass(frozen=True)
class Code:
    """Text from a source file, or for one."""

    text: str


@dataclass(frozen=True)
class Quoted:
    """A formula, with the `text` that its author typed."""

    text: str
    formula: Node


class Reference(str):
    """Words that name what stands at `place`, a line or an `assumption`. A page can make a link of them."""

    place: Place
    assumption: Assumption | None

    def __new__(cls, words: str, place: Place, assumption: Assumption | None = None) -> Reference:
        made = super().__new__(cls, words)
        made.place, made.assumption = place, assumption
        return made


Phrase: TypeAlias = "str | Latex | Code | Quoted | Node | Value | tuple[Phrase, ...]"


def listed(items: Iterable[Phrase], last: str = " and ") -> Phrase:
    """`a, b and c`."""
    found = tuple(items)
    joints = (*[", "] * (len(found) - 2), last, "")[-len(found) :]
    return tuple(zip(found, joints, strict=False))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def line_names(places: Iterable[Place], home: Place, most: int | None = None) -> Phrase:
    """`lines 3 and 7; 12 of proofs.tex`. Those in another file than `home` have that file's name."""
    first: dict[tuple[str, int], Place] = {}
    for place in places:
        first.setdefault((place.file, place.line), place)
    lines = list(first)
    shown = lines if most is None or len(lines) <= most + 1 else lines[:most]
    files: dict[str, list[str]] = {}
    for file, line in sorted(shown, key=lambda entry: entry[0] != home.file):
        files.setdefault(file, []).append(Reference(str(line), first[file, line]))
    more = [f"{len(lines) - len(shown)} more"] * (shown is not lines)
    if list(files) == [home.file]:
        return "line " if len(lines) == 1 else "lines ", listed([*files[home.file], *more])
    groups = [(listed(own), f" of {PurePath(file).name}" * (file != home.file)) for file, own in files.items()]
    joined = tuple(("; " * bool(at), group) for at, group in enumerate(groups))
    return "line " if len(lines) == 1 else "lines ", joined, *(f"; and {rest}" for rest in more)


def one_line(source: str, most: int | None = None) -> str:
    """An author's text, without its line breaks."""
    text = " ".join(source.split())
    return text if most is None or len(text) <= most else text[: most - 3] + "..."


def spans(numbers: Iterable[int]) -> str:
    """`1–3, 5`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def sentence(phrase: Phrase) -> Phrase:
    """`phrase` with a full stop, and a capital if it starts with a word."""
    return _capitalised(phrase), "" if as_text(phrase).rstrip().endswith((".", "!", "?")) else "."


def _capitalised(phrase: Phrase) -> Phrase:
    match phrase:
        case str() if re.match(r"[a-z]{2,}\b(?![(\[])|a [a-z]{2}", phrase):
            return phrase[0].upper() + phrase[1:]
        case (first, *rest):
            return _capitalised(first), *rest
    return phrase


def label(name: str) -> str:
    """An assumption's name, set off from the words around it."""
    return name if re.fullmatch(r"\([^()]*\)", name) else f"[{name}]"


def cited(name: str, context: Context) -> Phrase:
    """An assumption, by its name. One that is named by its own text is cited as a formula."""
    for assumption in context.assumptions:
        if assumption.name == name:
            named = Reference(label(name), assumption.place, assumption)
            return Quoted(name, assumption.formula) if is_unnamed(name) else named
    return "regularity" if name == "regular" else name


def is_unnamed(name: str) -> bool:
    return not name or re.search(r"[<>=≤≥≠≈]", name) is not None


def exact(number: Fraction) -> str:
    """As `str` gives it, but with no limit on the digits."""
    digits = f"{Decimal(number.numerator):f}"
    return digits if number.denominator == 1 else f"{digits}/{Decimal(number.denominator):f}"


def is_long(number: Fraction) -> bool:
    return len(exact(number)) > LONGEST_NUMBER


def decimal(number: Real) -> str:
    """Six significant digits, for reading only."""
    value = _narrowed(number) if isinstance(number, Algebraic) else number
    with localcontext(prec=6):
        return f"{Decimal(value.numerator) / Decimal(value.denominator):g}"


def _narrowed(number: Algebraic) -> Fraction:
    def height(at: Fraction) -> Fraction:
        return sum((coefficient * at**power for power, coefficient in enumerate(number.coefficients)), Fraction(0))

    low, high = number.low, number.high
    rising = height(low) < 0
    for _ in range(400):
        if (high - low) * 10**9 <= abs(low):
            break
        middle = (low + high) / 2
        low, high = (middle, high) if (height(middle) < 0) == rising else (low, middle)
    return (low + high) / 2


def root_of(number: Algebraic) -> Phrase:
    """Says exactly which number this is."""
    unknown, terms = Var("t"), []
    for power, coefficient in reversed(list(enumerate(number.coefficients))):
        if coefficient:
            factors: list[Term] = [term(abs(coefficient))] if abs(coefficient) != 1 or not power else []
            factors += [unknown if power == 1 else unknown**power] if power else []
            terms.append(product(factors) if coefficient > 0 else Neg(product(factors)))
    return "the root of ", total(terms), " between ", Value(None, number.low), " and ", Value(None, number.high)


def as_text(phrase: Phrase) -> str:
    """`phrase` in the plain syntax."""
    match phrase:
        case tuple():
            return "".join(map(as_text, phrase))
        case Latex(text) | Code(text) | Quoted(text):
            return text
        case Value(subject, number):
            start = "" if subject is None else f"{subject} = "
            if isinstance(number, str):
                return start + number
            if isinstance(number, Algebraic):
                return f"{start}{as_text(root_of(number))} (about {decimal(number)})"
            return start + (f"about {decimal(number)}" if is_long(number) else exact(number))
    return str(phrase)
