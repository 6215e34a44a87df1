"""The verdicts, in the order in which they apply."""

from __future__ import annotations

from enum import StrEnum


class Verdict(StrEnum):
    UNREAD = "unread"
    ASSUMED = "assumed"
    VACUOUS = "vacuous"
    REFUTED = "refuted"
    CONDITIONAL = "conditional"
    PROVED = "proved"
    UNDECIDED = "undecided"

    @property
    def is_open(self) -> bool:
        return self in (Verdict.UNREAD, Verdict.UNDECIDED)
