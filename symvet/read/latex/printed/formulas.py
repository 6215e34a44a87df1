"""A formula's tokens as rows of standard LaTeX, which say what the author's do. Colour and spacing may be lost."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from symvet.document.manuscript import Symbol, Symbols
from symvet.read.latex.outline.numbering import REFERRING
from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Stream
from symvet.read.latex.source.tokens import Token, spelt

_DEEPEST = 80
_KEPT = frozenset((r"\displaystyle", r"\textstyle", r"\scriptstyle", r"\limits", r"\!", r"\hline"))
_DROPPED = (symbols.SILENT - _KEPT) | {r"\centering", r"\noindent", r"\toprule", r"\midrule", r"\bottomrule", r"\par"}
_LOST_ARGUMENTS = dict.fromkeys(symbols.SILENT_WITH_ARGUMENT | {r"\hspace", r"\mspace", r"\cline", r"\raisebox"}, 1)
_LOST_ARGUMENTS |= {r"\colorbox": 1, r"\scalebox": 1, r"\resizebox": 2, r"\multicolumn": 2, r"\setlength": 2}
_GROUPS = symbols.TRANSPARENT - {r"\boxed", r"\substack", r"\mathrel", r"\mathbin"}
_FONTS = {r"\textbf": r"\textbf", r"\textit": r"\textit", r"\emph": r"\textit", r"\texttt": r"\texttt"}
_SPELLINGS = {
    r"\hfill": r"\quad",
    r"\mleft": r"\left",
    r"\mright": r"\right",
    r"\cr": "\\\\",
    r"\widebar": r"\overline",
}
_SPELLINGS |= {r"\eqno": r"\qquad", r"\leqno": r"\qquad", r"\pmb": r"\bm", r"\Bbb": r"\mathbb", r"\newline": "\\\\"}
_ENVIRONMENTS = {"dcases": "cases", "numcases": "cases", "psmallmatrix": "pmatrix", "bsmallmatrix": "bmatrix"}
_ENVIRONMENTS |= {"tabular": "array"} | dict.fromkeys(symbols.ROWS - {"array", "subarray"}, "aligned")
_TYPED_LABEL = re.compile(r"\(\\#([\w:/-]+)\)")


@dataclass
class Row:
    """`words` are those of an `\\intertext` before it."""

    tokens: list[Token] = field(default_factory=list)
    tag: str = ""
    labels: list[str] = field(default_factory=list)
    words: list[Token] = field(default_factory=list)


def rows_of(inside: Sequence[Token]) -> list[Row]:
    """The rows of a display, and of the environments that only align it."""
    stream, rows = Stream(_without_typed_labels(inside)), [Row()]
    opened: list[bool] = []  # whether each open group or environment is kept
    while stream.pending:
        token, row = stream.pending.pop(), rows[-1]
        is_outer = not any(opened)
        if token.text == r"\tag":
            stream.take("*")
            row.tag = "".join(_in_a_tag(inner) for inner in stream.content()).strip()
        elif token.text == r"\label":
            row.labels.append(spelt(stream.content()))
        elif token.text in symbols.INTERTEXTS and is_outer:
            row.words += stream.content()
        elif token.text in ("\\\\", r"\cr") and is_outer:
            _skip_length(stream)
            rows.append(Row())
        elif token.kind == "begin" and is_outer and _only_aligns(token, row, stream):
            _skip_columns(token, stream)
            opened.append(False)
        elif token.kind in ("}", "end") or token.text == r"\right":
            row.tokens += [token] * (opened.pop() if opened else True)
        elif token.kind != "directive":
            opened += [True] * (token.kind in ("{", "begin") or token.text == r"\left")
            row.tokens.append(token)
    kept: list[Row] = []
    for row in rows:
        if row.words or any(token.text not in _DROPPED and token.text != "&" for token in row.tokens) or not kept:
            kept.append(row)
        else:
            kept[-1].tag, kept[-1].labels = kept[-1].tag or row.tag, kept[-1].labels + row.labels
    return kept


def _without_typed_labels(inside: Sequence[Token]) -> Iterator[Token]:
    """Bookdown's `(\\#eq:name)` becomes a `\\label`."""
    at = 0
    while at < len(inside):
        token = inside[at]
        found = _TYPED_LABEL.match(token.source.text, token.start) if token.is_char("(") else None
        if found:
            yield from (token._replace(kind="macro", text=r"\label"), token._replace(text=found[1]))
            while at + 1 < len(inside) and token.start < inside[at + 1].start < found.end():
                at += 1
        else:
            yield token
        at += 1


def _in_a_tag(token: Token) -> str:
    signs = {r"\ast": "∗", r"\star": "⋆", r"\dagger": "†", r"\ddagger": "‡", r"\prime": "′", "'": "′", "^": "", "_": ""}
    return " " * token.spaced + signs.get(token.text, token.text * (token.kind == "char"))


def _only_aligns(opening: Token, row: Row, stream: Stream) -> bool:
    """Whether the rows of an environment are those of the display: nothing that is printed stands beside it."""
    name = opening.text.rstrip("*")
    if name not in symbols.ROWS or name == "subarray" or any(token.text not in _DROPPED for token in row.tokens):
        return False
    depth, after = 1, Stream(stream.pending[::-1])
    while after.pending and depth:
        kind = after.pending.pop().kind
        depth += (kind == "begin") - (kind == "end")
    while after.pending:
        if (token := after.pending.pop()).text in (r"\label", r"\tag"):
            after.take("*")
            after.argument()
        elif token.kind not in ("end", "directive") and token.text not in (*_DROPPED, *symbols.SPACES, ".", ","):
            return token.text == "\\\\"
    return True


