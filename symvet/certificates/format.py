"""Version 1 of the JSON format for certificates, which docs/formats.md specifies.

Reading checks shapes and types, and says where one is wrong. Whether the nodes make sense is for the kernel to say.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from flint import fmpz

from symvet.certificates.archive import SHORTFALLS, Paper, Part, Step
from symvet.kernel.certificate import Case, Certificate, Identity, Proof, View
from symvet.kernel.graph import Node
from symvet.kernel.obligation import Hypothesis, Obligation

FORMAT, VERSION = "symvet certificates", 1
MOST_BYTES = 64 * 2**20
_LONGEST_NUMBER = 18  # digits. Constants may be longer, and are stored as text

T = TypeVar("T")


class Unreadable(Exception):
    """A file does not hold certificates in a format that this release knows."""


def dumps(papers: Sequence[Paper]) -> bytes:
    """One step a line, so that a change to a step is a change to a line. The first line is the opening brace."""
    written = []
    for paper in papers:
        steps = ",\n".join(json.dumps(_step_data(step), separators=(",", ":")) for step in paper.steps)
        head = f'"title": {json.dumps(paper.title)}, "as_printed": {json.dumps(paper.as_printed)}'
        written.append(f'{{{head}, "steps": [\n{steps}\n]}}')
    body = ",\n".join(written)
    return f'{{\n"format": "{FORMAT}",\n"version": {VERSION},\n"papers": [\n{body}\n]}}\n'.encode()


def _step_data(step: Step) -> object:
    rules = {"rules": step.rules} if step.rules else {}
    parts = [*map(_part_data, step.parts)]
    return {"id": step.id, "claim": step.claim, "verdict": step.verdict, **rules, "parts": parts}


def _part_data(part: Part) -> object:
    obligation, certificate = part.obligation, part.certificate
    return {
        "case": part.case,
        "labels": sorted(part.labels.items()),
        "obligation": {
            "nodes": [*map(_node_data, obligation.nodes)],
            "hypotheses": [{"name": h.name, "formula": h.formula, "asserts": h.asserts} for h in obligation.hypotheses],
            "conditions": obligation.conditions,
            "goal": obligation.goal,
        },
        "certificate": certificate
        and {
            "nodes": [*map(_node_data, certificate.nodes)],
            "views": [{"atoms": view.atoms, "rewrites": view.rewrites} for view in certificate.views],
            "proof": _proof_data(certificate.proof),
        },
    }


def _node_data(node: Node) -> Node:
    return ("const", str(fmpz(node[1])), str(fmpz(node[2]))) if node[0] == "const" else node


def _proof_data(proof: Proof) -> object:
    steps = [
        ("case", step.node, step.signs, _proof_data(step.proof))
        if isinstance(step, Case)
        else ("identity", step.left, step.right, step.view)
        for step in proof.steps
    ]
    return {"steps": steps, "absurd": proof.absurd}


class _Value:
    """A JSON value, and the way to it from the top."""

    def __init__(self, data: Any, above: _Value | None = None, key: str | int = "") -> None:
        self.data, self.above, self.key = data, above, key

    def wrong(self, fault: str) -> Unreadable:
        keys, value = [], self
        while value.above is not None:
            keys.append(f"[{value.key}]" if isinstance(value.key, int) else f".{value.key}")
            value = value.above
        place = "".join(reversed(keys)).lstrip(".") or "the file"
        return Unreadable(f"{place if len(place) < 200 else place[:100] + '...' + place[-60:]} {fault}")

    def of(self, kind: type[T]) -> T:
        if type(self.data) is not kind:
            wanted = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}
            raise self.wrong(f"should be {wanted[kind]}")
        return self.data

    def __getitem__(self, key: str) -> _Value:
        if key not in self.of(dict):
            raise self.wrong(f'has no "{key}"')
        return _Value(self.data[key], self, key)

    def items(self, count: int | None = None) -> list[_Value]:
        if count not in (None, len(self.of(list))):
            raise self.wrong(f"should have {count} items")
        return [_Value(item, self, at) for at, item in enumerate(self.data)]

    def each(self, read: Callable[[_Value], T]) -> tuple[T, ...]:
        return tuple([read(item) for item in self.items()])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise Unreadable("an object has the same key twice")
    return found


def _short_number(text: str) -> int:
    if len(text) > _LONGEST_NUMBER:
        raise Unreadable(f"a position or exponent has more than {_LONGEST_NUMBER} digits")
    return int(text)


def loads(content: bytes) -> tuple[Paper, ...]:
    try:
        top = _Value(json.loads(content, object_pairs_hook=_object, parse_int=_short_number))
        if not isinstance(top.data, dict) or top.data.get("format") != FORMAT:
            raise Unreadable("it is not a file of symvet certificates")
        version = top["version"].of(int)
        if version != VERSION:
            advice = ": upgrade symvet" if version > VERSION else ""
            raise Unreadable(f"it has format version {version}, and this release reads version {VERSION}{advice}")
        return top["papers"].each(_paper)
    except ValueError as error:
        raise Unreadable(f"it is not JSON, or is cut short: {error}") from None
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None


def _paper(value: _Value) -> Paper:
    return Paper(value["title"].of(str), value["as_printed"].of(bool), value["steps"].each(_step))


def _step(value: _Value) -> Step:
    verdict = value["verdict"].of(str)
    if verdict != "proved" and verdict not in SHORTFALLS:
        raise value["verdict"].wrong("is not a verdict")
    rules = value["rules"].each(lambda rule: rule.of(str)) if "rules" in value.data else ()
    return Step(value["id"].of(str), value["claim"].of(str), verdict, value["parts"].each(_part), rules)


def _part(value: _Value) -> Part:
    stated, proof = value["obligation"], value["certificate"]
    obligation = Obligation(
        stated["nodes"].each(_node),
        stated["hypotheses"].each(_hypothesis),
        stated["goal"].of(int),
        stated["conditions"].each(_whole),
    )
    certificate = None
    if proof.data is not None:
        certificate = Certificate(proof["nodes"].each(_node), proof["views"].each(_view), _proof(proof["proof"]))
    labels = {at.of(int): label.of(str) for at, label in value["labels"].each(_pair)}
    return Part(value["case"].of(str), obligation, certificate, labels)


def _whole(value: _Value) -> int:
    return value.of(int)


def _pair(value: _Value) -> list[_Value]:
    return value.items(2)


def _hypothesis(value: _Value) -> Hypothesis:
    return Hypothesis(value["name"].of(str), value["formula"].of(int), value["asserts"].of(bool))


def _node(value: _Value) -> Node:
    if not value.of(list):
        raise value.wrong("should start with the kind of node")
    head, *fields = value.items()
    kind = head.of(str)
    if kind == "const":
        return (kind, *map(_constant, fields))
    return (kind, *(field.of(str) if kind == "var" else field.of(int) for field in fields))


def _constant(value: _Value) -> int:
    if not re.fullmatch(r"-?[0-9]+", value.of(str)):
        raise value.wrong("should be a whole number in decimal digits")
    return int(fmpz(value.data))


def _view(value: _Value) -> View:
    rewrites = tuple((a.of(int), b.of(int)) for a, b in value["rewrites"].each(_pair))
    return View(value["atoms"].each(_whole), rewrites)


def _proof(value: _Value) -> Proof:
    return Proof(value["steps"].each(_proof_step), value["absurd"].of(int))


def _proof_step(value: _Value) -> Identity | Case:
    rule, first, second, third = value.items(4)
    if rule.data == "identity":
        return Identity(first.of(int), second.of(int), third.of(int))
    if rule.data == "case":
        return Case(first.of(int), second.of(int), _proof(third))
    raise rule.wrong('should be "identity" or "case"')
