import subprocess
import sys

import pytest
import sympy

from symvet import Eq, check_paper, cos, from_sympy, prove, sin, symbol

x = symbol("x")


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("sin(x)^2 + cos(x)^2 = 1", []),
        ("cos(x - y) = cos(x)*cos(y) + sin(x)*sin(y)", []),
        ("cos(3*x) = 4*cos(x)^3 - 3*cos(x)", []),
        ("sin(x) = 2*sin(x/2)*cos(x/2)", []),
        ("sin(-20*x) = -sin(20*x)", []),
        ("sin(0) + cos(0) = 1", []),
        ("sin(1) ~= 0.841", []),
        ("sqrt(2*pi()) ~= 2.5066", []),
        ("cos(x + pi()/2) = sin(x - 3*pi())", []),
        ("abs(cos(x*y)) <= 1", []),
        ("sin(x) <= x", ["x >= 0"]),
        ("sin(x) = sin(y)", ["x = y"]),
        ("sum(cos(i*t) for i = 1..n) <= n", []),
    ],
)
def test_proved(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


@pytest.mark.parametrize(
    "claim", ["sin(x + y) = sin(x) + sin(y)", "cos(-x) = -cos(x)", "sin(x) <= x", "cos(x) < 1", "pi() > 22/7"]
)
def test_refuted(claim):
    assert prove(claim, timeout=60).verdict == "refuted"


def test_an_undefined_angle_is_not_cancelled():
    assert prove("sin(x/x) = sin(1)").verdict == "conditional"


def test_python_and_sympy():
    assert prove(Eq(sin(2 * x), 2 * sin(x) * cos(x))).verdict == "proved"
    assert from_sympy(sympy.cos(sympy.Symbol("x"))) == cos(x)


def test_a_manuscript_its_report_and_its_certificates(tmp_path):
    paper = tmp_path / "waves.tex"
    paper.write_text(
        r"\[ \cos(2x) = \cos^2 x - \sin^2 x = 1 - 2\sin^2 x \]"
        "\n"
        r"Expanding, \[ \sin(x + y) = \sin x \cos y + \sin x \sin y \]"
    )
    results = check_paper(paper, timeout=60).results
    assert [result.verdict for result in results] == ["proved", "proved", "refuted"]
    assert "cos" in results[-1].suggestions[0]

    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "symvet", *arguments], cwd=tmp_path, capture_output=True)

    run("report", "waves.tex", "-o", "out")
    assert r"\sin(x) \cos(y)" in (tmp_path / "out" / "audit.tex").read_text()
    run("check", "waves.tex", "--certificates", "out")
    assert run("replay", "out/certificates.json").stdout.count(b"Obligations: 2 accepted") == 1
