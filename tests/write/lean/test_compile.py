"""Runs Lean on exports. `.ci/lean` installs it and sets SYMVET_LEAN=1, without which these tests are skipped."""

import itertools
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from random import Random

import pytest

import symvet
from symvet.certificates.archive import Paper, Part, Step
from symvet.certificates.format import loads
from symvet.kernel.certificate import Case, Certificate, Identity, Proof, View
from symvet.kernel.graph import ANY, FALSE, TRUE, ZERO, Graph, Rejected
from symvet.kernel.obligation import Hypothesis, Obligation
from symvet.kernel.signs import combine
from symvet.kernel.verify import verify
from symvet.read.source import shipped
from symvet.write.certificates import stored_paper
from symvet.write.lean.export import lean_file
from tests.certificates.claims import SAMPLE, proved, stored
from tests.certificates.corruptions import damaged_certificates, damaged_obligations

pytestmark = [
    pytest.mark.skipif(not os.environ.get("SYMVET_LEAN"), reason="Lean takes minutes: .ci/lean runs these tests"),
    pytest.mark.skipif(not shutil.which("lean"), reason="there is no `lean` on the path: .ci/lean installs it"),
]

STEPS = loads(SAMPLE.read_bytes())[0].steps
AXIOMS = "'Symvet.every_step' depends on axioms: [propext, Classical.choice, Quot.sound]"


@pytest.fixture
def lean(tmp_path):
    """Gives Lean's exit status and messages."""

    def run(content):
        (tmp_path / "Steps.lean").write_bytes(content)
        command = ["lean", "--threads=2", "-M", "4096", "--json", "Steps.lean"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=900)
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture
def compiles(lean):
    def run(steps):
        content = lean_file(Paper("Title\n#exit", False, tuple(steps)))
        assert content.count("\ntheorem «".encode()) >= sum(not step.shortfall for step in steps) > 0
        status, messages = lean(content)
        assert (status, [message["data"] for message in messages]) == (0, [AXIOMS])

    return run


def step(name, obligation, certificate):
    verify(obligation, certificate)
    return Step(name, "", "proved", (Part("", obligation, certificate, {}),))


def sign_rules():
    """For each kind of node, that it has the signs that the kernel gives it, whatever those of its operands are."""
    shapes = [(kind, 2) for kind in ("add", "sub", "mul", "div", "min", "max")]
    shapes += [("neg", 1), ("sign", 1), ("abs", 1), *(("pow", 1, exponent) for exponent in (0, 1, 2, 3, 6))]
    for kind, arity, *rest in shapes:
        g = Graph()
        variables = {signs: g.var(f"x{signs}") for signs in range(1, ANY + 1)}
        given = [g.node("rel", at, signs) for signs, at in variables.items() if signs != ANY]
        claims = []
        for choice in itertools.product(variables, repeat=arity):
            node = (kind, *(variables[signs] for signs in choice), *rest)
            if (signs := combine(node, choice)) != ANY:
                claims.append(g.node("rel", g.node(*node), signs))
        # As a hypothesis that asserts nothing, a quotient may have a denominator of zero.
        given.append(g.node("not", absurd := g.node("and", *claims)))
        goal = g.node("or")
        obligation = Obligation(tuple(g.nodes), tuple(Hypothesis("", at, False) for at in given), goal)
        yield step(f"signs of {kind}", obligation, Certificate((), (), Proof((), absurd)))


def odd_nodes():
    """Nodes that the kernel allows and the search never makes."""
    g = Graph()
    x, unused = g.var("x"), g.var("unused")
    left = g.node("add", g.node("add"), g.node("mul", x), g.node("neg", g.node("const", -6, 4)), g.node("pow", x, 0))
    right = g.add(g.sub(unused, unused), x, g.node("const", 3, 2), g.node("add", g.node("mul")))
    naught = g.node("rel", gap := g.sub(left, g.add(x, g.const(1), g.node("const", 3, 2))), 2)
    goal = g.node("or", g.node("or"), g.node("and", g.node("and"), g.node("or", naught)))
    vanishes = Proof((Identity(gap, g.const(0), 0),), gap)
    proof = Proof((Identity(left, right, 0), Case(naught, FALSE | ZERO, vanishes)), g.node("and", goal))
    yield step("odd nodes", Obligation(tuple(g.nodes), (), goal), Certificate((), (View(),), proof))
    truth = g.node("and")
    inner = Proof((), g.node("and", truth))
    proof = Proof((Case(truth, TRUE | FALSE, inner),), truth)
    yield step("no variables", Obligation(tuple(g.nodes), (), truth), Certificate((), (), proof))


