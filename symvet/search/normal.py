"""Brings facts to a normal form: factored, with the factors of known sign dropped.

So P(e|h) > P(e) and P(e|h) > P(e|~h) become the same fact, and two terms with the same open factors are seen to
have the same sign.
"""

from __future__ import annotations

from symvet.kernel.graph import ANY, NEGATIVE, POSITIVE, ZERO, Rejected, operands
from symvet.kernel.signs import combine, power
from symvet.search.factoring import Factoring
from symvet.search.facts import Fact, compose, discharge
from symvet.search.frame import Frame, Product, Unproved, definite
from symvet.search.pieces import open_pieces, resolve
from symvet.search.signs import Signs


class Normaliser:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.ring, self.graph = frame, frame.ring, frame.graph
        self._signs = Signs(frame)

    @property
    def signs(self) -> Signs:
        if self._signs.version != self.frame.version:
            self._signs = Signs(self.frame)
        return self._signs

    def sign(self, node: int) -> Fact:
        """What can be said of the sign of a term."""
        frame = self.frame
        fact = frame.known.get(node)
        if not (fact and definite(fact.signs)):
            fact = frame.structural(node)
        if definite(fact.signs):
            return fact
        try:
            if open_pieces(frame, node):
                plain, equate = resolve(frame, self.sign, node)
                return frame.record(equate(node, self.sign(plain)))
            factoring = self.factor(node)
            product, rest = self.split(factoring)
            core = self._core(product)
            found = compose(self.graph, self.graph.mul(rest.node, core.node), rest, core)
            return frame.record(factoring.equate(node, found)) if fact.signs & ~found.signs else fact
        except (Unproved, Rejected):
            return fact

    def factor(self, node: int) -> Factoring:
        """Raises `Unproved` if a denominator may be zero."""
        frame = self.frame
        for at in frame.algebra.under(node):
            if self.graph.nodes[at][0] == "div":
                denominator = self.graph.nodes[at][2]
                if frame.absorbed.get(denominator, ANY) & ZERO:
                    known = frame.structural(denominator)
                    fact = self.sign(denominator) if known.signs & ZERO else known
                    if fact.signs & ZERO:
                        raise Unproved
                    self.absorb(fact)
        return Factoring(frame, node)

    def plain(self, at: int) -> Fact:
        """The sign of polynomial `at`, in its plain form."""
        found = self.signs.irreducible(at)
        return self.frame.named(at, found) if found else Fact(self.ring.node(at), ANY)

    def split(self, factoring: Factoring) -> tuple[Product, Fact]:
        """The factors whose sign is open, and the rest, whose sign is definite."""
        product, parts, nodes = [], [], []
        for at, exponent in sorted(factoring.powers.items()):
            fact = self.plain(at)
            kept = 0 if definite(fact.signs) else exponent if fact.signs & ZERO else exponent % 2
            if kept < 0:
                raise Unproved
            if kept:
                product.append((at, kept))
            if kept != exponent:
                parts.append(fact)
                nodes.append(self.graph.pow(fact.node, exponent - kept))
        return tuple(product), compose(self.graph, self.ring.scaled(factoring.constant, *nodes), *parts)

    def _core(self, product: Product) -> Fact:
        parts = [self.plain(at) for at, _ in product]
        fact = compose(self.graph, self.ring.product(1, dict(product)), *parts)
        known = self.frame.products.get(product)
        return Fact(fact.node, fact.signs & known.signs, (fact, known)) if known else fact

    def absorb(self, fact: Fact) -> None:
        """Learn what the sign of a term says of its factors. Raises `Unproved` if it cannot be used yet."""
        frame, node = self.frame, fact.node
        if not frame.absorbed.get(node, ANY) & ~fact.signs:
            return
        frame.budget.spend(3)
        if self._is_bound(node):
            leading, at = self.ring.number(frame.algebra.expand(node)[0])
            frame.learn(at, fact if leading == 1 else compose(self.graph, self.graph.node("neg", node), fact))
        elif open_pieces(frame, node):
            plain, equate = resolve(frame, self.sign, node)
            self.absorb(frame.record(equate(plain, fact)))
        else:
            self._absorb(fact, self.factor(node))
        frame.absorbed[node] = fact.signs

    def _is_bound(self, node: int) -> bool:
        """Whether a term is x, x - c or c - x, as most hypotheses are. There is nothing to factor."""
        nodes, algebra = self.graph.nodes, self.frame.algebra
        parts = nodes[node][1:] if nodes[node][0] == "sub" else (node,)
        varying = [part for part in parts if nodes[part][0] != "const"]
        is_one = len(varying) == 1 and nodes[varying[0]][0] == "var"
        return is_one and node not in algebra.atoms and {node, *varying}.isdisjoint(algebra.rewrites)

    def _absorb(self, fact: Fact, factoring: Factoring) -> None:
        frame, graph, powers = self.frame, self.graph, factoring.powers
        node = graph.nodes[fact.node]
        below = [frame.known.get(operand) for operand in operands(node)]
        follows = not combine(node, [part.signs if part else ANY for part in below]) & ~fact.signs
        keep = frame.derive if follows and node[0] == "add" else frame.learn
        if list(powers.values()) == [1]:
            (at,) = powers
            scaled = compose(graph, self.ring.scaled(1 / factoring.constant, fact.node), fact)
            is_direct = frame.algebra.factored(fact.node)[1] == powers
            keep(at, scaled if is_direct else frame.record(factoring.equate(self.ring.node(at), scaled)))
            return
        for at in powers:
            self.plain(at)
        if not fact.signs & ZERO:
            for at in powers:
                if powers[at] > 0 and self.plain(at).signs & ZERO:
                    frame.learn(at, frame.record(self._nonzero(at, fact, factoring)))
        product, rest = self.split(factoring)
        if not product or rest.signs == ZERO:
            core = self._core(product)
            frame.record(factoring.equate(fact.node, compose(graph, graph.mul(rest.node, core.node), rest, core)))
            frame.record(fact)
            return
        open_part = self.ring.product(1, dict(product))
        core = frame.record(factoring.equate(open_part, compose(graph, graph.div(fact.node, rest.node), fact, rest)))
        if len(product) > 1:
            frame.products[product] = frame.structural(open_part)
            return
        ((at, exponent),) = product
        if exponent == 1:
            keep(at, core)
            return
        signs = sum(sign for sign in (NEGATIVE, ZERO, POSITIVE) if not power(sign, exponent) & core.signs)
        if signs:
            supposed = Fact(self.ring.node(at), signs, level=frame.level + 1)
            frame.learn(at, frame.record(discharge(graph, supposed, Fact(open_part, 0, (supposed, core)))))

    def _nonzero(self, at: int, fact: Fact, factoring: Factoring) -> Fact:
        """A factor of a term that is not zero is not zero."""
        supposed = Fact(self.ring.node(at), ZERO, level=self.frame.level + 1)
        product = Fact(self.ring.product(factoring.constant, factoring.powers), ZERO, (supposed,))
        return discharge(self.graph, supposed, Fact(fact.node, 0, (fact, factoring.equate(fact.node, product))))
