"""Commands of well-known packages that choose what is printed: toggles, booleans and tracked changes.

Each is put as the plain TeX that does the same. A toggle or boolean is a switch, as `\\newif` makes one.
"""

from __future__ import annotations

from symvet.read.latex.source.conditionals import CONSTANTS
from symvet.read.latex.source.macros import Macros, Stream
from symvet.read.latex.source.tokens import Token, spelt

_NEW = (r"\newtoggle", r"\newbool", r"\newboolean")
_PROVIDE = (r"\providetoggle", r"\providebool", r"\provideboolean")
_SET = (r"\settoggle", r"\setbool", r"\setboolean")
_SET_TO = {rf"\{kind}{value}": value for kind in ("toggle", "bool") for value in ("true", "false")}
_TESTS = {r"\iftoggle": True, r"\ifbool": True, r"\nottoggle": False, r"\notbool": False, r"\ifthenelse": True}
_STRUCK = (r"\sout", r"\xout", r"\st", r"\deleted")
COMMANDS = frozenset((*_NEW, *_PROVIDE, *_SET, *_SET_TO, *_TESTS, *_STRUCK, r"\replaced"))


def rewritten(command: Token, stream: Stream, macros: Macros, in_formula: bool) -> bool:
    """Takes the arguments of one of `COMMANDS`, and puts back what it stands for. False if that is not settled."""
    before = stream.pending[:]
    if (tokens := _meaning(command, stream, macros, in_formula)) is None:
        stream.pending[:] = before
        return False
    stream.pending += reversed(tokens)
    return True


def _meaning(command: Token, stream: Stream, macros: Macros, in_formula: bool) -> list[Token] | None:
    name = command.text
    if name in _STRUCK or name == r"\replaced":
        stream.optional()
        if in_formula or not stream.next_is("{"):
            return None
        kept = stream.content() if name == r"\replaced" else []
        return None if stream.argument() is None else kept
    said = stream.content()
    if name == r"\ifthenelse":
        if [token.text for token in (*said[:2], *said[-1:])] != [r"\boolean", "{", "}"]:
            return None
        said = said[2:-1]
    stem = ("@" if "toggle" in name else "") + spelt(said).strip()
    switch = macros.get(rf"\if{stem}")

    def call(text: str) -> Token:
        return command._replace(kind="macro", text=text)

    if name in _NEW or name in _PROVIDE:
        return [] if switch and name in _PROVIDE else [call(r"\newif"), call(rf"\if{stem}")]
    if name in _SET or name in _SET_TO:
        value = _SET_TO.get(name) or spelt(stream.content()).strip().lower()
        return [call(rf"\{stem}{value}")] if rf"\{stem}{value}" in macros else None
    if switch is None or not switch.body or (holds := CONSTANTS.get(switch.body[0].text)) is None:
        return None
    first, second = stream.content(), stream.content()
    return first if holds == _TESTS[name] else second
