"""The arguments of a command that takes a claim, which may start with a minus sign."""

from __future__ import annotations

import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

Assume = Annotated[
    list[str] | None, typer.Option("--assume", metavar="A", help="An assumption. Give the option once for each.")
]
NetworkText = Annotated[
    str | None,
    typer.Option("--network", metavar="N", help='A Bayesian network, such as "h -> c; c, s[i] -> e[i] for i = 1..n".'),
]
Regular = Annotated[bool, typer.Option("--regular", help="Put every table entry, or cell, strictly between 0 and 1.")]


class ClaimCommand(TyperCommand):
    """Takes `-x^2 <= 0` for an argument, and `--regualr` for a mistyped option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = [option for option in self.get_params(ctx) if isinstance(option, TyperOption)]
        names = {name for option in known for name in option.opts}
        with_value = {name for option in known if not option.is_flag for name in option.opts}
        options: list[str] = []
        arguments: list[str] = []
        pending = iter(args)
        for word in pending:
            if word == "--":
                arguments += pending
            elif word in with_value:
                value = next(pending, None)
                if value is None:
                    return super().parse_args(ctx, [word])
                options += [word, value]
            elif word in names or re.match(r"--[a-z][a-z-]+(=|$)", word):
                options.append(word)
            else:
                arguments.append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])
