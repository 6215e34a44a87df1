"""The protocol: buffers in, and diagnostics, quick fixes and hovers out."""

from __future__ import annotations

import asyncio
import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from symvet.cache.store import Cache
from symvet.document.errors import InputError
from symvet.document.reading import Span, legible
from symvet.lsp.fixes import Fix, fixes
from symvet.lsp.hover import explained
from symvet.lsp.marks import Mark
from symvet.lsp.session import Analysis, Session
from symvet.lsp.texts import Layout, Text
from symvet.read.buffers import holding
from symvet.read.latex.source.tokens import load
from symvet.read.projects import PARTS, identity
from symvet.results.result import Report

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_ENDINGS = {"latex": ".tex", "tex": ".tex", "markdown": ".md", "quarto": ".qmd", "rmd": ".rmd"}
_LONGEST_WAIT = 5.0  # seconds for which a request waits for the check of the latest text
_SILENT = 1.0  # seconds of checking before progress is shown


def serve(incoming: BinaryIO, outgoing: BinaryIO, timeout: float, jobs: int | None, cache: Cache) -> int:
    """Until the editor leaves. The status is 0 if it asked for a shutdown first."""
    editor = _Editor(timeout, jobs, cache)
    try:
        editor.server.start_io(incoming, outgoing)
    finally:
        editor.session.close()
    return int(not editor.is_shut_down)


def _path(document: types.TextDocumentItem) -> Path | None:
    """A buffer that was never saved stands in a folder that does not exist. An old revision in Git is no paper."""
    if document.uri.startswith("untitled:") and document.language_id in _ENDINGS:
        folder = hashlib.sha256(document.uri.encode()).hexdigest()[:16]
        return Path(Path.home().anchor, f"symvet-{folder}", f"untitled{_ENDINGS[document.language_id]}")
    found = to_fs_path(document.uri) if document.uri.startswith("file:") else None
    return Path(found) if found and Path(found).suffix.lower() in PARTS else None


