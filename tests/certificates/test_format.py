import json
from dataclasses import replace
from random import Random

import pytest

from symvet.certificates.archive import Paper
from symvet.certificates.child import checked, shown
from symvet.certificates.format import Unreadable, dumps, loads
from symvet.certificates.replay import Status
from tests.certificates.claims import SAMPLE, proved


def test_fresh_certificates_read_back():
    assert loads(dumps([proved(), Paper("Empty", True, ())])) == (proved(), Paper("Empty", True, ()))


def test_version_1_is_written_as_it_was():
    written, stored = json.loads(dumps(loads(SAMPLE.read_bytes()))), json.loads(SAMPLE.read_bytes())
    assert written | {"note": stored["note"]} == stored


def test_a_constant_may_have_any_length():
    step = proved().steps[0]
    obligation = step.parts[0].obligation
    part = replace(step.parts[0], obligation=replace(obligation, nodes=(*obligation.nodes, ("const", -(10**9000), 7))))
    paper = Paper("", False, (replace(step, parts=(part,)),))
    assert loads(dumps([paper])) == (paper,)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
    ],
)
def test_a_file_may_be_saved_another_way(saved):
    assert loads(saved(SAMPLE.read_text())) == loads(SAMPLE.read_bytes())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2, and this release reads version 1: upgrade"),
        ('"version": 1', '"version": true', "version should be a whole number"),
        ('"version": 1', '"version": 1, "version": 1', "same key twice"),
        ("symvet certificates", "other", "not a file of symvet certificates"),
        ('"goal":9', '"goal":9.0', r"papers\[0\].steps\[0\].parts\[0\].obligation.goal should be a whole number"),
        ('"goal":9', '"aim":9', 'obligation has no "goal"'),
        ('["pow",2,2]', f'["pow",2,{"9" * 5000}]', "more than 18 digits"),
        ('["pow",2,2]', '["pow",2,[2]]', r"nodes\[3\]\[2\] should be a whole number"),
        ('["pow",2,2]', "[]", "should start with the kind"),
        ('"const","2"', '"const","1e9"', "decimal digits"),
        ('"identity"', '"trust"', 'should be "identity" or "case"'),
        ('"proved"', '"true"', "is not a verdict"),
        ('"proved"', '"proved","rules":[1]', r"rules\[0\] should be text"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    assert old in SAMPLE.read_text()
    with pytest.raises(Unreadable, match=message):
        loads(SAMPLE.read_text().replace(old, new, 1).encode())


def test_a_file_cut_short_is_refused():
    content = SAMPLE.read_bytes()
    for end in range(0, len(content) - 2, 97):
        with pytest.raises(Unreadable, match="cut short"):
            loads(content[:end])


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


def test_any_value_anywhere_is_refused_or_checked():
    """Every change to the first step, and a sample of the changes to the others."""
    random, data = Random(0), json.loads(SAMPLE.read_bytes())
    steps, seen = data["papers"][0]["steps"], set()
    strange = [None, True, -1, 0, 3, 10**17, 0.5, "", "0", "var", "pow", "rel", "and", "const", [], {}, ["pow"], [[]]]
    places = [(step, at) for step in steps for at, _ in enumerate(slots([step]))]
    changes = [(place, value) for place in places if place[0] is steps[0] for value in strange]
    for (step, at), value in changes + [(random.choice(places), random.choice(strange)) for _ in range(1000)]:
        data["papers"][0]["steps"] = [json.loads(json.dumps(step))]
        holder, key = list(slots(data["papers"][0]["steps"]))[at]
        holder[key] = value
        try:
            (paper,) = loads(json.dumps(data).encode())
        except Unreadable:
            seen.add("refused")
            continue
        for part in paper.steps[0].parts:
            seen.add(checked(part).status)
            assert list(shown(part))
    assert seen == {"refused", *Status}
