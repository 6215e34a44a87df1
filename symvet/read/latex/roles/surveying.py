"""Takes the survey of how a paper uses its names, in its formulas and in its directives."""

from __future__ import annotations

import re
from contextlib import suppress

from symvet.document.errors import InputError
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, has_text, key, nested
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.slopes import gathered, quotient
from symvet.read.latex.names import links
from symvet.read.latex.names.declared import Names, patterns_for
from symvet.read.latex.names.lookup import IDENTIFIER, PROBABILITY, Paper
from symvet.read.latex.names.usage import Survey
from symvet.read.latex.outline.model import ON_LINES
from symvet.read.latex.outline.scopes import Directive, Scope, Shown
from symvet.read.latex.roles import definitions
from symvet.read.latex.roles.directives import (
    Declaration,
    State,
    latex_in,
)

_WITH_FORMULAS = ("assume", "claim", "define", "trust")


def _formula_parts(directive: Directive) -> tuple[list[Atoms], str]:
    """The LaTeX in a directive that states a formula, and its plain text."""
    if directive.word not in _WITH_FORMULAS or re.match(r'\w+(\s+".*?":?)?\s+(lines?|next|all$)\b', directive.text):
        return [], ""
    if (directive.word == "trust" and not directive.text.startswith('trust "')) or ON_LINES.fullmatch(directive.text):
        return [], ""
    pieces = [latex_in(directive, *found.span(1)) for found in re.finditer(r"\$([^$]+)\$", directive.text)]
    return pieces, re.sub(r'\$[^$]*\$|"[^"]*"', " ", directive.text[len(directive.word) :])


def survey_of(root: Scope) -> Survey:
    survey = Survey()
    stated = {
        item for scope in root.walk() if isinstance(scope, Scope) and scope.kind == "theorem" for item in scope.walk()
    }
    for item in root.walk():
        if isinstance(item, Shown):
            _range_members(item)
            for statement in item.statements:
                for atoms in (clean(statement.atoms), *statement.qualifiers):
                    survey.note(atoms, (item.is_display or item.has_relation) and not item.written)
                    survey.sizes |= {
                        letter.head for letter in shapes.naturals(atoms) if not (item in stated or item.written)
                    }
                survey.indices |= definitions.indices_of(statement)
                for bounds in filter(None, map(shapes.listed_range, statement.qualifiers)):
                    survey.note_limits(bounds)
        elif isinstance(item, Directive):
            pieces, text = _formula_parts(item)
            for atoms in pieces:
                survey.note(atoms)
                survey.bounded |= {atom.head for atom in atoms}
            for name in IDENTIFIER.findall(re.sub(r"\b\w+\[|\b(for|if|and|or)\b", "", PROBABILITY.sub("", text))):
                spelling = patterns_for(name)[0][0]
                survey.letters.add(spelling.text)
                survey.numbers.add(spelling.head)
                survey.bounded.add(spelling.head)
            unquoted = re.sub(r'\$[^$]*\$|"[^"]*"', " ", item.text) if item.word not in ("skip", "trust") else ""
            for names in re.findall(r"\b(?:for|index)\s+([\w\s,']+?)\s*(?:=|$)", unquoted):
                survey.indices |= {key(patterns_for(name)[0]) for name in IDENTIFIER.findall(names)}
            for end in re.findall(r"\.\.\s*([\w']+(?:\s*[-+*]\s*[\w']+)*)", unquoted):
                survey.sizes |= {key(patterns_for(name)[0]) for name in IDENTIFIER.findall(end)}
    survey.finish()
    formulas = [item for item in root.walk() if isinstance(item, Shown)]
    survey.dependence = links.survey(formulas, survey.indices, survey.indices | survey.sizes)
    return survey


def sorts_declared(root: Scope, survey: Survey) -> Names:
    """Notes the arrays that directives declare, and gives the reals, before any formula is read. Faults come later."""
    state = State()
    for item in root.walk():
        if isinstance(item, Directive) and item.word in ("matrix", "vector", "real"):
            with suppress(InputError):
                state = getattr(Declaration(item, Paper(survey)), item.word)(state.names)(state)
    return state.names


def _range_members(shown: Shown) -> None:
    """In the derivative in x_k of a sum over the x_i, k is taken to be in the range of that sum."""
    for statement in shown.statements if has_text(shown.atoms, r"\frac", r"\partial") else ():
        atoms = gathered(statement.atoms)
        for own in filter(None, map(quotient, atoms)):
            member = own.variables[0][0]
            letter = (shapes.index_list(member.sub or ()) or ())[:2]
            bigs = [atom for atom in nested(atoms) if shapes.is_big(atom)]
            listed = {
                a.head
                for row in (*statement.qualifiers, *(b.sub or () for b in bigs), *(b.sup or () for b in bigs))
                for a in row
            }
            summed = {key(atom.sub or ()) for atom in nested(atoms) if atom.stem == member.stem}
            over = [b for b in bigs if b.sup and b.sub and key(b.sub[:1]) in summed and key(b.sub[1:2]) == "="]
            if len(letter) == 1 and letter[0].text in "ijklm" and letter[0].head not in listed and over:
                first, last = (over[0].sub or ())[1:], over[0].sup or ()
                statement.qualifiers.append((*letter, *first, *definitions.printed(r", \ldots,", member), *last))


def mentioned(directive: Directive, paper: Paper) -> set[str]:
    pieces, text = _formula_parts(directive)
    names = {key(patterns_for(name)[0]) for name in IDENTIFIER.findall(PROBABILITY.sub("", text))}
    return names.union(*(definitions.new_names(atoms, Names(), paper) for atoms in pieces)) - {"?"}
