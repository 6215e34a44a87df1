"""`symvet check`: a verdict for every step of one or more papers."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from symvet.cli.console import Refusal, complain, say, wants_colour
from symvet.cli.options import AsPrinted, Force, Jobs, Json, Model, Timeout, Verbose


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH|NAME]...", help="Proof files, folders of them, manuscripts or shipped papers."),
    ] = None,
    as_json: Json = False,
    form: Annotated[Format | None, typer.Option("--format", help="With github, add annotations for CI.")] = None,
    as_printed: AsPrinted = False,
    model: Model = None,
    certificates: Annotated[
        Path | None, typer.Option("--certificates", metavar="DIR", help="Store the proofs there, for `symvet replay`.")
    ] = None,
    force: Force = False,
    verbose: Verbose = False,
    timeout: Timeout = 10.0,
    jobs: Jobs = None,
) -> int:
    """Check every step of a paper. A Python proof file is run as code."""
    if as_json and form not in (None, Format.JSON):
        raise Refusal(f"--json and --format {form} do not go together")
    if not targets:
        from symvet.read.source import shipped

        raise Refusal(f"name a file or folder to check, or a shipped paper: {', '.join(shipped())}")

    from symvet.check.workers import warm

    warm(jobs)

    from symvet.check.document import check_document
    from symvet.read.source import read_document
    from symvet.results.result import exit_status

    documents = {target: read_document(target, model) for target in targets}
    if certificates is not None:
        from symvet.certificates.archive import FILE
        from symvet.write.certificates import certificate_file, stored_paper
        from symvet.write.files import refuse_others, write_files

        refuse_others([certificates / FILE], force)
    reports = {
        target: check_document(document, as_printed=as_printed, timeout=timeout, jobs=jobs)
        for target, document in documents.items()
    }
    if as_json or form == Format.JSON:
        from symvet.write.record import dumps, reports_record

        say([dumps(reports_record(reports.values()))])
    elif form == Format.GITHUB:
        from symvet.write.github import workflow_lines

        say(line for target, report in reports.items() for line in workflow_lines(report, target))
    else:
        from symvet.write.terminal import Terminal

        terminal = Terminal(verbose, wants_colour())
        say(["\n\n".join("\n".join(terminal.report(report, target)) for target, report in reports.items())])
    if certificates is not None:
        write_files({certificates / FILE: certificate_file(map(stored_paper, reports.values()))}, force)
        complain(f"wrote {certificates / FILE}")
    results = (result for report in reports.values() for result in report.results)
    return exit_status(results, (erratum for report in reports.values() for erratum in report.errata))
