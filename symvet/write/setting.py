"""Says what a theorem takes as given: its network, sizes, conventions, definitions and assumptions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symvet.document.events import Probability, Run
from symvet.document.formulas import Formula, Relation
from symvet.document.network import Network
from symvet.document.steps import checked_blocks, theorem_steps
from symvet.document.structure import Assumption, Block, Chain, Context, Definitions, Document, Prose, Theorem, Unread
from symvet.document.terms import Apply, Definition, Number, Term, Use, Var, bare, term
from symvet.document.tree import Node, walk
from symvet.write.notes import context_sizes
from symvet.write.phrases import Phrase, is_unnamed, label, listed


@dataclass(frozen=True)
class Setting:
    """The assumptions are `listed` in running text, by formula or by a name given before, or else are `labelled`.

    `compares_signs` says that a link "has the sign of" occurs, whose symbol needs a word.
    """

    model: tuple[Phrase, ...]
    definitions: tuple[Definition, ...]
    listed: tuple[str | Formula, ...]
    labelled: tuple[Assumption, ...]
    compares_signs: bool

    @property
    def is_empty(self) -> bool:
        return not (self.model or self.definitions or self.listed or self.labelled or self.compares_signs)


def arrows(network: Network) -> Phrase:
    """Each node with its children."""
    clauses: list[Phrase] = []
    for name, parents in network.parents.items():
        children: list[Phrase] = [network.event(child) for child, above in network.parents.items() if name in above]
        for block in network.items:
            if name in block.parents:
                family = network.family(block.name)
                one = block.first == block.last
                children.append(family[block.first] if one else Run(block.name, block.first, block.last, family.latex))
        if children or not parents:
            clauses.append((network.event(name), (" → ", listed(children, ", ")) if children else ""))
    return tuple(("; " * bool(at), clause) for at, clause in enumerate(clauses))


def model_sentences(context: Context, nodes: Iterable[Node], same_as: str = "") -> Iterator[Phrase]:
    """`nodes` are the formulas at stake, and `same_as` an earlier theorem with this network."""
    assumed = list(walk(*(assumption.formula for assumption in context.assumptions)))
    found = list(walk(*nodes, *assumed))
    network = context.network
    regular = context.is_regular
    sides = (bare(s) for r in assumed if isinstance(r, Relation) and r.operator == "=" for s in (r.left, r.right))
    may_fix = any(isinstance(side, Number | Use) for side in sides)
    strictly = "strictly between 0 and 1" + " unless an assumption sets it to one of these" * may_fix
    if network is not None:
        graph = f"that of {same_as}" if same_as else arrows(network)
        yield "The network is ", graph, regular * f", with each entry {strictly}", "."
        for count in () if same_as else dict.fromkeys(network.values.values()):
            alike = [network.event(name) for name, values in network.values.items() if values == count]
            yield "There are ", count, " values of " + "each of " * (len(alike) > 1), listed(alike), "."
    elif any(isinstance(node, Probability) for node in found):
        yield "The joint distribution is arbitrary", regular * f", with each cell {strictly}", "."
    if sizes := context_sizes(context, *found):
        bounds = listed(Relation(size, ">=", term(size.least)) for size in sizes)
        yield (
            ("The integer ", bounds, " is arbitrary.")
            if len(sizes) == 1
            else ("The integers ", bounds, " are arbitrary.")
        )
    logs = (node for node in found if isinstance(node, Apply) and node.function == "log")
    if context.zero_log_zero and any(isinstance(part, Var | Probability) for part in walk(*logs)):
        yield "By convention ", Relation(term(0) * Apply("log", (term(0),)), "=", term(0)), "."


def _is_cited(assumption: Assumption) -> bool:
    """Whether prose may refer to the assumption by its name, which is then a short label such as (4) or A1."""
    return not is_unnamed(assumption.name) and re.fullmatch(r"\S{1,8}", assumption.name) is not None


def _mentioned(blocks: Iterable[Block]) -> Iterator[Node]:
    for block in blocks:
        if isinstance(block, Prose):
            yield from (part for part in block.text if isinstance(part, Term))
        elif isinstance(block, Definitions):
            yield from block.definitions
        elif isinstance(block, Chain):
            yield from (line.content for line in block.lines if not isinstance(line.content, Unread))


def formulas_of(theorem: Theorem) -> list[Node]:
    claims = [step.claim for step in theorem_steps(theorem) if not isinstance(step.claim, Unread)]
    return [*claims, *_mentioned((*theorem.statement, *theorem.proof))]


def settings(document: Document, theorems: Iterable[Theorem], brief: bool) -> Iterator[Setting]:
    """The setting of each theorem. If `brief`, it leaves out what the paper has displayed or said before."""
    blocks = [*document.preface, *(b for theorem in document.theorems for b in (*theorem.statement, *theorem.proof))]
    displayed = {d for block in blocks if isinstance(block, Definitions) for d in block.definitions}
    networks: dict[Network | None, str] = {}
    said: dict[str, Node] = {}
    for theorem in theorems:
        context, nodes = theorem.context, formulas_of(theorem)
        known = [a for a in context.assumptions if brief and _is_cited(a) and said.get(a.name) == a.formula]
        quiet = [a for a in context.assumptions if is_unnamed(a.name) or (brief and not _is_cited(a))]
        used = walk(*(assumption.formula for assumption in context.assumptions), *nodes)
        definitions = [node for node in used if isinstance(node, Definition) and not (brief and node in displayed)]
        chains = (b for b in checked_blocks((*theorem.statement, *theorem.proof)) if isinstance(b, Chain))
        yield Setting(
            tuple(model_sentences(context, nodes, networks.get(context.network, "") if brief else "")),
            tuple(definitions),
            (*(label(assumption.name) for assumption in known), *(assumption.formula for assumption in quiet)),
            tuple(a for a in context.assumptions if a not in known and a not in quiet),
            any(link.connective == "has the sign of" for chain in chains for link in chain.links),
        )
        if theorem.is_text:
            continue  # it has no name to be cited by, and its setting may not be printed
        networks.setdefault(context.network, theorem.name)
        displayed.update(definitions)
        said |= {assumption.name: assumption.formula for assumption in context.assumptions}
