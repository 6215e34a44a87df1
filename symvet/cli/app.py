"""The list of subcommands."""

from __future__ import annotations

from typing import Annotated

import typer

from symvet.cli import explore
from symvet.cli.check import check
from symvet.cli.claims import ClaimCommand
from symvet.cli.console import guarded, say
from symvet.cli.hook import hook
from symvet.cli.init import init
from symvet.cli.library import list_papers, new
from symvet.cli.lsp import lsp
from symvet.cli.prove import prove
from symvet.cli.replay import replay
from symvet.cli.report import report

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 proved; 1 refuted or vacuous, a claim that is only conditional, or an erratum that fails; "
    "2 bad input; 3 no fault, but not every step is proved; 4 an internal error.",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say([f"symvet {version('symvet')}"])
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Referee the algebra of a paper: a proof or an exact counterexample for every step."""


app.command()(guarded(check))
app.command()(guarded(report))
app.command()(guarded(replay))
app.command(cls=ClaimCommand)(guarded(prove))
app.add_typer(explore.app, name="explore")
app.command()(guarded(init))
app.command()(guarded(lsp))
app.command()(guarded(hook))
app.command()(guarded(new))
app.command("list")(guarded(list_papers))
