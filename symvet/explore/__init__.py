"""How far a result generalises: what decides its sign, which assumptions it needs, and what happens without one.

Names are imported on first use, so that the workers, which load `symvet.explore.algebra`, never load SymPy.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symvet.explore.illustration import figures
    from symvet.explore.questions import assumptions, region, relax, sign
    from symvet.write.exploration.output import as_json, as_latex, as_text, picture, proof_file

__all__ = [
    "as_json", "as_latex", "as_text", "assumptions", "figures", "picture", "proof_file", "region", "relax", "sign",
]  # fmt: skip

_HOMES = {
    "figures": "symvet.explore.illustration",
    **dict.fromkeys(("assumptions", "region", "relax", "sign"), "symvet.explore.questions"),
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'symvet.explore' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES.get(name, "symvet.write.exploration.output")), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
