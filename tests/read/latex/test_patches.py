import pytest

from symvet.document.steps import document_steps
from symvet.repair.latex.patches import patch, skeleton

PREAMBLE = "\\newcommand{\\pr}[1]{\\mathsf{P}(#1)}\r\n$a+b+c$\r\n\\begin{align}\r\n0 &< "


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"P(e|h) P(h) + P(e|\bar h) P(h)", r"P(e|h) P(h) + P(e|\bar h) P(\bar h)"),
        (r"\pr{e \mid \neg h} \pr{c}", r"\pr{e \mid \neg h} \pr{\neg c}"),
        (r"P({\bar{c}}_2|{\bar{h}})^2", r"P(c_2|{\bar{h}})^2"),
        (r"P(\bar c|\bar h) + 2 P(c|\bar h)", r"P(\bar c|h) + 2 P(c|h)"),
        (r"x_{1}  + y' z", r"x_{2}  + y z"),
        ("a \\\\ % note\r\n &\\quad +\\, b^2", "a \\\\ % note\r\n &\\quad -\\, b^2"),
        (r"\dfrac{a - b}{c^2}", r"\dfrac{a + b}{c^3}"),
        (r"\left( a + b \right) c", r"\left( a + b \right)^2 c"),
        (r"a^{2} + b", r"a^{2} + b^{2}"),
        (r"c \left( a + b \right)", r"c  a + b "),
        (r"\log\bigl( a \bigr) + b", r"\log\bigl( a  + b\bigr)"),
        (r"\frac{a}{c} + b", r"\frac{a}{c + b}"),
        ("\\log\\left( a \\right) \\\\ &\\quad - b", "\\log\\left( a \\right. \\\\ &\\quad \\left. - b\\right)"),
        ("a \\\\ &\\quad + 2b + c", "a \\\\ &\\quad + 2b"),
        ("a \\\\ &\\quad + b", "a \\\\ &\\quad + b - c"),
        ("a^2 + bc", "-a^2 + 2bc"),
        (r"a \cdot b + c", r"a \cdot (b + c)"),
        (r"\sum_{i=1}^n w_i", r"\sum_{i=2}^n w_i"),
    ],
)
def test_a_repaired_tree_becomes_the_least_edit(read, wrong, right):
    def paper(line):
        return f"{PREAMBLE}{line}\r\n\\end{{align}}"

    repaired = document_steps(read(paper(right)))[0].claim.right
    document = read(paper(wrong))
    line = document_steps(document)[0].block.lines[1]
    found = patch(document.reading.at(line.place), repaired)
    assert found.applied(document.reading.texts[line.place.file]) == paper(right)


def test_a_definition_can_be_patched(read):
    document = read(r"\[ \alpha_j := P(c^j|\bar h) P(d) \] \[ \sum_{j=0}^1 \alpha_j > 0 \]")
    definition = document_steps(document)[0].claim.left.body.definition
    first, second = definition.body.factors
    repaired = first * second.rebuilt(~second.event)
    expression = document.reading.defining(definition)
    assert patch(expression, repaired).source == r"P(c^j|\bar h) P(\bar{d})"
    assert skeleton(expression.reread(patch(expression, repaired).source)) == skeleton(repaired)


def test_equal_subterms_have_their_own_spans(read):
    (expression, _) = read(r"\[ a + a \cdot a > 0 \]").reading.expressions
    assert [expression.span_at(path).start for path in ([0], [1, 0], [1, 1])] == [3, 7, 15]
