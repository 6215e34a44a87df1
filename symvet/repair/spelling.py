"""Writes a repair in the syntax of its source, as near to the author's own text as can be."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path as FilePath
from typing import Literal

from symvet.document.errors import Place
from symvet.document.formulas import Relation
from symvet.document.latex import own_latex
from symvet.document.paths import Path, is_within, part_at, symbol_around
from symvet.document.reading import Edit, Expression, Patch, Span
from symvet.document.terms import Add, Bind, Definition, Mul, Neg, product, term, total, unsigned
from symvet.document.tree import Node
from symvet.repair.draft import Draft, Suspect
from symvet.repair.latex.patches import patch, relation_edit, respelt
from symvet.repair.python.source import ProofFile, PythonLine
from symvet.repair.slips import Slip
from symvet.results.repair import Change, Repair


@dataclass(frozen=True)
class _Text:
    """A line in its file: how to spell an expression there, where each part stands, and the edits that repair it."""

    spelt: Callable[[Node], str]
    span_at: Callable[[Path], Span | None] = lambda _: None
    saved: str = ""
    edits: tuple[Edit, ...] = ()

    def versions(self, path: Path) -> tuple[str, str] | None:
        """The text of a part before and after the edits, if there is such a text."""
        span = self.span_at(path)
        inside = [e for e in self.edits if span and span.start <= e.span.start and e.span.end <= span.end]
        if span is None or not inside:
            return None
        now = Patch(tuple(inside), "").applied(self.saved[: span.end])
        return self.saved[span.start : span.end], now[span.start :]


class Speller:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.reading = draft, draft.report.document.reading
        self._file = cache(ProofFile)

    def repair(self, at: int, suspect: Suspect, slip: Slip, content: Node) -> Repair:
        """For `suspect`, which step `at` uses."""
        before, after = (self.draft.as_written(node) for node in (self.draft.current(suspect), content))
        repair = Repair(suspect.place, before, after, "", definition=suspect.definition)
        if suspect.is_relation:
            return self._relation(repair)
        if self.reading is None:
            place, text = self._in_python(at, repair, slip.paths)
            repair = replace(repair, place=place)
        else:
            text = _in_latex(suspect.expression, after, self.reading.texts.get(suspect.place.file, ""))
        shown = dict.fromkeys(symbol_around(before, path) for path in slip.paths)
        outer = (path for path in shown if not any(is_within(path, other) for other in shown if other != path))
        changes = tuple(_change(path, before, after, text) for path in outer)
        whole = text.versions(())
        written = whole[1] if whole else text.spelt(after)
        name = "" if suspect.definition is None else self._name(suspect.definition)
        return replace(repair, name=name, text=written, changes=changes, edits=text.edits, saved=text.saved)

    def _name(self, definition: Definition) -> str:
        return definition.name if self.reading is None else own_latex(definition(*definition.parameters))

    def _relation(self, repair: Repair) -> Repair:
        old, new, place = repair.before, repair.after, repair.place
        assert isinstance(old, Relation)
        assert isinstance(new, Relation)
        signs: tuple[str, str]
        if self.reading is None:
            source = self._file(place.file)
            syntax, saved, edit = source.argument_at(place), source.text, None
            if isinstance(syntax, ast.Constant) and source.is_editable(syntax):
                span = source.span(syntax)
                quote = "'" if saved[span.start] == "'" else '"'
                edit = Edit(span, quote + new.operator + quote)
            spelt = PythonLine(source, None, old).spelt
            signs, text = (old.operator, new.operator), f'{spelt(new.left)}, "{new.operator}", {spelt(new.right)}'
        else:
            saved = self.reading.texts.get(place.file, "")
            signs, edit = relation_edit(saved, place, old.operator, new.operator)
            own = {e.content: e for e in self.reading.expressions if e.content in new.children}
            left, right = (respelt(own[side], side) if side in own else own_latex(side) for side in new.children)
            text = f"{left} {signs[1]} {right}"
        change = Change((), old, new, *signs)
        return replace(repair, text=text, changes=(change,), edits=(edit,) if edit else (), saved=saved)

    def _in_python(self, at: int, repair: Repair, paths: Sequence[Path]) -> tuple[Place, _Text]:
        place, source = repair.place, self._file(repair.place.file)
        if repair.definition is None:
            syntax = source.argument_at(place)
        else:
            used_in = FilePath(self.draft.steps[at].place.file)
            nearest = ([str(used_in)], [place.file], sorted(map(str, used_in.parent.glob("*.py"))))
            calls = (
                [(f, b) for f in map(self._file, files) for b in f.bodies(repair.definition.name)] for files in nearest
            )
            found = next(filter(None, calls), [])
            source, syntax = found[0] if len(found) == 1 else (source, None)
            place = place if syntax is None else source.place(syntax)
        line = PythonLine(source, syntax, repair.before)

        def span_at(path: Path) -> Span | None:
            return source.span(line.layout.pieces[path]) if path in line.layout.pieces else None

        return place, _Text(line.spelt, span_at, source.text, line.edits(repair.after, paths))


def _in_latex(expression: Expression | None, after: Node, saved: str) -> _Text:
    if expression is None:
        return _Text(own_latex)
    if expression.reread is None and re.match(r"(define|claim)\s", expression.source):
        return _Text(own_latex if expression.source.endswith("$") else str)
    found = patch(expression, after)
    return _Text(lambda node: respelt(expression, node), expression.span_at, saved, found.edits if found else ())


def _change(path: Path, before: Node, after: Node, text: _Text) -> Change:
    old, new = part_at(before, path), part_at(after, path)
    is_limit = bool(path) and isinstance(part_at(before, path[:-1]), Bind) and not isinstance(new, Add | Mul)
    if not is_limit and (extra := _extra(old, new)):
        return Change((*path, extra[0]), extra[1], extra[1], text.spelt(unsigned(extra[1])), "", "left out")
    if (isinstance(old, Add) or isinstance(new, Mul)) and (extra := _extra(new, old)):
        kind: Literal["term", "factor"] = "term" if isinstance(new, Add) else "factor"
        return Change(path, old, extra[1], "", text.spelt(unsigned(extra[1])), kind)
    old, new = _differing(old, new)
    is_whole = old == part_at(before, path) and not (isinstance(old, Neg) or isinstance(new, Neg))
    versions = text.versions(path) if is_whole else None
    if versions is None or any(re.search(r"[\r\n]|\\\\", version) for version in versions):
        versions = text.spelt(old), text.spelt(new)
    return Change(path, old, new, *versions)


def _extra(longer: Node, shorter: Node) -> tuple[int, Node] | None:
    """The one term or factor that `longer` has and `shorter` lacks, with its position."""
    members = shorter.children if type(shorter) is type(longer) else (shorter,)
    for at, member in enumerate(longer.children if isinstance(longer, Add | Mul) else ()):
        if longer.children[:at] + longer.children[at + 1 :] == members:
            return at, member
    return None


def _differing(old: Node, new: Node) -> tuple[Node, Node]:
    """Two sums, or two products, without the members that they share at either end."""
    if not isinstance(old, Add | Mul) or type(old) is not type(new):
        return old, new
    was, now = ([term(member) for member in node.children] for node in (old, new))
    for end in (0, -1):
        while min(len(was), len(now)) > 1 and was[end] == now[end]:
            del was[end], now[end]
    joined = total if isinstance(old, Add) else product
    return (old, new) if len(was) == len(old.children) else (joined(was), joined(now))
