"""symvet's verdicts on random claims, against exact evaluation and against Z3.

The claims are nested tuples. Their meaning is written out here, once for any kind of number, by enumerating the joint
distribution. Nothing is taken from symvet but the verdict and its counterexample.
"""

import itertools
import math
import operator
import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import pytest
import z3
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symvet.check.prove import prove
from symvet.document.unknowns import Cell, Entry

pytestmark = pytest.mark.slow

EXAMPLES = 200
RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ORDERS = ("<", "<=", ">", ">=")
REALS = ("x", "y")
HALF = ("/", 1, 2)


@dataclass
class Case:
    """`parents` is None with no network. `certain` is a probability that an assumption sets to 1."""

    events: str
    parents: dict | None
    regular: bool
    assume: list
    claim: tuple
    certain: tuple | None = None

    @property
    def network(self):
        if self.parents is not None:
            return "; ".join(f"{', '.join(above)} -> {node}" if above else node for node, above in self.parents.items())

    def unknowns(self):
        """An entry is (node, parents' truth values), and a cell is the events' truth values."""
        if self.parents is None:
            return list(itertools.product((True, False), repeat=len(self.events)))
        return [
            (node, row)
            for node, above in self.parents.items()
            for row in itertools.product((True, False), repeat=len(above))
        ]


def text(node):
    match node:
        case ("P", event, None):
            return f"P({text(event)})"
        case ("P", event, condition):
            return f"P({text(event)}|{text(condition)})"
        case ("abs" | "sign" | "sqrt" | "min" | "max" as function, *arguments):
            return f"{function}({', '.join(map(text, arguments))})"
        case (prefix, operand):
            return f"({prefix} {text(operand)})"
        case (infix, left, right):
            return f"({text(left)} {infix} {text(right)})"
    return str(node)


def occurs(event, world):
    match event:
        case None:
            return True
        case ("~", inner):
            return not occurs(inner, world)
        case ("&" | "or" as joint, left, right):
            return (all if joint == "&" else any)((occurs(left, world), occurs(right, world)))
    return world[event]


def literals(event):
    """The nodes that a conjunction of literals fixes, or None for any other event."""
    match event:
        case None:
            return {}
        case str():
            return {event: True}
        case ("~", str(name)):
            return {name: False}
        case ("&", left, right) if None not in (literals(left), literals(right)):
            return literals(left) | literals(right)


# Drawing claims


