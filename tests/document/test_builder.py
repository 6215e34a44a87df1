import subprocess
import sys
from pathlib import Path

import pytest

import symvet
from symvet import Eq, InputError, Latex, Paper, assumed, define, erratum, family, index, number, symbols
from symvet.document import builder
from symvet.document.steps import document_steps
from symvet.document.structure import Definitions, Misprint, Prose

x, y, α = symbols("x y α")
SOURCE = Path(__file__).read_text(encoding="utf-8").splitlines()


def written_at(place):
    assert Path(place.file) == Path(__file__)
    return SOURCE[place.line - 1][place.column - 1 :]


@pytest.fixture
def paper():
    return Paper("Title")


def test_places_are_those_of_the_signs_and_lines(paper):
    theorem = paper.theorem("T", assume={"small": α < 1})
    middle = ["<", 2 * y]
    theorem.chain(
        α * α, "=", α**2,  # a < b
        assumed("<=", "cited"),
        (y
         + 1),
        *middle,
        "≤", 3 * y,
    )  # fmt: skip
    theorem.prose("So ", (x  # x < y
                          >= α), " and ", (x, "!=", 0), erratum(x < 0, x > 0, "turned"))  # fmt: skip
    steps = document_steps(paper.document())
    starts = ['=", α**2', '<=", "cited', "*middle", '≤", 3', ">= α", '!=", 0', "< 0, x"]
    assert [written_at(step.place)[: len(start)] for step, start in zip(steps, starts, strict=True)] == starts
    assert [written_at(line.place)[:4] for line in steps[0].block.lines] == ["α * ", "α**2", "y", "*mid", "3 * "]
    assert written_at(steps[0].context.assumptions[0].place).startswith("< 1")
    assert written_at(steps[-1].errata[0].place).startswith("erratum(")
    assert [step.assumed for step in steps[:3]] == ["", "cited", ""]


def test_code_with_no_source_still_has_lines(paper):
    exec(compile('\npaper.theorem("T").chain(x, "=", x)', "<typed>", "exec"), {"paper": paper, "x": x})
    (step,) = document_steps(paper.document())
    assert (step.place.file, step.place.line) == ("<typed>", 2)


def test_a_chain_resumes_after_prose_and_definitions(paper):
    theorem = paper.theorem("T")
    double = define("d", 2 * x)
    chain = theorem.chain(x + x, "=", 2 * x, number="(3)", assume={"local": x > 0})
    theorem.prose("With", Latex("$d$"), double)
    theorem.defines(double, number=4)
    theorem.misprint("A bracket is lost.")
    chain.resume("=", double).resume("has the sign of", 1)
    theorem.claim(Eq(x, x))
    document = paper.document()
    first, prose, definitions, misprint, second, third, _ = document.theorems[0].proof
    assert (type(prose), type(definitions), type(misprint)) == (Prose, Definitions, Misprint)
    assert (first.number, definitions.number, second.resumes, third.resumes) == ("3", "4", first, second)
    steps = document_steps(document)
    assert [str(step.claim) for step in steps] == ["x + x = 2*x", "2*x = d", "sign(d) = sign(1)", "x = x"]
    assert [len(step.context.assumptions) for step in steps] == [1, 1, 1, 0]


def test_a_statement_has_prose_and_steps(paper):
    theorem = paper.theorem("T", assume=[x > 0, {"(2)": y > 0}])
    theorem.statement.prose("Here ", x + y > 0)
    theorem.states(x > y, "iff", x / y > 1)
    (found,) = paper.document().theorems
    assert [(a.name, a.number) for a in found.context.assumptions] == [("x > 0", ""), ("(2)", "2")]
    assert [step.is_statement for step in document_steps(paper.document())] == [True, True]


def test_contents_give_order_and_sections():
    paper = Paper(contents={"First": ["B"], "Second": ["A"]})
    paper.theorem("C", section="Third")
    paper.theorem("A")
    with pytest.raises(InputError, match="contents list B"):
        paper.document()
    paper.theorem("B")
    assert [(t.name, t.section) for t in paper.document().theorems] == [("B", "First"), ("A", "Second"), ("C", "Third")]


@pytest.mark.parametrize(
    ("mistake", "cause", "start"),
    [
        (lambda p, t: p.theorem("T"), "already a result", "p.theorem"),
        (lambda p, t: p.theorem("U", assume={"a": x > 0, "a": y > 0}), "two assumptions", '"a": y'),  # noqa: F601
        (lambda p, t: t.claim(x > 0, assume={"known": y > 0}), "two assumptions", "> 0})"),
        (lambda p, t: p.theorem("U", assume={"a": x == 1}), r"Eq\(x, 1\)", "x == 1"),
        (lambda p, t: p.theorem("U", "h -> e"), "expected a network", "p.theorem"),
        (lambda p, t: t.chain(x, "=", 1 / 2), "float", "1 / 2"),
        (lambda p, t: t.chain(x, y), "between two lines", "y)"),
        (lambda p, t: t.chain(x, "=>", y), "between two lines", '"=>"'),
        (lambda p, t: t.chain(x, "="), "end with a line", '=")'),
        (lambda p, t: t.chain(x, "=", "y"), "expected a line", '"y"'),
        (lambda p, t: t.chain(x > 0), "checks nothing", "t.chain"),
        (lambda p, t: t.chain(x > 0, "=", y), "two terms", '=", y'),
        (lambda p, t: t.chain(x, "iff", y), "two formulas", "iff"),
        (lambda p, t: t.chain(x, "=", x).resume(y), "between two lines", "y)"),
        (lambda p, t: t.states(x + 1), "expected a formula", "x + 1"),
        (lambda p, t: t.prose("So ", x == y), r"Eq\(x, 1\)", "x == y"),
        (lambda p, t: t.prose("So ", (x > y,)), "checks nothing", "(x > y,)"),
        (lambda p, t: t.remark("So ", x > y), "would not be checked", "x > y"),
        (lambda p, t: p.prose("So ", x > y), "would not be checked", "x > y"),
        (lambda p, t: t.defines(x), "made by define", "x)"),
        (lambda p, t: (t.chain(x, "=", family("a")[index("i")]), p.document()), "not bound", "family"),
    ],
)
def test_mistakes_have_their_place(paper, mistake, cause, start):
    with pytest.raises(InputError, match=cause) as raised:
        mistake(paper, paper.theorem("T", assume={"known": x > 0}))
    assert written_at(raised.value.place).startswith(start)


def test_numbers_keep_their_digits():
    assert [str(number(text)) for text in ("0.250", ".5", "-3")] == ["0.250", "0.5", "-3"]
    with pytest.raises(InputError, match="frac"):
        number("1/4")


def test_an_erratum_must_change_something():
    with pytest.raises(InputError, match="the same"):
        erratum(x + 1, x + 1, "nothing")


def test_the_package_exports_every_name_without_loading_sympy():
    assert set(builder.__all__) <= set(symvet.__all__)
    assert all(getattr(symvet, name) is getattr(builder, name) for name in builder.__all__)
    probe = "import sys; from symvet import InputError, Verdict, check_paper; print('sympy' in sys.modules)"
    root = Path(symvet.__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, cwd=root).stdout == "False\n"


def test_a_paper_can_be_made_where_there_is_no_source_to_read():
    names = {}
    exec(compile('from symvet import Paper\npaper = Paper("T")\nfirst = paper.theorem("A")', "<stdin>", "exec"), names)
    assert names["first"].finished().place.line == 3
