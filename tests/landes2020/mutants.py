"""Every way to change one token of a step: a bar, an index, a sign, or a dropped assumption."""

from dataclasses import dataclass, replace

from symvet.document.events import Complement, Outcome, Run
from symvet.document.formulas import ForAll, Relation
from symvet.document.steps import Step
from symvet.document.terms import Add, Bind, Definition, Neg, Number, Use, Var
from symvet.document.tree import rewrite, walk
from tests.landes2020.oracle import IllFormed, Undefined
from tests.landes2020.worlds import worlds

RELATIONS = {"=": ("<", ">="), "<": (">", "<="), ">": ("<", ">="), "<=": (">=", "<"), ">=": ("<=", ">")}
SWAPS = {"j": "l", "l": "j", "i": "k", "k": "i", "s": "i"}


@dataclass(frozen=True)
class Mutant:
    kind: str
    change: str
    step: Step

    def __str__(self):
        return f"{self.step.id}, {self.kind}: {self.change}"


def other_indices(node):
    match node:
        case Number("0" | "1" as digit):
            yield Number("1" if digit == "0" else "0")
        case Number("2"):
            yield from (Number("1"), Number("3"))
        case Var(name, "index") if name in SWAPS:
            yield from (Var(SWAPS[name], "index"), Number("1"))
        case Var(_, "index"):
            yield Number("1")


def changes(node, network):
    """Changes to the node itself."""
    match node:
        case Complement(operand):
            yield "bar", operand
        case Outcome(name, index, value, latex):
            if value is None:
                yield "bar", Complement(node)
            else:
                yield from (("index", Outcome(name, index, other, latex)) for other in other_indices(value))
            if "e'" in network.parents:
                if name in ("c1", "c2"):
                    yield "index", Outcome("c2" if name == "c1" else "c1", None, value)
                elif name == "e'":
                    yield "index", Outcome("e", network.items[0].last)
                elif name == "e":
                    yield "index", Outcome("e'")
        case Run(name, first, last, latex):
            yield from (("index", Run(name, first + 1, last, latex)), ("index", Run(name, first, last - 1, latex)))
        case Use(definition, arguments):
            for at, argument in enumerate(arguments):
                for other in other_indices(argument):
                    yield "index", Use(definition, (*arguments[:at], other, *arguments[at + 1 :]))
        case Bind(operation, indices, first, last, body, where):
            for ends in ((first + 1, last), (first, last - 1), (first, last + 1)):
                yield "index", Bind(operation, indices, *ends, body, where)
        case ForAll(index, first, last, body):
            yield "index", ForAll(index, first - 1, last, body)
        case Neg(operand):
            yield "sign", operand
        case Add(terms):
            for at, term in enumerate(terms):
                if at and not isinstance(term, Neg):
                    yield "sign", Add((*terms[:at], Neg(term), *terms[at + 1 :]))
        case Relation(left, relation, right):
            yield from (("sign", Relation(left, other, right)) for other in RELATIONS.get(relation, ()))


def changed(node, network, path=""):
    """`node` with one change somewhere in it, outside the definitions that it uses."""
    for kind, other in changes(node, network):
        yield kind, f"at {path or 'the top'}, {str(node)[:50]} becomes {str(other)[:50]}", other
    for at, child in enumerate(node.children):
        if not isinstance(child, Definition):
            for kind, change, other in changed(child, network, f"{path}.{at}"):
                if not (isinstance(other, Complement) and isinstance(node, Complement)):
                    yield kind, change, node.rebuilt(*node.children[:at], other, *node.children[at + 1 :])


def mutants(step):
    """The mutants of a step whose errata are resolved. A definition is changed wherever the step uses it."""
    step = replace(step, block=None, position=0)
    network = step.context.network
    for kind, change, claim in changed(step.claim, network):
        yield Mutant(kind, change, replace(step, claim=claim))
    for definition in (node for node in walk(step.claim) if isinstance(node, Definition)):
        for kind, change, other in changed(definition, network, definition.name):
            yield Mutant(kind, change, replace(step, claim=rewrite(step.claim, lambda node: node, {definition: other})))
    for dropped in step.context.assumptions:
        kept = tuple(assumption for assumption in step.context.assumptions if assumption is not dropped)
        yield Mutant(
            "assumption", f"without {dropped.name}", replace(step, context=replace(step.context, assumptions=kept))
        )


def truth_at(world, claim):
    try:
        return "true" if world.holds(claim) else "false"
    except IllFormed:
        return "ill-formed"
    except Undefined:
        return "undefined"


def judged(step, points):
    """The first of "ill-formed", "false" and "undefined" that the step is at some point, or else "true"."""
    found = {truth_at(world, step.claim) for world in worlds(step.context, points)}
    return next(truth for truth in ("ill-formed", "false", "undefined", "true") if truth in found)
