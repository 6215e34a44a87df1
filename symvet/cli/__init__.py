"""The `symvet` command. Each subcommand is a file here, and imports what it needs only when it runs."""

from __future__ import annotations

import gc


def main() -> None:
    try:
        from symvet.cli.app import app
        from symvet.cli.console import prepare

        prepare()
        app(prog_name="symvet")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # else Python spends a third of a second collecting as it exits
