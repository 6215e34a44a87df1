"""An obligation as a statement that can be read, made from its graph and from nothing else.

Labels only choose names, and no two nodes share a name. A long term that is used twice is named, so a statement is
about as large as its graph even where the tree of a term is exponentially larger.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpz

from symvet.kernel.graph import RELATIONS, Graph, operands
from symvet.kernel.obligation import Obligation

_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(9)
_RELATION_SIGNS = {signs: relation for relation, signs in RELATIONS.items()}
_LONGEST_NAME, _LONGEST_REPEATED, _LONGEST_TERM = 80, 60, 600
_RESERVED = frozenset({"_", "𝕜", "Prop", "True", "False", "true", "false", "and", "or", "not"})
_FUNCTIONS = ("sign", "abs", "min", "max")


@dataclass(frozen=True)
class Syntax:
    """How a language spells things. A name that does not match `bare` goes in «quotes»."""

    words: Mapping[str, str]
    bare: str
    is_lean: bool = False

    def word(self, plain: str) -> str:
        return self.words.get(plain, plain)


PLAIN = Syntax({}, r"[A-Za-zα-ω]\w*'*(\[[^][()«»]*\])?|P\([^()«»]*\)")


@dataclass(frozen=True)
class Text:
    """`binding` is how tightly it holds together. It is `numeric` if it has no name in it."""

    text: str
    binding: int = _ATOM
    numeric: bool = False

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


@dataclass(frozen=True)
class Statement:
    """For all `variables`, with the `definitions`, the `premises` imply all the `conclusions`.

    `names` is by node, and so are `variables`, `definitions`, and the `labels` that were too long to serve as names.
    """

    names: Mapping[int, str]
    variables: tuple[int, ...]
    definitions: Mapping[int, str]
    labels: Mapping[int, str]
    premises: tuple[tuple[str, int, str], ...]
    conclusions: tuple[str, ...]


def one_line(text: str) -> str:
    """`text` with nothing in it that would end a comment, or that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def unquoted(text: str) -> str:
    """`text`, fit to go in «quotes»."""
    return one_line(text).replace("«", "<<").replace("»", ">>").strip()


def subtracted(graph: Graph, at: int) -> list[bool]:
    """Which terms of a sum are written after a minus sign: a + (-b) reads a - b."""
    return [count > 0 and graph.nodes[part][0] == "neg" for count, part in enumerate(graph.nodes[at][1:])]


def written_operands(graph: Graph, at: int) -> tuple[int, ...]:
    """The nodes whose text is part of this one's. A relation of a difference to 0 is written between its sides."""
    node = graph.nodes[at]
    if node[0] == "rel" and graph.nodes[node[1]][0] == "sub":
        return graph.nodes[node[1]][1:]
    if node[0] == "add":
        return tuple(
            graph.nodes[a][1] if minus else a for a, minus in zip(node[1:], subtracted(graph, at), strict=True)
        )
    return operands(node)


