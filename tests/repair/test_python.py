from pathlib import Path

import pytest

from symvet.write.diff import difference

HEAD = """from symvet import *
paper = Paper("É")
a, b, c_ = symbols("a b c'")
net = Network("h -> e", regular=True)
h, e = net.events("h e")
n, i, w = size("n", 1), index("i"), family("w")
t = paper.theorem("T", net)
"""


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (
            't.chain((a+b)**2, "=",\n a**2  # é - x\n - 2*a*b + b**2)',
            't.chain((a+b)**2, "=",\n a**2  # é - x\n + 2*a*b + b**2)',
        ),
        (
            't.prose("é", (P(e), "=", P(e|h)*P(h) + P(e|~h)*P(h)))',
            't.prose("é", (P(e), "=", P(e|h)*P(h) + P(e|~h)*P(~h)))',
        ),
        ("t.claim(a**2, '<=', 0)", "t.claim(a**2, '>=', 0)"),
        ("t.states(a**2 + 1 < 0)", "t.states(a**2 + 1 > 0)"),
        ('t.claim(a*c_ + b*c_, "=", a + b*c_)', 't.claim(a*c_ + b*c_, "=", (a + b) * c_)'),
        ('t.claim(a*(c_ + 1), "=", a*b + a)', 't.claim(a*(c_ + 1), "=", a*c_ + a)'),
        ('t.claim(sign(2*a - 2*b), "=", sign(a) - b)', 't.claim(sign(2*a - 2*b), "=", sign(a - b))'),
        ('t.claim(frac(1, 2) + frac(1, 3), "=", frac(2, 5))', 't.claim(frac(1, 2) + frac(1, 3), "=", frac(5, 6))'),
        (
            't.claim(Sum(w[i], (i, 1, n)), "=", w[1] + Sum(w[i], (i, 1, n)))',
            't.claim(Sum(w[i], (i, 1, n)), "=", w[1] + Sum(w[i], (i, 2, n)))',
        ),
        (
            'D = define("D", a - b)\nt.claim(D**2, "=", a**2 + 2*a*b + b**2)\nt.claim(D - a, "=", b)',
            'D = define("D", a + b)\nt.claim(D**2, "=", a**2 + 2*a*b + b**2)\nt.claim(D - a, "=", b)',
        ),
        (
            'r = a*b\nt.chain(a*(b - 1), "=", r + a, "=", b*a - a)',
            'r = a*b\nt.chain(a*(b - 1), "=", r - a, "=", b*a - a)',
        ),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_proof_file_is_patched_as_its_author_would(repaired, applied, wrong, right, mark, newline):
    report = repaired(mark + (HEAD + wrong).replace("\n", newline), "p.py")
    assert applied(report, "p.py") == {"proved"}
    assert Path("p.py").read_bytes().decode() == mark + (HEAD + right).replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    [
        'r = a*b + a\nt.chain(a*(b - 1), "=", r, "=", b*a - a)',
        'def f(x):\n    return x*b + x\nt.chain(a*(b - 1), "=", f(a), "=", b*a - a)',
        'for x in (a,):\n    t.chain(x*(b - 1), "=", x*b + x, "=", b*x - x)',
        'parts = a*(b - 1), "=", a*b + a, "=", b*a - a\nt.chain(*parts)',
        'parts = a*(b - 1), "=", a*b + a, "=", b*a - a\nt.prose(parts)',
    ],
)
def test_a_line_that_is_built_elsewhere_gets_a_suggestion_and_no_patch(repaired, text):
    report = repaired(HEAD + text, "p.py")
    assert report.results[0].suggestions[0] in ("a * b - a", "x * b - x")
    found = difference([report])
    assert found.patch == ""
    assert "cannot be edited exactly" in found.omissions[0]


def test_a_name_that_is_bound_twice_is_not_written(repaired):
    report = repaired(HEAD + 'left = a*(c_ + 1)\nc_ = 3\nt.chain(left, "=", a*b + a, "=", left + 0)', "p.py")
    assert report.results[0].repairs
    assert difference([report]).patch == ""


def test_a_definition_in_another_file_is_blamed_there(repaired, applied):
    Path("model.py").write_text('from symvet import *\nx, y = symbols("x y")\nD = define("D", x - y)\n')
    report = repaired(
        "from symvet import Paper\nfrom model import D, x, y\npaper = Paper()\nt = paper.theorem('T')\n"
        "t.claim(D - x, '=', y)\nt.claim(D * x, '=', x**2 + x * y)\n",
        "p.py",
    )
    assert {(Path(result.blamed.file).name, result.blamed.line) for result in report.results} == {("model.py", 3)}
    assert applied(report, "p.py") == {"proved"}
