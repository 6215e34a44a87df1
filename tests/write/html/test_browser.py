"""The report in Chromium."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.slow

OPEN_ALL = "document.querySelectorAll('details').forEach(step => step.open = true)"
DEAD_LINKS = "[...document.links].map(link => link.hash.slice(1)).filter(id => !document.getElementById(id))"
CLIPPED = """[...document.querySelectorAll('math')].filter(math => {
    for (let box = math.parentElement; box; box = box.parentElement)
        if (getComputedStyle(box).overflowX == 'auto') return false;
    return math.getBoundingClientRect().right > innerWidth;
}).length"""


@pytest.mark.parametrize("name", ["faulty", "long", "manuscript"])
def test_nothing_runs_off_a_small_screen(opened, name):
    page = opened(name, 380)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.evaluate(CLIPPED) == 0
    assert page.evaluate(DEAD_LINKS) == []


def test_a_long_sum_is_broken_to_fit_and_a_wide_fraction_scrolls_in_its_box(opened):
    page = opened("long", 380)
    total, quotient = page.locator("section.theorem").last.locator("summary .math").all()
    assert total.evaluate("box => box.scrollWidth <= box.clientWidth") and total.bounding_box()["height"] > 150
    assert quotient.locator(".wide").first.evaluate("box => { box.scrollLeft = 50; return box.scrollLeft }") == 50


def test_formulas_are_typeset_in_the_font_that_the_file_carries(opened):
    page = opened("manuscript")
    assert page.evaluate("[...document.fonts].map(font => [font.family, font.status])") == [["Symvet Math", "loaded"]]
    top, bottom = (part.bounding_box() for part in page.locator("summary mfrac").first.locator("> *").all())
    assert top["y"] + top["height"] <= bottom["y"]


def test_a_step_opens_to_its_factor_table_by_mouse_and_by_keyboard(opened):
    page = opened("long")
    step = page.locator("details.step").first
    assert step.locator(".margin").inner_text() == "proved" and not step.locator(".factors").is_visible()
    step.locator("summary").click()
    assert "positive\tby (4)" in step.locator(".factors").inner_text()
    page.keyboard.press("Enter")
    assert not step.locator(".factors").is_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert page.locator("details.step").nth(1).locator(".about").is_visible()


def test_a_false_line_shows_its_counterexample_and_its_repair_at_once(opened):
    page = opened("manuscript")
    assert page.locator(".step .margin").all_inner_texts() == ["proved", "refuted", "refuted", "unread"]
    page.locator("#findings a").first.click()
    step = page.locator(".step:target")
    assert step.locator(".point").is_visible() and "a&b<i>.tex:7" in step.inner_text()
    marks = [step.locator(f"[data-mark={name}]") for name in ("wrong", "right")]
    assert [mark.all_text_contents() for mark in marks] == [["h"], ["h¯"]]
    assert len({mark.evaluate("mark => getComputedStyle(mark).backgroundColor") for mark in marks}) == 2
    assert "3 displays: 1 checked, 0 assumed, 1 skipped, 1 unread" in page.inner_text("#summary")
    assert "a <i>picture</i>" in page.inner_text("#unchecked")
    assert "<script>x</script>" in page.locator(".step").last.inner_text()


def test_users_text_stays_text(opened, faulty):
    page = opened("faulty")
    title = faulty[0].document.title.replace("\x1b", r"\x1b")
    assert page.inner_text("h1") == title and page.title().startswith(title)
    assert page.locator("h2").all_inner_texts().count(title) == 1
    assert page.locator("script, h1 *, h2 *").count() == 0


def test_the_network_the_plots_and_what_rests_on_what(opened):
    page = opened("long")
    network = page.locator(".network svg")
    assert (network.locator("math").count(), network.locator("polygon").count()) == (4, 4)
    plot = page.locator(".plots img")
    assert plot.evaluate("image => image.naturalWidth") == 640 and page.title().startswith("A long paper")
    assert plot.get_attribute("alt") == page.inner_text("figcaption") == 'Where it "holds" <b>'
    rows = {row.locator("b").inner_text(): row.locator("td").last for row in page.locator("#reliance tbody tr").all()}
    assert rows["(4)"].inner_text().strip() == "Theorem 1"
    assert rows["[idle]"].inner_text().strip() == "Stated, and not used, in Theorem 1"


def test_on_paper_every_step_is_open(opened, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    opened("long").pdf(path=tmp_path / "report.pdf")
    text = subprocess.run(
        ["pdftotext", tmp_path / "report.pdf", "-"], capture_output=True, text=True, check=True
    ).stdout
    assert (
        text.count("checked by the kernel") == 6 and "Factors of" in text and "COUNTEREXAMPLE" in text.replace(" ", "")
    )
