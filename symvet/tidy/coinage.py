"""The names that one exploration makes up. Each stands for one thing, and is none of the author's."""

from __future__ import annotations

import itertools
import threading

from symvet.document.terms import Definition, Element, Term, Var
from symvet.document.tree import Node, walk


class Coinage:
    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._given: dict[tuple[str, Term], str] = {}
        self._lock = threading.Lock()

    def reserve(self, *nodes: Node) -> None:
        """Keep clear of the names in `nodes`."""
        found = [node for node in walk(*nodes) if isinstance(node, Var | Definition | Element)]
        with self._lock:
            self._taken.update(node.family if isinstance(node, Element) else node.name for node in found)

    def name(self, wanted: str, meaning: Term) -> str:
        """`wanted`, with as many primes as it takes."""
        with self._lock:
            if (wanted, meaning) not in self._given:
                primed = (wanted + "'" * count for count in itertools.count())
                self._given[wanted, meaning] = next(name for name in primed if name not in self._taken)
                self._taken.add(self._given[wanted, meaning])
            return self._given[wanted, meaning]
