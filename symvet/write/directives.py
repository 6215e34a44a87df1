"""The `% symvet:` comments by which a report's appendix.tex can be checked again, with the same verdicts.

Networks, names, definitions and assumptions are declared in comments, and the printed claims and chains are read.
A formula whose print would not say just what was checked, as when two things share a symbol, is claimed in a comment.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symvet.document.events import Outcome, Probability, Run
from symvet.document.formulas import ForAll, Relation
from symvet.document.latex.names import natural, subscripted
from symvet.document.network import Items, Network
from symvet.document.prose import Presumption
from symvet.document.steps import Step, block_steps, checked_blocks
from symvet.document.structure import Assumption, Chain, Claim, Context, Definitions, Unread
from symvet.document.terms import Bind, Definition, Element, Neg, Number, Opaque, Use, Var, bare
from symvet.document.tree import Node, rewrite, walk
from symvet.results.result import Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.notes import added_premises
from symvet.write.shortening import tidied


def comments(lines: Iterable[str]) -> str:
    """Each directive on one line, so that nothing in it can leave its comment."""
    return "".join(f"% symvet: {' '.join(line.split())}\n" for line in lines)


def _quoted(name: str) -> str:
    return f'"{_words(name)}"'


def _words(text: str) -> str:
    """`text` in printable ASCII, with nothing that would end a label or start a formula or a command."""
    text = re.sub(r"[$\\]", "", " ".join(text.split()).replace('"', "'"))
    return re.sub(r"[^ -~]", lambda found: f"[U+{ord(found[0]):04X}]", text)


@dataclass
class _Names:
    """The directives that declare what some formulas mention. If they `clash`, a symbol or a name has two meanings."""

    network: Network | None
    numbers: dict[str, None] = field(default_factory=dict)
    events: dict[str, None] = field(default_factory=dict)
    later: dict[str, None] = field(default_factory=dict)
    meanings: dict[tuple[str, str], object] = field(default_factory=dict)
    clash: bool = False

    def take(self, roots: Iterable[Node]) -> None:
        network = self.network
        counts = [*network.values.values(), *(e for b in network.items for e in (b.first, b.last))] if network else []
        for node in walk(*counts, *roots):
            self._take(node)

    def _means(self, kind: str, spelling: str, meaning: object) -> None:
        unspaced = re.sub(r"[\s{}]|\\(left|right|math(rm|it))", "", spelling)
        self.clash |= self.meanings.setdefault((kind, unspaced), meaning) != meaning
        self.clash |= kind != "name" and bool(re.search(r"^#|#\d[_^']|\$", spelling))

    def _number(self, name: str, form: str, line: str) -> None:
        self._means("name", name, line.partition("$")[0] if line.startswith(("real", "size")) else line)
        self._means("number", form, name)
        self.numbers[line] = None

    def _take(self, node: Node) -> None:
        match node:
            case Var(name, "real", _, form):
                self._number(name, form or natural(name), f"real {name}" + f" ${form}$" * bool(form))
            case Var(name, "size", least, form):
                self._number(name, form or natural(name), f"size {name}" + f" ${form}$" * bool(form) + f" >= {least}")
            case Var(name, "index", _, form):
                self._means("number", form or natural(name), "an index")
            case Element(name, indices, form):
                form = _holed(form or natural(name), len(indices))
                self._number(name, form, f"family {name}[{','.join('i' * len(indices))}] ${form}$")
            case Use(Definition(name, parameters, body, form)):
                applied = any(parameter.kind == "real" for parameter in parameters)
                form = _holed(form or natural(name), len(parameters), applied)
                listed = ", ".join(parameter.name for parameter in parameters)
                head = name + (f"({listed})" if applied else f"[{listed}]" * bool(parameters))
                self._means("name", name, node.definition)
                self._means("number", form, name)
                self.later[f"define {head} ${form}$ = {body}"] = None
            case Outcome(name, index, _, form):
                self._event(name, form, index is not None)
            case Run(name, _, _, form):
                self._event(name, form, True)
            case Probability(_, _, letter):
                self._means("number", letter or "P", "a probability")
                self.later |= {f"alias ${letter}$ = P": None} if letter not in ("", "P") else {}
            case Bind(_, indices, first, last):
                for index in indices if node.is_finite else ():
                    self._range(index, first, last)
            case ForAll(index, first, last):
                self._range(index, first, last)

    def _event(self, name: str, form: str, is_item: bool) -> None:
        self._means("name", name, "an event")
        self._means("event", spelling := _holed(form or natural(name), is_item), name)
        if self.network is None:
            self.events[f"items {name}" if is_item else f"event {name}"] = None
        if form:
            self.later[f"alias ${spelling}$ = {name}"] = None

    def _range(self, index: Var, first: Node, last: Node) -> None:
        if index.over:
            over = index.over.rpartition(r"\in ")[2]
            self._means("range", over, (first, last))
            self.clash |= any(isinstance(node, Var) and node.kind == "index" for node in walk(first, last))
            self.later[f"index {index.name} ${index.latex or natural(index.name)}$ = {first}..{last} in ${over}$"] = (
                None
            )

    @property
    def lines(self) -> list[str]:
        network = self.network
        blocks = network.items if network else ()
        are_leaves = network and all(b.parents and network.parents.keys() >= set(b.parents) for b in blocks)
        nodes = [
            *([f"network {network.arrows if are_leaves else network.text}"] if network else []),
            *(f"values {name} = 1..{count}" for name, count in (network.values.items() if network else ())),
            *(f"items {b.name}[{b.first}..{b.last}] under {b.under}" for b in blocks if are_leaves),
        ]
        return [*self.numbers, *nodes, *self.events, *self.later]


def _holed(form: str, count: int, applied: bool = False) -> str:
    """`form` with a hole for each argument, where the printer puts it."""
    missing = [f"#{at}" for at in range(1, count + 1) if f"#{at}" not in form]
    if not missing:
        return form
    return f"{form}({', '.join(missing)})" if applied else subscripted(form, missing)


def _settings(context: Context) -> list[str]:
    regular = context.is_regular
    assumed = (f"assume {_quoted(a.name)} {_stated(a.formula)}" for a in context.assumptions)
    return [*["regular"] * regular, *["convention 0 log 0 = 0"] * context.zero_log_zero, *assumed]


def _stated(formula: Node) -> str:
    return f"({formula})" if re.match(r"(lines?|next)\b", str(formula)) else str(formula)


def _named(steps: list[Step]) -> _Names:
    names = _Names(steps[0].context.network if steps else None)
    assumed = (assumption.formula for step in steps for assumption in step.context.assumptions)
    names.take([*assumed, *(step.claim for step in steps if not isinstance(step.claim, Unread))])
    return names


def _is_exact_in_print(step: Step) -> bool:
    """In LaTeX, `= 0.33` may be a rounding, and words such as "for" are read only at the end of a display."""
    if isinstance(step.claim, Unread):
        return False
    body = step.claim.body if isinstance(step.claim, ForAll) else step.claim
    for node in walk(body):
        if isinstance(node, ForAll):
            return False
        if isinstance(node, Relation) and node.operator in ("=", "~="):
            sides = [bare(side.operand) if isinstance(side, Neg) else side for side in (node.left, node.right)]
            decimal = any(isinstance(side, Number) and "." in side.digits for side in sides)
            varies = any(isinstance(part, Var | Element | Probability) for part in walk(node))
            if (decimal and not varies) if node.operator == "=" else varies:
                return False
    return True


def _unspelt(step: Step) -> Step:
    """`step` with each name in its natural spelling and each definition renamed, so that no two things share one."""

    def rule(node: Node) -> Node:
        if "latex" not in node.__match_args__:
            return node
        fields = {name: getattr(node, name) for name in node.__match_args__ if name not in ("latex", "over")}
        if isinstance(node, Definition):
            fields["name"] = f"def{len(node.parameters)}_{node.name}"
        return type(node)(**fields)

    network = step.context.network and copy.copy(step.context.network)
    if network:
        network.values = {name: rewrite(count, rule) for name, count in network.values.items()}
        ends = ((block, rewrite(block.first, rule), rewrite(block.last, rule)) for block in network.items)
        network.items = tuple(Items(block.name, block.under, first, last) for block, first, last in ends)
    assumptions = tuple(replace(a, formula=rewrite(a.formula, rule)) for a in step.context.assumptions)
    claim = step.claim if isinstance(step.claim, Unread) else rewrite(step.claim, rule)
    return replace(step, claim=claim, context=replace(step.context, network=network, assumptions=assumptions))


def _as_checked(step: Step, result: Result) -> Step:
    """`step` as a claim that stands alone: the lines and tacit conditions that it rested on are its assumptions.

    No directive gives a gap or an opaque piece, so such a step is left unread.
    """
    needs = (need for need in result.tacit if not (result.is_claimed or isinstance(need, Presumption)))
    tacit = (Assumption(f"tacit {at}", tidied(need)) for at, need in enumerate(needs, 1))
    context = replace(step.context, assumptions=(*step.context.assumptions, *added_premises(result.step), *tacit))
    is_open = result.verdict == Verdict.UNREAD or (result.verdict.is_open and not result.is_claimed)
    formulas = [] if isinstance(step.claim, Unread) else [step.claim]
    if any(isinstance(node, Opaque) for node in walk(*formulas, *(a.formula for a in context.assumptions))):
        is_open, context = True, replace(context, assumptions=())
    if is_open:
        return replace(step, claim=Unread("", result.reason, step.place), context=context)
    return replace(step, context=context, assumed=step.assumed or result.reason * (result.verdict == Verdict.ASSUMED))


class Directives:
    """The directives of one theorem. With `as_printed` its errata are as printed, and otherwise corrected."""

    def __init__(self, checked: TheoremResult, as_printed: bool = False) -> None:
        theorem = checked.theorem
        self.name = theorem.name
        self._steps: dict[int, list[Step]] = {}
        self._blocks = list(checked_blocks((*theorem.statement, *theorem.proof)))
        steps = [_as_checked(s.resolved(s.errata if as_printed else ()), result) for s, result in checked.as_written()]
        steps += block_steps(checked.composed.blocks if checked.composed else ())
        for step in steps:
            self._steps.setdefault(id(step.block), []).append(step)
        self._labels = {id(block): str(count) for count, block in enumerate(self._blocks, 1)}
        self._resumed = {id(block.resumes) for block in self._blocks if isinstance(block, Chain) and block.links}
        self._read: set[int] = set()
        self._shared: list[str] = []
        names = _named(steps)
        self._all_named = not names.clash and len({step.context.network for step in steps}) == 1
        if self._all_named:
            settings = [_settings(step.context) for step in steps]
            self._shared = [*names.lines, *(line for line in settings[0] if all(line in other for other in settings))]

    @property
    def opening(self) -> list[str]:
        return [f"scope {_quoted(self.name)}", *self._shared]

    def within(self, block: Claim | Chain | Definitions, whole: bool) -> list[str]:
        """The lines that go inside the formula of `block`. A chain that resumes is printed `whole` in running text."""
        if isinstance(block, Definitions):
            return []
        steps = self._steps.get(id(block), [])
        if not steps:
            return self._lone_line(block)
        names = _named(steps)
        resumes = block.resumes if isinstance(block, Chain) and not whole else None
        exact = not names.clash and all(map(_is_exact_in_print, steps))
        if names.clash:
            steps = [_unspelt(step) for step in steps]
            names = _named(steps)
        declared = [] if self._all_named else names.lines
        own = [[line for line in _settings(step.context) if line not in self._shared] for step in steps]
        if any(lines != own[0] for lines in own):
            apart = (("scope", *lines, _claimed(step), "end") for step, lines in zip(steps, own, strict=True))
            return [*declared, *(line for lines in apart for line in lines)]
        declared += own[0]
        if not exact or (resumes and id(resumes) not in self._read):
            return [*declared, *map(_claimed, steps)]
        self._read.add(id(block))
        label = f' "{self._labels[id(block)]}"' if id(block) in self._resumed else ""
        return [
            *declared,
            f"claim{label} next" + " whole" * isinstance(block, Claim),
            *([f'link "{self._labels[id(resumes)]}" ='] if resumes else []),
            *(f"trust next link {step.position + 1} {_words(step.assumed)}" for step in steps if step.assumed),
        ]

    def _lone_line(self, block: Claim | Chain) -> list[str]:
        """A display with no relation is read if a later one takes it up, and its names are declared."""
        if id(block) not in self._resumed or not self._all_named:
            return []
        self._read.add(id(block))
        return [f'claim "{self._labels[id(block)]}" next']


def within_proof(block: Claim | Chain | Definitions, context: Context) -> list[str]:
    """The lines that go inside a formula of a composed proof, in a manuscript that has declared `context`."""
    if isinstance(block, Definitions):
        return ["define next"]
    steps = list(block_steps([block]))
    known = {assumption.formula for assumption in context.assumptions}
    own = [f"assume {_stated(a.formula)}" for a in block.context.assumptions if a.formula not in known]
    if all(map(_is_exact_in_print, steps)):
        return [*own, "claim next" + " whole" * isinstance(block, Claim)] if steps else []
    return [*own, *map(_claimed, steps)]


def _claimed(step: Step) -> str:
    if isinstance(step.claim, Unread):
        return r"claim $\text{unread}$"
    return f"trust {_quoted(step.assumed)} {_stated(step.claim)}" if step.assumed else f"claim {_stated(step.claim)}"
