"""Puts the lines of a model file where they would stand in the paper, and gives each proof its theorem."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from symvet.document.errors import InputError, Place
from symvet.read.buffers import is_file
from symvet.read.latex.outline.drafts import Drafts
from symvet.read.latex.outline.gathering import EMBEDDED, Outline
from symvet.read.latex.outline.scopes import Directive, Item, Scope, Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.macros import Macros
from symvet.read.latex.source.tokens import DIRECTIVE, Source, Token, load

LINE = (
    r"lines?\s+(?:(?P<file>[^\s:]+):)?(?P<line>\d+)(?:\s*[-–]\s*(?P<last>\d+))?(?:\s+formula\s+(?P<formula>\d{1,6}))?"
)
NEXT = r"next(?:\s+formula\s+(?P<count>[1-9]\d{0,2}))?"
ON_LINES = re.compile(rf"(?P<assumed>assume\s.*\S)\s+on\s+(?:{NEXT}|lines?\s+(?P<lines>[^$]+))")
_SCOPE = re.compile(rf'scope(?:\s+["“](?P<name>.*)["”])?(?:\s+{LINE}(?:\s*,?\s+proof\s+(?P<proof>\d+))?)?')
_PARTS = r"(part|item|case) \w+|[a-h]|[ivx]+|sufficiency|necessity|existence|uniqueness"
_PLACED = re.compile(rf'(?:(?:assume|claim|define|skip|trust)(?:\s+".*?"\s*:?)?|link)\s+{LINE}')


def outline_of(
    path: Path, model: Path | None, paraphrase: Callable[[Scope], None], drafts: Drafts | None = None
) -> tuple[Outline, list[Source]]:
    """The paper's outline with the model's lines in place, and the files that were read.

    `paraphrase` makes relations of what the words say, before any line of the model points at them.
    """
    expander = Expander(path.parent)
    source = load(model) if model else None
    outline = Outline(tokens_of(path, source, expander), expander, str(path), drafts)
    attach_proofs(outline.root)
    paraphrase(outline.root)
    for scope in (outline.root, *outline.root.walk()) if outline.faults else ():
        if isinstance(scope, Scope):
            scope.items = [i for i in scope.items if not (isinstance(i, Directive) and _only_silences(i, outline))]
    carried = (token for token in outline.tokens if token.kind == "directive" and token.text.startswith(EMBEDDED))
    lines = [(token.text[len(EMBEDDED) :].strip(), token.source, token.start + len(EMBEDDED)) for token in carried]
    lines += [(text, source, start) for text, start in model_lines(source)] if source else []
    apply_model(outline, lines, expander.macros)
    return outline, [*expander.sources.values(), *([source] if source else [])]


def tokens_of(path: Path, model: Source | None, expander: Expander) -> list[Token]:
    """Those of the paper, under the macros that its model names."""
    for text, start in model_lines(model) if model else ():
        if text.startswith("macros ") and model:
            name, folder = text.removeprefix("macros").strip(), Path(model.file).parent
            expander.load_macros(name, folder if is_file(folder / name) else path.parent, model.place(start))
    return expander.paper(path)


def model_lines(source: Source) -> Iterator[tuple[str, int]]:
    """Each directive with its offset. `#` and `%` start comments, and `% symvet:` may stand before a directive."""
    for line in re.finditer(r"\S[^\n]*", source.text):
        marker = DIRECTIVE.match(line[0])
        skipped = marker.end() if marker else 0
        if text := re.sub(r"(^[#%]|\s(#(?!\d)|%)).*", "", line[0][skipped:]).rstrip():
            yield text, line.start() + skipped


@dataclass(frozen=True)
class Lines:
    file: str
    first: int
    last: int
    formula: int | None = None

    def hold(self, place: Place) -> bool:
        return place.file == self.file and self.first <= place.line <= self.last


def lines_named(found: re.Match[str], directive: Directive, paper: str, group: str = "") -> Lines:
    """A line number is in the file that names it, or for a model file in the paper's main file."""
    written, first = found[f"file{group}"], int(found[f"line{group}"])
    own = paper if directive.in_model else directive.source.file
    file, formula = str(Path(paper).parent / written) if written else own, found[f"formula{group}"]
    return Lines(file, first, int(found[f"last{group}"] or first), int(formula) if formula else None)


