"""Adds up products of facts and squares to a contradiction, by linear programming.

Each column is a polynomial of known sign: a fact or a product of two, times a monomial, or the square of a binomial.
Starting from the monomials of one fact, a column is taken if it can cancel one that is already there. HiGHS finds
weights, in floating point, that make the columns add up to zero with a strict one among them. The weights are then
solved for again exactly, on the columns that it used.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

from flint import fmpq, fmpq_mat

from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.kernel.signs import TIMES, power
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame
from symvet.search.ring import ONE, Monomial, Rational, Terms
from symvet.search.signs import Signs

_MOST_COLUMNS = 1500  # for each round
_MOST_FACTS = 16  # whose products are taken


@dataclass(frozen=True, eq=False)
class _Block:
    """A polynomial of known sign, as the product of the nodes of `facts`."""

    terms: Terms
    signs: int
    facts: tuple[Fact, ...]


def _times(a: Monomial, b: Monomial, direction: int = 1) -> Monomial:
    powers = dict(a)
    for variable, exponent in b:
        powers[variable] = powers.get(variable, 0) + direction * exponent
    return tuple(sorted(item for item in powers.items() if item[1]))


class _Program:
    def __init__(self, frame: Frame, constraints: dict[int, Fact]) -> None:
        self.frame, self.ring, self.graph = frame, frame.ring, frame.graph
        self.signs = Signs(frame)
        self.constraints = {at: fact for at, fact in constraints.items() if fact.signs != NONZERO}
        self.columns: dict[tuple[_Block, Monomial], int] = {}
        self.rows: dict[Monomial, int] = {}
        self.one = _Block([((), ONE)], POSITIVE, ())
        self.blocks = {at: _Block(self.ring.terms[at], f.signs, (f,)) for at, f in self.constraints.items()}
        self._squares: set[tuple[Monomial, Monomial, Rational]] = set()

    def add(self, block: _Block, monomial: Monomial) -> None:
        signs = block.signs
        for variable, exponent in monomial:
            signs = TIMES[signs][power(self.signs.variable(variable).signs, exponent)]
        if signs & NONZERO != NONZERO and (block, monomial) not in self.columns:
            self.columns[block, monomial] = signs
            self.frame.budget.spend(1 + len(block.terms) // 3)
            for term, _ in block.terms:
                self.rows.setdefault(_times(term, monomial), len(self.rows))

    def products(self) -> list[_Block]:
        long = [at for at in self.constraints if len(self.ring.terms[at]) > 1]
        found = [self.blocks[at] for at in long]
        for a, b in combinations_with_replacement(
            [at for at in long if self.blocks[at].signs != ZERO][-_MOST_FACTS:], 2
        ):
            at = self.ring.number(self.ring.polynomials[a] * self.ring.polynomials[b])[1]
            first, second = self.blocks[a], self.blocks[b]
            found.append(_Block(self.ring.terms[at], TIMES[first.signs][second.signs], first.facts + second.facts))
        return found

    def grow(self, blocks: Sequence[_Block], most: int) -> None:
        rows = [(row, dict(row)) for row in self.rows]
        degree = max(sum(powers.values()) for _, powers in rows)
        for block in blocks:
            own = max(sum(e for _, e in term) for term, _ in block.terms)
            self.frame.budget.spend(1 + len(rows) * len(block.terms) // 20)
            for term, _ in block.terms:
                for row, powers in rows:
                    if len(self.columns) < most and all(powers.get(v, 0) >= e for v, e in term):
                        monomial = _times(row, term, -1)
                        if not monomial or own + sum(e for _, e in monomial) <= degree:
                            self.add(block, monomial)

    def add_squares(self, weights: dict[Monomial, Rational], most: int) -> None:
        """m (u - c v)^2, wherever m u^2, m u v and m v^2 are all rows."""
        classes: dict[tuple[int, ...], list[Monomial]] = {}
        for row in self.rows:
            classes.setdefault(tuple(v for v, e in row if e % 2), []).append(row)
        for a, b in (pair for rows in classes.values() for pair in combinations(rows[:80], 2)):
            middle = tuple((v, e // 2) for v, e in _times(a, b))
            if middle in self.rows and len(self.columns) < most:
                gap = _times(a, middle, -1)
                u, v = tuple((x, e) for x, e in gap if e > 0), tuple((x, -e) for x, e in gap if e < 0)
                for ratio in _ratios(weights.get(a), weights.get(middle), weights.get(b)):
                    self._add_square(u, v, ratio, _times(middle, _times(u, v), -1))
        self.frame.budget.spend(sum(min(len(rows), 80) ** 2 for rows in classes.values()) // 6)

    def _add_square(self, u: Monomial, v: Monomial, ratio: Rational, monomial: Monomial) -> None:
        if (_times(u, monomial), v, ratio) not in self._squares:
            self._squares.add((_times(u, monomial), v, ratio))
            root = self.ring.build([(u, ONE), (v, -ratio)])
            base = Fact(self.ring.term(root), ANY)
            square = compose(self.graph, self.graph.pow(base.node, 2), base)
            terms = [(_times(u, u), ONE), (_times(u, v), -2 * ratio), (_times(v, v), ratio * ratio)]
            self.add(_Block(terms, square.signs, (square,)), monomial)

    def solve(self) -> None:
        """Raises `Contradiction` if the columns give one."""
        for row in list(self.rows):
            self.add(self.one, row)
        columns = []
        for (block, monomial), signs in self.columns.items():
            flip = -1 if signs & NEGATIVE else 1
            column = {self.rows[_times(term, monomial)]: flip * c for term, c in block.terms}
            columns.append(column | ({len(self.rows): ONE} if not signs & ZERO else {}))
        self.frame.budget.spend(100 + len(columns) * (1 + len(self.rows) // 200))
        used = _support(columns, [signs == ZERO for signs in self.columns.values()], len(self.rows) + 1)
        weights = used and _exactly([columns[at] for at in used], len(self.rows))
        if not weights:
            return
        entries, parts = list(self.columns.items()), []
        for at, weight in zip(used, weights, strict=True):
            (block, monomial), signs = entries[at]
            factors = (*self.signs.monomial(monomial), *block.facts)
            node = self.ring.scaled(-weight if signs & NEGATIVE else weight, *(factor.node for factor in factors))
            parts += [compose(self.graph, node, *factors)] if weight else []
        total = compose(self.graph, self.graph.add(*(part.node for part in parts)), *parts)
        self.frame.record(self.frame.equate(self.graph.const(0), total))
        self.frame.structural(self.graph.const(0))


def _ratios(first: Rational | None, middle: Rational | None, last: Rational | None) -> Iterator[Rational]:
    yield from (ONE, -ONE)
    if first and middle:
        yield -middle / (2 * first)
    if last and middle:
        yield -2 * last / middle


def _support(columns: Sequence[dict[int, Rational]], free: Sequence[bool], rows: int) -> list[int]:
    """The columns of a vertex at which the last row is 1 and the others 0."""
    import highspy

    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("simplex_iteration_limit", 20_000)):
        solver.setOptionValue(option, value)
    target = [0.0] * (rows - 1) + [1.0]
    solver.addRows(rows, target, target, 0, [], [], [])
    starts, values = [], []
    indices: list[int] = []
    for column in columns:
        largest = max(abs(value) for row, value in column.items() if row != rows - 1)
        starts.append(len(indices))
        indices += column
        values += [1.0 if row == rows - 1 else float(value / largest) for row, value in column.items()]
    lower = [-highspy.kHighsInf if is_free else 0.0 for is_free in free]
    costs = [0.0 if is_free else 1.0 for is_free in free]
    solver.addCols(len(columns), costs, lower, [highspy.kHighsInf] * len(columns), len(values), starts, indices, values)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [at for at, weight in enumerate(solver.getSolution().col_value) if abs(weight) > 1e-11]


def _exactly(columns: Sequence[dict[int, Rational]], last: int) -> list[Rational]:
    rows = sorted({row for column in columns for row in column})
    entries = [value for row in rows for value in (*(column.get(row, 0) for column in columns), int(row == last))]
    reduced, rank = fmpq_mat(len(rows), len(columns) + 1, entries).rref()
    weights = [fmpq(0)] * (len(columns) + 1)
    for row in reduced.tolist()[:rank]:
        weights[next(at for at, value in enumerate(row) if value)] = row[-1]
    return [] if weights[-1] else weights[:-1]


def combine_facts(frame: Frame, constraints: dict[int, Fact], target: int, rounds: int) -> None:
    """Raises `Contradiction` if multiples of the other `constraints` contradict `target`."""
    program = _Program(frame, constraints)
    if target not in program.blocks:
        return
    goal = program.blocks[target]
    program.add(goal, ())
    weights = dict(goal.terms)
    program.add_squares(weights, _MOST_COLUMNS)
    blocks = [block for block in program.products() if block is not goal]
    for block in program.blocks.values():
        program.add(block, ())
    for count in range(1, rounds + 1):
        program.grow(blocks, count * _MOST_COLUMNS)
        program.add_squares(weights, (count + 1) * _MOST_COLUMNS)
        program.solve()
        if count == rounds - 1:  # the last round may multiply the target too
            for variable in frame.ring.degrees[target]:
                signed = program.signs.variable(variable).signs & NONZERO != NONZERO
                program.add(goal, ((variable, 1 if signed else 2),))
