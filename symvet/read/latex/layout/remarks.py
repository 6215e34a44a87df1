"""The words in one row of a display: which are reasons, which are conditions, and which join formulas.

A reason is dropped. A condition is kept. Words that could be either, or that formulas follow, are faults.
"""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import APART, SPACED, Atom, Atoms, Unreadable, has_sign, key, nested
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import of_atoms

_AS_SIGNS = {"if and only if": r"\iff", "iff": r"\iff", "is equivalent to": r"\iff", "implies": r"\implies"}
_AS_SIGNS |= {"and": "and", "or": r"\lor", "not": r"\neg", "": ","}
_CONDITION = re.compile(
    r"[(\[]?(if|when|whenever|where|with|provided( that)?|assuming( that)?|as long as|for( (all|each|every|any))?)"
)
_HEDGE = re.compile(r"^\W*(for|where|with)\b|\b(if|when|whenever|unless|provided|assuming|otherwise|except)\b")
_REASON = re.compile(r"[(\[]|(by|since|because|as|from|using|see|cf|due|via|according)\b")
_SEQUEL = re.compile(
    r"(and )?(so|so that|hence|thus|therefore|then|whence|i\.e|that is|but|while|whereas|similarly"
    r"|or equivalently)( also)?"
)
_KEYWORDS = {"if", "only", "iff", "and", "or", "not", "implies", "for", "all", "when", "where", "with", "so", "by"}
_KEYWORDS |= {"hence", "thus", "since", "because", "then", "therefore", "otherwise", "whenever", "provided", "else"}
_OPEN_ENDED = re.compile(r"\b(by|since|because|as|from|using|that|and|of|to|with|is|are|fact|rule|identity|law):?$")
_SCALE = re.compile(
    r"\W*(in )?((cases|deaths|events) )?(per ?cent\w*|per\b(?! (the|eq|def|lem|ass))|(thousand|[mb]illion|trillion)s?"
    r"|(basis|percentage) points|bits|degrees|seconds|minutes|hours|days|weeks|months|years)\b"
)
_DENIAL = re.compile(r"\W*(is |which is )?(false|wrong|not true|(does|need) not hold|fails)\W*")
_ITEM = re.compile(r"\((\d+|[a-h]|[ivx]+|\\mathrm\{[ivx]+\})'?\)")
_NUMBERED = re.compile(r"((\d+(\.\d+)*[a-h']?|[A-Z]\.?\d+|\\mathrm\{[A-Z]\w+\}|i{2,3}|iv)(,|$))+")
_MODULUS = re.compile(r"\\pmod|\W*mod(ulo)?\b[\W\d]*")
_MARKS = (r"\square", r"\blacksquare", r"\Box", r"\checkmark", r"\triangleright")
STOPS = (".", ",", ";")
_PAUSES = ("&", *STOPS)
LAYOUT = ("&", "\\\\", r"\intertext")


@of_atoms
def clean(atoms: Atoms) -> Atoms:
    """`atoms` without the marks of rows and columns."""
    marks = [at for at, atom in enumerate(atoms) if atom.sign in LAYOUT]
    if not marks:
        return atoms
    found, *later = shapes.cut(atoms, marks)
    return (*found, *itertools.chain(*[(row[0].but(gap=SPACED), *row[1:]) for row in later if row]))


def tidy(atoms: Atoms) -> Atoms:
    """Joins neighbouring words, and makes signs of those that are connectives."""
    joined: list[Atom] = []
    for atom in atoms:
        if atom.kind == "letter" and atom.text in _KEYWORDS and atom.plain:
            atom = replace(atom, kind="text")
        if atom.kind == "text" and joined and joined[-1].kind == "text" and atom.plain and joined[-1].plain:
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {atom.text}", end=atom.end)
        else:
            joined.append(atom)
    found: list[Atom] = []
    for at, atom in enumerate(joined):
        if atom.kind != "text" and atom.sign != r"\therefore":
            found.append(atom)
            continue
        words = _said(atom)
        if words in ("where", "with") and next((a.text for a in joined[at:] if shapes.is_relation(a)), "") == ":=":
            words = "so"
        if words == "and" and found and found[-1].is_sign(","):
            found.pop()
        if words in _AS_SIGNS:
            atom = replace(atom, kind="sign", text=_AS_SIGNS[words])
        elif _SEQUEL.fullmatch(words) or atom.is_sign(r"\therefore"):
            atom = replace(atom, kind="sign", text=";")
        found.append(atom)
    return tuple(found)


def _said(atom: Atom) -> str:
    return atom.text.lower().strip(" ,.;:")


