"""What `sympy.simplify` and `sympy.factor` take on the steps of Landes (2020): python -m benchmarks.plain_sympy

SymPy is spared what it cannot do. It gets each step with posteriors already derived, with sums, products and logs as
symbols, for the last case of the sizes alone, and with the assumed equations solved and put in. It is timed on the
difference of the two sides, or on what stands under each `sign`, for 60 s of processor time a step at most. It decides
no sign.
"""

from __future__ import annotations

import signal
import sys
import time
from typing import Any

import sympy

from benchmarks.targets import machine
from symvet.document.formulas import formula
from symvet.document.steps import Step, theorem_steps
from symvet.kernel.graph import ZERO, Graph, operands
from symvet.lower.step import lower
from symvet.read.source import read_document

LIMIT = 60.0
_BUILT = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "sub": lambda a, b: a - b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "sign": lambda a: sympy.sign(a, evaluate=False),
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
}


def expressions(step: Step) -> list[Any]:
    obligation = lower(formula(step.claim), step.context)[-1].obligation
    graph = Graph(obligation.nodes)
    terms: list[Any] = []
    for at, node in enumerate(graph.nodes):
        parts = [terms[operand] for operand in operands(node)]
        match node:
            case ("var", _):
                terms.append(sympy.Symbol(f"x{at}"))
            case ("const", p, q):
                terms.append(sympy.Rational(p, q))
            case ("pow", _, exponent):
                terms.append(parts[0] ** exponent)
            case _:
                terms.append(_BUILT[node[0]](*parts) if node[0] in _BUILT else None)
    gaps = [graph.nodes[at][1] for at in graph.below(obligation.goal) if graph.nodes[at][0] == "rel"]
    signed = [graph.nodes[at][1] for at in graph.below(*gaps) if graph.nodes[at][0] == "sign"]
    assumed = (graph.nodes[hypothesis.formula] for hypothesis in obligation.hypotheses)
    equations = [terms[node[1]] for node in assumed if node[0] == "rel" and node[2] == ZERO]
    found = [terms[at] for at in signed or gaps]
    while equations:
        symbol, value = sympy.solve_linear(equations.pop())
        if isinstance(symbol, sympy.Symbol):
            equations, found = ([term.xreplace({symbol: value}) for term in some] for some in (equations, found))
    return found


class _OutOfTime(BaseException):
    """Not an `Exception`, which SymPy might catch."""


def _stop(*_: object) -> None:
    raise _OutOfTime


def seconds(function: str, terms: list[Any]) -> float:
    start = time.process_time()
    signal.signal(signal.SIGPROF, _stop)
    signal.setitimer(signal.ITIMER_PROF, LIMIT)
    try:
        for term in terms:
            getattr(sympy, function)(term)
    except _OutOfTime:
        return LIMIT
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start


def main() -> None:
    sys.setrecursionlimit(20_000)
    steps = [step.resolved() for theorem in read_document("landes2020").theorems for step in theorem_steps(theorem)]
    prepared = [expressions(step) for step in steps]
    print(machine())
    for function in ("factor", "simplify"):
        times = [seconds(function, terms) for terms in prepared]
        slowest = steps[times.index(max(times))].id
        print(
            f"sympy.{function}: {sum(times):.0f} s on {len(times)} steps, of which {times.count(LIMIT)} ran out of "
            f"time; the slowest is {slowest}, at {max(times):.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