def shown_in(root: Scope, lines: Lines, place: Place) -> list[Shown]:
    """The displays on `lines`, or if there is none the inline relations. A range of lines has both."""
    found = [
        item
        for item in root.walk()
        if isinstance(item, Shown) and (lines.hold(item.place) or item.covers(lines.file, lines.first))
    ]
    if lines.formula is not None:
        found = [item for item in found if item.is_display or item.has_relation]
        if not 0 < lines.formula <= len(found):
            raise InputError(f"line {lines.first} of {lines.file} has no formula {lines.formula}", place)
        return [found[lines.formula - 1]]
    displays = [item for item in found if item.is_display]
    found = displays if displays and lines.first == lines.last else [s for s in found if s.is_display or s.has_relation]
    if not found:
        raise InputError(f"there is no display or relation on line {lines.first} of {lines.file}", place)
    return found


def attach_proofs(root: Scope) -> None:
    """A proof is that of the theorem it names, or if it names none, of the last one that has no proof."""
    theorems = [item for item in root.walk() if isinstance(item, Scope) and item.kind == "theorem"]

    def visit(scope: Scope, waiting: Scope | None) -> Scope | None:
        for item in scope.items:
            if not isinstance(item, Scope):
                continue
            if item.kind == "proof" and item.proves is None:
                item.proves = _proved(item, theorems, waiting)
            inner = visit(item, waiting if item.kind == "block" else None)
            if item.kind in ("theorem", "block"):
                waiting = item if item.kind == "theorem" else inner
            elif item.proves is waiting:
                waiting = None
        return waiting

    _lift_proofs(root)
    visit(root, None)


def _proved(proof: Scope, theorems: list[Scope], waiting: Scope | None) -> Scope | None:
    """In doubt, a proof is of no theorem, and so inherits no hypothesis."""
    words = re.sub(r"[,()]|[.:](?=\s)", " ", f" {proof.target} ")
    words = " ".join(re.split(r"\b(?:[bB]y|[uU]sing|[vV]ia)\b", words)[0].split())
    numbered = [t for t in theorems if " " in t.name and f" {t.name} ".lower() in f" {words} ".lower()]
    labelled = [t for t in theorems if any(f" {label} " in f" {words} " for label in t.labels)]
    titled = [t for t in theorems if t.target and re.search(rf"(?i)\bof (the )?{re.escape(t.target)}$", words)]
    if named := labelled or numbered or titled:
        return named[0] if len(named) == 1 else waiting if waiting in named else None
    if waiting is None or (proof.section != waiting.section and not re.match(r"(?i)\W*proof\W*$", proof.section)):
        return None
    own = re.sub(rf"(?i)\bof (the |this )?({re.escape(waiting.name.split(' ')[0])}|{_PARTS})$", "", words)
    return None if re.search(rf"(?i)\b(of|{'|'.join(symbols.THEOREMS)})\b", own) else waiting


def _lift_proofs(scope: Scope) -> None:
    """Puts a proof that ends its theorem's environment after it."""
    items: list[Item] = []
    for item in scope.items:
        items.append(item)
        if isinstance(item, Scope):
            _lift_proofs(item)
            last = item.items[-1] if item.kind == "theorem" and item.items else None
            if isinstance(last, Scope) and last.kind == "proof":
                items.append(item.items.pop())
    scope.items = items


def _only_silences(directive: Directive, outline: Outline) -> bool:
    """Marks the faults that a `skip` names or stands just above, and says whether it names no formula besides."""
    if directive.word != "skip" or directive.text == "skip unclaimed":
        return False
    place, placed = directive.place, _PLACED.match(directive.text)
    lines = lines_named(placed, directive, outline.root.place.file) if placed else None
    lines = lines or Lines(place.file, place.line + 1, place.line + 1)
    faults = [fault for fault in outline.faults if lines.hold(fault.place)]
    for fault in faults:
        fault.skipped = directive.text[placed.end() if placed else len("skip") :].strip()
    return bool(faults) and not any(
        (shown.is_display or (placed and shown.has_relation))
        and (lines.hold(shown.place) or shown.covers(lines.file, lines.first))
        for shown in _formulas(outline.root)
    )