class Author:
    def __init__(self, rng):
        self.rng = rng
        self.events = rng.choice(["", "", "ab", "ab", "abc"])
        self.parents = None
        if self.events and rng.random() < 0.6:
            self.parents = {
                node: tuple(above for above in self.events[:at] if rng.random() < 0.65)
                for at, node in enumerate(self.events)
            }
        self.atoms = [self.probability() for _ in range(3)] if self.events else list(REALS)
        self.atoms += ["x"] if rng.random() < 0.15 else []

    def event(self, names):
        """An event that mentions each of `names` once."""
        parts = [self.rng.choice([name, name, ("~", name)]) for name in names]
        return reduce(lambda a, b: (self.rng.choice(["&", "&", "or"]), a, b), parts) if parts else None

    def probability(self):
        names = self.rng.sample(self.events, self.rng.randint(1, len(self.events)))
        cut = self.rng.randint(1, len(names))
        return "P", self.event(names[:cut]), self.event(names[cut:])

    def term(self, depth):
        pick = self.rng.choice
        if not depth or self.rng.random() < 0.2:
            return pick(self.atoms) if self.rng.random() < 0.75 else pick([0, 1, 2, HALF])
        head = pick(["+", "-", "-", "*", "*", "/", "min", "max", "abs", "sign", "sqrt", "^"])
        if head in ("abs", "sign", "sqrt"):
            return head, self.term(depth - 1)
        return head, self.term(depth - 1), 2 if head == "^" else self.term(depth - 1)

    def formula(self, depth):
        head = self.rng.choice(["and", "or", "implies", "iff", "not", "", "", ""]) if depth else ""
        if not head:
            return self.rng.choice(list(RELATIONS)), self.term(2), self.term(1)
        return (head, *(self.formula(depth - 1) for _ in range(1 if head == "not" else 2)))

    def assumption(self):
        pick = self.rng.choice
        first, second = self.rng.sample(self.atoms, 2)
        bound = pick(ORDERS), first, pick([0, HALF, 1, second, second])
        equation = "=", first, pick([second, HALF, ("*", second, second), ("-", 1, second)])
        return pick(
            [bound, bound, equation, (pick(ORDERS), self.term(1), self.term(1)), ("or", bound, self.formula(0))]
        )

    def law(self, assume):
        """A claim that is true wherever it is defined."""
        t, u, claim = self.term(1), self.term(1), self.formula(0)
        laws = [
            (">=", ("+", ("^", t, 2), ("^", u, 2)), ("*", 2, ("*", t, u))),
            ("<=", ("abs", ("+", t, u)), ("+", ("abs", t), ("abs", u))),
            ("=", ("+", ("min", t, u), ("max", t, u)), ("+", u, t)),
            ("=", ("sign", ("*", t, u)), ("*", ("sign", t), ("sign", u))),
            ("=", ("sqrt", ("^", t, 2)), ("abs", t)),
            ("=", ("*", ("/", t, u), u), t),
            ("iff", (">", ("/", t, u), 0), (">", ("*", t, u), 0)),
            ("or", claim, ("not", claim)),
        ]
        for relation, left, right in (known for known in assume if known[0] in RELATIONS):
            laws += 2 * [(relation, ("/", left, ("+", 1, ("^", t, 2))), ("/", right, ("+", 1, ("^", t, 2))))]
        if self.events:
            h, e = (self.event(name) for name in self.rng.sample(self.events, 2))
            laws += 2 * [
                ("=", ("*", ("P", h, e), ("P", e, None)), ("*", ("P", e, h), ("P", h, None))),
                ("<=", ("P", ("&", h, e), None), ("P", ("or", h, e), None)),
                ("iff", (">", ("P", h, e), ("P", h, None)), (">", ("P", e, h), ("P", e, None))),
            ]
        return self.rng.choice(laws)

    def case(self):
        assume = [self.assumption() for _ in range(self.rng.choice([0, 1, 1, 2, 3]))]
        certain = None
        if self.events and self.rng.random() < 0.15 and all(known[0] != "=" for known in assume):
            above = self.parents["b"] if self.parents else ("a",)
            certain = "P", "b", self.event(above)
            assume.append(("=", certain, 1))
        claim = self.law(assume) if self.rng.random() < 0.7 else self.formula(2)
        if claim[0] in RELATIONS and self.rng.random() < 0.3:
            claim = self.rng.choice(list(RELATIONS)), *claim[1:]
        return Case(self.events, self.parents, self.rng.random() < 0.5, assume, claim, certain)


# Their meaning


class Irrational(Exception):
    """A root that fractions cannot hold."""


class Fractions:
    all, any = staticmethod(all), staticmethod(any)

    def negation(self, truth):
        return not truth

    def choose(self, truth, yes, no):
        return yes if truth else no

    def root(self, top, bottom):
        square = max(Fraction(top) / bottom, Fraction(0)) if bottom else Fraction(0)
        found = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if found**2 != square:
            raise Irrational
        return found


class Symbols:
    all, any, negation, choose = map(staticmethod, (z3.And, z3.Or, z3.Not, z3.If))

    def __init__(self):
        self.roots = {}

    def root(self, top, bottom):
        name = z3.Real(f"root{len(self.roots)}")
        fact = z3.Implies(z3.And(bottom != 0, top * bottom >= 0), z3.And(name >= 0, name * name * bottom == top))
        return self.roots.setdefault((str(top), str(bottom)), (name, fact))[0]


