"""The definitions that a text needs under a preamble which is not its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from symvet.document.latex.allowed import ALLOWED
from symvet.read.latex.outline.gathering import Outline
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Macro, Macros
from symvet.read.latex.source.tokens import Token

_COMMAND = re.compile(r"\\[A-Za-z]+")
_DISPLAYS = [
    r"\begin",
    r"\end",
    r"\label",
    r"\tag",
    r"\nonumber",
    r"\notag",
    r"\qedhere",
    r"\eqref",
    r"\ref",
    r"\intertext",
    r"\hline",
    r"\symvetflag",
]


def written(tokens: Iterable[Token]) -> str:
    """The LaTeX of a macro's body."""
    text = ""
    for token in tokens:
        own = rf"\{token.kind}{{{token.text}}}" if token.kind in ("begin", "end") else token.text
        touches = own[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text)
        text += " " * bool(touches or (token.spaced and text)) + (own if token.kind != "directive" else "")
    return " ".join(text.split(" ")).replace("\n\n", r"\par ")


def used_macros(text: str, macros: Macros) -> dict[str, Macro]:
    """Those that `text` calls, and those that they call."""
    found: dict[str, Macro] = {}
    waiting = _COMMAND.findall(text)[::-1]
    while waiting:
        if (name := waiting.pop()) not in found and name in macros:
            found[name] = macros[name]
            waiting += _COMMAND.findall(written(macros[name].body or ()))
    return found


def defining(macros: Macros, overrides: Callable[[str], bool]) -> Iterator[str]:
    """A line for each macro that can be written out. It gives way to a command that exists, unless it `overrides`."""
    for name, macro in macros.items():
        body = written(macro.body or ())
        if macro.body is None or name in _COMMAND.findall(body) or name.startswith(r"\if"):
            continue
        default = "" if macro.default is None else f"[{{{written(macro.default)}}}]"
        if any(macro.delimiters):
            pattern = "".join(f"#{at}" * bool(at) + "".join(part) for at, part in enumerate(macro.delimiters))
            yield rf"\def{name}{pattern}{{{body}}}"
        else:
            command = rf"\providecommand{{{name}}}{{}}\renewcommand" if overrides(name) else r"\providecommand"
            yield f"{command}{{{name}}}" + f"[{macro.arity}]" * bool(macro.arity) + f"{default}{{{body}}}"


def theorems(outline: Outline) -> dict[str, str]:
    """The declaration of each theorem-like environment that the text uses, by its name."""
    found: dict[str, str] = {}
    for scope in outline.root.walk():
        if isinstance(scope, Scope) and scope.environment and scope.kind not in ("block", "proof"):
            name, style = scope.environment, outline.styles.get(scope.environment)
            title = style.title if style else symbols.SHORT_THEOREMS.get(name, name).rstrip("*").title()
            shared = f"[{style.counter}]" if style and style.counter != name and style.counter in found else ""
            found.setdefault(name, rf"\newtheorem{{{name}}}{shared}{{{title}}}")
    return found


def unknown_commands(outline: Outline, macros: Macros) -> list[str]:
    """Those in formulas that neither the paper nor amsmath and amssymb are known to define."""
    formulas = (item for item in outline.root.walk() if isinstance(item, Shown))
    found: dict[str, None] = {}
    for shown in formulas:
        used = used_macros(shown.text, shown.macros)
        text = shown.text + " ".join(written(macro.body or ()) for macro in used.values())
        found |= dict.fromkeys(name for name in _COMMAND.findall(text) if name not in used or not used[name].body)
    return [name for name in found if name not in ALLOWED and name not in _DISPLAYS and name not in macros]


def spellings(macros: Macros) -> dict[str, str]:
    """The macros for a named operator or a letter in some font."""
    bodies = {name: written(macro.body) for name, macro in macros.items() if macro.body and not macro.arity}
    found = {body: name for name, body in bodies.items() if re.fullmatch(r"\\(operatorname|math\w+)\{\w+\}", body)}
    if r"\operatorname{sgn}" in found:
        found.setdefault(r"\operatorname{sign}", found[r"\operatorname{sgn}"])
    return found


def probability_signs(tokens: Iterable[Token]) -> dict[str, str]:
    """What the paper has for the P and the bar of P(a|b), if it never writes those."""
    text = "".join(token.text for token in tokens if token.kind != "directive")
    letters = Counter(re.findall(r"(\\Pr|\\math(?:bb|sf|rm)\{P\}|P)(?:\\left|\\[Bb]igg?l?)?\(", text))
    found = {"P": letters.most_common(1)[0][0]} if letters and "P" not in letters else {}
    bars = set(re.findall(r"(?:Pr?|P\})\([^()|]{0,80}?(\||\\mid)", text))
    return found | ({"|": r" \mid "} if bars == {r"\mid"} else {})
