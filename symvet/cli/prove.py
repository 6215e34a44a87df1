"""`symvet prove`: a verdict on one claim, and a reason that can go into a paper."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from symvet.cli.claims import Assume, NetworkText, Regular
from symvet.cli.console import Refusal, say, wants_colour
from symvet.cli.options import Force, Json, Model, Templates, Timeout


def prove(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help='A formula, such as "P(h|e) > P(h)".')],
    assume: Assume = None,
    network: NetworkText = None,
    regular: Regular = False,
    paper: Annotated[
        Path | None, typer.Option("--paper", metavar="FILE", help="A manuscript whose setting and names the claim has.")
    ] = None,
    model: Model = None,
    as_json: Json = False,
    explain: Annotated[bool, typer.Option("--explain", help="Tell the proof in words and formulas.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the claim and its proof as a LaTeX file.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write that LaTeX to a file.")
    ] = None,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="Show the factors, the rules, and a point that meets the assumptions."),
    ] = False,
    force: Force = False,
    templates: Templates = None,
    timeout: Timeout = 10.0,
) -> int:
    """Prove or refute one claim about probabilities or real numbers."""
    prints_latex = latex and output is None
    if as_json and prints_latex:
        raise Refusal("--json and --latex would both print: give the LaTeX a file with -o")
    if output is not None and output.suffix.lower() == ".pdf":
        raise Refusal("-o writes LaTeX, so name a .tex file")

    from symvet.run.workers import warm

    warm(1)

    from symvet.check.prove import prove as decide
    from symvet.check.step import check_step
    from symvet.read.source import inputs
    from symvet.results.result import exit_status
    from symvet.write.terminal import Terminal, printable

    if paper is None and model is not None:
        raise Refusal("--model goes with --paper")
    with inputs() as read:
        if paper is None:
            result = decide(claim, assume or (), network, regular, timeout)
        else:
            from symvet.explore.subjects import claim_in

            result = check_step(claim_in(paper, claim, assume or (), network, regular, model), timeout)
    proof = None
    if explain or latex or output:
        from symvet.compose import proof_of

        proof = proof_of(result, timeout)
    if as_json:
        from symvet.write.record import claim_record, dumps

        say([dumps(claim_record(result, proof))])
    elif not prints_latex:
        say(Terminal(verbose, wants_colour()).claim(result, proof if explain else None))
    if latex or output:
        from symvet.write.files import refuse_inputs, write_files
        from symvet.write.tex.claim import proof_file
        from symvet.write.tex.rendering import environment

        content = proof_file(result, proof, environment(templates))
        if output is None:
            say(content.decode().splitlines())
        else:
            refuse_inputs([output], read, templates)
            write_files({output: content}, force)
            say([] if as_json else [printable(f"wrote {output}")])
    return exit_status([result])
