"""`symvet init`: a starting model file for a manuscript."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from symvet.cli.console import Refusal, say


def init(paper: Annotated[Path, typer.Argument(metavar="PATH", help="A .tex, .md, .qmd or .Rmd file.")]) -> int:
    """Print a starting model file: the events and symbols found, and what needs declaring."""
    from symvet.read.folders import MANUSCRIPTS

    if paper.suffix.lower() not in MANUSCRIPTS:
        raise Refusal(f"{paper} is not a .tex, .md, .qmd or .Rmd file, and only those take a model file")

    from symvet.cli.starting import starting_model
    from symvet.write.terminal import printable

    say(map(printable, starting_model(paper).splitlines()))
    return 0
