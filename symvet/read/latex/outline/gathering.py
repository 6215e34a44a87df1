"""Goes through a paper's tokens, and gathers its formulas and directives into the scopes that hold them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symvet.document.errors import InputError, Place
from symvet.read.latex.layout import remarks, shapes
from symvet.read.latex.layout.atoms import Atom
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.outline import marks, numbering
from symvet.read.latex.outline.drafts import Drafts
from symvet.read.latex.outline.extents import formula_from
from symvet.read.latex.outline.scopes import Directive, Fault, Kind, Scope, Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.macros import Macro, Macros, Stream
from symvet.read.latex.source.tokens import HIDDEN, PARAGRAPH, Token, first_fault, never_ended, spelt

DEEPEST = 64
EMBEDDED = "model "
"""The start of a directive that is a line of a model file."""
SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_CITING = (r"\cite", r"\citep", r"\citet", r"\index")
_NOT_SAID = (r"\sout", r"\xout", r"\deleted", r"\DIFdel", r"\todo")
_PROOF_HEADING = re.compile(r"\b(?:[Pp]roof of|(?:to|now) prove)\b(?P<target>(?:[^.]|\.\d)*)\.?\s*$")
_KINDS: list[tuple[Kind, frozenset[str]]] = [
    ("proof", frozenset({"proof", "pf", "ieeeproof"})),
    ("stipulation", symbols.STIPULATIONS),
    ("aside", symbols.ASIDES),
    ("theorem", symbols.THEOREMS),
]


@dataclass(frozen=True)
class TheoremStyle:
    title: str
    counter: str = ""


class Outline:
    def __init__(self, tokens: Sequence[Token], expander: Expander, file: str, drafts: Drafts | None = None) -> None:
        self.root = Scope("aside", "", Place(file))
        self.tokens, self.expander = tokens, expander
        self.title = ""
        self._atomise = drafts.atomise if drafts else atomise
        self._token: Token | None = None
        self.faults: list[Fault] = []
        self._stream = Stream(tokens)
        self._in_force: Mapping[Token, Macros] = expander.in_force
        self._macros = expander.macros
        self._open = [self.root]
        self._marked: Scope | None = None
        self._is_brief = False
        self._damaged: dict[Scope, Token] = {}
        self._prose: list[str] = []
        self._cites: list[str] = []
        self._latest: Shown | None = None
        self._section = self._last_stated = ""
        self.styles: dict[str, TheoremStyle] = {}
        self._counters = numbering.Counters()
        self._hidden = self._too_deep = 0
        self._in_preamble = any(token[:2] == ("begin", "document") for token in tokens)
        while self._stream.pending:
            self._token = self._stream.pending.pop()
            self._take(self._token)
        self._token = tokens[-1]._replace(kind="fault", start=tokens[-1].end) if tokens else None
        self._leave(1, "")
        self._spoken()
        displays = [item for item in self.root.walk() if isinstance(item, Shown) and item.is_display]
        told = {(atom.text, atom.place) for shown in displays if shown.has_relation for atom in shown.atoms[:1]}
        faults = {(fault.cause, fault.place): fault for fault in self.faults}
        self.faults = [fault for key, fault in faults.items() if key not in told]

    def _report(self, token: Token) -> None:
        self.faults.append(Fault(token.text, token.place, token.source.text[token.start : token.end]))

    def _fault(self, token: Token) -> None:
        """A statement with a fault in it may have lost a hypothesis, so none of it is read."""
        self._report(token)
        if (holder := self._holder()).kind == "theorem":
            self._damaged[holder] = token

    def _holder(self) -> Scope:
        return next(scope for scope in reversed(self._open) if scope.kind != "block")

    def _take(self, token: Token) -> None:
        if token.kind == "char" and not (self._in_preamble or self._hidden):
            self._prose.append(" " * token.spaced + token.text.replace("~", " "))
            if self._marked and marks.END_OF_PROOF.search(token.text):
                self._end_proof()
        elif token.kind == "directive":
            self._directive(token)
        elif token.kind == "fault":
            self._fault(token)
            is_float = any(scope.environment.startswith(("table", "figure")) for scope in self._open)
            if not (is_float or self._in_preamble or self._hidden or token.text.startswith("unbalanced")):
                self._counters.lose_count()
        elif token.kind == "macro":
            self._command(token)
        elif token.kind in ("begin", "end") and token.text == HIDDEN:
            self._hidden += 1 if token.kind == "begin" else -1
        elif token.kind in ("begin", "end") and token.text == "document":
            self._in_preamble = False
            self._prose.append(PARAGRAPH)
        elif self._in_preamble or self._hidden:
            pass
        elif token.kind == "par":
            self._paragraph()
        elif token.kind in ("heading", "mark"):
            self._heading(token)
        elif token.kind == "math":
            self._formula(token)
        elif token.kind == "begin":
            self._begin(token)
        elif token.kind == "end":
            self._end(token)
        elif token.kind == "builtin" and self._macros.get(token.text.strip(), Macro(None)).displays:
            self._stream.optional()
            fault = token.fault(f"the macro {token.text}sets a display, but is too intricate to expand: write it out")
            self._show(token, [fault], (self._stream.argument() or [token])[-1], is_display=True)
        elif token.spaced:
            self._prose.append(" ")

    def _paragraph(self) -> None:
        """A marked statement that no proof follows ends at a paragraph that is not plainly more of it."""
        words = "".join(following.text for following in self._stream.pending[-1:] if following.kind == "char")
        if words[:1].isupper():
            self._cites = []
            marked = self._marked
            if marked and marked.items and self._is_brief and not marks.SEQUEL.match(words):
                self._end_marked()
        self._prose.append(PARAGRAPH)

    def _command(self, token: Token) -> None:
        stream, name = self._stream, token.text
        if name == r"\newtheorem":
            starred, environment = stream.take("*"), spelt(stream.content())
            shared, title, within = spelt(stream.optional() or []), spelt(stream.content()), stream.optional()
            counter = self.styles[shared].counter if shared in self.styles else shared or environment
            self.styles[environment] = TheoremStyle(title, "" if starred else counter)
            self._counters.within |= {environment: spelt(within)} if within else {}
        elif self._hidden and name != r"\numberwithin":
            return
        elif name in numbering.COMMANDS:
            self._counters.obey(name, stream)
        elif name in (*SECTIONS, r"\title"):
            starred = stream.take("*")
            stream.optional()
            title = spelt(stream.content())
            if name == r"\title":
                self.title = title
            elif not self._in_preamble:
                self._start_section(title)
                if not starred:
                    self._counters.step(name[1:])
        elif name == r"\label":
            self._open[-1].labels.append(spelt(stream.content()))
        elif name in numbering.REFERRING:
            stream.take("*")
            self._cites += (label.strip() for label in spelt(stream.content()).split(","))
        elif name in _NOT_SAID:
            stream.optional()
            stream.argument()
        elif name in _CITING:
            stream.argument()
        elif name == r"\item":
            self._prose.append(f" {symbols.ITEM}")
        elif name in marks.END_SIGNS:
            self._end_proof()
        elif name == r"\ensuremath" and not self._in_preamble and (written := stream.argument()):
            self._show(token, [inner for inner in written if inner.kind != "par"], written[-1], is_display=False)
        self._prose.append(" ")

    def _start_section(self, title: str) -> None:
        self._end_marked()
        self._section, self._cites = title, []
        self._prose.append(". " + PARAGRAPH)

    def _heading(self, token: Token) -> None:
        """A heading or a bold word may start a theorem or a proof. A mark with no text only ends one."""
        mark = marks.mark_of(token.text)
        if token.kind == "heading" and not mark:
            if not any(scope.environment and scope.kind != "block" for scope in self._open):
                self._start_section(token.text)
            return
        if token.text and not mark:
            self._prose.append(token.text)
            return
        self._end_marked()
        holder = self._holder()
        if mark and (holder is self.root or (holder.environment and (holder.kind, mark.word) == ("theorem", "proof"))):
            kind = next(kind for kind, words in _KINDS if mark.word in words)
            self._marked = Scope(kind, mark.name, token.place, target=mark.target)
            self._is_brief = kind != "proof" and not marks.is_proved_next(self._stream.pending)
            self._enter(self._marked)

    def _end_marked(self) -> None:
        if self._marked is self._open[-1]:
            self._leave(len(self._open) - 1, "")

    def _end_proof(self) -> None:
        if self._marked and self._marked.kind == "proof":
            self._end_marked()

    def _directive(self, token: Token) -> None:
        macros = {**self._macros, **self._in_force.get(token, {})}
        directive = Directive(token.text, token.source, token.start, macros)
        if named := re.fullmatch(r'scope(?:\s+"(.*)")?', token.text):
            if named[1] is not None:
                self._end_marked()
            self._enter(Scope("theorem" if named[1] is not None else "aside", named[1] or "", token.place))
        elif token.text in ("proof", "end"):
            innermost = self._open[-1]
            if innermost is self.root or innermost.environment or (token.text, innermost.kind) == ("proof", "aside"):
                raise InputError(
                    f'`{token.text}` needs a `scope "Name"` before it, in the same environment', token.place
                )
            self._open.pop().last = token
            if token.text == "proof":
                self._enter(Scope("proof", "", token.place, proves=innermost))
        elif not token.text.startswith(EMBEDDED):
            self._open[-1].items.append(directive)

    def _spoken(self) -> str:
        """The prose since this was last asked for. It is also what follows the latest formula."""
        prose = re.sub(r"\s*\n\n\s*", PARAGRAPH, "".join(self._prose))
        if self._latest:
            self._latest.after = prose
        self._prose, self._latest = [], None
        return prose

    def _enter(self, scope: Scope) -> None:
        if scope.kind == "proof":
            self._close(self._open[-1])
        scope.section = self._section
        self._open[-1].items.append(scope)
        self._open.append(scope)
        if scope.kind != "block" and (scope.name or scope.environment or scope.proves or scope is self._marked):
            is_kept, prose = self._latest is not None, self._spoken()
            scope.lead, self._cites = "" if is_kept else prose, []

    def _close(self, scope: Scope) -> None:
        """Notes the words that end a theorem's statement, at its end or at a proof within it."""
        if scope.kind == "theorem" and not any(isinstance(i, Scope) and i.kind == "proof" for i in scope.items):
            scope.closing = "".join(self._prose)
            if fault := self._damaged.get(scope):
                cause = f"this statement may have lost a hypothesis on line {fault.place.line}: mend that line first"
                for shown in scope.walk():
                    if isinstance(shown, Shown):
                        shown.atoms = (Atom("bad", cause, shown.source, shown.start, shown.end),)

    def _leave(self, depth: int, by: str) -> None:
        """Ends the scopes from `depth` on. An environment among them that is not ended `by` name is a fault."""
        while len(self._open) > depth:
            scope = self._open.pop()
            scope.last = self._token
            is_markdown = scope.place.file.lower().endswith("md")
            if scope.environment and not (by and len(self._open) == depth) and not is_markdown:
                self.faults.append(
                    Fault(never_ended(scope.environment), scope.place, rf"\begin{{{scope.environment}}}")
                )
            if scope.environment or scope is self._marked:
                self._close(scope)
                if scope.kind != "block":
                    self._prose.append(". ")
                    self._cites = []
                elif scope.environment.rstrip("*") in symbols.LISTS:
                    self._prose.append(f" {symbols.LIST_END} ")
            if scope is self._marked:
                self._marked = None

    def _begin(self, token: Token) -> None:
        name = token.text.rstrip("*")
        if name in symbols.DISPLAYS or name == "math":
            self._formula(token)
            return
        if len(self._open) > DEEPEST:
            if not self._too_deep:
                self._fault(token.fault(f"these environments are nested more than {DEEPEST} deep: end some of them"))
            self._too_deep += 1
            return
        if name == "subequations":
            self._counters.subequations(True, self._in_force.get(token, {}))
        elif name == "appendices":
            self._counters.obey(r"\appendix", self._stream)
        style = self.styles.get(token.text) or TheoremStyle(symbols.SHORT_THEOREMS.get(name, name).title(), name)
        words = {*style.title.lower().split(), symbols.SHORT_THEOREMS.get(name, name)}
        kind = next((k for k, names in _KINDS if words & names), "theorem" if token.text in self.styles else "block")
        scope = Scope(kind, "", token.place, token.text)
        if kind in ("theorem", "proof"):
            self._end_marked()
            self._end_unended(token)
        if kind != "block":
            scope.target = spelt(self._stream.optional() or [])
        if kind == "proof" and not scope.target:
            scope.target = self._announced()
        if kind == "theorem":
            self._last_stated = self._section
        if kind not in ("block", "proof"):
            scope.name = style.title
            if style.counter and not token.text.endswith("*"):
                self._counters.step(style.counter)
                scope.name = f"{scope.name} {self._counters.printed(style.counter)}".strip()
        self._enter(scope)

    def _end_unended(self, token: Token) -> None:
        """A theorem or proof that lacks its `\\end` stops where the next one starts, and so lends it no hypothesis."""
        for depth, scope in enumerate(self._open):
            if scope.environment and scope.kind != "block" and not self._is_ended(depth, token):
                self._leave(depth, "")
                return

    def _is_ended(self, depth: int, next_token: Token) -> bool:
        name = self._open[depth].environment
        count = sum(scope.environment == name for scope in self._open[depth:]) + (next_token.text == name)
        for token in reversed(self._stream.pending):
            if token.text == name:
                count += (token.kind == "begin") - (token.kind == "end")
                if not count:
                    return True
        return False

    def _announced(self) -> str:
        """What the words or the heading before a proof say that it proves."""
        if (said := _PROOF_HEADING.search("".join(self._prose[-120:])[-120:])) and (
            said[0].startswith("Proof") or re.search("(?i)theorem|lemma|proposition|corollary", said[0])
        ):
            cited = "" if re.search(r"\d", said[0]) else "".join(self._cites[-1:])
            return f"Proof of {said['target']} {cited}"
        is_new = self._section != self._last_stated
        return self._section if is_new and re.search(r"\bproof of\b", self._section, re.IGNORECASE) else ""

    def _end(self, token: Token) -> None:
        if self._too_deep:
            self._too_deep -= 1
            return
        if token.text == "subequations":
            self._counters.subequations(False, {})
        depths = [depth for depth, scope in enumerate(self._open) if scope.environment]
        if named := [depth for depth in depths if self._open[depth].environment == token.text]:
            self._leave(named[-1], token.text)
        elif depths and not self._is_ended(depths[-1], token._replace(text="")):
            scope = self._open[depths[-1]]
            opened = rf"\begin{{{scope.environment}}} of line {scope.place.line}"
            self._report(token.fault(rf"\end{{{token.text}}} does not end {opened}: use one name"))
            self._leave(depths[-1], token.text)
        else:
            self._report(token.fault(rf"\end{{{token.text}}} does not end anything: remove it, or add its \begin"))

    def _formula(self, opening: Token) -> None:
        found = formula_from(opening, self._stream.pending)
        if isinstance(found, Token):
            self._fault(found)
        else:
            self._show(opening, *found)

    def _show(self, opening: Token, inside: list[Token], closing: Token, is_display: bool) -> None:
        if not inside:
            return
        ends_proof = [token for token in inside[-4:] if token.text in marks.END_SIGNS]
        if ends_proof and all(t in ends_proof or t.text in symbols.GAPS or t.kind in ("{", "}") for t in inside):
            self._end_proof()
            return
        own = [token for token in inside if token.kind == "directive"]
        if own:
            self._enter(Scope("block", "", opening.place))
        for token in own:
            self._directive(token)
        shown = self._shown(opening, inside, closing, is_display)
        shown.has_directives = bool(own)
        items = self._open[-1].items
        last = items[-1] if items else None
        if is_display and isinstance(last, Shown) and last.is_display and _continues(last, shown):
            last.atoms, last.end = (*last.atoms, *remarks.clean(shown.atoms[:3]), *shown.atoms[3:]), shown.end
            last.labels, last.cites, shown = last.labels + shown.labels, last.cites + shown.cites, last
        else:
            items.append(shown)
        self._latest = shown
        if own:
            self._open.pop()
        if ends_proof:
            self._end_proof()

    def _shown(self, opening: Token, inside: list[Token], closing: Token, is_display: bool) -> Shown:
        source, start = opening.source, opening.start
        end = max(closing.end, opening.end) if closing.source is source else opening.end
        macros, before = self._in_force.get(opening, self._macros), self._spoken()
        if (fault := first_fault(inside)) and (is_display or any(token.kind == "fault" for token in inside)):
            self._report(fault)
        atoms = (Atom("bad", fault.text, fault.source, fault.start, fault.end),) if fault else self._atomise(inside)
        shown = Shown(atoms, is_display, source, start, end, macros, before, self._section)
        self._cites += numbering.typed_numbers(before.rstrip().rpartition(PARAGRAPH)[2])
        shown.cites = tuple(dict.fromkeys([*self._cites, *numbering.cited_in(inside)]))
        if is_display:
            tag = next((at for at, token in enumerate(inside) if token.text == r"\tag"), len(inside))
            shown.number = spelt(Stream(inside[tag + 1 :]).content()).strip("*")
            shown.one_formula = any(t.text.startswith(("multline", "dmath")) for t in inside if t.kind == "begin")
            shown.labels = tuple(self._counters.labels(inside, start, end, macros))
            self._cites = []
        return shown


def _continues(last: Shown, shown: Shown) -> bool:
    """Whether a display goes on with the term or formula in which the one just before it broke off."""
    start, end = remarks.clean(shown.atoms[:3])[:1], remarks.clean(last.atoms[-3:])[-1:]
    if not start or not end or shown.before.strip() or last.source is not shown.source:
        return False
    subtracted = start[0].is_sign("-") and not shapes.relations(shown.atoms)
    if start[0].is_sign(r"\iff"):
        return len(shapes.relations(last.atoms)) == 1
    return subtracted or start[0].is_sign("+", *symbols.JOINTS) or end[0].is_sign("+", "-", "=", *symbols.JOINTS)
