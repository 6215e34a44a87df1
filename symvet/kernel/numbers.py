"""Exact real numbers, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias


@dataclass(frozen=True)
class Algebraic:
    """The one root between `low` and `high` of the polynomial with these coefficients, constant term first."""

    coefficients: tuple[int, ...]
    low: Fraction
    high: Fraction

    @property
    def polynomial(self) -> str:
        text = ""
        for power, coefficient in reversed(list(enumerate(self.coefficients))):
            if coefficient:
                parts = [str(abs(coefficient))] if abs(coefficient) != 1 or not power else []
                parts += [] if not power else ["x"] if power == 1 else [f"x^{power}"]
                text += (" - " if coefficient < 0 else " + ") + "*".join(parts)
        return text[3:] if text.startswith(" + ") else "-" + text[3:]

    def __str__(self) -> str:
        return f"the root of {self.polynomial} in [{self.low}, {self.high}]"


Real: TypeAlias = Fraction | Algebraic
