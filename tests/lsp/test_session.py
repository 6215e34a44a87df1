"""Work that is stale or slow, with a check that the test holds in its hand."""

import threading
import time
from contextlib import closing

import pytest
from lsprotocol import types
from pygls.workspace import Workspace

from symvet.argument import check_manuscript
from symvet.cache.store import Cache
from symvet.document.reading import Span
from symvet.lsp import server, session
from symvet.lsp.marks import Mark, carried
from symvet.lsp.texts import Text
from symvet.results.progress import Checking
from symvet.run import workers
from symvet.run.jobs import Call

SLIP, TRUE = "Expanding, \\[ (x+1)^2 = x^2 - 2x + 1 \\]\n", "\\[ (x+1)^2 = x^2 + 2x + 1 \\]\n"


class Listener:
    def __init__(self):
        self.shown, self.logged = [], []

    def show(self, analyses, revision):
        self.shown.append((revision, [mark.label for analysis in analyses for mark in analysis.marks]))

    def log(self, message):
        self.logged.append(message)

    def progress(self, paper, done, count):
        pass

    def rest(self):
        pass


@pytest.fixture
def typing(tmp_path):
    listener, paper = Listener(), tmp_path / "a.tex"
    checks = session.Session(listener, 120, 1, Cache())

    def typed(text, is_saved=False, waits=True):
        checks.update({paper: text}, [paper], is_saved)
        assert not waits or checks.is_settled(120)
        return listener

    yield typed
    checks.close()


def test_an_edit_ends_a_step_that_would_go_on_for_long(typing, monkeypatch):
    under_way = threading.Event()

    def slow(*arguments, texts, **options):
        for news in check_manuscript(*arguments, texts=texts, **options):
            yield news
            if isinstance(news, Checking) and SLIP in texts.values():
                workers.run(Call(time.sleep, (600,)), time.monotonic() + 600, meanwhile=under_way.set)

    monkeypatch.setattr(session, "check_manuscript", slow)
    typing(SLIP, waits=False)
    assert under_way.wait(120)
    assert typing(TRUE).shown == [(2, [])]


def test_a_step_that_ran_out_of_time_waits_for_a_save_even_if_it_moves(typing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(session, "check_manuscript", lambda *a, **more: check_manuscript(*a, **more | {"timeout": 1e-9}))
        logged = typing(TRUE).logged
    typing("\n" + TRUE)
    typing("\n" + TRUE, is_saved=True)
    assert [line.split(": ")[-1].split(",")[0] for line in logged] == ["1 undecided", "1 undecided", "1 proved"]


@pytest.mark.parametrize("change", [("{2}", "{3}"), ("> 1", "> 2")])
def test_a_step_that_ran_out_of_time_is_tried_again_when_a_macro_or_hypothesis_changes(typing, monkeypatch, change):
    text = "\\newcommand{\\two}{2} \\begin{theorem} Let $x > 1$. Then \\[ x^\\two > x \\] \\end{theorem}"
    with monkeypatch.context() as patch:
        patch.setattr(session, "check_manuscript", lambda *a, **more: check_manuscript(*a, **more | {"timeout": 1e-9}))
        logged = typing(text).logged
    typing(text.replace(*change))
    assert [line.split(": ")[-1].split(",")[0] for line in logged] == ["1 undecided", "1 proved"]


def test_a_fault_in_symvet_is_shown_and_the_next_edit_is_checked(typing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(session, "check_manuscript", lambda *arguments, **options: 1 / 0)
        listener = typing(TRUE)
    assert listener.shown[-1] == (1, ["not checked"])
    assert "ZeroDivisionError" in listener.logged[0]
    assert [labels for _, labels in typing(TRUE + SLIP).shown[1:]] == [["refuted"], ["refuted"]]


def test_marks_move_with_the_text_and_one_that_was_edited_goes():
    old = [Mark(Span("a", start, start + 3), "error", "refuted", "") for start in (0, 4, 8)]
    moved = carried(old, {"a": Text("one two six")}, {"a": Text("one three six")})
    assert [(mark.span.start, mark.span.end) for mark in moved] == [(0, 3), (10, 13)]


def test_hover_tells_nothing_from_before_an_edit_to_another_file_of_the_paper(tmp_path):
    editor, main, part = server._Editor(120, 1, Cache()), tmp_path / "a.tex", tmp_path / "b.tex"
    editor.server.protocol._workspace = workspace = Workspace(None)
    editor.server.protocol.client_capabilities = types.ClientCapabilities()
    for path, text in {main: "\\def\\two{2} \\input{b}", part: "\\[ x + x = \\two x \\]"}.items():
        editor._paths[path.as_uri()] = path
        workspace.put_text_document(types.TextDocumentItem(path.as_uri(), "latex", 1, text))
    asked = types.HoverParams(types.TextDocumentIdentifier(part.as_uri()), types.Position(0, 4))
    with closing(editor.session):
        editor._changed(main.as_uri())
        assert editor.session.is_settled(120) and "proved" in editor._hover(asked).contents.value
        # The session is not told, so that its check of the new text is never done.
        workspace.put_text_document(types.TextDocumentItem(main.as_uri(), "latex", 2, "\\def\\two{3} \\input{b}"))
        assert editor._hover(asked) is None
