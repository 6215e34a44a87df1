"""The paper as it is printed, for a report to show. It is made on request, and no verdict depends on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from symvet.document.manuscript import Manuscript
from symvet.read.latex.outline.model import tokens_of
from symvet.read.latex.outline.scopes import Scope
from symvet.read.latex.printed.markdown import PrintedPage
from symvet.read.latex.printed.text import printed
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.tokens import Source, Token, tokenise


class _Expander(Expander):
    def _tokenise(self, source: Source) -> Iterator[Token]:
        return PrintedPage(source).tokens() if source.is_markdown else tokenise(source, verbatim=True)


def manuscript(path: Path, model: Path | None, sources: Sequence[Source], root: Scope) -> Manuscript:
    """From the `sources` as they were when they were checked. `root` is their outline."""
    expander = _Expander(path.parent)
    expander.sources |= {source.file: source for source in sources}
    return printed(tokens_of(path, expander.sources[str(model)] if model else None, expander), root)
