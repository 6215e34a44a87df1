from functools import cache

import pytest

from symvet import Items, Network, P, Paper, Product, define, erratum, index, sign, size, symbols
from symvet.argument import referee
from symvet.check.document import check_document
from symvet.compose import with_proofs
from symvet.read.source import read_document
from symvet.repair import with_repairs
from symvet.write.html import html_file
from tests.write.html import browsers, papers

PLOT = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480">'
    b'<script>document.title = "ran"</script><rect width="320" height="480"/></svg>'
)
MANUSCRIPT = r"""\documentclass{article}
\title{Bayes <b>again</b>}
\begin{document}
% symvet: regular
\begin{align*}
  P(h|e) &= \frac{P(e|h)P(h)}{P(e)} \\
         &= \frac{P(e|h)P(h)}{P(e|h)P(h) + P(e|\bar h)P(h)} \\
         &= \frac{1}{1 + \frac{P(e|\bar h)}{P(e|h)} \cdot \frac{P(\bar h)}{P(h)}}
\end{align*}
\[ (1 + \frac{\text{<script>x</script>}}{2} = 1 \]
% symvet: skip a <i>picture</i>
\[ A \to B \]
\end{document}
"""


@pytest.fixture(scope="session")
def reports(faulty, tmp_path_factory):
    """Pages by name: one with every verdict, one with long formulas and a network, and a manuscript."""
    n, i = size("n", least=1), index("i")
    network = Network("h -> c -> e; h -> e", regular=True, items=[Items("d", "c", 1, n)], latex={"e": r"\vec{e}"})
    h, c, e = network.events("h c e")
    d = network.family("d")
    paper = Paper("A long paper")
    given = {"(4)": P(c | h) > P(c | ~h), "idle": P(e | h & c) > P(e | h & ~c)}
    first = paper.theorem("Theorem 1", network, assume=given)
    first.states(P(h | c), ">", erratum(P(~h), P(h), "A bar too many."))
    first.prose("Each product is positive, so that ", define("L", Product(P(d[i] | c), (i, 1, n))) > 0, ", and")
    first.chain(sign(P(h | c) - P(h)), "=", sign(P(c | h) - P(c | ~h)), "=", 1, number=5)
    many = symbols(" ".join(f"x{at}" for at in range(1, 41)))
    squares = [x**2 for x in many]
    long = paper.theorem("Long" * 30)
    long.claim(sum(squares[1:], squares[0]) >= 0)
    long.claim(sum(many[1:12], many[0]) / (1 + many[0] ** 2) >= sum(many[1:12], many[0]) / (1 + many[0] ** 2))
    checked, printed = (check_document(paper.document(), as_printed=way, jobs=1) for way in (False, True))

    path = tmp_path_factory.mktemp("paper") / "a&b<i>.tex"
    path.write_text(MANUSCRIPT)
    read = with_repairs(check_document(read_document(path), jobs=1), jobs=1)
    return {
        "faulty": html_file(*faulty, {}, None),
        "long": html_file(checked, printed, {"Theorem 1": [('Where it "holds" <b>', PLOT)]}, None),
        "manuscript": html_file(read, read, {}, None),
    }


@pytest.fixture(scope="session")
def refereed(tmp_path_factory):
    """The report on one of `papers`, by its file's name."""
    folder = tmp_path_factory.mktemp("papers")

    @cache
    def report(name):
        (folder / name).write_text(papers.SOURCES[name])
        return with_proofs(referee(read_document(folder / name), jobs=1))

    return report


@pytest.fixture(scope="session")
def page_of(request, refereed):
    @cache
    def page(name):
        if name in papers.SOURCES:
            return html_file(refereed(name), refereed(name), {}, None)
        if name == "landes2020":
            landes = request.getfixturevalue("checked_landes")
            return html_file(landes.corrected, landes.printed, {}, None)
        return request.getfixturevalue("reports")[name]

    return page


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox], ids=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def opened(browser, page_of, tmp_path):
    """Opens a report from a file. It must ask for nothing else, and give the browser nothing to complain of."""

    def page(name, width=1280):
        path = tmp_path / f"{name}-{width}.html"
        path.write_bytes(page_of(name))
        browser.open(path.as_uri(), width)
        assert browser.value("innerWidth") == width
        return browser

    yield page
    assert browser.complaints() == []
