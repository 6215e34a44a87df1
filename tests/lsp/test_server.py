"""The server as an editor meets it, through pytest-lsp."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKET = r"""With a tax $t$ on sellers, demand and supply are
\begin{align}
  q &= a - b p \\
  q &= c + d (p - t)
\end{align}
so the market clears at the price
\begin{equation}
  p = \frac{a - c + d t}{b + d}
\end{equation}
and the quantity sold is
\begin{align}
  q &= a - b \, \frac{a - c + d t}{b + d} \\
    &= \frac{a d + b c + b d t}{b + d}.
\end{align}
"""
MENDED = MARKET.replace("b c + b d t", "b c - b d t")
SLIP = "Expanding, \\[ (x+1)^2 = x^2 - 2x + 1 \\]\n"
MAIN = "\\documentclass{article}\n\\newcommand{\\sq}[1]{#1^2}\n\\begin{document}\n\\input{parts/one}\n\\end{document}\n"
PART = "Expanding, \\[ \\sq{(x+1)} = \\sq{x} - 2x + 1 \\]\n"
GAP = "We know that \\[ u = v + w \\] Hence\n  \\[ u^2 = (v + w)^2 = 7 k \\]\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
async def test_a_slip_in_an_unsaved_buffer_is_marked_and_mended(editor, ending):
    assert await editor.type("my thèse.tex", MARKET.replace("\n", ending)) == [("Error", "+ b d t")]
    (found,) = editor.diagnostics("my thèse.tex")
    assert (found.code, found.source) == ("refuted", "symvet")
    assert "the step holds if b d t is subtracted, not added" in found.message
    fix = (await editor.fixes("my thèse.tex", "    &= "))[0]
    assert (fix.is_preferred, list(fix.diagnostics)) == (True, [found])
    await editor.apply(fix)
    assert (editor.marked("my thèse.tex"), *editor.texts.values()) == ([], MENDED.replace("\n", ending))
    assert [path.name for path in editor.folder.iterdir()] == [".git"]


async def test_columns_are_in_utf_16_and_only_line_ends_end_lines(editor):
    text = "A form feed \f and a separator \u2028.\n😀𝔸é " + SLIP
    assert await editor.type("a.tex", text) == [("Error", "- 2x")]
    await editor.apply((await editor.fixes("a.tex", "- 2x"))[0])
    assert [*editor.texts.values()] == [text.replace("- 2x", "+ 2x")]


@pytest.mark.parametrize(
    ("macro", "wrong", "right"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{x} + 3x + 1", r"\sq{x} + 2x + 1"),
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq x + 3x + 1", r"\sq x + 2x + 1"),
        (r"\newcommand{\new}[1]{\textcolor{red}{#1}}", r"x^2 + \new{3x} + 1", r"x^2 + \new{2x} + 1"),
    ],
)
async def test_a_repair_keeps_the_macros_of_its_line(editor, macro, wrong, right):
    ((_, under),) = await editor.type("a.tex", f"{macro}\nExpanding, \\[ (x+1)^2 = {wrong} \\]\n")
    assert "3" in under and "sq" not in under
    await editor.apply((await editor.fixes("a.tex", "Expanding"))[0])
    assert [*editor.texts.values()] == [f"{macro}\nExpanding, \\[ (x+1)^2 = {right} \\]\n"]


async def test_no_repair_cuts_through_the_argument_of_a_macro(editor):
    text = "\\newcommand{\\new}[1]{#1}\nExpanding, \\[ (x+1)^2 = \\new{x^2} + 3x + 1 \\]\n"
    assert [level for level, _ in await editor.type("a.tex", text)] == ["Error"]
    for fix in await editor.fixes("a.tex", "Expanding"):
        await editor.apply(fix)
        assert editor.summary == "1 proved"


@pytest.mark.parametrize(("name", "comment"), [("a.tex", "% symvet: {}"), ("a.md", "<!-- symvet: {} -->")])
async def test_a_gap_is_a_hint_that_a_directive_closes(editor, name, comment):
    text = GAP if name == "a.tex" else GAP.replace("\\[", "$$").replace("\\]", "$$")
    assert await editor.type(name, text) == [("Hint", "= 7 k")]
    await editor.apply((await editor.fixes(name, "= 7 k"))[-1])
    assert editor.marked(name) == []
    assert f"\n  {comment.format('given next relation 2')}\n  " in editor.text(editor.uri(name))


@pytest.mark.parametrize("has_model", [False, True])
async def test_what_a_step_rests_on_is_accepted_in_the_paper_or_in_its_model(editor, has_model):
    editor.save({"a.symvet": "# mine"} if has_model else {})
    await editor.type("a.tex", MENDED)
    assert editor.summary == "3 conditional, 2 taken as given"
    for piece in ("  p = ", "  q &= a - b \\,", "b c - "):
        for fix in await editor.fixes("a.tex", piece):
            await editor.apply(fix)
    assert editor.summary == "3 proved, 2 assumed"
    assert (editor.text(editor.uri("a.tex")) == MENDED) == has_model


async def test_a_directive_that_names_its_line_goes_at_the_end(editor):
    text = "\\documentclass{article}\n\\begin{document}\n\\[ u = v\n + w \\] and \\[ k = 2 m \\]\n\\end{document}\n"
    await editor.type("a.tex", text)
    await editor.apply((await editor.fixes("a.tex", "k = 2 m"))[-1])
    assert editor.summary == "1 assumed, 1 taken as given"
    assert editor.text(editor.uri("a.tex")).endswith("% symvet: given line 4 formula 2\n\\end{document}\n")


@pytest.mark.parametrize(("name", "comment"), [("a.tex", "% symvet: {}\n"), ("a.md", "<!-- symvet:\n{} -->\n")])
async def test_directives_that_name_lines_follow_them_past_a_new_comment(editor, name, comment):
    text = "$$ s = t $$\n$$ u = v + w $$\n$$ k = 2 m $$\n\n"
    named = ['assume "line 2" line {}', "assume m > 2 on lines 1, {}-{}, " + name + ":{}"]
    await editor.type(name, text + "".join(comment.format(said.format(3, 3, 3)) for said in named))
    await editor.apply((await editor.fixes(name, "u = v"))[-1])
    assert editor.text(editor.uri(name)).endswith("".join(comment.format(said.format(4, 4, 4)) for said in named))


async def test_a_directive_for_a_file_that_is_input_twice_names_one_of_its_copies(editor):
    editor.save({"one.tex": "\\[ \\y = v + w \\]\n"})
    await editor.type("a.tex", "\\def\\y{u} \\input{one}\n\\def\\y{k} \\input{one}\n")
    await editor.type("one.tex")
    await editor.apply((await editor.fixes("one.tex", "= v"))[-1])
    assert editor.text(editor.uri("a.tex")).endswith("% symvet: given line one.tex:1 formula 2\n")
    assert editor.marked("a.tex") == editor.marked("one.tex") == []


async def test_a_slip_is_offered_no_directive_that_would_silence_it(editor):
    await editor.type("a.tex", SLIP)
    assert editor.diagnostics("a.tex")[0].message.startswith("this step is false: it is one sign away")
    assert [fix.title for fix in await editor.fixes("a.tex", "x^2")] == ["Change line 1 to x^2 + 2x + 1"]


async def test_hover_tells_the_reading_and_the_reason(editor):
    await editor.type("a.tex", "Let $z := 2y$ and suppose $y > 1$. Then \\[ z^2 > 4 \\] as we see.\n" + MENDED)
    told = await editor.told("a.tex", "> 4")
    assert told.startswith("```text\nText, step 1: proved (checked by the kernel)\nread as  z^2 > 4\nuses [line 1]")
    assert "positive  y - 1, y + 1" in told
    assert "read as  z := 2*y" in await editor.told("a.tex", "2y")
    assert "a premise\nread as  y > 1" in await editor.told("a.tex", "y > 1")
    assert "it rests on lines 4 and 5" in await editor.told("a.tex", "p = \\frac")
    assert await editor.told("a.tex", "we see") is None


async def test_a_part_is_checked_with_its_main_file_and_its_unsaved_macros(editor):
    editor.save({"main.tex": MAIN, "other.tex": "\\documentclass{article}", "parts/one.tex": PART})
    assert await editor.type("parts/one.tex") == [("Error", "- 2x")]
    await editor.type("main.tex", MAIN.replace("\\input{parts/one}", ""))
    assert ("Error", "- 2x") not in editor.marked("parts/one.tex")
    await editor.type("main.tex", MAIN)
    assert editor.marked("parts/one.tex") == [("Error", "- 2x")]


async def test_a_part_joins_a_main_file_that_was_never_saved(editor):
    await editor.type("parts/one.tex", PART)
    assert (await editor.type("main.tex", MAIN), editor.marked("parts/one.tex")) == ([], [("Error", "- 2x")])


async def test_a_paper_is_checked_again_when_a_file_that_it_lacked_is_opened(editor):
    assert ("Warning", "\\input{sums}") in await editor.type("a.tex", "\\input{sums}\n" + PART)
    await editor.type("sums.tex", "\\newcommand{\\sq}[1]{#1^2}")
    assert editor.marked("a.tex") == [("Error", "- 2x")]


async def test_a_comment_that_names_the_main_file_counts_before_it_is_saved(editor):
    main = MAIN.replace("parts/one", "one")
    editor.save({"a.tex": main, "b.tex": main.replace("#1^2", "#1^2 - 4 #1"), "one.tex": PART})
    await editor.type("one.tex")
    assert "read as  (x + 1)^2 = x^2 - 2*x + 1" in await editor.told("one.tex", "- 2x")
    await editor.type("one.tex", "% !TEX root = b.tex\n" + PART)
    assert "x^2 - 4*x - 2*x + 1" in await editor.told("one.tex", "- 2x")


async def test_hover_gives_each_verdict_of_a_line_that_is_input_twice(editor):
    theorem = "\\begin{theorem} Let $x %s 0$. Then \\input{line} \\end{theorem}\n"
    editor.save({"line.tex": "\\[ |x| = x \\]"})
    await editor.type("a.tex", theorem % ">" + theorem % "<")
    await editor.type("line.tex")
    told = await editor.told("line.tex", "= x")
    assert "Theorem 1, statement: proved" in told and "Theorem 2, statement: refuted" in told


async def test_papers_that_differ_about_a_shared_part_are_named_and_its_repair_is_not_preferred(editor):
    main = "\\newcommand{\\op}{%s}\\input{one}"
    editor.save({"one.tex": "Expanding, \\[ (x \\op 1)^2 = x^2 - 2x + 1 \\]"})
    for name, text in [("b.tex", main % "+"), ("a.tex", main % "-"), ("one.tex", None)]:
        await editor.type(name, text)
    told = await editor.told("one.tex", "- 2x")
    assert "in a.tex\nText, step 1: proved" in told and "in b.tex\nText, step 1: refuted" in told
    assert {fix.is_preferred for fix in await editor.fixes("one.tex", "- 2x")} == {False}


async def test_the_repair_of_a_long_line_is_named_by_its_change(editor):
    terms = " + ".join(f"{k} y^{k}" for k in range(2, 10))
    await editor.type("a.tex", f"Expanding, \\[ {terms} + (x+1)^2 = {terms} + x^2 - 2x + 1 \\]")
    assert "2x is added, not subtracted" in (await editor.fixes("a.tex", "Expanding"))[0].title


async def test_a_part_that_is_not_open_is_marked_followed_on_disk_and_cleared(editor):
    editor.save({"main.tex": MAIN, "parts/one.tex": PART})
    assert (await editor.type("main.tex"), editor.marked("parts/one.tex")) == ([], [("Error", "- 2x")])
    editor.save({"parts/one.tex": PART.replace("- 2x + 1", "+ 2x - 1")})
    event = types.DidChangeWatchedFilesParams(
        [types.FileEvent(editor.uri("parts/one.tex"), types.FileChangeType.Changed)]
    )
    await editor.checked(lambda: editor.client.workspace_did_change_watched_files(event))
    assert editor.marked("parts/one.tex") == [("Error", "- 1")]
    editor.close(editor.uri("main.tex"))
    await editor.until(lambda: not editor.diagnostics("parts/one.tex"))


async def test_a_broken_place_is_a_warning_and_a_bad_directive_an_error(editor):
    assert await editor.type("a.tex", "\\input{absent}\n" + SLIP) == [("Error", "- 2x"), ("Warning", "\\input{absent}")]
    assert await editor.type("a.tex", SLIP + "% symvet: frobnicate x\n") == [("Error", "frobnicate x")]
    assert await editor.type("a.tex", "a\0b") == [("Error", "")]
    assert await editor.type("a.tex", SLIP) == [("Error", "- 2x")]
    assert await editor.type("a.tex", "") == []


async def test_a_buffer_with_no_name_is_checked(editor):
    assert await editor.type("untitled:Untitled-1", SLIP) == [("Error", "- 2x")]


async def test_of_many_quick_changes_the_last_is_what_is_shown_and_mended(editor):
    await editor.type("a.tex", SLIP)
    for count in range(30):
        editor.write("a.tex", "\n" * count + SLIP)
    await editor.until(lambda: [found.range.start.line for found in editor.diagnostics("a.tex")] == [29])
    await editor.apply((await editor.fixes("a.tex", "x^2"))[0])
    assert editor.summary == "1 proved"


async def test_no_python_file_is_run(editor):
    script = f"open({str(editor.folder / 'ran')!r}, 'w')\nfrom symvet import *\npaper = Paper('T')\n"
    editor.save({"proof.py": script})
    editor.write("proof.py")
    await editor.type("a.tex", "% !TEX root = proof.py\n\\input{proof.py}\n" + SLIP)
    assert ("Error", "- 2x") in editor.marked("a.tex")
    assert (editor.diagnostics("proof.py"), (editor.folder / "ran").exists()) == ([], False)
