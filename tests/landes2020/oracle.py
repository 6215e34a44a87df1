"""Judges a formula at a point by listing the whole joint distribution. It shares no arithmetic with symvet.

Rationals are exact. A logarithm is worked out to 60 digits, and numbers within 1e-40 of each other then count as equal.
"""

import itertools
import math
import operator
from decimal import Context
from fractions import Fraction

from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Logic, Relation
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Element, Mul, Neg, Number, Pow, Use, Var

REMEMBERED = 3000
DIGITS = Context(prec=60)
ORDER = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Undefined(Exception):
    pass


class LogOfZero(Undefined):
    pass


class IllFormed(Exception):
    """An item, a value or an index that does not exist."""


class World:
    """Sizes, real numbers by (name, indices), and for a network `rows[site, parents' values]`, a list of chances."""

    def __init__(self, network, sizes, reals=None):
        self.sizes = dict(sizes)
        self.reals = dict(reals or {})
        self.rows = {}
        self.parents = {}
        self.arity = {}
        self.slack = 0
        self.forget()
        for name, parents in network.parents.items() if network else ():
            self.parents[name, None] = [(parent, None) for parent in parents]
            self.arity[name, None] = self.whole(network.arity(name), {})
        for block in network.items if network else ():
            for at in range(self.whole(block.first, {}), self.whole(block.last, {}) + 1):
                self.parents[block.name, at] = [(parent, None) for parent in block.parents]
                self.arity[block.name, at] = 2

    def forget(self):
        """To be called after a change to the rows."""
        self.weights = None
        self.known = {}
        self.masses = {}

    def conditions(self, site):
        return itertools.product(*(range(1, self.arity[parent] + 1) for parent in self.parents[site]))

    def enumerate(self):
        """Every joint outcome has a whole-number weight, and an event is a set of outcomes, kept as bits."""
        sites = list(self.parents)
        cells = [((), 1)]
        for site in sites:
            above = [sites.index(parent) for parent in self.parents[site]]
            table = {given: self.rows[site, given] for given in self.conditions(site)}
            scale = math.lcm(*(chance.denominator for row in table.values() for chance in row))
            table = {given: [int(chance * scale) for chance in row] for given, row in table.items()}
            cells = [
                ((*values, value), weight * chance)
                for values, weight in cells
                for value, chance in enumerate(table[tuple(values[at] for at in above)], 1)
            ]
        self.weights = [weight for _, weight in cells]
        self.everything = (1 << len(cells)) - 1
        self.where = {}
        run = len(cells)
        for site in sites:
            run //= self.arity[site]
            starts = self.everything // ((1 << run * self.arity[site]) - 1)
            for value in range(1, self.arity[site] + 1):
                self.where[site, value] = starts * ((1 << run) - 1) << run * (value - 1)

    def mass(self, outcomes):
        if outcomes not in self.masses:
            bits = map("1".__eq__, reversed(f"{outcomes:b}"))
            self.masses[outcomes] = sum(itertools.compress(self.weights, bits))
        return self.masses[outcomes]

    def outcomes(self, event, bound):
        match event:
            case Outcome(name, index, value):
                site = name, None if index is None else self.whole(index, bound)
                return self.taking(site, 1 if value is None else self.whole(value, bound))
            case Run(name, first, last):
                found = self.everything
                for at in range(self.whole(first, bound), self.whole(last, bound) + 1):
                    found &= self.taking((name, at), 1)
                return found
            case Complement(operand):
                return self.everything ^ self.outcomes(operand, bound)
            case Both(parts):
                found = self.everything
                for part in parts:
                    found &= self.outcomes(part, bound)
                return found
            case Either(parts):
                return self.everything ^ self.outcomes(Both(tuple(map(Complement, parts))), bound)
        raise TypeError(event)

    def taking(self, site, value):
        if value == 0:
            return self.everything ^ self.taking(site, 1)
        if (site, value) not in self.where:
            raise IllFormed(site, value)
        return self.where[site, value]

    def whole(self, node, bound):
        return int(self.value(node, bound))

    def each(self, indices, first, last, bound):
        values = range(self.whole(first, bound), self.whole(last, bound) + 1)
        for chosen in itertools.product(values, repeat=len(indices)):
            yield bound | {index.name: value for index, value in zip(indices, chosen, strict=True)}

    def value(self, node, bound):
        key = node, *bound.items()
        if key not in self.known:
            if len(self.known) > REMEMBERED:
                self.known.clear()
            self.known[key] = self.worked_out(node, bound)
        return self.known[key]

    def worked_out(self, node, bound):
        match node:
            case Probability(event, given):
                if self.weights is None:
                    self.enumerate()
                condition = self.everything if given is None else self.outcomes(given, bound)
                return quotient(self.mass(self.outcomes(event, bound) & condition), self.mass(condition))
            case Mul(factors):
                return self.product(factors, bound)
            case Add(terms):
                return sum(self.value(term, bound) for term in terms)
            case Neg(operand):
                return -self.value(operand, bound)
            case Bracket(inner):
                return self.value(inner, bound)
            case Div(numerator, denominator):
                return quotient(self.value(numerator, bound), self.value(denominator, bound))
            case Pow(base, exponent):
                return self.value(base, bound) ** self.whole(exponent, bound)
            case Number(digits):
                return Fraction(digits)
            case Var(name, kind):
                return look_up({"index": bound, "size": self.sizes}.get(kind) or {}, name, kind, self.reals)
            case Element(family, indices):
                return look_up({}, (family, *(self.whole(at, bound) for at in indices)), "real", self.reals)
            case Use(definition, arguments):
                pairs = zip(definition.parameters, arguments, strict=True)
                return self.value(definition.body, {name.name: self.value(given, bound) for name, given in pairs})
            case Bind(operation, indices, first, last, body, where):
                inner = [b for b in self.each(indices, first, last, bound) if where is None or self.holds(where, b)]
                return (sum if operation == "sum" else math.prod)(self.value(body, b) for b in inner)
            case Apply("sign", (argument,)):
                found = self.value(argument, bound)
                return (found > 0) - (found < 0)
            case Apply("log", (argument,)):
                found = Fraction(self.value(argument, bound))
                if found <= 0:
                    raise LogOfZero if found == 0 else Undefined
                self.slack = Fraction(1, 10**40)
                return Fraction(DIGITS.ln(DIGITS.divide(found.numerator, found.denominator)))
        raise TypeError(node)

    def product(self, factors, bound):
        """0 log 0 is 0."""
        found, logs_of_zero = 1, 0
        for factor in factors:
            try:
                found *= self.value(factor, bound)
            except LogOfZero:
                logs_of_zero += 1
        if logs_of_zero and found:
            raise LogOfZero
        return found

    def holds(self, formula, bound=None):
        bound = bound or {}
        match formula:
            case Relation(left, "~=", right):
                digits, other = (left, right) if isinstance(left, Number) else (right, left)
                unit = Fraction(1, 10 ** len(digits.digits.partition(".")[2]))
                return -unit / 2 <= self.value(other, bound) - Fraction(digits.digits) < unit
            case Relation(left, relation, right):
                gap = self.value(left, bound) - self.value(right, bound)
                return ORDER[relation](0 if abs(gap) < self.slack else gap, 0)
            case ForAll(index, first, last, body):
                return False not in [self.holds(body, inner) for inner in self.each((index,), first, last, bound)]
            case Logic(connective, parts):
                truths = [self.holds(part, bound) for part in parts]
                return {
                    "and": all(truths),
                    "or": any(truths),
                    "not": not truths[0],
                    "implies": truths[0] <= truths[-1],
                    "iff": truths[0] == truths[-1],
                }[connective]
        raise TypeError(formula)

    def admits(self, context):
        try:
            return all(self.holds(assumption.formula) for assumption in context.assumptions)
        except Undefined:
            return False


def quotient(numerator, denominator):
    if denominator == 0:
        raise Undefined
    return Fraction(numerator) / denominator


def look_up(whole_numbers, name, kind, reals):
    values = reals if kind == "real" else whole_numbers
    if name not in values:
        raise IllFormed(name)
    return values[name]
