"""Sets the tokens of a formula as a row of atoms, keeping what shows on the page and nothing else."""

from __future__ import annotations

import itertools
import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symvet.read.latex.layout.atoms import APART, SPACED, TOUCHING, Atom, Atoms, has_sign, key, run_together
from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Stream
from symvet.read.latex.source.tokens import Token, spelt

DEEPEST = 40
DEEPEST_BRACKETS = 60
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", "0123456789ijkn", strict=True))
_MARKS = {"\u0304": r"\bar", "\u0305": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde"}
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): r"\le", (">", "="): r"\ge", (r"\not", "="): r"\ne"}
_PAIRS |= {(r"\not", "<"): r"\nless", (r"\not", ">"): r"\ngtr", (r"\not", r"\in"): r"\notin"}
_PAIRS |= {(r"\not", r"\le"): r"\nleq", (r"\not", r"\ge"): r"\ngeq", (r"\not", r"\equiv"): "?="}
_WIDTH = re.compile(r"-?\d*\.?\d+(mu|pt|em|ex|mm|cm|in)")
_ORDINARY = dict.fromkeys(string.ascii_letters, "letter") | dict.fromkeys(string.digits, "digit")
_ORDINARY |= dict.fromkeys("+-/,)[]&", "sign")
_TYPED_FOR = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}


def atomise(tokens: Sequence[Token], depth: int = 0) -> Atoms:
    return _Row(tokens, depth).read()


