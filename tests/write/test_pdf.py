import pytest

from symvet.document.errors import InputError
from symvet.write.files import refuse_others
from symvet.write.pdf import compile_pdf, engine


def page(body):
    return {"page.tex": rb"\documentclass{article}\begin{document}" + body + rb"\end{document}"}


def test_with_no_engine_it_says_how_to_install_one(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install latexmk"):
        engine()


def test_tectonic_serves_when_latexmk_is_missing(monkeypatch, tmp_path):
    (tmp_path / "tectonic").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert engine()[:2] == [str(tmp_path / "tectonic"), "--untrusted"]


def test_there_is_no_shell_escape_and_no_rc_file(typeset, tmp_path):
    sources = page(rb"a\typeout{escape is \the\pdfshellescape}") | {"latexmkrc": b"die;"}
    pdf, log = compile_pdf("page.tex", sources)
    assert "escape is 0" in log
    (tmp_path / "page.pdf").write_bytes(pdf)
    refuse_others([tmp_path / "page.pdf"])


def test_an_error_is_quoted(typeset):
    with pytest.raises(InputError, match=r"(?s)Undefined control sequence.*\\nonsense"):
        compile_pdf("page.tex", page(rb"\nonsense"))


def test_a_loop_is_stopped(typeset):
    with pytest.raises(InputError, match="did not finish"):
        compile_pdf("page.tex", page(rb"\def\again{\again}\again"), limit=1)
