"""Which equations define, where definitions hold, and what a theorem's words make of its formulas."""

from pathlib import Path

import pytest

from symvet.check.step import check_step
from symvet.document.steps import document_steps
from symvet.document.structure import Unread
from symvet.document.terms import Use
from symvet.document.tree import walk


def bodies(step):
    return [str(node.definition.body) for node in walk(step.claim) if isinstance(node, Use)]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ L := \frac{a}{b} \] \[ 2L > 0 \]",
        r"\[ 2L > 0 \] \[ L \coloneqq \frac{a}{b} \]",
        r"\[ \frac{a}{b} =: L \] \[ 2L > 0 \]",
        r"\[ L \stackrel{\text{def}}{=} \frac{a}{b} \] \[ 2L > 0 \]",
        r"\[ L \equiv \frac{a}{b} \] \[ 2L > 0 \]",
        r"Put $K = 2a$ and $L = \frac{a}{b}$. \[ 2L > 0 \]",
        r"Let $L = a + b$. Now let $L = \frac{a}{b}$. \[ 2L > 0 \]",
        "% symvet: define next\n" r"\[ L = \frac{a}{b} \] \[ 2L > 0 \]",
        r"Let $L = \frac{a}{b}$. \[ 2L > 0 \]",
        r"\[ 2L > 0, \] where $L = \frac{a}{b}$.",
        r"\[ 2L > 0 \quad\text{where } L := \frac{a}{b} \]",
        r"\[ 1 + \underbrace{\frac{a}{b}}_{L} \] \[ 2L > 0 \]",
        r"\begin{definition} \[ \mathrm{LR} := \frac{a}{b} \] \end{definition} \[ 2 LR > 0 \]",
    ],
)
def test_ways_to_define(read, text):
    (step,) = document_steps(read(text))
    assert bodies(step) == ["a/b"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ L = \frac{a}{b} \]",
        r"Given $a$ and $b$, the ratio $L$ is \[ L = \frac{a}{b} \]",
        r"\[ L + a + b \] \[ L = \frac{a}{b} \]",
        r"$a, b$ \begin{theorem} \[ L = \frac{a}{b} \] \end{theorem}",
    ],
)
def test_other_equations_are_claims(claims, text):
    assert claims(text) == ["L = a/b"]


def test_a_later_definition_shadows_and_an_earlier_use_keeps_its_meaning(read):
    first, second = document_steps(read(r"\[ A := 1 \] \[ B := A \] \[ A > 0 \] \[ A := 2 \] \[ A > B \]"))
    assert (bodies(first), bodies(second)) == (["1"], ["2", "A", "1"])


def test_indexed_definitions(read):
    (step,) = document_steps(read(r"\[ w_i := p_i^2 \] \[ \sum_{i=1}^n w_i \ge w_1 \]"))
    assert str(step.claim) == "sum(w[i] for i = 1..n) >= w[1]" and bodies(step)[0] == "p[i]^2"
    (step,) = document_steps(read(r"\[ B_{i,0} := \frac{P(e|h_i)}{P(e|h_0)} \] \[ B_{2,0} > 0 \]"))
    assert bodies(step) == ["P(e|h_2)/P(e|h_0)"]
    (step,) = document_steps(read(r"\[ f(x) := x^2 \] \[ f(a + b) \ge 0 \]"))
    assert [str(argument) for argument in step.claim.left.arguments] == ["a + b"] and bodies(step) == ["x^2"]


def test_a_marked_probability_can_be_defined(read):
    (step,) = document_steps(read(r"\[ P'(h) = P(h|e) \] \[ P'(h) \ge P(h, e) \]"))
    assert bodies(step) == ["P(h|e)"]


@pytest.mark.parametrize("definition", [r"A := \foo x", r"A := A + 1", r"A := a / b c"])
def test_a_use_of_an_unread_definition_is_unread(claims, definition):
    assert all(found.startswith("unread") for found in claims(rf"\[ {definition} \] \[ A > 0 \]"))


def test_a_proof_does_not_define_for_its_statement(read):
    text = r"\begin{theorem} \[ A > 0 \] \end{theorem} \begin{proof} \[ A := 1 \] \[ A > 0 \] \end{proof}"
    document = read(text)
    assert [bodies(step) for step in document_steps(document)] == [[], ["1"]]
    (given,) = [found for found in document.reading.stated if str(found.formula) == "A = 1"]
    assert given.cue == "giving" and not given.is_marked


def test_a_statement_may_use_the_functions_of_its_proof(read):
    text = r"\begin{theorem} $g(a) \ge 0$ \end{theorem} \begin{proof} \[ g(x) := x^2 \] \end{proof}"
    assert [bodies(step) for step in document_steps(read(text))] == [["x^2"]]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t = 2$. Later the tax is \[ t = 3 \] \[ 2t > 0 \]",
        r"Setting $t = 0$ leaves little. \[ 2t > 0 \]",
        r"For example, let $t = 0$. \[ 2t > 0 \]",
        r"One might write $t = a + b$. \[ 2t > 0 \]",
    ],
)
def test_a_value_for_one_occasion_defines_nothing(read, text):
    assert bodies(document_steps(read(text))[-1]) == []


def test_a_function_that_no_word_defines_is_inferred(read):
    document = read("Given $w$, utility is\n" r"\[ u(w) = w^2 \] Let $v(w) = 2w$. \[ u(a) \ge v(0) \]")
    ((definition, line),) = document.reading.inferred.items()
    assert (str(definition.body), line.place.line, line.model_line) == ("w^2", 2, "given line 2 formula 1")
    assert not read(Path(document.reading.file).read_text(), line.model_line).reading.inferred


