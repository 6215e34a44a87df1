"""Cuts a paper's prose into clauses, and finds what each says of the names in it.

Only an introduction is understood: "the price p", "let c be the marginal cost". Whatever else is said of a name is kept
as a `Mention`. A clause with no subject of its own, or with a pronoun for one, goes on about the last subject.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from symvet.document.errors import Place
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names.descriptions import plain_words
from symvet.read.latex.names.sorts import Region
from symvet.read.latex.names.vocabulary import unread_in
from symvet.read.latex.outline.scopes import Shown

Kind: TypeAlias = Literal["named", "beside", "defines", "says"]
_FIRST = 0xF0000
FORMULA = f"[{chr(_FIRST)}-{chr(0x10FFFF)}]"
"""In a clause, each inline formula is one such character."""

_SENTENCE = re.compile(r"(?<!\b[a-z])(?<!\beq)(?<!\bcf)[.?!]+(?!\w)|[•◦]")
_GROUP = re.compile(rf"{FORMULA}(?:(?:,| and|, and| or) {FORMULA})*")
_HARD = r"then|hence|thus|therefore|so(?: that)?|we|let|suppose|assume|if"
_CUT = re.compile(
    rf"(?P<list>{_GROUP.pattern})|(?P<hard>[;:]|\b(?:{_HARD})\b)|[,()]|\b(?:and|but|where|while|whereas|since|because)\b"
)
_LINKS = "of|in|on|at|to|by|for|from|with|into|over|than|per|between|as|under|times|plus|minus|or|such|when|via"
_ARTICLE = r"(?:the|an?|its|her|his|their|our|some|any)"
_NO_SUBJECT = re.compile(rf"$|(?:{_LINKS})\b|-|\W*$")
_PRONOUN = re.compile(r"(?:which|whose|that|it(?! (?:follows|holds|can be|is \w+ t(?:o|hat)))|its|they|their)\b")
_VERB = re.compile(rf"(?:is|are|be|has|have|denotes?|may|can|will|must|does|do|which|whose|that|{_ARTICLE})\b")
_OPENING = re.compile(
    rf"(?:^(?!(?:{_LINKS})\b)|\b(?:{_ARTICLE}|each|every|that|as|when) )(?:[a-z-]+(?<![^s]s) ){{0,3}}$"
)
_NEW_SUBJECT = re.compile(r"(?:the|an?|each|every|all|there|one)\b|\w+ly$")
_DEFINING = re.compile(
    rf"(?:(?:is|are|be|denotes?|represents?|stands? for|for) )?{_ARTICLE} |denotes? |be "
    r"|(?:measure|capture|govern|control|reflect|parameteri[sz]e)s? (?:the )?"
)
_STATES = re.compile(r"(is|are|be|has|have|can|may|must|given|satisf\w+|exceeds?|exists?|denotes?|represents?)\b")
_RELATIVE = r"variable|\w+ous|current|local|own|(function|solution|root)s?"  # to something that is not named
_SIMPLE = rf"(?!(?:{_LINKS}|that|which|whose|is|are|has|{_RELATIVE})\b)[a-z]+(?<!ing)(?<!ed)\b"
_NOUN = re.compile(rf"(?:{_SIMPLE} ){{0,2}}?{_SIMPLE}(?: of(?: the)?(?: {_SIMPLE}){{1,2}})?")
_APPOSED = re.compile(rf"(?:^|\b(?:{_ARTICLE}|{_LINKS}) )(?:(?!{_ARTICLE}\b){_SIMPLE} ){{0,2}}?(?P<noun>{_SIMPLE}) $")


@dataclass(frozen=True)
class Clause:
    """It stands in the `sentence`th sentence, before the formula of that `order` or around it, after an `opening`."""

    words: str
    sentence: int
    order: int
    region: Region
    place: Place
    goes_on: bool
    opening: str

    @cached_property
    def unread(self) -> list[str]:
        """Its words that may state a fact, but for those that only introduce a name."""
        subject = re.match(rf"(.*?{_GROUP.pattern}) ", self.words)
        verb = _DEFINING.match(self.words, subject.end()) if subject else None
        is_introduction = verb and _NOUN.fullmatch(self.words, verb.end())
        return unread_in(_erased(subject[1] if subject and is_introduction else self.words))


@dataclass(frozen=True)
class Mention:
    """A formula is the subject of a `predicate` that `defines` it or says more, or only stands `beside` other words.

    One that is `named` is only introduced. `noun` is what it is called there.
    """

    shown: Shown
    clause: Clause
    kind: Kind
    predicate: str = ""
    lead: str = ""
    noun: str = ""


def formulas_in(words: str) -> list[int]:
    return [ord(own) - _FIRST for own in re.findall(FORMULA, words)]


def cut(placed: Sequence[tuple[Shown, Region]], leads: Mapping[Shown, str]) -> tuple[list[Clause], list[int]]:
    """The clauses, and the sentence of each formula. `leads` has the words before a theorem that no formula follows."""
    clauses: list[Clause] = []
    sentences: list[int] = []
    words, count = "", 0

    def close(at: int, is_stop: bool) -> None:
        nonlocal words, count
        for piece, goes_on, opening in _clauses(" ".join(words.split()).replace(" ,", ",")):
            order = next(iter(formulas_in(piece)), at)
            clauses.append(Clause(piece, count, order, placed[order][1], placed[order][0].place, goes_on, opening))
        count, words = count + (is_stop and (bool(words.strip()) or count in sentences[-1:])), ""

    def take(text: str, at: int) -> None:
        nonlocal words
        *ended, rest = _SENTENCE.split(re.sub(FORMULA, "", plain_words(text)))
        for piece in ended:
            words += piece
            close(at, True)
        words += rest

    for at, (shown, _) in enumerate(placed):
        last = placed[at - 1][0] if at else None
        if last and not last.after.endswith(shown.before):
            take(f"{last.after}. ", at - 1)
        take(f"{leads[shown]}. {shown.before}" if shown in leads else shown.before, at)
        sentences.append(count)
        if shown.is_display:
            close(at, False)
        else:
            words += f" {chr(_FIRST + at)}"
        if len(clean(shown.atoms)) < len(shown.atoms) and shown.atoms[-1].is_sign("."):
            close(at, True)
    if placed:
        take(f"{placed[-1][0].after}. ", len(placed) - 1)
    return clauses, sentences


def _clauses(sentence: str) -> Iterator[tuple[str, bool, str]]:
    """Each, whether it may go on about the subject of the one before, and the words before it."""
    start, goes_on = 0, False
    for found in (own for own in _CUT.finditer(sentence) if not own["list"]):
        if piece := sentence[start : found.start()].strip():
            yield piece, goes_on, sentence[:start]
            goes_on = True
        start, goes_on = found.end(), goes_on and not found["hard"]
    if piece := sentence[start:].strip():
        yield piece, goes_on, sentence[:start]


def mentions(clauses: Sequence[Clause], formulas: Sequence[Shown]) -> Iterator[Mention]:
    topic: list[Shown] = []
    recent: list[Shown] = []
    since = 0
    for clause in clauses:
        own = list(_mentions(clause, formulas))
        subjects = [found.shown for found in own if found.predicate]
        is_pronoun = bool(_PRONOUN.match(clause.words)) and clause.sentence <= since + 1
        is_elided = clause.goes_on and clause.sentence == since and not _NEW_SUBJECT.match(clause.words)
        is_elided &= not subjects and bool(topic or not own)
        if is_pronoun or (is_elided and unread_in(_erased(clause.words))):
            about = recent if re.match("wh|that", clause.words) else topic if is_pronoun else topic or recent
            predicate = re.sub(f"^(which|it|they) (?!{_ARTICLE} )", "", clause.words)
            yield from (_predicated(shown, clause, predicate) for shown in about or recent)
        yield from own
        if own:
            groups = _GROUP.findall(clause.words)
            recent = [formulas[at] for at in formulas_in(groups[-1])]
            first = [formulas[at] for at in formulas_in(groups[0]) if formulas[at] in subjects]
            topic, since = first or (topic if clause.goes_on else []), clause.sentence


def _mentions(clause: Clause, formulas: Sequence[Shown]) -> Iterator[Mention]:
    is_read = not (unread_in(_erased(clause.words)) or re.search(r"\b(is|are) (a )?constant", clause.words))
    for group in _GROUP.finditer(clause.words):
        lead, rest = clause.words[: group.start()], clause.words[group.end() :].strip()
        noun = apposed["noun"] if (apposed := _APPOSED.search(re.sub(r"\bha(s|ve) ", "a ", lead))) else ""
        lead = re.split(FORMULA, lead)[-1]
        for shown in (formulas[at] for at in formulas_in(group[0])):
            if not _is_subject(lead, rest):
                yield Mention(shown, clause, "named" if is_read else "beside", lead=lead, noun=noun)
            else:
                yield _predicated(shown, clause, rest, lead, noun)


def _is_subject(lead: str, rest: str) -> bool:
    """It is none in "sells q units", or in "the mean of X is"."""
    if re.search(r"\b(write|denote by) $", lead) and _DEFINING.match(rest):
        return True
    is_object = re.search(rf"\b(?!as )(?!when )({_LINKS}) (the )?$", lead) or not (
        _VERB.match(rest) or _OPENING.search(lead)
    )
    return not (is_object or _NO_SUBJECT.match(rest))


def _predicated(shown: Shown, clause: Clause, predicate: str, lead: str = "", noun: str = "") -> Mention:
    kind: Kind = "beside" if unread_in(_APPOSED.sub("", lead)) else "named"
    if verb := _DEFINING.match(predicate):
        head = re.split(rf" (?:{_LINKS}|that|which|whose)\b|{FORMULA}", predicate[verb.end() :])[0].split()
        is_bare = not (unread_in(predicate) or formulas_in(predicate) or "function" in predicate)
        kind = kind if is_bare or _NOUN.fullmatch(predicate, verb.end()) else "defines"
        return Mention(shown, clause, kind, predicate, lead, head[-1] if head else noun)
    acts = not (_STATES.match(predicate) or (shown.has_relation and not shown.written))
    is_put_off = re.search(r"\b(below|later)$", predicate)  # by a formula that no step before it sees
    return Mention(shown, clause, "says" if acts or is_put_off or unread_in(predicate) else kind, predicate, lead, noun)


def _erased(words: str) -> str:
    """Without the nouns that stand just before its formulas."""
    *leads, last = re.split(FORMULA, words)
    return " ".join((*(_APPOSED.sub("", lead) for lead in leads), last))