def _is_condition(atom: Atom) -> bool:
    return atom.sign == r"\forall" or (atom.kind == "text" and bool(_CONDITION.fullmatch(_said(atom))))


def stripped(atoms: Atoms, *signs: str) -> Atoms:
    while atoms and (atoms[-1].is_sign(*signs) or (atoms[-1].kind == "text" and _said(atoms[-1]) in (")", "]"))):
        atoms = atoms[:-1]
    return atoms


def has_relation(atoms: Atoms) -> bool:
    return bool(shapes.relations(atoms))


def qualified(atoms: Atoms) -> tuple[Atoms, list[Atoms]]:
    """A formula, and the conditions and ranges that follow it or go before it."""
    if atoms and _is_condition(atoms[0]):
        gaps = atoms[2:] if atoms[0].is_sign(r"\forall") or _said(atoms[0]).startswith("for ") else ()
        ends = shapes.outer(atoms, lambda atom: atom.is_sign(":", ";") or (atom.gap == APART and atom in gaps))
        if ends and has_relation(rest := atoms[ends[0] + atoms[ends[0]].is_sign(":", ";") :]):
            body, more = qualified(rest)
            return body, _clauses(atoms[1 : ends[0]]) + more
    related = next(iter(shapes.relations(atoms)), len(atoms))
    last = max([0, *[at for at, atom in enumerate(atoms) if atom.sign in shapes.RELATIONS]])
    for at in shapes.outermost(atoms):
        atom = atoms[at]
        if _is_condition(atom):
            opened = at > 0 and atoms[at - 1].is_sign("(")
            return stripped(atoms[: at - opened], *STOPS, "&"), _clauses(atoms[at + 1 :])
        if not (related < at < last and (atom.gap == APART or atoms[at - 1].sign in (",", "&", ";"))):
            continue
        if shapes.is_symbol(atom) or shapes.is_opener(atom) or atom.is_sign("&", *STOPS, "and"):
            tail = stripped(clean(atoms[at:]), *STOPS)
            aside = shapes.is_bracketed(tail) and has_relation(tail[1:-1]) and not atoms[at - 1].is_sign(",")
            head = stripped(atoms[:at], *STOPS, "&")
            if aside and shapes.ends_operand(head[-1]):
                return head, _clauses(tail[1 + _is_condition(tail[1]) : -1])
            clauses = _clauses(tail) if has_sign(tail, r"\ldots", r"\in") else []
            if (listed := shapes.listed_range(tail)) and _are_subscripts(listed.indices, head):
                clauses = [tail]
            if clauses and all(shapes.listed_range(clause) for clause in clauses):
                return head, clauses
    return atoms, []


def _are_subscripts(letters: Atoms, atoms: Atoms) -> bool:
    below = {inner.head for atom in nested(atoms) for inner in nested(atom.sub or ())}
    return all(letter.head in below for letter in letters)


def _clauses(atoms: Atoms) -> list[Atoms]:
    atoms = stripped(clean(atoms), *STOPS)
    clauses: list[Atoms] = []
    for phrase in shapes.cut(atoms, shapes.outer(atoms, lambda a: a.is_sign("and", ";") or _is_condition(a))):
        phrase = stripped(phrase, *STOPS)
        start = 0
        for comma in shapes.outer(phrase, lambda atom: atom.is_sign(",")):
            before, after = phrase[start:comma], shapes.split(phrase[comma + 1 :], ",")[0]
            if has_relation(before) and has_relation(after) and shapes.separates(before, after):
                clauses.append(before)
                start = comma + 1
        clauses += [phrase[start:]] if phrase else []
    return clauses


@dataclass
class Row:
    """It is `stopped` if it ends in punctuation, and `in_column` if its qualifiers have a column of their own."""

    atoms: Atoms
    qualifiers: list[Atoms]
    fault: Unreadable | None
    stopped: bool
    in_column: bool


