import pytest

from symvet.document.errors import InputError
from symvet.document.steps import document_steps


def assumed(step):
    return [str(assumption.formula) for assumption in step.context.assumptions]


def test_a_declaration_ends_with_its_environment_and_a_proof_inherits(read):
    text = """
% symvet: assume a > 0
\\begin{theorem}
% symvet: assume $b > 0$
\\[ a + b > 0 \\]
\\end{theorem}
\\begin{proof}
% symvet: assume c > 0
\\[ a + c > 0 \\]
\\end{proof}
\\[ a > 0 \\]"""
    assert list(map(assumed, document_steps(read(text)))) == [
        ["a > 0", "b > 0"],
        ["a > 0", "b > 0", "c > 0"],
        ["a > 0"],
    ]


def test_a_later_network_shadows(read):
    text = "% symvet: network h -> e\n\\[ P(e|h) > 0 \\]\n% symvet: network h -> c\n\\[ P(c) > 0 \\] \\[ P(e) > 0 \\]"
    first, second, third = document_steps(read(text))
    assert (first.context.network.arrows, second.context.network.arrows) == ("h -> e", "h -> c")
    assert "unknown event e" in third.claim.cause


@pytest.mark.parametrize("written", ["a, b | h", "$a$, $b$ | $h$", r"$a, b \mid h$"])
def test_independence_is_in_product_form(read, written):
    (step,) = document_steps(read(r"\[ P(a) > 0 \]", f"independent {written}"))
    assert assumed(step) == ["P(a,b,h)*P(h) = P(a,h)*P(b,h)"]


def test_three_independent_events_are_mutually_independent(read):
    (step,) = document_steps(read(r"\[ P(a) > 0 \]", "independent a, b, ~c"))
    assert assumed(step)[0].count("=") == 4 and "P(a,b,~c) = P(a)*P(b)*P(~c)" in assumed(step)[0]


@pytest.mark.parametrize(
    ("model", "written", "meant"),
    [
        ("define B = P(e|c)/P(e|~c)", "B", "B"),
        ("define w[i] = x[i]^2\nindex i = 1..n", r"\sum_i w_i", "sum(w[i] for i = 1..n)"),
        ("define f(t) = t^2", "f(2)", "f[2]"),
        (r"define $\chi_{1j} = j^2$ for j", r"\chi_{10}", "chi_1[0]"),
        (r"real lam $\lambda$, N, p", r"\lambda Np", "lam*N*p"),
        (r"size n $|\Omega|$ >= 2", r"|\Omega|", "n"),
        ("family a[i,j]", "a_{12} + a_{1,2}", "a[1, 2] + a[1, 2]"),
        ("index i, j = 1..n", r"\sum_{i<j} x_i x_j", "sum(x[i]*x[j] for i, j = 1..n if i < j)"),
        ("index C = 1..K in $S$\nfamily m $|#1|$", r"\sum_{C \in S} |C|", "sum(m[C] for C = 1..K)"),
        ("network h -> c\nvalues h = 1..K", "P(c|h^2)", "P(c|h^2)"),
        ("network c\nitems e[1..n] under c", r"P(e_1, \ldots, e_n | c)", "P(e[1..n]|c)"),
        ("network h -> c1\nalias $c$ = c1, $P'$ = P", r"P'(\bar c) P(c_1)", "P(~c1)*P(c1)"),
        ("event a, b\nalias $E$ = a & b", "P(E)", "P(a,b)"),
    ],
)
def test_declared_names(claims, model, written, meant):
    assert claims(rf"\[ {written} > 0 \]", model) == [f"{meant} > 0"]


def test_plain_and_latex_name_the_same_things(read):
    (step,) = document_steps(read(r"\[ \alpha + x_1 + n > \sum_{i=1}^n P(c_1) \]", "assume alpha + x1 + n > P(c1)"))
    (assumption,) = step.context.assumptions
    assert assumption.formula.left == step.claim.left and assumption.formula.right == step.claim.right.body


def test_a_free_declared_index_means_every_value(read):
    (step,) = document_steps(read(r"\[ x_i^2 > 0 \]", "index i = 1..n\nassume $x_i > 0$"))
    assert (str(step.claim), assumed(step)) == ("x[i]^2 > 0 for i = 1..n", ["x[i] > 0 for i = 1..n"])


