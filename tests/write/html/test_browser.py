"""The report in Chromium and in Firefox."""

import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.slow

PHONE, DESK = 390, 1280
DEAD_LINKS = "[...document.links].map(link => link.hash.slice(1)).filter(id => !document.getElementById(id))"
CLIPPED = """[...document.querySelectorAll('math')].filter(math => {
    for (let box = math.parentElement; box; box = box.parentElement)
        if (getComputedStyle(box).overflowX == 'auto') return false;
    return math.getBoundingClientRect().right > innerWidth;
}).length"""
LOOK = "[getComputedStyle(it).color, getComputedStyle(it, '::before').content]"


def beside(note):
    return f".line:has(> {note})"


def open_all(page):
    page.each("details", "it.open = true")


@pytest.mark.parametrize("width", [PHONE, DESK])
def test_landes_opens_with_what_is_false_one_click_or_tab_from_the_first(opened, width):
    page = opened("landes2020", width)
    assert page.texts(".headline") == ["7 lines are false, and Proposition 3 falls."] and page.shows(".headline")
    assert "refuted" not in page.texts("#summary")[0]
    page.press("Tab")
    page.press("Enter")
    assert page.shows("#finding-1") and page.shows(beside("#finding-1") + " [data-mark]")
    page.click("nav a")
    page.click(".headline a")
    assert page.shows("#finding-1")


def test_only_the_false_theorem_has_a_red_cross_and_misprints_are_in_the_summary(opened):
    page = opened("landes2020")
    crossed = page.each(".results tbody tr", "it.querySelector('.bad') && it.cells[0].innerText")
    assert list(filter(None, crossed)) == ["Proposition 3"]
    assert page.texts(".standing:has(.bad) b") == ["Proposition 3"]
    false, true = page.one(".results .bad", LOOK), page.one(".results .warn", LOOK)
    assert "✗" in false[1] and "✗" not in true[1] and false[0] != true[0]
    assert "7 misprints" in page.texts("#summary")[0] and len(page.texts("#misprints li")) == 7
    page.click("#misprints a")
    assert page.shows(".note:target") and page.texts(".note:target")[0].startswith("Misprint. The fourth line")


@pytest.mark.parametrize("width", [PHONE, 800, DESK])
def test_each_finding_leads_to_the_next_and_the_bar_to_any(opened, width):
    page = opened("squares.tex", width)
    page.click(".headline a")
    for number in (2, 3, 4, 1):
        page.press("Tab")
        page.press("Enter")
        assert page.shows(f"#finding-{number}:target")
    assert page.shows("nav a")
    page.click("nav a[href='#finding-4']")
    page.click("#finding-4 .previous")
    assert page.shows("#finding-3:target")
    page.click("nav a[href='#contents']")
    page.click(".sections li:last-child a")
    assert page.shows(".line:has(> :target) h2") and page.texts(".line:has(> :target) h2") == ["2 Differences"]


def test_a_note_is_level_with_its_line_or_on_a_phone_just_below(opened):
    page = opened("squares.tex")
    for note in ("#finding-1", "#finding-2", "#finding-4"):
        line, own = page.box(beside(note) + " > .written"), page.box(note)
        assert own["left"] >= line["right"] and own["right"] <= DESK and abs(own["top"] - line["top"]) < 60
    page = opened("squares.tex", PHONE)
    assert 0 <= page.box("#finding-1")["top"] - page.box(beside("#finding-1") + " > .written")["bottom"] < 20


def test_two_findings_on_one_source_line_are_told_apart(opened):
    page = opened("squares.tex")
    first, second = page.texts(".findings .place")[1:3]
    assert re.fullmatch(r"squares.tex:26:\d+", first) and second.startswith("squares.tex:26:") and first != second
    flags = page.each(".flag", "[it.querySelector('.pin').innerText, it.querySelector('[data-mark]').textContent]")
    assert flags == [["2", "+"], ["3", "1"]]
    page.click(".flag .pin[href='#finding-3']")
    assert page.shows("#finding-3:target")


