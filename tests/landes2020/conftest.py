import pytest

from symvet.document.steps import document_steps
from symvet.read.source import read_document


@pytest.fixture(scope="session")
def landes():
    return read_document("landes2020")


@pytest.fixture(scope="session")
def steps(landes):
    return {step.id: step for step in document_steps(landes)}
