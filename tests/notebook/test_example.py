"""Runs the example notebook in a real kernel."""

import os
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "notebook.ipynb"


def test_every_cell_runs_and_displays_typeset(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, os.fspath(tmp_path))
    notebook = nbformat.read(EXAMPLE, as_version=4)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    results = [o.data for cell in notebook.cells for o in cell.get("outputs", ()) if o.output_type == "execute_result"]
    network, term, refuted, proved, law, region, report, plain, point, factors = results

    assert network["image/svg+xml"].count("<polygon") == 2
    assert term["text/latex"] == r"$\displaystyle \frac{P(e|h) P(h)}{P(e)} - P(h)$"
    assert refuted["text/plain"].startswith("<Result refuted") and "Counterexample" in refuted["text/html"]
    assert proved["text/plain"].startswith("<Result proved") and 'class="factors"' in proved["text/html"]
    assert law["text/plain"].startswith("<SignLaw proved") and 'class="cases"' in law["text/html"]
    assert region["text/plain"].startswith("<Region proved") and "data:image/svg+xml" in region["text/html"]
    assert "1 proved, 2 refuted" in report["text/plain"] and 'data-mark="right"' in report["text/html"]
    assert not re.search("ipykernel|ipython-input", report["text/html"])
    assert "<msup><mi>x</mi><mn>3</mn></msup>" in plain["text/html"]
    assert point["text/plain"].endswith("False)")
    assert factors["text/plain"] == "(x - y)*(x**2 + x*y + y**2)"
