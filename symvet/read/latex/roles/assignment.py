"""Walks the outline once and settles, for each formula, what is declared there and what is to be done with it.

No formula is read yet, because a definition holds in its whole scope and may come after its uses.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symvet.document.errors import InputError
from symvet.document.terms import Var
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, key, nested
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names.declared import Defined, Names
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.outline.scopes import Directive, Item, Scope, Shown
from symvet.read.latex.roles import definitions, prose
from symvet.read.latex.roles.directives import (
    Change,
    Declaration,
    State,
    misuse,
    renaming,
    supposing,
)
from symvet.read.latex.roles.domains import confined
from symvet.read.latex.roles.equations import Equation, Equations
from symvet.read.latex.roles.phrases import Text
from symvet.read.latex.roles.pointing import Job, Pointing
from symvet.read.latex.roles.ranges import fill_in
from symvet.read.latex.roles.surveying import mentioned

_DECLARING = (
    "regular",
    "convention",
    "network",
    "items",
    "values",
    "real",
    "size",
    "integer",
    "function",
    "matrix",
    "vector",
    "random",
    "constant",
    "family",
    "event",
    "index",
    "alias",
)


class Plan(Pointing):
    """`states` has what holds at the end of each scope, and `inferred` the definitions that no word or sign marks.

    A definition is `foreseen` if a statement before it uses its name, which is then read with the names given.
    """

    def __init__(self, root: Scope, paper: Paper) -> None:
        super().__init__(root, paper)
        self.states: dict[Scope, State] = {}
        self.declared: dict[Directive, Defined] = {}
        self.inferred: dict[Defined, Equation] = {}
        self.foreseen: dict[Defined, Names] = {}
        self._equations = Equations(self.wording, paper)
        self._inherited: dict[Scope, list[Change]] = {}
        self._mentioned: set[str] = set()
        self._recent: set[str] = set()
        self._in_statements: set[str] = set()
        self._used: dict[Scope | None, set[str]] = {}
        self._scope(root, State(), set(), in_statement=False)

    def _explicit(self, shown: Shown, names: Names) -> Iterator[Defined]:
        job = self.jobs[shown]
        for count, statement in enumerate(shown.statements if shown.has_relation and job.role != "skip" else ()):
            for name, body in definitions.explicit(statement, job.is_defining):
                if (count, name) not in job.definitions:
                    self._define(shown, count, name, body, names)
                yield job.definitions[count, name]

    def _define(self, shown: Shown, count: int, name: int, body: int, names: Names) -> Defined:
        """Makes side `body` of a statement the definition of side `name`, together with the rows of its other cases."""
        statement = shown.statements[count]
        sides, _ = statement.cut_at(statement.relations)
        listed = filter(None, map(shapes.listed_range, statement.qualifiers))
        indices = [letter.head for bounds in listed for letter in bounds.indices]
        cases, rows = ((), []) if name else definitions.by_cases(shown, count)
        found = definitions.defined(sides[name], cases or sides[body], self.paper, names, indices)
        found.body = cases or confined(sides[name], sides[body], shown, statement, self._items)
        found.fault = statement.fault.message if statement.fault else found.fault
        if not cases and definitions.is_conditional(shown, statement):
            found.fault = "its cases are not clear: write them with `cases`"
        self.jobs[shown].definitions |= {(row, name): found for row in rows or [count]}
        return found

    def _hoisted(self, scope: Scope, names: Names, own: bool = True) -> Iterator[Defined]:
        """The definitions that hold in all of `scope`. Those in a list or a definition environment reach out of it."""
        for item in scope.items:
            if isinstance(item, Shown):
                yield from self._explicit(item, names)
            elif isinstance(item, Scope) and item.kind in ("block", "stipulation"):
                yield from self._hoisted(item, names, own=False)
            elif isinstance(item, Directive) and item.word == "define" and own:
                if item in self._targets:
                    found = [d for shown in self._targets[item] for d in self._explicit(shown, names)]
                    if not found:
                        raise InputError("there is no name with := or = after it on that line", item.place)
                    yield from found
                else:
                    yield self.declared.get(item) or self.declared.setdefault(
                        item, Declaration(item, self.paper).define(names)
                    )

    def _scope(self, scope: Scope, state: State, used: set[str], in_statement: bool) -> list[Change]:
        """Plans `scope`, and gives the changes that outlast it."""
        changes: list[Change] = []
        lasting: list[Change] = []
        first: dict[str, Defined] = {}
        for change in self._quantifying(scope, state.names) if scope.kind == "theorem" else ():
            changes.append(change)
            state = change(state)
        for found in self._hoisted(scope, state.names):
            if scope.kind not in ("block", "stipulation") or found in self.declared.values():
                first.setdefault(key(found.pattern), found)
        for found in first.values():
            changes.append(_defining(found))
            state = changes[-1](state)
        if scope.kind == "theorem":
            for change in self._naturals(scope, state.names):
                changes.append(change)
                state = change(state)
            state = self._with_proof_names(scope, state)
        for item in scope.items:
            for change, outlasts in self._item(item, scope, state, used, in_statement):
                state = change(state)
                changes.append(change)
                lasting += [change] * outlasts
            if not isinstance(item, Scope):
                self._settle(item, state)
        if scope.kind == "theorem":
            changes += map(supposing, self.hypotheses.of_statement(scope))
            self._inherited[scope] = changes
            state = replace(state, hypotheses=(*state.hypotheses, *self.hypotheses.for_proof[scope]))
        self.states[scope] = state
        return lasting if scope.kind in ("block", "stipulation") else []

    def _quantifying(self, theorem: Scope, names: Names) -> Iterator[Change]:
        """A name that a statement lets take any value is its own, whatever the text before it has defined."""
        formulas = [item for item in theorem.walk() if isinstance(item, Shown)]
        letters = tuple(Text(formulas, theorem.closing).quantified())
        for shown in formulas:
            self.jobs[shown].quantified = letters
        for found in filter(None, (names.numbers.match((letter,), 0) for letter in letters)):
            if isinstance(found.meaning, Defined) and found.meaning not in self.declared.values():
                yield renaming(partial(definitions.forgetting, found=found.meaning))

    def _naturals(self, theorem: Scope, names: Names) -> Iterator[Change]:
        """A letter that a statement calls a natural number is a size there and in the proof, but not elsewhere."""
        statements = (found for item in theorem.walk() if isinstance(item, Shown) for found in item.statements)
        for atoms in (atoms for found in statements for atoms in (clean(found.atoms), *found.qualifiers)):
            for letter in shapes.naturals(atoms):
                if letter.head not in self.paper.survey.indices and names.numbers.match((letter,), 0) is None:
                    name, latex = self.paper.register.spelt((letter,))
                    yield _sizing(Var(name, "size", 1, latex), letter)

    def _with_proof_names(self, theorem: Scope, state: State) -> State:
        """A statement may use notation that its proof defines. A plain name is `foreseen`, and an unknown there."""
        formulas = [item for item in theorem.walk() if isinstance(item, Shown)]
        own, letters = {key(s.atoms) for s in formulas}, {atom.head for s in formulas for atom in nested(s.atoms)}
        letters -= {letter.head for shown in formulas[:1] for letter in self.jobs[shown].quantified}
        self._in_statements |= letters
        for proof in self._proofs[theorem]:
            for found in self._hoisted(proof, state.names, own=False):
                if state.names.numbers.match(found.pattern, 0) is not None:
                    continue
                if shapes.is_lone_name(found.pattern) and not found.parameters:
                    self.foreseen |= {found: state.names} if found.pattern[-1].head in letters else {}
                elif key(found.pattern[:1]) not in own:
                    state = _defining(found)(state)
        return state

    def _settle(self, item: Shown | Directive, state: State) -> None:
        if isinstance(item, Directive) and item in self.declared:
            self.declared[item].names = state.names
        self.jobs[item].state = state
        for found in self.jobs[item].definitions.values():
            found.names = state.names

    def _item(
        self, item: Item, scope: Scope, state: State, used: set[str], in_statement: bool
    ) -> Iterator[tuple[Change, bool]]:
        """The changes that `item` makes, each with whether it outlasts a list or a definition environment."""
        if isinstance(item, Scope):
            for change in self._inherited.get(item.proves, ()) if item.proves else ():
                state = change(state)
            shared = item.kind in ("block", "stipulation")
            stating = item.kind == "theorem" or (in_statement and item.kind != "proof")
            inner = used if shared else used | self._used.get(item.proves, set())
            self._used[item] = inner
            yield from ((change, True) for change in self._scope(item, state, inner, stating))
        elif isinstance(item, Directive):
            names = mentioned(item, self.paper)
            self._mentioned |= names
            used |= names
            try:
                points = item.word == "assume" and item in self._targets
                yield from ((change, points) for change in self._directive(item, state))
            except InputError as error:
                raise InputError(error.message, error.place or item.place) from None
        else:
            job = self.jobs[item]
            if item.for_all:
                fill_in(item, state.names, self.paper.survey)
            stipulated = scope.kind == "stipulation" or prose.is_supposed(item)
            if stipulated and item.is_display and not (job.role or in_statement):
                job.trusted.setdefault(0, f"stated in {scope.name}" if scope.kind == "stipulation" else "supposed")
            if job.role != "skip":
                self._implicit(item, job, state.names, used, in_statement)
            yield from ((_defining(found), True) for found in job.definitions.values())

    def _directive(self, directive: Directive, state: State) -> Iterator[Change]:
        word = directive.word
        if word in _DECLARING:
            yield getattr(Declaration(directive, self.paper), word)(state.names)
        elif directive in self.declared:
            yield _defining(self.declared[directive])
        elif directive in self._chosen:
            target = self._targets[directive][0]
            yield from (supposing(self.hypotheses.part(target, sign)) for sign in self._chosen[directive])
        elif word == "assume" and directive in self._targets:
            yield from (supposing(self.hypotheses.shown(target)) for target in self._targets[directive])
        elif word in ("assume", "independent"):
            yield supposing(self.hypotheses.written(directive))
        elif word in ("claim", "trust") and directive not in self._targets:
            self.jobs[directive].role = "claim"
        elif word != "link" and directive not in self._targets:
            raise misuse(directive)

    def _implicit(self, shown: Shown, job: Job, names: Names, used: set[str], in_statement: bool) -> None:
        """Adds the definitions that are written with `=` or on a brace, and notes the names that `shown` uses."""
        naming = self.wording[shown].naming
        earlier = used - self._recent if naming == "where" else used
        before = set(used) if shown.is_display else set()
        for count, statement in enumerate(shown.statements):
            sides, signs = statement.cut_at(statement.relations)
            is_free = not (job.role or job.link or job.is_linked or statement.is_logical or statement.fault)
            if signs and is_free and job.supposed.isdisjoint(signs) and all(at != count for at, _ in job.definitions):
                for name, body, sign in ((0, 1, signs[0]), (len(signs), len(signs) - 1, signs[-1])):
                    equation = Equation(shown, sides[name], sign, sides[body], in_statement)
                    if kind := self._equations.kind(equation, names, earlier, self._mentioned):
                        defined = self._define(shown, count, name, body, names)
                        self.inferred |= {defined: equation} if kind == "inferred" else {}
                        if shapes.is_lone_name(defined.pattern) and defined.pattern[-1].head in self._in_statements:
                            self.foreseen[defined] = names
                        names = definitions.declaring(names, defined)
                        break
            for at, (name_atoms, spanned) in enumerate(definitions.underbraced(statement.atoms), 1):
                if shown.is_display and definitions.is_new(name_atoms, names, self.paper, used | self._mentioned):
                    job.definitions[count, -at] = definitions.defined(name_atoms, spanned, self.paper, names)
                    names = definitions.declaring(names, job.definitions[count, -at])
            found = {name for side in sides for name in definitions.new_names(side, names, self.paper)} - {"?"}
            self._mentioned |= found
            if shown.is_display or job.role or (in_statement and signs):
                used |= found
        if shown.is_display:
            self._recent = used - before
        elif naming == "where":
            for found_name in job.definitions.values():
                self._backdate(shown, found_name)

    def _backdate(self, shown: Shown, found: Defined) -> None:
        """A name that "where" explains holds in the display before it."""
        at = self._items.index(shown)
        for item in reversed(self._items[max(at - 20, 0) : at]):
            job = self.jobs[item]
            job.state = _defining(found)(job.state)
            for earlier in job.definitions.values():
                earlier.names = job.state.names
            if isinstance(item, Shown) and item.is_display:
                return


def _sizing(size: Var, letter: Atom) -> Change:
    return renaming(lambda names: names.adding(size.name, size, (letter,)))


def _defining(found: Defined) -> Change:
    return renaming(lambda names: definitions.declaring(names, found))
