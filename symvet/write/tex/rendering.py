"""Runs the Jinja templates. They use `<% %>`, `<< >>` and `<# #>`, and whatever they print is escaped for LaTeX."""

from __future__ import annotations

import re
import traceback
from pathlib import Path

import jinja2
from markupsafe import Markup

from symvet.document.errors import InputError, Place
from symvet.write.files import stamped
from symvet.write.tex.text import as_latex

TEMPLATES = Path(__file__).resolve().parents[1] / "templates"


@jinja2.pass_context
def _printed(context: object, value: object) -> Markup:
    """It takes the context only so that Jinja does not escape constants for HTML as it compiles."""
    if isinstance(value, Markup):
        return value
    return Markup(as_latex(str(value) if isinstance(value, jinja2.Undefined) else value))  # type: ignore[arg-type]


def environment(templates: Path | None = None) -> jinja2.Environment:
    """A template in `templates` replaces the built-in one of its name, which it can extend as `symvet/NAME`."""
    built_in = jinja2.FileSystemLoader(TEMPLATES)
    own = []
    if templates is not None:
        names = sorted(path.name for path in TEMPLATES.glob("*.j2"))
        if not any((templates / name).is_file() for name in names):
            raise InputError(f"{templates} holds none of the templates, which are {', '.join(names)}")
        own.append(jinja2.FileSystemLoader(templates, encoding="utf-8-sig"))
    return jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        loader=jinja2.ChoiceLoader([*own, built_in, jinja2.PrefixLoader({"symvet": built_in})]),
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        # Autoescaping marks the output of macros as finished, and `finalize` leaves it nothing to escape for HTML.
        autoescape=True,
        finalize=_printed,
    )


def rendered(engine: jinja2.Environment, name: str, **names: object) -> bytes:
    """The LaTeX file that the template for `name` gives, with its stamp."""
    return stamped(unstamped(engine, name, **names))


def unstamped(engine: jinja2.Environment, name: str, **names: object) -> bytes:
    """What the template for `name` gives. A fault in a user's template is an InputError."""
    try:
        text = engine.get_template(f"{name}.j2").render(names)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"template: {error.message}", Place(error.filename or "", error.lineno)) from None
    except UnicodeDecodeError:
        raise InputError(f"a template for {name} is not in UTF-8") from None
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
        own = [frame for frame in frames if not Path(frame.filename).is_relative_to(TEMPLATES)]
        if not own:
            raise
        cause = f"there is no template {error}" if isinstance(error, jinja2.TemplateNotFound) else error
        raise InputError(f"template: {cause}", Place(own[-1].filename, own[-1].lineno or 0)) from None
    return (re.sub(r"\n{3,}", "\n\n", text).strip() + "\n").encode(errors="surrogateescape")
