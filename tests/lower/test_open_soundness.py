"""Drawn steps with unknown functions, cases and integers: their obligations agree with them at drawn points."""

import random
from fractions import Fraction

from symvet.document.formulas import Logic, Relation
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Apply, Bind, Cases, Element, Opaque, Var, term
from symvet.document.unknowns import Image, Quantity
from symvet.evaluate import Truth
from tests.lower.test_soundness import N, Point, compare

X, Y, Z, INDEX = Var("x"), Var("y"), Var("z", "integer"), Var("i", "index")


def chosen(arguments):
    """What the unknown function is taken to be."""
    return sum(((at + 2) * a * a - a for at, a in enumerate(arguments)), Fraction(-1))


class Table(dict):
    def __contains__(self, unknown):
        return isinstance(unknown, Image) or super().__contains__(unknown)

    def __missing__(self, unknown):
        if not isinstance(unknown, Image):
            raise KeyError(unknown)
        return chosen([Fraction(str(argument)) for argument in unknown.piece.arguments])


class WithFunction(Point):
    def value(self, node, indices):
        if isinstance(node, Opaque):
            return chosen([self.value(argument, indices) for argument in node.arguments])
        return super().value(node, indices)


def drawn(draw, depth, leaves):
    def part():
        return drawn(draw, draw.randrange(depth), leaves)

    def condition():
        one, other = (Relation(part(), draw.choice(("<", "<=", "=", "!=", ">")), part()) for _ in range(2))
        return draw.choice((one, one, ~one, Logic(draw.choice(("and", "or", "implies", "iff")), (one, other))))

    if not depth:
        return draw.choice((*leaves, term(draw.randrange(-1, 3))))
    a, b = part(), part()
    match draw.randrange(8):
        case 0 | 1:
            return Opaque("f", draw.choice(((a,), (a, b))))
        case 2 | 3:
            count = draw.choice((1, 2))
            return Cases((a / b, part())[:count], tuple(condition() for _ in range(count)), draw.choice((None, b, b)))
        case 4 if INDEX not in leaves:
            body = drawn(draw, depth - 1, (*leaves, INDEX, Element("a", (INDEX,))))
            return Bind(draw.choice(("sum", "product")), (INDEX,), term(1), draw.choice((N, N + 1, Z)), body)
    return draw.choice((a + b, a - b, a * b, a / b, a ** (Z + draw.randrange(2)), Apply("abs", (a,))))


def trial(seed):
    draw = random.Random(seed)
    claim, assumed = (
        Relation(drawn(draw, draw.choice((2, 3)), (X, Y, Z)), draw.choice(("<", "=", ">=")), drawn(draw, 1, (X, Y)))
        for _ in range(2)
    )
    unknowns = [Quantity("x"), Quantity("y"), *(Quantity("a", (at,)) for at in range(-1, 8))]
    values = Table({unknown: Fraction(draw.choice((-1, 0, 0, 1, 2, Fraction(1, 2)))) for unknown in unknowns})
    sizes = {"n": draw.randrange(3), "m": 0, "z": draw.randrange(-2, 3)}
    holds = Point(Context(), sizes, values).written.truth(assumed) is Truth.TRUE
    context = Context(assumptions=(Assumption("given", assumed),) * holds)
    return compare(claim, context, sizes, values, None, WithFunction)


def test_obligations_agree_with_the_step_at_random_points():
    assert sum(map(trial, range(250))) > 150
