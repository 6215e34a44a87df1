"""What the words around a formula say of it: in a theorem's statement, whether it is a hypothesis or the claim.

A hypothesis holds in its own sentence, or, if that sentence claims nothing, from there on. Where the words do not
settle it, as with "there exists" or "or", the formula is left unread rather than guessed at.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symvet.read.latex.outline import Shown

_SUPPOSING = (
    "let|suppose|assume|assuming|assumptions?|given|consider|fix|if|when|whenever|provided|as long as|for|with|where"
    "|such that|satisfying|under"
)
_CLAIMING = "then|we have|one has|we get|we obtain|holds? that|follows|entails?|implies|imply|moreover|furthermore"
_CUE = re.compile(rf"\b(?:(?P<supposing>{_SUPPOSING})|{_CLAIMING})\b")
_UNCLEAR = re.compile(
    r"\b(iff|only if|only when|just in case|(?:precisely|exactly) when|unless|exists?|some|there (?:is|are)|either"
    r"|neither|equivalent|otherwise|never|cannot|fails?|false|necessary|sufficient|instead|equality|may|can|might)\b"
    r"|\b(or|not|no)\b(?:\W+\w+){0,3}\W*$"
)
_IFF = re.compile(r"[\s,]*(?:holds\s+)?(?:if,? and only if|iff|just in case|(?:precisely|exactly) when)[\s,]*")
_ENTAILS = re.compile(r"\s*(?:together |jointly )?(implies|imply|entails?)(?: that)?\s*")
_CONTRAST = re.compile(r"\b(while|whereas)\b")
_SENTENCE_END = re.compile(r"(?<!\b\w)[.;](?!\w)|(?<=\d)[.;](?!\w)|•")
_NAMING = re.compile(r"\b(let|where|define|defining|write|writing|put|putting|set|setting|denote|denoting)\W*$")
_SUPPOSED = re.compile(
    r"\b(suppose|assume|assuming|(the|standing) assumption|if|iff|when|whenever|provided|subject to)"
    r"( now| further| also|,? (for( a)?|towards? a) contradiction,?| to the contrary)?( that)?\W*$"
)


@dataclass
class Sentence:
    """`unclear` names the word that keeps it from being understood. `item` counts the list items before it."""

    item: int
    hypotheses: list[Shown] = field(default_factory=list)
    claims: list[Shown] = field(default_factory=list)
    equivalent: list[tuple[Shown, Shown]] = field(default_factory=list)
    unclear: str = ""


def sentences(formulas: Sequence[Shown]) -> Iterator[Sentence]:
    """The sentences of a statement that have relations in them."""
    item, words, found = 0, "", []
    spoken: list[tuple[str, Shown]] = []
    for shown in formulas:
        *ended, last = _SENTENCE_END.split(shown.before.lower())
        if ended:
            found.append(_sentence(item, spoken, words + ended[0]))
            spoken, words = [], ""
        item += shown.before.count("•")
        words += last
        if shown.has_relation:
            spoken.append((words, shown))
            words = ""
        else:
            words += " x "
        if any(atom.is_sign(".") for atom in [a for a in shown.atoms if not a.is_sign("\\\\", "&")][-1:]):
            found.append(_sentence(item, spoken, words))
            spoken, words = [], ""
    found.append(_sentence(item, spoken, words))
    return (sentence for sentence in found if sentence.hypotheses or sentence.claims or sentence.equivalent)


def _sentence(item: int, spoken: list[tuple[str, Shown]], closing: str) -> Sentence:
    sentence, supposing, previous = Sentence(item), False, None
    for words, shown in spoken:
        if previous in sentence.claims and _IFF.fullmatch(words):
            sentence.equivalent.append((sentence.claims.pop(), shown))
        else:
            if doubt := _UNCLEAR.search(words):
                sentence.unclear = doubt[1] or doubt[2]
            elif sentence.equivalent and not _CUE.search(words):
                sentence.unclear = "if and only if"
            supposing = _supposing(words, supposing)
            if (entails := _ENTAILS.fullmatch(words)) and previous in sentence.claims:
                if len(sentence.claims) > 1 and entails[1].endswith("s"):
                    sentence.unclear = entails[1]
                sentence.hypotheses, sentence.claims = sentence.hypotheses + sentence.claims, []
            elif sentence.claims and (contrast := _CONTRAST.search(words)) and sentence.hypotheses:
                sentence.unclear = contrast[1]
            elif not supposing and sentence.claims and previous in sentence.hypotheses:
                sentence.unclear = sentence.unclear or "if ... and if"
            (sentence.hypotheses if supposing else sentence.claims).append(shown)
        previous = shown
    if sentence.equivalent and sentence.claims:
        sentence.unclear = "if and only if"
    if spoken and not sentence.claims and not sentence.equivalent:
        (words, last), opening = spoken[-1], _CUE.search(spoken[0][0])
        conditional = opening and opening[0] in ("for", "if", "when", "whenever", "given", "under", "with", "provided")
        introduced = re.search(r"\b(and|if|that|with|where|when|satisfying)\W*$", words)
        if conditional and not introduced and not closing.strip(" ,") and ("," in words or last.is_display):
            sentence.claims.append(sentence.hypotheses.pop())
    return sentence


def _supposing(words: str, before: bool) -> bool:
    """In "then, for all x, ..." the comma ends the "for", and the claim goes on."""
    cues = list(_CUE.finditer(words))
    if not cues:
        return before
    claimed = any(not cue["supposing"] for cue in cues) and "," in words[cues[-1].end() :]
    return bool(cues[-1]["supposing"]) and not claimed


def naming_word(shown: Shown) -> str:
    """The word, such as "let" or "where", by which the prose says that `shown` introduces a name."""
    found = _NAMING.search(shown.before[-40:].lower())
    return found[1] if found else ""


def is_supposed(shown: Shown) -> bool:
    return bool(_SUPPOSED.search(shown.before[-60:].lower()))
