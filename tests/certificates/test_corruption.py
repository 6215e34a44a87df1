from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from symvet.certificates.format import loads
from symvet.kernel import verify as kernel
from symvet.kernel.certificate import Proof
from symvet.kernel.expansion import Expansion
from symvet.kernel.graph import Graph, Rejected
from tests.certificates.claims import SAMPLE
from tests.certificates.corruptions import damaged_certificates, damaged_obligations, is_false

pytestmark = pytest.mark.slow

PARTS = [part for step in loads(SAMPLE.read_bytes())[0].steps if not step.shortfall for part in step.parts]


def accepts(obligation, certificate):
    try:
        kernel.verify(obligation, certificate)
    except Rejected:
        return False
    return True


@pytest.fixture(scope="module")
def false_obligations():
    """Each with the kind of damage that made it false, and the certificate of the true one."""
    random, found = Random(1), {}
    for part in PARTS:
        for _ in range(9):
            for kind, obligation in damaged_obligations(part.obligation, random):
                try:
                    Graph(obligation.nodes).validate()
                except Rejected:
                    continue
                if obligation not in found and is_false(obligation, random):
                    found[obligation] = (kind, obligation, part.certificate)
    return list(found.values())


def forgeries(false_obligations):
    random = Random(2)
    for _, obligation, certificate in false_obligations:
        yield obligation, certificate
        yield obligation, random.choice(PARTS).certificate
        for _ in range(3):
            yield from ((obligation, damaged) for _, damaged in damaged_certificates(obligation, certificate, random))


def test_the_sampler_finds_no_fault_in_true_obligations():
    assert not any(is_false(part.obligation, Random(0)) for part in PARTS)


def test_no_certificate_is_accepted_for_a_false_obligation(false_obligations):
    kinds = Counter(kind for kind, _, _ in false_obligations)
    assert len(kinds) == 3
    assert kinds.total() > 100
    assert [pair for pair in forgeries(false_obligations) if accepts(*pair)] == []


@pytest.mark.parametrize(
    ("owner", "name", "careless"),
    [
        (Expansion, "equal", lambda *_: True),
        (kernel.Knowledge, "equal", lambda *_: True),
        (kernel, "side_conditions", lambda *_: ([], [])),
        (kernel.Knowledge, "copy", lambda knowledge: knowledge),
    ],
)
def test_the_forgeries_would_expose_a_careless_kernel(false_obligations, monkeypatch, owner, name, careless):
    monkeypatch.setattr(owner, name, careless)
    assert any(accepts(*pair) for pair in forgeries(false_obligations))


def test_each_kind_of_damage_is_caught():
    """Some damage is harmless, such as an atom that no identity meets, so not all of it can be rejected."""
    random, tried, rejected = Random(3), Counter(), Counter()
    for part in PARTS * 10:
        for kind, certificate in damaged_certificates(part.obligation, part.certificate, random):
            if certificate != part.certificate:
                tried[kind] += 1
                rejected[kind] += not accepts(part.obligation, certificate)
    assert len(tried) == 10
    assert all(rejected[kind] for kind in tried)
    for kind in ("step dropped", "end moved", "side changed", "rewrite dropped", "node changed"):
        assert rejected[kind] > 0.7 * tried[kind], kind


def test_a_proof_without_its_steps_is_rejected():
    for part in PARTS:
        if part.certificate.proof.steps:
            assert not accepts(
                part.obligation, replace(part.certificate, proof=Proof((), part.certificate.proof.absurd))
            )
