"""What is stored of a check: each step, with its obligations and their certificates.

Only `Part.obligation` and `Part.certificate` are ever checked. All the text is labels.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symvet.kernel.certificate import Certificate
from symvet.kernel.obligation import Obligation

FILE = "certificates.json"

SHORTFALLS = {
    "unread": "unread, so there is no certificate",
    "assumed": "assumed, so there is no certificate",
    "given": "taken as given, so there is no certificate",
    "vacuous": "vacuous: a certificate shows at most that the assumptions clash",
    "refuted": "refuted, so there is no certificate",
    "conditional": "conditional: a certificate covers at most the points where it is defined and its premises hold",
    "undecided": "undecided, so there is no certificate",
}


@dataclass(frozen=True)
class Part:
    """One obligation of a step. With no `certificate`, Z3 proved it. `labels` say what nodes stand for."""

    case: str
    obligation: Obligation
    certificate: Certificate | None
    labels: Mapping[int, str]


@dataclass(frozen=True)
class Step:
    """`rules` are those of docs/rules.md that turned the claim into the obligations."""

    id: str
    claim: str
    verdict: str
    parts: tuple[Part, ...]
    rules: tuple[str, ...] = ()

    @property
    def shortfall(self) -> str:
        """Why certificates do not prove this step in full, or "" if they are meant to."""
        if self.verdict != "proved":
            return SHORTFALLS[self.verdict]
        missing = sum(part.certificate is None for part in self.parts)
        if not self.parts:
            return "recorded as proved, with no obligation or certificate of its own"
        if missing == len(self.parts):
            return "proved by Z3, which gives no certificate"
        return f"proved in part by Z3: no certificate for {missing} of {len(self.parts)} parts" if missing else ""


@dataclass(frozen=True)
class Paper:
    """It was checked `as_printed`, or else with its errata corrected."""

    title: str
    as_printed: bool
    steps: tuple[Step, ...]