def harmless_damage():
    random = Random(4)
    for part in (part for step in STEPS if not step.shortfall for part in step.parts):
        pairs = [(obligation, part.certificate) for _, obligation in damaged_obligations(part.obligation, random)]
        pairs += [(part.obligation, c) for _, c in damaged_certificates(part.obligation, part.certificate, random)]
        for pair in dict.fromkeys(pairs):
            try:
                damaged = step("still valid", *pair)
            except Rejected:
                continue
            if pair != (part.obligation, part.certificate):
                yield damaged


def hostile_names():
    labels = ["𝕜", "K", "sign", "rfl", "Has", "n1", "h4", "fun", "_", "", "x» : Nat) «y", "-/\n#exit", "/-", "a.b", "ρ"]
    network = next(step for step in STEPS if step.id == "a network")
    (part,) = network.parts
    hypotheses = tuple(replace(h, name="/-\n#exit") for h in part.obligation.hypotheses)
    part = replace(part, obligation=replace(part.obligation, hypotheses=hypotheses), case="\r#exit")
    for at, label in enumerate([*labels, "long\n" * 40, "\ud800", "denial", "every_step", "Prop", "True"]):
        names = dict.fromkeys(part.labels, label) if at % 2 else {min(part.labels): label}
        yield Step(label, label, "proved", (replace(part, labels=names),), (label,))
    yield Step("\n#exit", "", "refuted", ())


def test_every_rule_compiles(compiles):
    compiles([*proved().steps, *sign_rules(), *odd_nodes(), *harmless_damage()])


def test_the_authors_text_stays_text(compiles):
    compiles(list(hostile_names()))


def test_lean_rejects_each_corrupted_theorem_and_no_other(lean):
    text = lean_file(Paper("", False, STEPS)).decode()
    changes = {
        "squares": ("≥ 2 * x * y", "≥ 3 * x * y"),
        "reciprocals": ("y > 0 →", "y ≥ 0 →"),
        "cancelling": ("= x + 1", "= x - 1"),
        "a triangle": ("≤ abs x", "< abs x"),
        "a network": ("«P(h|e)» > «P(h)»", "«P(h|e)» < «P(h)»"),
        "fractions": ("Has.mul .nonneg", "Has.mul .pos"),
    }
    for name, (old, new) in changes.items():
        before, opening, after = text.partition(f"theorem «{name}")
        assert old in after.split("\ntheorem ")[0]
        text = before + opening + after.replace(old, new, 1)
    status, messages = lean(text.encode())
    lines = text.split("\n")
    failed = {
        re.findall(r"^theorem «([a-zA-Z ]*[a-z])", "\n".join(lines[: message["pos"]["line"]]), re.MULTILINE)[-1]
        for message in messages
        if message["severity"] == "error"
    }
    assert (status, failed) == (1, set(changes))
    assert "sorryAx" in messages[-1]["data"]


def test_lean_rejects_a_false_identity(lean):
    """The statement and the proof agree with each other, so only the normal form for polynomials can object."""
    (part,) = STEPS[0].parts
    nodes = tuple(("const", 3, 1) if node == ("const", 2, 1) else node for node in part.obligation.nodes)
    forged = replace(STEPS[0], parts=(replace(part, obligation=replace(part.obligation, nodes=nodes)),))
    status, messages = lean(lean_file(Paper("", False, (forged,))))
    assert status == 1
    assert "Quotient.equal" in messages[0]["data"]


def test_the_reference_claims_compile(compiles, shared):
    cases = map(json.loads, (shared / "cases" / "claims.jsonl").read_text().splitlines())
    true = [case for case in cases if case["expect"] == "proved"]
    compiles([stored(c["id"], c["claim"], c["assume"], c["network"], c["regular"]) for c in true])


def steps_of(paper):
    return stored_paper(symvet.check_paper(paper, timeout=60)).steps


def test_the_reference_manuscripts_compile(compiles, shared):
    compiles([step for paper in sorted((shared / "latex" / "cases").iterdir()) for step in steps_of(paper)])


def test_the_library_compiles(compiles):
    compiles([step for name in shipped() if name != "landes2020" for step in steps_of(name)])


def test_landes_2020_compiles(compiles):
    steps = steps_of("landes2020")
    for name in ("Theorem 1", "Theorem 2", "Corollary 3", "Proposition 2", "Proposition 3"):
        assert {step.shortfall for step in steps if step.id.startswith(f"{name},")} == {""}
    compiles(steps)
