import pytest
import z3

from symvet.solver.encoding import Encoding


@pytest.fixture(scope="session")
def holds():
    """Whether Z3 proves a lowered case, within a fixed amount of work."""

    def prove(lowered):
        encoding = Encoding(lowered.obligation)
        solver = z3.SolverFor("QF_NRA", ctx=encoding.context)
        solver.set("rlimit", 300_000)
        solver.add(*encoding.assertions)
        return solver.check() == z3.unsat

    return prove
