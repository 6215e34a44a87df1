"""Estimates how wide a formula is, in ems, by TeX's rules with the metrics of Computer Modern.

It only chooses line breaks, so an error here cannot change what a formula says.
"""

from __future__ import annotations

import re
import string
from functools import lru_cache

DISPLAY, TEXT, SCRIPT, TINY = range(4)
_SCALE = (1.0, 1.0, 0.8, 0.69)  # the small sizes are cut wider than their nominal 0.7 and 0.5
_LOWER = "53 43 43 52 47 60 51 58 34 47 55 32 88 60 48 50 48 48 47 36 57 52 74 57 53 51"
_UPPER = "75 81 79 86 80 78 79 91 52 65 92 68 108 91 79 78 79 77 67 72 79 81 108 91 80 75"
_GLYPHS = {c: int(w) / 100 for c, w in zip(string.ascii_letters, f"{_LOWER} {_UPPER}".split(), strict=True)}
_GLYPHS |= dict.fromkeys([*string.digits, "/", r"\{", r"\}"], 0.5) | dict.fromkeys("()", 0.39)
_GLYPHS |= dict.fromkeys([*"[]|.'!", r"\lvert", r"\rvert"], 0.28) | dict.fromkeys(",;", 0.45)
_GLYPHS |= {r"\,": 0.17, r"\;": 0.28, r"\ ": 0.33, r"\quad": 1.0, r"\qquad": 2.0, r"\ldots": 1.5, r"\!": 0.0}
_GLYPHS |= {r"\log": 1.45, r"\exp": 1.7, r"\min": 1.85, r"\max": 2.05, r"\sqrt": 1.0, r"\left": 0.45, r"\right": 0.45}
_GLYPHS |= {rf"\{size}{side}": more for size, more in (("big", 0.1), ("Big", 0.25)) for side in ("l", "r", "")}
_GLYPHS |= {rf"\{size}{side}": more for size, more in (("bigg", 0.4), ("Bigg", 0.5)) for side in ("l", "r", "")}
_MARKS = "bar vec hat tilde dot overline mathit mathrm mathcal mathbb mathbf mathsf mathtt operatorname limits"
_GLYPHS |= {rf"\{mark}": 0.0 for mark in _MARKS.split()}
_RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\in", r"\sim")
_SPACED = dict.fromkeys(_RELATIONS, (0.78, 0.56)) | dict.fromkeys(["+", "-", r"\times"], (0.78, 0.45))
_SPACED |= {r"\cdot": (0.28, 0.45), r"\mid": (0.28, 0.56), r"\land": (0.67, 0.45), r"\lor": (0.67, 0.45)}
_SPACED |= {r"\iff": (1.86, 1.12), r"\implies": (1.64, 1.12)}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")


@lru_cache(maxsize=4096)
def width(formula: str, style: int = DISPLAY) -> float:
    return _group(_TOKEN.findall(formula)[::-1], style)


def _group(tokens: list[str], style: int) -> float:
    """The widest row up to the closing brace. `tokens` is reversed, and is used up."""
    rows = [0.0]
    while tokens and tokens[-1] != "}":
        if tokens[-1] == "\\\\":
            tokens.pop()
            rows.append(0.0)
            continue
        large = tokens[-1] in (r"\sum", r"\prod")
        nucleus, scripts = _item(tokens, style), 0.0
        while tokens and tokens[-1] in ("_", "^", "'"):
            mark = tokens.pop()
            scripts = max(scripts, 0.28 if mark == "'" else 0.05 + _item(tokens, min(max(style + 1, SCRIPT), TINY)))
        rows[-1] += (max(nucleus, scripts) if large and style == DISPLAY else nucleus + scripts) + 0.34 * large
    del tokens[-1:]
    return max(rows)


def _item(tokens: list[str], style: int) -> float:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _group(tokens, style)
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        inner = min(style + 1, TINY)
        return 0.24 + max(_item(tokens, inner), _item(tokens, inner))
    if token in (r"\sum", r"\prod"):
        return 1.45 if style == DISPLAY else 1.06 * _SCALE[style]
    if token == r"\text":
        return 0.85 * _item(tokens, style) + 0.5
    if token in _SPACED:
        glyph, space = _SPACED[token]
        return glyph * _SCALE[style] + (space if style <= TEXT else 0.0)
    return _GLYPHS.get(token, 0.0 if token == r"\substack" else 0.64) * _SCALE[style]
