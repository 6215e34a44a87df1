import pytest

from symvet import check_paper, explore
from symvet.results.result import exit_status
from tests.cli.conftest import call, run, start  # noqa: F401


@pytest.fixture
def passes(tmp_path):
    """Whether `check` passes the proof file of an exploration."""

    def checked(found):
        path = tmp_path / "derived.py"
        path.write_bytes(explore.proof_file(found))
        return exit_status(check_paper(path).results) == 0

    return checked
