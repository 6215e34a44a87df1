"""Events at fixed sizes, with every complement pushed down to a single node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symvet.document.unknowns import Site


@dataclass(frozen=True)
class Among:
    """`site` takes one of `values`."""

    site: Site
    values: frozenset[int]


@dataclass(frozen=True)
class Junction:
    """All of `parts` hold, or if not `is_all` at least one."""

    is_all: bool
    parts: frozenset[Proposition]


Proposition: TypeAlias = Among | Junction
CERTAIN, IMPOSSIBLE = Junction(True, frozenset()), Junction(False, frozenset())


def joined(is_all: bool, parts: Iterable[Proposition]) -> Proposition:
    """A flat junction, with at most one `Among` for each site."""
    single: dict[Site, Among] = {}
    compound: set[Proposition] = set()
    for whole in parts:
        for part in whole.parts if isinstance(whole, Junction) and whole.is_all == is_all else (whole,):
            if isinstance(part, Among):
                if known := single.get(part.site):
                    part = Among(part.site, known.values & part.values if is_all else known.values | part.values)
                single[part.site] = part
            elif part.parts:
                compound.add(part)
            else:
                return part
    found = frozenset((*single.values(), *compound))
    return next(iter(found)) if len(found) == 1 else Junction(is_all, found)


def conjuncts(whole: Proposition) -> frozenset[Proposition]:
    return whole.parts if isinstance(whole, Junction) and whole.is_all else frozenset({whole})


def sites(whole: Proposition) -> Iterator[Site]:
    if isinstance(whole, Among):
        yield whole.site
    else:
        for part in whole.parts:
            yield from sites(part)


def restricted(whole: Proposition, site: Site, value: int) -> Proposition:
    """What is left of `whole` once `site` is known to take `value`."""
    if isinstance(whole, Junction):
        return joined(whole.is_all, (restricted(part, site, value) for part in whole.parts))
    return whole if whole.site != site else CERTAIN if value in whole.values else IMPOSSIBLE