def apply_model(outline: Outline, lines: Iterable[tuple[str, Source, int]], macros: Macros) -> None:
    """Lines before any `scope`, or after `end`, hold for the whole paper. Those after one stand at its start."""
    root, paper = outline.root, outline.root.place.file
    scope, filled, extent = root, {root: 0}, None
    for text, source, start in lines:
        directive = Directive(text, source, start, macros, in_model=True)
        if directive.word == "scope":
            scope, extent = _scope(root, directive)
        elif text == "end":
            scope, extent = root, None
        elif text == "proof":
            proofs = [item for item in root.walk() if isinstance(item, Scope) and item.proves is scope]
            if not proofs:
                raise InputError("`proof` needs the `scope` of a theorem that has a proof before it", directive.place)
            scope = proofs[0]
        elif directive.word != "macros" and not _only_silences(directive, outline):
            placed = _PLACED.match(text)
            first = shown_in(root, lines_named(placed, directive, paper), directive.place)[0] if placed else None
            if first and (scope is root or not (extent.hold(first.place) if extent else _holds(root, scope, first))):
                holder = next(s for s in (root, *root.walk()) if isinstance(s, Scope) and first in s.items)
                holder.items.insert(holder.items.index(first), directive)
            else:
                scope.items.insert(filled.setdefault(scope, 0), directive)
                filled[scope] += 1


def _holds(root: Scope, scope: Scope, shown: Shown) -> bool:
    parts = [scope, *(item for item in root.walk() if isinstance(item, Scope) and item.proves is scope)]
    return any(shown in part.walk() for part in parts)


def _scope(root: Scope, directive: Directive) -> tuple[Scope, Lines | None]:
    found = _SCOPE.fullmatch(directive.text)
    if not found or not (found["name"] or found["line"]) or (found["proof"] and not found["name"]):
        raise InputError('write a scope as: scope "Theorem 2" lines 92-171 proof 98', directive.place)
    name = found["name"] or ""
    if not found["line"]:
        named = [item for item in root.walk() if isinstance(item, Scope) and item.name]
        for scope in named:
            if name in (scope.name, *scope.labels):
                return scope, None
        known = ", ".join(scope.name for scope in named[:12]) or "none"
        raise InputError(f"the paper has no theorem called {name} (it has {known}): give its lines", directive.place)
    lines = lines_named(found, directive, root.place.file)
    split = int(found["proof"] or lines.last + 1)
    if not lines.first <= split <= lines.last + 1:
        raise InputError("these lines are not in order", directive.place)
    scope = Scope("theorem" if name and found["proof"] else "aside", name, Place(lines.file, lines.first, 1))
    holder = _holder(root, lines, directive.place)
    inside = [at for at, item in enumerate(holder.items) if _touches(item, lines)]
    items = holder.items[inside[0] : inside[-1] + 1]
    count = next((at for at, item in enumerate(items) if _touches(item, Lines(lines.file, split, lines.last))), None)
    scope.items = items[:count]
    proof = Scope("proof", "", Place(lines.file, split, 1), items=items[len(scope.items) :], proves=scope)
    holder.items[inside[0] : inside[-1] + 1] = [scope, proof] if found["proof"] else [scope]
    for first in scope.items[:1]:
        if isinstance(first, Shown):
            first.before = first.before.rpartition(name)[2] if name else first.before
    return scope, lines


def _formulas(item: Item) -> list[Shown]:
    return [found for found in (item.walk() if isinstance(item, Scope) else (item,)) if isinstance(found, Shown)]


def _touches(item: Item, lines: Lines) -> bool:
    if isinstance(item, Directive):
        return lines.hold(item.place) and not item.in_model
    return any(lines.hold(shown.place) for shown in _formulas(item))


def _holder(scope: Scope, lines: Lines, place: Place) -> Scope:
    """The innermost scope that has all the formulas on `lines`."""
    touched = [item for item in scope.items if _touches(item, lines)]
    if not touched:
        raise InputError(f"there is no formula on lines {lines.first}-{lines.last} of {lines.file}", place)
    crossed = [i for i in touched if any(s.place.file == lines.file and not lines.hold(s.place) for s in _formulas(i))]
    if len(touched) == 1 and isinstance(touched[0], Scope) and (crossed or not touched[0].environment):
        return _holder(touched[0], lines, place)
    if crossed:
        raise InputError(f"these lines take in only part of what starts on line {crossed[0].place.line}", place)
    return scope
