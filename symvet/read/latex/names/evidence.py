"""Gathers what a paper's formulas show of the sorts of its names, region by region."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, has_text, key, nested, run_together
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names import customs, descriptions, equated, sequences, special, stated, varying
from symvet.read.latex.names.declared import pattern_of
from symvet.read.latex.names.sorts import SCOPE, Region, Trait, is_transpose, spellings
from symvet.read.latex.names.unread import Account
from symvet.read.latex.names.usage import Survey, is_probability, run_head
from symvet.read.latex.outline.model import ON_LINES
from symvet.read.latex.outline.scopes import Directive, Scope, Shown
from symvet.read.latex.source import symbols

_ARITHMETIC = ("+", "-", r"\pm", r"\mp", *symbols.JOINTS)
_TELLING_NOTHING = frozenset((*_ARITHMETIC, *symbols.CLOSERS))
_ASSIGNING = (r"\leftarrow", r"\gets")
_BETWEEN_SIDES = shapes.RELATIONS | {":", "and", ";", *_ASSIGNING}
_RANGE_END = re.compile(r"\.\.[^,]*|\\(?:sum|prod)[^^]*\^\S*|dots[^$]*|\[[^\]]*\]")
_ENTRIES = re.compile(r"[(\[]\\?[a-zA-Z]+_\{i,? ?j\}[)\]](_|[.,]?$)")
_RECTANGULAR = re.compile(r"z=[a-z]\+(i[a-z]|[a-z]i)[.,]?")
_SETS: tuple[tuple[str, Trait], ...] = (
    (r".*\^\{.*\\times.*\}|\\mathbb\{S\}.*\^.*|\\mathcal\{[LB]\}\(.*", "matrix"),
    (r"(\\math[a-z]+\{)?(M|Mat|GL|SL|S?O|S?U|Sym|End)\}?(_.*|\(.*)", "matrix"),
    (r"\\math(bb|bf)\{C\}.*", "complex"),
    (
        r"(\\math(bb|bf|cal)\{[RZN]\}|\\Re|R|\\mathrm\{R\})(_\{[^{}]*\})?\^\{(?![+*-]+\}|1\}).*|[\[(\\].*[\])}]\^\{[a-zA-Z]\}",
        "vector",
    ),
    (r"\\\{0,1\\\}|\\\{1,0\\\}", "binary"),
    (r"\\math(bb|bf)\{[RQ]\}.*|[\[(].*,.*[\])]", "number"),
    (r"\\mathbb\{N\}(_\{(\+|>0|1|\\ge 1)\}|\^\{[+*]\})?|\\mathbb\{Z\}(_\{(>0|\\ge 1)\}|\^\{\+\})", "size"),
    (r"\\mathbb\{[NZ]\}.*", "whole number"),
)


def _confined(atoms: Atoms) -> Iterator[str]:
    signs = shapes.relations(atoms)
    if any(atoms[at].is_sign("<", ">", r"\le", r"\ge", r"\in") for at in signs):
        yield from (atom.head for side in shapes.cut(atoms, signs) for atom in shapes.index_list(side) or ())


def gather(root: Scope, survey: Survey) -> Survey:
    """`survey`, with its regions filled in."""
    regions = survey.regions
    placed: list[tuple[Shown, Region, bool]] = []
    sections: list[Region] = []
    theorems: dict[Scope, Region] = {}

    def visit(scope: Scope, theorem: Scope | None, stating: bool) -> None:
        for item in scope.items:
            if isinstance(item, Scope):
                own = item.proves or item if item.kind in ("theorem", "proof") else theorem
                visit(item, own, item.kind == "theorem" or (stating and item.kind != "proof"))
            elif isinstance(item, Shown):
                if not sections or sections[-1].title != (item.section or "the text"):
                    sections.append(Region(item.section or "the text", regions.paper))
                region = sections[-1]
                if theorem:
                    region = theorems.setdefault(theorem, Region(theorem.name or "a proof", region))
                placed.append((item, region, stating))

    visit(root, None, False)
    regions.all = [*sections, *theorems.values()]
    sequences.note([shown for shown, _, _ in placed], survey)
    for shown, region, stating in placed:
        regions.enter(region, shown.source, shown.start)
        region.formulas.append(shown)
        if stating and not shown.is_display:
            region.fresh |= {run_head(run) for run in descriptions.subjects(shown.atoms, every_side=True)}
        uses = _Uses(region, survey, customs.has_numbers_put_in(shown.atoms), stating)
        for statement in shown.statements:
            for atoms in (clean(statement.atoms), *statement.qualifiers):
                uses.formula(atoms)
                survey.confined.update(_confined(atoms))
    for region in regions.all:
        region.fresh -= survey.dates
    survey.placed = [(shown, region) for shown, region, _ in placed]
    survey.account = Account(survey.placed, dict(descriptions.leads(root)))
    descriptions.note(survey.placed, root)
    stated.note(survey.placed, {shown for shown, _, is_said in placed if is_said})
    survey.varying = varying.named([shown for shown, _, _ in placed])
    special.note([shown for shown, _, _ in placed], root, regions.paper)
    for shown, region, _ in placed:
        for statement in shown.statements:
            equated.note(clean(statement.atoms), region)
    _note_directives([i for i in root.walk() if isinstance(i, Directive) and not ON_LINES.fullmatch(i.text)], survey)
    paper = regions.paper
    regions.operands = {name for region in regions.all for name, trait in region.found if trait == "operand"}
    if any(region.near(name, "event") for region in regions.all for name in regions.under_small_p):
        paper.note("p", "event", "it is applied to an event", pattern_of("p")[0])
    if ("p", "event") in paper.found and ("P", "measure") not in paper.found:
        regions.events |= regions.under_small_p
    return survey


def _note_directives(directives: list[Directive], survey: Survey) -> None:
    """What a directive claims, and the ends of its ranges, are in no one section. So those names are alike in all."""
    paper = survey.regions.paper
    texts = [item.text if item.word == "claim" else " ".join(_RANGE_END.findall(item.text)) for item in directives]
    words = {word for text in texts for word in re.findall(r"[^\W\d_]+", text)}
    for name in survey.bounded:
        for trait in ("operand", "last factor", "own"):
            paper.note(name, trait, "its use in a directive", pattern_of(name)[0])
    for name in survey.sizes:
        if re.sub(r"^\\|[_'].*", "", name) in words:
            paper.note(name, "size", "it ends a range", pattern_of(name)[0])
            for region in survey.regions.all:
                region.fresh.discard(name)
    if any(item.word in ("regular", "network", "event", "independent") for item in directives):
        paper.note("p", "event", "a directive speaks of events", pattern_of("p")[0])


class _Uses:
    """`has_values` says that the 0 and 1 above a name are exponents."""

    def __init__(self, region: Region, survey: Survey, has_values: bool, is_stating: bool) -> None:
        self.region, self.survey, self.has_values, self.is_stating = region, survey, has_values, is_stating
        self.offset: set[str] = set()  # the names to which this formula adds a number

    def _note(self, run: Atoms, trait: Trait, why: str) -> None:
        names = spellings(run)
        is_generic = any(a.head in self.survey.indices or a.text in "ijkt" for a in run[-1].sub or ())
        for name in names if is_generic else names[:1]:
            self.region.note(name, trait, why, run[0])
        if trait == "matrix":
            self.region.note(SCOPE, trait, why, run[0])

    def formula(self, atoms: Atoms) -> None:
        positions = shapes.outer_signs(atoms, _BETWEEN_SIDES)
        sides = shapes.cut(atoms, positions)
        summands = [
            at
            for at, atom in enumerate(atoms)
            if atom.kind != "sign" and not (at and shapes.ends_operand(atoms[at - 1]))
        ]
        self.offset = {atoms[at].key for at in summands if customs.is_offset(atoms[at + 1 : at + 4])}
        if circle := customs.circle_constant(atoms):
            self.region.note(r"\pi", "constant", "it stands as in an integral's value", circle)
        listed = shapes.listed_range(atoms)
        if listed and listed.last and has_sign(atoms, r"\ldots"):
            self._sizes(listed.last)
        for left, at, right in zip(sides, positions, sides[1:], strict=False):
            self._related(left, atoms[at], right, atoms[at + len(right) + 1 :][:1])
        for side in sides:
            self._row(side, "")
            if positions and not listed and self.survey.indices:
                bound = {letter.head for atom in nested(side) if shapes.is_big(atom) for letter in atom.sub or ()}
                for letter in shapes.outside_subscripts(side):
                    if letter.head in self.survey.indices and letter.head not in bound:
                        self.region.note(letter.head, "free", "", letter)
            if positions and shapes.is_lone_name(side) and side[-1].sup is None:
                self._note(side, "last factor", "")
                if len(side) == 1 and not has_sign(atoms, "."):
                    self._note(side, "own", "it is a side of a relation")

    def _related(self, left: Atoms, sign: Atom, right: Atoms, following: Atoms) -> None:
        trait: Trait | None = None
        if sign.is_sign("=", ":=", *_ASSIGNING):
            self._equation(left, right)
        elif sign.is_sign("<", ">", r"\le", r"\ge") and key(right[:1]) == "0" and len(left) == 1 and left[0].primes:
            self._note((shapes.unprimed(left[0]),), "function", f"{left[0].key} is given a sign")
        if sign.text == r"\in":
            written = key(shapes.split(right, ",")[0])
            trait = next((trait for form, trait in _SETS if re.fullmatch(form, written)), None)
        elif sign.text == r"\sim":
            trait = "binary" if "Bern" in key(right) and "+" not in key(right) else "random variable"
        elif sign.text == ":" and following and following[0].is_sign(r"\to", r"\mapsto"):
            trait = "function"
        elif (sign.text in (r"\succ", r"\succeq") and key(right) == "0") or (
            sign.text == "=" and (has_text(right[:2], r"\matrix") or _ENTRIES.match(key(right)))
        ):
            trait = "matrix"
        is_listed = sign.text == r"\in" and key(right[:1]) == r"\{" and any(a.kind == "digit" for a in right)
        for run in descriptions.subjects(left) if trait != "binary" and (is_listed or sign.text == r"\sim") else ():
            self._note(run, "many values", "")
        for run in descriptions.subjects(left) if trait else ():
            assert trait
            self._note(run, trait, f"{sign.text} {key(right)[:30]}")
            if trait == "function":
                self._note(run, "called", "")

    def _equation(self, left: Atoms, right: Atoms) -> None:
        if _RECTANGULAR.fullmatch(f"{key(left)}={key(right)}"):
            self._note(left, "complex", "it has a real and an imaginary part")
        if len(left) == 4 and left[0].key == "P" and shapes.is_bracketed(left[1:]) and key(right) != left[2].key:
            is_measured = any(atom.text in symbols.PROBABILITIES for atom in nested(right))
            if not is_measured and any(atom.head == left[2].key for atom in customs.computed_with(right)):
                self.region.note("P", "no measure", "its argument is a number", left[0])
        for atom in customs.iterates(left, right):
            self.region.note(atom.stem, "label", f"{left[0].key} is an iterate", atom)

    def _sizes(self, limit: Atoms) -> None:
        if not any(atom.is_sign("|", "(", "/") or atom.parts for atom in limit):
            for atom in filter(shapes.is_symbol, limit):
                self.region.note(atom.head, "size", "it ends a range", atom)

    def _row(self, atoms: Atoms, within: str) -> None:
        """`within` is "scalar" for a row that must be a number, and "arithmetic" for another part of a term."""
        pairs, at, inner_until = shapes.partners(atoms), 0, -1
        if within == "scalar" and any(a.is_sign("|", r"\|", r"\langle") or a.primes or _is_turned(a) for a in atoms):
            within = "arithmetic"
        while at < len(atoms):
            if (atom := atoms[at]).plain and (atom.kind == "digit" or atom.sign in _TELLING_NOTHING):
                at += 1
                continue
            end = shapes.run_end(atoms, at)
            run, last = atoms[at:end], atoms[end - 1]
            inside = atoms[end + 1 : pairs[end]] if end in pairs and shapes.is_opener(atoms[end]) else None
            word = run_together(run)
            if inside is not None and is_probability(word, inside):
                self._events(word, last, inside)
                if word != "p":
                    at = pairs[end] + 1
                    continue
            if shapes.is_symbol(atom):
                self._name(atoms, at, end, inside, within if at > inner_until or not within else "arithmetic")
                if inside is not None or word in symbols.OPERATORS:
                    inner_until = max(inner_until, pairs.get(end, len(atoms)))
            elif shapes.is_big(atom):
                self._big(atom)
            elif atom.is_sign(r"\ldots"):
                for other in atoms[at + 1 : at + 3]:
                    if other.sub and any(a.stem == other.stem for a in atoms[max(at - 3, 0) : at]):
                        self._sizes(other.sub)
            else:
                self._compound(atom)
            if word in symbols.MATRIX_OPERATORS or atom.text == r"\matrix" or is_transpose(last.sup or ()):
                self.region.note(SCOPE, "matrix", f"{last.key[:30]} stands here", last)
            if customs.shows_matrices(atoms, at):
                self.region.note(SCOPE, "matrix", f"{key(atoms[at : at + 4])[:30]} stands here", atom)
            is_turned = atom.primes or (key(atom.sup or ()) == "T" and "T" not in self.survey.letters)
            if shapes.is_closer(atom) and is_turned and any(map(shapes.starts_operand, atoms[end : end + 1])):
                self.region.note(SCOPE, "matrix", "a bracket is transposed here", atom)
            if last.sup and not shapes.is_big(last) and not last.is_sign(*symbols.INTEGRALS):
                self._exponent(last, run)
            at = end

    def _compound(self, atom: Atom) -> None:
        if atom.text == r"\sqrt" and key(atom.parts[0]) == "-1":
            self.region.note("i", "constant", "a root of -1 stands here", atom)
        is_derivative = atom.text == r"\frac" and all(
            part and part[0].text in ("d", r"\partial") for part in atom.parts
        )
        for count, part in enumerate(atom.parts):
            below = atom.text == r"\sqrt" or (atom.text == r"\frac" and count and not is_derivative)
            self._row(part, "scalar" if below else "arithmetic" if atom.text == r"\frac" else "")

    def _exponent(self, base: Atom, run: Atoms) -> None:
        script = base.sup or ()
        if not shapes.is_symbol(base) or run[-1].head == "e":
            if key(script) not in ("T", "H", "c", "C") and not shapes.is_bracketed(script):
                self._row(script, "scalar" if base.head != "e" else "arithmetic")
        elif not shapes.is_lone_name(script):
            self._row(script, "")
        if base.head == "e" and not key(script).isdecimal() and key(script) not in symbols.LABELS:
            self.region.note("e", "constant", "it is raised to a power", base)
            if any(atom.key == "i" for atom in script) and len(script) > 1:
                self.region.note("i", "constant", "it stands in an exponent of e", base)
        elif shapes.is_symbol(base) and key(script) in ("0", "1") and not self.has_values:
            self.region.note(base.stem, "label", f"{base.key} stands here", base)
        elif base.key == "i^{2}":
            self.region.note("i", "constant", "it is squared", base)

    def _name(self, atoms: Atoms, at: int, end: int, inside: Atoms | None, within: str) -> None:
        run, last = atoms[at:end], atoms[end - 1]
        before, after = atoms[at - 1] if at else None, atoms[end] if end < len(atoms) else None
        split = len(run) > 1 and all(atom.text in self.survey.letters for atom in run)
        if is_transpose(last.sup or ()) or (after and self._turns(last, after)):
            self._note((shapes.unprimed(last),), _array_sort(last), "it is transposed")
        if last.text == "e" and before and before.text in ("log", "ln", r"\pi"):
            self.region.note("e", "constant", f"it follows {before.text}", last)
        if last.text in symbols.BINDERS and key((last.sub or ())[:1]) == "e":
            self.region.note("e", "own", "it is chosen", last)
        if last.primes == 2 and last.text in "cfghuvCFUV":
            self._note((shapes.unprimed(last),), "function", f"{last.key} stands here")
        if last.key == "e" and customs.is_argument(atoms, at):
            self._note(run, "own", "it is the argument of a function")
        if has_text(atoms[max(at - 1 - customs.is_argument(atoms, at), 0) : at], "Re", "Im", r"\Re", r"\Im"):
            self._note(run, "complex", "its real or imaginary part is taken")
        if last.text == "d" or key(run[:-1]) == "d":
            self._differential(atoms, at)
        if last.text == r"\pi" and last.sub is None and customs.is_share(atoms, at):
            self._note(run, "own", "it is used as a share or a profit")
        for letter in run[:-1] if split else ():
            self._note((letter,), "operand", "its use in arithmetic")
        run = run[-1:] if split else run
        if inside is not None:
            if customs.are_arguments(inside) and last.sup is None:
                self._note(run, "function", f"it is applied to {key(inside)[:20]}")
                if inside[0].text.startswith(r"\mathbf"):
                    self._note(run, "of a vector", "")
                if not self.is_stating:
                    self._note(run, "applied", "")
                if last.primes:
                    self._note((*run[:-1], shapes.unprimed(last)), "function", f"{last.key} is applied")
            return
        acts = after is not None and shapes.starts_operand(after)
        follows = before is not None and before.kind != "text" and shapes.ends_operand(before)
        follows = follows and before is not None and not before.is_sign("|") and not _is_operator(before)
        joined = any(other and other.is_sign(*_ARITHMETIC) for other in (before, after))
        if within or split or acts or follows or joined or key(last.sup or ()).isdecimal():
            if not (acts and _is_operator(last)):
                self._note(run, "operand", "its use in arithmetic")
            if not acts:
                self._note(run, "last factor", "")
        power = key(last.sup or ())
        if (
            within == "scalar"
            or power in (r"\alpha", r"1-\alpha")
            or (after and customs.is_offset(atoms[end : end + 3]))
        ):
            self._note(run, "scalar use", "it stands where only a number can")

    def _differential(self, atoms: Atoms, at: int) -> None:
        """A variable of integration under P makes it a density."""
        applied = {atoms[p + 2].key for p in range(at - 2) if atoms[p].key == "P" and shapes.is_opener(atoms[p + 1])}
        if any(atom.key in applied for atom in atoms[at + 1 : at + 2]) and has_sign(atoms[:at], r"\int"):
            self.region.note("P", "no measure", "it is integrated", atoms[at])

    def _turns(self, name: Atom, after: Atom) -> bool:
        """Whether the prime or T on `name` is a transpose, as in X'X."""
        if name.primes and shapes.unprimed(name).key in self.offset:
            return False
        turned = name.primes == 1 or (key(name.sup or ()) == "T" and "T" not in self.survey.letters)
        return turned and shapes.starts_operand(after) and (not name.primes or after.key == shapes.unprimed(name).key)

    def _big(self, big: Atom) -> None:
        condition = shapes.split(big.sub or (), "\\\\")[0]
        sides = shapes.cut(condition, shapes.relations(condition))
        for limit in (big.sup or (), *(sides[-1:] if len(sides) > 2 else ())):
            self._sizes(limit)
        if len(sides) == 2 and big.sup and shapes.is_lone_name(sides[1]):
            self.region.note(key(sides[1]), "whole number", "it starts a range", sides[1][0])

    def _events(self, word: str, letter: Atom, inside: Atoms) -> None:
        regions = self.survey.regions
        if word == "p":
            regions.under_small_p |= {atom.head for atom in inside if shapes.is_symbol(atom)}
            if has_sign(inside, r"\neg", r"\land", r"\lor") or inside[0].is_sign(r"\sim"):
                regions.paper.note(word, "event", "its events are joined by signs of logic", letter)
        else:
            regions.paper.note("P", "measure", "", letter)
            for part in shapes.split(inside, ",", "|", r"\land", r"\lor", r"\neg"):
                part = part[0].parts[0] if len(part) == 1 and part[0].text == r"\bar" else part
                if shapes.is_lone_name(part):
                    regions.events.add(run_head(part))
                    self.region.note(run_head(part), "event", f"it stands alone in {word}(..)", part[0])


def _is_turned(atom: Atom) -> bool:
    return atom.sup is not None and (is_transpose(atom.sup) or key(atom.sup) == "T")


def _array_sort(name: Atom) -> Trait:
    return "matrix" if re.search(r"(?<![a-z\\])\\?[A-Z]", name.stem) else "vector"


def _is_operator(atom: Atom) -> bool:
    return atom.text in symbols.OPERATORS or atom.text in symbols.OPERATOR_LETTERS or atom.text == "d"
