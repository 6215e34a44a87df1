import re
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest

from symvet import Eq, Latex, Network, P, Paper, assumed, erratum, log, number, sign, symbols
from symvet.check.document import check_document
from symvet.document.errors import Place
from symvet.document.structure import Claim, Unread
from symvet.write.pdf import compile_pdf

HOSTILE = r"50% of $x_1 & {y} #1 ~^ \input{secret} <b> -- Gödel, Erdős, Ștefan, α ≤ β₁, 中 " + '"so"\x1b[31m'


@pytest.fixture(scope="session")
def typeset():
    """Compiles a file among some sources, and gives TeX's complaints about boxes and characters."""
    if not (shutil.which("latexmk") and shutil.which("pdflatex")):
        pytest.skip("latexmk and pdflatex are not installed")
    return lambda name, sources: re.findall(r"Overfull \\hbox.*|Missing character.*", compile_pdf(name, sources)[1])


@pytest.fixture(scope="session")
def faulty():
    """A paper with every verdict but `undecided`, checked as corrected and as printed."""
    x, y = symbols("x y")
    paper = Paper(HOSTILE, source=Latex(r"\emph{Journal}"))
    paper.prose(HOSTILE)

    slip = paper.theorem("Slip", assume={"(1)": x > 1})
    slip.states(Eq((x + 1) ** 2, x**2 + 2 * x + 1))
    slip.chain(
        (x + 1) ** 2,
        "=", x**2 + x + 1,
        "=", x * (x + 2) + 1,
        number="2 & 3",
    )  # fmt: skip
    slip.misprint(HOSTILE)

    network = Network("h -> e", regular=True)
    h, e = network.events("h e")
    mended = paper.theorem("Mended", network, assume={"relevance_#1": P(e | h) > P(e | ~h)})
    mended.states(sign(P(h | e) - P(h)), "=", erratum(sign(P(~h) - 1), sign(P(~h)), HOSTILE))

    paper.theorem("Undefined").states(Eq(x / x, 1))
    paper.theorem("Empty", assume={"big": x > 1, "other": y > 0, "small": x < 0}).states(x > y)
    paper.theorem("Irrational").states(x**2, "!=", 2)
    paper.theorem("Rounded").states(log(2), "~=", number("0.693"))
    paper.theorem("Cited").states(assumed(x**2 >= Fraction(0), "by a 100% classic"))
    paper.theorem("Needless").states(x + x, "=", erratum(x * 2, 2 * x, "no slip"))
    last = paper.theorem(HOSTILE)
    place = Place("paper_1.tex", 7, 3)
    last.blocks.append(Claim(Unread(r"\int_0^1 x\,dx & {", "integrals are not read", place), last.context, place))
    document = paper.document()
    return check_document(document, jobs=1), check_document(document, as_printed=True, jobs=1)


@pytest.fixture(scope="session")
def by_z3(faulty):
    """The first theorem's statement, as if Z3 had proved it."""
    return replace(faulty[0].results[0], checked_by="z3")
