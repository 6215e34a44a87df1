"""What a paper states of its arrays: their rows and columns, which are symmetric, and whether a prime transposes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, has_text, key, nested
from symvet.read.latex.names import meanings
from symvet.read.latex.names.descriptions import plain_words, subjects
from symvet.read.latex.names.sorts import SCOPE, Dimensions, Region, Trait, is_capital, is_transpose, spellings
from symvet.read.latex.outline.scopes import Shown

_SPACE = re.compile(r"\\math(bb|bf|cal)\{R\}|\\Re|R|\\math(bb|cal)\{S\}")
_JOINED = re.compile(r"\s*,?\s*(and)?\s*")
_IS = re.compile(
    r"\s*(\(|,? ?((which |that )?(be|is|are|denotes?|has|have)( both| all| each)?|of|as)?"
    r"( an?| the| two)?( (real|symmetric|invertible|fixed|constant|random|known),?)*"
    r"( (of )?(size|dimensions?|order|shape))?)\s*"
)
_NOUN = re.compile(r"(?!.*\b(and|or|is|are|be|with|for|where|then|that|in|if|to|by|of)\b)[ a-z,-]{0,60}(?<!,)(?<!, )")
_OBJECT = re.compile(r"\b(of|in|to|by) ?$")
_IS_THE_LENGTH = re.compile(r" (is|be|denotes) the (dimension|dimensionality|length|order) of ")
_SYMMETRIC = (
    r"(?<![\w-])(symmetric|(covariance|precision|correlation|gram) matri(x|ces)|(semi-? ?)?definite|diagonal)\b"
)
_DENIED = re.compile(
    r"\b(not|non|cross|skew|anti|block|off|necessarily|if|whether|unless|between|nearly|almost|approximately"
    r"|(zero|unit)[ -]diagonal)\b"
)
_TRAITS: tuple[tuple[Trait, str], ...] = (
    ("symmetric", _SYMMETRIC),
    ("square", r"\b(square|invertible|non-?singular|orthogonal)\b"),
    ("identity", r"\b(identity|unit matrix)\b"),
    ("row", r"\brow[ -]vectors?\b"),
)
_PHRASE_END = re.compile(
    r"[.;:()]|\b(of|with|that|which|and(?! (symm|positive|invert))|or|in|for|where|then|by|to|let)\b"
)
_SAYS = re.compile(r"\s*(be|is|are|denotes?)\b|,? (?=an? )")
_SUPPOSING = re.compile(r"\b(if|when|whenever)\b[^.,;]*$")
_ANY = re.compile(r"\b(any|every|arbitrary|general|non-?symmetric|not (\w+ )?symmetric)\b")
_DEFINING = re.compile(r"\b(defin\w+|denote\w*|let|where|write|put|equip\w*|endow\w*)\b[^.]*$", re.IGNORECASE)


def note(placed: Sequence[tuple[Shown, Region]], stating: Collection[Shown]) -> None:
    """The formulas in `stating` belong to the statement of a theorem."""
    for shown, region in placed:
        for statement in shown.statements:
            _note_space(statement.atoms, region)
            _note_fences(statement.atoms, shown, region)
    meanings.note(placed)
    has_arrays = any(trait in ("matrix", "vector") for _, region in placed[:1] for _, trait in region.paper.found)
    placed = [(shown, own) for shown, own in placed if shown.atoms and (has_arrays or own.shows(SCOPE, "matrix"))]
    general: set[tuple[Region, str]] = set()
    for at, (shown, region) in enumerate(placed):
        before, after = plain_words(shown.before[-300:]), plain_words(shown.after[:400])
        region.letters.others |= meanings.unsaid(shown, f"{before} . {after}")
        for row in (shown.atoms, *(part for atom in nested(shown.atoms) for part in atom.parts)):
            _note_primes(row, region)
        if shown.is_display:
            continue
        if dimensions := _dimensions(shown.atoms, after):
            for run in _sized(placed, at, before, after):
                declare(run, dimensions, region, f"it is {key(shown.atoms)}{'-dimensional' * (not dimensions[1])}")
        elif _IS_THE_LENGTH.fullmatch(after) and is_size(shown.atoms):
            for run in _group(placed, at + 1, 1):
                region.lengths.setdefault(spellings(run)[0], shown.atoms)
                note_sizes(shown.atoms, region)
        whose = "its theorem's words" if shown in stating and not re.search(r"\bif\b", before) else "the words"
        said = _SAYS.match(after)
        leading, phrase = _PHRASE_END.split(before)[-1], _PHRASE_END.split(after[said.end() :])[0] if said else ""
        if said and re.match(r"[ a-z-]* or (?!negative|positive)", after[said.end() :]):
            phrase = ""  # one of several cases
        if _ANY.search(words := f"{leading} {phrase}") and "matri" in words and not _is_symmetric(words):
            general |= {(region, spellings(run)[0]) for run in _group(placed, at, 1)}
        if _SUPPOSING.search(before) and re.search(r"\.( |$)", after):
            continue  # what is supposed there ends with its sentence, before any formula
        for trait, words in _TRAITS:
            is_noun = re.search(r"(matri(x|ces)|vectors?|symmetric) ?$", leading)
            for text, way in ((leading if is_noun else "", 1), (phrase, -1)):
                if (found := re.search(words, text)) and not _DENIED.search(text):
                    for run in _group(placed, at, way):
                        if trait != "symmetric" or is_capital(run[-1]):
                            for name in spellings(run):
                                region.note(name, trait, f'{whose} "{found[0]}"', run[0])
    for region, name in general:
        region.found.pop((name, "symmetric"), None)


def _is_symmetric(words: str) -> bool:
    return bool(re.search(_SYMMETRIC, words)) and not _DENIED.search(words)


def _note_fences(atoms: Atoms, shown: Shown, region: Region) -> None:
    """A norm or an inner product that the paper defines with more than its own letters is not the Euclidean one."""
    signs = shapes.relations(atoms) if atoms and atoms[0].is_sign(r"\|", r"\langle") else []
    if not signs or atoms[signs[0] - 1].sub is not None:
        return
    left, right, *_ = shapes.cut(atoms, signs)
    is_defined = atoms[signs[0]].is_sign(":=", r"\equiv") or (
        atoms[signs[0]].is_sign("=") and _DEFINING.search(shown.before)
    )
    if is_defined and all(shapes.is_symbol(atom) or atom.is_sign(",", r"\cdot") for atom in left[1:-1]):
        own = {atom.text for atom in left[1:-1]}
        others = (a for a in shapes.outside_subscripts(right) if shapes.is_symbol(a) or a.is_sign("|", r"\int"))
        is_euclidean = all(atom.text in (*own, "T", "n", "d", r"\top") for atom in others)
        for fence in () if is_euclidean else {r"\|", atoms[0].text}:
            region.note(fence, "own", "the paper defines it", atoms[0])


def may_have_arrays(region: Region) -> bool:
    """Whether some formula here has the marks of a product of arrays, whose entries are real."""
    if region.shows(SCOPE, "unreal"):
        return False
    letters = [atom for shown in region.formulas if shown.has_relation for atom in nested(shown.atoms)]
    if not letters or region.shows(SCOPE, "matrix", "primed"):
        return bool(letters)
    distinct = {atom.head: atom for atom in letters}.values()
    heads = {name for atom in distinct if shapes.is_symbol(atom) for name in spellings((shapes.unprimed(atom),))}
    is_named = any(region.paper.shows(name, "matrix", "vector") for name in heads)
    fences = [atom.text for atom in letters if atom.sign in (r"\|", r"\langle")]
    return is_named or (r"\|" in fences and r"\langle" in fences)


def declare(run: Atoms, dimensions: Dimensions, region: Region, why: str) -> None:
    """A dimension that is left empty is 1."""
    rows, columns = (() if key(size) == "1" else size for size in dimensions)
    is_generic = any(shapes.is_symbol(atom) for atom in run[-1].sub or ())
    for name in spellings(run)[: 1 + is_generic] if rows or columns else ():
        if [*map(key, region.dimensions.setdefault(name, (rows, columns)))] != [key(rows), key(columns)]:
            region.letters.others.add("loose")
        region.note(name, "matrix" if rows and columns else "vector", why, run[0])
        if not rows:
            region.note(name, "row", why, run[0])
    if rows and columns:
        region.note(SCOPE, "matrix", why, run[0])
    note_sizes((*rows, *columns), region)


def note_sizes(atoms: Atoms, region: Region) -> None:
    for atom in filter(shapes.is_symbol, atoms):
        region.note(atom.head, "size", "it is a dimension", atom)
        region.note(atom.head, "dimension", "", atom)


def _note_space(atoms: Atoms, region: Region) -> None:
    """`A, B \\in \\mathbb{R}^{n \\times k}`."""
    for at in shapes.outer(atoms, lambda a: a.is_sign(r"\in")) if has_text(atoms, r"\in") else ():
        space = atoms[at + 1] if atoms[at + 1 :] else atoms[at]
        if not (space.sup and _SPACE.fullmatch(space.stem)) or has_sign(atoms[at + 2 :][:1], r"\times"):
            continue
        sizes = shapes.split(space.sup, r"\times")
        if len(sizes) > 2 or not all(map(is_size, sizes)) or ("S" in space.stem and not space.sub):
            continue
        for run in subjects(atoms[:at]):
            if "S" in space.stem:
                region.note(spellings(run)[0], "symmetric", rf"\in {space.key}", run[0])
            columns = sizes[-1] if sizes[1:] or "S" in space.stem else ()
            declare(run, (sizes[0], columns), region, rf"\in {space.key}")


def is_size(atoms: Atoms) -> bool:
    """A letter, a whole number, or a sum of them."""
    inner = atoms[1:-1] if shapes.is_bracketed(atoms) else atoms
    return all(
        (key(part).isdecimal() and int(key(part)[:4]) > 0)
        or (len(part) == 1 and part[0].kind == "letter" and not part[0].sup)
        for part in shapes.split(inner, "+")
    )


def _dimensions(atoms: Atoms, after: str) -> Dimensions | None:
    sizes = shapes.split(atoms[1:-1] if shapes.is_bracketed(atoms) else atoms, r"\times")
    if len(sizes) > 2 or not all(map(is_size, sizes)):
        return None
    if sizes[1:]:
        return (
            None
            if re.match(r" ?(\w+ )?(tables?|grids?|designs?(?! matri)|games?|anova)\b", after)
            else (sizes[0], sizes[1])
        )
    return (atoms, ()) if re.match(r"-(dimensional (\w+ ){0,2})?vectors?\b", after) else None


def _sized(placed: Sequence[tuple[Shown, Region]], at: int, before: str, after: str) -> Iterator[Atoms]:
    """The names that the dimensions at `at` belong to: "$X$ is an $n \\times k$ matrix", or "the ... matrix $X$"."""
    is_before = _NOUN.fullmatch(after) and after.strip() and any(_group(placed, at + 1, 1))
    is_after = at and before.strip() and _IS.fullmatch(before) and not _OBJECT.search(_before(placed, at - 1))
    if is_after and (not is_before or re.search(r"\b(be|is|are|denotes?|has|have)\b", before)):
        yield from _group(placed, at - 1, -1)
    elif is_before:
        yield from _group(placed, at + 1, 1)


def _before(placed: Sequence[tuple[Shown, Region]], at: int) -> str:
    return plain_words(placed[at][0].before[-300:])


def _group(placed: Sequence[tuple[Shown, Region]], at: int, way: int) -> Iterator[Atoms]:
    """The names in "$A$, $B$ and $C$", from `at` on or back. One that has words of its own is not of the group."""
    start = at
    while 0 <= at < len(placed) and not placed[at][0].is_display:
        shown = placed[at][0]
        is_apart = (
            _SAYS.match(plain_words(shown.after[:40]))
            if way > 0
            else re.search(r"(matrix|vector|scalar) ?$", _before(placed, at))
        )
        if at != start and is_apart:
            return
        for run in subjects(shown.atoms):
            is_marked = run[-1].primes or (run[-1].sup is not None and not shapes.is_bracketed(run[-1].sup))
            yield from [run] * (not is_marked and not any(map(shapes.is_opener, shown.atoms[len(run) :][:1])))
        if not _JOINED.fullmatch(shown.after if way > 0 else shown.before):
            return
        at += way


def _note_primes(atoms: Atoms, region: Region) -> None:
    """A prime transposes where one stands between an array or a bracket and a factor, as in X'y."""
    for at, atom in enumerate(atoms):
        if atom.primes == 1 and shapes.is_symbol(atom) and _is_another(atoms, at):
            region.note(shapes.unprimed(atom).head, "twin", "", atom)
            region.letters.others.add("loose")
    for atom, following in pairwise(atoms):
        if is_transpose(atom.sup or ()):
            continue
        if atom.primes == 1 and shapes.starts_operand(following) and _may_turn(atom, following, region):
            region.note(SCOPE, "primed", f"{key((atom, following))} stands here", atom)
        if atom.primes == 1 and shapes.is_symbol(atom) and shapes.is_symbol(following):
            region.note(shapes.unprimed(atom).head, "primed", "", atom)


def _is_another(atoms: Atoms, at: int) -> bool:
    """Whether a primed letter is a name of its own: it is transposed as well, or is the second in `x - x'`."""
    atom = atoms[at]
    is_paired = at > 1 and atoms[at - 1].is_sign("-", "+") and atoms[at - 2].key == shapes.unprimed(atom).key
    is_last = not any(map(shapes.starts_operand, atoms[at + 1 : at + 2]))
    return is_transpose(atom.sup or ()) or (is_paired and is_last and not is_capital(atom))


def _may_turn(atom: Atom, following: Atom, region: Region) -> bool:
    if shapes.is_closer(atom):
        return region.shows(SCOPE, "matrix")
    name = spellings((shapes.unprimed(atom),))[0]
    is_array = region.paper.shows(name, "matrix", "vector") or atom.text.startswith(r"\mathbf")
    return is_array and not (shapes.is_opener(following) and region.paper.shows(name, "function"))