class Meaning:
    """A term is a numerator and a denominator, so nothing is divided. `needs` gathers what definedness asks."""

    def __init__(self, case, values, logic):
        self.case, self.values, self.logic, self.needs = case, values, logic, []
        self.one = Fraction(1) if isinstance(logic, Fractions) else z3.RealVal(1)

    def mass(self, *events):
        total = 0 * self.one
        for cell in itertools.product((True, False), repeat=len(self.case.events)):
            world = dict(zip(self.case.events, cell, strict=True))
            if all(occurs(event, world) for event in events):
                total += self.values[cell] if self.case.parents is None else self.chain_rule(world)
        return total

    def chain_rule(self, world):
        return math.prod(self.entry(node, world[node], world) for node in self.case.parents)

    def entry(self, node, truth, world):
        chance = self.values[node, tuple(world[above] for above in self.case.parents[node])]
        return chance if truth else 1 - chance

    def term(self, node):
        match node:
            case int():
                return node * self.one, self.one
            case str():
                return self.values[node], self.one
            case ("P", event, condition):
                target, fixed = literals(event), literals(condition)
                if self.case.parents is not None and target and len(target) == 1 and fixed is not None:
                    ((name, truth),) = target.items()
                    if fixed.keys() == set(self.case.parents[name]):
                        return self.entry(name, truth, fixed), self.one
                if condition is None:
                    return self.mass(event), self.one
                self.needs.append(self.mass(condition) != 0)
                return self.mass(event, condition), self.mass(condition)
            case (function, argument):
                return self.unary(function, *self.term(argument))
        return self.binary(node[0], *self.term(node[1]), *self.term(node[2]))

    def unary(self, function, a, b):
        choose = self.logic.choose
        if function == "sqrt":
            self.needs.append(a * b >= 0)
            return self.logic.root(a, b), self.one
        if function == "abs":
            return choose(a * b < 0, -a, a), b
        return choose(a * b > 0, self.one, choose(a * b < 0, -self.one, 0 * self.one)), self.one

    def binary(self, head, a, b, c, d):
        if head == "/":
            self.needs.append(c != 0)
        if head in ("min", "max"):
            first = RELATIONS["<" if head == "min" else ">"]((a * d - c * b) * b * d, 0)
            return self.logic.choose(first, a, c), self.logic.choose(first, b, d)
        results = {"+": (a * d + c * b, b * d), "-": (a * d - c * b, b * d), "*": (a * c, b * d), "/": (a * d, b * c)}
        return (a * a, b * b) if head == "^" else results[head]

    def formula(self, node):
        head, logic = node[0], self.logic
        if head in RELATIONS:
            (a, b), (c, d) = map(self.term, node[1:])
            return RELATIONS[head]((a * d - c * b) * (b * d if head in ORDERS else 1), 0)
        first, *rest = map(self.formula, node[1:])
        match head:
            case "not":
                return logic.negation(first)
            case "implies":
                return logic.any([logic.negation(first), *rest])
            case "iff":
                return first == rest[0]
        return (logic.all if head == "and" else logic.any)([first, *rest])

    def ranges(self):
        case, spared = self.case, set()
        if case.parents is not None:
            if case.certain:
                spared = {("b", tuple(literals(case.certain[2]).values()))}
            for key in case.unknowns():
                chance = self.values[key]
                yield from (
                    (chance > 0, chance < 1) if case.regular and key not in spared else (chance >= 0, chance <= 1)
                )
            return
        yield self.mass() == 1
        for cell in case.unknowns():
            world = dict(zip(case.events, cell, strict=True))
            is_spared = case.certain and occurs(case.certain[2], world) and not world["b"]
            yield self.values[cell] > 0 if case.regular and not is_spared else self.values[cell] >= 0

    def questions(self):
        """Whether the assumptions hold, and hold with the claim false, and hold with it undefined."""
        logic = self.logic
        assumed = [self.formula(assumption) for assumption in self.case.assume]
        allowed = logic.all([*self.ranges(), *assumed, *self.needs])
        truth = self.formula(self.case.claim)
        defined = logic.all([self.one == 1, *self.needs])
        return {
            "allowed": allowed,
            "false": logic.all([allowed, defined, logic.negation(truth)]),
            "undefined": logic.all([allowed, logic.negation(defined)]),
        }


