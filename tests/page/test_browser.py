"""The built page in Chromium and Firefox. Each browser loads it once, and again only to test a reload."""

import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import AMPLE
from tests.page.visit import BROWSERS, BUILT, Visit, obstacle, readme_example, served

pytestmark = pytest.mark.slow

SLIP = "Expanding,\n\\[ (a + b)^2 = a^2 - 2ab + b^2. \\]\n"
MAIN = "\\documentclass{article}\n\\begin{document}\n\\input{parts/proof}\n\\end{document}\n"
HOSTILE = "<img src=x onerror=alert(1)>"
# The search for this stays in one call of a solver for minutes, whatever its deadline.
STUCK = "% symvet: claim next\n\\[ x^{5040} + y^{5040} + 1 \\ge 3 x^{1680} y^{1680} \\]\n"
# Notes when the worker that is next asked begins a search, and when it is ended.
WATCH = """void (Worker.prototype.postMessage = (send => function (message) {
  Worker.prototype.postMessage = send;
  const { dataset } = document.body, end = this.terminate;
  delete dataset.ended, delete dataset.searching;
  this.terminate = () => (dataset.ended = 1, end.call(this));
  this.addEventListener("message", ({data}) => data.job && (dataset.searching = 1));
  send.call(this, message);
})(Worker.prototype.postMessage))"""


@pytest.fixture(scope="module", params=BROWSERS)
def visit(request, tmp_path_factory):
    if reason := obstacle():
        pytest.skip(reason)
    with served(BUILT) as (address, requests), BROWSERS[request.param](tmp_path_factory.mktemp("profile")) as browser:
        found = Visit(browser, address, requests)
        found.load()
        found.set_timeout(AMPLE)
        yield found


@pytest.fixture
def page(visit):
    """Blank. Whatever a test does with it, the page must ask for nothing and must give the browser no complaint."""
    visit.click("#paper-tab")
    visit.blank()
    visit.one("#notice", "it.hidden = true")
    visit.requests.clear()
    visit.known = set(visit.complaints())
    yield visit
    assert visit.requests == []
    assert {words for words in visit.complaints() if not words.startswith("blob:")} <= visit.known


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_readmes_example_is_pasted_found_repaired_and_undone_by_keyboard(page):
    text = readme_example()
    mended = text.replace("b c + b d t", "b c - b d t")
    page.write(text)
    assert page.checked() == "1 line is false."
    assert page.faults() == ["line 13"]
    assert "".join(page.each(".underlined.bad", "it.textContent")) == r"\frac{a d + b c + b d t}{b + d}"
    assert page.each("#faults math [data-mark]", "it.textContent") == ["+", "−"]
    assert page.has("#faults .point math")

    page.tab_to(".apply")
    page.press("Enter")
    assert page.source() == mended != text
    assert page.checked().startswith("No slip was found")
    assert page.has(".undo:focus")
    page.press("Enter")
    assert page.source() == text
    assert page.checked() == "1 line is false."

    page.tab_to(".apply")
    page.press("Enter")
    assert page.download("source", "paper.tex").decode() == mended
    page.tab_to(".cm-content")
    page.press("Control+z")
    assert page.source() == text
    assert not page.has(".undo")


def test_the_downloads_are_written_and_text_stays_text(page):
    page.write(f"\\section{{{HOSTILE}}}\n{SLIP}\\[ x = \\text{{{HOSTILE}}} + \\href{{x}}{{y}} \\]\n")
    page.checked()
    page.each("#steps details", "it.open = true")
    page.wait(".row-of-step .typeset")
    assert HOSTILE in page.texts("#findings")[0]
    assert not page.has("#findings :is(img, [href])")
    report = page.download("report", "report.html").decode()
    assert "&lt;img" in report and "<img src=x" not in report
    assert "False line" in report and "<msup>" in report
    assert "a^2 + 2ab + b^2" in page.download("appendix", "appendix.tex").decode()


