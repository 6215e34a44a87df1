"""Whether Gamma, B, psi and a stack in brackets are the functions of analysis, or a paper's own names.

The words beside one may say so outright. Otherwise it needs evidence from the prose or from the formulas, and none
against it: such as standing with no argument, being described as something else, or being given a value.

- Gamma needs the prose to name it or a distribution made of it, or two of these: it divides; its argument is like a + 1
  or n/2; it stands beside a factorial, a binomial, B, the root of pi or a power like x^(a-1). Equating it with a
  factorial or a multiple of that root settles it.
- B needs the prose likewise, or two of these: it is upright; it divides; the paper has Gamma.
- n! is a factorial, unless each ! ends its formula and nothing speaks of factorials or counting.
- A stack is a binomial, unless an entry is a vector or a set, or the prose speaks of arrays and not of counting.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_text, key, nested
from symvet.read.latex.names.sorts import Region
from symvet.read.latex.outline.scopes import Scope, Shown

LETTERS = {r"\Gamma": "Gamma", "B": "Beta", r"\mathrm{B}": "Beta", r"\psi": "digamma", r"\Psi": "digamma"}
_SIGNS = (*LETTERS, r"\binom", "!")
_NAMED = {
    "Gamma": r"(?<!incomplete )(?<!multivariate )(?<![a-z])gamma[- ]functions?",
    "Beta": r"(?<!incomplete )(?<!multivariate )(?<![a-z])beta[- ](functions?|integral)",
    "digamma": r"digamma",
}
_KINDRED = r"(gamma|beta|dirichlet)[- ](distribut|densit|prior|binomial|random|integral)|chi-squared|wishart|stirling"
_SUBJECTS = {"Gamma": f"{_KINDRED}|{_NAMED['Beta']}|digamma|factorial", "Beta": _KINDRED, "digamma": _NAMED["digamma"]}
_INTRODUCES = re.compile(r"\s*,?\s*(which |that )?(be|is|are|denotes?|represents?|stands? for|measures?|gives|as)\b")
_COLUMNS = re.compile(r"\b(vectors?|coordinates|matri(x|ces)|legendre|eulerian|stirling numbers?|[qp]-binomial)\b")
_COUNTS = re.compile(r"\b((?<!-)binomial|multinomial|hypergeometric|pascal|ways|subsets|combinations|choos)")
_ORDERS = re.compile(r"factorial|permut|number of ways|\barrang|orderings")
_CUSTOMARY = re.compile(r".*(\+1|-1|/2|\}\{2\})")


def function_at(run: Atoms, inside: Atoms, paper: Region) -> str:
    """The function that the name `run` is before a bracket that holds `inside`, or ""."""
    name = _meant(run[0]) if len(run) == 1 else ""
    return name if name and _fits(name, inside) and (name, "special") in paper.found else ""


def _meant(atom: Atom) -> str:
    is_plain = atom.sub is None and not atom.primes and (atom.sup is None or key(atom.sup).isdecimal())
    return LETTERS.get(atom.text, "") if is_plain else ""


def _fits(name: str, inside: Atoms) -> bool:
    parts = shapes.split(inside, ",")
    is_term = all(parts) and not any(a.is_sign(";", r"\cdot") if len(inside) == 1 else a.is_sign(";") for a in inside)
    return is_term and len(parts) == 1 + (name == "Beta") and not any(map(shapes.is_relation, inside))


def _uses(atoms: Atoms, is_below: bool = False) -> Iterator[tuple[Atom, Atoms | None, bool]]:
    """Each of the letters, with what is in the bracket after it, and whether it is a divisor or has its log taken."""
    pairs = shapes.partners(atoms)
    for at, atom in enumerate(atoms):
        if _meant(atom) and not (at and atoms[at - 1].is_sign(r"\sim")):
            inside = atoms[at + 2 : pairs[at + 1]] if at + 1 in pairs and shapes.is_opener(atoms[at + 1]) else None
            follows = at > 0 and atoms[at - 1].text in ("/", "log", "ln")
            yield atom, inside, follows or (is_below and not shapes.outer(atoms, lambda a: a.is_sign("+", "-")))
        for count, part in enumerate((*atom.parts, atom.sup or ())):
            yield from _uses(part, atom.text == r"\frac" and count == 1)


def note(placed: Sequence[Shown], root: Scope, paper: Region) -> None:
    present = [shown for shown in placed if any(atom.text in _SIGNS for atom in nested(shown.atoms))]
    if not present:
        return
    scopes = (f"{scope.lead} {scope.closing}" for scope in root.walk() if isinstance(scope, Scope))
    prose = _plain(" ".join((*scopes, *(f"{shown.section} {shown.before} {shown.after}" for shown in placed))))
    first = present[0].atoms[0]
    if not _COLUMNS.search(prose) or _COUNTS.search(prose) or any(r"\choose" in shown.text for shown in present):
        paper.note("binomial", "special", "", first)
    for name in _NAMED:
        uses = [(shown, *use) for shown in present for use in _uses(shown.atoms) if _meant(use[0]) == name]
        if uses and (why := _evidence(name, uses, prose, paper)):
            paper.note(name, "special", why, first)
    is_within = any(
        atom.text in ("!", r"\binom")
        for shown in present
        for atom in nested(shown.atoms)
        if atom is not shown.atoms[-1]
    )
    if is_within or _ORDERS.search(prose) or ("Gamma", "special") in paper.found:
        paper.note("factorial", "special", "", first)  # otherwise it only ends formulas, and may end their sentences


def _evidence(name: str, uses: list[tuple[Shown, Atom, Atoms | None, bool]], prose: str, paper: Region) -> str:
    is_named = re.search(_NAMED[name], prose) is not None
    is_own = False
    for shown, atom, inside, _ in uses:
        if name == "Beta" and (inside is None or not _fits(name, inside)):
            continue  # with no list after it, it is another name
        sides = shapes.cut(shown.atoms, shapes.relations(shown.atoms))
        is_subject = sides[0][:1] == (atom,) and (len(sides[0]) == 1 or shapes.is_bracketed(sides[0][1:]))
        before, after = _plain(shown.before)[-60:], _plain(shown.after)[:80]
        if (is_subject and re.search(rf"{_NAMED[name]},? ?$", before)) or (
            is_subject and not shown.is_display and re.match(rf"[^.;,]*{_NAMED[name]}", after)
        ):
            return "the words beside it"
        if is_subject and name == "Gamma" and sides[1:] and re.search(r"\\sqrt\{\\pi\}|!", key(sides[1])):
            return "its value"
        is_described = is_subject and not shown.is_display and not sides[1:] and _INTRODUCES.match(after)
        is_given = is_subject and bool(sides[1:]) and not is_named and not _is_law(name, inside or (), sides[1])
        is_own |= bool(inside is None or is_given or (is_described and not is_named))
    applied = [(atom, inside, is_below) for _, atom, inside, is_below in uses if inside and _fits(name, inside)]
    if is_own or not applied:
        return ""
    is_common = all(atom.text == "B" and not (atom.upright or is_below) for atom, _, is_below in applied)
    if is_named or (re.search(_SUBJECTS[name], prose) and not is_common):
        return "the subject of the paper"
    if name == "Beta":
        has_gamma = ("Gamma", "special") in paper.found
        is_shown = any((atom.upright or atom.text != "B") + has_gamma + is_below > 1 for atom, _, is_below in applied)
    else:
        is_divisor = any(is_below for _, _, is_below in applied)
        is_shifted = any(_CUSTOMARY.fullmatch(key(inside)) and "t" not in key(inside)[:1] for _, inside, _ in applied)
        has_kin = any(_has_kin(shown.atoms) for shown, *_ in uses)
        is_shown = name == "Gamma" and is_divisor + is_shifted + has_kin > 1
    return "its use" if is_shown else ""


def _has_kin(atoms: Atoms) -> bool:
    """Whether a formula has what stands beside the gamma function: a factorial, a root of pi or a density's power."""
    return any(
        atom.text in ("!", r"\binom", r"\mathrm{B}")
        or (atom.text == "B" and atom.upright)
        or (atom.text == r"\sqrt" and r"\pi" in key(atom.parts[0]))
        or re.fullmatch(r".+-1", key(atom.sup or ()))
        for atom in nested(atoms)
    )


def _is_law(name: str, inside: Atoms, value: Atoms) -> bool:
    """Whether `value` is what the function of analysis is often equated with."""
    if name == "Gamma":
        is_shift = key(inside[-2:]) == "+1" and key(inside[:-2]) in (key(value[:1]), key(value[-1:]))
        return _has_kin(value) or (is_shift and has_text(value, r"\Gamma"))
    return _has_kin(value) or has_text(nested(value), r"\Gamma")


def _plain(words: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"\]\([^()\s]*\)|[\[\]*_]", "", words.lower()))
