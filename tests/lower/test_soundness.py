"""Random steps at random points. Each atom is given its value by brute force, and the step is evaluated as written.

Whatever the sizes and the point, some choice of generic elements must make every hypothesis true, and give the
conditions and the goal the truth values that the step has.
"""

import itertools
import math
import random
from fractions import Fraction

import mpmath
import pytest

from symvet.document.errors import InputError
from symvet.document.events import Probability
from symvet.document.network import Items, Network
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Add, Apply, Bind, Div, Element, Mul, Neg, Number, Pow, Var, term
from symvet.document.tree import rewrite
from symvet.document.unknowns import Cell, Entry, Quantity
from symvet.evaluate import Evaluation, Truth, unknowns
from symvet.kernel.graph import NEGATIVE, POSITIVE, ZERO, Graph, operands
from symvet.lower.lowered import OutOfScope
from symvet.lower.step import lower
from symvet.read.plain import read_formula

pytestmark = pytest.mark.slow

N, M, K = Var("n", "size"), Var("m", "size"), Var("K", "size", 2)
TINY = Fraction(1, 10**40)


def sign(value):
    return (value > TINY) - (value < -TINY)


def quotient(a, b):
    return Fraction(a) / b if sign(b) else 0


def approximately(function, value):
    with mpmath.workprec(400):
        found = function(mpmath.mpf(value.numerator) / value.denominator)
        return Fraction(int(found * 2**300), 2**300)


FUNCTIONS = {
    "log": lambda t: approximately(mpmath.log, abs(t)) if sign(t) else 0,
    "exp": lambda t: approximately(mpmath.exp, t),
    "sqrt": lambda t: approximately(mpmath.sqrt, abs(t)) if sign(t) else 0,
    "abs": abs,
    "sign": sign,
    "min": min,
    "max": max,
}


class Point:
    """Gives every term a value, with x/0 = 0 and log 0 = 0."""

    def __init__(self, context, sizes, values):
        self.sizes, self.values = sizes, values
        self.written = Evaluation(context, sizes, values)

    def value(self, node, indices):
        def of(part):
            return self.value(part, indices)

        match node:
            case Number():
                return node.value
            case Var(name, kind):
                return self.values[Quantity(name)] if kind == "real" else (self.sizes | indices)[name]
            case Element(family, positions):
                return self.values[Quantity(family, tuple(int(of(p)) for p in positions))]
            case Probability():
                found = self.written.value(rewrite(node, lambda n: term(of(n)) if isinstance(n, Var) else n))
                return found if isinstance(found, Fraction) else 0
            case Add(parts):
                return sum(map(of, parts))
            case Mul(parts):
                return math.prod(map(of, parts))
            case Neg(operand):
                return -of(operand)
            case Div(above, below):
                return quotient(of(above), of(below))
            case Pow(base, exponent) if of(exponent).denominator == 1:
                return Fraction(of(base)) ** int(of(exponent))
            case Pow(base, exponent):
                return approximately(lambda t: mpmath.root(t, of(exponent).denominator), abs(of(base)))
            case Apply(function, arguments):
                return FUNCTIONS[function](*map(of, arguments))
            case Bind(operation, (index,), first, last, body):
                span = range(int(of(first)), int(of(last)) + 1)
                parts = (self.value(body, indices | {index.name: at}) for at in span)
                return sum(parts) if operation == "sum" else math.prod(parts)
        raise TypeError(node)

    def outcomes(self, lowered):
        """For each choice of generic elements that meets the hypotheses: is it defined, and is the goal true?"""
        obligation = lowered.obligation
        graph = Graph(obligation.nodes)
        graph.validate()
        premises = [formula for _, formula in obligation.premises(graph)]
        conditions = list(obligation.conditions)
        conditions += [graph.node("rel", d, NEGATIVE | POSITIVE) for d in graph.denominators(*obligation.conditions)]
        conclusion = obligation.conclusion(graph)
        names = sorted({name for at, n in enumerate(graph.nodes) if n[0] == "var" for name in free(lowered.terms[at])})
        for choice in itertools.product(range(-1, 8), repeat=len(names)):
            try:
                values = self.nodes(graph, lowered.terms, dict(zip(names, choice, strict=True)))
            except (InputError, KeyError, ZeroDivisionError):
                continue
            if all(values[at] for at in premises):
                yield all(values[at] for at in conditions), values[obligation.goal], values[conclusion]

    def nodes(self, graph, terms, indices):
        values = []
        for at, node in enumerate(graph.nodes):
            parts = [values[operand] for operand in operands(node)]
            match node[0]:
                case "var":
                    value = self.value(terms[at], indices)
                case "const":
                    value = Fraction(node[1], node[2])
                case "pow":
                    value = parts[0] ** node[2]
                case "rel":
                    value = bool({-1: NEGATIVE, 0: ZERO, 1: POSITIVE}[sign(parts[0])] & node[2])
                case "add" | "mul" | "and" | "or":
                    value = {"add": sum, "mul": math.prod, "and": all, "or": any}[node[0]](parts)
                case kind:
                    plain = {"sub": lambda a, b: a - b, "neg": lambda a: -a, "div": quotient, "not": lambda a: not a}
                    value = (plain | FUNCTIONS)[kind](*parts)
            values.append(value)
        return values


