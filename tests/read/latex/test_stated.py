"""The record of each relation of a paper: its cue, its marks, its reach, and the directive that points at it."""

import pytest

from symvet.document.steps import document_steps
from symvet.document.structure import Unread


@pytest.fixture
def stated(read):
    return lambda *arguments, **named: read(*arguments, **named).reading.stated


def test_every_relation_has_a_record_and_a_place_of_its_own(read):
    document = read(
        r"\newcommand{\both}{a = b = c} Here $0 < x < 1$ and $u, v > 0$. \[ \both \]"
        r"\[ |x| = \begin{cases} x & x > 0 \\ -x & \text{otherwise} \end{cases} \]"
        "\n% symvet: assume y > 2\n% symvet: skip\n"
        r"\[ 1 = 2 \]"
    )
    found, steps = document.reading.stated, document_steps(document)
    assert [str(one.formula) for one in found[:5]] == ["0 < x", "x < 1", "u > 0 and v > 0", "a = b", "b = c"]
    assert (str(found[-1].formula), found[-1].is_marked) == ("y > 2", True)
    assert len({one.place for one in found}) == len(found)
    assert [one.place for one in found[3:-1]] == [step.place for step in steps]
    assert [one.link for one in found[:5]] == [0, 1, 0, 0, 1]


def test_an_inline_relation_can_be_checked_and_repaired(read):
    reading = read("So $2x = x + x$.").reading
    (found,) = reading.stated
    assert found.is_inline and found.step.claim == found.formula and found.source == "2x = x + x"
    assert [reading.at(line.place).source for line in found.step.block.lines] == ["2x", "x + x"]


def test_an_unread_relation_has_its_names(stated):
    *_, found = stated(r"\[ B := k + 1 \] \[ \nosuchthing{\bar y} + x_1 \bowtie B = \alpha \]")
    assert found.formula is None and {"x_1", "k", "alpha"} <= found.names


CUES = {
    "Expanding the product,": "algebra",
    "Expanding and using (3),": "hence",
    "A Taylor series, expanding about zero:": "hence",
    "It follows that": "hence",
    "Hence the cost is given by": "giving",
    "Hence it is small. The cost is": "",
    "The optimum satisfies": "giving",
    "Solving Eq. 4 leaves": "hence",
    "One would then get": "mention",
    "We have to show that": "mention",
    "It is not true that": "mention",
}


@pytest.mark.parametrize(("words", "cue"), CUES.items())
def test_the_last_cue_of_the_sentence_counts(stated, words, cue):
    assert [found.cue for found in stated(words + r" \[ 2a = b = 3c \]")] == [cue, cue]


def test_expanding_a_name_rests_on_its_value(stated):
    assert [found.cue for found in stated(r"Expanding, \[ y = (a + b)^2 = a^2 + 2ab + b^2 \]")] == ["hence", "algebra"]


def test_a_reason_is_given_and_what_it_is_a_reason_for_is_drawn(stated):
    assert [found.cue for found in stated("Since $a > 0$ and $b > 0$, the sum obeys $a + b > 0$.")] == [
        *("giving", "giving", "hence")
    ]


def test_words_after_a_formula_and_within_a_display_count(stated):
    assert [found.cue for found in stated("Thus $x = 0$ or $x = 1$. So $x > 2$ does not hold.")] == ["mention"] * 3
    text = r"Take \begin{align} 2a &= b \\ \intertext{and therefore} 4a &= 2b \end{align}"
    assert [found.cue for found in stated(text)] == ["giving", "hence"]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("Suppose that $a > 0$, $b > 0$ and $c > 0$.", [True, True, True]),
        ("Assume $a > 0$, so that $2a > 0$.", [True, False]),
        ("Let $a > 0$, then $2a > 0$.", [True, False]),
        ("Let us see why $a > 0$.", [False]),
        ("We do not assume that $a > 0$.", [False]),
        ("Suppose $a > 0$ or $b > 0$.", [False, False]),
        ("Suppose that $a > 0$ whenever $b > 0$.", [False, False]),
        ("Suppose the firm sets $a > 0$.", [False]),
        ("Since $a > 0$, we stop.", [False]),
        (r"\begin{assumption} Costs obey $a > 0$. \end{assumption}", [True]),
        (r"\begin{definition} It is good if $a > 0$. \end{definition}", [False]),
        (r"\begin{definition} A pair with $a > 0$ is called good. \end{definition}", [False]),
    ],
)
def test_only_a_real_mark_makes_a_premise(stated, text, marks):
    assert [found.is_marked for found in stated(text)] == marks


def test_cases_and_sentences(stated):
    first, second, third = stated(r"If $x = 1$, then \[ 2x = 2 \] In all \[ 2x = x + x \]")
    assert [found.is_case for found in (first, second, third)] == [True, True, False]
    assert first.sentence == second.sentence != third.sentence
    text = r"\begin{proof} Suppose for a contradiction that $x < 0$. Now \[ 2x = 1 \] \end{proof}"
    assert [(found.is_case, found.is_marked) for found in stated(text)] == [(True, True), (True, False)]


