import os
import queue
import re
import signal
import subprocess
import threading

import psutil
import pytest

PAPER = r"""\documentclass{article}
\begin{document}
\section{Squares}
\begin{equation} x > 1 \end{equation}
% symvet: assume line 4
\[ x^2 > x \]
\input{parts/cubes}
\end{document}
"""
TRUE, FALSE = r"\[ x^3 > x^2 \]", r"\[ x^3 < x^2 \]"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the tests send signals")


class Watching:
    def __init__(self, process):
        self.process, self.lines = process, queue.Queue()
        threading.Thread(target=lambda: [*map(self.lines.put, process.stdout), self.lines.put(None)]).start()

    def next_pass(self, timeout=60):
        text = ""
        while "Waiting for a change" not in text:
            line = self.lines.get(timeout=timeout)
            assert line is not None, text
            text += line
        assert "Traceback" not in text
        return text

    def interrupt(self, whole_group=True):
        """Ends it as Ctrl-C does, and gives what it printed last."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        assert children
        (os.killpg if whole_group else os.kill)(self.process.pid, signal.SIGINT)
        assert self.process.wait(60) == 130
        assert not psutil.wait_procs(children, timeout=60)[1]
        return "".join(iter(lambda: self.lines.get(timeout=60), None))


@pytest.fixture
def watch(start):
    started = []

    def watching(*arguments):
        started.append(start("check", "--watch", *arguments, stderr=subprocess.STDOUT, start_new_session=True))
        return Watching(started[-1])

    yield watching
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def save(path, text):
    """As most editors do: under another name, which is then moved into place."""
    draft = path.with_name(f"{path.name}.tmp1234")
    draft.write_text(text)
    draft.replace(path)


def test_a_manuscript_is_followed_through_its_inputs_and_its_faults(watch, tmp_path):
    paper, cubes = tmp_path / "paper.tex", tmp_path / "parts" / "cubes.tex"
    cubes.parent.mkdir()
    paper.write_text(PAPER)
    cubes.write_text(TRUE)
    watching = watch("paper.tex")
    assert "3 steps: 2 proved, 1 assumed" in watching.next_pass()

    save(cubes, FALSE)
    told = watching.next_pass()
    assert "parts/cubes.tex changed" in told and "Rechecked 1 step " in told
    assert re.search(r"cubes.tex:1: .* refuted", told)

    save(cubes, "\n\n" + FALSE)
    told = watching.next_pass()
    assert "Rechecked 0 steps" in told and re.search(r"cubes.tex:3: .* refuted", told)

    save(cubes, r"\[ x^3 > ")
    told = watching.next_pass()
    assert re.search(r"cubes.tex:1: .*never", told) and "Rechecked 0 steps" in told

    save(cubes, "% symvet: asume x > 0")
    told = watching.next_pass()
    assert "cubes.tex:1: error:" in told and "did not finish" in told

    cubes.unlink()
    assert "cannot read" in watching.next_pass()
    save(cubes, TRUE)
    told = watching.next_pass()
    assert "2 proved" in told and "Rechecked 0 steps" in told

    (tmp_path / "paper.aux").write_text("LaTeX ran")
    (tmp_path / "notes.tex").write_text("no part of the paper")
    with pytest.raises(queue.Empty):
        watching.next_pass(timeout=1.5)
    assert watching.interrupt() == ""


def test_the_model_file_is_followed_in_another_folder(watch, tmp_path):
    model = tmp_path / "models" / "paper.symvet"
    for folder in ("models", "paper"):
        (tmp_path / folder).mkdir()
    (tmp_path / "paper" / "paper.tex").write_text(TRUE)
    model.write_text("claim all\nassume x > 0\n")
    watching = watch("paper/paper.tex", "--model", "models/paper.symvet")
    assert "1 line is false" in watching.next_pass()
    save(model, "claim all\nassume x > 1\n")
    told = watching.next_pass()
    assert "1 proved" in told and "Rechecked 1 step " in told
    assert watching.interrupt(whole_group=False) == ""


def test_a_proof_file_is_followed_through_its_imports_even_if_it_starts_broken(watch, proof, tmp_path):
    bound = tmp_path / "bound.py"
    bound.write_text("least = (")
    watching = watch(proof("from bound import least", 'paper.theorem("T", assume=x > least).states(x**2 > x)'))
    assert "bound.py:1: error: syntax error" in watching.next_pass()
    save(bound, "least = 1")
    assert "1 proved" in watching.next_pass()
    save(bound, "least = 0")
    assert "1 refuted" in watching.next_pass()


def test_a_new_file_in_a_folder_is_checked(watch, proof, tmp_path):
    proof('paper.theorem("One").states(x**2 >= 0)', name="paper.py")
    (tmp_path / "setup.py").write_text("raise SystemExit")
    watching = watch(".")
    assert "1 proved" in watching.next_pass()
    save(tmp_path / "two.py", 'from paper import *\npaper.theorem("Two").states(y**4 >= 0)\n')
    told = watching.next_pass()
    assert "2 proved" in told and "Rechecked 1 step " in told


def test_a_save_during_a_pass_is_not_lost_and_an_interrupt_during_one_is_clean(watch, proof, tmp_path):
    edits_itself = 'import pathlib; pathlib.Path(__file__).write_text(pathlib.Path("next.txt").read_text())'
    (tmp_path / "next.txt").write_text('print("running", flush=True)\nimport time; time.sleep(60)')
    watching = watch(proof('paper.theorem("T").states(x**2 >= 0)', edits_itself))
    assert "1 proved" in watching.next_pass()
    while watching.lines.get(timeout=60) != "running\n":
        pass
    assert watching.interrupt() == ""


def test_a_name_that_stands_for_nothing_is_refused_at_once(run):
    status, _, errors = run("check", "--watch", "papr.tex")
    assert status == 2 and "papr.tex" in errors
