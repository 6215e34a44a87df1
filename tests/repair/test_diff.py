from pathlib import Path

import pytest

from symvet.write.diff import difference

PAPER = r"""Voilà.
\begin{align}
(a-b)^2 &= a^2 SIGN 2ab + b^2 \\ % note
&= b(b-2a) + a^2
\end{align}
\[ x + 1 RELATION x \]"""


@pytest.mark.parametrize("tool", ["git", "patch"])
@pytest.mark.parametrize(
    ("mark", "newline", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", "\r\n"), ("\ufeff", "\n", ""), ("", "\r", "")]
)
def test_every_other_byte_is_kept(repaired, applied, tool, mark, newline, end):
    def saved(sign, relation):
        text = PAPER.replace("SIGN", sign).replace("RELATION", relation)
        return mark + text.replace("\n", newline) + end

    report = repaired(saved("+", "<"))
    assert difference([report]).patch
    assert Path("paper.tex").read_bytes() == saved("+", "<").encode()
    assert applied(report, tool=tool) == {"proved"}
    assert Path("paper.tex").read_bytes() == saved("-", ">").encode()


@pytest.mark.parametrize("tool", ["git", "patch"])
@pytest.mark.parametrize("name", ["paper.tex", "my paper é.tex", 'a "b".tex'])
def test_inputs_and_odd_names(repaired, applied, tool, name):
    Path("parts").mkdir()
    Path("parts/proof.tex").write_text("\\[ (x+1)^2 = x^2 + 3x + 1 \\]\n")
    report = repaired("\\[ y^2 + 1 < 0 \\]\n\\input{parts/proof}\n", name)
    assert applied(report, name, tool) == {"proved"}
    assert Path("parts/proof.tex").read_text() == "\\[ (x+1)^2 = x^2 + 2x + 1 \\]\n"


def test_markdown_and_a_file_that_is_named_twice(repaired):
    report = repaired("Text\n\n$$x (x+1) = x^2 - x$$\n", "a.md")
    expected = "--- a/a.md\n+++ b/a.md\n@@ -1,3 +1,3 @@\n Text\n \n-$$x (x+1) = x^2 - x$$\n+$$x (x+1) = x^2 + x$$\n"
    assert difference([report]).patch == difference([report, report]).patch == expected


def test_what_is_not_in_the_patch_is_told(repaired):
    report = repaired("% symvet: claim (a+1)^2 = a^2+3*a+1\n\\[ (x+y)^2 = x^2+y^2 \\]\n")
    found = difference([report])
    assert found.patch == ""
    assert found.omissions == (
        "paper.tex:1: not in the patch, since the source cannot be edited exactly there; "
        "it should read (a + 1)^2 = a^2 + 2*a + 1",
        f"paper.tex:2: no repair was found for {report.results[1].step.id}",
    )


def test_a_file_that_has_changed_is_not_patched(repaired):
    report = repaired("\\[ y^2 + 1 < 0 \\]\n")
    Path("paper.tex").write_text("A new first line.\n\\[ y^2 + 1 < 0 \\]\n")
    found = difference([report])
    assert found.patch == ""
    assert "has changed since it was read" in found.omissions[0]


def test_a_byte_that_is_not_utf8_is_kept(repaired, applied):
    text = "% caf\udce9\n" + PAPER.replace("RELATION", ">").replace("note", "\udcf1ote")
    assert applied(repaired(text.replace("SIGN", "+"))) == {"proved"}
    assert Path("paper.tex").read_bytes() == text.replace("SIGN", "-").encode("utf-8", "surrogateescape")