def read_row(written: Atoms) -> Row:
    """One row without its reason, its closing punctuation and its qualifiers."""
    atoms, fault = _unlabelled(tuple([atom for atom in written if atom.kind != "text" or not _is_note(atom)]))
    if modulus := next((a for a in written if "mod" in a.text and _MODULUS.fullmatch(a.text)), None):
        fault = Unreadable("congruences are not checked: leave this out with `skip`", modulus)
    for before, atom in itertools.pairwise(clean(written)):
        if atom.kind != "text" and not (atom.upright and len(atom.text) > 3):
            continue
        said = _said(atom)
        if (before.kind == "digit" or before.is_sign("(")) and _SCALE.match(said):
            fault = Unreadable(f'"{atom.text}" may scale this number: write the factor out', atom)
        elif _DENIAL.fullmatch(said):
            fault = Unreadable(f'"{atom.text}" may deny this formula: leave it out with `skip`', atom)
    for at, atom in enumerate(atoms):
        if _is_condition(atom):
            break
        if _starts_reason(atoms, at):
            said = _said(atom)
            if _HEDGE.search(said) and not said.startswith(("by ", "since ", "because ")):
                fault = Unreadable(f'"{atom.text}" may be a condition: write it as a formula after "if"', atom)
            elif atom.kind == "text" and not _REASON.match(said) and has_relation(atoms[at:]):
                fault = Unreadable(f'it is not clear how "{atom.text}" joins these formulas', atom)
            elif resumed := _resumption(atoms[at:]):
                fault = Unreadable(f'the formula may go on after "{atom.text}": put the words last in the row', resumed)
            atoms = atoms[:at]
            break
    bare = stripped(atoms, "&")
    body, qualifiers = qualified(stripped(atoms, *STOPS, "&"))
    fault = fault or _stranded(body) or _doubtful_aside(atoms[len(body) :], qualifiers)
    cues = [atom for atom in atoms if atom.kind == "text" and _said(atom) in ("if", "when")]
    equations = [c for c in qualifiers[1:] if c[0].gap == APART and not shapes.listed_range(c) and "=" in key(c)]
    if len(cues) > 1 or equations:
        fault = Unreadable("it is not clear where this condition ends: give each claim a row", (*cues, *atoms)[0])
    after = itertools.takewhile(lambda atom: atom.is_sign("&", *STOPS), atoms[len(body) :])
    return Row(body, qualifiers, fault, bool(bare) and bare[-1].is_sign(*STOPS), has_sign(after, "&"))


def _doubtful_aside(tail: Atoms, clauses: list[Atoms]) -> Unreadable | None:
    """With no "if" before it, a relation in brackets is a condition only if it bounds a bare name."""
    tail = tuple(itertools.dropwhile(lambda atom: atom.is_sign(*LAYOUT, *STOPS), tail))
    if not tail or not shapes.is_opener(tail[0]) or any(map(_is_condition, tail[:2])):
        return None
    if tail[1].is_sign(";") or not all(shapes.listed_range(clause) or _bounds_a_name(clause) for clause in clauses):
        return Unreadable('this bracket may hold a condition or a reason: start it with "if" or "since"', tail[0])
    return None


def _bounds_a_name(clause: Atoms) -> bool:
    signs = shapes.relations(clause)
    sides = shapes.cut(clause, signs)
    return all(clause[at].text != "=" for at in signs) and any(
        shapes.index_list(s) or shapes.is_lone_name(s) for s in sides
    )


def _unlabelled(atoms: Atoms) -> tuple[Atoms, Unreadable | None]:
    """A row without the "(b)", "Step 1:" or "by Bayes" that stands apart before its formula."""
    start = next((at for at, atom in enumerate(atoms) if not atom.is_sign(*LAYOUT)), len(atoms))
    end = next((at for at in range(start + 1, len(atoms)) if atoms[at].gap == APART or atoms[at].sign == "&"), 0)
    label, rest = stripped(atoms[start:end], *STOPS), clean(atoms[end:])
    if not label or not rest:
        return atoms, None
    first, joined = label[0], shapes.is_relation(rest[0]) or rest[0].is_sign("+", "-", *symbols.JOINTS)
    is_word = len(label) == 1 and (first.kind == "text" or (first.text.isalpha() and len(first.text) > 3))
    is_open = _OPEN_ENDED.search(_said(first)) and not shapes.is_relation(rest[0])
    if is_word and (_is_condition(first) or _HEDGE.search(_said(first)) or is_open):
        return atoms, None
    if (is_word and (_REASON.match(_said(first)) or first.text.endswith(":"))) or (
        _ITEM.fullmatch(key(label)) and not joined and has_relation(rest)
    ):
        return atoms[:start] + atoms[end:], None
    if is_word and not joined and not shapes.is_connective(rest[0]) and has_relation(rest):
        return atoms, Unreadable(f'"{first.text}" may be a factor or a remark: write a dot, or a colon', first)
    return atoms, None


def _stranded(atoms: Atoms) -> Unreadable | None:
    """A term that ends a row, in a column of its own or like a tag, with no sign to join it to the formula."""
    for at in reversed(shapes.outermost(atoms)):
        is_tag = atoms[at].gap == APART and _ITEM.fullmatch(key(atoms[at:]))
        if (is_tag or (at and atoms[at - 1].sign == "&")) and (not atoms[at].sign or shapes.is_opener(atoms[at])):
            before = stripped(atoms[:at], "&")
            if has_relation(before) and shapes.ends_operand(before[-1]) and not has_relation(atoms[at:]):
                return Unreadable("this may be a factor or a remark: write a dot, or put it in words", atoms[at])
    return None


