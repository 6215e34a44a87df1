"""`symvet replay`: stored certificates, rechecked by the kernel alone."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from symvet.cli.console import Refusal, say
from symvet.cli.options import Timeout


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `check --certificates` wrote to.")],
    show: Annotated[bool, typer.Option("--show", help="Write out each obligation that the kernel is given.")] = False,
    timeout: Timeout = 10.0,
) -> int:
    """Recheck stored certificates with the kernel alone: no SymPy, no Z3 and no search."""
    from symvet.certificates.account import account, exit_status
    from symvet.certificates.format import Unreadable
    from symvet.certificates.replay import replay as recheck

    try:
        steps = recheck(folder, timeout, show)
    except Unreadable as fault:
        raise Refusal(str(fault)) from None
    say(account(steps, show))
    return exit_status(steps)
