import pytest

from symvet.document.steps import document_steps
from symvet.document.structure import Unread
from symvet.read.latex import read_latex


@pytest.fixture
def read(tmp_path):
    """Reads a text as a paper, with a model and other files if given."""

    def read(text, model=None, name="paper.tex", **files):
        for file, content in {name: text, **{f"{stem}.tex": content for stem, content in files.items()}}.items():
            (tmp_path / file).write_bytes(content.encode())
        if model is not None:
            (tmp_path / "model.symvet").write_text(model, encoding="utf-8")
        return read_latex(tmp_path / name, None if model is None else tmp_path / "model.symvet")

    return read


@pytest.fixture
def claims(read):
    """The steps of a text in the plain syntax. An unread one is "unread: " and its cause."""

    def claims(*arguments, **named):
        steps = document_steps(read(*arguments, **named))
        return [f"unread: {step.claim.cause}" if isinstance(step.claim, Unread) else str(step.claim) for step in steps]

    return claims
