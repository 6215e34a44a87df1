from symvet import Network, P, Paper, symbols
from symvet.check.document import check_document
from symvet.check.memory import PASSES_KEPT, LastingMemory
from symvet.read.source import read_document

PAPER = r"""\begin{theorem}
Suppose that $x > 1$ and
%s
$y > 0$. Then
\[ x y > y \]
\end{theorem}
"""
x, y = symbols("x y")


def checked(document, memory):
    return check_document(document, jobs=1, memory=memory), memory.finish()


def stating(claim, network=None, **assume):
    paper = Paper()
    paper.theorem("T", network, assume=assume).states(claim)
    return paper.document()


def test_a_step_that_moves_with_its_hypotheses_gets_the_result_of_a_fresh_check(tmp_path):
    path, memory = tmp_path / "paper.tex", LastingMemory()
    path.write_text(PAPER % "%")
    before, count = checked(read_document(path), memory)
    assert count == 1
    path.write_text("\n" * 2 + PAPER % ("%\n" * 9 + "%"))
    after, count = checked(read_document(path), memory)
    (old,), (new,), (fresh,) = before.results, after.results, check_document(read_document(path)).results
    assert count == 0 and new.verdict == "proved"
    assert new.uses != old.uses and new.step.place.line == old.step.place.line + 11
    assert new == fresh


def test_a_reason_that_names_a_line_follows_it(tmp_path):
    path, memory, reasons = tmp_path / "paper.tex", LastingMemory(), []
    text = r"\begin{theorem} Let $u^2 = x^2 + v^2$. Then, as a function of $x$, \[ u x \propto x \] \end{theorem}"
    for lead in ("", "\n\n"):
        path.write_text(lead + text)
        reasons += (result.reason for result in checked(read_document(path), memory)[0].results)
    assert [reason.partition(",")[0] for reason in reasons] == ["by line 1", "by line 3"]


def test_whatever_could_change_a_result_is_checked_again():
    memory = LastingMemory()
    assert checked(stating(x**2 > x, a1=x > 1), memory)[0].results[0].verdict == "proved"
    report, count = checked(stating(x**2 > x, a1=x > 0), memory)
    assert (report.results[0].verdict, count) == ("refuted", 1)

    h, e = Network("h -> e").events("h e")
    networks = [Network("h; e", regular=True), Network("h -> e", regular=True), Network("h; e")]
    verdicts = [checked(stating(P(e | h) >= P(e), net), memory)[0].results[0].verdict for net in networks]
    assert verdicts == ["proved", "refuted", "conditional"]


def test_it_forgets_what_has_long_been_gone_and_keeps_what_is_in_use():
    memory, counts = LastingMemory(), []
    for number in range(2 * PASSES_KEPT):
        paper = Paper()
        paper.theorem("Same").states(x**2 >= 0)
        paper.theorem("Edited").states(y + number + 1 > y)
        counts.append(checked(paper.document(), memory)[1])
    assert counts == [2] + [1] * (2 * PASSES_KEPT - 1)
    assert len(memory) == PASSES_KEPT + 1