def _resumption(reason: Atoms) -> Atom | None:
    """Where a formula may go on after the words of a reason have come to an end."""
    depth = 0
    for at, atom in enumerate(reason[:-1]):
        depth += sum(map(atom.text.count, "([")) - sum(map(atom.text.count, ")]"))
        rest = tuple(itertools.dropwhile(lambda other: other.is_sign("&", *STOPS), reason[at + 1 :]))
        if atom.kind != "text" or not rest or depth > 0:
            continue
        if shapes.is_relation(rest[0]) and not _said(atom).endswith((" is", " are")):
            return rest[0]
        if not _OPEN_ENDED.search(_said(atom)):
            apart = rest[0].gap == APART or has_sign(reason[at + 1 : -len(rest)], "&")
            if rest[0].is_sign("+", "-", *symbols.JOINTS, *symbols.CONNECTIVES):
                return rest[0]
            if apart and rest[0].kind != "text" and has_relation(rest):
                return rest[0]
    return None


def _is_note(atom: Atom) -> bool:
    """Words in brackets of their own."""
    return bool(re.fullmatch(r"[(\[].*[)\]]", _said(atom))) and not _HEDGE.search(_said(atom))


def _is_about_names(atoms: Atoms) -> bool:
    """Words that start with the names that they speak of: "$a$ and $b$ are independent"."""
    rest = tuple(itertools.dropwhile(lambda atom: shapes.is_symbol(atom) or atom.is_sign(",", "and"), atoms))
    if not rest or rest[0].kind != "text" or _REASON.match(_said(rest[0])):
        return False
    return not has_relation(rest) and not any(atom.kind == "text" and _HEDGE.search(_said(atom)) for atom in rest)


def _starts_reason(atoms: Atoms, at: int) -> bool:
    atom = atoms[at]
    is_set_off = atom.gap == APART or (at > 0 and (atoms[at - 1].sign in _PAUSES or atoms[at - 1].kind == "text"))
    if not (atom.kind == "text" or atom.sign in (r"\because", r"\eqno") or is_set_off):
        return False
    if atom.kind == "digit" or shapes.is_relation(atom) or atom.is_sign("+", "-"):
        return False
    rest = stripped(clean(atoms[at:]), *STOPS)
    before = stripped(atoms[:at], "&", *STOPS)
    if before and not shapes.ends_operand(before[-1]):
        return False
    apart = bool(before) and (atom.gap == APART or len(before) < at)
    if atom.is_sign(r"\because", r"\eqno") or (apart and atom.is_sign(*_MARKS)):
        return True
    if apart and shapes.is_symbol(atom) and _is_about_names(rest):
        return True
    if atom.kind == "text":
        return bool(_REASON.match(_said(atom))) or apart or (bool(before) and bool(_HEDGE.search(_said(atom))))
    if atom.kind == "letter":
        return apart and len(rest) == 1 and atom.plain and len(atom.text) > 1 and atom.text.isalnum()
    if apart and shapes.is_opener(atom) and shapes.is_bracketed(rest) and len(rest) > 2:
        words = rest[1].kind == "text" or (
            rest[1].kind == "letter" and len(rest[1].text) > 3 and rest[1].text[0] != "\\"
        )
        numbered = bool(_NUMBERED.fullmatch(key(rest[1:-1]))) or rest[1].is_sign(
            r"\because", r"\cdot", r"\star", r"\dagger"
        )
        return (words and not _HEDGE.search(_said(rest[1]))) or numbered
    return False


def without_notes(atoms: Atoms) -> Atoms:
    """Part of a display, with the reasons at the ends of its rows dropped."""
    breaks = [at for at, atom in enumerate(atoms) if atom.is_sign("\\\\")]
    return tuple(atom for written in shapes.cut(atoms, breaks) for atom in _spaced(read_row(written).atoms))


def _spaced(atoms: Atoms) -> Atoms:
    return tuple(replace(atom, gap=SPACED) for atom in atoms[:1]) + atoms[1:]


def case(row: Atoms) -> tuple[Atoms, Atoms]:
    """The value in one row of `cases`, and its condition, which is empty for "otherwise"."""
    value, *rest = shapes.split(row, "&")
    condition = stripped(tuple(atom for cell in rest for atom in cell), *STOPS)
    if len(condition) == 1 and _said(condition[0]) in ("otherwise", "else"):
        return stripped(value, *STOPS), ()
    if condition and _is_condition(condition[0]):
        condition = condition[1:]
    return (stripped(value, *STOPS), condition) if condition else ((), ())
