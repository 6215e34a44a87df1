"""Lays out a manuscript as its author wrote it, with each step's mark and each note beside its line."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

from markupsafe import Markup

from symvet.document.errors import Place
from symvet.document.manuscript import Item, Manuscript, Math, Part
from symvet.document.reading import Reading
from symvet.document.structure import Unread
from symvet.results.result import Result, TheoremResult
from symvet.write.html import written
from symvet.write.html.homes import Checked, Homes
from symvet.write.html.margin import Box, Check, Line, Margin, Note, anchor, flagged
from symvet.write.html.sheet import Sheet
from symvet.write.html.text import as_html
from symvet.write.notes import line_before, resumed

WIDEST_HEAD = 13.0
"""In ems: the widest first column under which the rows of a display are aligned."""
LONGEST_MARKED = 20
"""In characters: an edit whose symbols are marked in the paper. A longer one retypes what it does not change."""

_TAGS = {"em": "<em>{}</em>", "b": "<b>{}</b>", "code": "<code>{}</code>", "sc": '<span class="caps">{}</span>'}
_TAGS["sup"] = "<sup>{}</sup>"
_TAGS |= {"fault": '<code class="broken">{}</code>', "omitted": '<span class="omitted">[{}]</span>'}
_BOXES = ("theorem", "proof", "abstract", "quote", "float", "list", "numbered list", "item", "equations")
_BLOCKS = (*_BOXES, "heading", "caption", "table", "listing", "break")
_RUN_IN = re.compile(r"(Theorem|Lemma|Proposition|Corollary|Definition) [\w.]{1,8}|Proof\.?")


class Paper:
    """`items` is the body, `contents` has its headings and results with their ids, and `footnotes` come last."""

    def __init__(self, manuscript: Manuscript, reading: Reading, margin: Margin) -> None:
        self.margin, self._reading = margin, reading
        self._homes = Homes(manuscript.body, reading.texts, margin)
        self.contents: list[tuple[int, Markup, str]] = []
        self._labels = dict(_labels(manuscript.body))
        self._footnotes: list[Part] = []
        self._waiting: list[Checked] = []
        self._unproved: list[TheoremResult] = []
        self._named = {theorem.theorem.name: theorem for theorem in margin.theorems if not theorem.theorem.is_text}
        self._placed = {theorem.theorem.place: theorem for theorem in self._named.values()}
        self._line = Line("prose", Markup())
        self._rows: list[Math] = []
        self._above: list[Math] = []
        self._edited = [
            edit.span for note in margin.notes if note.is_fault and note.repair for edit in note.repair.edits
        ]
        self._places: dict[int, list[Place]] = {}
        premises = (a.place for theorem in margin.theorems for r in theorem.results for a in r.step.context.assumptions)
        named = [found.place for found in (*reading.stated, *reading.inferred.values())]
        named += (found.place for found in reading.expressions)
        named += (found.place for found in (*reading.displays, *reading.unchecked))
        for place in dict.fromkeys((*premises, *named)):
            self._places.setdefault(id(self._homes.at(place)), []).append(place)
        self._places.pop(id(None), None)
        self._refer_to_lines(manuscript.body)
        self.title, self.author = (self._inline(_spoken(own)) for own in (manuscript.title, manuscript.author))
        self.items = [*self._blocks(manuscript.body.content), *self._supplied()]
        self.footnotes = []
        for count, note in enumerate(self._footnotes, 1):
            self.footnotes.append(
                Box(
                    "item",
                    [*self._blocks(note.content)],
                    Markup('<a id="footnote-{0}" href="#from-{0}">{0}</a>').format(count),
                )
            )
        self.strays = list(self._claimed(self._homes.strays))

    def formula_at(self, place: Place) -> Markup:
        """The inline formula there, or the row of a display."""
        found = self._homes.at(place)
        return written.typeset(sum(written.columns(found.symbols), ()), False) if isinstance(found, Math) else Markup()

    def _refer_to_lines(self, body: Part) -> None:
        for count, item in enumerate(item for item in body.walk() if id(item) in self._places):
            for place in self._places[id(item)]:
                self.margin.targets[place] = f"line-{count}"
                self.margin.targets.setdefault(Place(place.file, place.line), f"line-{count}")

    def _blocks(self, items: Sequence[Item], lead: Markup | str = "", kind: str = "prose") -> Iterator[Line | Box]:
        """`lead` is a run-in heading for the first paragraph."""
        for is_block, group in groupby(_unwrapped(items), _is_block):
            if not is_block:
                run = list(group)
                if any(isinstance(item, Part) and item.kind == "theorem" for item in run):
                    yield from self._supplied()
                line = self._paragraph(run, lead, kind)
                if line.content or line.checks or line.ids:
                    yield line
                    lead = ""
                yield from self._pending()
                continue
            for is_row, parts in groupby(group, lambda item: isinstance(item, Math)):
                own = [part for part in parts if not (lead and isinstance(part, Part) and part.kind == "break")]
                if lead and own:
                    yield Line(f"{kind} lead", Markup(lead))
                    lead = ""
                for rows in _displays([part for part in own if isinstance(part, Math)]):
                    yield from self._display(rows)
                for part in () if is_row else own:
                    assert isinstance(part, Part)
                    yield from self._block(part)
        yield from [Line(kind, Markup(lead))] * bool(lead)

    def _pending(self) -> Iterator[Line]:
        waiting, self._waiting = self._waiting, []
        yield from self._claimed(waiting)

    def _claimed(self, steps: Iterable[Checked]) -> Iterator[Line]:
        """Steps that directives state, and the text does not."""
        for theorem, result in steps:
            claim = result.step.claim
            line = Line("row claimed", as_html(claim) if isinstance(claim, Unread) else Sheet().shown(claim))
            line.aside = "not in the text" if isinstance(claim, Unread) else "claimed by a directive"
            self._line = line
            self._check(theorem, result)
            yield line

    def _supplied(self) -> Iterator[Line | Box]:
        theorems, self._unproved = self._unproved, []
        for theorem in theorems:
            yield from Sheet(self.margin, theorem).supplied()

    def _paragraph(self, items: Sequence[Item], lead: Markup | str, kind: str) -> Line:
        line = self._line = Line(kind, Markup())
        words = "".join(item for item in items if isinstance(item, str)).strip()
        if all(isinstance(item, str) for item in items) and _RUN_IN.fullmatch(words):
            line.kind, items = f"{kind} lead", [Part("theorem", name=words.rstrip("."))]
        content = self._inline(items).strip()
        line.content = lead + Markup(" ") + content if lead and content else content
        return line

    def _block(self, part: Part) -> Iterator[Line | Box]:
        if part.kind == "heading":
            yield from self._supplied()
            line = self._line = Line(f"heading {min(part.level + 1, 5)}", Markup(), ids=self._ids(part))
            words = self._inline(part.content).strip()
            line.content = Markup('<span class="numeral">{}</span> {}').format(part.name, words) if part.name else words
            line.ids.append(f"section-{len(self.contents)}")
            self.contents.append((part.level, _unlinked(line.content), line.ids[-1]))
            self._stands(self._named.get(words.striptags()))
            yield line
        elif part.kind in ("table", "listing"):
            line = self._line = Line(part.kind, Markup())
            line.content = self._table(part) if part.kind == "table" else self._inline(part.content)
            yield line
        elif part.kind == "caption":
            yield from self._blocks(
                part.content, Markup("<b>{}.</b>").format(part.name) if part.name else "", "caption"
            )
        elif part.kind in _BOXES:
            yield from self._supplied() if part.kind == "theorem" else ()
            yield from self._box(part)
            yield from self._supplied() if part.kind == "theorem" else ()
        yield from self._pending()

    def _box(self, part: Part) -> Iterator[Line | Box]:
        self._line = start = Line("prose", Markup(), ids=self._ids(part))
        title = self._inline(part.title).strip()
        lead: Markup | str = ""
        if part.kind == "proof":
            self._stands(self._placed.get(part.place))
            lead = Markup("<em>{}.</em>").format(title.rstrip(".") or "Proof")
        elif part.kind == "theorem":
            lead = self._heading(part, title)
        for caption in (item for item in part.walk() if isinstance(item, Part) and item.kind == "caption"):
            caption.name = caption.name or part.name * (part.kind == "float")
        items = list(self._blocks(part.content, lead))
        if items and isinstance(first := items[0], Line):
            first.ids, first.checks, first.notes = (
                start.ids + first.ids,
                start.checks + first.checks,
                start.notes + first.notes,
            )
            first.theorem = start.theorem if first.theorem is None else first.theorem
        else:
            items.insert(0, start)
        label = title or (f"{part.name}." if part.name else "•") if part.kind == "item" else ""
        yield Box(part.kind.replace("theorem", "statement"), items, label)

    def _heading(self, part: Part, title: Markup | str = "") -> Markup:
        """That of a theorem or the like, with how it stands."""
        if part.name.lower().startswith("proof"):
            self._stands(self._placed.get(part.place))
            return Markup("<em>{}.</em>").format(as_html(part.name))
        self._stands(self._placed.get(part.place, self._named.get(part.name)))
        return Markup("<b>{}</b>{}.").format(as_html(part.name), Markup(" ({})").format(title) if title else "")

    def _stands(self, theorem: TheoremResult | None) -> None:
        """Makes the present line the one at which `theorem` starts."""
        if theorem is not None and (name := theorem.theorem.name) not in self.margin.targets:
            self._line.ids.append(self.margin.targets.setdefault(name, anchor(name)))
            self._line.theorem = theorem

    def _ids(self, item: Math | Part) -> list[str]:
        return [anchor(f"label {label}") for label in item.labels if self._labels[label][1] is item]

    def _table(self, table: Part) -> Markup:
        rows = []
        for row in _split(table.content, "new line"):
            cells = [self._inline(cell).strip() for cell in _split(row, "cell")]
            rows += [Markup("<tr>{}</tr>").format(Markup().join(map(Markup("<td>{}</td>").format, cells)))] * any(cells)
        return Markup('<div class="scroll"><table class="own">{}</table></div>').format(Markup().join(rows))

    def _display(self, rows: Sequence[Math]) -> Iterator[Line]:
        """A row that only goes on with the term above belongs to the same line."""
        heads = {written.size(head): head for row in rows if (head := written.columns(row.symbols)[0])}
        is_aligned = len(rows) > 1 and max(heads, default=math.inf) <= WIDEST_HEAD
        ghosts = [written.typeset(heads[size], True) for size in sorted(heads)[-3:] if is_aligned]
        lines: list[Line] = []
        for row in rows:
            head, rest = written.columns(row.symbols)
            trimmed = written.unindented(rest)
            is_inset = not head and (trimmed != rest or (bool(heads) and not is_aligned))
            own = Line("row" + " inset" * is_inset, Markup(), number=row.number, ghosts=ghosts, continues=bool(lines))
            if lines and not head and not self._homes.has_any(row) and not written.starts_with_relation(trimmed):
                lines[-1].more.append(own)
            else:
                lines.append(own)
                self._line, self._above, self._rows = own, self._rows, []
            self._rows.append(row)
            flags = self._annotate(row)
            head, rest = (head, trimmed) if is_aligned else ((), written.unindented(head + rest))
            border = rest[0].start if head and rest else row.end if head else -1
            own.head = written.typeset(
                head, True, {at: it for at, it in flags.items() if at < border}, self._wrong(row)
            )
            own.content = written.typeset(
                rest, True, {at: it for at, it in flags.items() if at >= border}, self._wrong(row)
            )
        yield from lines
        yield from self._pending()

    def _wrong(self, formula: Math) -> list[range]:
        """What the repairs change in it."""
        own = (span for span in self._edited if span.file == formula.file and formula.start <= span.start < formula.end)
        return [range(span.start, span.end) for span in own if span.end - span.start <= LONGEST_MARKED]

    def _annotate(self, item: Math | Part) -> dict[int, partial[Markup]]:
        """Gives the present line what belongs to `item`. A fault is flagged unless it has a row to itself."""
        line, homes = self._line, self._homes
        line.ids += self._ids(item)
        line.ids += (self.margin.targets[place] for place in self._places.get(id(item), ())[:1])
        notes = self.margin.place(sorted(homes.notes.get(id(item), ()), key=lambda note: homes.offset(note.place)))
        line.notes += notes
        for theorem, result in homes.steps.get(id(item), ()):
            self._check(theorem, result)
        self._waiting += homes.after.get(id(item), ())
        if line.kind.startswith("row") and len(line.checks) < 2 and len(notes) < 2:
            return {}
        return {self._offset(note, item): partial(flagged, note) for note in notes if note.is_fault}

    def _offset(self, note: Note, item: Math | Part) -> int:
        """Where its repair starts, if that is in `item`."""
        starts = [edit.span.start for edit in note.repair.edits] if note.repair else []
        own = (start for start in starts if isinstance(item, Math) and item.start <= start < item.end)
        return next(own, self._homes.offset(note.place))

    def _check(self, theorem: TheoremResult, result: Result) -> None:
        margin, line, step = self.margin, self._line, result.step
        check: Check = margin.check(theorem, result, step)
        if (chain := resumed(step)) and not isinstance(start := chain.lines[-1].content, Unread):
            check.start = start
            is_above = any(row is self._homes.at(chain.lines[-1].place) for row in self._above)
            line.aside = line.aside if is_above else ("goes on from ", line_before(step))
        line.checks.append(check)
        homeless: list[Note] = [
            n for n in margin.notes if n.results[0].step.id == step.id and self._homes.at(n.place) is None
        ]
        line.notes += margin.place(homeless)
        self._stands(theorem)
        if theorem.composed and result is theorem.results[-1]:
            self._unproved.append(theorem)

    def _inline(self, items: Iterable[Item]) -> Markup:
        return Markup().join(map(self._item, items))

    def _item(self, item: Item) -> Markup:
        if isinstance(item, str):
            return as_html(item)
        flags = self._annotate(item) if isinstance(item, Math) or item.kind in ("fault", "directive") else {}
        if isinstance(item, Math):
            head, rest = written.columns(item.symbols)
            return written.typeset(head + rest, item.is_display, flags, self._wrong(item))
        match item.kind:
            case "theorem":
                return self._heading(item) + " " + self._inline(item.content)
            case "footnote":
                self._footnotes.append(item)
                return Markup('<sup><a id="from-{0}" href="#footnote-{0}">{0}</a></sup>').format(len(self._footnotes))
            case "reference":
                return self._reference(item.name, str(item.content[0]))
            case "citation":
                keys = (self._reference(f"cite {key.strip()}", r"\ref", key.strip()) for key in item.name.split(","))
                return Markup("[{}]").format(
                    Markup(", ").join((*keys, *[self._inline(item.content)] * bool(item.content)))
                )
            case "new line":
                return Markup("<br>")
            case "end of proof":
                return Markup('<span class="qed"></span>')
        self._line.ids += self._ids(item)
        return Markup(_TAGS.get(item.kind, "{}")).format(self._inline(item.content)) + " " * (item.kind == "cell")

    def _reference(self, label: str, command: str, unknown: str = "") -> Markup:
        """One to a label that the paper does not have, or whose number is not known, shows the label."""
        if label not in self._labels:
            return as_html(f"({label})" if command == r"\eqref" else unknown or label)
        name, owner = self._labels[label]
        is_equation = isinstance(owner, Math) or owner.kind == "equations"
        number = name.rpartition(" ")[2] if re.search(r"\d", name) else name
        if command in (r"\ref", r"\eqref", r"\pageref", r"\labelcref") or is_equation:
            words = number or label
            words = f"({words})" if command == r"\eqref" or (is_equation and command != r"\ref") else words
        else:
            words = f"Section {name}" if name and isinstance(owner, Part) and owner.kind == "heading" else name or label
        return Markup('<a href="#{}">{}</a>').format(anchor(f"label {label}"), as_html(words))


def _labels(body: Part) -> Iterator[tuple[str, tuple[str, Math | Part]]]:
    """Each label with the name or number of what has it. A row with no number has that of the next in its display."""
    number = ""
    for item in reversed([item for item in body.walk() if not isinstance(item, str)]):
        if isinstance(item, Math) and item.is_display:
            yield from ((label, (item.number or number, item)) for label in item.labels)
            number = (item.number or number) * item.goes_on
        elif isinstance(item, Part):
            yield from ((label, (item.name, item)) for label in item.labels)


def _displays(rows: Sequence[Math]) -> list[Sequence[Math]]:
    starts = [at for at, row in enumerate(rows) if not (at and row.goes_on)]
    return [rows[start:end] for start, end in pairwise((*starts, len(rows)))]


def _is_block(item: Item) -> bool:
    if isinstance(item, Part):
        return item.kind in _BLOCKS and (item.kind != "theorem" or bool(item.content))
    return isinstance(item, Math) and item.is_display


def _unwrapped(items: Sequence[Item]) -> Iterator[Item]:
    """A font that holds paragraphs or displays is given to each run of words in it."""
    for item in items:
        if not (isinstance(item, Part) and item.kind in ("em", "b", "sc", "code")):
            yield item
            continue
        for is_block, group in groupby(_unwrapped(item.content), _is_block):
            run = list(group)
            yield from run if is_block else [Part(item.kind, run)]


def _spoken(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if not (isinstance(item, Part) and item.kind == "footnote")]


def _split(items: Sequence[Item], kind: str) -> list[list[Item]]:
    groups: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Part) and item.kind == kind:
            groups.append([])
        else:
            groups[-1].append(item)
    return groups


def _unlinked(content: Markup) -> Markup:
    return Markup(re.sub(r"</?a\b[^>]*>", "", content))