class _Row:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.stream = Stream(_composed(tokens))
        self.depth = depth
        self.atoms: list[Atom] = []
        self.gap = TOUCHING

    def read(self) -> Atoms:
        stream = self.stream
        while stream.pending:
            token = stream.pending.pop()
            self.gap = self.gap or (SPACED if token.spaced else TOUCHING)
            if self.depth > DEEPEST:
                return (self._atom("bad", f"this is nested more than {DEEPEST} deep", token),)
            if token.kind == "char" and (kind := _ORDINARY.get(token.text)):
                self._put(kind, token.text, token)
            else:
                self._token(token)
        for atom, depth in zip(self.atoms, _depths(self.atoms), strict=True) if self.atoms[DEEPEST_BRACKETS:] else ():
            if depth > DEEPEST_BRACKETS:
                cause = f"brackets are nested more than {DEEPEST_BRACKETS} deep: name some parts with `define`"
                return (replace(atom, kind="bad", text=cause, start=self.atoms[0].start, end=self.atoms[-1].end),)
        for at, atom in enumerate(self.atoms):
            if atom.sign in (r"\over", r"\choose"):
                parts = tuple(self.atoms[:at]), tuple(self.atoms[at + 1 :])
                start, end = self.atoms[0].start, self.atoms[-1].end
                text = r"\frac" if atom.text == r"\over" else r"\binom"
                return (replace(atom, kind="compound", text=text, parts=parts, start=start, end=end),)
        return tuple(self.atoms)

    def _atom(self, kind: str, text: str, token: Token, end: int = 0, parts: tuple[Atoms, ...] = ()) -> Atom:
        return Atom(kind, text, token.source, token.start, max(end, token.end), TOUCHING, parts)  # type: ignore[arg-type]

    def _put(self, kind: str, text: str, token: Token, end: int = 0, parts: tuple[Atoms, ...] = ()) -> None:
        end = end if end > token.end else token.end
        self.atoms.append(Atom(kind, text, token.source, token.start, end, self.gap, parts))  # type: ignore[arg-type]
        self.gap = TOUCHING

    def _add(self, *atoms: Atom) -> None:
        if atoms:
            first = atoms[0] if atoms[0].gap >= self.gap else atoms[0].but(gap=self.gap)
            self.atoms += (first, *atoms[1:])
            self.gap = TOUCHING

    def _bad(self, cause: str, token: Token) -> None:
        self._put("bad", cause, token)

    def _argument(self, command: Token) -> tuple[Atoms, int]:
        """The next argument, and where it ends."""
        written = self.stream.argument()
        if written is None:
            return (self._atom("bad", f"{command.text} lacks an argument, or its brace is never closed", command),), 0
        if written[0].kind != "{" and symbols.CANONICAL.get(written[0].text, written[0].text) in _TAKES_ARGUMENT:
            written += self.stream.argument() or []
        elif written[0].kind != "{" and symbols.CANONICAL.get(written[0].text, written[0].text) == r"\frac":
            written += (self.stream.argument() or []) + (self.stream.argument() or [])
        return atomise(written[1:-1] if written[0].kind == "{" else written, self.depth + 1), written[-1].end

    def _token(self, token: Token) -> None:
        text = symbols.CANONICAL.get(token.text, token.text)
        if token.kind == "{":
            self.stream.pending.append(token)
            if written := self.stream.argument():
                self._group(atomise(written[1:-1], self.depth + 1), token, written[-1].end)
            else:
                self._bad("unbalanced brace: this { is never closed", self.stream.pending.pop())
        elif token.kind == "}":
            self._bad("unbalanced brace: this } closes nothing", token)
        elif token.kind == "begin":
            self._environment(token)
        elif token.kind in ("end", "math"):
            self._bad(f"{token.text} cannot end here" if token.kind == "end" else f"{text} within a formula", token)
        elif text == "(" and self.stream.pending and self.stream.pending[-1].text == r"\#":
            self.stream.through((")",))  # a bookdown label
        elif token.kind == "directive" or text in symbols.SILENT:
            pass
        elif text in symbols.SPACES or text in symbols.GAPS:
            self.gap = APART if text in symbols.GAPS else max(self.gap, SPACED)
        elif text in ("_", "^", "'"):
            self._script(text, token)
            last = self.atoms[-1] if self.atoms else None
            if last and last.text in _TYPED_FOR and has_sign(last.sub or (), "=", r"\in"):
                self.atoms[-1] = replace(last, kind="sign", text=_TYPED_FOR[last.text])
        elif text.startswith("\\") and text not in symbols.LETTERS:
            self._command(text, token)
        elif text == "#" and self.stream.pending and self.stream.pending[-1].text.isdecimal():
            number = self.stream.pending.pop()
            self._put("hole", "#" + number.text, token, number.end)
        elif text.isalpha() or text in symbols.LETTERS:
            self._put("letter", text, token)
        else:
            self._sign(text, token)

    def _sign(self, text: str, token: Token) -> None:
        last = self.atoms[-1] if self.atoms and self.atoms[-1].plain else None
        if last and last.text == text == r"\bot":
            self.atoms[-1] = replace(last, text=r"\perp", end=token.end)
        elif last and (last.text, text) in _PAIRS:
            self.atoms[-1] = replace(last, text=_PAIRS[last.text, text], end=token.end)
        elif text == "." and [atom.text for atom in self.atoms[-2:]] == [".", "."]:
            self.atoms[-2:] = [replace(self.atoms[-2], text=r"\ldots", end=token.end)]
        else:
            self._put("digit" if text in "0123456789" else "sign", text, token)

    def _group(self, inner: Atoms, token: Token, end: int) -> None:
        """Braces do not show, so they group nothing, and a script after them must have one thing to go on."""
        scripted = bool(self.stream.pending) and self.stream.pending[-1].text in ("_", "^", "'")
        if len(inner) == 1 and scripted and inner[0].sup is not None:
            self._put("compound", "", token, end, (inner,))
        elif len(inner) == 1:
            self._add(inner[0].but(start=token.start, end=max(end, token.end)))
        elif scripted and inner and inner[-1].kind == "letter" and any(a.kind != "letter" for a in inner):
            self._bad("a script on braces shows on their last symbol only: write brackets", token)
        elif inner:
            self._add(inner[0].but(start=token.start), *inner[1:-1], inner[-1].but(end=end))

    def _script(self, mark: str, token: Token) -> None:
        script, end = ((self._atom("sign", "'", token),), token.end) if mark == "'" else self._argument(token)
        if not self.atoms:
            self._add(self._atom("sign", "'", token) if mark == "'" else self._atom("bad", f"{mark} on nothing", token))
            return
        base = self.atoms[-1]
        if base.is_sign("'") and mark == "'":
            self._add(*script)
            return
        # The script of a macro such as `#1^2` starts with the call, and so before its base.
        start = min(base.start, token.start) if token.source is base.source else base.start
        end = max(end, base.end)
        while mark != "_" and script and script[0].is_sign("'"):
            base, script = replace(base, primes=base.primes + 1), script[1:]
        if mark == "^" and all(atom.is_sign(r"\cdot") for atom in script):
            script = tuple(replace(atom, text="*") for atom in script)
        if script and (base.sub if mark == "_" else base.sup) is not None:
            base = self._atom("bad", f"two {'subscripts' if mark == '_' else 'superscripts'} on one symbol", token)
        else:
            own = {} if not script else {"sub": script} if mark == "_" else {"sup": script, "sup_start": token.start}
            base = base.but(start=start, end=end, **own)
        self.atoms[-1] = base
        self.gap = TOUCHING

    def _command(self, name: str, token: Token) -> None:
        stream = self.stream
        if name in symbols.SIZES or name in symbols.SIDED_BARS:
            self._delimiter(name, token)
        elif name in (r"\splitfrac", r"\splitdfrac"):
            self._add(*self._argument(token)[0], *self._argument(token)[0])
        elif name in symbols.STROKES:
            self._struck(token)
        elif name in (r"\frac", r"\binom", r"\cancelto"):
            above, (below, end) = self._argument(token)[0], self._argument(token)
            self._put("compound", name, token, end, (above, below))
        elif name == r"\sqrt":
            degree = stream.optional()
            inner, end = self._argument(token)
            self._put("compound", name, token, end, (inner, atomise(degree)) if degree else (inner,))
        elif name in symbols.ACCENTS:
            self._accent(name, token)
        elif name in symbols.FONT_SWITCHES:
            rest, stream.pending = stream.pending[::-1], []
            self._font(symbols.FONT_SWITCHES[name], atomise(rest, self.depth + 1), token, rest[-1].end if rest else 0)
        elif name in symbols.WORD_FONTS or name in symbols.SYMBOL_FONTS:
            stream.take("*")
            inner, end = self._argument(token)
            self._font(name, inner, token, end)
        elif name in symbols.TEXTS:
            self._text(token)
        elif name in symbols.KERNS:
            self._kern(token)
        elif name in symbols.BOXES:
            for _ in range(symbols.BOXES[name]):
                stream.optional()
                stream.argument()
            self._text(token)
        elif name in symbols.TRANSPARENT:
            inner, end = self._argument(token)
            self._group(inner, token, end)
        elif name in (r"\overset", r"\stackrel", r"\underset"):
            self._annotated(token)
        elif name in (r"\underbrace", r"\overbrace"):
            self._braced(token)
        elif name in symbols.SILENT_WITH_ARGUMENT or name in symbols.GAPS_WITH_ARGUMENT or name == r"\tag":
            stream.take("*")
            stream.optional()
            stream.argument()
            self.gap = APART if name in symbols.GAPS_WITH_ARGUMENT else self.gap
        elif name in symbols.INTERTEXTS or name in symbols.REFERENCES:
            written = stream.argument() or [token]
            if name in symbols.REFERENCES:
                self._put("text", "(by reference)", token, written[-1].end)
            else:
                self._add(self._atom("sign", "\\\\", token), self._atom("sign", r"\intertext", token))
        elif name == "\\\\":
            stream.take("*")
            following = "".join(token.text for token in stream.pending[:-16:-1])
            if re.match(r"\[-?[\d.]*(pt|em|ex|mm|cm|in|\\[a-z]+)\]", following):
                stream.optional()
            self._put("sign", name, token)
        elif name[1:] in symbols.FUNCTIONS or name[1:] in symbols.NAMED_OPERATORS or name == r"\Pr":
            self._put("letter", name[1:], token)
        elif name.endswith(" "):
            self._in_doubt(name.strip(), token)
        else:
            self._sign(name, token)

    def _kern(self, token: Token) -> None:
        """A space whose width follows with no braces. It may be wide enough to set formulas apart."""
        pending = self.stream.pending
        width = _WIDTH.match("".join(following.text for following in pending[:-12:-1]))
        if not width:
            self._bad(f"the width after {token.text} is not clear", token)
            return
        length = 0
        while length < width.end():
            length += len(pending.pop().text)
        if width[0][0] != "-":
            self.gap = max(self.gap, SPACED if width[1] == "mu" else APART)

    def _in_doubt(self, name: str, token: Token) -> None:
        """A macro whose meaning is in doubt, with the braces after it, which it may take as its arguments."""
        parts: list[Atoms] = []
        end = token.end
        while self.stream.pending and self.stream.pending[-1].kind == "{" and len(parts) < 9:
            part, end = self._argument(token)
            parts.append(part)
        self._put("doubt", name, token, end, tuple(parts))

    def _struck(self, token: Token) -> None:
        """A factor that is struck out is still there. A number may be replaced by one beside it, and a sign denied."""
        inner, end = self._argument(token)
        if len(inner) == 1 and inner[0].kind == "sign":
            self._add(replace(inner[0], text=r"\ne" if inner[0].text == "=" else "?=", start=token.start, end=end))
        elif all(atom.kind == "digit" for atom in inner) or any(t.text in "_^" for t in self.stream.pending[-1:]):
            self._put("compound", r"\cancel", token, end, (inner,))
        else:
            self._group(inner, token, end)

    def _delimiter(self, name: str, token: Token) -> None:
        if name in symbols.SIDED_BARS:
            self._add(replace(self._atom("sign", r"\|" if "V" in name else "|", token), side=symbols.SIDED_BARS[name]))
        elif self.stream.pending and not self.stream.take("."):
            for atom in atomise([self.stream.pending.pop()]):
                text, side = (
                    {"<": r"\langle", ">": r"\rangle"}.get(atom.text, atom.text),
                    atom.side or symbols.SIZES[name],
                )
                self._add(atom.but(text=text, start=token.start, side=side))

    def _accent(self, name: str, token: Token) -> None:
        inner, end = self._argument(token)
        atom = self._atom("compound", name, token, end, (inner,))
        if len(inner) == 1 and inner[0].sup is None:
            nucleus = replace(inner[0], sub=None, primes=0)
            atom = replace(atom, parts=((nucleus,),), sub=inner[0].sub, primes=inner[0].primes)
        self._add(atom)

    def _font(self, font: str, inner: Atoms, token: Token, end: int) -> None:
        """Letters that touch in an upright or italic font are one word."""
        merged: list[Atom] = []
        for atom in inner:
            last = merged[-1] if merged else None
            if font == r"\mathcal" and last and last.plain and last.text.startswith(font) and atom.text.isalpha():
                merged[-1] = replace(atom, text=f"{last.text[:-1]}{atom.text}}}", start=last.start, gap=last.gap)
            elif atom.kind == "letter" and font in symbols.SYMBOL_FONTS:
                merged.append(replace(atom, text=f"{font}{{{atom.text}}}"))
            elif last and last.kind == "letter" and last.plain and (last.text + atom.text).isalnum():
                joined = atom.gap == TOUCHING
                text = last.text + " " * (not joined) + atom.text
                merged[-1] = replace(atom, kind="letter" if joined else "text", text=text, start=last.start)
            elif last and last.kind == "text" and last.plain and atom.text.isalnum():
                merged[-1] = replace(last, text=last.text + " " * bool(atom.gap) + atom.text, end=atom.end)
            elif font in symbols.SYMBOL_FONTS and atom.kind == "digit" and font != r"\mathbf":
                merged.append(replace(atom, kind="letter", text=f"{font}{{{atom.text}}}"))
            else:
                merged.append(atom)
        for at, atom in enumerate(merged):
            if atom.kind == "letter" and len(atom.text) == 1 and font in (r"\mathsf", r"\mathtt"):
                merged[at] = atom.but(text=f"{font}{{{atom.text}}}")
            elif atom.kind == "letter" and font not in (r"\mathit", r"\mathnormal", *symbols.SYMBOL_FONTS):
                merged[at] = atom.but(upright=True)
            elif atom.text in symbols.ACCENTS and font in symbols.SYMBOL_FONTS and len(atom.parts[0]) == 1:
                merged[at] = replace(
                    atom, parts=((replace(atom.parts[0][0], text=f"{font}{{{key(atom.parts[0])}}}"),),)
                )
        if merged and merged[0].text in _SPACED_OPERATORS:
            merged[0] = replace(merged[0], kind="letter", text=merged[0].text.replace(" ", ""), upright=True)
        self._group(tuple(merged), token, end)

    def _text(self, token: Token) -> None:
        """Words, with any formulas between them. One word with no space around it is like an upright word."""
        written = self.stream.argument() or [token]
        pieces: list[list[Token]] = [[]]
        for inner in written:
            if inner.kind == "math":
                pieces.append([])
            else:
                pieces[-1].append(inner._replace(spaced=True) if inner.text in symbols.SPACES else inner)
        for at, piece in enumerate(pieces):
            words = spelt(piece) + " by reference" * any(inner.text in symbols.REFERENCES for inner in piece)
            if not words and not at % 2:
                words = " ".join(t.text[1:] for t in piece if t.kind in ("macro", "builtin") and _is_printed(t.text))
            if at % 2:
                self._add(*atomise(piece, self.depth + 1))
            elif len(pieces) == 1 and re.fullmatch(r"[\d.,;]+", words):
                self._add(*atomise([inner for inner in piece if inner.kind == "char"]))
            elif [t.text for t in piece if t.kind in ("macro", "char") and t.text not in symbols.SPACES] == [r"\%"]:
                self._put("sign", r"\%", token, written[-1].end)
            elif words in _SPACED_OPERATORS:
                self._add(replace(self._atom("letter", words.replace(" ", ""), token, written[-1].end), upright=True))
            elif words:
                padded = any(inner.spaced for inner in piece[1:]) or len(pieces) > 1
                kind = "letter" if words.isalnum() and not padded else "text"
                words = (
                    rf"\mathbf{{{words}}}" if token.text == r"\textbf" and kind == "letter" and not words[1:] else words
                )
                self._add(replace(self._atom(kind, words, token, written[-1].end), upright=True))
            elif any(inner.spaced for inner in piece[1:]):
                self.gap = max(self.gap, SPACED)

    def _annotated(self, token: Token) -> None:
        """A relation with a note on it, which may change what it says."""
        note, (inner, end) = self._argument(token)[0], self._argument(token)
        if inner and all(
            atom.text in symbols.BINDERS or atom.is_sign(r"\sum", r"\prod") or atom.upright for atom in inner
        ):
            script = {"sub" if token.text == r"\underset" else "sup": note}
            self._add(*inner[:-1], replace(inner[-1], end=end, **script))  # type: ignore[arg-type]
            return
        if len(inner) != 1 or inner[0].kind != "sign":
            self._put("compound", token.text, token, end, (note, inner))
            return
        said, text = re.sub(r"[ .]", "", run_together(note)).lower(), inner[0].text
        if any(atom.source.text[atom.start : atom.end].strip("{}") in ("*", r"\ast") for atom in note):
            said = "*"  # a mark, though a star is otherwise read as a dot
        if text == "=" and said in ("def", "df", "definition", r"\delta", r"\triangle"):
            text = ":="
        elif text == "=" and said in ("sign", "sgn"):
            text = "sign="
        elif said in ("d", "p", "as", "ae", "law", "?", "!", "set", "c", "+", "+c", r"\mathcal{d}", r"\cdot"):
            text = "?="
        self._put("sign", text, token, end)

    def _braced(self, token: Token) -> None:
        (inner, end), label = self._argument(token), ()
        while self.stream.pending and self.stream.pending[-1].text in ("_", "^"):
            label, end = self._argument(self.stream.pending.pop())  # type: ignore[assignment]
        if self._is_factor() and has_sign(_unbracketed(inner)[1:], "+", "-"):
            self._bad("a brace over a sum may or may not stand for brackets: write them, or move the brace", token)
            return
        if inner and label:
            inner = (replace(inner[0], names=(*inner[0].names, (label, inner))), *inner[1:])
        self._group(inner, token, end)

    def _is_factor(self) -> bool:
        """Whether what was just read is multiplied or subtracted."""
        before = self.atoms[-1] if self.atoms and self.gap != APART else None
        after = self.stream.pending[-1].text if self.stream.pending else ""
        multiplied = before and (
            before.kind in ("letter", "digit", "compound") or before.is_sign("-", ")", *symbols.JOINTS)
        )
        return bool(multiplied) or (len(after) == 1 and after.isalnum()) or after in ("(", r"\frac", *symbols.JOINTS)

    def _environment(self, token: Token) -> None:
        pending, name, depth = self.stream.pending, token.text.rstrip("*"), 1
        for at in range(len(pending) - 1, -1, -1):
            depth += (pending[at].kind == "begin") - (pending[at].kind == "end")
            if depth == 0:
                break
        if depth or pending[at].text != token.text:
            self._bad(rf"\begin{{{token.text}}} is never ended", token)
            return
        inner, end = Stream(pending[:at:-1]), pending[at].end
        del pending[at:]
        if "".join(token.text for token in inner.pending[:-4:-1]) in ("[t]", "[b]", "[c]") or name == "empheq":
            inner.optional()
        if name in symbols.DISPLAYS_WITH_COLUMNS:
            inner.argument()
        atoms = atomise(inner.pending[::-1], self.depth + 1)
        is_open = name == "array" or (name == "aligned" and [t.text for t in pending[-2:]] == [".", r"\right"])
        if is_open and self.atoms and self.atoms[-1].is_sign(r"\{"):
            self._add(replace(self.atoms.pop(), kind="compound", text="cases", end=end, parts=(atoms,)))
        elif name in ("cases", "dcases"):
            self._put("compound", "cases", token, end, (atoms,))
        elif name in symbols.ROWS and not (name == "array" and self.atoms and self.atoms[-1].text in ("(", "[", "|")):
            self._add(*atoms)
        elif name in symbols.MATRICES:
            self._put("compound", rf"\{name}" if name[0] in "vV" else r"\matrix", token, end, (atoms,))
        else:
            self._bad(f"a {name} environment is not read within a formula", token)


