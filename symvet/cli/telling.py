"""Prints a manuscript's faults as they become known, and the rest of its report at the end.

A fault in a theorem's statement comes at the end, and so does everything with -v, --json, --diff or --format github.
"""

from __future__ import annotations

from symvet.cli.console import say
from symvet.results.result import Report
from symvet.write.findings import Finding, carried_on, findings
from symvet.write.terminal import Terminal


class Teller:
    """For one paper after another. The last finding is left open, so that the lines that carry it on may follow it."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._told: list[Finding] = []
        self._has_printed = False

    def accused(self, report: Report) -> None:
        if faults := [finding for finding in findings(report, with_dependants=False) if finding.is_fault]:
            self._told += faults
            self.paragraph(list(self._terminal.finding_lines(faults))[:-1])

    def finished(self, report: Report, name: str) -> None:
        told, self._told = self._told, []
        if told and (note := carried_on(told[-1], report)):
            say([self._terminal.remark(note)])
        if notes := [self._terminal.remark(note, f.place) for f in told[:-1] if (note := carried_on(f, report))]:
            self.paragraph(notes)
        self.paragraph(self._terminal.report(report, name, are_faults_told=bool(told)))

    def paragraph(self, lines: list[str]) -> None:
        say([*[""] * self._has_printed, *lines])
        self._has_printed = True
