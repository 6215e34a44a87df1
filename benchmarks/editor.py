"""After one edit in a paper of 250 steps, the language server's diagnostics come within 2 imports of SymPy.

    python -m benchmarks.editor [PAPER]

The paper is that of `long_paper`, in an unsaved buffer. The time runs from sending the edit until the whole paper has
been checked again and its diagnostics have come. Each edit is new to the server, and is made in several places.
A bare `import sympy` takes turns with the edits. It all takes about half a minute.

With a PAPER of your own, five lines of prose are added to it in turn, and there is no target. The file is not changed.
"""

from __future__ import annotations

import asyncio
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.long_paper import paper
from benchmarks.targets import judged, machine

STEPS, SLIPS, MOST_IMPORTS = 250, 2, 2
SECTIONS = (3, 8, 13, 18, 23)
IMPORT = "import sympy"


def edits(text: str) -> Iterator[tuple[str, str, int]]:
    """The kind of each edit, the text after it, and how many slips that has."""
    for k in SECTIONS:
        text = text.replace(f"\\section{{Case {k}}}\n", f"\\section{{Case {k}}}\nThis moves every later line.\n\n")
        yield "a line of prose", text, SLIPS
        line = f"\\frac{{(a - m)^2}}{{({k} + 2)^2 b}}"
        yield "a new slip", text.replace(line, line.replace("a - m", "a + m")), SLIPS + 1
        text = text.replace(line, line.replace("a - m", "m - a"))
        yield "a line put right", text, SLIPS


def additions(text: str) -> Iterator[tuple[str, str, None]]:
    for sixth in range(1, 6):
        line = max(text.find("\n\n", len(text) * sixth // 6), 0)
        text = f"{text[:line]}\n\nThis moves every later line.{text[line:]}"
        yield "a line of prose", text, None


def imported() -> tuple[float, float]:
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", IMPORT], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def spent() -> float:
    """The processor time of the server and its workers."""
    return sum(sum(process.cpu_times()[:4]) for process in psutil.Process().children(recursive=True))


async def measured(uri: str, drafts: Iterable[tuple[str, str, int | None]]) -> dict[str, list[tuple[float, float]]]:
    """The time on the clock and on the processor, for each kind of edit."""
    client, published, logged = (
        LanguageClient("benchmark", "1"),
        list[types.PublishDiagnosticsParams](),
        asyncio.Event(),
    )
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.append(params))
    client.feature(types.WINDOW_LOG_MESSAGE)(lambda params: logged.set())  # a check ends with a line for the log
    await client.start_io(sys.executable, "-m", "symvet", "lsp", "--no-cache")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    times = defaultdict(list)
    for version, (kind, text, slips) in enumerate(drafts):
        times[IMPORT].append(imported())
        logged.clear()
        before, start = spent(), time.perf_counter()
        if version:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            whole = types.TextDocumentContentChangeWholeDocument(text)
            client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))
        else:
            item = types.TextDocumentItem(uri, "latex", version, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await asyncio.wait_for(logged.wait(), 600)
        times[kind].append((time.perf_counter() - start, spent() - before))
        found = published[-1].version, [diagnostic.code for diagnostic in published[-1].diagnostics]
        if found[0] != version or (slips is not None and found[1] != ["refuted"] * slips):
            sys.exit(f"after {kind}, expected {slips} slips in version {version}, but found {found}")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return times


def main(own: Path | None) -> int:
    text = own.read_text(encoding="utf-8") if own else paper(STEPS)
    drafts = [("opening", text, None), *additions(text)] if own else [("opening", text, SLIPS), *edits(text)]
    with tempfile.TemporaryDirectory() as folder:
        times = asyncio.run(measured((own or Path(folder, "paper.tex")).absolute().as_uri(), drafts))
    medians = {kind: [statistics.median(column) for column in zip(*own, strict=True)] for kind, own in times.items()}
    print(machine())
    for kind, (clock, processor) in medians.items():
        print(f"{kind:17} {clock:5.2f} s, and {processor:5.2f} s of processor time")
    bare = medians.pop(IMPORT)[0]
    del medians["opening"]
    if own:
        print(f"{medians['a line of prose'][0] / bare:.1f} imports of SymPy")
        return 0
    return judged(
        (f"{kind}: {clock / bare:.1f} imports of SymPy (at most {MOST_IMPORTS})", clock <= MOST_IMPORTS * bare)
        for kind, (clock, _) in medians.items()
    )


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else None))