def test_a_zip_is_mended_with_every_other_byte_kept_and_its_python_is_not_run(page, tmp_path):
    slips = [SLIP.replace("a ", f"{name} ").replace("a^", f"{name}^").replace("ab", f"{name}b") for name in "uv"]
    mixed = f"\ufeff% 😀\r\n%\t𝔼\n{slips[0]}% last\r".encode()
    latin = b"\xc9t\xe9\xa9 \xe0 Z\xfcrich.\r\n" + slips[1].encode().replace(b"\\]", b"\\] d\xe9j\xe0")
    main = MAIN.replace("\\end", "\\input{résumé}\n\\end").encode()
    files = {"main.tex": main, "parts/proof.tex": mixed, "re\u0301sume\u0301.tex": latin, "figure.png": b"\x89PNG\0"}
    files |= dict.fromkeys(("numpy.py", "sitecustomize.py", "paper.py"), b"raise SystemExit")
    files = {f"top/{name}": content for name, content in files.items()}
    litter = dict.fromkeys(("__MACOSX/top/._main.tex", "top/._main.tex", "top/.DS_Store"), b"\0\5\26\7")
    page.give(zipped(tmp_path / "project.zip", files | litter))
    assert page.checked() == "2 lines are false."
    assert page.faults() == ["parts/proof.tex:4", "résumé.tex:3"]
    assert page.each("#shown option", "it.value") == ["main.tex", "parts/proof.tex", "résumé.tex"]
    assert b"\xc9t\xe9\xa9 \xe0 Z\xfcrich." in page.download("appendix", "appendix.tex")

    page.click("#apply-all")
    mended = {name: content.replace(b"- 2", b"+ 2") for name, content in files.items()}
    assert unzipped(page.download("source", "main-source.zip")) == mended
    page.click(".undo")
    page.click(".undo")
    assert unzipped(page.download("source", "main-source.zip")) == files


def test_typing_changes_no_byte_that_it_did_not_touch(page, tmp_path):
    (tmp_path / "typed.tex").write_bytes("é\r\ntwo\n😀\rfour\n".encode())
    page.give(tmp_path / "typed.tex")
    page.one(".cm-content", "it.focus()")
    page.keys("Control+Home", "a", "Enter", "End", "Delete", "Control+End", "z")
    assert page.download("source", "typed.tex") == "a\r\nétwo\n😀\rfour\nz".encode()


def test_files_of_any_kind_are_there_for_the_paper_to_find(page, tmp_path):
    main = "\\IfFileExists{plot.pdf}{\\def\\sg{+}}{\\def\\sg{-}}\n\\input{rows.tab}\n"
    files = {"main.tex": main, "plot.pdf": b"%PDF\0\xff", "rows.tab": SLIP.replace("- 2", "\\sg 2")}
    page.give(zipped(tmp_path / "kinds.zip", files))
    assert page.checked() == "The one step is proved."


def test_the_other_main_files_are_named_and_each_has_its_own_model(page, tmp_path):
    document = MAIN.replace("\\input{parts/proof}", "\\[ x^3 > 0 \\]")
    files = {"main.tex": document, "main.symvet": "assume x > 0\n", "supplement.tex": document, "README.md": "Ours"}
    page.give(zipped(tmp_path / "two.zip", files))
    assert page.checked() == "The one step is proved."
    assert "Not checked: supplement.tex, which main.tex" in page.texts("#left-out")[0]
    page.one("#main", "(it.value = 'supplement.tex', it.dispatchEvent(new Event('change')))")
    page.checked()
    assert page.one("#model", "it.value") == ""
    assert "proved" not in page.verdicts().values()


def test_a_model_is_written_or_replaced_and_comes_back_with_the_source(page, tmp_path):
    text = b"We have\n\\[ y = x + 1 \\]\nand so\n\\[ y^2 = x^2 + 2x + 1. \\]\n"
    page.give(zipped(tmp_path / "one.zip", {"top/one.tex": text}))
    page.checked()
    page.click("#accept button")
    page.until(lambda: sorted(page.verdicts().values()) == ["assumed", "proved"])
    (tmp_path / "one.symvet").write_bytes(b"# mine\n")
    page.give(tmp_path / "one.symvet")
    assert unzipped(page.download("source", "one-source.zip")) == {"top/one.tex": text, "top/one.symvet": b"# mine\n"}


def test_nothing_of_an_older_text_is_applied_or_outlasts_a_stop(page):
    page.write("Expanding,\n\\[ (c + d)^2 = c^2 + 2cd + d^2. \\]\n" + SLIP.strip())
    page.checked()
    assert page.each(".apply", "it.disabled") == [False]
    # The line is made true on its other side. The same key stops the page, so that no new check can come first.
    page.keys("Home", *["ArrowRight"] * 6)
    seen = "[!!document.querySelector('.stale .glyph.good'), document.querySelector('.apply').disabled].join()"
    stop = f"document.body.dataset.seen = {seen}; document.querySelector('#check').click()"
    page.value(f"void addEventListener('keydown', () => {{ {stop} }}, {{once: true}})")
    page.press("Delete")
    assert page.value("document.body.dataset.seen") == "true,true"
    assert page.texts("#headline") == ["Stopped before any step was checked."]
    assert (page.verdicts(), page.faults(), page.has(".glyph, .underlined")) == ({}, [], False)
    page.keys("-", "Control+Enter")
    assert page.checked() == "All 2 steps are proved."


