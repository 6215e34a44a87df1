"""An author's LaTeX reaches TeX only as far as it is listed notation."""

import re

import pytest

from symvet.check.document import check_document
from symvet.document.latex import allowed
from symvet.document.latex.allowed import inert
from symvet.read.source import read_document
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import report_files
from tests.write.conftest import typeset  # noqa: F401

PAGE = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}%s\end{document}"
UNSAFE = [
    r"x_{\stray}",
    r"x_\stray",
    r"x^{(\stray)}",
    r"x_{\text{a \stray b}}",
    r"x_{\csname stray\endcsname}",
    "x_{^^5cstray}",
    r"x$ \stray $y",
    "x}_{1",
    "x % y",
    "a & b # c",
    r"x_{\begin{stray}a\end{stray}}",
    r"x \end{pmatrix}",
    r"\text{a $ b}",
    "x\n\ny\x00中",
    "x\\",
]


@pytest.mark.parametrize(
    "source",
    [r"\hat{\beta}_{1,\text{if $x$}}'", r"\mathrm{KL}[q \| p]", r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}"],
)
def test_notation_is_left_as_it_is(source):
    assert inert(source) == source


def test_what_is_listed_and_what_is_made_of_the_rest_both_compile(typeset):  # noqa: F811
    listed = [*allowed.SIGNS, *allowed.DELIMITERS, *(f"{mark}{{x}}{{y}}" for mark in allowed.MARKS | allowed.TEXTS)]
    body = "\n\n".join(f"${inert(source)}$" for source in [*listed, *UNSAFE])
    assert r"\stray" not in body
    assert typeset("a.tex", {"a.tex": (PAGE % body).encode()}) == []


@pytest.mark.parametrize("name", [r"x_{\stray}", r"x_\stray", r"x_{\text{\stray}}", r"x^{\mathrm{\stray}}", r"\stray"])
def test_the_audit_runs_no_unknown_command(name, tmp_path):
    (tmp_path / "paper.tex").write_text(
        rf"""\title{{On \stray}}
        % symvet: size n $n_{{\stray}}$ >= 1
        % symvet: index i $i_{{\stray}}$ = 1..n in $S_{{\stray}}$
        \section{{About \stray}} \begin{{theorem}}[\stray] \label{{\stray}}
        \[ ({name} + 1)^2 = {name} {name} + 1 \tag{{\stray}} \] \end{{theorem}}
        \[ \sum_{{i_{{\stray}} = 1}}^{{n_{{\stray}}}} 1 = n_{{\stray}} \]
        \[ P(a_{{\stray}} | b) = P(b) \]"""
    )
    report = check_document(read_document(tmp_path / "paper.tex"), jobs=1)
    files = report_files(report, report, environment())
    assert b"textbackslash{}stray" in files["audit.tex"]
    assert not re.search(rb"^(?:[^%\n]|\\%)*\\stray", files["audit.tex"], re.MULTILINE)
