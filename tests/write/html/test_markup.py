import html
import os
import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

from symvet import InputError, Items, Latex, Network, P, Paper, events, size, symbol, symbols
from symvet.check.document import check_document
from symvet.document.diagram import diagram
from symvet.document.latex import latex
from symvet.document.mathml import mathml
from symvet.document.steps import document_steps
from symvet.read.source import read_document
from symvet.write.files import refuse_others
from symvet.write.html import html_file
from symvet.write.html.formulas import contrasted, formula
from symvet.write.html.text import as_html
from symvet.write.notes import line_word

x, y = symbols("x y")


def glyphs(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", str(markup)))


def test_breaking_a_formula_changes_none_of_its_symbols():
    """A fraction that is too wide gains a solidus and brackets, and a product that is broken gains dots."""
    claims = [step.claim for step in document_steps(read_document("landes2020"))]
    for claim in claims:
        whole, broken = mathml(latex(claim), True), formula(claim)
        assert 'class="source"' not in whole + str(broken)
        added = "·⋅\u2061" + "()[]/" * (whole.count("<mfrac") != broken.count("<mfrac"))
        assert re.sub(f"[{re.escape(added)}]", "", glyphs(broken)) == re.sub(f"[{re.escape(added)}]", "", glyphs(whole))
    assert sum(formula(claim).count("<math") > 5 for claim in claims) > 20


def marks(wrong, right):
    found = (re.findall(r"<(\w+) data-mark[^>]*>(.*?)</\1>", shown) for shown in contrasted(wrong, right))
    return [[glyphs(text) for _, text in side] for side in found]


def test_only_what_differs_is_marked():
    a, b = events("a b")
    assert marks(x + y, x - y) == [["+"], ["−"]]
    assert marks(x < y, x <= y) == [["<"], ["≤"]]
    assert marks(x**2 + x + 1, x**2 + 2 * x + 1) == [[], ["2"]]
    assert marks(x * y + 1, x * (y + 1)) == [[], ["(", ")"]]
    assert marks(P(a) * P(b) + P(a) * P(b), P(~a) * P(b) + P(a) * P(~b)) == [["a", "b"], ["a¯", "b¯"]]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"G\"odel \& \emph{co}~-- 5\%", "Gödel &amp; <em>co</em>\xa0– 5%"),
        (r"<b onclick='x'> \textbf{<i>}", "&lt;b onclick=&#39;x&#39;&gt; <b>&lt;i&gt;</b>"),
        (r"$\text{</math><b>}$", "<math><mtext>&lt;/math&gt;&lt;b&gt;</mtext></math>"),
        (r"$\href{x}{<b>}$", r'<math><mtext class="source">\href{x}{&lt;b&gt;}</mtext></math>'),
        (r"see \eqref{a}, \input{b} \today", r"see <code>\eqref{a}</code>, <code>\input{b}</code> <code>\today</code>"),
        (r"an \unknown{word}", r"an \unknownword"),
        ("never $closed <", "<code>never $closed &lt;</code>"),
    ],
)
def test_latex_prose_keeps_its_words_and_brings_no_markup(source, shown):
    assert str(as_html(Latex(source))) == shown


@pytest.mark.parametrize(
    "source", ["{" * 30_000 + "x" + "}" * 30_000, r"\sqrt " * 30_000 + "x"], ids=["braces", "roots"]
)
def test_what_is_nested_too_deeply_is_shown_as_source(source):
    assert glyphs(mathml(source)) == source


def test_a_printed_name_that_cannot_be_typeset_spoils_nothing_else():
    shown = formula(symbol("u", latex=r"\mine{<b>}") ** 2 + x * y)
    assert "<b>" not in shown and r"\mine{<b>}" in glyphs(shown) and "<mi>x</mi><mi>y</mi>" in shown


@pytest.mark.parametrize("arrows", ["h", "a -> b -> c -> d; a -> d; z -> b, d", "a, b, c -> d, e, long_name; q"])
def test_no_node_of_a_network_hides_another(arrows):
    network = Network(arrows, items=[Items("i", arrows[0], 1, size("n"))], latex={arrows[0]: r"\vec{h}\text{ \& }"})
    picture = ElementTree.fromstring(diagram(network))
    boxes = [[float(box.get(key)) for key in ("x", "y", "width")] for box in picture.findall(".//{*}foreignObject")]
    assert len(boxes) == len(network.parents) + 2  # the item, and its plate's caption
    assert len(picture.findall(".//{*}polygon")) == sum(map(len, network.parents.values())) + 1
    assert all(left >= 0 and left + width <= float(picture.get("width")) for left, _, width in boxes)
    assert all(a[1] != b[1] or a[0] + a[2] < b[0] or b[0] + b[2] < a[0] for a, b in combinations(boxes, 2))


def test_every_step_has_its_verdict_in_the_margin(faulty):
    for report in faulty:
        page = html_file(report, faulty[1], {}, None).decode()
        marks = re.findall(r'<span class="mark"><span class="verdict \w+"><span>([\w ]+)', page)
        assert marks == [line_word(result) for result in faulty[1].results]


def test_what_one_step_alone_assumes_shows_while_it_is_closed():
    paper = Paper()
    paper.theorem("T").claim(x**2 > x, assume=x > 1)
    report = check_document(paper.document(), jobs=1)
    (row,) = re.findall(r'<summary class="rows">.*?</summary>', html_file(report, report, {}, None).decode(), re.DOTALL)
    assert "proved" in row and "assumes x>1" in glyphs(row)


def test_the_file_is_marked_as_generated(reports, tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(reports["long"])
    assert reports["long"].startswith(b"<!DOCTYPE html>\n")
    refuse_others([path])
    path.write_bytes(reports["long"].replace(b"proved", b"wrong"))
    with pytest.raises(InputError, match="edited"):
        refuse_others([path])


def test_the_file_does_not_depend_on_the_run_or_the_folder(tmp_path):
    proof = (
        'from symvet import *\nnet = Network("h -> c, f; c -> e", regular=True)\nh, c, f, e = net.events("h c f e")\n'
        'paper = Paper("T")\npaper.theorem("A", net, assume=P(c | h) > P(c | ~h)).states(P(h | c) > P(h))\n'
        'paper.theorem("B", net).states(Eq(P(e | c), P(e | ~c)))\n'
    )
    for seed in "12":
        (tmp_path / seed).mkdir()
        (tmp_path / seed / "proof.py").write_text(proof)
        command = [sys.executable, "-m", "symvet", "report", f"{seed}/proof.py", "--html", "-o", seed]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        assert done.returncode == 1, done.stderr
    assert (tmp_path / "1" / "report.html").read_bytes() == (tmp_path / "2" / "report.html").read_bytes()


def test_a_template_can_be_extended(tmp_path):
    template = '<% extends "symvet/report.html.j2" %><% block trust %><p><< document.title >></p><% endblock %>'
    (tmp_path / "report.html.j2").write_text(template)
    paper = Paper("<i>")
    paper.theorem("T").states(x**2 >= 0)
    report = check_document(paper.document(), jobs=1)
    page = html_file(report, report, {}, tmp_path)
    assert b"<p>&lt;i&gt;</p>" in page and b'id="trust"' not in page
