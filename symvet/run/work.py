"""Does one job: runs the searches, and has the kernel check what they find. It never loads SymPy.

Nothing that a search returns is believed. The obligation that the kernel sees is the job's own, with only the
hypotheses that the search says it used.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from symvet.kernel.certificate import Certificate
from symvet.kernel.graph import Graph, Rejected
from symvet.kernel.numbers import Real
from symvet.kernel.obligation import Obligation
from symvet.kernel.table import goals
from symvet.kernel.verify import verify
from symvet.run.jobs import Call, Candidate, Died, Job, Proved, Returned, Tabulated
from symvet.search import effort
from symvet.search.facts import Contradiction
from symvet.search.frame import Unproved
from symvet.search.portfolio import Search
from symvet.search.tables import Tables, tabulate

_EFFORTS = {
    "quick": effort.QUICK,
    "deep": effort.DEEP,
    "splitting": effort.SPLITTING,
    "squares": effort.SQUARES,
    "thorough": effort.THOROUGH,
}
_GLANCE = "z3 at a glance"
_Z3_WORK = {_GLANCE: 150_000, "z3": 3_000_000, "z3 with named quotients": 2_000_000, "z3 to the end": 0}
_MANY_CELLS = 64  # with so many, even the quick search is slow
_FOR_A_CERTIFICATE = ("quick", "deep", "squares", "splitting")


class _Accepted(Exception):
    """The checker has confirmed a point."""


class Work:
    """`send` takes what is found, and `confirm` says whether a point is what the checker wanted."""

    def __init__(self, send: Callable[[object], None], confirm: Callable[[Candidate], bool], deadline: float) -> None:
        self.send, self.confirm, self.deadline = send, confirm, deadline
        self._z3_has_answered = False
        self._tried: set[str] = set()

    def do(self, job: Job | Call) -> bool:
        """Whether the job ended at a point that was confirmed."""
        try:
            if isinstance(job, Call):
                self.send(Returned(job.function(*job.arguments)))
            else:
                self._decide(job)
        except _Accepted:
            return True
        except MemoryError:
            self.send(Died("the search ran out of memory"))
        except RecursionError:
            self.send(Died("the search was nested too deeply"))
        return False

    def _offer(self, values: Mapping[int, Real]) -> None:
        if self.confirm(Candidate(values)):
            raise _Accepted

    def _decide(self, job: Job) -> None:
        search = Search(job.obligation, job.functions, self._offer if job.wants_points else None, self.deadline)
        stages = list[str](job.stages)
        if "z3" in stages and "deep" in stages:
            stages.insert(0 if len(job.cells) >= _MANY_CELLS else stages.index("deep"), _GLANCE)
        if "z3" in stages and "squares" in stages:  # they take less time, and give a certificate
            stages.insert(stages.index("z3"), stages.pop(stages.index("squares")))
        proved = self._first_proof(job, search, stages)
        if proved and proved.certificate is None:  # Z3's word stands, unless a certificate is found after all
            search.refuter.offer = None
            others = [stage for stage in _FOR_A_CERTIFICATE if stage not in self._tried]
            self._first_proof(job, search, others if "deep" in stages else ())
        if job.stages and not proved:
            return
        if job.subjects:
            with suppress(Unproved, Rejected, Contradiction, effort.Exhausted, effort.TooBig):
                self.send(_checked(job, tabulate(search.prepared(job.subjects), job.subjects)))

    def _first_proof(self, job: Job, search: Search, stages: Iterable[str]) -> Proved | None:
        for stage in stages:
            if time.monotonic() >= self.deadline:
                break
            self._tried.add(stage)
            if proved := self._search(job, search, stage) if stage in _EFFORTS else self._ask_z3(job, stage):
                self.send(proved)
                return proved
        return None

    def _search(self, job: Job, search: Search, stage: str) -> Proved | None:
        found = search.attempt(_EFFORTS[stage])
        if found is None:
            return None
        if job.wants_witness and (point := search.witness()) is not None:
            self.confirm(Candidate(point, is_witness=True))
        try:
            return Proved(found.certificate, _sufficient(job.obligation, found.certificate, found.uses))
        except Rejected:
            return None

    def _ask_z3(self, job: Job, stage: str) -> Proved | None:
        named = stage == "z3 with named quotients"
        if self._z3_has_answered or (named and all(node[0] != "div" for node in job.obligation.nodes)):
            return None
        from symvet.solver.solve import solve

        answer = solve(job.obligation, job.cells, named, _Z3_WORK[stage], self.deadline)
        if isinstance(answer, dict):
            self._z3_has_answered = True
            if job.wants_points:
                self._offer(answer)
        return Proved(None, _names(job.obligation)) if answer is True else None


def _names(obligation: Obligation) -> frozenset[str]:
    return frozenset(hypothesis.name for hypothesis in obligation.hypotheses)


def _only(obligation: Obligation, names: frozenset[str]) -> Obligation:
    return replace(obligation, hypotheses=tuple(h for h in obligation.hypotheses if h.name in names))


def _sufficient(obligation: Obligation, certificate: Certificate, uses: frozenset[str]) -> frozenset[str]:
    """Hypotheses from which the kernel accepts the proof: `uses`, or else all. Raises `Rejected` if it is no proof."""
    if not uses >= _names(obligation):
        with suppress(Rejected):
            verify(_only(obligation, uses), certificate)
            return uses & _names(obligation)
    verify(obligation, certificate)
    return _names(obligation)


def _checked(job: Job, found: Tables) -> Tabulated:
    """Raises `Rejected` unless these are true tables of the job's subjects, under its hypotheses."""
    own, graph = job.obligation, Graph(found.nodes)
    if found.nodes[: len(own.nodes)] != own.nodes or tuple(table.subject for table in found.tables) != job.subjects:
        raise Rejected("the tables are of other terms")
    for names, goal in goals(graph, found.tables).items():
        if names not in found.certificates:
            raise Rejected("a row of a table has no proof")
        stated = Obligation(tuple(graph.nodes), own.hypotheses, goal)
        verify(stated if names is None else _only(stated, names), found.certificates[names])
    return Tabulated(found.nodes, found.tables)
