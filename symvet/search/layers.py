"""Names the nested sums of a large graph, so that they can be unfolded one layer at a time.

The messages along a chain of n nodes expand to 2^n terms. Kept as unknowns, each with the sign that its form shows,
they unfold into a few terms at each step, and a factor of known sign can be dropped before the next.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from symvet.kernel.certificate import View
from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import ANY, FORMULAS, PIECEWISE, Graph, operands
from symvet.search.algebra import Algebra
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame

_WIDE = 6  # sums in one product, from which even the linear ones get a name


def nested_sums(graph: Graph, roots: Iterable[int]) -> tuple[int, ...]:
    """The polynomial sums that are multiplied or divided."""
    degree: dict[int, int] = {}  # capped at 2, and absent where the term is not a polynomial
    named: set[int] = set()
    for at in graph.below(*roots):
        node = graph.nodes[at]
        kind, parts = node[0], operands(node)
        if kind in ("mul", "div", "pow"):
            sums = [part for part in parts if graph.nodes[part][0] in ("add", "sub") and degree.get(part)]
            named.update(part for part in sums if degree[part] > 1 or len(sums) >= _WIDE)
        if kind not in FORMULAS | PIECEWISE | {"div"} and all(part in degree for part in parts):
            below = [degree[part] for part in parts] or [int(kind == "var")]
            degree[at] = min(2, sum(below) if kind == "mul" else below[0] * node[2] if kind == "pow" else max(below))
    return tuple(sorted(named))


def _opened(algebra: Algebra, atoms: Iterable[int]) -> Algebra:
    return algebra.viewed(View(tuple(sorted(algebra.atoms.difference(atoms))), algebra.view.rewrites))


def _own_variables(algebra: Algebra, atom: int) -> set[int]:
    below = algebra.reached(operands(algebra.graph.nodes[atom]))
    return {at for at in below if algebra.graph.nodes[at][0] == "var"}


def entangled(frame: Frame, polynomial: int) -> list[int]:
    """The named sums of `polynomial` that share a variable with it, and so may cancel against its other terms."""
    present = {frame.ring.unknowns[variable] for variable in frame.ring.degrees[polynomial]}
    return [atom for atom in present & frame.algebra.named if present & _own_variables(frame.algebra, atom)]


def unfolded(frame: Frame, polynomial: int) -> Algebra | None:
    """The view in which the outermost named sum of `polynomial` is spelt out, with the others of its layer:
    those that share a variable with it, or a fact."""
    ring, algebra = frame.ring, frame.algebra
    atoms = [ring.unknowns[v] for v in ring.degrees[polynomial] if ring.unknowns[v] in algebra.named]
    if not atoms:
        return None
    inner = set(ring.graph.below(*(part for atom in atoms for part in operands(ring.graph.nodes[atom]))))
    outer = [atom for atom in atoms if atom not in inner]
    first = max(set(entangled(frame, polynomial)).intersection(outer) or outer)
    own = _own_variables(algebra, first)
    facts = {at for variable in own for at in frame.mentions.get(ring.unknowns.index(variable), ())}
    own |= {ring.unknowns[variable] for at in facts for variable in ring.degrees[at]}
    layer = [first, *(atom for atom in outer if own & _own_variables(algebra, atom))]
    exposed = _opened(algebra, layer).reached([ring.node(polynomial)])
    # A named 1 - p must not stay a stranger to a p that is now in the open.
    linear = [at for at in exposed if at in algebra.named and _is_linear(ring.graph, at)]
    return _opened(algebra, [*layer, *(at for at in linear if _own_variables(algebra, at).intersection(exposed))])


def _is_linear(graph: Graph, at: int) -> bool:
    return all(graph.nodes[part][0] not in ("mul", "pow") for part in graph.below(at))


def _rewrite(frame: Frame, node: int, value: int, opened: Algebra) -> None:
    frame.reasons[node] = frame.equate(node, Fact(value, ANY), opened)
    frame.algebra = frame.algebra.rewriting(node, value)


def _long_factors(graph: Graph) -> set[int]:
    return {part for node in graph.nodes if node[0] == "mul" and len(node) > _WIDE for part in node[1:]}


def rivals(frame: Frame) -> Iterator[tuple[Polynomial, Polynomial]]:
    """Named factors of long products that share variables, as P(e|h) and P(e|~h) do. Their order is worth knowing."""
    algebra = frame.algebra
    atoms = sorted(algebra.named & _long_factors(frame.graph)) if algebra.named else []
    own = {atom: _own_variables(algebra, atom) for atom in atoms}
    shared = Counter(variable for variables in own.values() for variable in variables)
    for one, other in combinations(atoms, 2):
        if any(shared[variable] == 2 for variable in own[one] & own[other]):
            yield algebra.expand(one)[0], algebra.expand(other)[0]


def take_complements(frame: Frame) -> None:
    """Where a long product has 1 - x for a factor and none has x, the name of 1 - x replaces x as the unknown."""
    graph = frame.graph
    factors = _long_factors(graph)
    for atom in frame.algebra.view.atoms:
        match graph.nodes[atom]:
            case ("sub", one, x) if graph.nodes[one][0] == "const" and graph.nodes[x][0] == "var":
                if x not in factors and x not in frame.algebra.rewrites:
                    _rewrite(frame, x, graph.sub(one, atom), _opened(frame.algebra, (atom,)))


def name_layers(frame: Frame) -> None:
    """Learn the sign of each named sum. Where two add up to something simpler, write one as that less the other."""
    ring, graph = frame.ring, frame.graph
    seen: dict[frozenset[int], list[int]] = {}
    for atom in sorted(frame.algebra.named):
        own = frozenset(_own_variables(frame.algebra, atom))
        for partner in seen.get(own, [])[-4:] if own else ():
            opened = _opened(frame.algebra, (atom, partner))
            total = opened.expand(graph.add(atom, partner))[0]
            if len(total) <= 2 and own.isdisjoint(opened.reached([ring.term(total)])):
                _rewrite(frame, atom, graph.sub(ring.term(total), partner), opened)
                break
        else:
            seen.setdefault(own, []).append(atom)
        leading, at = ring.number(frame.algebra.expand(atom)[0])
        frame.learn(at, compose(graph, ring.scaled(1 / leading, atom), frame.structural(atom)))
