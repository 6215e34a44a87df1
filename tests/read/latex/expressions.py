"""Random expressions over a fixed model, for the tests that print one and read it back."""

import random

from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import Logic, Relation
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Element, Mul, Neg, Number, Pow, Var

n = Var("n", "size", 1)
SYMBOLS = [*map(Var, ["x", "y", "p", "alpha", "Bf_1", "x'"]), Var("q", latex="q^*"), n]
NODES = [Outcome("h"), Outcome("c1"), Outcome("c2"), Outcome("e", n), Outcome("h", None, Number("0"))]


class Expressions(random.Random):
    def several(self, make):
        return tuple(make() for _ in range(self.choice((2, 2, 3))))

    def event(self, depth=2):
        if depth == 0 or self.random() < 0.5:
            return self.choice([*NODES, Run("e", Number("1"), n)])
        kind = self.choice((Complement, Both, Either))
        return kind(self.event(depth - 1) if kind is Complement else self.several(lambda: self.event(depth - 1)))

    def leaf(self, indices):
        if indices and self.random() < 0.5:
            index = self.choice(indices)
            return self.choice([index, Element("w", (index,)), Probability(Outcome("e", index), Outcome("c1"))])
        if self.random() < 0.3:
            return Probability(self.event(), self.choice((None, self.event())))
        return self.choice([*SYMBOLS, Number("1"), Number("12"), Element("w", (n,))])

    def term(self, depth=3, indices=()):
        def inner():
            return self.term(depth - 1, indices)

        if depth == 0 or self.random() < 0.15:
            return self.leaf(indices)
        match self.choice(("sum", "product", "product", "minus", "fraction", "power", "bracket", "call", "big")):
            case "sum":
                return Add(self.several(inner))
            case "product":
                factors = self.several(inner)
                return Mul(factors, "".join(self.choice("  .x") for _ in factors[1:]))
            case "minus":
                return Neg(inner())
            case "fraction":
                return Div(inner(), inner())
            case "power":
                return Pow(inner(), self.choice((Number("2"), inner())))
            case "bracket":
                return Bracket(inner(), self.choice("([{"))
            case "call":
                name = self.choice(["sign", "abs", "sqrt", "log", "exp", "min", "max"])
                return Apply(name, self.several(inner) if name in ("min", "max") else (inner(),))
        index = Var("ijkl"[len(indices)], "index")
        where = self.choice((None, None, Relation(index, "!=", Number("2"))))
        body = self.term(depth - 1, (*indices, index))
        return Bind(self.choice(("sum", "product")), (index,), Number("1"), n, body, where)

    def formula(self, depth=3):
        def relation():
            return Relation(self.term(depth), self.choice(["=", "!=", "<", "<=", ">", ">="]), self.term(depth))

        connective = self.choice([*[""] * 5, "and", "or", "implies", "iff", "not"])
        if not connective:
            return relation()
        return Logic(connective, (relation(),) if connective == "not" else (relation(), relation()))
