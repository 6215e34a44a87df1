"""What the words around a formula say of it: in a theorem's statement, whether it is a hypothesis or the claim.

A hypothesis holds in its own sentence, or, if that sentence claims nothing, from there on. Where the words do not
settle it, as with "there exists" or "or", the formula is left unread rather than guessed at. So is a claim
that is made in words beside the formulas, since the theorem is not proved without it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symvet.read.latex.layout.atoms import key, nested
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.roles.wording import WEAKENED, is_stopped
from symvet.read.latex.source.symbols import ITEM, LIST_END

_SUPPOSING = (
    "let|suppose|assume|assuming|assumptions?|given|consider|fix|if|when|whenever|provided|as long as|for|with|where"
    "|such that|satisfying|under"
)
_CLAIMING = (
    "then|we have|one has|we get|we obtain|holds? that|it follows|follows that|entails?|implies|imply|moreover"
    "|furthermore|hence|thus|therefore|consequently|we find|we conclude|it must be|it is the case that"
)
_CONDITIONAL = ("for", "if", "when", "whenever", "given", "under", "with", "provided", "assuming", "as long as")
_CUE = re.compile(rf"\b(?:(?P<supposing>{_SUPPOSING})|{_CLAIMING})\b")
_WEAK = ("for", "with", "under", "given", "assumption", "assumptions")
_MAIN_VERB = re.compile(r"\b(is|are|has|have|can|satisf(?:y|ies)|(?:equal|become|follow|obey|give|yield|hold)s?)\b")
_OPENS_WITH_HYPOTHESES = re.compile(
    r"\W*(now |also |further\W+)?(let|suppose|assume|consider|if|when|whenever|given|for some)\b"
)
_UNCLEAR = re.compile(
    r"\b(iff|only if|only when|just in case|(?:precisely|exactly) when|unless|exists?(?! and)|some|there (?:is|are)"
    r"|n?either|equivalent(?! (?:to|forms?)\b)|otherwise|never|cannot|fails?|false|necessary|instead|might|none"
    r"|sufficient(?! statistic)|(?<!following )equality|(?:may|can)(?! (?:\w+ )?be (?:\w+ed|written|rewritten)\b)"
    r"|(?<!depends )only|not (?:all|always|every|true|the case)|(?:one|two|any) of|whether|regardless|impossible"
    r"|without(?! loss)|sufficiently|enough)\b"
    r"|\b(or(?! equal)|not|no)\b(?:\W+\w+){0,3}\W*$"
)
_IFF = re.compile(r"[\s,]*(?:holds\s+)?(?:if,? and only if|iff|just in case|(?:precisely|exactly) when)[\s,]*")
_ENTAILS = re.compile(r"\s*(?:together |jointly )?(implies|imply|entails?)(?: that)?\s*")
_THEN = re.compile(r"\bthen\b")
_ONLY_NAMED = re.compile(r"\b((?:function|distribution|probability|density|variance|mean) of|hypothesis|vs\.)\s*$")
_CONTRAST = re.compile(r"\b(while|whereas)\b")
_SENTENCE_END = re.compile(rf"((?<!\b\w)[.;](?!\w)|(?<=\d)[.;](?!\w)|[{ITEM}{LIST_END}])")
_INLINE_ITEM = re.compile(
    r"(^|[.;:])\s*\((?:[a-h]|[ivx]+|\d)\)|\s\((?:[a-h]|[ivx]+)\)(?=\s*$|\s+(?:if|let|suppose|for|the|when)\b)"
)
_LISTED = re.compile(r"\b(equivalent|one of|either)\b")
_SUPPOSED_LIST = re.compile(r"\b(suppose|assume|if)(( that)?\W*$|(?!.*\b(then|we)\b)[^,]*\bfollowing\b)")
_SUPPOSES = re.compile(r"\W*(now |also |further\W+)?(let|suppose|assume|consider|fix|define|here)\b")
_SUPPOSED_CONDITION = re.compile(r"\W*(?:suppose|assume)(?: that)?,? (if|when|whenever)\b")
_FOR_A_CASE = re.compile(r"[\s,]*(and\s+)?for\s*")
_SEQUEL = re.compile(r"\W*(then|hence|thus|therefore|consequently|in (this|that) case|in particular)\b")
_FURTHER = re.compile(r"\b(further|furthermore|moreover|also|in addition|additionally|besides)\b")
_OR = re.compile(r"(?<!than )\bor\b(?:\s+\w+)*\s+(?:that|if)\s*$")
_GOES_ON = re.compile(r"\W*(where|with)\b")
_GLOSS = re.compile(r"\W*(that is|i\.e|in (other )?words|(more )?precisely|formally|specifically|namely|in symbols)")
_NO_CLAUSE = re.compile(r"[\s,]*(holds?|is true)?[\s,]*")
_QUALIFIED = re.compile(
    r"^[\s,]*((does|do|need) not|cannot|never|fails|is (false|not|impossible|violated))\b"
    r"|\b((?<!depends )only|unless|except|for some|sufficiently|enough|but not|and not|conversely|vice versa|otherwise"
    r"|(at (most|least)|exactly) (one|two))\b"
)
_TERM = "ξ"
_PROPERTY = (
    rf"(?:{_TERM}\s+(?:(?:is|are)(?! (?:the|an?|as|given|defined)\b)|exceeds?|equals?)"
    r"|\b(?:(?:in|de)creas(?:e|es|ing)|monoton\w+|convex|concave|converges?|unique|converse|vice versa|equality"
    r"|is (?:strict|tight|sharp|attained)|(?:max|min)imum\b.*\bis))\b"
)
_WHOLE = re.compile(rf"^\W*(?P<claim>.*{_PROPERTY}.*)", re.DOTALL)
_CLAUSE = re.compile(rf"(?:,|\bthen)\s*(?P<claim>(?:(?!\b(?:where|with|and)\b).)*{_PROPERTY}[^:]*)$", re.DOTALL)
_BESIDES_AFTER = re.compile(rf"^[\s,]*(?:holds?[\s,]*)?(?:and|but|while)\s+(?P<claim>.*{_PROPERTY}.*)", re.DOTALL)
_BESIDES_BEFORE = re.compile(rf"^\W*(?P<claim>.*{_PROPERTY}.*?),?\s+and\s*$", re.DOTALL)
_SUPPOSED = re.compile(
    r"\b(suppose|assume|assuming|(the|standing) assumption|if|iff|when|whenever|provided|subject to)"
    r"( now| further| also|,? (for( a)?|towards? a) contradiction,?| to the contrary)?( that)?\W*$"
)


@dataclass
class Sentence:
    """`unclear` names the word that keeps it from being understood. `item` numbers its list item, or is 0 outside any.

    `words` are all of its own, with a mark for each formula. `in_words` is a claim in it that no formula makes.
    `vague` are those of its hypotheses that may not hold as they stand. Its claims are checked without them.
    """

    item: int
    words: str
    hypotheses: list[Shown] = field(default_factory=list)
    claims: list[Shown] = field(default_factory=list)
    equivalent: list[tuple[Shown, Shown]] = field(default_factory=list)
    unclear: str = ""
    in_words: str = ""
    vague: list[Shown] = field(default_factory=list)

    @property
    def formulas(self) -> list[Shown]:
        return [*self.hypotheses, *self.claims, *(left for left, _ in self.equivalent)]

    @property
    def quoted(self) -> str:
        return " ".join(self.in_words.replace(_TERM, "...").split()).strip(" ,:")

    @property
    def draws_on_the_last(self) -> bool:
        """Whether it goes on under the hypotheses of the sentence before, as after "Hence"."""
        return bool(_SEQUEL.match(self.words))


@dataclass
class _Spoken:
    """A sentence as written: each relation with the words before it, the `closing` words, and the mark that ends it."""

    item: int
    relations: list[tuple[str, Shown]] = field(default_factory=list)
    closing: str = ""
    end: str = "."


def sentences(formulas: Sequence[Shown], closing: str) -> list[Sentence]:
    """The sentences of a statement that have relations in them, or that claim something in words."""
    found: list[Sentence] = []
    lead: Sentence | None = None  # "Assume that" or "The following are equivalent", before a list
    for spoken in _spoken(formulas, closing):
        first = spoken.relations[0][0] if spoken.relations else spoken.closing
        cue = _CUE.search(first)
        if lead and (
            (cue and not cue["supposing"] and not lead.unclear) or (lead.item == spoken.item and first.strip())
        ):
            lead = None
        if lead and not lead.unclear and spoken.relations:
            spoken.item, spoken.relations[0] = lead.item, (f"suppose {first}", spoken.relations[0][1])
        sentence = _sentence(spoken)
        if lead:
            sentence.unclear = sentence.unclear or lead.unclear
            lead = None if sentence.claims and not lead.unclear else lead
        elif spoken.end == ITEM or "following" in spoken.closing:
            if listed := _LISTED.search(spoken.closing):
                lead = Sentence(spoken.item, "", unclear=listed[0])
            elif _SUPPOSED_LIST.search(spoken.closing) and sentence.claims:
                sentence.unclear = "if"
                lead = Sentence(spoken.item, "", unclear="if")
            elif _SUPPOSED_LIST.search(spoken.closing):
                lead = Sentence(spoken.item, "")
        if found and _GLOSS.match(sentence.words):
            sentence.in_words = ""
            found[-1].in_words = found[-1].in_words if found[-1].formulas else ""
        found += [sentence] * bool(sentence.formulas or sentence.in_words)
    _doubt_what_stands(found)
    return found


def _spoken(formulas: Sequence[Shown], closing: str) -> list[_Spoken]:
    found, count = [_Spoken(0)], 0
    for prose, shown in (*((shown.before, shown) for shown in formulas), (closing, None)):
        if len(found) > 1 and not (found[-1].relations or found[-1].closing) and _GOES_ON.match(prose):
            found.pop()
        prose = _INLINE_ITEM.sub(rf"\1 {ITEM} ", re.sub(r";(?=\s*then\b)", ",", prose.lower()))
        first, *rest = _SENTENCE_END.split(prose)
        found[-1].closing += first
        for mark, words in zip(rest[::2], rest[1::2], strict=True):
            last, count = found[-1], count + (mark == ITEM)
            if mark == LIST_END and not last.item:
                last.closing += words
            else:
                last.end = mark
                found.append(_Spoken(count if mark == ITEM else 0 if mark == LIST_END else last.item, closing=words))
        if shown and shown.has_relation:
            found[-1].relations.append((found[-1].closing, shown))
            found[-1].closing = ""
        elif shown:
            found[-1].closing += f" {_TERM} "
        if shown and is_stopped(shown):
            found.append(_Spoken(found[-1].item))
    return found


def _sentence(spoken: _Spoken) -> Sentence:
    sentence = Sentence(spoken.item, f" {_TERM} ".join((*(words for words, _ in spoken.relations), spoken.closing)))
    supposing, previous, listing, is_vague, may_be_claimed = "", None, False, False, False
    for at, (words, shown) in enumerate(spoken.relations):
        if _ONLY_NAMED.search(words) and not supposing and (not shown.is_display or "hypothesis" in words[-12:]):
            sentence.hypotheses.append(shown)
            sentence.vague.append(shown)
            continue
        if previous in sentence.claims and _IFF.fullmatch(words):
            sentence.equivalent.append((sentence.claims.pop(), shown))
        else:
            if _OPENS_WITH_HYPOTHESES.match(sentence.words) and not sentence.claims and (then := _THEN.search(words)):
                is_vague = bool(sentence.unclear or _UNCLEAR.search(words[: then.start()]))
                sentence.unclear, words = "", words[then.start() :]
            if doubt := _UNCLEAR.search(words):
                sentence.unclear = doubt[1] or doubt[2]
            elif sentence.equivalent and not _CUE.search(words):
                sentence.unclear = "if and only if"
            elif previous in sentence.hypotheses:
                sentence.unclear = sentence.unclear or _after_a_hypothesis(sentence, words, listing)
            awaits_then = not sentence.claims and any(_THEN.search(later) for later, _ in spoken.relations[at + 1 :])
            last, supposing = supposing, _supposing(words, supposing, shown, sentence, awaits_then)
            if (entails := _ENTAILS.fullmatch(words)) and previous in sentence.claims:
                if len(sentence.claims) > 1 and entails[1].endswith("s"):
                    sentence.unclear = entails[1]
                sentence.hypotheses, sentence.claims = sentence.hypotheses + sentence.claims, []
            elif sentence.claims and (contrast := _CONTRAST.search(words)) and sentence.hypotheses:
                sentence.unclear = contrast[1]
            elif not supposing and sentence.claims and previous and previous in sentence.hypotheses:
                is_vague = is_vague or not (last in ("with", "where") and previous.is_display)
            may_be_claimed = may_be_claimed or bool(supposing and sentence.claims and not _CUE.search(words))
            (sentence.hypotheses if supposing else sentence.claims).append(shown)
            if not supposing and (said := _BESIDES_BEFORE.search(_CUE.split(words)[-1])):
                sentence.in_words = said["claim"]
        previous, listing = shown, words.strip() == "," or bool(re.search(r"\b(where|with)\b", words))
    if is_vague and may_be_claimed:
        sentence.unclear = sentence.unclear or "if ... and if"
    if sentence.equivalent and sentence.claims:
        sentence.unclear = "if and only if"
    if spoken.relations and not sentence.claims and not sentence.equivalent:
        _find_main_clause(sentence, spoken)
    if spoken.relations and (doubt := _QUALIFIED.search(spoken.closing)):
        sentence.unclear = sentence.unclear or doubt[0].strip(" ,")
    claiming = bool(sentence.claims or sentence.equivalent)
    said = (_BESIDES_AFTER if claiming else _CLAUSE if spoken.relations else _WHOLE).search(spoken.closing)
    if said and not (_SUPPOSES.match(sentence.words) and not claiming):
        sentence.in_words = said["claim"]
    if (
        re.match(rf"(for some [^,]*,)?{_SUPPOSES.pattern}", sentence.words.strip())
        and not claiming
        and sentence.unclear not in ("", "so that")
    ):
        is_vague, sentence.unclear = True, ""
    is_vague = is_vague or any(WEAKENED.match(shown.after) or _OR.search(shown.before) for shown in sentence.hypotheses)
    sentence.vague += sentence.hypotheses * (is_vague or _has_cases(sentence.hypotheses))
    return sentence


def _has_cases(hypotheses: Sequence[Shown]) -> bool:
    """Whether they say "A for k > 0 and B for k = 0", and so do not all hold at once."""
    cases = {key(shown.atoms).rstrip(".,;"): shown for shown in hypotheses[1:] if _FOR_A_CASE.fullmatch(shown.before)}
    letters = [{atom.text for atom in shown.atoms if atom.kind == "letter"} for shown in cases.values()]
    return any(one & other for one, other in itertools.combinations(letters, 2))


def _after_a_hypothesis(sentence: Sentence, words: str, listing: bool) -> str:
    """The word, if any, that leaves open whether the next formula is one more hypothesis."""
    if sentence.claims:
        return "and" if re.match(r"\s*,\s*(and|but)\b", words) and not (listing or _CUE.search(words)) else ""
    if _ENTAILS.fullmatch(words) and _SUPPOSES.match(sentence.words):
        return words.strip()
    if inner := _SUPPOSED_CONDITION.match(sentence.words):
        return inner[1]
    nested = re.fullmatch(
        r"\s*(?:holds\s+)?(if|when|whenever|provided|(?:as|so) long as)(?: that)?\s*|\W*(so that)\s*", words
    )
    return nested[1] or nested[2] if nested else ""


def _find_main_clause(sentence: Sentence, spoken: _Spoken) -> None:
    """No word marks the claim in "If A, B" or "Then for A, B". It starts at a comma or a display, or is unclear."""
    opening = _CUE.search(spoken.relations[0][0])
    then = next((at for at, (words, _) in enumerate(spoken.relations) if _THEN.search(words)), -1)
    if not opening or (opening[0] not in _CONDITIONAL and then < 0) or not _NO_CLAUSE.fullmatch(spoken.closing):
        return
    main = sentence.words if then < 0 else _THEN.split(sentence.words, maxsplit=1)[1]
    if spoken.end == ITEM or re.search(r"\b(let|define|put|set|write|suppose|assume|consider)\b", main):
        return
    introduced = re.compile(r"\b(and|if|that|with|where|when|satisfying)\W*$")
    starts = [
        at
        for at, (words, shown) in enumerate(spoken.relations)
        if at > then and ("," in words or shown.is_display) and not introduced.search(words)
    ]
    if starts and (len(starts) == 1 or starts[-1] == len(spoken.relations) - 1):
        later = spoken.relations[starts[-1] + 1 :]
        end = starts[-1] + 1 + next((at for at, (words, _) in enumerate(later) if _CUE.search(words)), len(later))
        sentence.claims = sentence.hypotheses[starts[-1] : end]
        del sentence.hypotheses[starts[-1] : end]
    elif opening[0] != "given":
        sentence.unclear = sentence.unclear or opening[0]


def _doubt_what_stands(found: list[Sentence]) -> None:
    """After a claim, "Conversely" or a second "Let" on the same letters may set an earlier hypothesis aside."""
    standing: list[Sentence] = []
    claimed: Sentence | None = None
    for sentence in found:
        given = [shown for earlier in standing if earlier.item in (0, sentence.item) for shown in earlier.hypotheses]
        is_claim = bool(sentence.claims or sentence.equivalent)
        if claimed and claimed.item == sentence.item and given:
            again = (
                not is_claim and not _FURTHER.search(sentence.words) and _letters(given) & _letters(sentence.hypotheses)
            )
            if "conversely" in sentence.words and not claimed.hypotheses:
                sentence.unclear = sentence.unclear or "conversely"
            elif again and (cue := _CUE.search(sentence.words)):
                sentence.unclear = sentence.unclear or cue[0]
        if is_claim:
            claimed = sentence
        else:
            standing.append(sentence)


def _letters(formulas: list[Shown]) -> set[str]:
    return {atom.head for shown in formulas for atom in nested(shown.atoms) if atom.kind == "letter"}


def _governs(cue: re.Match[str], words: str, shown: Shown, sentence: Sentence) -> bool:
    """Whether `cue` speaks of the formula. In "the mean for such a law is given by" neither word does."""
    rest, opening = words[cue.end() :], _CUE.search(sentence.words)
    is_supposing = bool(_SUPPOSES.match(sentence.words)) or bool(
        opening and opening.start() < 3 and opening["supposing"]
    )
    if cue[0] == "given" and re.match(r"\s*(by|as|in)\b", rest):
        return False
    if cue[0] in _WEAK and (_MAIN_VERB.search(rest) or (cue.start() > 2 and rest.strip().endswith(":"))):
        return False
    if shown.is_display and cue[0] == "such that":
        return is_supposing and not _THEN.search(sentence.words.partition(words)[0] + words)
    if shown.is_display and cue[0] in (*_WEAK, *_CONDITIONAL):
        return is_supposing or not rest.strip() or (bool(sentence.claims) and not rest.strip().endswith(":"))
    return True


def _supposing(words: str, before: str, shown: Shown, sentence: Sentence, awaits_then: bool) -> str:
    """The word that makes the formula a hypothesis, if one does. `before` is that of the formula before it.

    In "then, for all x, ..." the comma ends the "for", and the claim goes on. So does the verb in "given A, B is".
    """
    cues = [cue for cue in _CUE.finditer(words) if awaits_then or _governs(cue, words, shown, sentence)]
    if not cues:
        is_main = _MAIN_VERB.search(words) and not re.match(r"\W*(and|but|or|which|(is|are|be)(?!.*,))\b", words)
        is_bound = before not in (*_WEAK, *_CONDITIONAL) or awaits_then or _SUPPOSES.match(sentence.words)
        return "" if is_main and shown.is_display and not is_bound else before
    claimed = any(not cue["supposing"] for cue in cues) and "," in words[cues[-1].end() :]
    claimed = claimed and not any(cue[0] in ("let", "suppose", "assume", "consider") for cue in cues[-2:])
    return "" if claimed else cues[-1]["supposing"] or ""


def is_supposed(shown: Shown) -> bool:
    return bool(_SUPPOSED.search(shown.before[-60:].lower()))