def test_a_second_repair_can_follow_the_first_at_once(page):
    text = f"% 😀\nExpanding,\n\\[ (c + d)^3 = c^3 + c^2 d + 3 c d^2 + d^3. \\]\n{SLIP}"
    page.write(text)
    assert page.checked() == "2 lines are false."
    page.each("#faults .apply.primary", "it.click()")
    assert page.source().replace(" ", "") == text.replace(" ", "").replace("+c^2d", "+3c^2d").replace("-2", "+2")
    assert page.checked() == "All 2 steps are proved."
    page.click(".undo")
    assert page.source() == text.replace("- 2", "+ 2")


def test_a_dropped_file_is_opened_and_the_edited_text_can_be_brought_back(page):
    page.write("% mine\n")
    file = f"new File([{json.dumps(SLIP)}], 'dropped.tex')"
    transfer = f"(own => (own.items.add({file}), own))(new DataTransfer())"
    event = f"Object.assign(new Event('drop', {{bubbles: true, cancelable: true}}), {{dataTransfer: {transfer}}})"
    page.one(".cm-content", f"it.dispatchEvent({event})")
    page.until(lambda: page.source() == SLIP)
    page.click("#notice button")
    page.until(lambda: page.source() == "% mine\n")


def test_bad_uploads_are_refused_and_nothing_is_lost(page, tmp_path):
    page.write("% mine\n")
    (tmp_path / "large.zip").write_bytes(bytes(50_000_001))
    (tmp_path / "broken.zip").write_bytes(b"PK no zip")
    (tmp_path / "empty.tex").write_text("\n")
    (tmp_path / "paper.py").write_text("raise SystemExit")
    honest = zipped(tmp_path / "honest.zip", {"a.tex": "x" * 1_000_000}).read_bytes()
    (tmp_path / "lying.zip").write_bytes(honest.replace((10**6).to_bytes(4, "little"), (9).to_bytes(4, "little")))
    (tmp_path / "bomb.zip").write_bytes(honest.replace((10**6).to_bytes(4, "little"), (10**9).to_bytes(4, "little")))
    for path, words in {
        tmp_path / "large.zip": "larger than 50 MB",
        tmp_path / "bomb.zip": "more than 200 MB",
        tmp_path / "lying.zip": "cannot be read as a zip",
        tmp_path / "broken.zip": "cannot be read as a zip",
        tmp_path / "empty.tex": "empty.tex is empty",
        tmp_path / "paper.py": "runs no Python",
        zipped(tmp_path / "many.zip", {f"{at}.tex": "" for at in range(2001)}): "more than 2,000 files",
        **{
            zipped(tmp_path / f"{at}.zip", {"a.tex": SLIP, name: ""}): f"leaves its folder: {name}"
            for at, name in enumerate(("../b.tex", "/b.tex", "a\\..\\..\\b.tex", "C:/b.tex"))
        },
    }.items():
        page.give(path)
        assert words in page.texts("#notice")[0]
    assert page.source() == "% mine\n"


def test_a_zip_of_a_corpus_paper_has_the_verdicts_of_the_command_line(page, shared, tmp_path):
    folder = shared / "corpus/papers/axioms"  # a chapter, whose macros are in other files
    (main,) = folder.glob("*.Rmd")
    command = [sys.executable, "-m", "symvet", "check", main.name, "--json", "--no-cache", "--timeout", str(AMPLE)]
    steps = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["steps"]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    page.give(zipped(tmp_path / "paper.zip", files))
    page.checked()

    def word(step):
        return "given" if step["inferred"] else "gap" if step["gap"] else step["verdict"]

    assert len(steps) > 40
    assert page.verdicts() == {step["id"]: word(step) for step in steps if not step["fault"]}
    lines = {int(re.search(r"\d+$", place)[0]) for place in page.faults()}
    assert lines == {step["blamed_line"] or step["line"] for step in steps if step["fault"]}


def test_a_claim_is_proved_refuted_and_explored_by_keyboard(page):
    def answer():
        page.press("Enter")
        page.wait("#answer:not([data-state=working])")
        return page.texts("#answer")[0]

    page.tab_to("#paper-tab", "Shift+Tab")
    page.press("ArrowRight")
    for words in ("checked by the kernel", "refuted", "has the sign of", "needed"):
        page.press("Tab")
        page.tab_to("#claim-examples button")
        assert words in answer()
    page.paste("[name=claim]", "x >")
    assert page.has("#answer.stale")
    assert "something is missing after >" in answer()
    page.click("#claim-examples button")
    page.click("#notice button")
    assert page.one("[name=claim]", "it.value") == "x >"
    page.wait("#answer.stale")