def free(node):
    if isinstance(node, Var):
        return {node.name} if node.kind == "index" else set()
    if isinstance(node, Bind):
        return free(node.first) | free(node.last) | (free(node.body) - {node.indices[0].name})
    return set().union(*map(free, node.children))


class Draw:
    """Texts of random formulas."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = lambda *choices: self.random.choice(choices)

    def span(self, indices):
        return f"{self.pick(1, 1, 1, 2, 0, *indices)}..{self.pick('n', 'n', 'n', 'n - 1', 'n + 1', 'n + m', *indices)}"

    def leaf(self, indices):
        index = self.pick(*indices, *indices, *indices, *indices, "1", "n")
        member = f"{self.pick('x', 'x', 'y')}[{self.pick(index, index, index, f'{index} + 1')}]"
        return self.pick(member, member, member, member, "a", "1", "2", index)

    def term(self, depth, indices):
        if not depth:
            return self.leaf(indices)
        a, b = self.term(depth - 1, indices), self.term(self.pick(0, depth - 1), indices)
        if len(indices) < 2 and self.random.random() < (0.25 if indices else 0.8):
            index = "ij"[len(indices)]
            body = self.term(depth - 1, [*indices, index])
            where = self.pick("", "", "", "", f" if {index} != {self.pick(1, *indices)}")
            return f"{self.pick('sum', 'sum', 'product')}({body} for {index} = {self.span(indices)}{where})"
        power = self.pick("2", "n", "(-1)", "(1/2)", *indices)
        call = self.pick("log", "log", "abs", "sqrt", "exp")
        forms = (f"({a} + {b})", f"({a} - {b})", f"({a})*({b})", f"({a})/({b})", f"({b})^{power}", f"{call}({b})")
        return self.pick(*forms, *forms[:3], f"({b})*log({b})")

    def relation(self, depth, indices):
        right = self.pick("0", self.term(self.pick(0, depth), indices))
        return f"{self.term(depth, indices)} {self.pick('<', '<=', '=', '>=', '>', '!=')} {right}"

    def formula(self):
        everywhere = f"({self.relation(1, ['i'])} for i = {self.span([])})"
        plain = self.relation(self.pick(1, 2, 2, 3), [])
        mixed = f"{everywhere} {self.pick('or', 'iff', 'implies')} {self.relation(1, [])}"
        return self.pick(plain, plain, plain, plain, everywhere, mixed, f"not {everywhere}")

    def assumption(self):
        fact = self.pick("x[i] > 0", "x[i] >= 0", "y[i] > 0", "x[i] = y[i]", "x[i] = a", "x[i] <= y[i]", "x[i] <= 1")
        return self.pick(f"{fact} for i = {self.span([])}", f"{fact} for i = 1..n", "n >= 1", "a > 0", self.formula())

    def reals(self):
        pool = self.pick((1, 2, Fraction(1, 2)), (0, 1, Fraction(1, 3)), (-1, 0, 1, 2), (2,), (Fraction(1, 2), 3, -2))
        keys = [Quantity("a"), *(Quantity(name, (at,)) for name in "xy" for at in range(-3, 12))]
        return {key: Fraction(self.pick(*pool)) for key in keys}

    def event(self, depth, leaves):
        if not depth:
            return self.pick(*leaves)
        a, b = self.event(depth - 1, leaves), self.event(self.pick(0, depth - 1), leaves)
        return self.pick(f"({a} & {b})", f"({a} & {b})", f"({a} or {b})", f"~({a})")

    def probability(self, leaves):
        event, given = (self.event(self.pick(0, 0, 1, 2), leaves) for _ in range(2))
        return self.pick(f"P({event})", f"P({event}|{given})", f"P({event}|{given})")

    def chances(self, needed):
        """Rows of tables, or cells, of which some are 0 and many are alike."""
        pool = self.pick((1, 2, 3), (1, 2, 3), (1,), (0, 1, 1, 2))
        rows = {}
        for unknown in needed:
            if isinstance(unknown, Entry | Cell):
                rows.setdefault(isinstance(unknown, Cell) or (unknown.site, unknown.parents), []).append(unknown)
        values = {}
        for key, row in rows.items():
            weights = [self.pick(*pool) for _ in range(len(row) + (key is not True))]
            weights[0] += not any(weights)
            values |= {unknown: Fraction(w, sum(weights)) for unknown, w in zip(row, weights, strict=False)}
        return values


def covers(case, sizes):
    names = {size.name: size for size in (N, M, K, Var("z", "integer"))}
    return not case or Evaluation(Context(), sizes, {}).truth(read_formula(case, names)) is Truth.TRUE


def compare(claim, context, sizes, values, holds, kind=Point):
    """Checks the symbolic and the concrete lowering at a point. True if the symbolic one was in scope."""
    point = kind(context, sizes, values)
    truth = point.written.truth(claim)
    if truth is Truth.UNKNOWN or not point.written.admissible():
        return False
    for fixed in (sizes, {}):
        try:
            cases = lower(claim, context, sizes=fixed, holds=holds)
        except (OutOfScope, InputError):
            return False
        (case,) = (case for case in cases if covers(case.case, sizes))
        found = point.outcomes(case)
        story = f"{claim} is {truth} with {[a.formula for a in context.assumptions]} at {sizes}, fixing {fixed}"
        if truth is Truth.UNDEFINED:
            assert any(not defined and not whole for defined, _, whole in found), story
        else:
            assert any(defined and goal == whole == (truth is Truth.TRUE) for defined, goal, whole in found), story
    return True


def true_ones(texts, names, context, sizes, values):
    point = Point(context, sizes, values).written
    formulas = (read_formula(text, names) for text in texts)
    return tuple(Assumption(str(f), f) for f in formulas if point.truth(f) is Truth.TRUE)


def algebra_trial(seed, holds):
    draw = Draw(seed)
    names = {"n": N, "m": M, "a": Var("a"), "x": Element("x", ()), "y": Element("y", ())}
    sizes, values = {"n": draw.pick(0, 1, 2, 3), "m": draw.pick(0, 1, 2)}, draw.reals()
    context = Context(zero_log_zero=draw.pick(True, False))
    claim = read_formula(draw.formula(), names)
    assumed = true_ones([draw.assumption() for _ in range(4)], names, context, sizes, values)
    return compare(claim, Context(None, False, assumed, context.zero_log_zero), sizes, values, holds)


def network_trial(seed, holds):
    draw = Draw(seed)
    arity = draw.pick(2, 3, K)
    items = [Items("e", "c", 1, N + 1), Items("e", "d", N + 2, N + M + 1)]
    network = Network("h -> c, d; c -> d", items=items, values={"h": arity, "c": draw.pick(2, arity)})
    names = {"n": N, "m": M, "K": K, "e": network.family("e")} | {name: network.event(name) for name in "hcd"}
    leaves = ["h", "~h", "c", "~c", "c^2", "d", "h^2", "e[1]", "e[n + 1]", "e[1..n]", "e[1..n + m + 1]"]
    sizes = {"n": draw.pick(0, 1, 2), "m": draw.pick(0, 1, 2), "K": draw.pick(2, 3, 4)}
    total = f"sum({draw.probability(['h^i', 'c', 'h^i'])}*P(h^i) for i = {draw.pick(0, 1, 2)}..{arity})"
    product = f"product({draw.probability(['e[i]', 'c', '~c', 'e[i]'])} for i = 1..n)"
    sides = [draw.pick(*[draw.probability(leaves)] * 3, total, product, "1/2") for _ in range(2)]
    claim = read_formula(f"{sides[0]} {draw.pick('<', '=', '>=')} {sides[1]}", names)
    values = draw.chances(unknowns(claim, Context(network), sizes))
    texts = [f"P(c|h^i) = P(c|h^2) for i = 2..{arity}", "P(e[i]|c) > P(e[i]|c^2) for i = 1..n", "P(c|h) = 1"]
    texts += ["P(e[i]|c) = P(e[i]|~c) for i = 1..n + 1", "P(e[1]|c) = 0", f"{draw.probability(leaves)} >= 0"]
    assumed = true_ones(texts, names, Context(network), sizes, values)
    return compare(claim, Context(network, draw.pick(True, False), assumed), sizes, values, holds)


def joint_trial(seed, holds):
    draw = Draw(seed)
    leaves = ["a", "b", "c", "~a"]
    claim = read_formula(f"{draw.probability(leaves)} {draw.pick('<', '=', '>=')} {draw.probability(leaves)}")
    whole = Assumption("events", read_formula("P(a, b, c) >= 0"))
    values = draw.chances(unknowns(whole.formula, Context(), {}))
    texts = [f"{draw.probability(leaves)} = {draw.pick(0, 1, draw.probability(leaves))}" for _ in range(4)]
    assumed = (whole, *true_ones(texts, {}, Context(), {}, values))
    return compare(claim, Context(None, draw.pick(True, False), assumed), {}, values, holds)


@pytest.mark.parametrize(("trial", "count"), [(algebra_trial, 200), (network_trial, 100), (joint_trial, 100)])
def test_obligations_agree_with_the_step_at_random_points(trial, count, holds):
    assert sum(trial(seed, holds) for seed in range(count)) > count / 2
