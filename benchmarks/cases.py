"""Claims with their right verdicts, as the files in ../shared/cases hold them."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import symvet

if TYPE_CHECKING:
    from symvet.results.result import Result

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "cases"


@dataclass(frozen=True)
class Case:
    id: str
    claim: str
    assume: tuple[str, ...] = ()
    network: str | None = None
    regular: bool = False
    expect: str = "proved"

    def prove(self, timeout: float = 10.0) -> Result:
        return symvet.prove(self.claim, assume=self.assume, network=self.network, regular=self.regular, timeout=timeout)


def read_cases(path: Path) -> list[Case]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Case(r["id"], r["claim"], tuple(r["assume"]), r["network"], r["regular"], r["expect"]) for r in rows]