def test_an_overrun_ends_the_worker_and_the_rest_goes_on(page):
    page.set_timeout(5)
    page.value(WATCH)
    page.write("\\[ (p + 1)^2 = p^2 + 2p + 1 \\]\n" + STUCK + SLIP)
    headline = page.checked()
    seen = page.has("[data-ended]"), page.verdicts(), page.has("#late:not([hidden]) + #lacking[hidden]")
    page.blank()
    page.set_timeout(AMPLE)
    assert headline == "1 line is false."
    assert seen == (True, {"Text, step 1": "proved", "Text, step 2": "undecided"}, True)


def test_a_claim_goes_before_a_long_check_whose_faults_are_then_counted_once(page):
    page.write(f"\\section{{A}}\n{SLIP}\\section{{B}}\n{STUCK}")
    page.until(lambda: page.faults() and page.texts("#working") == ["Checking line 6"])
    page.click("#claim-tab")
    page.click("#claim-examples button")
    page.wait("#answer[data-state=done]")
    page.click("#paper-tab")
    page.until(lambda: "so far" in page.texts("#headline")[0] and page.texts("#working") == ["Checking line 6"])
    seen = page.texts("#headline")
    page.click("#check")
    assert seen == ["1 finding so far"]


def test_a_stuck_check_is_stopped_and_all_texts_outlast_a_reload(page):
    page.write("% my first paper\n")
    for example in ("bias", "tax"):
        page.click("#examples summary")
        page.click(f"#examples [name={example}]")
        page.until(lambda: page.texts("#name") == [f"{example}.tex"])  # noqa: B023
    page.checked()
    page.value(WATCH)
    page.write(STUCK)
    page.wait("[data-searching]")
    page.click("#check")
    assert page.texts("#headline")[0].startswith("Stopped")
    assert not page.has(".glyph, .note")
    page.wait("[data-ended]")
    text = "% unpublished\n\\[ (r + 9)^2 = r^2 + 18r + 81 \\]\n"
    page.write(text)
    page.wait("#findings[data-state=done]")

    page.load(390)
    assert page.source() == text
    assert page.checked() == "The one step is proved."
    page.click("#open summary")
    page.wait("#earlier li")
    assert page.value("document.documentElement.scrollWidth") <= 390
    page.click("#earlier button")
    page.until(lambda: page.source() == "% my first paper\n")
    own = {path.name for path in BUILT.iterdir()} | {""}
    asked = [re.fullmatch(r"GET /dist/([\w.]*)(\?[0-9a-f]{12})? HTTP/1.1", line) for line in page.requests]
    assert asked and all(found and found[1] in own for found in asked)
    page.requests.clear()
    page.known.update(page.complaints())


def test_a_second_tab_does_not_write_over_the_first(page):
    if not hasattr(page, "beside"):
        pytest.skip("only Chromium is driven with two tabs")
    page.write("% in the first tab")
    page.checked()
    with page.beside() as browser:
        other = Visit(browser, page.address, [])
        other.open(page.address, 1280)
        other.until(lambda: other.source() == "% in the first tab")
        key = page.value("sessionStorage.draft")
        other.write("% in the second tab")
        page.until(lambda: page.value("sessionStorage.draft") != key)
        page.click("#open summary")
        page.wait("#earlier li")
        assert page.texts("#earlier small")[0] == "% in the second tab"
    page.load()
    assert page.source() == "% in the first tab"
    page.requests.clear()
    page.known.update(page.complaints())


def test_the_policy_forbids_a_request_even_to_the_pages_own_host(visit):
    visit.requests.clear()
    probe = f"fetch({json.dumps(visit.address + 'probe')}).then(() => 'sent', () => 'forbidden')"
    worker = f"new Worker(URL.createObjectURL(new Blob([{json.dumps(probe + '.then(postMessage)')}])))"
    visit.value(f"void {probe}.then(found => document.body.dataset.page = found)")
    visit.value(f"void ({worker}.onmessage = ({{data}}) => document.body.dataset.worker = data)")
    visit.wait("[data-page][data-worker]")
    assert visit.one("body", "[it.dataset.page, it.dataset.worker]") == ["forbidden", "forbidden"]
    assert visit.requests == []
    visit.complaints()
