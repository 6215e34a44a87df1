import json
import shutil

import pytest

from symvet import explore
from symvet.write.pdf import compile_pdf

PAPER = r"""\begin{theorem}\label{t}
Let $x > 0$ and $y > 0$. Then \[ x^2 y + x > 0. \]
\end{theorem}
"""


def test_sign_as_json(call):
    status, output, _ = call("explore", "sign", "-x^2 + x", "--assume", "x > 0", "--json")
    assert (status, json.loads(output)["sign_of"]) == (0, "1 - x")


def test_a_theorem_of_a_latex_paper(call, tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    status, output, _ = call("explore", "assumptions", 'paper.tex::"Theorem 1"', "--json")
    assert (status, [found["status"] for found in json.loads(output)["assumptions"]]) == (
        0,
        ["needed", "can be weakened"],
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sign", "landes2020::Theorem 22"], "did you mean Theorem 2?"),
        (["sign", "paper.tex"], "name a theorem"),
        (["sign", "x", "-o", "x.png"], "must be one of .tex, .py"),
        (["sign", "x", "--of", "y"], "go with a theorem"),
        (["sign", "x", "--define", "x + 1"], "write a definition"),
        (["relax", "x > 0", "--json", "--latex"], "would both print"),
        (["relax", "landes2020::Theorem 1", "--network", "a -> b"], "its own network"),
    ],
)
def test_bad_input(call, arguments, message):
    status, _, errors = call("explore", *arguments)
    assert status == 2
    assert message in errors


def test_pictures_replace_their_own_files_and_no_others(call, tmp_path):
    names = {"map.svg": b"<?xml", "map.png": b"\x89PNG", "map.pdf": b"%PDF"}
    outputs = [word for name in names for word in ("-o", name)]
    for claim in ("x > 1", "x > 0"):
        assert call("explore", "region", claim, *outputs)[0] == 0
    assert all((tmp_path / name).read_bytes().startswith(start) for name, start in names.items())
    (tmp_path / "map.png").write_bytes(b"mine")
    assert call("explore", "region", "x > 2", *outputs)[0] == 2
    assert (tmp_path / "map.png").read_bytes() == b"mine"


def test_a_search_stops_at_its_budget_and_says_so():
    found = explore.sign("(x + y + z + w)^300 - (x*y + z + 1)^299", budget=1)
    assert found.ran_out
    assert "budget ran out" in explore.as_text(found)
    assert json.loads(explore.as_json(found))["status"] == 3


def test_progress_is_reported_and_cores_do_not_change_the_answer():
    heard = []
    alone = explore.relax("x*y > x", jobs=1, progress=lambda *news: heard.append(news))
    assert any(0 < done == total for _, done, total in heard)
    assert explore.as_json(alone) == explore.as_json(explore.relax("x*y > x", jobs=3))


@pytest.mark.skipif(not shutil.which("latexmk"), reason="latexmk is not installed")
@pytest.mark.parametrize("question", ["sign", "assumptions", "relax", "region"])
def test_the_latex_compiles(question):
    target = {"sign": "P(h|e) - P(h)", "assumptions": "P(h|e) > 0"}.get(question, "P(h|e) > P(h)")
    found = getattr(explore, question)(target, {"50% of #1 & $": "P(h) < 1/2"}, "h -> e", True)
    pdf, log = compile_pdf("found.tex", {"found.tex": explore.as_latex(found)})
    assert pdf.startswith(b"%PDF")
    assert "Overfull" not in log