def test_what_is_assumed_ends_with_its_theorem_or_its_case(stated):
    given, _, proof, later = stated(
        r"\begin{lemma} If $a > 1$ then $a > 0$. \end{lemma} \begin{proof} \[ 2a > 1 \] \end{proof} \[ 3a > 1 \]"
    )
    assert given.position.reaches(proof.position) and not given.position.reaches(later.position)
    case, own, other = stated(r"\begin{itemize} \item If $a > 1$, stop. So $a > 0$. \item Now $a < 5$. \end{itemize}")
    assert case.position.reaches(own.position) and not case.position.reaches(other.position)
    text = r"We assume: \begin{itemize} \item $a > 1$ \item $b > 1$ \end{itemize} \[ 2a > 1 \]"
    first, second, later = stated(text)
    assert first.is_marked and second.is_marked and first.position.reaches(later.position)


CROWDED = r"""Take $0 < a < 1$ and $b > 2$, \[ 2c = d \] with $k \bowtie 2 = m$.
\begin{align} 2u &= v = 3w \\
  &< 7 \\
  \nosuchthing &= 2p \\
  2y_i &= z_i \end{align}
\begin{align} 2q &= r \\
  \Rightarrow 4q &= 2r \end{align}"""


@pytest.mark.parametrize("verb", ["given", "assume", 'assume "named"'])
def test_a_model_line_points_at_one_relation(stated, verb):
    found = [one for one in stated(CROWDED) if "implies" not in str(one.formula)]
    assert len(found) == 12
    for one in found:
        marked = [other for other in stated(CROWDED, one.model_line.replace("given", verb)) if other.is_marked]
        assert [other.place for other in marked] == [one.place]


def test_an_assumed_line_that_is_unread_is_named_by_what_it_governs(read):
    document = read(r"\[ X \bowtie 2 = \nosuchthing \]" "\n" r"\[ 2x > 0 \]", "assume line 1")
    assumed, later = document_steps(document)
    assert isinstance(assumed.claim, Unread) and assumed.assumed
    assert not later.context.assumptions and "bowtie" in document.reading.stated[-1].unread[0]


def test_an_assumed_value_shadows_an_earlier_one(read):
    text = "Here $r = 1$.\n\\[ 2r = 2 \\]\nThere $r = 3$ and $r = k$.\n\\[ 2r = 6 \\]"
    model = 'assume "here" line 1\nassume line 3 formula 1\nassume line 3 formula 2'
    given = [[str(found.formula) for found in step.context.assumptions] for step in document_steps(read(text, model))]
    assert given == [["r = 1"], ["r = 3", "r = k"]]


def test_claim_all_claims_what_nothing_marks_otherwise(stated):
    text = "Here $a > 0$.\n\\[ 2a = b \\]\nSuppose \\[ 2b = c \\]\nNext\n\\[ 2c = d \\]\n\\[ 2d = e_1 \\]"
    found = stated(text, "claim all\nassume line 5")
    assert [one.is_claimed for one in found] == [False, True, False, False, True]
    text = "\\begin{lemma}\n% symvet: claim all\n$2a > 1$ \\end{lemma}"
    text += "\\begin{proof} \\[ 3a > 1 \\] \\end{proof} \\[ 4a > 1 \\]"
    assert [one.is_claimed for one in stated(text)] == [True, True, False]


@pytest.mark.parametrize("word", ["iff", "implies"])
def test_a_link_between_equations_is_their_only_step(read, word):
    text = "\\[ 2x = 6 \\]\nand\n\\[ x = 3 \\]\nand\n\\[ x + 1 = 4 \\]"
    document = read(text, f"link line 1 {word} line 3\nlink line 3 {word} line 5")
    steps = [(step.place.line, str(step.claim)) for step in document_steps(document)]
    assert steps == [(3, f"2*x = 6 {word} x = 3"), (5, f"x = 3 {word} x + 1 = 4")]
    assert {"2*x = 6", "x = 3", "x + 1 = 4"} <= {str(found.formula) for found in document.reading.stated}


def test_rows_that_arrows_join_are_stated_too(read, stated):
    document = read(r"\begin{align} 2x &= 6 \\ \Rightarrow x &= 3 \end{align}")
    assert len(document_steps(document)) == 1
    assert [(str(found.formula), found.cue) for found in document.reading.stated[1:]] == [
        ("2*x = 6", ""),
        ("x = 3", "hence"),
    ]
    assert len(stated(r"\[ x > 1 \Rightarrow x > 0 \]")) == 1


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (r"Suppose $w_{ij} > 0$ for all $i, j = 1, \ldots, K$.", None),
        (r"Suppose \[ w_{ij} > 0 \] for $i, j \in \{1, \dots, K\}$.", None),
        (r"For $i, j = 1, \ldots, K$, let $w_{ij} > 0$.", None),
        (r"$w_{ij} > 0$", "assume line 1 for i, j = 1..K"),
        ("", r"assume $w_{ij} > 0$ for i, j = 1..K"),
        ("", "assume w[i, j] > 0 for i, j = 1..K"),
    ],
)
def test_a_range_for_two_indices(stated, text, model):
    (found,) = stated(text, model)
    assert found.is_marked and str(found.formula).count("= 1..K") == 2


def test_numbers_and_references(stated):
    text = r"\begin{align} 2a &= b \label{one} \\ 2b &= c \label{two} \end{align} By \eqref{two}, \[ 4b = 2c \]"
    first, second, third, fourth = stated(text + r" From (1), \[ 4a = 2b \]")
    assert (first.number, second.number, third.number) == ("1", "2", "")
    assert (third.cites, fourth.cites) == ((second.place,), (first.place,))
