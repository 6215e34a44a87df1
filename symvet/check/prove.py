"""Decides one claim."""

from __future__ import annotations

from collections.abc import Iterable

from symvet.check.step import check_step
from symvet.document.formulas import Formula
from symvet.document.network import Network
from symvet.read.plain import read_step
from symvet.results.result import Result
from symvet.run.workers import warm


def prove(
    claim: str | Formula,
    assume: str | Formula | Iterable[str | Formula] = (),
    network: str | Network | None = None,
    regular: bool = False,
    timeout: float = 10.0,
) -> Result:
    """The verdict on `claim`, with its evidence. Raises `InputError` for input that cannot be read or is too large.

    >>> prove("p*(1 - p) <= 1/4").verdict
    <Verdict.PROVED: 'proved'>
    """
    warm(1)
    return check_step(read_step(claim, assume, network, regular), timeout)
