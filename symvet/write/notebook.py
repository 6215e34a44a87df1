"""Results for a notebook: the pieces of the HTML report, and one line of text where HTML cannot be shown."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from symvet.document.errors import Place
from symvet.document.structure import Context, Unread
from symvet.document.terms import Definition
from symvet.results.evidence import Factorisation, Point, Sides
from symvet.results.exploration import Finding, Needs, Region, Relaxation, SignLaw
from symvet.results.result import ErratumResult, Report, Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.findings import statement_verdict, tally
from symvet.write.inline import with_inline_steps, with_own_inline_steps
from symvet.write.phrases import Code, Value, as_text, counted, listed
from symvet.write.points import laid_out
from symvet.write.terminal import printable, short_path

if TYPE_CHECKING:
    import jinja2

LONGEST_BRIEF = 160


def brief(shown: object) -> str:
    words = printable(_words(shown))
    return f"<{type(shown).__name__} {words if len(words) <= LONGEST_BRIEF else words[:LONGEST_BRIEF] + '...'}>"


def _words(shown: object) -> str:
    match shown:
        case Result(step=step, counterexample=point):
            claim = step.claim.source if isinstance(step.claim, Unread) else str(step.claim)
            at = f", at {_words(point)}" if point is not None and point.values else ""
            return f"{shown.verdict}: {step.id if step.theorem else claim}{at}"
        case TheoremResult():
            return f"{shown.theorem.name}: {statement_verdict(shown)}; {_steps(shown.results)}"
        case Report(document=document, errata=errata):
            passed = (
                f"; {sum(found.passed for found in errata)} of {counted(len(errata), 'erratum', 'errata')} confirmed"
            )
            return f"{as_text(document.title)}: ".removeprefix(": ") + _steps(shown.results) + passed * bool(errata)
        case ErratumResult():
            return f"in {shown.theorem}: {'confirmed' if shown.passed else 'fails'}"
        case Point():
            layout = laid_out(shown)
            return as_text(listed((*layout.numbers, *(value for row in layout.table for value in row)), ", "))
        case Sides(_, left, right):
            return as_text(("left ", Value(None, left), ", right ", Value(None, right)))
        case Factorisation(subject, _, factors):
            return f"in {counted(len(factors), 'factor')} of {subject}"
        case SignLaw():
            return f"{shown.verdict}: {shown.name or shown.expression} has the sign of {shown.sign_of}"
        case Needs(standings=standings):
            needs = (f"{', '.join(a.name for a in found.assumptions)}: {found.need}" for found in standings)
            return "; ".join((f"of a claim that is {shown.verdict}", *needs))
        case Relaxation(repairs=repairs):
            return (
                f"of a claim that is {shown.verdict}, with {counted(len(repairs), 'condition')} found to make it true"
            )
        case Region():
            return f"{shown.verdict}: {shown.name or shown.claim} holds if and only if {shown.condition}"
    raise TypeError(f"cannot show a {type(shown).__name__}")


def _steps(results: tuple[Result, ...]) -> str:
    return counted(len(results), "step") + (f": {tally(results)}" if results else "")


def bundle(shown: object) -> dict[str, str]:
    """The forms of `shown` by media type, as Jupyter asks for them."""
    from symvet.write.tex.rendering import unstamped

    shown = with_inline_steps(shown) if isinstance(shown, Report) else shown
    shown = with_own_inline_steps(shown) if isinstance(shown, TheoremResult) else shown
    names = _exploration(shown) if isinstance(shown, Finding) else {"kind": type(shown).__name__}
    page = unstamped(_engine(), "notebook.html", shown=shown, where=_where, linking=False, paper=None, **names)
    return {"text/plain": brief(shown), "text/html": page.decode()}


def _exploration(found: Finding) -> dict[str, object]:
    from symvet.write.exploration.outline import Say, Show, caption, definitions_in, mentioned, outline
    from symvet.write.exploration.output import picture
    from symvet.write.html.rendering import embedded

    items = outline(found)
    own = [item.formula for item in items if isinstance(item, Show) and isinstance(item.formula, Definition)]
    used = definitions_in(mentioned([*items, *(Say(definition.body) for definition in own)]))
    plot = None
    if isinstance(found, Region) and found.verdict == Verdict.PROVED:
        plot = caption(found), embedded(picture(found), "image/svg+xml")
    return {
        "kind": "Exploration",
        "items": [("Define" if isinstance(i, Show) and i.formula in own else type(i).__name__, i) for i in items],
        "definitions": [definition for definition in used if definition not in own],
        "plot": plot,
    }


@cache
def _engine() -> jinja2.Environment:
    from symvet.write.factors import Tables
    from symvet.write.html.rendering import engine

    found = engine()
    found.globals.update(laid_out=laid_out, tables_of=Tables, no_context=Context())
    return found


def _where(place: Place) -> Code:
    """A cell's code has a made-up file name, which would only distract."""
    is_cell = place.file.startswith("<") or "ipykernel_" in place.file
    return Code("" if is_cell or not place.file else str(Place(short_path(place.file), place.line)))