def _skip_length(stream: Stream) -> None:
    stream.take("*")
    if re.match(r"\[-?[\d.]+(\w\w|\\\w+)\]", "".join(token.text for token in stream.pending[:-12:-1])):
        stream.optional()


def _skip_columns(opening: Token, stream: Stream) -> str:
    """Takes what follows the start of an environment, and gives the letters of its columns."""
    if "".join(token.text for token in stream.pending[:-4:-1]) in ("[t]", "[b]", "[c]"):
        stream.optional()
    if opening.text.rstrip("*") not in (*symbols.DISPLAYS_WITH_COLUMNS, "tabular"):
        return ""
    written = re.sub(r"[@!<>]\{[^}]*\}", "", "".join(token.text for token in stream.content()))
    return "".join(re.findall(r"[lcr|]", re.sub(r"p\{[^}]*\}", "l", written))) or "c"


def standard(tokens: Sequence[Token], refer: Callable[[str, str], str], depth: int = 0) -> Symbols:
    """`refer` gives the words that a command such as `\\eqref` prints for a label."""
    stream = Stream(tokens)
    found: list[Symbol] = []

    def put(*texts: str) -> None:
        found.extend(Symbol(text, token.start) for text in texts)

    def put_argument() -> None:
        put("{")
        found.extend(standard(stream.content(), refer, depth + 1))
        put("}")

    while stream.pending:
        token = stream.pending.pop()
        name = token.text.strip() if token.kind == "builtin" and len(token.text) > 2 else token.text
        if token.kind in ("directive", "undecided", "par", "math", "fault") or name in _DROPPED:
            continue
        if token.kind == "verbatim":
            put(rf"\texttt{{{_escaped(name)}}}")
        elif token.kind in ("begin", "end"):
            environment = _ENVIRONMENTS.get(name.rstrip("*"), name.rstrip("*"))
            columns = _skip_columns(token, stream) if token.kind == "begin" else ""
            put(rf"\{token.kind}{{{environment}}}" + f"{{{columns}}}" * bool(columns and "array" in environment))
        elif depth > _DEEPEST:
            put(name)
        elif name in (*symbols.TEXTS, *symbols.INTERTEXTS, r"\fbox"):
            found += _text(stream.content(), _FONTS.get(name, r"\text"), refer, depth + 1)
        elif name in (*REFERRING, *symbols.REFERENCES):
            put(rf"\text{{{_escaped(refer(name, spelt(stream.content())))}}}")
        elif name in _LOST_ARGUMENTS or name == r"\tag":
            stream.take("*")
            stream.optional()
            for _ in range(_LOST_ARGUMENTS.get(name, 1)):
                stream.argument()
            put(*[r"\;"] * name.endswith("space"))
        elif name in symbols.KERNS:
            while stream.pending and re.fullmatch(r"[-\d.]", stream.pending[-1].text):
                stream.pending.pop()
            del stream.pending[-2:]
        elif name in (r"\nicefrac", r"\sfrac"):
            put("{}", "^")
            put_argument()
            put("/", "_")
            put_argument()
        elif name == r"\operatorname":
            star, word = "*" * stream.take("*"), stream.content()
            is_plain = all(inner.kind == "char" or inner.text in symbols.SPACES for inner in word)
            put(f"{name}{star}{{{''.join(inner.text for inner in word)}}}" if is_plain else "{")
            found += () if is_plain else (*standard(word, refer, depth + 1), Symbol("}", token.start))
        elif name in _GROUPS:
            stream.optional()
        elif name == r"\limits" and found and found[-1].text == "}":
            continue
        elif name in symbols.SIZES and symbols.SIZES[name] != name[1:] and name[1] != "m" and stream.next_is("."):
            stream.pending.pop()
        elif name == "\\\\":
            _skip_length(stream)
            put(name)
        else:
            put(_SPELLINGS.get(name, name))
    return tuple(found)


def _text(tokens: Sequence[Token], font: str, refer: Callable[[str, str], str], depth: int) -> Iterator[Symbol]:
    """Words in a formula. A formula within them is taken out of the words."""
    stream, words = Stream(tokens), ""
    start = tokens[0].start if tokens else 0
    yield Symbol("{", start)
    while stream.pending:
        token = stream.pending.pop()
        words += " " * (token.spaced and not words.endswith(" "))
        if token.kind == "math" or token.text == r"\ensuremath":
            inner = [] if token.kind == "math" else stream.content()
            while token.kind == "math" and stream.pending and (following := stream.pending.pop()).kind != "math":
                inner.append(following)
            yield from [Symbol(f"{font}{{{words}}}", start)] * bool(words)
            yield from (Symbol("{", token.start), *standard(inner, refer, depth), Symbol("}", token.start))
            words = ""
        elif token.text in (*REFERRING, *symbols.REFERENCES):
            words += _escaped(refer(token.text, spelt(stream.content())))
        elif token.text in symbols.SILENT_WITH_ARGUMENT:
            stream.argument()
        elif token.kind == "char" or re.fullmatch(r"\\[#$%&_{}]", token.text):
            words += " " if token.text == "~" else _escaped(token.text[-1:] if token.kind == "macro" else token.text)
        elif token.text in symbols.SPACES | symbols.GAPS:
            words += " "
        elif token.kind == "builtin" or token.text in symbols.LETTERS:
            words += _escaped(token.text.strip("\\"))
    if tokens and tokens[-1].source.text[tokens[-1].end : tokens[-1].end + 1].isspace() and not tokens[-1].depth:
        words += " "
    yield from [Symbol(f"{font}{{{words}}}", start)] * bool(words)
    yield Symbol("}", start)


def _escaped(words: str) -> str:
    return re.sub(r"[#$%&_{}]", r"\\\g<0>", words.replace("\\", "∖").replace("^", "ˆ"))
