import re
from pathlib import Path

import pytest

from symvet import Network, P, Paper
from symvet.check.document import check_document
from symvet.document.errors import InputError
from symvet.write.files import stale
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import FILES, report_files
from symvet.write.tex.text import escaped

COMMITTED = Path(__file__).parents[2] / "reports" / "landes2020"
HOST = rb"\documentclass[11pt]{article}\usepackage{amsmath,amssymb}\begin{document}%s\end{document}"
TWICE = {"host.tex": HOST % (rb"\input{appendix-fragment}" * 2)}


@pytest.fixture(scope="module")
def files(faulty):
    return report_files(*faulty, environment())


def test_the_committed_reports_are_current(checked_landes):
    checked, printed, _ = checked_landes
    fresh = {COMMITTED / name: content for name, content in report_files(checked, printed, environment()).items()}
    assert stale(fresh) == [], "run: symvet report landes2020 -o reports/landes2020"


@pytest.mark.parametrize("name", ["appendix.tex", "audit.tex", "host.tex"])
def test_the_committed_reports_compile_with_no_line_too_long(typeset, name):
    assert typeset(name, {file: (COMMITTED / file).read_bytes() for file in FILES} | TWICE) == []


@pytest.mark.parametrize("name", ["appendix.tex", "audit.tex", "host.tex"])
def test_every_verdict_and_any_text_compiles(typeset, files, name):
    assert typeset(name, files | TWICE) == []


def test_text_stays_text_and_no_path_is_absolute(files):
    for content in files.values():
        assert content.isascii()
        assert rb"\input{secret}" not in content
        assert str(Path(__file__).parent).encode() not in content
    assert rb"\emph{Journal}" in files["audit.tex"]


def test_an_appendix_with_faults_does_not_look_clean(files):
    text = files["appendix-fragment.tex"].decode()
    assert "Not everything below is proved" in text
    flags = ["refuted", "refuted", "conditional", "vacuous", "refuted", "assumed", "unread"]
    assert re.findall(r"\\symvetflag\{(\w+)\}", text) == flags
    assert r"\square" not in text
    assert "{Mended (corrected)}" in text


def test_the_appendix_has_the_form_that_was_checked(faulty, files):
    printed = report_files(faulty[1], faulty[1], environment())["appendix.tex"]
    assert rb"P(\bar{h}) - 1" in printed
    assert rb"P(\bar{h}) - 1" not in files["appendix.tex"]
    assert b"x > 1" in printed


def test_the_audit_opens_with_what_stands(files):
    first_page = files["audit.tex"].decode().partition(r"\clearpage")[0]
    assert r"\textbf{Mended is false as printed}, and holds as corrected." in first_page
    assert re.search(r"Mended\s+& \\symvetbad\{refuted\} &[^&]+& \\symvetgood\{proved\}", first_page)


def test_every_character_compiles(typeset):
    codes = [*range(0x600), *range(0x1E00, 0x2300), *range(0xFB00, 0xFB07), *range(0x1D400, 0x1D500)]
    text = "\n\n".join(escaped(chr(code)) for code in codes).encode()
    source = HOST.replace(rb"\begin", rb"\usepackage[T1]{fontenc}\usepackage{lmodern}\begin") % text
    assert typeset("all.tex", {"all.tex": source}) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a_b & 5%", r"a\_b \& 5\%"), ("a\n\nb", "a b"), ("--x", "-{}-x"), ("x₁", r"x\textsubscript{1}")],
)
def test_escaping(text, expected):
    assert escaped(text) == expected


def test_a_template_can_extend_the_built_in_one(faulty, files, tmp_path):
    (tmp_path / "appendix.tex.j2").write_text(
        '<% extends "symvet/appendix.tex.j2" %><% block title %>Mine: << "A & B" >><% endblock %>', "utf-8-sig"
    )
    own = report_files(*faulty, environment(tmp_path))
    assert rb"Mine: A \& B" in own["appendix.tex"]
    assert rb"\begin{symvettheorem}{Slip}" in own["appendix.tex"]
    assert own["audit.tex"] == files["audit.tex"]


@pytest.mark.parametrize("mistake", ["<< nothing >>", "<% if %>", "<< document.nothing >>", '<% include "none" %>'])
def test_a_mistake_in_a_template_has_its_line(faulty, tmp_path, mistake):
    (tmp_path / "audit.tex.j2").write_text(f"first\n{mistake}\n")
    with pytest.raises(InputError, match=r"audit\.tex\.j2:2: template"):
        report_files(*faulty, environment(tmp_path))


def test_a_folder_with_no_template_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"audit\.tex\.j2"):
        environment(tmp_path)


def test_results_of_a_proof_file_share_one_setting():
    network = Network("h -> e", regular=True)
    h, e = network.events("h e")
    paper, relevant = Paper("Shared"), P(e | h) > P(e | ~h)
    paper.theorem("First", network, assume=[relevant]).states(P(h | e) > P(h))
    paper.theorem("Second", network, assume=[relevant, P(h) > P(~h)]).states(P(h | e) > P(~h))
    report = check_document(paper.document(), jobs=1)
    text = report_files(report, report, environment())["appendix-fragment.tex"].decode()
    told = (r"\begin{picture}", "strictly between", r"P(e|h) > P(e|\bar{h})", r"P(h) > P(\bar{h})")
    assert [text.count(part) for part in told] == [1, 1, 1, 1]
    assert text.index(told[2]) < text.index("{First}") < text.index("{Second}") < text.index(told[3])