def _is_printed(command: str) -> bool:
    quiet = (symbols.SILENT, symbols.SILENT_WITH_ARGUMENT, symbols.SPACES, symbols.GAPS, symbols.GAPS_WITH_ARGUMENT)
    return command[1:].strip().isalpha() and not any(command in names for names in (*quiet, symbols.TEXTS))


def _depths(atoms: Sequence[Atom]) -> Iterator[int]:
    return itertools.accumulate((atom.text in symbols.BRACKETS) - (atom.text in symbols.CLOSERS) for atom in atoms)


def _unbracketed(atoms: Atoms) -> list[Atom]:
    depths = _depths(atoms)
    return [atom for at, (atom, depth) in enumerate(zip(atoms, depths, strict=True)) if depth == 0 or at == 0]


_SPACED_OPERATORS = ("arg max", "arg min", "lim sup", "lim inf", "ess sup")
_TAKES_ARGUMENT = symbols.WORD_FONTS | symbols.SYMBOL_FONTS | symbols.TEXTS | symbols.ACCENTS


def _composed(tokens: Sequence[Token]) -> Sequence[Token]:
    """`tokens`, with Unicode scripts, accents and fractions written as TeX."""
    if "".join([token.text for token in tokens]).isascii():
        return tokens
    found: list[Token] = []
    script = ""
    for token in tokens:
        text, last_script, script = token.text, script, ""
        if token.kind != "char" or text.isascii() or text in symbols.CANONICAL or text[1:]:
            found.append(token)
        elif text in _RAISED or text in _LOWERED:
            script = "^" if text in _RAISED else "_"
            if script == last_script:
                found.pop()
            else:
                found += (token._replace(text=script), token._replace(kind="{", text="{"))
            found += (token._replace(text=(_RAISED | _LOWERED)[text]), token._replace(kind="}", text="}"))
        elif text in _MARKS and found:
            base = found.pop()._replace(end=token.end)
            found += (base._replace(kind="macro", text=_MARKS[text]), base)
        else:
            letters = unicodedata.normalize("NFKD", text)
            if len(letters) == 2 and letters[1] in _MARKS:
                found += (token._replace(kind="macro", text=_MARKS[letters[1]]), token._replace(text=letters[0]))
            elif len(letters) == 3 and letters[1] == "⁄":
                found += (token._replace(kind="macro", text=r"\frac"), *(token._replace(text=n) for n in letters[::2]))
            elif unicodedata.name(text, "").startswith("MATHEMATICAL BOLD") and "SCRIPT" not in unicodedata.name(text):
                found += (token._replace(kind="macro", text=r"\mathbf"), token._replace(text=letters))
            else:
                italic = unicodedata.name(text, "").startswith(("MATHEMATICAL ITALIC", "PLANCK", "FULLWIDTH"))
                found.append(token._replace(text=letters if italic else "P" if text == "ℙ" else text))
    return found
