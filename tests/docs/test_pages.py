"""The manual shows what symvet prints, and its links lead somewhere."""

import doctest
import re
import shutil
import sys
from pathlib import Path

import pytest

import symvet
from tests.docs.transcripts import ROOT, blocks, follow, is_shown

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, language)], ids=lambda page: page.name)


@pages("console")
def test_the_transcripts(page, tmp_path):
    if any("--pdf" in block for block in blocks(page, "console")) and not shutil.which("latexmk"):
        pytest.skip("latexmk is not installed")
    follow(page, tmp_path, Path(sys.executable).parent)


@pages("pycon")
def test_the_python_sessions(page):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert (failed, bool(tried)) == (0, True)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings]


def test_a_transcript_that_differs_is_noticed():
    assert is_shown("a\nb\nc\n", "a\n...\nc")
    assert not is_shown("a\nb\nc\n", "a\nc")
    assert not is_shown("a\nb\nc\n", "...\nb")


def test_every_public_name_is_in_the_manual():
    shown = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]*`", shown, flags=re.DOTALL))))
    assert set(symvet.__all__) - words == set()


def test_the_pages_that_the_source_names_exist():
    files = [path for folder in ("symvet", "proofs", "benchmarks") for path in (ROOT / folder).rglob("*.py")]
    named = {name for path in files for name in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
