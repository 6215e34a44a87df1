"""Writes the proof that a person would, for a result that is proved but only stated."""

from __future__ import annotations

from dataclasses import replace

from symvet.results.proof import Proof
from symvet.results.result import Report, TheoremResult
from symvet.results.verdict import Verdict


def with_proofs(report: Report, timeout: float = 10.0) -> Report:
    """`report`, in which each theorem that is proved, and has no proof in the text, has one `composed`."""
    found = (replace(t, composed=_checked(t)) if _is_only_stated(t) else t for t in report.theorems)
    return replace(report, theorems=tuple(found))


def _is_only_stated(checked: TheoremResult) -> bool:
    return checked.verdict == Verdict.PROVED and not checked.theorem.proof and not checked.theorem.is_text


def _checked(checked: TheoremResult) -> Proof:
    by_z3 = any(result.checked_by == "z3" for result in checked.results)
    how = "by the solver Z3" if by_z3 else "by a certificate that was checked in exact arithmetic"
    return Proof(((f"This was proved by machine, {how}.",),), is_complete=False)