PAPER = "\\[ a + b \\]\n\\[ a > 0 \\]\nso $a + 1 > 0$ and\n\\[ b + a \\]\n\\[ 2a > 0 \\]"


def test_a_model_points_at_lines(read):
    steps = document_steps(
        read(PAPER, "# a comment\nassume line 2\nclaim line 3\nlink line 1 = line 4\ntrust line 5 cited")
    )
    assert [(str(s.claim), s.assumed, assumed(s)) for s in steps] == [
        ("a > 0", "a hypothesis", ["a > 0"]),
        ("a + 1 > 0", "", ["a > 0"]),
        ("a + b = b + a", "", ["a > 0"]),
        ("2*a > 0", "cited", ["a > 0"]),
    ]


def test_a_model_makes_scopes(read):
    model = 'scope "Lemma A" lines 1-4 proof 4\nassume b > 0\nclaim b > -1\nskip line 3\nend\nregular'
    steps = document_steps(read(PAPER, model))
    assert [(s.id, assumed(s), s.context.regular) for s in steps] == [
        ("Lemma A, statement 1", ["b > 0"], True),
        ("Lemma A, statement 2", ["b > 0"], True),
        ("Text, step 1", [], True),
    ]


def test_scopes_in_the_paper(read):
    text = '% symvet: scope "T"\n% symvet: claim x^2 >= 0\n% symvet: proof\n\\[ x^2 = x x \\]\n'
    text += "% symvet: end\n\\[ 1 > 0 \\]"
    assert [step.id for step in document_steps(read(text))] == ["T, statement", "T, step 1", "Text, step 1"]


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        ("asume x > 0", "did you mean assume"),
        ("assume x >", "missing after"),
        (r"assume $\foo > 0$", "not notation"),
        ("assume line 99", "no display"),
        ("network a -> b -> a", "cycle"),
        ("values h = 1..3", "needs a `network`"),
        ("alias $x$ = y", "not declared"),
        ("size 3", "size n >= 1"),
        ('scope "Theorem 9"', "no theorem called"),
        ("define A = A + 1", "itself"),
        ("macros ../outside.tex", "outside the folder"),
    ],
)
def test_a_bad_directive_is_an_error_with_its_place(read, directive, message):
    with pytest.raises(InputError, match=message) as raised:
        read(PAPER, f"regular\n{directive}")
    assert raised.value.place.line == 2 and raised.value.place.file.endswith("model.symvet")


def test_an_assumption_on_some_lines_holds_on_no_others(read):
    text = "\\[ 2x > 0 \\]\n\\[ 3x > 0 \\]\n\\[ 4x > 0 \\] \\[ 5x > 0 \\]\n"
    steps = document_steps(read(text, "assume $x > 1$ on lines 1, 3 formula 2"))
    assert [assumed(step) for step in steps] == [["x > 1"], [], [], ["x > 1"]]
    steps = document_steps(read("% symvet: assume x > 1 on next\n" + text))
    assert [assumed(step) for step in steps] == [["x > 1"], [], [], []]


def test_a_given_line_is_marked_and_is_no_hypothesis(read):
    document = read("\\[ 2r = 0.1 \\]\n% symvet: given next\n\\[ 2r = 0.3 \\]\n\\[ r > 0 \\]")
    assert [line.is_marked for line in document.reading.stated] == [False, True, False]
    assert [assumed(step) for step in document_steps(document)] == [[], [], []]


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        ("given $x > 0$", "write it like `given line"),
        ("given line 1 because", "write it like `given line"),
        ("given next formula 2", "no formula 2 follows"),
        ("given line 9", "no display or relation on line 9"),
        ("assume x > 0 on lines 1 and 2", "name the lines as in"),
        ("assume x > 0 on lines 1, 9", "no display or relation on line 9"),
        ("assume $x >$ on line 1", ""),
    ],
)
def test_a_faulty_given_or_limited_assumption_has_its_place(read, directive, message):
    with pytest.raises(InputError, match=message or None) as raised:
        read("\\[ 2x > 0 \\]", f"\n{directive}")
    assert raised.value.place.line == 2 and raised.value.place.file.endswith("model.symvet")
