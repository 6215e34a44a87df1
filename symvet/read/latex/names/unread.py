"""What the prose may say of a name that was not read. A verdict that holds a name constant asks here first.

The default is doubt: any word that was not read raises one about each name that the section mentions. Only words that
plainly hold the name fixed, or a directive, lift it. It weighs more if the name is the subject, and most if its
predicate has the variable or its noun, as in "q falls as the price rises".
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symvet.document.errors import Place
from symvet.document.formulas import Operator
from symvet.document.prose import Change, Doubt, Weight
from symvet.document.randomness import plainly
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names import clauses
from symvet.read.latex.names.clauses import FORMULA, Clause, Mention, formulas_in
from symvet.read.latex.names.descriptions import subjects
from symvet.read.latex.names.sorts import Region, spellings
from symvet.read.latex.names.vocabulary import unread_in
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols

_DENIAL = re.compile(r"\b(not|no|never|cannot|neither|nor|without|fails?|lacks?|unless|impossible)\b|n't")
_FIXED = r"(constants?|fixed|given|exogenous(ly given)?|non-?random|deterministic|parameters?)"
_IS_FIXED = re.compile(
    r"((is|are|be|denotes?|remains?|stays?) )?((assumed|taken|held|kept|treated)( to be| as)? )?"
    rf"((an?|the|some|any|two|three|arbitrary|(un)?known|real|(strictly |non-?)?(positive|negative|zero)) )*{_FIXED}"
    r"( (?!(by|to|for|in|on|over|within|across|below|above|\w+ly|functions?|fractions?|shares?|multiples?)\b)"
    r"[a-z-]+){0,4}"
)
_STAYS = re.compile(
    r"\b((not|never) (depend|var|chang|mov)\w* (on|upon|with|in|over|across|as|when)|independent of|the same (for|in))"
    r" (?P<cause>.*?)($| (when|unless|except)\b)"
)
_RESERVE = re.compile(rf"{_DENIAL.pattern}|\b(if|when|unlike|instead|wrong|were|would|so far)\b")
_CALLED_FIXED = re.compile(
    r"(^ ?|\b(an?|the|some|any|all|for|with|real|positive|negative|arbitrary|known|unknown) )"
    rf"{_FIXED}( (?!of\b)[a-z]+){{0,2}} $"
)
_PARAMETER = re.compile(
    r"(\w*parameter|coefficient|mean|(co)?variance|expectation|deviation|precision|mode|median|bound|limit|m..imum"
    r"|intercept|slope|elasticity|scale|shape|factor|multiplier|exponent|probability|correlation|weight)s?"
    r"|probabilities|matri(x|ces)"
)
_OWN = re.compile(r"\b(each|every|own|per|his|her|their|across)\b")
_EACH = re.compile(r"\b(each|every|given) $")
_LATER = re.compile(r"\b(next|following|after\w*|later|end|close|future|ahead|tomorrow|ex.post|until|only|not)\b")
_NOUNS = {"t": ("time", "period", "date")}
_OF_RANK = re.compile(
    r"singular(?! val)|inver(t|se)|\brank|collinear|\bdependen|null|\bkernel\b(?! matri)|(nil|idem)potent"
    r"|degenera|project(ion|or)|laplacian|redundant|\b(zero|vanish\w*)\b.*\b(eigen|row|column|matri|determinant)"
    r"|\b(eigen|row|column|determinant)\w*\b.*\b(zero|vanish|identical|coincid|equal|repeat|same|multiple|combination)|\b(more|fewer)\b.*\bthan"
)
_FULL_RANK = re.compile(
    r"non-?(singular|degenerate)|(?<![\w-])invertible|\bfull[ -](\w+[ -])?rank|linearly independent"
    rf"|positive[ -]definite|\b(the|its|an) inverse|\binvert(ing|ed)?\b"
    rf"|\brank {FORMULA}"
)
_SINGULAR = re.compile(r"singular(?! val)|rank.deficient|collinear|linearly dependent")
_NOT_SINGULAR = re.compile(rf"\b(not |no |non-?|never )(\w+ )?(multi)?({_SINGULAR.pattern})")
_BRINGS_IN = re.compile(r"be an? ")
_SUPPOSING = re.compile(r"\b(let|suppose|assume|if|when)\b(?!.*\bthen\b)")
_SIGN = re.compile(
    r"(?:(?:is|are|be|equals?|equal to|does|do|can|must|always|identically|exactly|(?P<denial>not|never|cannot)) )*"
    r"(?P<sign>zero|vanish|negative|positive)(?:es)?(?: identically| everywhere| almost surely)?"
)
_HAS_A_SIGN = re.compile(r"vanish|zero\b(?![ -](mean|vector|matri))|(not|never)( be)? (negative|positive)")
_SIGNS: dict[str, tuple[Operator, Operator]] = {"negative": ("<", ">="), "positive": (">", "<=")}
_ELSE = re.compile(r"\b(otherwise|else|instead|contradict|case)")
_NONZERO = re.compile(r"\b(non-?(zero|null|trivial)|unit|eigenvectors?)\b")
_RECENT = 3  # sentences
_IDENTITY = re.compile(r"I|\\math\w+\{I\}")
_NEVER = re.compile(rf"{_DENIAL.pattern}|\b(zero|null|empty|ruled out|excluded)\b")


@dataclass
class Account:
    """Of a whole paper. Nothing is worked out until it is asked for."""

    placed: Sequence[tuple[Shown, Region]]
    leads: Mapping[Shown, str]

    @cached_property
    def _cut(self) -> tuple[list[Clause], list[int]]:
        return clauses.cut(self.placed, self.leads)

    @cached_property
    def _orders(self) -> dict[Shown, int]:
        return {shown: at for at, (shown, _) in enumerate(self.placed)}

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(clauses.mentions(self._cut[0], [shown for shown, _ in self.placed]))

    @cached_property
    def by_name(self) -> dict[str, list[Mention]]:
        found: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            shown = mention.shown
            if mention.kind != "beside" or shown.written or not shown.has_relation:
                for name in _names(shown):
                    found[name].append(mention)
            if mention.predicate and not (shown.has_relation or _names(shown)):  # as in "the ratio c/q is fixed"
                for letter in _letters(_own(shown)):
                    found[letter].append(replace(mention, kind="beside", predicate="", lead="", noun=""))
        return found

    @cached_property
    def by_letters(self) -> dict[frozenset[str], list[Mention]]:
        """A relation is kept under all of its letters and numbers, and under those of its left side."""
        found: dict[frozenset[str], list[Mention]] = defaultdict(list)
        for mention in self.mentions:
            atoms = _own(mention.shown)
            left = shapes.cut(atoms, shapes.outer(atoms, shapes.is_relation))[0]
            for letters in {_letters(left) - {"T", "1"}, _letters(atoms)}:
                found[letters].append(mention)
        return found

    @cached_property
    def vanishing(self) -> dict[tuple[str, frozenset[str]], list[Shown]]:
        """The formulas `P(..) = 0` and `rank(..) < ...`, by their kind and the letters in their brackets."""
        found: dict[tuple[str, frozenset[str]], list[Shown]] = defaultdict(list)
        for shown, _ in self.placed:
            atoms = clean(shown.atoms)
            call, *values = shapes.cut(atoms, signs := shapes.outer(atoms, shapes.is_relation))
            if values and call and call[0].text in symbols.PROBABILITIES and key(atoms[signs[-1] :]) == "=0":
                found["chance", _letters(call[1:])].append(shown)
            elif values and call and call[0].text in ("rank", "rk") and atoms[signs[-1]].is_sign("<"):
                found["rank", _letters(call[1:]) - {"T"}].append(shown)
        return found

    @cached_property
    def unread(self) -> dict[Region, list[Clause]]:
        """The clauses of each section that have a word which may state a fact."""
        found: dict[Region, list[Clause]] = defaultdict(list)
        for clause in self._cut[0]:
            found[_section(clause.region)] += [clause] * bool(unread_in(clause.words))
        return found

    @cached_property
    def has_signs(self) -> bool:
        """Most papers give none in words, and need not be cut into clauses for that."""
        return any(_HAS_A_SIGN.search(shown.after) for shown, _ in self.placed)

    def at(self, shown: Shown) -> Around:
        return Around(self, shown)

    def where(self, shown: Shown) -> tuple[int, Region]:
        """Its sentence and its region."""
        order = self._orders.get(shown)
        return (self._cut[1][order], self.placed[order][1]) if order is not None else (-2, Region(""))

    def names_in(self, words: str) -> set[str]:
        return {name for at in formulas_in(words) for name in _names(self.placed[at][0])}

    def may_be_random(self, name: str, region: Region) -> bool:
        """Whether words of this section that were not read describe it, other than as a constant or a parameter."""
        seen = (own for own in self.by_name.get(name, ()) if own.clause.region in (region, _section(region)))
        told = [own for own in seen if (own.kind != "beside" and unread_in(own.predicate)) or _holds(own)]
        return any(own.kind != "named" and _may_move(own) for own in told) and not any(map(_holds, told))


@dataclass(frozen=True)
class Around:
    """The `Prose` of one formula: what is said up to the sentence after its own, outside other theorems."""

    account: Account
    shown: Shown

    def _seen(self, mentions: Sequence[Mention]) -> list[Mention]:
        sentence, region = self.account.where(self.shown)
        return [own for own in mentions if own.clause.sentence <= sentence + 1 and _is_seen(own.clause.region, region)]

    def _is_near(self, clause: Clause) -> bool:
        return _section(clause.region) is _section(self.account.where(self.shown)[1])

    def _about(self, name: Collection[str]) -> list[Mention]:
        found = {id(own): own for spelt in name for own in self._seen(self.account.by_name.get(spelt, ()))}
        return sorted(found.values(), key=lambda own: own.clause.sentence)

    def _nouns(self, name: Collection[str]) -> set[str]:
        called = {own.noun for own in self._about(name) if unread_in(own.noun)}
        return called.union(*(_NOUNS.get(spelt, ()) for spelt in name))

    def is_constant(self, name: Collection[str]) -> bool:
        return not declared_constant(self.account.where(self.shown)[1]).isdisjoint(name)

    def doubt(self, name: Collection[str], change: Change, variable: Collection[str] = ()) -> Doubt | None:
        about, nouns = self._about(name), self._nouns(variable) - self._nouns(name)

        def has_variable(words: str) -> bool:
            return not (self.account.names_in(words).isdisjoint(variable) and nouns.isdisjoint(_singulars(words)))

        def is_tied(own: Mention) -> bool:
            moves = self._is_later(own) if change == "date" else has_variable(_core(own)) and _may_move(own)
            return moves and own.kind in ("says", "defines") and not (_holds(own) or has_variable(_stays(own)))

        def weight(own: Mention) -> Weight:
            is_near, is_subject = self._is_near(own.clause), own.kind in ("says", "defines")
            if is_near and is_tied(own):
                return Weight.TIED
            if is_near and own.kind == "says" and _may_move(own):
                return Weight.TOLD
            is_beside = has_variable(own.clause.words) or _OWN.search(f"{own.lead} {own.predicate}")
            is_weighty = (is_subject and change != "index") or (is_near and is_beside and own.kind != "named")
            return Weight.DESCRIBED if is_weighty else Weight.FAINT

        def is_held(own: Mention) -> bool:
            is_here = own.clause.sentence == self.account.where(self.shown)[0]
            stays = has_variable(_stays(own)) and (is_here or not _RESERVE.search(f"{own.clause.opening} {own.lead}"))
            return stays or _holds(own)

        held = max((at for at, own in enumerate(about) if is_held(own)), default=-1)
        later = about[held + 1 :]
        if held >= 0 and not self._is_near(about[held].clause) and any(own.predicate for own in later):
            held = -1  # another section has brought it in again
        unread = (own for own in later if own.kind != "named" or _is_qualified(own))
        found = [Doubt(weight(own), own.clause.place) for own in unread]
        found += self._after_each(later, variable)
        for own in filter(is_tied, self._in_theorems(name, about)):  # what a lemma supposes need not hold outside it
            found.append(
                Doubt(Weight.FAINT if _SUPPOSING.search(own.clause.opening) else weight(own), own.clause.place)
            )
        if about and held < 0 and change != "index":  # what depends on an index is nearly always written with it
            found += self._in_passing(self._nouns(name) - {*_NOUNS["t"]})
        return None if self.is_constant(name) else max(reversed(found), key=lambda own: own.weight, default=None)

    def _in_theorems(self, name: Collection[str], about: Sequence[Mention]) -> Iterator[Mention]:
        """What earlier ones say of it, since it was last brought in or held constant."""
        sentence, region = self.account.where(self.shown)
        anew = (own.clause.sentence for own in about if _holds(own) or own.predicate.startswith("be "))
        between = range(max(anew, default=0), sentence)
        said = (own for spelt in name for own in self.account.by_name.get(spelt, ()) if own.clause.sentence in between)
        return (own for own in said if not _is_seen(own.clause.region, region))

    def is_a_quantity(self, name: Collection[str]) -> bool:
        about = self._about(name)
        is_held = self.is_constant(name) or any(_holds(own) or _stays(own) for own in about)
        return not is_held and any(not _PARAMETER.fullmatch(noun) for noun in self._nouns(name))

    def sign(self, name: Collection[str]) -> tuple[Operator, Place] | None:
        about = self._about(name) if self.account.has_signs else []
        sentence = self.account.where(self.shown)[0] if about else 0
        last = next((own for own in reversed(about) if own.clause.sentence <= sentence and own.kind != "beside"), None)
        said = last and not last.shown.has_relation and self._is_near(last.clause) and _SIGN.fullmatch(last.predicate)
        if not (last and said) or " or " in last.clause.words:
            return None
        has_ended = last.clause.sentence < sentence and _RESERVE.search(f"{last.clause.opening} {last.lead}")
        since = self._unread(sentence - last.clause.sentence)
        if has_ended or any(_ELSE.search(own.words) for own in since):
            return None
        return (_SIGNS.get(said["sign"], ("=", "!="))[bool(said["denial"])], last.clause.place)

    def is_nonzero(self, name: Collection[str]) -> bool:
        return any(_NONZERO.search(f"{own.lead} {own.predicate}") for own in self._about(name))

    def _after_each(self, mentions: Sequence[Mention], variable: Collection[str]) -> Iterator[Doubt]:
        """From those that follow the variable as y does in "for each x there is a y", or share an owner with it."""
        owned = {own.clause.sentence for own in self._about(variable) if own.noun and " of " in own.clause.words}
        each = {own.clause.sentence: own for own in self._about(variable) if _EACH.search(own.lead)}
        for own in mentions:
            first = each.get(own.clause.sentence)
            if first and first.shown.start < own.shown.start and first.lead != own.lead:
                yield Doubt(Weight.DESCRIBED, own.clause.place)
            elif own.clause.sentence in owned:
                yield Doubt(Weight.FAINT, own.clause.place)

    def _is_later(self, mention: Mention) -> bool:
        dates = (key(self.account.placed[at][0].atoms) for at in formulas_in(mention.predicate))
        return bool(_LATER.search(mention.predicate)) or any("t+" in date for date in dates)

    def _in_passing(self, nouns: set[str]) -> Iterator[Doubt]:
        """From the clauses that may speak of a name without writing it, perhaps by one of its `nouns`."""
        for clause in (own for own in self._unread(None) if own.unread):
            is_about = any(word in nouns or word.removesuffix("s") in nouns for word in clause.unread[:2])
            yield Doubt(Weight.DESCRIBED if is_about and not formulas_in(clause.words) else Weight.FAINT, clause.place)

    def _unread(self, sentences: int | None) -> Iterator[Clause]:
        sentence, region = self.account.where(self.shown)
        first = 0 if sentences is None else sentence - sentences + 1
        near = (own for own in self.account.unread[_section(region)] if first <= own.sentence <= sentence)
        return (own for own in near if _is_seen(own.region, region))

    def lowers_rank(self, letters: Collection[str]) -> Place | None:
        written = frozenset(letters) - {"T", "1"}
        for own in reversed(self._seen(self.account.by_letters.get(written, ()))):
            words = _NOT_SINGULAR.sub("invertible", f"{own.lead} {own.predicate}".strip())
            ranks = (self.account.placed[at][0] for at in formulas_in(" ".join(re.findall(f"rank {FORMULA}", words))))
            is_full = _FULL_RANK.search(words) and not _DENIAL.search(words) and all(len(_own(r)) == 1 for r in ranks)
            if _OF_RANK.search(_FULL_RANK.sub("", words) if is_full else words):
                return own.clause.place
            if (is_full and not re.search(r"inver(se|ting|ted)", words)) or _BRINGS_IN.match(own.predicate):
                break
        wordy = (own for own in self._unread(_RECENT) if len(written) == 1 and not formulas_in(own.words))
        denying = (own.place for own in wordy if _SINGULAR.search(_NOT_SINGULAR.sub("", own.words)))
        return self._vanishing("rank", written) or next(denying, None)

    def _vanishing(self, kind: str, letters: frozenset[str]) -> Place | None:
        """Where a formula earlier in the section says that these have no chance, or no full rank."""
        sentence, region = self.account.where(self.shown)
        for shown in self.account.vanishing.get((kind, letters), ()):
            said, within = self.account.where(shown)
            if said <= sentence and _is_seen(within, region) and _section(within) is _section(region):
                return shown.place
        return None

    def rules_out(self, event: Collection[str]) -> Place | None:
        about = (own for own in self._seen(self.account.by_letters.get(frozenset(event), ())) if own.shown.has_relation)
        near = (own for own in about if self._is_near(own.clause))
        denying = (own.clause.place for own in near if _NEVER.search(" ".join((own.lead, *own.predicate.split()[:3]))))
        return self._vanishing("chance", frozenset(event)) or next(denying, None)

    def is_read(self, sentences: int | None = None) -> bool:
        return next(self._unread(sentences), None) is None


def declared_constant(region: Region) -> set[str]:
    """By a directive. What it says of x_i it says of each member."""
    return {re.sub(r"_\{[ijklnt]\}$", "_", plainly(name)) for name, trait in region.paper.found if trait == "fixed"}


def _own(shown: Shown) -> Atoms:
    return clean(shown.written or shown.atoms)


def _names(shown: Shown) -> set[str]:
    """What is said of x_i or x_t is said of each member."""
    found = set()
    for run in subjects(atoms[1:-1] if shapes.is_bracketed(atoms := _own(shown)) else atoms):
        is_generic = any(atom.text in "ijklnst" for atom in run[-1].sub or ())
        found |= {*map(plainly, spellings(run)[: 1 + is_generic])}
    return found


def _letters(atoms: Atoms) -> frozenset[str]:
    shown = shapes.outside_subscripts(atoms)
    digits = (atom.text for atom in atoms if atom.kind == "digit")
    heads = ("I" if _IDENTITY.fullmatch(atom.stem) else plainly(atom.head) for atom in shown if shapes.is_symbol(atom))
    return frozenset((*heads, *digits)) - {r"\top"}


def _singulars(words: str) -> set[str]:
    found = re.findall(r"[a-z]+", words)
    return {*found, *(word.removesuffix("s") for word in found)}


def _holds(mention: Mention) -> bool:
    """Whether it calls the name a constant, without reserve."""
    if _RESERVE.search(f"{mention.clause.opening} {mention.lead}"):
        return False
    said = re.split(r" (?:with|such that|satisfying)\b", mention.predicate)[0]
    is_taken = not mention.predicate and re.search(rf"{FORMULA} (as given|constant|fixed)\b", mention.clause.words)
    is_called = mention.kind in ("named", "beside") and _CALLED_FIXED.search(mention.lead)
    return bool(is_taken or is_called or _IS_FIXED.fullmatch(said))


def _stays(mention: Mention) -> str:
    """What it says that the name does not move with."""
    said = _STAYS.search(mention.predicate)
    is_denied = not said or _DENIAL.search(mention.predicate[: said.start()])
    return said["cause"] if said and not is_denied else ""


def _is_qualified(mention: Mention) -> bool:
    """Whether more than a bare noun introduces it, as in "the seasonal rate"."""
    words = mention.predicate if mention.predicate else re.split(r"\b(?:the|an?) ", mention.lead)[-1]
    return len(unread_in(words.replace(mention.noun, "", 1))) > 0


def _core(mention: Mention) -> str:
    """Its predicate, without what a definition adds in passing."""
    is_whole = mention.kind == "says"
    return mention.predicate if is_whole else re.split(r"\b(with|given|whose|having)\b", mention.predicate)[0]


def _may_move(mention: Mention) -> bool:
    """The mean of x, or the coefficient on it, is no function of x."""
    head = re.split(r"\b(of|in|on|to|at|by|for|from|with|than|as|that|which)\b", mention.predicate)[0]
    nouns = head.split() if mention.kind != "says" else [] if re.match("ha(s|ve) ", head) else head.split()[-2:]
    return not any(map(_PARAMETER.fullmatch, nouns))


def _section(region: Region) -> Region:
    return region.outer if region.outer is not None and region.outer.outer is not None else region


def _is_seen(said: Region, here: Region) -> bool:
    """What a theorem says stays in it and its proof."""
    return said is here or _section(said) is said
