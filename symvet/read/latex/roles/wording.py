"""How the running text brings each formula in: its sentence, and the last word of that sentence which gives it a part.

"hence" and "algebra" count as evidence against a line that fails, so in doubt a formula gets neither.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from symvet.document.stated import Cue
from symvet.read.latex.layout.atoms import Atom, has_sign
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import remembered
from symvet.read.latex.source.symbols import ITEM, LIST_END

TERM, RELATION = "ξ", "ρ"
"""These stand in a sentence for a formula with no relation, and for one that has some."""

_QUANTITY = r"(?: (?:all|any|each|every|some|(?:non-?)?(?:positive|negative|zero)|real|numbers?))*"
_CUES: dict[Cue, str] = {
    "mention": r"for (?:example|instance)|e\.g|such as|say|unless|except|either|neither|nor|rather than|instead of"
    r"|(?:versus|against|hypothesis(?: that|(?: [a-z]+){0,3} is)?|event(?: that)?|probability that)(?=\s*$)"
    r"|(?:not|never|no)(?=(?:\s+\w+){0,2}\s*$)",
    "algebra": r"expanding|multiplying out|factori[sz]ing|factoring(?! in\b)|completing the square"
    r"|(?:simple|elementary|straightforward|basic) algebra",
    "hence": r"hence|then|thus|therefore|consequently|whence|so(?! (?:far|long|called|as)\b)|it follows"
    r"|impl(?:ies|ying)"
    r"|(?:we|one) (?:\w+ )?(?:gets?|obtains?|finds?|deduces?|concludes?|arrives? at)|gives|giving|yields|yielding"
    r"|becomes?|(?:reduces|simplifies|leads) to|substituting|solving|rearranging|simplifying|combining|plugging"
    r"|i\.e|(?:rewritten|rearranged) (?:as|to)|inserting|(?:multiplying|dividing) (?:both|through)"
    r"|collecting terms|regrouping|equivalently",
    "giving": r"where|with|given|satisf\w+|solves?|requires?|since|because|if|iff|when|whenever|provided|subject to"
    r"|let|letting|suppose|assum\w+|defin\w+|denot\w+|abbreviat\w+|set|setting|put|putting|write|writing"
    r"|choos\w+|tak(?:e|ing)"
    rf"|consider|turn(?:ing)? to|fix|recall|here|conditions?|constraints?|model|for(?={_QUANTITY}\W*$)",
}
_CUE = re.compile("|".join(rf"\b(?P<{cue}>{words})\b" for cue, words in _CUES.items()))
_UNASSERTED = re.compile(
    r"\b(would|could|might|whether|false|wrong\w*|incorrect\w*|erroneous\w*|mistaken?\w*|fallac\w+|tempt\w+|naive\w*"
    r"|not (?:true|the case|follow|imply|have|hold|assume|suppose|require)|n't (?:\w+ )?(?:assume|suppose|have)"
    r"|(?:cannot|no longer|no need to|unrealistic to|implausible to|rather than|instead of)"
    r" (?:\w+ )?(?:assum|suppos)\w+"
    r"|(?:drop|relax|abandon|remov|reject|weaken|dispens)\w* (?:with )?(?:th(?:e|is) (?:\w+ )?assumptions?|that)"
    r"|modulo|in (?:binary|base \w+)(?=\s*[,:])"
    r"|to (?:show|prove|verify|check|establish)|(?:will|shall|must|now|first|next) (?:show|prove)|we claim"
    r"|^\W*(?:show|prove|verify) that)\b(?!.*,\s*(?:but|so|hence|we|note|observe|let|suppose|assume)\b)"
)
_DENIED = re.compile(
    r"[\s,]*((does|do|need|can|may|will) ?not\b|cannot|never|fails|requires"
    r"|is (false|not|wrong|impossible|violated|absurd)"
    r"|per ?cent\b|thousand|[mb]illion|roughly\s*[.,;]|up to rounding"
    r"|which (is (false|wrong)|\w+ an? (\w+ )?(error|typo))"
    r"|in (distribution|law|expectation)\b|on average|with (\w+ )?probability(?! (one|1\b(?![/.]\d))))"
)
_CODING = re.compile(
    r"\s*(denot|indicat|mean|represent|signif|cod)(e|es|s|y|ies)?\b|\s*(if|for) (?!simpl|conv|now|all)[a-z]"
)
_OTHERWISE = re.compile(r"[^.;]*(?<!for )(?<!since )(?<!stated )(?<!because )\b(otherwise|if not)\s*([.;)]|$)")
_UPDATE = re.compile(r"\b(updat|assign|replac|increment|decrement|overwrit)\w*")
_AFTER_A_REASON = re.compile(rf"{RELATION}[\s,]*(?:we|they|it|this|the)\b[^{RELATION}]*$")
_OR = re.compile(r"[\s,]*or\s*")
_NAMES_A_PREMISE = re.compile(
    r"\b(us(?:e|ing)|by(?! (?:simple|elementary|straightforward|basic|expanding|factor|completing))|from|with|since"
    r"|substitut\w+|appl\w+|recall\w*|not(?:e|ing)|definition|assum\w+|equations?|this|that|it|above|last|previous"
    r"|taylor|series|around|about|order|near|if|when|for)\b|\(\w*\d"
)
_MARK = re.compile(
    r"\b(?:let|letting|suppose|supposing|assume|assuming|(?:the|standing) assumptions?)\b"
    r"(?:[\s,:]|\b(?:that|and|both|now|first|next|also|further|instead|throughout|here|with|such|hold|the following"
    r"|without loss of generality|for simplicity|(?:for|towards?|by way of) (?:a )?contradiction|to the contrary)\b"
    rf"|[{TERM}{RELATION}](?: +(?:be|is|are) (?:[\w-]+ ){{1,4}}?(?=and|with|such))?)*"
    r"(?P<noun>the(?: [a-z-]+){1,2} ?)?$"
)
WEAKENED = re.compile(
    r"[\s,]*(holds\s+)?(or|with (\w+ )?probability|on average|approximately|roughly|sometimes"
    r"|in (expectation|some|most)|for (some|most|many|almost|at least|one))\b"
)
_HEDGED = re.compile(
    r"[\s,]*(holds\s+)?(if|iff|when|whenever|provided|(as|so) long as|only|impl(y|ies)|entails?|unless"
    r"|at|in|to|initially)\b|" + WEAKENED.pattern
)
_UNMARKING = re.compile(r"\b(if|when|whenever|for (?:some|example|instance))\b")
_CASE = re.compile(
    r"\b(?<!just )(?<!only )(if(?! and only)|when|whenever"
    r"|(?:in|for) (?:the|this|that) (?:\w+ )?case|case|otherwise|instead|for (?:example|instance))\b"
    rf"|\b(?:for{_QUANTITY}|at)\s*{RELATION}"
)
_NAMING = re.compile(
    r"\b(?<!can )(?<!may )(?<!can also )(let|where|define"
    r"|defining|write|writing|put|putting|set|setting|denote|denoting|abbreviate)"
    rf"(?:\s*{RELATION}[\s,]*(?:and)?)*\W*$"
)
_ABSURD = re.compile(
    r"\b(contradict\w+|to the contrary|absurd\w*|(suppose|assume) (not|otherwise|[\w ]{1,20} (fails|false)))\b", re.I
)
_ASKS = re.compile(r"\b(whether|(to|will|shall|must) (show|prove|verify|check|establish))\b")
_IMPOSES = re.compile(rf"\b(equating|(at|in) (the |a )?(steady state|equilibrium))\b[^{RELATION}]*$")
_GROUND = re.compile(
    r"\b(since|because|^\W*as|by (symmetry|\w+ity)|vanish\w*|dropping|neglect\w+|ignoring|close to|meaning"
    r"|suppos\w+|assum\w+)\b(?=.*[a-z]{3})"
)
_EMPTY = re.compile(
    r"\b(\w{1,2}|and|but|the|this|these|that|which|with|from|into|for|all|both|two|now|next|also|finally|above|last|first"
    r"|previous|together|using|use|(in)?equ\w+|eqs?|eqref|ref|sides?|terms?|expressions?|results?|identit\w+|definitions?"
    r"|after|some|little|algebra|have|see|can|may|one|note|simple|elementary|basic|straightforward)\b"
)
_CASE_ITEM = re.compile(r"\W*(?:\(?\w\)\W*)?(if|when|case|in (the )?case|otherwise|suppose|assume)\b")
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word})" for word in (r"[A-Za-z]", "[Ee]q", "[Ee]qs", "[Ee]qn", "cf", "al", "resp", "vs")
)
_END = re.compile(rf"({_ABBREVIATIONS}[.?!](?!\w)|;|[{ITEM}{LIST_END}])")
_ASSUMING = ("assumption", "axiom", "hypothesis", "postulate")
_GOES_ON = re.compile(rf"^\s*{LIST_END}(?=\s*[a-z])")
_CLASSICAL = re.compile(r"\b(h\W*[oö]e?\W*lder|cauchy|schwarz|jensen|am\W{0,3}gm|power.mean)")
_SINCE = re.compile(rf"\b(since|because)(?:[\s,:]|and|both|we have|{RELATION})*$")
_IMPOSSIBLE = re.compile(r"\b(contradict\w+|absurd\w*|impossib\w+|cannot|no such|ruled? out|empty|there (is|are) no)\b")
_PROPERTY = re.compile(
    r"\b(symmetric|orthogonal|dumm(y|ies)|rademacher|(standardi|normali)[sz]ed|mean (zero|one)|(zero|unit) mean"
    r"|bounded|unit interval|probabilities|sparse|whole numbers|are integers)\b"
)
_PLACE = re.compile(
    r"\b(in|under|for|during) (?:(?:the|an?) )?+(?!particular|general|fact|turn|addition|other|terms|short|all|any|each"
    r"|every|which|this|these|that|simplicity|order)([a-z-]+)\b(?! (?:form|way|notation|step|line|equation))"
)
_MEMBER = re.compile(
    r"\b(?!the |an? |this |that |each |same )([a-z-]+) (country|regime|region|sector|economy|group|firm|player|type)\b"
)
_LONGEST = 600


@dataclass(frozen=True)
class Wording:
    """`words` are those of the sentence up to the formula. `item` numbers a list item that is a case of its own."""

    sentence: int = 0
    words: str = ""
    cue: Cue = ""
    is_marked: bool = False
    is_case: bool = False
    item: int = 0
    has_reason: bool = False

    @property
    def is_asked(self) -> bool:
        return self.cue == "mention" and bool(_ASKS.search(self.words))

    @property
    def is_classical(self) -> bool:
        return bool(_CLASSICAL.search(self.words))

    @property
    def setting(self) -> frozenset[tuple[str, str]]:
        words = self.words.rpartition(RELATION)[2]
        return frozenset((*_PLACE.findall(words), *((kind, own) for own, kind in _MEMBER.findall(words))))

    def is_ground(self, shown: Shown) -> bool:
        """Whether it is the whole of a clause after "since", and not the subject of one."""
        is_whole = shown.atoms[-1:] != () and (shown.atoms[-1].is_sign(",", ".") or shown.after.lstrip()[:1] == ",")
        if not (is_whole and self.cue == "giving" and _SINCE.search(self.words)):
            return False
        return not _IMPOSSIBLE.search(f"{self._nearby(shown)} {shown.after.partition('.')[0].lower()}")

    def has_property(self, shown: Shown) -> bool:
        """Whether this sentence or the last gives values a property that may not be read."""
        return bool(_PROPERTY.search(self._nearby(shown)))

    def _nearby(self, shown: Shown) -> str:
        paragraph = re.split(r"\n\s*\n(?=\s*\w)", shown.before[-_LONGEST:].lower())[-1]
        return " ".join((*re.split(r"\.\s+(?=\w)", paragraph)[-2:], self.words))

    @property
    def naming(self) -> str:
        """The word, such as "let" or "where", by which the prose says that the formula introduces a name."""
        found = _NAMING.search(self.words[-80:])
        return found[1] if found and self.cue != "mention" else ""


@remembered
def cue_of(words: str) -> Cue:
    if _UNASSERTED.search(words):
        return "mention"
    found = list(_CUE.finditer(words))
    cue: Cue = next((cue for cue in _CUES if found and found[-1][cue]), "")
    if found and found[-1][0] in ("since", "because") and _AFTER_A_REASON.search(words, found[-1].end()):
        return "hence"
    if cue == "hence" and _IMPOSES.search(words):
        return "giving"
    if cue != "algebra":
        return cue
    start = next(word.start() for word in found if word["algebra"])
    return "hence" if RELATION in words[:start] or _NAMES_A_PREMISE.search(words) else cue


@remembered
def _gives_a_reason(words: str, earlier: str) -> bool:
    """Whether a fact is put in words, in the sentence or in the `earlier` one, as in "the arms are equal, so"."""
    start, _, own = words.rpartition(RELATION)
    if _GROUND.search(own) or (not start and RELATION not in earlier and _GROUND.search(earlier)):
        return True
    first = next((found for found in _CUE.finditer(own) if found["hence"] or found["algebra"]), None)
    return first is not None and not start and len(re.findall("[a-z]+", _EMPTY.sub("", own[: first.start()]))) > 1


@remembered
def _sentences(words: str) -> tuple[str, ...]:
    return tuple(_END.split(_GOES_ON.sub(" ", words)))


def cue_at(shown: Shown, sign: Atom, cue: Cue) -> Cue:
    """The cue of one relation in a display whose own is `cue`, after the words and arrows that go before it there."""
    for atom, following in pairwise(shown.atoms):
        if atom.source is sign.source and atom.start >= sign.start:
            break
        if atom.sign in (r"\implies", r"\iff", r"\therefore") and cue != "mention":
            cue = "hence"
        elif atom.sign == r"\intertext":
            cue = cue_of(_END.split(atom.source.text[atom.end : following.start].lower())[-1])
        elif atom.kind == "text" and (said := _CUE.fullmatch(atom.text.lower().strip(" ,.;:").removeprefix("and "))):
            cue = cue_of(said[0])
    return cue


def is_stopped(shown: Shown) -> bool:
    """Whether the full stop of its sentence stands within the formula."""
    return has_sign([a for a in shown.atoms[-6:] if not a.is_sign("\\\\", "&")][-1:], ".")


def _gives_a_value(shown: Shown) -> bool:
    """Whether it is like `D = 1`, which may only say how a variable is coded."""
    return not shown.is_display and [atom.key for atom in shown.atoms[1:]] in (["=", "0"], ["=", "1"])


def _assigns(shown: Shown) -> bool:
    """Whether a name is equated with a term that holds it, as a program would."""
    atoms = [atom for atom in shown.atoms if not atom.is_sign("&")]
    return len(atoms) > 3 and atoms[1].is_sign("=") and any(atom.key == atoms[0].key for atom in atoms[2:])


class Narration:
    """Goes through the paper in order. `of` has the wording of each formula."""

    def __init__(self, root: Scope) -> None:
        self.of: dict[Shown, Wording] = {}
        self._sentence, self._words, self._earlier = 0, "", ""
        self._last: Shown | None = None
        self._item, self._opens_item, self._lead = 0, False, ""
        self._scope(root, "", is_case=False)

    def _scope(self, scope: Scope, kind: str, is_case: bool) -> None:
        """`kind` is the word in the title of the innermost environment, such as "example"."""
        if scope.kind != "block":
            kind = next(
                (word for word in scope.name.lower().split() if word in symbols.STIPULATIONS | symbols.ASIDES), ""
            )
        is_case = is_case or kind in ("example", "exercise", "problem", "solution")
        formulas = (item for item in scope.items if isinstance(item, Shown) and scope.kind == "proof")
        is_case = is_case or any(_ABSURD.search(f"{item.before} {item.after}") for item in formulas)
        for item in scope.items:
            if isinstance(item, Scope):
                if item.kind != "block":
                    self._stop(LIST_END)
                self._scope(item, kind, is_case)
                if item.kind != "block":
                    self._stop(LIST_END)
            elif isinstance(item, Shown):
                self._formula(item, kind, is_case)

    def _stop(self, mark: str) -> None:
        if mark == ITEM and not self._lead:
            self._lead = self._words or " "
        if mark in (ITEM, LIST_END):
            self._item, self._opens_item = 0, mark == ITEM
        self._lead = "" if mark == LIST_END else self._lead
        self._earlier = "" if mark in (ITEM, LIST_END) else self._words
        self._sentence, self._words = self._sentence + 1, ""

    def _pieces(self, shown: Shown) -> Iterator[str]:
        """The words before `shown`, and the marks that end sentences among them, by turns."""
        last = self._last
        if last and (is_stopped(last) or (last.is_display and re.match(r"\W*([A-Z][a-z,]|A [a-z])", shown.before))):
            yield from ("", ".")
        yield from _sentences(shown.before)

    def _formula(self, shown: Shown, kind: str, is_case: bool) -> None:
        last = self._last
        for at, piece in enumerate(self._pieces(shown)):
            if at % 2:
                self._stop(piece)
                continue
            self._words = (self._words + " ".join(f"<{piece.lower()}>".split())[1:-1])[-_LONGEST:]
            if self._opens_item and self._words.strip():
                self._opens_item = False
                self._item = self._sentence if _CASE_ITEM.match(self._words) and "assum" not in self._lead else 0
        words = self._words if self._words.strip() else self._lead
        cue = cue_of(words)
        if last and last.has_relation and not shown.is_display and _OR.fullmatch(shown.before):
            cue, self.of[last] = "mention", replace(self.of[last], cue="mention", is_marked=False)
        mark = _MARK.search(words)
        is_marked = bool(mark and cue == "giving" and (shown.written or not mark["noun"]))
        self._words += f" {RELATION if shown.has_relation else TERM} "
        is_case = is_case or bool(self._item or _CASE.search(self._words) or _ABSURD.search(words))
        is_marked = is_marked or (kind in _ASSUMING and cue in ("", "giving") and not is_case)
        is_marked = is_marked and not (_UNMARKING.search(words) or _HEDGED.match(shown.after))
        if kind in symbols.STIPULATIONS and not cue:
            cue = "giving"
        is_coding = bool(_CODING.match(shown.after)) and _gives_a_value(shown)
        if _DENIED.match(shown.after) or is_coding or (_UPDATE.search(words) and _assigns(shown)):
            cue, is_marked = "mention", False
        has_reason = _gives_a_reason(words, self._earlier)
        self.of[shown] = Wording(self._sentence, words, cue, is_marked, is_case, self._item, has_reason)
        self._last, self._opens_item = shown, False
        if _OTHERWISE.match(shown.after):
            for other, wording in takewhile(lambda it: it[1].sentence == self._sentence, reversed(self.of.items())):
                self.of[other] = wording if other.is_display else replace(wording, cue="mention", is_marked=False)
