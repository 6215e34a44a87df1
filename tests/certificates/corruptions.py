"""Random damage to obligations and certificates, and a search for false obligations that does not use the kernel."""

import math
from dataclasses import replace
from fractions import Fraction

from symvet.kernel.certificate import Case, Identity, View

VALUES = [Fraction(n, d) for n, d in [(-2, 1), (-1, 1), (-1, 2), (0, 1), (1, 4), (1, 2), (3, 4), (1, 1), (2, 1)]]
KINDS = [["add", "mul", "sub", "div", "min", "max"], ["neg", "sign", "abs"], ["and", "or"]]


def sign(x):
    return (x > 0) - (x < 0)


MEANINGS = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "sub": lambda x, y: x - y,
    "div": lambda x, y: Fraction(x) / y,
    "neg": lambda x: -x,
    "sign": sign,
    "abs": abs,
    "min": min,
    "max": max,
    "and": lambda *ps: all(ps),
    "or": lambda *ps: any(ps),
    "not": lambda p: not p,
}


def fails_at(obligation, point):
    """Each node has a value, with x/0 = 0, and is defined unless some denominator under it is 0."""
    values, defined = [], []
    for kind, *fields in obligation.nodes:
        parts = [] if kind in ("var", "const") else fields[:1] if kind in ("pow", "rel") else fields
        xs = [values[at] for at in parts]
        pole = kind == "div" and xs[1] == 0
        defined.append(not pole and all(defined[at] for at in parts))
        if kind in ("var", "const"):
            values.append(point[fields[0]] if kind == "var" else Fraction(*fields))
        elif kind in ("pow", "rel"):
            values.append(xs[0] ** fields[1] if kind == "pow" else bool(fields[1] >> (sign(xs[0]) + 1) & 1))
        else:
            values.append(0 if pole else MEANINGS[kind](*xs))
    return all(values[h.formula] and (defined[h.formula] or not h.asserts) for h in obligation.hypotheses) and not all(
        values[at] and defined[at] for at in (obligation.goal, *obligation.conditions)
    )


def is_false(obligation, random):
    names = [node[1] for node in obligation.nodes if node[0] == "var"]
    points = ({name: random.choice(VALUES) for name in names} for _ in range(min(150, 4 * 9 ** len(names))))
    return any(fails_at(obligation, point) for point in points)


def without(items, random):
    at = random.randrange(len(items) or 1)
    return items[:at] + items[at + 1 :]


def changed_node(nodes, first, random):
    """One of `nodes`, which start at position `first`, with another constant, relation, operation or operand."""
    if not nodes:
        return nodes
    at = random.randrange(len(nodes))
    kind, *fields = nodes[at]
    if kind == "const":
        fields[0] += random.choice([-2, -1, 1])
    elif kind in ("rel", "pow"):
        fields[1] = random.randint(1, 6) if kind == "rel" else random.randint(0, 4)
    elif kind != "var" and fields and random.random() < 0.5:
        fields[random.randrange(len(fields))] = random.randrange(first + at)
    else:
        kind = random.choice(next((kinds for kinds in KINDS if kind in kinds), [kind]))
    return (*nodes[:at], (kind, *fields), *nodes[at + 1 :])


def in_proof(proof, change, random):
    """`proof` with `change` made to it, or to one of the cases inside it."""
    cases = [at for at, step in enumerate(proof.steps) if isinstance(step, Case)]
    if not cases or random.random() < 0.5:
        return change(proof)
    at = random.choice(cases)
    case = replace(proof.steps[at], proof=in_proof(proof.steps[at].proof, change, random))
    return replace(proof, steps=(*proof.steps[:at], case, *proof.steps[at + 1 :]))


def one_step(proof, kind, change, random):
    chosen = random.choice([step for step in proof.steps if isinstance(step, kind)] or [None])
    return replace(proof, steps=tuple(change(step) if step is chosen else step for step in proof.steps))


def damaged_obligations(obligation, random):
    weakened = tuple(replace(hypothesis, asserts=False) for hypothesis in obligation.hypotheses)
    yield "hypothesis removed", replace(obligation, hypotheses=without(obligation.hypotheses, random))
    yield "hypothesis removed, with the denominators", replace(obligation, hypotheses=without(weakened, random))
    for _ in range(3):
        yield "claim changed", replace(obligation, nodes=changed_node(obligation.nodes, 0, random))


def damaged_certificates(obligation, certificate, random):
    def node():
        return random.randrange(len(obligation.nodes) + len(certificate.nodes))

    def proof(change):
        return replace(certificate, proof=in_proof(certificate.proof, change, random))

    def steps(kind, change):
        return proof(lambda part: one_step(part, kind, change, random))

    def views(change):
        return replace(certificate, views=tuple(map(change, certificate.views)))

    yield "step dropped", proof(lambda part: replace(part, steps=without(part.steps, random)))
    yield "end moved", proof(lambda part: replace(part, absurd=node()))
    yield "signs changed", steps(Case, lambda case: replace(case, signs=random.randrange(8)))
    yield "case moved", steps(Case, lambda case: replace(case, node=node()))
    yield "side changed", steps(Identity, lambda step: replace(step, right=node()))
    yield "view swapped", steps(Identity, lambda step: replace(step, view=random.randrange(len(certificate.views))))
    yield "atom added", views(lambda view: View((*view.atoms, node()), view.rewrites))
    yield "rewrite added", views(lambda view: View(view.atoms, (*view.rewrites, (node(), node()))))
    yield "rewrite dropped", views(lambda view: View(view.atoms, without(view.rewrites, random)))
    yield "node changed", replace(certificate, nodes=changed_node(certificate.nodes, len(obligation.nodes), random))