def test_every_row_of_an_align_keeps_its_tag(opened):
    page = opened("squares.tex")
    assert page.texts(".proof .number") == ["(A1)", "(A2)", "(A3)", "(A4)"]
    assert len(set(page.each(".proof .row > .math", "Math.round(it.getBoundingClientRect().left)"))) == 1
    page.click("#paper p a[href^='#label-last']")
    assert page.texts(".line:has(> :target) .number") == ["(A4)"]


def test_the_correct_line_after_a_false_one_is_not_accused(opened):
    page = opened("squares.tex")
    assert page.texts(".proof .mark") == ["proved", "proved", "refuted", "not at fault"]
    page.click(".proof .line:last-child summary")
    assert "fails because of finding 1" in page.texts(".proof .line:last-child .body")[0]


@pytest.mark.parametrize(
    ("name", "note", "start"), [("defined.tex", "#finding-1", "d"), ("landes2020", "#finding-6", "α0,1")]
)
def test_a_faulty_definition_has_the_mark(opened, name, note, start):
    page = opened(name)
    assert page.texts(beside(note) + " .mark") == ["faulty"]
    assert page.one(beside(note) + " .row", "it.textContent").startswith(start)
    assert page.texts(f"{beside(note)} ~ .display .mark:has(.verdict)")[0] == "not at fault"


def test_a_chain_that_resumes_names_or_repeats_its_last_line(opened):
    page = opened("resumed.tex")
    assert "the line before" not in page.texts("#finding-1")[0] and "line 4 is" in page.texts("#finding-1")[0].lower()
    assert page.texts(beside("#finding-1") + " .whence") == ["goes on from line 4"]
    page.click(".whence a")
    assert page.one(".line:has(> :target) .row", "it.textContent").startswith("(x+2)2")
    page = opened("landes2020")
    repeated = page.one(f"{beside('#finding-6')} ~ .repeated .math", "it.textContent")
    page.click(f"{beside('#finding-6')} ~ .repeated .whence a")
    assert page.one(".line:has(> :target) .row", "it.textContent").count(repeated[-30:]) == 1


def test_a_page_that_is_mostly_unread_is_typeset_and_has_a_next_step(opened):
    page = opened("unread.md")
    assert page.texts(".mark") == ["unread"] * 8 and page.texts(".headline") == ["None of 8 steps could be verified."]
    assert page.each("#paper .row", "it.querySelectorAll('mfrac').length") == [1] * 8
    assert "\\" not in page.texts("#paper")[0] and not page.each("#paper .note, #paper [open]", "1")
    cause, advice = page.texts("#next li")
    assert cause.startswith("unread 8 steps: lines 3, 5") and "symvet check unread.md --show-reading" in advice
    assert page.shows("#next li")


def test_a_factor_table_links_its_assumptions_and_explains_its_words(opened):
    page = opened("landes2020")
    open_all(page)
    page.click("[id^=theorem-1-] .factors a")
    assert page.shows("li:target") and page.texts("li:target b") == ["(4)"]
    keys = " ".join(page.texts("[id^=theorem-1-] .factors + .key"))
    assert "Kept: the assumptions do not fix" in keys and "Constant: the number" in keys
    page.click("a[href^='#rule-termwise-bounds']")
    assert page.shows(":target") and "A sum has the sign that all its terms share" in page.texts(":target")[0]


def test_on_a_phone_a_step_shows_that_it_opens(opened):
    page = opened("long", PHONE)
    style = "getComputedStyle(it, '::after')"
    assert set(page.each("summary .mark", f"{style}.display != 'none' && parseFloat({style}.width) > 4")) == {True}
    assert min(page.box("summary .mark")[side] for side in ("width", "height")) >= 24
    page.click(".step .mark")
    assert "positive by (4)" in page.texts(".step[open] .factors")[0]
    page.press("Enter")
    assert not page.each(".step[open]", "1")


def test_on_a_phone_a_long_sum_is_broken_and_a_wide_fraction_shows_that_it_scrolls(opened):
    page = opened("long", PHONE)
    assert page.box("section.theorem:last-of-type .row")["height"] > 150
    wide = "section.theorem:last-of-type .line:last-child .row .wide"
    assert page.one(wide, "(it.scrollLeft = 50, Math.round(it.scrollLeft))") == 50
    page.one(wide, "(it.scrollLeft = 0, it.scrollIntoView({block: 'center'}))")
    box = page.box(wide)
    start, end = (page.brightness(at, box["top"] + 3) for at in (box["left"] + 3, box["right"] - 3))
    assert start > 0.95 and end < 0.85


