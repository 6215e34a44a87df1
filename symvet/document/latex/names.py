"""Names in LaTeX: a natural form for `alpha`, `Bf_1`, `c1` or `e'`, and the filling of `#1` in an author's own form."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_OTHER = "omega varsigma Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωςΓΔΘΛΞΠΣΥΦΨΩ", f"{_SMALL} {_OTHER}".split(), strict=True))
_COMMANDS = {*GREEK.values(), "varepsilon", "vartheta", "varphi", "varrho", "ell"}
_ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u030a": "mathring",
    "\u030c": "check",
}
_NAME = re.compile(r"(?P<stem>.+?)(?:_(?P<label>.+?)|(?P<digits>[0-9]+))?(?P<primes>'*)", re.DOTALL)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_HEAD = re.compile(r"(\\[A-Za-z]+|[A-Za-z])(?=['_^]|$)")
_OPENING, _CLOSING = ("{", "(", "[", r"\{", r"\langle", r"\lvert"), ("}", ")", "]", r"\}", r"\rangle", r"\rvert")


def natural(name: str) -> str:
    r"""
    >>> print(natural("alpha"), natural("Bf_1"), natural("c1"), natural("e'"))
    \alpha \mathit{Bf}_{1} c_{1} e'
    """
    parts = _NAME.fullmatch(unicodedata.normalize("NFKC", name).replace("′", "'"))
    if parts is None:
        return "{}"
    label = parts["label"] or parts["digits"]
    subscript = "_{" + ",".join(_word(word, "mathrm") for word in label.split("_")) + "}" if label else ""
    return _word(parts["stem"], "mathit") + parts["primes"] + subscript


def _word(word: str, font: str) -> str:
    if word in _COMMANDS:
        return "\\" + word
    text = "".join(map(spelt_letter, word)).strip()
    return rf"\{font}{{{text}}}" if sum(map(str.isalpha, word)) > 1 else text


def spelt_letter(letter: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base in GREEK:
        text = rf"\{GREEK[base]} "
    elif base.isascii() and (base.isalnum() or base == "'"):
        text = base
    else:
        text = r"\_" if base == "_" else ""
    if not text or any(mark not in _ACCENTS for mark in marks):
        return rf"\mathtt{{\langle U{ord(letter):04X}\rangle}}"
    for mark in marks:
        text = rf"\{_ACCENTS[mark]}{{{text}}}"
    return text


def outer_tokens(text: str) -> list[str]:
    """The tokens of `text` that stand outside all braces and brackets."""
    found, depth = [], 0
    for token in _TOKEN.findall(text):
        depth -= token in _CLOSING
        if depth <= 0:
            found.append(token)
        depth += token in _OPENING
    return found


def has_superscript(text: str) -> bool:
    return not {"^", "'"}.isdisjoint(outer_tokens(text))


def is_letter(text: str) -> bool:
    """Whether `text` is one letter, with at most an accent, primes and scripts."""
    return (
        _HEAD.match(re.sub(r"^\\(?:bar|vec|hat|tilde|mathcal|mathbf) ?\{?(\\?\w+?)(?:\}|\b|(?=_))", r"\1", text))
        is not None
    )


def barred(text: str) -> str:
    head = _HEAD.match(text)
    if head and "^" not in outer_tokens(text):
        return rf"\bar{{{head[0]}}}{text[head.end() :]}"
    return rf"\overline{{{text}}}"


def subscripted(text: str, indices: Sequence[str]) -> str:
    base = f"({text})" if "_" in outer_tokens(text) else text
    return f"{base}_{{{','.join(indices)}}}"


def filled(form: str, arguments: Sequence[tuple[str, bool]]) -> tuple[str, list[str]]:
    """`form` with `#k` replaced by the kth argument, and the arguments for which it has no place.

    Each argument comes with whether it is an atom. It is bracketed where it could merge with its neighbours.
    """

    def fill(place: re.Match[str]) -> str:
        if int(place[1]) > len(arguments):
            return rf"\{place[0]}"
        text, atom = arguments[int(place[1]) - 1]
        before, after = form[: place.start()].rstrip(), form[place.end() :].lstrip()
        if before.endswith(("_", "^")):
            return f"{{{text}}}"
        alone = before.endswith((*_OPENING, ",", ";", "|")) and after.startswith((*_CLOSING, ",", ";", "|", r"\right"))
        crowded = (before[-1:].isdigit() or re.match(r"[#\d]", after)) and len(text) > 1 and not is_letter(text)
        scripted = after.startswith(("^", "'")) and has_superscript(text)
        scripted = scripted or (after.startswith("_") and "_" in outer_tokens(text))
        if not alone and (not atom or crowded or scripted):
            text = f"({text})"
        if re.search(r"\\[A-Za-z]+$", before):
            return f"{{{text}}}"
        return text + " " * bool(re.search(r"\\[A-Za-z]+$", text) and re.match(r"[#A-Za-z]", after))

    unplaced = [text for at, (text, _) in enumerate(arguments, 1) if f"#{at}" not in form]
    return re.sub(r"(?<!\\)#([1-9])", fill, form), unplaced
