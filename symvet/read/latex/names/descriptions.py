"""What the words beside a name say of its sort: "square matrices $A$ and $B$", "let $e$ be effort"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, has_text, key
from symvet.read.latex.names.sorts import SCOPE, Region, Trait, is_transpose, spellings
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import remembered

_WIDE: tuple[tuple[Trait, str], ...] = (
    ("complex", r"complex(?![- ]\w*(model|system|hypothes))|imaginary|quaternions?|roots? of unity"),
    (
        "matrix",
        r"matri(x|ces)|operators?|tensors?|jacobians?|hessians?|project(ion|or)s?|permutations?|endomorphisms?"
        r"|invertible|non-?singular|orthogonal|unitary|hermitian|idempotent|(semi-?)?definite"
        r"|linear (maps|mappings|transformations)|rotations|(markov|transition) kernels?|laplacians?"
        r"|^(both )?(square|symmetric|diagonal|(\w+ )?triangular|(row-)?stochastic)$|full rank",
    ),
    ("vector", r"(eigen|co)?vectors?|gradients?"),
    (
        "function",
        r"functions?|functionals?|densit(y|ies)|polynomials?|maps?|mappings?|[cp]df|pmf|distributions?|curves?",
    ),
    ("set", r"(sub)?sets?"),
    ("binary", r"binary|dichotomous|indicators?|dumm(y|ies)|bernoulli|boolean|(0[/-]+1|zero-one) [a-z]+"),
    ("random variable", r"random (variables?|quantit(y|ies))|estimators?"),
)
_NARROW: tuple[tuple[Trait, str], ...] = (
    ("size", r"(?<!non-)positive (integers?|whole numbers?)"),
    ("whole number", r"integers?|(whole|natural) numbers?"),
    ("event", r"events?|hypothes[ie]s|propositions?"),
    ("number", r"scalars?|reals?|numbers?"),
)
_FORMULA = "⟦"
_LINKED = re.compile(r"\]\([^()\s]*\)|[\[\]*_]")
JOINED = re.compile(r"\s*,?\s*(and|or)?\s*")
VERB = re.compile(
    r"\s*(,? (which|that) )?(be|is|are|ha(s|ve)(?= full)|denotes?|represents?|stands? for|as|for(?= the| densit))\b,?"
    r"|,?(?= an? )"
)
_PHRASE_END = re.compile(
    r"[.;:()]|,(?! (\w+[ ,-]+){1,3}matri)|\b(of|with|that|which|and|or|in|for|whose|such|where|from|on|if|then|by|to|"
    r"at|when|so|we|as|than|satisfying|having|between|over|under|is|are|be|not|no)\b"
)
_SETTING = re.compile(r"(?<!\bthe )(?<!\ba )(?<!\btwo )(?<!\bfor )(?<!\bany )\bsets?\s*$")  # the verb
_OBJECT = re.compile(r"\b(of|in|on|to|at|between|by|from|than)\s*$")
_SIZED = re.compile(r"\s*((be|is|are|has|have)( both| all| an?)?( (of )?(size|dimensions?|order|shape))?|\()\s*")
_NO_MEASURE = re.compile(
    r"\b(densit(y|ies)|pdf|polynomials?|prices?|demand|population( size)?|profits?|payoffs?|capacity)( function)?$"
    r"|\b(incoherent|non-?additive|(lower|upper) probability)\b"
)
_OPERATOR = re.compile(r"^(variance|covariance|expectation|differentiation)$|\b(lag|back-?shift)$")
_SHAPED = re.compile(
    r"\b(concave|convex|(in|de)creasing|differentiable|monotone|sigmoid|activation|schedule|weighting)$"
)
_MANY_VALUES = re.compile(r"\b(non-?binary|poisson|binomial|multinomial|categorical|ordinal|continuous|count)\b")
_LABELS = re.compile("[b-hlsuwA-JLO-SU-Z]")
_FRACTION = re.compile(r"\b(rate|share|fraction|proportion|probability|price|elasticity)$")
_COUNTING = re.compile(r"\b(iterat\w+|layers?|histor(y|ies)|superscripts?)\b")
_POWERS = re.compile(r"\b(power|discount\w*|factor|probability|weight|term|rate)\b")
_CHANGING = re.compile(r"[^.]*\b(chang|var|differ)\w* (from (line|place|one \w+) to|(at|with) each (occur|appear))")
_DIMENSIONS = re.compile(r"\(?[dkmnpq]([+-]1\)|_\{\w\})?\\times ?\(?[dkmnpq]([+-]1\)|_\{\w\})?")
_OF_ALL = re.compile(
    r"\b(all|every|throughout)\b[a-z ,-]{1,60}\b(is|are|be) (strictly )?(positive|non-?negative|non-?zero|integers?)\b"
)
_OVER_C = re.compile(
    r"\b(work\w*|everything|field is|fields?|throughout,?)( is)? (over|in) ?(\\math(bb|bf)\{c\}|the complex)"
    r"|\ball (numbers|variables|scalars|quantities|constants)\b[a-z ]{0,20}\b(are|be) complex"
)
_BRACKET_FUNCTIONS = {
    "[": re.compile(r"\b(integ(er|ral) part|(greatest|largest|nearest) integer)\b"),
    "{": re.compile(r"\bfractional part\b"),
}
_OTHER_BASE = re.compile(
    r"\blog(arithm)?s?\b[^.]*\bbase[ -](2|10|two|ten)\b|\bbase[ -](2|10|two|ten) log"
    r"|\b(binary|decimal|common) logarithm|\b(measured|expressed) in (bits|bans|decibels)\b"
)
_CONSTANTS = re.compile(r"euler|natural log|base of|imaginary|circle|circumference|mathematical constant")


def subjects(atoms: Atoms, every_side: bool = False) -> Iterator[Atoms]:
    """The names that a formula is about: those of `A, B \\in S`, `x_1, ..., x_n` or `f(x)`."""
    sides = shapes.cut(atoms, shapes.outer_signs(atoms, shapes.RELATIONS | {":"}))
    for side in sides if every_side else [side for side in sides if not shapes.is_number(side)][:1]:
        for part in shapes.split(side, ","):
            run = part[: shapes.run_end(part, 0)] if part else ()
            if run and shapes.is_symbol(run[0]) and (run == part or shapes.is_bracketed(part[len(run) :])):
                yield run


def note(placed: Sequence[tuple[Shown, Region]], root: Scope) -> None:
    closings = {
        formulas[-1]: scope.closing
        for scope in root.walk()
        if isinstance(scope, Scope)
        and scope.closing
        and (formulas := [i for i in scope.walk() if isinstance(i, Shown)])
    }
    before = [plain_words(shown.before) for shown, _ in placed]
    after = [plain_words(closings.get(shown, "") or shown.after) for shown, _ in placed]
    led, start = dict(leads(root)), 0
    for at, (shown, region) in enumerate(placed):
        if shown.atoms:
            _note_scope(shown, f"{plain_words(led.get(shown, ''))} {before[at]}", after[at], region)
        if not (at + 1 < len(placed) and JOINED.fullmatch(after[at]) and not placed[at + 1][0].is_display):
            if _SIZED.fullmatch(after[at]) and _is_dimensions(placed[at + 1 : at + 2], after[at + 1 : at + 2]):
                after[at] = " is a matrix "
            elif re.search(r"\bdenote by\s*$", before[start]):
                after[at] = f" denotes{after[at]}"
            following = _FORMULA.join(after[at : at + 3])
            _describe([shown for shown, _ in placed[start : at + 1]], before[start], following, region)
            if at > start:  # in "a matrix $X$ and $y$ a vector", and "if $x > 0$, $A$ is a matrix"
                _describe([placed[start][0]], before[start], "", region)
            start = at + 1


def leads(root: Scope) -> Iterator[tuple[Shown, str]]:
    """The first formula of a theorem, with the prose before the theorem that no other formula has beside it."""
    words = ""
    for item in root.walk():
        if isinstance(item, Scope):
            words += item.lead
        elif isinstance(item, Shown) and words:
            yield item, words
            words = ""


def _note_scope(shown: Shown, before: str, after: str, region: Region) -> None:
    """What the words around a formula say of all names."""
    first = shown.atoms[0]
    if re.search(r"\bsuperscripts\b", before + after):
        region.note(SCOPE, "label", "the words speak of superscripts", first)
    if not shown.is_display and _DIMENSIONS.fullmatch(key(shown.atoms)):
        region.note(SCOPE, "matrix", f"{key(shown.atoms)} stands here", first)
    if re.search(r"\bmatri(x|ces)\b", before + after[:200]):
        everywhere = re.search(r"(capital|upper-? ?case)[^.]*matrices|matrices[^.]*(capital|upper-? ?case)", before)
        (region.paper if everywhere else region).note(SCOPE, "matrix", "the words speak of matrices", first)
    if re.search(r"\b(complex (numbers?|plane|conjugate|valued)|imaginary)\b", before + after):
        region.note("i", "constant", "the words speak of complex numbers", first)
    if _OVER_C.search(f"{before}{key(shown.atoms)}{after}".lower()):
        region.paper.note(SCOPE, "complex", "the words say that numbers are complex", first)
    for bracket, words in _BRACKET_FUNCTIONS.items():
        if words.search(before + after) and not has_text(shown.atoms, r"\lfloor"):
            region.paper.note(bracket, "function", "the words give these brackets a meaning", first)
    if _OF_ALL.search(before + after):
        region.paper.note(SCOPE, "described", "the words beside it", first)
    if _names_a_base(shown, before, after):
        region.paper.note("log", "own", "the words give it a base", first)


def _names_a_base(shown: Shown, before: str, after: str) -> bool:
    """Whether this formula, with the words around it, says that logarithms are not natural."""
    logs = [atom for atom in shown.atoms if atom.text == "log"]
    is_mention = bool(logs) and all(atom in logs or shapes.is_relation(atom) for atom in shown.atoms)
    if is_mention and any(key(atom.sub or ()) in ("2", "10") for atom in logs):
        return True
    return bool(_OTHER_BASE.search(f"{before}{'log' if is_mention else key(shown.atoms[:2])}{after}"))


def _is_dimensions(following: Sequence[tuple[Shown, Region]], after: Sequence[str]) -> bool:
    """Whether the next formula is like `n \\times n`, or starts "n by n"."""
    is_written = any(re.fullmatch(r"\(?[^\W1]\\times ?[^\W1]\)?", key(shown.atoms)) for shown, _ in following)
    return is_written or any(words.strip(" -") == "by" for words in after)


@remembered
def plain_words(words: str) -> str:
    return re.sub(r"\s+", " ", _LINKED.sub("", words.lower()))


@remembered
def _said(before: str, after: str, is_alone: bool) -> Sequence[tuple[Trait, str]]:
    """The sorts that the words on either side of some names give them, each with its noun."""
    verb = VERB.match(after)
    rest = after[verb.end() if verb else 0 :]
    phrase = _PHRASE_END.split(rest, maxsplit=1)[0].strip()
    if re.search(r"\bthe (\w+ )?matrices\b[^.,;]* are ?$", before):
        return [("matrix", "matrices")]
    leading = "" if before.rstrip().endswith(",") else _PHRASE_END.split(before.rstrip())[-1].strip()
    if verb and re.match(r" (\w+ )?elements? of (an?|the) (\w+ )?(group|ring|algebra)", rest):
        return [("matrix", "elements")]
    if re.match(r" (only )?takes? (on )?(only )?(the )?(two )?values (0|zero) (and|or) (1|one)( only)?\s*[.;]", after):
        return [("binary", "the values 0 and 1")]
    said = []
    for trait, nouns in _WIDE:
        found = re.search(rf"\b({nouns})\b", phrase) if verb else re.fullmatch(nouns, phrase)
        qualified = "( [a-z-]+){0,2}" if trait in ("complex", "binary") else ""
        if found := found or re.search(rf"\b({nouns}){qualified}$", leading):
            said.append((trait, found[0]))
    if said:
        return said[: 1 + (said[0][0] == "complex")]
    is_subject = bool(verb) and not _OBJECT.search(before)
    if is_subject and is_alone and re.match(r" the (total )?number of\b(?![^.,;]*\b(per|hours|years|average))", rest):
        return [("whole number", "the number of")]
    for trait, nouns in _NARROW:
        for words in (leading, phrase) if is_subject else (leading,):
            if found := re.search(rf"(?<![\w-])({nouns})$", words):
                return [(trait, found[0])]
    return []


def _describe(group: list[Shown], before: str, after: str, region: Region) -> None:
    said = _said(before[-120:], after[:200], len(group) == 1)
    is_constant = _CONSTANTS.search(before[-40:] + after[:60])
    for shown in group:
        for run in subjects(shown.atoms):
            names = spellings(run)
            is_applied = any(shapes.is_opener(atom) for atom in shown.atoms[len(run) :][:1])
            for trait, words in said:
                if trait == "matrix" and words in ("symmetric", "orthogonal") and _is_called_random(region, names):
                    continue  # that is said of its distribution
                if not is_applied or trait in ("function", "matrix", "vector", "complex"):
                    for name in names:
                        region.note(name, trait, f'the words "{words}"', run[0])
                        if trait == "set" and not _SETTING.search(before):
                            region.note(name, "collection", f'the words "{words}"', run[0])
                        if trait == "function":
                            region.note(name, "called", "", run[0])
                    if trait == "matrix":
                        region.note(SCOPE, trait, f'the words "{words}"', run[0])
            if not shown.is_display and run[-1].sup is None and run[-1].text != "log":
                region.note(names[0], "constant" if is_constant else "own", "the words bring it in", run[0])
            for trait in () if shown.is_display else _peculiar(shown.atoms, run, before[-120:], after[:200]):
                name = (
                    run[-1].stem if trait == "label" else run[-1].text if trait in ("named", "no measure") else names[0]
                )
                region.note(name, trait, "the words beside it", run[0])


def _is_called_random(region: Region, names: list[str]) -> bool:
    found = region.evidence(names, "random variable")
    return found is not None and "random variable" in found.why


def _peculiar(atoms: Atoms, run: Atoms, before: str, after: str) -> Iterator[Trait]:
    """What the words say of the name `run` in an inline formula that bears on its reading, and is no sort."""
    verb, last = VERB.match(after), run[-1]
    phrase = _PHRASE_END.split(after[verb.end() :], maxsplit=1)[0].strip() if verb else ""
    leading = _PHRASE_END.split(re.sub(r" is ?$", "", before).rstrip())[-1].strip()
    is_brought_in = bool(verb) and not _OBJECT.search(before)
    if last.text in symbols.PROBABILITIES and len(run) == 1 and last.plain:
        if run == atoms:
            yield "named"
        if (is_brought_in and _NO_MEASURE.search(phrase)) or _NO_MEASURE.search(leading):
            yield "no measure"
    if last.sup and shapes.is_lone_name(last.sup) and not is_transpose(last.sup) and last.text != "e":
        is_explained = is_brought_in and re.match(r"(the|an?|her|his|its)\b", phrase) and not _POWERS.search(phrase)
        is_mentioned = run == atoms and _LABELS.fullmatch(key(last.sup)) and not _POWERS.search(leading + " " + phrase)
        if is_explained or is_mentioned or _COUNTING.search(leading):
            yield "label"
    if run == atoms and is_brought_in and last.text.isupper() and _OPERATOR.search(phrase):
        yield "function"
    if is_brought_in and _SHAPED.search(phrase):
        yield "function"
    if (
        (verb and _MANY_VALUES.search(phrase))
        or _MANY_VALUES.search(leading)
        or re.search(r"number of [a-z ]+$", before)
    ):
        yield "many values"
    if verb and re.match(r"[^.,;]*\b(roots? of unity|complex plane|unit (circle|dis[ck]))", after):
        yield "complex"
    if run == atoms or key(atoms[0].sup or ()) == "2":
        yield "described"
    if run == atoms and is_brought_in and _FRACTION.search(phrase):
        yield "fraction"
    if _CHANGING.match(after) and (verb or re.search(r"constants?\s*$", before)):
        yield "changing"
    if re.match(r"\s*(which |may )?(depends? on|var(y|ies) with)\b", after):
        yield "dependent"