def spelled(graph: Graph, at: int, texts: Mapping[int, Text], syntax: Syntax) -> Text:
    """A node other than a variable, given the `texts` of its written operands."""
    node = graph.nodes[at]
    kind, parts = node[0], [texts[part] for part in written_operands(graph, at)]
    numeric = all(part.numeric for part in parts)
    if kind in ("add", "mul", "and", "or") and len(parts) < 2:
        empty = {"add": "0", "mul": "1", "and": "true", "or": "false"}[kind]
        return parts[0] if parts else Text(syntax.word(empty), _ATOM, True)
    if kind == "const":
        text = str(fmpz(node[1])) + (f" / {fmpz(node[2])}" if node[2] != 1 else "")
        return Text(text, _SUM if node[1] < 0 else _PRODUCT if node[2] != 1 else _ATOM, True)
    if kind in _FUNCTIONS and syntax.is_lean:
        return Text(" ".join([kind, *(_typed(part).within(_ATOM) for part in parts)]), _CALL)
    if kind in _FUNCTIONS:
        return Text(f"{kind}({', '.join(part.text for part in parts)})")
    match kind:
        case "add" | "sub":
            minuses = subtracted(graph, at)[1:] if kind == "add" else [True]
            rest = (f" {'+-'[minus]} {part.within(_PRODUCT)}" for minus, part in zip(minuses, parts[1:], strict=True))
            return Text(parts[0].within(_SUM) + "".join(rest), _SUM, numeric)
        case "mul" | "div":
            factors = [parts[0].within(_PRODUCT), *(part.within(_POWER) for part in parts[1:])]
            return Text((" * " if kind == "mul" else " / ").join(factors), _PRODUCT, numeric)
        case "neg":
            return Text(f"-{parts[0].within(_POWER)}", _SUM, numeric)
        case "pow":
            # Lean would settle on the integers for -x^2 before it had found the type of the 2.
            exponent = f"({node[2]} : Nat)" if syntax.is_lean else node[2]
            return Text(f"{parts[0].within(_ATOM)}^{exponent}", _POWER, numeric)
        case "rel":
            left = _typed(parts[0]) if numeric and syntax.is_lean else parts[0]
            right = parts[1].text if parts[1:] else "0"
            return Text(f"{left.text} {syntax.word(_RELATION_SIGNS[node[2]])} {right}", _RELATION)
        case "not":
            return Text(f"{syntax.word('not')} {parts[0].within(_ATOM)}", _NOT)
    return Text(f" {syntax.word(kind)} ".join(part.within(_NOT) for part in parts), _AND if kind == "and" else _OR)


def _typed(part: Text) -> Text:
    """Lean would take bare numerals for natural numbers, among which 1 / 2 is 0."""
    return Text(f"({part.text} : 𝕜)") if part.numeric else part


class _Names:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.taken = {*_RESERVED, *_FUNCTIONS}
        self.counts: Counter[str] = Counter()

    def fresh(self, label: str, stem: str) -> str:
        name = label
        while not name or name in self.taken:
            self.counts[label or stem] += 1
            name = f"{label}_{self.counts[label] + 1}" if label else f"{stem}{self.counts[stem]}"
        self.taken.add(name)
        return name if re.fullmatch(self.syntax.bare, name) else f"«{name}»"


def _source(name: str, text: str) -> str:
    """The name of a premise, unless it only repeats the premise."""
    return "" if re.sub("[ «»]", "", name) == re.sub("[ «»]", "", text) else one_line(name)


def statement(obligation: Obligation, graph: Graph, labels: Mapping[int, str], syntax: Syntax) -> Statement:
    """`graph` continues the obligation's, and is well formed. `labels` say what nodes stand for."""
    premises = {formula: name for name, formula in reversed(obligation.premises(graph))}
    ordered = list(dict.fromkeys(formula for _, formula in obligation.premises(graph)))
    conclusions = graph.nodes[obligation.conclusion(graph)][1:]
    uses = Counter([*ordered, *conclusions])
    for at in reversed(range(len(graph.nodes))):
        if at in uses:
            uses.update(written_operands(graph, at))

    fresh = _Names(syntax).fresh
    names: dict[int, str] = {}
    texts: dict[int, Text] = {}
    definitions: dict[int, str] = {}
    long_labels: dict[int, str] = {}

    def name(at: int, label: str, stem: str) -> None:
        if len(label) > _LONGEST_NAME:
            long_labels[at], label = label, ""
        names[at] = fresh(label, stem)
        texts[at] = Text(names[at])

    variables = tuple(at for at in sorted(uses) if graph.nodes[at][0] == "var")
    for at in variables:
        name(at, unquoted(labels.get(at, graph.nodes[at][1])), "v")
    for at in sorted(uses.keys() - variables):
        text = texts[at] = spelled(graph, at, texts, syntax)
        is_long = len(text.text) > (_LONGEST_REPEATED if uses[at] > 1 else _LONGEST_TERM)
        is_root = uses[at] == 1 and (at in premises or at in conclusions)
        if (at in labels and not text.numeric) or (is_long and not is_root):
            definitions[at] = text.text
            name(at, unquoted(labels.get(at, "")), "t")
    return Statement(
        names,
        variables,
        definitions,
        long_labels,
        tuple((_source(premises[at], texts[at].text), at, texts[at].text) for at in ordered),
        tuple(texts[at].within(_NOT) for at in conclusions),
    )