class _Editor:
    """All of it runs in the event loop, but for the four methods of the session's `Listener`."""

    def __init__(self, timeout: float, jobs: int | None, cache: Cache) -> None:
        # Whole texts are sent, since pygls would apply a partial change to the wrong line after a form feed.
        self.server = LanguageServer("symvet", version("symvet"), types.TextDocumentSyncKind.Full)
        self.session = Session(self, timeout, jobs, cache)
        self.is_shut_down = False
        self._paths: dict[str, Path] = {}
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._busy_since: float | None = None
        self._percentage = -1
        self._token = ""
        feature = self.server.feature
        feature(types.INITIALIZED)(lambda params: self._initialized())
        feature(types.SHUTDOWN)(lambda params: setattr(self, "is_shut_down", True))
        feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._opened(params.text_document))
        feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._changed(params.text_document.uri))
        feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: self._changed(params.text_document.uri, is_saved=True))
        feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params.text_document.uri))
        feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._changed_on_disk(params.changes))

        @feature(types.TEXT_DOCUMENT_HOVER)
        async def hover(params: types.HoverParams) -> types.Hover | None:
            return await asyncio.to_thread(self._hover, params)

        @feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
        async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
            return await asyncio.to_thread(self._actions, params)

    # What the editor says

    def _initialized(self) -> None:
        workspace = self.server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            endings = ",".join(ending[1:] for ending in (*PARTS, ".Rmd", ".yml"))
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(f"**/*.{{{endings}}}")])
            watching = types.Registration("sources", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.server.client_register_capability(types.RegistrationParams([watching]))

    def _opened(self, document: types.TextDocumentItem) -> None:
        self._loop = asyncio.get_running_loop()
        if path := _path(document):
            self._paths = {**self._paths, document.uri: path}
            self._changed(document.uri)

    def _changed(self, uri: str, is_saved: bool = False) -> None:
        if uri in self._paths:
            self.session.update(self._buffers(), [self._paths[uri]], is_saved)

    def _closed(self, uri: str) -> None:
        if path := self._paths.get(uri):
            self._paths = {other: own for other, own in self._paths.items() if other != uri}
            self.session.update(self._buffers(), [path])

    def _changed_on_disk(self, changes: Sequence[types.FileEvent]) -> None:
        held = set(map(identity, self._paths.values()))
        if paths := [Path(p) for p in (to_fs_path(change.uri) for change in changes) if p and identity(p) not in held]:
            self.session.update(self._buffers(), paths, is_saved=True)

    def _buffers(self) -> dict[Path, str]:
        return {path: self.server.workspace.get_text_document(uri).source for uri, path in self._paths.items()}

    # What the session says

    def show(self, analyses: Sequence[Analysis], revision: int) -> None:
        self._soon(lambda: self._publish(analyses) if revision == self.session.revision else None)

    def log(self, message: str) -> None:
        self._soon(lambda: self.server.window_log_message(types.LogMessageParams(types.MessageType.Log, message)))

    def progress(self, paper: Path, done: int, count: int) -> None:
        self._busy_since = self._busy_since or time.monotonic()
        if time.monotonic() - self._busy_since > _SILENT and (percentage := 100 * done // count) != self._percentage:
            self._percentage = percentage
            self._soon(lambda: self._show_progress(paper.name, percentage))

    def rest(self) -> None:
        self._busy_since, self._percentage = None, -1
        self.show(list(self.session.analyses.values()), self.session.revision)  # some may have come too late before
        self._soon(self._end_progress)

    def _soon(self, action: Callable[[], object]) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the editor has left
                self._loop.call_soon_threadsafe(lambda: self.is_shut_down or action())

    def _show_progress(self, name: str, percentage: int) -> None:
        window, progress = self.server.client_capabilities.window, self.server.work_done_progress
        if self._token:
            progress.report(self._token, types.WorkDoneProgressReport(message=name, percentage=percentage))
        elif window and window.work_done_progress:
            self._token = f"check-{time.monotonic_ns()}"
            progress.create(self._token)
            progress.begin(self._token, types.WorkDoneProgressBegin("symvet", message=name, percentage=percentage))

    def _end_progress(self) -> None:
        if self._token:
            self.server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())
            self._token = ""

    def _publish(self, analyses: Sequence[Analysis]) -> None:
        """For each file whose text or diagnostics have changed. One that awaits its own check keeps what it shows."""
        found: dict[str, list[types.Diagnostic]] = {uri: [] for uri in self._published}
        waiting = set()
        for analysis in analyses:
            uris = {file: self._uri(file) for file in analysis.texts}
            waiting |= {uri for file, uri in uris.items() if not self._shows(uri, analysis.texts[file])}
            found |= {uri: [] for uri in uris.values() if uri in self._paths and uri not in found}
            for mark in analysis.marks:
                own = found.setdefault(uris[mark.span.file], [])
                if (diagnostic := self._diagnostic(mark, analysis)) not in own:
                    own.append(diagnostic)
        for uri, diagnostics in found.items():
            if uri not in waiting and self._published.get(uri) != (now := (self._version(uri), diagnostics)):
                self._published[uri] = now
                self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, now[0]))

    # Spans in the protocol's terms

    def _uri(self, file: str) -> str:
        """The editor's own name for it, if it is open."""
        key = identity(file)
        return next((uri for uri, path in self._paths.items() if identity(path) == key), Path(file).absolute().as_uri())

    def _version(self, uri: str) -> int | None:
        return self.server.workspace.get_text_document(uri).version if uri in self._paths else None

    def _shows(self, uri: str, text: Text) -> bool:
        """False if the file is open with another text. An empty one stands for a file that could not be read."""
        is_compared = uri in self._paths and bool(text.text)
        return not is_compared or legible(self.server.workspace.get_text_document(uri).source) == text.text

    def _range(self, span: Span, text: Text) -> types.Range:
        """Columns are counted in the units agreed with the editor, which are usually those of UTF-16."""
        units = self.server.workspace.position_codec.client_num_units
        return types.Range(*(types.Position(n, units(s)) for n, s in map(text.line_at, (span.start, span.end))))

    def _diagnostic(self, mark: Mark, analysis: Analysis) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self._uri(span.file), self._range(span, analysis.texts[span.file])), words
            )
            for span, words in mark.related
        ]
        return types.Diagnostic(
            self._range(mark.span, analysis.texts[mark.span.file]),
            mark.message,
            severity=_SEVERITIES[mark.level],
            code=mark.label,
            source="symvet",
            related_information=related or None,
        )

    # Requests, each in a thread of its own

    def _chosen(self, uri: str, chosen: types.Range) -> Iterator[tuple[Report, Layout, Callable[[Span], bool]]]:
        """Each finished check of this buffer, if no other has changed since, with a test for what touches `chosen`."""
        self.session.is_settled(_LONGEST_WAIT)
        for _, analysis in sorted(self.session.analyses.items()):
            uris = {file: self._uri(file) for file in analysis.texts}
            if not all(self._shows(uris[file], text) for file, text in analysis.texts.items()):
                continue
            for file, text in analysis.texts.items():
                if analysis.report is not None and analysis.layout and uris[file] == uri:

                    def touches(span: Span, file: str = file, text: Text = text) -> bool:
                        own = self._range(span, text) if span.file == file else None
                        return own is not None and own.start <= chosen.end and chosen.start <= own.end

                    yield analysis.report, analysis.layout, touches

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        """Papers that share a part may differ about it, and then each is named."""
        point, told = types.Range(params.position, params.position), dict[str, str]()
        for report, layout, touches in self._chosen(params.text_document.uri, point):
            if found := explained(report, layout, touches):
                span, lines = found
                where = self._range(span, layout.texts[span.file])
                told.setdefault("\n".join(lines), Path(layout.reading.file).name)
        texts = [f"in {name}\n{text}" if len(told) > 1 else text for text, name in told.items()]
        return types.Hover(self._markup("\n\n".join(texts)), where) if told else None

    def _markup(self, text: str) -> types.MarkupContent:
        """In Markdown it is a block of code, which keeps its columns, and in which an author's text stays text."""
        documents = self.server.client_capabilities.text_document
        if not (documents and documents.hover and types.MarkupKind.Markdown in (documents.hover.content_format or ())):
            return types.MarkupContent(types.MarkupKind.PlainText, text)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")

    def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """For whole lines, since the cursor is seldom on the very sign."""
        only, first, last = params.context.only, params.range.start.line, params.range.end.line
        if only and not {types.CodeActionKind.QuickFix, types.CodeActionKind.Empty} & set(only):
            return []
        lines = types.Range(types.Position(first, 0), types.Position(last, 2**31 - 1))
        found: list[types.CodeAction] = []
        checks = list(self._chosen(params.text_document.uri, lines))
        for report, layout, touches in checks:
            for fix in fixes(report, layout, touches):
                if (edit := self._edit(fix, layout)) and all(edit != other.edit for other in found):
                    own = self._range(fix.span, layout.texts[fix.span.file])
                    marked = [d for d in params.context.diagnostics if d.source == "symvet" and d.range == own]
                    kind = types.CodeActionKind.QuickFix
                    is_preferred = fix.is_preferred and len(checks) == 1  # what mends one paper may break another
                    found.append(types.CodeAction(fix.title, kind, marked or None, is_preferred, edit=edit))
        return found

    def _edit(self, fix: Fix, layout: Layout) -> types.WorkspaceEdit | None:
        """None if a file has changed since it was read. Where it can, it names the version that it is meant for."""
        changes: dict[str, list[types.TextEdit]] = {}
        versions = {uri: self._version(uri) for uri in self._paths}  # before the texts, which can only be newer
        for edit in fix.edits:
            text = layout.texts[edit.span.file]
            try:
                with holding(self._buffers()):
                    if load(Path(edit.span.file)).saved != text.text:
                        return None
            except InputError:
                return None
            own = changes.setdefault(self._uri(edit.span.file), [])
            own.append(types.TextEdit(self._range(edit.span, text), edit.text))
        workspace = self.server.client_capabilities.workspace
        if not (workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes):
            return types.WorkspaceEdit(changes)
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), edits)
                for uri, edits in changes.items()
            ]
        )