@pytest.mark.parametrize(
    "text",
    [
        r"\[ D(p) = S(p) \]",
        r"\[ D(p) = 0 \]",
        r"The fixed point satisfies \[ D(p) = p \]",
        r"In spring \[ D(p) = 1 - p \] and in autumn \[ D(p) = 2 - p \]",
        r"\[ D(p) = p D(p - 1) \]",
    ],
)
def test_a_condition_on_a_function_does_not_define_it(read, text):
    document = read(f"Take $p$ and $S$. {text}")
    assert not document.reading.inferred and document_steps(document)


def test_an_approximation_is_read_once_its_names_have_values(claims):
    assert claims(r"\[ r = 0.1 \] \[ 1/(1 + r) \approx 0.91 \]")[1] == "1/(1 + r) ~= 0.91"


def test_a_supposed_display_is_not_refuted_nor_used(read):
    first, second = document_steps(read(r"Suppose that \[ x + y > 0 \] Then \[ x > -y \]"))
    assert first.assumed and not second.assumed and not second.context.assumptions


def stated(read, statement):
    steps = document_steps(read(rf"\begin{{lemma}} {statement} \end{{lemma}}"))
    return [
        "unread" if isinstance(s.claim, Unread) else (str(s.claim), *(str(a.formula) for a in s.context.assumptions))
        for s in steps
    ]


@pytest.mark.parametrize(
    "statement",
    [
        r"If $a > 0$ and $b > 0$, then $a + b > 0$.",
        r"Let $a > 0$. Suppose $b > 0$. Then \[ a + b > 0. \]",
        r"For $a > 0$, $b > 0$ we have $a + b > 0$.",
        r"For $a > 0$ and $b > 0$, $a + b > 0$.",
        r"$a + b > 0$ whenever $a > 0$ and $b > 0$.",
        r"Assume \[ a > 0 \] and \[ b > 0. \] Then, for all $x$, \[ a + b > 0 \]",
        r"Let $x \in \mathbb{R}$ and $a > 0$. If $b > 0$, it holds that $a + b > 0$.",
    ],
)
def test_hypotheses_and_claim_of_a_statement(read, statement):
    assert stated(read, statement) == [("a + b > 0", "a > 0", "b > 0")]


def test_each_part_of_a_statement_has_its_own_hypothesis(read):
    text = r"Let $b > 0$. \begin{enumerate} \item If $a > 0$ then $ab > 0$. "
    text += r"\item If $a < 0$ then $ab < 0$. \end{enumerate}"
    assert stated(read, text) == [("a*b > 0", "b > 0", "a > 0"), ("a*b < 0", "b > 0", "a < 0")]


def test_an_equivalence_in_words(read):
    text = r"Let $p, q \in (0, 1)$. Then $p < q$ if and only if $p/q < 1$."
    assert stated(read, text) == [("p < q iff p/q < 1", "(0 < p and p < 1) and (0 < q and q < 1)")]


@pytest.mark.parametrize(
    "statement",
    [
        r"There exists $x > 0$ such that $x^2 = 2$.",
        r"It is not the case that $a > b$.",
    ],
)
def test_a_statement_that_is_not_understood_is_unread(read, statement):
    assert set(stated(read, statement)) == {"unread"}


def test_theorems_are_numbered_and_proofs_find_them(read):
    document = read(
        r"\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \section{A}"
        r"\begin{thm}\label{main} If $x > 1$ then $x > 0$. \end{thm} \begin{lem} $y^2 \ge 0$ \end{lem}"
        r"\begin{proof} \[ y^2 = y \cdot y \] \end{proof}"
        r"\begin{proof}[Proof of Theorem~\ref{main}] \[ x > 1 \] \end{proof}"
    )
    steps = {step.id: step for step in document_steps(document)}
    assert list(steps) == ["Theorem 1.1, statement", "Theorem 1.1, step 1", "Lemma 1.2, statement", "Lemma 1.2, step 1"]
    assert steps["Theorem 1.1, step 1"].context.assumptions and not steps["Lemma 1.2, step 1"].context.assumptions


@pytest.mark.parametrize(
    "definition",
    [
        r"\[ g := \begin{cases} a & a > 0 \\ -a & a \le 0 \end{cases} \]",
        r"\begin{align} g &:= a \quad \text{if } a > 0 \\ g &:= -a \quad \text{if } a \le 0 \end{align}",
        r"Define \begin{align} g &= a && \text{if } a > 0 \\ g &= -a && \text{if } a \le 0 \end{align}",
    ],
)
def test_a_definition_by_cases(read, definition):
    (step,) = document_steps(read(definition + r"\[ g \ge 0 \]"))
    cases = step.claim.left.definition.body
    assert list(map(str, (*cases.values, *cases.conditions))) == ["a", "-a", "a > 0", "a <= 0"]


def test_a_definition_with_one_case_says_nothing_of_the_others(read):
    (step,) = document_steps(read(r"\[ g := a \quad \text{if } a > 0 \] \[ 2g = 2a \]"))
    assert check_step(step).verdict == "conditional"


def test_a_statement_may_use_a_name_that_is_defined_after_it(read):
    document = read(r"\begin{lemma} $g \ge 0$ \end{lemma} Here we write $g = a^2$.")
    assert [str(found.formula) for found in document.reading.stated] == ["g >= 0", "g = a^2"]