def at_point(case, values):
    try:
        return Meaning(case, values, Fractions()).questions()
    except Irrational:
        return {}


def random_point(case, rng):
    values = {name: Fraction(rng.randint(-4, 4), rng.choice([1, 2, 4])) for name in REALS}
    counts = {key: rng.randint(0, 4) for key in case.unknowns()}
    scale = 4 if case.parents is not None else sum(counts.values()) or 1
    return values | {key: Fraction(count, scale) for key, count in counts.items()}


def reported_point(case, point):
    """symvet's counterexample in the terms of this file. An event that no formula mentions is a fair coin."""
    values = dict.fromkeys(REALS, Fraction(0))
    cells = {key: value for key, value in point.values.items() if isinstance(key, Cell)} or {Cell(()): Fraction(1)}
    for key, value in point.values.items():
        if isinstance(key, Entry):
            values[key.site[0], tuple(parent == 1 for parent in key.parents)] = value
        elif not isinstance(key, Cell):
            values[key.name] = value
    for truths in case.unknowns() if case.parents is None else ():
        world = dict(zip(case.events, truths, strict=True))
        (cell,) = (cell for cell in cells if all(world[name] == truth for (name, _), truth in cell.outcomes))
        values[truths] = cells[cell] * len(cells) / 2 ** len(case.events)
    return values


def by_z3(case):
    logic = Symbols()
    values = {key: z3.Real(f"u{at}") for at, key in enumerate([*REALS, *case.unknowns()])}
    answers = {}
    for name, question in Meaning(case, values, logic).questions().items():
        solver = z3.SolverFor("QF_NRA")
        solver.set(timeout=300)
        solver.add(question, *(fact for _, fact in logic.roots.values()))
        if (answer := solver.check()) != z3.unknown:
            answers[name] = answer == z3.sat
    return answers


# What each verdict says about whether such a point exists.
CLAIMED = {
    "vacuous": {"allowed": False},
    "refuted": {"allowed": True, "false": True},
    "conditional": {"allowed": True, "false": False, "undefined": True},
    "proved": {"allowed": True, "false": False, "undefined": False},
    "undecided": {},
}


def compare(seed):
    """symvet's verdict on one case, and whether Z3 confirmed all of it."""
    rng = random.Random(seed)
    case = Author(rng).case()
    arguments = text(case.claim), [text(assumption) for assumption in case.assume], case.network, case.regular
    result = prove(*arguments, timeout=2)
    claimed, answers = CLAIMED[result.verdict], by_z3(case)
    said = f"{result.verdict}: prove{arguments}"
    assert all(answers.get(name, exists) == exists for name, exists in claimed.items()), f"{said}, Z3 found {answers}"
    for values in (random_point(case, rng) for _ in range(15)):
        found = at_point(case, values)
        assert not any(found.get(name) for name, exists in claimed.items() if not exists), f"{said}, but see {values}"
    if result.verdict in ("refuted", "conditional"):
        point = result.counterexample
        if all(isinstance(value, Fraction) for value in point.values.values()):
            found = at_point(case, reported_point(case, point))
            assert found.get("false" if result.verdict == "refuted" else "undefined", True), f"{said}, at {point}"
    return str(result.verdict), claimed.keys() <= answers.keys()


def test_verdicts_agree_with_exact_evaluation_and_z3():
    confirmed = Counter()
    # The checker raises the recursion limit on first use, which Hypothesis must not see.
    assert prove("0 < 1").verdict == "proved"

    @settings(
        derandomize=True, database=None, deadline=None, max_examples=EXAMPLES, suppress_health_check=list(HealthCheck)
    )
    @given(st.integers(0, 2**32))
    def agree(seed):
        verdict, by_solver = compare(seed)
        confirmed[verdict] += by_solver

    agree()
    least = {"proved": EXAMPLES // 5, "refuted": EXAMPLES // 10, "conditional": EXAMPLES // 20, "vacuous": 2}
    assert all(confirmed[verdict] >= count for verdict, count in least.items()), confirmed