def test_on_a_phone_a_changed_index_can_be_read(opened):
    page = opened("squares.tex", PHONE)
    sizes = page.each("#finding-3 msubsup [data-mark]", "[it.textContent, parseFloat(getComputedStyle(it).fontSize)]")
    assert [text for text, _ in sizes] == ["1", "2"] and min(size for _, size in sizes) >= 15


def test_a_repair_is_selected_by_one_click_or_reached_by_the_keyboard(opened):
    page = opened("squares.tex")
    page.click("#finding-1 .copy pre")
    assert page.value("getSelection().toString()") == "x^2 + x + x + 1"
    page.click("nav a[href='#finding-1']")
    page.press("Tab")
    page.press("Tab")
    assert page.value("document.activeElement.value") == "x^2 + x + x + 1"


@pytest.mark.parametrize("name", ["faulty", "long", "manuscript", "squares.tex", "notes.md", "landes2020"])
def test_nothing_runs_off_a_small_screen(opened, name):
    page = opened(name, PHONE)
    open_all(page)
    assert page.value("document.documentElement.scrollWidth") <= PHONE
    assert page.value(CLIPPED) == 0
    assert page.value(DEAD_LINKS) == []


def test_formulas_are_typeset_in_the_font_that_the_file_carries(opened):
    page = opened("manuscript")
    fonts = page.value("[...document.fonts].map(font => [font.family.replaceAll('\"', ''), font.status])")
    assert fonts == [["Symvet Math", "loaded"]]
    assert page.box("summary mfrac > :first-child")["bottom"] <= page.box("summary mfrac > :last-child")["top"]


def test_a_short_formula_in_a_sentence_is_never_broken(opened):
    page = opened("landes2020", PHONE)
    assert set(page.each("#paper p > math", "it.getClientRects().length")) <= {0, 1}


def test_users_text_stays_text(opened, faulty):
    page = opened("faulty")
    title = faulty[0].document.title.replace("\x1b", r"\x1b")
    assert page.texts("h1") == [title] and page.value("document.title").startswith(title)
    assert page.texts("h3").count(title) == 1
    assert not page.each("script, h1 *, h3 *", "1")
    page = opened("manuscript")
    assert "<script>x</script>" in page.one(".step:has(.open)", "it.textContent") and not page.each("script", "1")
    assert "a <i>picture</i>" in page.texts("#unchecked")[0] and "a&b<i>.tex:7" in page.texts("#finding-1")[0]


def test_the_network_the_plots_and_what_rests_on_what(opened):
    page = opened("long")
    assert len(page.each(".network polygon", "1")) == 4
    assert page.one(".plots img", "it.naturalWidth") == 640 and page.value("document.title").startswith("A long paper")
    assert page.each(".plots img", "it.alt") == page.texts("figcaption") == ['Where it "holds" <b>']
    rows = dict(zip(page.texts("#reliance td b"), page.texts("#reliance td:last-child"), strict=True))
    assert (rows["(4)"], rows["[idle]"]) == ("Theorem 1", "Stated, and not used, in Theorem 1")


def test_in_dark_mode_the_page_is_dark_and_its_formulas_light(opened):
    page = opened("squares.tex")
    assert page.brightness(5, 300) > 0.95
    page.darken()
    assert page.brightness(5, 300) < 0.15
    assert min(map(int, re.findall(r"\d+", page.one("#paper math", "getComputedStyle(it).color")))) > 200


def test_in_print_the_paper_has_its_notes_and_no_buttons(opened, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    (tmp_path / "report.pdf").write_bytes(opened("squares.tex").pdf())
    done = subprocess.run(["pdftotext", tmp_path / "report.pdf", "-"], capture_output=True, text=True, check=True)
    text = " ".join(done.stdout.split())
    assert all(words in text for words in ("4 lines are false", "(A4)", "x^2 + x + x + 1", "not at fault"))
    assert text.count("Where it fails") == 4 and "Previous" not in text
